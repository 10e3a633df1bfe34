#include <pthread.h>
#include <stdlib.h>

#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/profile/listener.h"
#include "runtime/streams.h"
#include "runtime/threads.h"

atomic_bool gn_is_profiling;

enum { LISTENERS = 3 };
static const gn_listener *const listeners[LISTENERS] = {&gn_summary_listener, &gn_trace_listener, &gn_kokkos_listener};

/* A tool may call exit() from a callback. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static gn_interest interests[LISTENERS];
static bool waits;
static const gn_runtime *profiled;
static _Thread_local gn_interval *innermost;

/* Runs the statement on each `listener` that is on. */
#define TELL_ALL(...)                                        \
  do {                                                       \
    pthread_mutex_lock(&lock);                               \
    for (int l = 0; l < LISTENERS && gn_is_profiling; l++) { \
      const gn_listener *listener = listeners[l];            \
      if (interests[l] != GN_NOT_LISTENING) {                \
        __VA_ARGS__;                                         \
      }                                                      \
    }                                                        \
    pthread_mutex_unlock(&lock);                             \
  } while (0)

const char *gn_activity_name(gn_activity activity) {
  static const char *const names[] = {"region", "kernel", "kernel", "kernel", "copy", "compile", "cache load"};
  return names[activity];
}

const char *gn_space_name(gn_space space) {
  return space == GN_HOST ? "host" : space == GN_PINNED ? "pinned" : "device";
}

void gn_announce_begin(gn_interval *interval) {
  TELL_ALL(if (listener->begin) listener->begin(interval));
  interval->start = gn_seconds();
}

void gn_announce_end(gn_interval *interval) {
  interval->end = gn_seconds();
  TELL_ALL(listener->end(interval));
}

static void describe_side(gn_copy_side *side) {
  if (!side->label) side->label = gn_allocations_label(side->data);
  if (!side->label) side->label = "(no label)";
  side->space = gn_space_with_reach(gn_memory_reach(profiled->gpu, side->data));
}

static bool is_build(const gn_interval *interval) { return interval->activity >= GN_COMPILE; }

/* The kernels that carry out a copy would count its time twice. */
static bool is_part_of_copy(const gn_interval *interval) {
  return interval->outer && interval->outer->activity == GN_COPY && !is_build(interval);
}

static gn_status wait_for(const gn_interval *interval) {
  return waits && interval->stream ? gn_stream_finish(interval->stream) : GN_OK;
}

void gn_interval_begin(gn_interval *interval) {
  interval->outer = innermost;
  innermost = interval;
  if (is_part_of_copy(interval)) return;
  if (interval->activity == GN_COPY) {
    describe_side(&interval->to);
    describe_side(&interval->from);
    snprintf(interval->copy_name, sizeof interval->copy_name, "%.100s (%s) <- %.100s (%s)", interval->to.label,
             gn_space_name(interval->to.space), interval->from.label, gn_space_name(interval->from.space));
    interval->name = interval->copy_name;
  }
  interval->earlier_status = wait_for(interval);
  gn_announce_begin(interval);
}

gn_status gn_interval_end(gn_status status) {
  gn_interval *interval = innermost;
  innermost = interval->outer;
  if (is_part_of_copy(interval)) return status;
  if (status == GN_OK) status = interval->earlier_status;
  if (status == GN_OK) status = wait_for(interval);
  gn_announce_end(interval);
  for (gn_interval *outer = innermost; outer && is_build(interval); outer = outer->outer)
    outer->compile_seconds += interval->end - interval->start;
  return status;
}

void gn_profile_cache_miss(void) { innermost->activity = GN_COMPILE; }

void gn_profile_memory(const gn_block *block, const char *label, bool is_allocated) {
  static size_t totals[GN_SPACES];
  const gn_space space = gn_space_with_reach(block->reach);
  pthread_mutex_lock(&lock);
  totals[space] += is_allocated ? block->bytes : -block->bytes;
  const gn_memory_change change = {block->data, label, space, is_allocated, block->bytes, totals[space]};
  TELL_ALL(listener->note_memory(&change));
  pthread_mutex_unlock(&lock);
}

static void stop_profiling(void) { gn_is_profiling = false; }

static void close_listeners(void) {
  if (!gn_is_profiling) return;
  gn_pop_all_regions();
  pthread_mutex_lock(&lock);
  TELL_ALL(listener->close());
  stop_profiling();
  pthread_mutex_unlock(&lock);
}

gn_status gn_profile_open(const gn_runtime *runtime) {
  static int opened; /* a start that failed on a setting may be tried again */
  if (profiled) return GN_OK;
  for (; opened < LISTENERS; opened++) GN_TRY(listeners[opened]->open(runtime, &interests[opened]));
  profiled = runtime;
  for (int l = 0; l < LISTENERS; l++) {
    if (interests[l] != GN_NOT_LISTENING) gn_is_profiling = true;
    waits |= interests[l] == GN_LISTENS_TO_FINISHED_WORK;
  }
  if (!gn_is_profiling) return GN_OK;
  pthread_atfork(NULL, NULL, stop_profiling); /* a child must not write its parent's reports */
  atexit(close_listeners);                    /* after a tool's own destructors were registered, so it runs first */
  return GN_OK;
}
