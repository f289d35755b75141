// Runs an operation of MVE, and reads its operands from an intrinsic.
#include "model/ops/mve.h"

#include "model/ops/floats.h"

#include <ctype.h>
#include <string.h>

#define PREFIX "llvm.arm.mve."

// A plain intrinsic often has a `v` that the predicated one lacks.
const MveOperation *mve_find(const char *name) {
  const MveOperation *const tables[] = {mve_lane_operations, mve_scalar_operations};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const MveOperation *row = tables[i]; row->name; row++)
      if (!strcmp(row->name, name) || (*name == 'v' && !strcmp(row->name, name + 1)))
        return row;
  return NULL;
}

static uint32_t constant_of(Machine *m, Value value) {
  uint64_t constant = 0;
  if (value.count != 1 || !term_as_u64(m->g, value.at[0].bits, &constant) ||
      !term_is_zero(m->g, value.at[0].poison))
    machine_fail(m, "an MVE intrinsic with a flag that is not constant");
  return (uint32_t)constant;
}

void mve_take(Mve *v, char letter, Value value) {
  static const char flags[] = "utesrqvh";
  switch (tolower(letter)) {
  case 'x': v->x = value; break;
  case 'y': v->y = value; break;
  case 'z': v->z = value; break;
  case 'w':
    v->z = value_scalar(v->g, value_whole(v->g, value_join(v->g, (Value[]){v->z, value}, 2)));
    break;
  case 'a': v->constant = constant_of(v->m, value); break;
  default: v->flags |= (uint32_t)(constant_of(v->m, value) != 0) << (strchr(flags, letter) - flags);
  }
}

Term mve_read(Mve *v, Value value, uint32_t lane) {
  if (!value.count || (value.count > 1 && lane >= value.count)) {
    machine_fail(v->m, PREFIX "%s with these operands", v->operation->name);
    return t_zero(v->g, v->bits);
  }
  Element x = value.at[value.count > 1 ? lane : 0];
  v->poison = t_or(v->g, v->poison, x.poison);
  return value.count > 1 ? x.bits : t_zext(v->g, x.bits, v->bits);
}

Term mve_is_enabled(Mve *v, uint32_t lane) {
  Element enabled = v->enabled[lane * v->bits / 8];
  v->poison = t_or(v->g, v->poison, enabled.poison);
  return enabled.bits;
}

Term mve_apply(Mve *v, const char *opcode, uint32_t width, Term x, Term y, Term z) {
  const Term terms[] = {x, y, z};
  Value in[COUNT_OF(terms)];
  uint32_t count = 0;
  for (; count < COUNT_OF(terms) && terms[count]; count++)
    in[count] = value_of(v->g, terms[count]);
  char *name = arena_strdup(v->m->arena, opcode), *mark = strchr(name, '?');
  if (mark)
    *mark = (*name == 'G' ? "SU" : "su")[mve_has(v, MVE_UNSIGNED)];
  Element result = operation_call(v->m, name, 0, scalar_type(width), in, count).at[0];
  v->poison = t_or(v->g, v->poison, result.poison);
  return result.bits;
}

Term mve_float_input(Mve *v, Term x) {
  if (!x || !v->is_hardware || term_width(v->g, x) != 32)
    return x;
  if (v->flushes)
    return f_flush(v->g, x);
  machine_assume(v->m, "no MVE instruction meets or makes a denormal single, which it would flush");
  machine_doubt(v->m, f_is_denormal(v->g, x), "a denormal that MVE flushes");
  return x;
}

