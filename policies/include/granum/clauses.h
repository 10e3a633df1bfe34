/* Clauses. `word(...)` in a kernel's head expands, through GN_CLAUSE_word, to (kind, type, name, detail). The kernel
 * macros then ask each clause for its share of each aspect of the kernel, such as a parameter or a struct member. A
 * kind answers by defining GN_<kind>_<aspect> with GN_IS, or takes the aspect's default. */
#ifndef GRANUM_CLAUSES_H
#define GRANUM_CLAUSES_H

#include <granum/reducers.h>

#define GN_IS(...) ~, (__VA_ARGS__)

/* The first of the variable arguments is skipped; see GN_EACH. */
#define GN_CLAUSES(aspect, context, ...) GN_EACH(GN_ASK, (aspect, context), __VA_ARGS__)
#define GN_ASK(question, clause) GN_ASK_(GN_UNWRAP question, GN_CAT(GN_CLAUSE_, clause))
#define GN_ASK_(...) GN_ASK__(__VA_ARGS__)
#define GN_ASK__(aspect, context, kind, T, name, detail) \
  GN_ANSWER(GN_SECOND(GN_##kind##_##aspect(context, T, name, detail), (GN_DEFAULT_##aspect(context, T, name, detail))))
#define GN_ANSWER(wrapped) GN_UNWRAP wrapped

/* The launcher's parameters, the struct that carries them, and the body's parameters. For PASS the context is a macro
 * that names a reduction's accumulator. */
#define GN_DEFAULT_PARAMETER(context, T, name, detail) , T name
#define GN_DEFAULT_MEMBER(context, T, name, detail) T name;
#define GN_DEFAULT_STORE(context, T, name, detail) name,
#define GN_DEFAULT_RECEIVE(context, T, name, detail) , GN_UNUSED T name
#define GN_DEFAULT_PASS(context, T, name, detail) , gn_arguments.name

/* A gn_clause, for those that the runtime must look at before a launch. The context is the kernel's name. */
#define GN_DEFAULT_DESCRIBE(...)
#define GN_DESCRIPTION(kernel, T, member, function, ...) \
  {.prepare = function,                                  \
   .name = #member,                                      \
   .offset = offsetof(kernel##_gn_arguments, member),    \
   .bytes = sizeof(T),                                   \
   __VA_ARGS__},

/* Scalar reductions live together in one struct, the kernel's totals. */
#define GN_DEFAULT_TOTAL(...)
#define GN_DEFAULT_START(...)
#define GN_DEFAULT_JOIN(...)

/* On the CPU: options for gcc, writing the strides that are known to be 1, whether that depends on the layout, and the
 * separate accumulators that let a loop with a floating-point reduction be vectorised. */
#define GN_DEFAULT_GCC_OPTION(...)
#define GN_DEFAULT_PIN(...)
#define GN_DEFAULT_HAS_LAYOUT(...)
#define GN_DEFAULT_HAS_LANES(...)
#define GN_DEFAULT_OPEN_LANES(...)
#define GN_DEFAULT_CLOSE_LANES(...)

/* On a GPU: attributes of the entry point, what a block does first and last, and the steps of a reduction across the
 * grid. */
#define GN_DEFAULT_ATTRIBUTE(...)
#define GN_DEFAULT_OPEN_BLOCK(...)
#define GN_DEFAULT_CLOSE_BLOCK(...)
#define GN_DEFAULT_START_ROW(...)
#define GN_DEFAULT_SHARE_ROW(...)
#define GN_DEFAULT_DELIVER(...)

/* value(T, name) */
#define GN_CLAUSE_value(T, name) VALUE, T, name, ~

/* fixed(T, name) */
#define GN_CLAUSE_fixed(T, name) FIXED, T, name, ~
#define GN_FIXED_RECEIVE(context, T, name, detail) GN_IS(, GN_MARK(gn_fixed) GN_UNUSED const T name)
#define GN_FIXED_TOTAL(context, T, name, detail)                            \
  GN_IS(_Static_assert((T)0.5 == 0 || sizeof(T) == 1,                       \
                       "a fixed clause takes an integer type; use value() " \
                       "for " #name);)
#define GN_FIXED_DESCRIBE(kernel, T, name, detail) GN_IS(GN_DESCRIPTION(kernel, T, name, gn_prepare_fixed, ))

/* reduce(op, T, name) */
#define GN_CLAUSE_reduce(op, T, name) REDUCE, T, name, op
#define GN_REDUCE_PARAMETER(context, T, name, op) GN_IS(, T *name)
#define GN_REDUCE_MEMBER(context, T, name, op) GN_IS(T *name;)
#define GN_REDUCE_RECEIVE(context, T, name, op) GN_IS(, GN_MARK(gn_reduction) GN_UNUSED T *const name)
#define GN_REDUCE_PASS(accumulator, T, name, op) GN_IS(, &accumulator(T, name))
#define GN_REDUCE_DESCRIBE(kernel, T, name, op) \
  GN_IS(GN_DESCRIPTION(kernel, T, name, gn_prepare_reduction, .inner_offset = offsetof(kernel##_gn_totals, name)))
#define GN_REDUCE_GCC_OPTION(...) GN_IS(, "no-prefetch-loop-arrays") /* it slows the short loops over lanes */
#define GN_REDUCE_TOTAL(context, T, name, op) GN_IS(T name;)
#define GN_REDUCE_START(context, T, name, op) GN_IS(gn_into->name = GN_IDENTITY(op, T);)
#define GN_REDUCE_JOIN(context, T, name, op) GN_IS(GN_JOIN(op, T)(&gn_into->name, &gn_from->name);)
#define GN_REDUCE_HAS_LANES(context, T, name, op) GN_IS(|| GN_LANES_OF(T) > 1)
#define GN_REDUCE_OPEN_LANES(context, T, name, op) \
  GN_IS(T gn_lanes_##name[GN_LANES_OF(T)];         \
        for (int gn_lane = 0; gn_lane < GN_LANES_OF(T); gn_lane++) gn_lanes_##name[gn_lane] = GN_IDENTITY(op, T);)
#define GN_REDUCE_CLOSE_LANES(context, T, name, op)                                \
  GN_IS(gn_fold_lanes(gn_lanes_##name, sizeof(T), GN_LANES_OF(T), GN_JOIN(op, T)); \
        GN_JOIN(op, T)(&gn_totals->name, gn_lanes_##name);)
#define GN_REDUCE_DELIVER(context, T, name, op) \
  GN_IS(if (gn_target_thread() == 0 && gn_arguments.name) *gn_arguments.name = gn_totals.name;)

/* host_only(): the body may use anything that the host can, and always runs on the CPU. */
#define GN_CLAUSE_host_only() HOST_ONLY, ~, ~, ~
#define GN_HOST_ONLY_PARAMETER(...) GN_IS()
#define GN_HOST_ONLY_MEMBER(...) GN_IS()
#define GN_HOST_ONLY_STORE(...) GN_IS()
#define GN_HOST_ONLY_RECEIVE(...) GN_IS()
#define GN_HOST_ONLY_PASS(...) GN_IS()
#define GN_HOST_ONLY_DESCRIBE(...) GN_IS({.is_host_only = true}, )
#define GN_HOST_ONLY_ATTRIBUTE(...) GN_IS(GN_MARK(gn_host_only))

/* An array reduction, among the arguments. Each thread accumulates in a row of its own, which holds all of a kernel's
 * arrays. The clause itself comes with views. */
typedef struct gn_array_reduction {
  void *result;
  gn_index length, stride;
  gn_join *join;
  size_t row_offset; /* set by the runtime */
} gn_array_reduction;

#endif
