/* The profile, the trace, NVTX and Kokkos Tools, as they see tests/support/profiled.c. */
#include <string.h>

#include "tests/support/shell.h"

SHELL_SUITE(profiling);

#define PROFILED "\"$BUILD/tests/profiled\""

/* Each row's group, calls and name, without its times. */
#define ROWS \
  " 2>&1 | sed -E 's/^([a-z ]{10}) +[0-9.]+ +[0-9.]+% +([0-9]+) +[0-9.]+ +[0-9.]+ +[0-9.]*  /\\1 \\2 /; s/ +/ /g'"

Test(profiling, is_silent_unless_asked_for) {
  cr_assert_str_eq(assert_succeeds(PROFILED " && GRANUM_PROFILE=Off GRANUM_TRACE=0 " PROFILED " && ls"), "");
  assert_command_fails("GRANUM_PROFILE=loud " PROFILED, "GRANUM_PROFILE=loud", "1 or 0");
  assert_command_fails("GRANUM_TRACE=missing/trace.json " PROFILED, "GRANUM_TRACE", "missing/trace.json",
                       "No such file");
  assert_command_fails(PROFILED " step pop", "no region left to pop");
}

Test(profiling, the_table_counts_kernels_copies_compiles_and_peak_memory) {
  const char *cold =
      assert_succeeds("GRANUM_BACKEND=check GRANUM_PROFILE=\"$(printf ' Yes\\r')\" " PROFILED ROWS, "on check\n",
                      "region 1 step\n", "kernel 2 idle\n", "kernel 1 count\n", "kernel 1 accumulate\n",
                      "copy 1 host (host) <- field (device)\n", "copy 1 field (device) <- (fill) (host)\n",
                      "compile 1 idle\n", "device 2400 2 field\n", "device 2400 2 (all views)\n", "host 800 1 host\n");
  cr_assert(!strstr(cold, "cache load") && !strstr(cold, "kernel 1 gn_"), "%s", cold);
  const char *warm = assert_succeeds("GRANUM_BACKEND=check GRANUM_PROFILE=1 " PROFILED ROWS, "cache load 1 idle\n");
  cr_assert(!strstr(warm, "compile"), "%s", warm);
  assert_succeeds("GRANUM_PROFILE=1 " PROFILED " step open" ROWS, "region 1 left open\n", "host 2400 3 (all views)\n");
  assert_succeeds("GRANUM_PROFILE=1 " PROFILED " step fork 2>&1 | grep -c 'profile of'", "1\n");
}

static void save_trace_reader(void) {
  require("command -v python3", "Python is not installed");
  save("read.py",
       "import json, sys\n"
       "events = json.load(open(sys.argv[1], encoding='utf-8'))\n"
       "spans = [event for event in events if event['ph'] == 'X']\n"
       "region, = (span for span in spans if span['cat'] == 'region')\n"
       "print(ascii(region['name']))\n"
       "print([span['name'] for span in spans if region['ts'] <= span['ts'] < region['ts'] + region['dur']])\n"
       "print([span['args']['bytes'] for span in spans if span['cat'] == 'copy'])\n"
       "print([event['args']['bytes'] for event in events if event['ph'] == 'C'])\n");
}

Test(profiling, the_trace_is_json_whatever_the_names) {
  save_trace_reader();
  assert_succeeds("GRANUM_TRACE=\"$(printf ' my trace.json\\r')\" " PROFILED
                  " step fork && python3 read.py 'my trace.json'",
                  "['idle', 'idle', 'count', 'accumulate', 'step']\n[800, 800]\n[2400, 0, 800, 1600, 800, 0]\n");
  setenv("NAME", "\"},{\\ %s\n\t caf\xe9 \xe2\x82\xac \xe2\x82", 1);
  assert_succeeds("GRANUM_TRACE=on " PROFILED " \"$NAME\" && python3 read.py granum-trace.json",
                  "'\"},{\\\\ %s\\n\\t caf\\xe9 \\u20ac \\xe2\\x82'\n");
}

Test(profiling, each_rank_has_a_trace_and_a_killed_one_keeps_it) {
  setenv("GRANUM_TRACE", "run.json", 1);
  assert_succeeds("PMI_RANK=12 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 GRANUM_PROFILE=1 " PROFILED " && ls", ", rank 12\n",
                  "run.12.json");
  assert_succeeds("! " PROFILED " step kill && cat run.json", "\"name\":\"accumulate\"", "{\"bytes\":0}},\n");
  assert_succeeds("GRANUM_TRACE=/dev/full " PROFILED, "the trace /dev/full is incomplete");
}

Test(profiling, a_kokkos_tool_hears_everything_in_order) {
  assert_succeeds(
      "KOKKOS_TOOLS_ARGS=' -a \t b=2' KOKKOS_TOOLS_LIBS=\"$BUILD/tests/libprinting_tool.so;next.so\" " PROFILED,
      "init 0 20240906 0 none\nsettings 1 1\nfenced 1\nargument <-a>\nargument <b=2>\n"
      "allocate Host field 2400\ndeallocate Host field 2400\nallocate Host field 800\nallocate Host host 800\n"
      "push step\nfor idle on 1:0 as 1\nend for 1\nfor idle on 1:0 as 2\nend for 2\n"
      "reduce count on 1:0 as 3\nend reduce 3\nscan accumulate on 1:0 as 4\nend scan 4\npop\n"
      "copy Host field from Host (fill) 800\nend copy\ncopy Host host from Host field 800\nend copy\n"
      "deallocate Host field 800\ndeallocate Host host 800\nfinalize\n");
  assert_succeeds("KOKKOS_PROFILE_LIBRARY=missing.so " PROFILED, "warning", "missing.so");
  assert_command_fails("KOKKOS_PROFILE_LIBRARY=a.so KOKKOS_TOOLS_LIBS=b.so " PROFILED, "differ");
  use_fake_gpu();
  assert_succeeds(
      "FAKE_CUDA_DEVICES=4 GRANUM_BACKEND=cuda:3 KOKKOS_TOOLS_LIBS=$BUILD/tests/libprinting_tool.so " PROFILED,
      "allocate Cuda field 2400\n", "for idle on 2:3", "copy Host host from Cuda field 800\n");
}

Test(profiling, regions_are_nvtx_ranges) {
  require("test -e \"$BUILD/tests/libprinting_nvtx.so\"", "this build has no CUDA Toolkit");
  assert_succeeds("NVTX_INJECTION64_PATH=\"$BUILD/tests/libprinting_nvtx.so\" " PROFILED, "nvtx push step\nnvtx pop\n");
}

/* A cache entry ends with the image, whose size is its second word. */
Test(profiling, a_gpu_kernel_carries_its_name_and_the_users_lines) {
  require("command -v readelf", "binutils is not installed");
  use_fake_gpu();
  save_probe("probe.c", "", "GN_AT(x, i) = 7;");
  assert_succeeds(
      "granum-cc probe.c && ./a.out && tail -c $(od -An -j8 -N8 -tu8 cache/*) cache/* > image && readelf -sW image && "
      "readelf --debug-dump=decodedline image | grep -E 'probe.c +4 '",
      " probe_kernel\n");
}
