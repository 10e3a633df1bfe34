// The survey's kernels and copies in Kokkos, in float and double, with its default tiles and team sizes.
#include <strings.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>

#include "tools/survey/survey.h"

#define PEER(name) TIME(name, 0, 0)

namespace peer {

using namespace Kokkos;
using Range = RangePolicy<IndexType<int>>;
using Teams = TeamPolicy<>;
using Team = Teams::member_type;
constexpr bool is_gpu = !SpaceAccessibility<HostSpace, DefaultExecutionSpace::memory_space>::accessible;
constexpr int lanes = is_gpu ? 8 : 1;

template <class T>
void survey_ranges(const setting *of) {
  const int n = of->items;
  const Range all(0, n);
  const View<T *> x(static_cast<T *>(of->arenas[0]), n), y(static_cast<T *>(of->arenas[1]), n);
  View<T *> nodes(y.data(), n / 8 + 1), bins(static_cast<T *>(of->arenas[2]), 64);
  const View<T> in_memory(bins.data());
  T first, second;
  int count;
  const auto update = KOKKOS_LAMBDA(int i) { y(i) += 2 * x(i); };
  PEER("range, update") parallel_for(all, update);
  PEER("range, square roots")
  parallel_for(
      all, KOKKOS_LAMBDA(int i) { y(i) = Kokkos::sqrt(double(x(i))); });
  PEER("range, conditional store")
  parallel_for(
      all, KOKKOS_LAMBDA(int i) {
        if (x(i) > T(0.5)) y(i) = x(i);
      });

  Experimental::ScatterView<T *> to_nodes(nodes), to_bins(bins);
  PEER("range, scatter to n / 8") {
    to_nodes.reset_except(nodes);
    parallel_for(
        all, KOKKOS_LAMBDA(int i) { to_nodes.access()(i / 8) += x(i); });
    Experimental::contribute(nodes, to_nodes);
  }
  PEER("reduce, 64 bins") {
    to_bins.reset();
    parallel_for(
        all, KOKKOS_LAMBDA(int i) { to_bins.access()(int(x(i) * 64)) += 1; });
    Experimental::contribute(bins, to_bins);
  }

  const auto dot = KOKKOS_LAMBDA(int i, T &total) { total += x(i) * y(i); };
  PEER("reduce, dot") parallel_reduce(all, dot, first);
  PEER("reduce, dot, left in memory") parallel_reduce(all, dot, in_memory);
  PEER("reduce, max")
  parallel_reduce(
      all,
      KOKKOS_LAMBDA(int i, T &most) {
        if (x(i) > most) most = x(i);
      },
      Max<T>(first));
  double norm;
  PEER("reduce, max by fmax")
  parallel_reduce(
      all, KOKKOS_LAMBDA(int i, double &most) { most = Kokkos::fmax(most, Kokkos::fabs(double(x(i)))); },
      Max<double>(norm));
  ValLocScalar<T, int> lowest;
  PEER("reduce, minloc")
  parallel_reduce(
      all,
      KOKKOS_LAMBDA(int i, ValLocScalar<T, int> &least) {
        if (x(i) < least.val) least = {x(i), i};
      },
      MinLoc<T, int>(lowest));
  MinMaxScalar<T> bounds;
  const auto widen = KOKKOS_LAMBDA(int i, MinMaxScalar<T> &seen) {
    seen = {Kokkos::min(seen.min_val, x(i)), Kokkos::max(seen.max_val, x(i))};
  };
  PEER("reduce, own struct") parallel_reduce(all, widen, MinMax<T>(bounds));
  const auto find_moments = KOKKOS_LAMBDA(int i, T &total, T &squares, int &large) {
    total += x(i);
    squares += x(i) * x(i);
    large += x(i) > T(0.5);
  };
  PEER("reduce, three sums") parallel_reduce("moments", all, find_moments, first, second, count);
  bool holds;
  PEER("reduce, land")
  parallel_reduce(
      all, KOKKOS_LAMBDA(int i, bool &so_far) { so_far = so_far && x(i) < 2; }, LAnd<bool>(holds));

  const auto accumulate = KOKKOS_LAMBDA(int i, T &running, bool is_final) {
    running += x(i);
    if (is_final) y(i) = running;
  };
  PEER("scan, sums") parallel_scan(all, accumulate);
  const auto compact = KOKKOS_LAMBDA(int i, int &kept, bool is_final) {
    if (x(i) >= T(0.5)) return;
    if (is_final) y(kept) = x(i);
    kept++;
  };
  PEER("scan, compaction") parallel_scan(all, compact, count);
}

template <class T>
void survey_runs(const setting *of) {
  const int n = of->items;
  const View<T *> x(static_cast<T *>(of->arenas[0]), n), y(static_cast<T *>(of->arenas[1]), n);
  PEER("allocate and free") View<T *> fresh("fresh", n);
  PEER("allocate, resize and free") {
    View<T *> fresh("fresh", n / 2);
    resize(fresh, n);
  }
  PEER("fill") deep_copy(y, 1);
  PEER("copy") deep_copy(y, x);
  PEER("copy every other")
  deep_copy(View<T *>(y.data(), n / 2), View<T *, LayoutStride>(x.data(), LayoutStride(n / 2, 2)));
  if (!is_gpu) return;
  const View<T *, HostSpace> pinned(static_cast<T *>(of->pinned), n), pageable(static_cast<T *>(of->pageable), n);
  PEER("copy from pinned memory") deep_copy(y, pinned);
  PEER("copy to pinned memory") deep_copy(pinned, x);
  PEER("copy from the host") deep_copy(y, pageable);
  PEER("copy to the host") deep_copy(pageable, x);
  PEER("mirror and free") create_mirror_view_and_copy(HostSpace(), x);
}

template <class T, class Layout>
struct WithLayout {
  static constexpr bool is_left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr Iterate order = is_left ? Iterate::Left : Iterate::Right;
  template <unsigned rank>
  using Box = MDRangePolicy<Rank<rank, order, order>, IndexType<int>>;
  using Other = std::conditional_t<is_left, LayoutRight, LayoutLeft>;

