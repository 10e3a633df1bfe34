/* Soft spheres in a periodic box. Each step sorts them into cells as wide as their reach, with atomics and a scan, and
 * then a team finds the forces in each cell. A loop over all pairs checks the last step's forces. */
#include <granum.h>
#include <math.h>
#include <stdio.h>

enum { PARTICLES = 1000, EDGE = 5, CELLS = EDGE * EDGE * EDGE, STEPS = 4 }; /* the reach, and a cell's width, are 1 */

static const double time_step = 0.05;

typedef struct triple {
  double of[3];
} triple;
GN_DECLARE_VIEWS(triple);

typedef struct cell_list {
  GN_VIEW(int, 1) counts, starts, members;
  GN_VIEW(int, 1) places; /* of each particle within its cell */
} cell_list;
GN_DECLARE_VIEW_STRUCT(cell_list, counts, starts, members, places);

static int cell_at(int x, int y, int z) {
  return ((x + EDGE) % EDGE * EDGE + (y + EDGE) % EDGE) * EDGE + (z + EDGE) % EDGE;
}
static int cell_of(triple at) { return cell_at((int)at.of[0], (int)at.of[1], (int)at.of[2]); }

static triple force_on(triple at, triple from) {
  triple apart;
  double squared = 0;
  for (int d = 0; d < 3; d++) {
    apart.of[d] = at.of[d] - from.of[d];
    apart.of[d] -= EDGE * rint(apart.of[d] / EDGE);
    squared += apart.of[d] * apart.of[d];
  }
  const double strength = squared < 1 ? (1 - squared) * (1 - squared) : 0;
  return (triple){{strength * apart.of[0], strength * apart.of[1], strength * apart.of[2]}};
}

GN_BOX_KERNEL(scatter_about, (p, d), view(triple, 1, positions)) {
  uint64_t bits = (uint64_t)(3 * p + d + 1);
  for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
  GN_AT(positions, p).of[d] = EDGE * 0x1p-53 * (double)(bits >> 11);
}

GN_RANGE_KERNEL(count_members, p, view(triple, 1, positions), views(cell_list, cells)) {
  GN_AT(cells.places, p) = gn_atomic_fetch_add(&GN_AT(cells.counts, cell_of(GN_AT(positions, p))), 1);
}

GN_SCAN_KERNEL(find_starts, cell, final, reduce(sum, int, before), views(cell_list, cells)) {
  *before += GN_AT(cells.counts, cell);
  if (final) GN_AT(cells.starts, cell + 1) = *before;
}

GN_RANGE_KERNEL(list_members, p, view(triple, 1, positions), views(cell_list, cells)) {
  GN_AT(cells.members, GN_AT(cells.starts, cell_of(GN_AT(positions, p))) + GN_AT(cells.places, p)) = (int)p;
}

/* A thread takes a particle of the team's cell, and its lanes share the 27 cells around. */
GN_TEAM_KERNEL(find_forces, team, view(triple, 1, positions), views(cell_list, cells), view(triple, 1, forces)) {
  const int cell = (int)team.league_rank, x = cell / EDGE / EDGE, y = cell / EDGE % EDGE, z = cell % EDGE;
  GN_TEAM_FOR(team, member, GN_AT(cells.starts, cell), GN_AT(cells.starts, cell + 1)) {
    const int p = GN_AT(cells.members, member);
    double fx = 0, fy = 0, fz = 0;
    GN_VECTOR_REDUCE(team, around, 0, 27, sum, fx, sum, fy, sum, fz) {
      const int near = cell_at(x + (int)around / 9 - 1, y + (int)around / 3 % 3 - 1, z + (int)around % 3 - 1);
      for (int other = GN_AT(cells.starts, near); other < GN_AT(cells.starts, near + 1); other++) {
        const triple push = force_on(GN_AT(positions, p), GN_AT(positions, GN_AT(cells.members, other)));
        fx += push.of[0], fy += push.of[1], fz += push.of[2];
      }
    }
    GN_ONCE_PER_THREAD(team) {
      GN_AT(forces, p) = (triple){{fx, fy, fz}};
    }
  }
}

GN_BOX_KERNEL(advance, (p, d), view(triple, 1, forces), view(triple, 1, velocities), view(triple, 1, positions)) {
  GN_AT(velocities, p).of[d] += time_step * GN_AT(forces, p).of[d];
  const double moved = GN_AT(positions, p).of[d] + time_step * GN_AT(velocities, p).of[d];
  GN_AT(positions, p).of[d] = moved - EDGE * floor(moved / EDGE);
}

static int count_wrong_forces(GN_VIEW(triple, 1) positions, GN_VIEW(triple, 1) forces) {
  GN_VIEW(triple, 1) at, found;
  gn_view_mirror(&at, positions);
  gn_view_mirror(&found, forces);
  int wrong = 0;
  for (int p = 0; p < PARTICLES; p++)
    for (int d = 0; d < 3; d++) {
      double expected = 0;
      for (int other = 0; other < PARTICLES; other++) expected += force_on(GN_AT(at, p), GN_AT(at, other)).of[d];
      wrong += !(fabs(GN_AT(found, p).of[d] - expected) < 1e-12) || expected == 0; /* all have neighbours */
    }
  gn_view_free(&at);
  gn_view_free(&found);
  return wrong;
}

int main(void) {
  GN_VIEW(triple, 1) positions, velocities, forces;
  cell_list cells;
  gn_view_alloc(&positions, "positions", (PARTICLES));
  gn_view_alloc(&velocities, "velocities", (PARTICLES));
  gn_view_alloc(&forces, "forces", (PARTICLES));
  gn_view_alloc(&cells.counts, "counts", (CELLS));
  gn_view_alloc(&cells.starts, "starts", (CELLS + 1));
  gn_view_alloc(&cells.members, "members", (PARTICLES));
  gn_view_alloc(&cells.places, "places", (PARTICLES));

  const gn_box_policy coordinates = gn_box((0, 0), (PARTICLES, 3));
  scatter_about(coordinates, positions);
  for (int step = 0; step < STEPS; step++) {
    advance(coordinates, forces, velocities, positions);
    gn_view_fill(cells.counts, 0);
    count_members(gn_range(0, PARTICLES), positions, cells);
    find_starts(gn_range(0, CELLS), NULL, cells);
    list_members(gn_range(0, PARTICLES), positions, cells);
    find_forces(gn_teams(CELLS, .vector_length = 8), positions, cells, forces);
  }
  const int wrong = count_wrong_forces(positions, forces);
  printf("particles on %s: %d wrong\n", gn_backend_name(), wrong);

  gn_view_free(&cells.places);
  gn_view_free(&cells.members);
  gn_view_free(&cells.starts);
  gn_view_free(&cells.counts);
  gn_view_free(&forces);
  gn_view_free(&velocities);
  gn_view_free(&positions);
  return wrong != 0;
}
