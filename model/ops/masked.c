// Vector operations under a mask: loads, stores, and the mask of a vectorised loop's trip.
#include "model/ops/load_store.h"

static bool mask_fits(Step *s, Type data, Value mask) {
  if (s->instruction->memory.count != 1 || data.bits % 8 || mask.type.bits != 1 ||
      mask.count != type_elements(data))
    machine_fail(s->m, "%s of %s", s->operation->opcode, type_name(s->m->arena, data));
  else
    machine_require(s->m, value_whole(s->g, mask).poison, "a mask that is poison");
  return !s->m->failure;
}

// Where the elements lie: one after another, at a pointer each, or the enabled ones side by side.
enum { CONSECUTIVE, SCATTERED, PACKED };

// The stated alignment is that of element 0, whether or not it is enabled.
static void check_alignment(Step *s, Value pointer, Value mask) {
  Graph *g = s->g;
  uint64_t align = s->instruction->memory.items[0].align;
  if (align < 2 || parameter(s) == SCATTERED)
    return;
  Term low = t_zext(g, pointer.at[0].bits, (uint32_t)__builtin_ctzll(align));
  Term fine = t_or(g, t_is_zero(g, low), t_is_zero(g, value_whole(g, mask).bits));
  machine_undefined(s->m, t_not(g, fine), "misaligned access");
}

typedef struct {
  Value pointer;
  MemoryOperand access;
} ElementAccess;

static ElementAccess element_access(Step *s, Value pointer, Value mask, uint32_t lane) {
  Graph *g = s->g;
  pointer.type.lanes = 0;
  ElementAccess element = {value_new(g, pointer.type), s->instruction->memory.items[0]};
  element.access.type.lanes = 0;
  Element *address = element.pointer.at;
  *address = pointer.at[parameter(s) == SCATTERED ? lane : 0];
  if (parameter(s) == SCATTERED)
    return element;
  uint64_t size = element.access.type.bits / 8;
  if (parameter(s) == CONSECUTIVE)
    address->bits = t_add_const(g, address->bits, (int64_t)(lane * size));
  for (uint32_t i = 0; parameter(s) == PACKED && i < lane; i++)
    address->bits =
        t_ite(g, mask.at[i].bits, t_add_const(g, address->bits, (int64_t)size), address->bits);
  uint64_t either = (parameter(s) == PACKED ? size : lane * size) | element.access.align;
  element.access.align = either & -either;
  return element;
}

static void masked_load(Step *s) {
  Machine *m = s->m;
  Value mask = s->in[1], out = s->out[0];
  if (!mask_fits(s, out.type, mask))
    return;
  check_alignment(s, s->in[0], mask);
  Term path = m->path;
  for (uint32_t i = 0; i < out.count; i++) {
    ElementAccess element = element_access(s, s->in[0], mask, i);
    m->path = t_and(s->g, path, mask.at[i].bits);
    Value loaded = load_value(m, element.pointer, &element.access);
    out.at[i] = element_ite(s->g, mask.at[i].bits, loaded.at[0], s->in[2].at[i]);
  }
  m->path = path;
}

static void masked_store(Step *s) {
  Machine *m = s->m;
  Value data = s->in[0], mask = s->in[2];
  if (!mask_fits(s, data.type, mask))
    return;
  check_alignment(s, s->in[1], mask);
  Term path = m->path;
  for (uint32_t i = 0; i < data.count; i++) {
    ElementAccess element = element_access(s, s->in[1], mask, i);
    m->path = t_and(s->g, path, mask.at[i].bits);
    store_value(m, element.pointer, &element.access, value_scalar(s->g, data.at[i]));
  }
  m->path = path;
}

// Each enabled element updates its bucket in turn.
static void histogram(Step *s) {
  Machine *m = s->m;
  const char *name = s->operation->opcode + strlen("llvm.experimental.vector.histogram.");
  const char *opcode = !strcmp(name, "add")    ? "G_ADD"
                       : !strcmp(name, "umin") ? "G_UMIN"
                       : !strcmp(name, "umax") ? "G_UMAX"
                                               : "G_UADDSAT";
  Value mask = s->in[2];
  if (!mask_fits(s, (Type){.bits = s->in[1].type.bits, .lanes = mask.count}, mask))
    return;
  Term path = m->path;
  for (uint32_t i = 0; i < mask.count; i++) {
    ElementAccess element = element_access(s, s->in[0], mask, i);
    m->path = t_and(s->g, path, mask.at[i].bits);
    Value in[] = {load_value(m, element.pointer, &element.access), s->in[1]};
    store_value(m, element.pointer, &element.access,
                operation_call(m, opcode, 0, in[1].type, in, 2));
  }
  m->path = path;
}

// Element i is base + i < count, without wrapping. A count of zero enables nothing.
static Term active_lane(Step *s) {
  Graph *g = s->g;
  uint32_t width = term_width(g, s->x[0]);
  if (width != term_width(g, s->x[1])) {
    machine_malformed(s->m, "its types do not fit");
    return 0;
  }
  Term room = t_not(g, t_below(g, t_sub(g, s->x[1], s->x[0]), (uint64_t)s->lane + 1));
  return t_and(g, t_ult(g, s->x[0], s->x[1]), room);
}

static const Operation operations[] = {
    {WHOLE("llvm.masked.load", "a=@ba", masked_load, CONSECUTIVE)},
    {WHOLE("llvm.masked.store", "=a@b", masked_store, CONSECUTIVE)},
    {WHOLE("llvm.masked.expandload", "a=@ba", masked_load, PACKED)},
    {WHOLE("llvm.masked.compressstore", "=a@b", masked_store, PACKED)},
    {WHOLE("llvm.masked.gather", "a=qba", masked_load, SCATTERED)},
    {WHOLE("llvm.masked.scatter", "=aqb", masked_store, SCATTERED)},
    {WHOLE("llvm.experimental.vector.histogram.add", "=pxb", histogram, SCATTERED)},
    {WHOLE("llvm.experimental.vector.histogram.uadd.sat", "=pxb", histogram, SCATTERED)},
    {WHOLE("llvm.experimental.vector.histogram.umin", "=pxb", histogram, SCATTERED)},
    {WHOLE("llvm.experimental.vector.histogram.umax", "=pxb", histogram, SCATTERED)},
    {ELEMENTWISE("llvm.get.active.lane.mask", "b=xx", active_lane, 0)},
};

const Family masked_family = {"masked", NULL, operations, COUNT_OF(operations)};
