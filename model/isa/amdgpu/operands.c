// The sources of an instruction. From AMD's RDNA3 instruction set, "Scalar ALU Operands",
// "Operands" and "Packed Math", and the Vega one for "Sub-Dword Addressing".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/isa/symbols.h"
#include "model/ops/floats.h"
#include "model/term/facts.h"

#include <ctype.h>
#include <stdlib.h>

const Word *word_at(Act *a, uint32_t index) {
  static const Word none = {.kind = A_OTHER, .text = "too few operands"};
  return index < word_count(a) ? &issue_of(a)->syntax->words.items[index] : &none;
}

Bitfield register_at(Act *a, uint32_t index) {
  const Word *word = word_at(a, index);
  if (word->kind == A_REGISTER)
    return word->field;
  act_refuse(a, word->text);
  return (Bitfield){.width = 32, .is_zero = true};
}

const char *modifier(Act *a, const char *name) {
  Issue *issue = issue_of(a);
  for (uint32_t i = 0; i < issue->syntax->modifiers.count && i < 32; i++)
    if (!strcmp(issue->syntax->modifiers.items[i].name, name)) {
      issue->taken |= 1U << i;
      return issue->syntax->modifiers.items[i].value;
    }
  return NULL;
}

int64_t modifier_number(Act *a, const char *name) {
  const char *text = modifier(a, name);
  char *rest = NULL;
  int64_t number = text ? strtoll(text, &rest, 0) : 0;
  if (rest && *rest)
    act_refuse(a, text);
  return number;
}

bool modifier_bit(Act *a, const char *name, uint32_t index, bool otherwise) {
  const char *list = modifier(a, name);
  return list && 2 * index + 2 < strlen(list) ? list[2 * index + 1] == '1' : otherwise;
}

static const char *last_type(Act *a) {
  const char *name = issue_of(a)->mnemonic;
  for (const char *at = name + strlen(name) - 1; at > name; at--)
    if (at[-1] == '_' && strchr("fiub", *at) && isdigit((unsigned char)at[1]))
      return at;
  return "b32";
}

uint32_t type_width(Act *a) { return (uint32_t)strtoul(last_type(a) + 1, NULL, 10); }
bool type_is_signed(Act *a) { return *last_type(a) == 'i'; }

static Term in_active_lanes(Act *a, Term value) {
  for (Overlay o; (o = overlay_of(a->p, value)).guard;) {
    Truth truth = truth_given(a->g, is_active(a), true, o.guard);
    if (truth == TRUTH_UNKNOWN)
      break;
    value = truth == TRUTH_TRUE ? o.fresh : o.old;
  }
  return value;
}

Term read_register(Act *a, Bitfield field) {
  if (!is_vector(field))
    return get_field(a, field);
  Term value = 0;
  for (uint32_t unit = field.unit; unit < field.unit + units_in(field); unit++) {
    value = t_concat(a->g, in_active_lanes(a, get_unit(a, unit)), value);
    if (chip(a)->kind == PIXEL_SHADER)
      issue_of(a)->stale = t_or(a->g, issue_of(a)->stale, get_unit(a, unit - V0 + STALE_V0));
  }
  return t_extract(a->g, value, field.low, field.width);
}

// The literal lies in the word after the instruction's first.
static Term relocated(Act *a) {
  Graph *g = a->g;
  uint32_t index = 0;
  while (index < operand_total(a) && !is_symbolic(a, index))
    index++;
  const char *kind = index < operand_total(a) ? relocation_at(a, index) : "?";
  if (!*kind && starts_with(operand_at(a, index)->text, "SCRATCH_RSRC_DWORD"))
    return t_extract(g, scratch_input(a->p), strchr(operand_at(a, index)->text, '1') ? 32 : 0, 32);
  Term here = t_add_const(g, act_address(a), 4), value = 0;
  if (starts_with(kind, "rel32@"))
    value = t_sub(g, t_zext(g, address_at(a, index), 64), here);
  else if (starts_with(kind, "gotpcrel32@"))
    value =
        t_sub(g, t_add_const(g, table_entry_at(a, index), operand_at(a, index)->immediate), here);
  else if (starts_with(kind, "abs32@") || (!*kind && operand_at(a, index)->minus) ||
           !strcmp(kind, "hi32"))
    value = t_zext(g, address_at(a, index), 64);
  return value ? lanes_share(a->m, t_extract(g, value, strstr(kind, "hi") ? 32 : 0, 32)) : 0;
}

