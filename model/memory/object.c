#include "model/memory/access.h"
#include "model/memory/layers.h"

#include <assert.h>

// Returns whether it has `inbounds`.
static bool survey(MemoryWorld *world, const Function *function) {
  uint32_t flags = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      flags |= instruction->flags;
      EACH (access, instruction->memory)
        world->spaces |= access->address_space < 32 ? UINT32_C(1) << access->address_space : 0;
    }
  return flags & FLAG_INBOUNDS;
}

MemoryWorld *world_of(const Machine *m) {
  if (m->world->memory)
    return m->world->memory;
  MemoryWorld *world = m->world->memory = NEW(m->arena, MemoryWorld, 1);
  const Function *before = m->reference ? m->reference->function : m->function;
  const Function *after = m->reference ? m->function : m->counterpart;
  assert(before);
  world->functions[0] = before;
  world->functions[1] = after;
  world->has_code = before->is_assembly || (after && after->is_assembly);
  bool has_inbounds[2] = {false};
  for (int side = 0; side < 2 && world->functions[side]; side++) {
    world->origins[side] = origins_of(m->arena, world->functions[side], world->has_code);
    has_inbounds[side] = survey(world, world->functions[side]);
  }
  world->has_bounds = !world->has_code && (has_inbounds[1] || (before->is_ir && has_inbounds[0]));
  world->places = NEW(m->arena, ObjectPlace, before->stack.count);
  for (int side = 0; side < 2; side++)
    while (world->by_origin[side].count < world->origins[side].all.count)
      PUSH(m->arena, world->by_origin[side], 0);
  return world;
}

const Origins *origins_in(const Machine *m) { return &world_of(m)->origins[side_index(m)]; }

bool space_is_accessed(const Machine *m, uint32_t space) {
  return world_of(m)->spaces >> space & 1;
}

Address shared_address(Machine *m, uint32_t space, Term pointer) {
  const Target *target = m->setting->target;
  if (target && target->memory_of)
    space = target->memory_of(m, space, &pointer);
  return address_of(m->g, space, pointer);
}

Object *object_named(const Machine *m, const char *name, uint32_t width) {
  EACH (object, world_of(m)->objects)
    if (!strcmp(object->name, name) && term_width(m->g, object->pointer) == width)
      return object;
  return NULL;
}

Object *object_add(Machine *m, Object object, uint32_t space) {
  MemoryWorld *world = world_of(m);
  Term zero = t_zero(m->g, term_width(m->g, object.pointer));
  object.start = object.is_private ? address_of(m->g, PRIVATE_SPACE + world->objects.count, zero)
                                   : shared_address(m, space, object.pointer);
  world->has_private |= object.is_private;
  PUSH(m->arena, world->objects, object);
  return &world->objects.items[world->objects.count - 1];
}

void object_has_origin(const Machine *m, const Object *object, uint32_t origin) {
  MemoryWorld *world = world_of(m);
  world->by_origin[side_index(m)].items[origin] = (uint32_t)(object - world->objects.items) + 1;
}

const Object *object_with_origin(const Machine *m, uint32_t origin) {
  const MemoryWorld *world = world_of(m);
  uint32_t number = world->by_origin[side_index(m)].items[origin];
  return number ? &world->objects.items[number - 1] : NULL;
}

const Object *object_around(const Machine *m, Address address, uint64_t size) {
  EACH (object, world_of(m)->objects)
    if (!object->is_private && address_within(m->g, address, size, object->start, object->size))
      return object;
  return NULL;
}

Term object_input(Machine *m, const Object *object) {
  Graph *g = m->g;
  uint32_t known = m->inputs.count;
  if (object->is_placed)
    return object->pointer;
  machine_input(m, object->name, term_width(g, object->pointer));
  const Global *data = object->data[0] ? object->data[0] : object->data[1];
  if (m->inputs.count == known || (object->is_private && !object->is_compared))
    return object->pointer;
  uint64_t align = object->align[object->align[1] > object->align[0] && !data];
  Term wrong = is_misaligned(g, object->pointer, align);
  if (object->size)
    wrong = t_or(g, wrong, range_wraps(g, object->pointer, t_const(g, 64, object->size + 1)));
  m->possible = t_and(g, m->possible, t_not(g, wrong));
  return object->pointer;
}

// The IR has an origin of its own for a byval argument.
void add_own_object(Machine *m, const char *name, Term address, uint64_t size, uint32_t space) {
  MemoryWorld *world = world_of(m);
  Object object = {
      OBJECT_STACK,     name, address, .size = size, .align = {1, 1}, .on_side = {true, true},
      .is_placed = true};
  if (m->side == ROLE_BEFORE) {
    object.origin = world->origins[0].all.count;
    PUSH(m->arena, world->origins[0].all, {FROM_ALLOCATION, .escapes = true, .is_captured = true});
    PUSH(m->arena, world->by_origin[0], 0);
  }
  object_add(m, object, space);
}

Term pool_address(Machine *m, uint32_t index, uint32_t width) {
  Graph *g = m->g;
  PoolConstant constant = m->function->pool.items[index];
  if (!constant.value.width) {
    machine_fail(m, "a pool constant of this kind");
    return t_zero(g, width);
  }
  const char *name =
      arena_printf(m->arena, "%s.%%const.%u", m->reference ? "after" : "before", index);
  Object *object = object_named(m, name, width);
  if (!object)
    object = object_add(m,
                        (Object){OBJECT_POOL, name, term_leaf(g, m->side, name, width),
                                 .size = (constant.value.width + 7) / 8,
                                 .align = {constant.align, constant.align}, .is_private = true,
                                 .may_be_lost = true, .contents = term_constant(g, constant.value)},
                        0);
  object->on_side[side_index(m)] = true;
  return object->pointer;
}

