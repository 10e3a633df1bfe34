/* An entry is a header, the key and the image. The whole key is compared on loading, so its hash only names the file.
 */
#include "runtime/gpu/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/hash.h"

typedef struct header {
  uint64_t key_size, image_size, image_hash;
} header;

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool entry_path(gn_bytes key, char path[PATH_MAX]) {
  const char *root = setting("GRANUM_CACHE_DIR"), *below = "";
  if (!root && (root = setting("XDG_CACHE_HOME"))) below = "/granum";
  if (!root && (root = setting("HOME"))) below = "/.cache/granum";
  return root &&
         snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", root, below, gn_hash(key.data, key.size)) < PATH_MAX;
}

/* An image is code, so one that another user could have written is never loaded. */
static bool is_trusted(const struct stat *file) {
  return S_ISREG(file->st_mode) && (file->st_uid == geteuid() || file->st_uid == 0) &&
         !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static gn_bytes read_trusted_file(const char *path) {
  gn_bytes contents = {0};
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return contents;
  struct stat file;
  if (fstat(descriptor, &file) == 0 && is_trusted(&file)) contents.data = malloc((size_t)file.st_size + 1);
  if (contents.data && read(descriptor, contents.data, (size_t)file.st_size) == file.st_size)
    contents.size = (size_t)file.st_size;
  close(descriptor);
  return contents;
}

static bool holds_image_for(gn_bytes entry, gn_bytes key) {
  const size_t image_start = sizeof(header) + key.size;
  if (!entry.data || entry.size <= image_start) return false;
  const size_t image_size = entry.size - image_start;
  const header expected = {key.size, image_size, gn_hash(entry.data + image_start, image_size)};
  return memcmp(entry.data, &expected, sizeof expected) == 0 &&
         memcmp(entry.data + sizeof expected, key.data, key.size) == 0;
}

bool gn_cache_load(gn_bytes key, gn_bytes *image) {
  char path[PATH_MAX];
  if (!entry_path(key, path)) return false;
  const gn_bytes entry = read_trusted_file(path);
  if (!holds_image_for(entry, key)) {
    free(entry.data);
    return false;
  }
  image->size = entry.size - sizeof(header) - key.size;
  image->data = memmove(entry.data, entry.data + sizeof(header) + key.size, image->size);
  return true;
}

static void make_parent_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

static bool write_all(int descriptor, const void *data, size_t size) {
  return write(descriptor, data, size) == (ssize_t)size;
}

void gn_cache_store(gn_bytes key, gn_bytes image) {
  char path[PATH_MAX], temporary[PATH_MAX];
  if (!entry_path(key, path) || snprintf(temporary, sizeof temporary, "%s.XXXXXX", path) >= PATH_MAX) return;
  make_parent_folders(path);
  const int descriptor = mkostemp(temporary, O_CLOEXEC);
  if (descriptor < 0) return;

  const header head = {key.size, image.size, gn_hash(image.data, image.size)};
  const bool is_written = write_all(descriptor, &head, sizeof head) && write_all(descriptor, key.data, key.size) &&
                          write_all(descriptor, image.data, image.size);
  if (close(descriptor) != 0 || !is_written || rename(temporary, path) != 0) unlink(temporary);
}
