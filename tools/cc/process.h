/* Running the compiler, and the temporary files that it is given. */
#ifndef CC_PROCESS_H
#define CC_PROCESS_H

#include "tools/cc/support.h"

/* Returns an exit status. */
int run(const list *command);

/* Its standard output, or NULL if it failed. Its messages are dropped if `is_quiet`. */
char *run_for_output(const list *command, bool is_quiet);

/* A new path in a private folder that is removed at exit. */
const char *temporary_path(const char *suffix);
bool is_temporary_path(const char *text);

/* The folder above the one that holds this program. */
const char *installation_prefix(void);

#endif
