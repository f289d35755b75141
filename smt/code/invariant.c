// The state that an invariant describes.
#include "smt/code/invariant.h"

#include "model/memory/memory.h"

static void list_locations(Cut *cut) {
  Arena *arena = cut->pairing->g->arena;
  const Processor *p = cut->pairing->run.p;
  Invariant *invariant = cut->invariant;
  invariant->place = *cut->entry.code.items;
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    PUSH(arena, invariant->locations, {.unit = unit});
  EACH (slot, invariant->place.state.frame.slots)
    PUSH(arena, invariant->locations, {.unit = slot->area, slot->size, slot->offset});
}

static void recall(Cut *cut, const Invariant *known) {
  Invariant *invariant = cut->invariant;
  invariant->keeps_surroundings = known->keeps_surroundings;
  for (uint32_t i = 0; i < invariant->variables.count; i++) {
    Variable *variable = &invariant->variables.items[i];
    variable->form = known->variables.items[i].form;
    if (variable->form.kind == FORM_STEPS)
      variable->form =
          (Form){variable->stride ? FORM_STEPS : FORM_FREE, .amount = variable->stride};
  }
  EACH (location, invariant->locations)
    EACH (old, known->locations)
      if (old->unit == location->unit && old->size == location->size &&
          old->offset == location->offset)
        location->form = old->form;
}

static bool has_constant_strides(const Graph *g, const Invariant *invariant) {
  EACH (variable, invariant->variables)
    if (variable->stride && !term_is_const(g, variable->stride))
      return false;
  return true;
}

void invariant_begin(Cut *cut, const Invariant *known) {
  Pairing *pairing = cut->pairing;
  Invariant *invariant = cut->invariant = NEW(pairing->g->arena, Invariant, 1);
  Registers live = pairing->live.at[cut->entry.block];
  invariant->block = cut->entry.block;
  for (uint32_t i = 0; i < live.count; i++)
    if (cut->loop->contains[pairing->live.home[live.items[i]]])
      PUSH(pairing->g->arena, invariant->variables, {i, {.kind = FORM_FREE}, 0});
  if (pairing->is_survey)
    return;
  if (known && has_constant_strides(pairing->g, known))
    for (uint32_t i = 0; i < invariant->variables.count; i++)
      invariant->variables.items[i].stride = known->variables.items[i].stride;
  else
    survey_strides(cut);
  list_locations(cut);
  invariant->keeps_surroundings = true;
  EACH (variable, invariant->variables)
    variable->form.kind = FORM_KEPT;
  if (known)
    recall(cut, known);
}

Value free_value(const Cut *cut, const Variable *variable) {
  Graph *g = cut->pairing->g;
  Value first = cut->entry.live[variable->index].latest, value = first;
  value.at = NEW(g->arena, Element, value.count);
  for (uint32_t i = 0; i < value.count; i++) {
    const char *name =
        arena_printf(g->arena, "poison(loop%u.%u.%u)", cut->number, variable->index, i);
    value.at[i].poison = term_leaf(g, ROLE_AFTER, name, 1);
    value.at[i].bits =
        term_leaf(g, ROLE_AFTER, name + strlen("poison"), term_width(g, first.at[i].bits));
  }
  return value;
}

Term stepped(const Cut *cut, Term first, Term amount) {
  Graph *g = cut->pairing->g;
  Term trips = t_zext(g, cut->trips, term_width(g, first));
  // A solver takes a negative factor for a long multiplication.
  if (term_is_ones(g, t_sign(g, amount)))
    return t_sub(g, first, t_mul(g, trips, t_neg(g, amount)));
  return t_add(g, first, t_mul(g, trips, amount));
}

Term copied_bits(Graph *g, Form form, Term other, uint32_t width) {
  return form.amount ? t_add(g, other, form.amount) : t_zext(g, other, width);
}

Value supposed_value(const Cut *cut, const Variable *variable) {
  Graph *g = cut->pairing->g;
  Form form = variable->form;
  Value value = free_value(cut, variable), first = cut->entry.live[variable->index].latest;
  if (form.kind == FORM_COPIES)
    first = supposed_value(cut, &cut->invariant->variables.items[form.variable]);
  for (uint32_t i = 0, low = 0; form.kind != FORM_FREE && i < value.count; i++) {
    uint32_t width = term_width(g, value.at[i].bits);
    value.at[i].bits = form.kind == FORM_STEPS
                           ? stepped(cut, first.at[i].bits, t_extract(g, form.amount, low, width))
                       : form.kind == FORM_COPIES ? copied_bits(g, form, first.at[i].bits, width)
                                                  : first.at[i].bits;
    low += width;
  }
  return value;
}