  template <class Data, class In = Layout, class... Extents>
  static View<Data, In> over(const setting *of, int arena, Extents... extents) {
    return View<Data, In>(static_cast<T *>(of->arenas[arena]), extents...);
  }

  static void survey_short_boxes(const setting *of) {
    const int n = of->items, cells = edge_of(n / 5, 3);
    const auto v = over<T **>(of, 0, n / 3, 3), x = over<T **>(of, 1, n / 3, 3);
    const auto a = over<T ***>(of, 0, n / 25, 5, 5), b = over<T ***>(of, 1, n / 25, 5, 5);
    const auto from = over<T ****>(of, 0, cells, cells, cells, 5), to = over<T ****>(of, 1, cells, cells, cells, 5);
    T sums[3];
    PEER("range, n x 3")
    parallel_for(
        Range(0, n / 3), KOKKOS_LAMBDA(int i) {
          for (int d = 0; d < 3; d++) x(i, d) += 2 * v(i, d);
        });
    const auto find_centre = KOKKOS_LAMBDA(int i, T &first, T &second, T &third) {
      first += v(i, 0);
      second += v(i, 1);
      third += v(i, 2);
    };
    PEER("reduce, n x 3 to 3") parallel_reduce("centre", Range(0, n / 3), find_centre, sums[0], sums[1], sums[2]);
    PEER("box, n x 3")
    parallel_for(
        Box<2>({0, 0}, {n / 3, 3}), KOKKOS_LAMBDA(int i, int j) { x(i, j) = 2 * v(i, j); });
    PEER("box, sum of n x 3")
    parallel_reduce(
        Box<2>({0, 0}, {n / 3, 3}), KOKKOS_LAMBDA(int i, int j, T &total) { total += v(i, j); }, sums[0]);
    PEER("box, n x 5 x 5")
    parallel_for(
        Box<3>({0, 0, 0}, {n / 25, 5, 5}), KOKKOS_LAMBDA(int i, int j, int k) { b(i, j, k) = 2 * a(i, j, k); });
    const auto scale = KOKKOS_LAMBDA(int i, int j, int k, int l) { to(i, j, k, l) = 2 * from(i, j, k, l); };
    PEER("box, cube x 5") parallel_for(Box<4>({0, 0, 0, 0}, {cells, cells, cells, 5}), scale);
  }

