// Writes, joins and forgetting.
#include "model/memory/layers.h"
#include "model/state/events.h"

// How many layers a store may pass.
enum { MAX_DEPTH = 16, RELEASES_WIDTH = 16 };

Term memory_era(Graph *g, const Memory *memory) {
  return memory ? memory->era : t_ones(g, POSITION_WIDTH);
}

Term memory_releases(Graph *g, const Memory *memory) {
  return memory ? memory->releases : t_zero(g, RELEASES_WIDTH);
}

Term memory_depth(Graph *g, const Memory *memory) {
  return memory ? memory->depth : t_zero(g, DEPTH_WIDTH);
}

static Memory opened(Graph *g, const Memory *memory) {
  return memory ? *memory
                : (Memory){.era = memory_era(g, NULL),
                           .releases = memory_releases(g, NULL),
                           .depth = memory_depth(g, NULL),
                           .cut = memory_cut(g, NULL)};
}

static void become(Machine *m, Memory memory) {
  m->memory = arena_copy(m->arena, &memory, sizeof memory);
}

static void set_layers(Machine *m, uint32_t space, const Layer *top) {
  Memory memory = opened(m->g, m->memory);
  *(space < PRIVATE_SPACE ? &memory.shared : &memory.private) = top;
  become(m, memory);
}

static Term guard_here(const Machine *m) {
  return m->path == m->memory_scope ? t_bool(m->g, true) : m->path;
}

static uint32_t shape_of(const Machine *m, const Layer *l, bool whole) {
  Table *shapes = &world_of(m)->shapes;
  uint32_t older = !l->older ? 0 : whole ? l->older->whole : l->older->shape;
  uint32_t other = !l->other ? 0 : whole ? l->other->whole : l->other->shape;
  uint32_t shape = table_number(m->arena, shapes, (Key){{l->kind, older, other, l->guard, l->era}});
  if (l->length) {
    Term source = l->source.term ? address_plain(m->g, l->source) : l->byte.bits;
    shape = table_number(
        m->arena, shapes,
        (Key){{LAYER_JOIN + shape, l->target.space, address_plain(m->g, l->target), l->length,
               source, l->source.term ? l->source.space : whole * l->byte.poison}});
  }
  for (const Parcel *p = l->parcels; p && p < l->parcels + l->count; p++)
    shape = table_number(
        m->arena, shapes,
        (Key){{LAYER_JOIN + shape, p->space, p->base, p->guard, p->bits, whole * p->poison}});
  return shape;
}

static const Layer *finished(const Machine *m, Layer layer) {
  MemoryWorld *world = world_of(m);
  layer.has_poison = layer_has_poison(world, layer.older) ||
                     (layer.other && layer.other->has_poison) || layer.kind == LAYER_UNDEFINED ||
                     (layer.byte.poison && !term_is_zero(m->g, layer.byte.poison));
  for (uint32_t i = 0; i < layer.count; i++)
    layer.has_poison |= layer.parcels[i].poison != 0;
  layer.serial = ++world->layers;
  layer.shape = shape_of(m, &layer, false);
  layer.whole = layer.has_poison ? shape_of(m, &layer, true) : layer.shape;
  return arena_copy(m->arena, &layer, sizeof layer);
}

static const Layer *layer_of_bytes(const Machine *m, const Layer *older, const Parcel *parcels,
                                   uint32_t count) {
  return count ? finished(m, (Layer){LAYER_BYTES, older, .parcels = parcels, .count = count})
               : older;
}

// Bytes on their way into a layer. They do not pass the place at which offsets wrap.
typedef struct {
  Parcel key;
  uint64_t first;
  const Element *bytes;
  uint32_t count;
} Store;

static int compare_parcels(const Parcel *a, const Parcel *b) {
  const uint32_t x[] = {a->space, a->base, a->guard, a->alias};
  const uint32_t y[] = {b->space, b->base, b->guard, b->alias};
  for (size_t i = 0; i < COUNT_OF(x); i++)
    if (x[i] != y[i])
      return x[i] < y[i] ? -1 : 1;
  return 0;
}

