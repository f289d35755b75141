#include "model/state/events.h"

Term position_past(Graph *g, const Event *event, Term scope) {
  Term happens = t_zext(g, event->guard == scope ? t_bool(g, true) : event->guard, POSITION_WIDTH);
  return t_add(g, event->position,
               t_mul(g, happens, t_const(g, POSITION_WIDTH, event->size + !event->size)));
}

static Term record(Machine *m, Event event) {
  Graph *g = m->g;
  event.guard = m->path;
  event.position = m->positions[event.stream];
  event.memory = m->memory;
  PUSH(m->arena, m->events, event);
  m->positions[event.stream] = position_past(g, &event, m->memory_scope);
  return event.position;
}

void event_use(Machine *m, const char *tag, const char *name, Value data, uint32_t reg) {
  record(m, (Event){.stream = STREAM_USES, .tag = tag, .name = name, .data = data, .reg = reg});
}

Term event_effect(Machine *m, const char *tag, Term address, Value data, bool sees_memory) {
  return record(m, (Event){.stream = STREAM_EFFECTS,
                           .tag = tag,
                           .name = tag,
                           .address = address,
                           .data = data,
                           .reg = NO_REGISTER,
                           .sees_memory = sees_memory});
}

// A stronger ordering only rules out more, so memory may as well behave as it does for `before`.
Term event_ordered(Machine *m, Event event, uint32_t *strength) {
  event.strength = *strength;
  event.stream = STREAM_EFFECTS;
  event.reg = NO_REGISTER;
  event.sees_memory = true;
  Term position = record(m, event);
  if (m->reference)
    EACH (twin, m->reference->events)
      if (twin->position == position && twin->guard == m->path && !strcmp(twin->tag, event.tag) &&
          !(twin->strength & ~event.strength))
        *strength = twin->strength;
  return position;
}

static Term start_in_reference(Machine *m, Term position) {
  Graph *g = m->g;
  Term start = position;
  uint64_t first, own;
  bool is_known = term_as_u64(g, position, &own);
  EACH (event, m->reference->events) {
    if (event->size < 2 || event->is_whole || event->position == position ||
        (is_known && term_as_u64(g, event->position, &first) && own - first >= event->size))
      continue;
    Term during = t_below(g, t_sub(g, position, event->position), event->size);
    start = t_ite(g, event->guard == m->path ? during : t_and(g, event->guard, during),
                  event->position, start);
  }
  return start;
}

Term event_volatile(Machine *m, Event access, uint32_t space) {
  access.stream = STREAM_EFFECTS;
  access.name = access.data.count ? "volatile store" : "volatile load";
  access.tag = arena_printf(m->arena, "%s %u", access.name, space);
  access.reg = NO_REGISTER;
  Term position = record(m, access);
  return m->reference ? start_in_reference(m, position) : position;
}

Term event_volatile_goes_on(Machine *m, Event member) {
  Graph *g = m->g;
  Event *last = m->events.count ? &m->events.items[m->events.count - 1] : NULL;
  if (!last || !last->size || t_add_const(g, last->address, last->size) != member.address) {
    machine_doubt(m, t_bool(g, true), "a volatile aggregate with padding");
    return 0;
  }
  if (last->data.count)
    last->data = value_join(g, (Value[]){last->data, member.data}, 2);
  last->size += member.size;
  last->is_whole = false;
  m->positions[STREAM_EFFECTS] = position_past(g, last, m->memory_scope);
  return last->position;
}

void resources_change(Machine *m, Term amount) {
  Graph *g = m->g;
  Term changed = t_add(g, m->resource_state, t_zext(g, amount, POSITION_WIDTH));
  m->resource_state = t_ite(g, m->path, changed, m->resource_state);
}

// Stores through pointers are not ordered events, so only their bytes are counted.
Term resources_read(Machine *m) {
  EACH (access, m->accesses)
    if (access->store && !access->address.space)
      machine_assume(m, "stores through pointers keep their order around an image or buffer load");
  return m->resource_state;
}
