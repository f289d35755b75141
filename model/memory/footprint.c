// The accesses of `before`, by address, and what they allow `after`.
//
// An access allows its bytes until the next call, cut or release, after which they may have been
// freed or be another thread's. Objects that the function names may be read at any time, and its
// own stack objects be written.
#include "model/memory/access.h"
#include "model/memory/layers.h"
#include "model/term/facts.h"

enum { BUCKET_BITS = 4, MAX_BUCKETED_BYTES = 1024, MAX_PAIRS = 4096 };
// No processor protects memory in smaller pieces.
enum { GRANULE = 16 };

bool path_implies(Graph *g, Term path, Term guard) {
  enum { MAX_STEPS = 64 };
  Term rest = path;
  for (unsigned step = 0; step < MAX_STEPS && rest > guard && term_op(g, rest) == T_AND; step++) {
    Node node = term_node(g, rest);
    bool goes_second =
        node.arg[1] == guard || (node.arg[0] != guard && term_op(g, node.arg[1]) == T_AND &&
                                 term_op(g, node.arg[0]) != T_AND);
    rest = node.arg[goes_second];
  }
  return rest == guard || term_is_ones(g, guard) || truth_given(g, path, true, guard) == TRUTH_TRUE;
}

// An era of 0 gives the bucket of those that are long, or that count in every era.
static Key bucket_key(Address address, uint64_t place, Term era) {
  uint64_t bucket = era ? place >> BUCKET_BITS : 0;
  return (Key){{address.space, address.base, (uint32_t)(bucket >> 32), (uint32_t)bucket, era}};
}

static void add_to_bucket(Machine *m, Key key) {
  MemoryWorld *world = world_of(m);
  uint32_t number = table_number(m->arena, &world->buckets, key);
  if (number > world->in_bucket.count)
    PUSH(m->arena, world->in_bucket, {0});
  PUSH(m->arena, world->in_bucket.items[number - 1], m->accesses.count - 1);
}

static bool is_timeless(const Machine *m, const Access *access) {
  return alias_of(m, access->alias).is_constant;
}

void footprint_add(Machine *m, Access access) {
  uint64_t length;
  PUSH(m->arena, m->accesses, access);
  if (m->side == ROLE_AFTER || m->g->raw)
    return;
  if (!term_as_u64(m->g, access.length, &length) ||
      block_size(length, access.align) > MAX_BUCKETED_BYTES || is_timeless(m, &access)) {
    add_to_bucket(m, bucket_key(access.address, 0, 0));
    return;
  }
  uint64_t first = address_place(m->g, access.address);
  uint64_t end = first % (1 << BUCKET_BITS) + block_size(length, access.align);
  for (uint64_t done = 0; done < end; done += 1 << BUCKET_BITS)
    add_to_bucket(m, bucket_key(access.address, first + done, access.era));
}

// Walks over the accesses of `before` that may have a byte, with the rest of their blocks.
typedef struct {
  const Machine *before;
  Address byte;
  Term path, era;
  Indexes lists[2];
  uint32_t list, next;
} Walk;

static Walk walk_at(const Machine *m, Address byte, Term path, Term era) {
  const MemoryWorld *world = world_of(m);
  Walk walk = {footprint_of(m), byte, path, era};
  for (int i = 0; i < 2 && byte.space < PRIVATE_SPACE; i++) {
    uint32_t number =
        table_find(&world->buckets, bucket_key(byte, address_place(m->g, byte), i ? 0 : era));
    walk.lists[i] = number ? world->in_bucket.items[number - 1] : (Indexes){0};
  }
  return walk;
}

// The list of accesses may have been cut back since the buckets were filled.
static const Access *next_access(Walk *walk) {
  const Machine *before = walk->before;
  for (; walk->list < 2; walk->list++, walk->next = 0)
    while (walk->next < walk->lists[walk->list].count) {
      uint32_t index = walk->lists[walk->list].items[walk->next++];
      const Access *access = index < before->accesses.count ? &before->accesses.items[index] : NULL;
      if (access && same_base(access->address, walk->byte) &&
          (access->era == walk->era || is_timeless(before, access)))
        return access;
    }
  return NULL;
}