// At least 32 bits. `width` is that of the operation.
static Term constant(Act *a, const Word *word, uint32_t width, bool is_float) {
  Graph *g = a->g;
  if (word->kind == A_FLOAT) {
    // The inline 1 / (2 pi) is printed short.
    bool is_inexact = word->real > 0.15 && word->real < 0.16;
    if (is_inexact && width == 64)
      return t_const(g, 64, 0x3fc45f306dc9c882);
    Term bits = f_const(g, width == 16 && !is_float ? 32 : width, word->real);
    return width == 16 && !is_float ? 0 : t_zext(g, bits, width > 32 ? width : 32);
  }
  bool is_aperture =
      !strcmp(word->text, "src_shared_base") || !strcmp(word->text, "src_private_base");
  if (is_aperture && source_has_effect(a->p, FLAT_SPACE))
    machine_doubt(a->m, t_bool(g, true), "a flat atomic that the code may take apart by segment");
  // As 32 bits, these give the low half.
  if (is_aperture)
    return t_zext(
        g,
        t_concat(g,
                 t_extract(g, machine_input(a->m, arena_printf(g->arena, "$%s", word->text), 64),
                           32, 32),
                 t_zero(g, 32)),
        width == 64 ? 64 : 32);
  if (word->kind != A_INTEGER)
    return word->kind == A_OTHER && width <= 32 ? relocated(a) : 0;
  if (width <= 32 || !word->is_literal)
    return t_signed(g, width > 32 ? width : 32, word->integer);
  Term literal = t_const(g, 32, (uint32_t)word->integer);
  if (is_float)
    return word->integer >> 32 ? 0 : t_concat(g, literal, t_zero(g, 32));
  return extend(g, type_is_signed(a), literal, width);
}

static Term selected_by_sdwa(Act *a, Term whole, uint32_t source, bool sign_extended) {
  const char *part = modifier(a, source ? "src1_sel" : "src0_sel");
  if (!part || !strcmp(part, "DWORD"))
    return whole;
  uint32_t width = *part == 'B' ? 8 : 16, index = (uint32_t)(part[strlen("BYTE_")] - '0');
  return extend(a->g, sign_extended, t_extract(a->g, whole, index * width, width), 32);
}

static Term selected(Act *a, const Word *word, Term whole, uint32_t source, uint32_t width) {
  Issue *issue = issue_of(a);
  if (issue->syntax->is_sdwa)
    return source < 2 ? selected_by_sdwa(a, whole, source, word->sign_extended) : whole;
  bool high = issue->half == 1
                  ? modifier_bit(a, "op_sel_hi", source, true)
                  : (issue->half == 0 || width == 16) && modifier_bit(a, "op_sel", source, false);
  if (!high || term_width(a->g, whole) == 16 || term_is_zero(a->g, whole))
    return whole;
  if (term_width(a->g, whole) == 2 * width)
    return t_extract(a->g, whole, width, width);
  act_refuse(a, "the upper half of a constant");
  return whole;
}

// The manuals give DPP to the first source throughout. As LLVM's isSrc1DPPRevOpcode records, the
// hardware gives it to the second in a reversed integer subtraction, and before GFX11 in a shift.
static uint32_t source_with_dpp(Act *a) {
  if (starts_with_any(issue_of(a)->mnemonic, "v_subrev v_subbrev"))
    return *last_type(a) != 'f';
  return chip(a)->generation < 11 &&
         starts_with_any(issue_of(a)->mnemonic, "v_lshlrev v_lshrrev v_ashrrev");
}

static Term source(Act *a, uint32_t index, uint32_t width, bool is_float) {
  Graph *g = a->g;
  Issue *issue = issue_of(a);
  const Word *word = word_at(a, index);
  // The result's register is the last source of an accumulating instruction.
  uint32_t number = index < issue->first_source ? word_count(a) - 1 : index - issue->first_source;
  Term bits = word->kind != A_REGISTER ? constant(a, word, width, is_float)
              : word->field.is_zero    ? t_zero(g, width)
                                       : read_register(a, word->field);
  if (!bits || term_width(g, bits) < width) {
    act_refuse(a, word->text);
    return t_zero(g, width);
  }
  if (issue->syntax->is_dpp && number == source_with_dpp(a))
    bits = selected_by_dpp(a, bits);
  bits = t_zext(g, selected(a, word, bits, number, width), width);
  if (word->absolute)
    bits = t_unary(g, T_FABS, bits);
  bool negated = issue->half >= 0 && is_float &&
                 modifier_bit(a, issue->half ? "neg_hi" : "neg_lo", number, false);
  return word->negated || negated ? t_unary(g, T_FNEG, bits) : bits;
}

Term bits_in(Act *a, uint32_t index, uint32_t width) { return source(a, index, width, false); }

Term integer_in(Act *a, uint32_t index, uint32_t width) {
  Term bits = source(a, index, width, false);
  lanes_count_on(a->m, bits);
  return bits;
}

Term float_in(Act *a, uint32_t index, uint32_t width) {
  Term bits = source(a, index, width, true);
  lanes_count_on(a->m, bits);
  return bits;
}

static Term where_active(Act *a, Term bit, unsigned depth) {
  Node node = term_node(a->g, bit);
  Truth truth = truth_given(a->g, is_active(a), true, bit);
  if (truth != TRUTH_UNKNOWN)
    return t_bool(a->g, truth == TRUTH_TRUE);
  if (!depth || (node.op != T_AND && node.op != T_OR && node.op != T_XOR && node.op != T_NOT))
    return bit;
  Term first = where_active(a, node.arg[0], depth - 1);
  return term_make(a->g, node.op, 1, 0, first,
                   node.arg[1] ? where_active(a, node.arg[1], depth - 1) : 0, 0);
}

Term flag_of(Act *a, Term mask) {
  enum { DEPTH = 4 };
  Term bit = lanes_bit(a->m, LIVE, mask);
  return term_is_const(a->g, is_active(a)) ? bit : where_active(a, bit, DEPTH);
}
