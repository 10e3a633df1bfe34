/* The backend, its streams and its memory. The runtime starts on first use and cleans up at exit. */
#ifndef GRANUM_RUNTIME_H
#define GRANUM_RUNTIME_H

#include <granum/errors.h>

/* Starts the backend that GRANUM_BACKEND names, to pay for that now. Fails with GN_ERROR_BACKEND. */
GN_API gn_status gn_initialize(void);

/* Waits for all work and returns cached memory. Views may be freed afterwards, and any call starts the runtime anew. */
GN_API gn_status gn_finalize(void);

/* "serial", "openmp", "cuda", "hip" or "check"; "none" if the backend could not start. */
GN_API const char *gn_backend_name(void);

/* Whether kernels run on a GPU, or as if on one, in memory that host code cannot touch. */
GN_API bool gn_backend_is_gpu(void);

/* The number that CUDA or HIP knows this process's GPU by; -1 on the other backends. */
GN_API int gn_device(void);

/* How many threads the backend runs at once. */
GN_API int gn_concurrency(void);

/* Waits for every stream, and reports any fault in the kernels that they ran. */
GN_API gn_status gn_fence(void);

typedef enum gn_space {
  GN_BACKEND_SPACE = 0, /* the backend's own memory */
  GN_HOST,
  GN_PINNED /* host memory that a GPU can also reach, and copies to and from at full speed */
} gn_space;

/* Work on one stream runs in order; different streams may overlap. NULL is the default stream. */
typedef struct gn_stream_state *gn_stream;

typedef struct gn_stream_options {
  gn_stream *created;
  gn_space space; /* GN_HOST runs the stream's kernels on the CPU, whatever the backend */
} gn_stream_options;

/* gn_stream_create(&stream, options...). The stream starts after the work already on the default stream. */
#define gn_stream_create(...) gn_stream_create_with((gn_stream_options){.created = __VA_ARGS__})
GN_API gn_status gn_stream_create_with(gn_stream_options options);
GN_API gn_status gn_stream_fence(gn_stream stream);

/* A stream over a cudaStream_t or hipStream_t of this process's GPU, which must outlive it. NULL is the vendor's
 * default stream; on the other backends nothing else is accepted. */
GN_API gn_status gn_stream_wrap(gn_stream *stream, void *native);

/* The cudaStream_t or hipStream_t, for other libraries to queue work on. NULL on the other backends. */
GN_API void *gn_stream_native(gn_stream stream);

/* Waits for the stream first. */
GN_API gn_status gn_stream_destroy(gn_stream *stream);

/* A point in a stream. */
typedef struct gn_event_state *gn_event;

/* Marks the work now on `stream`. `*event` is NULL for a new event, or an earlier one to move. */
GN_API gn_status gn_event_record(gn_event *event, gn_stream stream);

/* Later work on `stream` starts after the event. */
GN_API gn_status gn_stream_wait(gn_stream stream, gn_event event);

/* The host waits for the event. */
GN_API gn_status gn_event_fence(gn_event event);
GN_API gn_status gn_event_destroy(gn_event *event);

/* Names a stretch of the calling thread's work, for GRANUM_PROFILE, traces, NVTX and Kokkos Tools. Regions nest. */
GN_API gn_status gn_push_region(const char *name);
GN_API gn_status gn_pop_region(void);

#endif
