/* ucontext only starts a fiber: its switches make a system call, so later ones are _setjmp and _longjmp. The fortified
 * _longjmp forbids changing stacks. */
#undef _FORTIFY_SOURCE

#include "runtime/fibers.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
  STACK_BYTES = 1 << 20, /* twice what a GPU thread can have; only the pages in use cost memory */
  GUARD_BYTES = 1 << 16,
  STAGGER_BYTES = 576, /* keeps the tops of the stacks out of each other's cache sets */
  STAGGER_STEPS = 64
};

/* These exist in a program that is built with a sanitizer, which must be told of every change of stack. */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *bytes);
__attribute__((weak)) void *__tsan_get_current_fiber(void);
__attribute__((weak)) void *__tsan_create_fiber(unsigned flags);
__attribute__((weak)) void __tsan_destroy_fiber(void *fiber);
__attribute__((weak)) void __tsan_switch_to_fiber(void *fiber, unsigned flags);

typedef struct pause_point {
  jmp_buf registers;
  const void *stack; /* the rest is for the sanitizers */
  size_t stack_bytes;
  void *fake_stack, *identity;
  struct pause_point *resumed_by;
} pause_point;

typedef struct fiber {
  pause_point resume;
  char *mapping;
  int index;
  struct fiber *previous, *next; /* the ring of unfinished fibers; `next` also links the idle ones */
} fiber;

typedef struct ring {
  gn_fiber_job *job;
  void *context;
  fiber *running;
  pause_point caller;
} ring;

static _Thread_local ring *active;
static _Thread_local fiber *idle;
static pthread_key_t cleanup_key;
static pthread_once_t cleanup_key_made = PTHREAD_ONCE_INIT;

static void free_idle_fibers(void *unused) {
  (void)unused;
  while (idle) {
    fiber *freed = idle;
    idle = freed->next;
    if (__tsan_destroy_fiber) __tsan_destroy_fiber(freed->resume.identity);
    munmap(freed->mapping, STACK_BYTES);
    free(freed);
  }
}

static void make_cleanup_key(void) { pthread_key_create(&cleanup_key, free_idle_fibers); }

static void make_idle(fiber *finished) {
  finished->next = idle;
  idle = finished;
}

/* ThreadSanitizer counts calls and returns for each fiber, so this cannot be a call. */
static inline __attribute__((always_inline)) void announce_leaving(pause_point *from, pause_point *to) {
  if (__sanitizer_start_switch_fiber) {
    to->resumed_by = from;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_bytes);
  }
  if (__tsan_switch_to_fiber) {
    from->identity = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to->identity, 0);
  }
}

static void announce_arrival(const pause_point *at) {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(at->fake_stack, &at->resumed_by->stack, &at->resumed_by->stack_bytes);
}

static __attribute__((noinline)) void switch_to(pause_point *from, pause_point *to) {
  if (from == to) return;
  if (!_setjmp(from->registers)) {
    announce_leaving(from, to);
    _longjmp(to->registers, 1);
  }
  announce_arrival(from);
}

static void run_jobs(void) {
  fiber *const self = active->running;
  announce_arrival(&self->resume);
  switch_to(&self->resume, &active->caller);
  for (;;) {
    active->job(active->context, self->index);
    fiber *const next = self->next;
    self->previous->next = next;
    next->previous = self->previous;
    make_idle(self);
    active->running = next;
    switch_to(&self->resume, next == self ? &active->caller : &next->resume);
  }
}

/* Runs the fiber as far as its first pause. */
static __attribute__((noinline)) void start(fiber *created, size_t stagger) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = created->mapping + GUARD_BYTES, .ss_size = STACK_BYTES - GUARD_BYTES - stagger};
  context.uc_link = NULL;
  makecontext(&context, run_jobs, 0);
  active->running = created;
  created->resume = (pause_point){.stack = context.uc_stack.ss_sp,
                                  .stack_bytes = context.uc_stack.ss_size,
                                  .identity = __tsan_create_fiber ? __tsan_create_fiber(0) : NULL};
  if (!_setjmp(active->caller.registers)) {
    announce_leaving(&active->caller, &created->resume);
    setcontext(&context);
  }
  announce_arrival(&active->caller);
}

static bool add_idle_fiber(int index) {
  fiber *created = malloc(sizeof *created);
  if (!created) return false;
  created->mapping =
      mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (created->mapping == MAP_FAILED || mprotect(created->mapping, GUARD_BYTES, PROT_NONE) != 0) {
    if (created->mapping != MAP_FAILED) munmap(created->mapping, STACK_BYTES);
    free(created);
    return false;
  }
  start(created, (size_t)(index % STAGGER_STEPS) * STAGGER_BYTES);
  make_idle(created);
  pthread_once(&cleanup_key_made, make_cleanup_key);
  pthread_setspecific(cleanup_key, created);
  return true;
}

static bool reserve_idle_fibers(int count) {
  int ready = 0;
  for (const fiber *f = idle; f && ready < count; f = f->next) ready++;
  while (ready < count && add_idle_fiber(ready)) ready++;
  return ready == count;
}

/* Closes the first `count` idle fibers into a ring. */
static fiber *take_ring(int count) {
  fiber *const first = idle;
  fiber *last = first;
  first->index = 0;
  for (int index = 1; index < count; index++) {
    last->next->previous = last;
    last = last->next;
    last->index = index;
  }
  idle = last->next;
  last->next = first;
  first->previous = last;
  return first;
}

bool gn_fibers_run(int count, gn_fiber_job *job, void *context) {
  ring *const outer = active;
  ring current = {.job = job, .context = context};
  active = &current;
  const bool has_stacks = reserve_idle_fibers(count);
  if (has_stacks && idle) {
    current.running = take_ring(count);
    switch_to(&current.caller, &current.running->resume);
  }
  active = outer;
  return has_stacks;
}

void gn_fiber_yield(void) {
  fiber *const self = active->running;
  active->running = self->next;
  switch_to(&self->resume, &self->next->resume);
}
