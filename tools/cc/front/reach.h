/* What a kernel reaches: the definitions that it needs, and the problems in them. */
#ifndef CC_FRONT_REACH_H
#define CC_FRONT_REACH_H

#include "tools/cc/front/parser.h"
#include "tools/cc/front/translation.h"

/* What is known about a symbol that some kernel has reached. */
typedef struct reach {
  const struct walk *latest_walk;
  bool is_measured, is_being_measured;
  long weight, scratch_takes;
  list pieces;
} reach;

typedef struct walk {
  parser *parser;
  const char *kernel;
  FILE *errors;
  list reached; /* of symbols that have what the kernel needs of them */
  size_t explored;
  unsigned deeds;
  long scratch_alignment;
} walk;

/* Adds `root`, and all that it uses, to the walk. */
void explore(walk *through, symbol *root);

void report(const walk *through, const token *at, const char *message);

/* Lets the short split loops of an explored function take several passes at once. */
void lengthen_bursts(const symbol *function);

/* Call with only the kernel's body explored. */
gn_device_source traits_of(const walk *through, const symbol *body);

#endif