Term mve_apply_float(Mve *v, const char *opcode, uint32_t width, Term x, Term y, Term z) {
  Graph *g = v->g;
  Term result = mve_apply(v, opcode, width, mve_float_input(v, x), mve_float_input(v, y),
                          mve_float_input(v, z));
  if (!v->is_hardware && !v->operation->across) // LLVM may fold the others as it folds its own
    return result;
  Term number = mve_float_input(v, f_number(g, result));
  if (v->flushes && width == 32) { // it flushes before it rounds, so the least normal may be lost
    Term least = t_binary(g, T_FEQ, t_unary(g, T_FABS, number), f_power_of_two(g, 32, -126));
    Term lost = t_and(g, least, t_bool(g, strstr("G_FMUL G_FMA", opcode)));
    machine_doubt(v->m, lost, "a product that MVE may flush");
    number = t_ite(g, t_and(g, lost, machine_choice(v->m, 1)),
                   f_with_sign(g, t_zero(g, 32), t_sign(g, number)), number);
  }
  return t_binary(g, T_FNAN, number, f_quiet(g, t_zero(g, width)));
}

Value mve_run(Mve *v) {
  Graph *g = v->g;
  v->poison = t_bool(g, false);
  if (v->operation->across) {
    v->scalar.bits = v->operation->across(v);
    v->scalar.poison = v->poison;
    return (Value){.count = 0};
  }
  Value result = value_new(g, (Type){.bits = v->width, .lanes = 8 * MVE_BYTES / v->width});
  for (v->lane = 0; v->lane < result.count; v->lane++) {
    v->poison = t_bool(g, false);
    result.at[v->lane].bits = v->m->failure ? t_zero(g, v->width) : v->operation->each(v);
    result.at[v->lane].poison = v->poison;
  }
  return result;
}

Value mve_merge(Graph *g, const Element *enabled, Value active, Value inactive) {
  Value result = value_new(g, active.type);
  uint32_t size = active.type.bits / 8;
  for (uint32_t i = 0; i < result.count; i++) {
    const Element *own = enabled + i * size;
    result.at[i] = element_of(g, 0);
    for (uint32_t from = 0, to = 0; from < size; from = to) {
      while (to < size && own[to].bits == own[from].bits)
        to++;
      uint32_t low = 8 * (i * size + from), width = 8 * (to - from);
      Element part = element_ite(g, own[from].bits, value_slice(g, active, low, width),
                                 value_slice(g, inactive, low, width));
      result.at[i] =
          (Element){t_concat(g, part.bits, result.at[i].bits),
                    t_or(g, result.at[i].poison, t_or(g, part.poison, own[from].poison))};
    }
  }
  return result;
}

static bool is_predicate(Type type) {
  return type.bits == 1 && type.lanes && MVE_BYTES % type.lanes == 0;
}

void mve_spread(Machine *m, Value predicate, Element *enabled) {
  if (!is_predicate(predicate.type))
    machine_fail(m, "an MVE predicate of type %s", type_name(m->arena, predicate.type));
  for (uint32_t i = 0; i < MVE_BYTES && !m->failure; i++)
    enabled[i] = predicate.at[i * predicate.count / MVE_BYTES];
}

static bool fits_register(Type type) {
  return !type.lanes || (type_size(type) == 8 * MVE_BYTES && type.bits >= 8 && !type.brain);
}

static Value in_lanes(const Mve *v, Value value) {
  bool recast = mve_has(v, MVE_WORDS) && value.type.lanes;
  return recast ? value_cast(v->g, value, (Type){.bits = 32, .lanes = 4}) : value;
}

// Returns the inactive lanes, if it has them.
static Value read_operands(Step *s, Mve *v, bool predicated) {
  Value inactive = {.count = 0};
  uint32_t index = 0;
  for (const char *letter = v->operation->layout; *letter && !s->m->failure; letter++) {
    if (!predicated && strchr("ip", *letter))
      continue;
    if (index == s->instruction->uses.count) {
      machine_fail(s->m, "%s with these operands", s->instruction->opcode);
      break;
    }
    Value value =
        s->in[index].count ? s->in[index] : value_of(s->g, t_const(s->g, 32, immediate(s, index)));
    index++;
    if (*letter == 'p')
      mve_spread(s->m, value, v->enabled);
    else if (!fits_register(value.type))
      machine_fail(s->m, "%s of these types", s->instruction->opcode);
    else if (*letter != 'i')
      mve_take(v, *letter, in_lanes(v, value));
    inactive = *letter == 'i' || isupper(*letter) ? value : inactive;
  }
  if (index != s->instruction->uses.count)
    machine_fail(s->m, "%s with these operands", s->instruction->opcode);
  return inactive;
}

