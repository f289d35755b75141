// Advanced SIMD logic, immediates, and moves of elements within and between registers.
#include "model/isa/aarch64/lanes.h"
#include "model/ops/neon.h"
#include "model/term/pieces.h"

static void logic(Act *a) {
  Term y = chosen(a, 0) ? t_not(a->g, get(a, 2)) : get(a, 2);
  put(a, 0, t_binary(a->g, (CoreOp)a->row->parameter, get(a, 1), y));
}

static void invert(Act *a) { put(a, 0, t_not(a->g, get(a, 1))); }

// Where the mask comes from a comparison, this is a select.
static Term select_bits(Graph *g, Term mask, Term x, Term y) {
  Term result = 0;
  for (uint32_t top = term_width(g, mask); top;) {
    Term piece = top_piece(g, t_zext(g, mask, top)), bit = repeated_bit(g, piece);
    uint32_t width = term_width(g, piece);
    top -= width;
    Term ones = t_extract(g, x, top, width), zeros = t_extract(g, y, top, width);
    result = t_concat(g, result,
                      bit ? t_ite(g, bit, ones, zeros)
                          : t_or(g, t_and(g, piece, ones), t_and(g, t_not(g, piece), zeros)));
  }
  return result;
}

static void bitwise_select(Act *a) {
  static const uint32_t operands[][3] = {{1, 2, 3}, {3, 2, 1}, {3, 1, 2}};
  const uint32_t *order = operands[chosen(a, 0)];
  put(a, 0, select_bits(a->g, get(a, order[0]), get(a, order[1]), get(a, order[2])));
}

static void three_way_logic(Act *a) {
  Graph *g = a->g;
  Term x = get(a, 1), y = get(a, 2), z = get(a, 3);
  put(a, 0, chosen(a, 0) ? t_xor(g, x, t_and(g, y, t_not(g, z))) : t_xor(g, t_xor(g, x, y), z));
}

static Term rotate_words(Graph *g, Term x, uint32_t right) {
  Term low = lane_of(g, x, 0, 64), high = lane_of(g, x, 1, 64);
  return t_concat(g, t_extract(g, t_concat(g, high, high), right, 64),
                  t_extract(g, t_concat(g, low, low), right, 64));
}

static void rotate_then_xor(Act *a) {
  put(a, 0, t_xor(a->g, get(a, 1), rotate_words(a->g, get(a, 2), 63)));
}

static void xor_then_rotate(Act *a) {
  put(a, 0, rotate_words(a->g, t_xor(a->g, get(a, 1), get(a, 2)), (uint32_t)number_at(a, 3)));
}

// The shift's code is above 255 where ones are shifted in.
static Term shifted_immediate(Act *a, uint32_t index) {
  uint64_t code = (uint64_t)number_at(a, index + 1), shift = code & 31;
  uint64_t value = (uint64_t)number_at(a, index) << shift | (code >> 8 ? (1U << shift) - 1 : 0);
  return arm_repeat(a->g, t_const(a->g, matched(a, 2, "i16") ? 16 : 32, value),
                    matched_number(a, 1));
}

static void move_immediate(Act *a) {
  Term value = shifted_immediate(a, 1);
  put(a, 0, matched(a, 0, "MVNI") ? t_not(a->g, value) : value);
}

static void logic_with_immediate(Act *a) {
  Graph *g = a->g;
  Term value = shifted_immediate(a, 2), old = t_zext(g, get(a, 1), term_width(g, value));
  put(a, 0, matched(a, 0, "ORR") ? t_or(g, old, value) : t_and(g, old, t_not(g, value)));
}

static void move_byte(Act *a) {
  put(a, 0, arm_repeat(a->g, t_const(a->g, 8, (uint64_t)number_at(a, 1)), matched_number(a, 0)));
}

static void move_byte_mask(Act *a) {
  uint64_t value = 0;
  for (uint32_t i = 0; i < 8; i++)
    value |= (number_at(a, 1) >> i & 1 ? UINT64_C(0xff) : 0) << 8 * i;
  put(a, 0, arm_repeat(a->g, t_const(a->g, 64, value), 1 + chosen(a, 0)));
}

static void move_float_immediate(Act *a) {
  Shape shape = a64_shape(a, 0);
  put(a, 0, arm_repeat(a->g, arm_float_immediate(a->g, shape.bits, number_at(a, 1)), shape.count));
}

static void move_register(Act *a) {
  put(a, 0, t_zext(a->g, get(a, 1), MIN(width_at(a, 0), width_at(a, 1))));
}

static void move_to_upper_half(Act *a) { put(a, 0, with_bits(a->g, get(a, 0), 64, get(a, 1))); }
static void move_from_upper_half(Act *a) { put(a, 0, lane_of(a->g, get(a, 1), 1, 64)); }

// An element of a vector if an index follows the register, else the register's low bits.
static Term element_at(Act *a, uint32_t index, uint32_t bits) {
  uint32_t lane = operand_total(a) > index + 1 ? (uint32_t)number_at(a, index + 1) : 0;
  return lane_of(a->g, get(a, index), lane, bits);
}

