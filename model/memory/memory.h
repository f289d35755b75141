// Memory as bytes: addresses, the rules for an access, and the chain of writes.
#pragma once

#include "model/state/machine.h"

Address address_of(Graph *g, uint32_t space, Term term);
Address address_add(Graph *g, Address address, uint64_t offset);
Term address_equal(Graph *g, Address a, Address b);

// The address of a stack slot or pool constant of the running function.
Term stack_address(Machine *m, uint32_t index, uint32_t width);
Term pool_address(Machine *m, uint32_t index, uint32_t width);

// Whether adding `offset`, unsigned or signed, to a pointer wraps.
Term pointer_wraps(Machine *m, Type type, Term pointer, Term offset, bool offset_is_signed);
// LLVM IR has no object at null in address space 0, so a counterexample must not put one there.
void doubt_null(Machine *m, Type type, Term pointer);

// Starts an access of `length` bytes, of any width: checks the pointer, notes the bytes as touched
// and returns where they are. The reads and writes below check nothing.
Address memory_access(Machine *m, Type type, Element pointer, Term length, uint64_t align,
                      bool store);
// Whether the access covers the address. With `block`, so does the rest of its aligned block.
Term access_covers(Graph *g, const Access *access, Address address, bool block);
// Whether it is plain, without terms, that `before` allows all of this access of `after`.
bool access_plainly_allowed(const Machine *after, const Access *access);

typedef enum { WRITE_BYTE, WRITE_FILL, WRITE_COPY, WRITE_UNKNOWN, WRITE_JOIN } WriteKind;

// Memory is the chain of these, newest first, over a free function.
struct Memory {
  WriteKind kind;
  Term guard;
  Address address, source; // `source` is for WRITE_COPY
  Element byte;            // for WRITE_BYTE and WRITE_FILL
  Term length;             // for WRITE_FILL and WRITE_COPY
  Term epoch;              // for WRITE_UNKNOWN: which effect let others change all memory
  bool may_poison;         // for WRITE_UNKNOWN
  const Memory *older;
  const Memory *other; // for WRITE_JOIN: in place of `older` where the guard is false
  uint64_t *visit;     // for WRITE_JOIN: the last read that came by, and what it found
  Element *found;
};

// How much of memory an observer sees.
typedef enum {
  SIGHT_SHARED, // a callee or another thread: all but the private objects
  SIGHT_ALL,    // the rest of the function, at a loop's cut
  SIGHT_CALLER, // after the return: not the function's own stack objects
} Sight;

// A byte of the memory that `chain` describes, on a path where `known` holds.
Element memory_read(Machine *m, const Memory *chain, Address address, Term known);
// Adds a write on the current path. The caller leaves `guard` and `older` empty.
void memory_write(Machine *m, Memory write);
// `chosen` where the condition holds, and `other` elsewhere.
const Memory *memory_join(Machine *m, Term condition, const Memory *chosen, const Memory *other);
// Others may have changed any byte that is not private. The same number, of POSITION_WIDTH bits,
// gives the same contents on both sides.
void memory_forget(Machine *m, Term number);
// The same for all that SIGHT_ALL compares.
void memory_forget_all(Machine *m, Term number);
// Whether it is plain, without a solver, that the two look alike.
bool memory_same(Machine *m, const Memory *before, const Memory *after, Sight sight);

typedef LIST(const Memory *) Writes;
// Appends the writes that may still show in shared memory, and returns a term that says which
// unknown contents lie beneath them.
Term memory_changes(Machine *m, const Memory *memory, Writes *writes);
