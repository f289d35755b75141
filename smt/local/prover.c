#include "smt/local/prover.h"

#include "model/base/clock.h"
#include "model/term/goal.h"
#include "model/term/index.h"
#include "smt/local/region.h"

#include <math.h>

enum { MAX_CLAUSE = 8, NEAR_EXCUSES = 400, CONTRASTED_FACTS = 2, REMEMBERED = 512 };

// How many terms to open, and how many facts to take.
typedef struct {
  uint32_t difference, shared; // between the two sides of an equation
  uint32_t contrast;           // between any other focus and the facts that are most like it
  uint32_t focus, fact;        // around each
  uint32_t passes, facts, excuses;
  Effort effort;
  double seconds;
} Radius;

static const Radius radii[] = {
    [REACH_NEAR] = {40, 0, 24, 0, 0, 1, 2, 0, EFFORT_GLANCE, 1},
    [REACH_MIDDLE] = {300, 24, 60, 24, 16, 2, 6, 8, EFFORT_GLANCE, 1},
    [REACH_FAR] = {4000, 400, 400, 300, 60, 3, 16, 24, EFFORT_QUICK, 2},
};

struct Prover {
  Solver *solver;
  double deadline;
  Region region;
  uint64_t failures[REMEMBERED]; // hashes of attempts, which need not be made again
};

// Literals that do not all hold.
typedef LIST(Literals) Clauses;

typedef struct {
  Prover *prover;
  Region *region;
  Arena *arena;
  Claim claim;
  Literals focus;
  Clauses groups[KNOWN_GROUPS + 1]; // the last is from the excuses
} Inquiry;

Prover *prover_new(Graph *g, Solver *solver, double deadline) {
  Prover *prover = NEW(g->arena, Prover, 1);
  *prover = (Prover){solver, deadline, .region = {.g = g}};
  return prover;
}

// Returns false if that is absurd.
static bool assume(Inquiry *q, Literal literal, Clauses *clauses) {
  Literals facts = {0};
  if (!region_assume(q->region, q->arena, literal, &facts))
    return false;
  EACH (fact, facts) {
    fact->value = !fact->value;
    PUSH(q->arena, *clauses, {fact, 1, 1});
  }
  return true;
}

static bool rule_out_excuses(Inquiry *q, Caveats excuses, uint32_t count) {
  for (uint32_t i = excuses.count; i-- && count--;) {
    Literals rest = {0};
    if (!region_residue(q->region, q->arena, (Literal){excuses.items[i].condition, true},
                        MAX_CLAUSE, &rest))
      continue;
    if (rest.count > 1)
      PUSH(q->arena, q->groups[KNOWN_GROUPS], rest);
    else if (!rest.count || !assume(q, (Literal){rest.items[0].term, !rest.items[0].value},
                                    &q->groups[KNOWN_GROUPS]))
      return false;
  }
  return true;
}

static void open_focus(Inquiry *q, Radius radius) {
  const Graph *g = q->region->g;
  EACH (literal, q->focus) {
    Node node = term_node(g, literal->term);
    if (q->claim.is_equation && node.op == T_EQ) {
      region_open(q->region, literal->term, 1);
      region_open_difference(q->region, node.arg[0], node.arg[1], radius.difference, radius.shared);
    } else {
      region_open(q->region, literal->term,
                  q->claim.is_equation ? radius.difference : radius.focus);
      region_mention(q->region, literal->term);
    }
  }
}

static void take_relevant(Inquiry *q, Clauses clauses, bool *taken, uint32_t count,
                          Clauses *chosen) {
  for (uint32_t i = 0; i < clauses.count && count; i++) {
    bool matters = false;
    EACH (literal, clauses.items[i])
      matters = matters || (!taken[i] && region_is_mentioned(q->region, literal->term));
    if (matters) {
      taken[i] = true;
      count--;
      PUSH(q->arena, *chosen, clauses.items[i]);
    }
  }
}

