// Finds the bytes in which two memories may differ.
//
// If they have the same layers but for the values that were stored, it is enough that those agree.
// Otherwise they are equal if they lie over the same unknown contents, and agree at each address
// that either has written.
#include "model/memory/layers.h"

enum { MAX_LISTED_BYTES = 1024 };

typedef struct {
  const Layer *expected, *actual;
  Term guard;
} Pair;

typedef struct {
  Machine *before, *after;
  Graph *g;
  MemoryWorld *world;
  const Memory *expected, *actual;
  Sight sight;
  bool lists_all; // every byte that was written, whether or not it differs
  Differences found;
  LIST(Pair) waiting;
  Table seen; // addresses with their guards
} Comparison;

static bool is_hidden(const Comparison *c, Address address, uint32_t alias) {
  if (address.space >= PRIVATE_SPACE) {
    const Object *object = &c->world->objects.items[address.space - PRIVATE_SPACE];
    return object->kind != OBJECT_STACK || !object->on_side[0] || !object->on_side[1];
  }
  if (c->sight != SIGHT_CALLER)
    return false;
  const Object *object = object_around(c->before, address, 1);
  uint32_t origin = alias_of(c->before, alias).origin;
  return (object && object->kind == OBJECT_STACK) ||
         c->world->origins[0].all.items[origin].source == FROM_STACK;
}

static bool may_differ(const Graph *g, Element expected, Element actual) {
  return expected.bits != actual.bits ||
         (expected.poison != actual.poison && !term_is_zero(g, actual.poison));
}

static bool is_alike(const Layer *expected, const Layer *actual) {
  if (!expected || !actual)
    return expected == actual;
  return expected->shape == actual->shape &&
         (expected->whole == actual->whole || !actual->has_poison);
}

static bool match_parcels(Comparison *c, const Parcel *e, const Parcel *a, Term guard) {
  Graph *g = c->g;
  const Table *nodes = &c->world->nodes;
  if (e->space != a->space || e->base != a->base || e->guard != a->guard ||
      bytes_count(nodes, e->bits) != bytes_count(nodes, a->bits))
    return false;
  PlacedBytes bytes = {0};
  if (e->bits != a->bits || (a->poison && a->poison != e->poison))
    bytes_list(g->arena, nodes, e->bits, &bytes);
  EACH (byte, bytes) {
    Element expected = parcel_byte(c->before, e, byte->place);
    Element actual = parcel_byte(c->before, a, byte->place);
    if (!actual.bits)
      return false;
    Address at = address_at_place(g, e->space, e->base, byte->place);
    if (may_differ(g, expected, actual) && !is_hidden(c, at, e->alias))
      PUSH(g->arena, c->found.bytes, {t_and(g, guard, e->guard), at, expected, actual});
  }
  return true;
}

static void await(Comparison *c, const Layer *expected, const Layer *actual, Term guard) {
  EACH (pair, c->waiting)
    if (pair->expected == expected && pair->actual == actual) {
      pair->guard = t_or(c->g, pair->guard, guard);
      return;
    }
  if (!is_alike(expected, actual))
    PUSH(c->g->arena, c->waiting, {expected, actual, guard});
}

static bool same_address(Address a, Address b) { return same_base(a, b) && a.offset == b.offset; }

static bool match_layers(Comparison *c, Pair pair) {
  Graph *g = c->g;
  const Layer *e = pair.expected, *a = pair.actual;
  if (!e || !a || e->kind != a->kind || e->count != a->count || e->guard != a->guard ||
      e->era != a->era || e->length != a->length || !same_address(e->target, a->target) ||
      !same_address(e->source, a->source) || (e->byte.bits && may_differ(g, e->byte, a->byte)))
    return false;
  // What a copy has moved out of a hidden object is not compared there.
  if (e->kind == LAYER_COPY && !is_alike(e->other, a->other) &&
      (c->sight == SIGHT_CALLER || e->source.space >= PRIVATE_SPACE ||
       e->target.space >= PRIVATE_SPACE))
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (!match_parcels(c, &e->parcels[i], &a->parcels[i], pair.guard))
      return false;
  if (e->kind == LAYER_JOIN)
    await(c, e->other, a->other, t_and(g, pair.guard, t_not(g, e->guard)));
  if (e->kind == LAYER_JOIN || e->kind == LAYER_UNKNOWN)
    pair.guard = t_and(g, pair.guard, e->kind == LAYER_JOIN ? e->guard : t_not(g, e->guard));
  await(c, e->older, a->older, pair.guard);
  return true;
}

static uint32_t serial_of(Pair pair) { return pair.expected ? pair.expected->serial : 0; }

static bool match_all(Comparison *c, const Layer *expected, const Layer *actual, Term guard) {
  c->waiting.count = 0;
  await(c, expected, actual, guard);
  while (c->waiting.count) {
    Pair *newest = c->waiting.items;
    EACH (pair, c->waiting)
      newest = serial_of(*pair) > serial_of(*newest) ? pair : newest;
    Pair next = *newest;
    *newest = c->waiting.items[--c->waiting.count];
    if (!match_layers(c, next))
      return false;
  }
  return true;
}

// `inside` is 0, or says that an address which stands for any lies in its range.
static void compare_at(Comparison *c, Address at, Term guard, uint32_t alias, Term inside) {
  Graph *g = c->g;
  uint32_t known = c->seen.keys.count;
  Key key = {{at.space, address_plain(g, at), guard, inside}};
  if (is_hidden(c, at, alias) || table_number(g->arena, &c->seen, key) <= known)
    return;
  Element expected = memory_observe(c->before, c->expected, at, guard);
  Element actual = memory_observe(c->after, c->actual, at, guard);
  if (!c->lists_all && !may_differ(g, expected, actual))
    return;
  if (c->sight == SIGHT_CALLER)
    guard = t_and(g, guard, t_not(g, in_own_object(c->before, at)));
  PUSH(g->arena, c->found.bytes,
       {inside ? t_and(g, guard, inside) : guard, at, expected, actual, 0, inside != 0});
}

