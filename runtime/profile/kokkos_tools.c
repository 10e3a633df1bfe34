/* KOKKOS_TOOLS_LIBS: a library with the C interface of Kokkos Tools. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "runtime/errors.h"
#include "runtime/profile/listener.h"
#include "runtime/settings.h"
#include "runtime/streams.h"

enum { INTERFACE_VERSION = 20240906, MAX_ARGUMENTS = 256 };

typedef struct space_handle {
  char name[64];
} space_handle;

typedef struct tool_settings {
  bool requires_fences, reserved[255];
} tool_settings;

typedef struct tool_services {
  void (*fence)(uint32_t device), (*reserved[31])(void);
} tool_services;

/* X(name, parameters); a tool may leave out any of them. */
#define CALLBACKS(X)                                                                                        \
  X(init_library, (int sequence, uint64_t version, uint32_t devices, void *records))                        \
  X(request_tool_settings, (uint32_t count, tool_settings * settings))                                      \
  X(provide_tool_programming_interface, (uint32_t count, tool_services services))                           \
  X(parse_args, (int count, char **words))                                                                  \
  X(begin_parallel_for, (const char *name, uint32_t device, uint64_t *id))                                  \
  X(begin_parallel_reduce, (const char *name, uint32_t device, uint64_t *id))                               \
  X(begin_parallel_scan, (const char *name, uint32_t device, uint64_t *id))                                 \
  X(end_parallel_for, (uint64_t id))                                                                        \
  X(end_parallel_reduce, (uint64_t id))                                                                     \
  X(end_parallel_scan, (uint64_t id))                                                                       \
  X(push_profile_region, (const char *name))                                                                \
  X(pop_profile_region, (void))                                                                             \
  X(allocate_data, (space_handle space, const char *label, const void *data, uint64_t bytes))               \
  X(deallocate_data, (space_handle space, const char *label, const void *data, uint64_t bytes))             \
  X(begin_deep_copy, (space_handle to_space, const char *to_label, const void *to, space_handle from_space, \
                      const char *from_label, const void *from, uint64_t bytes))                            \
  X(end_deep_copy, (void))                                                                                  \
  X(finalize_library, (void))

#define MEMBER(name, parameters) void(*name) parameters;
#define LOOK_UP(name, parameters) look_up(library, "kokkosp_" #name, &tool.name);
#define CALL(name, ...) (tool.name ? tool.name(__VA_ARGS__) : (void)0)

static struct { CALLBACKS(MEMBER) } tool;

/* What Kokkos calls each backend. Tools stop at a name that they do not know, so `check` passes for the host. */
static const struct naming {
  const char *backend;
  uint32_t device_type;
  space_handle spaces[GN_SPACES];
} namings[] = {{"openmp", 1, {{"Host"}, {"Host"}, {"Host"}}},
               {"cuda", 2, {{"Cuda"}, {"Host"}, {"CudaHostPinned"}}},
               {"hip", 3, {{"HIP"}, {"Host"}, {"HIPHostPinned"}}},
               {NULL, 0, {{"Host"}, {"Host"}, {"Host"}}}};

static const struct naming *naming = namings;
static uint32_t host_id, gpu_id;

static uint32_t device_id(uint32_t type, int device) { return type << 24 | (uint32_t)device << 17 | 1; }

static void begin(gn_interval *interval) {
  const uint32_t device = interval->is_on_gpu ? gpu_id : host_id;
  const gn_copy_side *to = &interval->to, *from = &interval->from;
  switch (interval->activity) {
    case GN_REGION: CALL(push_profile_region, interval->name); break;
    case GN_LOOP: CALL(begin_parallel_for, interval->name, device, &interval->tool_id); break;
    case GN_REDUCTION: CALL(begin_parallel_reduce, interval->name, device, &interval->tool_id); break;
    case GN_SCAN: CALL(begin_parallel_scan, interval->name, device, &interval->tool_id); break;
    case GN_COPY:
      CALL(begin_deep_copy, naming->spaces[to->space], to->label, to->data, naming->spaces[from->space], from->label,
           from->data, interval->bytes);
      break;
    default: break;
  }
}

static void end(const gn_interval *interval) {
  switch (interval->activity) {
    case GN_REGION: CALL(pop_profile_region, ); break;
    case GN_LOOP: CALL(end_parallel_for, interval->tool_id); break;
    case GN_REDUCTION: CALL(end_parallel_reduce, interval->tool_id); break;
    case GN_SCAN: CALL(end_parallel_scan, interval->tool_id); break;
    case GN_COPY: CALL(end_deep_copy, ); break;
    default: break;
  }
}

static void note_memory(const gn_memory_change *change) {
  __typeof__(tool.allocate_data) callback = change->is_allocated ? tool.allocate_data : tool.deallocate_data;
  if (callback) callback(naming->spaces[change->space], change->label, change->data, change->bytes);
}

static void close_tool(void) { CALL(finalize_library, ); }

/* A tool cannot be told of a kernel's fault, so the error handler is. */
static void fence(uint32_t device) {
  (void)device;
  gn_report(gn_streams_finish_all());
}

static void look_up(void *library, const char *name, void *pointer) {
  void *address = dlsym(library, name);
  memcpy(pointer, &address, sizeof address);
}

static void pass_arguments(void) {
  static char text[PATH_MAX], *words[MAX_ARGUMENTS + 1]; /* the tool may keep them */
  if (!gn_read_text("KOKKOS_TOOLS_ARGS", text)) return;
  int count = 0;
  words[count++] = program_invocation_name;
  for (char *rest = text, *word; count < MAX_ARGUMENTS && (word = strsep(&rest, " \t"));)
    if (*word) words[count++] = word;
  CALL(parse_args, count, words);
}

static gn_status open_tool(const gn_runtime *runtime, gn_interest *interest) {
  char files[PATH_MAX], by_older_name[PATH_MAX];
  const bool has_older_name = gn_read_text("KOKKOS_PROFILE_LIBRARY", by_older_name);
  if (gn_read_text("KOKKOS_TOOLS_LIBS", files) && has_older_name && strcmp(files, by_older_name) != 0)
    return gn_fail(GN_ERROR_ARGUMENT, "KOKKOS_TOOLS_LIBS and KOKKOS_PROFILE_LIBRARY differ; set only the first");
  char *first = has_older_name ? by_older_name : files;
  first[strcspn(first, ";")] = '\0'; /* a filter or sampler reads the list too, and loads the next one itself */
  if (!*first) return GN_OK;
  void *library = dlopen(first, RTLD_NOW | RTLD_GLOBAL);
  if (!library) {
    fprintf(stderr, "granum: warning: going on without the tool in KOKKOS_TOOLS_LIBS: %s\n", dlerror());
    return GN_OK;
  }
  CALLBACKS(LOOK_UP)

  while (naming->backend && strcmp(naming->backend, runtime->backend->name) != 0) naming++;
  host_id = device_id(runtime->backend->is_serial ? 0 : namings->device_type, 0);
  gpu_id = device_id(naming->device_type, gn_runtime_has_real_gpu(runtime) ? runtime->gpu->ordinal : 0);

  tool_settings settings = {.requires_fences = true};
  CALL(init_library, 0, INTERFACE_VERSION, 0, NULL);
  CALL(request_tool_settings, 1, &settings);
  CALL(provide_tool_programming_interface, 1, (tool_services){.fence = fence});
  pass_arguments();
  *interest = settings.requires_fences ? GN_LISTENS_TO_FINISHED_WORK : GN_LISTENS;
  return GN_OK;
}

const gn_listener gn_kokkos_listener = {open_tool, begin, end, note_memory, close_tool};
