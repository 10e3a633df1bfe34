// C's complex types, for GPU compilers. Products and quotients make no attempt to recover infinities from NaNs.
template <class T>
struct gn_complex {
  T re, im;
  gn_complex() = default;
  constexpr gn_complex(T real, T imaginary = 0) : re(real), im(imaginary) {}
  template <class U>
  constexpr gn_complex(gn_complex<U> z) : re(z.re), im(z.im) {}
  template <class U, class = decltype(U() < U())>
  explicit constexpr operator U() const {
    return (U)re;
  }
  explicit constexpr operator bool() const { return re != 0 || im != 0; }
};

// Each operator takes two complex numbers, or one and a real on either side.
#define GN_COMPLEX_OPERATOR(op, both, real_right, real_left)                                          \
  template <class A, class B, class R = gn_complex<decltype(A() * B())>>                              \
  constexpr R operator op(gn_complex<A> a, gn_complex<B> b) {                                         \
    return both;                                                                                      \
  }                                                                                                   \
  template <class A, class B, class = decltype(B() < B()), class R = gn_complex<decltype(A() * B())>> \
  constexpr R operator op(gn_complex<A> a, B b) {                                                     \
    return real_right;                                                                                \
  }                                                                                                   \
  template <class A, class B, class = decltype(A() < A()), class R = gn_complex<decltype(A() * B())>> \
  constexpr R operator op(A a, gn_complex<B> b) {                                                     \
    return real_left;                                                                                 \
  }                                                                                                   \
  template <class A, class B>                                                                         \
  constexpr gn_complex<A> operator op##=(gn_complex<A> &a, B b) {                                     \
    return a = a op b;                                                                                \
  }

// Dividing through by the larger part of the divisor keeps the squares from overflowing.
template <class T>
constexpr gn_complex<T> gn_quotient(gn_complex<T> a, gn_complex<T> b) {
  if ((b.re < 0 ? -b.re : b.re) < (b.im < 0 ? -b.im : b.im)) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  const T ratio = b.im == 0 ? 0 : b.im / b.re, scale = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
}

GN_COMPLEX_OPERATOR(+, R(a.re + b.re, a.im + b.im), R(a.re + b, a.im), R(a + b.re, b.im))
GN_COMPLEX_OPERATOR(-, R(a.re - b.re, a.im - b.im), R(a.re - b, a.im), R(a - b.re, -b.im))
GN_COMPLEX_OPERATOR(*, R(a.re *b.re - a.im * b.im, a.re *b.im + a.im * b.re), R(a.re *b, a.im *b), R(a *b.re, a *b.im))
GN_COMPLEX_OPERATOR(/, gn_quotient(R(a), R(b)), R(a.re / b, a.im / b), gn_quotient(R(a), R(b)))

template <class T>
constexpr gn_complex<T> operator+(gn_complex<T> z) {
  return z;
}
template <class T>
constexpr gn_complex<T> operator-(gn_complex<T> z) {
  return {-z.re, -z.im};
}
template <class T>
constexpr bool operator==(gn_complex<T> a, gn_complex<T> b) {
  return a.re == b.re && a.im == b.im;
}
template <class T>
constexpr bool operator!=(gn_complex<T> a, gn_complex<T> b) {
  return !(a == b);
}
template <class T>
constexpr gn_complex<T> gn_make_complex(T real, T imaginary) {
  return {real, imaginary};
}

#define GN_COMPLEX(T) gn_complex<T>
#define GN_MAKE_COMPLEX gn_make_complex
#define GN_REAL_PART(...) (__VA_ARGS__).re
#define GN_IMAGINARY_PART(...) (__VA_ARGS__).im
