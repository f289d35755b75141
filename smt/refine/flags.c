#include "smt/refine/flags.h"

#include "model/backend/evaluate.h"
#include "model/term/build.h"

struct FlagTerm {
  bool has_flags, has_others; // among the inputs below it
  Term bound[2];              // of a condition: one that implies it, and one that it implies
};

static bool is_flag(const Graph *g, Node node) {
  if (node.op == T_LEAF)
    return g->leaves.items[node.aux].role == ROLE_INPUT &&
           starts_with(g->leaves.items[node.aux].name, "poison(");
  return node.op == T_APPLY && strstr(g->functions.items[node.aux].name, "poison");
}

static struct FlagTerm *facts_of(Flags *flags, Term t) {
  while (flags->terms.count <= t) {
    Node node = term_node(flags->g, flags->terms.count);
    bool flag = flags->terms.count && is_flag(flags->g, node);
    struct FlagTerm facts = {flag, !flag && (node.op == T_LEAF || node.op == T_APPLY)};
    for (int i = 0; !flag && i < 3 && node.arg[i]; i++) {
      facts.has_flags |= flags->terms.items[node.arg[i]].has_flags;
      facts.has_others |= flags->terms.items[node.arg[i]].has_others;
    }
    PUSH(flags->g->arena, flags->terms, facts);
  }
  return &flags->terms.items[t];
}

bool has_flags(Flags *flags, Term t) { return facts_of(flags, t)->has_flags; }

static Term bound(Flags *flags, Term t, bool above, unsigned depth) {
  Graph *g = flags->g;
  struct FlagTerm facts = *facts_of(flags, t);
  if (!facts.has_flags || !depth)
    return t;
  if (!facts.has_others || facts.bound[above])
    return facts.has_others ? facts.bound[above] : t_bool(g, above);
  Node node = term_node(g, t);
  Term result = t;
  if (node.op == T_NOT) {
    result = t_not(g, bound(flags, node.arg[0], !above, depth - 1));
  } else if (node.op == T_AND || node.op == T_OR || node.op == T_ITE) {
    bool selects = node.op == T_ITE;
    Term a = bound(flags, node.arg[selects], above, depth - 1);
    Term b = bound(flags, node.arg[selects + 1], above, depth - 1);
    result = selects ? t_ite(g, node.arg[0], a, b) : t_binary(g, node.op, a, b);
  }
  return facts_of(flags, t)->bound[above] = result;
}

Term whatever_flags(Flags *flags, Term condition) {
  enum { MAX_DEPTH = 4000 };
  return bound(flags, condition, true, MAX_DEPTH);
}

static Terms flags_below(Flags *flags, Term t) {
  Graph *g = flags->g;
  Terms found = {0}, cone = has_flags(flags, t) ? term_cone(g, g->arena, &t, 1) : found;
  EACH (below, cone)
    if (is_flag(g, term_node(g, *below)))
      PUSH(g->arena, found, *below);
  return found;
}

Term with_flags_clear(Flags *flags, Term t) {
  Graph *g = flags->g;
  Terms from = flags_below(flags, t), to = {0};
  EACH (flag, from)
    PUSH(g->arena, to, t_zero(g, term_width(g, *flag)));
  if (from.count)
    term_substitute(g, &t, 1, from.items, to.items, from.count);
  return t;
}

Witness *witness_with_flags_clear(Flags *flags, Term t, const Witness *witness) {
  Graph *g = flags->g;
  Witness *clear = witness_copy(g->arena, witness);
  Terms all = flags_below(flags, t);
  EACH (flag, all) {
    Node node = term_node(g, *flag);
    Bits zero = bits_from_u64(g->arena, node.width, 0);
    if (node.op == T_LEAF)
      witness_set_leaf(clear, node.aux, zero);
    else
      witness_set_point(clear, node.aux, evaluate(g->arena, g, node.arg[0], clear), zero);
  }
  return clear;
}

enum { MAX_CAUSES = 256 };

static bool is_listed(const Term *causes, uint32_t count, Term t) {
  for (uint32_t i = 0; i < count; i++)
    if (causes[i] == t)
      return true;
  return false;
}

// Lists the term and the operands of each OR in it, apart from those within one of `known`. Returns
// 0 if there are too many.
static uint32_t list_causes(const Graph *g, Term t, Term *causes, const Term *known,
                            uint32_t known_count) {
  uint32_t count = 1;
  causes[0] = t;
  for (uint32_t i = 0; i < count; i++) {
    Node node = term_node(g, causes[i]);
    for (int side = 0; node.op == T_OR && side < 2; side++) {
      Term cause = node.arg[side];
      if (is_listed(causes, count, cause) || is_listed(known, known_count, cause))
        continue;
      if (count == MAX_CAUSES)
        return 0;
      causes[count++] = cause;
    }
  }
  return count;
}

Term poison_beyond(Graph *g, Term actual, Term expected) {
  if (actual == expected || g->raw)
    return actual;
  Term known[MAX_CAUSES], causes[MAX_CAUSES], rest = t_bool(g, false);
  uint32_t known_count = list_causes(g, expected, known, NULL, 0);
  if (is_listed(known, known_count, actual))
    return rest;
  uint32_t count = list_causes(g, actual, causes, known, known_count);
  for (uint32_t i = 0; i < count; i++)
    if (term_op(g, causes[i]) != T_OR)
      rest = t_or(g, rest, causes[i]);
  return count ? rest : actual;
}
