// Pointer arithmetic against the ends of the address space, and of the pointer's object.
//
// The object of a pointer is that of its root: the pointer from which additions have made it. If
// that is no object that the function names, its bounds are a free function of the root.
#include "model/memory/access.h"
#include "model/memory/world.h"

void doubt_null(Machine *m, Type type, Term pointer) {
  if (m->function->is_ir && m->side == ROLE_BEFORE && !type.address_space)
    machine_doubt(m, t_is_zero(m->g, pointer), "an object at the null address");
}

static bool is_short(const Graph *g, Term offset, uint64_t *distance) {
  return term_width(g, offset) <= 64 && term_as_u64(g, offset, distance) &&
         *distance < UINT32_MAX / 2;
}

// Whether an access of `before` has all the bytes from the pointer to where the offset leads.
static bool is_spanned(Machine *m, Address address, Term pointer, uint64_t distance) {
  return m->reference && term_width(m->g, address.term) == term_width(m->g, pointer) &&
         covering_access(m, address, distance + 1);
}

Term pointer_wraps(Machine *m, Type type, Term pointer, Term offset, bool offset_is_signed) {
  Graph *g = m->g;
  uint64_t distance;
  if (is_short(g, offset, &distance)) {
    Address address = address_by_shape(m, type, pointer);
    if (address.space >= PRIVATE_SPACE) {
      uint64_t size = world_of(m)->objects.items[address.space - PRIVATE_SPACE].size;
      return distance > size ? t_bool(g, true)
                             : t_not(g, t_below(g, address.term, size - distance + 1));
    }
    const Object *object = g->raw ? NULL : object_around(m, address, distance + 1);
    if (object || is_spanned(m, address, pointer, distance))
      return t_bool(g, false);
  }
  Term lower = t_ult(g, t_add(g, pointer, offset), pointer);
  return offset_is_signed ? t_xor(g, lower, t_sign(g, offset)) : lower;
}

static Term root_of(const Machine *m, unsigned side, Term pointer) {
  const MemoryWorld *world = world_of(m);
  uint32_t number = table_find(&world->roots, (Key){{side, pointer}});
  return number ? world->root_terms.items[number - 1] : 0;
}

static Term own_root(const Machine *m, Term pointer) {
  MemoryWorld *world = world_of(m);
  if (table_number(m->arena, &world->roots, (Key){{side_index(m), pointer}}) >
      world->root_terms.count)
    PUSH(m->arena, world->root_terms, pointer);
  return root_of(m, side_index(m), pointer);
}

void pointer_derives(Machine *m, Term pointer, Term sum) {
  MemoryWorld *world = world_of(m);
  if (!world->has_bounds)
    return;
  Term root = own_root(m, pointer);
  if (table_number(m->arena, &world->roots, (Key){{side_index(m), sum}}) > world->root_terms.count)
    PUSH(m->arena, world->root_terms, root);
}

// The size of the root's object, and the offset of the root in it.
typedef struct {
  Term size, offset;
} Bounds;

// Where the functions are zero, the object reaches far to both sides.
static Bounds bounds_of(Machine *m, Term root) {
  Graph *g = m->g;
  uint32_t width = term_width(g, root);
  EACH (object, world_of(m)->objects)
    if (object->pointer == root &&
        (object->kind != OBJECT_GLOBAL || (object->data[0] && object->data[0]->defined)))
      return (Bounds){t_const(g, width, object->size), t_zero(g, width)};
  if (m->side == ROLE_AFTER && !root_of(m, 0, root))
    machine_doubt(m, t_bool(g, true), "the object of a pointer that only after has");
  Term shrunk = term_apply(g, "object.shrinks-by", false, width - 1, root);
  Term moved = term_apply(g, "object.moves-by", false, width, root);
  return (Bounds){t_zext(g, t_not(g, shrunk), width),
                  t_xor(g, moved, t_mask(g, width, width - 2, 1))};
}

static Term is_outside(Graph *g, Bounds bounds, Term root, Term pointer) {
  return t_ult(g, bounds.size, t_add(g, t_sub(g, pointer, root), bounds.offset));
}

static bool has_bounds(const Machine *m, Term pointer) {
  return world_of(m)->has_bounds && term_width(m->g, pointer) > 2 &&
         term_width(m->g, pointer) <= 64;
}

Term pointer_leaves_object(Machine *m, Type type, Term pointer, Term offset) {
  Graph *g = m->g;
  uint64_t distance;
  if (!has_bounds(m, pointer) ||
      (is_short(g, offset, &distance) &&
       is_spanned(m, address_by_shape(m, type, pointer), pointer, distance)))
    return t_bool(g, false);
  Term root = own_root(m, pointer);
  Bounds bounds = bounds_of(m, root);
  return t_and(g, t_not(g, t_is_zero(g, offset)),
               t_or(g, is_outside(g, bounds, root, pointer),
                    is_outside(g, bounds, root, t_add(g, pointer, offset))));
}

void rely_on_bounds(Machine *m, Term pointer, Term length) {
  Graph *g = m->g;
  if (!has_bounds(m, pointer))
    return;
  Term root = own_root(m, pointer);
  Bounds bounds = bounds_of(m, root);
  Term start = t_add(g, t_sub(g, pointer, root), bounds.offset);
  Term room = t_sub(g, bounds.size, start);
  machine_undefined(
      m,
      t_or(g, t_ult(g, bounds.size, start), t_ult(g, t_zext(g, room, 64), t_zext(g, length, 64))),
      "access outside its object");
}
