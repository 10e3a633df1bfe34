add_executable(granum-info main.c)
target_link_libraries(granum-info PRIVATE granum)
install(TARGETS granum-info DESTINATION bin)
