#include "model/ops/bfloat.h"

#include "model/ops/floats.h"
#include "model/ops/signature.h"

Term bfloat_widen(Graph *g, Term x) { return t_concat(g, x, t_zero(g, 16)); }

Term f_round_to_odd(Graph *g, Term x, uint32_t width) {
  Term nearest = t_convert(g, T_FCONVERT, x, width);
  Term back = t_convert(g, T_FCONVERT, nearest, term_width(g, x));
  Term above = t_binary(g, T_FLT, t_unary(g, T_FABS, x), t_unary(g, T_FABS, back));
  Term odd = t_or(g, t_sub(g, nearest, t_zext(g, above, width)), t_const(g, width, 1));
  return t_ite(g, t_or(g, f_is_nan(g, x), t_binary(g, T_FEQ, x, back)), nearest, odd);
}

Term bfloat_narrow(Machine *m, Term x) {
  Graph *g = m->g;
  x = f_number(g, x);
  if (term_width(g, x) > 32)
    x = f_round_to_odd(g, x, 32);
  Term rounded = t_add(g, t_add_const(g, x, 0x7fff), t_zext(g, t_extract(g, x, 16, 1), 32));
  Term payload = bfloat_widen(g, machine_choice(m, 16));
  // The high half of a NaN that is not quiet may be an infinity.
  Term nan =
      t_binary(g, T_FNAN, f_quiet(g, x), m->side == ROLE_AFTER ? f_quiet(g, payload) : payload);
  return t_ite(g, f_is_nan(g, x), t_extract(g, nan, 16, 16), t_extract(g, rounded, 16, 16));
}

static bool is_named(const Operation *operation, const char *opcode) {
  return !strcmp(operation->opcode, opcode);
}

static Type float_like(Type type, uint32_t bits) {
  return (Type){.bits = bits, .lanes = type.lanes, .floating = true};
}

static Value widened(Graph *g, Value value) {
  Value wide = value_new(g, float_like(value.type, 32));
  for (uint32_t i = 0; i < value.count; i++)
    wide.at[i] = (Element){.bits = bfloat_widen(g, value.at[i].bits), .poison = value.at[i].poison};
  return wide;
}

// These leave the low half of a widened value zero, and a NaN its bits.
static bool only_moves_bits(const Operation *operation) {
  return is_named(operation, "G_FNEG") || is_named(operation, "G_FABS") ||
         is_named(operation, "G_FCOPYSIGN") || is_named(operation, "G_SELECT");
}

static Value narrowed(Machine *m, const Operation *operation, uint32_t flags, Value wide,
                      Type type) {
  Graph *g = m->g;
  Value value = value_new(g, type);
  for (uint32_t i = 0; i < value.count; i++) {
    Term x = wide.at[i].bits;
    x = only_moves_bits(operation) ? t_extract(g, x, 16, 16) : bfloat_narrow(m, x);
    Term overflows = t_and(g, t_bool(g, flags & FLAG_NINF), f_is_infinite(g, bfloat_widen(g, x)));
    value.at[i] = machine_violate(m, (Element){.bits = x, .poison = wide.at[i].poison}, overflows);
  }
  return value;
}

// A float has more than twice the precision, so rounding to it first changes no sum, product,
// quotient or root. An integer must fit exactly, and a fused result has no such format: 0.
static uint32_t working_width(const Operation *operation, const Value *in) {
  uint32_t bits = in[0].type.bits;
  if (is_named(operation, "G_SITOFP") || is_named(operation, "G_UITOFP"))
    return bits <= 24 ? 32 : bits <= 53 ? 64 : bits <= 113 ? 128 : 0;
  if (is_named(operation, "G_FPTRUNC"))
    return bits;
  return is_named(operation, "G_FMA") || is_named(operation, "llvm.fmuladd") ? 0 : 32;
}

// What is left of a conversion once both formats are the same.
static Value converted(Machine *m, Value value) {
  Value result = value_new(m->g, value.type);
  for (uint32_t i = 0; i < value.count; i++)
    result.at[i] = (Element){.bits = f_output(m, f_number(m->g, f_input(m, value.at[i].bits))),
                             .poison = value.at[i].poison};
  return result;
}

static bool has_bfloats(const Instruction *instruction, const Value *in, const Value *out) {
  bool any = false;
  for (uint32_t i = 0; i < instruction->uses.count; i++)
    any |= in[i].type.brain;
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    any |= out[i].type.brain;
  return any;
}

bool bfloat_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                  const Value *in, Value *out) {
  if (!has_bfloats(instruction, in, out) || !starts_with(operation->opcode, "G_"))
    return false;
  // Its steps would take the elements for halves.
  if (starts_with(operation->opcode, "G_VECREDUCE_")) {
    machine_fail(m, "%s of bfloats", operation->opcode);
    out[0] = value_cast(m->g, value_of(m->g, t_zero(m->g, type_size(out[0].type))), out[0].type);
    return true;
  }
  bool computes = operation->each && strpbrk(operation->signature, "fg");
  if (!instruction->uses.count || is_named(operation, "G_FCONSTANT") ||
      !(computes || (is_named(operation, "G_SELECT") && instruction->flags)) ||
      !working_width(operation, in))
    return false;
  Value *wide_in = NEW(m->arena, Value, instruction->uses.count), wide_out[2] = {0};
  for (uint32_t i = 0; i < instruction->uses.count; i++)
    wide_in[i] = in[i].type.brain ? widened(m->g, in[i]) : in[i];
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    wide_out[i].type =
        out[i].type.brain ? float_like(out[i].type, working_width(operation, in)) : out[i].type;
  bool converts = is_named(operation, "G_FPEXT") || is_named(operation, "G_FPTRUNC");
  if (converts && wide_in[0].type.bits == wide_out[0].type.bits)
    wide_out[0] = moved_with_flags(m, instruction->flags, converted(m, wide_in[0]));
  else
    operation_apply(m, operation, instruction, wide_in, wide_out);
  for (uint32_t i = 0; i < instruction->defs.count && !m->failure; i++)
    out[i] = out[i].type.brain
                 ? narrowed(m, operation, instruction->flags, wide_out[i], out[i].type)
                 : wide_out[i];
  return true;
}
