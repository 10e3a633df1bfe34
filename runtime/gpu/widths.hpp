// For the preludes: runs a statement with `word` as the unsigned type that is `bytes` wide.
#define GN_FOR_EACH_WIDTH(statement) \
  if (bytes == 1) {                  \
    using word = unsigned char;      \
    statement;                       \
  } else if (bytes == 2) {           \
    using word = unsigned short;     \
    statement;                       \
  } else if (bytes == 4) {           \
    using word = unsigned;           \
    statement;                       \
  } else {                           \
    using word = unsigned long;      \
    statement;                       \
  }

static __device__ __forceinline__ void gn_copy_aligned(void *to, const void *from, unsigned long bytes) {
  struct alignas(16) widest {
    unsigned long halves[2];
  };
  if (bytes == sizeof(widest)) {
    *(widest *)to = *(const widest *)from;
    return;
  }
  GN_FOR_EACH_WIDTH(*(word *)to = *(const word *)from);
}
