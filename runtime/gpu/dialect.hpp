// granum-cc writes C, with macros wherever C++ would read it differently. GPU compilers take C++, so this is what those
// macros mean to them.
template <class T>
struct gn_unreferenced {
  using type = T;
};
template <class T>
struct gn_unreferenced<T &> {
  using type = T;
};
template <class T>
using gn_type = typename gn_unreferenced<T>::type;

// Converts to any pointer type, as C's void * does.
struct gn_any_pointer {
  const volatile void *address;
  explicit constexpr gn_any_pointer(const volatile void *pointer) : address(pointer) {}
  template <class T>
  operator T *() const {
    return (T *)address;
  }
};

#define GN_BOOL bool
#define GN_AUTO_TYPE auto
#define GN_RESTRICT __restrict__
#define GN_NULL nullptr
#define GN_INFINITY __builtin_bit_cast(float, 0x7f800000)
#define GN_NAN __builtin_bit_cast(float, 0x7fc00000)
#define GN_TYPE(...) gn_type<__VA_ARGS__>
#define GN_TYPE_OF(...) gn_type<decltype((__VA_ARGS__))>
#define GN_LITERAL(...) gn_type<__VA_ARGS__>
#define GN_ANY_POINTER gn_any_pointer
#define GN_FUNCTION static inline
#define GN_INLINED_FUNCTION static __forceinline__
#define GN_OUTLINED_FUNCTION static __noinline__
#define GN_CONSTANT static __device__

static __device__ void *gn_slots[3];
#define gn_target_slots() gn_slots

// Only the check backend listens to these.
#define gn_target_begin_iteration(...) ((void)0)
#define gn_target_begin_team(...) ((void)0)
#define gn_target_end_work() ((void)0)
#define gn_target_name_collective(line) ((void)0)
#define gn_target_guard_scratch(piece, bytes) (piece)