Term constant_address(Machine *m, const char *name, uint32_t width, Term contents, uint64_t align) {
  Graph *g = m->g;
  Object *object = object_named(m, name, width);
  if (!object)
    object = object_add(m,
                        (Object){OBJECT_POOL, name, term_leaf(g, ROLE_INPUT, name, width),
                                 .size = term_width(g, contents) / 8, .align = {align, align},
                                 .is_private = true, .is_compared = true, .may_be_lost = true,
                                 .contents = contents},
                        0);
  object->on_side[side_index(m)] = true;
  m->possible = t_and(g, m->possible, t_not(g, t_is_zero(g, object->pointer)));
  return object_input(m, object);
}

bool points_into_pool(const Machine *m, Term pointer) {
  Term base = address_of(m->g, 0, pointer).base;
  EACH (object, world_of(m)->objects)
    if (object->kind == OBJECT_POOL && object->pointer == base)
      return true;
  return false;
}

Term in_own_object(Machine *m, Address byte) {
  Graph *g = m->g;
  Term inside = t_bool(g, false);
  EACH (object, world_of(m)->objects)
    if (object->kind == OBJECT_STACK && object->start.space == byte.space)
      inside = t_or(g, inside,
                    t_below(g, t_sub(g, address_plain(g, byte), address_plain(g, object->start)),
                            object->size));
  return inside;
}

// An access that reaches an object lies within it, and so does the pointer that it is an offset
// from.
static Term strays_into(Graph *g, const Access *access, const Object *object) {
  Term start = address_plain(g, object->start), address = access->address.term;
  Term size = t_const(g, term_width(g, address), object->size);
  Term ends[] = {address, t_add_const(g, t_add(g, address, access->length), -1),
                 access->address.base ?: address};
  Term is_within = t_bool(g, true);
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    is_within = t_and(g, is_within, t_ult(g, t_sub(g, ends[i], start), size));
  return t_and(g, t_and(g, access->guard, ranges_overlap(g, address, access->length, start, size)),
               t_not(g, is_within));
}

static void doubt_strays(Machine *m, Caveats *doubts, ObjectKind kind, const char *cause) {
  enum { MAX_PAIRS = 256 };
  uint32_t pairs = 0;
  EACH (object, world_of(m)->objects)
    EACH (access, m->accesses)
      if (object->kind == kind && object->size && !object->is_private &&
          access->address.space == object->start.space &&
          !same_base(access->address, object->start) &&
          (kind == OBJECT_GLOBAL || alias_of(m, access->alias).origin == ORIGIN_OUTSIDE) &&
          term_width(m->g, access->address.term) == term_width(m->g, object->start.term) &&
          pairs++ < MAX_PAIRS)
        PUSH(m->arena, *doubts, {strays_into(m->g, access, object), cause});
}

// A choice of pointers reaches a stack object only where it has chosen one that moves with that.
static void doubt_other_choices(Machine *m, Caveats *doubts) {
  enum { MAX_PAIRS = 256, MOVE = 1 << 12 };
  Graph *g = m->g;
  uint32_t pairs = 0;
  EACH (object, world_of(m)->objects)
    EACH (access, m->accesses) {
      Term base = object->start.base, address = access->address.term, moved = address;
      if (object->kind != OBJECT_STACK || !object->size || object->is_private || !base ||
          access->address.space != object->start.space ||
          alias_of(m, access->alias).origin != ORIGIN_MIXED ||
          term_width(g, address) != term_width(g, base) || pairs++ >= MAX_PAIRS)
        continue;
      term_substitute(g, &moved, 1, &base, &(Term){t_add_const(g, base, MOVE)}, 1);
      Term reaches = ranges_overlap(g, address, access->length, address_plain(g, object->start),
                                    t_const(g, term_width(g, base), object->size));
      PUSH(m->arena, *doubts,
           {t_and(g, t_and(g, access->guard, reaches), t_eq(g, moved, address)),
            "a pointer from elsewhere to a stack object"});
    }
}

// A compiler knows that objects are apart, and the model only that accesses to them are.
void doubt_objects(Machine *m, Caveats *doubts) {
  enum { MAX_PAIRS = 1024 };
  Graph *g = m->g;
  const MemoryWorld *world = world_of(m);
  uint32_t pairs = 0;
  if (world->has_code) {
    doubt_strays(m, doubts, OBJECT_GLOBAL, "an access that strays into a global");
    doubt_strays(m, doubts, OBJECT_STACK, "an access that strays into a stack object");
    doubt_other_choices(m, doubts);
  }
  EACH (a, world->objects)
    for (const Object *b = world->objects.items; b < a && pairs < MAX_PAIRS; b++) {
      uint32_t width = term_width(g, a->pointer);
      if ((a->is_private && !a->is_compared) || (b->is_private && !b->is_compared) ||
          term_width(g, b->pointer) != width || same_base(a->start, b->start))
        continue;
      pairs++;
      PUSH(m->arena, *doubts,
           {ranges_overlap(g, a->pointer, t_const(g, width, a->size + !a->size), b->pointer,
                           t_const(g, width, b->size + !b->size)),
            "objects that overlap"});
    }
}