static Clauses choose_clauses(Inquiry *q, Radius radius) {
  bool *taken[KNOWN_GROUPS + 1];
  for (int i = 0; i <= KNOWN_GROUPS; i++)
    taken[i] = NEW(q->arena, bool, q->groups[i].count);
  Clauses chosen = {0};
  for (uint32_t pass = 0, opened = 0; pass < radius.passes; pass++) {
    for (int i = 0; i <= KNOWN_GROUPS; i++)
      take_relevant(q, q->groups[i], taken[i], i < KNOWN_GROUPS ? radius.facts : radius.excuses,
                    &chosen);
    for (; opened < chosen.count; opened++)
      EACH (literal, chosen.items[opened]) {
        region_open(q->region, literal->term, radius.fact ? radius.fact : 1);
        if (!q->claim.is_equation && opened < CONTRASTED_FACTS)
          region_open_difference(q->region, q->claim.focus, literal->term, radius.contrast, 0);
      }
  }
  return chosen;
}

static Term conjunction(Inquiry *q, Graph *into, Literals literals) {
  Term all = t_bool(into, true);
  EACH (literal, literals)
    all = t_and(into, all, region_copy(q->region, into, *literal));
  return all;
}

static bool is_impossible(Prover *prover, Graph *g, Term goal, Radius radius) {
  if (g->fault || term_is_const(g, goal))
    return !g->fault && term_is_zero(g, goal);
  if (!prover->solver)
    return !g->raw && term_is_zero(g, goal_simplify(g, goal)) && !g->fault;
  double now = clock_seconds(), deadline = now + fmin(radius.seconds, (prover->deadline - now) / 3);
  bool proved = decide(prover->solver, g, goal, radius.effort, deadline).outcome == IMPOSSIBLE;
  return proved;
}

static uint64_t hash_of(const Inquiry *q, Clauses chosen, Radius radius) {
  uint64_t hash = hash_mix(hash_mix(q->claim.focus, q->region->size), radius.effort);
  EACH (clause, chosen)
    EACH (literal, *clause)
      hash = hash_mix(hash, 2 * (uint64_t)literal->term + literal->value);
  return hash;
}

static bool attempt(Inquiry *q, Radius radius) {
  region_begin_attempt(q->region);
  open_focus(q, radius);
  Clauses chosen = choose_clauses(q, radius);
  uint64_t hash = hash_of(q, chosen, radius), *failure = &q->prover->failures[hash % REMEMBERED];
  // A branch that no fact speaks of can nearly always go both ways.
  if (*failure == hash ||
      (!chosen.count && !q->claim.is_equation && radius.effort == EFFORT_GLANCE))
    return false;
  Graph *small = graph_new(q->arena);
  small->raw = q->region->g->raw;
  Term goal = t_bool(small, true);
  EACH (clause, chosen)
    goal = t_and(small, goal, t_not(small, conjunction(q, small, *clause)));
  goal = t_and(small, goal, conjunction(q, small, q->focus));
  bool proved = is_impossible(q->prover, small, goal, radius);
  *failure = proved ? *failure : hash;
  return proved;
}

static bool excludes(Inquiry *q, Reach reach) {
  Claim claim = q->claim;
  region_begin_claim(q->region);
  for (size_t i = 0; i < COUNT_OF(claim.known); i++)
    if (claim.known[i] && !assume(q, (Literal){claim.known[i], true}, &q->groups[i]))
      return true;
  if (!region_assume(q->region, q->arena, (Literal){claim.focus, true}, &q->focus) ||
      !rule_out_excuses(q, claim.excuses, reach == REACH_FAR ? UINT32_MAX : NEAR_EXCUSES))
    return true;
  // With nothing new in the focus, it is the youngest facts that would be at odds.
  for (int i = 0; i < KNOWN_GROUPS && !q->focus.count && reach == REACH_FAR; i++)
    if (q->groups[i].count)
      PUSH(q->arena, q->focus,
           {q->groups[i].items->items->term, !q->groups[i].items->items->value});
  if (!q->focus.count)
    return false;
  for (Reach next = REACH_NEAR; next <= reach; next++)
    if (attempt(q, radii[next]))
      return true;
  return false;
}

bool prover_excludes(Prover *prover, Claim claim, Reach reach) {
  Graph *g = prover->region.g;
  if (g->fault || term_is_zero(g, claim.focus))
    return !g->fault;
  if (prover->solver && clock_seconds() > prover->deadline)
    return false;
  Inquiry q = {prover, &prover->region, .arena = arena_new(), .claim = claim};
  bool proved = excludes(&q, reach);
  arena_free(q.arena);
  return proved;
}

bool prover_relates(Prover *prover, Term a, Term b) {
  region_begin_claim(&prover->region);
  region_begin_attempt(&prover->region);
  region_mention(&prover->region, a);
  return region_is_mentioned(&prover->region, b);
}
