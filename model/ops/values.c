// Making, choosing, splitting and joining values, without computing on them.
#include "model/ops/floats.h"
#include "model/ops/load_store.h"
#include "model/state/spread.h"

static bool has_operands(Step *s, uint32_t count) {
  if (s->instruction->defs.count != 1 || s->instruction->uses.count != count)
    machine_malformed(s->m, "wrong number of operands");
  return !s->m->failure;
}

static void copy(Step *s) {
  if (!has_operands(s, 1))
    return;
  Type type = s->out[0].type;
  if (!s->in[0].count || (type.bits && type_size(type) != value_width(s->g, s->in[0])))
    machine_fail(s->m, "%s between registers of different sizes", s->instruction->opcode);
  else
    s->out[0] = type.bits ? value_cast(s->g, s->in[0], type) : s->in[0];
}

// It keeps the order of bytes in memory, where big-endian the first element is the most
// significant.
static void bitcast(Step *s) {
  copy(s);
  if (s->m->function->big_endian && !s->m->failure)
    s->out[0] =
        lanes_reversed(s->g, value_cast(s->g, lanes_reversed(s->g, s->in[0]), s->out[0].type));
}

// Tests give constants of other widths than their registers, which the legalizer sign-extends.
static Term constant(Step *s) {
  Term value = term_constant(s->g, operand(s, 0)->bits);
  if (term_width(s->g, value) != s->width)
    machine_doubt(s->m, t_bool(s->g, true), "a constant of another width than its register");
  return t_sext(s->g, value, s->width);
}

static void undefined(Step *s) {
  if (has_operands(s, 0) && !s->out[0].type.bits)
    machine_fail(s->m, "%s without a type", s->instruction->opcode);
  for (uint32_t i = 0; !s->m->failure && i < s->out[0].count; i++)
    s->out[0].at[i] = element_of(s->g, machine_undef(s->m, s->out[0].type.bits));
}

static void poison(Step *s) {
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = (Element){t_zero(s->g, s->out[0].type.bits), t_bool(s->g, true)};
}

static Term frozen(Machine *m, Term bits, Term poison) {
  if (term_is_zero(m->g, poison))
    return bits;
  return t_ite(m->g, poison, machine_frozen(m, term_width(m->g, bits)), bits);
}

static Term frozen_by_parts(Machine *m, Spread spread) {
  Graph *g = m->g;
  Term bits = 0;
  for (uint32_t low = 0, count; low < term_width(g, spread.bits); low += count) {
    count = spread_run(g, spread, low);
    Term part = t_extract(g, spread.bits, low, count);
    bits = t_concat(g, frozen(m, part, t_or(g, spread.own, spread.at[low])), bits);
  }
  return bits;
}

static void freeze(Step *s) {
  Value value = machine_refresh(s->m, s->in[0], true);
  for (uint32_t i = 0; i < value.count; i++) {
    Element x = value.at[i];
    s->out[0].at[i] = element_of(s->g, has_spread(x) ? frozen_by_parts(s->m, *x.spread)
                                                     : frozen(s->m, x.bits, x.poison));
  }
}

// LLVM's passes disagree on whether a select's flags also speak of the operand that it leaves.
static void doubt_unchosen(Step *s, Term x) {
  if (has_flag(s, FLAG_NNAN) && !s->out[0].type.brain && float_width_is_known(s->out[0].type.bits))
    machine_doubt(s->m, f_is_nan(s->g, x), "a NaN that a select with nnan does not choose");
}

static void choose(Step *s) {
  Value conditions = s->in[0];
  Element condition = {0};
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    if (i < conditions.count)
      condition = boolean_read(s->m, conditions.type, conditions.at[i]);
    Element first = s->in[1].at[i], second = s->in[2].at[i];
    if (s->m->side == ROLE_BEFORE && s->out[0].type.floating)
      doubt_unchosen(s, t_ite(s->g, condition.bits, second.bits, first.bits));
    // The bits of poison mean nothing, and an address should keep its shape under an attribute.
    if (s->m->function->is_ir && term_is_ones(s->g, first.poison))
      first.bits = second.bits;
    Element chosen = element_ite(s->g, condition.bits, first, second);
    s->out[0].at[i] = element_taint(s->g, chosen, condition.poison);
  }
}

static void merge(Step *s) {
  s->out[0] = value_cast(s->g, value_join(s->g, s->in, s->instruction->uses.count), s->out[0].type);
}

static Value part_of(Step *s, uint32_t low, Type type) {
  return value_cast(s->g, value_cut(s->g, s->in[0], low, type_size(type)), type);
}

static void unmerge(Step *s) {
  for (uint32_t i = 0; i < s->instruction->defs.count; i++)
    s->out[i] = part_of(s, i * type_size(s->out[i].type), s->out[i].type);
}

static bool offset_fits(Step *s, uint64_t offset, Type part) {
  if (offset > type_size(s->in[0].type) - type_size(part))
    machine_malformed(s->m, "the offset is out of range");
  return !s->m->failure;
}

static void extract(Step *s) {
  if (offset_fits(s, immediate(s, 1), s->out[0].type))
    s->out[0] = part_of(s, (uint32_t)immediate(s, 1), s->out[0].type);
}

static void insert(Step *s) {
  if (!offset_fits(s, immediate(s, 2), s->in[1].type))
    return;
  uint32_t low = (uint32_t)immediate(s, 2), high = low + type_size(s->in[1].type);
  uint32_t size = type_size(s->in[0].type);
  Value parts[3] = {[1] = s->in[1]};
  if (low)
    parts[0] = value_cut(s->g, s->in[0], 0, low);
  if (high < size)
    parts[2] = value_cut(s->g, s->in[0], high, size - high);
  s->out[0] = value_cast(s->g, value_join(s->g, parts, 3), s->out[0].type);
}

static const Operation operations[] = {
    {WHOLE("COPY", "*=*", copy, 0)},
    {WHOLE("G_BITCAST", "t=a", bitcast, 0)},
    {WHOLE("G_CONSTANT_FOLD_BARRIER", "i=i", copy, 0)},
    {ELEMENTWISE("G_CONSTANT", "a=C", constant, 0)},
    {ELEMENTWISE("G_FCONSTANT", "f=F", constant, 0)},
    {WHOLE("G_IMPLICIT_DEF", "a=", undefined, 0)},
    {WHOLE("IMPLICIT_DEF", "*=", undefined, 0)},
    {WHOLE("POISON", "a=", poison, 0)},
    {WHOLE("G_FREEZE", "a=a", freeze, 0)},
    {WHOLE("G_SELECT", "a=caa", choose, 0)},
    {WHOLE("G_MERGE_VALUES", "i=h", merge, 0)},
    {WHOLE("G_BUILD_VECTOR", "v=l", merge, 0)},
    {WHOLE("G_CONCAT_VECTORS", "v=k", merge, 0)},
    {WHOLE("G_UNMERGE_VALUES", "h=a", unmerge, 0)},
    {WHOLE("G_EXTRACT", "u=ao", extract, 0)},
    {WHOLE("G_INSERT", "a=auo", insert, 0)},
};

const Family values_family = {"values", NULL, operations, COUNT_OF(operations)};
