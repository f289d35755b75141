// The basic blocks of machine code, and the loops among them.
#pragma once

#include "model/exec/flow.h"
#include "model/isa/isa.h"

// A jump from one basic block to another that no operand shows, and that a run has found.
typedef struct {
  uint32_t from, to;
} Shortcut;
typedef LIST(Shortcut) Shortcuts;

typedef struct {
  Function graph;       // the basic blocks with their successors, but without instructions
  Instructions *bodies; // by basic block; the first is empty
  Flow flow;
} Shape;

// A call to one of the `endless` symbols has no edge to the next instruction.
Shape shape_of(Arena *arena, const Isa *isa, const Function *code, Shortcuts shortcuts,
               Strings endless);
// The basic block that starts at this offset, or 0.
uint32_t shape_block_at(const Shape *shape, int64_t offset);
bool shape_has_edge(const Shape *shape, uint32_t from, uint32_t to);
