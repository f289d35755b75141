// Float comparisons, classes, minimum and maximum.
#include "model/ops/floats.h"
#include "model/ops/ops.h"

#include <string.h>

static Term compare(Step *s) {
  // A predicate's index has a bit each for equal, greater, less and unordered.
  static const char *const predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                           "one",   "ord", "uno", "ueq", "ugt", "uge",
                                           "ult",   "ule", "une", "true"};
  Graph *g = s->g;
  unsigned outcomes = 0;
  while (outcomes < COUNT_OF(predicates) && strcmp(predicates[outcomes], operand(s, 0)->text) != 0)
    outcomes++;
  if (outcomes == COUNT_OF(predicates))
    machine_malformed(s->m, "not a float predicate");
  bool negated = outcomes & 8;
  outcomes = (negated ? ~outcomes : outcomes) & 7;
  Term a = f_input(s->m, s->x[1]), b = f_input(s->m, s->x[2]), holds = t_bool(g, false);
  Term tests[] = {t_binary(g, T_FEQ, a, b), t_binary(g, T_FLT, b, a), t_binary(g, T_FLT, a, b)};
  for (unsigned i = 0; i < COUNT_OF(tests); i++)
    if (outcomes >> i & 1)
      holds = t_or(g, holds, tests[i]);
  if (outcomes == 7)
    holds = t_not(g, t_or(g, f_is_nan(g, a), f_is_nan(g, b)));
  return negated ? t_not(g, holds) : holds;
}

static Term is_class(Step *s) {
  Term classes = f_classes(s->g, s->x[0]), holds = t_bool(s->g, false);
  uint64_t mask = immediate(s, 1);
  if ((mask & 3) == 3) {
    holds = f_is_nan(s->g, s->x[0]);
    mask -= 3;
  }
  for (uint32_t i = 0; i < term_width(s->g, classes); i++)
    if (mask >> i & 1)
      holds = t_or(s->g, holds, t_extract(s->g, classes, i, 1));
  return holds;
}

enum {
  MAXIMUM = 1,
  EITHER_ZERO = 2, // else -0 is below +0
  NAN_WINS = 4,    // else a number does
  SIGNALLING_NAN_WINS = 8,
};

static Term extreme(Step *s) {
  Graph *g = s->g;
  Term a = f_number(g, f_input(s->m, s->x[0])), b = f_number(g, f_input(s->m, s->x[1]));
  bool maximum = parameter(s) & MAXIMUM;
  // Equal operands differ at most in the sign of zero.
  Term either = t_or(g, t_sign(g, a), t_sign(g, b)), both = t_and(g, t_sign(g, a), t_sign(g, b));
  Term sign = maximum ? both : either;
  if (parameter(s) & EITHER_ZERO)
    sign = t_xor(g, sign, t_and(g, t_xor(g, either, both), machine_liberty(s->m)));
  Term result = t_ite(g, t_binary(g, T_FLT, a, b), maximum ? b : a,
                      t_ite(g, t_binary(g, T_FLT, b, a), maximum ? a : b, f_with_sign(g, a, sign)));
  result = t_ite(g, f_is_nan(g, a), b, t_ite(g, f_is_nan(g, b), a, result));

  Term signalling = t_or(g, f_is_signalling(g, s->x[0]), f_is_signalling(g, s->x[1]));
  Term gives_nan = t_bool(g, false);
  if (parameter(s) & NAN_WINS)
    gives_nan = t_or(g, f_is_nan(g, a), f_is_nan(g, b));
  else if (parameter(s) & SIGNALLING_NAN_WINS)
    gives_nan = signalling;
  else if (parameter(s) & EITHER_ZERO && s->m->function->is_ir) // LangRef allows both
    gives_nan = t_and(g, signalling, machine_liberty(s->m));
  return f_output(s->m, t_ite(g, gives_nan, f_quiet(g, t_zero(g, s->width)), result));
}

static const Operation operations[] = {
    {FLOATING("G_FCMP", "b=!ff", compare, 0)},
    {ELEMENTWISE("G_IS_FPCLASS", "b=f#", is_class, 0)},
    {FLOATING("G_FMINNUM", "f=ff", extreme, EITHER_ZERO)},
    {FLOATING("G_FMAXNUM", "f=ff", extreme, MAXIMUM | EITHER_ZERO)},
    {FLOATING("G_FMINNUM_IEEE", "f=ff", extreme, SIGNALLING_NAN_WINS)},
    {FLOATING("G_FMAXNUM_IEEE", "f=ff", extreme, MAXIMUM | SIGNALLING_NAN_WINS)},
    {FLOATING("G_FMINIMUM", "f=ff", extreme, NAN_WINS)},
    {FLOATING("G_FMAXIMUM", "f=ff", extreme, MAXIMUM | NAN_WINS)},
    {FLOATING("G_FMINIMUMNUM", "f=ff", extreme, 0)},
    {FLOATING("G_FMAXIMUMNUM", "f=ff", extreme, MAXIMUM)},
};

const Family float_compare_family = {"float", NULL, operations, COUNT_OF(operations)};
