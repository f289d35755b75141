// Operations across the elements of a vector: indexing, shuffles and reductions.
#include "model/ops/floats.h"
#include "model/ops/ops.h"
#include "model/state/spread.h"

#include <string.h>

static Element resized(Step *s, Element x, uint32_t width) {
  return element_resized(s->g, x, extend_arbitrarily(s->m, x.bits, width), false);
}

static void build_truncating(Step *s) {
  uint32_t count = s->instruction->uses.count;
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    const Value *source = &s->in[count == 1 ? 0 : i];
    if ((count != 1 && count != s->out[0].count) || source->count != 1) {
      machine_malformed(s->m, "its types do not fit");
      return;
    }
    s->out[0].at[i] = resized(s, source->at[0], s->out[0].type.bits);
  }
}

static Term index_is(Graph *g, Term index, uint32_t lane) {
  uint32_t width = term_width(g, index);
  return width < 32 && lane >> width ? t_bool(g, false) : t_eq(g, index, t_const(g, width, lane));
}

static Element check_index(Step *s, Element result, Element index) {
  result = element_taint(s->g, result, index.poison);
  return machine_violate(s->m, result, t_not(s->g, t_below(s->g, index.bits, s->in[0].count)));
}

static void extract_element(Step *s) {
  Element index = s->in[1].at[0], result = s->in[0].at[0];
  for (uint32_t i = 1; i < s->in[0].count; i++)
    result = element_ite(s->g, index_is(s->g, index.bits, i), s->in[0].at[i], result);
  s->out[0].at[0] = check_index(s, resized(s, result, s->out[0].type.bits), index);
}

static void insert_element(Step *s) {
  Element index = s->in[2].at[0], inserted = resized(s, s->in[1].at[0], s->out[0].type.bits);
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = check_index(
        s, element_ite(s->g, index_is(s->g, index.bits, i), inserted, s->in[0].at[i]), index);
}

// Each lane that takes an undefined element is undefined on its own.
static Element taken_again(Step *s, Element element) {
  bool is_undef = false;
  EACH (undef, s->m->undefs)
    is_undef |= *undef == element.bits;
  if (is_undef)
    element.bits = machine_undef(s->m, term_width(s->g, element.bits));
  return element;
}

static Element shuffled(Step *s, const int32_t *mask, uint32_t lane) {
  uint32_t from = (uint32_t)mask[lane], length = s->in[0].count;
  Element element = s->in[from / length].at[from % length];
  for (uint32_t earlier = 0; earlier < lane; earlier++)
    if (mask[earlier] == mask[lane])
      return taken_again(s, element);
  return element;
}

static void shuffle(Step *s) {
  const Operand *mask = operand(s, 2);
  uint32_t width = s->out[0].type.bits, length = s->in[0].count;
  if (mask->mask.count != s->out[0].count)
    machine_malformed(s->m, "the mask has the wrong length");
  for (uint32_t i = 0; i < s->out[0].count && !s->m->failure; i++) {
    int32_t from = mask->mask.items[i];
    if (from >= (int32_t)(2 * length))
      machine_malformed(s->m, "the mask is out of range");
    else if (from >= 0)
      s->out[0].at[i] = shuffled(s, mask->mask.items, i);
    else if (s->m->function->is_ir)
      s->out[0].at[i] = (Element){t_zero(s->g, width), t_bool(s->g, true)};
    else
      s->out[0].at[i] = element_of(s->g, machine_undef(s->m, width));
  }
}

static bool subvector_fits(Step *s, uint64_t first, uint32_t count) {
  if (count > s->in[0].count || first > s->in[0].count - count)
    machine_malformed(s->m, "the index is out of range");
  return !s->m->failure;
}

static void extract_subvector(Step *s) {
  uint64_t first = immediate(s, 1);
  if (subvector_fits(s, first, s->out[0].count))
    memcpy(s->out[0].at, s->in[0].at + first, s->out[0].count * sizeof(Element));
}

static void insert_subvector(Step *s) {
  uint64_t first = immediate(s, 2);
  if (!subvector_fits(s, first, s->in[1].count))
    return;
  memcpy(s->out[0].at, s->in[0].at, s->in[0].count * sizeof(Element));
  memcpy(s->out[0].at + first, s->in[1].at, s->in[1].count * sizeof(Element));
}

