// The evaluator's float operations against MPFR, which shares no code with them.
#include "model/backend/evaluate.h"
#include "model/backend/sampler.h"
#include "model/term/build.h"
#include "model/term/fold.h"

#include <mpfr.h>
#include <setjmp.h>

#include <cmocka.h>

enum { ROWS = 4000, EXACT = 1200 };

typedef unsigned __int128 Word;

typedef struct {
  uint32_t width;
  long precision, max_exponent;
} Format;

static const Format formats[] = {{16, 11, 15}, {32, 24, 127}, {64, 53, 1023}, {128, 113, 16383}};

static Format format_of(uint32_t width) { return formats[__builtin_ctz(width) - 4]; }

static void read_integer(mpz_t out, Bits bits, bool is_signed) {
  bits_to_mpz(out, bits);
  if (is_signed && bits_test(bits, bits.width - 1))
    mpz_cdiv_r_2exp(out, out, bits.width);
}

static void read_float(mpfr_t out, Bits bits) {
  Format format = format_of(bits.width);
  Word word = bits.width > 64 ? (Word)bits.limbs[1] << 64 | bits.limbs[0] : bits.limbs[0];
  Word hidden = (Word)1 << (format.precision - 1), significand = word % hidden;
  long top = 2 * format.max_exponent + 1, biased = (long)(word / hidden) & top;
  if (biased == top && significand) {
    mpfr_set_nan(out);
  } else if (biased == top) {
    mpfr_set_inf(out, 1);
  } else {
    significand += biased ? hidden : 0;
    mpfr_set_ui_2exp(out, (uint64_t)(significand >> 64), 64, MPFR_RNDN);
    mpfr_add_ui(out, out, (uint64_t)significand, MPFR_RNDN);
    mpfr_mul_2si(out, out, (biased ? biased : 1) - format.max_exponent - format.precision + 1,
                 MPFR_RNDN);
  }
  mpfr_setsign(out, out, bits_test(bits, bits.width - 1), MPFR_RNDN);
}

static int round_to_integral(mpfr_t out, mpfr_t a, Rounding rounding) {
  static const mpfr_rnd_t modes[] = {[ROUND_EVEN] = MPFR_RNDN,
                                     [ROUND_UP] = MPFR_RNDU,
                                     [ROUND_DOWN] = MPFR_RNDD,
                                     [ROUND_ZERO] = MPFR_RNDZ};
  return rounding == ROUND_AWAY ? mpfr_round(out, a) : mpfr_rint(out, a, modes[rounding]);
}

// Returns MPFR's ternary value. `n` is the integer operand, if there is one.
static int compute(mpfr_t out, Node node, mpfr_t *x, mpz_t n) {
  switch (node.op) {
  case T_FADD: return mpfr_add(out, x[0], x[1], MPFR_RNDN);
  case T_FMUL: return mpfr_mul(out, x[0], x[1], MPFR_RNDN);
  case T_FDIV: return mpfr_div(out, x[0], x[1], MPFR_RNDN);
  case T_FMA: return mpfr_fma(out, x[0], x[1], x[2], MPFR_RNDN);
  case T_FSQRT: return mpfr_sqrt(out, x[0], MPFR_RNDN);
  case T_FROUND: return round_to_integral(out, x[0], node.aux);
  case T_FLDEXP: return mpfr_mul_2si(out, x[0], mpz_get_si(n), MPFR_RNDN);
  case T_FCONVERT: return mpfr_set(out, x[0], MPFR_RNDN);
  default: return mpfr_set_z(out, n, MPFR_RNDN);
  }
}

