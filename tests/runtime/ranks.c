/* What the ranks of a job take of a node. */
#include <string.h>

#include "tests/support/shell.h"

SHELL_SUITE(ranks);

#define PLACEMENT " granum-info --placement"

Test(ranks, each_launchers_variables_are_read) {
  assert_succeeds("OMPI_COMM_WORLD_RANK=9 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=4" PLACEMENT,
                  "rank 9 (local 1 of 4, from Open MPI)");
  assert_succeeds("PALS_RANKID=9 PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=4" PLACEMENT, "rank 9 (local 1 of 4, from PALS)");
  setenv("SLURM_PROCID", "9", 1);
  setenv("SLURM_LOCALID", "1", 1);
  setenv("SLURM_NODEID", "0", 1);
  cr_assert(!strstr(assert_succeeds(PLACEMENT), "rank"), "a batch script is no job step");
  setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3,12(x10)", 1);
  assert_succeeds("for node in 0 1 2 3 12 13; do SLURM_NODEID=$node" PLACEMENT
                  " | sed 's/.* of //; s/,.*//; s/.*:.*/none/'; done",
                  "4\n4\n3\n12\n12\nnone\n");
  assert_succeeds("PMI_RANK=5 MPI_LOCALRANKID=2 MPI_LOCALNRANKS=3" PLACEMENT, "rank 5 (local 2 of 3, from Hydra)");
}

Test(ranks, local_ranks_spread_over_the_gpus_unless_one_is_named) {
  use_fake_gpu();
  assert_succeeds(
      "export FAKE_CUDA_DEVICES=4 MPI_LOCALNRANKS=6; for rank in 0 1 2 3 4 5; do PMI_RANK=$rank MPI_LOCALRANKID=$rank"
      " GRANUM_BACKEND=auto" PLACEMENT
      " | grep -o 'cuda:.'; done; PMI_RANK=1 MPI_LOCALRANKID=1 GRANUM_BACKEND=cuda:3" PLACEMENT,
      "cuda:0\ncuda:1\ncuda:2\ncuda:3\ncuda:0\ncuda:1\n", "cuda:3 (sm_90)");
}

/* hwloc pretends that the machine has 16 cores. */
Test(ranks, ranks_that_share_cores_divide_them) {
  save("threads.c",
       "#include <granum.h>\n#include <granum/ranks.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
       "int main(int count, char **words) {\n  gn_cpu_set sets[8] = {gn_process_cpus()};\n"
       "  for (int w = 1; w < count; w++) sets[w].words[0] = strtoul(words[w], NULL, 16);\n"
       "  if (count > 1) gn_initialize_among((gn_ranks){0, 0, count}, sets);\n"
       "  printf(\"threads=%d\\n\", gn_concurrency());\n}\n");
  assert_succeeds("granum-cc threads.c");
  unsetenv("OMP_NUM_THREADS");
  setenv("HWLOC_SYNTHETIC", "pack:2 core:8 pu:1", 1);
  setenv("PMI_RANK", "0", 1);
  setenv("MPI_LOCALRANKID", "0", 1);
  assert_succeeds(
      "for ranks in 1 4 5 32; do MPI_LOCALNRANKS=$ranks ./a.out; done; MPI_LOCALNRANKS=4 OMP_NUM_THREADS=7 ./a.out",
      "threads=16\nthreads=4\nthreads=3\nthreads=1\nthreads=7\n");
  assert_succeeds("export MPI_LOCALNRANKS=8; ./a.out ffff; ./a.out ffff ffff f0000; ./a.out f0000",
                  "threads=8\nthreads=5\nthreads=16\n");
}

Test(ranks, threads_stay_in_the_cpu_set_of_their_rank) {
  assert_succeeds(
      "cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//'); PMI_RANK=0 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2 OMP_NUM_THREADS=3 "
      "taskset -c $cpu" PLACEMENT " | grep \"; threads 0-2 on CPUs $cpu$\"");
}

Test(ranks, a_warm_cache_is_shared_with_no_compile_and_no_write) {
  use_fake_gpu();
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds("granum-cc probe.c && GRANUM_CACHE_READ_ONLY=1 ./a.out && ! test -e cache");
  assert_succeeds("GRANUM_CACHE_DIR=\"$(printf ' cache\\r')\" ./a.out && stat -c '%n %i %z' cache cache/* > before");
  assert_succeeds(
      "for rank in $(seq 16); do GRANUM_CACHE_READ_ONLY=TRUE GRANUM_PROFILE=1 ./a.out & done > log 2>&1; wait; "
      "! grep compile log && stat -c '%n %i %z' cache cache/* | cmp before && grep -c 'cache load' log",
      "16\n");
  assert_command_fails("GRANUM_CACHE_READ_ONLY=mostly ./a.out", "GRANUM_CACHE_READ_ONLY=mostly");
}