static void duplicate(Act *a) {
  Shape shape = a64_shape(a, 0);
  put(a, 0, arm_repeat(a->g, element_at(a, 1, shape.bits), shape.count));
}

static void insert(Act *a) {
  uint32_t bits = matched_number(a, 0);
  put(a, 0, with_bits(a->g, get(a, 1), (uint32_t)number_at(a, 2) * bits, element_at(a, 3, bits)));
}

static void move_to_general(Act *a) {
  put(a, 0, extend(a->g, a64_is_signed(a), element_at(a, 1, matched_number(a, 1)), width_at(a, 0)));
}

static void window(Act *a) {
  Term pair = t_concat(a->g, get(a, 2), get(a, 1));
  put(a, 0, t_extract(a->g, pair, 8 * (uint32_t)number_at(a, 3), width_at(a, 0)));
}

static void permute(Act *a) {
  Shape shape = a64_shape(a, 0);
  uint32_t count = shape.count, second = chosen(a, 1);
  Term sources[] = {get(a, 1), get(a, 2)}, result = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t choices[] = {i % 2 * count + second * count / 2 + i / 2, 2 * i + second,
                          i % 2 * count + i / 2 * 2 + second};
    uint32_t from = choices[chosen(a, 0)];
    result = t_concat(a->g, lane_of(a->g, sources[from / count], from % count, shape.bits), result);
  }
  put(a, 0, result);
}

static void reverse(Act *a) {
  Shape shape = a64_shape(a, 0);
  uint32_t last = matched_number(a, 0) / shape.bits - 1;
  Term x = get(a, 1), result = 0;
  for (uint32_t i = 0; i < shape.count; i++)
    result = t_concat(a->g, lane_of(a->g, x, i ^ last, shape.bits), result);
  put(a, 0, result);
}

static void look_up(Act *a) {
  Graph *g = a->g;
  bool keeps = matched(a, 0, "X");
  Shape shape = {matched_number(a, 1), 8};
  Value parts[4], result = a64_vector(a, 2 + keeps, shape);
  uint32_t count = chosen(a, 2) + 1;
  for (uint32_t i = 0; i < count; i++)
    parts[i] = value_cast(g, value_of(g, get_field(a, member_at(a, 1 + keeps, i))),
                          (Type){.bits = 8, .lanes = 16});
  Value table = value_join(g, parts, count);
  for (uint32_t i = 0; i < shape.count; i++)
    result.at[i] = neon_look_up(g, table, result.at[i],
                                element_of(g, keeps ? lane_of(g, get(a, 1), i, 8) : t_zero(g, 8)));
  a64_put_vector(a, result);
}

static const Row rows[] = {
    {ROW("{AND,BIC}v{8,16}i8", logic, T_AND)},
    {ROW("{ORR,ORN}v{8,16}i8", logic, T_OR)},
    {ROW("{EOR}v{8,16}i8", logic, T_XOR)},
    {ROW("NOTv{8,16}i8", invert, 0)},
    {ROW("{BSL,BIT,BIF}v{8,16}i8", bitwise_select, 0)},
    {ROW("{EOR3,BCAX}", three_way_logic, 0)},
    {ROW("RAX1", rotate_then_xor, 0)},
    {ROW("XAR", xor_then_rotate, 0)},
    {ROW("{MOVI,MVNI}v{2,4,8}{i16,i32,s_msl}", move_immediate, 0)},
    {ROW("{ORR,BIC}v{2,4,8}{i16,i32}", logic_with_immediate, 0)},
    {ROW("MOVIv{8,16}b_ns", move_byte, 0)},
    {ROW("MOVI{D,v2d_ns}", move_byte_mask, 0)},
    {ROW("FMOV{Hi,Si,Di,v4f16_ns,v8f16_ns,v2f32_ns,v4f32_ns,v2f64_ns}", move_float_immediate, 0)},
    {ROW("FMOV{H,S,D,WH,XH,WS,XD,HW,HX,SW,DX}r", move_register, 0)},
    {ROW("FMOVXDHighr", move_to_upper_half, 0)},
    {ROW("FMOVDXHighr", move_from_upper_half, 0)},
    {ROW("DUP{i,v}*", duplicate, 0)},
    {ROW("INSvi{8,16,32,64}{gpr,lane}", insert, 0)},
    {ROW("{S,U}MOVvi{8,16,32,64}*", move_to_general, 0)},
    {ROW("EXTv{8,16}i8", window, 0)},
    {ROW("{ZIP,UZP,TRN}{1,2}v*", permute, 0)},
    {ROW("REV{16,32,64}v*", reverse, 0)},
    {ROW("TB{L,X}v{8,16}i8{One,Two,Three,Four}", look_up, 0)},
};

const RowFamily a64_vector_move_rows = {"Arm Architecture Reference Manual, C7.2", rows,
                                        COUNT_OF(rows)};
