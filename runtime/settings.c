#include "runtime/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "runtime/errors.h"

const char *gn_skip_spaces(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  return text;
}

bool gn_is_word_in_any_case(const char *text, size_t length, const char *word) {
  return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

gn_status gn_read_switch(const char *variable, bool *is_on) {
  static const char *const words[] = {"0", "1", "off", "on", "false", "true", "no", "yes", ""};
  const char *setting = getenv(variable), *word = gn_skip_spaces(setting ? setting : "");
  const size_t length = strcspn(word, " \t\r\n");
  for (size_t w = 0; w < sizeof words / sizeof *words && !*gn_skip_spaces(word + length); w++) {
    *is_on = w % 2;
    if (gn_is_word_in_any_case(word, length, words[w])) return GN_OK;
  }
  return gn_fail(GN_ERROR_ARGUMENT, "%s=%s: choose 1 or 0", variable, setting);
}