  static void survey_stencils(const setting *of) {
    const int side = edge_of(of->items, 2), edge = edge_of(of->items, 3);
    const auto a = over<T **>(of, 0, side, side), b = over<T **>(of, 1, side, side);
    const auto from = over<T ***>(of, 0, edge, edge, edge), to = over<T ***>(of, 1, edge, edge, edge);
    const Box<2> whole({0, 0}, {side, side}), inner({1, 1}, {side - 1, side - 1});
    T result;
    PEER("box, square")
    parallel_for(
        whole, KOKKOS_LAMBDA(int i, int j) { b(i, j) = 2 * a(i, j); });
    PEER("box, sum of a square")
    parallel_reduce(
        whole, KOKKOS_LAMBDA(int i, int j, T &total) { total += a(i, j); }, result);
    const auto smooth_5 = KOKKOS_LAMBDA(int i, int j) {
      b(i, j) = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1) + a(i, j);
    };
    PEER("box, 5-point") parallel_for(inner, smooth_5);
    const auto relax = KOKKOS_LAMBDA(int i, int j, T &change) {
      const T mean = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / 4;
      b(i, j) = mean;
      change = Kokkos::max(change, mean - a(i, j));
    };
    PEER("box, 5-point and max") parallel_reduce(inner, relax, Max<T>(result));
    const auto smooth_27 = KOKKOS_LAMBDA(int i, int j, int k) {
      T total = 0;
      for (int p = -1; p <= 1; p++)
        for (int q = -1; q <= 1; q++)
          for (int r = -1; r <= 1; r++) total += from(i + p, j + q, k + r);
      to(i, j, k) = total;
    };
    PEER("box, 27-point") parallel_for(Box<3>({1, 1, 1}, {edge - 1, edge - 1, edge - 1}), smooth_27);
  }

  template <bool by_lanes>
  static void sum_rows(const setting *of, const char *name, int rows, int columns) {
    const auto a = over<T **>(of, 0, rows, columns);
    const auto y = over<T *>(of, 1, rows);
    const auto body = KOKKOS_LAMBDA(const Team &team) {
      T total;
      const auto add = [&](int j, T &sum) { sum += a(team.league_rank(), j); };
      if (by_lanes)
        parallel_reduce(TeamVectorRange(team, columns), add, total);
      else
        parallel_reduce(TeamThreadRange(team, columns), add, total);
      single(PerTeam(team), [&] { y(team.league_rank()) = total; });
    };
    PEER(name) parallel_for(Teams(rows, AUTO, by_lanes ? lanes : 1), body);
  }

