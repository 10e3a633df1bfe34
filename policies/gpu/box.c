/* Choosing the tiles of ranges, boxes and scans on a GPU. */
#include "policies/gpu/dispatch.h"
#include "policies/gpu/gpu.h"
#include "runtime/errors.h"

enum {
  BLOCK_THREADS = 256,
  LEAST_BLOCK_THREADS = 64,
  LONG_ROW_BYTES = 128, /* of array reductions, which then leave room for few threads */
  LONG_ROW_STEPS = 32,
  MAX_LINE_THREADS = 128, /* along a box's fastest axis; a stencil also wants neighbouring lines in its block */
  LINE_STEP = 32,         /* threads along the fastest axis come in warps, and start at multiples of this */
  EXACT_EXTENT = 8,       /* axes up to this long get exactly one thread for each index */
  LARGE_BOX_ITEMS = 1 << 20,
  LIGHT_STEPS = 4,
  LIGHT_REDUCING_STEPS = 8,
  LIGHT_REDUCING_BOX_STEPS = 16, /* finding a box's tile takes divisions */
  SCAN_THREAD_BYTES = 216,       /* of staged values */
  MAX_SCAN_STEPS = 31,
  MAX_SCAN_SHARED_BYTES = 32 << 10
};

typedef struct tiling {
  int rank, steps, block_threads;
  gn_index begin[GN_MAX_BOX_RANK], extent[GN_MAX_BOX_RANK]; /* fastest first, like all here */
  int threads[GN_MAX_BOX_RANK];
} tiling;

/* Each shape is a compile, so apart from short axes only powers of two are used: the largest that leaves few idle. */
static int threads_for(gn_index extent, int most) {
  if (extent <= EXACT_EXTENT && extent <= most) return (int)gn_index_max(extent, 1);
  int threads = 1;
  while (2 * threads <= most) threads *= 2;
  while (threads > EXACT_EXTENT && gn_divide_up(extent, threads) * threads - extent > extent / 8) threads /= 2;
  return threads;
}

/* Long runs keep the memory's lines whole, so a line is cut into as few equal tiles as will do. */
static int threads_for_line(gn_index extent, int most) {
  if (extent < LINE_STEP || most < LINE_STEP) return threads_for(extent, most);
  const gn_index each = gn_divide_up(extent, gn_divide_up(extent, most - most % LINE_STEP));
  const int threads = (int)gn_divide_up(each, LINE_STEP) * LINE_STEP;
  return threads - each > each / 4 ? threads_for(extent, most) : threads;
}

static void take_requested_tile(tiling *tiles, const gn_box_shape *box) {
  for (int a = 0; a < tiles->rank; a++) {
    const gn_index requested = box->tile[gn_dimension_at(box, a)];
    if (!requested) continue;
    tiles->threads[a] = (int)gn_index_min(requested, GN_MAX_BLOCK_THREADS / tiles->block_threads);
    tiles->block_threads *= tiles->threads[a];
    if (a == gn_marching_axis(tiles->rank)) tiles->steps = 1;
  }
}

static void fill_block(tiling *tiles, int block_threads, bool reduces) {
  for (int a = 0; a < tiles->rank; a++) {
    if (tiles->threads[a]) continue;
    int most = (int)gn_index_max(block_threads / gn_index_max(tiles->block_threads, 1), 1);
    if (a == 0 && !reduces && tiles->rank > 1 && tiles->extent[1] > 4 * (gn_index)EXACT_EXTENT)
      most = (int)gn_index_min(most, MAX_LINE_THREADS);
    const int steps = a == gn_marching_axis(tiles->rank) ? tiles->steps : 1;
    tiles->threads[a] = tiles->rank == 1 ? most
                        : a == 0         ? threads_for_line(tiles->extent[a], most)
                                         : threads_for(gn_divide_up(tiles->extent[a], steps), most);
    tiles->block_threads *= tiles->threads[a];
  }
}

static tiling axes_of(const gn_box_shape *box) {
  tiling tiles = {.rank = box->rank, .steps = 1, .block_threads = 1};
  for (int a = 0; a < box->rank; a++) {
    tiles.begin[a] = box->begin[gn_dimension_at(box, a)];
    tiles.extent[a] = box->extent[gn_dimension_at(box, a)];
  }
  return tiles;
}

static void describe(gn_launch *launch, const tiling *tiles, bool is_left, gn_index_grid *grid) {
  gn_index shape = 0;
  grid->tiles = 1;
  for (int a = 0; a < tiles->rank; a++) {
    const gn_index items =
        gn_index_max(tiles->threads[a], 1) * (a == gn_marching_axis(tiles->rank) ? gn_index_max(tiles->steps, 1) : 1);
    const gn_index count = gn_divide_up(tiles->extent[a], items);
    /* A box that starts just inside an array, as a stencil's does, keeps its warps on the array's alignment. */
    gn_index lead = a == 0 && tiles->rank > 1 && items % LINE_STEP == 0 ? tiles->begin[a] & (LINE_STEP - 1) : 0;
    if (tiles->extent[a] + lead > count * items) lead = 0;
    grid->axes[a] = (gn_axis){tiles->begin[a] - lead, tiles->begin[a], tiles->begin[a] + tiles->extent[a], count};
    grid->tiles *= grid->axes[a].tiles;
    shape |= (gn_index)(tiles->threads[a] - 1) << (GN_TILE_BITS * a);
  }
  gn_note_unaliased_views(launch, ~0L);
  gn_define(launch, "team_size", 1); /* for helpers that also serve teams */
  gn_define(launch, "vector_length", 1);
  gn_define(launch, "scan_steps", 1);
  gn_define(launch, "rank", tiles->rank);
  gn_define(launch, "is_left", is_left);
  gn_define(launch, "tile", shape);
  gn_define(launch, "steps", tiles->steps);
}