static bool has_bytes(const Walk *walk, const Access *access, uint64_t size, bool block) {
  Graph *g = walk->before->g;
  uint64_t length;
  return term_as_u64(g, access->length, &length) &&
         address_within(g, walk->byte, size, access->address,
                        block ? block_size(length, access->align) : length) &&
         path_implies(g, walk->path, access->guard);
}

uint32_t footprint_alias(const Machine *m, const Memory *memory, Address byte, Term path,
                         bool store) {
  if (m->g->raw || byte.space >= PRIVATE_SPACE)
    return 0;
  Walk walk = walk_at(m, byte, path, memory_era(m->g, memory));
  for (const Access *access; (access = next_access(&walk));)
    if ((access->store || !store) && has_bytes(&walk, access, 1, false))
      return access->alias;
  const Object *object = object_around(m, byte, 1);
  uint32_t alias = object ? alias_of_object(m, object) : 0;
  return store && alias_of(m, alias).is_constant ? 0 : alias;
}

Accesses footprint_at(const Machine *m, Address byte) {
  Accesses all = {0};
  Walk walk = walk_at(m, byte, m->path, memory_era(m->g, m->memory));
  for (const Access *access; (access = next_access(&walk));)
    if (has_bytes(&walk, access, 1, false))
      PUSH(m->arena, all, access);
  return all;
}

const Access *covering_access(const Machine *m, Address address, uint64_t size) {
  const Access *best = NULL;
  Walk walk = walk_at(m, address, m->path, memory_era(m->g, m->memory));
  for (const Access *access; (access = next_access(&walk));)
    if ((!best || access->align > best->align) && has_bytes(&walk, access, size, true))
      best = access;
  return best;
}

// Apart from where and when.
static bool may_permit(const Access *own, const Access *access) {
  return (own->store || !access->store) && (!own->effect || access->effect) &&
         (!own->is_atomic || !access->store || access->is_atomic) &&
         (!own->provenance || !access->provenance || own->provenance == access->provenance);
}

// It may be a device, for which any read counts.
static bool is_only_volatile(const Machine *m, uint32_t number, const Access *access) {
  const Origin *origin = &world_of(m)->origins[0].all.items[number];
  return !access->effect && origin->source != FROM_STACK && origin->is_volatile &&
         !origin->is_accessed && !origin->is_merged;
}

static uint64_t permitted_size(const Machine *after, const Object *object, const Access *access) {
  const Global *data = object->data[0] ? object->data[0] : object->data[1];
  if (object->is_private || (access->provenance && access->provenance != object->pointer) ||
      is_only_volatile(after, object->origin, access) || (data && data->may_be_null) ||
      (access->store && object->kind != OBJECT_STACK))
    return 0;
  return access->store || after->function->is_ir ? object->size
                                                 : block_size(object->size, object->align[0]);
}

static bool byte_plainly_allowed(const Machine *after, const Access *access, Address byte,
                                 uint64_t size) {
  Walk walk = walk_at(after, byte, access->guard, access->era);
  for (const Access *own; (own = next_access(&walk));) {
    bool is_same = own->address.offset == byte.offset && own->length == access->length &&
                   path_implies(after->g, access->guard, own->guard);
    if (may_permit(own, access) && own->era == access->era && own->releases == access->releases &&
        (size ? has_bytes(&walk, own, size, !access->store) : is_same))
      return true;
  }
  return false;
}

bool access_plainly_allowed(const Machine *after, const Access *access) {
  Graph *g = after->g;
  uint64_t size;
  if (!term_as_u64(g, access->length, &size))
    return byte_plainly_allowed(after, access, access->address, 0);
  if (!size || byte_plainly_allowed(after, access, access->address, size))
    return true;
  const Object *object = object_around(after, access->address, 1);
  if (object && address_within(g, access->address, size, object->start,
                               permitted_size(after, object, access)))
    return true;
  for (uint64_t i = 0; i < size; i++)
    if (i == MAX_BUCKETED_BYTES ||
        !byte_plainly_allowed(after, access, address_beyond(g, access->address, i), 1))
      return false;
  return true;
}

