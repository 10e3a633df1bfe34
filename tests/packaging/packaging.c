/* Granum as others get it: installed and then moved, fetched, or unpacked from a package. */
#include <string.h>

#include "tests/support/shell.h"

static void set_up(void) {
  const char *path = getenv("PATH");
  char *without_build_tree = strdup(path ? path : "");
  enter_fresh_folder();
  setenv("SOURCE", SOURCE_FOLDER, 1);
  setenv("PATH", without_build_tree, 1);
  free(without_build_tree);
  setenv("GRANUM_BACKEND", "check", 1);
  setenv("CCACHE_DIR", "ccache", 1);
}

TestSuite(packaging, .init = set_up, .fini = remove_fresh_folder);

static void install_and_move(void) {
  assert_succeeds("cmake --install \"$BUILD\" --prefix first && mv first 'the prefix'");
}

/* It runs on `check`, so the numbers come from the device text. */
static void build_consumer_and_edit_its_header(const char *options) {
  setenv("OPTIONS", options, 1);
  assert_succeeds(
      "cp -r \"$SOURCE/tests/packaging/consumer\" . && eval cmake -S consumer -B out \"$OPTIONS\" > log && "
      "cmake --build out --parallel 2 > log || { tail -50 log; exit 1; }; out/app",
      "check: 10 20 30");
  assert_succeeds("! cmake --build out | grep Building");
  assert_succeeds("sed -i 's/return 1/return 2/' consumer/counters.h && cmake --build out > log && out/app",
                  "check: 20 40 60");
}

Test(packaging, the_library_has_a_version_and_exports_only_its_own_names) {
  install_and_move();
  assert_succeeds("readelf -d 'the prefix'/lib*/libgranum.so." GN_VERSION
                  " | grep -E 'SONAME.*libgranum.so.[0-9]+.[0-9]+]'");
  assert_succeeds("nm -D --defined-only 'the prefix'/lib*/libgranum.so > names && ! grep -v ' gn_' names && cat names",
                  " gn_fence");
  assert_succeeds("'the prefix/bin/granum-info' --backends && ls 'the prefix/share/doc/granum'", "check   available",
                  "LICENSE");
  assert_succeeds("! grep -rF -e \"$SOURCE\" -e \"$PWD/first\" 'the prefix'/lib*/cmake 'the prefix'/lib*/pkgconfig");
}

Test(packaging, find_package_works_with_ninja_and_ccache) {
  require("command -v ninja && command -v ccache", "Ninja or ccache is not installed");
  install_and_move();
  build_consumer_and_edit_its_header(
      "-G Ninja \"-DCMAKE_PREFIX_PATH=$PWD/the prefix\" -DCMAKE_C_COMPILER_LAUNCHER=ccache");
  assert_succeeds(
      "cmake --build out --clean-first && out/app && cd out && ccache --print-stats | awk "
      "'/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print \"hits\", n }'",
      "check: 20 40 60", "hits 3");
}

Test(packaging, find_package_works_with_make_and_mpicc) {
  require("command -v make && command -v mpicc", "make or MPI is not installed");
  install_and_move();
  build_consumer_and_edit_its_header("\"-DCMAKE_PREFIX_PATH=$PWD/the prefix\" -DCMAKE_C_COMPILER=mpicc");
}

/* The repository is made of the files as they are now, committed or not. */
Test(packaging, fetch_content_works_from_a_git_url) {
  require("git -C \"$SOURCE\" ls-files --error-unmatch CMakeLists.txt", "the source is not a git checkout");
  assert_succeeds(
      "git init -q -b main origin && (cd \"$SOURCE\" && git ls-files -zco --exclude-standard | tar -c --null "
      "--ignore-failed-read -T -) | tar -xC origin && cd origin && git add -A && git -c user.name=test -c user.email= "
      "-c commit.gpgsign=false commit -qm test");
  build_consumer_and_edit_its_header(
      "-DGRANUM_URL=file://$PWD/origin -DGRANUM_WITH_CUDA=OFF -DGRANUM_WITH_BLAS=OFF -DCMAKE_BUILD_TYPE=Debug");
  assert_succeeds("ls out/_deps/granum-build/bin && ! test -e out/_deps/granum-build/tests",
                  "granum-cc\ngranum-info\n");
}

Test(packaging, pkg_config_names_the_compiler_and_the_flags) {
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds(
      "cmake --install \"$BUILD\" --prefix first > log && mv first second && export PKG_CONFIG_PATH=$(echo "
      "$PWD/second/lib*/pkgconfig) && pkg-config --modversion granum && $(pkg-config --variable=cc granum) -c probe.c "
      "&& "
      "cc probe.o $(pkg-config --libs granum) -Wl,-rpath,$(pkg-config --variable=libdir granum) && ./a.out && "
      "cc -fsyntax-only $(pkg-config --cflags granum) probe.c",
      GN_VERSION "\ncheck 10");
}

Test(packaging, cpack_makes_a_deb_and_a_tarball_that_work) {
  require("command -v dpkg-shlibdeps && command -v file", "Debian's packaging tools are not installed");
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds("cpack --config \"$BUILD/CPackConfig.cmake\" -B . && dpkg-deb -f granum_*.deb",
                  "Version: " GN_VERSION, "libhwloc");
  assert_succeeds("dpkg-deb -x granum_*.deb root && root/usr/bin/granum-cc probe.c && ./a.out", "check 10");
  assert_succeeds("mkdir opt && tar -xf granum-*.tar.gz -C opt && opt/*/bin/granum-cc probe.c && ./a.out", "check 10");
}

/* Each example checks its own answer. */
static void build_and_run_examples(const char *command) {
  require("command -v make && command -v mpicc && echo '#include <dlpack/dlpack.h>' | cc -E -",
          "make, MPI or DLPack is not installed");
  install_and_move();
  setenv("HOW", command, 1);
  assert_succeeds(
      "cp -r 'the prefix/share/doc/granum/docs/examples' . && export PATH=\"$PWD/the prefix/bin:$PATH\" && cd examples "
      "&& "
      "{ eval \"$HOW\"; } > log 2>&1 || { tail -50 log; exit 1; }; test -e libnormalize.so && "
      "for source in *.c; do test $source = normalize.c || GRANUM_BACKEND=openmp UCX_TLS=self ./${source%.c} || exit "
      "1; done && ./tutorial",
      "heat on openmp", "tutorial on check: 0 wrong");
}

Test(packaging, the_examples_build_with_cmake) {
  build_and_run_examples("cmake -B out && cmake --build out && cd out && cp ../*.c .");
}
Test(packaging, the_examples_build_with_make) { build_and_run_examples("make && make -q"); }
Test(packaging, the_examples_build_with_granum_cc_alone) {
  build_and_run_examples(
      "granum-cc -shared -fPIC normalize.c -o libnormalize.so && granum-cc --cc mpicc heat.c -o heat && "
      "for source in *.c; do case $source in heat.c|normalize.c) ;; *) granum-cc $source -o ${source%.c} ;; esac; "
      "done");
}
