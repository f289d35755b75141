// Pairs what `before` and `after` make observable: register writes, events and the mode.
#include "smt/refine/query.h"

#include "model/state/registers.h"
#include "model/state/wave.h"
#include "smt/refine/leeway.h"

#include <ctype.h>
#include <string.h>

Term obligation_fails(const Query *q, const Obligation *o) {
  Graph *g = q->g;
  Term wrong = t_ne(g, o->expected.bits, o->actual.bits);
  if (q->poison_is_real)
    wrong = t_or(g, wrong, o->actual.poison);
  return t_and(g, o->guard, t_and(g, t_not(g, o->expected.poison), wrong));
}

static bool same_element(Element a, Element b) { return a.bits == b.bits && a.poison == b.poison; }

static Element counted(const Query *q, const Obligation *o) {
  bool has_leeway = q->leeway && !same_element(o->expected, o->actual);
  return has_leeway ? leeway_apply(q->leeway, o->expected.bits, o->actual) : o->actual;
}

void query_add_output(Query *q, Obligation common, Value expected, Value actual) {
  common.output = q->outputs++;
  for (uint32_t i = 0, low = 0; i < expected.count; i++) {
    uint32_t width = term_width(q->g, expected.at[i].bits);
    common.expected = expected.at[i];
    common.actual = value_slice(q->g, actual, low, width);
    common.actual = counted(q, &common);
    PUSH(q->g->arena, q->obligations, common);
    low += width;
  }
}

void query_add_rule(Query *q, const char *name, Term broken, bool is_undefined) {
  Graph *g = q->g;
  Obligation rule = {.name = name, .guard = broken, .reg = NO_REGISTER, .is_rule = true};
  rule.is_undefined = is_undefined;
  if (!term_is_zero(g, broken))
    query_add_output(q, rule, value_of(g, t_bool(g, false)), value_of(g, t_bool(g, true)));
}

// The contents of the unit after the write, or NULL if it is not to that unit.
static const Value *written_unit(const RegisterWrite *write, const char *unit) {
  EACH (part, write->parts)
    if (!write->retracted && part->unit && !strcmp(part->unit, unit))
      return &write->units[part - write->parts.items];
  return NULL;
}

static Value final_part(Machine *m, RegisterPart part, Term known) {
  m->path = known;
  return register_part(m, part);
}

// Writes to a unit correspond when as many others follow them, so that `after` may use the register
// as scratch first. A write that `after` lacks is compared with what it leaves there.
static Value counterpart(Machine *before, Machine *after, uint32_t index, RegisterPart part) {
  Graph *g = before->g;
  Term known = before->writes.items[index].guard, following = t_zero(g, POSITION_WIDTH);
  for (uint32_t i = index + 1; i < before->writes.count; i++)
    if (written_unit(&before->writes.items[i], part.unit))
      following = t_add(g, following, t_zext(g, before->writes.items[i].guard, POSITION_WIDTH));
  Value actual = final_part(after, part, known);
  Term later = t_zero(g, POSITION_WIDTH);
  for (uint32_t i = after->writes.count; i--;) {
    Term guard = after->writes.items[i].guard;
    const Value *unit = written_unit(&after->writes.items[i], part.unit);
    if (!unit)
      continue;
    Term same = t_and(g, guard == known ? t_bool(g, true) : guard, t_eq(g, later, following));
    if (!term_is_zero(g, same))
      actual = value_ite(g, same, value_cut(g, *unit, part.low, part.width), actual);
    later = t_add(g, later, t_zext(g, guard, POSITION_WIDTH));
  }
  return actual;
}

// What a return reads from a register is often what a write to it already compared.
typedef LIST(Obligation) Settled;

static void compare_write(Query *q, Machine *before, Machine *after, uint32_t index,
                          Settled *settled) {
  Graph *g = q->g;
  const RegisterWrite *write = &before->writes.items[index];
  Value *pieces = NEW(g->arena, Value, write->parts.count);
  for (uint32_t i = 0, low = 0; i < write->parts.count; low += write->parts.items[i++].width) {
    RegisterPart part = write->parts.items[i];
    Value expected = value_cut(g, write->value, low, part.width);
    pieces[i] = part.unit ? counterpart(before, after, index, part) : expected;
    for (uint32_t j = 0, at = 0; j < expected.count; at += term_width(g, expected.at[j++].bits))
      PUSH(g->arena, *settled,
           {.guard = write->guard,
            .expected = expected.at[j],
            .actual = value_slice(g, pieces[i], at, term_width(g, expected.at[j].bits))});
  }
  query_add_output(q, (Obligation){.name = write->name, .guard = write->guard, .reg = write->reg},
                   write->value, value_join(g, pieces, write->parts.count));
}

