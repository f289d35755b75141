#include "smt/transform/map.h"

#include <string.h>

Term term_rebuild(Graph *g, Term original, Node node) {
  if (!memcmp(node.arg, g->nodes.items[original].arg, sizeof node.arg))
    return original;
  return term_make(g, node.op, node.width, node.aux, node.arg[0], node.arg[1], node.arg[2]);
}

Term term_map(Graph *g, Term root, TermMapper *mapper, void *context) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &root, 1);
  Term *image = NEW(scratch, Term, root + 1);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (unsigned i = 0; i < 3; i++)
      node.arg[i] = image[node.arg[i]];
    Term replacement = mapper(g, *t, node, context);
    image[*t] = replacement ? replacement : term_rebuild(g, *t, node);
  }
  root = image[root];
  arena_free(scratch);
  return root;
}

Term term_map_raw(Graph *g, Term root, TermMapper *mapper, void *context) {
  bool was_raw = g->raw;
  g->raw = true;
  root = term_map(g, root, mapper, context);
  g->raw = was_raw;
  return root;
}

// No program's value has a line break in its name, and each new leaf makes the graph larger.
Term fresh_leaf(Graph *g, uint32_t width) {
  return term_leaf(g, ROLE_INPUT, arena_printf(g->arena, "\n%u", g->nodes.count), width);
}

Terms conjuncts_of(Graph *g, Arena *arena, Term goal) {
  Terms conjuncts = {0};
  bool(*required)[2] = arena_alloc(arena, (goal + 1) * sizeof *required); // by term, then value
  required[goal][true] = true;
  for (Term t = goal; t; t--)
    for (unsigned value = 0; value < 2; value++) {
      Node node = term_node(g, t);
      if (!required[t][value])
        continue;
      if (node.op == T_NOT)
        required[node.arg[0]][!value] = true;
      else if (node.op == (value ? T_AND : T_OR))
        required[node.arg[0]][value] = required[node.arg[1]][value] = true;
      else
        PUSH(arena, conjuncts, value ? t : t_not(g, t));
    }
  return conjuncts;
}
