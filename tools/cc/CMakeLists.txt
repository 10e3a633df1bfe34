add_executable(granum-cc arena.c command_line.c depfile.c diagnostics.c embed.c gpu_trial.c main.c process.c
                         slips.c support.c temporary.c
                         front/calls.c front/constants.c front/declarations.c front/declarators.c front/expressions.c
                         front/initializers.c front/lexer.c front/library.c front/operands.c front/parser.c
                         front/reach.c front/reading.c front/render.c front/specifiers.c front/statements.c front/tags.c
                         front/traits.c front/translation.c front/types.c front/words.c)
target_include_directories(granum-cc PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(granum-cc PRIVATE _GNU_SOURCE GN_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(granum-cc PRIVATE granum_headers granum_vendors)
install(TARGETS granum-cc DESTINATION bin)
