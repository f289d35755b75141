// AArch64's intrinsics that work across the elements of vectors, or move them to and from memory.
#include "model/ops/bfloat.h"
#include "model/ops/floats.h"
#include "model/ops/load_store.h"
#include "model/ops/neon.h"

static bool fits(Step *s, bool condition) {
  if (!condition)
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
  return !s->m->failure;
}

static Element apply(Step *s, const char *opcode, Element x, Element y) {
  Value in[] = {value_scalar(s->g, x), value_scalar(s->g, y)};
  return operation_call(s->m, opcode, 0, in[0].type, in, 2).at[0];
}

enum { ADD, SMAX, SMIN, UMAX, UMIN, FADD, FMAX, FMIN, FMAXNM, FMINNM };

static Element combine(Step *s, const Element *pair) {
  static const char *const opcodes[] = {
      "G_ADD",  "G_SMAX",     "G_SMIN",     "G_UMAX",         "G_UMIN",
      "G_FADD", "G_FMAXIMUM", "G_FMINIMUM", "G_FMAXNUM_IEEE", "G_FMINNUM_IEEE"};
  return apply(s, opcodes[parameter(s)], pair[0], pair[1]);
}

static void pairwise(Step *s) {
  Value both = value_join(s->g, s->in, 2);
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = combine(s, both.at + 2 * i);
}

static void across(Step *s) {
  uint32_t count = s->in[0].count;
  Element *at = arena_copy(s->m->arena, s->in[0].at, count * sizeof *at);
  for (; count > 1 && fits(s, count % 2 == 0); count /= 2)
    for (uint32_t i = 0; i < count / 2; i++)
      at[i] = combine(s, at + 2 * i);
  s->out[0].at[0] = at[0];
}

enum { FIRST_SIGNED = 1, SECOND_SIGNED = 2, MATRIX = 4 };

// The matrices have two rows of eight bytes, and the second is transposed.
static void sum_of_products(Step *s) {
  Graph *g = s->g;
  bool matrix = parameter(s) & MATRIX;
  if (!fits(s, s->in[1].count == 4 * s->out[0].count && (!matrix || s->out[0].count == 4)))
    return;
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    Element sum = element_of(g, t_zero(g, s->out[0].type.bits));
    for (uint32_t k = 0; k < (matrix ? 8 : 4); k++) {
      Element x = s->in[1].at[(matrix ? i / 2 * 8 : 4 * i) + k];
      Element y = s->in[2].at[(matrix ? i % 2 * 8 : 4 * i) + k];
      x.bits = extend(g, parameter(s) & FIRST_SIGNED, x.bits, s->out[0].type.bits);
      y.bits = extend(g, parameter(s) & SECOND_SIGNED, y.bits, s->out[0].type.bits);
      sum = apply(s, "G_ADD", sum, apply(s, "G_MUL", x, y));
    }
    s->out[0].at[i] = apply(s, "G_ADD", s->in[0].at[i], sum);
  }
}

static Element fused(Step *s, Element x, Element y, Element addend) {
  Value in[] = {value_scalar(s->g, x), value_scalar(s->g, y), value_scalar(s->g, addend)};
  return operation_call(s->m, "G_FMA", 0, in[0].type, in, 3).at[0];
}

static Element negated_if(Graph *g, bool negates, Element x) {
  return (Element){negates ? t_unary(g, T_FNEG, x.bits) : x.bits, x.poison};
}

// The parameter is the number of quarter turns.
static void complex_arithmetic(Step *s) {
  uint32_t turns = (uint32_t)parameter(s), last = s->instruction->uses.count - 1;
  for (uint32_t i = 0; i < s->out[0].count && fits(s, s->out[0].count % 2 == 0); i++) {
    Element y = negated_if(s->g, neon_rotation_negates(turns, i), s->in[last].at[i ^ turns % 2]);
    s->out[0].at[i] = last == 1 ? apply(s, "G_FADD", s->in[0].at[i], y)
                                : fused(s, s->in[1].at[(i & ~1U) + turns % 2], y, s->in[0].at[i]);
  }
}

enum { SECOND = 1, SUBTRACTS = 2, BRAIN = 4 };

