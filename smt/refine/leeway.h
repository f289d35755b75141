// Where MIR in `after` may have poison though `before` has none. MIR spells IR's poison as
// G_IMPLICIT_DEF, so a value computed from one may be poison. And the bits that G_ANYEXT and its
// like leave arbitrary may hold a neighbouring element, whatever that is.
#pragma once

#include "model/state/machine.h"

typedef struct Leeway Leeway;
Leeway *leeway_new(const Machine *before);

// `actual`, with only the poison that counts against these bits of `before`.
Element leeway_apply(Leeway *leeway, Term expected, Element actual);
