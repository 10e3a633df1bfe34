/* What the host tells the blocks of a GPU launch, and how they divide their memory. */
#ifndef GRANUM_GPU_GRID_H
#define GRANUM_GPU_GRID_H

#include <granum/policy.h>
#include <granum/reducers.h>
#include <granum/target.h>

/* A block's shared memory starts with an area through which its warps exchange values. */
enum { GN_EXCHANGE_BYTES = GN_MAX_REDUCED_BYTES };

typedef struct gn_grid {
  char *workspace; /* its header, then a slot of totals for each block, or a scan's records */
  gn_mailbox *mailbox;
  const char *kernel; /* its name, on the host */
  unsigned *locks;
  char *rows; /* array reductions: a row for each block, then one for each thread unless those are in shared memory */
  size_t row_bytes;
  unsigned sequence; /* to post in the mailbox after the results; 0 if the host is not waiting */
} gn_grid;

/* Bits for each axis in gn_jit_tile, which holds the number of threads along it, less one. */
enum { GN_TILE_BITS = 10 };

typedef struct gn_axis {
  gn_index origin; /* of the first tile; before `begin` only on a box's fastest axis */
  gn_index begin, end, tiles;
} gn_axis;

/* Ranges, boxes and scans. */
typedef struct gn_index_grid {
  gn_grid common;
  gn_index tiles;
  gn_axis axes[GN_MAX_BOX_RANK]; /* fastest first */
} gn_index_grid;

/* The axis along which each thread takes several steps. */
GN_INLINE int gn_marching_axis(int rank) { return rank < 3 ? rank - 1 : 2; }

typedef struct gn_scratch_plan {
  size_t stated;
  size_t offset, stride; /* in a block's shared memory, or in its share of global scratch */
} gn_scratch_plan;

typedef struct gn_team_grid {
  gn_grid common;
  gn_index league_size;
  char *global_scratch;
  size_t global_scratch_stride;
  gn_scratch_plan scratch[2]; /* the team's, then the thread's */
} gn_team_grid;

/* Values travel between threads as whole 32-bit words. */
GN_INLINE size_t gn_word_count(size_t bytes) { return (bytes + 3) / 4; }
GN_INLINE size_t gn_slot_bytes(size_t bytes) { return 4 * gn_word_count(bytes); }

/* A scan publishes a record for each tile and for each group of tiles: every word of the value, with a state. */
GN_INLINE size_t gn_record_bytes(size_t bytes) { return 8 * gn_word_count(bytes); }

#endif
