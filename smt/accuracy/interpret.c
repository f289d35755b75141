#include "smt/accuracy/interpret.h"

#include "model/backend/evaluate.h"
#include "model/term/pieces.h"
#include "model/term/primitives.h"
#include "smt/base/float_format.h"
#include "smt/transform/map.h"
#include "smt/transform/ranges.h"

#include <float.h>

typedef struct {
  const char *name;
  Elementary function;
  bool is_bounded; // as AMDGPU's estimates are: see model/ops/amdgpu_estimate.c
} Known;

static const Known known[] = {
    {"G_FEXP", LIBM_EXP, false},
    {"G_FEXP2", LIBM_EXP2, false},
    {"G_FEXP10", LIBM_EXP10, false},
    {"G_FLOG", LIBM_LOG, false},
    {"G_FLOG2", LIBM_LOG2, false},
    {"G_FLOG10", LIBM_LOG10, false},
    {"G_FSIN", LIBM_SIN, false},
    {"G_FCOS", LIBM_COS, false},
    {"G_FPOW", LIBM_POW, false},
    {"G_FPOWI", LIBM_POW, false},
    {"llvm.amdgcn.exp2", LIBM_EXP2, true},
    {"llvm.amdgcn.log", LIBM_LOG2, true},
    {"llvm.amdgcn.sin", LIBM_SIN_TURNS, false},
    {"llvm.amdgcn.cos", LIBM_COS_TURNS, false},
    {"llvm.amdgcn.fdiv.fast", LIBM_DIVIDE, false},
};

static const char error_name[] = "\nerror of ";

// The host's doubles are exact enough only for halves and singles.
static const Known *known_function(const Graph *g, Node node) {
  if (node.op != T_APPLY || node.width > 32 || !g->functions.items[node.aux].opaque)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (!strcmp(known[i].name, g->functions.items[node.aux].name))
      return term_width(g, node.arg[0]) <= 2 * node.width ? &known[i] : NULL;
  return NULL;
}

static Term flushed(Graph *g, Term x) {
  uint32_t width = term_width(g, x);
  Term is_tiny = t_binary(g, T_FLT, t_unary(g, T_FABS, x), float_term(g, width, FLT_MIN));
  return t_ite(g, is_tiny, t_concat(g, t_sign(g, x), t_zero(g, width - 1)), x);
}

static Term exact_function(Graph *g, const Known *k, Node node) {
  Term x = t_zext(g, node.arg[0], node.width), y = t_zero(g, 64);
  if (term_width(g, node.arg[0]) == 2 * node.width)
    y = t_convert(g, strcmp(k->name, "G_FPOWI") ? T_FCONVERT : T_FROM_SINT,
                  t_extract(g, node.arg[0], node.width, node.width), 64);
  bool flushes = k->is_bounded && node.width == 32;
  x = t_convert(g, T_FCONVERT, flushes ? flushed(g, x) : x, 64);
  x = term_make(g, T_FLIBM, 64, k->function, x, y, 0);
  return flushes ? flushed(g, x) : x;
}

// `t` has no opaque function that is known.
static Term before_rounding(Graph *g, Term t) {
  Node node = term_node(g, t);
  if (node.op == T_FCONVERT && term_width(g, node.arg[0]) > node.width) {
    Term inner = node.width == 16 ? before_rounding(g, node.arg[0]) : 0;
    return inner ? inner : t_convert(g, T_FCONVERT, node.arg[0], node.width == 64 ? 128 : 64);
  }
  if ((node.op != T_FDIV && node.op != T_FSQRT) || node.width > 64)
    return 0;
  uint32_t wide = node.width == 64 ? 128 : 64;
  Term second = node.arg[1] ? t_convert(g, T_FCONVERT, node.arg[1], wide) : 0;
  return term_make(g, node.op, wide, 0, t_convert(g, T_FCONVERT, node.arg[0], wide), second, 0);
}

static Term toward_exact(Graph *g, Term rounded, Term exact, Term moves) {
  Term size = t_unary(g, T_FABS, t_convert(g, T_FCONVERT, rounded, 64));
  exact = t_unary(g, T_FABS, exact);
  Term steps = t_sub(g, t_zext(g, t_binary(g, T_FLT, size, exact), 32),
                     t_zext(g, t_binary(g, T_FLT, exact, size), 32));
  return t_binary(g, T_FNUDGE, rounded, t_ite(g, moves, steps, t_zero(g, 32)));
}

