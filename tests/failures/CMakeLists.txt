if(GRANUM_SANITIZE)
  add_skipped_test(failures "a sanitizer has replaced the allocator")
  return()
endif()

add_executable(failure-tests allocator.c main.c scenarios.c)
target_link_libraries(failure-tests PRIVATE granum_internals Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(failure-tests PROPERTIES ENABLE_EXPORTS ON)
granum_enable(failure-tests)

add_backend_test(openmp/failures "GRANUM_BACKEND=openmp;OMP_NUM_THREADS=2" failure-tests)
if(TARGET fake_cuda_driver)
  # Preloading spares each of a thousand processes the loading of NVRTC.
  add_backend_test(fake-cuda/failures "GRANUM_BACKEND=cuda;${with_fake_cuda};LD_PRELOAD=${CUDA_nvrtc_LIBRARY}" failure-tests)
endif()
