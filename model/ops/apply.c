// Runs a meaning, with the rules that all of them share: poison, booleans and fast-math flags.
#include "model/ops/bfloat.h"
#include "model/ops/extended.h"
#include "model/ops/floats.h"
#include "model/ops/packing.h"
#include "model/ops/signature.h"

#include <assert.h>
#include <string.h>

static Term true_value(Machine *m, Type type) {
  const Target *target = type.bits > 1 ? machine_target(m, "a wide boolean") : NULL;
  bool all_ones = target && type.lanes && target->vector_true_is_all_ones;
  return all_ones ? t_ones(m->g, type.bits) : t_const(m->g, type.bits, 1);
}

Term boolean_write(Machine *m, Type type, Term bit) {
  return (term_is_ones(m->g, true_value(m, type)) ? t_sext : t_zext)(m->g, bit, type.bits);
}

Element boolean_read(Machine *m, Type type, Element wide) {
  if (type.bits == 1)
    return wide;
  Element bit = {t_extract(m->g, wide.bits, 0, 1), wide.poison};
  return machine_violate(m, bit, t_ne(m->g, wide.bits, boolean_write(m, type, bit.bits)));
}

uint64_t immediate(Step *s, uint32_t index) {
  uint64_t value = 0;
  bool present = index < s->instruction->uses.count;
  if (present && operand(s, index)->kind == OPERAND_IMMEDIATE)
    return (uint64_t)operand(s, index)->immediate;
  if (!present || s->in[index].count != 1 || !term_as_u64(s->g, s->in[index].at[0].bits, &value) ||
      !term_is_zero(s->g, s->in[index].at[0].poison))
    machine_fail(s->m, "%s with an operand that is not constant", s->instruction->opcode);
  return value;
}

Term opaque_result(Step *s, const char *function, uint32_t width, Term argument) {
  return term_apply(s->g, function, true, width, argument ? argument : t_bool(s->g, false));
}

Term opaque(Step *s) {
  Term argument = 0;
  // The function may depend on the mode, and on where one operand ends and the next starts.
  for (int bit = 0; bit < MODE_COUNT; bit++)
    argument = t_concat(s->g, s->m->mode[bit], argument);
  const char *name = s->operation->opcode;
  for (uint32_t i = 0; i < s->instruction->uses.count; i++) {
    Term x = s->x[i] ? s->x[i] : t_const(s->g, 64, immediate(s, i));
    name = arena_printf(s->m->arena, "%s.%u", name, term_width(s->g, x));
    argument = t_concat(s->g, x, argument);
  }
  return opaque_result(s, name, s->width, argument);
}

static void check_fast_math(Step *s, Term x) {
  if (has_flag(s, FLAG_NNAN))
    violate_if(s, f_is_nan(s->g, x));
  if (has_flag(s, FLAG_NINF))
    violate_if(s, f_is_infinite(s->g, x));
}

// Loads the operands of one element and returns whether any is poison.
static Term load_operands(Step *s) {
  Term poison = t_bool(s->g, false);
  for (uint32_t i = 0; i < s->instruction->uses.count; i++) {
    if (!s->in[i].count)
      continue;
    char letter = signature_operand(s->operation, i);
    Element element = s->in[i].at[s->in[i].count > 1 ? s->lane : 0];
    if (letter_is_boolean(letter))
      element = boolean_read(s->m, s->in[i].type, element);
    if (letter_is_float(letter) && s->operation->flags & FLAG_NNAN)
      check_fast_math(s, element.bits);
    s->x[i] = element.bits;
    poison = t_or(s->g, poison, element.poison);
  }
  return poison;
}

static void apply_to_element(Step *s) {
  s->violated = t_bool(s->g, false);
  Term poison = load_operands(s);
  Term results[2] = {s->operation->each(s)};
  results[1] = s->second;
  uint32_t count = s->instruction->defs.count;
  assert(count <= COUNT_OF(results));
  if (s->m->failure)
    return;
  if (letter_is_float(signature_result(s->operation, 0)) && s->operation->flags & FLAG_NNAN) {
    check_fast_math(s, results[0]);
    if (has_flag(s, FLAG_NSZ))
      results[0] = f_any_zero(s->m, results[0]);
  }
  for (uint32_t i = 0; i < count; i++) {
    Element result =
        s->m->keeps_spreads ? packed_result(s, results[i], poison) : (Element){results[i], poison};
    result = machine_violate(s->m, result, s->violated);
    if (letter_is_boolean(signature_result(s->operation, i)))
      result.bits = boolean_write(s->m, s->out[i].type, result.bits);
    s->out[i].at[s->lane] = result;
  }
}

