// Proves claims about the two sides while they run, and picks the IR's choices to suit.
#include "model/base/clock.h"
#include "smt/code/pairing.h"
#include "smt/local/names.h"
#include "smt/transform/map.h"

static Claim claim_on(const Pairing *pairing, Ground ground, Term also, Term focus) {
  return (Claim){focus,
                 {also, ground.path, pairing->before->possible, pairing->after->possible},
                 ground.excuses,
                 false};
}

bool is_excluded(Pairing *pairing, Ground ground, Term also, Term focus, Reach reach) {
  return prover_excludes(pairing->prover, claim_on(pairing, ground, also, focus), reach);
}

bool are_equal(Pairing *pairing, Ground ground, Term also, Term a, Term b, Reach reach) {
  Claim claim = claim_on(pairing, ground, also, t_ne(pairing->g, a, b));
  claim.is_equation = true;
  return prover_excludes(pairing->prover, claim, reach);
}

static bool is_choice(const Graph *g, Term t) {
  return term_op(g, t) == T_LEAF && g->leaves.items[term_node(g, t).aux].role == ROLE_BEFORE;
}

bool is_open(Pairing *pairing, Term t) {
  while (pairing->is_open.count <= t) {
    Term next = pairing->is_open.count;
    bool open = is_choice(pairing->g, next);
    for (int i = 0; i < 3 && term_node(pairing->g, next).arg[i]; i++)
      open |= pairing->is_open.items[term_node(pairing->g, next).arg[i]];
    PUSH(pairing->g->arena, pairing->is_open, open);
  }
  return pairing->is_open.items[t];
}

// An input may be named late, but it is there from the start.
bool is_older(const Graph *g, Term t, Term border, Term except) {
  Arena *scratch = arena_new();
  Terms cone = t < border ? (Terms){0} : term_cone(g, scratch, &t, 1);
  bool older = true;
  EACH (below, cone) {
    Node node = term_node(g, *below);
    older &= *below < border || *below == except ||
             (node.op == T_LEAF ? g->leaves.items[node.aux].role == ROLE_INPUT
                                : node.op != T_APPLY || is_name(g, node));
  }
  arena_free(scratch);
  return older;
}

// A choice is made once, so it cannot follow what changes from trip to trip of a later loop.
static bool may_choose(Pairing *pairing, Term choice, Term value) {
  if (is_open(pairing, value))
    return false;
  EACH (border, pairing->borders)
    if (*border > choice)
      return is_older(pairing->g, value, *border, 0);
  return true;
}

static Term as_chosen(Pairing *pairing, Term t) {
  return is_open(pairing, t) ? instance_of(pairing->g, pairing->instance, t) : t;
}

static void choose(Pairing *pairing, Term choice, Term value) {
  Graph *g = pairing->g;
  PUSH(g->arena, pairing->instance.choices, choice);
  PUSH(g->arena, pairing->instance.values,
       may_choose(pairing, choice, value) ? value : t_zero(g, term_width(g, choice)));
}

static void choose_to_match(Pairing *pairing, Term expected, Term actual) {
  Graph *g = pairing->g;
  Query q = {.g = g};
  query_add_output(&q, (Obligation){.guard = t_bool(g, true)}, value_of(g, expected),
                   value_of(g, actual));
  Instance guess = instance_guess(&q, GUESS_PARALLEL);
  Terms cone = term_cone(g, g->arena, &expected, 1);
  for (uint32_t i = 0, at = 0; i < guess.choices.count; i++) {
    while (at + 1 < cone.count && cone.items[at] < guess.choices.items[i])
      at++;
    if (cone.items[at] == guess.choices.items[i])
      choose(pairing, guess.choices.items[i], guess.values.items[i]);
  }
}

bool is_refined(Pairing *pairing, Ground ground, Element expected, Term actual, Reach reach) {
  Graph *g = pairing->g;
  uint32_t fixed = pairing->instance.choices.count;
  if (expected.bits == actual || term_is_ones(g, expected.poison))
    return true;
  actual = as_chosen(pairing, actual);
  Term bits = as_chosen(pairing, expected.bits);
  if (is_open(pairing, bits)) {
    choose_to_match(pairing, bits, actual);
    bits = as_chosen(pairing, bits);
  }
  if (are_equal(pairing, ground, t_not(g, expected.poison), bits, actual, reach))
    return true;
  pairing->instance.choices.count = pairing->instance.values.count = fixed;
  return false;
}

typedef LIST(Term *) Places;

