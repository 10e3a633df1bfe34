#include "policies/cpu/job.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/errors.h"

enum {
  DYNAMIC_PARTS_PER_WORKER = 64,
  LONG_PARTS_PER_WORKER = 16,
  MAX_DYNAMIC_SLOT_BYTES = 4 << 20,
  LAUNCHES_BETWEEN_TRIALS = 64,
  JOB_BYTES = sizeof(gn_job) + 256, /* with the policy's own part */
  ARGUMENT_BYTES = 256,
  LEAST_PARALLEL_ROW_BYTES = 16 << 10
};

/* About what waking the threads and waiting for them costs. */
static const double BRIEF_SECONDS = 2e-6;

static gn_strides known_strides(const gn_launch *launch, gn_layout order) {
  if (launch->last_strides_are_one && order != GN_LAYOUT_LEFT) return GN_LAST_STRIDE_IS_ONE;
  return launch->first_strides_are_one && order != GN_LAYOUT_RIGHT ? GN_FIRST_STRIDE_IS_ONE : GN_ANY_STRIDES;
}

static size_t totals_room(const gn_launch *launch) { return gn_align_up(launch->kernel->totals_bytes + 1, 64); }

gn_job gn_job_for(const gn_launch *launch, gn_layout order, gn_index items, gn_part_runner *run) {
  return (gn_job){
      .launch = launch,
      .worker = launch->kernel->workers[launch->runtime->instruction_set],
      .start = launch->kernel->start,
      .row_bytes = launch->row_bytes,
      .pattern = {.arguments = launch->arguments,
                  .strides = known_strides(launch, order),
                  .is_left = order == GN_LAYOUT_LEFT},
      .errors = {.kernel = launch->kernel->name},
      .run = run,
      .items = items,
      .is_dynamic = launch->schedule == GN_DYNAMIC,
      .slot_bytes = launch->result_count ? gn_align_up(totals_room(launch) + launch->row_bytes, GN_CACHE_LINE) : 0};
}

gn_index gn_job_part_count(const gn_job *job, int workers, int slots_per_part) {
  gn_index each = workers == 1                      ? 1
                  : job->is_dynamic                 ? DYNAMIC_PARTS_PER_WORKER
                  : job->is_long && !job->row_bytes ? LONG_PARTS_PER_WORKER
                                                    : 1;
  while (each > 1 && (size_t)(each * workers * slots_per_part) * job->slot_bytes > MAX_DYNAMIC_SLOT_BYTES) each /= 2;
  return gn_index_min(job->items, each * workers);
}

gn_status gn_job_reserve_slots(gn_job *job, gn_index count, gn_slot_room *room) {
  if (!job->slot_bytes) return GN_OK;
  job->slot_count = count;
  size_t bytes = 0;
  if (!__builtin_mul_overflow((size_t)gn_index_max(count, 1), job->slot_bytes, &bytes))
    job->slots = bytes <= sizeof *room ? room->bytes : (job->allocated_slots = aligned_alloc(GN_CACHE_LINE, bytes));
  return job->slots ? GN_OK : gn_fail(GN_ERROR_MEMORY, "out of host memory for its reductions");
}

static char *row_of(const gn_job *job, gn_index slot) {
  return job->slots + (size_t)slot * job->slot_bytes + totals_room(job->launch);
}

/* Each copy doubles what is filled. */
static void fill_array(char *array, const void *element, size_t element_bytes, gn_index length) {
  const size_t bytes = (size_t)length * element_bytes;
  if (bytes) memcpy(array, element, element_bytes);
  for (size_t filled = element_bytes; filled < bytes; filled *= 2)
    memcpy(array + filled, array, filled < bytes - filled ? filled : bytes - filled);
}