// MIR does not say whether such a value is a float, and the legalizer keeps the flags when it
// widens one. So what they do to `after` prevents a proof, but refutes nothing.
Value moved_with_flags(Machine *m, uint32_t flags, Value value) {
  Graph *g = m->g;
  if (!(flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)) || !float_width_is_known(value.type.bits))
    return value;
  Value result = value_new(g, value.type);
  for (uint32_t i = 0; i < value.count; i++) {
    Element x = value.at[i];
    Term violated = t_or(g, t_and(g, t_bool(g, flags & FLAG_NNAN), f_is_nan(g, x.bits)),
                         t_and(g, t_bool(g, flags & FLAG_NINF), f_is_infinite(g, x.bits)));
    Term loose = t_and(g, t_bool(g, flags & FLAG_NSZ), f_is_zero(g, x.bits));
    if (m->side == ROLE_AFTER && !m->function->is_ir)
      machine_doubt(m, t_or(g, violated, loose), "fast-math flags on a value that may be no float");
    if (flags & FLAG_NSZ)
      x.bits = f_any_zero(m, x.bits);
    result.at[i] = machine_violate(m, x, violated);
  }
  return result;
}

static void note_floats(const Step *s) {
  const Instruction *instruction = s->instruction;
  for (uint32_t i = 0; i < instruction->uses.count; i++)
    if (operand(s, i)->kind == OPERAND_VIRTUAL)
      s->m->holds_float[operand(s, i)->index] |=
          letter_is_float(signature_operand(s->operation, i));
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    if (instruction->defs.items[i].kind == OPERAND_VIRTUAL)
      s->m->holds_float[instruction->defs.items[i].index] |=
          letter_is_float(signature_result(s->operation, i));
}

static void check_results(const Step *s) {
  for (uint32_t i = 0; i < s->instruction->defs.count; i++) {
    Value value = s->out[i];
    bool fits = value.count && (!value.type.bits || value.count == type_elements(value.type));
    for (uint32_t lane = 0; fits && lane < value.count; lane++)
      fits = value.at[lane].bits &&
             (!value.type.bits || term_width(s->g, value.at[lane].bits) == value.type.bits);
    if (!fits || s->g->fault)
      machine_fail(s->m, "%s: %s", s->instruction->opcode,
                   s->g->fault ? s->g->fault : "a result of this type");
  }
}

void operation_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                     const Value *in, Value *out) {
  if (bfloat_apply(m, operation, instruction, in, out) ||
      extended_apply(m, operation, instruction, in, out))
    return;
  Step step = {.m = m, .g = m->g, .operation = operation, .instruction = instruction};
  step.in = in;
  step.out = out;
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    out[i] = value_new(m->g, out[i].type);
  signature_check(&step);
  if (m->failure)
    return;
  if (operation->assumes)
    machine_assume(m, operation->assumes);
  m->inexact_flags |= instruction->flags & operation->flags & FLAGS_INEXACT;
  note_floats(&step);
  if (operation->whole) {
    operation->whole(&step);
  } else {
    if (instruction->uses.count > MAX_ELEMENT_OPERANDS)
      machine_malformed(m, "wrong number of operands");
    step.width = out[0].type.bits;
    for (uint32_t i = 0; i < instruction->uses.count; i++)
      if (in[i].count > 1 && in[i].count != out[0].count)
        machine_malformed(m, "its types do not fit");
    for (; step.lane < out[0].count && !m->failure; step.lane++)
      apply_to_element(&step);
  }
  if (!m->failure)
    check_results(&step);
  if (!m->failure && operation->whole && instruction->defs.count)
    out[0] = moved_with_flags(m, instruction->flags & ~operation->flags, out[0]);
}

void operation_run(Machine *m, const char *opcode, uint32_t flags, Value *out, uint32_t results,
                   const Value *in, uint32_t count) {
  Operand *registers = NEW(m->arena, Operand, count + results);
  for (uint32_t i = 0; i < count + results; i++)
    registers[i].kind = OPERAND_PHYSICAL;
  Instruction instruction = {.opcode = opcode,
                             .flags = flags,
                             .defs = {registers, results, results},
                             .uses = {registers, count, count}};
  const Operation *operation = operation_find(opcode, NULL);
  assert(operation);
  if (!m->failure)
    operation_apply(m, operation, &instruction, in, out);
  for (uint32_t i = 0; m->failure && i < results; i++) {
    out[i] = value_new(m->g, out[i].type);
    for (uint32_t lane = 0; lane < out[i].count; lane++)
      out[i].at[lane] = element_of(m->g, t_zero(m->g, out[i].type.bits));
  }
}

Value operation_call(Machine *m, const char *opcode, uint32_t flags, Type result, const Value *in,
                     uint32_t count) {
  Value out = {.type = result};
  operation_run(m, opcode, flags, &out, 1, in, count);
  return out;
}

Term operation_on_terms(Machine *m, const char *opcode, Term a, Term b) {
  Value in[] = {value_of(m->g, a), value_of(m->g, b)};
  return operation_call(m, opcode, 0, in[0].type, in, 2).at[0].bits;
}

Term extend_arbitrarily(Machine *m, Term x, uint32_t width) {
  uint32_t from = term_width(m->g, x);
  return width > from ? t_concat(m->g, machine_choice(m, width - from), x) : t_zext(m->g, x, width);
}
