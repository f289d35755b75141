// How LLVM's type legalisation cuts an IR type into the parts that a calling convention places.
#pragma once

#include "model/isa/aarch64/aarch64.h"

// What one register holds: `count` runs of `width` bits, from bit `low` of the value, each at the
// bottom of a lane of `lane` bits. A scalar has one lane.
typedef struct {
  bool floating; // it goes in a vector register
  bool vector;
  uint32_t size; // in bits
  uint32_t low, width, count, lane;
} A64Part;
typedef LIST(A64Part) A64Parts;

// In the order in which they take registers. Fails for a type that has none.
A64Parts a64_parts(Processor *p, Type type);
