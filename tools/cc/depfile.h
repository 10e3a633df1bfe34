/* Depfiles must not name granum-cc's temporary header, or make would rebuild for ever. */
#ifndef CC_DEPFILE_H
#define CC_DEPFILE_H

#include "tools/cc/command_line.h"

/* Adds the options that put the depfile where the compiler would have, with the same target, whatever the output of
 * `command` is. Returns its path, or NULL if none was asked for. */
const char *direct_depfile(list *command, const command_line *line, const char *source);

void remove_temporary_paths(const char *depfile);

#endif
