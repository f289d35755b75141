#include "smt/refine/leeway.h"

#include "model/state/spread.h"

// The choices of `before` that a question is about: its undefs, or all that no freeze made.
typedef enum { UNDEFS, LOOSE, KINDS } Kind;

typedef struct {
  Term any[KINDS]; // where such a choice flows into the term
  Term all[KINDS]; // where one flows into each of its parts; 0 until it is asked for
} Reach;

struct Leeway {
  const Machine *before;
  Graph *g;
  LIST(Reach) reach; // by term
};

Leeway *leeway_new(const Machine *before) {
  Leeway *leeway = NEW(before->arena, Leeway, 1);
  *leeway = (Leeway){before, before->g};
  return leeway;
}

static bool is_among(Terms terms, Term t) {
  EACH (other, terms)
    if (*other == t)
      return true;
  return false;
}

static Reach *reach_of(Leeway *l, Term t) {
  while (l->reach.count <= t)
    PUSH(l->g->arena, l->reach, {0});
  return &l->reach.items[t];
}

static Term flows_into(Leeway *l, Term t, Kind kind) {
  Graph *g = l->g;
  Node node = term_node(g, t);
  if (node.op == T_LEAF)
    return t_bool(
        g, g->leaves.items[node.aux].role == ROLE_BEFORE &&
               (kind == UNDEFS ? is_among(l->before->undefs, t) : !is_among(l->before->frozen, t)));
  Term in[3] = {0}, any = t_bool(g, false);
  // The second operand of FNAN is only a payload.
  unsigned count = node.op == T_FNAN ? 1 : core_operands(node.op);
  for (unsigned i = 0; i < count; i++)
    in[i] = reach_of(l, node.arg[i])->any[kind];
  if (node.op == T_ITE)
    return t_or(g, in[0], t_ite(g, node.arg[0], in[1], in[2]));
  for (unsigned i = 0; i < count; i++)
    any = t_or(g, any, in[i]);
  return any;
}

static Term reaches_any(Leeway *l, Term t, Kind kind) {
  Terms cone = reach_of(l, t)->any[kind] ? (Terms){0} : term_cone(l->g, l->g->arena, &t, 1);
  EACH (below, cone)
    if (!reach_of(l, *below)->any[kind]) {
      Term any = flows_into(l, *below, kind);
      reach_of(l, *below)->any[kind] = any;
    }
  return reach_of(l, t)->any[kind];
}

// Bits that are nothing but a loose choice count for either kind.
static Term reaches_all(Leeway *l, Term t, Kind kind, unsigned depth) {
  Graph *g = l->g;
  Node node = term_node(g, t);
  Term all = reach_of(l, t)->all[kind];
  if (all || !depth)
    return all ? all : t_bool(g, false);
  if (node.op == T_LEAF || (node.op == T_EXTRACT && term_op(g, node.arg[0]) == T_LEAF))
    all = reaches_any(l, t, LOOSE);
  else if (node.op == T_CONCAT)
    all = t_and(g, reaches_all(l, node.arg[0], kind, depth - 1),
                reaches_all(l, node.arg[1], kind, depth - 1));
  else if (node.op == T_ITE)
    all = t_or(g, reaches_any(l, node.arg[0], kind),
               t_ite(g, node.arg[0], reaches_all(l, node.arg[1], kind, depth - 1),
                     reaches_all(l, node.arg[2], kind, depth - 1)));
  else
    all = reaches_any(l, t, kind);
  return reach_of(l, t)->all[kind] = all;
}

static Term unless_reached(Leeway *l, Term poison, Term expected, Kind kind) {
  enum { MAX_DEPTH = 256 };
  return t_and(l->g, poison, t_not(l->g, reaches_all(l, expected, kind, MAX_DEPTH)));
}

Element leeway_apply(Leeway *l, Term expected, Element actual) {
  Graph *g = l->g;
  if (term_is_zero(g, actual.poison) || term_is_zero(g, reaches_any(l, expected, LOOSE)))
    return actual;
  Spread spread = spread_of(g, actual);
  Term poison = unless_reached(l, spread.own, expected, UNDEFS);
  for (uint32_t low = 0, count; low < term_width(g, expected); low += count) {
    count = spread_run(g, spread, low);
    poison = t_or(g, poison,
                  unless_reached(l, spread.at[low], t_extract(g, expected, low, count), LOOSE));
  }
  return (Element){actual.bits, t_and(g, poison, t_not(g, reaches_any(l, expected, UNDEFS)))};
}
