#include "smt/smtlib/formula.h"

#include "smt/base/float_format.h"

#include <glib.h>

static const char *const on_bits[T_COUNT] = {
    [T_NOT] = "(bvnot $b0)",
    [T_AND] = "(bvand $b0 $b1)",
    [T_OR] = "(bvor $b0 $b1)",
    [T_XOR] = "(bvxor $b0 $b1)",
    [T_ADD] = "(bvadd $b0 $b1)",
    [T_SUB] = "(bvsub $b0 $b1)",
    [T_MUL] = "(bvmul $b0 $b1)",
    [T_UDIV] = "(bvudiv $b0 $b1)",
    [T_UREM] = "(bvurem $b0 $b1)",
    [T_SDIV] = "(bvsdiv $b0 $b1)",
    [T_SREM] = "(bvsrem $b0 $b1)",
    [T_SHL] = "(bvshl $b0 $b1)",
    [T_LSHR] = "(bvlshr $b0 $b1)",
    [T_ASHR] = "(bvashr $b0 $b1)",
    [T_ITE] = "(ite $p0 $b1 $b2)",
    [T_CONCAT] = "(concat $b0 $b1)",
    [T_FNAN] = "(ite (and (fp.isNaN $f0) (fp.isNaN $f1)) $b1 $b0)",
};

static const char *const on_truths[T_COUNT] = {
    [T_NOT] = "(not $p0)",       [T_AND] = "(and $p0 $p1)",     [T_OR] = "(or $p0 $p1)",
    [T_XOR] = "(xor $p0 $p1)",   [T_ITE] = "(ite $p0 $p1 $p2)", [T_EQ] = "(= $b0 $b1)",
    [T_ULT] = "(bvult $b0 $b1)", [T_SLT] = "(bvslt $b0 $b1)",   [T_FISNAN] = "(fp.isNaN $f0)",
    [T_FEQ] = "(fp.eq $f0 $f1)", [T_FLT] = "(fp.lt $f0 $f1)",
};

static const char *const on_floats[T_COUNT] = {
    [T_ITE] = "(ite $p0 $f1 $f2)",     [T_FNEG] = "(fp.neg $f0)",
    [T_FABS] = "(fp.abs $f0)",         [T_FNAN] = "$f0",
    [T_FADD] = "(fp.add RNE $f0 $f1)", [T_FMUL] = "(fp.mul RNE $f0 $f1)",
    [T_FDIV] = "(fp.div RNE $f0 $f1)", [T_FMA] = "(fp.fma RNE $f0 $f1 $f2)",
    [T_FSQRT] = "(fp.sqrt RNE $f0)",
};

static const char *symbol(Arena *arena, const char *name, char kind, uint32_t index) {
  char *text = arena_printf(arena, "%s!%c%u", name, kind, index);
  for (char *c = text; *c; c++)
    if (*c == '|' || *c == '\\' || *c < ' ' || *c > '~' || (c == text && strchr("@.", *c)))
      *c = '_';
  return arena_printf(arena, "|%s|", text);
}

const char *symbol_of_leaf(Arena *arena, const Graph *g, uint32_t leaf) {
  return symbol(arena, g->leaves.items[leaf].name, 'v', leaf);
}

const char *symbol_of_function(Arena *arena, const Graph *g, uint32_t function) {
  return symbol(arena, g->functions.items[function].name, 'f', function);
}

static const char *constant(Arena *arena, Bits bits) {
  mpz_t value;
  mpz_init(value);
  bits_to_mpz(value, bits);
  const char *digits = mpz_get_str(NEW(arena, char, mpz_sizeinbase(value, 10) + 2), 10, value);
  mpz_clear(value);
  return arena_printf(arena, "(_ bv%s %u)", digits, bits.width);
}

// A one at that position and zeros elsewhere.
static const char *power(Arena *arena, uint32_t width, uint32_t position) {
  return arena_printf(arena, "(bvshl (_ bv1 %u) (_ bv%u %u))", width, position, width);
}

static const char *to_float(Arena *arena, const char *name, uint32_t width) {
  FloatLayout layout = float_layout(width);
  return arena_printf(arena, "(_ %s %u %u)", name, layout.exponent_bits, layout.precision);
}

static const char *count_bits(Arena *arena, CoreOp op, uint32_t width) {
  uint32_t narrow = 32 - (uint32_t)__builtin_clz(width);
  g_autoptr(GString) text = g_string_new("");
  for (uint32_t i = 0; i < width; i++) {
    uint32_t at = op == T_CTLZ ? width - 1 - i : i;
    if (op == T_CTPOP)
      g_string_append_printf(text, "(bvadd ((_ zero_extend %u) ((_ extract %u %u) $b0)) ",
                             narrow - 1, at, at);
    else
      g_string_append_printf(text, "(ite (= ((_ extract %u %u) $b0) #b1) (_ bv%u %u) ", at, at, i,
                             narrow);
  }
  g_string_append_printf(text, "(_ bv%u %u)", op == T_CTPOP ? 0 : width, narrow);
  for (uint32_t i = 0; i < width; i++)
    g_string_append_c(text, ')');
  return arena_printf(arena, "((_ zero_extend %u) %s)", width - narrow, text->str);
}

