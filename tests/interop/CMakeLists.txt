find_package(MPI COMPONENTS C)
if(MPI_FOUND AND MPIEXEC_EXECUTABLE)
  add_executable(mpi-tests mpi.c)
  target_link_libraries(mpi-tests PRIVATE MPI::MPI_C)
  granum_enable(mpi-tests)
  # Keeps Open MPI and MPICH on this machine, and lets them run as root and with more ranks than cores.
  set(local HYDRA_IFACE=lo UCX_TLS=^tcp FI_PROVIDER=shm OMPI_MCA_btl=^tcp OMPI_MCA_oob_tcp_if_include=lo
            OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
            PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  foreach(backend openmp cuda hip check:32)
    set(rank_counts 1 4)
    if(backend MATCHES check)
      set(rank_counts 2) # each rank compiles every kernel
    endif()
    foreach(ranks IN LISTS rank_counts)
      add_backend_test(${backend}/mpi-on-${ranks} "GRANUM_BACKEND=${backend};${local}"
                       ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi-tests>)
    endforeach()
    add_backend_test(${backend}/heat "GRANUM_BACKEND=${backend};${local}"
                     ${CMAKE_CURRENT_SOURCE_DIR}/same_field.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:heat>)
  endforeach()
else()
  add_skipped_test(mpi "MPI is not installed")
endif()

if(DLPACK_INCLUDE_DIR)
  add_executable(dlpack-tests dlpack.c ../support/main.c ../support/testing.c)
  target_include_directories(dlpack-tests SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  target_link_libraries(dlpack-tests PRIVATE granum_internals PkgConfig::criterion)
  granum_enable(dlpack-tests)
  foreach(backend openmp cuda hip check:32)
    add_backend_test(${backend}/dlpack GRANUM_BACKEND=${backend} dlpack-tests)
    add_backend_test(${backend}/python GRANUM_BACKEND=${backend}
                     ${CMAKE_CURRENT_SOURCE_DIR}/with_numpy.sh ${PROJECT_SOURCE_DIR}/docs/examples/normalize.py $<TARGET_FILE:normalize>)
    set_tests_properties(${backend}/python PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
else()
  add_skipped_test(dlpack "DLPack's header is not installed")
endif()

if(CUDAToolkit_FOUND)
  add_executable(cuda-runtime-tests cuda_runtime.c ../support/main.c ../support/testing.c)
  target_link_libraries(cuda-runtime-tests PRIVATE granum_internals PkgConfig::criterion CUDA::cudart_static)
  granum_enable(cuda-runtime-tests)
  add_backend_test(cuda/runtime-interop GRANUM_BACKEND=cuda cuda-runtime-tests)
endif()
