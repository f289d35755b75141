#include "model/ops/extended.h"

#include "model/ops/floats.h"
#include "model/ops/signature.h"

enum { WIDE = 128, FRACTION = 63, DROPPED = 49, EXPONENT = 15, WIDE_DIGITS = 113 };

// Whether it is plain that a binary128 needs no rounding.
static bool fits(Graph *g, Term x) {
  Node node = term_node(g, x);
  if (node.op == T_FNAN)
    return fits(g, node.arg[0]) && fits(g, node.arg[1]);
  if (node.op == T_FCONVERT || node.op == T_FROM_SINT || node.op == T_FROM_UINT)
    return term_width(g, node.arg[0]) <= 64;
  return term_is_zero(g, t_zext(g, x, DROPPED));
}

// The leading digit is stored.
static Term packed(Graph *g, Term x) {
  Term leading = t_not(g, t_is_zero(g, f_exponent(g, x)));
  return t_concat(g, t_extract(g, x, DROPPED + FRACTION, EXPONENT + 1),
                  t_concat(g, leading, t_extract(g, x, DROPPED, FRACTION)));
}

Term extended_widen(Graph *g, Term x) {
  Term fraction = t_zext(g, x, FRACTION), leading = t_extract(g, x, FRACTION, 1);
  Node part = term_node(g, fraction);
  if (part.op == T_EXTRACT && term_width(g, part.arg[0]) == WIDE && fits(g, part.arg[0]) &&
      packed(g, part.arg[0]) == x)
    return part.arg[0];
  Term exponent = t_extract(g, x, FRACTION + 1, EXPONENT), is_least = t_is_zero(g, exponent);
  exponent = t_ite(g, is_least, t_zext(g, leading, EXPONENT), exponent);
  Term wide =
      t_concat(g, t_concat(g, t_sign(g, x), exponent), t_concat(g, fraction, t_zero(g, DROPPED)));
  return t_ite(g, t_or(g, is_least, leading), wide, f_quiet(g, wide));
}

static Term cut(Graph *g, Term x) {
  return t_concat(g, t_extract(g, x, DROPPED, WIDE - DROPPED), t_zero(g, DROPPED));
}

// `tie_goes_up` says where a value goes that lies halfway, by its magnitude.
static Term rounded(Graph *g, Term x, Term tie_goes_up) {
  Term bias = t_add(g, t_mask(g, WIDE, 0, DROPPED - 1), t_zext(g, tie_goes_up, WIDE));
  return cut(g, t_ite(g, f_is_nan(g, x), f_quiet(g, t_zero(g, WIDE)), t_add(g, x, bias)));
}

static Term is_odd(Graph *g, Term x) { return t_extract(g, x, DROPPED, 1); }

// The choice of a NaN stays on top, where extended_widen() finds it and the next operation drops
// it.
static Term narrowed(Graph *g, Term x) {
  Term number = f_number(g, x), nan = number == x ? x : term_node(g, x).arg[1];
  if (!fits(g, number))
    number = rounded(g, number, is_odd(g, number));
  if (term_is_zero(g, f_is_nan(g, number)))
    return packed(g, number);
  return packed(g, term_intern(g, T_FNAN, WIDE, 0, number, cut(g, nan), 0));
}

static Term minus(Graph *g, Term x, Term y) {
  return t_binary(g, T_FADD, x, t_unary(g, T_FNEG, y));
}

// x * y - z, where the product is near z. It is scaled up where it might vanish.
static Term excess(Graph *g, Term x, Term y, Term z) {
  enum { TINY = -16000, SCALE = 256 };
  Term tiny = t_binary(g, T_FLT, t_unary(g, T_FABS, z), f_power_of_two(g, WIDE, TINY));
  Term scale = t_ite(g, tiny, t_const(g, 32, SCALE), t_zero(g, 32));
  return term_make(g, T_FMA, WIDE, 0, t_binary(g, T_FLDEXP, x, scale), y,
                   t_unary(g, T_FNEG, t_binary(g, T_FLDEXP, z, scale)));
}

// A float with the sign of the exact result less the rounded one. For a sum it is Knuth's TwoSum.
static Term rounding_error(Graph *g, CoreOp op, Term x, Term y, Term result) {
  if (op == T_FMUL)
    return excess(g, x, y, result);
  if (op == T_FADD) {
    Term share = minus(g, result, x);
    return t_binary(g, T_FADD, minus(g, x, minus(g, result, share)), minus(g, y, share));
  }
  Term divisor = op == T_FDIV ? y : result, over = excess(g, result, divisor, x);
  return t_ite(g, t_sign(g, divisor), over, t_unary(g, T_FNEG, over));
}

// Rounding twice goes wrong only where the first time makes a tie.
static Term arithmetic(Step *s) {
  Graph *g = s->g;
  CoreOp op = parameter(s) == T_SUB ? T_FADD : (CoreOp)parameter(s);
  Term x = f_number(g, s->x[0]), y = op == T_FSQRT ? 0 : f_number(g, s->x[1]);
  y = parameter(s) == T_SUB ? t_unary(g, T_FNEG, y) : y;
  if ((op == T_FADD || op == T_FMUL) && y < x) {
    Term first = x;
    x = y;
    y = first;
  }
  Term result = term_make(g, op, WIDE, 0, x, y, 0), error = rounding_error(g, op, x, y, result);
  Term outward = t_eq(g, t_sign(g, error), t_sign(g, result));
  return f_any_nan(
      s->m, rounded(g, result, t_ite(g, f_is_zero(g, error), is_odd(g, result), outward)), false);
}