// The selected elements move to the front; the rest come from the last operand.
static void compress(Step *s) {
  Graph *g = s->g;
  Value out = s->out[0];
  Term next = t_zero(g, 32), poison = t_bool(g, false);
  machine_doubt(s->m, t_bool(g, s->in[1].type.bits > 1), "G_VECTOR_COMPRESS with a wide mask");
  memcpy(out.at, s->in[2].at, out.count * sizeof(Element));
  for (uint32_t from = 0; from < out.count; from++) {
    Element selected = boolean_read(s->m, s->in[1].type, s->in[1].at[from]);
    for (uint32_t to = 0; to <= from; to++)
      out.at[to] = element_ite(g, t_and(g, selected.bits, index_is(g, next, to)), s->in[0].at[from],
                               out.at[to]);
    next = t_add(g, next, t_zext(g, selected.bits, 32));
    poison = t_or(g, poison, selected.poison);
  }
  for (uint32_t i = 0; i < out.count; i++)
    out.at[i].poison = t_or(g, out.at[i].poison, poison);
}

// G_VECREDUCE_ADD combines elements with G_ADD, and so on. The parameter is the prefix's length.
static Element combine(Step *s, Element a, Element b) {
  const char *name = s->operation->opcode + parameter(s);
  bool number = !strcmp(name, "FMAX") || !strcmp(name, "FMIN");
  Value in[] = {value_scalar(s->g, a), value_scalar(s->g, b)};
  return operation_call(s->m, arena_printf(s->m->arena, "G_%s%s", name, number ? "NUM" : ""),
                        s->instruction->flags & s->operation->flags, in[0].type, in, 2)
      .at[0];
}

// Folds the upper half onto the lower, as the legalizer splits a vector.
static void reduce(Step *s) {
  uint32_t count = s->in[0].count;
  Element *at = arena_copy(s->m->arena, s->in[0].at, count * sizeof *at);
  for (; count > 1; count -= count / 2)
    for (uint32_t i = 0; i < count / 2; i++)
      at[i] = combine(s, at[i], at[i + count - count / 2]);
  s->out[0].at[0] = resized(s, at[0], s->out[0].type.bits);
}

static Element strict_extreme(Step *s, Element a, Element b) {
  Value in[] = {value_scalar(s->g, a), value_scalar(s->g, b)};
  const char *opcode = strstr(s->operation->opcode, "MAX") ? "G_FMAXNUM_IEEE" : "G_FMINNUM_IEEE";
  Element result = operation_call(s->m, opcode, s->instruction->flags & (FLAG_NNAN | FLAG_NINF),
                                  in[0].type, in, 2)
                       .at[0];
  return (Element){f_any_nan(s->m, f_number(s->g, result.bits), true), result.poison};
}

// One of the results that IR allows: halves until one register is left, and then neighbours. The
// others differ only for a signalling NaN, or in the sign of a zero.
static void reduce_neighbours(Step *s) {
  enum { REGISTER = 128 };
  uint32_t count = s->in[0].count, room = 1;
  Element *at = arena_copy(s->m->arena, s->in[0].at, count * sizeof *at);
  for (uint32_t i = 0; i < count; i++)
    machine_doubt(s->m, f_is_signalling(s->g, at[i].bits), "the order of a reduction");
  while (room < count)
    room *= 2;
  for (; room > 1 && room * s->in[0].type.bits > REGISTER; count = room /= 2)
    for (uint32_t i = 0; i + room / 2 < count; i++)
      at[i] = strict_extreme(s, at[i], at[i + room / 2]);
  for (; count > 1; count -= count / 2)
    for (uint32_t i = 0; 2 * i < count; i++)
      at[i] = 2 * i + 1 < count ? strict_extreme(s, at[2 * i], at[2 * i + 1]) : at[2 * i];
  machine_doubt(s->m, f_is_zero(s->g, at[0].bits), "the order of a reduction");
  s->out[0].at[0] = at[0];
}

