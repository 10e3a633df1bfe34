cmake_minimum_required(VERSION 3.22)

file(STRINGS runtime/include/granum/base.h version_line REGEX "define GN_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(granum VERSION ${version} DESCRIPTION "Kernels in ordinary C for CPUs and GPUs" LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the test suites, which need Criterion" ON)
endif()
option(GRANUM_WITH_BLAS "Build the BLAS routines, which take most of the time" ON)
option(GRANUM_WITH_CUDA "Build the CUDA backend if the CUDA Toolkit is found" ON)
option(GRANUM_WERROR "Treat warnings as errors" OFF)
set(GRANUM_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(GNUInstallDirs)
include(tools/cmake/GranumEnable.cmake)
include(tools/cmake/EmbedText.cmake)
set_property(GLOBAL PROPERTY GRANUM_CC ${PROJECT_BINARY_DIR}/bin/granum-cc)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.1)
if(GRANUM_WITH_CUDA)
  find_package(CUDAToolkit 12.4)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so that granum-cc works from either. The expressions keep
# generators from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}>)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})

add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wstrict-prototypes>"
                    "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${GRANUM_WERROR}>>:-Werror>"
                    $<$<CONFIG:>:-O2>) # a project that fetches Granum may have no build type

# Kernels are built as a user's would be. Under sanitizers, their copies for each instruction set take too long.
set(kernel_optimization -O2)
if(GRANUM_SANITIZE)
  set(kernel_optimization -Os)
  add_compile_options(-Os -g1 -fsanitize=${GRANUM_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${GRANUM_SANITIZE})
endif()

add_library(granum_headers INTERFACE)
foreach(folder runtime policies views interop blas)
  set(include_folder ${PROJECT_SOURCE_DIR}/${folder}/include)
  target_include_directories(granum_headers INTERFACE $<BUILD_INTERFACE:${include_folder}>)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_folder} ${include_folder}/*.h)
  foreach(header IN LISTS headers)
    configure_file(${include_folder}/${header} include/${header} COPYONLY)
  endforeach()
  install(DIRECTORY ${include_folder}/ DESTINATION include)
endforeach()

# For the project's own sources, which include each other by their paths from here.
add_library(granum_internals INTERFACE)
target_include_directories(granum_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(granum_internals INTERFACE _GNU_SOURCE)
target_link_libraries(granum_internals INTERFACE granum_headers)

add_subdirectory(runtime)
add_subdirectory(policies)
add_subdirectory(views)
add_subdirectory(interop)

add_library(granum SHARED)
add_library(granum::granum ALIAS granum)
target_link_libraries(granum PUBLIC $<BUILD_INTERFACE:granum_headers> m
                             PRIVATE granum_vendors granum_runtime granum_policies granum_views granum_interop)
target_compile_features(granum INTERFACE c_std_11)
# Exit handlers and thread destructors point into the library, so it must never be unloaded.
target_link_options(granum PRIVATE LINKER:-z,nodelete LINKER:--version-script=${PROJECT_SOURCE_DIR}/tools/cmake/exports.map)
set_target_properties(granum PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
install(TARGETS granum EXPORT granum INCLUDES DESTINATION include)

if(GRANUM_WITH_BLAS)
  target_compile_definitions(granum_internals INTERFACE GN_HAS_BLAS)
  add_subdirectory(blas)
endif()
add_subdirectory(tools/cc)
add_subdirectory(tools/info)
include(tools/cmake/Packaging.cmake)

# A project that fetches Granum needs nothing below.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(tools/cmake/Kokkos.cmake)
add_subdirectory(tools/bench)
if(GRANUM_WITH_BLAS)
  add_subdirectory(tools/blas_bench)
  add_subdirectory(tools/survey)
endif()
add_subdirectory(docs/examples)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
