// The basic blocks of machine code, and the loops among them. It only guides a run: nothing is
// proved from it.
#pragma once

#include "model/exec/flow.h"
#include "model/isa/isa.h"

typedef struct {
  Arena *arena;
  Function graph;       // the basic blocks with their successors, but without instructions
  Instructions *bodies; // by basic block; the first is empty
  uint32_t *rank;       // by block: only a jump to a header goes down, and a loop has no gaps
  bool *is_header;      // by block
  uint32_t *last;       // by header: the highest rank in its loop
  uint32_t added;       // how many edges were found by running
} Shape;

// A call to one of the `endless` symbols has no edge to the next instruction.
Shape *shape_of(Arena *arena, const Isa *isa, const Function *code, Strings endless);
// The basic block that starts at this offset, or 0.
uint32_t shape_block_at(const Shape *shape, int64_t offset);
static inline bool shape_loop_holds(const Shape *shape, uint32_t header, uint32_t block) {
  return shape->rank[header] <= shape->rank[block] && shape->rank[block] <= shape->last[header];
}
// For a jump that a run has made. No operand shows those that go through a table.
void shape_add_edge(Shape *shape, uint32_t from, uint32_t to);
