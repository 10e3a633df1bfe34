pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_C_VISIBILITY_PRESET default) # Criterion looks up main and the tests by name

# One suite for every backend, built as a user's program would be.
function(add_suite name)
  add_executable(${name} ${ARGN} support/testing.c runtime/streams.c
                         policies/boxes.c policies/hierarchical_for.c policies/ranges.c policies/reading.c
                         policies/reductions.c policies/scans.c policies/scratch.c policies/teams.c
                         views/allocation.c views/atomics.c views/fad.c views/fad_atomics.c views/scatter.c
                         views/copies.c views/subviews.c)
  target_link_libraries(${name} PRIVATE granum granum_internals OpenMP::OpenMP_C Threads::Threads m)
  target_compile_options(${name} PRIVATE ${kernel_optimization})
  granum_compile_kernels(${name})
endfunction()

if(GRANUM_SANITIZE STREQUAL thread)
  add_suite(thread-tests support/plain/main.c)
  target_include_directories(thread-tests PRIVATE support/plain)
  add_test(NAME threads COMMAND thread-tests)
  set(options "halt_on_error=1 atexit_sleep_ms=0 allocator_may_return_null=1 ignore_noninstrumented_modules=1")
  set_tests_properties(threads PROPERTIES ENVIRONMENT "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=2;TSAN_OPTIONS=${options}")
  return()
endif()

add_suite(backend-tests support/main.c runtime/bounds.c runtime/lifetime.c tools/language.c manual/snippets.c)
target_link_libraries(backend-tests PRIVATE PkgConfig::criterion)

add_executable(tool-tests support/shell.c support/testing.c
                          runtime/cache.c runtime/mistakes.c runtime/profiling.c runtime/ranks.c runtime/settings.c
                          runtime/topology.c ../runtime/topology.c
                          tools/compiler_driver.c tools/diagnostics.c tools/refusals.c tools/utilities.c)
target_link_libraries(tool-tests PRIVATE granum granum_internals PkgConfig::criterion PkgConfig::hwloc)
add_test(NAME tools COMMAND tool-tests)

