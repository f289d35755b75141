// Float arithmetic, on scalars and vectors, with FPCR as the ABI has it on entry: rounding to
// nearest, denormals kept, NaNs propagated and no traps. FPSR is not modelled.
#include "model/isa/aarch64/lanes.h"
#include "model/ops/floats.h"
#include "model/ops/neon.h"

enum { NEGATES_FIRST = FORM_END, NEGATES_RESULT = FORM_END << 1, ABSOLUTE = FORM_END << 2 };

// The generic opcode gives the number. Its choice of a NaN gives way to the hardware's.
static Term generic_lane(const Lane *l) {
  Graph *g = l->g;
  Term nan = arm_nan(g, negated_if(g, l->parameter & NEGATES_FIRST, l->x), l->y, 0);
  Term result = with_nan(g, arm_number(l->a, l->a->row->generic, l->x, l->y), nan);
  return l->parameter & ABSOLUTE ? t_unary(g, T_FABS, result)
                                 : negated_if(g, l->parameter & NEGATES_RESULT, result);
}

static Term fused_lane(const Lane *l) {
  return arm_fused(l->g, negated_if(l->g, l->parameter & NEGATES_FIRST, l->x), l->y, l->old);
}

static Term sign_lane(const Lane *l) {
  return t_unary(l->g, chosen(l->a, 0) ? T_FNEG : T_FABS, l->x);
}

static Term compare_lane(const Lane *l) {
  Graph *g = l->g;
  Term x = l->x, y = l->y ? l->y : t_zero(g, l->width);
  if (l->parameter & ABSOLUTE) {
    x = t_unary(g, T_FABS, x);
    y = t_unary(g, T_FABS, y);
  }
  bool less = matched(l->a, 0, "LE") || matched(l->a, 0, "LT");
  Term holds =
      matched(l->a, 0, "EQ") ? t_bool(g, false) : t_binary(g, T_FLT, less ? x : y, less ? y : x);
  if (!matched(l->a, 0, "GT") && !matched(l->a, 0, "LT"))
    holds = t_or(g, t_binary(g, T_FEQ, x, y), holds);
  return t_sext(g, holds, l->width);
}

static Term round_to_fit_lane(const Lane *l) {
  return neon_round_to_fit(l->g, l->x, matched(l->a, 1, "Z") ? ROUND_ZERO : ROUND_EVEN,
                           matched_number(l->a, 0));
}

static void generic(Act *a) { a64_each_lane(a, generic_lane); }
static void generic_of_pairs(Act *a) { a64_each_pair(a, generic_lane); }
static void accumulate(Act *a) { a64_each_lane(a, fused_lane); }
static void change_sign(Act *a) { a64_each_lane(a, sign_lane); }
static void compare(Act *a) { a64_each_lane(a, compare_lane); }
static void round_to_fit(Act *a) { a64_each_lane(a, round_to_fit_lane); }

static void across(Act *a) {
  Value v = a64_vector(a, 1, a64_shape(a, 1));
  for (uint32_t count = v.count / 2; count; count /= 2)
    for (uint32_t i = 0; i < count; i++)
      v.at[i].bits = generic_lane(
          &(Lane){a, a->g, .width = v.type.bits, .x = v.at[2 * i].bits, .y = v.at[2 * i + 1].bits});
  put(a, 0, v.at[0].bits);
}

static void multiply_add(Act *a) {
  bool negated = matched(a, 0, "N");
  put(a, 0,
      arm_fused(a->g, negated_if(a->g, negated != matched(a, 1, "SUB"), get(a, 1)), get(a, 2),
                negated_if(a->g, negated, get(a, 3))));
}

static Term single_of_half(Graph *g, Term x, bool brain) {
  if (brain)
    return t_concat(g, x, t_zero(g, 16));
  // A signalling NaN keeps its rank among the operands.
  Term nan = with_bits(g, arm_converted_nan(g, x, 32), 22, t_extract(g, x, 9, 1));
  return with_nan(g, t_convert(g, T_FCONVERT, x, 32), nan);
}

// Halves come from the lower or upper half of the sources, and bfloats from the even or odd lanes.
static void accumulate_long(Act *a) {
  Graph *g = a->g;
  bool brain = a->instruction->opcode[0] == 'B', subtracts = matched(a, 0, "S");
  uint32_t count = width_at(a, 0) / 32, second = chosen(a, 1);
  Term result = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t from = brain ? 2 * i + second : second * count + i;
    Term x = negated_if(g, subtracts, lane_of(g, get(a, 2), from, 16));
    Term y = lane_of(g, get(a, 3), operand_total(a) > 4 ? (uint32_t)number_at(a, 4) : from, 16);
    result = t_concat(g,
                      arm_fused(g, single_of_half(g, x, brain), single_of_half(g, y, brain),
                                lane_of(g, get(a, 1), i, 32)),
                      result);
  }
  put(a, 0, result);
}

