/* The types and helpers that the kernels of generate.py use. */
#ifndef TESTS_DIFFERENTIAL_HARNESS_H
#define TESTS_DIFFERENTIAL_HARNESS_H

#include <complex.h>
#include <float.h>
#include <granum.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN };
enum slope { DOWN = -1, UP = 1 };

typedef struct mixture {
  int8_t first;
  unsigned low : 7;
  int tilt : 8;
  bool flag : 1;
  float pair[2];
  struct {
    enum colour hue;
  } inner;
  union {
    unsigned word;
    uint8_t bytes[4];
  };
  long last;
} mixture;

static const short table[8] = {[5] = -300, 'x', [1] = sizeof(mixture), DOWN * 7};

#define TYPE_NUMBER(x) \
  _Generic(x, bool : 1, char : 2, short : 3, int : 4, unsigned : 5, long : 6, long long : 7, float : 8, default : 9)

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static inline uint64_t mix_real(uint64_t hash, double value) {
  uint64_t bits;
  value += 0; /* compilers differ on the sign of some zeros */
  memcpy(&bits, &value, sizeof bits);
  return mix(hash, bits);
}

static inline uint64_t weigh(mixture m) {
  const int narrow = m.first + 3 * m.low + 5 * m.tilt + 7 * m.flag + 11 * m.bytes[1];
  return mix_real(mix_real(mix(mix((uint64_t)narrow, m.inner.hue), (uint64_t)m.last), m.pair[0]), m.pair[1]);
}

typedef struct outcome {
  GN_VIEW(uint64_t, 1) hashes;
  GN_VIEW(double, 1) reals;
  uint64_t total;
} outcome;

typedef struct trial {
  int seed;
  gn_index items;
  gn_status (*launch)(mixture given, int width, outcome *found);
  void (*serial)(mixture given, int width, uint64_t *hashes, double *reals, uint64_t *total);
} trial;

extern const trial *const trials[]; /* the last is NULL */

#endif