static Term lies_within(Graph *g, Term start, Term length, Term outer, Term outer_length) {
  if (length == outer_length)
    return t_eq(g, start, outer);
  Term distance = t_sub(g, start, outer);
  return t_and(g, t_ule(g, length, outer_length),
               t_ule(g, distance, t_sub(g, outer_length, length)));
}

static Term permitted_by(Machine *after, const Access *own, const Access *access, Term start,
                         Term length) {
  Graph *g = after->g;
  Term when = t_and(g, t_eq(g, own->era, access->era), t_ule(g, access->releases, own->releases));
  if (alias_of(after, own->alias).is_constant && alias_of(after, own->alias).segment)
    when = t_bool(g, true);
  if (term_is_zero(g, when))
    return when;
  uint32_t width = term_width(g, start);
  Term first = address_plain(g, own->address), size = own->length;
  uint64_t unit;
  if (!access->store && term_as_u64(g, length, &unit) && unit == 1) {
    size = t_add_const(g, t_or(g, t_add_const(g, size, -1), t_const(g, width, own->align - 1)), 1);
    if (after->function->is_assembly) {
      Term last =
          t_or(g, t_add_const(g, t_add(g, first, size), -1), t_const(g, width, GRANULE - 1));
      first = t_and(g, first, t_signed(g, width, -GRANULE));
      size = t_add_const(g, t_sub(g, last, first), 1);
    }
  }
  Term guard = path_implies(g, access->guard, own->guard) ? t_bool(g, true) : own->guard;
  return t_and(g, t_and(g, guard, when), lies_within(g, start, length, first, size));
}

static Term is_dereferenceable(Machine *after, const Access *access, Address start, Term length) {
  Graph *g = after->g;
  const Machine *before = after->reference;
  const Function *function = before->function;
  Term allowed = t_bool(g, false);
  EACH (fact, function->facts) {
    uint32_t index = fact->slot - SLOT_PARAMETER;
    if (fact->owner != OF_FUNCTION || index >= function->arguments.count || access->store ||
        strcmp(fact->kind, "dereferenceable") != 0 ||
        is_only_volatile(after, ORIGIN_ARGUMENT + index, access))
      continue;
    EACH (input, before->inputs) {
      if (input->reg != function->arguments.items[index].reg)
        continue;
      Type type = function->registers.items[input->reg].type;
      Address first = shared_address(after, type.address_space, input->bits);
      if (first.space == start.space)
        allowed = t_or(g, allowed,
                       lies_within(g, address_plain(g, start), length, first.term,
                                   t_const(g, term_width(g, length), fact->number)));
    }
  }
  return allowed;
}

Term access_allowed(Machine *after, const Access *access, Address start, Term length) {
  Graph *g = after->g;
  Term allowed = is_dereferenceable(after, access, start, length), at = address_plain(g, start);
  EACH (own, after->reference->accesses)
    if (own->address.space == start.space && may_permit(own, access))
      allowed = t_or(g, allowed, permitted_by(after, own, access, at, length));
  EACH (object, world_of(after)->objects) {
    uint64_t size = permitted_size(after, object, access);
    if (size && object->start.space == start.space)
      allowed = t_or(g, allowed,
                     lies_within(g, at, length, address_plain(g, object->start),
                                 t_const(g, term_width(g, at), size)));
  }
  return allowed;
}

// An access lies within one object, so it cannot reach one that is smaller than it is.
static bool is_too_large(const Machine *before, const Access *access, const Access *other) {
  uint32_t origin = alias_of(before, other->alias).origin;
  const Object *object = object_with_origin(before, origin);
  uint64_t length;
  return object && object->size && origin != alias_of(before, access->alias).origin &&
         (object->kind == OBJECT_STACK || object->data[0]->defined) &&
         term_as_u64(before->g, access->length, &length) && length > object->size;
}

