/* granum-survey: times everyday uses of every operation, and ranks them by their distance from the hardware's limit. */
#include <granum.h>
#include <stdio.h>
#include <string.h>

#include "tools/bench/clock.h"
#include "tools/bench/streaming.h"
#include "tools/survey/survey.h"

static const char usage[] =
    "usage: granum-survey [--once] [--alone] [sizes...] [words...]\n"
    "Times everyday uses of every operation on the backend that GRANUM_BACKEND names, in four types and both layouts.\n"
    "It lists them by their time over that of a plain stream of their bytes, worst first, and over that of Kokkos.\n"
    "  sizes    elements in an array, from 1024; the default is 4099, 1000003 and 33554432\n"
    "  words    only the cases whose names have one of these\n"
    "  types    float, double, int or complex: only those\n"
    "  --alone  leaves out Kokkos\n"
    "  --once   times only the first call, which compiles\n"
    "--help and --version do the usual.\n";

static const struct {
  const char *name;
  gn_index bytes;
  survey *fill_arenas, *run;
} types[NUMBER_TYPES] = {
    {"float", sizeof(float), fill_arenas_with_float, survey_in_float},
    {"double", sizeof(double), fill_arenas_with_double, survey_in_double},
    {"int", sizeof(int), fill_arenas_with_int, survey_in_int},
    {"complex", sizeof(gn_complex_double), fill_arenas_with_gn_complex_double, survey_in_gn_complex_double}};

enum { LEAST_ITEMS = 1024, MOST_ARGUMENTS = 64, MOST_ROWS = 1 << 15, LEAST_SAMPLES = 3 };
static const double SAMPLING_SECONDS = 0.004;

typedef struct row {
  const char *name;
  setting of;
  traffic moved;
  double seconds, limit, peer_seconds; /* 0 if there is no peer */
} row;

static row rows[MOST_ROWS];
static int row_count, word_count;
static const char *words[MOST_ARGUMENTS];
static bool repeats = true, has_peer = true;
static unsigned chosen_types; /* a bit for each */

static bool is_chosen(const char *name) {
  for (int w = 0; w < word_count; w++)
    if (strstr(name, words[w])) return true;
  return word_count == 0;
}

/* The first call may compile, and so is a sample only if it is the last. */
static bool is_sampling(trial *timed) {
  if (timed->of && timed->of->is_peer)
    fence_kokkos();
  else
    gn_fence();
  const double now = seconds_now();
  if (timed->calls > 0) timed->samples[timed->calls - 1] = now - timed->started;
  if (timed->calls == 1) timed->sampling_since = now;
  const bool has_enough = timed->calls > LEAST_SAMPLES && now - timed->sampling_since > SAMPLING_SECONDS;
  if (has_enough || timed->calls == (repeats ? MOST_SAMPLES : 1)) return false;
  timed->calls++;
  timed->started = seconds_now();
  return true;
}

static double seconds_of(trial *timed) { return median_of(timed->samples + repeats, (size_t)(timed->calls - repeats)); }

static double time_limit(const setting *of, traffic moved) {
  for (const row *old = rows; old < rows + row_count; old++)
    if (old->of.element_bytes == of->element_bytes && old->moved.read == moved.read &&
        old->moved.written == moved.written && old->moved.crosses_bus == moved.crosses_bus)
      return old->limit;
  byte_streams memory = open_streams(moved.read * of->element_bytes, moved.written * of->element_bytes);
  byte_streams crossing = memory;
  if (moved.crosses_bus) crossing.from.data = of->pinned;
  trial timed = {0};
  while (is_sampling(&timed)) stream_bytes(&crossing);
  close_streams(&memory);
  return seconds_of(&timed);
}

trial begin_trial(const setting *of, const char *name, gn_index read, gn_index written, bool crosses_bus) {
  return (trial){.of = of, .name = name, .moved = {read, written, crosses_bus}};
}

/* A peer's cases follow Granum's of the same setting. */
static void note_peer(trial *timed) {
  row *own = rows + row_count - 1;
  while (strcmp(own->name, timed->name) != 0) own--;
  own->peer_seconds = seconds_of(timed);
}

