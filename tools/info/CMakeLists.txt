add_executable(granum-info main.c)
target_link_libraries(granum-info PRIVATE granum granum_internals)
install(TARGETS granum-info DESTINATION bin)
