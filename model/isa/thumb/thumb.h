// What the files of Thumb share: the register file, operands, and MVE's predicates.
#pragma once

#include "model/isa/arm/arm.h"
#include "model/ops/mve.h"

#include <sys/param.h>

enum {
  THUMB_R0 = 0,
  THUMB_SP = 13,
  THUMB_LR = 14,
  THUMB_Q0 = 15,
  THUMB_FLAGS = THUMB_Q0 + 8,
  THUMB_FLOAT_FLAGS = THUMB_FLAGS + 4,
  THUMB_P0 = THUMB_FLOAT_FLAGS + 4,
  THUMB_BLOCK, // what is left of a VPT block, as LLVM writes its mask
  THUMB_TAIL,  // FPSCR.LTPSIZE
};
enum { NO_TAIL = 4 };

typedef struct {
  ArmFacts arm;
  bool has_floats, has_vectors, hard_floats;
} ThumbFacts;

void thumb_place(Processor *p, const Signature *signature, bool is_call, Placement *placement);

bool is_named(const Operand *operand, const char *name);
// A core register, the program counter or a number, in 32 bits.
Term thumb_value(Act *a, uint32_t index);
// A write to the program counter jumps.
void thumb_put(Act *a, uint32_t index, Term value);
bool thumb_sets_flags(const Act *a);
// A 16-bit instruction says after its destination whether it sets them.
uint32_t thumb_first_source(Act *a);
// What a label, or with a relocation one half of an address, stands for.
Term thumb_symbol(Act *a, uint32_t index);
// Where a jump that may change the instruction set goes.
Term thumb_interworking(Act *a, Term address);
// The assembler writes an offset of -0 as the least number.
static inline int64_t thumb_offset(Act *a, uint32_t index) {
  return number_at(a, index) == INT32_MIN ? 0 : number_at(a, index);
}
static inline Manner aligned_to(uint32_t size) { return (Manner){.align = MIN(size, 4)}; }

// float.c. P0, or the flags of FPSCR, as the opcode says.
Term thumb_read_system(Act *a);
void thumb_write_system(Act *a, Term value);

// predicate.c
// The value of a unit that must be known.
uint32_t thumb_known(Act *a, uint32_t unit);
// Which bytes the running instruction works on, in its VPT block and its loop.
void thumb_enabled(Act *a, Element *enabled);
// Moves on in the VPT block, after an instruction that it may hold.
void thumb_advance(Act *a);

// vector.c
Value thumb_lanes(Act *a, uint32_t index, uint32_t bits);
// Writes the enabled bytes.
void thumb_put_vector(Act *a, uint32_t index, Value vector);
// An operation, with the lanes and flags that the opcode names.
Mve thumb_operation(Act *a, const char *name);

extern const RowFamily thumb_integer_rows, thumb_multiply_rows, thumb_memory_rows,
    thumb_control_rows, thumb_float_rows, thumb_lane_rows;
// These are the instructions that a VPT block may hold.
extern const RowFamily thumb_predicate_rows, thumb_vector_rows, thumb_vector_memory_rows;