static void accumulate_long(Step *s) {
  Graph *g = s->g;
  uint32_t count = s->out[0].count, second = parameter(s) & SECOND;
  for (uint32_t i = 0; i < count && fits(s, s->in[1].count == 2 * count); i++) {
    Element x[2];
    for (uint32_t k = 0; k < 2; k++) {
      x[k] = s->in[1 + k].at[parameter(s) & BRAIN ? 2 * i + second : second * count + i];
      x[k].bits = parameter(s) & BRAIN ? bfloat_widen(g, x[k].bits)
                                       : t_convert(g, T_FCONVERT, x[k].bits, 32);
    }
    s->out[0].at[i] = fused(s, negated_if(g, parameter(s) & SUBTRACTS, x[0]), x[1], s->in[0].at[i]);
  }
}

Element neon_look_up(Graph *g, Value table, Element index, Element otherwise) {
  uint64_t known;
  Element result = otherwise;
  if (term_as_u64(g, index.bits, &known))
    result = known < table.count ? table.at[known] : otherwise;
  else
    for (uint32_t i = 0; i < table.count; i++)
      result = element_ite(g, t_eq(g, index.bits, t_const(g, 8, i)), table.at[i], result);
  return (Element){result.bits, t_or(g, result.poison, index.poison)};
}

// The parameter is 1 if the first operand has the elements for indexes out of range.
static void look_up(Step *s) {
  Graph *g = s->g;
  uint32_t first = (uint32_t)parameter(s), last = s->instruction->uses.count - 1;
  if (!fits(s, s->in[last].count == s->out[0].count))
    return;
  Value table = value_join(g, s->in + first, last - first);
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = neon_look_up(g, table, s->in[last].at[i],
                                   first ? s->in[0].at[i] : element_of(g, t_zero(g, 8)));
}

typedef enum { CONSECUTIVE, INTERLEAVED, ONE_LANE, REPLICATED } Layout;

// The pointer is the last operand, and the lane the one before. The results are loaded; if there
// are none, the first operands are stored.
static void transfer(Step *s) {
  Graph *g = s->g;
  Layout layout = (Layout)parameter(s);
  uint32_t last = s->instruction->uses.count - 1, loaded = s->instruction->defs.count;
  uint32_t count = loaded ? loaded : last - (layout == ONE_LANE);
  Value first = loaded ? s->out[0] : s->in[0], pointer = value_new(g, s->in[last].type);
  uint64_t lane = layout == ONE_LANE ? immediate(s, last - 1) : 0;
  MemoryOperand access = {.load = loaded, .store = !loaded, .type = first.type, .align = 1};
  access.type.lanes = 0;
  if (!fits(s, lane < first.count && first.type.bits % 8 == 0 && pointer.type.pointer &&
                   !pointer.type.address_space))
    return;
  for (uint32_t r = 0; r < count; r++)
    for (uint32_t i = 0; i < first.count; i++) {
      uint32_t place = layout == CONSECUTIVE   ? r * first.count + i
                       : layout == INTERLEAVED ? i * count + r
                                               : r;
      pointer = value_new(g, pointer.type);
      pointer.at[0] = s->in[last].at[0];
      pointer.at[0].bits = t_add_const(g, pointer.at[0].bits, place * first.type.bits / 8);
      bool moves = layout != ONE_LANE || i == lane;
      if (loaded && !moves)
        s->out[r].at[i] = s->in[r].at[i];
      else if (loaded)
        s->out[r].at[i] =
            layout == REPLICATED && i ? s->out[r].at[0] : load_value(s->m, pointer, &access).at[0];
      else if (moves)
        store_value(s->m, pointer, &access,
                    value_cast(g, value_scalar(g, s->in[r].at[i]), access.type));
    }
}

#define STRUCTURES(count, vectors)                                                                 \
  {WHOLE(NEON("ld1x" count), vectors "=q", transfer, CONSECUTIVE)},                                \
      {WHOLE(NEON("ld" count), vectors "=q", transfer, INTERLEAVED)},                              \
      {WHOLE(NEON("ld" count "r"), vectors "=q", transfer, REPLICATED)},                           \
      {WHOLE(NEON("ld" count "lane"), vectors "=" vectors "xq", transfer, ONE_LANE)},              \
      {WHOLE(NEON("st1x" count), "=" vectors "q", transfer, CONSECUTIVE)},                         \
      {WHOLE(NEON("st" count), "=" vectors "q", transfer, INTERLEAVED)}, {                         \
    WHOLE(NEON("st" count "lane"), "=" vectors "xq", transfer, ONE_LANE)                           \
  }

