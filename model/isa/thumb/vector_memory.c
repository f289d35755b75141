// MVE's loads and stores, and its moves of single lanes. A predicated load clears the lanes that it
// does not read, and only the lowest bit of a lane's predicate counts.
#include "model/isa/thumb/thumb.h"

// Parts 1 to 3 of the pattern are the size in memory, the sign and the width of a lane.
#define TRANSFER "MVE_V{LDR,STR}{B,H,W,D}{S,U,}{8,16,32,64}"

static bool is_load(const Act *a) { return !chosen(a, 0); }
static uint32_t size_of(const Act *a) { return 1U << chosen(a, 1); }
static uint32_t lane_bits(const Act *a) { return 8U << chosen(a, 3); }

static void move_lanes(Act *a, uint32_t index, const Term *addresses) {
  Graph *g = a->g;
  uint32_t size = size_of(a), bits = lane_bits(a);
  Element enabled[MVE_BYTES];
  Term vector = is_load(a) ? 0 : get(a, index), always = a->condition;
  thumb_enabled(a, enabled);
  for (uint32_t i = 0; i < 128 / bits; i++) {
    Term active = enabled[i * bits / 8].bits;
    a->condition = t_and(g, always, active);
    // A doubleword is two beats, each with its own predicate.
    if (bits == 64 && enabled[8 * i + 4].bits != active) {
      machine_doubt(a->m, t_ne(g, enabled[8 * i + 4].bits, active), "half of a doubleword access");
      processor_demand(a->p, t_eq(g, enabled[8 * i + 4].bits, active),
                       "half of a doubleword access");
    }
    if (!is_load(a)) {
      store_as(a, addresses[i], t_extract(g, vector, i * bits, 8 * size), aligned_to(size));
      continue;
    }
    Term loaded =
        extend(g, matched(a, 2, "S"), load_as(a, addresses[i], size, aligned_to(size)), bits);
    vector = t_concat(g, t_ite(g, active, loaded, t_zero(g, bits)), vector);
  }
  a->condition = always;
  if (is_load(a))
    put(a, index, vector);
}

static void contiguous(Act *a) {
  bool pre = matched(a, 4, "_pre"), post = matched(a, 4, "_post");
  uint32_t first = pre || post;
  Term base = get(a, first + 1), moved = t_add_const(a->g, base, thumb_offset(a, first + 2));
  Term addresses[MVE_BYTES];
  for (uint32_t i = 0; i < MVE_BYTES; i++)
    addresses[i] = t_add_const(a->g, post ? base : moved, i * size_of(a));
  if (pre)
    put(a, first + 1, moved);
  move_lanes(a, first, addresses);
  if (post)
    put(a, first + 1, moved);
}

static void refuse_overlap(Act *a, uint32_t vector, uint32_t offsets) {
  if (is_load(a) && field_at(a, vector).unit == field_at(a, offsets).unit)
    act_refuse(a, "one register for the offsets and the result");
}

static void from_offsets(Act *a) {
  Graph *g = a->g;
  uint32_t bits = lane_bits(a), scale = matched(a, 4, "_u") ? 1 : size_of(a);
  Term addresses[MVE_BYTES] = {0};
  refuse_overlap(a, 0, 2);
  for (uint32_t i = 0; i < 128 / bits; i++)
    addresses[i] =
        t_add(g, get(a, 1),
              t_mul(g, t_zext(g, lane_of(g, get(a, 2), i, bits), 32), t_const(g, 32, scale)));
  move_lanes(a, 0, addresses);
}

// Every lane is written back, whether or not it is enabled.
static void from_bases(Act *a) {
  Graph *g = a->g;
  uint32_t bits = lane_bits(a), first = matched(a, 4, "_pre");
  Term addresses[MVE_BYTES] = {0}, bases = get(a, first + 1);
  refuse_overlap(a, first, first + 1);
  for (uint32_t i = 0; i < 128 / bits; i++) {
    addresses[i] = t_add_const(g, t_extract(g, bases, i * bits, 32), thumb_offset(a, first + 2));
    bases = with_bits(g, bases, i * bits, addresses[i]);
  }
  move_lanes(a, first, addresses);
  if (first)
    put(a, first + 1, bases);
}

static const Row rows[] = {
    {ROW(TRANSFER "{_pre,_post,}", contiguous, 0)},
    {ROW(TRANSFER "_rq{_u,}", from_offsets, 0)},
    {ROW(TRANSFER "_qi{_pre,}", from_bases, 0)},
};

const RowFamily thumb_vector_memory_rows = {
    "Armv8-M Architecture Reference Manual, C2.4: vectors in memory", rows, COUNT_OF(rows)};

// One stage moves a quarter or a half of the elements. The base is the last operand.
static void interleave(Act *a) {
  Graph *g = a->g;
  uint32_t count = matched_number(a, 1), bits = matched_number(a, 3), base = operand_total(a) - 1;
  Term address = get(a, base);
  for (uint32_t i = 0; i < count * 128 / bits; i++) {
    if (!mve_stage_moves(count, chosen(a, 2), i * bits / 32))
      continue;
    Bitfield lane = member_at(a, base - 1, i % count);
    lane.low = i / count * bits;
    lane.width = bits;
    Term at = t_add_const(g, address, i * bits / 8);
    if (is_load(a))
      put_field(a, lane, load_as(a, at, bits / 8, aligned_to(bits / 8)));
    else
      store_as(a, at, get_field(a, lane), aligned_to(bits / 8));
  }
  if (matched(a, 4, "_wb"))
    put(a, base, t_add_const(g, address, count * MVE_BYTES));
}

static void from_lane(Act *a) {
  Term lane = lane_of(a->g, get(a, 1), (uint32_t)number_at(a, 2), matched_number(a, 1));
  put(a, 0, extend(a->g, a->match.text[1][0] == 's', lane, 32));
}

static void to_lane(Act *a) {
  uint32_t bits = matched_number(a, 1);
  put(a, 0,
      with_bits(a->g, get(a, 1), (uint32_t)number_at(a, 3) * bits, t_zext(a->g, get(a, 2), bits)));
}

// The first register goes with the lower lane, although the assembly names that lane second.
static void from_two_lanes(Act *a) {
  if (field_at(a, 0).unit == field_at(a, 1).unit)
    act_refuse(a, "one register for both lanes");
  for (uint32_t i = 0; i < 2; i++)
    put(a, i, lane_of(a->g, get(a, 2), (uint32_t)number_at(a, 4 - i), 32));
}

static void to_two_lanes(Act *a) {
  for (uint32_t i = 0; i < 2; i++)
    put(a, 0, with_bits(a->g, get(a, 0), 32 * (uint32_t)number_at(a, 5 - i), get(a, 2 + i)));
}

// No predicate applies to these.
static const Row lane_rows[] = {
    {ROW("MVE_V{LD,ST}{2,4}{0,1,2,3}_{8,16,32}{_wb,}", interleave, 0)},
    {ROW("{MVE_VMOV_from_lane_,VGETLNi}{32,s16,u16,s8,u8}", from_lane, 0)},
    {ROW("{MVE_VMOV_to_lane_,VSETLNi}{32,16,8}", to_lane, 0)},
    {ROW("MVE_VMOV_rr_q", from_two_lanes, 0)},
    {ROW("MVE_VMOV_q_rr", to_two_lanes, 0)},
};

const RowFamily thumb_lane_rows = {"Armv8-M Architecture Reference Manual, C2.4: lanes", lane_rows,
                                   COUNT_OF(lane_rows)};
