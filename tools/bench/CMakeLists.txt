# The workloads are built as a user's would be, at -O2.
add_library(granum_bench_workloads OBJECT first_launch.c granum_atomics.c granum_narrow.c granum_wide.c
                                          limits.c main.c options.c problems.c report.c streaming.c timing.c)
target_link_libraries(granum_bench_workloads PUBLIC granum granum_internals OpenMP::OpenMP_C m)
target_compile_options(granum_bench_workloads PRIVATE -O2)
granum_compile_kernels(granum_bench_workloads)

add_executable(granum-bench)
target_link_libraries(granum-bench PRIVATE granum_bench_workloads granum_vendors)
compare_with_kokkos(granum-bench)
install(TARGETS granum-bench DESTINATION bin)

configure_file(granum-chart.py ${PROJECT_BINARY_DIR}/bin/granum-chart @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/granum-chart DESTINATION bin)
