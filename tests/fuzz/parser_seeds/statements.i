int printf(const char *, ...);
double sqrt(double) __asm__("root");
extern int gn_jit_size, outside;
_Static_assert(1, "so");
typedef struct grid { int size; } grid;
static inline __attribute__((always_inline, gn_takes_scratch)) void *take(long bytes, int a[static 1], int to) { return 0; }
void k_gn_body(__attribute__((gn_reduction)) double *restrict sum) {
  struct { int *data; long extent[1]; } v;
  for (__attribute__((gn_burst)) long b = 1; b; b = 0) for (__attribute__((gn_split_loop)) long j = 0; j < v.extent[0]; j++) v.data[j]++;
#pragma GCC unroll 4
  for (__attribute__((gn_vector_loop)) int i = 0; i < gn_jit_size; i++) {
    if (i % 2) continue; else if (~i & 07) goto end; else { *sum += __builtin_sqrt(1e3f); }
  }
  switch (outside) { case 1: break; default: do { take(1, 0, 8); } while (0); }
  while (({ 1; })) { extern int outside; static const int one = 1; printf("%zu %s", --*sum, __func__); }
end:
  return;
}
__attribute__((gn_entry)) void k_gn_entry(grid *g) { k_gn_body(0); }
