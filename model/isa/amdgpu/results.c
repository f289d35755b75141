// The results of an instruction, and the generic meanings from which many are computed. From AMD's
// RDNA3 instruction set, "Output Operands", and the Vega one for "Sub-Dword Addressing".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/floats.h"
#include "model/ops/integer.h"

void write_register(Act *a, Bitfield field, Term value) {
  PUSH(a->g->arena, issue_of(a)->writes, {field, value, 0});
}

Overlay overlay_of(const Processor *p, Term value) {
  const Chip *chip = chip_of(p);
  return value < chip->overlays.count ? chip->overlays.items[value] : (Overlay){0};
}

Term overlaid(Processor *p, Term guard, Term fresh, Term old) {
  Chip *chip = chip_of(p);
  Term value = t_ite(p->g, guard, fresh, old);
  if (value <= fresh || value <= old)
    return value;
  while (chip->overlays.count <= value)
    PUSH(p->g->arena, chip->overlays, {0});
  chip->overlays.items[value] = (Overlay){guard, fresh, old};
  return value;
}

static void write_where(Act *a, Term guard, Bitfield part, Term bits) {
  if (term_is_zero(a->g, guard))
    return;
  if (!term_is_ones(a->g, guard)) {
    Bitfield whole = registers_at(part.unit, 1);
    if (part.width < 32)
      bits = with_bits(a->g, part.unit < IDLE_V0 ? read_register(a, whole) : get_field(a, whole),
                       part.low, bits);
    bits = overlaid(a->p, guard, bits, get_field(a, whole));
    part = whole;
  }
  if (part.unit < IDLE_V0)
    put_field(a, part, bits);
  else
    processor_write(a->p, part, bits);
}

static void write_lanes(Act *a, Write write) {
  Graph *g = a->g;
  Issue *issue = issue_of(a);
  for (uint32_t i = 0; i < units_in(write.field); i++) {
    Bitfield part = {write.field.unit + i, write.field.low, write.field.width < 32 ? 16 : 32,
                     REST_KEPT, false};
    write_where(a,
                issue->is_written ? t_and(g, issue->active[LIVE], issue->is_written)
                                  : issue->active[LIVE],
                part, t_extract(g, write.value, 32 * i, part.width));
    if (chip(a)->kind == PIXEL_SHADER) {
      Bitfield stale = unit_field(a->p, part.unit - V0 + STALE_V0);
      Term kept = part.width < 32 ? get_field(a, stale) : t_bool(g, false);
      processor_write(a->p, stale,
                      t_or(g, kept, t_or(g, issue->stale, t_not(g, issue->active[IDLE]))));
    }
    part.unit += VECTOR_COUNT;
    if (!term_is_zero(g, issue->active[IDLE]))
      write_where(a, issue->active[IDLE], part,
                  write.idle ? t_extract(g, write.idle, 32 * i, part.width)
                             : machine_choice(a->m, part.width));
  }
}

void commit(Act *a) {
  a->condition = t_bool(a->g, true);
  EACH (write, issue_of(a)->writes)
    if (!write->field.is_zero && term_width(a->g, write->value) != write->field.width)
      act_refuse(a, "a result of another width");
    else if (issue_of(a)->is_written && (write->field.width < 32 || !is_vector(write->field)))
      act_refuse(a, "DPP and a result that is no whole vector register");
    else if (is_vector(write->field))
      write_lanes(a, *write);
    else
      put_field(a, write->field, write->value);
}

Term unsettled(Act *a, Term condition, Term usual, Term other, const char *what) {
  Term departs = t_and(a->g, condition, machine_choice(a->m, 1));
  machine_doubt(a->m, departs, what);
  return t_ite(a->g, departs, other, usual);
}

static Term placed_by_sdwa(Act *a, Bitfield field, Term value) {
  Graph *g = a->g;
  const char *part = modifier(a, "dst_sel"), *rest = modifier(a, "dst_unused");
  value = t_zext(g, value, 32);
  if (!part || !rest || !strcmp(part, "DWORD"))
    return value;
  uint32_t width = *part == 'B' ? 8 : 16, low = width * (uint32_t)(part[strlen("BYTE_")] - '0');
  value = t_zext(g, value, width);
  if (!strcmp(rest, "UNUSED_PRESERVE"))
    return with_bits(g, read_register(a, field), low, value);
  value = extend(g, !strcmp(rest, "UNUSED_SEXT"), value, 32 - low);
  return t_concat(g, value, low ? t_zero(g, low) : 0);
}

// GFX9 added a choice of the half to these, and with it they keep the other half.
static bool keeps_other_half(Act *a) {
  static const char *const newer[] = {"v_mad_",  "v_fma_",  "v_div_fixup_", "v_min3_",  "v_max3_",
                                      "v_med3_", "v_add_i", "v_sub_i",      "v_bitop3_"};
  for (size_t i = 0; i < COUNT_OF(newer) && chip(a)->generation == 9; i++)
    if (starts_with(issue_of(a)->mnemonic, newer[i]))
      return !is_named(a, "legacy");
  return chip(a)->generation > 9;
}

// The manuals say that these clear it on GFX9, and LLVM that they may keep it.
static Term cleared_half(Act *a, Bitfield field) {
  Term zero = t_zero(a->g, 16);
  if (chip(a)->generation != 9 || !starts_with_any(issue_of(a)->mnemonic, "v_mac v_madak v_madmk"))
    return zero;
  return unsettled(a, t_bool(a->g, true), zero, t_extract(a->g, read_register(a, field), 16, 16),
                   "the other half of a multiply-add's result");
}

