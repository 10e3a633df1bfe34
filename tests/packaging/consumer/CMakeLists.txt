# A user's project, with kernels in a program, a static library and a shared one. The packaging tests build it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
include(CTest) # turns on BUILD_TESTING, which must not bring in Granum's tests

if(GRANUM_URL)
  include(FetchContent)
  FetchContent_Declare(granum GIT_REPOSITORY ${GRANUM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(granum)
else()
  find_package(granum 0.1 REQUIRED)
endif()

add_library(archived STATIC counter.c)
target_compile_definitions(archived PRIVATE COUNTER=count_in_archive)
granum_enable(archived)

add_library(dynamic SHARED counter.c)
target_compile_definitions(dynamic PRIVATE COUNTER=count_in_shared_library)
granum_enable(dynamic)

add_executable(app main.c)
granum_enable(app)

target_link_libraries(app archived dynamic)
