// Globals: their addresses, and the contents of those that are constant.
#include "model/memory/world.h"

void place_global(Machine *before, ObjectPlace place) {
  PUSH(before->arena, world_of(before)->merged, place);
}

static Object *new_global(Machine *m, const char *label, uint32_t width) {
  const MemoryWorld *world = world_of(m);
  const char *name = label + 1;
  Object object = {OBJECT_GLOBAL, label, .align = {1, 1}, .on_side = {true, true}};
  for (int side = 0; side < 2 && world->functions[side]; side++) {
    const Function *function = world->functions[world->functions[side]->is_assembly ? 0 : side];
    object.data[side] = function->is_assembly ? NULL : function_global(function, name);
  }
  const Global *data = object.data[0] ? object.data[0] : object.data[1];
  if (data && !data->is_function && !data->alias) {
    object.size = data->size;
    object.align[0] = object.align[1] = data->align ? data->align : 1;
  }
  if (object.data[0] && !object.data[0]->alias)
    object.origin =
        world->origins[0].first_global + (uint32_t)(data - world->functions[0]->globals.items);
  EACH (place, world->merged)
    if (!strcmp(place->name, name) && term_width(m->g, place->address) == width)
      object.pointer = place->address;
  object.is_placed = object.pointer;
  if (!object.is_placed)
    object.pointer = term_leaf(m->g, ROLE_INPUT, label, width);
  return object_add(m, object, data ? data->address_space : 0);
}

// A pass may know of more alignment than we do, or have raised it. Assembly says what it is.
static void doubt_address(Machine *m, const Object *object) {
  enum { USUAL_ALIGN = 16, PAGE = 4096 };
  Graph *g = m->g;
  const Global *data = object->data[0];
  uint64_t align = world_of(m)->has_code ? 1 : object->size ? USUAL_ALIGN : PAGE;
  Term odd = is_misaligned(g, object->pointer, align);
  if (!data || !(data->address_space || data->may_be_null))
    odd = t_or(g, odd, t_is_zero(g, object->pointer));
  if (!object->is_placed)
    PUSH(m->arena, m->doubts, {odd, "the address of a global"});
}

Term global_address(Machine *m, const char *name, uint32_t width) {
  const char *label = arena_printf(m->arena, "@%s", name);
  Object *object = object_named(m, label, width);
  object = object ? object : new_global(m, label, width);
  const Global *own = m->function->is_assembly ? NULL : object->data[side_index(m)];
  if (own && !own->alias)
    object_has_origin(m, object,
                      origins_in(m)->first_global + (uint32_t)(own - m->function->globals.items));
  uint32_t known = m->inputs.count;
  Term address = object_input(m, object);
  if (m->inputs.count > known)
    doubt_address(m, object);
  return address;
}

// Only plain addresses are worked out. The rest stay whatever memory holds, on both sides.
static Term fixup_byte(Machine *m, const Fixup *fixup, uint64_t at) {
  uint32_t width = 8 * fixup->size;
  if (fixup->minus || fixup->shift || (fixup->relocation && *fixup->relocation))
    return 0;
  Term value = t_add_const(m->g, global_address(m, fixup->symbol, width), fixup->addend);
  uint64_t index = at - fixup->offset;
  return t_extract(m->g, value,
                   8 * (uint32_t)(m->function->big_endian ? fixup->size - 1 - index : index), 8);
}

Term constant_byte(Machine *m, Address address) {
  const Object *object = address.space < PRIVATE_SPACE ? object_around(m, address, 1) : NULL;
  const Global *data = object ? object->data[side_index(m)] : NULL;
  if (!data || !data->constant || !data->defined)
    return 0;
  uint64_t at = address_distance(m->g, address, object->start);
  if (at >= data->size)
    return 0;
  EACH (fixup, data->fixups)
    if (at - fixup->offset < fixup->size)
      return 8 * fixup->size == term_width(m->g, object->pointer) ? fixup_byte(m, fixup, at) : 0;
  uint8_t known = data->bytes ? data->bytes[at] : 0;
  if (data->unknown && data->unknown[at] && !world_of(m)->has_code)
    return 0;
  return t_const(m->g, 8, known);
}
