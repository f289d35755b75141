// What the files of x86-64 share. Private to this folder.
#pragma once

#include "model/isa/act.h"

// The units. The auxiliary flag is left out, since no instruction here reads it, and the direction
// flag is clear, as the ABI has it. ST0 is always the top of the x87 stack.
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
enum { XMM0 = 32, CF = XMM0 + 16, PF, ZF, SF, OF, ST0, X87_DEPTH = ST0 + 8, X87_CONTROL };
enum { X87_DEFAULT_CONTROL = 0x37f };

// What an instruction makes of the flags. One that is 0 is undefined.
typedef struct {
  Term c, p, z, s, o;
  // Optional: the compound conditions as IR would spell them, so that they match without a solver.
  Term below_or_equal, less, less_or_equal;
  CoreOp op; // with x and y, the sum or difference that the carry is from
  Term x, y;
} X86Flags;

typedef struct {
  bool windows, darwin, apx;
  LIST(X86Flags) flags; // all that have been set
  const Block *block;   // in which an instruction was last looked for
  uint32_t x87_results; // how many the function returns
  // While a locked instruction runs, what it finds in memory and what it leaves there. Else 0.
  Term locked, unlocked;
} X86;

static inline X86 *x86(const Processor *p) { return p->facts; }
static inline Bitfield x86_integer(uint32_t unit, uint32_t width) {
  return (Bitfield){.unit = unit, .width = width, .rest = width == 32 ? REST_ZEROED : REST_KEPT};
}

void x86_place(Processor *p, const Signature *signature, bool is_call, Placement *placement);
void x86_perform(Act *a);
void x86_enter(Processor *p, const Placement *own);
void x86_hand_over(Processor *p, const Placement *call);
void x86_resume(Processor *p, const Placement *call);

// Arguments are operands in Intel's order, where the five that make an address count as one. A
// negative number counts from the end. The destination is argument 0 and the sources are the last
// ones, whether the form has two addresses or three, in registers or in memory.
uint32_t x86_argument_count(Act *a);
bool x86_is_memory(Act *a, int argument);
// The operand with which an argument starts.
uint32_t x86_operand(Act *a, int argument);
// The low bits of a register, an immediate, or memory.
Term x86_read(Act *a, int argument, uint32_t width);
// A write to an integer register of 32 bits clears the rest of it, and so does any to an xmm.
void x86_write(Act *a, int argument, Term value);
// These two fault if memory is not so aligned.
Term x86_read_aligned(Act *a, int argument, uint32_t width, uint32_t align);
void x86_write_aligned(Act *a, int argument, Term value, uint32_t align);
// What lea computes, cut to a width.
Term x86_offset(Act *a, int argument, uint32_t width);
Term x86_address(Act *a, int argument);

// The width in a pattern that starts with the name in braces and then the width.
static inline uint32_t x86_width(const Act *a) { return matched_number(a, 1); }
#define WIDTHS "{8,16,32,64}"
// APX's forms: with more registers, without flags, and with a destination of its own.
#define ENCODINGS "{,_REV,_EVEX,_NF,_ND,_NF_ND}"
// In a row's parameter.
enum { X86_SIGNED = 1 << 8, X86_DISCARDS = 1 << 9 };

// The instruction so many places on in the same block, or NULL.
const Instruction *x86_neighbour(Act *a, int distance);
bool x86_has_prefix(Act *a, const char *prefix);

enum { ALL_FLAGS = 31 }; // a bit for each, from CF on
static inline uint32_t flag_bit(uint32_t unit) { return 1U << (unit - CF); }
// False if the instruction leaves the flags alone, or if nothing can read them.
bool x86_wants_flags(Act *a);
void x86_set_flags(Act *a, X86Flags flags, uint32_t which);
// Parity, zero and sign.
X86Flags x86_flags_of_result(Graph *g, Term result);
X86Flags x86_flags_of_logic(Graph *g, Term result);
X86Flags x86_flags_of_sum(Graph *g, CoreOp op, Term x, Term y);
X86Flags x86_flags_of_floats(Graph *g, Term x, Term y);
// Those that set the carry flag as it is now, or NULL.
const X86Flags *x86_carry_source(Act *a);
// By its number in an opcode: o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g.
Term x86_condition(Act *a, uint32_t code);
static inline Term x86_condition_at(Act *a, int argument) {
  return x86_condition(a, (uint32_t)number_at(a, x86_operand(a, argument)));
}

// The patterns of SSE start with "{,V}", for the same instruction in AVX's encoding.
static inline bool x86_is_vex(const Act *a) { return *a->instruction->opcode == 'V'; }
// An operand of 128 bits in memory must be aligned, except in that encoding.
static inline Term x86_vector(Act *a, int argument, uint32_t width) {
  return x86_read_aligned(a, argument, width, width == 128 && !x86_is_vex(a) ? 16 : 0);
}
// The integer that a float is rounded to, or the least one if that does not fit.
Term x86_float_to_integer(Act *a, Term x, Rounding rounding, uint32_t width);

extern const RowFamily x86_moves, x86_arithmetic, x86_shifts, x86_bits, x86_conditions, x86_control,
    x86_floats, x86_vector_moves, x86_vector_integers, x86_x87, x86_atomics;

extern const Dialect x86_dialect;
