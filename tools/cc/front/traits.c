/* What the runtime is told about a kernel's body, to choose how to run it. */
#include <limits.h>

#include "tools/cc/front/reach.h"

enum { MAX_LIGHT_TOKENS = 3000, LIBRARY_CALL_TOKENS = 200, MAX_DEPTH = 1000, MAX_POINTERS = 1 << 16 };

enum { REPEATS_PER_TOKEN = 4 }; /* unrolled passes share most of their arithmetic on indices */

static long saturated(long count) { return count < GN_UNBOUNDED_TAKES ? count : GN_UNBOUNDED_TAKES; }

/* Counts tokens and pieces of scratch as if every call were inlined. A long loop or recursion makes them unbounded. */
static const reach *measure(const symbol *function, int depth) {
  static const reach unbounded = {.weight = GN_UNBOUNDED_TAKES, .scratch_takes = GN_UNBOUNDED_TAKES};
  reach *known = function->reach;
  if (!known || known->is_being_measured || depth > MAX_DEPTH) return &unbounded;
  if (known->is_measured) return known;

  const definition *defined = function->definition;
  known->is_being_measured = true;
  known->weight =
      !defined->body || defined->found.deeds & DOES_LOOP
          ? GN_UNBOUNDED_TAKES
          : saturated(defined->body_end - defined->body + defined->found.repeated_tokens / REPEATS_PER_TOKEN);
  known->scratch_takes = (function->marks & MARK_TAKES_SCRATCH) != 0;
  for (const reference *use = defined->found.references; use; use = use->next) {
    if (use->symbol->kind != SYMBOL_FUNCTION || use->symbol->marks & MARK_BOUNDS_CHECK) continue;
    const reach *callee = measure(use->symbol, depth + 1);
    /* The loops in Granum's own functions mostly fold away, or rarely go round. */
    const bool is_library =
        !use->symbol->definition || !use->symbol->definition->body || starts_with(use->symbol->name->spelling, "gn_");
    known->weight = saturated(
        known->weight + (is_library && callee->weight > LIBRARY_CALL_TOKENS ? LIBRARY_CALL_TOKENS : callee->weight));
    known->scratch_takes =
        saturated(known->scratch_takes + callee->scratch_takes * (use->is_in_loop ? GN_UNBOUNDED_TAKES : 1));
  }
  known->is_being_measured = false;
  known->is_measured = true;
  return known;
}

static bool is_short(const inner_loop *loop) {
  long weight = loop->tokens;
  for (const reference *use = loop->references; use && use != loop->references_end; use = use->next) {
    const symbol *callee = use->symbol;
    if (callee->kind != SYMBOL_FUNCTION || callee->marks & MARK_BOUNDS_CHECK) continue;
    weight += callee->definition && callee->definition->body ? measure(callee, 0)->weight : LIBRARY_CALL_TOKENS;
  }
  return weight <= MAX_LIGHT_TOKENS;
}

void lengthen_bursts(const symbol *function) {
  for (const inner_loop *loop = function->definition ? function->definition->found.inner_loops : NULL; loop;
       loop = loop->next)
    if (is_short(loop)) loop->burst->text = "4";
}

/* How many pointers a value of this type holds; with `to_functions`, only those to functions. A pointer that leads to
 * further pointers counts as very many, if `follows`. */
static long count_pointers(const type *t, bool to_functions, bool follows, int depth) {
  if (depth > MAX_DEPTH) return MAX_POINTERS;
  if (t->kind == TYPE_POINTER && to_functions && t->base->kind == TYPE_FUNCTION) return 1;
  if (t->kind == TYPE_POINTER)
    return follows && count_pointers(t->base, to_functions, false, depth + 1) ? MAX_POINTERS : !to_functions;
  long count = 0, *const known = t->record ? &t->record->pointer_counts[to_functions][follows] : NULL;
  if (known && *known) return *known - 1;
  if (t->kind == TYPE_ARRAY)
    count = count_pointers(t->base, to_functions, follows, depth + 1) *
            (t->length > 0 && t->length < MAX_POINTERS ? t->length : MAX_POINTERS);
  for (size_t f = 0; known && f < t->record->fields.count; f++)
    count += count_pointers(((field *)t->record->fields.items[f])->type, to_functions, follows, depth + 1);
  if (count > MAX_POINTERS) count = MAX_POINTERS;
  if (known) *known = count + 1;
  return count;
}

static bool is_only_read(const symbol *body, size_t position) {
  const list *parameters = &body->definition->parameters;
  const symbol *named = position < parameters->count ? parameters->items[position] : NULL;
  return named && !(named->marks & (MARK_REDUCTION | MARK_TEAM)) && named->possible_writes == 0 &&
         count_pointers(named->type, false, true, 0) == 1;
}

gn_device_source traits_of(const walk *through, const symbol *body) {
  const unsigned deeds = through->deeds;
  long pointers = 0;
  unsigned only_read = 0;
  for (size_t i = 0; i < body->type->parameters.count; i++) {
    const field *parameter = body->type->parameters.items[i];
    if (is_only_read(body, i) && pointers < CHAR_BIT * (long)sizeof only_read) only_read |= 1U << pointers;
    if (!(parameter->marks & (MARK_REDUCTION | MARK_TEAM))) pointers += count_pointers(parameter->type, false, true, 0);
    if (deeds & DOES_CALL_INDIRECTLY && parameter->name && count_pointers(parameter->type, true, true, 0))
      report(through, parameter->name,
             format_text(
                 "'%s' holds a function pointer from the host, which a GPU cannot call; pass an integer and choose "
                 "the function in the kernel",
                 parameter->name->word->spelling));
  }
  const reach *measured = measure(body, 0);
  const long takes = deeds & DOES_CALL_INDIRECTLY ? GN_UNBOUNDED_TAKES : measured->scratch_takes;
  return (gn_device_source){
      .scratch_takes = deeds & DOES_TAKE_SCRATCH ? (int)takes : 0,
      .scratch_alignment = through->scratch_alignment > 1 ? (int)through->scratch_alignment : 1,
      .pointers = pointers >= MAX_POINTERS || deeds & (DOES_FORGE_POINTERS | DOES_SIGNAL) ? -1 : (int)pointers,
      .only_read = only_read,
      .is_light = !(deeds & DOES_PRINT) && measured->weight <= MAX_LIGHT_TOKENS,
      .uses_slots = deeds & DOES_USE_SLOTS,
      .prints = deeds & DOES_PRINT};
}
