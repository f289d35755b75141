#include "smt/algebra/algebra.h"

#include "model/term/build.h"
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

// The odd part of the smallest coefficient but the constant. It is 1 unless each other summand is
// some bits of a term.
static void odd_factor(mpz_t out, const Ring *ring, Polynomial sum) {
  bool is_linear = true;
  EACH (summand, sum)
    if (summand->monomial.atom[0]) {
      is_linear &= !summand->monomial.atom[1] && ring->atoms.items[summand->monomial.atom[0]].width;
      if (!mpz_sgn(out) || mpz_cmpabs(summand->coefficient, out) < 0)
        mpz_abs(out, summand->coefficient);
    }
  if (is_linear && mpz_sgn(out))
    mpz_fdiv_q_2exp(out, out, mpz_scan1(out, 0));
  else
    mpz_set_ui(out, 1);
}

// An odd factor has an inverse, so it can be taken off both sides of an equation. That is how the
// end of an array of records comes to be a count again. Returns 0 unless only shifts are left.
static Term without_odd_factor(Graph *g, const Translation *translation, Node equation) {
  Ring *ring = translation->ring;
  uint32_t width = term_width(g, equation.arg[0]);
  Integer modulus = integer_power(ring->arena, width);
  Polynomial gap =
      polynomial_add(ring, translation->congruent[equation.arg[0]].polynomial, ring->minus_one,
                     translation->congruent[equation.arg[1]].polynomial);
  gap = polynomial_reduce(ring, gap, modulus);
  mpz_t factor, size;
  mpz_inits(factor, size, NULL);
  odd_factor(factor, ring, gap);
  bool cancels = mpz_cmp_ui(factor, 1) > 0 && !ring->too_large;
  Term sides[] = {t_zero(g, width), t_zero(g, width)};
  mpz_invert(factor, factor, modulus);
  for (const Summand *summand = gap.items; cancels && summand < gap.items + gap.count; summand++) {
    Atom atom = ring->atoms.items[summand->monomial.atom[0]];
    mpz_mul(size, summand->coefficient, factor);
    Term part = term_constant(g, bits_from_mpz(ring->arena, width, size));
    bool is_negative = term_is_ones(g, t_sign(g, part));
    part = is_negative ? t_neg(g, part) : part;
    if (summand->monomial.atom[0]) {
      cancels = term_is_zero(g, t_and(g, part, t_add_const(g, part, -1)));
      part = t_mul(g, t_zext(g, t_extract(g, atom.term, atom.low, atom.width), width), part);
    }
    sides[is_negative] = t_add(g, sides[is_negative], part);
  }
  mpz_clears(factor, size, NULL);
  ring->too_large = false;
  return cancels ? t_eq(g, sides[0], sides[1]) : 0;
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
  class.first =
      node.op == T_EQ ? without_odd_factor(g, merge->translation, term_node(g, original)) : 0;
  class.first = class.first ?: term_rebuild(g, original, node);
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
