#include "runtime/spare_memory.h"

#include <granum/base.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  LEAST_SPARE_BYTES = 2 << 20,
  LEAST_OFFERED_BYTES = 32 << 20, /* glibc too keeps smaller blocks from the system */
  ALL_SPARE_BYTES = 1 << 30,
  MOST_SPARES = 16,
  SIZE_OVER_SLACK = 16
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *spares[MOST_SPARES]; /* the oldest first */
static size_t spare_count, spare_bytes;

void gn_advise_on_pages(void *data, size_t bytes, int advice) {
  const size_t page = (size_t)getpagesize(), skipped = gn_align_up((uintptr_t)data, page) - (uintptr_t)data;
  madvise((char *)data + skipped, (bytes - skipped) & ~(page - 1), advice);
}

static void *withdraw(size_t place) {
  void *const data = spares[place];
  spare_bytes -= malloc_usable_size(data);
  memmove(spares + place, spares + place + 1, (--spare_count - place) * sizeof *spares);
  return data;
}

static void free_down_to(size_t bytes) {
  while (spare_bytes > bytes) free(withdraw(0));
}

void *gn_take_spare_memory(size_t bytes) {
  if (bytes < LEAST_SPARE_BYTES) return NULL;
  void *found = NULL;
  pthread_mutex_lock(&lock);
  for (size_t place = spare_count; !found && place-- > 0;) {
    const size_t size = malloc_usable_size(spares[place]);
    if (size >= bytes && size - bytes <= bytes / SIZE_OVER_SLACK) found = withdraw(place);
  }
  if (!found) free_down_to(spare_bytes > bytes ? spare_bytes - bytes : 0);
  pthread_mutex_unlock(&lock);
  return found;
}

void gn_keep_or_free(void *data) {
  const size_t bytes = malloc_usable_size(data);
  if (bytes < LEAST_SPARE_BYTES || bytes > ALL_SPARE_BYTES) {
    free(data);
    return;
  }
  if (bytes >= LEAST_OFFERED_BYTES) gn_advise_on_pages(data, bytes, MADV_FREE); /* for the system, if it runs short */
  pthread_mutex_lock(&lock);
  if (spare_count == MOST_SPARES) free(withdraw(0));
  free_down_to(ALL_SPARE_BYTES - bytes);
  spares[spare_count++] = data;
  spare_bytes += bytes;
  pthread_mutex_unlock(&lock);
}

void gn_free_spare_memory(void) {
  pthread_mutex_lock(&lock);
  free_down_to(0);
  pthread_mutex_unlock(&lock);
}