add_executable(packaging-tests support/shell.c packaging/packaging.c)
target_compile_definitions(packaging-tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(packaging-tests PRIVATE granum_internals PkgConfig::criterion)
add_test(NAME packaging COMMAND packaging-tests)

function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

find_program(PYTHON3 python3)
if(PYTHON3)
  add_test(NAME manual COMMAND ${PYTHON3} ${CMAKE_CURRENT_SOURCE_DIR}/manual/check_pages.py)
else()
  add_skipped_test(manual "Python is not installed")
endif()

add_executable(profiled support/profiled.c)
granum_enable(profiled)
add_library(printing_tool MODULE support/printing_tool.c)
set_target_properties(printing_tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(CUDAToolkit_FOUND)
  add_library(printing_nvtx MODULE support/printing_nvtx.c)
  target_include_directories(printing_nvtx SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(printing_nvtx PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_library(fake_cuda_driver SHARED support/fake_cuda_driver.c)
  target_include_directories(fake_cuda_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(fake_cuda_driver PRIVATE granum_internals)
  set_target_properties(fake_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                                    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
endif()

find_path(HIP_NVIDIA_HEADERS hip/nvidia_detail/nvidia_hiprtc.h)
if(CUDAToolkit_FOUND AND HIP_NVIDIA_HEADERS)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/hip_on_nvidia)
  add_library(hip_on_nvidia SHARED support/hip_on_nvidia.c)
  target_include_directories(hip_on_nvidia SYSTEM PRIVATE ${HIP_NVIDIA_HEADERS} ${PROJECT_BINARY_DIR}/runtime)
  target_compile_definitions(hip_on_nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
  target_compile_options(hip_on_nvidia PRIVATE -Wno-sign-conversion) # HIP's enums travel as ints
  target_link_libraries(hip_on_nvidia PRIVATE granum_internals CUDA::cudart CUDA::cuda_driver CUDA::nvrtc)
  set_target_properties(hip_on_nvidia PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 7 LIBRARY_OUTPUT_DIRECTORY ${folder})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK libamdhip64.so.7 ${folder}/libhiprtc.so.7 SYMBOLIC)
endif()

add_custom_target(openmp-tests) # builds only the programs that the tests on that backend run

# A backend that this machine lacks is reported as skipped.
function(add_backend_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  cmake_path(GET name PARENT_PATH group)
  string(MAKE_C_IDENTIFIER ${group} group)
  string(REGEX MATCHALL "[A-Za-z0-9_-]+" words "${ARGN}")
  foreach(word IN LISTS words)
    if(group STREQUAL openmp AND TARGET ${word})
      add_dependencies(openmp-tests ${word})
    endif()
  endforeach()
  # Some tests ask for too much, and clang 14's leak checker crashes on its own guess at where thread-local data lies.
  list(APPEND environment ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "GRANUM_CACHE_DIR=${caches}/${group};${environment}"
                                          FIXTURES_REQUIRED empty_caches
                                          FAIL_REGULAR_EXPRESSION LeakSanitizer # Criterion ignores how a test exits
                                          SKIP_REGULAR_EXPRESSION "backend is unavailable")
endfunction()

set(caches ${CMAKE_CURRENT_BINARY_DIR}/caches)
add_test(NAME empty-caches COMMAND ${CMAKE_COMMAND} -E rm -rf ${caches})
set_tests_properties(empty-caches PROPERTIES FIXTURES_SETUP empty_caches)

foreach(backend serial openmp cuda hip check:64)
  add_backend_test(${backend}/suite GRANUM_BACKEND=${backend} backend-tests)
endforeach()
# Compiling takes most of the time, so the second width runs only the tests in which lanes share values.
add_backend_test(check:32/suite GRANUM_BACKEND=check:32 backend-tests
                 --filter "@(reductions/*|scans/*|teams/*|atomics/@(lanes|structs|contended_int32)*)")
foreach(backend serial openmp cuda hip check:32)
  add_backend_test(${backend}/bench GRANUM_BACKEND=${backend} granum-bench --small --variants)
  foreach(example IN LISTS granum_examples)
    add_backend_test(${backend}/${example} GRANUM_BACKEND=${backend} ${example})
  endforeach()
endforeach()
set(brief_suite --filter "*/!(counts_pass_32_bits|a_million_*)") # these are long, and no setting bears on them
add_backend_test(openmp/suite-on-7-small-stacks "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=7;OMP_STACKSIZE=64K"
                 backend-tests ${brief_suite})
add_backend_test(openmp/suite-on-dynamic-threads "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=16;OMP_DYNAMIC=true"
                 backend-tests ${brief_suite})
add_backend_test(openmp/suite-on-a-limit-of-1 "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=4;OMP_THREAD_LIMIT=1"
                 backend-tests ${brief_suite})
add_backend_test(openmp/suite-on-one-core "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=4"
                 sh -c [[taskset -c "$(taskset -cp $$ | sed 's/.*: //' | grep -o '^[0-9]*')" "$0" "$@"]]
                 $<TARGET_FILE:backend-tests> ${brief_suite})
if(TARGET hip_on_nvidia)
  add_backend_test(hip-on-nvidia/suite "GRANUM_BACKEND=hip;LD_LIBRARY_PATH=${folder}:$ENV{LD_LIBRARY_PATH}" backend-tests)
endif()

add_executable(amd-tests runtime/amd_kernels.c)
target_link_libraries(amd-tests PRIVATE granum_internals granum_vendors PkgConfig::criterion)
find_file(HIPRTC_LIBRARY NAMES libhiprtc.so.7 libhiprtc.so.6 PATHS /opt/rocm/lib)
cmake_path(GET HIPRTC_LIBRARY PARENT_PATH hiprtc_folder)
add_test(NAME amd-kernels COMMAND amd-tests --verbose)
set_tests_properties(check:32/suite check:64/suite PROPERTIES FIXTURES_SETUP checked_kernels)
set_tests_properties(amd-kernels PROPERTIES ENVIRONMENT "CACHE_32=${caches}/check_32;CACHE_64=${caches}/check_64"
                                            ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_append:${hiprtc_folder}
                                            FIXTURES_REQUIRED checked_kernels
                                            SKIP_REGULAR_EXPRESSION "cannot load hipRTC")

find_package(MPI COMPONENTS C)
# Keeps Open MPI and MPICH on this machine, and lets them run as root and with more ranks than cores.
set(mpi_on_this_machine HYDRA_IFACE=lo UCX_TLS=^tcp FI_PROVIDER=shm OMPI_MCA_btl=^tcp OMPI_MCA_oob_tcp_if_include=lo
                        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

add_subdirectory(interop)
if(GRANUM_WITH_BLAS)
  add_subdirectory(blas)
endif()
add_subdirectory(failures)
add_subdirectory(differential)
add_subdirectory(fuzz)
