/* A C compiler's command line, sorted into the parts that granum-cc must treat differently. */
#ifndef CC_COMMAND_LINE_H
#define CC_COMMAND_LINE_H

#include "tools/cc/support.h"

typedef enum role {
  ROLE_OPTION = 1,
  ROLE_OUTPUT = 2,       /* -o */
  ROLE_STAGE = 4,        /* -c and its kin, and options that shape the output of one stage only */
  ROLE_DEPENDENCIES = 8, /* -MD and its kin */
  ROLE_LINKING = 16,
  ROLE_C_SOURCE = 32,
  ROLE_OTHER_SOURCE = 64,
  ROLE_OBJECT = 128,
  ROLE_ANY = 255
} role;

typedef struct argument {
  role role;
  const char *text, *value; /* `value` is the next word, for an option that takes one */
  const char *language;     /* the -x that applies to an input */
} argument;

typedef struct command_line {
  list launcher, compiler; /* their words */
  list arguments;
  const char *output, *depfile; /* as given */
  bool compiles, only_preprocesses, links, writes_depfile, names_target, contracts, wants_help, wants_version;
  const char *layout_option; /* one that changes types for the host alone */
  size_t source_count;
} command_line;

command_line parse_command_line(int count, char **given);

/* The compiler, and the arguments that have one of `roles`. */
list command_with(const command_line *line, unsigned roles);
void add_argument(list *command, const argument *added);

/* The command with `defaults` right after the compiler, where the user's options override them. */
list with_defaults(const command_line *line, const list *command, const list *defaults);

#endif
