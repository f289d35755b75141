#include "model/isa/aarch64/lanes.h"

#include <ctype.h>
#include <stdlib.h>

// The shape that starts at `name`, or none.
static Shape parse_shape(const char *name) {
  char *end;
  if (!name || !isdigit((unsigned char)name[1]))
    return (Shape){0};
  uint32_t count = (uint32_t)strtoul(name + 1, &end, 10);
  return (Shape){count, *end == 'i' || *end == 'f' ? (uint32_t)strtoul(end + 1, NULL, 10) : 0};
}

static Shape shape_or_scalar(Act *a, const char *name, uint32_t scalar) {
  Shape shape = parse_shape(name);
  return shape.count > 1 && shape.bits ? shape : (Shape){1, width_at(a, scalar)};
}

Shape a64_shape(Act *a, uint32_t scalar) {
  return shape_or_scalar(a, strchr(a->instruction->opcode, 'v'), scalar);
}

Value a64_vector(Act *a, uint32_t index, Shape shape) {
  Term whole = get(a, index);
  Value vector = value_new(a->g, (Type){.bits = shape.bits, .lanes = shape.count});
  for (uint32_t i = 0; i < shape.count; i++)
    vector.at[i] = element_of(a->g, lane_of(a->g, whole, i, shape.bits));
  return vector;
}

void a64_put_vector(Act *a, Value vector) { put(a, 0, value_whole(a->g, vector).bits); }

// The shape of the sources that are not WIDE. A narrowing opcode ends with that of its result.
static Shape source_shape(Act *a, int form, uint32_t source) {
  if (!(form & NARROW))
    return a64_shape(a, source);
  Shape result = shape_or_scalar(a, strrchr(a->instruction->opcode, 'v'), 0);
  return (Shape){result.count > 1 ? 64 / result.bits : 1, 2 * result.bits};
}

void a64_each_lane(Act *a, Term (*meaning)(const Lane *)) {
  Graph *g = a->g;
  int form = a->row->parameter;
  bool upper = form & NARROW && width_at(a, 0) == 128;
  uint32_t source = form & TIED || upper ? 2 : 1, operands = operand_total(a) - source;
  Shape shape = source_shape(a, form, source);
  uint32_t first = form & LONG && shape.count * shape.bits == 128 ? shape.count / 2 : 0;
  Lane lane = {a, g, form, .width = form & LONG ? 2 * shape.bits : shape.bits};
  lane.width /= form & NARROW ? 2 : 1;
  Term x = get(a, source), y = 0, result = upper ? t_zext(g, get(a, 1), 64) : 0;
  if (operands > 2)
    lane.y = lane_of(g, get(a, source + 1), (uint32_t)number_at(a, source + 2), shape.bits);
  else if (operands > 1 && is_register(a, source + 1))
    y = get(a, source + 1);
  else if (operands > 1)
    lane.y = t_signed(g, shape.bits, number_at(a, source + 1));
  for (uint32_t i = first; i < shape.count && !a->m->failure; i++) {
    lane.old = form & TIED ? lane_of(g, get(a, 1), i - first, lane.width) : 0;
    lane.x = form & WIDE ? lane_of(g, x, i - first, lane.width) : lane_of(g, x, i, shape.bits);
    lane.y = y ? lane_of(g, y, i, shape.bits) : lane.y;
    result = t_concat(g, meaning(&lane), result);
  }
  if (!a->m->failure)
    put(a, 0, result);
}

void a64_each_pair(Act *a, Term (*meaning)(const Lane *)) {
  Graph *g = a->g;
  int form = a->row->parameter;
  Shape shape = a64_shape(a, 1);
  Lane lane = {a, g, form, .width = form & LONG ? 2 * shape.bits : shape.bits};
  Term result = 0;
  for (uint32_t source = form & TIED ? 2 : 1; source < operand_total(a); source++)
    for (uint32_t i = 0; i < shape.count / 2; i++) {
      lane.old = form & TIED ? lane_of(g, get(a, 1), i, lane.width) : 0;
      lane.x = lane_of(g, get(a, source), 2 * i, shape.bits);
      lane.y = lane_of(g, get(a, source), 2 * i + 1, shape.bits);
      result = t_concat(g, meaning(&lane), result);
    }
  if (!a->m->failure)
    put(a, 0, result);
}
