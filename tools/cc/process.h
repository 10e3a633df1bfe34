/* Running the compiler, and the temporary files that it is given. */
#ifndef CC_PROCESS_H
#define CC_PROCESS_H

#include "tools/cc/support.h"

/* Returns an exit status. */
int run(const list *command);

/* Its standard output, or NULL if it failed. Its messages are dropped if `is_quiet`. */
char *run_for_output(const list *command, bool is_quiet);

/* Returns an exit status, and what it wrote to standard error. */
int run_for_messages(const list *command, char **messages);

/* A new path in a private folder that is removed at exit. */
const char *temporary_path(const char *suffix);

/* For a header that lasts until exit. Beside the object, if there is one, it has the same path in every build, which a
 * compiler cache needs. */
const char *temporary_header_path(const char *object);
bool is_temporary_path(const char *text);

/* The folder above the one that holds this program. */
const char *installation_prefix(void);

#endif