static const Operation operations[] = {
    {WHOLE(NEON("addp"), "v=vv", pairwise, ADD)},
    {WHOLE(NEON("smaxp"), "v=vv", pairwise, SMAX)},
    {WHOLE(NEON("sminp"), "v=vv", pairwise, SMIN)},
    {WHOLE(NEON("umaxp"), "v=vv", pairwise, UMAX)},
    {WHOLE(NEON("uminp"), "v=vv", pairwise, UMIN)},
    {WHOLE(NEON("faddp"), "V=VV", pairwise, FADD)},
    {WHOLE(NEON("fmaxp"), "V=VV", pairwise, FMAX)},
    {WHOLE(NEON("fminp"), "V=VV", pairwise, FMIN)},
    {WHOLE(NEON("fmaxnmp"), "V=VV", pairwise, FMAXNM)},
    {WHOLE(NEON("fminnmp"), "V=VV", pairwise, FMINNM)},
    {WHOLE(NEON("faddv"), "E=V", across, FADD)},
    {WHOLE(NEON("fmaxv"), "E=V", across, FMAX)},
    {WHOLE(NEON("fminv"), "E=V", across, FMIN)},
    {WHOLE(NEON("fmaxnmv"), "E=V", across, FMAXNM)},
    {WHOLE(NEON("fminnmv"), "E=V", across, FMINNM)},
    {WHOLE(NEON("udot"), "v=vzz", sum_of_products, 0)},
    {WHOLE(NEON("sdot"), "v=vzz", sum_of_products, FIRST_SIGNED | SECOND_SIGNED)},
    {WHOLE(NEON("usdot"), "v=vzz", sum_of_products, SECOND_SIGNED)},
    {WHOLE(NEON("ummla"), "v=vzz", sum_of_products, MATRIX)},
    {WHOLE(NEON("smmla"), "v=vzz", sum_of_products, MATRIX | FIRST_SIGNED | SECOND_SIGNED)},
    {WHOLE(NEON("usmmla"), "v=vzz", sum_of_products, MATRIX | SECOND_SIGNED)},
    {WHOLE(NEON("vcadd.rot90"), "V=VV", complex_arithmetic, 1)},
    {WHOLE(NEON("vcadd.rot270"), "V=VV", complex_arithmetic, 3)},
    {WHOLE(NEON("vcmla.rot0"), "V=VVV", complex_arithmetic, 0)},
    {WHOLE(NEON("vcmla.rot90"), "V=VVV", complex_arithmetic, 1)},
    {WHOLE(NEON("vcmla.rot180"), "V=VVV", complex_arithmetic, 2)},
    {WHOLE(NEON("vcmla.rot270"), "V=VVV", complex_arithmetic, 3)},
    {WHOLE(NEON("fmlal"), "V=Vzz", accumulate_long, 0)},
    {WHOLE(NEON("fmlal2"), "V=Vzz", accumulate_long, SECOND)},
    {WHOLE(NEON("fmlsl"), "V=Vzz", accumulate_long, SUBTRACTS)},
    {WHOLE(NEON("fmlsl2"), "V=Vzz", accumulate_long, SUBTRACTS | SECOND)},
    {WHOLE(NEON("bfmlalb"), "V=Vzz", accumulate_long, BRAIN)},
    {WHOLE(NEON("bfmlalt"), "V=Vzz", accumulate_long, BRAIN | SECOND)},
    {WHOLE(NEON("tbl1"), "v=zv", look_up, 0)},
    {WHOLE(NEON("tbl2"), "v=zzv", look_up, 0)},
    {WHOLE(NEON("tbl3"), "v=zzzv", look_up, 0)},
    {WHOLE(NEON("tbl4"), "v=zzzzv", look_up, 0)},
    {WHOLE(NEON("tbx1"), "v=vzv", look_up, 1)},
    {WHOLE(NEON("tbx2"), "v=vzzv", look_up, 1)},
    {WHOLE(NEON("tbx3"), "v=vzzzv", look_up, 1)},
    {WHOLE(NEON("tbx4"), "v=vzzzzv", look_up, 1)},
    STRUCTURES("2", "zz"),
    STRUCTURES("3", "zzz"),
    STRUCTURES("4", "zzzz"),
};

const Family neon_vector_family = {"aarch64", "aarch64", operations, COUNT_OF(operations)};
