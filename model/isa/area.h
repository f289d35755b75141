// Where the loads and stores of machine code go. An area is memory that IR does not have: the
// stack, what lies behind a hidden pointer, a pool constant or a jump table. An address belongs to
// an area if it is computed from the area's root, and to ordinary memory otherwise. Taking it for
// the wrong kind cannot make a proof: an access to an area must lie within it, and any other must
// be one that `before` allows.
#pragma once

#include "model/isa/isa.h"

// Offsets from `low` up to `high`.
typedef struct {
  int64_t low, high;
} Extent;

typedef struct {
  const char *name;
  Term root; // a leaf; jump tables and islands of data share that of the code
  Extent extent;
  bool is_stack; // so only the part that the stack pointer protects may be used
  bool read_only;
  const Global *data; // its contents, from `extent.low` on, if the assembly gives them
  Term word;          // or these, if the linker does
  uint64_t align;     // of the root of a part of the stack
  uint32_t parent;    // for a later part of the stack: the area that it has grown from
  int64_t floor;      // and the lowest offset that is left to that
  Term depth;         // for that of a dynamic alloca, as in Allocation; else 0
} Area;
typedef LIST(Area) Areas;

// A load from a jump table. Its result is a leaf, so that the jump can put each entry in its place.
typedef struct {
  Term leaf;
  Terms conditions, entries;
  uint32_t traced; // how many instructions had run
} Lookup;
typedef LIST(Lookup) Lookups;

// How memory is reached. Zeroed, it is a plain access to ordinary memory with any alignment.
typedef struct {
  uint32_t space;       // LLVM's address space
  uint32_t align;       // the instruction faults or misbehaves without it; 0 for none
  const char *ordering; // as in IR, if the instruction orders other accesses; else NULL
} Manner;

// Returns its index.
uint32_t area_add(Processor *p, Area area);
// The address of a word that never changes. 0 if that name already has another value.
Term constant_word(Processor *p, const char *name, Term value);
// The offset of an address from the root of `*area`, or 0 if it belongs to none.
Term area_offset(Processor *p, Term address, uint32_t *area);
// The same for an offset that is a constant.
bool area_place(Processor *p, Term address, uint32_t *area, int64_t *offset);
// Demands that the address is a multiple of `align`, which may be 0.
void area_expect_aligned(Processor *p, Term address, uint64_t align, const char *otherwise);
// An address in the stack to which `or` has added a constant, as a sum. Any other term as it is.
Term area_as_sum(Processor *p, Term t);
// Whether an access that starts there goes, or may go, to an area.
bool area_is_private(Processor *p, Term address);
// Whether it is computed from the root of an area, but not as a sum, or as a choice of sums that is
// at most that deep.
bool area_is_obscure(Processor *p, Term address, unsigned depth);
// For an access to ordinary memory: demands that any stack object which it reaches is still there.
void area_expect_reachable(Processor *p, Term address, uint32_t space);
// If the address is one of two that lie in different areas: the first where the condition holds.
bool area_choice(Processor *p, Term address, Term *condition, Term arms[2]);
// Whether the term is computed from the address of the function's own code.
bool depends_on_code(Processor *p, Term t);
// If the term is a choice, or a sum that has one: the first arm where the condition holds.
bool split_choice(Graph *g, Term t, Term *condition, Term arms[2]);
// Splits a sum into a constant and the rest, which it returns.
Term split_constant(Graph *g, Term offset, int64_t *constant);

// An integer of whole bytes in the target's byte order, on the current path. A store to an area
// also needs the condition, since the frame belongs to more than that path.
Term processor_load(Processor *p, Term address, uint32_t size, Manner manner);
void processor_store(Processor *p, Term condition, Term address, Term value, Manner manner);
