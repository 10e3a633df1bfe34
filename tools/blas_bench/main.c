/* granum-blas-bench: times batched BLAS against the memory's floor and the vendors' libraries. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tools/blas_bench/contest.h"

static const char usage[] =
    "usage: granum-blas-bench [words...]\n"
    "Times batched BLAS on the backend that GRANUM_BACKEND names. Each kind of word narrows the run; the first ones "
    "listed\n"
    "are the defaults, up to the semicolon.\n"
    "  routines  gemm trmm trsm getrf potrf omatcopy omatadd; getrs getri\n"
    "  types     float double; cfloat cdouble\n"
    "  layouts   columns interleaved; rows\n"
    "  sizes     3 5 8 12 16 17 24 32; any N, a range such as 2-32, or MxNxK\n"
    "  batches   memory (512 MiB); cache (256 KiB), hundred\n"
    "  transposed  transposes a, and puts a triangle on the right; the copies and sums always transpose\n"
    "  alone       leaves out the peers\n"
    "  once        times only the first call, which compiles\n"
    "CPU peers run only in double and on one thread. OPENBLAS_LIBRARY, MKL_LIBRARY, XSMM_LIBRARY, CUBLAS_LIBRARY,\n"
    "CUSOLVER_LIBRARY and MAGMA_LIBRARY name their files. --help and --version do the usual.\n";

enum { ROUTINES, TYPES, LAYOUTS, BATCHES, FLAGS, KINDS, MOST_WORDS = 10, MOST_SIZES = 256, LARGEST_SIZE = 1 << 16 };
enum { TRANSPOSED = 1, ALONE = 2, ONCE = 4 };

static const char *const words[KINDS][MOST_WORDS] = {
    {"gemm", "trmm", "trsm", "getrf", "potrf", "omatcopy", "omatadd", "getrs", "getri"},
    {"float", "double", "cfloat", "cdouble"},
    {"columns", "rows", "interleaved"},
    {"memory", "cache", "hundred"},
    {"transposed", "alone", "once"}};
static const gn_routine routines[] = {GN_GEMM,     GN_TRMM,    GN_TRSM,  GN_GETRF, GN_POTRF,
                                      GN_OMATCOPY, GN_OMATADD, GN_GETRS, GN_GETRI};

typedef struct request {
  unsigned chosen[KINDS]; /* a bit for each word */
  int sizes[MOST_SIZES][3], size_count;
} request;

static bool read_size(const char *word, request *wanted) {
  char *rest = NULL;
  long sides[3] = {strtol(word, &rest, 10)};
  const long last = *rest == '-' ? strtol(rest + 1, &rest, 10) : sides[0];
  for (int s = 1; s < 3; s++) sides[s] = *rest == 'x' ? strtol(rest + 1, &rest, 10) : sides[0];
  for (int s = 0; s < 3; s++)
    if (*rest || sides[s] < 1 || sides[s] > LARGEST_SIZE || last < sides[0] ||
        wanted->size_count + last - sides[0] >= MOST_SIZES)
      return false;
  for (long more = 0; more <= last - sides[0]; more++, wanted->size_count++)
    for (int s = 0; s < 3; s++) wanted->sizes[wanted->size_count][s] = (int)(sides[s] + more);
  return true;
}

static bool read_word(const char *word, request *wanted) {
  for (int kind = 0; kind < KINDS; kind++)
    for (int w = 0; words[kind][w]; w++)
      if (strcasecmp(word, words[kind][w]) == 0) return wanted->chosen[kind] |= 1U << w;
  return read_size(word, wanted);
}

