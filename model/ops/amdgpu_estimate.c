// AMDGPU's estimates of a reciprocal, a root and a reciprocal root. Each is the rounded result,
// nudged by an unknown function of the operand, as far as AMD's manuals allow: 0.51 ULP for a half,
// 1 for a single and 2^29 for a double.
#include "model/ops/amdgpu_values.h"
#include "model/ops/floats.h"
#include "model/ops/ops.h"

#include <float.h>

enum { ROOT = 1, RECIPROCAL = 2, FUNCTION = ROOT | RECIPROCAL, OF_INTEGER = 4 };

// A half is rounded from a single, and 0.01 of its last place is 82 of the single's. A double's
// reciprocal root is rounded twice before it is nudged.
enum { HALF_STEPS = 82 + 1, DOUBLE_STEPS = (1 << 29) + 2 };

static const char documented[] =
    "rcp, rsq and sqrt are fixed functions of a magnitude, within their documented error";
static const char never_above[] =
    "rcp of a converted integer is not above the correctly rounded reciprocal";
static const char converges[] = "one Newton step rounds rcp.f32 correctly, as documented";

static Term unknown(Step *s, Term x, uint32_t bits) {
  static const char *const names[] = {
      [ROOT] = "sqrt", [RECIPROCAL] = "rcp", [ROOT | RECIPROCAL] = "rsq"};
  const char *name =
      arena_printf(s->g->arena, "error of %s.f%u", names[parameter(s) & FUNCTION], s->width);
  return term_apply(s->g, name, false, bits, f_canonical(s->g, t_unary(s->g, T_FABS, x)));
}

// Half of all the unknown's values mean no error, so that a search meets that case too.
static Term double_error(Step *s, Term x) {
  Graph *g = s->g;
  Term bits = unknown(s, x, 32), steps = t_zext(g, bits, 31);
  Term most = t_const(g, 31, DOUBLE_STEPS), least = t_neg(g, most);
  steps = t_ite(g, t_slt(g, most, steps), most, t_ite(g, t_slt(g, steps, least), least, steps));
  return t_sext(g, t_ite(g, t_sign(g, bits), steps, t_zero(g, 31)), 64);
}

// The manuals say that one Newton step rounds a single's reciprocal correctly. That rules out 33
// errors, of which LLVM's division minds those at the two greatest odd significands.
static Term would_not_converge(Graph *g, Term x, Term upward) {
  Term below_top = t_not(g, f_fraction(g, f_number(g, x)));
  return t_or(g, t_is_zero(g, below_top), t_and(g, upward, t_eq(g, below_top, t_const(g, 23, 2))));
}

// MIR that is run as machine code has a prefix on its opcodes.
static bool has_last_step(const Function *function) {
  return function_count(function, "llvm.amdgcn.div.fmas") ||
         function_count(function, "MIR.llvm.amdgcn.div.fmas");
}

// Nothing else needs that fact, and errors that depend on the operand cannot be run one by one.
static bool divides(const Machine *m) {
  return has_last_step(m->function) || has_last_step(m->counterpart);
}

// LLVM's integer division is wrong with a reciprocal that is one place too high.
static Term single_error(Step *s, Term x) {
  Graph *g = s->g;
  Term bits = unknown(s, x, 2), errs = t_zext(g, bits, 1), upward = t_sign(g, bits);
  bool of_integer =
      parameter(s) & OF_INTEGER || (parameter(s) == RECIPROCAL && f_is_made_of_integers(g, x));
  if (s->width == 32 && of_integer) {
    machine_assume(s->m, never_above);
    return t_sext(g, t_and(g, errs, t_not(g, upward)), 32);
  }
  if (s->width == 32 && parameter(s) == RECIPROCAL && divides(s->m)) {
    machine_assume(s->m, converges);
    errs = t_and(g, errs, t_not(g, would_not_converge(g, x, upward)));
  }
  int64_t most = s->width == 16 ? HALF_STEPS : 1;
  return t_ite(g, errs, t_ite(g, upward, t_signed(g, 32, most), t_signed(g, 32, -most)),
               t_zero(g, 32));
}

static Term rounded(Step *s, Term x) {
  Graph *g = s->g;
  uint32_t width = s->width == 64 ? 64 : 32;
  uint32_t working = parameter(s) == (ROOT | RECIPROCAL) ? 64 : width;
  if (working != s->width)
    x = t_convert(g, T_FCONVERT, x, working);
  if (parameter(s) & ROOT)
    x = t_unary(g, T_FSQRT, x);
  if (parameter(s) & RECIPROCAL)
    x = t_binary(g, T_FDIV, f_const(g, working, 1), x);
  return working == width ? x : t_convert(g, T_FCONVERT, x, width);
}

// The f32 forms flush denormals whatever the mode. No root is that small.
static Term flushed(Step *s, Term exact, Term nudged) {
  Graph *g = s->g;
  Term is_tiny = t_binary(g, T_FLT, t_unary(g, T_FABS, exact), f_const(g, 32, FLT_MIN));
  Term zero = f_with_sign(g, t_zero(g, 32), t_sign(g, nudged));
  return parameter(s) & ROOT ? nudged : t_ite(g, is_tiny, zero, nudged);
}

static Term estimate(Step *s) {
  Graph *g = s->g;
  if (s->width > 64) {
    machine_fail(s->m, "%s of %u bits", s->operation->opcode, s->width);
    return s->x[0];
  }
  Term x = s->width == 32 ? f_flush(g, s->x[0]) : f_input(s->m, s->x[0]);
  Term steps = s->width == 64 ? double_error(s, x) : single_error(s, x);
  machine_doubt(s->m, t_not(g, t_is_zero(g, steps)), "an estimate that is not correctly rounded");
  // The hardware gives one NaN each time, but the manuals do not say which.
  if (s->m->side == ROLE_BEFORE)
    machine_doubt(s->m, f_is_nan(g, x), "the NaN that an estimate makes of a NaN");
  Term exact = rounded(s, x), result = t_binary(g, T_FNUDGE, exact, steps);
  if (s->width == 32)
    return f_any_nan(s->m, flushed(s, exact, result), false);
  return f_output(s->m, s->width == 16 ? t_convert(g, T_FCONVERT, result, 16) : result);
}

static const Operation operations[] = {
    {FLOATING("G_AMDGPU_RCP_IFLAG", "f=f", estimate, RECIPROCAL | OF_INTEGER),
     .assumes = documented},
    {FLOATING("llvm.amdgcn.rcp", "f=f", estimate, RECIPROCAL), .assumes = documented},
    {FLOATING("llvm.amdgcn.sqrt", "f=f", estimate, ROOT), .assumes = documented},
    {FLOATING("llvm.amdgcn.rsq", "f=f", estimate, ROOT | RECIPROCAL), .assumes = documented},
};

const Family amdgpu_estimate_family = {"amdgpu", "amdgpu", operations, COUNT_OF(operations)};
