// The integer instructions that read the condition flags.
#include "model/isa/aarch64/aarch64.h"

ArmFlags a64_flags_of_logic(Graph *g, Term result) {
  Term no = t_bool(g, false), negative = t_sign(g, result);
  return (ArmFlags){negative,
                    t_is_zero(g, result),
                    no,
                    no,
                    no,
                    t_not(g, negative),
                    .greater = t_slt(g, t_zero(g, term_width(g, result)), result)};
}

void a64_set_flags_if(Act *a, ArmFlags flags) {
  Graph *g = a->g;
  Term holds = arm_condition(a, 3);
  ArmFlags other = arm_flags_of_bits(g, t_const(g, 4, (uint64_t)number_at(a, 2)));
  arm_set_flags(a, (ArmFlags){.n = t_ite(g, holds, flags.n, other.n),
                              .z = t_ite(g, holds, flags.z, other.z),
                              .c = t_ite(g, holds, flags.c, other.c),
                              .v = t_ite(g, holds, flags.v, other.v),
                              .higher = t_ite(g, holds, flags.higher, other.higher),
                              .at_least = t_ite(g, holds, flags.at_least, other.at_least),
                              .greater = t_ite(g, holds, flags.greater, other.greater)});
}

static void compare_if(Act *a) {
  Term x = get(a, 0);
  Term y = is_register(a, 1) ? get(a, 1) : t_signed(a->g, width_at(a, 0), number_at(a, 1));
  a64_set_flags_if(a, arm_flags_of_sum(a->g, (CoreOp)a->row->parameter, x, y));
}

static void with_carry(Act *a) {
  put(a, 0, arm_with_carry(a, (CoreOp)a->row->parameter, get(a, 1), get(a, 2), matched(a, 0, "S")));
}

static const Row rows[] = {
    {ROW("CCMP{W,X}{i,r}", compare_if, T_SUB)},       {ROW("CCMN{W,X}{i,r}", compare_if, T_ADD)},
    {ROW("CS{EL,INC,INV,NEG}{W,X}r", arm_select, 0)}, {ROW("FCSEL{H,S,D}rrr", arm_select, 0)},
    {ROW("ADC{S,}{W,X}r", with_carry, T_ADD)},        {ROW("SBC{S,}{W,X}r", with_carry, T_SUB)},
};

const RowFamily a64_flag_rows = {"Arm Architecture Reference Manual, C6.2", rows, COUNT_OF(rows)};
