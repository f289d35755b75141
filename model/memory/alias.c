// Which accesses `before` promises not to overlap: by provenance, type, scope and address space.
#include "model/memory/alias.h"

#include "model/memory/access.h"
#include "model/memory/world.h"
#include "model/program/facts.h"

#include <stdlib.h>

static const char *next_word(const char *text) {
  text += strcspn(text, " ");
  return text + (*text == ' ');
}

// A tag's text is its path from the base type down to the root, as words `TYPE+OFFSET`, and its
// number is how many of those come before the type that is accessed.
static bool may_be_within(const Fact *outer, const Fact *inner) {
  size_t length = strcspn(inner->text, "+") + 1;
  uint64_t depth = 0;
  for (const char *word = outer->text; *word; word = next_word(word), depth++)
    if (!strncmp(word, inner->text, length))
      return strtoull(word + length, NULL, 10) == strtoull(inner->text + length, NULL, 10) ||
             !inner->number || depth >= outer->number;
  return false;
}

bool type_is_understood(const Fact *tag) {
  const char *root = strrchr(tag->text, ' ');
  return root && strchr(root, '+');
}

bool types_are_apart(const Fact *a, const Fact *b) {
  return type_is_understood(a) && type_is_understood(b) &&
         !strcmp(strrchr(a->text, ' '), strrchr(b->text, ' ')) && !may_be_within(a, b) &&
         !may_be_within(b, a);
}

// The first word of the list that starts with these bytes, or NULL.
static const char *find_word(const char *list, const char *start, size_t length) {
  for (; *list; list = next_word(list))
    if (!strncmp(list, start, length))
      return list;
  return NULL;
}

// Each is a list of words `DOMAIN/SCOPE/`. All the scopes of some domain must be in `outside`.
bool scopes_are_apart(const Fact *scopes, const Fact *outside) {
  for (const char *one = scopes && outside ? scopes->text : ""; *one; one = next_word(one)) {
    size_t domain = strcspn(one, "/") + 1;
    bool all = true;
    for (const char *other = scopes->text; *other; other = next_word(other))
      all &=
          strncmp(one, other, domain) != 0 || find_word(outside->text, other, strcspn(other, " "));
    if (all)
      return true;
  }
  return false;
}

bool ends_stretch(const Instruction *instruction) {
  return instruction->signature || instruction->implicit_defs.count ||
         !strcmp(instruction->opcode, "MARK") || starts_with(instruction->opcode, "G_BR") ||
         starts_with(instruction->opcode, "LIFETIME");
}

uint32_t alias_number(const Machine *m, Alias alias) {
  Key key = {{alias.origin, alias.type, 2 * alias.segment + alias.is_constant, alias.unknown_slots,
              alias.tenancy, alias.scoped}};
  return memcmp(&key, &(Key){{0}}, sizeof key) ? table_number(m->arena, &world_of(m)->aliases, key)
                                               : 0;
}

Alias alias_of(const Machine *m, uint32_t number) {
  Key key = number ? table_key(&world_of(m)->aliases, number) : (Key){{0}};
  return (Alias){key.at[0],     key.at[1], key.at[2] / 2, key.at[3],
                 key.at[2] % 2, key.at[4], key.at[5]};
}

static const Fact *fact_here(const Machine *m, const char *kind) {
  bool has_facts = m->function->is_ir && m->instruction && !m->instruction->signature;
  return has_facts ? instruction_fact(m->function, m->instruction, SLOT_WHOLE, kind) : NULL;
}

static uint32_t type_here(const Machine *m) {
  MemoryWorld *world = world_of(m);
  const Fact *tag = fact_here(m, "!tbaa");
  if (!tag)
    return 0;
  EACH (known, world->types)
    if ((*known)->number == tag->number && !strcmp((*known)->text, tag->text))
      return (uint32_t)(known - world->types.items) + 1;
  PUSH(m->arena, world->types, tag);
  return world->types.count;
}