static Term erring_function(Graph *g, const Known *k, Node node, Reading reading) {
  enum { HALF_STEPS = 83 };
  Term exact = exact_function(g, k, node), single = t_convert(g, T_FCONVERT, exact, 32);
  const char *name = arena_printf(g->arena, "%s%s", error_name, k->name);
  if (!k->is_bounded)
    return reading == TO_NEXT_FLOAT ? t_convert(g, T_FCONVERT, exact, node.width) : 0;
  if (reading == TO_NEXT_FLOAT && node.width == 32)
    return toward_exact(g, single, exact, term_apply(g, name, false, 1, node.arg[0]));
  Term error = term_apply(g, name, false, 2, node.arg[0]);
  Term most = t_const(g, 32, node.width == 16 ? HALF_STEPS : 1);
  Term steps = t_ite(g, t_sign(g, error), most, t_neg(g, most));
  single = t_binary(g, T_FNUDGE, single, t_ite(g, t_zext(g, error, 1), steps, t_zero(g, 32)));
  return t_convert(g, T_FCONVERT, single, node.width);
}

static Term interpret_one(Graph *g, Term original, Node node, void *context) {
  (void)original;
  Reading reading = *(const Reading *)context;
  const Known *k = known_function(g, node);
  if (k)
    return erring_function(g, k, node, reading);
  // A half's steps are many, and within its bound as they are.
  bool is_step = node.op == T_FNUDGE && node.width == 32 && signed_width(g, node.arg[1]) <= 2;
  Term exact = is_step && reading == TO_NEXT_FLOAT ? before_rounding(g, node.arg[0]) : 0;
  return exact ? toward_exact(g, node.arg[0], exact, t_zext(g, node.arg[1], 1)) : 0;
}

Term interpret(Graph *g, Term t, Reading reading) {
  return term_map(g, t, interpret_one, &reading);
}

// A test for a denormal or a zero.
static bool is_near_zero(Graph *g, Term test) {
  Node node = term_node(g, test);
  uint32_t width = term_width(g, node.arg[0]);
  if (node.op != T_FLT)
    return node.op == T_FEQ && term_is_zero(g, node.arg[1]);
  return term_op(g, node.arg[0]) == T_FABS &&
         node.arg[1] == t_mask(g, width, float_layout(width).precision - 1, 1);
}

// The float that `t` only flushes, narrows to a half or gives another sign; or 0.
static Term wrapped(Graph *g, Term t) {
  Node node = term_node(g, t), magnitude = term_node(g, t_zext(g, t, node.width - 1));
  if (node.op == T_CONCAT && magnitude.op == T_ITE && term_is_zero(g, magnitude.arg[1]) &&
      is_near_zero(g, magnitude.arg[0]))
    return float_as_operand(g, given_bit(g, t, magnitude.arg[0], false));
  bool wraps =
      node.op == T_FNEG || node.op == T_FABS || (node.op == T_FCONVERT && node.width == 16);
  return wraps ? node.arg[0] : 0;
}

Term operation_under(Graph *g, Term t) {
  Term inner = wrapped(g, t);
  return inner ? operation_under(g, inner) : t;
}

Term unrounded(Graph *g, Term t, bool *is_alone) {
  t = float_as_operand(g, t);
  Node node = term_node(g, t);
  Term inner = wrapped(g, t);
  if (inner) {
    Term exact = unrounded(g, inner, is_alone);
    return exact && (node.op == T_FNEG || node.op == T_FABS) ? t_unary(g, node.op, exact) : exact;
  }
  const Known *k = known_function(g, node);
  if (!k && node.op != T_FDIV && node.op != T_FSQRT)
    return 0;
  Term operands = t_concat(g, node.arg[1], node.arg[0]);
  *is_alone = !has_opaque_function(g, operands);
  for (unsigned i = 0; i < core_operands(node.op); i++)
    node.arg[i] = interpret(g, node.arg[i], TO_NEXT_FLOAT);
  return k ? exact_function(g, k, node)
           : before_rounding(g,
                             term_intern(g, node.op, node.width, 0, node.arg[0], node.arg[1], 0));
}

Term errs_nowhere(Graph *g, Term interpreted) {
  Terms cone = term_cone(g, g->arena, &interpreted, 1);
  Term exact = t_bool(g, true);
  EACH (t, cone)
    if (term_op(g, *t) == T_APPLY &&
        starts_with(g->functions.items[term_node(g, *t).aux].name, error_name))
      exact = t_and(g, exact, t_not(g, t_zext(g, *t, 1)));
  return exact;
}

void witness_set_functions(Graph *g, Witness *witness, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone) {
    Node node = term_node(g, *below);
    if (known_function(g, node))
      witness_set_point(witness, node.aux, evaluate(g->arena, g, node.arg[0], witness),
                        evaluate(g->arena, g, interpret(g, *below, TO_NEXT_FLOAT), witness));
  }
}

bool has_opaque_function(Graph *g, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) == T_APPLY && g->functions.items[term_node(g, *below).aux].opaque)
      return true;
  return false;
}