gn_part gn_job_begin_part(const gn_job *job, gn_index slot, gn_totals_buffer *spare) {
  const gn_launch *launch = job->launch;
  gn_part part = job->pattern;
  part.totals = job->slots ? job->slots + (size_t)slot * job->slot_bytes : spare->bytes;
  job->start(part.totals);
  if (!job->row_bytes) return part;

  part.row = row_of(job, slot);
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++) {
    if (!result->array) continue;
    char *const array = part.row + result->array->row_offset;
    if (result->is_scattered)
      memset(array, 0, (size_t)result->length * result->clause->bytes);
    else
      fill_array(array, launch->arguments + result->clause->inner_offset, result->clause->bytes, result->length);
  }
  return part;
}

/* The launching thread has just written these lines, and they take long to come one after another. */
static void fetch_early(const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += GN_CACHE_LINE / 2) __builtin_prefetch((const char *)data + done);
}

static void run_share_of_parts(void *context, int thread, int threads) {
  gn_job *job = context;
  if (job->is_dynamic) {
    for (gn_index part; (part = atomic_fetch_add_explicit(&job->next_part, 1, memory_order_relaxed)) < job->parts;)
      job->run(job, part, thread);
    return;
  }
  const gn_share share = gn_even_share(job->first_shared_part, job->parts, thread, threads);
  const double start = thread == 0 ? gn_seconds() : 0;
  for (gn_index part = share.begin; part < share.end; part++) job->run(job, part, thread);
  if (thread == 0) job->first_part_seconds = (gn_seconds() - start) / (double)(share.end - share.begin);
}

/* Each thread starts on its own run of parts, which is the memory that it touched first, and then helps with what is
 * left of the others'. Cores are rarely equally fast. */
static void run_and_help(void *context, int thread, int granted) {
  (void)granted;
  gn_job *job = context;
  const int threads = job->launch->runtime->host_threads;
  for (int helped = 0; helped < threads; helped++) {
    gn_cursor *cursor = &job->cursors[(thread + helped) % threads];
    if (atomic_load_explicit(&cursor->next, memory_order_relaxed) >= cursor->end) continue;
    for (gn_index part; (part = atomic_fetch_add_explicit(&cursor->next, 1, memory_order_relaxed)) < cursor->end;)
      job->run(job, part, thread);
  }
}

/* False if there is no memory for the cursors. */
static bool run_with_help(gn_job *job, int threads) {
  job->cursors = aligned_alloc(GN_CACHE_LINE, (size_t)threads * sizeof *job->cursors);
  if (!job->cursors) return false;
  for (int thread = 0; thread < threads; thread++) {
    const gn_share share = gn_even_share(0, job->parts, thread, threads);
    atomic_init(&job->cursors[thread].next, share.begin);
    job->cursors[thread].end = share.end;
  }
  gn_job_run_on_threads(job, threads, run_and_help);
  free(job->cursors);
  return true;
}

/* Runs parts on this thread for as long as that stays brief. Arguments can make any launch slow,
 * so the clock has the last word. */
static void run_while_brief(void *context, int thread, int granted) {
  (void)granted;
  gn_job *job = context;
  const double start = gn_seconds();
  gn_index done = 0;
  while (done < job->parts) {
    job->run(job, done++, thread);
    const bool looks_at_clock = (done & (done - 1)) == 0 || done == job->parts;
    if (looks_at_clock && gn_seconds() - start > BRIEF_SECONDS) {
      __atomic_store_n(&job->launch->kernel->memory->brief_items, 0, __ATOMIC_RELAXED);
      break;
    }
  }
  job->first_shared_part = done;
}

/* The estimate includes cache misses that a run on one thread would not have, hence the slack. */
static void consider_trial(const gn_job *job) {
  gn_kernel_memory *memory = job->launch->kernel->memory;
  if (job->is_dynamic || job->first_part_seconds * (double)job->parts > 4 * BRIEF_SECONDS) return;
  const int wait = __atomic_load_n(&memory->launches_until_trial, __ATOMIC_RELAXED);
  __atomic_store_n(&memory->launches_until_trial, wait > 0 ? wait - 1 : LAUNCHES_BETWEEN_TRIALS, __ATOMIC_RELAXED);
  if (wait == 0) __atomic_store_n(&memory->brief_items, job->items, __ATOMIC_RELAXED);
}

_Thread_local gn_address_range gn_private_rows;

