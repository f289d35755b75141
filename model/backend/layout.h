// Code that runs terms many times takes their inputs as one row of limbs: first the seed of the
// free functions, then each leaf that the terms depend on. This says where the leaves are.
#pragma once

#include "model/term/witness.h"

enum { SEED_LIMB = 0 };

typedef struct {
  Term term;
  uint32_t leaf; // index in Graph.leaves
  uint32_t width;
  uint32_t limb; // the first, in a row
} LeafSlot;

typedef struct {
  Terms cone;           // the roots and all below them, operands first
  LIST(LeafSlot) slots; // the cone's leaves, in its order
  uint32_t limbs;       // of a row
  bool has_functions;
} Layout;

Layout layout_new(Arena *arena, const Graph *g, const Term *roots, uint32_t count);
// The position in the cone of a term that is in it.
uint32_t layout_position(const Layout *layout, Term t);

// Bits of a row that lie above a leaf's width are dropped.
Witness *layout_witness(Arena *arena, const Layout *layout, const uint64_t *row);
// A row has no place for the witness's points.
void layout_row(const Layout *layout, const Witness *witness, uint64_t *row);
