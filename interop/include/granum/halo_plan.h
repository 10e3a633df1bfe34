/* The part of a halo exchange that needs no MPI: who the neighbours are, and packing what goes to and comes from each.
 * <granum/mpi.h> moves the messages. */
#ifndef GRANUM_HALO_PLAN_H
#define GRANUM_HALO_PLAN_H

#include <granum/view_memory.h>

typedef struct gn_halo_options {
  const void *view;
  gn_index width;  /* of the ghost layer on each side; 1 by default */
  bool faces_only; /* leaves out edges and corners, which a star-shaped stencil does not read */
  gn_stream stream;
} gn_halo_options;

/* A grid of ranks, numbered in row-major order as MPI numbers them. */
typedef struct gn_rank_grid {
  int dimensions;
  int size[GN_MAX_RANK], is_periodic[GN_MAX_RANK], position[GN_MAX_RANK];
  bool takes_gpu_memory;
} gn_rank_grid;

typedef struct gn_halo_message {
  int neighbour, outgoing_tag, incoming_tag, bytes;
  void *outgoing, *incoming;
  uint64_t signature, neighbours_signature; /* of the shape, which both must agree on */
} gn_halo_message;

typedef struct gn_halo_plan {
  int message_count;
  gn_halo_message *messages;
} gn_halo_plan;

GN_API gn_status gn_plan_halo(gn_halo_plan **plan, gn_view_type type, const gn_rank_grid *grid,
                              const gn_halo_options *options);

/* When this returns, the messages may be sent and received. */
GN_API gn_status gn_pack_halo(gn_halo_plan *plan, const void *view, gn_view_type type);

/* Into the view that was packed. On a GPU it is left queued. */
GN_API gn_status gn_unpack_halo(gn_halo_plan *plan);
GN_API gn_status gn_free_halo_plan(gn_halo_plan *plan);

#endif
