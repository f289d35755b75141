// MVE's predicates: VPT blocks, the tail of a loop, and the instructions that write P0.
#include "model/isa/thumb/thumb.h"

typedef enum { OUTSIDE, THEN, ELSE } Place;

uint32_t thumb_known(Act *a, uint32_t unit) {
  uint64_t value = 0;
  if (!term_as_u64(a->g, get_unit(a, unit), &value))
    act_refuse(a, "predication that differs from path to path");
  return (uint32_t)value;
}

// The operand before $p0, unless that is a result.
static Place place_in_block(Act *a) {
  for (uint32_t i = 1; i < operand_total(a); i++)
    if (is_named(operand_at(a, i), "$p0"))
      return (Place)number_at(a, i - 1);
  return OUTSIDE;
}

// Whether a count of elements of `size` bytes reaches this byte.
static Term reaches(Graph *g, Term count, uint32_t size, uint32_t byte) {
  return t_not(g, t_below(g, count, byte / size + 1));
}

static void make_familiar(Act *a, Term *bits) {
  if (a->p->same_lanes)
    a->p->same_lanes(a->p, bits, MVE_BYTES);
}

void thumb_enabled(Act *a, Element *enabled) {
  Graph *g = a->g;
  uint32_t tail = thumb_known(a, THUMB_TAIL);
  bool in_block = thumb_known(a, THUMB_BLOCK);
  if (in_block != (place_in_block(a) != OUTSIDE))
    act_refuse(a, "a predicate that its block does not give it");
  Term bits[MVE_BYTES];
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    bits[i] = tail < NO_TAIL ? reaches(g, get_unit(a, THUMB_LR), 1U << tail, i) : t_bool(g, true);
  make_familiar(a, bits);
  for (uint32_t i = 0; in_block && i < MVE_BYTES; i++)
    bits[i] = t_and(g, bits[i], lane_of(g, get_unit(a, THUMB_P0), i, 1));
  if (in_block)
    make_familiar(a, bits);
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    enabled[i] = element_of(g, bits[i]);
}

// The mask has a bit for each further instruction, set for an else, and then a one. The hardware
// inverts P0 where the two alternate, and leaves it so.
void thumb_advance(Act *a) {
  uint32_t mask = thumb_known(a, THUMB_BLOCK), rest = mask << 1 & 15;
  if (place_in_block(a) == OUTSIDE)
    act_refuse(a, "a VPT block around it");
  if (rest && mask >> 3 != (place_in_block(a) == ELSE))
    put_unit(a, THUMB_P0, t_not(a->g, get_unit(a, THUMB_P0)));
  put_unit(a, THUMB_BLOCK, t_const(a->g, 4, rest));
}

// A byte that is not enabled gets a zero.
static void put_predicate(Act *a, Term *bits) {
  Element enabled[MVE_BYTES];
  Term all = 0;
  thumb_enabled(a, enabled);
  make_familiar(a, bits);
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    all = t_concat(a->g, t_and(a->g, enabled[i].bits, bits[i]), all);
  put_unit(a, THUMB_P0, all);
}

static void compare(Act *a) {
  Graph *g = a->g;
  Mve v = thumb_operation(a, "sub");
  Value x = thumb_lanes(a, 1, v.bits), y = thumb_lanes(a, 2, v.bits);
  Term bits[MVE_BYTES];
  v.poison = t_bool(g, false);
  for (uint32_t i = 0, size = v.bits / 8; i < MVE_BYTES; i++) {
    if (i % size) {
      bits[i] = bits[i - 1];
      continue;
    }
    Term first = mve_read(&v, x, i / size), second = mve_read(&v, y, i / size);
    ArmFlags flags =
        v.floats ? arm_flags_of_floats(g, mve_float_input(&v, first), mve_float_input(&v, second))
                 : arm_flags_of_sum(g, T_SUB, first, second);
    bits[i] = arm_holds(g, flags, number_at(a, 3));
  }
  put_predicate(a, bits);
}

static void start_block(Act *a) {
  put_unit(a, THUMB_BLOCK, t_const(a->g, 4, (uint64_t)number_at(a, 0)));
}

static void compare_and_start_block(Act *a) {
  compare(a);
  start_block(a);
}

static void count_down(Act *a) {
  Term bits[MVE_BYTES];
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    bits[i] = reaches(a->g, get(a, 1), 1U << chosen(a, 0), i);
  put_predicate(a, bits);
}

static void invert(Act *a) {
  Term bits[MVE_BYTES];
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    bits[i] = t_not(a->g, lane_of(a->g, get_unit(a, THUMB_P0), i, 1));
  put_predicate(a, bits);
}

static void select_bytes(Act *a) {
  Element bits[MVE_BYTES];
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    bits[i] = element_of(a->g, lane_of(a->g, get_unit(a, THUMB_P0), i, 1));
  thumb_put_vector(a, 0, mve_merge(a->g, bits, thumb_lanes(a, 1, 64), thumb_lanes(a, 2, 64)));
}

static const Row rows[] = {
    {ROW("MVE_VCMP{f,i,s,u}*", compare, 0)}, {ROW("MVE_VPTv*", compare_and_start_block, 0)},
    {ROW("MVE_VPST", start_block, 0)},       {ROW("MVE_VCTP{8,16,32,64}", count_down, 0)},
    {ROW("MVE_VPNOT", invert, 0)},           {ROW("MVE_VPSEL", select_bytes, 0)},
};

const RowFamily thumb_predicate_rows = {
    "Armv8-M Architecture Reference Manual, B5.6 and C2.4: predicates", rows, COUNT_OF(rows)};
