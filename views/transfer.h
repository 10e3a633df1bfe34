/* Moving elements between views that are not empty and do not overlap, on one stream. */
#ifndef VIEWS_TRANSFER_H
#define VIEWS_TRANSFER_H

#include "views/shape.h"

/* Whether the copy is a single memcpy. Only then may its sides be in different memories. */
bool gn_is_one_run(const gn_shape *to, const gn_shape *from);

gn_status gn_transfer(const gn_shape *to, const gn_shape *from, gn_stream stream);

/* Whether each element is one aligned machine word, so that gn_transfer_word can fill the view. */
bool gn_is_word(const gn_shape *shape);
gn_status gn_transfer_word(const gn_shape *to, const void *element, gn_stream stream);

#endif
