/* The heat equation in a cold-walled box, split over MPI ranks. Rank 0 gathers the field, compares it with the scheme's
 * exact solution, and writes it to the file that is named, if one is. Any number of ranks gives the same bits. */
#include <granum.h>
#include <granum/mpi.h>
#include <math.h>
#include <stdio.h>

enum { STEPS = 20 };
static const gn_index cells[3] = {25, 22, 19};

typedef GN_VIEW(double, 3) field;

/* The cells that one rank owns. */
typedef struct block {
  gn_index first[3], count[3];
} block;

static block block_of(MPI_Comm grid, int rank) {
  int sizes[3], is_periodic[3], place[3];
  MPI_Cart_get(grid, 3, sizes, is_periodic, place);
  MPI_Cart_coords(grid, rank, 3, place);
  block owned;
  for (int d = 0; d < 3; d++) {
    owned.first[d] = cells[d] * place[d] / sizes[d];
    owned.count[d] = cells[d] * (place[d] + 1) / sizes[d] - owned.first[d];
  }
  return owned;
}

/* The start is a standing wave, which each step only scales. */
static double phase_per_cell(int d) { return (d + 1) * acos(-1) / (double)(cells[d] + 1); }
static double wave(int d, gn_index cell) { return sin(phase_per_cell(d) * (double)(cell + 1)); }
static double start_at(gn_index i, gn_index j, gn_index k) { return wave(0, i) * wave(1, j) * wave(2, k); }

GN_BOX_KERNEL(heat_up, (i, j, k), value(block, owned), view(double, 3, u)) {
  GN_AT(u, i, j, k) = start_at(owned.first[0] + i - 1, owned.first[1] + j - 1, owned.first[2] + k - 1);
}

GN_BOX_KERNEL(diffuse, (i, j, k), const_view(double, 3, u), view(double, 3, next)) {
  const double around = GN_AT(u, i - 1, j, k) + GN_AT(u, i + 1, j, k) + GN_AT(u, i, j - 1, k) + GN_AT(u, i, j + 1, k) +
                        GN_AT(u, i, j, k - 1) + GN_AT(u, i, j, k + 1);
  GN_AT(next, i, j, k) = GN_AT(u, i, j, k) / 4 + around / 8;
}

/* The result has one layer of ghost cells, which stay at zero along the walls. */
static field simulate(MPI_Comm grid, block owned) {
  const gn_index *n = owned.count;
  const gn_box_policy inside = gn_box((1, 1, 1), (n[0] + 1, n[1] + 1, n[2] + 1));
  field u, next;
  gn_view_alloc(&u, "u", (n[0] + 2, n[1] + 2, n[2] + 2));
  gn_view_alloc(&next, "next", (n[0] + 2, n[1] + 2, n[2] + 2));
  heat_up(inside, owned, u);

  gn_halo halo;
  gn_halo_create(&halo, u, grid, .faces_only = true);
  for (int step = 0; step < STEPS; step++) {
    gn_halo_exchange(halo, u);
    diffuse(inside, u, next);
    const field old = u;
    u = next;
    next = old;
  }
  gn_halo_free(&halo);

  gn_view_free(&next);
  return u;
}

static field part_of(field whole, const gn_index *first, const gn_index *count) {
  field part;
  gn_subview(&part, whole, GN_SPAN(first[0], first[0] + count[0]), GN_SPAN(first[1], first[1] + count[1]),
             GN_SPAN(first[2], first[2] + count[2]));
  return part;
}

static void receive_blocks(MPI_Comm grid, field whole) {
  int ranks = 0;
  MPI_Comm_size(grid, &ranks);
  for (int rank = 0; rank < ranks; rank++) {
    const block theirs = block_of(grid, rank);
    const field part = part_of(whole, theirs.first, theirs.count);
    MPI_Datatype type;
    gn_mpi_datatype(&type, part);
    MPI_Recv(part.data, 1, type, rank, 0, grid, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
  }
}

static bool check_and_save(MPI_Comm grid, const char *path) {
  field whole;
  gn_view_alloc(&whole, "whole", (cells[0], cells[1], cells[2]), .space = GN_HOST, .layout = GN_LAYOUT_RIGHT);
  receive_blocks(grid, whole);
  const double decay = pow((1 + cos(phase_per_cell(0)) + cos(phase_per_cell(1)) + cos(phase_per_cell(2))) / 4, STEPS);
  int wrong = 0;
  for (gn_index i = 0; i < cells[0]; i++)
    for (gn_index j = 0; j < cells[1]; j++)
      for (gn_index k = 0; k < cells[2]; k++)
        wrong += !(fabs(GN_AT(whole, i, j, k) - decay * start_at(i, j, k)) < 1e-13);
  printf("heat on %s: %d wrong\n", gn_backend_name(), wrong);

  FILE *file = path ? fopen(path, "wb") : NULL;
  bool is_saved = file && fwrite(whole.data, (size_t)gn_view_size(whole) * sizeof(double), 1, file) == 1;
  if (file && fclose(file) != 0) is_saved = false;
  if (path && !is_saved) perror(path);
  gn_view_free(&whole);
  return wrong == 0 && (is_saved || !path);
}

int main(int count, char **words) {
  int provided = 0, ranks = 0, rank = 0, sizes[3] = {0};
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
  gn_mpi_initialize(MPI_COMM_WORLD);

  MPI_Comm grid;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, sizes);
  MPI_Cart_create(MPI_COMM_WORLD, 3, sizes, (int[]){false, false, false}, true, &grid);
  MPI_Comm_rank(grid, &rank);
  const block owned = block_of(grid, rank);
  field u = simulate(grid, owned), host;

  gn_view_mirror(&host, u);
  const field inside = part_of(host, (gn_index[]){1, 1, 1}, owned.count);
  MPI_Datatype type;
  MPI_Request sent;
  gn_mpi_datatype(&type, inside);
  MPI_Isend(inside.data, 1, type, 0, 0, grid, &sent);
  const bool is_right = rank > 0 || check_and_save(grid, count > 1 ? words[1] : NULL);
  MPI_Wait(&sent, MPI_STATUS_IGNORE);

  MPI_Type_free(&type);
  gn_view_free(&host);
  gn_view_free(&u);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return !is_right;
}
