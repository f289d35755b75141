// The evaluator, generated C and Z3 give the same result for every core operation.
#include "harness/native/native.h"
#include "model/backend/evaluate.h"
#include "model/backend/generate.h"
#include "model/backend/sampler.h"
#include "model/base/clock.h"
#include "model/term/build.h"
#include "smt/decide/decide.h"

#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROWS_FOR_C = 1000, ROWS_FOR_Z3 = 16, TERMS_PER_QUERY = 16 };

static const uint32_t integer_widths[] = {1, 7, 32, 33, 64, 65, 128, 129, 200};
static const uint32_t float_widths[] = {16, 32, 64, 128};

typedef struct {
  Arena *arena;
  Graph *g;
  Terms terms; // each is one operation on leaves
} Fixture;

static Term operand(Graph *g, const char *name, uint32_t width) {
  return width ? term_leaf(g, ROLE_INPUT, name, width) : 0;
}

// `a`, `b` and `c` are the operands' widths.
static void add(Fixture *f, CoreOp op, uint32_t width, uint32_t aux, uint32_t a, uint32_t b,
                uint32_t c) {
  PUSH(f->arena, f->terms,
       term_intern(f->g, op, width, aux, operand(f->g, "a", a), operand(f->g, "b", b),
                   operand(f->g, "c", c)));
}

static void add_uniform(Fixture *f, CoreOp first, CoreOp last, uint32_t width) {
  for (CoreOp op = first; op <= last; op++) {
    bool test = (op >= T_EQ && op <= T_SLT) || (op >= T_FISNAN && op <= T_FLT);
    add(f, op, test ? 1 : width, 0, width, core_operands(op) > 1 ? width : 0,
        core_operands(op) > 2 ? width : 0);
  }
}

static void add_integer_operations(Fixture *f, uint32_t width) {
  add_uniform(f, T_NOT, T_ASHR, width);
  add_uniform(f, T_EQ, T_SLT, width);
  add_uniform(f, T_CTPOP, T_CTTZ, width);
  add(f, T_ITE, width, 0, 1, width, width);
  for (uint32_t other = 1; other < 200; other = other * 8 + 5) {
    add(f, T_CONCAT, width + other, 0, width, other, 0);
    add(f, T_EXTRACT, width, other / 2, width + other, 0, 0);
    add(f, T_SEXT, width + other, 0, width, 0, 0);
  }
}

static void add_float_operations(Fixture *f, uint32_t width) {
  add_uniform(f, T_FNEG, T_FNUDGE, width);
  add(f, T_FLDEXP, width, 0, width, 32, 0);
  for (Rounding rounding = ROUND_EVEN; rounding <= ROUND_ZERO; rounding++)
    add(f, T_FROUND, width, rounding, width, 0, 0);
  for (size_t i = 0; i < COUNT_OF(float_widths); i++)
    add(f, T_FCONVERT, float_widths[i], 0, width, 0, 0);
  for (size_t i = 0; i < COUNT_OF(integer_widths); i += 2) {
    add(f, T_FROM_UINT, width, 0, integer_widths[i], 0, 0);
    add(f, T_FROM_SINT, width, 0, integer_widths[i], 0, 0);
    add(f, T_TO_UINT, integer_widths[i], 0, width, 0, 0);
    add(f, T_TO_SINT, integer_widths[i], 0, width, 0, 0);
  }
}

static int set_up(void **state) {
  Arena *arena = arena_new();
  Fixture *f = *state = NEW(arena, Fixture, 1);
  *f = (Fixture){arena, graph_new(arena), {0}};
  f->g->raw = true;
  for (size_t i = 0; i < COUNT_OF(integer_widths); i++)
    add_integer_operations(f, integer_widths[i]);
  for (size_t i = 0; i < COUNT_OF(float_widths); i++)
    add_float_operations(f, float_widths[i]);
  return f->g->fault != NULL;
}

static int tear_down(void **state) {
  arena_free(((Fixture *)*state)->arena);
  return 0;
}

static void every_operation_is_covered(void **state) {
  Fixture *f = *state;
  bool covered[T_COUNT] = {0};
  EACH (t, f->terms)
    covered[term_op(f->g, *t)] = true;
  for (CoreOp op = T_NOT; op < T_FLIBM; op++)
    if (!covered[op])
      fail_msg("%s is not tested", core_name(op));
}

static void report(Fixture *f, const char *who, Term t, const Evaluator *evaluator) {
  Node node = term_node(f->g, t);
  for (unsigned k = 0; k < core_operands(node.op); k++)
    print_error("operand %s\n", bits_format(f->arena, evaluator_value(evaluator, node.arg[k])));
  fail_msg("%s does not give %s for %s from %u to %u bits (aux %u)", who,
           bits_format(f->arena, evaluator_value(evaluator, t)), core_name(node.op),
           term_width(f->g, node.arg[0]), node.width, node.aux);
}

// Function `runN` computes term N.
static void *compile_terms(Fixture *f, Terms terms) {
  char *source = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&source, &size);
  generate_prelude(out);
  EACH (t, terms) {
    Layout layout = layout_new(f->arena, f->g, t, 1);
    generate_function(out, arena_printf(f->arena, "term%u", *t), f->g, &layout, t, 1);
    fprintf(out, "void run%u(const uint64_t *row, uint64_t *out) { term%u(row, out); }\n", *t, *t);
  }
  fclose(out);
  void *library = native_build(source, INFINITY);
  free(source);
  assert_non_null(library);
  return library;
}

