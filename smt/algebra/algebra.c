#include "smt/algebra/algebra.h"

#include "smt/algebra/translate.h"
#include "smt/transform/map.h"

#include <glib.h>

// Merging makes operations that the algebra cannot read equal, which may allow more of it.
enum { MAX_ROUNDS = 4 };

typedef struct {
  uint32_t width;
  Polynomial residue;
  Term first; // the first term of this value, as rebuilt
} Class;

typedef struct {
  const Translation *translation;
  GHashTable *classes;
} Merge;

static guint hash_class(gconstpointer key) {
  const Class *class = key;
  guint hash = class->width;
  EACH (summand, class->residue)
    hash = hash * 31 + summand->monomial.atom[0] + (guint)mpz_get_ui(summand->coefficient);
  return hash;
}

static gboolean same_class(gconstpointer a, gconstpointer b) {
  const Class *x = a, *y = b;
  return x->width == y->width && polynomial_equal(x->residue, y->residue);
}

static Term representative(Graph *g, Term original, Node node, void *context) {
  Merge *merge = context;
  Ring *ring = merge->translation->ring;
  Class class = {node.width,
                 polynomial_reduce(ring, merge->translation->congruent[original].polynomial,
                                   integer_power(ring->arena, node.width)),
                 0};
  Integer fixed = polynomial_as_constant(ring, class.residue);
  if (fixed)
    return term_constant(g, bits_from_mpz(ring->arena, node.width, fixed));
  const Class *known = g_hash_table_lookup(merge->classes, &class);
  if (known)
    return known->first;
  class.first = term_rebuild(g, original, node);
  g_hash_table_add(merge->classes, arena_copy(ring->arena, &class, sizeof class));
  return class.first;
}

Term merge_polynomials(Graph *g, Term root) { return merge_polynomials_at(g, root, NULL); }

Term merge_polynomials_at(Graph *g, Term root, const Multiple *multiple) {
  Term previous = 0;
  for (unsigned round = 0; round < MAX_ROUNDS && root != previous && !term_is_const(g, root);
       round++) {
    Arena *scratch = arena_new();
    Merge merge = {translate(scratch, g, root, multiple), g_hash_table_new(hash_class, same_class)};
    previous = root;
    if (merge.translation)
      root = term_map(g, root, representative, &merge);
    g_hash_table_destroy(merge.classes);
    arena_free(scratch);
  }
  return root;
}
