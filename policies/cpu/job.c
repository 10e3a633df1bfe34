/* Sharing a job's parts among the threads, unless that would take longer than running them on one. */
#include "policies/cpu/job.h"

#include <stdlib.h>

#include "policies/cpu/cpu.h"

enum {
  DYNAMIC_PARTS_PER_WORKER = 64,
  LONG_PARTS_PER_WORKER = 16,
  MAX_DYNAMIC_SLOT_BYTES = 4 << 20,
  LAUNCHES_BETWEEN_TRIALS = 128,
  TRIAL_SLACK = 3,                  /* a trial finds its data in the other cores' caches */
  JOB_BYTES = sizeof(gn_job) + 256, /* with the policy's own part */
  ARGUMENT_BYTES = 256
};

_Thread_local jmp_buf *gn_way_out;

/* What waking the threads and waiting for them has cost of late. */
static _Atomic double waking_seconds = 2e-6;
static const double MOST_WAKING_SECONDS = 10e-6, WAKING_WEIGHT = 0.125;

static gn_strides known_strides(const gn_launch *launch, gn_layout order) {
  if (launch->last_strides_are_one && order != GN_LAYOUT_LEFT) return GN_LAST_STRIDE_IS_ONE;
  return launch->first_strides_are_one && order != GN_LAYOUT_RIGHT ? GN_FIRST_STRIDE_IS_ONE : GN_ANY_STRIDES;
}

gn_job gn_job_for(const gn_launch *launch, gn_layout order, gn_index items, gn_part_runner *run) {
  return (gn_job){.launch = launch,
                  .worker = launch->kernel->workers[launch->runtime->instruction_set],
                  .start = launch->kernel->start,
                  .has_rows = launch->row_bytes || launch->copy_bytes,
                  .pattern = {.arguments = launch->arguments,
                              .strides = known_strides(launch, order),
                              .is_left = order == GN_LAYOUT_LEFT},
                  .errors = {.kernel = launch->kernel->name},
                  .run = run,
                  .items = items,
                  .is_dynamic = launch->schedule == GN_DYNAMIC,
                  .slot_bytes = gn_job_slot_bytes(launch)};
}

gn_index gn_job_part_count(const gn_job *job, int workers, int slots_per_part) {
  gn_index each = workers == 1                     ? 1
                  : job->is_dynamic                ? DYNAMIC_PARTS_PER_WORKER
                  : job->is_long && !job->has_rows ? LONG_PARTS_PER_WORKER
                                                   : 1;
  while (each > 1 && (size_t)(each * workers * slots_per_part) * job->slot_bytes > MAX_DYNAMIC_SLOT_BYTES) each /= 2;
  return gn_index_min(job->items, each * workers);
}

/* The launching thread has just written these lines, and they take long to come one after another. */
static void fetch_early(const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += GN_CACHE_LINE / 2) __builtin_prefetch((const char *)data + done);
}

static void run_until_taken(gn_job *job, gn_cursor *cursor, int thread) {
  for (gn_index part; (part = atomic_fetch_add_explicit(&cursor->next, 1, memory_order_relaxed)) < cursor->end;)
    job->run(job, part, thread);
}

static void run_in_order(void *context, int thread, GN_UNUSED int granted) {
  gn_job *job = context;
  run_until_taken(job, &job->left, thread);
}

static void run_share_of_parts(void *context, int thread, int threads) {
  gn_job *job = context;
  const gn_share share = gn_even_share(job->left.next, job->parts, thread, threads);
  for (gn_index part = share.begin; part < share.end; part++) job->run(job, part, thread);
}

/* Each thread starts on its own run of parts, which is the memory that it touched first, and then helps with what is
 * left of the others'. Cores are rarely equally fast. */
static void run_and_help(void *context, int thread, GN_UNUSED int granted) {
  gn_job *job = context;
  const int threads = job->launch->runtime->host_threads;
  for (int helped = 0; helped < threads; helped++) {
    gn_cursor *cursor = &job->cursors[(thread + helped) % threads];
    if (atomic_load_explicit(&cursor->next, memory_order_relaxed) < cursor->end) run_until_taken(job, cursor, thread);
  }
}

/* False if there is no memory for the cursors. */
static bool run_with_help(gn_job *job, int threads) {
  job->cursors = aligned_alloc(GN_CACHE_LINE, (size_t)threads * sizeof *job->cursors);
  if (!job->cursors) return false;
  for (int thread = 0; thread < threads; thread++) {
    const gn_share share = gn_even_share(job->left.next, job->parts, thread, threads);
    atomic_init(&job->cursors[thread].next, share.begin);
    job->cursors[thread].end = share.end;
  }
  gn_job_run_on_threads(job, threads, run_and_help);
  free(job->cursors);
  return true;
}

