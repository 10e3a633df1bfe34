/* <assert.h> as kernels see it: the C library's macro expands to syntax that GPU compilers reject. */
#pragma GCC system_header
#include_next <assert.h>

#ifndef NDEBUG
void gn_target_fail_assertion(const char *condition, const char *file, int line, const char *function);
#undef assert
#define assert(...) ((__VA_ARGS__) ? (void)0 : gn_target_fail_assertion(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
