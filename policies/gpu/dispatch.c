#include "policies/gpu/dispatch.h"

#include <string.h>

#include "runtime/errors.h"
#include "runtime/gpu/functions.h"
#include "runtime/streams.h"

enum {
  MAX_SHARED_ROW_BYTES = 48 << 10,
  MAX_LIGHT_SHARED_ROW_BYTES = 144 << 10, /* a light body makes up for few threads by taking more steps */
  ROW_PITCH_BYTES = 16,
  DYNAMIC_BLOCKS_PER_RESIDENT = 16,
  WORKSPACE_BUDGET = 256 << 20, /* beyond it, fewer blocks share the work */
  WORKSPACE_ALIGNMENT = 256,
  RESULT_ALIGNMENT = 64
};

static bool overlaps_another(const gn_launch *launch, const gn_footprint *view) {
  for (const gn_footprint *other = launch->footprints; other < launch->footprints + launch->footprint_count; other++)
    if (other != view && other->begin < view->end && view->begin < other->end) return true;
  return false;
}

bool gn_note_unaliased_views(gn_launch *launch, long candidates) {
  if (launch->footprint_count > GN_MAX_FOOTPRINTS || launch->gpu->checks_bounds) return false;
  int views = 0;
  for (int f = 0; f < launch->footprint_count; f++) views += launch->footprints[f].pointer_offset >= 0;
  if (views != launch->kernel->source->pointers) return false; /* any other pointer might lead into a view */
  bool has_any = false;
  for (const gn_footprint *view = launch->footprints; view < launch->footprints + launch->footprint_count; view++) {
    if (view->pointer_offset < 0) continue;
    if (candidates & 1 && !overlaps_another(launch, view)) {
      gn_launch_add_fact(launch, GN_FACT_UNALIASED, NULL, view->pointer_offset);
      has_any = true;
    }
    candidates >>= 1;
  }
  return has_any;
}

/* An odd pitch spreads the threads' rows over the banks of shared memory. */
static size_t row_pitch(const gn_launch *launch) { return launch->row_bytes ? launch->row_bytes | ROW_PITCH_BYTES : 0; }

bool gn_rows_are_shared(const gn_launch *launch, int block_threads) {
  const size_t bytes = row_pitch(launch) * (size_t)block_threads;
  const size_t room = (size_t)launch->gpu->limits.max_shared_bytes - GN_EXCHANGE_BYTES - launch->copy_bytes;
  return bytes > 0 && bytes <= room &&
         bytes <= (launch->kernel->source->is_light ? MAX_LIGHT_SHARED_ROW_BYTES : MAX_SHARED_ROW_BYTES);
}

void gn_place_rows(gn_launch *launch, gn_dispatch *dispatch) {
  launch->row_bytes = row_pitch(launch);
  if (gn_rows_are_shared(launch, dispatch->block_threads))
    dispatch->shared_bytes += launch->row_bytes * (size_t)dispatch->block_threads;
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++)
    if (result->is_scattered) result->array->row_offset += dispatch->shared_bytes;
  dispatch->shared_bytes += launch->copy_bytes;
}

static size_t row_bytes_per_block(const gn_launch *launch, const gn_dispatch *dispatch) {
  return launch->row_bytes *
         (gn_rows_are_shared(launch, dispatch->block_threads) ? 1 : 1 + (size_t)dispatch->block_threads);
}

/* Blocks that hold memory or must be joined at the end are kept few; otherwise the hardware schedules all the work. */
static int count_blocks(const gn_launch *launch, const gn_dispatch *dispatch, gn_gpu_function *function) {
  gn_index blocks = gn_index_min(dispatch->work, launch->gpu->limits.max_blocks);
  const size_t block_bytes = row_bytes_per_block(launch, dispatch) + dispatch->block_scratch_bytes;
  if (!dispatch->scan_record_bytes && blocks > 1 && (launch->result_count || block_bytes)) {
    const gn_index resident = gn_gpu_resident_blocks(function, dispatch->shared_bytes);
    blocks = gn_index_min(blocks, launch->schedule == GN_DYNAMIC ? DYNAMIC_BLOCKS_PER_RESIDENT * resident : resident);
    /* Each block ends by adding its copies to the same views. */
    if (launch->copy_bytes)
      blocks = gn_index_min(
          blocks, launch->gpu->limits.processors * gn_divide_up(GN_MAX_BLOCK_THREADS, dispatch->block_threads));
    if (block_bytes) blocks = gn_index_min(blocks, (gn_index)(WORKSPACE_BUDGET / block_bytes));
  }
  return (int)gn_index_max(blocks, 1);
}

static size_t staged_bytes(const gn_result *result) {
  return result->is_on_host ? gn_align_up((size_t)result->length * result->clause->bytes, RESULT_ALIGNMENT) : 0;
}

static size_t all_staged_bytes(const gn_launch *launch) {
  size_t bytes = 0;
  for (int r = 0; r < launch->result_count; r++) bytes += staged_bytes(&launch->results[r]);
  return bytes;
}

/* The kernel writes results for the host into the stream's pinned buffer. */
static void stage_results(const gn_launch *launch) {
  char *staged = launch->stream->results.data;
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++) {
    if (!result->is_on_host) continue;
    memcpy(launch->arguments + result->clause->offset, &staged, sizeof staged);
    if (result->array) result->array->stride = 1;
    staged += staged_bytes(result);
  }
}

