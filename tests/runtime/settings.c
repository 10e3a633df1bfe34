/* What the environment decides: the backend and the threads. */
#include "tests/support/shell.h"

SHELL_SUITE(settings);

Test(settings, backends_are_named_as_people_type_them) {
  build_probe();
  assert_succeeds("GRANUM_BACKEND=SERIAL ./a.out", "serial 10");
  assert_succeeds("GRANUM_BACKEND=\"$(printf ' OpenMP\\r')\" ./a.out", "openmp 10");
  assert_succeeds("export CUDA_VISIBLE_DEVICES=; GRANUM_BACKEND=Auto ./a.out && GRANUM_BACKEND= ./a.out",
                  "openmp 10\nopenmp 10");
  assert_command_fails("GRANUM_BACKEND=opencl ./a.out", "granum: error: GRANUM_BACKEND=opencl", "unknown",
                       "openmp, serial, cuda");
  assert_command_fails("GRANUM_BACKEND=serial:1 ./a.out", "serial:1");
  assert_command_fails("GRANUM_BACKEND=cuda:first ./a.out", "cuda:first", "number");
  assert_command_fails("CUDA_VISIBLE_DEVICES= GRANUM_BACKEND=cuda ./a.out", "the cuda backend is unavailable");
  assert_command_fails("HIP_VISIBLE_DEVICES=-1 GRANUM_BACKEND=hip ./a.out", "the hip backend is unavailable");
  assert_command_fails("GRANUM_BACKEND=check:48 ./a.out", "32 or 64");
  assert_command_fails("GRANUM_CC=no-such-cc GRANUM_BACKEND=check ./a.out", "needs gcc or clang at run time",
                       "no-such-cc");
  assert_command_fails("GRANUM_BOUNDS_CHECK=maybe GRANUM_BACKEND=check ./a.out", "GRANUM_BOUNDS_CHECK=maybe", "1 or 0");
  use_fake_gpu();
  assert_succeeds("GRANUM_BACKEND='CUDA : 0' ./a.out", "cuda ");
  assert_succeeds("GRANUM_BACKEND=auto ./a.out", "cuda ");
  assert_command_fails("GRANUM_BACKEND=cuda:1 ./a.out", "no device 1");
}

Test(settings, threads_follow_openmp_and_the_cpu_set) {
  save("threads.c",
       "#include <granum.h>\n#include <sched.h>\n#include <stdio.h>\n"
       "static GN_TEAM_KERNEL(survey, team, host_only(), reduce(min, int, fewest), reduce(sum, int, members)) {\n"
       "  cpu_set_t cpus;\n  sched_getaffinity(0, sizeof cpus, &cpus);\n  gn_team_barrier(team);\n"
       "  GN_COMBINE(min, fewest, CPU_COUNT(&cpus));\n  *members += 1;\n}\n"
       "int main(void) {\n  int fewest, members;\n  survey(gn_teams(2, .team_size = 3), &fewest, &members);\n"
       "  printf(\"threads=%d cpus=%d members=%d\\n\", gn_concurrency(), fewest, members);\n}\n");
  assert_succeeds("granum-cc -D_GNU_SOURCE threads.c");
  unsetenv("OMP_NUM_THREADS");
  assert_succeeds("OMP_NUM_THREADS=5 ./a.out", "threads=5", "members=6");
  assert_succeeds("OMP_NUM_THREADS=5 OMP_THREAD_LIMIT=1 ./a.out", "threads=1", "members=6");
  assert_succeeds("OMP_NUM_THREADS=64 OMP_DYNAMIC=true OMP_STACKSIZE=64K ./a.out", "members=6");
  assert_succeeds("OMP_NUM_THREADS=2 OMP_PROC_BIND=true OMP_PLACES=threads ./a.out", "threads=2 cpus=1");
  assert_succeeds("taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[-,].*//') ./a.out", "threads=1 cpus=1 members=6");
  require("test $(nproc) -gt 1", "there is one CPU");
  assert_succeeds("! ./a.out | grep 'cpus=1 '"); /* no thread is pinned to a core */
}

Test(settings, a_fault_that_no_fence_saw_still_fails_the_process) {
  use_fake_gpu();
  save("late.c",
       "#include <granum.h>\nstatic GN_RANGE_KERNEL(first, i) {}\nstatic GN_RANGE_KERNEL(second, i) {}\n"
       "int main(void) { first(gn_range(0, 1)); second(gn_range(0, 1)); }\n");
  assert_succeeds("granum-cc late.c && ./a.out");
  assert_command_fails("FAKE_CUDA_FAULT=1 ./a.out", "'first', 'second' faulted", "illegal memory access");
}
