/* <granum/mpi.h>, on however many ranks mpiexec starts. Criterion gives each test a process of its own, which a rank
 * cannot have, so this is a plain program. */
#include <granum.h>
#include <granum/mpi.h>
#include <stdio.h>

enum { TRIALS = 24, CHECKED_TRIALS = 6, COMPONENTS = 2, UNTOUCHED = -1 };

static int rank, ranks, trial;

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_REFUSAL(call, words) EXPECT((call) == GN_ERROR_ARGUMENT && strstr(gn_last_error(), words))
static void expect(bool holds, const char *condition, int line) {
  if (holds) return;
  fprintf(stderr, "rank %d, trial %d, line %d: not %s (%s)\n", rank, trial, line, condition, gn_last_error());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The same sequence on every rank. */
static int random_below(int bound) {
  static uint64_t state = 7;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (uint64_t)bound);
}

/* This rank's block of a grid of cells. Dimensions that the communicator lacks have no ghosts. */
typedef struct block {
  MPI_Comm communicator;
  int is_periodic[3];
  gn_index width[3], first[3], count[3], total[3];
} block;

static block random_block(int dimensions, gn_index width) {
  block made = {0};
  int sizes[3] = {1, 1, 1}, place[3] = {0};
  for (int left = ranks, factor = 2; left > 1; factor++)
    for (; left % factor == 0; left /= factor) sizes[random_below(dimensions)] *= factor;
  for (int d = 0; d < 3; d++) made.is_periodic[d] = random_below(2);
  MPI_Cart_create(MPI_COMM_WORLD, dimensions, sizes, made.is_periodic, false, &made.communicator);
  MPI_Cart_coords(made.communicator, rank, dimensions, place);
  for (int d = 0; d < 3; d++) {
    made.width[d] = d < dimensions ? width : 0;
    for (int p = 0; p < sizes[d]; p++) {
      const gn_index count = width + random_below(4);
      if (p == place[d]) made.first[d] = made.total[d], made.count[d] = count;
      made.total[d] += count;
    }
  }
  return made;
}

/* What the cell holds once the ghosts that are outside in at most `reach` dimensions are filled. */
static int expected_at(const block *own, const gn_index *at, int reach, int round) {
  gn_index number = round;
  for (int d = 0; d < 3; d++) {
    const gn_index local = at[d] - own->width[d], global = own->first[d] + local;
    reach -= local < 0 || local >= own->count[d];
    if (!own->is_periodic[d] && (global < 0 || global >= own->total[d])) return UNTOUCHED;
    number = number * 64 + (global + own->total[d]) % own->total[d];
  }
  return reach < 0 ? UNTOUCHED : (int)(number * COMPONENTS + at[3]);
}

/* Sets every cell, or compares it. */
static void visit(GN_VIEW(int, 4) host, const block *own, int reach, int round, bool sets) {
  for (gn_index flat = 0; flat < gn_view_size(host); flat++) {
    gn_index at[4];
    for (gn_index d = 0, rest = flat; d < 4; rest /= host.extent[d++]) at[d] = rest % host.extent[d];
    int *cell = &GN_AT(host, at[0], at[1], at[2], at[3]);
    if (sets) *cell = expected_at(own, at, reach, round);
    EXPECT(*cell == expected_at(own, at, reach, round));
  }
}

static void halos_fill_exactly_the_ghosts_that_have_owners(void) {
  const gn_index width = 1 + random_below(2);
  block own = random_block(1 + random_below(3), width);
  const bool faces_only = random_below(2);
  const gn_space space = trial % 6 == 4 ? GN_HOST : trial % 6 == 5 ? GN_PINNED : GN_BACKEND_SPACE;
  gn_stream stream = NULL;
  if (random_below(2)) gn_stream_create(&stream);

  GN_VIEW(int, 4) u, host;
  gn_view_alloc(
      &u, "u",
      (own.count[0] + 2 * own.width[0], own.count[1] + 2 * own.width[1], own.count[2] + 2 * own.width[2], COMPONENTS),
      .layout = (trial + rank) % 2 ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT, .space = space);
  gn_view_alloc(&host, "host", (u.extent[0], u.extent[1], u.extent[2], u.extent[3]), .space = GN_HOST);
  gn_halo halo;
  gn_halo_create(&halo, u, own.communicator, .width = width, .faces_only = faces_only, .stream = stream);
  for (int round = 0; round < 2; round++) {
    visit(host, &own, 0, round, true);
    gn_deep_copy(u, host, .stream = stream);
    gn_halo_begin(halo, u);
    gn_halo_end(halo);
    gn_deep_copy(host, u, .stream = stream);
    visit(host, &own, faces_only ? 1 : 3, round, false);
  }
  gn_halo_free(&halo);
  gn_view_free(&u);
  gn_view_free(&host);
  gn_stream_destroy(&stream);
  MPI_Comm_free(&own.communicator);
}

