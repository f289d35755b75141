#include "harness/check/harm.h"

#include "model/backend/evaluate.h"
#include "model/ops/floats.h"

struct Harms {
  const Subject *subject;
  Graph *g;
  Evaluator *evaluator;
  Harm *harms;     // by obligation
  bool *marked[2]; // by place in the trace, of `before` and of `after`
};

static void add_roots(const Machine *m, Terms *roots) {
  EACH (executed, m->trace) {
    PUSH(m->arena, *roots, executed->guard);
    for (uint32_t i = 0; i < executed->instruction->defs.count; i++)
      for (uint32_t lane = 0; lane < executed->results[i].count; lane++)
        PUSH(m->arena, *roots, executed->results[i].at[lane].bits);
  }
  EACH (access, m->accesses) {
    PUSH(m->arena, *roots, access->guard);
    PUSH(m->arena, *roots, access->address.term);
    PUSH(m->arena, *roots, access->length);
  }
}

static uint64_t number(const Harms *h, Term t) { return evaluator_value(h->evaluator, t).limbs[0]; }

static Term constant(const Harms *h, Term t) {
  return term_constant(h->g, evaluator_value(h->evaluator, t));
}

static const Executed *definition_of(const Machine *m, uint32_t reg) {
  EACH (executed, m->trace)
    EACH (result, executed->instruction->defs)
      if (result->kind == OPERAND_VIRTUAL && result->index == reg)
        return executed;
  return NULL;
}

// The type of the floats in a register, or one without bits. MIR has no such types, and hands a
// narrow float on in a wider register.
static Type floats_in(const Machine *m, uint32_t reg) {
  enum { MOST_STEPS = 8 };
  static const char *const carriers[] = {"COPY",      "G_ZEXT",           "G_ANYEXT",
                                         "G_BITCAST", "G_UNMERGE_VALUES", "G_BUILD_VECTOR"};
  for (int step = 0; step < MOST_STEPS && reg != NO_REGISTER; step++) {
    Type type = m->function->registers.items[reg].type;
    if (m->function->is_ir ? type.floating : m->holds_float[reg])
      return type;
    const Executed *executed = m->function->is_ir ? NULL : definition_of(m, reg);
    reg = NO_REGISTER;
    for (size_t i = 0; executed && i < COUNT_OF(carriers); i++)
      if (!strcmp(executed->instruction->opcode, carriers[i]) &&
          executed->instruction->uses.items[0].kind == OPERAND_VIRTUAL)
        reg = executed->instruction->uses.items[0].index;
  }
  return (Type){0};
}

static Harm harm_of_float(Graph *g, Type type, Term expected, Term actual) {
  if (expected == actual)
    return HARM_NONE;
  if (term_is_zero(g, t_extract(g, t_or(g, expected, actual), 0, type.bits - 1)))
    return HARM_ZERO_SIGN;
  // A bfloat is the upper half of a single.
  Term low = type.brain ? t_zero(g, 16) : 0;
  Term nans =
      t_and(g, f_is_nan(g, t_concat(g, expected, low)), f_is_nan(g, t_concat(g, actual, low)));
  return term_is_ones(g, nans) ? HARM_NAN : HARM_FLOAT;
}

// A float that is wider than the registers is passed in several, the lowest first.
static void join_pieces(const Harms *h, const Obligation *piece, Term *expected, Term *actual) {
  *expected = *actual = 0;
  EACH (o, h->subject->query->obligations)
    if (o->reg == piece->reg && o->guard == piece->guard && !o->address && !o->is_rule) {
      *expected = t_concat(h->g, constant(h, o->expected.bits), *expected);
      *actual = t_concat(h->g, constant(h, o->actual.bits), *actual);
    }
}

static Harm harm_of_failed(const Harms *h, const Obligation *o) {
  Graph *g = h->g;
  if (o->address)
    return HARM_MEMORY;
  if (o->is_rule)
    return HARM_EFFECT;
  Type type = floats_in(h->subject->before, o->reg);
  if (!type.bits)
    return HARM_INTEGER;
  Term expected = constant(h, o->expected.bits), actual = constant(h, o->actual.bits);
  if (term_width(g, expected) < type.bits)
    join_pieces(h, o, &expected, &actual);
  uint32_t width = term_width(g, expected);
  if (width % type.bits || !float_width_is_known(type.bits) || expected == actual)
    return HARM_FLOAT;
  Harm worst = HARM_NONE;
  for (uint32_t low = 0; low < width; low += type.bits) {
    Harm harm = harm_of_float(g, type, t_extract(g, expected, low, type.bits),
                              t_extract(g, actual, low, type.bits));
    worst = harm > worst ? harm : worst;
  }
  return worst;
}

static void mark(Harms *h, const Machine *m, const Executed *executed) {
  h->marked[m == h->subject->after][executed - m->trace.items] = true;
}

static void mark_access(Harms *h, const Machine *m, const Access *access) {
  EACH (executed, m->trace)
    if (executed->accesses > access - m->accesses.items) {
      mark(h, m, executed);
      return;
    }
}