  static void survey_teams(const setting *of) {
    const int n = of->items, rows = n / 500, planes = n / 900;
    sum_rows<false>(of, "teams, sum rows of 500 by threads", rows, 500);
    sum_rows<true>(of, "teams, sum rows of 500 by lanes", rows, 500);
    sum_rows<true>(of, "teams, sum rows of 20", n / 20, 20);
    sum_rows<true>(of, "teams, sum 200 rows", 200, n / 200);
    const auto a = over<T **>(of, 0, rows, 500), b = over<T **>(of, 1, rows, 500);
    const auto from = over<T ***>(of, 0, planes, 30, 30), to = over<T ***>(of, 1, planes, 30, 30);
    const auto scale_rows = KOKKOS_LAMBDA(const Team &team) {
      parallel_for(TeamThreadRange(team, a.extent_int(1)),
                   [&](int j) { b(team.league_rank(), j) = 2 * a(team.league_rank(), j); });
    };
    PEER("teams, scale rows of 500") parallel_for(Teams(rows, AUTO), scale_rows);
    const auto scale_planes = KOKKOS_LAMBDA(const Team &team) {
      const int q = team.league_rank();
      parallel_for(TeamThreadRange(team, from.extent_int(1)), [&](int j) {
        parallel_for(ThreadVectorRange(team, from.extent_int(2)), [&](int k) { to(q, j, k) = 2 * from(q, j, k); });
      });
    };
    PEER("teams, scale planes of 30 x 30") parallel_for(Teams(planes, AUTO, lanes), scale_planes);
    const auto scan_rows = KOKKOS_LAMBDA(const Team &team) {
      parallel_scan(TeamThreadRange(team, a.extent_int(1)), [&](int j, T &running, bool is_final) {
        running += a(team.league_rank(), j);
        if (is_final) b(team.league_rank(), j) = running;
      });
    };
    PEER("teams, scan rows of 500") parallel_for(Teams(rows, AUTO), scan_rows);
    const auto reverse_rows = KOKKOS_LAMBDA(const Team &team) {
      const int length = a.extent_int(1);
      T *const row = static_cast<T *>(team.team_shmem().get_shmem(length * sizeof(T)));
      parallel_for(TeamVectorRange(team, length), [&](int j) { row[j] = a(team.league_rank(), j); });
      team.team_barrier();
      parallel_for(TeamVectorRange(team, length), [&](int j) { b(team.league_rank(), j) = row[length - 1 - j]; });
    };
    PEER("teams, rows through scratch")
    parallel_for(Teams(rows, AUTO).set_scratch_size(0, PerTeam(500 * sizeof(T))), reverse_rows);
  }

  static void change_layout(const setting *of, const char *name, int rows, int columns) {
    const int count = of->items / rows / columns;
    if (columns == 1) PEER(name) deep_copy(over<T **>(of, 1, count, rows), over<T **, Other>(of, 0, count, rows));
    if (columns > 1)
      PEER(name) deep_copy(over<T ***>(of, 1, count, rows, columns), over<T ***, Other>(of, 0, count, rows, columns));
  }

  static void survey_copies(const setting *of) {
    const int edge = edge_of(of->items, 3);
    const auto cube = over<T ***>(of, 0, edge, edge, edge);
    const auto inside = make_pair(1, edge - 1);
    const auto interior = subview(cube, inside, inside, inside);
    PEER("fill an interior") deep_copy(interior, 1);
    PEER("copy an interior") deep_copy(over<T ***>(of, 1, edge - 2, edge - 2, edge - 2), interior);
    PEER("copy a face") deep_copy(over<T **>(of, 1, edge, edge), subview(cube, ALL, 1, ALL));
    for_each_layout_change(of, change_layout);
  }

  static void survey_all(const setting *of) {
    survey_short_boxes(of);
    survey_stencils(of);
    survey_teams(of);
    survey_copies(of);
  }
};

template <class T>
void survey_in(const setting *of) {
  if (of->layout == GN_LAYOUT_LEFT) return WithLayout<T, LayoutLeft>::survey_all(of);
  if (of->layout == GN_LAYOUT_RIGHT) return WithLayout<T, LayoutRight>::survey_all(of);
  survey_ranges<T>(of);
  survey_runs<T>(of);
}

} // namespace peer

bool start_kokkos(const char *backend) {
  if (strcasecmp(backend, Kokkos::DefaultExecutionSpace::name()) != 0) return false;
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  return true;
}

void survey_kokkos(const setting *of) {
  if (of->type == IN_FLOAT) peer::survey_in<float>(of);
  if (of->type == IN_DOUBLE) peer::survey_in<double>(of);
}

void fence_kokkos() { Kokkos::DefaultExecutionSpace().fence(); }
void stop_kokkos() { Kokkos::finalize(); }