static void run_in_kernel(void *context, int thread, int granted) {
  gn_job *job = context;
  if (thread > 0) {
    fetch_early(job, JOB_BYTES);
    fetch_early(job->pattern.arguments, ARGUMENT_BYTES);
  }
  gn_error_sink *const outer_sink = gn_swap_error_sink(&job->errors);
  const gn_address_range outer_rows = gn_private_rows;
  gn_private_rows = (gn_address_range){(uintptr_t)job->slots, (size_t)job->slot_count * job->slot_bytes};
  job->on_thread(job, thread, granted);
  gn_private_rows = outer_rows;
  gn_swap_error_sink(outer_sink);
}

void gn_job_run_on_threads(gn_job *job, int threads, gn_thread_job *run) {
  job->on_thread = run;
  gn_threads_run(threads, run_in_kernel, job);
}

static void run_all_parts(void *context, int thread, int granted) {
  (void)granted;
  gn_job *job = context;
  for (gn_index part = 0; part < job->parts; part++) job->run(job, part, thread);
}

void gn_job_run_parts(gn_job *job) {
  const int threads = job->launch->runtime->host_threads;
  if (job->parts <= 1 || threads == 1) {
    gn_job_run_on_threads(job, 1, run_all_parts);
    return;
  }
  if (job->is_long && !job->is_dynamic && run_with_help(job, threads)) return;
  if (job->items <= __atomic_load_n(&job->launch->kernel->memory->brief_items, __ATOMIC_RELAXED))
    gn_job_run_on_threads(job, 1, run_while_brief);
  if (job->first_shared_part == job->parts) return;
  job->next_part = job->first_shared_part;
  gn_job_run_on_threads(job, threads, run_share_of_parts);
  consider_trial(job);
}

static void deliver_share_of_arrays(void *context, int thread, int threads) {
  const gn_job *job = context;
  const gn_launch *launch = job->launch;
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++) {
    if (!result->array) continue;
    const gn_index bytes = (gn_index)result->clause->bytes;
    const gn_share share = gn_even_share(0, result->length, thread, threads);
    char *const total = row_of(job, 0) + result->array->row_offset;
    for (gn_index slot = 1; slot < job->slot_count; slot++) {
      const char *const other = row_of(job, slot) + result->array->row_offset;
      for (gn_index k = share.begin; k < share.end; k++) result->array->join(total + k * bytes, other + k * bytes);
    }
    for (gn_index k = share.begin; k < share.end; k++) {
      static const char zeros[sizeof(gn_complex_double)];
      if (!result->is_scattered)
        memcpy(result->data + k * result->stride * bytes, total + k * bytes, (size_t)bytes);
      else if (memcmp(total + k * bytes, zeros, (size_t)bytes) != 0) /* a view's gaps must not be written */
        result->array->join(result->data + k * bytes, total + k * bytes);
    }
  }
}

void gn_deliver_totals(const gn_launch *launch, const void *totals) {
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++)
    if (!result->array && result->data)
      memcpy(result->data, (const char *)totals + result->clause->inner_offset, result->clause->bytes);
}

gn_status gn_job_finish(gn_job *job, gn_status status) {
  const gn_launch *launch = job->launch;
  const gn_status from_body = gn_drain_error_sink(&job->errors);
  if (status == GN_OK) status = from_body;
  if (status == GN_OK && job->slots) {
    if (job->slot_count == 0) gn_job_begin_part(job, 0, NULL);
    for (gn_index slot = 1; slot < job->slot_count; slot++)
      __builtin_prefetch(job->slots + (size_t)slot * job->slot_bytes);
    for (gn_index slot = 1; slot < job->slot_count; slot++)
      launch->kernel->join(job->slots, job->slots + (size_t)slot * job->slot_bytes);
    gn_deliver_totals(launch, job->slots);
    if (launch->row_bytes)
      gn_threads_run(launch->row_bytes < LEAST_PARALLEL_ROW_BYTES ? 1 : launch->runtime->host_threads,
                     deliver_share_of_arrays, job);
  }
  free(job->allocated_slots);
  return status;
}
