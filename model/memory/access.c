// The rules for a memory access, and the objects that a function can name.
//
// `after` counts only on inputs where `before` has no undefined behaviour. So an access that
// `before` always makes shows that its bytes do not wrap and are aligned as stated, and most checks
// on a split access of `after` need no terms at all.
#include "model/memory/memory.h"
#include "model/state/events.h"

#include <inttypes.h>
#include <string.h>

static Term misaligned(Graph *g, Term address, uint64_t align) {
  uint32_t bits = align > 1 ? (uint32_t)__builtin_ctzll(align) : 0, width = term_width(g, address);
  if (!bits)
    return t_bool(g, false);
  return t_not(g, t_is_zero(g, t_extract(g, address, 0, bits < width ? bits : width)));
}

// Whether `length` bytes, not none, run past the end of the address space.
static Term range_wraps(Graph *g, Term address, Term length) {
  uint32_t width = term_width(g, address), length_width = term_width(g, length);
  uint32_t wide = width > length_width ? width : length_width;
  return t_ult(g, t_zext(g, t_not(g, address), wide), t_add_const(g, t_zext(g, length, wide), -1));
}

static Term private_object(Machine *m, const char *name, uint32_t width, PrivateObject object) {
  const char *side = m->side == ROLE_BEFORE ? "before" : "after";
  object.address = term_leaf(m->g, m->side, arena_printf(m->arena, "%s.%s", side, name), width);
  EACH (known, m->objects)
    if (known->address == object.address)
      return object.address;
  PUSH(m->arena, m->objects, object);
  return object.address;
}

Term pool_address(Machine *m, uint32_t index, uint32_t width) {
  PoolConstant constant = m->function->pool.items[index];
  if (!constant.value.width) {
    machine_fail(m, "a pool constant of this kind");
    return t_zero(m->g, width);
  }
  return private_object(m, arena_printf(m->arena, "%%const.%u", index), width,
                        (PrivateObject){.size = (constant.value.width + 7) / 8,
                                        .align = constant.align,
                                        .contents = term_constant(m->g, constant.value)});
}

static const StackObject *find_slot(const Function *function, const char *name) {
  if (function)
    EACH (slot, function->stack)
      if (!strcmp(slot->name, name))
        return slot;
  return NULL;
}

// Slots do not overlap.
static void keep_slots_apart(Machine *m, const StackObject *slot, Term address) {
  Graph *g = m->g;
  EACH (input, m->inputs) {
    const StackObject *other = find_slot(m->function, input->name);
    if (!other || other == slot || term_width(g, input->bits) != term_width(g, address))
      continue;
    Term overlap = t_or(g, t_below(g, t_sub(g, address, input->bits), other->size),
                        t_below(g, t_sub(g, input->bits, address), slot->size));
    m->possible = t_and(g, m->possible, t_not(g, overlap));
  }
}

// Fixed slots are arguments on the stack. llc renumbers them, so only their offsets count.
static Term fixed_address(Machine *m, const StackObject *slot, uint32_t width) {
  Graph *g = m->g;
  Term base = machine_input(m, "%fixed-stack", width);
  Term address = t_add_const(g, base, slot->offset);
  // The combiners know how the stack is aligned, which the slot need not state.
  machine_doubt(m, misaligned(g, base, 16), "the alignment of the stack");
  return address;
}

// A slot of `before` may escape, so it lies in ordinary memory at an address that is an input. The
// pass may raise its alignment.
Term stack_address(Machine *m, uint32_t index, uint32_t width) {
  Graph *g = m->g;
  const StackObject *slot = &m->function->stack.items[index];
  const StackObject *twin = find_slot(m->counterpart, slot->name);
  if (slot->fixed)
    return fixed_address(m, slot, width);
  if (m->side == ROLE_AFTER && !twin)
    return private_object(m, slot->name, width,
                          (PrivateObject){.size = slot->size, .align = slot->align});
  if (twin && twin->size != slot->size)
    machine_fail(m, "a stack slot that changes its size");
  if (m->function->is_ir)
    machine_doubt(m, t_bool(g, true), "alloca");
  Term address = machine_input(m, slot->name, width);
  uint64_t align = twin && twin->align > slot->align ? twin->align : slot->align;
  Term wraps = range_wraps(g, address, t_const(g, 64, slot->size + 1));
  m->possible = t_and(g, m->possible, t_not(g, t_or(g, wraps, misaligned(g, address, align))));
  keep_slots_apart(m, slot, address);
  return address;
}

