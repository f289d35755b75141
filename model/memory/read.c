// Reads one byte through the layers.
#include "model/memory/access.h"
#include "model/memory/layers.h"

#include <stdio.h>

// A read that may hit more stored bytes than this gets a function of the layers' shape instead. It
// is the same on both sides if those are, but it cannot take part in a counterexample.
enum { MAX_RIVALS = 256, MAX_RUN = 32, MAX_COPIES = 8 };

typedef struct {
  Machine *m;
  MemoryWorld *world;
  Address at;
  Term known;
  uint32_t alias, copies; // how many copies it has followed to their source
  bool observes;
} Reading;

// Something that the read may hit: a parcel, or else the layer itself.
typedef struct {
  const Layer *layer;
  Parcel parcel;
} Rival;
typedef LIST(Rival) Rivals;

static Element read_layers(Reading r, const Layer *top);

static Element free_byte(const Reading *r, const char *name, Term place, bool opaque, bool poison) {
  Graph *g = r->m->g;
  Element byte = element_of(g, term_apply(g, name, opaque, 8, place));
  if (poison)
    byte.poison = term_apply(g, arena_printf(g->arena, "poison(%s)", name), opaque, 1, place);
  return byte;
}

static Element byte_of_constant(Graph *g, Term contents, Term offset, bool big_endian) {
  uint32_t size = (term_width(g, contents) + 7) / 8, width = 8 * size + 32;
  offset = big_endian ? t_add_const(g, t_neg(g, offset), size - 1) : offset;
  Term shift = t_concat(g, t_zext(g, offset, width - 3), t_zero(g, 3));
  return element_of(g, t_extract(g, t_binary(g, T_LSHR, t_zext(g, contents, width), shift), 0, 8));
}

static Element undefined_byte(Machine *m) {
  return element_of(m->g, (m->function->is_ir ? machine_undef : machine_choice)(m, 8));
}

// `era` is 0 for the entry. A slot of MIR that both sides have starts with the same contents.
static Element foundation(const Reading *r, Term era) {
  Machine *m = r->m;
  Graph *g = m->g;
  Term place = t_concat(g, era, address_plain(g, r->at));
  const char *suffix = era ? ".after-effect" : "";
  if (r->at.space < PRIVATE_SPACE) {
    char name[48];
    (void)snprintf(name, sizeof name, "memory%u%s", r->at.space, suffix);
    Element byte = free_byte(r, name, place, false, !r->world->has_code);
    const Object *own =
        r->observes && !era && m->side == ROLE_BEFORE ? object_around(m, r->at, 1) : NULL;
    if (own && own->kind == OBJECT_STACK && own->origin && r->world->has_code)
      byte.poison = t_bool(g, true);
    return byte;
  }
  const Object *object = &r->world->objects.items[r->at.space - PRIVATE_SPACE];
  if (object->contents && (!era || object->kind == OBJECT_POOL))
    return byte_of_constant(g, object->contents, r->at.term, m->function->big_endian);
  if (!era && (m->function->is_ir || !object->on_side[0] || !object->on_side[1]))
    return undefined_byte(m);
  return free_byte(r, arena_printf(g->arena, "contents.%s%s", object->name, suffix), place, false,
                   era && object->kind == OBJECT_STACK && !r->world->has_code);
}

static Runs runs_of(const Reading *r, const Parcel *parcel) {
  Graph *g = r->m->g;
  MemoryWorld *world = r->world;
  uint32_t number = table_number(g->arena, &world->parcels, (Key){{parcel->bits, parcel->poison}});
  if (number <= world->runs.count)
    return world->runs.items[number - 1];
  PlacedBytes bytes = {0};
  Runs runs = {0};
  bytes_list(g->arena, &world->nodes, parcel->bits, &bytes);
  EACH (byte, bytes) {
    Run *last = runs.count ? &runs.items[runs.count - 1] : NULL;
    Term poison = parcel_byte(r->m, parcel, byte->place).poison;
    if (last && last->place + last->length == byte->place && last->length < MAX_RUN)
      *last = (Run){last->place, last->length + 1, t_concat(g, byte->term, last->bits),
                    t_concat(g, poison, last->poison)};
    else
      PUSH(g->arena, runs, {byte->place, 1, byte->term, poison});
  }
  PUSH(g->arena, world->runs, runs);
  return runs;
}

// The part of `whole` with this index, which has few bits.
static Term part_at(Graph *g, Term whole, Term index, uint32_t log_width) {
  uint32_t width = 1u << log_width, all = term_width(g, whole);
  Term first = t_zext(g, whole, width);
  if (all == width || whole == t_concat(g, t_zext(g, whole, all - width), first))
    return first;
  Term shift = t_concat(g, index, log_width ? t_zero(g, log_width) : 0);
  return t_zext(g, t_binary(g, T_LSHR, whole, t_zext(g, shift, all)), width);
}

