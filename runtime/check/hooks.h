/* How a checked kernel calls back into the runtime. This text also heads each kernel, so it includes nothing. */
#ifndef RUNTIME_CHECK_HOOKS_H
#define RUNTIME_CHECK_HOOKS_H

enum { GN_READS = 0, GN_WRITES = 1, GN_IS_ATOMIC = 2 };

typedef enum gn_exchange { GN_LANES_SYNC, GN_LANES_SHUFFLE, GN_LANES_BALLOT } gn_exchange;

typedef struct gn_check_hooks {
  /* The lane that is running. Accesses to its own stack need no hook. */
  unsigned long stack_begin, stack_bytes;
  int thread, block, blocks;
  char *shared_memory;
  void *slots[3];

  void (*access)(const void *address, unsigned long bytes, int kind, const void *instruction);
  void (*move)(void *to, const void *from, unsigned long bytes);
  void (*fill)(void *to, int value, unsigned long bytes);

  unsigned long (*exchange)(gn_exchange kind, unsigned long lanes, unsigned word, int source_lane);
  unsigned long (*active_lanes)(const void *instruction);
  void (*sync_block)(void);
  void (*fence)(void);
  void (*let_others_run)(void);
  void (*stop)(void);
  void (*fail_assertion)(const char *condition, const char *file, int line);

  void (*begin_iteration)(int rank, const long *indices);
  void (*begin_team)(long league_rank, int team_size, int vector_length);
  void (*end_work)(void);
  void (*name_collective)(int line);
  void *(*guard_scratch)(void *piece, unsigned long bytes);
} gn_check_hooks;

typedef void gn_checked_entry(gn_check_hooks *hooks, void **parameters);

#endif
