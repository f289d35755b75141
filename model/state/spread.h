// Which bits of a scalar are poison. The legalizer packs the elements of a vector into one register
// and takes them out again with masks and shifts, and that must not spread poison between them. So
// MIR in `after` keeps this beside an element. All other code follows LLVM IR, where a scalar is
// poison as a whole.
#pragma once

#include "model/state/value.h"

struct Spread {
  Term bits, poison; // of the element that it was made for; a change to either voids it
  // Poison that belongs to the scalar itself, which no mask or shift removes. It ends only when the
  // scalar is packed with others or cut into elements.
  Term own;
  Term *at; // by bit
};

// The element's own, or else one that has its poison in every bit.
Spread spread_of(Graph *g, Element element);
bool has_spread(Element element);
// An element that is poison where `own` or any of `at` is. It keeps `at`.
Element spread_element(Graph *g, Term bits, Term own, Term *at);
// How many bits from `low` on have the same poison.
uint32_t spread_run(const Graph *g, Spread spread, uint32_t low);

// The element whose bits have been cut or extended to these.
Element element_resized(Graph *g, Element element, Term bits, bool is_signed);

// The value with each element poison as a whole.
Value value_without_spreads(Graph *g, Value value);
// All terms that a value is made of, and a value like it that is made of those given.
Terms value_terms(Graph *g, Value value);
Value value_from_terms(Graph *g, Value like, const Term *terms);
