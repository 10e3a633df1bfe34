/* Reduces a copy to as few axes and as wide a word as it can, and picks the kernel for what is left. */
#include "views/transfer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/streams.h"
#include "views/copy_kernels.h"

enum {
  LEAST_TRANSPOSED_WORDS = 256, /* in a plane; the cache gathers a smaller one well enough */
  FOLDED_EXTENT = 32            /* axes up to this long are worth joining with the next */
};

static void swap_axes(gn_copy_axis *a, gn_copy_axis *b) {
  const gn_copy_axis held = *a;
  *a = *b;
  *b = held;
}

static void append_or_merge(gn_copy_plan *plan, gn_copy_axis axis) {
  if (axis.extent == 1) return;
  if (axis.to_stride < 0) {
    plan->to += (axis.extent - 1) * axis.to_stride;
    plan->from += (axis.extent - 1) * axis.from_stride;
    axis = (gn_copy_axis){axis.extent, -axis.to_stride, -axis.from_stride};
  }
  gn_copy_axis *last = &plan->axes[plan->rank - 1];
  if (axis.to_stride == last->extent * last->to_stride && axis.from_stride == last->extent * last->from_stride)
    last->extent *= axis.extent;
  else
    plan->axes[plan->rank++] = axis;
}

/* In the destination's order. The first axis is the run of bytes that both sides have in common. */
static gn_copy_plan plan_in_bytes(const gn_shape *to, const gn_shape *from) {
  const gn_index bytes = (gn_index)to->type.element_bytes;
  const gn_order order = gn_shape_order(to);
  gn_copy_plan plan = {.to = to->data, .from = from->data, .rank = 1, .word_bytes = 1, .axes = {{bytes, 1, 1}}};
  for (int speed = 0; speed < to->type.rank; speed++) {
    const int d = order.of[speed];
    append_or_merge(&plan, (gn_copy_axis){to->extent[d], to->stride[d] * bytes, from->stride[d] * bytes});
  }
  return plan;
}

static void widen_words(gn_copy_plan *plan) {
  const gn_index run = plan->axes[0].extent;
  uintptr_t bits = GN_WIDEST_WORD | (uintptr_t)plan->to | (uintptr_t)plan->from | (uintptr_t)run;
  for (int a = 1; a < plan->rank; a++)
    bits |= (uintptr_t)plan->axes[a].to_stride | (uintptr_t)plan->axes[a].from_stride;
  const gn_index word = (gn_index)(bits & -bits);
  plan->word_bytes = (int)word;
  plan->axes[0] = (gn_copy_axis){run / word, word, word};
  if (plan->axes[0].extent == 1 && plan->rank > 1) gn_remove_axis(plan, 0);
}

/* The first axis stays the destination's fastest; the others follow the source, so that a tile reads whole lines too.
 */
static void order_rest_by_source(gn_copy_plan *plan) {
  for (int sorted = 2; sorted < plan->rank; sorted++)
    for (int a = sorted; a > 1 && labs(plan->axes[a].from_stride) < labs(plan->axes[a - 1].from_stride); a--)
      swap_axes(&plan->axes[a], &plan->axes[a - 1]);
}

static gn_index stride_in(gn_copy_axis axis, bool is_source) { return is_source ? axis.from_stride : axis.to_stride; }

/* Joins a short axis of the tiles with a slower one that continues it on the side where it is the fastest. */
static gn_fold fold_axis(gn_copy_plan *plan, int a) {
  gn_copy_axis *axis = &plan->axes[a];
  const bool is_source = a == 1;
  for (int next = 2; next < plan->rank && axis->extent <= FOLDED_EXTENT; next++) {
    const gn_copy_axis slower = plan->axes[next];
    if (stride_in(slower, is_source) != axis->extent * stride_in(*axis, is_source) ||
        axis->extent * slower.extent > INT_MAX)
      continue;
    const gn_fold fold = {(int)axis->extent, stride_in(slower, !is_source)};
    axis->extent *= slower.extent;
    gn_remove_axis(plan, next);
    return fold;
  }
  return (gn_fold){0, 0};
}

/* False if the two sides run the same way, or nearly. */
static bool plan_transposition(gn_transposition *of) {
  gn_copy_plan *plan = &of->plan;
  if (plan->rank < 2 || plan->axes[1].from_stride == 0 ||
      labs(plan->axes[1].from_stride) >= labs(plan->axes[0].from_stride))
    return false;
  of->rows_in_source = fold_axis(plan, 0);
  of->columns_in_destination = fold_axis(plan, 1);
  return plan->axes[0].extent * plan->axes[1].extent >= LEAST_TRANSPOSED_WORDS;
}

bool gn_is_one_run(const gn_shape *to, const gn_shape *from) { return plan_in_bytes(to, from).rank == 1; }

gn_status gn_transfer(const gn_shape *to, const gn_shape *from, gn_stream stream) {
  gn_copy_plan plan = plan_in_bytes(to, from);
  if (plan.rank == 1) return gn_memory_copy(plan.to, plan.from, (size_t)plan.axes[0].extent, stream);
  widen_words(&plan);
  if (labs(plan.axes[0].from_stride) > plan.word_bytes) order_rest_by_source(&plan);
  gn_transposition turned = {.plan = plan};
  if (!plan_transposition(&turned)) return gn_move_words(plan, NULL, stream);
  return stream->gpu ? gn_transpose_on_gpu(&turned, stream) : gn_transpose_on_host(&turned, stream);
}

bool gn_is_word(const gn_shape *shape) {
  const size_t bytes = shape->type.element_bytes;
  return GN_WIDEST_WORD % bytes == 0 && (uintptr_t)shape->data % bytes == 0;
}

gn_status gn_transfer_word(const gn_shape *to, const void *element, gn_stream stream) {
  gn_wide_word pattern;
  for (size_t filled = 0; filled < sizeof pattern; filled += to->type.element_bytes)
    memcpy((char *)&pattern + filled, element, to->type.element_bytes);
  gn_copy_plan plan = plan_in_bytes(to, to);
  widen_words(&plan);
  return gn_move_words(plan, &pattern, stream);
}
