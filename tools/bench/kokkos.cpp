// The workloads in Kokkos, written as its guides recommend, with its default tiles and team sizes.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

#include "tools/bench/workload.h"

namespace peer {

// A struct of the size of Sacado's SFad<double, 5>, which takes the same path through Kokkos's atomics.
struct Fad {
  double parts[FAD_PARTS];
  KOKKOS_FUNCTION friend Fad operator+(Fad a, const Fad &b) {
    for (int k = 0; k < FAD_PARTS; k++) a.parts[k] += b.parts[k];
    return a;
  }
};

template <class Space>
struct Workloads {
  template <class Data, class... Layout>
  using View = Kokkos::View<Data, Layout..., typename Space::memory_space>;
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  using Box = Kokkos::MDRangePolicy<Space, Kokkos::Rank<3>, Kokkos::IndexType<int>>;
  using Teams = Kokkos::TeamPolicy<Space>;
  using Team = typename Teams::member_type;
  static constexpr bool is_gpu =
      !Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Space::memory_space>::accessible;

  template <class Call>
  static double time(Call call, int calls = 1) {
    return time_calls([](void *context) { (*static_cast<Call *>(context))(); }, [](void *) { Space().fence(); }, &call,
                      calls);
  }

  template <class T>
  static View<T *> upload(void *data, int64_t count) {
    View<T *> view("input", count);
    Kokkos::deep_copy(view, Kokkos::View<T *, Kokkos::HostSpace>(static_cast<T *>(data), count));
    return view;
  }

  template <class T>
  static void download(problem *posed, T *data) {
    Kokkos::deep_copy(Kokkos::View<T *, Kokkos::HostSpace>(static_cast<T *>(posed->output), posed->items),
                      View<T *>(data, posed->items));
  }

  static double do_nothing(problem *posed) {
    const auto alone = KOKKOS_LAMBDA(int){};
    const auto together = KOKKOS_LAMBDA(const Team &){};
    posed->scalar = 0;
    if (posed->of.task == EMPTY_RANGE)
      return time([&] { Kokkos::parallel_for("empty", Range(0, 1), alone); }, QUEUED_LAUNCHES);
    return time([&] { Kokkos::parallel_for("empty", Teams(EMPTY_LEAGUE, Kokkos::AUTO), together); }, QUEUED_LAUNCHES);
  }

  static double add_up(problem *posed) {
    const auto x = upload<double>(posed->first, posed->items);
    const auto body = KOKKOS_LAMBDA(int i, double &total) { total += x(i); };
    return time([&] { Kokkos::parallel_reduce("sum", Range(0, posed->items), body, posed->scalar); });
  }

