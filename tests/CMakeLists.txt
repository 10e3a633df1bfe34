pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_C_VISIBILITY_PRESET default) # Criterion looks up main and the tests by name

# One suite for every backend.
add_executable(backend-tests support/main.c support/testing.c
                             runtime/lifetime.c runtime/streams.c
                             policies/boxes.c policies/hierarchical_for.c policies/ranges.c policies/reductions.c
                             policies/scans.c policies/scratch.c policies/teams.c
                             views/allocation.c views/copies.c views/subviews.c
                             tools/language.c)
target_link_libraries(backend-tests PRIVATE granum granum_internals PkgConfig::criterion OpenMP::OpenMP_C Threads::Threads m)
target_compile_options(backend-tests PRIVATE -O2)
granum_compile_kernels(backend-tests)

if(CUDAToolkit_FOUND)
  add_library(fake_cuda_driver SHARED support/fake_cuda_driver.c)
  target_include_directories(fake_cuda_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(fake_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                                    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
endif()
