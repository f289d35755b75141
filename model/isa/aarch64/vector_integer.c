// Advanced SIMD integer arithmetic. What has an intrinsic in IR takes its meaning from there.
#include "model/isa/aarch64/lanes.h"
#include "model/ops/neon.h"

enum {
  ADDS = TIED | FORM_END,           // to the destination
  SUBTRACTS = TIED | FORM_END << 1, // from it
  SATURATES = FORM_END << 2,        // when it does either
  EXTENDS = FORM_END << 3,          // its operands to the width of the result
  RIGHT = FORM_END << 4,            // the generic opcode shifts right by a negative amount
  KEEPS_WIDTH = FORM_END << 5,      // the generic opcode does; its result is then unsigned
};

static Term accumulate(const Lane *l, Term x) {
  if (!(l->parameter & TIED))
    return x;
  bool adds = (l->parameter & ADDS) == ADDS;
  if (l->parameter & SATURATES)
    return generic_result(l->a, adds ? "G_SADDSAT" : "G_SSUBSAT", l->width, l->old, x, 0);
  return t_binary(l->g, adds ? T_ADD : T_SUB, l->old, x);
}

static Term generic_lane(const Lane *l) {
  Graph *g = l->g;
  Term x = l->x, y = l->parameter & RIGHT ? t_neg(g, l->y) : l->y;
  if (l->parameter & EXTENDS) {
    x = extend(g, a64_is_signed(l->a), x, l->width);
    y = extend(g, a64_is_signed(l->a), y, l->width);
  }
  uint32_t width = l->parameter & KEEPS_WIDTH ? term_width(g, x) : l->width;
  Term result = generic_result(l->a, a64_generic(l->a), width, x, y, 0);
  return accumulate(l, t_zext(g, result, l->width));
}

static Term tied_lane(const Lane *l) {
  return generic_result(l->a, l->a->row->generic, l->width, l->old, l->x, l->y);
}

static Term negate_lane(const Lane *l) { return t_neg(l->g, l->x); }
static Term truncate_lane(const Lane *l) { return t_zext(l->g, l->x, l->width); }
static Term move_up_lane(const Lane *l) { return t_concat(l->g, l->x, t_zero(l->g, l->width / 2)); }

static Term compare_lane(const Lane *l) {
  Graph *g = l->g;
  Term x = l->x, y = l->y ? l->y : t_zero(g, l->width), holds;
  switch (chosen(l->a, 0)) {
  case 0: holds = t_eq(g, x, y); break;
  case 1: holds = t_sle(g, y, x); break;
  case 2: holds = t_slt(g, y, x); break;
  case 3: holds = t_ult(g, y, x); break;
  case 4: holds = t_ule(g, y, x); break;
  case 5: holds = t_sle(g, x, y); break;
  case 6: holds = t_slt(g, x, y); break;
  default: holds = t_not(g, t_is_zero(g, t_and(g, x, y)));
  }
  return t_sext(g, holds, l->width);
}

static void generic(Act *a) { a64_each_lane(a, generic_lane); }
static void generic_of_pairs(Act *a) { a64_each_pair(a, generic_lane); }
static void tied(Act *a) { a64_each_lane(a, tied_lane); }
static void negate(Act *a) { a64_each_lane(a, negate_lane); }
static void truncate_each(Act *a) { a64_each_lane(a, truncate_lane); }
static void move_up(Act *a) { a64_each_lane(a, move_up_lane); }
static void compare(Act *a) { a64_each_lane(a, compare_lane); }

static void across(Act *a) {
  Value vector = a64_vector(a, 1, a64_shape(a, 1));
  vector.type.bits = width_at(a, 0);
  for (uint32_t i = 0; i < vector.count; i++)
    vector.at[i].bits = extend(a->g, a64_is_signed(a), vector.at[i].bits, vector.type.bits);
  a64_put_vector(
      a, operation_call(a->m, a64_generic(a), 0, scalar_type(vector.type.bits), &vector, 1));
}

// Operand 4, if there is one, picks four bytes of the second source for every sum.
static void sum_of_products(Act *a) {
  uint32_t count = width_at(a, 0) / 32;
  Value in[] = {a64_vector(a, 1, (Shape){count, 32}), a64_vector(a, 2, (Shape){4 * count, 8}),
                a64_vector(a, 3, (Shape){width_at(a, 3) / 8, 8})};
  if (operand_total(a) > 4) {
    Term group = lane_of(a->g, get(a, 3), (uint32_t)number_at(a, 4), 32);
    in[2] = value_cast(a->g, value_of(a->g, arm_repeat(a->g, group, count)), in[1].type);
  }
  if (a->row->parameter) {
    Value first = in[1];
    in[1] = in[2];
    in[2] = first;
  }
  a64_put_vector(a, operation_call(a->m, a64_generic(a), 0, in[0].type, in, 3));
}

