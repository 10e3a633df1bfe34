/* Something that hears about intervals and memory. It gets one call at a time. */
#ifndef RUNTIME_PROFILE_LISTENER_H
#define RUNTIME_PROFILE_LISTENER_H

#include "runtime/profile/profile.h"

enum { GN_SPACES = GN_PINNED + 1 };

/* On a CPU backend all memory counts as GN_HOST, so GN_BACKEND_SPACE is always a GPU's. */
typedef struct gn_memory_change {
  const void *data;
  const char *label;
  gn_space space;
  bool is_allocated;
  size_t bytes, bytes_in_space; /* the second after the change */
} gn_memory_change;

typedef enum gn_interest { GN_NOT_LISTENING, GN_LISTENS, GN_LISTENS_TO_FINISHED_WORK } gn_interest;

typedef struct gn_listener {
  gn_status (*open)(const gn_runtime *runtime, gn_interest *interest);
  void (*begin)(gn_interval *interval); /* optional */
  void (*end)(const gn_interval *interval);
  void (*note_memory)(const gn_memory_change *change);
  void (*close)(void);
} gn_listener;

extern const gn_listener gn_summary_listener, gn_trace_listener, gn_kokkos_listener;

const char *gn_activity_name(gn_activity activity);
const char *gn_space_name(gn_space space);

#endif
