// Multiplication, division, the DSP extension and MVE's long shifts. The Q flag is not modelled,
// and neither is any instruction that reads it or the GE flags.
#include "model/isa/thumb/thumb.h"
#include "model/ops/neon.h"

static void multiply(Act *a) { put(a, 0, arm_product(a->g, get(a, 1), get(a, 2))); }

static void multiply_add(Act *a) {
  put(a, 0,
      t_binary(a->g, chosen(a, 0) ? T_SUB : T_ADD, get(a, 3),
               arm_product(a->g, get(a, 1), get(a, 2))));
}

static void divide(Act *a) {
  put(a, 0, arm_quotient(a->g, matched(a, 0, "S"), get(a, 1), get(a, 2)));
}

static Term product(Graph *g, bool is_signed, Term x, Term y, uint32_t width) {
  return t_mul(g, extend(g, is_signed, x, width), extend(g, is_signed, y, width));
}

static Term pair_at(Act *a, uint32_t low) { return t_concat(a->g, get(a, low + 1), get(a, low)); }

static void put_pair(Act *a, Term value) {
  if (field_at(a, 0).unit == field_at(a, 1).unit)
    act_refuse(a, "one register for both halves");
  put(a, 0, value);
  put(a, 1, lane_of(a->g, value, 1, 32));
}

static void multiply_long(Act *a) {
  Graph *g = a->g;
  Term result = product(g, matched(a, 0, "S"), get(a, 2), get(a, 3), 64);
  if (matched(a, 1, "MAAL"))
    result = t_add(g, t_add(g, result, t_zext(g, get(a, 4), 64)), t_zext(g, get(a, 5), 64));
  put_pair(a, matched(a, 1, "MLAL") ? t_add(g, result, pair_at(a, 4)) : result);
}

// Part 0 of the pattern says whether there is an addend, and how wide.
static void put_accumulated(Act *a, Term (*term)(Act *, uint32_t first, uint32_t width)) {
  if (chosen(a, 0) == 2)
    put_pair(a, t_add(a->g, term(a, 2, 64), pair_at(a, 4)));
  else
    put(a, 0, chosen(a, 0) ? t_add(a->g, term(a, 1, 32), get(a, 3)) : term(a, 1, 32));
}

static Term halves(Act *a, uint32_t first, uint32_t x, uint32_t y, uint32_t width) {
  return product(a->g, true, lane_of(a->g, get(a, first), x, 16),
                 lane_of(a->g, get(a, first + 1), y, 16), width);
}

static Term one_product(Act *a, uint32_t first, uint32_t width) {
  if (!matched(a, 1, "W"))
    return halves(a, first, chosen(a, 1), chosen(a, 2), width);
  Term half = lane_of(a->g, get(a, first + 1), chosen(a, 2), 16);
  return t_extract(a->g, product(a->g, true, get(a, first), half, 48), 16, 32);
}

static Term two_products(Act *a, uint32_t first, uint32_t width) {
  uint32_t swaps = matched(a, 1, "X");
  return t_binary(a->g, (CoreOp)a->row->parameter, halves(a, first, 0, swaps, width),
                  halves(a, first, 1, !swaps, width));
}

static void multiply_halves(Act *a) { put_accumulated(a, one_product); }
static void multiply_dual(Act *a) { put_accumulated(a, two_products); }

static void multiply_high(Act *a) {
  Graph *g = a->g;
  Term sum = product(g, true, get(a, 1), get(a, 2), 64);
  if (chosen(a, 0))
    sum = t_binary(g, matched(a, 0, "LS") ? T_SUB : T_ADD, t_concat(g, get(a, 3), t_zero(g, 32)),
                   sum);
  put(a, 0, lane_of(g, t_add_const(g, sum, matched(a, 1, "R") ? INT64_C(1) << 31 : 0), 1, 32));
}

static void each_lane(Act *a) {
  uint32_t bits = matched_number(a, 0) ? matched_number(a, 0) : 32;
  Term result = 0;
  for (uint32_t i = 0; i < 32 / bits; i++)
    result = t_concat(a->g,
                      generic_result(a, a->row->generic, bits, lane_of(a->g, get(a, 1), i, bits),
                                     lane_of(a->g, get(a, 2), i, bits), 0),
                      result);
  put(a, 0, result);
}

static void with_doubled(Act *a) {
  Term doubled = generic_result(a, "G_SADDSAT", 32, get(a, 2), get(a, 2), 0);
  put(a, 0, generic_result(a, chosen(a, 0) ? "G_SSUBSAT" : "G_SADDSAT", 32, get(a, 1), doubled, 0));
}

// The intrinsic has the instruction's name. An operand after a register amount asks for 48 bits.
static void long_shift(Act *a) {
  char *name = arena_strndup(a->m->arena, a->match.text[0], a->match.length[0]);
  for (char *letter = name; *letter; letter++)
    *letter |= 'a' - 'A';
  bool logical = matched(a, 0, "LSRL"), pair = a->row->parameter;
  Mve v = {a->m, a->g, mve_find(logical ? "lsll" : name), .bits = 32, .width = 32U << pair};
  v.flags = v.operation->flags | (logical ? MVE_RIGHT : 0);
  v.z = value_of(a->g, pair ? pair_at(a, 2) : get(a, 1));
  v.y = value_of(a->g, thumb_value(a, pair ? 4 : 2));
  v.constant = strchr(v.operation->layout, 'a') && number_at(a, 5) ? 48 : 0;
  mve_run(&v);
  if (pair)
    put_pair(a, v.scalar.bits);
  else
    put(a, 0, v.scalar.bits);
}

#define LANES(pattern, opcode) ROW(pattern, each_lane, 0), .generic = (opcode)

static const Row rows[] = {
    {ROW("t2MUL", multiply, 0)},
    {ROW("t2ML{A,S}", multiply_add, 0)},
    {ROW("t2{S,U}DIV", divide, 0)},
    {ROW("t2{S,U}{MULL,MLAL,MAAL}", multiply_long, 0)},
    {ROW("t2SM{UL,LA,LAL}{B,T,W}{B,T}", multiply_halves, 0)},
    {ROW("t2SM{UA,LA,LAL}D{X,}", multiply_dual, T_ADD)},
    {ROW("t2SM{US,LS,LSL}D{X,}", multiply_dual, T_SUB)},
    {ROW("t2SMM{UL,LA,LS}{R,}", multiply_high, 0)},
    {LANES("t2QADD{8,16,}", "G_SADDSAT")},
    {LANES("t2QSUB{8,16,}", "G_SSUBSAT")},
    {LANES("t2UQADD{8,16}", "G_UADDSAT")},
    {LANES("t2UQSUB{8,16}", "G_USUBSAT")},
    {LANES("t2SHADD{8,16}", NEON("shadd"))},
    {LANES("t2UHADD{8,16}", NEON("uhadd"))},
    {LANES("t2SHSUB{8,16}", NEON("shsub"))},
    {LANES("t2UHSUB{8,16}", NEON("uhsub"))},
    {ROW("t2QD{ADD,SUB}", with_doubled, 0)},
    {ROW("MVE_{URSHR,SRSHR,UQSHL,SQSHL,UQRSHL,SQRSHR}", long_shift, false)},
    {ROW("MVE_{LSLL,LSRL,ASRL,URSHRL,SRSHRL,UQSHLL,SQSHLL,UQRSHLL,SQRSHRL}{i,r,}", long_shift,
         true)},
};

const RowFamily thumb_multiply_rows = {"Armv8-M Architecture Reference Manual, C2.4: products",
                                       rows, COUNT_OF(rows)};
