/* What granum-cc embeds for each kernel. It precedes the user's first line, so it must include no libc header. */
#ifndef GRANUM_DEVICE_SOURCE_H
#define GRANUM_DEVICE_SOURCE_H

enum { GN_UNBOUNDED_TAKES = 1 << 20 };

typedef struct gn_device_source {
  const char *const *pieces; /* declarations to concatenate, ending in NULL; NULL if plain cc built the kernel */
  int scratch_takes;         /* most pieces of scratch that one run of the body takes */
  int scratch_alignment;     /* the strictest among them */
  int pointers; /* how many its parameters hold; -1 if it can reach memory in other ways, or signals other threads */
  unsigned only_read; /* a bit for each of the first 32 of those that the body cannot write through */
  _Bool is_light;     /* the body is short and has no loop */
  _Bool prints;
  _Bool uses_slots; /* see gn_target_slots */
  _Bool contracts;  /* a * b + c may be fused */
} gn_device_source;

/* The runtime's record of what a kernel has been compiled to. */
typedef struct gn_gpu_functions {
  void *tree;
  struct gn_gpu_function *latest;
} gn_gpu_functions;

#endif
