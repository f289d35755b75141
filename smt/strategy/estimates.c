#include "smt/strategy/estimates.h"

#include "model/backend/evaluate.h"
#include "model/term/build.h"
#include "model/term/primitives.h"

enum {
  MAX_ERROR_BITS = 2,
  MAX_LESSENED = 16,
  MAX_DESCRIBED = 3,
  SINGLE_PLACES_IN_A_HALF = 1 << 13
};

// The application that decides the steps of a nudge, or 0.
static Term source_of(Graph *g, Arena *arena, Term nudge) {
  Node node = term_node(g, nudge);
  Terms cone = node.op == T_FNUDGE ? term_cone(g, arena, &node.arg[1], 1) : (Terms){0};
  Term source = 0;
  EACH (t, cone)
    source = term_op(g, *t) == T_APPLY ? *t : source;
  return source;
}

// Tries no error first, and then ever larger ones of either sign, while the goal holds.
static void lessen_error(Graph *g, Evaluator *evaluator, Term goal, Node source, Witness *witness) {
  Bits operand = evaluator_value(evaluator, source.arg[0]);
  operand = bits_from_limbs(g->arena, operand.width, operand.limbs);
  uint64_t top = word64_top(source.width);
  for (uint32_t i = 0; i < 2 * source.width; i++) {
    uint64_t size = UINT64_C(1) << i / 2 >> 1, value = i < 2 ? i : top | (i % 2 ? size : -size);
    Witness *other = witness_copy(g->arena, witness);
    witness_set_point(other, source.aux, operand, bits_from_u64(g->arena, source.width, value));
    evaluator_run(evaluator, other);
    if (!bits_is_zero(evaluator_value(evaluator, goal))) {
      *witness = *other;
      return;
    }
  }
  evaluator_run(evaluator, witness);
}

const char *describe_errors(Graph *g, Term goal, const Witness *found) {
  Arena *arena = g->arena;
  Evaluator *evaluator = evaluator_new(arena, g, &goal, 1);
  Witness *witness = witness_copy(arena, found);
  evaluator_run(evaluator, witness);
  unsigned lessened = 0;
  EACH (t, evaluator_layout(evaluator)->cone) {
    Term source = source_of(g, arena, *t);
    if (source && lessened++ < MAX_LESSENED)
      lessen_error(g, evaluator, goal, term_node(g, source), witness);
  }
  const char *text = NULL;
  unsigned described = 0;
  EACH (t, evaluator_layout(evaluator)->cone) {
    Node source = term_node(g, source_of(g, arena, *t));
    Bits steps = evaluator_value(evaluator, source.op == T_APPLY ? term_node(g, *t).arg[1] : *t);
    if (source.op != T_APPLY || bits_is_zero(steps) || described++ >= MAX_DESCRIBED)
      continue;
    Bits operand = evaluator_value(evaluator, source.arg[0]);
    double places = (double)word64_signed(steps.limbs[0], steps.width);
    text = arena_printf(arena, "%s the %s at %s is %+.9g ULP",
                        text ? arena_printf(arena, "%s and", text) : "wrong if",
                        g->functions.items[source.aux].name, bits_format(arena, operand),
                        operand.width == 16 ? places / SINGLE_PLACES_IN_A_HALF : places);
  }
  return text ? arena_printf(arena, "%s, which the hardware's manual allows", text) : NULL;
}

Term with_every_error(Graph *g, Term goal) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Term error = 0;
  unsigned count = 0;
  EACH (t, cone) {
    Term source = source_of(g, scratch, *t);
    count += source && source != error;
    error = source ? source : error;
  }
  arena_free(scratch);
  uint32_t bits = term_width(g, error);
  if (count != 1 || bits > MAX_ERROR_BITS)
    return goal;
  Term any = t_bool(g, false);
  for (uint64_t value = 0; value < 1U << bits; value++) {
    Term fixed = goal;
    term_substitute(g, &fixed, 1, &error, &(Term){t_const(g, bits, value)}, 1);
    any = t_or(g, any, fixed);
  }
  return any;
}
