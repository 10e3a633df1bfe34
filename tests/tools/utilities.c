/* granum-info, granum-bench and granum-chart. */
#include <string.h>

#include "tests/support/shell.h"

SHELL_SUITE(utilities);

Test(utilities, every_tool_has_help_and_a_version) {
  require("command -v python3", "Python is not installed");
  assert_succeeds(
      "for tool in $(ls \"$BUILD/bin\"); do $tool --help | grep \"usage: $tool\" && $tool --version | grep -x "
      "\"$tool " GN_VERSION "\" || exit 1; done",
      "granum-bench ", "granum-cc ", "granum-chart ", "granum-info ");
  assert_command_fails("granum-info --caches", "unknown option --caches", "--cache ");
  assert_command_fails("granum-bench --json", "a value must follow --json");
}

Test(utilities, info_says_why_a_backend_cannot_run_and_goes_on) {
  assert_command_fails("HIP_VISIBLE_DEVICES=-1 GRANUM_BACKEND=hip GRANUM_CC=no-such-cc granum-info",
                       "hip     unavailable: ", "openmp  available", "check   unavailable: it needs gcc or clang",
                       "NUMA node", "error: the hip backend is unavailable", "cache: kernels 0");
  assert_succeeds("HWLOC_SYNTHETIC='pack:2 numa:1 core:4 pu:2' granum-info --topology",
                  "packages 2, cores 8, hardware threads 16", "CPUs 8-15");
  use_fake_gpu();
  assert_succeeds("FAKE_CUDA_DEVICES=2 granum-info --backends", "cuda    available", "cuda:1  Fake GPU, 1.0 GiB");
}

Test(utilities, info_clears_the_cache_and_nothing_else) {
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds("granum-cc probe.c && GRANUM_BACKEND=check ./a.out && granum-info --cache", "cache: kernels 1,");
  assert_succeeds("cd cache && cp *.kernel $(echo *.kernel).a1B2c3 && touch notes.kernel 0123456789abcdef.kernel.txt");
  assert_command_fails("GRANUM_CACHE_READ_ONLY=1 granum-info --clear-cache", "GRANUM_CACHE_READ_ONLY");
  assert_succeeds("ls cache | wc -l && granum-info --clear-cache && ls cache",
                  "4\n  cache: kernels 0, 0.0 MiB\n0123456789abcdef.kernel.txt\nnotes.kernel\n");
}

Test(utilities, bench_filters_its_workloads_and_shows_progress) {
  cr_assert_str_eq(assert_succeeds("granum-bench --list SCAN triad --except int32"), "triad\nscan, int64\n");
  assert_command_fails("granum-bench triad --except tri", "no workload");
  assert_succeeds("granum-bench --small --progress --alone scan > table", "[1/2] scan, int64\n[2/2] scan, int32\n");
  assert_command_fails("granum-bench --small --json missing/out.json triad", "cannot write missing/out.json");
}

Test(utilities, bench_writes_json_that_the_chart_draws) {
  require("command -v python3", "Python is not installed");
  assert_succeeds("granum-bench --small --variants --alone --json run.json triad && python3 -m json.tool run.json",
                  "\"backend\": \"openmp\"", "\"variant\": \"odd size\"", "\"bytes\": 888", "\"peer_us\": null");
  assert_succeeds("granum-chart run.json", ">triad<", ">openmp<");

  save("known.json",
       "{\"backend\": \"cuda\", \"peer\": \"Kokkos\", \"results\": [{\"name\": \"Fad<5> & \\\"co\\\"\", \"variant\": "
       "\"\", \"granum_us\": 2000, \"limit_us\": 1000, \"peer_us\": 4000}]}");
  assert_succeeds(
      "granum-chart known.json > chart.svg && python3 -c 'import xml.dom.minidom as x; x.parse(\"chart.svg\")' && cat "
      "chart.svg",
      ">Fad&lt;5&gt; &amp; \"co\"<", "width=\"125.0\"", "width=\"62.5\"", ">2 ms<", ">Kokkos<");
  cr_assert(!strstr(assert_succeeds("granum-chart known.json run.json --except FAD", ">triad<"), "Fad"));
  assert_command_fails("granum-chart known.json chart.svg", "chart.svg is not from");
  assert_command_fails("granum-chart missing.json", "cannot read missing.json");
}