// Even lanes are real parts and odd ones imaginary. The last operand gives the quarter turns.
static void complex_arithmetic(Act *a) {
  Graph *g = a->g;
  bool adds = matched(a, 0, "ADD"), indexed = operand_total(a) > 5;
  Shape shape = a64_shape(a, 0);
  uint32_t turns = (uint32_t)number_at(a, operand_total(a) - 1), source = adds ? 1 : 2;
  turns = adds ? 2 * turns + 1 : turns;
  Term result = 0;
  for (uint32_t i = 0; i < shape.count; i++) {
    uint32_t pair = indexed ? 2 * (uint32_t)number_at(a, 4) : i & ~1U;
    Term y = lane_of(g, get(a, source + 1), pair + (i + turns) % 2, shape.bits);
    y = negated_if(g, neon_rotation_negates(turns, i), y);
    Term first = lane_of(g, get(a, 1), i, shape.bits);
    result = t_concat(
        g,
        adds ? with_nan(g, t_binary(g, T_FADD, first, y), arm_nan(g, first, y, 0))
             : arm_fused(g, lane_of(g, get(a, 2), (i & ~1U) + turns % 2, shape.bits), y, first),
        result);
  }
  put(a, 0, result);
}

static void compare_to_flags(Act *a) {
  Term y = matched(a, 3, "r") ? get(a, 1) : t_zero(a->g, width_at(a, 0));
  ArmFlags flags = arm_flags_of_floats(a->g, get(a, 0), y);
  (matched(a, 0, "CC") ? a64_set_flags_if : arm_set_flags)(a, flags);
}

#define UNARY "{Hr,Sr,Dr,v}*"
#define BINARY "{Hrr,Srr,Drr,v}*"
#define SIMD "{16,32,64,v}*"
#define GENERIC(pattern, opcode, form) ROW(pattern, generic, form), .generic = (opcode)

static const Row rows[] = {
    {GENERIC("FADD" BINARY, "G_FADD", 0)},
    {GENERIC("FSUB" BINARY, "G_FSUB", 0)},
    {GENERIC("FMUL" BINARY, "G_FMUL", 0)},
    {GENERIC("FDIV" BINARY, "G_FDIV", 0)},
    {GENERIC("FNMUL{H,S,D}rr", "G_FMUL", NEGATES_RESULT)},
    {GENERIC("FMAX" BINARY, "G_FMAXIMUM", 0)},
    {GENERIC("FMIN" BINARY, "G_FMINIMUM", 0)},
    {GENERIC("FMAXNM" BINARY, "G_FMAXNUM_IEEE", 0)},
    {GENERIC("FMINNM" BINARY, "G_FMINNUM_IEEE", 0)},
    {GENERIC("FABD" SIMD, "G_FSUB", ABSOLUTE)},
    {GENERIC("FMULX" SIMD, NEON("fmulx"), 0)},
    {GENERIC("FRECPS" SIMD, NEON("frecps"), NEGATES_FIRST)},
    {GENERIC("FRSQRTS" SIMD, NEON("frsqrts"), NEGATES_FIRST)},
    {GENERIC("FRECPXv*", NEON("frecpx"), 0)},
    {GENERIC("FRECPEv*", NEON("frecpe"), 0)},
    {GENERIC("FRSQRTEv*", NEON("frsqrte"), 0)},
    {GENERIC("FSQRT" UNARY, "G_FSQRT", 0)},
    {GENERIC("FRINT{N,I,X}" UNARY, "G_FRINT", 0)},
    {GENERIC("FRINTA" UNARY, "G_INTRINSIC_ROUND", 0)},
    {GENERIC("FRINTZ" UNARY, "G_INTRINSIC_TRUNC", 0)},
    {GENERIC("FRINTP" UNARY, "G_FCEIL", 0)},
    {GENERIC("FRINTM" UNARY, "G_FFLOOR", 0)},
    {ROW("FRINT{32,64}{X,Z}" UNARY, round_to_fit, 0)},
    {ROW("F{ABS,NEG}" UNARY, change_sign, 0)},
    {ROW("F{N,}M{ADD,SUB}{H,S,D}rrr", multiply_add, 0)},
    {ROW("FMLAv*", accumulate, TIED)},
    {ROW("FMLSv*", accumulate, TIED | NEGATES_FIRST)},
    {ROW("FML{A,S}L{,2}{lane,}v{4,8}f16", accumulate_long, 0)},
    {ROW("BFML{A}L{B,T}{Idx,}", accumulate_long, 0)},
    {ROW("FC{ADD,MLA}v*", complex_arithmetic, 0)},
    {ROW("FADDPv*", generic_of_pairs, 0), .generic = "G_FADD"},
    {ROW("FMAXPv*", generic_of_pairs, 0), .generic = "G_FMAXIMUM"},
    {ROW("FMINPv*", generic_of_pairs, 0), .generic = "G_FMINIMUM"},
    {ROW("FMAXNMPv*", generic_of_pairs, 0), .generic = "G_FMAXNUM_IEEE"},
    {ROW("FMINNMPv*", generic_of_pairs, 0), .generic = "G_FMINNUM_IEEE"},
    {ROW("FMAXVv*", across, 0), .generic = "G_FMAXIMUM"},
    {ROW("FMINVv*", across, 0), .generic = "G_FMINIMUM"},
    {ROW("FMAXNMVv*", across, 0), .generic = "G_FMAXNUM_IEEE"},
    {ROW("FMINNMVv*", across, 0), .generic = "G_FMINNUM_IEEE"},
    {ROW("FCM{EQ,GE,GT,LE,LT}" SIMD, compare, 0)},
    {ROW("FAC{GE,GT}" SIMD, compare, ABSOLUTE)},
    {ROW("F{C,CC}MP{E,}{H,S,D}r{r,i}", compare_to_flags, 0)},
};

const RowFamily a64_float_rows = {"Arm Architecture Reference Manual, C7.2 and J1.3", rows,
                                  COUNT_OF(rows)};
