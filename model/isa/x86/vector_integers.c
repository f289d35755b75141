// The logic and the integer arithmetic of SSE. Most patterns are "{,V}", the name, and the width of
// an element as "{B,W,D,Q}".
#include "model/isa/x86/x86.h"
#include "model/ops/integer.h"

typedef Term Lanewise(Act *a, Term x, Term y);

static uint32_t element_width(const Act *a) { return 8U << chosen(a, 1); }

static void each_element(Act *a, uint32_t width, Lanewise *function) {
  Graph *g = a->g;
  Term x = get(a, 1), y = x86_vector(a, 2, 128), result = 0;
  for (uint32_t lane = 0; lane < 128 / width; lane++)
    result =
        t_concat(g, function(a, lane_of(g, x, lane, width), lane_of(g, y, lane, width)), result);
  put(a, 0, result);
}

static void logic(Act *a) {
  Term x = get(a, 1);
  x = strstr(a->instruction->opcode, "ANDN") ? t_not(a->g, x) : x;
  put(a, 0, t_binary(a->g, (CoreOp)a->row->parameter, x, x86_vector(a, 2, 128)));
}

static void test(Act *a) {
  Graph *g = a->g;
  Term x = get(a, 0), y = x86_vector(a, 1, 128), no = t_bool(g, false);
  Term carry = t_is_zero(g, t_and(g, t_not(g, x), y));
  x86_set_flags(a, (X86Flags){carry, no, t_is_zero(g, t_and(g, x, y)), no, .o = no}, ALL_FLAGS);
}

static Term generic_lane(Act *a, Term x, Term y) {
  return generic_result(a, a->row->generic, term_width(a->g, x), x, y, 0);
}

static Term compare_lane(Act *a, Term x, Term y) {
  return t_sext(a->g, t_binary(a->g, (CoreOp)a->row->parameter, y, x), term_width(a->g, x));
}

static Term average_lane(Act *a, Term x, Term y) {
  Graph *g = a->g;
  uint32_t width = term_width(g, x);
  Term sum = t_add_const(g, t_add(g, t_zext(g, x, width + 1), t_zext(g, y, width + 1)), 1);
  return t_extract(g, sum, 1, width);
}

// Of one half of each operand.
static Term half_product(Graph *g, bool is_signed, Term x, Term y, uint32_t half) {
  uint32_t width = term_width(g, x);
  return t_mul(g, extend(g, is_signed, lane_of(g, x, half, width / 2), width),
               extend(g, is_signed, lane_of(g, y, half, width / 2), width));
}

static Term low_product_lane(Act *a, Term x, Term y) {
  return half_product(a->g, !matched(a, 1, "U"), x, y, 0);
}

static Term two_products_lane(Act *a, Term x, Term y) {
  return t_add(a->g, half_product(a->g, true, x, y, 0), half_product(a->g, true, x, y, 1));
}

static Term differences_lane(Act *a, Term x, Term y) {
  Graph *g = a->g;
  Term sum = t_zero(g, 16);
  for (uint32_t i = 0; i < 8; i++) {
    Term difference = generic_result(a, "G_ABDU", 8, lane_of(g, x, i, 8), lane_of(g, y, i, 8), 0);
    sum = t_add(g, sum, t_zext(g, difference, 16));
  }
  return t_zext(g, sum, 64);
}

static void generic(Act *a) { each_element(a, element_width(a), generic_lane); }
static void high_product(Act *a) { each_element(a, 16, generic_lane); }
static void compare(Act *a) { each_element(a, element_width(a), compare_lane); }
static void average(Act *a) { each_element(a, element_width(a), average_lane); }
static void low_product(Act *a) { each_element(a, 64, low_product_lane); }
static void two_products(Act *a) { each_element(a, 32, two_products_lane); }
static void differences(Act *a) { each_element(a, 64, differences_lane); }

static void absolute(Act *a) {
  uint32_t width = element_width(a);
  Term x = x86_vector(a, 1, 128), result = 0;
  for (uint32_t lane = 0; lane < 128 / width; lane++)
    result = t_concat(a->g, generic_result(a, "G_ABS", width, lane_of(a->g, x, lane, width), 0, 0),
                      result);
  put(a, 0, result);
}