static bool float_result_is(Bits actual, Node node, mpfr_t *x, mpz_t n) {
  Format format = format_of(node.width);
  MPFR_DECL_INIT(found, 113);
  read_float(found, actual);
  mpfr_t expected;
  mpfr_init2(expected, format.precision);
  int ternary = compute(expected, node, x, n);
  mpfr_exp_t least = mpfr_get_emin(), greatest = mpfr_get_emax();
  mpfr_set_emin(3 - format.max_exponent - format.precision);
  mpfr_set_emax(format.max_exponent + 1);
  mpfr_subnormalize(expected, mpfr_check_range(expected, ternary, MPFR_RNDN), MPFR_RNDN);
  mpfr_set_emin(least);
  mpfr_set_emax(greatest);
  bool same = mpfr_equal_p(expected, found) && mpfr_signbit(expected) == mpfr_signbit(found);
  if (mpfr_nan_p(expected)) { // the exponent and the quiet bit, and nothing else
    bits_to_mpz(n, actual);
    same = mpfr_nan_p(found) && !bits_test(actual, node.width - 1) &&
           mpz_scan1(n, 0) == (mp_bitcnt_t)format.precision - 2;
  }
  mpfr_clear(expected);
  return same;
}

static bool saturated_result_is(Bits actual, bool is_signed, mpfr_t x, mpz_t n) {
  MPFR_DECL_INIT(found, EXACT);
  MPFR_DECL_INIT(limit, EXACT);
  read_integer(n, actual, is_signed);
  mpfr_set_z(found, n, MPFR_RNDN);
  if (mpfr_nan_p(x))
    return mpfr_zero_p(found);
  mpfr_trunc(x, x);
  mpfr_set_si_2exp(limit, is_signed ? -1 : 0, actual.width - 1, MPFR_RNDN);
  if (mpfr_less_p(x, limit))
    return mpfr_equal_p(found, limit);
  mpfr_set_ui_2exp(limit, 1, actual.width - is_signed, MPFR_RNDN);
  mpfr_sub_ui(limit, limit, 1, MPFR_RNDN);
  return mpfr_equal_p(found, mpfr_greater_p(x, limit) ? limit : x);
}

static bool agrees(Node node, const Bits *operands, Bits actual) {
  mpfr_t x[3];
  mpz_t n;
  mpfr_inits2(113, x[0], x[1], x[2], (mpfr_ptr)NULL);
  mpz_init(n);
  for (unsigned k = 0; k < 3 && k < core_operands(node.op); k++)
    if (node.op == T_FROM_UINT || node.op == T_FROM_SINT || (node.op == T_FLDEXP && k))
      read_integer(n, operands[k], node.op != T_FROM_UINT);
    else
      read_float(x[k], operands[k]);
  bool same;
  switch (node.op) {
  case T_FISNAN: same = *actual.limbs == !!mpfr_nan_p(x[0]); break;
  case T_FEQ: same = *actual.limbs == !!mpfr_equal_p(x[0], x[1]); break;
  case T_FLT: same = *actual.limbs == !!mpfr_less_p(x[0], x[1]); break;
  case T_TO_UINT:
  case T_TO_SINT: same = saturated_result_is(actual, node.op == T_TO_SINT, x[0], n); break;
  default: same = float_result_is(actual, node, x, n); break;
  }
  mpfr_clears(x[0], x[1], x[2], (mpfr_ptr)NULL);
  mpz_clear(n);
  return same;
}

static void check_row(const Graph *g, Evaluator *evaluator, Term t, const uint64_t *row) {
  Node node = term_node(g, t);
  Bits operands[3];
  evaluator_run_row(evaluator, row);
  for (unsigned k = 0; k < 3; k++)
    operands[k] = evaluator_value(evaluator, node.arg[k] ? node.arg[k] : t);
  if (agrees(node, operands, evaluator_value(evaluator, t)))
    return;
  for (unsigned k = 0; k < core_operands(node.op); k++)
    print_error("operand %s\n", bits_format(g->arena, operands[k]));
  fail_msg("%s from %u to %u bits (aux %u) is not %s", core_name(node.op), operands[0].width,
           node.width, node.aux, bits_format(g->arena, evaluator_value(evaluator, t)));
}

