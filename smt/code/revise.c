// Checks an invariant on entry and after a trip, and weakens what fails.
//
// The bits of poison do not matter to the IR. So the first location that copies a variable says
// what its bits are, and need agree with the IR only where that is not poison.
#include "model/isa/act.h"
#include "smt/code/invariant.h"

// When the two sides are at the cut.
typedef struct {
  const Strand *strand;
  Ground ground;
  Term *bits;    // by variable: what it is taken to be
  Term *settled; // by variable: a constant, with the bits that no location may change any more
} Moment;

typedef struct {
  Cut *cut;
  Pairing *pairing;
  Graph *g;
  const Strand *now;
  Moment moments[2]; // the entry, and the end of the trip if there is one
  uint32_t count;
} Revision;

static Value value_at(const Strand *strand, const Variable *variable) {
  return strand->live[variable->index].latest;
}

// What the samples speak against can still hold on this path, but is not worth a long search.
static bool is_met(Revision *r, const Moment *moment, Element expected, Term actual, Reach reach) {
  bool is_doubtful = !is_open(r->pairing, expected.bits) &&
                     !samples_always_agree(r->pairing->samples, expected.bits, actual);
  return is_refined(r->pairing, moment->ground, expected, actual, reach - (reach && is_doubtful));
}

static bool agrees(Revision *r, const Moment *moment, Value expected, Term actual, Reach reach) {
  for (uint32_t i = 0, low = 0; i < expected.count; i++) {
    uint32_t width = term_width(r->g, expected.at[i].bits);
    if (!is_met(r, moment, expected.at[i], t_extract(r->g, actual, low, width), reach))
      return false;
    low += width;
  }
  return true;
}

static bool is_equal(Revision *r, const Moment *moment, Term expected, Term actual, Reach reach) {
  return is_met(r, moment, element_of(r->g, expected), actual, reach);
}

static Term bits_of(Graph *g, Value value) { return value_whole(g, value).bits; }

static Term next_bits(Revision *r, const Variable *variable, Form form, const Moment *moment) {
  Value first = value_at(&r->cut->entry, variable), now = value_at(r->now, variable);
  if (form.kind == FORM_COPIES)
    return copied_bits(r->g, form, moment->bits[form.variable], value_width(r->g, now));
  if (form.kind == FORM_FREE)
    return bits_of(r->g, value_at(moment->strand, variable));
  if (form.kind == FORM_KEPT || moment == r->moments)
    return bits_of(r->g, first);
  Term all = 0;
  for (const Element *element = now.at; element < now.at + now.count; element++) {
    Term amount =
        t_extract(r->g, form.amount, term_width(r->g, all), term_width(r->g, element->bits));
    all = t_concat(r->g, t_add(r->g, element->bits, amount), all);
  }
  return all;
}

static bool variable_holds(Revision *r, uint32_t index, Form form, bool is_guess) {
  const Variable *variable = &r->cut->invariant->variables.items[index];
  for (Moment *moment = r->moments + r->count; moment-- > r->moments;) {
    Value value = value_at(moment->strand, variable);
    Term bits = moment->bits[index] = next_bits(r, variable, form, moment);
    if (is_guess && !samples_agree(r->pairing->samples, bits, bits_of(r->g, value)))
      return false;
    if (!agrees(r, moment, value, bits, form.kind == FORM_KEPT ? REACH_NEAR : REACH_MIDDLE))
      return false;
    uint32_t width = term_width(r->g, bits);
    moment->settled[index] = form.kind == FORM_FREE ? t_zero(r->g, width) : t_ones(r->g, width);
    if (form.kind == FORM_COPIES)
      moment->settled[form.variable] = t_or(
          r->g, moment->settled[form.variable],
          t_zext(r->g, moment->settled[index], term_width(r->g, moment->settled[form.variable])));
  }
  return true;
}

// Two that have been the same so far are taken to stay so. Otherwise nothing would say which
// register holds which.
static Form weaker_form(Revision *r, uint32_t index) {
  const Variable *variables = r->cut->invariant->variables.items, *own = &variables[index];
  const Strand *last = r->moments[r->count - 1].strand;
  Value value = value_at(last, own);
  if (own->form.kind == FORM_KEPT && own->stride)
    return (Form){FORM_STEPS, .amount = own->stride};
  for (uint32_t i = own->form.kind == FORM_COPIES ? own->form.variable + 1 : 0; i < index; i++) {
    Value other = value_at(last, &variables[i]);
    Form form = {FORM_COPIES, .variable = i};
    if (variables[i].form.kind != FORM_FREE ||
        ((value.type.lanes || other.type.lanes) && !type_equal(value.type, other.type)))
      continue;
    if (!value.type.lanes && value.type.bits == other.type.bits)
      form.amount =
          samples_constant(r->pairing->samples, t_sub(r->g, value.at->bits, other.at->bits));
    if (variable_holds(r, index, form, true))
      return form;
  }
  return (Form){.kind = FORM_FREE};
}

