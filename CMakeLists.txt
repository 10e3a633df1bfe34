cmake_minimum_required(VERSION 3.22)

file(STRINGS runtime/include/granum/base.h version_line REGEX "define GN_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(granum VERSION ${version} DESCRIPTION "Kernels in ordinary C for CPUs and GPUs" LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(BUILD_TESTING "Build the test suites, which need Criterion" ${PROJECT_IS_TOP_LEVEL})
option(GRANUM_WITH_CUDA "Build the CUDA backend if the CUDA Toolkit is found" ON)
option(GRANUM_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(tools/cmake/GranumKernels.cmake)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.0)
if(GRANUM_WITH_CUDA)
  find_package(CUDAToolkit 12.4)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so that granum-cc works from either.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})

add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wstrict-prototypes>"
                    "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${GRANUM_WERROR}>>:-Werror>")

add_library(granum_headers INTERFACE)
foreach(folder runtime policies views blas)
  set(include_folder ${PROJECT_SOURCE_DIR}/${folder}/include)
  target_include_directories(granum_headers INTERFACE ${include_folder})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_folder} ${include_folder}/*.h)
  foreach(header IN LISTS headers)
    configure_file(${include_folder}/${header} include/${header} COPYONLY)
    set_property(GLOBAL APPEND PROPERTY GRANUM_HEADERS ${include_folder}/${header})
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

add_library(granum SHARED)
target_link_libraries(granum PUBLIC granum_headers PRIVATE granum_vendors granum_runtime granum_policies granum_views)
# Exit handlers and thread destructors point into the library, so it must never be unloaded.
target_link_options(granum PRIVATE LINKER:-z,nodelete)
set_target_properties(granum PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
install(TARGETS granum)

add_subdirectory(blas)
add_subdirectory(tools/cc)
add_subdirectory(tools/bench)
add_subdirectory(tools/blas_bench)
add_subdirectory(docs/examples)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
