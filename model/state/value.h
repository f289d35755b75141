// Symbolic values: bits and a poison flag for each element. They live in the graph's arena and are
// not changed once built.
#pragma once

#include "model/program/program.h"
#include "model/term/build.h"

typedef struct Spread Spread;

typedef struct {
  Term bits, poison;
  const Spread *spread; // which of the bits are poison, or NULL; see spread.h
} Element;

// Element 0 holds the lowest bits. A value without a type, such as the contents of a physical
// register, may have elements of different widths.
typedef struct {
  Type type;
  uint32_t count;
  Element *at;
} Value;

static inline Type scalar_type(uint32_t bits) { return (Type){.bits = bits}; }
static inline Element element_of(Graph *g, Term bits) { return (Element){bits, t_bool(g, false)}; }
Element element_ite(Graph *g, Term condition, Element a, Element b);
// The element, and poison as a whole where the condition holds.
Element element_taint(Graph *g, Element element, Term condition);

// Whether a leaf of that role is below the term.
bool depends_on_role(Graph *g, Term t, Role role);

// The elements are left for the caller to fill in.
Value value_new(Graph *g, Type type);
Value value_scalar(Graph *g, Element element);
static inline Value value_of(Graph *g, Term bits) { return value_scalar(g, element_of(g, bits)); }
uint32_t value_width(const Graph *g, Value value);

// A range of bits, with the element boundaries that fall inside it.
Value value_cut(Graph *g, Value value, uint32_t low, uint32_t width);
// A range of bits as one element, which is poison if any part of it is.
Element value_slice(Graph *g, Value value, uint32_t low, uint32_t width);
Element value_whole(Graph *g, Value value);
// The low bits of `value`, divided as `type` says.
Value value_cast(Graph *g, Value value, Type type);
// The parts side by side, the first lowest.
Value value_join(Graph *g, const Value *parts, uint32_t count);
// The two must be of one width. The result is divided wherever either of them is.
Value value_ite(Graph *g, Term condition, Value a, Value b);
