// The rules for a memory access, and the footprint of `before`: the accesses that it has made.
//
// Only inputs on which `before` is defined count. So its accesses say what is true of addresses on
// both sides, such as that some bytes do not wrap or do not overlap others. The model uses that to
// build fewer terms, except in a graph that is raw.
#pragma once

#include "model/memory/memory.h"

// Starts an access of `length` bytes, of any width: checks the pointer, notes the bytes as touched
// and returns where they are.
Address memory_access(Machine *m, Type type, Element pointer, Term length,
                      const MemoryOperand *access, bool store);

// bounds.c
// Whether adding `offset`, unsigned or signed, to a pointer wraps.
Term pointer_wraps(Machine *m, Type type, Term pointer, Term offset, bool offset_is_signed);
// Notes that `sum` points into the object that `pointer` does.
void pointer_derives(Machine *m, Term pointer, Term sum);
// Whether the pointer, or it plus the offset, lies neither within its object nor at its end.
Term pointer_leaves_object(Machine *m, Type type, Term pointer, Term offset);
// LLVM IR has no object at null in address space 0, so a counterexample must not put one there.
void doubt_null(Machine *m, Type type, Term pointer);

// footprint.c
static inline const Machine *footprint_of(const Machine *m) {
  return m->reference ? m->reference : m;
}
// Whether it is plain that the guard holds on this path.
bool path_implies(Graph *g, Term path, Term guard);
// The accesses of `before`, since the last call or cut, that plainly have this byte and happen on
// the current path. The earliest comes first.
typedef LIST(const Access *) Accesses;
Accesses footprint_at(const Machine *m, Address byte);
// If `before` accesses that byte as part of a stack object, gives the start of that.
bool accessed_object(const Machine *m, Address byte, Address *start);
// Whether an access to that byte may be one to the stack object with that index, which may be -1.
bool may_reach_slot(const Machine *m, Address byte, int64_t slot);
// Whether it is plain, without terms, that `before` allows all of this access of `after`.
bool access_plainly_allowed(const Machine *after, const Access *access);
// Whether `before` allows this byte of it, or for a length of more than 1 all of it at once.
Term access_allowed(Machine *after, const Access *access, Address start, Term length);
// Appends what the model has taken for granted about addresses and constants, as the conditions on
// which an input does not count, and those on which a counterexample cannot be trusted.
void footprint_caveats(Machine *before, Machine *after, Caveats *excuses, Caveats *doubts);

// volatile.c. Whether an access of machine code that starts here is to count as volatile.
bool stands_for_volatile(Machine *code, Address address, bool store);