static void compare_with_generated_c(Fixture *f, Terms terms) {
  void *library = compile_terms(f, terms);
  EACH (t, terms) {
    void (*run)(const uint64_t *, uint64_t *) =
        (void (*)(const uint64_t *, uint64_t *))dlsym(library, arena_printf(f->arena, "run%u", *t));
    Evaluator *evaluator = evaluator_new(f->arena, f->g, t, 1);
    Sampler *sampler = sampler_new(f->arena, f->g, evaluator_layout(evaluator), *t);
    uint64_t row[32], result[8];
    for (unsigned i = 0; i < ROWS_FOR_C; i++) {
      sampler_next(sampler, row);
      evaluator_run_row(evaluator, row);
      run(row, result);
      if (!bits_equal(evaluator_value(evaluator, *t), (Bits){term_width(f->g, *t), result}))
        report(f, "generated C", *t, evaluator);
    }
  }
  dlclose(library);
}

// The list also gets what is not one operation on leaves: free functions, wide constants, and
// floats whose NaNs are read as floats or as bits.
static void generated_c_agrees(void **state) {
  Fixture *f = *state;
  Graph *g = f->g;
  Terms terms = {0};
  EACH (t, f->terms)
    PUSH(f->arena, terms, *t);
  for (uint32_t width = 8; width < 300; width *= 3) {
    Term address = operand(g, "a", 300 - width);
    PUSH(f->arena, terms, term_apply(g, "*/ user text \"", false, width, address));
    PUSH(f->arena, terms, t_add(g, operand(g, "*/\n#error", width), t_signed(g, width, -77)));
  }
  Term quotient = t_binary(g, T_FDIV, operand(g, "a", 32), operand(g, "b", 32));
  PUSH(f->arena, terms, t_unary(g, T_FSQRT, quotient));
  PUSH(f->arena, terms, t_convert(g, T_FROM_UINT, quotient, 64));
  PUSH(f->arena, terms, t_binary(g, T_FNAN, operand(g, "a", 32), quotient));
  PUSH(f->arena, terms, t_xor(g, t_unary(g, T_FSQRT, quotient), quotient));
  compare_with_generated_c(f, terms);
}

// A leaf that is equal to a constant would leave the whole circuit to the solver. Constant operands
// make it fold its own encoding; term_intern() keeps the evaluator from folding them first.
static Term differs_on_last_run(Graph *g, Term t, const Evaluator *evaluator) {
  Node node = term_node(g, t);
  for (unsigned k = 0; k < core_operands(node.op); k++)
    node.arg[k] = term_constant(g, evaluator_value(evaluator, node.arg[k]));
  Term fixed = term_intern(g, node.op, node.width, node.aux, node.arg[0], node.arg[1], node.arg[2]);
  Term same = term_intern(g, T_EQ, 1, 0, fixed, term_constant(g, evaluator_value(evaluator, t)), 0);
  return term_intern(g, T_NOT, 1, 0, same, 0, 0);
}

static bool z3_rules_out(Solver *solver, Graph *g, Term goal) {
  return decide(solver, g, goal, EFFORT_QUICK, clock_seconds() + 300).outcome == IMPOSSIBLE;
}

// Whether Z3 agrees on sampled rows of each term. One query covers them all, since each has a fixed
// cost; `one_by_one` asks about each row alone, to name the one at fault.
static bool z3_agrees_on(Fixture *f, Solver *solver, Terms terms, bool one_by_one) {
  Graph *g = f->g;
  Term any = t_bool(g, false);
  EACH (t, terms) {
    Evaluator *evaluator = evaluator_new(f->arena, g, t, 1);
    Sampler *sampler = sampler_new(f->arena, g, evaluator_layout(evaluator), *t);
    for (unsigned i = 0; i < ROWS_FOR_Z3; i++) {
      uint64_t row[32];
      sampler_next(sampler, row);
      evaluator_run_row(evaluator, row);
      Term differs = differs_on_last_run(g, *t, evaluator);
      if (one_by_one && !z3_rules_out(solver, g, differs))
        report(f, "Z3", *t, evaluator);
      any = term_intern(g, T_OR, 1, 0, any, differs, 0);
    }
  }
  return z3_rules_out(solver, g, any);
}

static void z3_agrees(void **state) {
  Fixture *f = *state;
  Solver *solver = solver_new((SolverOptions){.baseline = true, .jobs = 1});
  for (uint32_t first = 0; first < f->terms.count; first += TERMS_PER_QUERY) {
    uint32_t left = f->terms.count - first;
    Terms terms = {f->terms.items + first, left < TERMS_PER_QUERY ? left : TERMS_PER_QUERY, 0};
    if (!z3_agrees_on(f, solver, terms, false))
      assert_true(z3_agrees_on(f, solver, terms, true));
  }
  solver_free(solver);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_operation_is_covered),
      cmocka_unit_test(generated_c_agrees),
      cmocka_unit_test(z3_agrees),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
