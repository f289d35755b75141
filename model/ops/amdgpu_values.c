// AMDGPU's intrinsics that stand for one instruction on values, from AMD's RDNA3 instruction set.
#include "model/ops/amdgpu_values.h"

#include "model/ops/floats.h"
#include "model/ops/integer.h"
#include "model/state/lanes.h"

static Term byte_of(Graph *g, Term x, uint32_t index) { return t_extract(g, x, 8 * index, 8); }

static Term permute(Step *s) {
  Graph *g = s->g;
  Term both = t_concat(g, s->x[0], s->x[1]), value = 0;
  for (uint32_t i = 0; i < 4; i++) {
    Term selector = byte_of(g, s->x[2], i), byte = t_ones(g, 8);
    for (uint32_t k = 0; k <= 12; k++) {
      Term hits = t_eq(g, selector, t_const(g, 8, k));
      if (!term_is_zero(g, hits))
        byte = t_ite(g, hits,
                     k < 8    ? byte_of(g, both, k)
                     : k < 12 ? t_sext(g, t_extract(g, both, 16 * (k - 8) + 15, 1), 8)
                              : t_zero(g, 8),
                     byte);
    }
    value = t_concat(g, byte, value);
  }
  return value;
}

static Term align_bytes(Step *s) {
  Graph *g = s->g;
  Term amount = t_zext(g, t_concat(g, t_zext(g, s->x[2], 2), t_zero(g, 3)), 64);
  return t_zext(g, t_binary(g, T_LSHR, t_concat(g, s->x[0], s->x[1]), amount), 32);
}

static Term average_bytes(Step *s) {
  Graph *g = s->g;
  Term value = 0;
  for (uint32_t i = 0; i < 4; i++) {
    Term sum = t_add(g, t_zext(g, byte_of(g, s->x[0], i), 9), t_zext(g, byte_of(g, s->x[1], i), 9));
    sum = t_add(g, sum, t_zext(g, t_extract(g, s->x[2], 8 * i, 1), 9));
    value = t_concat(g, t_extract(g, sum, 1, 8), value);
  }
  return value;
}

static Term add_differences(Step *s) {
  Graph *g = s->g;
  uint32_t width = (uint32_t)parameter(s);
  Term sum = s->x[2];
  for (uint32_t low = 0; low < 32; low += width) {
    Term x = t_extract(g, s->x[0], low, width), y = t_extract(g, s->x[1], low, width);
    sum = t_add(g, sum, t_zext(g, operation_on_terms(s->m, "G_ABDU", x, y), 32));
  }
  return sum;
}

static Term truth_table(Step *s) {
  Graph *g = s->g;
  Term value = t_zero(g, s->width);
  uint64_t table = immediate(s, 3);
  for (uint32_t row = 0; row < 8; row++) {
    Term product = t_sext(g, t_bool(g, table >> row & 1), s->width);
    for (uint32_t i = 0; i < 3; i++)
      product = t_and(g, product, row >> (2 - i) & 1 ? s->x[i] : t_not(g, s->x[i]));
    value = t_or(g, value, product);
  }
  return value;
}

static Term multiply_high(Step *s) {
  Graph *g = s->g;
  Term x = extend(g, is_signed(s), t_zext(g, s->x[0], 24), 64);
  return t_extract(g, t_mul(g, x, extend(g, is_signed(s), t_zext(g, s->x[1], 24), 64)), 32, 32);
}

Term dot_product_of(Graph *g, Dot dot, Term addend) {
  uint32_t width = dot.clamps ? 36 : 32, size = 32 / dot.count;
  Term sum = extend(g, dot.is_signed, addend, width);
  for (uint32_t i = 0; i < dot.count; i++) {
    Term x[2];
    for (int k = 0; k < 2; k++)
      x[k] =
          extend(g, dot.factor_is_signed[k], t_extract(g, dot.factors[k], i * size, size), width);
    sum = t_add(g, sum, t_mul(g, x[0], x[1]));
  }
  return dot.clamps ? saturate(g, sum, 32, dot.is_signed) : sum;
}

