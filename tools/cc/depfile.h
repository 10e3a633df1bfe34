/* A depfile names what either pass over a source reads, but not granum-cc's temporary header, for which make would
 * rebuild for ever. */
#ifndef CC_DEPFILE_H
#define CC_DEPFILE_H

#include "tools/cc/command_line.h"

/* Adds the options that put the depfile where the compiler would have, with the same target, whatever the output of
 * `command` is. Returns its path, or NULL if none was asked for. */
const char *direct_depfile(list *command, const command_line *line, const char *source, bool writes_object);

/* `device_rules` is what the pass with GN_DEVICE wrote there earlier, or "". */
void finish_depfile(const char *depfile, const char *device_rules);

#endif