static void mark_implied(Query *q, uint32_t first, Settled settled) {
  for (Obligation *o = q->obligations.items + first;
       o < q->obligations.items + q->obligations.count; o++)
    EACH (known, settled)
      o->is_implied |= same_element(known->expected, o->expected) &&
                       known->actual.bits == o->actual.bits &&
                       counted(q, known).poison == o->actual.poison &&
                       (known->guard == o->guard || term_is_ones(q->g, known->guard));
}

static Term corresponds(Graph *g, const Event *a, const Event *b) {
  if (a->stream != b->stream || strcmp(a->tag, b->tag) != 0 || a->strength & ~b->strength ||
      value_width(g, a->data) != value_width(g, b->data) ||
      term_width(g, a->address) != term_width(g, b->address))
    return t_bool(g, false);
  Term same = t_eq(g, b->position, a->position);
  if (a->address && !term_is_zero(g, same))
    same = t_and(g, same, t_eq(g, a->address, b->address));
  return b->guard == a->guard ? same : t_and(g, same, b->guard);
}

static void compare_event(Query *q, Machine *before, Machine *after, const Event *event) {
  Graph *g = q->g;
  Term found = t_bool(g, false);
  Value actual = {.count = 0};
  EACH (other, after->events) {
    Term same = corresponds(g, event, other);
    if (term_is_zero(g, same))
      continue;
    found = t_or(g, found, same);
    actual = actual.count ? value_ite(g, same, other->data, actual) : other->data;
    if (event->sees_memory)
      query_compare_memory(q, before, after, t_and(g, event->guard, same), event->memory,
                           other->memory, event->sees_private ? SIGHT_ALL : SIGHT_SHARED);
  }
  Term by_routine = after->exits[EXIT_BY_ROUTINE];
  if (event->stream == STREAM_USES && *event->tag && !term_is_zero(g, by_routine)) {
    after->path = by_routine;
    Value left = register_read(after, event->tag, 0, NO_REGISTER);
    found = t_or(g, found, by_routine);
    actual = actual.count ? value_ite(g, by_routine, left, actual) : left;
  }
  query_add_rule(q, arena_printf(g->arena, "missing or moved: %s", event->name),
                 t_and(g, event->guard, t_not(g, found)), false);
  if (actual.count)
    query_add_output(q,
                     (Obligation){.name = event->name,
                                  .guard = t_and(g, event->guard, found),
                                  .reg = event->reg},
                     event->data, actual);
}