Term location_read(const Cut *cut, const Strand *strand, const Location *location) {
  Processor *p = cut->pairing->run.p;
  State state = strand->code.items->state;
  if (location->size)
    return frame_read(p->m, &state.frame, location->unit, location->offset, location->size);
  Unit unit = p->units.items[location->unit];
  Term value = state.units[location->unit];
  return value == CLOBBERED     ? machine_choice(p->m, unit.width)
         : value == AS_ON_ENTRY ? machine_input(p->m, unit.name, unit.width)
                                : value;
}

Term variable_bits(const Cut *cut, const Strand *strand, Form form) {
  Value value = strand->live[cut->invariant->variables.items[form.variable].index].latest;
  return value_slice(cut->pairing->g, value, form.low, form.width).bits;
}

Term shift_of(const Cut *cut, const Location *location, Form form) {
  Graph *g = cut->pairing->g;
  return t_sub(g, t_zext(g, location_read(cut, &cut->entry, location), form.width),
               variable_bits(cut, &cut->entry, form));
}

static Term supposed_contents(const Cut *cut, const Strand *now, const Location *location) {
  Graph *g = cut->pairing->g;
  Form form = location->form;
  Term first = location_read(cut, &cut->entry, location);
  Term low = form.kind == FORM_STEPS ? stepped(cut, t_zext(g, first, form.width), form.amount)
                                     : variable_bits(cut, now, form);
  if (form.kind == FORM_SHIFTED)
    low = t_add(g, low, shift_of(cut, location, form));
  uint32_t above = term_width(g, first) - form.width;
  if (!above || form.upper == UPPER_SIGN)
    return t_sext(g, low, term_width(g, first));
  return t_concat(g,
                  form.upper == UPPER_KEPT ? t_extract(g, first, form.width, above)
                                           : machine_choice(cut->pairing->after, above),
                  low);
}

static Surroundings forgotten(Machine *m, Surroundings old, Term path, Term number) {
  surroundings_enter(m, old, path);
  memory_forget_all(m, number);
  m->positions[STREAM_EFFECTS] = number;
  // Nothing compares the two, so each side has its own.
  m->resource_state =
      term_leaf(m->g, ROLE_AFTER, arena_printf(m->arena, "resources.%u.%d", number, (int)m->side),
                POSITION_WIDTH);
  return surroundings_of(m);
}

static Arrival supposed_code(Cut *cut, const Strand *now) {
  Processor *p = cut->pairing->run.p;
  Arrival code = *cut->entry.code.items;
  State state = state_copy(p, &code.state);
  EACH (location, cut->invariant->locations) {
    if (location->form.kind == FORM_KEPT)
      continue;
    Term value = location->form.kind == FORM_FREE ? 0 : supposed_contents(cut, now, location);
    if (!location->size)
      state.units[location->unit] = value ? value : CLOBBERED;
    else if (value)
      frame_write(p->m, &state.frame, location->unit, location->offset, value);
    else
      frame_forget(p->m, &state.frame, location->unit, location->offset,
                   location->offset + location->size);
  }
  code.state = state_copy(p, &state);
  return code;
}

Strand invariant_suppose(Cut *cut, bool with_code) {
  Pairing *pairing = cut->pairing;
  Graph *g = pairing->g;
  const Invariant *invariant = cut->invariant;
  Strand now = cut->entry;
  uint32_t count = pairing->live.at[now.block].count;
  RegisterSlot *live = NEW(g->arena, RegisterSlot, count);
  for (uint32_t i = 0; i < count; i++)
    live[i] = now.live[i];
  EACH (variable, invariant->variables)
    live[variable->index].latest = live[variable->index].merged = supposed_value(cut, variable);
  now.live = live;
  EACH (range, invariant->ranges)
    now.trail = trail_add(g, now.trail, *range);
  now.code = (Arrivals){0};
  if (with_code)
    PUSH(g->arena, now.code, supposed_code(cut, &now));
  if (invariant->keeps_surroundings)
    return now;
  now.joins = 0;
  Term number = position_number(pairing), path = path_of(pairing, &now);
  now.surroundings = forgotten(pairing->before, now.surroundings, path, number);
  EACH (code, now.code)
    code->surroundings = forgotten(pairing->after, code->surroundings, path, number);
  return now;
}

bool has_own_counter(const Graph *g, const Invariant *invariant) {
  EACH (location, invariant->locations)
    if (location->form.kind == FORM_STEPS && !term_is_zero(g, location->form.amount))
      return true;
  return false;
}
