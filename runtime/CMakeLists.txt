# The vendors' drivers and compilers and what they need, which granum-cc and granum-bench also use on their own.
add_library(granum_vendors OBJECT errors.c text.c
                                  gpu/hip_compiler.c gpu/hip_driver.c gpu/rtc.c gpu/shared_library.c gpu/source.c)
target_include_directories(granum_vendors PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(granum_vendors PRIVATE granum_internals PUBLIC ${CMAKE_DL_LIBS})
foreach(prelude gpu/atomics.hpp gpu/complex.hpp gpu/dialect.hpp gpu/entry.hpp gpu/cuda_prelude.cuh gpu/hip_prelude.hpp
                gpu/widths.hpp check/hooks.h check/prelude.h check/entry.h)
  granum_embed_text(${CMAKE_CURRENT_SOURCE_DIR}/${prelude})
endforeach()

# Only the toolkit's headers are used here; its libraries are opened at run time.
if(CUDAToolkit_FOUND)
  target_sources(granum_vendors PRIVATE gpu/cuda_compiler.c gpu/cuda_driver.c)
  target_compile_definitions(granum_vendors PRIVATE GN_NVRTC_FILE="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}"
                                                    GN_NVRTC_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
  target_include_directories(granum_vendors SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
else()
  target_sources(granum_vendors PRIVATE gpu/cuda_unbuilt.c)
endif()

add_library(granum_runtime OBJECT allocations.c backend.c contention.c events.c faults.c fibers.c info.c instruction_sets.c
                                  memory.c node.c node_gpus.c ranks.c settings.c spare_memory.c streams.c
                                  threads.c topology.c
                                  gpu/cache.c gpu/functions.c gpu/gpu.c gpu/queue.c
                                  check/commands.c check/compiler.c check/driver.c check/host_accesses.c check/lanes.c
                                  check/races.c check/regions.c check/reports.c check/scratch.c check/shadow.c
                                  check/source_lines.c
                                  profile/kokkos_tools.c profile/profile.c profile/regions.c profile/summary.c
                                  profile/trace.c)
if(CUDAToolkit_FOUND)
  target_compile_definitions(granum_runtime PRIVATE GN_HAS_NVTX)
  target_include_directories(granum_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
target_include_directories(granum_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(granum_runtime PUBLIC granum_internals PkgConfig::hwloc Threads::Threads OpenMP::OpenMP_C)
