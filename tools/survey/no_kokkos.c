/* Stands where kokkos.cpp would, in a build without Kokkos. */
#include "tools/survey/survey.h"

bool start_kokkos(GN_UNUSED const char *backend) { return false; }
void survey_kokkos(GN_UNUSED const setting *of) {}
void fence_kokkos(void) {}
void stop_kokkos(void) {}
