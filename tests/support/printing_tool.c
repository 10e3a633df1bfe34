/* A Kokkos tool that prints what it is told. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct space {
  char name[64];
} space;

typedef struct services {
  void (*fence)(uint32_t device), (*reserved[31])(void);
} services;

static uint64_t last_id;

void kokkosp_init_library(int sequence, uint64_t version, uint32_t devices, void *records) {
  printf("init %d %lu %u %s\n", sequence, version, devices, records ? "records" : "none");
}

void kokkosp_request_tool_settings(uint32_t count, bool *settings) { printf("settings %u %d\n", count, settings[0]); }

void kokkosp_provide_tool_programming_interface(uint32_t count, services given) {
  given.fence(0);
  printf("fenced %u\n", count);
}

void kokkosp_parse_args(int count, char **words) {
  for (int w = 1; w < count; w++) printf("argument <%s>\n", words[w]);
}

#define KERNEL(kind)                                                                                \
  void kokkosp_begin_parallel_##kind(const char *name, uint32_t device, uint64_t *id) {             \
    printf(#kind " %s on %u:%u as %lu\n", name, device >> 24, device >> 17 & 127, *id = ++last_id); \
  }                                                                                                 \
  void kokkosp_end_parallel_##kind(uint64_t id) { printf("end " #kind " %lu\n", id); }
KERNEL(for)
KERNEL(reduce)
KERNEL(scan)

#define MEMORY(action)                                                                             \
  void kokkosp_##action##_data(space where, const char *label, const void *data, uint64_t bytes) { \
    printf(#action " %s %s %lu\n", where.name, label, data ? bytes : 0);                           \
  }
MEMORY(allocate)
MEMORY(deallocate)

void kokkosp_begin_deep_copy(space to_space, const char *to_label, const void *to, space from_space,
                             const char *from_label, const void *from, uint64_t bytes) {
  printf("copy %s %s from %s %s %lu\n", to_space.name, to_label, from_space.name, from_label, to && from ? bytes : 0);
}

void kokkosp_end_deep_copy(void) { puts("end copy"); }
void kokkosp_push_profile_region(const char *name) { printf("push %s\n", name); }
void kokkosp_pop_profile_region(void) { puts("pop"); }
void kokkosp_finalize_library(void) { puts("finalize"); }
