#ifndef BLAS_HANDLE_H
#define BLAS_HANDLE_H

#include <pthread.h>

#include "blas/job.h"

typedef struct gn_vendor gn_vendor;

struct gn_blas_state {
  gn_blas_settings settings;
  pthread_mutex_t lock; /* guards the rest, and is held while a vendor is called */
  /* For the host's streams and the GPU's. GN_BLAS_FASTEST opens each at its first large matrix. */
  gn_vendor *vendors[2];
  bool has_tried[2];
};

/* Who runs a call, and where. */
typedef struct gn_blas_venue {
  gn_blas_handle handle;
  gn_stream stream;
} gn_blas_venue;

/* Fills in the defaults. CBLAS runs on the host, and so first waits for a GPU's stream. */
gn_status gn_blas_find_venue(gn_blas_handle handle, gn_stream stream, gn_blas_venue *venue);

#endif