bool wants_call(trial *timed) {
  if (timed->calls == 0 && !is_chosen(timed->name)) return false;
  if (is_sampling(timed)) return true;
  if (timed->of->is_peer) {
    note_peer(timed);
    return false;
  }
  const row next = {timed->name, *timed->of, timed->moved, seconds_of(timed), time_limit(timed->of, timed->moved), 0};
  rows[row_count++] = next;
  return false;
}

static void run_setting(setting of) {
  types[of.type].fill_arenas(&of);
  types[of.type].run(&of);
  if (!has_peer) return;
  types[of.type].fill_arenas(&of);
  gn_fence();
  of.is_peer = true;
  survey_kokkos(&of);
}

static void run_size(gn_index items, number_type type) {
  const int count = gn_backend_is_gpu() ? ARENAS + 2 : ARENAS;
  GN_VIEW(char, 1) memory[ARENAS + 2] = {0};
  for (int m = 0; m < count; m++)
    gn_view_alloc(&memory[m], "arena", (items * types[type].bytes),
                  .space = m < ARENAS    ? GN_BACKEND_SPACE
                           : m == ARENAS ? GN_PINNED
                                         : GN_HOST);
  setting of = {.items = items,
                .type = type,
                .element_bytes = types[type].bytes,
                .arenas = {memory[0].data, memory[1].data, memory[2].data},
                .pinned = memory[ARENAS].data,
                .pageable = memory[ARENAS + 1].data};
  for (of.layout = GN_LAYOUT_DEFAULT; of.layout <= GN_LAYOUT_RIGHT; of.layout++) run_setting(of);
  for (int m = 0; m < count; m++) gn_view_free(&memory[m]);
}

static int compare_gaps(const void *left, const void *right) {
  const row *a = left, *b = right;
  return compare_times(&(double){b->seconds / b->limit}, &(double){a->seconds / a->limit});
}

static void print_rows(void) {
  qsort(rows, (size_t)row_count, sizeof *rows, compare_gaps);
  printf("%-40s%-8s%-6s%11s %12s %8s %8s\n", gn_backend_name(), "type", "layout", "size", "microseconds", "/ limit",
         "/ Kokkos");
  for (const row *r = rows; r < rows + row_count; r++) {
    printf("%-40s%-8s%-6s%11lld %12.2f %8.2f", r->name, types[r->of.type].name,
           (const char *[]){"-", "left", "right"}[r->of.layout], (long long)r->of.items, 1e6 * r->seconds,
           r->seconds / r->limit);
    if (r->peer_seconds > 0) printf(" %8.2f", r->seconds / r->peer_seconds);
    puts("");
  }
}

static void choose_by_word(const char *word) {
  number_type type = IN_FLOAT;
  while (type < NUMBER_TYPES && strcmp(word, types[type].name) != 0) type++;
  if (type < NUMBER_TYPES)
    chosen_types |= 1U << type;
  else
    words[word_count++] = word;
}

int main(int count, char **given) {
  gn_index sizes[MOST_ARGUMENTS] = {4099, 1000003, 1 << 25};
  int size_count = 0;
  for (int w = 1; w < count; w++) {
    if (strcmp(given[w], "--help") == 0) return fputs(usage, stdout) < 0;
    if (strcmp(given[w], "--version") == 0) return puts("granum-survey " GN_VERSION) < 0;
    char *rest = NULL;
    const gn_index size = strtoll(given[w], &rest, 10);
    if (strcmp(given[w], "--once") == 0)
      repeats = false;
    else if (strcmp(given[w], "--alone") == 0)
      has_peer = false;
    else if (w >= MOST_ARGUMENTS || given[w][0] == '-' || (!*rest && size < LEAST_ITEMS))
      return fprintf(stderr, "granum-survey: cannot take '%s'; see --help\n", given[w]), 2;
    else if (*rest)
      choose_by_word(given[w]);
    else
      sizes[size_count++] = size;
  }
  has_peer = has_peer && start_kokkos(gn_backend_name());
  for (int s = 0; s < (size_count ? size_count : 3); s++)
    for (number_type type = IN_FLOAT; type < NUMBER_TYPES; type++)
      if (!chosen_types || chosen_types >> type & 1) run_size(sizes[s], type);
  if (has_peer) stop_kokkos();
  if (row_count == 0) return fputs("granum-survey: no case's name has any of those words\n", stderr), 2;
  print_rows();
  return 0;
}
