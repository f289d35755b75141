// LD1 to LD4 and ST1 to ST4, which move vectors element by element.
#include "model/isa/aarch64/lanes.h"

#define ARRANGEMENTS "v{8b,4h,2s,1d,16b,8h,4s,2d}"

static bool is_load(const Act *a) { return a->instruction->opcode[0] == 'L'; }
// A form with writeback has the new base as operand 0.
static uint32_t list_operand(const Act *a) {
  return strstr(a->instruction->opcode, "_POST") != NULL;
}

static Shape arrangement(const Act *a, uint32_t part) {
  uint32_t bits = 8U << chosen(a, part) % 4;
  return (Shape){(chosen(a, part) < 4 ? 64 : 128) / bits, bits};
}

static Term load_element(Act *a, Term address, uint32_t size) {
  return load_as(a, address, size, a64_manner(a, size));
}

static void store_element(Act *a, Term address, Term value) {
  store_as(a, address, value, a64_manner(a, term_width(a->g, value) / 8));
}

// The zero register stands for the number of bytes moved.
static void write_back(Act *a, uint32_t base, Term address, uint32_t bytes) {
  if (list_operand(a))
    put(a, 0,
        t_add(a->g, address,
              field_at(a, base + 1).is_zero ? t_const(a->g, 64, bytes) : get(a, base + 1)));
}

static void whole_registers(Act *a) {
  Graph *g = a->g;
  Shape shape = arrangement(a, 3);
  uint32_t list = list_operand(a), count = member_count(a, list), size = shape.bits / 8;
  bool interleaved = !matched(a, 1, "1");
  Term address = a64_base(a, list + 1);
  for (uint32_t r = 0; r < count; r++) {
    Term vector = is_load(a) ? 0 : get_field(a, member_at(a, list, r));
    for (uint32_t i = 0; i < shape.count; i++) {
      Term at = t_add_const(g, address, size * (interleaved ? i * count + r : r * shape.count + i));
      if (is_load(a))
        vector = t_concat(g, load_element(a, at, size), vector);
      else
        store_element(a, at, lane_of(g, vector, i, shape.bits));
    }
    if (is_load(a))
      put_field(a, member_at(a, list, r), vector);
  }
  write_back(a, list + 1, address, count * shape.count * size);
}

static void one_lane(Act *a) {
  Graph *g = a->g;
  uint32_t list = list_operand(a), count = member_count(a, list), bits = matched_number(a, 2);
  uint32_t base = list + 2 + is_load(a), lane = (uint32_t)number_at(a, base - 1);
  Term address = a64_base(a, base);
  for (uint32_t r = 0; r < count; r++) {
    Term at = t_add_const(g, address, r * bits / 8);
    Term vector = get_field(a, member_at(a, base - 2, r));
    if (is_load(a))
      put_field(a, member_at(a, list, r),
                with_bits(g, vector, lane * bits, load_element(a, at, bits / 8)));
    else
      store_element(a, at, lane_of(g, vector, lane, bits));
  }
  write_back(a, base, address, count * bits / 8);
}

static void replicate(Act *a) {
  Shape shape = arrangement(a, 1);
  uint32_t list = list_operand(a), count = member_count(a, list), size = shape.bits / 8;
  Term address = a64_base(a, list + 1);
  for (uint32_t r = 0; r < count; r++)
    put_field(
        a, member_at(a, list, r),
        arm_repeat(a->g, load_element(a, t_add_const(a->g, address, r * size), size), shape.count));
  write_back(a, list + 1, address, count * size);
}

static const Row rows[] = {
    {ROW("{LD,ST}{1,2,3,4}{One,Two,Three,Four}" ARRANGEMENTS "{_POST,}", whole_registers, 0)},
    {ROW("{LD,ST}{1,2,3,4}i{8,16,32,64}{_POST,}", one_lane, 0)},
    {ROW("LD{1,2,3,4}R" ARRANGEMENTS "{_POST,}", replicate, 0)},
};

const RowFamily a64_structure_rows = {"Arm Architecture Reference Manual, C7.2", rows,
                                      COUNT_OF(rows)};
