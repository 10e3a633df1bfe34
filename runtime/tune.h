/* TEMPORARY */
#include <stdlib.h>
#ifdef GN_TUNING
static inline int gn_tune(const char *name, int value) { const char *s = getenv(name); return s ? atoi(s) : value; }
#else
#define gn_tune(name, value) (value)
#endif
