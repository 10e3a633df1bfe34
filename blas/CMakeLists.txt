function(add_blas_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE granum_internals)
  target_compile_options(${name} PRIVATE -fno-math-errno)
  granum_compile_kernels(${name})
  target_link_libraries(granum PRIVATE ${name})
endfunction()

add_blas_objects(granum_blas handle.c in_kernels.c large_factors.c long_products.c native.c
                             overlap.c pointers.c routines.c run.c submit.c views.c
                             cpu/choice.c cpu/complex_products.c kernels/axes.c kernels/plan.c kernels/plan_for_gpu.c
                             providers/cblas.c providers/cublas.c providers/loading.c providers/magma.c providers/offer.c)
target_compile_definitions(granum_blas PRIVATE GN_CUBLAS_FILE="libcublas.so.${CUDAToolkit_VERSION_MAJOR}"
                                               GN_CUBLAS_FOLDER="${CUDAToolkit_LIBRARY_DIR}")

# In the orders of gn_element and gn_instruction_set.
set(sets 0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND sets 1 2)
  # gcc's generic tuning clears and copies structs with string instructions, which take longer than a call's checks.
  target_compile_options(granum_blas PRIVATE -mtune=skylake)
  set(options_for_set_1 -mavx2 -mfma -mbmi2)
  set(options_for_set_2 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi2)
endif()

set_source_files_properties(cpu/halves.c kernels/teams.c PROPERTIES COMPILE_OPTIONS ${kernel_optimization})
foreach(element 0 1 2 3)
  set(target granum_blas_${element})
  add_blas_objects(${target} kernels/elementwise.c kernels/one_vector.c kernels/panels.c kernels/teams.c kernels/vector_sums.c)
  target_compile_definitions(${target} PRIVATE GN_BLAS_ELEMENT=${element})
  if(element LESS 2)
    target_sources(${target} PRIVATE cpu/halves.c)
  endif()

  foreach(set IN LISTS sets)
    add_blas_objects(${target}_${set} cpu/packs.c)
    if(element LESS 2)
      target_sources(${target}_${set} PRIVATE cpu/dots.c cpu/rows.c cpu/triangles.c)
    endif()
    target_compile_definitions(${target}_${set} PRIVATE GN_BLAS_ELEMENT=${element} GN_BLAS_SET=${set})
    target_compile_options(${target}_${set} PRIVATE ${kernel_optimization} ${options_for_set_${set}})
  endforeach()
endforeach()
