// Numbers the inputs of some terms. Only the bits that can reach a root are given a place in the
// number, and the terms are copied into a graph whose only leaves are that number's two parts.
//
// An application of a free function is cut off from its argument and counts as an input. That only
// adds behaviours, so what holds in the whole space holds of the original terms.
#pragma once

#include "model/term/witness.h"

// A number is a chunk and a position in it. A chunk is the unit of work.
enum { POSITION_BITS = 14, CHUNK_BITS = 32 };

typedef struct {
  Term original; // a leaf or an application
  Term copy;     // in the space's graph
  Bits used;
} SpaceInput;

typedef struct {
  uint32_t bits;
  LIST(SpaceInput) inputs; // operands first
  Terms terms;             // the original ones that matter, operands first
  // Set by space_build().
  Graph *graph;
  Term position, chunk;
  Term *roots;
} Space;

Space space_measure(Arena *arena, const Graph *g, const Term *roots, uint32_t count);
// Takes the same terms. The space has at most POSITION_BITS + CHUNK_BITS bits.
void space_build(Arena *arena, Space *space, const Graph *g, const Term *roots, uint32_t count);

// The input of this number as a witness in the graph's arena, if the evaluator confirms that it
// makes `goal` 1. It does not if the number gives one point of a free function two values.
Witness *space_witness(const Space *space, const Graph *g, Term goal, uint64_t number);