static void collect_results(const gn_launch *launch) {
  const char *const staged = launch->stream->results.data; /* null until a result has gone to the host */
  size_t offset = 0;
  for (const gn_result *result = launch->results; result < launch->results + launch->result_count; result++) {
    const gn_index bytes = (gn_index)result->clause->bytes;
    for (gn_index k = 0; k < result->length && result->is_on_host; k++)
      memcpy(result->data + k * result->stride * bytes, staged + offset + k * bytes, (size_t)bytes);
    offset += staged_bytes(result);
  }
}

static gn_status lay_out_workspace(const gn_launch *launch, const gn_dispatch *dispatch, int blocks) {
  gn_stream stream = launch->stream;
  const size_t slots = dispatch->scan_record_bytes ? dispatch->scan_record_bytes
                                                   : (size_t)blocks * gn_slot_bytes(launch->kernel->totals_bytes);
  const size_t rows_offset = gn_align_up(GN_WORKSPACE_HEADER_BYTES + slots, WORKSPACE_ALIGNMENT);
  const size_t scratch_offset =
      gn_align_up(rows_offset + (size_t)blocks * row_bytes_per_block(launch, dispatch), WORKSPACE_ALIGNMENT);
  GN_TRY(gn_stream_reserve(stream, scratch_offset + (size_t)blocks * dispatch->block_scratch_bytes,
                           all_staged_bytes(launch)));

  char *const workspace = stream->workspace.data;
  *dispatch->grid = (gn_grid){
      workspace, stream->mailbox, launch->kernel->name, launch->gpu->locks, workspace + rows_offset, launch->row_bytes,
      0};
  if (dispatch->block_scratch) *dispatch->block_scratch = workspace + scratch_offset;
  if (!dispatch->scan_record_bytes || blocks == 1) return GN_OK;
  return gn_stream_queued(stream,
                          launch->gpu->driver->zero(workspace + GN_WORKSPACE_HEADER_BYTES, slots, stream->native),
                          "clearing a scan's records");
}

static gn_status queue(const gn_launch *launch, const gn_dispatch *dispatch, const gn_gpu_function *function,
                       int blocks) {
  gn_stream stream = launch->stream;
  GN_TRY(lay_out_workspace(launch, dispatch, blocks));
  stage_results(launch);

  /* Output is printed, and all of a scan is done, only once the kernel has ended. */
  const bool waits = all_staged_bytes(launch) > 0 || launch->gpu->checks_bounds;
  const bool posts =
      waits && !launch->gpu->checks_bounds && !dispatch->scan_record_bytes && !launch->kernel->source->prints;
  if (posts) {
    if (++stream->sequence == 0) stream->sequence = 1;
    dispatch->grid->sequence = stream->sequence;
  }
  const int code = gn_gpu_launch_function(function, blocks, dispatch->shared_bytes, dispatch->grid, launch->arguments,
                                          stream->native);
  if (code && launch->gpu->driver->finds_mistakes) {
    gn_record_error("kernel '%s': %s", launch->kernel->name, launch->gpu->driver->describe(code));
    GN_TRY(gn_stream_reset_workspace(stream));
    return GN_ERROR_KERNEL;
  }
  if (!code || stream->suspect_count == 0) gn_stream_suspect(stream, launch->kernel->name);
  if (code && !launch->gpu->driver->is_kernel_fault(code))
    return gn_fail(GN_ERROR_DEVICE, "kernel '%s' could not be launched: %s", launch->kernel->name,
                   launch->gpu->driver->describe(code));
  GN_TRY(gn_stream_queued(stream, code, "launching it"));
  if (!waits) return GN_OK;

  GN_TRY(posts ? gn_stream_await_results(stream) : gn_stream_drain(stream));
  collect_results(launch);
  return GN_OK;
}

gn_status gn_dispatch_grid(gn_launch *launch, const gn_dispatch *dispatch) {
  const gn_kernel *kernel = launch->kernel;
  const gn_gpu_kernel compiled = {kernel->name, kernel->source, kernel->argument_bytes};
  launch->specialisation.block_threads = dispatch->block_threads;
  gn_define(launch, "checks_bounds", launch->gpu->checks_bounds);
  gn_define(launch, "fills_slots", launch->gpu->checks_bounds || kernel->source->uses_slots);
  gn_define(launch, "has_copies", launch->copy_bytes > 0);
  gn_define(launch, "has_rows", launch->row_bytes > 0);
  gn_define(launch, "rows_are_shared", gn_rows_are_shared(launch, dispatch->block_threads));

  gn_gpu_function *function = NULL;
  const gn_status found =
      gn_gpu_find_function(launch->gpu, &compiled, &launch->specialisation, &kernel->memory->gpu_functions, &function);
  if (found == GN_ERROR_DEVICE) GN_TRY(gn_streams_finish_all()); /* an earlier kernel's fault is the likelier cause */
  GN_TRY(found);

  const int blocks = count_blocks(launch, dispatch, function);
  static pthread_mutex_t fault_slot_lock = PTHREAD_MUTEX_INITIALIZER; /* a function has one slot for all streams */
  if (launch->gpu->checks_bounds) pthread_mutex_lock(&fault_slot_lock);
  gn_stream_lock(launch->stream);
  const gn_status status = queue(launch, dispatch, function, blocks);
  gn_stream_unlock(launch->stream);
  if (launch->gpu->checks_bounds) pthread_mutex_unlock(&fault_slot_lock);
  return status;
}
