if(NOT PYTHON3)
  add_skipped_test(differential "Python is not installed")
  return()
endif()

set(DIFFERENTIAL_SEEDS 0 40 CACHE STRING "The first seed of the generated kernels, and how many there are")
add_custom_command(OUTPUT kernels.c COMMAND ${PYTHON3} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${DIFFERENTIAL_SEEDS} kernels.c
                   DEPENDS generate.py statements.py expressions.py)
add_executable(differential-tests trials.c ${CMAKE_CURRENT_BINARY_DIR}/kernels.c)
target_include_directories(differential-tests PRIVATE .)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/kernels.c PROPERTIES COMPILE_OPTIONS "-O2;-w;-ffp-contract=off")
granum_enable(differential-tests)

foreach(backend serial openmp cuda hip check:32)
  add_backend_test(${backend}/differential GRANUM_BACKEND=${backend} differential-tests)
endforeach()
