#include "tools/cc/diagnostics.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/cc/process.h"

/* Older compilers only warn of this, and then fail on what follows from it. */
#define UNKNOWN_OPERATOR "(declaration of|undeclared) function 'gn_(identity|join)_"

/* `signs` is a regular expression, for an error together with its notes. */
static const struct slip {
  const char *signs, *hint;
  bool spoils_the_rest;
} slips[] = {
    {"GN_ASK_|GN_CLAUSE_",
     "a clause of this kernel is misspelt, or has the wrong number of arguments; the usual ones are value(T, name), "
     "view(T, rank, name) and reduce(op, T, name)",
     true},
    {"(unknown type name|undeclared identifier) 'gn_(const_)?view_",
     "a view's rank is a literal from 1 to 8, and a new element type needs GN_DECLARE_VIEWS(T) or "
     "GN_DECLARE_VIEW_ALIAS(name, T)",
     true},
    {UNKNOWN_OPERATOR,
     "the operators are sum, prod, min, max, land, lor, band, bor, minloc, maxloc, and those from GN_DECLARE_REDUCER",
     true},
    {"_gn_body'.*' undeclared|undeclared identifier",
     "a kernel's body does not see its caller's variables; each needs a clause, such as value(T, name) or "
     "view(T, rank, name)",
     false},
};

/* An error, and the notes that follow it. */
typedef struct error {
  const char *function, *place, *text;
} error;

list diagnostic_options(void) {
  /* Before gcc 14 these are warnings, and a result of the wrong type in a launch would corrupt memory. */
  list options = {0};
  list_add(&options, "-Werror=incompatible-pointer-types");
  list_add(&options, "-Werror=int-conversion");
  if (isatty(STDERR_FILENO)) list_add(&options, "-fdiagnostics-color=always"); /* its messages go through a pipe */
  return options;
}

static bool matches(const char *pattern, const char *text, size_t count, regmatch_t *groups) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) die("out of memory");
  const bool is_found = regexec(&compiled, text, count, groups, 0) == 0;
  regfree(&compiled);
  return is_found;
}

static list read_errors(char *messages) {
  list errors = {0};
  error *current = NULL;
  const char *function = "";
  regmatch_t groups[2];
  for (const char *line; (line = strsep(&messages, "\n"));) {
    if (strstr(line, ": In function ") || strstr(line, ": At top level")) function = line;
    if (current && strstr(line, " note: ")) {
      current->text = format_text("%s%s\n", current->text, line);
    } else if (strstr(line, " error: ") || matches(UNKNOWN_OPERATOR, line, 0, NULL)) {
      const bool has_line = matches("^(.*:[0-9]+):[0-9]+: (fatal error|error|warning): ", line, 2, groups);
      current = NEW(error);
      *current =
          (error){function, has_line ? copy_text(line, (size_t)groups[1].rm_eo) : NULL, format_text("%s\n", line)};
      list_add(&errors, current);
    } else if (strstr(line, " warning: ")) {
      current = NULL;
    }
  }
  return errors;
}

/* With view types as the user spells them, and without the notes that point into Granum's headers. */
static void print_error(const error *found) {
  char *rest = format_text("%s", found->text);
  regmatch_t at[4];
  for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
    if (strstr(line, " note: ") && strstr(line, "/include/granum/")) continue;
    for (; matches("'gn_(const_)?view_([A-Za-z0-9_]+)_([1-8])'( \\(aka [^)]*\\))?", line, 4, at); line += at[0].rm_eo)
      fprintf(stderr, "%.*s'GN_%sVIEW(%.*s, %c)'", (int)at[0].rm_so, line, at[1].rm_so < 0 ? "" : "CONST_",
              (int)(at[2].rm_eo - at[2].rm_so), line + at[2].rm_so, line[at[3].rm_so]);
    fprintf(stderr, "%s\n", line);
  }
}

static void print_errors(const list *errors) {
  const char *last_place = "";
  for (size_t e = 0; e < errors->count; e++) {
    const error *found = errors->items[e];
    if (found->place && same_text(found->place, last_place)) continue;
    print_error(found);
    if (!found->place) continue;
    last_place = found->place;
    for (const struct slip *slip = slips; slip < slips + sizeof slips / sizeof *slips; slip++) {
      if (!matches(slip->signs, format_text("%s %s", found->function, found->text), 0, NULL)) continue;
      fprintf(stderr, "%s: note: %s\n", found->place, slip->hint);
      if (slip->spoils_the_rest) return;
    }
  }
}

static bool is_clang(const command_line *line) {
  list command = command_with(line, 0);
  list_add_words(&command, "-E -dM -xc /dev/null");
  const char *macros = run_for_output(&command, true);
  return macros && strstr(macros, "__clang__");
}

void exit_if_host_rejects(const command_line *line, const list *command) {
  list check = {0};
  list_add_words(&check, "env LC_ALL=C");
  const list options = diagnostic_options(), with_options = with_defaults(line, command, &options);
  list_extend(&check, &with_options);
  list_add_words(&check, "-fsyntax-only -Wno-error -fdiagnostics-color=never");
  list_add_words(&check,
                 is_clang(line) ? "-fno-caret-diagnostics" : "-fno-diagnostics-show-caret -ftrack-macro-expansion=0");
  char *messages = NULL;
  const int status = run_for_messages(&check, &messages);
  const list errors = read_errors(messages);
  if (status == 0 || errors.count == 0) return;
  print_errors(&errors);
  exit(status);
}
