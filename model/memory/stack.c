// Stack objects: which of the two sides correspond, whether they are private, and their lifetimes.
#include "model/memory/layers.h"
#include "model/state/events.h"

#include <inttypes.h>

void place_stack_object(Machine *before, uint32_t index, ObjectPlace place) {
  world_of(before)->places[index] = place;
}

static const Origin *origin_of_slot(const MemoryWorld *world, unsigned side, uint32_t index) {
  return &world->origins[side].all.items[world->origins[side].first_slot + index];
}

// The reader numbers the allocas of IR in order. If a pass has added or removed some, those that
// escape are taken to keep their order.
static int64_t twin_in_ir(const MemoryWorld *world, unsigned side, uint32_t index) {
  uint32_t others = world->functions[!side]->stack.count, rank = 0;
  if (others == world->functions[side]->stack.count)
    return index;
  for (uint32_t i = 0; i < index; i++)
    rank += !is_confined(origin_of_slot(world, side, i));
  for (uint32_t i = 0; i < others && !is_confined(origin_of_slot(world, side, index)); i++)
    if (!is_confined(origin_of_slot(world, !side, i)) && !rank--)
      return i;
  return -1;
}

// The index of the same object in the other function, or -1.
static int64_t twin_of(const MemoryWorld *world, unsigned side, uint32_t index) {
  const Function *own = world->functions[side], *other = world->functions[!side];
  int64_t twin = -1;
  if (!other || other->is_assembly)
    return twin;
  if (own->is_ir && other->is_ir)
    twin = twin_in_ir(world, side, index);
  else
    EACH (slot, other->stack)
      if (!strcmp(slot->name, own->stack.items[index].name))
        twin = slot - other->stack.items;
  bool is_unseen = twin >= 0 && is_confined(origin_of_slot(world, side, index)) &&
                   is_confined(origin_of_slot(world, !side, (uint32_t)twin));
  return is_unseen && other->stack.items[twin].size != own->stack.items[index].size ? -1 : twin;
}

// Fixed slots are arguments on the stack. llc renumbers them, so only their offsets count.
static Term fixed_address(Machine *m, const StackObject *slot, uint32_t width) {
  Graph *g = m->g;
  Term base = machine_input(m, "%fixed-stack", width);
  // The combiners know how the stack is aligned, which the slot need not state.
  machine_doubt(m, is_misaligned(g, base, 16), "the alignment of the stack");
  return t_add_const(g, base, slot->offset);
}

// `indexes` has the object's on each side, or -1.
static Object described(Machine *m, const int64_t indexes[2], const char *name, uint32_t width) {
  const MemoryWorld *world = world_of(m);
  Object object = {OBJECT_STACK, name, .is_private = true};
  for (unsigned side = 0; side < 2; side++) {
    if (indexes[side] < 0)
      continue;
    const StackObject *slot = &world->functions[side]->stack.items[indexes[side]];
    const Origin *origin = origin_of_slot(world, side, (uint32_t)indexes[side]);
    if (object.on_side[0] && slot->size != object.size)
      machine_fail(m, "a stack slot that changes its size");
    object.on_side[side] = true;
    object.size = slot->size;
    object.align[side] = slot->align ? slot->align : 1;
    object.is_compared |= origin->is_compared;
    object.has_lifetime[side] = origin->has_lifetime && !world->has_code;
    object.may_be_lost = !object.on_side[0] && !is_confined(origin);
    object.is_private &= is_confined(origin) || object.may_be_lost;
  }
  ObjectPlace place = object.on_side[0] ? world->places[indexes[0]] : (ObjectPlace){0};
  object.origin = object.on_side[0] ? world->origins[0].first_slot + (uint32_t)indexes[0] : 0;
  object.is_placed = place.address || !object.on_side[0];
  object.is_private &= !place.address;
  object.pointer = place.address
                       ? t_zext(m->g, place.address, width)
                       : term_leaf(m->g, object.on_side[0] ? ROLE_INPUT : ROLE_AFTER, name, width);
  return object;
}

static uint32_t stack_space(const Machine *m) {
  const Instruction *at = m->instruction;
  bool defines = at && at->defs.count && at->defs.items[0].kind == OPERAND_VIRTUAL;
  return defines ? m->function->registers.items[at->defs.items[0].index].type.address_space : 0;
}

static void check_twin(Machine *m, const Object *object) {
  Graph *g = m->g;
  const Function *other = m->counterpart;
  bool has_twin = object->on_side[0] && object->on_side[1];
  if (m->side == ROLE_AFTER && has_twin && !object->is_private &&
      object->align[1] < object->align[0])
    machine_undefined(m, t_bool(g, true), "a stack slot with less alignment than before gives it");
  if (!other || object->is_placed == object->on_side[0])
    return;
  bool is_seen = !object->is_private || object->is_compared || object->may_be_lost;
  if (is_seen &&
      (other->is_assembly || (other->is_ir && other->stack.count != m->function->stack.count)))
    PUSH(m->arena, m->doubts, {t_bool(g, true), "the place of a stack object"});
}

