# The part that granum-cc shares, to check device text at build time.
add_library(granum_compiler OBJECT errors.c gpu/source.c gpu/shared_library.c)
target_include_directories(granum_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(granum_compiler PRIVATE granum_internals PUBLIC ${CMAKE_DL_LIBS})
foreach(prelude dialect.hpp entry.hpp cuda_prelude.cuh)
  granum_embed_text(${CMAKE_CURRENT_SOURCE_DIR}/gpu/${prelude})
endforeach()

add_library(granum_runtime OBJECT allocations.c backend.c fibers.c memory.c streams.c threads.c topology.c
                                  gpu/cache.c gpu/functions.c gpu/gpu.c gpu/queue.c)
target_link_libraries(granum_runtime PUBLIC granum_internals OpenMP::OpenMP_C)

# Only the toolkit's headers are used here; its libraries are opened at run time.
if(CUDAToolkit_FOUND)
  target_sources(granum_compiler PRIVATE gpu/nvrtc.c)
  target_sources(granum_runtime PRIVATE gpu/cuda_driver.c)
  target_compile_definitions(granum_compiler PRIVATE GN_NVRTC_FILE="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}"
                                                     GN_NVRTC_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
  target_include_directories(granum_compiler SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_include_directories(granum_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
else()
  target_sources(granum_compiler PRIVATE gpu/cuda_unbuilt.c)
endif()