static Term change_sign(Step *s) {
  Graph *g = s->g;
  Term sign = parameter(s) == T_FNEG   ? t_not(g, t_sign(g, s->x[0]))
              : parameter(s) == T_FABS ? t_bool(g, false)
                                       : t_sign(g, s->x[1]);
  return f_with_sign(g, s->x[0], sign);
}

static Term unchanged(Step *s) { return f_any_nan(s->m, s->x[0], false); }

// Those without a meaning here are exact in binary128.
static const struct {
  const char *opcode;
  ElementMeaning *each;
  int parameter;
} known[] = {{"FADD", arithmetic, T_FADD},
             {"FSUB", arithmetic, T_SUB},
             {"FMUL", arithmetic, T_FMUL},
             {"FDIV", arithmetic, T_FDIV},
             {"FSQRT", arithmetic, T_FSQRT},
             {"FNEG", change_sign, T_FNEG},
             {"FABS", change_sign, T_FABS},
             {"FCOPYSIGN", change_sign, 0},
             {.opcode = "FCMP"},
             {.opcode = "FPEXT"},
             {.opcode = "FPTRUNC"},
             {.opcode = "SITOFP"},
             {.opcode = "UITOFP"},
             {.opcode = "FPTOSI"},
             {.opcode = "FPTOUI"},
             {.opcode = "FPTOSI_SAT"},
             {.opcode = "FPTOUI_SAT"},
             {.opcode = "FCEIL"},
             {.opcode = "FFLOOR"},
             {.opcode = "FRINT"},
             {.opcode = "FNEARBYINT"},
             {.opcode = "INTRINSIC_TRUNC"},
             {.opcode = "INTRINSIC_ROUND"},
             {.opcode = "INTRINSIC_ROUNDEVEN"},
             {.opcode = "INTRINSIC_LRINT"},
             {.opcode = "INTRINSIC_LLRINT"},
             {.opcode = "LROUND"},
             {.opcode = "LLROUND"},
             {.opcode = "FMINNUM"},
             {.opcode = "FMAXNUM"}};

static bool is_extended(Type type, char letter) {
  return type.bits == EXTENDED_WIDTH && letter_is_float(letter);
}

static bool find_variant(const Operation *operation, Operation *variant) {
  const char *name =
      operation->opcode + strlen(starts_with(operation->opcode, "G_STRICT_") ? "G_STRICT_" : "G_");
  for (size_t i = 0; starts_with(operation->opcode, "G_") && i < COUNT_OF(known); i++)
    if (!strcmp(name, known[i].opcode)) {
      *variant = *operation;
      variant->each = known[i].each ? known[i].each : operation->each;
      variant->parameter = known[i].each ? known[i].parameter : operation->parameter;
      return true;
    }
  return false;
}

static Value mapped(Graph *g, Value value, uint32_t width, Term (*function)(Graph *, Term)) {
  value.type.bits = width;
  Value result = value_new(g, value.type);
  for (uint32_t i = 0; i < value.count; i++)
    result.at[i] = (Element){.bits = function(g, value.at[i].bits), .poison = value.at[i].poison};
  return result;
}

bool extended_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                    const Value *in, Value *out) {
  uint32_t count = instruction->uses.count;
  if (!operation->each || instruction->defs.count != 1 || !count || count > MAX_ELEMENT_OPERANDS)
    return false;
  bool narrows = is_extended(out[0].type, signature_result(operation, 0)), any = narrows;
  for (uint32_t i = 0; i < count; i++)
    any |= is_extended(in[i].type, signature_operand(operation, i));
  Operation *variant = any ? NEW(m->arena, Operation, 1) : NULL;
  if (!any || !find_variant(operation, variant) ||
      (narrows && in[0].type.bits > WIDE_DIGITS && strstr(operation->opcode, "TOFP")))
    return false;
  Value wide[MAX_ELEMENT_OPERANDS] = {0};
  if (variant->each == change_sign) {
    if (instruction->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ))
      return false;
    variant->signature = count == 1 ? "i=i" : "i=ij";
    operation_apply(m, variant, instruction, in, out);
    return true;
  }
  for (uint32_t i = 0; i < count; i++)
    wide[i] = is_extended(in[i].type, signature_operand(operation, i))
                  ? mapped(m->g, in[i], WIDE, extended_widen)
                  : in[i];
  out[0].type.bits = narrows ? WIDE : out[0].type.bits;
  if (strpbrk(operation->signature, "WN") && wide[0].type.bits == out[0].type.bits) {
    variant->signature = "f=f";
    variant->each = unchanged;
  }
  operation_apply(m, variant, instruction, wide, out);
  if (narrows && !m->failure)
    out[0] = mapped(m->g, out[0], EXTENDED_WIDTH, narrowed);
  else if (narrows)
    out[0].type.bits = EXTENDED_WIDTH;
  return true;
}