// The parameter is twice the count, plus SIGNED. With six operands each factor has its own sign.
static void dot_product(Step *s) {
  Graph *g = s->g;
  uint32_t count = s->instruction->uses.count, mixed = count == 6;
  Dot dot = {(uint32_t)parameter(s) / 2, .is_signed = is_signed(s),
             .clamps = immediate(s, count - 1)};
  Element addend = value_whole(g, s->in[count - 2]);
  for (uint32_t i = 0; i < 2; i++) {
    Element factor = value_whole(g, s->in[mixed ? 2 * i + 1 : i]);
    dot.factors[i] = factor.bits;
    dot.factor_is_signed[i] = mixed ? immediate(s, 2 * i) : is_signed(s);
    addend.poison = t_or(g, addend.poison, factor.poison);
  }
  s->out[0].at[0] = (Element){dot_product_of(g, dot, addend.bits), addend.poison};
}

enum { WHOLE_QUADS, ONE_FOR_QUAD, TWICE };

static Term spread_bits(Step *s) {
  Graph *g = s->g;
  if (has_lanes(s->m) && s->m->side == ROLE_BEFORE)
    violate_if(s, t_ne(g, s->x[0], lanes_value_at(s->m, s->x[0], lanes_first(s->m, s->m->path))));
  uint32_t group = parameter(s) == TWICE ? 1 : 4;
  uint32_t copies = parameter(s) == TWICE ? 2 : parameter(s) == WHOLE_QUADS ? 4 : 1;
  Term value = 0;
  for (uint32_t low = 0; low < term_width(g, s->x[0]); low += group)
    value = t_concat(
        g, t_sext(g, t_not(g, t_is_zero(g, t_extract(g, s->x[0], low, group))), copies), value);
  return t_zext(g, value, s->width);
}

static Term is_class(Step *s) {
  Graph *g = s->g;
  uint64_t mask;
  if (!term_as_u64(g, s->x[1], &mask))
    return t_not(g, t_is_zero(g, t_and(g, f_classes(g, s->x[0]), t_zext(g, s->x[1], 10))));
  Operand operands[] = {{.kind = OPERAND_PHYSICAL},
                        {OPERAND_IMMEDIATE, .immediate = (int64_t)(mask & 0x3ff)}};
  Instruction test = {"G_IS_FPCLASS", .defs = {operands, 1, 1}, .uses = {operands, 2, 2}};
  Value in[] = {value_of(g, s->x[0]), {.count = 0}}, out = {.type = scalar_type(1)};
  operation_apply(s->m, operation_find(test.opcode, NULL), &test, in, &out);
  return s->m->failure ? t_bool(g, false) : out.at[0].bits;
}

