// Comparisons of the vector ALU, which give a mask, and those of floats in the scalar one.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"

// From GFX10 on, v_cmpx names no result and writes exec alone.
static uint32_t first_source(Act *a) { return issue_of(a)->first_source = word_count(a) - 2; }

static void give(Act *a, Term holds) {
  if (is_named(a, "s_cmp")) {
    set_scc(a, holds);
    return;
  }
  Term mask = ballot(a, holds);
  if (word_count(a) > 2)
    write_register(a, register_at(a, 0), mask);
  if (is_named(a, "cmpx"))
    write_register(a, exec_field(a->p), mask);
}

// The relations are listed so that their numbers have a bit each for less, equal and greater.
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// A waterfall loop asks about each register on its own.
static Term equal(Act *a, Term x, Term y) {
  Graph *g = a->g;
  if (!chip(a)->waterfall || term_width(g, x) != 64)
    return t_eq(g, x, y);
  return t_and(g, t_eq(g, t_zext(g, x, 32), t_zext(g, y, 32)),
               t_eq(g, t_extract(g, x, 32, 32), t_extract(g, y, 32, 32)));
}

static void compare_integers(Act *a) {
  Graph *g = a->g;
  uint32_t first = first_source(a), relation = chosen(a, 1) % 8, width = type_width(a);
  Term x = integer_in(a, first, width), y = integer_in(a, first + 1, width);
  bool negated = __builtin_popcount(relation) > 1;
  relation ^= negated ? 7 : 0;
  Term holds = relation == EQUAL     ? equal(a, x, y)
               : relation == LESS    ? less(g, type_is_signed(a), x, y)
               : relation == GREATER ? less(g, type_is_signed(a), y, x)
                                     : t_bool(g, false);
  give(a, negated ? t_not(g, holds) : holds);
}

static void compare_floats(Act *a) {
  uint32_t first = first_source(a), relation = chosen(a, 1), width = type_width(a);
  uint32_t predicate = (relation & UNORDERED) | (relation & LESS) << 2 | (relation & 7) >> 1;
  give(a, compared_by_number(a->m, predicate, float_in(a, first, width),
                             float_in(a, first + 1, width)));
}

static void test_class(Act *a) {
  uint32_t first = first_source(a), width = type_width(a);
  give(a, computed(a, "llvm.amdgcn.class", 1, float_in(a, first, width),
                   t_zext(a->g, integer_in(a, first + 1, width == 16 ? 16 : 32), 32), 0));
}

static const Row rows[] = {
    {ROW("v_cmp{,x}_{f,lt,eq,le,gt,ne,ge,t}_{u,i}{16,32,64}", compare_integers, 0)},
    {ROW(
        "{v_cmp,v_cmpx,s_cmp}_{f,lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt,t}{,ru}_f{16,32,64}",
        compare_floats, 0)},
    {ROW("v_cmp{,x}_class_f{16,32,64}", test_class, 0)},
};

const RowFamily amdgpu_compare = {"AMD's RDNA3.5 instruction set: VOPC and SOPC instructions", rows,
                                  COUNT_OF(rows)};
