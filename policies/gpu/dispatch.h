/* What every policy does to get a grid onto a GPU: compiling, sizing the grid, workspace, and results. */
#ifndef POLICIES_GPU_DISPATCH_H
#define POLICIES_GPU_DISPATCH_H

#include <granum/gpu/grid.h>

#include "policies/launch.h"

typedef struct gn_dispatch {
  gn_grid *grid; /* the start of the policy's own grid */
  int block_threads;
  gn_index work;       /* how many blocks there is work for; fewer may share it */
  size_t shared_bytes; /* starts at GN_EXCHANGE_BYTES, or at 0 for a kernel with no use for that */

  /* Global memory for each block, and where to put its address. */
  size_t block_scratch_bytes;
  char **block_scratch;

  /* A scan gets a block for all its work, and this many bytes of zeros in place of the slots. */
  size_t scan_record_bytes;
} gn_dispatch;

static inline void gn_define(gn_launch *launch, const char *name, gn_index value) {
  gn_launch_add_fact(launch, GN_FACT_CONSTANT, name, value);
}

/* Tells the compiler which views overlap no other, and returns whether any does not. `candidates` has a bit for each
 * view that threads do not talk through, and its last bit stands for all further ones. */
bool gn_note_unaliased_views(gn_launch *launch, long candidates);

/* Puts the rows of array reductions next in shared memory, if they fit there, and then the copies of scattered views.
 */
void gn_place_rows(gn_launch *launch, gn_dispatch *dispatch);

/* Whether a block of this size keeps the rows of its array reductions in shared memory. */
bool gn_rows_are_shared(const gn_launch *launch, int block_threads);

gn_status gn_dispatch_grid(gn_launch *launch, const gn_dispatch *dispatch);

#endif
