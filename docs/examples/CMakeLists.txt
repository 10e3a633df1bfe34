set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

set(granum_examples assembly matvec)
foreach(example IN LISTS granum_examples)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE granum m)
  granum_compile_kernels(${example})
endforeach()
set(granum_examples ${granum_examples} PARENT_SCOPE)
