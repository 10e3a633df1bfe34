#include "tools/cc/front/types.h"

#include <limits.h>

static const struct {
  type type;
  const char *spelling;
  long size;
} basics[] = {
    {{.kind = TYPE_VOID}, "void", UNKNOWN},
    {{.kind = TYPE_BOOL}, "GN_BOOL", 1},
    {{.kind = TYPE_CHAR}, "char", 1},
    {{.kind = TYPE_SIGNED_CHAR}, "signed char", 1},
    {{.kind = TYPE_UNSIGNED_CHAR}, "unsigned char", 1},
    {{.kind = TYPE_SHORT}, "short", 2},
    {{.kind = TYPE_UNSIGNED_SHORT}, "unsigned short", 2},
    {{.kind = TYPE_INT}, "int", 4},
    {{.kind = TYPE_UNSIGNED}, "unsigned", 4},
    {{.kind = TYPE_LONG}, "long", 8},
    {{.kind = TYPE_UNSIGNED_LONG}, "unsigned long", 8},
    {{.kind = TYPE_LONG_LONG}, "long long", 8},
    {{.kind = TYPE_UNSIGNED_LONG_LONG}, "unsigned long long", 8},
    {{.kind = TYPE_FLOAT}, "float", 4},
    {{.kind = TYPE_DOUBLE}, "double", 8},
    {{.kind = TYPE_COMPLEX_FLOAT}, "GN_COMPLEX(float)", 8},
    {{.kind = TYPE_COMPLEX_DOUBLE}, "GN_COMPLEX(double)", 16},
    {{.kind = TYPE_FOREIGN}, "long double", UNKNOWN},
};

const type *basic_type(type_kind kind) { return &basics[kind].type; }

type *copy_type(const type *original) {
  type *copy = NEW(type);
  *copy = *original;
  return copy;
}

const type *pointer_to(const type *base) { return copy_type(&(type){.kind = TYPE_POINTER, .base = base}); }
const type *array_of(const type *element, long length) {
  return copy_type(&(type){.kind = TYPE_ARRAY, .base = element, .length = length});
}

const type *qualified(const type *plain, unsigned qualifiers) {
  if (!qualifiers) return plain;
  type *copy = copy_type(plain);
  if (plain->kind == TYPE_ARRAY)
    copy->base = qualified(plain->base, qualifiers);
  else
    copy->qualifiers |= qualifiers;
  return copy;
}

bool is_integer(const type *t) { return t->kind >= TYPE_BOOL && t->kind <= TYPE_UNSIGNED_LONG_LONG; }
bool is_arithmetic(const type *t) { return t->kind >= TYPE_BOOL && t->kind <= TYPE_COMPLEX_DOUBLE; }
bool is_complex(const type *t) { return t->kind == TYPE_COMPLEX_FLOAT || t->kind == TYPE_COMPLEX_DOUBLE; }
const type *complex_of(const type *real) {
  return basic_type(real->kind == TYPE_FLOAT ? TYPE_COMPLEX_FLOAT : TYPE_COMPLEX_DOUBLE);
}
const type *real_part_of(const type *whole) {
  return basic_type(whole->kind == TYPE_COMPLEX_FLOAT ? TYPE_FLOAT : TYPE_DOUBLE);
}
bool is_aggregate(const type *t) { return t->kind == TYPE_ARRAY || t->kind == TYPE_RECORD; }

bool is_signed(const type *t) {
  if (t->kind == TYPE_CHAR) return CHAR_MIN < 0;
  return t->kind >= TYPE_SIGNED_CHAR && (t->kind - TYPE_SIGNED_CHAR) % 2 == 0;
}

const type *without_arrays(const type *t) {
  while (t->kind == TYPE_ARRAY) t = t->base;
  return t;
}

bool is_read_only(const type *t) { return without_arrays(t)->qualifiers == QUALIFIED_CONST; }

const type *decayed(const type *t) {
  if (t->kind == TYPE_ARRAY) return pointer_to(t->base);
  if (t->kind == TYPE_FUNCTION) return pointer_to(t);
  if (!t->qualifiers) return t;
  type *plain = copy_type(t);
  plain->qualifiers = 0;
  return plain;
}

const type *promoted(const type *t) { return is_integer(t) && t->kind < TYPE_INT ? basic_type(TYPE_INT) : decayed(t); }