// Runs sampled rows, and then `hard` unless it is NULL.
static void check(CoreOp op, uint32_t width, uint32_t aux, uint32_t from, const uint64_t *hard) {
  Arena *arena = arena_new();
  Graph *g = graph_new(arena);
  Term arg[3] = {0};
  for (unsigned k = 0; k < core_operands(op); k++)
    arg[k] = term_leaf(g, ROLE_INPUT, &"abc"[k], op == T_FLDEXP && k ? 32 : from);
  Term t = term_intern(g, op, width, aux, arg[0], arg[1], arg[2]);
  assert_null(g->fault);
  Evaluator *evaluator = evaluator_new(arena, g, &t, 1);
  Sampler *sampler = sampler_new(arena, g, evaluator_layout(evaluator), op + width);
  uint64_t *row = NEW(arena, uint64_t, evaluator_layout(evaluator)->limbs);
  for (unsigned i = 0; i < ROWS; i++) {
    sampler_next(sampler, row);
    check_row(g, evaluator, t, row);
  }
  if (hard)
    check_row(g, evaluator, t, hard);
  arena_free(arena);
}

static void arithmetic_and_comparisons(void **state) {
  (void)state;
  for (uint32_t width = 16; width <= 128; width *= 2) {
    for (CoreOp op = T_FISNAN; op <= T_FLDEXP; op++)
      if (op != T_FNUDGE) // MPFR has no such thing; tests/smt compares it with its circuit
        check(op, op <= T_FLT ? 1 : width, 0, width, NULL);
    for (Rounding rounding = ROUND_AWAY; rounding <= ROUND_ZERO; rounding++)
      check(T_FROUND, width, rounding, width, NULL);
  }
}

// Sampled exponents are seldom near the width of a double's range.
static void doubles_scale_by_every_exponent(void **state) {
  (void)state;
  static const uint64_t values[] = {1, 0x3ff0000000000001, 0x3ff7ffffffffffff, 0x0358000000000001,
                                    0x7fefffffffffffff};
  for (size_t i = 0; i < COUNT_OF(values); i++)
    for (int32_t exponent = -3100; exponent <= 3100; exponent++) {
      Node node = {.op = T_FLDEXP, .width = 64};
      uint64_t bits = (uint32_t)exponent, result;
      Bits operands[3] = {{64, &values[i]}, {32, &bits}, {64, &bits}};
      evaluate_operation(&node, operands, &result);
      assert_true(agrees(node, operands, (Bits){64, &result}));
    }
}

static void conversions(void **state) {
  (void)state;
  static const uint32_t integers[] = {1, 8, 17, 32, 64, 65, 128, 129, 1100};
  for (uint32_t width = 16; width <= 128; width *= 2) {
    for (uint32_t other = 16; other <= 128; other *= 2)
      check(T_FCONVERT, other, 0, width, NULL);
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
      check(T_FROM_UINT, width, 0, integers[i], NULL);
      check(T_FROM_SINT, width, 0, integers[i], NULL);
      check(T_TO_UINT, integers[i], 0, width, NULL);
      check(T_TO_SINT, integers[i], 0, width, NULL);
    }
  }
}

// Each is just off a tie, by less than the next wider format can hold.
static void results_are_rounded_once(void **state) {
  (void)state;
  check(T_FCONVERT, 16, 0, 64, (uint64_t[]){0, 0x3ff0020000000001});
  check(T_FCONVERT, 16, 0, 128, (uint64_t[]){0, 1, 0x3fff002000000000});
  check(T_FMA, 16, 0, 16, (uint64_t[]){0, 0x4200, 0x6157, 0x0001});
  check(T_FMA, 16, 0, 16, (uint64_t[]){0, 0x4200, 0x6156, 0x0001});
  check(T_FROM_UINT, 32, 0, 256, (uint64_t[]){0, 1, 0x8000008000000000, 0, 0});
  check(T_FROM_UINT, 64, 0, 256, (uint64_t[]){0, 1, 0, 0, 0x8000000000000400});
}

int main(void) {
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_set_emax(mpfr_get_emax_max());
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_and_comparisons),
      cmocka_unit_test(doubles_scale_by_every_exponent),
      cmocka_unit_test(conversions),
      cmocka_unit_test(results_are_rounded_once),
  };
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  mpfr_free_cache();
  return failures;
}
