// What the files of AArch64 share: the register file, the platform, flags and relocations.
#pragma once

#include "model/isa/arm/arm.h"

#include <sys/param.h>

enum {
  A64_X0 = 0,
  A64_LR = 30,
  A64_SP = 31,
  A64_Q0 = 32,
  A64_V = A64_Q0 + 32,
  A64_C,
  A64_Z,
  A64_N,
  A64_THREAD_POINTER,
};

typedef struct {
  ArmFacts arm;
  bool apple, windows;
  bool has_floats, has_vectors;
  bool needs_alignment; // a misaligned access faults
  uint32_t reserved;    // the set of general registers that belong to the platform or the user
} A64Facts;

static inline A64Facts *a64_facts(const Processor *p) { return p->facts; }
static inline uint32_t width_at(Act *a, uint32_t index) { return field_at(a, index).width; }
// Opcodes that come in pairs start with S or U.
static inline bool a64_is_signed(const Act *a) { return a->instruction->opcode[0] == 'S'; }

void a64_place(Processor *p, const Signature *signature, bool is_call, Placement *placement);

// load_store.c. The base register of an address, and how an element of this size is reached.
Term a64_base(Act *a, uint32_t index);
Manner a64_manner(const Act *a, uint32_t size);

ArmFlags a64_flags_of_logic(Graph *g, Term result);
// The end of a conditional comparison, whose operands 2 and 3 are the other flags and the
// condition.
void a64_set_flags_if(Act *a, ArmFlags flags);

// `base` plus the 12 bits that a symbolic operand gives an addition, or an access of `size` bytes.
Term a64_add_relocated(Act *a, Term base, uint32_t index, uint32_t size);
// What an operand that is relative to the program counter points to.
Term a64_relative_target(Act *a, uint32_t index);

// The row's generic opcode, with the instruction's S or U in place of any question mark.
const char *a64_generic(const Act *a);

extern const RowFamily a64_integer_rows, a64_flag_rows, a64_address_rows, a64_control_rows,
    a64_load_store_rows, a64_structure_rows, a64_float_rows, a64_conversion_rows,
    a64_vector_integer_rows, a64_vector_move_rows, a64_atomic_rows, a64_bulk_rows;

extern const Dialect a64_dialect;
