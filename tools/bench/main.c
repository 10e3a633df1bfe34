/* granum-bench: times Granum beside Kokkos and the hardware's limit, and checks every answer. */
#include <granum/runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/bench/workload.h"

static const char usage[] =
    "usage: granum-bench [--variants] [--steady] [--alone] [--small] [words...]\n"
    "\n"
    "Times the workloads on the backend that GRANUM_BACKEND names; with words, only those whose\n"
    "names hold one of them. The status is 1 if any answer is wrong.\n"
    "\n"
    "  --variants  also odd sizes, float and the other layout, as a share of the usual rate per byte\n"
    "  --steady    the contenders take three turns each and the best counts, for a noisy machine\n"
    "  --alone     without Kokkos\n"
    "  --small     tiny sizes and no repeats, only to check the answers\n"
    "  --help      this text\n"
    "  --version   Granum's version\n";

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

enum { SMALL_EDGE = 37, ROUND_EDGE = 32, STEADY_ROUNDS = 3, LEAST_STREAMED_BYTES = 16 << 20 };

typedef struct session {
  char **words;
  int word_count, rounds;
  bool has_variants, is_small, is_alone, has_kokkos;
  int wrong_answers, ratio_count;
  double ratio_log_sum;
} session;

static bool is_chosen(const session *run, const char *name) {
  for (int w = 0; w < run->word_count; w++)
    if (strcasestr(name, run->words[w])) return true;
  return run->word_count == 0;
}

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

static double bytes_of(const problem *posed) { return (double)(posed->bytes_read + posed->bytes_written); }

static void print_row_start(const char *name, const problem *posed, double time) {
  char size[32];
  snprintf(size, sizeof size, posed->of.rank > 1 ? "%ld^%d" : "%ld", (long)posed->edge, posed->of.rank);
  printf("%-28s %9s %10.2f %7.0f", name, size, time, 1e-3 * bytes_of(posed) / time);
}

static void run_variant(session *run, const char *name, workload varied, double usual_rate) {
  problem posed = pose(varied, gn_backend_is_gpu());
  double time = INFINITY;
  for (int round = 0; round < run->rounds; round++) time = better(time, time_granum(run, &posed));
  print_row_start(name, &posed, time);
  printf("   %3.0f%% of the usual rate\n", 100 * bytes_of(&posed) / time / usual_rate);
  release(&posed);
}

static workload with_edges(workload varied, double factor, int64_t step) {
  varied.gpu_edge = (int64_t)llround((double)varied.gpu_edge * factor) + step;
  varied.cpu_edge = (int64_t)llround((double)varied.cpu_edge * factor) + step;
  return varied;
}

static void run_variants(session *run, workload usual, double usual_rate) {
  run_variant(run, "  odd size", with_edges(usual, 1, usual.is_narrow || usual.rank > 1 ? -3 : 12345), usual_rate);
  if (usual.task != SCAN) {
    /* With twice the items the bytes stay the same, and so does the share that a launch's latency takes. */
    workload narrow = with_edges(usual, pow(2, 1.0 / usual.rank), 0);
    narrow.is_narrow = true;
    if (!run->is_small && usual.task != SPARSE_PRODUCT) {
      narrow.gpu_edge -= narrow.gpu_edge % ROUND_EDGE;
      narrow.cpu_edge -= narrow.cpu_edge % ROUND_EDGE;
    }
    run_variant(run, "  float", narrow, usual_rate);
  }
  usual.has_other_layout = true;
  if (usual.rank > 1 && usual.task != SPARSE_PRODUCT) run_variant(run, "  other layout", usual, usual_rate);
}

static void run_workload(session *run, workload chosen) {
  if (run->is_small && chosen.gpu_edge > SMALL_EDGE) chosen.gpu_edge = chosen.cpu_edge = SMALL_EDGE;
  problem posed = pose(chosen, gn_backend_is_gpu());
  const bool has_peer = run->has_kokkos && chosen.task != DISTINCT_ADD;
  double time = INFINITY, limit = INFINITY, peer = INFINITY;
  for (int round = 0; round < run->rounds; round++) {
    time = better(time, time_granum(run, &posed));
    limit = better(limit, chosen.task == DISTINCT_ADD ? run_bare_atomics(&posed) : run_bare_hardware(&posed));
    if (has_peer) peer = better(peer, time_and_check(run, &posed, run_kokkos, "Kokkos"));
  }
  const double bytes = bytes_of(&posed);
  print_row_start(chosen.name, &posed, time);
  printf(" %10.2f %7.2f", limit, limit / time);
  if (has_peer) printf(" %10.2f %7.2f", peer, peer / time);
  if (has_peer && chosen.task < ATOMIC_ADD) {
    run->ratio_log_sum += log(peer / time);
    run->ratio_count++;
  }
  putchar('\n');
  release(&posed);
  if (run->has_variants && chosen.task < ATOMIC_ADD && posed.bytes_read > 0 &&
      (run->is_small || bytes >= LEAST_STREAMED_BYTES))
    run_variants(run, chosen, bytes / time);
}

static session read_options(int count, char **words) {
  session run = {.words = words + 1, .rounds = 1};
  for (int w = 1; w < count; w++) {
    if (strcmp(words[w], "--help") == 0) exit(fputs(usage, stdout) < 0);
    if (strcmp(words[w], "--version") == 0) exit(puts("granum-bench " GN_VERSION) < 0);
    if (strcmp(words[w], "--variants") == 0) {
      run.has_variants = true;
    } else if (strcmp(words[w], "--small") == 0) {
      run.is_small = true;
      stop_repeating();
    } else if (strcmp(words[w], "--steady") == 0) {
      run.rounds = STEADY_ROUNDS;
    } else if (strcmp(words[w], "--alone") == 0) {
      run.is_alone = true;
    } else if (words[w][0] == '-') {
      fprintf(stderr, "granum-bench: unknown option %s\n%s", words[w], usage);
      exit(EXIT_FAILURE);
    } else {
      run.words[run.word_count++] = words[w];
    }
  }
  bool has_work = is_chosen(&run, "first launch");
  for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++) has_work |= is_chosen(&run, workloads[w].name);
  if (!has_work) {
    fprintf(stderr, "granum-bench: no workload has '%s' in its name\n", run.words[0]);
    exit(EXIT_FAILURE);
  }
  return run;
}

int main(int count, char **words) {
  session run = read_options(count, words);
  double cold = 0, cached = 0;
  const bool has_first_launches = is_chosen(&run, "first launch") && time_first_launches(&cold, &cached);
  setvbuf(stdout, NULL, _IOLBF, 0);
  printf("%s, %d threads. Times are in microseconds; a ratio above 1 means that Granum is quicker.\n",
         gn_backend_name(), gn_concurrency());
  run.has_kokkos = !run.is_alone && start_kokkos(gn_backend_name());
  printf("%-28s %9s %10s %7s %10s %7s", "workload", "size", "Granum", "GB/s", "limit", "ratio");
  if (run.has_kokkos) printf(" %10s %7s", "Kokkos", "ratio");
  putchar('\n');

  for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++)
    if (is_chosen(&run, workloads[w].name)) run_workload(&run, workloads[w]);
  if (run.ratio_count > 0)
    printf("geometric mean over Kokkos, without the atomics: %.2f\n", exp(run.ratio_log_sum / run.ratio_count));
  if (has_first_launches) printf("first launch: %.1f ms cold, %.2f ms from the cache\n", cold, cached);
  if (run.has_kokkos) stop_kokkos();
  return run.wrong_answers > 0;
}
