// The obligations on volatile accesses. Each byte of one has a position among the effects. `after`
// may make an access in pieces, in any order, unless every target can make it at once; it may never
// join two.
#include "model/memory/access.h"
#include "smt/refine/query.h"

// Whether the piece takes its turn within the access.
static Term is_during(Graph *g, const Event *access, const Event *piece) {
  uint64_t first, own;
  if (!piece->size || piece->size > access->size ||
      (access->is_whole && piece->size < access->size) ||
      (term_as_u64(g, access->position, &first) && term_as_u64(g, piece->position, &own) &&
       own - first >= access->size) ||
      strcmp(access->tag, piece->tag) != 0 ||
      term_width(g, access->address) != term_width(g, piece->address))
    return t_bool(g, false);
  Term during =
      t_below(g, t_sub(g, piece->position, access->position), access->size - piece->size + 1);
  return path_implies(g, access->guard, piece->guard) ? during : t_and(g, during, piece->guard);
}

static void add_piece(Graph *g, const Event *access, const Event *piece, Term during, Term *found,
                      Element *bytes) {
  for (uint32_t start = 0; start + piece->size <= access->size; start++) {
    Term here = t_and(g, during, t_eq(g, t_add_const(g, access->address, start), piece->address));
    for (uint32_t i = 0; i < piece->size && !term_is_zero(g, here); i++) {
      Element *byte = &bytes[start + i];
      if (piece->data.count)
        *byte = byte->bits ? element_ite(g, here, piece->data.at[i], *byte) : piece->data.at[i];
      found[start + i] = t_or(g, found[start + i], here);
    }
  }
}

// With as many bytes on both sides, it is enough that none of `before` is missing.
void query_compare_volatile(Query *q, const Machine *after, const Event *access) {
  Graph *g = q->g;
  Term *found = NEW(g->arena, Term, access->size), all = t_bool(g, true);
  Value actual = value_new(g, (Type){.bits = 8, .lanes = access->size});
  for (uint32_t i = 0; i < access->size; i++)
    found[i] = t_bool(g, false);
  EACH (piece, after->events) {
    Term during = is_during(g, access, piece);
    if (!term_is_zero(g, during))
      add_piece(g, access, piece, during, found, actual.at);
  }
  for (uint32_t i = 0; i < access->size; i++)
    all = t_and(g, all, found[i]);
  query_add_rule(q, arena_printf(g->arena, "missing or moved: %s", access->name),
                 t_and(g, access->guard, t_not(g, all)), false);
  if (access->data.count && !term_is_zero(g, all))
    query_add_output(q,
                     (Obligation){.name = access->name,
                                  .guard = t_and(g, access->guard, all),
                                  .reg = NO_REGISTER},
                     access->data, actual);
}
