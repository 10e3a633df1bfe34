/* The vendor's copy moves pageable memory through a pinned buffer on one thread, at a fifth of the bus's speed. Here
 * all the threads fill or empty one half of the stream's buffer while the other half crosses. */
#include "views/bus.h"

#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/streams.h"

enum { LEAST_PIECE_BYTES = 512 << 10, MOST_PIECE_BYTES = 32 << 20, AIMED_PIECES = 4 };

typedef struct crossing {
  char *to;
  const char *from;
  size_t bytes, piece_bytes, pieces;
  gn_stream gpu;
} crossing;

static size_t bytes_of(const crossing *of, size_t piece) {
  const size_t left = of->bytes - piece * of->piece_bytes;
  return left < of->piece_bytes ? left : of->piece_bytes;
}

static char *half_for(const crossing *of, size_t piece) { return of->gpu->results.data + piece % 2 * of->piece_bytes; }

static gn_status queue_copy(const crossing *of, char *to, const char *from, size_t bytes) {
  return gn_stream_queued(of->gpu, of->gpu->gpu->driver->copy(to, from, bytes, of->gpu->native), "copying");
}

static gn_status send_pieces(const crossing *of) {
  for (size_t piece = 0; piece < of->pieces; piece++) {
    const size_t start = piece * of->piece_bytes;
    GN_TRY(gn_copy_on_host(half_for(of, piece), of->from + start, bytes_of(of, piece), true));
    GN_TRY(gn_stream_drain(of->gpu));
    GN_TRY(queue_copy(of, of->to + start, half_for(of, piece), bytes_of(of, piece)));
  }
  return gn_stream_drain(of->gpu);
}

static gn_status receive_pieces(const crossing *of) {
  const bool bypasses_cache = gn_outgrows_cache((gn_index)of->bytes);
  GN_TRY(queue_copy(of, half_for(of, 0), of->from, bytes_of(of, 0)));
  for (size_t piece = 0; piece < of->pieces; piece++) {
    const size_t start = piece * of->piece_bytes, next = piece + 1;
    GN_TRY(gn_stream_drain(of->gpu));
    if (next < of->pieces)
      GN_TRY(queue_copy(of, half_for(of, next), of->from + start + of->piece_bytes, bytes_of(of, next)));
    GN_TRY(gn_copy_on_host(of->to + start, half_for(of, piece), bytes_of(of, piece), bypasses_cache));
  }
  return GN_OK;
}

static gn_status cross_in_pieces(const crossing *of, bool is_to_host) {
  GN_TRY(gn_stream_drain(of->gpu));
  GN_TRY(gn_stream_reserve(of->gpu, 0, 2 * of->piece_bytes));
  return is_to_host ? receive_pieces(of) : send_pieces(of);
}

gn_status gn_cross_bus(char *to, const char *from, size_t bytes, bool is_to_host, gn_stream gpu) {
  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  if (bytes < 2 * (size_t)LEAST_PIECE_BYTES || runtime->host_threads == 1) return gn_memory_copy(to, from, bytes, gpu);
  crossing of = {to, from, bytes, LEAST_PIECE_BYTES, 0, gpu};
  while (of.piece_bytes < MOST_PIECE_BYTES && of.piece_bytes * AIMED_PIECES < bytes) of.piece_bytes *= 2;
  of.pieces = (bytes - 1) / of.piece_bytes + 1;
  gn_stream_lock(gpu);
  const gn_status status = cross_in_pieces(&of, is_to_host);
  gn_stream_unlock(gpu);
  return status;
}
