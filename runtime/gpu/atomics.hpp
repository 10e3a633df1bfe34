// The atomic instructions that granum/target.h declares. CUDA and HIP have the same names for them.
#define GN_UPDATE(function, Narrow, Wide)                           \
  (bytes == 4 ? (unsigned)function((Narrow *)address, (Narrow)bits) \
              : (unsigned long)function((Wide *)address, (Wide)bits))
#define GN_DEFINE_UPDATE(name, function)                                                             \
  GN_TARGET unsigned long gn_target_##name(void *address, unsigned long bytes, unsigned long bits) { \
    return GN_UPDATE(function, unsigned, unsigned long long);                                        \
  }
#define GN_DEFINE_SELECTION(name, function)                                                                          \
  GN_TARGET unsigned long gn_target_##name(void *address, unsigned long bytes, bool is_signed, unsigned long bits) { \
    return is_signed ? GN_UPDATE(function, int, long long) : GN_UPDATE(function, unsigned, unsigned long long);      \
  }
GN_DEFINE_UPDATE(exchange, atomicExch)
GN_DEFINE_UPDATE(add, atomicAdd)
GN_DEFINE_UPDATE(and, atomicAnd)
GN_DEFINE_UPDATE(or, atomicOr)
GN_DEFINE_UPDATE(xor, atomicXor)
GN_DEFINE_SELECTION(min, atomicMin)
GN_DEFINE_SELECTION(max, atomicMax)

GN_TARGET unsigned long gn_target_add_real(void *address, unsigned long bytes, unsigned long bits) {
  if (bytes == 4) return __float_as_uint(atomicAdd((float *)address, __uint_as_float(bits)));
  return __double_as_longlong(atomicAdd((double *)address, __longlong_as_double(bits)));
}
