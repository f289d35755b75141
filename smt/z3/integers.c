// Goals in linear integer arithmetic. Each atom of the goal's polynomials is a bounded variable,
// and so is each product of atoms, tied to its factors by a few linear facts. Every input gives a
// solution of these constraints, so if they have none with the goal true, the goal is impossible.
#include "model/base/clock.h"
#include "smt/algebra/translate.h"
#include "smt/z3/session.h"

#include <string.h>

enum { MAX_SYSTEM_TERMS = 4000, MAX_VARIABLES = 2000, MAX_RELATED = 32, MAX_FLOOR_GAP = 3 };

typedef struct {
  Monomial monomial;
  Z3_ast value;
} Variable;

typedef struct {
  Z3_context z;
  Z3_solver solver;
  const Translation *translation;
  Ring *ring;
  LIST(Variable) variables;
  uint32_t defined; // the variables whose facts are asserted
  Z3_ast *formulas; // by truth-valued term
} System;

static Z3_ast number(const System *s, Integer value) {
  char *digits = NEW(s->ring->arena, char, mpz_sizeinbase(value, 10) + 2);
  return Z3_mk_numeral(s->z, mpz_get_str(digits, 10, value), Z3_mk_int_sort(s->z));
}

static Z3_ast times(const System *s, Integer factor, Z3_ast value) {
  return Z3_mk_mul(s->z, 2, (Z3_ast[]){number(s, factor), value});
}

static Z3_ast variable(System *s, Monomial monomial) {
  if (!monomial.atom[0])
    return number(s, s->ring->one);
  EACH (known, s->variables)
    if (!memcmp(&known->monomial, &monomial, sizeof monomial))
      return known->value;
  Z3_ast value =
      Z3_mk_const(s->z, Z3_mk_int_symbol(s->z, (int)s->variables.count), Z3_mk_int_sort(s->z));
  PUSH(s->ring->arena, s->variables, {monomial, value});
  return value;
}

static Z3_ast linear(System *s, Polynomial polynomial) {
  Z3_ast *summands = NEW(s->ring->arena, Z3_ast, polynomial.count + 1);
  summands[polynomial.count] = number(s, s->ring->zero);
  for (uint32_t i = 0; i < polynomial.count; i++)
    summands[i] =
        times(s, polynomial.items[i].coefficient, variable(s, polynomial.items[i].monomial));
  return Z3_mk_add(s->z, polynomial.count + 1, summands);
}

static void require(const System *s, Z3_ast fact) { Z3_solver_assert(s->z, s->solver, fact); }

static void require_within(const System *s, Z3_ast value, Interval range) {
  require(s, Z3_mk_ge(s->z, value, number(s, range.low)));
  require(s, Z3_mk_le(s->z, value, number(s, range.high)));
}

static Z3_ast is_positive(const System *s, Z3_ast value) {
  return Z3_mk_ge(s->z, value, number(s, s->ring->one));
}

static Z3_ast unsigned_term(System *s, Term t) {
  return linear(s, unsigned_value(s->translation, t).polynomial);
}

static Z3_ast equality(System *s, Term a, Term b) {
  return Z3_mk_eq(s->z, unsigned_term(s, a), unsigned_term(s, b));
}

static Z3_ast formula(System *s, Term t);

static Z3_ast new_formula(System *s, Term t) {
  Z3_context z = s->z;
  Node node = term_node(s->translation->g, t);
  Term a = node.arg[0], b = node.arg[1];
  switch (node.op) {
  case T_NOT: return Z3_mk_not(z, formula(s, a));
  case T_AND: return Z3_mk_and(z, 2, (Z3_ast[]){formula(s, a), formula(s, b)});
  case T_OR: return Z3_mk_or(z, 2, (Z3_ast[]){formula(s, a), formula(s, b)});
  case T_XOR: return Z3_mk_xor(z, formula(s, a), formula(s, b));
  case T_ITE: return Z3_mk_ite(z, formula(s, a), formula(s, b), formula(s, node.arg[2]));
  case T_EQ: return equality(s, a, b);
  case T_ULT: return Z3_mk_lt(z, unsigned_term(s, a), unsigned_term(s, b));
  case T_SLT:
    return Z3_mk_lt(z, linear(s, signed_value(s->translation, a).polynomial),
                    linear(s, signed_value(s->translation, b).polynomial));
  default: return is_positive(s, unsigned_term(s, t));
  }
}

static Z3_ast formula(System *s, Term t) {
  if (!s->formulas[t])
    s->formulas[t] = new_formula(s, t);
  return s->formulas[t];
}

static void define_atom(System *s, Atom atom, Z3_ast value) {
  Z3_context z = s->z;
  if (!atom.term) {
    Z3_ast rest =
        Z3_mk_sub(z, 2, (Z3_ast[]){linear(s, atom.dividend), times(s, atom.divisor, value)});
    require(s, Z3_mk_ge(z, rest, number(s, s->ring->zero)));
    require(s, Z3_mk_lt(z, rest, number(s, atom.divisor)));
  } else if (term_width(s->translation->g, atom.term) == 1) {
    require(s, Z3_mk_eq(z, is_positive(s, value), formula(s, atom.term)));
  }
}

