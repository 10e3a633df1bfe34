# The headers that include MPI's and DLPack's are compiled by the user, so the library depends on neither.
add_library(granum_interop OBJECT halo_plan.c sharing.c)
target_link_libraries(granum_interop PRIVATE granum_internals)
