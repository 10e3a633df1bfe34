/* C's types, with the sizes of the 64-bit Linux ABI that hosts and GPUs share. */
#ifndef CC_FRONT_TYPES_H
#define CC_FRONT_TYPES_H

#include "tools/cc/front/tokens.h"

/* In order of rank; from TYPE_SIGNED_CHAR to TYPE_UNSIGNED_LONG_LONG each signed type precedes its unsigned twin. */
typedef enum type_kind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_CHAR,
  TYPE_SIGNED_CHAR,
  TYPE_UNSIGNED_CHAR,
  TYPE_SHORT,
  TYPE_UNSIGNED_SHORT,
  TYPE_INT,
  TYPE_UNSIGNED,
  TYPE_LONG,
  TYPE_UNSIGNED_LONG,
  TYPE_LONG_LONG,
  TYPE_UNSIGNED_LONG_LONG,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_COMPLEX_FLOAT,
  TYPE_COMPLEX_DOUBLE,
  TYPE_FOREIGN, /* one that GPUs lack, such as long double */
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_FUNCTION,
  TYPE_RECORD
} type_kind;

enum { QUALIFIED_CONST = 1, QUALIFIED_VOLATILE = 2 };

/* Lengths and sizes that are not a number. An unknown one is a constant, but only to the GPU compiler. */
enum { UNKNOWN = -1, OMITTED = -2 };

/* A member of a record, or a parameter. */
typedef struct field {
  token *name; /* NULL if it has none */
  const struct type *type;
  long bits; /* UNKNOWN unless it is a bit-field */
  long alignment, offset;
  unsigned marks;
} field;

typedef struct record {
  bool is_union, is_complete;
  list fields;
  long size, alignment;
  long pointer_counts[2][2]; /* what traits.c has found, plus one */
} record;

typedef struct type {
  type_kind kind;
  unsigned qualifiers;
  const struct type *base; /* what is pointed to, held or returned */
  long length;
  long alignment; /* 0 for its natural one */
  record *record;
  list parameters;
  bool is_variadic;
} type;

const type *basic_type(type_kind kind);
const type *pointer_to(const type *base);
const type *array_of(const type *element, long length);
const type *qualified(const type *plain, unsigned qualifiers);
type *copy_type(const type *original);

bool is_integer(const type *t);
bool is_arithmetic(const type *t);
bool is_complex(const type *t);

/* Between float and double and their complex types. */
const type *complex_of(const type *real);
const type *real_part_of(const type *whole);

bool is_signed(const type *t);
bool is_aggregate(const type *t);
bool is_read_only(const type *t);
const type *without_arrays(const type *t);

/* What an expression of this type becomes as an operand. */
const type *decayed(const type *t);
const type *promoted(const type *t);
const type *common_type(const type *a, const type *b);

/* Ignores the outermost qualifiers. */
bool are_compatible(const type *a, const type *b);

long size_of(const type *t);
long alignment_of(const type *t);
void lay_out_record(record *laid);

/* Appends the fields that lead to the member, through any anonymous ones. False if there is no such member. */
bool find_member(const record *within, const word *name, list *path);

/* For void, arithmetic types and pointers to them. */
const char *spell_type(const type *t);

/* The bits of `value` as the integer type holds them, extended to 64. */
long wrap_to(const type *t, long value);

#endif
