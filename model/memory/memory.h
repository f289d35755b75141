// The contents of memory. A `const Memory *` never changes, so a copy of it is a checkpoint. The
// reads and writes here check nothing; the rules for an access are in access.h.
#pragma once

#include "model/memory/address.h"

// How much of memory an observer sees.
typedef enum {
  SIGHT_SHARED, // a callee or another thread: all but the private objects
  SIGHT_ALL,    // the rest of the function, at a loop's cut
  SIGHT_CALLER, // after the return: not the function's own stack objects
} Sight;

// A byte, on a path where `known` holds.
Element memory_read(Machine *m, const Memory *memory, Address address, Term known);

// From now on, a byte that `after` stores takes the poison of the same byte of `before`, if that is
// more. Their memories then stay alike. It can lose a proof, and gives no counterexample.
void memory_liken_poison(Machine *m);

// These change the machine's memory, on its current path.
void memory_store(Machine *m, Address address, const Element *bytes, uint32_t count);
void memory_fill(Machine *m, Address target, Term length, Element byte);
void memory_copy(Machine *m, Address target, Address source, Term length);
// The bytes become undefined.
void memory_discard(Machine *m, Address target, uint64_t length);
// Others may have changed any byte that is not private. The same number, of POSITION_WIDTH bits,
// gives the same contents on both sides.
void memory_forget(Machine *m, Term number);
// The same for all that SIGHT_ALL compares.
void memory_forget_all(Machine *m, Term number);
// Others may now take over what the function has accessed so far.
void memory_release(Machine *m);

// `chosen` where the condition holds, and `other` elsewhere.
const Memory *memory_join(Machine *m, Term condition, const Memory *chosen, const Memory *other);
// The number with which memory was last forgotten, and how many releases have followed.
Term memory_era(Graph *g, const Memory *memory);
Term memory_releases(Graph *g, const Memory *memory);

// Which dynamic allocas there are; see Allocation. Setting 0 frees them all.
enum { DEPTH_WIDTH = 32 };
Term memory_depth(Graph *g, const Memory *memory);
void memory_set_depth(Machine *m, Term depth);

// A byte that `after` may have got wrong, where the guard holds.
typedef struct {
  Term guard;
  Address address;
  Element expected, actual;
  Term covered; // if these are the bytes as they were stored: a later store hides that they differ
  bool is_anywhere; // the address is an input that stands for any in a range
} WrongByte;

// The two look alike where neither `unrelated` nor any difference shows.
typedef struct {
  LIST(WrongByte) bytes;
  Term unrelated; // they lie over different unknown contents
  Term depth;     // they have different dynamic allocas
  Term dead;      // an object is outside its lifetime in `actual` only
} Differences;

// If the two machines are one, it lists all the bytes that were written.
Differences memory_differences(Machine *before, Machine *after, Term guard, const Memory *expected,
                               const Memory *actual, Sight sight);
// Whether it is plain, without a solver, that the two look alike.
bool memory_same(Machine *m, const Memory *before, const Memory *after, Sight sight);