/* False if a peer's answer differs. */
static bool compare_with_peers(const contest *own, double seconds) {
  bool all_agree = true;
  for (const peer *other = gn_backend_is_gpu() ? gpu_peers : cpu_peers; other->name; other++) {
    if ((other->order == COMPACT) != (own->of.order == INTERLEAVED)) continue;
    entrant *const run = other->enter(&own->of);
    if (!run) continue;
    workload same = own->of;
    same.order = other->order;
    contest theirs = set_up(same);
    const double ratio = time_entrant(run, &theirs) / seconds;
    const bool agrees = outputs_agree(own, &theirs);
    printf("  %s %.2f%s", other->name, ratio, agrees ? "" : " (DIFFERS)");
    all_agree &= agrees;
    tear_down(&theirs);
  }
  return all_agree;
}

static bool run_workload(const request *wanted, const int *choice, const int *size) {
  workload of = {routines[choice[ROUTINES]],
                 (gn_element)choice[TYPES],
                 (arrangement)choice[LAYOUTS],
                 size[0],
                 size[1],
                 size[2],
                 wanted->chosen[FLAGS] & TRANSPOSED,
                 choice[BATCHES] == 2 ? 100 : 0,
                 choice[BATCHES] == 0 ? 512 << 20 : 256 << 10};
  of.is_transposed |= of.routine == GN_OMATCOPY || of.routine == GN_OMATADD;
  if ((of.routine == GN_GETRF || of.routine == GN_POTRF || of.routine == GN_GETRI) && of.m != of.n) return true;
  contest own = set_up(of);
  const double seconds = time_entrant(run_granum, &own);
  char shape[32];
  snprintf(shape, sizeof shape, of.m == of.n && of.n == of.k ? "%d" : "%dx%dx%d", of.m, of.n, of.k);
  printf("%-9s%-8s%-12s%-8s%10s %11.3f %7.2f", words[ROUTINES][choice[ROUTINES]], words[TYPES][choice[TYPES]],
         words[LAYOUTS][choice[LAYOUTS]], words[BATCHES][choice[BATCHES]], shape, 1e9 * seconds / (double)own.of.count,
         seconds / time_floor(&own));
  const bool is_right = wanted->chosen[FLAGS] & ALONE || compare_with_peers(&own, seconds);
  puts("");
  fflush(stdout);
  tear_down(&own);
  return is_right;
}

static bool run_all(const request *wanted, int kind, int *choice) {
  bool is_right = true;
  for (int s = 0; kind == FLAGS && s < wanted->size_count; s++)
    is_right &= run_workload(wanted, choice, wanted->sizes[s]);
  for (choice[kind] = 0; kind < FLAGS && words[kind][choice[kind]]; choice[kind]++)
    if (wanted->chosen[kind] >> choice[kind] & 1) is_right &= run_all(wanted, kind + 1, choice);
  return is_right;
}

int main(int count, char **given) {
  static request wanted;
  for (int w = 1; w < count; w++) {
    if (strcmp(given[w], "--help") == 0) return fputs(usage, stdout) < 0;
    if (strcmp(given[w], "--version") == 0) return puts("granum-blas-bench " GN_VERSION) < 0;
    if (read_word(given[w], &wanted)) continue;
    fprintf(stderr, "granum-blas-bench: '%s' is no routine, type, layout, size or batch; see --help\n", given[w]);
    return 2;
  }
  static const unsigned defaults[] = {[ROUTINES] = (1 << 7) - 1, [TYPES] = 3, [LAYOUTS] = 5, [BATCHES] = 1};
  static const char *const usual_sizes[] = {"3", "5", "8", "12", "16", "17", "24", "32"};
  for (int kind = 0; kind < FLAGS; kind++)
    if (!wanted.chosen[kind]) wanted.chosen[kind] = defaults[kind];
  for (size_t s = 0, all = wanted.size_count ? 0 : sizeof usual_sizes / sizeof *usual_sizes; s < all; s++)
    read_size(usual_sizes[s], &wanted);
  if (wanted.chosen[FLAGS] & ONCE) time_only_once();

  printf("%-37s%10s %11s %7s  peers' times over Granum's\n", gn_backend_name(), "size", "ns a matrix", "/ floor");
  return !run_all(&wanted, 0, (int[KINDS]){0});
}
