#include "runtime/check/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

gn_bytes gn_read_and_close(int descriptor) {
  gn_bytes contents = {0};
  FILE *from = descriptor < 0 ? NULL : fdopen(descriptor, "r");
  FILE *to = from ? gn_text_open(&contents) : NULL;
  char block[BUFSIZ];
  for (size_t count; to && (count = fread(block, 1, sizeof block, from)) > 0;) fwrite(block, 1, count, to);
  gn_text_close(to, &contents);
  if (from)
    fclose(from);
  else if (descriptor >= 0)
    close(descriptor);
  return contents;
}

bool gn_run_command(const char *const *words, char **output) {
  int ends[2];
  pid_t child = 0;
  int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
  if (!error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    *output = gn_read_and_close(ends[0]).data;
    if (error) free(*output);
  }
  if (error) {
    *output = strdup(strerror(error));
    return false;
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0 && *output;
}

bool gn_write_temporary(const void *data, size_t size, char path[PATH_MAX]) {
  const char *folder = getenv("TMPDIR");
  snprintf(path, PATH_MAX, "%s/granum-check-XXXXXX", folder && *folder ? folder : P_tmpdir);
  const int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_written = write(descriptor, data, size) == (ssize_t)size;
  if (close(descriptor) == 0 && is_written) return true;
  unlink(path);
  return false;
}
