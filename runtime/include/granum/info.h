/* What granum-info prints, for programs that want it in their own logs. The text is for people, and may change. */
#ifndef GRANUM_INFO_H
#define GRANUM_INFO_H

#include <granum/errors.h>
#include <stdio.h>

/* Each backend, with its devices or the reason that it cannot run. */
GN_API void gn_print_backends(FILE *out);
GN_API void gn_print_topology(FILE *out);

/* One line with this process's rank, backend, device, and the CPUs of its threads. Starts the runtime. */
GN_API gn_status gn_print_placement(FILE *out);

GN_API gn_status gn_print_cache(FILE *out);

/* Removes the compiled kernels, and no other file. Fails if the cache is read-only. */
GN_API gn_status gn_clear_cache(void);

#endif
