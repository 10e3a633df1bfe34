/* The host's threads. They are OpenMP's, so a program's own parallel regions share them. */
#ifndef RUNTIME_THREADS_H
#define RUNTIME_THREADS_H

#include <granum/base.h>

enum { GN_CACHE_LINE = 128 }; /* two real lines: processors fetch them in pairs */

/* What the OMP_* settings ask for, or else one thread per core of this process's share of its CPU set. */
int gn_threads_count(void);

/* Runs `job` on up to `threads` threads. OpenMP may grant fewer, as it does inside a parallel region. */
typedef void gn_thread_job(void *context, int thread, int granted);
void gn_threads_run(int threads, gn_thread_job *job, void *context);

static inline void gn_relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/* One step of a wait for another thread; `spins` starts at zero. Soon gives the core away, in case it is shared. */
void gn_threads_pause(unsigned *spins);

double gn_seconds(void);

#endif
