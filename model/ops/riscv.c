// RISC-V: its registers and calling convention, and the operations that its legalizer emits.
#include "model/ops/control.h"
#include "model/ops/floats.h"

#include <string.h>

static uint32_t float_register_width(const char *name, uint32_t *number) {
  static const char *const suffixes[] = {"_h", "_f", "_d", "_q"};
  const char *rest = numbered_register(name, "$f", 32, number);
  for (uint32_t i = 0; rest && i < COUNT_OF(suffixes); i++)
    if (!strcmp(rest, suffixes[i]))
      return 16U << i;
  return 0;
}

static bool locate(const Machine *m, const char *name, RegisterParts *parts) {
  const char *triple = m->setting->triple;
  uint32_t number, word = triple && !strncmp(triple, "riscv32", 7) ? 32 : 64;
  const char *rest = numbered_register(name, "$x", 32, &number);
  if (rest && (!*rest || !strcmp(rest, "_w") || !strcmp(rest, "_h")))
    PUSH(m->arena, *parts,
         {number ? arena_printf(m->arena, "$x%u", number) : NULL, word, 0,
          !*rest           ? word
          : rest[1] == 'w' ? 32
                           : 16});
  uint32_t width = float_register_width(name, &number);
  if (width)
    PUSH(m->arena, *parts, {arena_printf(m->arena, "$f%u_q", number), 128, 0, width, REST_ONES});
  return parts->count;
}

static uint32_t memory_of(Machine *m, uint32_t space, Term *address) {
  (void)m, (void)space, (void)address;
  return 0;
}

static uint32_t widest_float(Operands operands) {
  uint32_t widest = 0, number;
  EACH (operand, operands) {
    uint32_t width =
        operand->kind == OPERAND_PHYSICAL ? float_register_width(operand->text, &number) : 0;
    widest = width > widest ? width : widest;
  }
  return widest;
}

// MIR does not state the ABI. The call shows it, by the float registers that it names.
static const char *call_register(const Machine *m, uint32_t float_bits, uint32_t index) {
  enum { FIRST = 10 };
  if (!float_bits)
    return arena_printf(m->arena, "$x%u", FIRST + index);
  bool in_float_register = widest_float(m->instruction->implicit_uses) >= float_bits ||
                           widest_float(m->instruction->implicit_defs) >= float_bits;
  return in_float_register ? arena_printf(m->arena, "$f%u_q", FIRST + index) : NULL;
}

// The psABI's integer and floating-point register conventions.
static const CallMask masks[] = {
    {"csr_ilp32d_lp64d",
     {{"$x", 1, 1}, {"$x", 8, 9}, {"$x", 18, 27}, {"$f", 8, 9, 64}, {"$f", 18, 27, 64}}},
    {"csr_ilp32f_lp64f", {{"$x", 8, 9}, {"$x", 18, 27}, {"$f", 8, 9, 32}, {"$f", 18, 27, 32}}},
    {"csr_ilp32_lp64", {{"$x", 8, 9}, {"$x", 18, 27}}},
    {"csr_ilp32e_lp64e", {{"$x", 8, 9}}},
    {NULL}};

static const char *const architectures[] = {"riscv32", "riscv64", NULL};

const Target riscv_target = {.name = "riscv",
                             .architectures = architectures,
                             .locate = locate,
                             .reserved = "$x2 $x3 $x4",
                             .masks = masks,
                             .memory_of = memory_of,
                             .call_register = call_register,
                             .extends_call_arguments = true};

// The `w` instructions work on the low 32 bits and extend the sign of the result.
static Term low_word(Step *s, int index) { return t_zext(s->g, s->x[index], 32); }

static Term word_shift(Step *s) {
  Graph *g = s->g;
  Term amount = t_zext(g, t_zext(g, s->x[1], 5), 32);
  return t_sext(g, t_binary(g, (CoreOp)parameter(s), low_word(s, 0), amount), s->width);
}

static Term word_rotate(Step *s) {
  const char *opcode = parameter(s) == T_SHL ? "G_ROTL" : "G_ROTR";
  return t_sext(s->g, operation_on_terms(s->m, opcode, low_word(s, 0), low_word(s, 1)), s->width);
}

// Division does not trap. By zero it gives all ones, or the dividend as the remainder.
static Term word_divide(Step *s) {
  Graph *g = s->g;
  Term result = t_binary(g, (CoreOp)parameter(s), low_word(s, 0), low_word(s, 1));
  if (parameter(s) == T_SDIV)
    result = t_ite(g, t_is_zero(g, low_word(s, 1)), t_ones(g, 32), result);
  return t_sext(g, result, s->width);
}

static Term word_count(Step *s) {
  return t_zext(s->g, t_unary(s->g, (CoreOp)parameter(s), low_word(s, 0)), s->width);
}

// Saturates, and takes a NaN as the greatest value. The dynamic mode is the default one.
static Term convert_to_word(Step *s) {
  static const Rounding modes[] = {ROUND_EVEN, ROUND_ZERO, ROUND_DOWN, ROUND_UP,
                                   ROUND_AWAY, ROUND_EVEN, ROUND_EVEN, ROUND_EVEN};
  Graph *g = s->g;
  Rounding mode = modes[immediate(s, 1) % COUNT_OF(modes)];
  Term x = s->x[0];
  if (mode != ROUND_ZERO)
    x = term_make(g, T_FROUND, term_width(g, x), mode, x, 0, 0);
  Term word = t_convert(g, is_signed(s) ? T_TO_SINT : T_TO_UINT, x, 32);
  return t_sext(g, t_ite(g, f_is_nan(g, x), t_mask(g, 32, 0, 32 - is_signed(s)), word), s->width);
}

// The classes of llvm.is.fpclass, with the NaNs last.
static Term classify(Step *s) {
  Graph *g = s->g;
  Term classes = f_classes(g, s->x[0]);
  return t_zext(g, t_concat(g, t_extract(g, classes, 0, 2), t_extract(g, classes, 2, 8)), s->width);
}

static const Operation operations[] = {
    {RETURNS("PseudoRET")},
    {CALLS("PseudoCALL", PLAIN_CALL)},
    {CALLS("PseudoCALLIndirect", PLAIN_CALL)},
    {CALLS("PseudoTAIL", TAIL_CALL)},
    {ELEMENTWISE("G_SLLW", "i=ij", word_shift, T_SHL)},
    {ELEMENTWISE("G_SRLW", "i=ij", word_shift, T_LSHR)},
    {ELEMENTWISE("G_SRAW", "i=ij", word_shift, T_ASHR)},
    {ELEMENTWISE("G_ROLW", "i=ij", word_rotate, T_SHL)},
    {ELEMENTWISE("G_RORW", "i=ij", word_rotate, T_LSHR)},
    {ELEMENTWISE("G_DIVW", "i=ii", word_divide, T_SDIV)},
    {ELEMENTWISE("G_DIVUW", "i=ii", word_divide, T_UDIV)},
    {ELEMENTWISE("G_REMUW", "i=ii", word_divide, T_UREM)},
    {ELEMENTWISE("G_CLZW", "j=i", word_count, T_CTLZ)},
    {ELEMENTWISE("G_CTZW", "j=i", word_count, T_CTTZ)},
    {ELEMENTWISE("G_FCVT_W_RV64", "j=f#", convert_to_word, SIGNED)},
    {ELEMENTWISE("G_FCVT_WU_RV64", "j=f#", convert_to_word, UNSIGNED)},
    {ELEMENTWISE("G_FCLASS", "j=f", classify, 0)},
};

const Family riscv_family = {"riscv", "riscv", operations, COUNT_OF(operations)};