/* A thread needs several loads in flight. On a short axis of a large box it takes all, or an equal share. */
static int count_light_steps(const gn_launch *launch, const tiling *tiles, gn_index items) {
  if (tiles->rank == 1 && launch->row_bytes >= LONG_ROW_BYTES) return LONG_ROW_STEPS;
  if (tiles->rank == 1) return launch->result_count ? LIGHT_REDUCING_STEPS : LIGHT_STEPS;
  const gn_index extent = tiles->extent[gn_marching_axis(tiles->rank)];
  int steps = launch->result_count                      ? LIGHT_REDUCING_BOX_STEPS
              : launch->widest_element <= sizeof(float) ? 2 * LIGHT_STEPS
                                                        : LIGHT_STEPS;
  if (extent < 4 * (gn_index)steps && items >= LARGE_BOX_ITEMS)
    return (int)gn_divide_up(extent, gn_divide_up(extent, gn_index_max(steps, EXACT_EXTENT)));
  while (steps > 1 && extent < 4 * (gn_index)steps) steps /= 2;
  return steps;
}

static int count_block_threads(const gn_launch *launch) {
  /* The fewer blocks there are, the fewer copies of a scattered view must be added up. */
  if (launch->copy_bytes && launch->kernel->source->is_light) return GN_MAX_BLOCK_THREADS;
  for (int threads = BLOCK_THREADS; threads >= LEAST_BLOCK_THREADS; threads /= 2)
    if (gn_rows_are_shared(launch, threads)) return threads;
  return BLOCK_THREADS;
}

gn_status gn_gpu_run_box(gn_launch *launch, const gn_box_shape *box) {
  tiling tiles = axes_of(box);
  if (launch->kernel->source->is_light) tiles.steps = count_light_steps(launch, &tiles, box->items);
  take_requested_tile(&tiles, box);
  fill_block(&tiles, count_block_threads(launch), launch->result_count > 0);

  gn_index_grid grid;
  describe(launch, &tiles, box->is_left, &grid);
  gn_dispatch dispatch = {.grid = &grid.common,
                          .block_threads = tiles.block_threads,
                          .work = grid.tiles,
                          .shared_bytes = launch->result_count ? GN_EXCHANGE_BYTES : 0};
  gn_place_rows(launch, &dispatch);
  return gn_dispatch_grid(launch, &dispatch);
}

gn_status gn_gpu_run_scan(gn_launch *launch, const gn_box_shape *range) {
  const size_t slot_bytes = gn_slot_bytes(launch->kernel->totals_bytes);
  const int warp_size = launch->gpu->limits.warp_size;
  tiling tiles = axes_of(range);
  if (launch->kernel->source->is_light)
    tiles.steps = (int)gn_index_min((gn_index)(SCAN_THREAD_BYTES / slot_bytes), MAX_SCAN_STEPS) | 1;
  tiles.block_threads = BLOCK_THREADS;
  while (tiles.block_threads > warp_size && (size_t)tiles.block_threads * slot_bytes > MAX_SCAN_SHARED_BYTES)
    tiles.block_threads /= 2;
  const size_t room = (size_t)launch->gpu->limits.max_shared_bytes - GN_EXCHANGE_BYTES;
  while (tiles.steps > 1 && (size_t)(tiles.block_threads * tiles.steps) * slot_bytes > room) tiles.steps -= 2;
  if ((size_t)tiles.block_threads * slot_bytes > room)
    return gn_fail(GN_ERROR_ARGUMENT, "its reductions are too large for a scan on this GPU");
  tiles.threads[0] = tiles.block_threads;

  gn_index_grid grid;
  describe(launch, &tiles, true, &grid);
  grid.tiles = gn_index_max(grid.tiles, 1);
  if (grid.tiles > launch->gpu->limits.max_blocks)
    return gn_fail(GN_ERROR_ARGUMENT, "its range is too long for a scan on this GPU");
  const gn_dispatch dispatch = {
      .grid = &grid.common,
      .block_threads = tiles.block_threads,
      .work = grid.tiles,
      .shared_bytes = GN_EXCHANGE_BYTES + (size_t)(tiles.block_threads * tiles.steps) * slot_bytes,
      .scan_record_bytes =
          (size_t)(grid.tiles + gn_divide_up(grid.tiles, warp_size)) * gn_record_bytes(launch->kernel->totals_bytes)};
  return gn_dispatch_grid(launch, &dispatch);
}
