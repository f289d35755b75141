#include "harness/check/show.h"

#include "model/ops/bfloat.h"
#include "model/ops/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void share_mark(Machine *m, const Operand *a, const Operand *b) {
  if (a->kind == OPERAND_VIRTUAL && b->kind == OPERAND_VIRTUAL)
    m->holds_float[a->index] = m->holds_float[b->index] =
        m->holds_float[a->index] || m->holds_float[b->index];
}

void spread_float_marks(Machine *m) {
  for (int round = 0; round < 3; round++)
    EACH (executed, m->trace) {
      const Instruction *instruction = executed->instruction;
      bool selects = !strcmp(instruction->opcode, "G_SELECT");
      if (selects || !strcmp(instruction->opcode, "COPY") || !strcmp(instruction->opcode, "G_PHI"))
        for (uint32_t i = selects; i < instruction->uses.count; i++)
          share_mark(m, &instruction->defs.items[0], &instruction->uses.items[i]);
    }
}

// With the fewest digits that give the same value back.
static const char *show_float(Graph *g, Term x) {
  uint32_t width = term_width(g, x);
  Term wide = width == 64 ? x : t_convert(g, T_FCONVERT, x, 64);
  double value;
  memcpy(&value, term_bits(g, wide).limbs, sizeof value);
  if (isnan(value))
    return term_is_zero(g, t_extract(g, x, float_fraction_bits(width) - 1, 1)) ? "snan" : "nan";
  if (isinf(value))
    return value < 0 ? "-inf" : "inf";
  const char *text = "";
  for (int digits = 1; digits <= 17; digits++) {
    text = arena_printf(g->arena, "%.*g", digits, value);
    if (f_const(g, width, strtod(text, NULL)) == x && (fabs(value) >= 1e6 || !strstr(text, "e+")))
      break;
  }
  return strpbrk(text, ".e") ? text : arena_printf(g->arena, "%s.0", text);
}

static bool is_float(const Machine *m, uint32_t reg) {
  if (reg == NO_REGISTER)
    return false;
  Type type = m->function->registers.items[reg].type;
  return (m->function->is_ir ? type.floating : m->holds_float[reg]) &&
         float_width_is_known(type.bits);
}

const char *float_note(const Machine *m, uint32_t reg, Bits bits) {
  if (!is_float(m, reg))
    return NULL;
  Type type = m->function->registers.items[reg].type;
  uint32_t width = type.bits;
  const char *note = NULL;
  uint32_t end = type_size(type) < bits.width ? type_size(type) : bits.width;
  for (uint32_t low = 0; bits.width % width == 0 && low < end; low += width) {
    Term x = t_extract(m->g, term_constant(m->g, bits), low, width);
    const char *one = show_float(m->g, type.brain ? bfloat_widen(m->g, x) : x);
    note = note ? arena_printf(m->arena, "%s, %s", note, one) : one;
  }
  return note;
}

const char *show_value(const Machine *m, const Evaluator *evaluator, const Operand *defined,
                       Value value) {
  uint32_t reg = defined->kind == OPERAND_VIRTUAL ? defined->index : NO_REGISTER;
  const char *text = "";
  for (uint32_t i = 0; i < value.count; i++) {
    Bits bits = evaluator_value(evaluator, value.at[i].bits);
    const char *one = float_note(m, reg, bits);
    if (!one)
      one = bits.width == 1 ? bits_is_zero(bits) ? "0" : "1" : bits_format(m->arena, bits);
    if (!bits_is_zero(evaluator_value(evaluator, value.at[i].poison)))
      one = "poison";
    text = arena_printf(m->arena, "%s%s%s", text, i ? ", " : "", one);
  }
  return value.count > 1 ? arena_printf(m->arena, "<%s>", text) : text;
}