Term compared_by_number(Machine *m, uint32_t predicate, Term x, Term y) {
  static const char *const names[] = {
      "false", "oeq", "ogt",  "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
      "ule",   "une", "true", "eq",  "ne",  "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
  bool of_floats = predicate < 16;
  if (!of_floats && (predicate < 32 || predicate > 41)) {
    machine_fail(m, "a comparison by the predicate %u", predicate);
    return t_bool(m->g, false);
  }
  Operand operands[] = {{OPERAND_PREDICATE, .text = names[of_floats ? predicate : predicate - 16]},
                        {.kind = OPERAND_PHYSICAL},
                        {.kind = OPERAND_PHYSICAL}};
  Instruction test = {of_floats ? "G_FCMP" : "G_ICMP", .defs = {operands + 1, 1, 1},
                      .uses = {operands, 3, 3}};
  Value in[] = {{.count = 0}, value_of(m->g, x), value_of(m->g, y)}, out = {.type = scalar_type(1)};
  if (!m->failure)
    operation_apply(m, operation_find(test.opcode, NULL), &test, in, &out);
  return m->failure ? t_bool(m->g, false) : out.at[0].bits;
}

static Term toward_zero(Machine *m, Term x) {
  Graph *g = m->g;
  x = f_input(m, x);
  Term nearest = t_convert(g, T_FCONVERT, x, 16);
  Term above = t_binary(g, T_FLT, t_unary(g, T_FABS, x),
                        t_unary(g, T_FABS, t_convert(g, T_FCONVERT, nearest, 32)));
  return f_output(m, t_ite(g, above, t_add_const(g, nearest, -1), nearest));
}

enum { TO_HALF, TO_SIGNED, TO_UNSIGNED, NORMALIZED };

static void convert_pair(Step *s) {
  Graph *g = s->g;
  for (uint32_t i = 0; i < 2; i++) {
    Element x = s->in[i].at[0];
    if (parameter(s) == TO_HALF)
      x.bits = toward_zero(s->m, x.bits);
    else if (parameter(s) == NORMALIZED)
      x.bits = opaque_result(s, s->operation->opcode, 16, f_number(g, x.bits));
    else
      x.bits = saturate(g, extend(g, parameter(s) == TO_SIGNED, x.bits, 33), 16,
                        parameter(s) == TO_SIGNED);
    s->out[0].at[i] = x;
  }
}

static void nothing(Step *s) { (void)s; }

static void dead(Step *s) {
  for (uint32_t i = 0; i < s->instruction->defs.count; i++)
    for (uint32_t k = 0; k < s->out[i].count; k++)
      s->out[i].at[k] = machine_violate(s->m, element_of(s->g, t_zero(s->g, s->out[i].type.bits)),
                                        t_bool(s->g, true));
}

Term fixed_function(Machine *m, const char *name, uint32_t width, Term operands) {
  for (int bit = 0; bit < MODE_COUNT; bit++)
    operands = t_concat(m->g, m->mode[bit], operands);
  machine_assume(m,
                 "an instruction that is not modelled is the same fixed function as its intrinsic");
  return term_apply(m->g, arena_printf(m->arena, "amdgcn.%s/%u", name, term_width(m->g, operands)),
                    true, width, operands);
}

// An immediate is a flag.
static void fixed(Step *s) {
  Element all = {0, t_bool(s->g, false)};
  for (uint32_t i = 0; i < s->instruction->uses.count; i++) {
    Element x = s->in[i].count ? value_whole(s->g, s->in[i])
                               : element_of(s->g, t_bool(s->g, immediate(s, i)));
    all = (Element){t_concat(s->g, x.bits, all.bits), t_or(s->g, x.poison, all.poison)};
  }
  s->out[0].at[0] = (Element){fixed_function(s->m, s->operation->opcode + strlen("llvm.amdgcn."),
                                             s->out[0].type.bits, all.bits),
                              all.poison};
}

Term small_float_from(Machine *m, bool is_bf8, Term x, Term seed) {
  return fixed_function(m, is_bf8 ? "to.bf8" : "to.fp8", 8,
                        t_concat(m->g, seed, f_number(m->g, x)));
}

Term small_float_value(Machine *m, bool is_bf8, Term byte) {
  return fixed_function(m, is_bf8 ? "from.bf8" : "from.fp8", 32, byte);
}

// The last operand says which byte, or pair of bytes, is read or replaced.
static void widen_small_floats(Step *s) {
  Element word = s->in[0].at[0];
  for (uint32_t i = 0, count = s->out[0].count; i < count; i++) {
    uint32_t byte = (count == 1 ? immediate(s, 1) & 3 : 2 * (immediate(s, 1) & 1)) + i;
    s->out[0].at[i] = (Element){
        small_float_value(s->m, parameter(s), byte_of(s->g, word.bits, byte)), word.poison};
  }
}

static Term narrow_small_floats(Step *s) {
  Graph *g = s->g;
  bool is_pair = strstr(s->operation->opcode, ".pk.");
  uint32_t low = is_pair ? 16 * (immediate(s, 3) & 1) : 8 * (immediate(s, 3) & 3);
  Term part = t_concat(g, is_pair ? small_float_from(s->m, parameter(s), s->x[1], 0) : 0,
                       small_float_from(s->m, parameter(s), s->x[0], is_pair ? 0 : s->x[1]));
  Term kept = t_and(g, s->x[2], t_not(g, t_mask(g, 32, low, term_width(g, part))));
  return t_or(g, kept, t_binary(g, T_SHL, t_zext(g, part, 32), t_const(g, 32, low)));
}

#define FIXED(name)                                                                                \
  { WHOLE("llvm.amdgcn." name, "x=*", fixed, 0) }
#define SMALL_FLOATS(format, is_bf8)                                                               \
  {WHOLE("llvm.amdgcn.cvt.f32." format, "a=x#", widen_small_floats, is_bf8)},                      \
      {WHOLE("llvm.amdgcn.cvt.pk.f32." format, "a=x#", widen_small_floats, is_bf8)},               \
      {ELEMENTWISE("llvm.amdgcn.cvt.pk." format ".f32", "i=jji#", narrow_small_floats, is_bf8)}, { \
    ELEMENTWISE("llvm.amdgcn.cvt.sr." format ".f32", "i=jii#", narrow_small_floats, is_bf8)        \
  }

static const Operation operations[] = {
    {ELEMENTWISE("llvm.amdgcn.perm", "i=iii", permute, 0)},
    {ELEMENTWISE("llvm.amdgcn.alignbyte", "i=iii", align_bytes, 0)},
    {ELEMENTWISE("llvm.amdgcn.lerp", "i=iii", average_bytes, 0)},
    {ELEMENTWISE("llvm.amdgcn.sad.u8", "i=iii", add_differences, 8)},
    {ELEMENTWISE("llvm.amdgcn.sad.u16", "i=iii", add_differences, 16)},
    {ELEMENTWISE("llvm.amdgcn.bitop3", "i=iii#", truth_table, 0)},
    {ELEMENTWISE("llvm.amdgcn.mulhi.u24", "i=ii", multiply_high, UNSIGNED)},
    {ELEMENTWISE("llvm.amdgcn.mulhi.i24", "i=ii", multiply_high, SIGNED)},
    {WHOLE("llvm.amdgcn.udot2", "x=aax#", dot_product, 2 * 2)},
    {WHOLE("llvm.amdgcn.udot4", "x=xxx#", dot_product, 2 * 4)},
    {WHOLE("llvm.amdgcn.udot8", "x=xxx#", dot_product, 2 * 8)},
    {WHOLE("llvm.amdgcn.sdot2", "x=aax#", dot_product, 2 * 2 | SIGNED)},
    {WHOLE("llvm.amdgcn.sdot4", "x=xxx#", dot_product, 2 * 4 | SIGNED)},
    {WHOLE("llvm.amdgcn.sdot8", "x=xxx#", dot_product, 2 * 8 | SIGNED)},
    {WHOLE("llvm.amdgcn.sudot4", "x=#x#xx#", dot_product, 2 * 4 | SIGNED)},
    {WHOLE("llvm.amdgcn.sudot8", "x=#x#xx#", dot_product, 2 * 8 | SIGNED)},
    {ELEMENTWISE("llvm.amdgcn.s.wqm", "i=i", spread_bits, WHOLE_QUADS)},
    {ELEMENTWISE("llvm.amdgcn.s.quadmask", "i=i", spread_bits, ONE_FOR_QUAD)},
    {ELEMENTWISE("llvm.amdgcn.s.bitreplicate", "w=i", spread_bits, TWICE)},
    {ELEMENTWISE("llvm.amdgcn.class", "b=fj", is_class, 0)},
    {WHOLE("llvm.amdgcn.dead", "*=", dead, 0)},
    FIXED("cubeid"),
    FIXED("cubesc"),
    FIXED("cubetc"),
    FIXED("cubema"),
    FIXED("trig.preop"),
    FIXED("cvt.pk.u8.f32"),
    FIXED("cvt.off.f32.i4"),
    FIXED("sad.hi.u8"),
    FIXED("msad.u8"),
    FIXED("prng.b32"),
    FIXED("fdot2"),
    FIXED("fdot2.f32.bf16"),
    FIXED("fdot2.f16.f16"),
    FIXED("fdot2.bf16.bf16"),
    SMALL_FLOATS("fp8", false),
    SMALL_FLOATS("bf8", true),
    {WHOLE("llvm.amdgcn.cvt.pkrtz", "a=xx", convert_pair, TO_HALF)},
    {WHOLE("llvm.amdgcn.cvt.pk.i16", "a=xx", convert_pair, TO_SIGNED)},
    {WHOLE("llvm.amdgcn.cvt.pk.u16", "a=xx", convert_pair, TO_UNSIGNED)},
    {WHOLE("llvm.amdgcn.cvt.pknorm.i16", "a=xx", convert_pair, NORMALIZED)},
    {WHOLE("llvm.amdgcn.cvt.pknorm.u16", "a=xx", convert_pair, NORMALIZED)},
    // These steer the scheduler or the caches.
    {WHOLE("llvm.amdgcn.sched.*", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.iglp.opt", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.wave.barrier", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.s.setprio", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.s.nop", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.s.prefetch.data", "=*", nothing, 0)},
    {WHOLE("llvm.amdgcn.s.buffer.prefetch.data", "=*", nothing, 0)},
};

const Family amdgpu_values_family = {"amdgpu", "amdgpu", operations, COUNT_OF(operations)};
