# Builds a target's C sources through granum-cc, which the global property GRANUM_CC names. A launcher that the target
# already has, such as ccache, stays in front of the compiler.
function(granum_compile_kernels target)
  get_property(wrapper GLOBAL PROPERTY GRANUM_CC)
  get_property(launcher TARGET ${target} PROPERTY C_COMPILER_LAUNCHER)
  if(wrapper IN_LIST launcher OR CMAKE_C_COMPILER MATCHES "granum-cc$")
    return()
  endif()
  list(TRANSFORM launcher PREPEND --launcher=)
  set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER ${wrapper} ${launcher} --cc)
  if(TARGET granum_headers) # Granum is part of this build
    add_dependencies(${target} granum-cc)
  endif()

  # The compiler's depfiles do not know the wrapper.
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.c$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS ${wrapper})
  endforeach()
endfunction()

# All that a program or a library with kernels needs. What links to it gets Granum's headers and library too.
function(granum_enable target)
  granum_compile_kernels(${target})
  # Not target_link_libraries, whose two forms cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES granum::granum)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES granum::granum)
endfunction()
