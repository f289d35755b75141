// The error analysis of an integer inverse z of y, for 1 <= y < 2^bits. It starts as the integer
// part of the rounded product of `factor` and a reciprocal of y as in estimate.h.
#pragma once

#include <stdbool.h>

typedef struct {
  unsigned bits;
  double factor;
  unsigned roundings;     // in converting y
  bool is_one_conversion; // which is then exact for small y, and keeps the order of all
  unsigned steps;         // of Newton's method
} Inverse;

enum { MAX_SHORTFALL = 3 };

// Whether the factor is a little below 2^bits, by enough that z y never exceeds 2^bits.
bool starts_below(Inverse inverse);
// If it starts below: how far the high half of x z may fall short of the quotient of x and y, at
// least 1; or 0 if that is more than MAX_SHORTFALL.
unsigned shortfall(Inverse inverse, unsigned dividend_bits);
