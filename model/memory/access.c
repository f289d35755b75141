#include "model/memory/access.h"

#include "model/memory/world.h"
#include "model/state/events.h"

// If `pointer` is a sum that holds the address of a private object, the rest of that sum. Else 0.
static Term offset_in_object(Machine *m, Term pointer, uint32_t *index, unsigned depth) {
  const MemoryWorld *world = world_of(m);
  Node node = term_node(m->g, pointer);
  for (*index = 0; node.op == T_LEAF && *index < world->objects.count; ++*index)
    if (world->objects.items[*index].is_private && world->objects.items[*index].pointer == pointer)
      return t_zero(m->g, node.width);
  for (int side = 0; node.op == T_ADD && depth && side < 2; side++) {
    Term offset = offset_in_object(m, node.arg[side], index, depth - 1);
    if (offset)
      return t_add(m->g, offset, node.arg[!side]);
  }
  return 0;
}

Address address_by_shape(Machine *m, Type type, Term pointer) {
  enum { SUM_DEPTH = 8 };
  uint32_t index;
  Term offset = world_of(m)->has_private ? offset_in_object(m, pointer, &index, SUM_DEPTH) : 0;
  return offset ? address_of(m->g, PRIVATE_SPACE + index, offset)
                : shared_address(m, type.address_space, pointer);
}

static void reject_lost_object(Machine *m, Term pointer) {
  Terms cone = {0};
  EACH (object, world_of(m)->objects) {
    if (!object->may_be_lost || !object->on_side[side_index(m)])
      continue;
    cone = cone.count ? cone : term_cone(m->g, m->arena, &pointer, 1);
    EACH (t, cone)
      if (object->pointer == *t)
        machine_fail(m, "arithmetic on the address of a stack slot or constant");
  }
}

// Machine code has no private objects: its frame is an area.
static Address resolve(Machine *m, Type type, Term pointer, uint32_t origin) {
  const Object *object = object_with_origin(m, origin);
  if (object && object->is_private &&
      term_width(m->g, pointer) == term_width(m->g, object->pointer))
    return address_of(m->g, object->start.space, t_sub(m->g, pointer, object->pointer));
  if (origin >= ORIGIN_ARGUMENT || m->function->is_assembly)
    return shared_address(m, type.address_space, pointer);
  Address address = address_by_shape(m, type, pointer);
  if (address.space < PRIVATE_SPACE)
    reject_lost_object(m, pointer);
  return address;
}

static void check_within(Machine *m, Term offset, Term length, uint64_t size) {
  Graph *g = m->g;
  Term end = t_add(g, t_zext(g, offset, 65), t_zext(g, length, 65));
  machine_undefined(m, t_not(g, t_below(g, end, size + 1)), "access outside a slot or constant");
}

static void check_private(Machine *m, Address address, Term length, uint64_t align, bool store) {
  Graph *g = m->g;
  Object *object = &world_of(m)->objects.items[address.space - PRIVATE_SPACE];
  uint64_t *limit = object->align;
  // A test may claim more alignment than its slot has, and a pass then keeps the claim.
  if (m->side == ROLE_BEFORE && align > limit[0])
    limit[1] = align > limit[1] ? align : limit[1];
  check_within(m, address.term, length,
               store ? object->size : block_size(object->size, limit[side_index(m)]));
  machine_undefined(m, t_bool(g, store && object->kind == OBJECT_POOL), "store to a constant");
  machine_undefined(m,
                    t_or(g, t_bool(g, m->side == ROLE_AFTER && align > limit[1]),
                         is_misaligned(g, address.term, align)),
                    "misaligned access");
}

// Machine code may touch only bytes that `before` allows, wherever they lie.
static void check_shared(Machine *m, const Access *access, Term pointer, Term length) {
  Graph *g = m->g;
  uint64_t size;
  const Access *cover = NULL;
  if (m->reference && term_as_u64(g, length, &size) && access->address.term == pointer)
    cover = covering_access(m, access->address, size);
  if (!cover && !m->function->is_assembly)
    machine_undefined(m, range_wraps(g, pointer, length), "access that wraps");
  if (!cover || cover->align < access->align ||
      (access->address.offset - cover->address.offset) % access->align)
    machine_undefined(m, is_misaligned(g, pointer, access->align), "misaligned access");
}

// A global may be larger than its declaration says, and tests go past the end of some.
static void check_object(Machine *m, const Object *object, Term pointer, Term length) {
  Graph *g = m->g;
  if (m->side == ROLE_AFTER)
    return;
  if (!object || term_width(g, pointer) != term_width(g, object->pointer)) {
    rely_on_bounds(m, pointer, length);
    return;
  }
  Term offset = t_sub(g, pointer, object->pointer);
  if (object->kind == OBJECT_STACK)
    check_within(m, offset, length, object->size);
  else if ((!world_of(m)->has_code || (object->data[0] && object->data[0]->constant)) &&
           object->size && !term_is_const(g, offset))
    machine_doubt(m, t_not(g, t_below(g, offset, object->size)), "the size of a global");
  else if (world_of(m)->has_code)
    machine_doubt(m, t_sign(g, offset), "an access ahead of the start of a global");
}

