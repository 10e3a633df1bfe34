/* granum-cc as a drop-in C compiler. */
#include <string.h>

#include "tests/support/shell.h"

SHELL_SUITE(compiler_driver);

static void save_project(void) {
  save("factor.h", "#define FACTOR 2\n");
  save("kernels.h",
       "#include <granum.h>\nGN_DECLARE_RANGE_KERNEL(add_up, reduce(sum, int, total));\nint plain(void);\n");
  save("kernels.c",
       "#include \"kernels.h\"\n#include \"factor.h\"\nGN_RANGE_KERNEL(add_up, i, reduce(sum, int, total)) { *total += "
       "FACTOR; }\n");
  save("plain.c", "int plain(void) { return 7; }\n");
  save_probe("main.c",
             "#include \"kernels.h\"\nstatic __attribute__((constructor)) void early(void) { int n; add_up(gn_range(0, "
             "plain()), &n); __builtin_printf(\"n=%d \", n); }",
             "*total += 1;");
}

Test(compiler_driver, builds_under_make_and_follows_headers) {
  require("command -v make", "make is not installed");
  save_project();
  save("Makefile", "CFLAGS = -O2 -Wall -Wextra -Werror -MMD -MP\nmain: main.o kernels.o plain.o\n-include *.d\n");
  assert_succeeds("make CC=granum-cc && ./main", "n=14 openmp 10");
  assert_succeeds("make -q CC=granum-cc && ! grep granum-cc- *.d");
  assert_succeeds("touch -d '1 minute ago' * && echo '#define FACTOR 3' > factor.h && make CC=granum-cc && ./main",
                  "kernels.c", "n=21");
}

Test(compiler_driver, takes_several_inputs) {
  save_project();
  assert_succeeds("granum-cc main.c plain.c kernels.c -o together && ./together", "n=14 openmp 10");
  assert_succeeds("granum-cc -MD -c main.c plain.c kernels.c && granum-cc *.o && ./a.out && cat kernels.d", "n=14",
                  "kernels.o:", "factor.h");
  assert_succeeds(
      "granum-cc -shared -fPIC kernels.c -o libkernels.so && granum-cc main.c plain.o -L. -lkernels -Wl,-rpath,. && "
      "./a.out",
      "n=14");
  use_fake_gpu();
  assert_succeeds("./together && ./a.out && ls cache | wc -l", "cuda", "2\n");
}

Test(compiler_driver, passes_files_without_kernels_through) {
  save("plain.c", "int main(void) { return 0; }\n");
  assert_succeeds("granum-cc -O2 -c plain.c -o wrapped.o && cc -O2 -c plain.c -o direct.o && cmp wrapped.o direct.o");
  assert_succeeds("granum-cc plain.c && ./a.out && ! ldd a.out | grep granum");
  assert_succeeds("granum-cc -E plain.c", "int main");
  assert_command_fails("granum-cc -c missing.c", "missing.c");
  assert_command_fails("granum-cc --cc no-such-compiler -c plain.c", "no-such-compiler", "GRANUM_CC");
  assert_succeeds("granum-cc --help && granum-cc --version", "usage: granum-cc", "granum-cc " GN_VERSION);
}

static void check_strict_builds(const char *compiler) {
  setenv("GRANUM_CC", compiler, 1);
  require("command -v $GRANUM_CC", "the compiler is not installed");
  save_probe("probe.c", "#include <math.h>", "*total += sqrt((double)(i * i));");
  assert_succeeds(
      "for level in -O0 -Og -Os '-O2 -flto' '-O3 -march=native'; do granum-cc $level -std=c11 -Wall -Wextra -Wpedantic "
      "-Wconversion -Wshadow -Werror probe.c && ./a.out | grep 'openmp 45' || exit 1; done");
}

Test(compiler_driver, wraps_gcc_without_a_warning) { check_strict_builds("gcc"); }
Test(compiler_driver, wraps_clang_without_a_warning) { check_strict_builds("clang"); }