// If `pointer` is a sum that holds the address of a private object, the rest of that sum. Else 0.
static Term offset_in_object(Machine *m, Term pointer, uint32_t *object, unsigned depth) {
  Node node = term_node(m->g, pointer);
  for (*object = 0; node.op == T_LEAF && *object < m->objects.count; ++*object)
    if (m->objects.items[*object].address == pointer)
      return t_zero(m->g, node.width);
  for (int side = 0; node.op == T_ADD && depth && side < 2; side++) {
    Term offset = offset_in_object(m, node.arg[side], object, depth - 1);
    if (offset)
      return t_add(m->g, offset, node.arg[!side]);
  }
  return 0;
}

static Address resolve(Machine *m, Type type, Term pointer) {
  enum { SUM_DEPTH = 8 };
  uint32_t object, space = type.address_space;
  Term offset = m->objects.count ? offset_in_object(m, pointer, &object, SUM_DEPTH) : 0;
  if (offset)
    return address_of(m->g, PRIVATE_SPACE + object, offset);
  const Target *target = m->setting->target;
  if (target && target->memory_of)
    space = target->memory_of(m, space, &pointer);
  return address_of(m->g, space, pointer);
}

static uint64_t block_size(uint64_t size, uint64_t align) {
  return align > 1 ? (size + align - 1) / align * align : size;
}

// An access that `before` makes whenever `guard` holds, and that covers `size` bytes at `address`.
static const Access *covering_access(const Machine *m, Term guard, Address address, uint64_t size,
                                     bool store) {
  if (!m->reference)
    return NULL;
  EACH (access, m->reference->accesses) {
    uint64_t length, distance = address.offset - access->address.offset;
    if (access->address.space != address.space || access->address.base != address.base ||
        (access->guard != guard && !term_is_ones(m->g, access->guard)) ||
        (store && !access->store) || !term_as_u64(m->g, access->length, &length))
      continue;
    length = store ? length : block_size(length, access->align);
    if (distance < length && size <= length - distance)
      return access;
  }
  return NULL;
}

bool access_plainly_allowed(const Machine *after, const Access *access) {
  EACH (same, after->reference->accesses)
    if (same->address.space == access->address.space &&
        same->address.term == access->address.term && same->length == access->length &&
        same->guard == access->guard && same->store == access->store)
      return true;
  uint64_t size;
  return term_as_u64(after->g, access->length, &size) &&
         covering_access(after, access->guard, access->address, size, access->store);
}

Term access_covers(Graph *g, const Access *access, Address address, bool block) {
  if (access->address.space != address.space)
    return t_bool(g, false);
  uint32_t width = term_width(g, address.term);
  Term last = t_add_const(g, access->length, -1);
  if (block && access->align > 1)
    last = t_or(g, last, t_const(g, width, access->align - 1));
  return t_and(g, access->guard, t_ule(g, t_sub(g, address.term, access->address.term), last));
}

Term pointer_wraps(Machine *m, Type type, Term pointer, Term offset, bool offset_is_signed) {
  Graph *g = m->g;
  uint32_t width = term_width(g, pointer);
  uint64_t distance;
  if (width <= 64 && term_as_u64(g, offset, &distance) && distance < UINT32_MAX / 2) {
    Address address = resolve(m, type, pointer);
    if (address.space >= PRIVATE_SPACE) {
      uint64_t size = m->objects.items[address.space - PRIVATE_SPACE].size;
      return distance > size ? t_bool(g, true)
                             : t_not(g, t_below(g, address.term, size - distance + 1));
    }
    if (term_width(g, address.term) == width &&
        covering_access(m, m->path, address, distance + 1, false))
      return t_bool(g, false);
  }
  Term lower = t_ult(g, t_add(g, pointer, offset), pointer);
  return offset_is_signed ? t_xor(g, lower, t_sign(g, offset)) : lower;
}

