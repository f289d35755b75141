// The floats of SSE, alone and packed, with FMA and F16C. MXCSR is as a program finds it: it rounds
// to nearest and masks every exception, and it flushes denormals only if the function says so.
// Patterns start with "{,V}", and most go on with the operation, "{S,P}" and "{S,D}".
#include "model/ops/floats.h"
#include "model/isa/x86/x86.h"
#include "model/ops/integer.h"

typedef Term Lanewise(Act *a, const Term *x);

static uint32_t float_width(const Act *a) { return matched(a, 3, "S") ? 32 : 64; }

// `last` is the last source. A scalar form takes its other elements from argument 1.
static void each_float(Act *a, Lanewise *function, int last, int sources) {
  Graph *g = a->g;
  uint32_t width = float_width(a), size = matched(a, 2, "P") ? 128 : width;
  Term whole[3], result = 0;
  for (int i = 0; i < sources; i++)
    whole[i] = x86_vector(a, last - sources + 1 + i, size);
  for (uint32_t lane = 0; lane < size / width; lane++) {
    Term x[3];
    for (int i = 0; i < sources; i++)
      x[i] = f_input(a->m, lane_of(g, whole[i], lane, width));
    result = t_concat(g, function(a, x), result);
  }
  put(a, 0, size == 128 ? result : with_bits(g, get(a, 1), 0, result));
}

static Term flushed(Act *a, Term result) {
  Term flushes =
      a->m->mode[term_width(a->g, result) == 32 ? FLUSH_F32_OUTPUTS : FLUSH_OTHER_OUTPUTS];
  return term_is_zero(a->g, flushes) ? result : t_ite(a->g, flushes, f_flush(a->g, result), result);
}

// The first operand that is a NaN, made quiet, or else the default NaN, which is negative.
static Term propagated(Act *a, Term result, const Term *x, int count) {
  Graph *g = a->g;
  uint32_t width = term_width(g, result);
  Term nan = t_mask(g, width, width - 1, 1);
  while (count--)
    nan = t_ite(g, f_is_nan(g, x[count]), x[count], nan);
  return with_nan(g, flushed(a, result), f_quiet(g, nan));
}

static Term negated_if(Graph *g, bool negates, Term x) {
  return negates ? t_unary(g, T_FNEG, x) : x;
}

static Term arithmetic_lane(Act *a, const Term *x) {
  static const CoreOp operations[] = {T_FADD, T_FADD, T_FMUL, T_FDIV};
  Term y = negated_if(a->g, matched(a, 1, "SUB"), x[1]);
  return propagated(a, t_binary(a->g, operations[chosen(a, 1)], x[0], y), x, 2);
}

// The second operand wins unless the first is strictly beyond it.
static Term extreme_lane(Act *a, const Term *x) {
  bool is_max = matched(a, 1, "MAX");
  return t_ite(a->g, t_binary(a->g, T_FLT, x[is_max], x[!is_max]), x[0], x[1]);
}

static Term root_lane(Act *a, const Term *x) {
  return propagated(a, t_unary(a->g, T_FSQRT, x[0]), x, 1);
}

static Term round_lane(Act *a, const Term *x) {
  static const Rounding modes[] = {ROUND_EVEN, ROUND_DOWN, ROUND_UP, ROUND_ZERO};
  int64_t control = number_at(a, x86_operand(a, -1));
  Rounding mode = control & 4 ? ROUND_EVEN : modes[control & 3];
  return propagated(a, term_make(a->g, T_FROUND, float_width(a), mode, x[0], 0, 0), x, 1);
}

static Term compare_lane(Act *a, const Term *x) {
  // By predicate, a bit each for equal, greater, less and unordered.
  static const uint8_t outcomes[] = {1, 4, 5, 8, 14, 11, 10, 7, 9, 12, 13, 0, 6, 3, 2, 15};
  Graph *g = a->g;
  unsigned set = outcomes[number_at(a, x86_operand(a, -1)) & (x86_is_vex(a) ? 15 : 7)];
  unsigned ordered = (set & 8 ? ~set : set) & 7;
  Term tests[] = {t_binary(g, T_FEQ, x[0], x[1]), t_binary(g, T_FLT, x[1], x[0]),
                  t_binary(g, T_FLT, x[0], x[1])};
  Term holds = t_bool(g, false);
  for (unsigned i = 0; i < COUNT_OF(tests); i++)
    holds = ordered >> i & 1 ? t_or(g, holds, tests[i]) : holds;
  if (ordered == 7)
    holds = t_not(g, t_or(g, f_is_nan(g, x[0]), f_is_nan(g, x[1])));
  return t_sext(g, set & 8 ? t_not(g, holds) : holds, float_width(a));
}

// The digits in the name are the factors and the addend.
static Term fused_lane(Act *a, const Term *x) {
  Graph *g = a->g;
  const char *digits = a->match.text[1];
  Term in[] = {x[digits[0] - '1'], x[digits[1] - '1'], x[digits[2] - '1']};
  Term result = term_make(g, T_FMA, float_width(a), 0, negated_if(g, chosen(a, 0) / 2, in[0]),
                          in[1], negated_if(g, chosen(a, 0) % 2, in[2]));
  return propagated(a, result, in, 3);
}

