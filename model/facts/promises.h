// What the files of this folder share.
#pragma once

#include "model/state/machine.h"

// The bytes that one memory operand of an instruction stands for.
typedef struct {
  Term start;       // 0 if the instruction has no pointer for it
  Term size;        // as wide as `start`
  uint32_t pointer; // the virtual register, or NO_REGISTER
  const MemoryOperand *operand;
} Extent;
Extent extent_of(Graph *g, const Executed *executed, uint32_t index);

// Settles the facts of instructions, and the flags that allow inexact results. The path of `after`
// must be true.
void promises_compare(Machine *before, Machine *after);

// Checks what the memory operands of `after`, in MIR, say that they are based on.
void bases_compare(Machine *before, Machine *after);
// Takes what they say of a base's alignment, and gives the conditions on which that is false.
Caveats bases_misaligned(Machine *m);
// Makes `after`, in MIR, undefined where it breaks a promise about aliasing that is its own.
void aliasing_check(const Machine *before, Machine *after);

// Gives noalias, scopes, type-based aliasing and invariant loads their meaning in `before`, whose
// path must be true, and takes those facts.
void aliasing_rely(Machine *before);
// provenance.c. Notes where `after`, in IR, may use a pointer that is based on another object.
void provenance_compare(Machine *before, Machine *after);
// gpu.c. Note where other threads may run a convergent operation together in `after`, and where
// it takes a pointer for one into an address space that `before` does not vouch for.
void convergence_compare(const Machine *before, Machine *after);
void spaces_compare(const Machine *before, Machine *after);
// safeguards.c. Names a restraint on later passes that `after` has lost, or is NULL.
const char *safeguard_lost(const Machine *before, const Machine *after);
