pkg_check_modules(references REQUIRED IMPORTED_TARGET openblas lapacke)

function(configure_blas_test target)
  target_link_libraries(${target} PRIVATE granum granum_internals PkgConfig::criterion PkgConfig::references Threads::Threads m)
  target_compile_options(${target} PRIVATE -Os) # which spares the kernels their copies for each instruction set
  granum_compile_kernels(${target})
endfunction()

add_executable(blas-tests ../support/main.c ../support/testing.c operands.c problems.c openblas_reference.c
                          routines.c cases.c errors.c providers.c)
configure_blas_test(blas-tests)
set_target_properties(blas-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)

foreach(element 0 1 2 3)
  add_library(blas_calls_${element} OBJECT calls.c)
  if(element EQUAL 1 OR element EQUAL 2)
    target_sources(blas_calls_${element} PRIVATE calls_in_kernels.c)
  endif()
  target_compile_definitions(blas_calls_${element} PRIVATE ELEMENT=${element})
  configure_blas_test(blas_calls_${element})
  target_link_libraries(blas-tests PRIVATE blas_calls_${element})
endforeach()

if(TARGET CUDA::cublas AND TARGET CUDA::cusolver)
  target_sources(blas-tests PRIVATE cublas_reference.c)
  target_compile_definitions(blas-tests PRIVATE HAS_CUBLAS)
  target_link_libraries(blas-tests PRIVATE CUDA::cublas CUDA::cusolver CUDA::cudart)
endif()

if(TARGET hip_on_nvidia AND TARGET CUDA::cublas)
  add_library(hipblas_on_cublas SHARED hipblas_on_cublas.c)
  target_link_libraries(hipblas_on_cublas PRIVATE CUDA::cublas)
  get_target_property(folder hip_on_nvidia LIBRARY_OUTPUT_DIRECTORY)
  set_target_properties(hipblas_on_cublas PROPERTIES OUTPUT_NAME hipblas SOVERSION 3 LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_backend_test(hip-on-nvidia/blas "GRANUM_BACKEND=hip;LD_LIBRARY_PATH=${folder}:$ENV{LD_LIBRARY_PATH}"
                   blas-tests --filter blas_providers/*)
endif()

foreach(backend openmp cuda hip check:64)
  add_backend_test(${backend}/blas "GRANUM_BACKEND=${backend};OPENBLAS_NUM_THREADS=1" blas-tests)
endforeach()
set_tests_properties(check:64/blas PROPERTIES FIXTURES_SETUP checked_kernels)
# These differ from openmp and check:64 only in how the work is shared out.
foreach(backend serial check:32)
  add_backend_test(${backend}/blas "GRANUM_BACKEND=${backend};OPENBLAS_NUM_THREADS=1" blas-tests
                   --filter "blas_@(algorithms|in_kernels)/*")
endforeach()
add_backend_test(openmp/blas-bench "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=1" granum-blas-bench once hundred 2-5 9x7x3)
foreach(simd avx2 baseline)
  add_backend_test(openmp/blas-on-${simd} "GRANUM_BACKEND=openmp;GRANUM_SIMD=${simd};OPENBLAS_NUM_THREADS=1" blas-tests)
endforeach()
