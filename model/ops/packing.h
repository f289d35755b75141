// How an operation carries poison from bit to bit, on a machine that keeps it so (spread.h).
#pragma once

#include "model/ops/ops.h"

// The element that an operation's row gave as `bits`, with the poison that its operands give it.
Element packed_result(const Step *s, Term bits, Term any_poison);