static Term under_guard(const Reading *r, Term guard, Term hits) {
  return guard == r->known ? hits : t_and(r->m->g, guard, hits);
}

static Element over_run(const Reading *r, const Parcel *parcel, Run run, Element older) {
  Graph *g = r->m->g;
  Term at = address_plain(g, r->at);
  Term start = address_at_place(g, parcel->space, parcel->base, run.place).term;
  Term distance = t_sub(g, at, start);
  Term hits = run.length == 1 ? t_eq(g, at, start) : t_below(g, distance, run.length);
  Term index = t_zext(g, distance, 32 - (uint32_t)__builtin_clz((run.length - 1) | 1));
  Element byte = {part_at(g, run.bits, index, 3), part_at(g, run.poison, index, 0)};
  return element_ite(g, under_guard(r, parcel->guard, hits), byte, older);
}

static Element over_parcel(const Reading *r, const Parcel *parcel, Element byte) {
  Graph *g = r->m->g;
  if (parcel->base == r->at.base)
    return element_ite(g, parcel->guard, parcel_byte(r->m, parcel, address_place(g, r->at)), byte);
  Runs runs = runs_of(r, parcel);
  EACH (run, runs)
    byte = over_run(r, parcel, *run, byte);
  return byte;
}

static Term range_is_hit(const Reading *r, const Layer *layer) {
  Graph *g = r->m->g;
  if (layer->kind == LAYER_UNKNOWN)
    return under_guard(r, layer->guard, t_bool(g, true));
  if (layer->target.space != r->at.space)
    return t_bool(g, false);
  Term distance = t_sub(g, address_plain(g, r->at), address_plain(g, layer->target));
  return under_guard(r, layer->guard, t_ult(g, distance, layer->length));
}

// Beside machine code, what was there before will do for undefined contents, as the code has it
// too. An observer may see anything.
static bool shows_through(const Reading *r, const Layer *layer) {
  return layer->kind == LAYER_UNDEFINED && r->world->has_code && r->at.space < PRIVATE_SPACE;
}

static Element range_byte(Reading r, const Layer *layer, Element older) {
  Graph *g = r.m->g;
  if (layer->kind == LAYER_UNKNOWN)
    return foundation(&r, alias_of(r.m, r.alias).is_constant ? 0 : layer->era);
  if (layer->kind == LAYER_FILL)
    return layer->byte;
  if (shows_through(&r, layer))
    return (Element){older.bits, t_bool(g, r.observes)};
  if (layer->kind == LAYER_UNDEFINED)
    return r.observes && r.world->has_code ? (Element){t_zero(g, 8), t_bool(g, true)}
                                           : undefined_byte(r.m);
  Term distance = t_sub(g, address_plain(g, r.at), address_plain(g, layer->target));
  Term source = address_plain(g, layer->source);
  source = t_add(g, source, t_zext(g, distance, term_width(g, source)));
  r.at = address_of(g, layer->source.space, source);
  r.alias = 0;
  r.copies++;
  return read_layers(r, layer->other);
}

static Element read_join(Reading r, const Layer *join) {
  Graph *g = r.m->g;
  Key key = {{join->serial, r.at.space, address_plain(g, r.at), r.alias, r.m->side, r.observes}};
  uint32_t number = table_find(&r.world->joined, key);
  if (number)
    return r.world->joined_bytes.items[number - 1];
  r.known = 0;
  Element chosen = read_layers(r, join->older);
  Element byte = element_ite(g, join->guard, chosen, read_layers(r, join->other));
  if (table_number(g->arena, &r.world->joined, key) > r.world->joined_bytes.count)
    PUSH(g->arena, r.world->joined_bytes, byte);
  return byte;
}

// An expansion of memcpy loads again after it has stored. Where `before` is defined, a store to one
// byte of the target cannot change any other byte of the source.
static Parcel without_copies(const Reading *r, Parcel parcel) {
  Machine *m = r->m;
  Graph *g = m->g;
  Table *nodes = &r->world->nodes;
  EACH (copy, footprint_of(m)->copies) {
    if (g->raw || copy->target.space != parcel.space || copy->target.base != parcel.base ||
        !address_within(g, r->at, 1, copy->source, copy->length) ||
        !path_implies(g, r->known ? r->known : t_bool(g, true), copy->guard))
      continue;
    uint64_t first = address_place(g, copy->target), last = first + copy->length - 1;
    uint64_t twin = first + address_distance(g, r->at, copy->source);
    if (address_place(g, address_beyond(g, copy->target, copy->length - 1)) != last || last < first)
      continue;
    if (twin > first)
      parcel.bits = bytes_without(g->arena, nodes, parcel.bits, first, twin - 1);
    if (twin < last)
      parcel.bits = bytes_without(g->arena, nodes, parcel.bits, twin + 1, last);
  }
  return parcel;
}

