/* granum-bench: times Granum beside Kokkos and the hardware's limit, and checks every answer. */
#include <granum/runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/bench/options.h"
#include "tools/bench/report.h"

static const workload workloads[] = {
    {"empty range launch, queued", EMPTY_RANGE, 1, 1, 1, false, false, 0},
    {"empty team launch, queued", EMPTY_TEAMS, 1, 1, 1, false, false, 0},
    {"reduce, small", SUM, 1, 1000, 1000, false, false, 0},
    {"reduce, large", SUM, 1, 1 << 26, 1 << 26, false, false, 0},
    {"triad", TRIAD, 1, 1 << 26, 1 << 26, false, false, 0},
    {"team y'Ax, large", BILINEAR_FORM, 2, 4096, 4096, false, false, 0},
    {"team y'Ax, small", BILINEAR_FORM, 2, 512, 512, false, false, 0},
    {"team SpMV, 27-point", SPARSE_PRODUCT, 3, 100, 100, false, false, 0},
    {"scan, int64", SCAN, 1, 1 << 26, 1 << 26, false, false, 0},
    {"scan, int32", SCAN, 1, 1 << 26, 1 << 26, true, false, 0},
    {"7-point stencil", STENCIL, 3, 512, 256, false, false, 0},
    {"box sum", BOX_SUM, 3, 512, 256, false, false, 0},
    {"layout change, 2-D", LAYOUT_CHANGE, 2, 8192, 8192, false, false, 0},
    {"layout change, 3-D", LAYOUT_CHANGE, 3, 256, 256, false, false, 0},
    {"allocate, zero and free", ALLOCATION, 1, 1 << 17, 1 << 17, false, false, 0},
    {"atomic add, 1 address", ATOMIC_ADD, 1, 1 << 22, 1 << 22, false, false, 1},
    {"atomic scatter, 1 address", SCATTER_ADD, 1, 1 << 22, 1 << 22, false, false, 1},
    {"atomic add, 256 bins", ATOMIC_ADD, 1, 1 << 22, 1 << 22, false, false, 256},
    {"atomic scatter, 256 bins", SCATTER_ADD, 1, 1 << 22, 1 << 22, false, false, 256},
    {"atomic Fad<5>, 1 address", FAD_ADD, 1, 1 << 16, 1 << 18, false, false, 1},
    {"atomic Fad<5>, 1024 bins", FAD_ADD, 1, 1 << 18, 1 << 18, false, false, 1024},
    {"atomic add, all distinct", DISTINCT_ADD, 1, 1 << 22, 1 << 22, false, false, 0},
};

enum { WORKLOADS = sizeof workloads / sizeof *workloads };
static const char first_launch[] = "first launch";

enum { SMALL_EDGE = 37, ROUND_EDGE = 32, STEADY_ROUNDS = 3, LEAST_STREAMED_BYTES = 16 << 20 };

typedef struct session {
  options given;
  report results;
  bool has_kokkos;
  int rounds, wrong_answers;
} session;

static double time_and_check(session *run, problem *posed, double (*contender)(problem *), const char *who) {
  forget_answer(posed);
  const double time = contender(posed);
  if (is_answered(posed)) return time;
  fprintf(stderr, "granum-bench: %s gave a WRONG answer to \"%s\"\n", who, posed->of.name);
  run->wrong_answers++;
  return NAN;
}

static double time_granum(session *run, problem *posed) {
  if (posed->of.task >= ATOMIC_ADD) return time_and_check(run, posed, run_granum_atomics, "Granum");
  return time_and_check(run, posed, posed->of.is_narrow ? run_granum_narrow : run_granum_wide, "Granum");
}

/* A wrong answer in any round spoils the row. */
static double better(double so_far, double time) { return isnan(so_far) || so_far < time ? so_far : time; }

static void run_variant(session *run, const char *name, workload varied, double usual_rate) {
  problem posed = pose(varied, gn_backend_is_gpu());
  double time = INFINITY;
  for (int round = 0; round < run->rounds; round++) time = better(time, time_granum(run, &posed));
  add_result(&run->results, &(result){&posed, name, time, NAN, NAN, usual_rate}, false);
  release(&posed);
}