Test(compiler_driver, takes_files_as_people_save_and_name_them) {
  save_probe("plain.c", "/* caf\xe9 \xe2\x82\xac */ static const char text[] = \"\\\"?\\?/\\\\ \xe2\x82\xac\";",
             "*total += sizeof text + SHIFT;");
  assert_succeeds(
      "mkdir \"it's \\\"odd\\\"\" 'temporary files' && (printf '\\357\\273\\277'; sed 's/$/\\r/' plain.c) > \"it's "
      "\\\"odd\\\"/a b.c\"");
  save("options", "\357\273\277-DSHIFT=1\r\n\"it's \\\"odd\\\"/a b.c\"   -o 'the program'\r\n");
  assert_succeeds(
      "TMPDIR='temporary files' granum-cc -MMD @options && './the program' && rmdir 'temporary files' && ! grep "
      "temporary *.d",
      "openmp 110");
  assert_succeeds("granum-cc -DSHIFT=2 -x c - < plain.c && ./a.out", "openmp 120");
  use_fake_gpu();
  assert_succeeds("'./the program' && ./a.out", "cuda");
}

Test(compiler_driver, takes_names_in_any_alphabet) {
  require("command -v clang", "clang is not installed");
  save_probe("probe.c", "struct Ω { int α; }; static int Δt(struct Ω ω) { return ω.α; }",
             "*total += Δt((struct Ω){.α = 2});");
  assert_succeeds("for cc in gcc clang; do granum-cc --cc $cc probe.c && GRANUM_BACKEND=check ./a.out; done",
                  "check 20\ncheck 20");
  assert_command_fails("sed -i 's/probe/é/' probe.c && granum-cc probe.c", "probe.c:3: error:", "name in ASCII");
}

Test(compiler_driver, a_plain_cc_build_runs_on_the_cpu_and_explains_itself_elsewhere) {
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds(
      "library=$(dirname \"$BUILD\"/lib*/libgranum.so) && cc -O2 -Wall -Werror -I\"$BUILD/include\" probe.c "
      "-L\"$library\" "
      "-Wl,-rpath,\"$library\" -lgranum && ./a.out",
      "openmp 10");
  use_fake_gpu();
  assert_command_fails("./a.out", "kernel 'probe'", "probe.c was not built with granum-cc", "GRANUM_BACKEND=openmp");
}

/* Only the pass with GN_DEVICE reads device.h. */
static void save_device_only_header(void) {
  save("device.h", "enum { FACTOR = 2 };\n");
  save_probe("probe.c", "#ifdef GN_DEVICE\n#include \"device.h\"\n#else\nenum { FACTOR = 1 };\n#endif",
             "*total += FACTOR;");
  setenv("GRANUM_BACKEND", "check", 1);
}

Test(compiler_driver, a_header_that_only_gpus_read_is_a_dependency) {
  require("command -v make", "make is not installed");
  save_device_only_header();
  save("Makefile", "CC = granum-cc\nCFLAGS = -MMD -MP\nprobe: probe.o\n-include *.d\n");
  assert_succeeds("make && ./probe && make -q && ! ls *.granum.h", "check 20");
  assert_succeeds("touch -d '1 minute ago' * && sed -i s/2/3/ device.h && make && ./probe", "check 30");
}

Test(compiler_driver, ccache_hits_underneath_and_is_never_stale) {
  require("command -v ccache", "ccache is not installed");
  save_device_only_header();
  setenv("CCACHE_DIR", "ccache", 1);
  assert_succeeds(
      "for compile in 'granum-cc --launcher=ccache' 'ccache granum-cc'; do for factor in 2 3 2; do "
      "echo \"enum { FACTOR = $factor };\" > device.h && touch -d '1 minute ago' device.h probe.c && "
      "$compile -c probe.c -o probe.o && granum-cc probe.o && ./a.out; done; done; ccache --print-stats | grep 'hit.1'",
      "check 20\ncheck 30\ncheck 20\ncheck 20\ncheck 30\ncheck 20\n", "cache_hit");
}