// Where the pointer is the address of a stack object plus something, as far as its shape shows.
static Term is_from_stack(Machine *m, Term pointer, unsigned depth) {
  Graph *g = m->g;
  Node node = term_node(g, pointer);
  EACH (object, world_of(m)->objects)
    if (object->kind == OBJECT_STACK && object->start.base == pointer)
      return t_bool(g, true);
  if (!depth || (node.op != T_ITE && node.op != T_ADD))
    return t_bool(g, false);
  Term first = is_from_stack(m, node.arg[node.op == T_ITE], depth - 1);
  Term second = is_from_stack(m, node.arg[1 + (node.op == T_ITE)], depth - 1);
  return node.op == T_ITE ? t_ite(g, node.arg[0], first, second) : t_or(g, first, second);
}

static bool is_byval(const Machine *m, uint32_t origin) {
  Parameters parameters = m->function->signature.parameters;
  return origin - ORIGIN_ARGUMENT < parameters.count &&
         origins_in(m)->all.items[origin].source == FROM_ARGUMENT &&
         parameters.items[origin - ORIGIN_ARGUMENT].passing & PASS_BYVAL;
}

// No bounds apply behind a select or phi, to an atomic update or to a byval argument, and beside an
// object lies the code's frame. What va_arg reads has no instruction, and runs on into the stack.
static void doubt_stray(Machine *m, const Access *access, Term pointer, uint32_t origin) {
  enum { DEPTH = 6 };
  Graph *g = m->g;
  Term from_stack = origin == ORIGIN_MIXED || (origin == ORIGIN_NONE && m->instruction)
                        ? is_from_stack(m, pointer, DEPTH)
                        : t_bool(g, is_byval(m, origin));
  if (term_is_zero(g, from_stack))
    return;
  Term last = t_add_const(g, t_add(g, access->address.term, access->length), -1);
  Term is_inside = t_and(g, in_own_object(m, access->address),
                         in_own_object(m, address_of(g, access->address.space, last)));
  machine_doubt(m, t_and(g, from_stack, t_not(g, is_inside)),
                "an access that may lie outside its stack object");
}

static Term provenance_of(Machine *m, uint32_t origin, const Object *object) {
  if (!m->function->is_ir || world_of(m)->has_code)
    return 0;
  if (origins_in(m)->all.items[origin].source == FROM_ARGUMENT)
    return t_const(m->g, 32, origin);
  return object ? object->pointer : 0;
}

static void note_shared(Machine *m, Type type, Access access, const MemoryOperand *operand) {
  Graph *g = m->g;
  access.is_atomic = operand->ordering;
  access.era = memory_era(g, m->memory);
  access.releases = memory_releases(g, m->memory);
  if (m->side == ROLE_BEFORE)
    access.alias = alias_here(m, access.address, type.address_space, operand, access.store);
  footprint_add(m, access);
  // Images and buffers lie in the first memory. Counting bytes lets a store be split.
  if (access.store && !access.address.space)
    resources_change(m, access.length);
}

Address memory_access(Machine *m, Type type, Element pointer, Term length,
                      const MemoryOperand *access, bool store) {
  Graph *g = m->g;
  if (type.bits > 64 || type.lanes)
    machine_fail(m, "access through a pointer of type %s", type_name(m->arena, type));
  uint32_t origin = accessed_origin(origins_in(m), m->instruction, store);
  Address address = resolve(m, type, pointer.bits, origin);
  Term outer = m->path;
  m->path = t_and(g, outer, t_not(g, t_is_zero(g, length)));
  uint64_t align = access->align ? access->align : 1;
  machine_require(m, pointer.poison, "access through poison");
  const Object *object = object_with_origin(m, origin);
  if (address.space >= PRIVATE_SPACE) {
    check_private(m, address, length, align, store);
  } else {
    Access made = {m->path, address, t_zext(g, length, term_width(g, address.term)),
                   align,   store,   .provenance = provenance_of(m, origin, object)};
    doubt_null(m, type, pointer.bits);
    check_shared(m, &made, pointer.bits, length);
    check_object(m, object, pointer.bits, length);
    if (m->side == ROLE_BEFORE && world_of(m)->has_code)
      doubt_stray(m, &made, pointer.bits, origin);
    note_shared(m, type, made, access);
  }
  if (store && object && object->kind == OBJECT_STACK)
    machine_undefined(m, object_is_dead(m, m->memory, object), "store outside a slot's lifetime");
  m->path = outer;
  return address;
}