static bool is_beside(const Parcel *parcel, const Store *s) {
  return parcel->space == s->key.space && parcel->base == s->key.base;
}

static bool has_any_of(const Machine *m, const Parcel *parcel, const Store *s) {
  for (uint32_t i = 0; is_beside(parcel, s) && i < s->count; i++)
    if (bytes_at(&world_of(m)->nodes, parcel->bits, s->first + i))
      return true;
  return false;
}

// The layers without the bytes that the store surely covers.
static const Layer *uncovered(const Machine *m, const Layer *layer, const Store *s,
                              unsigned depth) {
  if (!layer || layer->kind != LAYER_BYTES || !depth)
    return layer;
  Table *nodes = &world_of(m)->nodes;
  const Layer *older = uncovered(m, layer->older, s, depth - 1);
  bool changes = older != layer->older;
  for (uint32_t i = 0; i < layer->count && !changes; i++)
    changes = has_any_of(m, &layer->parcels[i], s);
  if (!changes)
    return layer;
  Parcel *kept = NEW(m->arena, Parcel, layer->count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < layer->count; i++) {
    Parcel p = layer->parcels[i];
    if (is_beside(&p, s) && (p.guard == s->key.guard || term_is_ones(m->g, s->key.guard))) {
      p.bits = bytes_without(m->arena, nodes, p.bits, s->first, s->first + s->count - 1);
      p.poison = bytes_without(m->arena, nodes, p.poison, s->first, s->first + s->count - 1);
    }
    if (p.bits)
      kept[count++] = p;
  }
  return layer_of_bytes(m, older, kept, count);
}

static bool may_overlap(const Machine *m, const Layer *layer, const Store *s) {
  for (const Parcel *p = layer->parcels; p < layer->parcels + layer->count; p++)
    if (is_beside(p, s) ? has_any_of(m, p, s)
                        : p->space == s->key.space && !aliases_apart(m, p->alias, s->key.alias))
      return true;
  return false;
}

static const Layer *with_store(const Machine *m, const Layer *older, const Parcel *parcels,
                               uint32_t count, const Store *s) {
  Table *nodes = &world_of(m)->nodes;
  uint32_t at = 0;
  while (at < count && compare_parcels(&parcels[at], &s->key) < 0)
    at++;
  bool is_new = at == count || compare_parcels(&parcels[at], &s->key);
  Parcel *all = NEW(m->arena, Parcel, count + is_new), *own = &all[at];
  for (uint32_t i = 0; i < count; i++)
    all[i + (is_new && i >= at)] = parcels[i];
  if (is_new)
    *own = s->key;
  for (uint32_t i = 0; i < s->count; i++) {
    Element byte = s->bytes[i];
    own->bits = bytes_with(m->arena, nodes, own->bits, (PlacedByte){s->first + i, byte.bits});
    if (!term_is_zero(m->g, byte.poison))
      own->poison =
          bytes_with(m->arena, nodes, own->poison, (PlacedByte){s->first + i, byte.poison});
  }
  return layer_of_bytes(m, older, all, count + is_new);
}

// NULL if the store has to stay above this layer.
static const Layer *sunk(const Machine *m, const Layer *layer, const Store *s, unsigned depth) {
  if (!layer || layer->kind != LAYER_BYTES || !depth || may_overlap(m, layer, s))
    return NULL;
  const Layer *lower = sunk(m, layer->older, s, depth - 1);
  return lower ? layer_of_bytes(m, lower, layer->parcels, layer->count)
               : with_store(m, layer->older, layer->parcels, layer->count, s);
}

static uint32_t alias_at(Machine *m, Address address, uint32_t distance) {
  return footprint_alias(m, m->memory, address_beyond(m->g, address, distance), m->path, true);
}

void memory_liken_poison(Machine *m) { world_of(m)->likens_poison = true; }