// The pass may raise a slot's alignment, so both sides have the address that `after` gives it.
Term stack_address(Machine *m, uint32_t index, uint32_t width) {
  const MemoryWorld *world = world_of(m);
  const StackObject *slot = &m->function->stack.items[index];
  if (slot->fixed)
    return fixed_address(m, slot, width);
  if (width <= 64 && slot->size >> (width - 1))
    machine_fail(m, "a stack object that takes half of the address space");
  unsigned side = side_index(m);
  int64_t indexes[2];
  indexes[side] = index;
  indexes[!side] = twin_of(world, side, index);
  const char *name = indexes[0] >= 0 ? world->functions[0]->stack.items[indexes[0]].name
                                     : arena_printf(m->arena, "after.%s", slot->name);
  Object *object = object_named(m, name, width);
  object = object ? object : object_add(m, described(m, indexes, name, width), stack_space(m));
  object_has_origin(m, object, origins_in(m)->first_slot + index);
  check_twin(m, object);
  if (m->function->is_ir && !world->has_code && !object->is_private)
    memory_discard(m, object->start, object->size);
  return object_input(m, object);
}

// A private byte that says whether the object is dead, as it is at first.
static Address flag_of(Machine *m, const Object *object) {
  const char *name = arena_printf(m->arena, "%s.is-dead", object->name);
  Term none = t_zero(m->g, 8);
  Object *flag = object_named(m, name, 8);
  flag = flag ? flag
              : object_add(m,
                           (Object){OBJECT_FLAG, name, none, .size = 1, .is_private = true,
                                    .contents = t_const(m->g, 8, 1)},
                           0);
  return flag->start;
}

Term object_is_dead(Machine *m, const Memory *memory, const Object *object) {
  if (!object->has_lifetime[side_index(m)])
    return t_bool(m->g, false);
  return t_zext(m->g, memory_read(m, memory, flag_of(m, object), m->path).bits, 1);
}

static bool has_stores_to(Machine *m, const Object *object) {
  Graph *g = m->g;
  Visits visits = visible_layers(m, layers_of(m->memory, 0), t_bool(g, true));
  uint64_t first = address_place(g, object->start);
  EACH (visit, visits) {
    const Layer *layer = visit->layer;
    if (layer->kind != LAYER_UNDEFINED && layer->length && same_base(layer->target, object->start))
      return true;
    for (const Parcel *p = layer->parcels; p && p < layer->parcels + layer->count; p++)
      if (alias_of(m, p->alias).origin == object->origin ||
          (p->base == object->start.base &&
           bytes_without(m->arena, &world_of(m)->nodes, p->bits, first, first + object->size - 1) !=
               p->bits))
        return true;
  }
  return false;
}

// Machine code has no markers. There they only let it drop the last stores to an object.
void mark_lifetime(Machine *m, bool starts) {
  Graph *g = m->g;
  const Object *known = object_with_origin(m, marked_origin(origins_in(m), m->instruction));
  if (!known || !known->size)
    return;
  Object object = *known;
  MemoryWorld *world = world_of(m);
  if (world->has_code) {
    if (world->places[object.origin - world->origins[0].first_slot].shares_space)
      PUSH(m->arena, world->markers, {object.origin, starts});
    if (object.is_private ? starts : !starts && has_stores_to(m, &object))
      memory_discard(m, object.start, object.size);
    return;
  }
  if (starts)
    memory_discard(m, object.start, object.size);
  else
    memory_fill(m, object.start, t_const(g, term_width(g, object.start.term), object.size),
                (Element){t_zero(g, 8), t_bool(g, true)});
  Element dead = element_of(g, t_const(g, 8, !starts));
  if (object.has_lifetime[side_index(m)])
    memory_store(m, flag_of(m, &object), &dead, 1);
}

// Beside IR it is an effect, so that both sides make the same ones. Machine code has to make room.
Term stack_allocate(Machine *m, Term size, uint64_t align) {
  Graph *g = m->g;
  uint32_t width = term_width(g, size), number = m->allocations.count + 1;
  const char *name = arena_printf(m->arena, "&alloca%u", number);
  bool has_code = world_of(m)->has_code;
  Allocation made = {m->path,
                     memory_era(g, m->memory),
                     has_code ? term_leaf(g, ROLE_AFTER, name, width)
                              : machine_input(m, name, width),
                     size,
                     align,
                     memory_depth(g, m->memory),
                     t_const(g, DEPTH_WIDTH, number)};
  machine_undefined(m, t_not(g, t_is_zero(g, t_extract(g, size, width - 2, 2))),
                    "an alloca that no stack has room for");
  if (!has_code) {
    event_effect(m, arena_printf(m->arena, "alloca aligned to %" PRIu64, align), 0,
                 value_of(g, size), false);
    machine_doubt(m, t_bool(g, true), "a dynamic alloca");
  }
  PUSH(m->arena, m->allocations, made);
  memory_set_depth(m, made.depth);
  return made.pointer;
}
