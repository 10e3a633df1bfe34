/* Ranges and boxes on the CPU. The slowest dimensions are cut into a piece for each part, as memory is at first touch,
 * and a part goes through its piece in tiles that fit the cache. */
#include "policies/cpu/cpu.h"
#include "policies/cpu/job.h"
#include "runtime/errors.h"

enum {
  UNEVEN_PARTS_PER_THREAD = 8, /* enough to even out pieces that differ in size */
  LEAST_UNEVEN_ITEMS = 1024,   /* for each thread; fewer would not pay for the parts */
  TILE_PLANE_ITEMS = 8192,     /* a stencil's planes of this size stay in a core's own cache */
  LEAST_TILE_LINES = 8,
  SHORT_LINE_ITEMS = 7,
  NEAR_ITEMS = 1024, /* that stay in the first cache */
  LEAST_TURNED_LINE_ITEMS = 24,
  LONG_ITEMS_PER_THREAD = 1 << 19
};

typedef struct box_job {
  gn_job job;
  gn_box_shape box;
  gn_index pieces[GN_MAX_BOX_RANK], tile[GN_MAX_BOX_RANK];
} box_job;

static gn_index cut_into_pieces(box_job *cut) {
  const gn_box_shape *box = &cut->box;
  const gn_index slowest = box->extent[gn_dimension_at(box, box->rank - 1)];
  gn_index wanted = gn_job_part_count(&cut->job, cut->job.launch->runtime->host_threads, 1), parts = 1;
  if (box->rank > 1 && !cut->job.is_dynamic && !cut->job.is_long && slowest % wanted != 0 &&
      slowest < UNEVEN_PARTS_PER_THREAD * wanted && box->items >= LEAST_UNEVEN_ITEMS * wanted)
    wanted *= UNEVEN_PARTS_PER_THREAD;
  for (int speed = box->rank - 1; speed >= 0; speed--) {
    const int d = gn_dimension_at(box, speed);
    cut->pieces[d] = gn_index_min(box->extent[d], gn_divide_up(wanted, parts));
    parts *= cut->pieces[d];
  }
  return parts;
}

static void choose_tile(box_job *cut) {
  const gn_box_shape *box = &cut->box;
  for (int d = 0; d < box->rank; d++)
    cut->tile[d] = box->tile[d] ? gn_index_min(box->tile[d], box->extent[d]) : box->extent[d];
  if (box->rank < 3) return;
  const int line = gn_dimension_at(box, 0), across = gn_dimension_at(box, 1);
  if (!box->tile[across]) cut->tile[across] = gn_index_max(TILE_PLANE_ITEMS / cut->tile[line], LEAST_TILE_LINES);
}

/* Starting a line costs more than a short one's work. A box such as n x 3 runs along its long side instead, in tiles
 * that stay in the cache until all their lines are done. */
static void turn_short_lines(box_job *cut) {
  const gn_box_shape *box = &cut->box;
  const int slowest = gn_dimension_at(box, box->rank - 1);
  const gn_index length = gn_index_min(NEAR_ITEMS / (box->items / box->extent[slowest]), cut->tile[slowest]);
  if (box->extent[gn_dimension_at(box, 0)] > SHORT_LINE_ITEMS || length < LEAST_TURNED_LINE_ITEMS) return;
  cut->tile[slowest] = length;
  cut->job.pattern.is_left = !box->is_left;
  cut->job.pattern.strides = GN_ANY_STRIDES;
}

static bool next_tile(const box_job *cut, const gn_share *piece, gn_part *part) {
  for (int speed = 0; speed < cut->box.rank; speed++) {
    const int d = gn_dimension_at(&cut->box, speed);
    const bool wraps = part->end[d] == piece[d].end;
    part->begin[d] = wraps ? piece[d].begin : part->end[d];
    part->end[d] = part->begin[d] + gn_index_min(cut->tile[d], piece[d].end - part->begin[d]);
    if (!wraps) return true;
  }
  return false;
}

static void run_piece(gn_job *job, gn_index index, int thread) {
  (void)thread;
  const box_job *cut = (box_job *)job;
  const gn_box_shape *box = &cut->box;
  gn_totals_buffer spare;
  gn_part part = gn_job_begin_part(job, index, &spare);
  gn_share piece[GN_MAX_BOX_RANK];
  for (int speed = 0; speed < box->rank; speed++) {
    const int d = gn_dimension_at(box, speed);
    piece[d] = gn_even_share(box->begin[d], box->begin[d] + box->extent[d], index % cut->pieces[d], cut->pieces[d]);
    index /= cut->pieces[d];
    part.begin[d] = piece[d].begin;
    part.end[d] = piece[d].begin + gn_index_min(cut->tile[d], piece[d].end - piece[d].begin);
  }
  do {
    job->worker(&part);
  } while (next_tile(cut, piece, &part));
}

gn_status gn_cpu_run_box(gn_launch *launch, const gn_box_shape *box) {
  const gn_layout order = box->is_left ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT;
  box_job cut = {.job = gn_job_for(launch, box->rank == 1 ? GN_LAYOUT_DEFAULT : order, box->items, run_piece),
                 .box = *box};
  if (box->items > 0) {
    /* Thin slabs of a deeper box would cost a stencil the planes that it has in the cache. */
    cut.job.is_long = box->rank < 3 && box->items >= (gn_index)LONG_ITEMS_PER_THREAD * launch->runtime->host_threads;
    cut.job.parts = cut_into_pieces(&cut);
    choose_tile(&cut);
    turn_short_lines(&cut);
  }
  gn_slot_room room;
  GN_TRY(gn_job_reserve_slots(&cut.job, cut.job.parts, &room));
  gn_job_run_parts(&cut.job);
  return gn_job_finish(&cut.job, GN_OK);
}
