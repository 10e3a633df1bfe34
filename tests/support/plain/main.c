/* Runs each test in a process of its own. */
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#include "criterion/criterion.h"

const plain_test *plain_tests;

void plain_end(int status, const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(status);
}

int main(void) {
  int failures = !plain_tests;
  for (const plain_test *test = plain_tests; test; test = test->next) {
    const pid_t child = fork();
    if (child == 0) {
      test->run();
      return EXIT_SUCCESS;
    }
    int status = -1;
    waitpid(child, &status, 0);
    const bool is_skipped = WIFEXITED(status) && WEXITSTATUS(status) == PLAIN_SKIPPED;
    fprintf(stderr, "%s: %s\n", test->name, is_skipped ? "skipped" : status ? "FAILED" : "passed");
    failures += status && !is_skipped;
  }
  return failures != 0;
}
