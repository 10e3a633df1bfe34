pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_C_VISIBILITY_PRESET default) # Criterion looks up main and the tests by name

# One suite for every backend, built as a user's program would be.
add_executable(backend-tests support/main.c support/testing.c
                             runtime/lifetime.c runtime/streams.c
                             policies/boxes.c policies/hierarchical_for.c policies/ranges.c policies/reductions.c
                             policies/scans.c policies/scratch.c policies/teams.c
                             views/allocation.c views/copies.c views/subviews.c
                             tools/language.c)
target_link_libraries(backend-tests PRIVATE granum granum_internals PkgConfig::criterion OpenMP::OpenMP_C Threads::Threads m)
target_compile_options(backend-tests PRIVATE -O2)
granum_compile_kernels(backend-tests)

add_executable(tool-tests support/shell.c runtime/settings.c runtime/topology.c ../runtime/topology.c
                          tools/compiler_driver.c tools/refusals.c)
target_link_libraries(tool-tests PRIVATE granum_internals PkgConfig::criterion PkgConfig::hwloc)
add_test(NAME tools COMMAND tool-tests)

if(CUDAToolkit_FOUND)
  add_library(fake_cuda_driver SHARED support/fake_cuda_driver.c)
  target_include_directories(fake_cuda_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(fake_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                                    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
endif()

# A backend that this machine lacks is reported as skipped.
function(add_backend_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "GRANUM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${environment}"
                                          SKIP_REGULAR_EXPRESSION "backend is unavailable")
endfunction()

foreach(backend serial openmp cuda)
  add_backend_test(${backend}/suite GRANUM_BACKEND=${backend} backend-tests)
  add_backend_test(${backend}/bench GRANUM_BACKEND=${backend} granum-bench --small --variants)
  foreach(example IN LISTS granum_examples)
    add_backend_test(${backend}/${example} GRANUM_BACKEND=${backend} ${example})
  endforeach()
endforeach()
add_backend_test(openmp/suite-on-7-threads "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=7" backend-tests)
