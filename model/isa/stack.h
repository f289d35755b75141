// The stack of machine code: which of its bytes are protected, and where objects of the IR lie.
//
// The stack is a chain of areas. One that is realigned, or grown by an amount that is not constant,
// gets a root of its own, and shares out the bytes with its parent at what is in use then.
#pragma once

#include "model/isa/area.h"

// Bytes of an area that are ordinary memory, because the IR can reach them.
typedef struct {
  Term root;
  Extent extent;
  uint64_t align;
  bool is_local; // it lasts until the return, so the stack pointer must protect it at each call
  bool escapes;
  int64_t slot; // of a local: its index among the stack objects of the IR, or -1
} Lodging;
typedef LIST(Lodging) Lodgings;

void stack_lodge(Processor *p, Lodging lodging);
// NULL if that byte is the frame's own.
const Lodging *lodging_at(const Processor *p, Term root, int64_t offset);
bool is_lodged(const Processor *p, Term root, Extent extent, bool only_local);

// What may be used of an area now.
Extent area_usable(Processor *p, uint32_t index);
// The same without the red zone.
Extent area_kept_by_callee(Processor *p, uint32_t index);
// These demand that no protection has been lost so far, that all of the object has it now too, and
// for a call that all locals do.
void stack_expect_unexposed(Processor *p, const Lodging *lodging);
void stack_expect_intact(Processor *p, const Lodging *lodging);
void stack_expect_locals(Processor *p);
// Demands that an access through some pointer does not reach a local that has been given up.
void stack_expect_no_stale(Processor *p, Term address, uint32_t space);

// What the stack pointer becomes when it is given this value. What it then leaves unprotected is
// forgotten.
Term stack_moved(Processor *p, Term pointer);
// A callee may use all that lies beyond the stack pointer.
void stack_forget_unused(Processor *p);