static bool may_conflict(const Access *a, const Access *b) {
  return (a->store || b->store) && a->address.space == b->address.space &&
         a->address.base != b->address.base;
}

static Term overlap_where(Graph *g, Term condition, const Access *a, const Access *b) {
  return t_and(g, t_and(g, condition, t_and(g, a->guard, b->guard)),
               ranges_overlap(g, address_plain(g, a->address), a->length,
                              address_plain(g, b->address), b->length));
}

static Term overlap_of(Machine *before, const Access *a, const Access *b) {
  Graph *g = before->g;
  if (!may_conflict(a, b) || !(aliases_apart(before, a->alias, b->alias) ||
                               is_too_large(before, a, b) || is_too_large(before, b, a)))
    return t_bool(g, false);
  Term both =
      is_timeless(before, a) || is_timeless(before, b) ? t_bool(g, true) : t_eq(g, a->era, b->era);
  return term_is_zero(g, both) ? both : overlap_where(g, both, a, b);
}

// Neighbours come first, since those are what a scheduler swaps.
static void list_overlaps(Machine *before, Caveats *excuses, Caveats *doubts) {
  const Access *all = before->accesses.items;
  uint32_t count = before->accesses.count, listed = excuses->count;
  bool is_complete = true;
  for (uint32_t distance = 1;
       distance < count && is_complete && world_of(before)->alias_pairs.keys.count + before->g->raw;
       distance++)
    for (uint32_t i = 0; i + distance < count && is_complete; i++) {
      Term overlap = overlap_of(before, &all[i], &all[i + distance]);
      if (term_is_zero(before->g, overlap))
        continue;
      is_complete = excuses->count - listed < MAX_PAIRS;
      PUSH(before->arena, *excuses, {overlap, "accesses overlap that are promised not to"});
    }
  if (!is_complete)
    PUSH(before->arena, *doubts, {t_bool(before->g, true), "too many promises about aliasing"});
}

static void doubt_overlaps(Machine *before, Caveats *doubts) {
  enum { MAX_DOUBTS = 256, MAX_DISTANCE = 32 };
  Graph *g = before->g;
  const Access *all = before->accesses.items;
  uint32_t count = before->accesses.count, listed = doubts->count;
  for (uint32_t distance = 1; distance < count && distance < MAX_DISTANCE; distance++)
    for (uint32_t i = 0; i + distance < count && doubts->count - listed < MAX_DOUBTS; i++) {
      const Access *a = &all[i], *b = &all[i + distance];
      if (may_conflict(a, b) && a->era == b->era &&
          aliases_perhaps_apart(before, a->alias, b->alias))
        PUSH(before->arena, *doubts,
             {overlap_where(g, t_bool(g, true), a, b),
              "a loaded pointer to an object that may be unknown yet"});
    }
}

// One side may have reached a constant through an address that did not show it.
static void list_recitals(Machine *before, Machine *after, Caveats *excuses) {
  Graph *g = before->g;
  bool is_hidden = false;
  EACH (access, after->accesses)
    is_hidden |= !access->store && world_of(after)->recitals.count &&
                 !byte_plainly_allowed(after, access, access->address, 1);
  EACH (recital, world_of(before)->recitals) {
    Term found =
        is_hidden ? memory_unassisted(before, recital->memory, recital->address) : recital->byte;
    if (found != recital->byte)
      PUSH(g->arena, *excuses,
           {t_and(g, recital->guard, t_ne(g, found, recital->byte)),
            "a constant has other contents"});
  }
}

void footprint_caveats(Machine *before, Machine *after, Caveats *excuses, Caveats *doubts) {
  list_overlaps(before, excuses, doubts);
  doubt_overlaps(before, doubts);
  list_recitals(before, after, excuses);
  doubt_objects(before, doubts);
}