// The scalar results take the bits of the scalar in turn.
static void give_results(Step *s, const Mve *v, Value vector) {
  for (uint32_t i = 0, low = 0; i < s->instruction->defs.count; i++) {
    Type type = s->out[i].type;
    if (type.lanes ? !vector.count
                   : !v->scalar.bits || low + type.bits > term_width(s->g, v->scalar.bits)) {
      machine_fail(s->m, "%s with these results", s->instruction->opcode);
    } else if (type.lanes) {
      s->out[i] = value_cast(s->g, vector, type);
    } else {
      s->out[i].at[0] =
          (Element){t_extract(s->g, v->scalar.bits, low, type.bits), v->scalar.poison};
      low += type.bits;
    }
  }
}

static void intrinsic(Step *s) {
  char *name = arena_strdup(s->m->arena, s->instruction->opcode + strlen(PREFIX));
  char *suffix = strstr(name, ".predicated");
  if (suffix)
    *suffix = 0;
  Mve v = {s->m, s->g, .operation = mve_find(name)};
  if (!v.operation || !s->instruction->defs.count || !fits_register(s->out[0].type)) {
    machine_fail(s->m, "%s", s->instruction->opcode);
    return;
  }
  v.flags = v.operation->flags;
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    v.enabled[i] = element_of(s->g, t_bool(s->g, true));
  Value inactive = read_operands(s, &v, suffix);
  for (uint32_t i = 0; i < (v.operation->across ? s->instruction->defs.count : 1); i++)
    v.width += mve_has(&v, MVE_WORDS) ? 32 : s->out[i].type.bits;
  v.bits = v.x.type.lanes ? v.x.type.bits : v.width;
  v.floats = v.x.type.floating;
  if (s->m->failure)
    return;
  Value vector = mve_run(&v);
  give_results(s, &v,
               suffix && vector.count && inactive.count
                   ? mve_merge(s->g, v.enabled, vector, inactive)
                   : vector);
}

// The Arm C Language Extensions ask that the bits of one lane be all alike.
static void predicate_from_bits(Step *s) {
  Graph *g = s->g;
  if (!is_predicate(s->out[0].type) || s->in[0].type.bits < MVE_BYTES) {
    machine_fail(s->m, "%s of these types", s->operation->opcode);
    return;
  }
  uint32_t size = MVE_BYTES / s->out[0].count;
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    Term bits = t_extract(g, s->in[0].at[0].bits, i * size, size), first = t_zext(g, bits, 1);
    s->out[0].at[i] = machine_violate(s->m, (Element){first, s->in[0].at[0].poison},
                                      t_ne(g, bits, t_sext(g, first, size)));
  }
}

// LLVM takes its result for one that is never poison or undef.
static void bits_from_predicate(Step *s) {
  Element enabled[MVE_BYTES];
  mve_spread(s->m, machine_refresh(s->m, s->in[0], true), enabled);
  if (s->m->failure)
    return;
  Element all = value_whole(s->g, (Value){.count = MVE_BYTES, .at = enabled});
  all.bits = t_ite(s->g, all.poison, machine_choice(s->m, MVE_BYTES), all.bits);
  s->out[0].at[0] = element_of(s->g, t_zext(s->g, all.bits, s->out[0].type.bits));
}

// Unlike a bitcast, it keeps the register's bits in either byte order.
static void reinterpret(Step *s) { s->out[0] = value_cast(s->g, s->in[0], s->out[0].type); }

static const Operation operations[] = {
    {WHOLE(PREFIX "*", "*=*", intrinsic, 0)},
    {WHOLE(PREFIX "pred.i2v", "z=x", predicate_from_bits, 0)},
    {WHOLE(PREFIX "pred.v2i", "x=z", bits_from_predicate, 0)},
    {WHOLE(PREFIX "vreinterpretq", "t=v", reinterpret, 0)},
};

const Family mve_family = {"mve", "arm", operations, COUNT_OF(operations)};