static bool revise_variable(Revision *r, uint32_t index) {
  Variable *variable = &r->cut->invariant->variables.items[index];
  // The first trip may be the only one on which a step adds nothing.
  bool steps = variable->form.kind == FORM_KEPT && variable->stride && r->count > 1;
  if (!steps && variable_holds(r, index, variable->form, false))
    return false;
  do
    variable->form = weaker_form(r, index);
  while (!variable_holds(r, index, variable->form, false));
  return true;
}

static bool low_bits_hold(Revision *r, const Location *location, Form form, const Moment *moment,
                          Term low, Reach reach) {
  Graph *g = r->g;
  if (form.kind == FORM_STEPS)
    return moment == r->moments ||
           is_equal(r, moment,
                    t_add(g, t_zext(g, location_read(r->cut, r->now, location), form.width),
                          form.amount),
                    low, reach);
  Term bits = t_extract(g, moment->bits[form.variable], form.low, form.width);
  if (form.kind == FORM_SHIFTED)
    return is_equal(r, moment, t_add(g, bits, shift_of(r->cut, location, form)), low, reach);
  if (!term_is_zero(g, t_extract(g, moment->settled[form.variable], form.low, form.width)))
    return is_equal(r, moment, bits, low, reach);
  Value value = value_at(moment->strand, &r->cut->invariant->variables.items[form.variable]);
  return agrees(r, moment, value_cut(g, value, form.low, form.width), low, reach);
}

static bool has_just_lost_its_zeros(const Location *location, Form form) {
  form.upper = UPPER_KEPT;
  return location->form.kind == FORM_FREE && location->refuted.count &&
         !memcmp(&location->refuted.items[location->refuted.count - 1], &form, sizeof form);
}

static bool holds_at(Revision *r, const Location *location, Form form, const Moment *moment,
                     Reach reach) {
  Graph *g = r->g;
  Term first = location_read(r->cut, &r->cut->entry, location);
  Term actual = location_read(r->cut, moment->strand, location);
  if (form.kind == FORM_KEPT)
    return first == actual || (samples_agree(r->pairing->samples, first, actual) &&
                               is_equal(r, moment, first, actual, REACH_NEAR));
  Term low = t_zext(g, actual, form.width);
  uint32_t width = term_width(g, actual), above = width - form.width;
  if (!low_bits_hold(r, location, form, moment, low, reach))
    return false;
  if (!above || form.upper == UPPER_FREE)
    return true;
  // This trip began with other upper bits, so only the next can tell.
  if (moment != r->moments && form.upper == UPPER_SIGN && has_just_lost_its_zeros(location, form))
    return true;
  Term whole = form.upper == UPPER_SIGN ? t_sext(g, low, width) : first;
  return is_equal(r, moment, t_extract(g, whole, form.width, above),
                  t_extract(g, actual, form.width, above), reach);
}

static void settle_bits(Revision *r, const Location *location, Form form, Moment *moment) {
  Graph *g = r->g;
  Term *bits = &moment->bits[form.variable], *settled = &moment->settled[form.variable];
  if (form.kind == FORM_COPIES && term_is_zero(g, t_extract(g, *settled, form.low, form.width)))
    *bits = with_bits(g, *bits, form.low,
                      t_zext(g, location_read(r->cut, moment->strand, location), form.width));
  *settled = with_bits(g, *settled, form.low, t_ones(g, form.width));
}

static bool location_holds(Revision *r, const Location *location, Form form, Reach reach) {
  Instance *instance = &r->pairing->instance;
  uint32_t fixed = instance->choices.count;
  for (uint32_t i = 0; form.kind != FORM_FREE && i < r->count; i++)
    if (!holds_at(r, location, form, &r->moments[i], reach)) {
      instance->choices.count = instance->values.count = fixed;
      return false;
    }
  for (uint32_t i = 0; (form.kind == FORM_COPIES || form.kind == FORM_SHIFTED) && i < r->count; i++)
    settle_bits(r, location, form, &r->moments[i]);
  return true;
}

