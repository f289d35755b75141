// Which virtual registers of a function in SSA form are still needed where.
#pragma once

#include "model/program/program.h"

typedef LIST(uint32_t) Registers;

typedef struct {
  uint32_t *home; // by register: the block that defines it; 0 for an argument
  // By block: its phis, in order, and then what it or a later block reads of earlier ones. What the
  // entry defines has one value on all paths, and is left out.
  Registers *at;
} Liveness;

Liveness liveness_of(Arena *arena, const Function *function);