// The last that stores to the byte, or the last that touches it.
static const Access *access_to(const Harms *h, const Machine *m, uint64_t address, bool store) {
  const Access *last = NULL;
  EACH (access, m->accesses)
    if ((access->store || !store) && number(h, access->guard) &&
        address - number(h, access->address.term) < number(h, access->length))
      last = access;
  return last;
}

static void mark_store(Harms *h, const Machine *m, const Obligation *o) {
  const Access *access = access_to(h, m, number(h, o->address), true);
  if (access)
    mark_access(h, m, access);
}

// Whether a result holds the element's value, at a multiple of its width.
static bool holds(const Harms *h, Value result, Term element) {
  Graph *g = h->g;
  Term whole = 0, wanted = constant(h, element);
  for (uint32_t lane = 0; lane < result.count; lane++)
    whole = t_concat(g, constant(h, result.at[lane].bits), whole);
  uint32_t width = term_width(g, element);
  for (uint32_t low = 0; whole && low + width <= term_width(g, whole); low += width)
    if (t_extract(g, whole, low, width) == wanted)
      return true;
  return false;
}

// How sure it is that the result is where the element comes from; 0 if it is not.
static unsigned likeness(const Harms *h, const Obligation *o, Term element, const Operand *defined,
                         Value result) {
  bool same_term = false;
  for (uint32_t lane = 0; lane < result.count; lane++)
    same_term |= result.at[lane].bits == element;
  bool physical = defined->kind == OPERAND_PHYSICAL;
  if (!same_term && !(physical && holds(h, result, element)))
    return 0;
  return 1 + same_term + 2 * (physical && defined->text && !strcmp(defined->text, o->name));
}

static void mark_source(Harms *h, const Machine *m, const Obligation *o, Term element) {
  const Executed *source = NULL;
  unsigned best = 1;
  EACH (executed, m->trace)
    for (uint32_t i = 0; i < executed->instruction->defs.count && number(h, executed->guard); i++) {
      unsigned like =
          likeness(h, o, element, &executed->instruction->defs.items[i], executed->results[i]);
      if (like >= best && executed->instruction->text) {
        best = like;
        source = executed;
      }
    }
  if (source)
    mark(h, m, source);
}

// Those of which the other side does not touch the first or the last byte.
static void mark_lone_accesses(Harms *h, const Machine *m, const Machine *other) {
  EACH (access, m->accesses) {
    uint64_t first = number(h, access->address.term), length = number(h, access->length);
    if (number(h, access->guard) && length && access->address.space < PRIVATE_SPACE &&
        !(access_to(h, other, first, access->store) &&
          access_to(h, other, first + length - 1, access->store)))
      mark_access(h, m, access);
  }
}

static void weigh(Harms *h, const Obligation *o) {
  const Machine *before = h->subject->before, *after = h->subject->after;
  h->harms[o - h->subject->query->obligations.items] = harm_of_failed(h, o);
  if (o->address) {
    mark_store(h, before, o);
    mark_store(h, after, o);
  } else if (o->is_rule && !o->is_undefined) {
    mark_lone_accesses(h, before, after);
    mark_lone_accesses(h, after, before);
  } else if (!o->is_rule && !o->is_implied) {
    mark_source(h, before, o, o->expected.bits);
    mark_source(h, after, o, o->actual.bits);
  }
}

Harms *harms_of(const Subject *subject, const Witness *witness) {
  Graph *g = subject->g;
  const Query *q = subject->query;
  Harms *h = NEW(g->arena, Harms, 1);
  *h = (Harms){subject, g, .harms = NEW(g->arena, Harm, q->obligations.count),
               .marked = {NEW(g->arena, bool, subject->before->trace.count),
                          NEW(g->arena, bool, subject->after->trace.count)}};
  if (subject->after == subject->before)
    return h;
  Terms roots = {0};
  EACH (o, q->obligations) {
    Term parts[] = {obligation_fails(q, o), o->expected.bits, o->actual.bits, o->address};
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++)
      PUSH(g->arena, roots, parts[i]);
  }
  add_roots(subject->before, &roots);
  add_roots(subject->after, &roots);
  h->evaluator = evaluator_new(g->arena, g, roots.items, roots.count);
  evaluator_run(h->evaluator, witness);
  EACH (o, q->obligations)
    if (number(h, obligation_fails(q, o)))
      weigh(h, o);
  return h;
}

Harm harm_of(const Harms *harms, const Obligation *first, uint32_t count) {
  const Harm *each = harms->harms + (first - harms->subject->query->obligations.items);
  Harm worst = HARM_NONE;
  for (uint32_t i = 0; i < count; i++)
    worst = each[i] > worst ? each[i] : worst;
  return worst;
}

bool harm_is_at(const Harms *harms, const Machine *m, const Executed *executed) {
  return harms->marked[m == harms->subject->after][executed - m->trace.items];
}