enum { SWAPPED = 1 };

#define SCALARS "b,h,s,d,"
#define GENERIC(pattern, opcode, form) ROW(pattern, generic, form), .generic = (opcode)

static const Row rows[] = {
    {GENERIC("ADDv*", "G_ADD", 0)},
    {GENERIC("SUBv*", "G_SUB", 0)},
    {GENERIC("MULv*", "G_MUL", 0)},
    {GENERIC("MLAv*", "G_MUL", ADDS)},
    {GENERIC("MLSv*", "G_MUL", SUBTRACTS)},
    {GENERIC("{S,U}MAXv*", "G_?MAX", 0)},
    {GENERIC("{S,U}MINv*", "G_?MIN", 0)},
    {GENERIC("{S,U}ABDv*", "G_ABD?", 0)},
    {GENERIC("{S,U}ABAv*", "G_ABD?", ADDS)},
    {GENERIC("{S,U}HADDv*", "G_?AVGFLOOR", 0)},
    {GENERIC("{S,U}RHADDv*", "G_?AVGCEIL", 0)},
    {GENERIC("{S,U}HSUBv*", NEON("?hsub"), 0)},
    {GENERIC("{S,U}QADDv*", "G_?ADDSAT", 0)},
    {GENERIC("{S,U}QSUBv*", "G_?SUBSAT", 0)},
    {ROW("SUQADDv*", tied, TIED), .generic = NEON("suqadd")},
    {ROW("USQADDv*", tied, TIED), .generic = NEON("usqadd")},
    {GENERIC("SQDMULHv*", NEON("sqdmulh"), 0)},
    {GENERIC("SQRDMULHv*", NEON("sqrdmulh"), 0)},
    {ROW("SQRDMLAHv*", tied, TIED), .generic = NEON("sqrdmlah")},
    {ROW("SQRDMLSHv*", tied, TIED), .generic = NEON("sqrdmlsh")},
    {GENERIC("PMULv*", NEON("pmul"), 0)},
    {ROW("CM{EQ,GE,GT,HI,HS,LE,LT,TST}v*", compare, 0)},

    {ROW("NEGv*", negate, 0)},
    {GENERIC("ABSv*", "G_ABS", 0)},
    {GENERIC("SQABSv*", NEON("sqabs"), 0)},
    {GENERIC("SQNEGv*", NEON("sqneg"), 0)},
    {GENERIC("CLZv*", "G_CTLZ", 0)},
    {GENERIC("CLSv*", "G_CTLS", 0)},
    {GENERIC("CNTv*", "G_CTPOP", 0)},
    {GENERIC("RBITv*", "G_BITREVERSE", 0)},
    {GENERIC("URECPEv*", NEON("urecpe"), 0)},
    {GENERIC("URSQRTEv*", NEON("ursqrte"), 0)},

    {GENERIC("{S,U}ADDLv*", "G_ADD", LONG | EXTENDS)},
    {GENERIC("{S,U}SUBLv*", "G_SUB", LONG | EXTENDS)},
    {GENERIC("{S,U}ADDWv*", "G_ADD", LONG | WIDE | EXTENDS)},
    {GENERIC("{S,U}SUBWv*", "G_SUB", LONG | WIDE | EXTENDS)},
    {GENERIC("{S,U}MULLv*", "G_MUL", LONG | EXTENDS)},
    {GENERIC("{S,U}MLALv*", "G_MUL", LONG | EXTENDS | ADDS)},
    {GENERIC("{S,U}MLSLv*", "G_MUL", LONG | EXTENDS | SUBTRACTS)},
    {GENERIC("{S,U}ABDLv*", "G_ABD?", LONG | KEEPS_WIDTH)},
    {GENERIC("{S,U}ABALv*", "G_ABD?", LONG | KEEPS_WIDTH | ADDS)},
    {GENERIC("SQDMULL{i,v}*", NEON("sqdmull"), LONG)},
    {GENERIC("SQDMLAL{i,v}*", NEON("sqdmull"), LONG | ADDS | SATURATES)},
    {GENERIC("SQDMLSL{i,v}*", NEON("sqdmull"), LONG | SUBTRACTS | SATURATES)},
    {GENERIC("PMULLv*", NEON("pmull"), LONG)},

    {ROW("XTNv*", truncate_each, NARROW)},
    {GENERIC("SQXTNv*", "G_TRUNC_SSAT_S", NARROW)},
    {GENERIC("SQXTUNv*", "G_TRUNC_SSAT_U", NARROW)},
    {GENERIC("UQXTNv*", "G_TRUNC_USAT_U", NARROW)},
    {GENERIC("ADDHNv*", NEON("addhn"), NARROW)},
    {GENERIC("SUBHNv*", NEON("subhn"), NARROW)},
    {GENERIC("RADDHNv*", NEON("raddhn"), NARROW)},
    {GENERIC("RSUBHNv*", NEON("rsubhn"), NARROW)},

    {GENERIC("SHL{d,v}*", "G_SHL", 0)},
    {GENERIC("{S,U}SHLv*", NEON("?shl"), 0)},
    {GENERIC("{S,U}RSHLv*", NEON("?rshl"), 0)},
    {GENERIC("{S,U}QSHL{" SCALARS "v}*", NEON("?qshl"), 0)},
    {GENERIC("{S,U}QRSHLv*", NEON("?qrshl"), 0)},
    {GENERIC("SQSHLU{" SCALARS "v}*", NEON("sqshlu"), 0)},
    {GENERIC("{S,U}SHR{d,v}*", NEON("?shl"), RIGHT)},
    {GENERIC("{S,U}SRA{d,v}*", NEON("?shl"), RIGHT | ADDS)},
    {GENERIC("{S,U}RSHR{d,v}*", NEON("?rshl"), RIGHT)},
    {GENERIC("{S,U}RSRA{d,v}*", NEON("?rshl"), RIGHT | ADDS)},
    {ROW("SLI{d,v}*", tied, TIED), .generic = NEON("vsli")},
    {ROW("SRI{d,v}*", tied, TIED), .generic = NEON("vsri")},
    {GENERIC("{S,U}SHLLv*", "G_SHL", LONG | EXTENDS)},
    {ROW("SHLLv*", move_up, LONG)},
    {GENERIC("SHRNv*", "G_LSHR", NARROW | KEEPS_WIDTH)},
    {GENERIC("RSHRNv*", NEON("rshrn"), NARROW)},
    {GENERIC("{S,U}QSHRN{" SCALARS "v}*", NEON("?qshrn"), NARROW)},
    {GENERIC("{S,U}QRSHRN{" SCALARS "v}*", NEON("?qrshrn"), NARROW)},
    {GENERIC("SQSHRUN{" SCALARS "v}*", NEON("sqshrun"), NARROW)},
    {GENERIC("SQRSHRUN{" SCALARS "v}*", NEON("sqrshrun"), NARROW)},

    {ROW("ADDPv*", generic_of_pairs, 0), .generic = "G_ADD"},
    {ROW("{S,U}MAXPv*", generic_of_pairs, 0), .generic = "G_?MAX"},
    {ROW("{S,U}MINPv*", generic_of_pairs, 0), .generic = "G_?MIN"},
    {ROW("{S,U}ADDLPv*", generic_of_pairs, LONG | EXTENDS), .generic = "G_ADD"},
    {ROW("{S,U}ADALPv*", generic_of_pairs, LONG | EXTENDS | ADDS), .generic = "G_ADD"},
    {ROW("{ADD,SADDL,UADDL}Vv*", across, 0), .generic = "G_VECREDUCE_ADD"},
    {ROW("{S,U}MAXVv*", across, 0), .generic = "G_VECREDUCE_?MAX"},
    {ROW("{S,U}MINVv*", across, 0), .generic = "G_VECREDUCE_?MIN"},

    {ROW("{S,U}DOT{lane,}v{8,16}i8", sum_of_products, 0), .generic = NEON("?dot")},
    {ROW("USDOT{lane,}v{8,16}i8", sum_of_products, 0), .generic = NEON("usdot")},
    {ROW("SUDOTlanev{8,16}i8", sum_of_products, SWAPPED), .generic = NEON("usdot")},
    {ROW("{S,U}MMLA", sum_of_products, 0), .generic = NEON("?mmla")},
    {ROW("USMMLA", sum_of_products, 0), .generic = NEON("usmmla")},
};

const RowFamily a64_vector_integer_rows = {"Arm Architecture Reference Manual, C7.2", rows,
                                           COUNT_OF(rows)};
