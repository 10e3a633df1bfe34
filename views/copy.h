#ifndef VIEWS_COPY_H
#define VIEWS_COPY_H

#include "views/shape.h"

/* The shapes have the same extents. Work on a GPU is left queued on `stream`, which is resolved. */
gn_status gn_copy_shape(const gn_shape *to, const gn_shape *from, gn_stream stream);

#endif