/* Returns the launches that were left until a trial. */
static int count_towards_trial(gn_kernel_memory *memory) {
  const int wait = __atomic_load_n(&memory->launches_until_trial, __ATOMIC_RELAXED);
  if (wait > 0) __atomic_store_n(&memory->launches_until_trial, wait - 1, __ATOMIC_RELAXED);
  return wait;
}

/* Runs parts on this thread for as long as that beats waking the others. Arguments can make any launch slow, so the
 * clock has the last word. */
static void run_while_brief(void *context, int thread, GN_UNUSED int granted) {
  gn_job *job = context;
  gn_kernel_memory *memory = job->launch->kernel->memory;
  const int slack = count_towards_trial(memory) == LAUNCHES_BETWEEN_TRIALS ? TRIAL_SLACK : 1;
  const double deadline = gn_seconds() + slack * atomic_load_explicit(&waking_seconds, memory_order_relaxed);
  gn_index done = 0;
  while (done < job->parts) {
    job->run(job, done++, thread);
    const bool looks_at_clock = (done & (done - 1)) == 0 || done == job->parts;
    if (looks_at_clock && gn_seconds() > deadline) {
      __atomic_store_n(&memory->brief_items, 0, __ATOMIC_RELAXED);
      break;
    }
  }
  atomic_init(&job->left.next, done);
}

/* A launch that was mostly waiting measures what waking costs, and may be quicker on one thread. */
static void consider_trial(const gn_job *job, double seconds) {
  double waited = seconds - job->working_seconds;
  if (waited > MOST_WAKING_SECONDS) waited = MOST_WAKING_SECONDS;
  if (2 * job->working_seconds > waited) return;
  const double usual = atomic_load_explicit(&waking_seconds, memory_order_relaxed);
  atomic_store_explicit(&waking_seconds, usual + WAKING_WEIGHT * (waited - usual), memory_order_relaxed);
  gn_kernel_memory *memory = job->launch->kernel->memory;
  if (count_towards_trial(memory) > 0) return;
  __atomic_store_n(&memory->launches_until_trial, LAUNCHES_BETWEEN_TRIALS, __ATOMIC_RELAXED);
  __atomic_store_n(&memory->brief_items, job->items, __ATOMIC_RELAXED);
}

bool gn_is_in_kernel(void) { return gn_way_out; }

void gn_cpu_abandon_body(void) {
  if (gn_way_out) longjmp(*gn_way_out, 1);
}

static void run_with_way_out(gn_job *job, int thread, int granted) {
  jmp_buf way_out;
  jmp_buf *const outer = gn_way_out;
  gn_way_out = &way_out;
  if (_setjmp(way_out))
    job->is_abandoned = true;
  else
    job->on_thread(job, thread, granted);
  gn_way_out = outer;
}

static void run_in_kernel(void *context, int thread, int granted) {
  gn_job *job = context;
  if (thread > 0) {
    fetch_early(job, JOB_BYTES);
    fetch_early(job->pattern.arguments, ARGUMENT_BYTES);
  }
  gn_error_sink *const outer_sink = gn_swap_error_sink(&job->errors);
  const gn_private_memory outer_copies = gn_private_copies;
  gn_private_copies = job->copies;
  const bool is_timed = thread == 0 && granted > 1;
  const double start = is_timed ? gn_seconds() : 0;
  run_with_way_out(job, thread, granted);
  if (is_timed) job->working_seconds = gn_seconds() - start;
  gn_private_copies = outer_copies;
  gn_swap_error_sink(outer_sink);
}

void gn_job_run_on_threads(gn_job *job, int threads, gn_thread_job *run) {
  job->on_thread = run;
  gn_threads_run(threads, run_in_kernel, job);
}

void gn_job_run_parts(gn_job *job) {
  const int threads = job->launch->runtime->host_threads;
  job->left.end = job->parts;
  if (job->parts <= 1 || threads == 1) {
    gn_job_run_on_threads(job, 1, run_share_of_parts);
    return;
  }
  if (job->items <= __atomic_load_n(&job->launch->kernel->memory->brief_items, __ATOMIC_RELAXED))
    gn_job_run_on_threads(job, 1, run_while_brief);
  if (job->left.next == job->parts || job->is_abandoned) return;

  const double start = gn_seconds();
  const bool helps = (job->is_long || job->is_dynamic) && !job->is_in_order;
  if (!helps || !run_with_help(job, threads))
    gn_job_run_on_threads(job, threads, job->is_in_order ? run_in_order : run_share_of_parts);
  consider_trial(job, gn_seconds() - start);
}
