// What AArch64 and Thumb share: the condition flags, and the rules of Arm's float arithmetic.
#pragma once

#include "model/isa/act.h"

// The four flags, and the conditions that combine them, each as a single comparison. Built so, they
// match those of IR without a solver.
typedef struct {
  Term n, z, c, v;
  Term higher, at_least, greater;
  // If `x` is set, the carry is that of `x + y` or `x - y`, which span a whole chain of carries.
  CoreOp op;
  Term x, y;
} ArmFlags;

// The start of an instruction set's own facts.
typedef struct {
  uint32_t unit; // of V, which C, Z and N follow
  // The flags that were set so far. Four equal flags imply equal conditions, on whatever path.
  LIST(ArmFlags) known;
} ArmFacts;

// Adds the units $v, $c, $z and $n, with a prefix to their names. Returns the first.
uint32_t arm_add_flag_units(Processor *p, const char *prefix);
ArmFlags arm_flags_in(Act *a, uint32_t unit);
void arm_set_flags_in(Act *a, uint32_t unit, ArmFlags flags);
static inline ArmFlags arm_flags(Act *a) {
  return arm_flags_in(a, ((ArmFacts *)a->p->facts)->unit);
}
static inline void arm_set_flags(Act *a, ArmFlags flags) {
  arm_set_flags_in(a, ((ArmFacts *)a->p->facts)->unit, flags);
}

// From the four bits, with N highest.
ArmFlags arm_flags_of_bits(Graph *g, Term nzcv);
// Those of T_ADD or T_SUB, and of a float comparison.
ArmFlags arm_flags_of_sum(Graph *g, CoreOp op, Term x, Term y);
ArmFlags arm_flags_of_floats(Graph *g, Term x, Term y);
Term arm_holds(Graph *g, ArmFlags flags, int64_t code);
// Whether the condition code in that operand holds.
static inline Term arm_condition(Act *a, uint32_t index) {
  return arm_holds(a->g, arm_flags(a), number_at(a, index));
}
// T_ADD or T_SUB with the carry flag.
Term arm_with_carry(Act *a, CoreOp op, Term x, Term y, bool sets_flags);
// The meaning of CSEL, CSINC, CSINV and CSNEG, whose pattern's first part is EL, INC, INV or NEG.
void arm_select(Act *a);

// SDIV and UDIV.
Term arm_quotient(Graph *g, bool is_signed, Term x, Term y);
// The product, in a form from which the rewriter sees a remainder if `x` is a quotient by `y`.
Term arm_product(Graph *g, Term x, Term y);

// The NaN that an operation gives: the first signalling operand, the first quiet one, or the
// default. The list ends at the first 0.
Term arm_nan(Graph *g, Term x, Term y, Term z);
// A NaN in another format, which keeps its sign and the top of its payload.
Term arm_converted_nan(Graph *g, Term x, uint32_t width);
Term arm_converted(Graph *g, Term x, uint32_t width);
// What a generic opcode gives on one or two floats, with any NaN.
Term arm_number(Act *a, const char *opcode, Term x, Term y);
Term arm_fused(Graph *g, Term x, Term y, Term addend);
// From a sign, three bits of exponent and four of fraction.
Term arm_float_immediate(Graph *g, uint32_t width, int64_t code);
static inline Term negated_if(Graph *g, bool negates, Term x) {
  return negates ? t_unary(g, T_FNEG, x) : x;
}

Term arm_repeat(Graph *g, Term element, uint32_t count);
