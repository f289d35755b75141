// Bounds on the trip number, read off the comparisons that decide whether a loop of `before` goes
// on. All guesses are assumed at once, and those that a trip does not keep are dropped until the
// rest support each other.
#include "model/backend/evaluate.h"
#include "smt/loops/proof.h"

enum { MAX_GUESSES_PER_LOOP = 12 };

// It holds in the first trip by its form.
typedef struct {
  LoopPair *pair;
  Term holds;
  Term last_trip; // if it says that the trip is at most this; else 0
  bool dropped;
} Bound;
typedef LIST(Bound) Bounds;

static Term at_trip(Graph *g, const LoopPair *pair, Term t, Term trip) {
  term_substitute(g, &t, 1, &pair->trip, &trip, 1);
  return t;
}

// Whether the term depends on the trip, and on nothing else that a trip can change or choose.
static bool follows_trip(Graph *g, const LoopPair *pair, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  bool follows = false;
  EACH (below, cone) {
    Node node = term_node(g, *below);
    if (node.op == T_LEAF && g->leaves.items[node.aux].role == ROLE_BEFORE)
      return false;
    if ((node.op == T_LEAF || node.op == T_APPLY) && *below >= pair->first_term)
      return false;
    follows |= *below == pair->trip;
  }
  return follows;
}

// The trip in which a difference that changes by a constant reaches zero. 0 if it has no slope.
static Term trip_of_meeting(Graph *g, const LoopPair *pair, Node equality) {
  Term gap = t_sub(g, equality.arg[0], equality.arg[1]);
  Term first = at_trip(g, pair, gap, t_zero(g, pair->trip_width));
  Term rise = t_sub(g, at_trip(g, pair, gap, t_const(g, pair->trip_width, 1)), first);
  Term slope = term_constant(g, evaluate(g->arena, g, rise, witness_new(g->arena, 0)));
  if (term_is_zero(g, slope) || term_width(g, gap) > pair->trip_width)
    return 0;
  bool falls = term_is_ones(g, t_sign(g, slope));
  Term trips =
      t_binary(g, T_UDIV, falls ? first : t_neg(g, first), falls ? t_neg(g, slope) : slope);
  return t_zext(g, trips, pair->trip_width);
}

static void guess_from(Graph *g, LoopPair *pair, Term comparison, Bounds *bounds) {
  Node node = term_node(g, comparison);
  if (node.op == T_EQ) {
    Term last = trip_of_meeting(g, pair, node);
    if (last)
      PUSH(g->arena, *bounds, {pair, t_ule(g, pair->trip, last), last, false});
    return;
  }
  Term first = t_is_zero(g, pair->trip);
  Term earlier = at_trip(g, pair, comparison, t_add_const(g, pair->trip, -1));
  PUSH(g->arena, *bounds, {pair, t_or(g, first, earlier), 0, false});
  PUSH(g->arena, *bounds, {pair, t_or(g, first, t_not(g, earlier)), 0, false});
}

// A counter that is poison may have any bits, but a branch on it would be undefined.
static Term without_poison(Graph *g, const LoopPair *pair, Term t) {
  Term no = t_bool(g, false);
  EACH (counter, pair->counters[BEFORE])
    term_substitute(g, &t, 1, &pair->state[counter->phi].at[0].poison, &no, 1);
  return t;
}

static void guess_bounds(Graph *g, LoopPair *pair, Bounds *bounds) {
  uint32_t limit = bounds->count + MAX_GUESSES_PER_LOOP;
  Term repeats = without_poison(g, pair, pair->repeats);
  Terms cone = term_cone(g, g->arena, &repeats, 1);
  EACH (t, cone) {
    CoreOp op = term_op(g, *t);
    if ((op == T_EQ || op == T_ULT || op == T_SLT) && bounds->count < limit &&
        follows_trip(g, pair, *t))
      guess_from(g, pair, *t, bounds);
  }
}

static Term all_bounds(Graph *g, Bounds bounds) {
  Term all = t_bool(g, true);
  EACH (bound, bounds)
    if (!bound->dropped)
      all = t_and(g, all, t_or(g, t_not(g, bound->pair->reached), bound->holds));
  return all;
}

void bound_trips(Induction *induction, Machine *before) {
  Graph *g = before->g;
  Bounds bounds = {0};
  EACH (pair, induction->pairs)
    if (pair->trip)
      guess_bounds(g, pair, &bounds);
  for (bool settled = false; !settled;) {
    settled = true;
    EACH (bound, bounds) {
      const LoopPair *pair = bound->pair;
      Term next = at_trip(g, pair, bound->holds, t_add_const(g, pair->trip, 1));
      if (bound->dropped ||
          induction_shows_on(induction, before, t_and(g, all_bounds(g, bounds), pair->repeats),
                             next))
        continue;
      bound->dropped = true;
      settled = false;
    }
  }
  before->possible = t_and(g, before->possible, all_bounds(g, bounds));
  EACH (bound, bounds)
    if (!bound->dropped && bound->last_trip)
      bound->pair->last_trip = bound->last_trip;
  EACH (pair, induction->pairs)
    if (induction->most_trips && pair->trip && pair->last_trip)
      before->possible = t_and(
          g, before->possible,
          t_or(g, t_not(g, pair->reached), t_below(g, pair->last_trip, induction->most_trips)));
}

Term induction_lasts(const Induction *induction, Graph *g, uint64_t least, uint64_t most) {
  const LoopPair *pair = induction->pairs.items;
  if (!induction->pairs.count || !pair->trip)
    return t_bool(g, false);
  Term last = pair->last_trip;
  if (last)
    return t_and(g, pair->reached,
                 t_and(g, t_not(g, t_below(g, last, least - 1)), t_below(g, last, most)));
  Term repeats = without_poison(g, pair, pair->repeats);
  Term ends = t_not(g, at_trip(g, pair, repeats, t_const(g, pair->trip_width, most - 1)));
  Term goes_on = least > 1 ? at_trip(g, pair, repeats, t_const(g, pair->trip_width, least - 2))
                           : pair->reached;
  return t_and(g, t_below(g, pair->trip, most), t_and(g, goes_on, ends));
}

bool induction_limit_trips(Induction *induction, uint64_t most) {
  bool counted = false;
  EACH (pair, induction->pairs)
    counted |= pair->last_trip != 0;
  induction->most_trips = most;
  return counted;
}