const type *common_type(const type *a, const type *b) {
  a = promoted(a);
  b = promoted(b);
  const type *higher = a->kind > b->kind ? a : b, *lower = a->kind > b->kind ? b : a;
  if (higher->kind == TYPE_COMPLEX_FLOAT && lower->kind == TYPE_DOUBLE) return basic_type(TYPE_COMPLEX_DOUBLE);
  return higher->kind == TYPE_LONG_LONG && lower->kind == TYPE_UNSIGNED_LONG ? basic_type(TYPE_UNSIGNED_LONG_LONG)
                                                                             : higher;
}

static bool have_compatible_parameters(const type *a, const type *b) {
  if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic) return false;
  for (size_t i = 0; i < a->parameters.count; i++)
    if (!are_compatible(((field *)a->parameters.items[i])->type, ((field *)b->parameters.items[i])->type)) return false;
  return true;
}

bool are_compatible(const type *a, const type *b) {
  for (; a != b && a->kind == b->kind && a->base; a = a->base, b = b->base) {
    if (a->base->qualifiers != b->base->qualifiers) return false;
    if (a->kind == TYPE_ARRAY && a->length >= 0 && b->length >= 0 && a->length != b->length) return false;
    if (a->kind == TYPE_FUNCTION && !have_compatible_parameters(a, b)) return false;
  }
  return a->kind == b->kind && a->record == b->record;
}

long size_of(const type *t) {
  long size = 0;
  switch (t->kind) {
    case TYPE_POINTER: return sizeof(void *);
    case TYPE_FUNCTION: return UNKNOWN;
    case TYPE_RECORD: return t->record->is_complete ? t->record->size : UNKNOWN;
    case TYPE_ARRAY:
      size = size_of(t->base);
      return size < 0 || t->length < 0 || __builtin_mul_overflow(size, t->length, &size) ? UNKNOWN : size;
    default: return basics[t->kind].size;
  }
}

long alignment_of(const type *t) {
  if (t->alignment) return t->alignment;
  if (t->kind == TYPE_ARRAY) return alignment_of(t->base);
  if (is_complex(t)) return size_of(real_part_of(t));
  const long alignment = t->kind == TYPE_RECORD ? t->record->alignment : size_of(t);
  return alignment > 0 ? alignment : 1;
}

static long round_up(long value, long multiple) { return (value + multiple - 1) / multiple * multiple; }
static long larger(long a, long b) { return a > b ? a : b; }

/* Positions are in bits. A bit-field moves on only if it would straddle a unit of its type. */
void lay_out_record(record *laid) {
  long next = 0, end = 0;
  bool is_known = true;
  laid->alignment = larger(laid->alignment, 1);
  for (size_t f = 0; f < laid->fields.count; f++) {
    field *member = laid->fields.items[f];
    const long alignment = larger(alignment_of(member->type), member->alignment), size = size_of(member->type),
               unit = CHAR_BIT * alignment;
    is_known &= size >= 0 && size < LONG_MAX >> 20;
    const long bits = member->bits >= 0 ? member->bits : is_known ? CHAR_BIT * size : 0;
    if (laid->is_union) next = 0;
    if (member->bits <= 0 || next / unit != (next + bits - 1) / unit) next = round_up(next, unit);
    member->offset = is_known ? next / CHAR_BIT : UNKNOWN;
    next += bits;
    end = larger(end, next);
    if (member->name || member->bits < 0) laid->alignment = larger(laid->alignment, alignment);
  }
  laid->size = is_known ? round_up(end, CHAR_BIT * laid->alignment) / CHAR_BIT : UNKNOWN;
  laid->is_complete = true;
}

bool find_member(const record *within, const word *name, list *path) {
  for (size_t f = 0; f < within->fields.count; f++) {
    const field *member = within->fields.items[f];
    if (member->name ? member->name->word != name : member->type->kind != TYPE_RECORD) continue;
    list_add(path, member);
    if (member->name || find_member(member->type->record, name, path)) return true;
    path->items[--path->count] = NULL;
  }
  return false;
}

const char *spell_type(const type *t) {
  const char *plain = t->kind == TYPE_POINTER ? format_text("%s *", spell_type(t->base))
                                              : basics[t->kind < TYPE_FOREIGN ? t->kind : TYPE_FOREIGN].spelling;
  if (!t->qualifiers) return plain;
  return format_text("%s%s%s", plain, t->qualifiers & QUALIFIED_CONST ? " const" : "",
                     t->qualifiers & QUALIFIED_VOLATILE ? " volatile" : "");
}

long wrap_to(const type *t, long value) {
  if (t->kind == TYPE_BOOL) return value != 0;
  if (!is_integer(t)) return value;
  const long unused = CHAR_BIT * ((long)sizeof value - size_of(t));
  const unsigned long raised = (unsigned long)value << unused;
  return is_signed(t) ? (long)raised >> unused : (long)(raised >> unused);
}