static void arithmetic(Act *a) { each_float(a, arithmetic_lane, -1, 2); }
static void extreme(Act *a) { each_float(a, extreme_lane, -1, 2); }
static void square_root(Act *a) { each_float(a, root_lane, -1, 1); }
static void round_float(Act *a) { each_float(a, round_lane, -2, 1); }
static void compare(Act *a) { each_float(a, compare_lane, -2, 2); }
static void fused(Act *a) { each_float(a, fused_lane, -1, 3); }

static void compare_to_flags(Act *a) {
  Term x = x86_read(a, 0, float_width(a)), y = x86_read(a, 1, float_width(a));
  x86_set_flags(a, x86_flags_of_floats(a->g, f_input(a->m, x), f_input(a->m, y)), ALL_FLAGS);
}

// Saturation already gives the least integer for all that lies below the range.
Term x86_float_to_integer(Act *a, Term x, Rounding rounding, uint32_t width) {
  Graph *g = a->g;
  uint32_t from = term_width(g, x);
  if (rounding != ROUND_ZERO)
    x = term_make(g, T_FROUND, from, rounding, x, 0, 0);
  return t_ite(g, t_binary(g, T_FLT, x, f_power_of_two(g, from, width - 1)),
               t_convert(g, T_TO_SINT, x, width), integer_limit(g, width, true, false));
}

// A NaN keeps its sign and the top of its payload. A half is never flushed.
static Term changed_format(Act *a, Term x, uint32_t width) {
  Graph *g = a->g;
  uint32_t from = float_fraction_bits(term_width(g, x)), to = float_fraction_bits(width);
  Term payload = to > from ? t_concat(g, f_fraction(g, x), t_zero(g, to - from))
                           : t_extract(g, x, from - to, to);
  Term nan = f_quiet(g, f_with_sign(g, t_zext(g, payload, width), t_sign(g, x)));
  Term result = t_convert(g, T_FCONVERT, term_width(g, x) == 16 ? x : f_input(a->m, x), width);
  return with_nan(g, width == 16 ? result : flushed(a, result), nan);
}

// SI and DQ are integers, and 64 follows an SI of that width.
static uint32_t named_width(const Act *a, uint32_t part) {
  char letter = a->match.text[part][1];
  return letter == 'H' ? 16 : letter == 'D' || a->match.length[part] == 4 ? 64 : 32;
}

static bool names_integer(const Act *a, uint32_t part) {
  return strchr("IQ", a->match.text[part][1]);
}

static Term converted(Act *a, Term x) {
  uint32_t width = named_width(a, 3);
  if (names_integer(a, 2))
    return t_convert(a->g, T_FROM_SINT, x, width);
  if (names_integer(a, 3))
    return x86_float_to_integer(a, x, matched(a, 1, "T") ? ROUND_ZERO : ROUND_EVEN, width);
  return changed_format(a, x, width);
}

static void convert_scalar(Act *a) {
  Term result = converted(a, x86_read(a, -1, named_width(a, 2)));
  put(a, 0, names_integer(a, 3) ? result : with_bits(a->g, get(a, 1), 0, result));
}

static void convert_packed(Act *a) {
  uint32_t from = named_width(a, 2), to = named_width(a, 3), count = from == 64 || to == 64 ? 2 : 4;
  int64_t control = to == 16 ? number_at(a, x86_operand(a, -1)) : 0;
  if (!(control & 4) && control & 3)
    act_refuse(a, "another rounding mode than to nearest");
  Term x = x86_vector(a, 1, count * from), result = 0;
  for (uint32_t lane = 0; lane < count; lane++)
    result = t_concat(a->g, converted(a, lane_of(a->g, x, lane, from)), result);
  x86_write(a, 0, result);
}

#define SHAPES "{S,P}{S,D}"

static const Row rows[] = {
    {ROW("{,V}{ADD,SUB,MUL,DIV}" SHAPES "{rr,rm}{,_Int}", arithmetic, 0)},
    {ROW("{,V}{MIN,MAX}" SHAPES "{rr,rm}{,_Int}", extreme, 0)},
    {ROW("{,V}{SQRT}" SHAPES "{r,m}{,_Int}", square_root, 0)},
    {ROW("{,V}{ROUND}" SHAPES "{ri,mi}{,_Int}", round_float, 0)},
    {ROW("{,V}{CMP}" SHAPES "{rri,rmi}{,_Int}", compare, 0)},
    {ROW("VF{MADD,MSUB,NMADD,NMSUB}{132,213,231}" SHAPES "{r,m}{,_Int}", fused, 0)},
    {ROW("{,V}{COMI,UCOMI}{S}{S,D}{rr,rm}{,_Int}", compare_to_flags, 0)},
    {ROW("{,V}CVT{,T}{SS,SD,SI,SI64}2{SS,SD,SI,SI64}{rr,rm}_Int", convert_scalar, 0)},
    {ROW("{,V}CVT{,T}{PH,PS,PD,DQ}2{PH,PS,PD,DQ}{rr,rm,mr}", convert_packed, 0)},
};

const RowFamily x86_floats = {"Intel's manual, volume 2: SSE's floats", rows, COUNT_OF(rows)};
