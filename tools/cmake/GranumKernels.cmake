# Builds a target's C sources through granum-cc.
function(granum_compile_kernels target)
  set(wrapper ${PROJECT_BINARY_DIR}/bin/granum-cc)
  set_target_properties(${target} PROPERTIES C_COMPILER_LAUNCHER "${wrapper};--cc")
  add_dependencies(${target} granum-cc)

  # The compiler's depfiles know neither the wrapper nor the headers that only its second pass reads.
  get_property(headers GLOBAL PROPERTY GRANUM_HEADERS)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.c$")
  set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${wrapper} ${headers})
endfunction()

# Writes <name>.inc, the bytes of a text file, for the braces of a char array.
function(granum_embed_text path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  cmake_path(GET path FILENAME name)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}\n")
endfunction()
