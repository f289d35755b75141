// The intrinsics that move a value from one lane to another. From AMD's RDNA3 instruction set,
// "Data Parallel Processing" and the entries for V_READLANE, V_WRITELANE and V_PERMLANE.
#include "model/ops/amdgpu_mir.h"
#include "model/state/lanes.h"
#include "model/state/wave.h"

static bool in_wave(Step *s) {
  if (!s->m->wave)
    machine_fail(s->m, "%s", s->operation->opcode);
  else
    s->m->wave->crossed = true;
  return !s->m->failure;
}

// An operand that the instruction reads once for the wave.
static Value uniform(Step *s, uint32_t index) { return wave_first(s->m, s->in[index]); }

static Term lane_named(Step *s, uint32_t index) {
  Element lane = uniform(s, index).at[0];
  machine_require(s->m, lane.poison, "poison that names a lane");
  return t_zext(s->g, lane.bits, term_width(s->g, s->m->wave->lane));
}

static Term is_on(Step *s, Term lane) { return mask_has(s->g, s->m->wave->exec, lane); }

// What a lane that is off holds was not computed, so it is poison.
static Value value_in_lane(Step *s, uint32_t index, Term lane) {
  Value value = wave_value_at(s->m, s->in[index], lane);
  Value result = value_new(s->g, value.type);
  for (uint32_t i = 0; i < value.count; i++)
    result.at[i] = machine_violate(s->m, value.at[i], t_not(s->g, is_on(s, lane)));
  return result;
}

static Value either(Step *s, Term condition, Value a, Value b) {
  return value_cast(s->g, value_ite(s->g, condition, a, b), s->out[0].type);
}

static Value zeros(Step *s) {
  return value_cast(s->g, value_of(s->g, t_zero(s->g, type_size(s->out[0].type))), s->out[0].type);
}

void read_lane_in_wave(Step *s) {
  if (in_wave(s))
    s->out[0] = value_in_lane(s, 0, lane_named(s, 1));
}

void write_lane_in_wave(Step *s) {
  if (in_wave(s))
    s->out[0] = either(s, t_eq(s->g, s->m->wave->lane, lane_named(s, 1)), uniform(s, 0), s->in[2]);
}

static Term with_low(Graph *g, Term lane, Term low) {
  uint32_t width = term_width(g, low);
  return t_concat(g, t_extract(g, lane, width, term_width(g, lane) - width), low);
}

// `table` has an entry of `width` bits for each value of the lane's low `width` bits.
static Term looked_up(Graph *g, Term lane, Term table, uint32_t width) {
  uint32_t size = term_width(g, table);
  Term at = t_mul(g, t_zext(g, t_zext(g, lane, width), size), t_const(g, size, width));
  return with_low(g, lane, t_zext(g, t_binary(g, T_LSHR, table, at), width));
}

Term dpp_source(Graph *g, Term lane, uint64_t control, Term *is_valid) {
  uint32_t width = term_width(g, lane);
  int64_t count = control & 15;
  Term in_row = t_zext(g, lane, 4);
  *is_valid = t_bool(g, true);
  if (control <= 0xff)
    return looked_up(g, lane, t_const(g, 8, control), 2);
  switch (control >> 4 == 0x13 || control >> 4 == 0x14 ? control : control & ~15U) {
  case 0x100: *is_valid = t_below(g, in_row, 16 - count); return t_add_const(g, lane, count);
  case 0x110: *is_valid = t_not(g, t_below(g, in_row, count)); return t_add_const(g, lane, -count);
  case 0x120: return with_low(g, lane, t_add_const(g, in_row, -count));
  case 0x130: *is_valid = t_ne(g, lane, t_ones(g, width)); return t_add_const(g, lane, 1);
  case 0x134: return t_add_const(g, lane, 1);
  case 0x138: *is_valid = t_not(g, t_is_zero(g, lane)); return t_add_const(g, lane, -1);
  case 0x13c: return t_add_const(g, lane, -1);
  case 0x140: return t_xor(g, lane, t_const(g, width, 15));
  case 0x141: return t_xor(g, lane, t_const(g, width, 7));
  case 0x142:
    *is_valid = t_not(g, t_below(g, lane, 16));
    return t_add_const(g, with_low(g, lane, t_zero(g, 4)), -1);
  case 0x143: *is_valid = t_not(g, t_below(g, lane, 32)); return t_const(g, width, 31);
  case 0x150: return with_low(g, lane, t_const(g, 4, (uint64_t)count));
  case 0x160: return t_xor(g, lane, t_const(g, width, (uint64_t)count));
  default: return 0;
  }
}