// A signalling NaN may take with it all that it is combined with, in an order that IR leaves open.
static void reduce_to_extreme(Step *s) {
  Graph *g = s->g;
  const Target *target = s->m->setting->target;
  if (target && target->pairs_neighbours && s->m->counterpart && s->m->counterpart->is_assembly &&
      s->m->function->is_ir && s->in[0].count > 2 && !s->in[0].type.brain) {
    reduce_neighbours(s);
    return;
  }
  reduce(s);
  if (!s->m->function->is_ir || s->in[0].count < 3 || s->in[0].type.brain ||
      has_flag(s, FLAG_NNAN) || s->m->failure)
    return;
  Term any = machine_choice(s->m, s->in[0].type.bits), signals = t_bool(g, false),
       fits = f_is_nan(g, any);
  for (uint32_t i = 0; i < s->in[0].count; i++) {
    signals = t_or(g, signals, f_is_signalling(g, s->in[0].at[i].bits));
    fits = t_or(g, fits, t_eq(g, any, s->in[0].at[i].bits));
  }
  s->out[0].at[0].bits = t_ite(g, t_and(g, signals, fits), any, s->out[0].at[0].bits);
}

static void reduce_in_any_order(Step *s) {
  s->m->approximate |= s->in[0].count > 2;
  reduce(s);
}

static void reduce_in_order(Step *s) {
  Element result = s->in[0].at[0];
  for (uint32_t i = 0; i < s->in[1].count; i++)
    result = combine(s, result, s->in[1].at[i]);
  s->out[0].at[0] = result;
}

// The multiplier is a small positive number, and a power of two on the targets that have one.
static Term times_vscale(Step *s) {
  Graph *g = s->g;
  Term vscale = machine_input(s->m, "vscale", 16);
  machine_doubt(s->m,
                t_not(g, t_and(g, t_below(g, vscale, 17),
                               t_eq(g, t_unary(g, T_CTPOP, vscale), t_const(g, 16, 1)))),
                "the range of vscale");
  return t_mul(g, t_zext(g, vscale, s->width),
               t_sext(g, term_constant(g, operand(s, 0)->bits), s->width));
}

enum { PLAIN = sizeof "G_VECREDUCE_" - 1, SEQUENTIAL = sizeof "G_VECREDUCE_SEQ_" - 1 };
static const char one_order[] = "a float reduction in any order combines halves of the vector";

static const Operation operations[] = {
    {WHOLE("G_BUILD_VECTOR_TRUNC", "v=x*", build_truncating, 0)},
    {WHOLE("G_SPLAT_VECTOR", "v=e", build_truncating, 0)},
    {WHOLE("G_EXTRACT_VECTOR_ELT", "e=vx", extract_element, 0)},
    {WHOLE("G_INSERT_VECTOR_ELT", "v=vex", insert_element, 0)},
    {WHOLE("G_SHUFFLE_VECTOR", "y=vvm", shuffle, 0)},
    {WHOLE("G_EXTRACT_SUBVECTOR", "y=v#", extract_subvector, 0)},
    {WHOLE("G_INSERT_SUBVECTOR", "v=vy#", insert_subvector, 0)},
    {WHOLE("G_VECTOR_COMPRESS", "v=vbv", compress, 0)},
    {ELEMENTWISE("G_VSCALE", "z=C", times_vscale, 0)},
    {WHOLE("G_VECREDUCE_ADD", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_MUL", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_AND", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_OR", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_XOR", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_SMAX", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_SMIN", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_UMAX", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_UMIN", "e=v", reduce, PLAIN)},
    {WHOLE("G_VECREDUCE_FMAX", "E=V", reduce_to_extreme, PLAIN), .flags = FLAGS_FAST_MATH},
    {WHOLE("G_VECREDUCE_FMIN", "E=V", reduce_to_extreme, PLAIN), .flags = FLAGS_FAST_MATH},
    {WHOLE("G_VECREDUCE_FMAXIMUM", "E=V", reduce, PLAIN), .flags = FLAGS_FAST_MATH},
    {WHOLE("G_VECREDUCE_FMINIMUM", "E=V", reduce, PLAIN), .flags = FLAGS_FAST_MATH},
    {WHOLE("G_VECREDUCE_FADD", "E=V", reduce_in_any_order, PLAIN), .flags = FLAGS_FAST_MATH,
     .assumes = one_order},
    {WHOLE("G_VECREDUCE_FMUL", "E=V", reduce_in_any_order, PLAIN), .flags = FLAGS_FAST_MATH,
     .assumes = one_order},
    {WHOLE("G_VECREDUCE_SEQ_FADD", "E=EV", reduce_in_order, SEQUENTIAL), .flags = FLAGS_FAST_MATH},
    {WHOLE("G_VECREDUCE_SEQ_FMUL", "E=EV", reduce_in_order, SEQUENTIAL), .flags = FLAGS_FAST_MATH},
};

const Family vector_family = {"vector", NULL, operations, COUNT_OF(operations)};