static void compare_exits(Query *q, const Machine *before, const Machine *after) {
  static const char *const names[] = {"the return", "the end of the wave", "the shader's epilog"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    query_add_rule(q, arena_printf(q->g->arena, "missing: %s", names[i]),
                   t_and(q->g, before->exits[i], t_not(q->g, after->exits[i])), false);
}

static bool ever_writes(const Machine *m, const char *unit) {
  EACH (write, m->writes)
    if (written_unit(write, unit))
      return true;
  return false;
}

// A register that only `after` writes is scratch, unless the caller relies on it. Whether a
// prologue will still save it depends on the stage, which MIR does not state.
static void compare_saved_registers(Query *q, const Machine *before, Machine *after) {
  Graph *g = q->g;
  for (uint32_t i = 0; i < after->file.units.count; i++) {
    RegisterUnit unit = after->file.units.items[i];
    bool is_reserved = unit_is_reserved(after, unit.name);
    if ((!is_reserved && !unit_is_saved(after, unit.name)) || !ever_writes(after, unit.name) ||
        ever_writes(before, unit.name))
      continue;
    RegisterPart whole = {unit.name, unit.width, 0, unit.width};
    Term returns = t_not(g, after->exits[EXIT_PROGRAM]);
    Term entry = value_whole(g, register_part_on_entry(after, whole)).bits;
    Term left = value_whole(g, final_part(after, whole, t_bool(g, true))).bits;
    machine_note_input(after, (Input){unit.name, entry, 0, NO_REGISTER});
    query_add_output(q, (Obligation){.name = unit.name, .guard = returns, .reg = NO_REGISTER},
                     value_of(g, entry), value_of(g, left));
    if (!is_reserved)
      PUSH(g->arena, q->doubts,
           {t_ne(g, entry, left), arena_printf(g->arena, "a write to callee-saved %s", unit.name)});
  }
}

// No pass can turn an operation into a call and keep the registers that are live across it.
static void doubt_held_registers(Query *q, const Machine *before, const Machine *after) {
  EACH (read, after->file.spoiled_reads)
    EACH (unit, before->file.units)
      if (unit->is_held && !strcmp(unit->name, read->cause))
        PUSH(q->g->arena, q->doubts,
             {read->condition,
              arena_printf(q->g->arena,
                           "ill-formed: %s is live across an operation that becomes a call",
                           unit->name)});
}

static void compare_mode(Query *q, const Machine *before, const Machine *after) {
  Term expected = 0, actual = 0;
  for (int bit = 0; bit < MODE_COUNT; bit++) {
    expected = t_concat(q->g, t_not(q->g, before->mode[bit]), expected);
    actual = t_concat(q->g, t_not(q->g, after->mode[bit]), actual);
  }
  if (expected != actual)
    query_add_output(
        q, (Obligation){.name = "denormal mode", .guard = t_bool(q->g, true), .reg = NO_REGISTER},
        value_of(q->g, expected), value_of(q->g, actual));
}

static void compare_waves(Query *q, const Wave *before, const Wave *after) {
  Graph *g = q->g;
  if (before->exit != after->exit)
    query_add_output(q,
                     (Obligation){.name = WAVE_EXEC, .guard = t_bool(g, true), .reg = NO_REGISTER},
                     value_of(g, before->exit), value_of(g, after->exit));
  query_add_rule(q, "a lane runs that was off on entry", after->trespass, false);
  query_add_rule(q, "undefined: a scalar load of memory that may be private to each lane",
                 t_and(g, after->shares_private, t_not(g, before->shares_private)), true);
  if (!term_is_zero(g, before->trespass))
    PUSH(g->arena, q->doubts, {before->trespass, "before runs lanes that were off on entry"});
}

// llc keeps the name of a named register, and numbers the others as the reader does.
static const char *name_in_after(Arena *arena, const Function *before, uint32_t reg) {
  const char *name = before->registers.items[reg].name;
  return before->is_ir || !isdigit((unsigned char)name[1]) ? name
                                                           : arena_printf(arena, "%%%u", reg);
}

static Value result_named(const Machine *m, const char *name) {
  EACH (executed, m->trace)
    for (uint32_t i = 0; i < executed->instruction->defs.count; i++) {
      const Operand *defined = &executed->instruction->defs.items[i];
      if (defined->kind == OPERAND_VIRTUAL &&
          !strcmp(m->function->registers.items[defined->index].name, name))
        return executed->results[i];
    }
  return (Value){.count = 0};
}

static void collect_hints(Query *q, const Machine *before, const Machine *after) {
  enum { MAX_HINTED_INSTRUCTIONS = 256 };
  Graph *g = q->g;
  for (uint32_t i = 0; i < before->branches.count && i < after->branches.count; i++)
    PUSH(g->arena, q->branches, {before->branches.items[i], after->branches.items[i]});
  for (uint32_t at = 0; at < before->trace.count && at < MAX_HINTED_INSTRUCTIONS; at++) {
    const Executed *executed = &before->trace.items[at];
    for (uint32_t i = 0; i < executed->instruction->defs.count; i++) {
      const Operand *defined = &executed->instruction->defs.items[i];
      if (defined->kind != OPERAND_VIRTUAL)
        continue;
      Value mine = executed->results[i];
      Value theirs = result_named(after, name_in_after(g->arena, before->function, defined->index));
      if (theirs.count == mine.count && value_width(g, mine) == value_width(g, theirs))
        for (uint32_t lane = 0; lane < mine.count; lane++)
          if (term_width(g, mine.at[lane].bits) == term_width(g, theirs.at[lane].bits))
            PUSH(g->arena, q->hints, {mine.at[lane].bits, theirs.at[lane].bits});
    }
  }
}

static void collect_conditions(Query *q, const Machine *before, const Machine *after) {
  Graph *g = q->g;
  PUSH(g->arena, q->assumed, before->possible);
  PUSH(g->arena, q->assumed, after->possible);
  PUSH(g->arena, q->assumed, t_or(g, t_not(g, after->unfinished), after->endless));
  q->unfinished = before->unfinished;
  EACH (caveat, before->undefined)
    PUSH(g->arena, q->excuses, *caveat);
  if (!term_is_zero(g, before->unfinished))
    PUSH(g->arena, q->excuses, {before->unfinished, "a loop runs longer than it was unrolled"});
  EACH (doubt, before->doubts)
    PUSH(g->arena, q->doubts, *doubt);
  EACH (doubt, after->doubts)
    PUSH(g->arena, q->doubts, *doubt);
  if (before->function->is_ir && before->calls != after->calls)
    PUSH(g->arena, q->doubts, {t_bool(g, true), "a call that may have no effect"});
}

static bool is_frozen(const Machine *m, Term choice) {
  EACH (frozen, m->frozen)
    if (*frozen == choice)
      return true;
  return false;
}

// The element with all choices but those of a freeze made again; no bits if it has none of those.
static Element all_but_frozen_again(Machine *m, Element x) {
  Graph *g = m->g;
  Term roots[] = {x.bits, x.poison};
  Terms cone = m->frozen.count ? term_cone(g, g->arena, roots, COUNT_OF(roots)) : (Terms){0};
  Terms from = {0}, to = {0};
  bool any = false;
  EACH (t, cone)
    if (term_op(g, *t) == T_LEAF && g->leaves.items[term_node(g, *t).aux].role == m->side) {
      any |= is_frozen(m, *t);
      PUSH(g->arena, from, *t);
    }
  if (!any)
    return (Element){0};
  EACH (t, from)
    PUSH(g->arena, to, is_frozen(m, *t) ? *t : machine_choice(m, term_width(g, *t)));
  term_substitute(g, roots, COUNT_OF(roots), from.items, to.items, from.count);
  return (Element){roots[0], roots[1]};
}

// Without one, a second reading is only the first with other names. The NaN that an operation on an
// undef gives may be another at each reading too.
static bool has_lasting_choice(const Machine *m, Term t) {
  if (term_op(m->g, t) == T_FNAN)
    t = term_node(m->g, t).arg[0];
  Terms cone = term_cone(m->g, m->arena, &t, 1);
  EACH (below, cone) {
    Node node = term_node(m->g, *below);
    bool lasts = node.op == T_LEAF && m->g->leaves.items[node.aux].role == ROLE_BEFORE;
    for (uint32_t i = 0; lasts && i < m->undefs.count; i++)
      lasts = m->undefs.items[i] != *below;
    if (lasts)
      return true;
  }
  return false;
}

// Whoever receives an undef may read it twice and see two values. One reading would let
// it pass for a value that `before` froze.
static void read_undefs_again(Query *q, Machine *before, Machine *after) {
  Graph *g = q->g;
  for (uint32_t i = 0, count = q->obligations.count; i < count; i++) {
    Obligation o = q->obligations.items[i];
    if (o.is_rule)
      continue;
    Element expected = o.expected;
    if (!before->function->is_ir)
      expected = all_but_frozen_again(before, expected);
    else if (has_lasting_choice(before, expected.bits))
      expected = machine_refresh(before, value_scalar(g, expected), true).at[0];
    else
      continue;
    if (!expected.bits)
      continue;
    Value actual = machine_refresh(after, value_scalar(g, o.actual), true);
    if (same_element(actual.at[0], o.actual))
      continue;
    const char *name = arena_printf(g->arena, "%s, read again", o.name);
    query_add_output(q, (Obligation){.name = name, .guard = o.guard, .reg = NO_REGISTER},
                     value_scalar(g, expected), actual);
  }
}

// A condition that both sides share has no choice of either in it.
static bool is_excuse(const Query *q, Term condition) {
  EACH (excuse, q->excuses)
    if (excuse->condition == condition)
      return true;
  return false;
}

Query *query_of(Machine *before, Machine *after) {
  Graph *g = before->g;
  Query *q = NEW(g->arena, Query, 1);
  *q = (Query){.g = g,
               .poison_is_real = after->poison_is_real,
               .leeway = after->keeps_spreads ? leeway_new(before) : NULL,
               .approximate = before->approximate || before->inexact_flags};
  before->instruction = after->instruction = NULL;
  collect_conditions(q, before, after);
  Settled settled = {0};
  for (uint32_t i = 0; i < before->writes.count; i++)
    compare_write(q, before, after, i, &settled);
  uint32_t first_event = q->obligations.count;
  EACH (event, before->events) {
    q->has_effects |= event->stream == STREAM_EFFECTS;
    if (event->size)
      query_compare_volatile(q, after, event);
    else
      compare_event(q, before, after, event);
  }
  if (q->obligations.count)
    mark_implied(q, first_event, settled);
  EACH (access, before->accesses)
    q->has_effects |= access->store;
  for (int stream = 0; stream < STREAM_COUNT; stream++)
    query_add_rule(q, stream == STREAM_USES ? "an extra returned operand" : "an extra effect",
                   t_ult(g, before->positions[stream], after->positions[stream]), false);
  query_compare_memory(q, before, after, t_bool(g, true), before->memory, after->memory,
                       SIGHT_CALLER);
  compare_mode(q, before, after);
  if (after == before)
    return q;
  if (after->undefs.count)
    read_undefs_again(q, before, after);
  if (!after->function->is_ir) {
    compare_exits(q, before, after);
    compare_saved_registers(q, before, after);
    doubt_held_registers(q, before, after);
  }
  query_add_rule(q, "a loop that never ends", after->endless, false);
  if (after->wave)
    compare_waves(q, before->wave, after->wave);
  query_bound_accesses(q, before, after);
  EACH (caveat, after->undefined)
    if (!is_excuse(q, caveat->condition))
      query_add_rule(q, arena_printf(g->arena, "undefined: %s", caveat->cause), caveat->condition,
                     true);
  collect_hints(q, before, after);
  return q;
}