// SMT-LIB leaves a conversion out of range open, so those cases are taken first.
static const char *to_integer(Arena *arena, const Graph *g, Node node) {
  bool is_signed = node.op == T_TO_SINT;
  uint32_t width = node.width;
  FloatLayout layout = float_layout(term_width(g, node.arg[0]));
  uint32_t bias = (uint32_t)layout.bias;
  const char *limit = arena_printf(arena, "(fp #b0 (_ bv%u %u) (_ bv0 %u))",
                                   bias + MIN(width - is_signed, bias + 1), layout.exponent_bits,
                                   layout.precision - 1);
  const char *zero = arena_printf(arena, "(_ bv0 %u)", width);
  const char *least = is_signed ? power(arena, width, width - 1) : zero;
  const char *too_low =
      is_signed ? arena_printf(arena, "(fp.leq $f0 (fp.neg %s))", limit) : "(fp.isNegative $f0)";
  return arena_printf(
      arena,
      "(ite (fp.isNaN $f0) %s (ite %s %s (ite (fp.geq $f0 %s) (bvnot %s) ((_ %s %u) RTZ $f0))))",
      zero, too_low, least, limit, least, is_signed ? "fp.to_sbv" : "fp.to_ubv", width);
}

// The two give NULL for an operation of another sort.
static const char *as_float(Arena *arena, Node node) {
  static const char *const modes[] = {[ROUND_EVEN] = "RNE",
                                      [ROUND_AWAY] = "RNA",
                                      [ROUND_UP] = "RTP",
                                      [ROUND_DOWN] = "RTN",
                                      [ROUND_ZERO] = "RTZ"};
  switch (node.op) {
  case T_FROUND: return arena_printf(arena, "(fp.roundToIntegral %s $f0)", modes[node.aux]);
  case T_FCONVERT: return arena_printf(arena, "(%s RNE $f0)", to_float(arena, "to_fp", node.width));
  case T_FROM_UINT:
    return arena_printf(arena, "(%s RNE $b0)", to_float(arena, "to_fp_unsigned", node.width));
  case T_FROM_SINT:
    return arena_printf(arena, "(%s RNE ((_ sign_extend 1) $b0))",
                        to_float(arena, "to_fp", node.width));
  default: return on_floats[node.op];
  }
}

static const char *as_bits(Arena *arena, const Graph *g, Node node) {
  uint32_t width = node.width;
  switch (node.op) {
  case T_CONST: return constant(arena, (Bits){width, node.limbs});
  case T_LEAF: return symbol_of_leaf(arena, g, node.aux);
  case T_APPLY: return arena_printf(arena, "(%s $b0)", symbol_of_function(arena, g, node.aux));
  case T_EXTRACT:
    return arena_printf(arena, "((_ extract %u %u) $b0)", node.aux + width - 1, node.aux);
  case T_SEXT:
    return arena_printf(arena, "((_ sign_extend %u) $b0)", width - term_width(g, node.arg[0]));
  case T_CTPOP:
  case T_CTLZ:
  case T_CTTZ: return count_bits(arena, node.op, width);
  case T_FNEG: return arena_printf(arena, "(bvxor $b0 %s)", power(arena, width, width - 1));
  case T_FABS: return arena_printf(arena, "(bvand $b0 (bvnot %s))", power(arena, width, width - 1));
  case T_TO_UINT:
  case T_TO_SINT: return to_integer(arena, g, node);
  default: return on_bits[node.op];
  }
}

const char *formula_for(Arena *arena, const Graph *g, Term t, Sort sort) {
  Node node = term_node(g, t);
  const char *truth = node.width == 1 ? on_truths[node.op] : NULL;
  if (sort == AS_TRUTH)
    return truth ? truth : "(= $bs #b1)";
  if (sort == AS_BITS)
    return truth ? "(ite $ps #b1 #b0)" : as_bits(arena, g, node);
  const char *real = as_float(arena, node);
  return real ? real : arena_printf(arena, "(%s $bs)", to_float(arena, "to_fp", node.width));
}

const char *formula_for_float_bits(Arena *arena, uint32_t width) {
  FloatLayout layout = float_layout(width);
  return arena_printf(
      arena, "(ite (fp.isNaN $fs) (= $bs (concat (_ bv%u %u) (_ bv0 %u))) (= (%s $bs) $fs))",
      (2U << layout.exponent_bits) - 1, layout.exponent_bits + 2, layout.precision - 2,
      to_float(arena, "to_fp", width));
}
