// A bfloat is the high half of a float. Terms have no such format, so it is converted.
#pragma once

#include "model/ops/ops.h"

// To a float, exactly; a NaN keeps its bits.
Term bfloat_widen(Graph *g, Term x);
// From a float or anything wider, to the nearest and ties to even, with the freedom that a NaN has.
Term bfloat_narrow(Machine *m, Term x);
// To a narrower format, toward zero, with the lowest bit set if that was inexact. Rounding the
// result again to at least two bits fewer is the same as rounding once.
Term f_round_to_odd(Graph *g, Term x, uint32_t width);
// Runs a generic operation that has bfloats among its floats, in a wider format. Returns false,
// having done nothing, for any other.
bool bfloat_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                  const Value *in, Value *out);