static workload with_edges(workload varied, double factor, int64_t step) {
  varied.gpu_edge = (int64_t)llround((double)varied.gpu_edge * factor) + step;
  varied.cpu_edge = (int64_t)llround((double)varied.cpu_edge * factor) + step;
  return varied;
}

static void run_variants(session *run, workload usual, double usual_rate) {
  run_variant(run, "odd size", with_edges(usual, 1, usual.is_narrow || usual.rank > 1 ? -3 : 12345), usual_rate);
  if (usual.task != SCAN) {
    /* With twice the items the bytes stay the same, and so does the share that a launch's latency takes. */
    workload narrow = with_edges(usual, pow(2, 1.0 / usual.rank), 0);
    narrow.is_narrow = true;
    if (!run->given.is_small && usual.task != SPARSE_PRODUCT) {
      narrow.gpu_edge -= narrow.gpu_edge % ROUND_EDGE;
      narrow.cpu_edge -= narrow.cpu_edge % ROUND_EDGE;
    }
    run_variant(run, "float", narrow, usual_rate);
  }
  usual.has_other_layout = true;
  if (usual.rank > 1 && usual.task != SPARSE_PRODUCT) run_variant(run, "other layout", usual, usual_rate);
}

static void run_workload(session *run, workload chosen) {
  if (run->given.is_small && chosen.gpu_edge > SMALL_EDGE) chosen.gpu_edge = chosen.cpu_edge = SMALL_EDGE;
  problem posed = pose(chosen, gn_backend_is_gpu());
  const bool has_peer = run->has_kokkos && chosen.task != DISTINCT_ADD;
  double time = INFINITY, limit = INFINITY, peer = INFINITY;
  for (int round = 0; round < run->rounds; round++) {
    time = better(time, time_granum(run, &posed));
    limit = better(limit, chosen.task == DISTINCT_ADD ? run_bare_atomics(&posed) : run_bare_hardware(&posed));
    if (has_peer) peer = better(peer, time_and_check(run, &posed, run_kokkos, "Kokkos"));
  }
  const double bytes = bytes_of(&posed);
  add_result(&run->results, &(result){&posed, NULL, time, limit, peer, NAN}, has_peer);
  release(&posed);
  if (run->given.has_variants && chosen.task < ATOMIC_ADD && posed.bytes_read > 0 &&
      (run->given.is_small || bytes >= LEAST_STREAMED_BYTES))
    run_variants(run, chosen, bytes / time);
}

static int count_chosen(const options *given) {
  int chosen = 0;
  for (int w = 0; w <= WORKLOADS; w++) {
    const char *name = w < WORKLOADS ? workloads[w].name : first_launch;
    if (!is_chosen(given, name)) continue;
    if (given->only_lists) puts(name);
    chosen++;
  }
  return chosen;
}

/* Whether it is chosen. */
static bool starts(const options *given, const char *name, int chosen) {
  static int started;
  if (!is_chosen(given, name)) return false;
  if (given->shows_progress) fprintf(stderr, "[%d/%d] %s\n", ++started, chosen, name);
  return true;
}

int main(int count, char **words) {
  session run = {.given = read_options(count, words)};
  const int chosen = count_chosen(&run.given);
  if (chosen == 0) fputs("granum-bench: no workload is left to run; --list alone prints their names\n", stderr);
  if (chosen == 0 || run.given.only_lists) return chosen == 0;
  run.rounds = run.given.is_steady ? STEADY_ROUNDS : 1;
  if (run.given.is_small) stop_repeating();

  double cold = NAN, cached = NAN;
  if (starts(&run.given, first_launch, chosen) && !time_first_launches(&cold, &cached)) cold = cached = NAN;
  setvbuf(stdout, NULL, _IOLBF, 0);
  const char *backend = gn_backend_name();
  run.has_kokkos = !run.given.is_alone && start_kokkos(backend);
  run.results = begin_report(run.given.json_path, run.has_kokkos);
  for (int w = 0; w < WORKLOADS; w++)
    if (starts(&run.given, workloads[w].name, chosen)) run_workload(&run, workloads[w]);
  const bool is_written = end_report(&run.results, cold, cached);
  if (run.has_kokkos) stop_kokkos();
  return run.wrong_answers > 0 || !is_written;
}