// Lists the parcels of a layer that the read may hit. Gives the byte if it surely hits one.
static Element scan_parcels(const Reading *r, const Layer *layer, Rivals *rivals,
                            uint32_t *weight) {
  Graph *g = r->m->g;
  uint32_t listed = rivals->count, added = 0;
  for (const Parcel *p = layer->parcels; p < layer->parcels + layer->count; p++) {
    if (p->space != r->at.space)
      continue;
    if (p->base == r->at.base) {
      Element byte = parcel_byte(r->m, p, address_place(g, r->at));
      if (byte.bits && (p->guard == r->known || term_is_ones(g, p->guard))) {
        rivals->count = listed;
        return byte;
      }
      if (byte.bits)
        PUSH(g->arena, *rivals, {layer, *p});
    } else if (!aliases_apart(r->m, p->alias, r->alias)) {
      Parcel rest = without_copies(r, *p);
      added += bytes_count(&r->world->nodes, rest.bits);
      if (rest.bits)
        PUSH(g->arena, *rivals, {layer, rest});
    }
  }
  *weight += added;
  return (Element){0};
}

static Element abstracted(const Reading *r, const Layer *layer) {
  Graph *g = r->m->g;
  const char *name = "a load that many stores may overlap";
  Term place = t_concat(g, t_const(g, 32, r->at.space), address_plain(g, r->at));
  Element byte = free_byte(r, name, t_concat(g, t_const(g, 32, layer->shape), place), true, false);
  if (layer->has_poison)
    byte.poison = term_apply(g, name, true, 1, t_concat(g, t_const(g, 32, layer->whole), place));
  return byte;
}

static Element read_layers(Reading r, const Layer *top) {
  Graph *g = r.m->g;
  Rivals rivals = {0};
  Element byte = {0};
  uint32_t weight = 0;
  for (const Layer *layer = top; layer && !byte.bits && !g->fault; layer = layer->older) {
    if (layer->kind == LAYER_BYTES) {
      byte = scan_parcels(&r, layer, &rivals, &weight);
    } else if (layer->kind == LAYER_JOIN) {
      byte = read_join(r, layer);
    } else if (layer->kind == LAYER_COPY && r.copies == MAX_COPIES) {
      byte = abstracted(&r, layer);
    } else {
      Term hits = range_is_hit(&r, layer);
      if (term_is_ones(g, hits) && !shows_through(&r, layer))
        byte = range_byte(r, layer, byte);
      else if (!term_is_zero(g, hits))
        PUSH(g->arena, rivals, {layer});
      weight += layer->kind == LAYER_COPY && !term_is_zero(g, hits) ? MAX_RIVALS / MAX_COPIES : 0;
    }
    if (weight > MAX_RIVALS && rivals.count && (r.at.space < PRIVATE_SPACE || !r.world->has_code))
      return abstracted(&r, rivals.items[0].layer);
  }
  if (!byte.bits)
    byte = foundation(&r, 0);
  for (uint32_t i = rivals.count; i--;) {
    const Rival *rival = &rivals.items[i];
    byte = rival->parcel.bits ? over_parcel(&r, &rival->parcel, byte)
                              : element_ite(g, range_is_hit(&r, rival->layer),
                                            range_byte(r, rival->layer, byte), byte);
  }
  return byte;
}

static Element read_as(Machine *m, const Memory *memory, Address address, Term known,
                       bool observes) {
  Reading r = {m, world_of(m), address, known, footprint_alias(m, memory, address, known, false),
               0, observes};
  return read_layers(r, layers_of(memory, address.space));
}

Term memory_unassisted(Machine *m, const Memory *memory, Address address) {
  Reading r = {m, world_of(m), address};
  return read_layers(r, layers_of(memory, address.space)).bits;
}

Element memory_observe(Machine *m, const Memory *memory, Address address, Term known) {
  return read_as(m, memory, address, known, true);
}

Element memory_read(Machine *m, const Memory *memory, Address address, Term known) {
  Term constant = constant_byte(m, address);
  if (!constant)
    return read_as(m, memory, address, known, false);
  PUSH(m->arena, world_of(m)->recitals, {memory, address, known, constant});
  return element_of(m->g, constant);
}