typedef struct pair {
  short source, number;
} pair;
GN_DECLARE_VIEWS(pair);

static void datatypes_match_views_of_any_strides(void) {
  const gn_index rows = random_below(6), columns = 1 + random_below(6), step = 1 + random_below(3);
  GN_VIEW(pair, 2) whole, sent = {0}, received;
  gn_view_alloc(&whole, "whole", (rows * step, columns + 1), .space = GN_HOST, .layout = GN_LAYOUT_RIGHT);
  gn_view_alloc(&received, "received", (rows, columns), .space = GN_HOST, .layout = GN_LAYOUT_LEFT, .padded = true);
  gn_subview(&sent, whole, GN_SPAN_BY(0, rows * step, step), GN_SPAN(1, columns + 1));
  for (gn_index n = 0; n < rows * columns; n++) GN_AT(sent, n / columns, n % columns) = (pair){(short)rank, (short)n};

  MPI_Datatype outgoing, incoming;
  gn_mpi_datatype(&outgoing, sent);
  gn_mpi_datatype(&incoming, received);
  const int source = (rank + ranks - 1) % ranks;
  MPI_Sendrecv(sent.data, 1, outgoing, (rank + 1) % ranks, 0, received.data, 1, incoming, source, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (gn_index n = 0; n < rows * columns; n++) {
    const pair found = GN_AT(received, n / columns, n % columns);
    EXPECT(found.source == source && found.number == n);
  }
  MPI_Type_free(&outgoing);
  MPI_Type_free(&incoming);
  gn_view_free(&whole);
  gn_view_free(&received);
}

static void mistakes_fail_on_every_rank(void) {
  gn_set_error_handler(gn_errors_return);
  EXPECT_REFUSAL(gn_mpi_initialize(MPI_COMM_WORLD), "before any other call");
  MPI_Comm ring;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, (int[]){true}, false, &ring);
  GN_VIEW(double, 2) u, thin, ragged;
  gn_view_alloc(&u, "u", (6, 4));
  gn_subview(&thin, u, GN_SPAN(0, rank == 0 ? 5 : 6), GN_ALL);
  gn_subview(&ragged, u, GN_ALL, GN_SPAN(0, rank == 0 ? 3 : 4));

  gn_halo halo;
  EXPECT_REFUSAL(gn_halo_create(&halo, u, MPI_COMM_WORLD), "MPI_Cart_create");
  EXPECT_REFUSAL(gn_halo_exchange(halo, u), "not created");
  EXPECT_REFUSAL(gn_halo_create(&halo, thin, ring, .width = 2), rank == 0 ? "'u' is 5 x 4" : "another rank");
  if (ranks > 1) EXPECT_REFUSAL(gn_halo_create(&halo, ragged, ring), rank == 0 ? "other extents" : "rank");

  EXPECT(gn_halo_create(&halo, u, ring) == GN_OK);
  EXPECT_REFUSAL(gn_halo_end(halo), "no exchange has begun");
  gn_subview(&thin, u, GN_SPAN(0, 5), GN_ALL);
  EXPECT_REFUSAL(gn_halo_exchange(halo, thin), "the halo is for 6 x 4");
  EXPECT(gn_halo_begin(halo, u) == GN_OK);
  EXPECT_REFUSAL(gn_halo_begin(halo, u), "has not ended");
  EXPECT(gn_halo_free(&halo) == GN_OK && gn_halo_free(&halo) == GN_OK);

  MPI_Datatype type;
  thin.extent[1] = (gn_index)INT_MAX + 1;
  EXPECT_REFUSAL(gn_mpi_datatype(&type, thin), "dimension 1");
  gn_view_free(&u);
  MPI_Comm_free(&ring);
}

int main(int count, char **words) {
  int provided = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
  gn_mpi_initialize(MPI_COMM_WORLD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int trials = strcmp(gn_backend_name(), "check") == 0 ? CHECKED_TRIALS : TRIALS; /* each compiles new copies */
  for (trial = 0; trial < trials; trial++) {
    halos_fill_exactly_the_ghosts_that_have_owners();
    datatypes_match_views_of_any_strides();
  }
  mistakes_fail_on_every_rank();
  if (rank == 0)
    printf("%d ranks pass on %s, and MPI is %sGPU-aware\n", ranks, gn_backend_name(),
           gn_mpi_is_gpu_aware() ? "" : "not ");
  return MPI_Finalize();
}