  static double triad(problem *posed) {
    const auto b = upload<double>(posed->first, posed->items), c = upload<double>(posed->second, posed->items);
    const View<double *> a("a", posed->items);
    const auto body = KOKKOS_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); };
    const double result = time([&] { Kokkos::parallel_for("triad", Range(0, posed->items), body); });
    download(posed, a.data());
    return result;
  }

  // The better of the two usual ways to split a row.
  static double bilinear_form(problem *posed) {
    const int n = static_cast<int>(posed->edge);
    const auto entries = upload<double>(posed->first, posed->items), x = upload<double>(posed->second, n),
               y = upload<double>(posed->third, n);
    const View<double **, Kokkos::LayoutRight> a(entries.data(), n, n);
    const auto over_lanes = KOKKOS_LAMBDA(const Team &team, double &total) {
      const int row = team.league_rank();
      double product = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamVectorRange(team, n), [&](int col, double &sum) { sum += a(row, col) * x(col); }, product);
      Kokkos::single(Kokkos::PerTeam(team), [&] { total += y(row) * product; });
    };
    const auto over_threads = KOKKOS_LAMBDA(const Team &team, double &total) {
      const int row = team.league_rank();
      double product = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, n), [&](int col, double &sum) { sum += a(row, col) * x(col); }, product);
      Kokkos::single(Kokkos::PerTeam(team), [&] { total += y(row) * product; });
    };
    return std::min(
        time([&] {
          Kokkos::parallel_reduce("form", Teams(n, Kokkos::AUTO, is_gpu ? 32 : 1), over_lanes, posed->scalar);
        }),
        time([&] { Kokkos::parallel_reduce("form", Teams(n, Kokkos::AUTO), over_threads, posed->scalar); }));
  }

  // On a GPU, the best of four vector lengths.
  static double sparse_product(problem *posed) {
    const int rows = static_cast<int>(posed->items);
    const auto starts = upload<int>(posed->row_starts, rows + 1),
               columns = upload<int>(posed->columns, posed->nonzeros);
    const auto values = upload<double>(posed->first, posed->nonzeros), x = upload<double>(posed->second, rows);
    const View<double *> y("y", rows);
    double best = INFINITY;
    for (int lanes = is_gpu ? 2 : 1; lanes <= (is_gpu ? 16 : 1); lanes *= 2) {
      const int team_size = is_gpu ? 256 / lanes : 1, rows_per_team = is_gpu ? team_size : CPU_ROWS_PER_TEAM;
      const auto body = KOKKOS_LAMBDA(const Team &team) {
        const int first = team.league_rank() * rows_per_team;
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, first, Kokkos::min(first + rows_per_team, rows)), [&](int row) {
              const int start = starts(row);
              double product = 0;
              Kokkos::parallel_reduce(
                  Kokkos::ThreadVectorRange(team, starts(row + 1) - start),
                  [&](int k, double &sum) { sum += values(start + k) * x(columns(start + k)); }, product);
              Kokkos::single(Kokkos::PerThread(team), [&] { y(row) = product; });
            });
      };
      const Teams teams((rows + rows_per_team - 1) / rows_per_team, team_size, lanes);
      best = std::min(best, time([&] { Kokkos::parallel_for("spmv", teams, body); }));
    }
    download(posed, y.data());
    return best;
  }

  template <class Integer>
  static double scan(problem *posed) {
    const auto in = upload<Integer>(posed->first, posed->items);
    const View<Integer *> out("out", posed->items);
    const auto body = KOKKOS_LAMBDA(int i, Integer &running, bool is_final) {
      const Integer value = in(i);
      if (is_final) out(i) = running;
      running += value;
    };
    const double result = time([&] { Kokkos::parallel_scan("scan", Range(0, posed->items), body); });
    download(posed, out.data());
    return result;
  }

  static double over_box(problem *posed) {
    const int n = static_cast<int>(posed->edge);
    const auto cells = upload<double>(posed->first, posed->items);
    const View<double ***> a(cells.data(), n, n, n);
    const auto add = KOKKOS_LAMBDA(int i, int j, int k, double &total) { total += a(i, j, k); };
    if (posed->of.task == BOX_SUM)
      return time([&] { Kokkos::parallel_reduce("sum", Box({0, 0, 0}, {n, n, n}), add, posed->scalar); });

    const View<double ***> b("b", n, n, n);
    const auto smooth = KOKKOS_LAMBDA(int i, int j, int k) {
      const double around =
          a(i - 1, j, k) + a(i + 1, j, k) + a(i, j - 1, k) + a(i, j + 1, k) + a(i, j, k - 1) + a(i, j, k + 1);
      b(i, j, k) = 0.4 * a(i, j, k) + 0.1 * around;
    };
    const double result = time([&] { Kokkos::parallel_for("stencil", Box({1, 1, 1}, {n - 1, n - 1, n - 1}), smooth); });
    download(posed, b.data());
    return result;
  }

  template <class Data, class... Extents>
  static double change_layout(problem *posed, Extents... extents) {
    const auto cells = upload<double>(posed->first, posed->items);
    const View<Data, Kokkos::LayoutRight> from(cells.data(), extents...);
    const View<Data, Kokkos::LayoutLeft> to("to", extents...);
    const double result = time([&] { Kokkos::deep_copy(Space(), to, from); });
    download(posed, to.data());
    return result;
  }

  static double allocate(problem *posed) {
    const View<double *> fresh("fresh", posed->items);
    const auto add = KOKKOS_LAMBDA(int i, double &total) { total += fresh(i); };
    Kokkos::parallel_reduce("sum", Range(0, posed->items), add, posed->scalar);
    return time([&] { const View<double *> timed("fresh", posed->items); });
  }

  template <class T>
  static double add_atomically(problem *posed) {
    const auto addends = upload<T>(posed->first, posed->items);
    const auto where = upload<int>(posed->columns, posed->items);
    const View<T *> bins("bins", posed->of.bins);
    const auto body = KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&bins(where(i)), addends(i)); };
    const auto call = [&] { Kokkos::parallel_for("add", Range(0, posed->items), body); };
    call();
    Kokkos::deep_copy(Kokkos::View<T *, Kokkos::HostSpace>(static_cast<T *>(posed->output), posed->of.bins), bins);
    return time(call);
  }

  static double run(problem *posed) {
    const int64_t n = posed->edge;
    switch (posed->of.task) {
      case SUM: return add_up(posed);
      case TRIAD: return triad(posed);
      case BILINEAR_FORM: return bilinear_form(posed);
      case SPARSE_PRODUCT: return sparse_product(posed);
      case SCAN: return posed->of.is_narrow ? scan<int32_t>(posed) : scan<int64_t>(posed);
      case STENCIL:
      case BOX_SUM: return over_box(posed);
      case LAYOUT_CHANGE:
        return posed->of.rank == 2 ? change_layout<double **>(posed, n, n) : change_layout<double ***>(posed, n, n, n);
      case ATOMIC_ADD:
      case SCATTER_ADD: return add_atomically<double>(posed);
      case FAD_ADD: return add_atomically<Fad>(posed);
      case ALLOCATION: return allocate(posed);
      default: return do_nothing(posed);
    }
  }
};

double (*chosen)(problem *);

template <class Space>
void offer(const char *backend) {
  if (strcasecmp(backend, Space::name()) == 0) chosen = Workloads<Space>::run;
}

} // namespace peer

bool start_kokkos(const char *backend) {
  peer::offer<Kokkos::DefaultExecutionSpace>(backend);
  peer::offer<Kokkos::DefaultHostExecutionSpace>(backend);
  if (peer::chosen) Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  return peer::chosen != nullptr;
}

double run_kokkos(problem *posed) { return peer::chosen(posed); }
void stop_kokkos() { Kokkos::finalize(); }
