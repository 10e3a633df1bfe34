/* What job launchers tell a process through its environment. */
#ifndef RUNTIME_RANKS_H
#define RUNTIME_RANKS_H

#include <granum/ranks.h>

/* Returns the launcher's name. With none it returns NULL, and the process is rank 0 of 1. */
const char *gn_read_ranks(gn_ranks *ranks);

#endif