static void check_private(Machine *m, Address address, Term length, uint64_t align, bool store) {
  Graph *g = m->g;
  const PrivateObject *object = &m->objects.items[address.space - PRIVATE_SPACE];
  Term end = t_add(g, t_zext(g, address.term, 65), t_zext(g, length, 65));
  uint64_t size = store ? object->size : block_size(object->size, object->align);
  machine_undefined(m, t_not(g, t_below(g, end, size + 1)), "access outside a slot or constant");
  machine_undefined(m, t_bool(g, store && object->contents), "store to a constant");
  machine_undefined(m,
                    t_or(g, t_bool(g, align > object->align), misaligned(g, address.term, align)),
                    "misaligned access");
}

static void check_shared(Machine *m, Address address, Term pointer, Term length, uint64_t align) {
  Graph *g = m->g;
  uint64_t size;
  const Access *cover = NULL;
  if (term_as_u64(g, length, &size) && address.term == pointer)
    cover = covering_access(m, m->path, address, size, false);
  if (!cover)
    machine_undefined(m, range_wraps(g, pointer, length), "access that wraps");
  if (!cover || cover->align < align || (address.offset - cover->address.offset) % align)
    machine_undefined(m, misaligned(g, pointer, align), "misaligned access");
}

static void note_aliasing(Machine *m, Address address, bool store) {
  EACH (access, m->accesses)
    if (access->address.space != address.space && (store || access->store))
      machine_assume(m, "address spaces with separate memories do not alias");
}

static void reject_lost_object(Machine *m, Term pointer) {
  Terms cone = m->objects.count ? term_cone(m->g, m->arena, &pointer, 1) : (Terms){0};
  EACH (t, cone)
    EACH (object, m->objects)
      if (object->address == *t)
        machine_fail(m, "arithmetic on the address of a stack slot or constant");
}

void doubt_null(Machine *m, Type type, Term pointer) {
  if (m->function->is_ir && m->side == ROLE_BEFORE && !type.address_space)
    machine_doubt(m, t_is_zero(m->g, pointer), "an object at the null address");
}

static bool is_global_address(const Graph *g, Term t) {
  return term_op(g, t) == T_LEAF && g->leaves.items[term_node(g, t).aux].name[0] == '@';
}

// Passes on IR know the size of a global: that an index stays inside it, and that it can always be
// read.
static void doubt_size_of_global(Machine *m, const Access *access) {
  Graph *g = m->g;
  bool speculates = m->reference && !access->store && !access_plainly_allowed(m, access);
  Terms cone = term_cone(g, m->arena, &access->address.base, 1);
  EACH (t, cone)
    if (is_global_address(g, *t) && (speculates || *t != access->address.base))
      machine_doubt(m, t_bool(g, true), "the size of a global");
}

Address memory_access(Machine *m, Type type, Element pointer, Term length, uint64_t align,
                      bool store) {
  Graph *g = m->g;
  if (type.bits > 64 || type.lanes)
    machine_fail(m, "access through a pointer of type %s", type_name(m->arena, type));
  Address address = resolve(m, type, pointer.bits);
  Term outer = m->path;
  m->path = t_and(g, outer, t_not(g, t_is_zero(g, length)));
  align = align ? align : 1;
  machine_require(m, pointer.poison, "access through poison");
  if (address.space >= PRIVATE_SPACE) {
    check_private(m, address, length, align, store);
  } else {
    reject_lost_object(m, pointer.bits);
    doubt_null(m, type, pointer.bits);
    check_shared(m, address, pointer.bits, length, align);
    note_aliasing(m, address, store);
    PUSH(m->arena, m->accesses,
         {m->path, address, t_zext(g, length, term_width(g, address.term)), align, store});
    if (m->function->is_ir)
      doubt_size_of_global(m, &m->accesses.items[m->accesses.count - 1]);
    // Images and buffers lie in the first memory. Counting bytes lets a store be split.
    if (store && !address.space)
      resources_change(m, length);
  }
  m->path = outer;
  return address;
}