// Ties a product to one of its atoms and the product of the others. For a bit this is exact.
static void tie_to_factor(System *s, Variable product, unsigned which) {
  Z3_context z = s->z;
  Monomial one = {{product.monomial.atom[which]}}, others = {0};
  for (unsigned i = 0, kept = 0; i < MAX_DEGREE; i++)
    if (i != which)
      others.atom[kept++] = product.monomial.atom[i];
  Interval range = monomial_range(s->ring, one);
  if (mpz_sgn(range.low) < 0)
    return;
  Z3_ast used = is_positive(s, variable(s, one)), rest = variable(s, others);
  Z3_ast zero = Z3_mk_eq(z, product.value, number(s, s->ring->zero));
  if (interval_is_bit(range))
    require(s, Z3_mk_ite(z, used, Z3_mk_eq(z, product.value, rest), zero));
  else if (mpz_sgn(monomial_range(s->ring, others).low) >= 0)
    require(s, Z3_mk_ite(z, used, Z3_mk_ge(z, product.value, rest), zero));
}

static void define(System *s, Variable v) {
  require_within(s, v.value, monomial_range(s->ring, v.monomial));
  if (!v.monomial.atom[1])
    define_atom(s, s->ring->atoms.items[v.monomial.atom[0]], v.value);
  for (unsigned i = 0; v.monomial.atom[1] && i < MAX_DEGREE && v.monomial.atom[i]; i++)
    tie_to_factor(s, v, i);
}

// Two floors of nearly the same fraction differ by one of a few amounts. Z3 branches on single
// variables, of which each has a huge range, and would never find that out.
static void relate_floors(const System *s, Variable first, Variable second) {
  Ring *ring = s->ring;
  Arena *arena = ring->arena;
  Atom a = ring->atoms.items[first.monomial.atom[0]],
       b = ring->atoms.items[second.monomial.atom[0]];
  Polynomial scaled = polynomial_add(ring, (Polynomial){0}, b.divisor, a.dividend);
  Polynomial gap = polynomial_add(ring, scaled,
                                  integer_apply(arena, mpz_sub, ring->zero, a.divisor), b.dividend);
  Interval range = interval_divide(arena, polynomial_range(ring, gap),
                                   integer_apply(arena, mpz_mul, a.divisor, b.divisor));
  if (mpz_cmp_ui(integer_apply(arena, mpz_sub, range.high, range.low), MAX_FLOOR_GAP) > 0)
    return;
  Z3_ast difference = Z3_mk_sub(s->z, 2, (Z3_ast[]){first.value, second.value}),
         cases[MAX_FLOOR_GAP + 2];
  unsigned count = 0;
  Integer last = integer_apply(arena, mpz_add, range.high, ring->one);
  for (Integer i = range.low; mpz_cmp(i, last) <= 0;
       i = integer_apply(arena, mpz_add, i, ring->one))
    cases[count++] = Z3_mk_eq(s->z, difference, number(s, i));
  require(s, Z3_mk_or(s->z, count, cases));
}

static void relate_wide_floors(const System *s) {
  LIST(Variable) floors = {0};
  EACH (v, s->variables) {
    Atom atom = s->ring->atoms.items[v->monomial.atom[0]];
    Integer spread = integer_apply(s->ring->arena, mpz_sub, atom.range.high, atom.range.low);
    if (v->monomial.atom[1] || atom.term || mpz_cmp_ui(spread, MAX_FLOOR_GAP) <= 0 ||
        floors.count == MAX_RELATED)
      continue;
    EACH (earlier, floors)
      relate_floors(s, *v, *earlier);
    PUSH(s->ring->arena, floors, *v);
  }
}

static Witness *guess_witness(System *s, Graph *g, Z3_model model) {
  Witness *witness = witness_new(g->arena, 0);
  EACH (t, s->translation->cone) {
    Node node = term_node(g, *t);
    Bits value;
    if (node.op == T_LEAF &&
        model_bits(s->z, model, unsigned_term(s, *t), g->arena, node.width, &value))
      witness_set_leaf(witness, node.aux, value);
  }
  return witness;
}

static Answer solve(Z3Session *session, System *s, Graph *g, Term goal, double deadline) {
  require(s, formula(s, goal));
  // The bounds of a whole product do not follow from those of its monomials.
  EACH (t, s->translation->cone)
    if (term_op(g, *t) == T_MUL)
      require_within(s, linear(s, s->translation->congruent[*t].polynomial),
                     s->translation->congruent[*t].range);
  while (s->defined < s->variables.count && s->defined < MAX_VARIABLES)
    define(s, s->variables.items[s->defined++]);
  relate_wide_floors(s);
  if (s->ring->too_large || s->defined < s->variables.count) {
    Z3_solver_dec_ref(s->z, s->solver);
    return (Answer){.outcome = UNDECIDED};
  }
  Z3_model model;
  Outcome outcome = session_check(session, s->solver, deadline, &model);
  return (Answer){.outcome = outcome, .witness = model ? guess_witness(s, g, model) : NULL};
}

Answer z3_decide_integers(Z3Session *session, Graph *g, Term goal, double deadline) {
  Arena *scratch = arena_new();
  const Translation *translation = translate(scratch, g, goal, NULL);
  Answer answer = {.outcome = UNDECIDED};
  if (translation && translation->cone.count <= MAX_SYSTEM_TERMS && clock_seconds() < deadline) {
    Z3_context z = session_begin(session);
    System s = {.z = z,
                .solver = Z3_mk_simple_solver(z),
                .translation = translation,
                .ring = translation->ring,
                .formulas = NEW(scratch, Z3_ast, goal + 1)};
    Z3_solver_inc_ref(z, s.solver);
    answer = solve(session, &s, g, goal, deadline);
    session_end(session, translation->cone.count + 10 * s.variables.count);
  }
  arena_free(scratch);
  return answer;
}
