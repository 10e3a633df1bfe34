# This is part of Granum's own build, and also a project by itself that uses an installed Granum.
cmake_minimum_required(VERSION 3.22)
project(granum_examples LANGUAGES C)

set(plain_examples assembly conjugate_gradient matvec particles)
if(PROJECT_IS_TOP_LEVEL OR GRANUM_WITH_BLAS)
  list(APPEND plain_examples fused_solve)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_package(granum 0.1 REQUIRED)
else()
  set(granum_examples tutorial ${plain_examples} PARENT_SCOPE)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${granum_BINARY_DIR}/examples)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${granum_BINARY_DIR}/examples)
endif()

add_executable(tutorial tutorial.c)
granum_enable(tutorial)

foreach(example IN LISTS plain_examples)
  add_executable(${example} ${example}.c)
  granum_enable(${example})
endforeach()

find_package(MPI COMPONENTS C)
if(MPI_FOUND)
  add_executable(heat heat.c)
  target_link_libraries(heat PRIVATE MPI::MPI_C)
  granum_enable(heat)
endif()

find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(DLPACK_INCLUDE_DIR)
  add_library(normalize MODULE normalize.c)
  target_include_directories(normalize SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  granum_enable(normalize)
endif()