static void compare_range(Comparison *c, const Layer *range, Term guard) {
  Graph *g = c->g;
  Address start = range->target;
  uint64_t length;
  bool is_known = term_as_u64(g, range->length, &length);
  const Object *own = is_known ? object_around(c->before, start, length) : NULL;
  if (own && own->kind == OBJECT_STACK && c->sight == SIGHT_CALLER)
    return;
  if (is_known && length <= MAX_LISTED_BYTES) {
    for (uint64_t i = 0; i < length; i++)
      compare_at(c, address_add(g, start, i), guard, 0, 0);
    return;
  }
  const char *name = arena_printf(g->arena, "address-in-memory%u", start.space);
  Term any = machine_input(c->before, name, term_width(g, start.term));
  compare_at(c, address_of(g, start.space, any), guard, 0,
             t_ult(g, t_sub(g, any, address_plain(g, start)), range->length));
}

static void compare_written(Comparison *c, const Layer *top, Term guard, bool is_expected) {
  Graph *g = c->g;
  Visits visits = visible_layers(c->before, top, guard);
  for (uint32_t i = visits.count; i-- && !g->fault;) {
    const Layer *layer = visits.items[i].layer;
    Term reached = visits.items[i].guard;
    if (layer->kind != LAYER_BYTES &&
        !(is_expected && layer->kind == LAYER_UNDEFINED && c->world->has_code))
      compare_range(c, layer, t_and(g, reached, layer->guard));
    for (const Parcel *p = layer->parcels; p && p < layer->parcels + layer->count; p++) {
      PlacedBytes bytes = {0};
      bytes_list(g->arena, &c->world->nodes, p->bits, &bytes);
      EACH (byte, bytes)
        compare_at(c, address_at_place(g, p->space, p->base, byte->place),
                   t_and(g, reached, p->guard), p->alias, 0);
    }
  }
}

static void note_cover(const Comparison *c, WrongByte *stored) {
  Graph *g = c->g;
  Element expected = memory_observe(c->before, c->expected, stored->address, stored->guard);
  Element actual = memory_observe(c->after, c->actual, stored->address, stored->guard);
  if (expected.bits == stored->expected.bits && actual.bits == stored->actual.bits)
    return;
  Term is_right = t_and(g, t_eq(g, expected.bits, actual.bits), t_not(g, actual.poison));
  stored->covered =
      t_and(g, t_and(g, stored->guard, t_ne(g, stored->expected.bits, stored->actual.bits)),
            t_or(g, expected.poison, is_right));
}

static void compare_space(Comparison *c, uint32_t space, Term guard) {
  const Layer *expected = layers_of(c->expected, space), *actual = layers_of(c->actual, space);
  uint32_t listed = c->found.bytes.count;
  if (!c->lists_all && match_all(c, expected, actual, guard)) {
    for (uint32_t i = listed; i < c->found.bytes.count; i++)
      note_cover(c, &c->found.bytes.items[i]);
    return;
  }
  c->found.bytes.count = listed;
  compare_written(c, expected, guard, true);
  compare_written(c, actual, guard, false);
}

static bool has_private_twins(const MemoryWorld *world) {
  EACH (object, world->objects)
    if (object->is_private && object->kind == OBJECT_STACK && object->on_side[0] &&
        object->on_side[1])
      return true;
  return false;
}

static Differences compare(Comparison c, Term guard) {
  Graph *g = c.g;
  Machine *before = c.before, *after = c.after;
  const Memory *expected = c.expected, *actual = c.actual;
  Sight sight = c.sight;
  Term unrelated = t_ne(g, memory_era(g, expected), memory_era(g, actual)), dead = t_bool(g, false);
  compare_space(&c, 0, guard);
  if (sight == SIGHT_ALL && has_private_twins(c.world)) {
    compare_space(&c, PRIVATE_SPACE, guard);
    unrelated = t_or(g, unrelated, t_ne(g, memory_cut(g, expected), memory_cut(g, actual)));
  }
  for (uint32_t i = 0; sight != SIGHT_CALLER && !c.world->has_code && i < c.world->objects.count;
       i++) {
    Object object = c.world->objects.items[i];
    if (object.kind == OBJECT_STACK && (sight == SIGHT_ALL || !object.is_private) &&
        object.on_side[0])
      dead = t_or(g, dead,
                  t_and(g, object_is_dead(after, actual, &object),
                        t_not(g, object_is_dead(before, expected, &object))));
  }
  c.found.unrelated = t_and(g, guard, unrelated);
  c.found.depth =
      sight == SIGHT_CALLER
          ? t_bool(g, false)
          : t_and(g, guard, t_ne(g, memory_depth(g, expected), memory_depth(g, actual)));
  c.found.dead = t_and(g, guard, dead);
  return c.found;
}

Differences memory_differences(Machine *before, Machine *after, Term guard, const Memory *expected,
                               const Memory *actual, Sight sight) {
  return compare((Comparison){before, after, before->g, world_of(before), expected, actual, sight,
                              before == after},
                 guard);
}

bool memory_same(Machine *m, const Memory *before, const Memory *after, Sight sight) {
  Differences found =
      compare((Comparison){m, m, m->g, world_of(m), before, after, sight}, t_bool(m->g, true));
  return !found.bytes.count &&
         term_is_zero(m->g, t_or(m->g, found.unrelated, t_or(m->g, found.depth, found.dead)));
}