// The operands are the old value, the source, the control, the masks of rows and of banks, and
// whether a lane without a source gets zero.
static void update_dpp(Step *s) {
  Graph *g = s->g;
  if (has_lanes(s->m)) {
    move_lanes_by_dpp(s);
    return;
  }
  if (!in_wave(s))
    return;
  Term lane = s->m->wave->lane, is_valid, source = dpp_source(g, lane, immediate(s, 2), &is_valid);
  if (!source) {
    machine_fail(s->m, "%s with this control", s->operation->opcode);
    return;
  }
  Term row = t_zext(g, t_extract(g, lane, 4, term_width(g, lane) - 4), 2);
  Term writes = t_and(g, mask_has(g, t_const(g, 4, immediate(s, 3)), row),
                      mask_has(g, t_const(g, 4, immediate(s, 4)), t_extract(g, lane, 2, 2)));
  Value moved =
      either(s, t_and(g, is_valid, is_on(s, source)), wave_value_at(s->m, s->in[1], source),
             immediate(s, 5) ? zeros(s) : s->in[0]);
  s->out[0] = either(s, writes, moved, s->in[0]);
}

static void move_dpp8(Step *s) {
  if (!in_wave(s))
    return;
  Term source = looked_up(s->g, s->m->wave->lane, t_const(s->g, 24, immediate(s, 1)), 3);
  s->out[0] = either(s, is_on(s, source), wave_value_at(s->m, s->in[0], source), zeros(s));
}

// The operands are the old value, the source, the two halves of the table, whether a lane that is
// off may be read, and whether it gives zero if not. The parameter picks the other row.
static void permute_row(Step *s) {
  Graph *g = s->g;
  if (has_lanes(s->m)) {
    move_lanes_in_rows(s);
    return;
  }
  if (!in_wave(s))
    return;
  Value halves[] = {uniform(s, 2), uniform(s, 3)};
  Element table = value_whole(g, value_join(g, halves, 2));
  machine_require(s->m, table.poison, "poison that names a lane");
  Term source = looked_up(g, s->m->wave->lane, table.bits, 4);
  source = t_xor(g, source, t_const(g, term_width(g, source), (uint64_t)parameter(s)));
  s->out[0] = immediate(s, 4) ? value_in_lane(s, 1, source)
                              : either(s, is_on(s, source), wave_value_at(s->m, s->in[1], source),
                                       immediate(s, 5) ? zeros(s) : s->in[0]);
}

static void swap_halves(Step *s) {
  if (!in_wave(s))
    return;
  Term lane = s->m->wave->lane;
  s->out[0] = value_in_lane(
      s, 0, t_xor(s->g, lane, t_const(s->g, term_width(s->g, lane), 32 % s->m->wave->width)));
}

#define ACROSS(name, types, meaning, value)                                                        \
  { WHOLE("llvm.amdgcn." name, types, meaning, value), .needs_wave = true }

static const Operation operations[] = {
    ACROSS("update.dpp", "a=aa####", update_dpp, 0),
    ACROSS("mov.dpp8", "a=a#", move_dpp8, 0),
    ACROSS("permlane16", "a=aaxx##", permute_row, 0),
    ACROSS("permlanex16", "a=aaxx##", permute_row, 16),
    ACROSS("permlane64", "a=a", swap_halves, 0),
};

const Family amdgpu_permute_family = {"wave", "amdgpu", operations, COUNT_OF(operations)};
