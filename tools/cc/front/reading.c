/* Which views a function only reads. Every use of a variable counts as a possible write, and is taken back if it turns
 * out to be the value of an element, as GN_AT gives it, or of an extent or a stride. */
#include "tools/cc/front/parser.h"

void note_harmless_use(const expression *used) {
  if (used->root && !used->is_element) used->root->possible_writes--;
}

void note_possible_write(const expression *target) {
  if (target->root && target->is_element) target->root->possible_writes++;
}

/* An array that is a member of an element may decay to a pointer, so only elements that are numbers are followed. */
void note_subscript(const expression *array, expression *result) {
  if (!array->root || array->type->kind != TYPE_POINTER || !is_arithmetic(result->type)) return;
  note_harmless_use(array);
  result->root = array->root;
  result->is_element = true;
}

void note_member(const expression *object, expression *result) {
  const type *member = result->type;
  if (object->type->kind != TYPE_RECORD) return;
  if (member->kind == TYPE_POINTER)
    result->root = object->root;
  else if (member->kind == TYPE_ARRAY && is_integer(member->base))
    note_harmless_use(object);
}