// Whether it is plain from their disjunctions that the one holds only if the other does.
static bool is_part_of(const Graph *g, Term part, Term whole, uint32_t *steps) {
  if (part >= whole || !*steps)
    return part == whole;
  Node node = term_node(g, whole);
  --*steps;
  return node.op == T_OR &&
         (is_part_of(g, part, node.arg[0], steps) || is_part_of(g, part, node.arg[1], steps));
}

static bool implies(const Graph *g, Term part, Term whole, uint32_t *steps) {
  Node node = term_node(g, part);
  return term_is_zero(g, part) || is_part_of(g, part, whole, steps) ||
         (node.op == T_OR && *steps && implies(g, node.arg[0], whole, steps) &&
          implies(g, node.arg[1], whole, steps));
}

static const Element *likened(Machine *m, const Element *bytes, uint32_t count) {
  enum { MAX_STEPS = 4096 };
  Terms *known = &world_of(m)->poison_of;
  Element *like = arena_copy(m->arena, bytes, count * sizeof *bytes);
  for (Element *byte = like; byte < like + count; byte++) {
    while (known->count <= byte->bits)
      PUSH(m->arena, *known, 0);
    Term *poison = &known->items[byte->bits];
    uint32_t steps = MAX_STEPS;
    if (m->side == ROLE_BEFORE)
      *poison = byte->poison;
    else if (*poison && implies(m->g, byte->poison, *poison, &steps))
      *byte = (Element){byte->bits, *poison};
  }
  return like;
}

void memory_store(Machine *m, Address address, const Element *bytes, uint32_t count) {
  Graph *g = m->g;
  if (!count || term_is_zero(g, m->path) || g->fault)
    return;
  if (world_of(m)->likens_poison)
    bytes = likened(m, bytes, count);
  const Layer *top = layers_of(m->memory, address.space);
  while (count) {
    Store s = {{address.space, address.base, guard_here(m), alias_at(m, address, 0)},
               address_place(g, address),
               bytes,
               1};
    while (s.count < count && s.first + s.count &&
           address_place(g, address_beyond(g, address, s.count)) == s.first + s.count &&
           alias_at(m, address, s.count) == s.key.alias)
      s.count++;
    top = uncovered(m, top, &s, MAX_DEPTH);
    const Layer *lower = sunk(m, top, &s, MAX_DEPTH);
    top = lower ? lower : with_store(m, top, NULL, 0, &s);
    address = address_beyond(g, address, s.count);
    bytes += s.count;
    count -= s.count;
  }
  set_layers(m, address.space, top);
}

static void add_range(Machine *m, Layer range) {
  range.guard = guard_here(m);
  range.older = layers_of(m->memory, range.target.space);
  if (!m->g->fault)
    set_layers(m, range.target.space, finished(m, range));
}

void memory_fill(Machine *m, Address target, Term length, Element byte) {
  add_range(m, (Layer){LAYER_FILL, .target = target, .length = length, .byte = byte});
}

void memory_copy(Machine *m, Address target, Address source, Term length) {
  add_range(m, (Layer){LAYER_COPY, .other = layers_of(m->memory, source.space), .target = target,
                       .source = source, .length = length});
}

void memory_discard(Machine *m, Address target, uint64_t length) {
  add_range(m, (Layer){LAYER_UNDEFINED, .target = target,
                       .length = t_const(m->g, term_width(m->g, target.term), length)});
}

static const Layer *forgotten(const Machine *m, const Layer *older, Term guard, Term era) {
  return finished(m, (Layer){LAYER_UNKNOWN, term_is_ones(m->g, guard) ? NULL : older,
                             .guard = guard, .era = era});
}

static void forget(Machine *m, Term number, bool all) {
  Graph *g = m->g;
  Memory memory = opened(g, m->memory);
  Term guard = guard_here(m);
  memory.shared = forgotten(m, memory.shared, guard, number);
  if (all) {
    memory.private = forgotten(m, memory.private, guard, number);
    memory.cut = t_ite(g, guard, number, memory.cut);
  }
  memory.era = t_ite(g, guard, number, memory.era);
  memory.releases = t_ite(g, guard, memory_releases(g, NULL), memory.releases);
  become(m, memory);
  resources_change(m, t_bool(g, true));
}