// One count serves all elements, and is not cut.
static void shift(Act *a) {
  Graph *g = a->g;
  uint32_t width = element_width(a);
  Term x = get(a, 1), result = 0;
  Term count = t_zext(g, matched(a, 2, "ri") ? x86_read(a, 2, 8) : x86_vector(a, 2, 128), 64);
  count = t_ite(g, t_below(g, count, width), t_zext(g, count, width), t_const(g, width, width));
  for (uint32_t lane = 0; lane < 128 / width; lane++)
    result = t_concat(g, t_binary(g, (CoreOp)a->row->parameter, lane_of(g, x, lane, width), count),
                      result);
  put(a, 0, result);
}

static void pack(Act *a) {
  Graph *g = a->g;
  uint32_t width = 16U << chosen(a, 2);
  Term low = get(a, 1), both = t_concat(g, x86_vector(a, 2, 128), low), result = 0;
  for (uint32_t lane = 0; lane < 256 / width; lane++)
    result = t_concat(g, saturate(g, lane_of(g, both, lane, width), width / 2, matched(a, 1, "S")),
                      result);
  put(a, 0, result);
}

#define ELEMENTS "{B,W,D,Q}{rr,rm}"

static const Row rows[] = {
    {ROW("{,V}{PAND,ANDPS,ANDPD,PANDN,ANDNPS,ANDNPD}{rr,rm}", logic, T_AND)},
    {ROW("{,V}{POR,ORPS,ORPD}{rr,rm}", logic, T_OR)},
    {ROW("{,V}{PXOR,XORPS,XORPD}{rr,rm}", logic, T_XOR)},
    {ROW("{,V}PTEST{rr,rm}", test, 0)},
    {ROW("{,V}PADD" ELEMENTS, generic, 0), .generic = "G_ADD"},
    {ROW("{,V}PSUB" ELEMENTS, generic, 0), .generic = "G_SUB"},
    {ROW("{,V}PADDS" ELEMENTS, generic, 0), .generic = "G_SADDSAT"},
    {ROW("{,V}PADDUS" ELEMENTS, generic, 0), .generic = "G_UADDSAT"},
    {ROW("{,V}PSUBS" ELEMENTS, generic, 0), .generic = "G_SSUBSAT"},
    {ROW("{,V}PSUBUS" ELEMENTS, generic, 0), .generic = "G_USUBSAT"},
    {ROW("{,V}PMINS" ELEMENTS, generic, 0), .generic = "G_SMIN"},
    {ROW("{,V}PMINU" ELEMENTS, generic, 0), .generic = "G_UMIN"},
    {ROW("{,V}PMAXS" ELEMENTS, generic, 0), .generic = "G_SMAX"},
    {ROW("{,V}PMAXU" ELEMENTS, generic, 0), .generic = "G_UMAX"},
    {ROW("{,V}PMULL" ELEMENTS, generic, 0), .generic = "G_MUL"},
    {ROW("{,V}PMULHW{rr,rm}", high_product, 0), .generic = "G_SMULH"},
    {ROW("{,V}PMULHUW{rr,rm}", high_product, 0), .generic = "G_UMULH"},
    {ROW("{,V}PMUL{,U}DQ{rr,rm}", low_product, 0)},
    {ROW("{,V}PMADDWD{rr,rm}", two_products, 0)},
    {ROW("{,V}PSADBW{rr,rm}", differences, 0)},
    {ROW("{,V}PAVG" ELEMENTS, average, 0)},
    {ROW("{,V}PABS" ELEMENTS, absolute, 0)},
    {ROW("{,V}PCMPEQ" ELEMENTS, compare, T_EQ)},
    {ROW("{,V}PCMPGT" ELEMENTS, compare, T_SLT)},
    {ROW("{,V}PSLL{B,W,D,Q}{ri,rr,rm}", shift, T_SHL)},
    {ROW("{,V}PSRL{B,W,D,Q}{ri,rr,rm}", shift, T_LSHR)},
    {ROW("{,V}PSRA{B,W,D,Q}{ri,rr,rm}", shift, T_ASHR)},
    {ROW("{,V}PACK{S,U}S{WB,DW}{rr,rm}", pack, 0)},
};

const RowFamily x86_vector_integers = {"Intel's manual, volume 2: SSE's integers", rows,
                                       COUNT_OF(rows)};
