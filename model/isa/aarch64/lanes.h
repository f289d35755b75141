// Instructions that work on each element of a vector register. A scalar is a vector of one.
#pragma once

#include "model/isa/aarch64/aarch64.h"

typedef struct {
  uint32_t count, bits;
} Shape;

// The first shape in the opcode, as in v4i16 or v2f64. One element has the width of operand
// `scalar`.
Shape a64_shape(Act *a, uint32_t scalar);
Value a64_vector(Act *a, uint32_t index, Shape shape);
void a64_put_vector(Act *a, Value vector);

// The form of an instruction, in its row's parameter. Bits from FORM_END on are the meaning's.
enum {
  TIED = 1 << 0,   // it reads its destination
  LONG = 1 << 1,   // its results are twice as wide; a source of 128 bits gives its upper half
  WIDE = 1 << 2,   // with LONG: the first source is already that wide
  NARROW = 1 << 3, // its results are half as wide; a destination of 128 bits keeps its lower half
  FORM_END = 1 << 4,
};

typedef struct {
  Act *a;
  Graph *g;
  int parameter;
  uint32_t width; // of the result
  Term old;       // if TIED
  Term x, y;      // `y` is an element, the indexed element, an immediate as wide as `x`, or 0
} Lane;

void a64_each_lane(Act *a, Term (*meaning)(const Lane *));
// The same for adjacent pairs of the elements of one or two sources.
void a64_each_pair(Act *a, Term (*meaning)(const Lane *));

// A single, rounded to nearest.
Term a64_to_bfloat(Graph *g, Term x);
