#include "tools/cc/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED_STATUS = 128, OPEN_FOLDERS = 4 };

#define HEADER_SUFFIX ".granum.h"

static char *temporary_folder, *header_beside_object;

static pid_t start(const list *command, const posix_spawn_file_actions_t *actions) {
  pid_t child = 0;
  char **words = (char **)command->items;
  const int error = posix_spawnp(&child, words[0], actions, NULL, words, environ);
  if (error) die("cannot run the compiler '%s': %s; name another with --cc or GRANUM_CC", words[0], strerror(error));
  return child;
}

static int finish(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) die("lost the compiler: %s", strerror(errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED_STATUS + WTERMSIG(status);
}

int run(const list *command) { return finish(start(command, NULL)); }

static int run_and_read(const list *command, int descriptor, bool is_quiet, char **text) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) die("cannot make a pipe: %s", strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], descriptor);
  if (is_quiet) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const pid_t child = start(command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  *text = read_all(fdopen(ends[0], "r"));
  return finish(child);
}

char *run_for_output(const list *command, bool is_quiet) {
  char *output = NULL;
  return run_and_read(command, STDOUT_FILENO, is_quiet, &output) == 0 ? output : NULL;
}

int run_for_messages(const list *command, char **messages) {
  return run_and_read(command, STDERR_FILENO, false, messages);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_temporary_folder(void) { nftw(temporary_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

const char *temporary_path(const char *suffix) {
  static int count;
  if (!temporary_folder) {
    const char *root = getenv("TMPDIR");
    temporary_folder = format_text("%s/granum-cc-XXXXXX", root && *root ? root : P_tmpdir);
    if (!mkdtemp(temporary_folder)) die("cannot make the temporary folder %s: %s", temporary_folder, strerror(errno));
    atexit(remove_temporary_folder);
  }
  return format_text("%s/%d%s", temporary_folder, count++, suffix);
}

static void remove_header(void) { remove(header_beside_object); }

const char *temporary_header_path(const char *object) {
  if (!object || !ends_with(object, ".o") || header_beside_object) return temporary_path(".h");
  header_beside_object = format_text("%s" HEADER_SUFFIX, object);
  atexit(remove_header);
  return header_beside_object;
}

bool is_temporary_path(const char *text) {
  return strstr(text, ".o" HEADER_SUFFIX) || (temporary_folder && strstr(text, strrchr(temporary_folder, '/') + 1));
}

const char *installation_prefix(void) {
  static const char *prefix;
  char path[PATH_MAX];
  if (!prefix && !realpath("/proc/self/exe", path))
    die("cannot find where granum-cc is installed: %s", strerror(errno));
  if (!prefix) prefix = format_text("%s", dirname(dirname(path)));
  return prefix;
}