void result(Act *a, Term value) {
  Issue *issue = issue_of(a);
  Bitfield field = register_at(a, 0);
  const char *choice =
      term_width(a->g, value) == 16 && issue->half < 0 ? modifier(a, "op_sel") : NULL;
  if (issue->half >= 0) {
    issue->halves[issue->half] = value;
    return;
  }
  if (issue->syntax->is_sdwa) {
    value = placed_by_sdwa(a, field, value);
  } else if (term_width(a->g, value) == 16 && field.width == 32) {
    bool is_high = choice && strstr(choice, "1]");
    if (is_vector(field) && (is_high || keeps_other_half(a)))
      field = (Bitfield){field.unit, is_high ? 16 : 0, 16, REST_KEPT, false};
    else
      value = t_concat(a->g, cleared_half(a, field), value);
  }
  // That cancels a scalar instruction, with all else that it writes.
  if (field.is_zero)
    act_refuse(a, "null for its result");
  write_register(a, field, value);
}

static bool knows_no_denormals(Act *a, uint32_t width) {
  const char *name = issue_of(a)->mnemonic;
  return starts_with_any(name, "v_mad v_mac") ||
         (width == 32 && starts_with_any(name, "v_rcp v_rsq v_sqrt v_exp v_log"));
}

// Before GFX12 the hardware ignores the modifier in IEEE mode or where denormals are kept. The
// manuals add that a few instructions never keep them, without naming those.
static Term scaled_output(Act *a, Term value, double factor) {
  Graph *g = a->g;
  uint32_t width = term_width(g, value);
  Term flushes = a->m->mode[width == 32 ? FLUSH_F32_OUTPUTS : FLUSH_OTHER_OUTPUTS];
  Term scaled = computed(a, "G_FMUL", width, value, f_const(g, width, factor), 0);
  scaled =
      t_ite(g, t_or(g, f_is_zero(g, scaled), f_is_denormal(g, scaled)), t_zero(g, width), scaled);
  if (chip(a)->generation >= 12)
    return scaled;
  if (!chip(a)->mode.no_ieee)
    return value;
  if (knows_no_denormals(a, width))
    value = unsettled(a, t_not(g, flushes), value, scaled,
                      "an output modifier in a mode that keeps denormals");
  return t_ite(g, flushes, scaled, value);
}

void float_result(Act *a, Term value) {
  int64_t times = modifier_number(a, "mul"), divided = modifier_number(a, "div");
  if (times > 1 || divided > 1)
    value = scaled_output(a, value, times > 1 ? (double)times : 0.5);
  if (modifier(a, "clamp"))
    value = computed(a, "G_AMDGPU_CLAMP", term_width(a->g, value), value, 0, 0);
  result(a, value);
}

Term ballot(Act *a, Term condition) {
  Graph *g = a->g;
  Term mask = lanes_mask(a->m, condition);
  if (!term_is_zero(g, issue_of(a)->active[IDLE])) {
    Term live = a->m->lanes->entry, others = lanes_share(a->m, machine_choice(a->m, chip(a)->wave));
    mask = t_or(g, t_and(g, live, mask), t_and(g, t_not(g, live), others));
  }
  return t_and(g, get_field(a, exec_field(a->p)), mask);
}

void compute_all(Act *a, const char *opcode, Value *out, uint32_t results, const Term *in,
                 uint32_t count, uint32_t immediates) {
  Graph *g = a->g;
  Operand *operands = NEW(g->arena, Operand, results + count);
  Value *values = NEW(g->arena, Value, count);
  for (uint32_t i = 0; i < results + count; i++)
    operands[i].kind = OPERAND_PHYSICAL;
  for (uint32_t i = 0; i < count; i++)
    if (immediates >> i & 1)
      operands[i] =
          (Operand){OPERAND_IMMEDIATE, .immediate = (int64_t)term_bits(g, in[i]).limbs[0]};
    else
      values[i] = value_of(g, in[i]);
  Instruction instruction = {opcode, .defs = {operands + count, results, results},
                             .uses = {operands, count, count}};
  const Operation *operation = operation_find(opcode, a->m->setting->target);
  if (!operation)
    machine_fail(a->m, "%s", opcode);
  else if (!a->m->failure)
    operation_apply(a->m, operation, &instruction, values, out);
  for (uint32_t i = 0; i < results && a->m->failure; i++)
    out[i] = value_of(g, t_zero(g, type_size(out[i].type)));
}

Term computed(Act *a, const char *opcode, uint32_t width, Term x, Term y, Term z) {
  Value out = {.type = scalar_type(width)};
  compute_all(a, opcode, &out, 1, (Term[]){x, y, z}, z ? 3 : y ? 2 : 1, 0);
  return value_whole(a->g, out).bits;
}

// The words of a chain are joined again, so that its sum is the one term that the IR has.
Term with_carry(Act *a, CoreOp op, Term x, Term y, Term *carry) {
  Graph *g = a->g;
  uint32_t width = term_width(g, x);
  Term in = *carry && !term_is_zero(g, *carry) ? *carry : 0;
  for (uint32_t i = chip(a)->carries.count; in && i--;) {
    Carry lower = chip(a)->carries.items[i];
    if (lower.bit == in && lower.op == op) {
      x = t_concat(g, x, lower.a);
      y = t_concat(g, y, lower.b);
      in = 0;
    }
  }
  Term sum = t_binary(g, op, x, y);
  *carry = overflows(g, op, false, x, y, in);
  if (in)
    return t_binary(g, op, sum, t_zext(g, in, width));
  PUSH(g->arena, chip(a)->carries, {*carry, x, y, op});
  return t_extract(g, sum, term_width(g, sum) - width, width);
}