// Only a scheduler of machine code makes much of scopes.
static uint32_t scoped_here(const Machine *m) {
  MemoryWorld *world = world_of(m);
  Scoped own = {fact_here(m, "!alias.scope"), fact_here(m, "!noalias"), m->trace.count};
  if (!world->has_code || (!own.scopes && !own.outside))
    return 0;
  for (const Executed *trace = m->trace.items; own.stretch &&
                                               trace[own.stretch - 1].guard == m->path &&
                                               !ends_stretch(trace[own.stretch - 1].instruction);)
    own.stretch--;
  PUSH(m->arena, world->scoped, own);
  return world->scoped.count;
}

static bool shares_space(const MemoryWorld *world, uint32_t origin) {
  const Origins *origins = &world->origins[0];
  return origins->all.items[origin].source == FROM_STACK &&
         world->places[origin - origins->first_slot].shares_space;
}

static bool is_constant_global(const MemoryWorld *world, uint32_t origin) {
  const Origins *origins = &world->origins[0];
  return origins->all.items[origin].source == FROM_GLOBAL &&
         world->functions[0]->globals.items[origin - origins->first_global].constant;
}

uint32_t alias_of_object(const Machine *m, const Object *object) {
  return alias_number(
      m, (Alias){object->origin, .is_constant = is_constant_global(world_of(m), object->origin)});
}

uint32_t alias_here(Machine *m, Address address, uint32_t space, const MemoryOperand *access,
                    bool store) {
  MemoryWorld *world = world_of(m);
  const Target *target = m->setting->target;
  uint32_t space_bit = space < 32 ? UINT32_C(1) << space : 0;
  Alias alias = {accessed_origin(&world->origins[0], m->instruction, store)};
  const Object *object = object_around(m, address, 1);
  if (object && object->origin && alias.origin < ORIGIN_ARGUMENT)
    alias.origin = object->origin;
  if (alias.origin && alias.origin < ORIGIN_ARGUMENT && m->function->is_ir)
    alias.unknown_slots = slots_unknown_at(m->function, &world->origins[0], m->instruction);
  alias.type = type_here(m);
  alias.scoped = scoped_here(m);
  alias.tenancy = world->markers.count;
  alias.segment = target && target->segment_of ? target->segment_of(space) : 0;
  alias.is_constant = !store && !access->is_volatile && !access->ordering &&
                      (access->invariant || is_constant_global(world, alias.origin) ||
                       (target && target->constant_spaces & space_bit) ||
                       fact_here(m, "!invariant.load") || fact_here(m, "!tbaa.constant"));
  return alias_number(m, alias);
}

static uint32_t origin_at(const Machine *m, Address byte) {
  return alias_of(m, footprint_alias(m, m->memory, byte, m->path, false)).origin;
}

bool accessed_object(const Machine *m, Address byte, Address *start) {
  const Object *object = object_with_origin(footprint_of(m), origin_at(m, byte));
  if (object && object->kind == OBJECT_STACK)
    *start = object->start;
  return object && object->kind == OBJECT_STACK;
}

// Of an access of `before` that begins there, whatever its length.
static Alias alias_from(const Machine *m, Address byte) {
  uint32_t number = footprint_alias(m, m->memory, byte, m->path, false);
  Term era = memory_era(m->g, m->memory);
  EACH (access, footprint_of(m)->accesses)
    if (!number && access->address.term == byte.term && access->era == era &&
        path_implies(m->g, m->path, t_or(m->g, access->guard, t_is_zero(m->g, access->length))))
      number = access->alias;
  return alias_of(m, number);
}

bool may_reach_slot(const Machine *m, Address byte, int64_t slot) {
  Alias alias = alias_from(m, byte);
  Source source = world_of(m)->origins[0].all.items[alias.origin].source;
  return source != FROM_ARGUMENT && source != FROM_GLOBAL &&
         !(slot >= 0 && slot < 32 && alias.unknown_slots >> slot & 1);
}