// Takes the form if it is new, and holds.
static bool try_form(Revision *r, Location *location, Form form, Reach reach) {
  EACH (old, location->refuted)
    if (!memcmp(old, &form, sizeof form))
      return false;
  if (!location_holds(r, location, form, reach))
    return false;
  location->form = form;
  return true;
}

// With the upper bits as strongly described as `first` to `last` allow.
static bool try_uppers(Revision *r, Location *location, Form form, Upper first, Upper last,
                       Reach reach) {
  bool is_whole = term_width(r->g, location_read(r->cut, r->now, location)) == form.width;
  for (form.upper = first; form.upper <= last && !(is_whole && form.upper); form.upper++)
    if (try_form(r, location, form, reach))
      return true;
  return false;
}

// The last two are for variables that no location is known to hold.
typedef enum {
  COPY_SEEN,   // the samples agree
  COPY_FREE,   // and the upper bits may be anything
  COPY_LOOSE,  // the same for a variable that steps, which the whole location may do too
  COPY_UNSEEN, // whatever the samples say
  COPY_SHIFTED,
} Search;

static bool is_likely(Revision *r, const Location *location, Form form, Search search) {
  Graph *g = r->g;
  const Moment *last = &r->moments[r->count - 1];
  Term bits = variable_bits(r->cut, last->strand, form);
  bool is_wanted =
      term_is_zero(g, t_extract(g, last->settled[form.variable], form.low, form.width));
  if (search == COPY_UNSEEN || (search == COPY_SHIFTED && !is_wanted))
    return is_wanted;
  bool steps = r->cut->invariant->variables.items[form.variable].form.kind == FORM_STEPS;
  if (search == (steps ? COPY_FREE : COPY_LOOSE))
    return false;
  if (search == COPY_SHIFTED)
    bits = t_add(g, bits, shift_of(r->cut, location, form));
  return samples_agree(r->pairing->samples, bits,
                       t_zext(g, location_read(r->cut, last->strand, location), form.width));
}

enum { SMALLEST_PART = 32 }; // of a variable that is spread over several locations

// Wide variables go first: a narrow one may be only a part of one.
static bool try_copies(Revision *r, Location *location, Search search) {
  const Invariant *invariant = r->cut->invariant;
  uint32_t room = term_width(r->g, location_read(r->cut, r->now, location));
  for (uint32_t most = room, next; most; most = next) {
    next = 0;
    for (uint32_t i = 0; i < invariant->variables.count; i++) {
      uint32_t all = value_width(r->g, value_at(r->now, &invariant->variables.items[i]));
      for (uint32_t low = 0; low < all && (all <= room || room >= SMALLEST_PART); low += room) {
        Form form = {search == COPY_SHIFTED ? FORM_SHIFTED : FORM_COPIES,
                     all - low < room ? all - low : room, .variable = i, .low = low};
        next = form.width < most && form.width > next ? form.width : next;
        if (form.width == most && invariant->variables.items[i].form.kind != FORM_KEPT &&
            is_likely(r, location, form, search) &&
            try_uppers(r, location, form,
                       search == COPY_FREE || search == COPY_LOOSE ? UPPER_FREE : UPPER_KEPT,
                       search == COPY_SEEN ? UPPER_SIGN : UPPER_FREE,
                       search == COPY_UNSEEN ? REACH_NEAR : REACH_MIDDLE))
          return true;
      }
    }
  }
  return false;
}

static bool is_made_of(const Graph *g, Term whole, Term part, unsigned depth) {
  Node node = term_node(g, whole);
  for (unsigned i = 0; depth && whole > part && i < 3 && node.arg[i]; i++)
    if (is_made_of(g, node.arg[i], part, depth - 1))
      return true;
  return whole == part || term_is_const(g, part);
}

static bool try_steps(Revision *r, Location *location) {
  enum { DEPTH = 5 };
  Graph *g = r->g;
  int64_t constant;
  Term now = location_read(r->cut, r->now, location);
  Term then = location_read(r->cut, r->moments[r->count - 1].strand, location);
  for (uint32_t width = term_width(g, now) < 64 ? term_width(g, now) : 64; width >= 8; width /= 2) {
    Term gain = t_sub(g, t_zext(g, then, width), t_zext(g, now, width)), zero = t_zero(g, 64);
    Term amount = samples_constant(r->pairing->samples, gain);
    if (!amount &&
        is_made_of(g, then, split_constant(g, t_zext(g, now, width), &constant), DEPTH)) {
      term_substitute(g, &gain, 1, &r->cut->trips, &zero, 1);
      amount = is_older(g, gain, r->cut->border, 0) ? gain : 0;
    }
    if (amount && !term_is_zero(g, amount) &&
        try_uppers(r, location, (Form){FORM_STEPS, width, .amount = amount}, UPPER_KEPT, UPPER_FREE,
                   REACH_MIDDLE))
      return true;
  }
  return false;
}