static Places places_in(Query *q) {
  Places places = {0};
  Arena *arena = q->g->arena;
  EACH (o, q->obligations) {
    Term *fields[] = {&o->guard, &o->expected.bits, &o->expected.poison, &o->actual.bits};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
      PUSH(arena, places, fields[i]);
  }
  EACH (excuse, q->excuses)
    PUSH(arena, places, &excuse->condition);
  EACH (assumed, q->assumed)
    PUSH(arena, places, assumed);
  return places;
}

static void apply_instance(Query *q, Instance instance) {
  Places places = places_in(q);
  Term *roots = NEW(q->g->arena, Term, places.count);
  for (uint32_t i = 0; i < places.count; i++)
    roots[i] = *places.items[i];
  instance_apply(q->g, instance, roots, places.count);
  for (uint32_t i = 0; i < places.count; i++)
    *places.items[i] = roots[i];
}

// With no choice left, the query's order of quantifiers does not matter.
static void choose_the_rest(Pairing *pairing, Query *q) {
  apply_instance(q, pairing->instance);
  pairing->instance = (Instance){0};
  Instance guess = instance_guess(q, GUESS_PARALLEL);
  for (uint32_t i = 0; i < guess.choices.count; i++)
    choose(pairing, guess.choices.items[i], guess.values.items[i]);
  apply_instance(q, pairing->instance);
}

// A rule's guard is a path and a condition, in either order.
static bool is_kept(Pairing *pairing, Claim claim, Term guard) {
  Graph *g = pairing->g;
  bool negated = term_op(g, guard) == T_NOT;
  Node both = term_node(g, negated ? term_node(g, guard).arg[0] : guard);
  if (both.op != (negated ? T_OR : T_AND))
    both.arg[0] = both.arg[1] = negated ? t_not(g, guard) : guard;
  for (Reach reach = REACH_NEAR; reach <= REACH_FAR; reach++)
    for (int turn = 0; turn < 2 - (both.arg[0] == both.arg[1]); turn++) {
      int side = turn != (both.arg[1] > both.arg[0]);
      claim.focus = negated ? t_not(g, both.arg[side]) : both.arg[side];
      claim.known[1] = both.arg[0] == both.arg[1] ? 0
                       : negated                  ? t_not(g, both.arg[!side])
                                                  : both.arg[!side];
      if (prover_excludes(pairing->prover, claim, reach))
        return true;
    }
  return false;
}

static bool is_met(Pairing *pairing, const Query *q, const Obligation *o) {
  Graph *g = pairing->g;
  Term wrong = t_or(g, t_ne(g, o->expected.bits, o->actual.bits), o->actual.poison);
  Claim claim = {wrong,
                 {t_not(g, o->expected.poison), o->guard, q->assumed.items[0], q->assumed.items[1]},
                 q->excuses,
                 true};
  return o->is_implied || (o->is_rule ? is_kept(pairing, claim, o->guard)
                                      : prover_excludes(pairing->prover, claim, REACH_FAR));
}

// For the solver that gets what is left.
static void remove_names(Query *q) {
  Graph *g = q->g;
  Places places = places_in(q);
  Terms roots = {0};
  EACH (place, places)
    PUSH(g->arena, roots, **place);
  Terms cone = term_cone(g, g->arena, roots.items, roots.count);
  Term *image = NEW(g->arena, Term, g->nodes.count);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (int i = 0; i < 3; i++)
      node.arg[i] = image[node.arg[i]];
    image[*t] = is_name(g, node) ? node.arg[0] : term_rebuild(g, *t, node);
  }
  EACH (place, places)
    **place = image[**place];
}

// One that fails at every reach is likely to be false, and then the others are not worth the time.
static void drop_those_met(Pairing *pairing, Query *q) {
  enum { MAX_MISSES = 3 };
  uint32_t kept = 0;
  EACH (o, q->obligations)
    if (kept >= MAX_MISSES || clock_seconds() > pairing->plan.deadline || !is_met(pairing, q, o))
      q->obligations.items[kept++] = *o;
  q->obligations.count = kept;
}

void claims_settle(Pairing *pairing, Query *q) {
  choose_the_rest(pairing, q);
  drop_those_met(pairing, q);
  if (q->obligations.count) {
    remove_names(q);
    drop_those_met(pairing, q);
  }
  q->doubts.count = q->hints.count = q->branches.count = 0;
  pairing->guide->method = pairing->borders.count ? "induction" : "lockstep";
}