// It was not there before the function began, or no other pointer may be used for it meanwhile.
static bool is_local(const Origin *origin) {
  return origin->source == FROM_STACK || origin->source == FROM_ALLOCATION || origin->is_exclusive;
}

// Between two accesses, the space of this one's object may have gone to another.
static bool may_change_hands(const MemoryWorld *world, Alias own, Alias other) {
  return own.tenancy != other.tenancy &&
         (own.origin < ORIGIN_ARGUMENT || shares_space(world, own.origin));
}

static bool origins_apart(const MemoryWorld *world, Alias a, Alias b) {
  const Origin *x = &world->origins[0].all.items[a.origin],
               *y = &world->origins[0].all.items[b.origin];
  uint32_t slot = a.origin - world->origins[0].first_slot;
  if (slot < 32 && b.unknown_slots >> slot & 1)
    return true;
  if (!a.origin || !b.origin || a.origin == b.origin ||
      (shares_space(world, a.origin) && shares_space(world, b.origin)))
    return false;
  if (x->source == FROM_GLOBAL && y->source == FROM_GLOBAL)
    return true;
  return is_local(x) && (y->source != FROM_ANYWHERE || is_unique(x));
}

static bool is_outside_scope(const MemoryWorld *world, Alias a, Alias b) {
  if (!a.scoped || !b.scoped)
    return false;
  Scoped own = world->scoped.items[a.scoped - 1], other = world->scoped.items[b.scoped - 1];
  return own.stretch == other.stretch && scopes_are_apart(own.scopes, other.outside);
}

static bool are_apart(const MemoryWorld *world, Alias a, Alias b) {
  if (a.is_constant || b.is_constant || (a.segment && b.segment && a.segment != b.segment))
    return true;
  if (may_change_hands(world, a, b) && may_change_hands(world, b, a))
    return false;
  return origins_apart(world, a, b) || origins_apart(world, b, a) ||
         is_outside_scope(world, a, b) || is_outside_scope(world, b, a) ||
         (a.type && b.type &&
          types_are_apart(world->types.items[a.type - 1], world->types.items[b.type - 1]));
}

bool aliases_apart(const Machine *m, uint32_t a, uint32_t b) {
  MemoryWorld *world = world_of(m);
  if (a == b)
    return false;
  uint32_t pair =
      table_number(m->arena, &world->alias_pairs, (Key){{a < b ? a : b, a < b ? b : a}});
  if (pair > world->pairs_apart.count)
    PUSH(m->arena, world->pairs_apart, are_apart(world, alias_of(m, a), alias_of(m, b)));
  return world->pairs_apart.items[pair - 1];
}

// Whether, after so many markers, the last one on this object's space has started another object.
static bool has_other_tenant(const Machine *m, uint32_t origin, uint32_t tenancy) {
  const Object *own = object_with_origin(m, origin);
  while (own && tenancy--) {
    Marker marker = world_of(m)->markers.items[tenancy];
    const Object *other = object_with_origin(m, marker.origin);
    uint64_t distance = address_place(m->g, other->start) - address_place(m->g, own->start);
    if (same_base(own->start, other->start) && (distance < own->size || -distance < other->size))
      return marker.starts && other != own;
  }
  return false;
}

static bool may_be_unknown(const Machine *m, Alias own, Alias other) {
  const MemoryWorld *world = world_of(m);
  if (other.origin != ORIGIN_OUTSIDE)
    return false;
  return world->origins[0].all.items[own.origin].source == FROM_ALLOCATION ||
         (shares_space(world, own.origin) && own.tenancy != other.tenancy &&
          !has_other_tenant(m, own.origin, other.tenancy));
}

bool aliases_perhaps_apart(const Machine *m, uint32_t a, uint32_t b) {
  return world_of(m)->has_code && (may_be_unknown(m, alias_of(m, a), alias_of(m, b)) ||
                                   may_be_unknown(m, alias_of(m, b), alias_of(m, a)));
}