// A callee may keep only the low half of a register.
static bool try_half(Revision *r, Location *location) {
  Graph *g = r->g;
  Term first = location_read(r->cut, &r->cut->entry, location);
  Term then = location_read(r->cut, r->moments[r->count - 1].strand, location);
  uint32_t half = term_width(g, first) / 2;
  return half && t_zext(g, first, half) == t_zext(g, then, half) &&
         try_form(r, location, (Form){FORM_STEPS, half, UPPER_FREE, .amount = t_zero(g, half)},
                  REACH_NEAR);
}

static bool is_clobbered(const Revision *r, const Location *location) {
  const State *last = &r->moments[r->count - 1].strand->code.items->state;
  return !location->size && last->units[location->unit] == CLOBBERED;
}

static bool is_untouched(const Revision *r, const Location *location) {
  const State *last = &r->moments[r->count - 1].strand->code.items->state;
  return location->form.kind == FORM_KEPT && !location->size &&
         last->units[location->unit] == r->cut->entry.code.items->state.units[location->unit];
}

// What still holds goes first, so that it keeps its say in the variables' bits.
static bool revise_locations(Revision *r) {
  LIST(Location *) failed = {0};
  EACH (location, r->cut->invariant->locations)
    if (!is_untouched(r, location) && !location_holds(r, location, location->form, REACH_FAR)) {
      PUSH(r->g->arena, location->refuted, location->form);
      location->form = (Form){.kind = FORM_FREE};
      PUSH(r->g->arena, failed, location);
    }
  EACH (each, failed)
    if (!is_clobbered(r, *each) && !try_copies(r, *each, COPY_SEEN) &&
        !try_copies(r, *each, COPY_FREE) && !try_steps(r, *each) &&
        !try_copies(r, *each, COPY_LOOSE))
      try_half(r, *each);
  for (Search search = COPY_UNSEEN; search <= COPY_SHIFTED; search++)
    EACH (each, failed)
      if (!is_clobbered(r, *each) && (*each)->form.kind == FORM_FREE)
        try_copies(r, *each, search);
  return failed.count;
}

static bool is_kept(Surroundings now, Surroundings then) {
  return now.position == then.position && now.memory == then.memory &&
         now.resource_state == then.resource_state;
}

// The mode is not forgotten with the rest.
static bool revise_surroundings(Revision *r, const Strand *then) {
  const Surroundings *code[] = {&r->now->code.items->surroundings, &then->code.items->surroundings};
  if (memcmp(r->now->surroundings.mode, then->surroundings.mode, sizeof code[0]->mode) != 0 ||
      memcmp(code[0]->mode, code[1]->mode, sizeof code[0]->mode) != 0)
    machine_fail(r->pairing->before, "a loop that changes the denormal mode");
  if (!r->cut->invariant->keeps_surroundings ||
      (is_kept(r->now->surroundings, then->surroundings) && is_kept(*code[0], *code[1])))
    return false;
  r->cut->invariant->keeps_surroundings = false;
  return true;
}

bool invariant_revise(Cut *cut, const Strand *now, const Strand *then) {
  Pairing *pairing = cut->pairing;
  Invariant *invariant = cut->invariant;
  Revision r = {cut, pairing, pairing->g, now, .count = then ? 2 : 1};
  for (uint32_t i = 0; i < r.count; i++)
    r.moments[i] = (Moment){i ? then : &cut->entry, i ? ground_of(pairing, then) : cut->ground,
                            NEW(r.g->arena, Term, invariant->variables.count),
                            NEW(r.g->arena, Term, invariant->variables.count)};
  bool changed = then && revise_surroundings(&r, then);
  for (uint32_t i = 0; i < invariant->variables.count; i++)
    changed |= revise_variable(&r, i);
  if (changed) {
    invariant->has_ranges = false;
    invariant->ranges = (Terms){0};
  }
  return revise_locations(&r) || changed;
}
