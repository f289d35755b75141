// Which accesses `before` promises not to overlap: by provenance, by type and by address space.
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

uint32_t alias_number(const Machine *m, Alias alias) {
  if (!alias.origin && !alias.type && !alias.segment && !alias.is_constant && !alias.unknown_slots)
    return 0;
  return table_number(
      m->arena, &world_of(m)->aliases,
      (Key){{alias.origin, alias.type, alias.segment, alias.unknown_slots, alias.is_constant}});
}

Alias alias_of(const Machine *m, uint32_t number) {
  Key key = number ? table_key(&world_of(m)->aliases, number) : (Key){{0}};
  return (Alias){key.at[0], key.at[1], key.at[2], key.at[3], key.at[4]};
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
  // The next object in the same place may have another type.
  alias.type = shares_space(world, alias.origin) ? 0 : type_here(m);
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

bool may_reach_stack(const Machine *m, Address byte) {
  Source source = world_of(m)->origins[0].all.items[origin_at(m, byte)].source;
  return source != FROM_ARGUMENT && source != FROM_GLOBAL;
}

// It was not there before the function began, or no other pointer may be used for it meanwhile.
static bool is_local(const Origin *origin) {
  return origin->source == FROM_STACK || origin->source == FROM_ALLOCATION || origin->is_exclusive;
}

static bool origins_apart(const MemoryWorld *world, uint32_t a, uint32_t b) {
  const Origin *x = &world->origins[0].all.items[a], *y = &world->origins[0].all.items[b];
  if (!a || !b || a == b || (shares_space(world, a) && shares_space(world, b)))
    return false;
  if (x->source == FROM_GLOBAL && y->source == FROM_GLOBAL)
    return true;
  return is_local(x) && (y->source != FROM_ANYWHERE || (is_unique(x) && !shares_space(world, a)));
}

static bool is_unknown_to(const MemoryWorld *world, uint32_t origin, Alias other) {
  uint32_t slot = origin - world->origins[0].first_slot;
  return slot < 32 && other.unknown_slots >> slot & 1 && !shares_space(world, origin);
}

static bool are_apart(const MemoryWorld *world, Alias a, Alias b) {
  return a.is_constant || b.is_constant || is_unknown_to(world, a.origin, b) ||
         is_unknown_to(world, b.origin, a) || (a.segment && b.segment && a.segment != b.segment) ||
         origins_apart(world, a.origin, b.origin) || origins_apart(world, b.origin, a.origin) ||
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
