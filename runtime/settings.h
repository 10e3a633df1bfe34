/* Reading environment variables as people type them: in any letter case, with spaces or a carriage return around. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <granum/errors.h>

const char *gn_skip_spaces(const char *text);
bool gn_is_word_in_any_case(const char *text, size_t length, const char *word);

/* Off unless the variable is 1, on, true or yes. Anything but those and their opposites is an error. */
gn_status gn_read_switch(const char *variable, bool *is_on);

#endif