void memory_forget(Machine *m, Term number) { forget(m, number, false); }
void memory_forget_all(Machine *m, Term number) { forget(m, number, true); }

void memory_release(Machine *m) {
  Memory memory = opened(m->g, m->memory);
  memory.releases = t_add(m->g, memory.releases, t_zext(m->g, guard_here(m), RELEASES_WIDTH));
  become(m, memory);
}

void memory_set_depth(Machine *m, Term depth) {
  Memory memory = opened(m->g, m->memory);
  memory.depth = t_ite(m->g, guard_here(m), depth ? depth : memory_depth(m->g, NULL), memory.depth);
  if (memory.depth != memory_depth(m->g, m->memory))
    become(m, memory);
}

static bool is_bare(const Graph *g, const Layer *layer) {
  return layer && layer->kind == LAYER_UNKNOWN && term_is_ones(g, layer->guard);
}

static const Layer *joined(Machine *m, Term condition, const Layer *chosen, const Layer *other) {
  Graph *g = m->g;
  if (chosen == other)
    return chosen;
  if (chosen && other && is_bare(g, chosen) && is_bare(g, other))
    return forgotten(m, NULL, chosen->guard, t_ite(g, condition, chosen->era, other->era));
  if (term_op(g, condition) == T_NOT)
    return joined(m, term_node(g, condition).arg[0], other, chosen);
  return finished(m, (Layer){LAYER_JOIN, chosen, other, .guard = condition});
}

const Memory *memory_join(Machine *m, Term condition, const Memory *chosen, const Memory *other) {
  Graph *g = m->g;
  if (chosen == other || term_is_const(g, condition))
    return term_is_zero(g, condition) ? other : chosen;
  Memory a = opened(g, chosen), b = opened(g, other);
  Memory both = {
      joined(m, condition, a.shared, b.shared), joined(m, condition, a.private, b.private),
      t_ite(g, condition, a.era, b.era),        t_ite(g, condition, a.releases, b.releases),
      t_ite(g, condition, a.depth, b.depth),    t_ite(g, condition, a.cut, b.cut)};
  return arena_copy(m->arena, &both, sizeof both);
}

Element parcel_byte(const Machine *m, const Parcel *parcel, uint64_t place) {
  const Table *nodes = &world_of(m)->nodes;
  Term poison = bytes_at(nodes, parcel->poison, place);
  return (Element){bytes_at(nodes, parcel->bits, place), poison ? poison : t_bool(m->g, false)};
}

// The list is kept with the newest last.
static void await(Machine *m, Visits *waiting, const Layer *layer, Term guard) {
  if (!layer || term_is_zero(m->g, guard))
    return;
  uint32_t at = waiting->count;
  while (at && waiting->items[at - 1].layer->serial > layer->serial)
    at--;
  if (at && waiting->items[at - 1].layer == layer) {
    waiting->items[at - 1].guard = t_or(m->g, waiting->items[at - 1].guard, guard);
    return;
  }
  PUSH(m->arena, *waiting, {0});
  memmove(waiting->items + at + 1, waiting->items + at, (waiting->count - 1 - at) * sizeof(Visit));
  waiting->items[at] = (Visit){layer, guard};
}

Visits visible_layers(Machine *m, const Layer *top, Term guard) {
  Graph *g = m->g;
  Visits waiting = {0}, all = {0};
  await(m, &waiting, top, guard);
  while (waiting.count) {
    Visit next = waiting.items[--waiting.count];
    const Layer *layer = next.layer;
    if (layer->kind == LAYER_JOIN) {
      await(m, &waiting, layer->older, t_and(g, next.guard, layer->guard));
      await(m, &waiting, layer->other, t_and(g, next.guard, t_not(g, layer->guard)));
    } else if (layer->kind == LAYER_UNKNOWN) {
      await(m, &waiting, layer->older, t_and(g, next.guard, t_not(g, layer->guard)));
    } else {
      PUSH(m->arena, all, next);
      await(m, &waiting, layer->older, next.guard);
    }
  }
  return all;
}
