/* Stands in for the C library's allocator. Only what libgranum asks for, itself or through the C library, can fail. */
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/failures/injection.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

enum { MOST_FRAMES = 12, MOST_BLOCKS = 1 << 12, ALIGNMENT = 16 };

injection injected = {.calls_to_spare = -1};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MOST_BLOCKS];
static int block_count;

bool should_fail(void) {
  if (!injected.is_on) return false;
  if (injected.has_struck) return injected.persists;
  if (__atomic_fetch_sub(&injected.calls_to_spare, 1, __ATOMIC_RELAXED) != 0) return false;
  return injected.has_struck = true;
}

void count_held(int change) { __atomic_fetch_add(&injected.held, change, __ATOMIC_RELAXED); }

typedef struct library {
  const char *name;
  uintptr_t begin, end;
} library;
static library libc = {.name = "/libc.so"}, libgranum = {.name = "/libgranum.so"};

static int locate(struct dl_phdr_info *object, size_t bytes, void *context) {
  (void)bytes;
  library *sought = context;
  if (!strstr(object->dlpi_name, sought->name)) return 0;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD) sought->end = object->dlpi_addr + segment->p_vaddr + segment->p_memsz;
  sought->begin = object->dlpi_addr;
  return 1;
}

static __attribute__((constructor)) void survey_libraries(void) {
  void *frame = NULL;
  backtrace(&frame, 1); /* the first call loads the unwinder */
  dl_iterate_phdr(locate, &libc);
  dl_iterate_phdr(locate, &libgranum);
}

static bool is_in(const void *address, library code) { return (uintptr_t)address - code.begin < code.end - code.begin; }

static bool is_for_granum(const void *caller) {
  static _Thread_local bool is_unwinding;
  if (is_unwinding) return false;
  if (!is_in(caller, libc)) return is_in(caller, libgranum);
  void *frames[MOST_FRAMES];
  is_unwinding = true;
  const int depth = backtrace(frames, MOST_FRAMES);
  is_unwinding = false;
  int f = 0;
  while (f < depth && frames[f] != caller) f++;
  while (f < depth && is_in(frames[f], libc)) f++;
  return f < depth && is_in(frames[f], libgranum);
}

static void *allocate(size_t alignment, size_t bytes, const void *caller) {
  if (!injected.is_on || !is_for_granum(caller)) return __libc_memalign(alignment, bytes);
  if (should_fail()) {
    errno = ENOMEM;
    return NULL;
  }
  void *block = __libc_memalign(alignment, bytes);
  pthread_mutex_lock(&lock);
  if (block_count == MOST_BLOCKS) abort();
  blocks[block_count++] = block;
  pthread_mutex_unlock(&lock);
  count_held(1);
  return block;
}

void free(void *block) {
  pthread_mutex_lock(&lock);
  for (int b = 0; b < block_count; b++) {
    if (blocks[b] != block) continue;
    blocks[b] = blocks[--block_count];
    count_held(-1);
  }
  pthread_mutex_unlock(&lock);
  __libc_free(block);
}

void *malloc(size_t bytes) { return allocate(ALIGNMENT, bytes, __builtin_return_address(0)); }
void *aligned_alloc(size_t alignment, size_t bytes) { return allocate(alignment, bytes, __builtin_return_address(0)); }

int posix_memalign(void **block, size_t alignment, size_t bytes) {
  *block = allocate(alignment, bytes, __builtin_return_address(0));
  return *block ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t bytes) {
  void *block = allocate(ALIGNMENT, count * bytes, __builtin_return_address(0));
  return block ? memset(block, 0, count * bytes) : NULL;
}

void *realloc(void *old, size_t bytes) {
  void *block = allocate(ALIGNMENT, bytes, __builtin_return_address(0));
  if (!block || !old) return block;
  const size_t old_bytes = malloc_usable_size(old);
  memcpy(block, old, old_bytes < bytes ? old_bytes : bytes);
  free(old);
  return block;
}

void *mmap(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  if (injected.is_on && is_for_granum(__builtin_return_address(0)) && should_fail()) {
    errno = ENOMEM;
    return MAP_FAILED;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): system calls return integers
  return (void *)syscall(SYS_mmap, address, bytes, protection, flags, descriptor, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
