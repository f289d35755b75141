// Describes one concrete run of a case.
#include "harness/check/counterexample.h"

#include "harness/check/harm.h"
#include "harness/check/remarks.h"
#include "harness/check/show.h"
#include "model/backend/evaluate.h"

#include <string.h>

typedef struct {
  Subject *subject;
  Graph *g;
  Terms roots;
  Evaluator *evaluator;
  Counterexample *shown;
  Harms *harms;
} Run;

static void add_value(Run *run, Value value) {
  for (uint32_t i = 0; i < value.count; i++) {
    PUSH(run->g->arena, run->roots, value.at[i].bits);
    PUSH(run->g->arena, run->roots, value.at[i].poison);
  }
}

static void add_root(Run *run, Term t) {
  if (t)
    PUSH(run->g->arena, run->roots, t);
}

static void add_machine(Run *run, const Machine *m) {
  EACH (input, m->inputs) {
    add_root(run, input->bits);
    add_root(run, input->poison);
  }
  EACH (carrier, m->carriers)
    add_root(run, carrier->bits);
  EACH (executed, m->trace) {
    add_root(run, executed->guard);
    for (uint32_t i = 0; i < executed->instruction->defs.count; i++)
      add_value(run, executed->results[i]);
  }
}

static Run run_on(Subject *subject, const Witness *witness) {
  Run run = {subject, subject->g, .shown = NEW(subject->g->arena, Counterexample, 1)};
  EACH (o, subject->query->obligations) {
    add_root(&run, o->guard);
    add_root(&run, o->address);
    add_value(&run, (Value){.count = 1, .at = &o->expected});
    add_value(&run, (Value){.count = 1, .at = &o->actual});
  }
  EACH (excuse, subject->query->excuses)
    add_root(&run, excuse->condition);
  EACH (assumed, subject->query->assumed)
    add_root(&run, *assumed);
  add_root(&run, subject->after->unfinished);
  add_machine(&run, subject->before);
  add_machine(&run, subject->after);
  run.evaluator = evaluator_new(run.g->arena, run.g, run.roots.items, run.roots.count);
  evaluator_run(run.evaluator, witness);
  return run;
}

static Bits bits_of(const Run *run, Term t) { return evaluator_value(run->evaluator, t); }
static bool is_set(const Run *run, Term t) { return t && !bits_is_zero(bits_of(run, t)); }
static const char *hex(const Run *run, Term t) {
  return bits_format(run->g->arena, bits_of(run, t));
}

static const Binding *find_binding(Bindings bindings, const char *name) {
  EACH (binding, bindings)
    if (!strcmp(binding->name, name))
      return binding;
  return NULL;
}

static void bind_once(Arena *arena, Bindings *bindings, Binding binding) {
  if (!find_binding(*bindings, binding.name))
    PUSH(arena, *bindings, binding);
}

static void list_inputs(Run *run, const Machine *m) {
  Arena *arena = run->g->arena;
  EACH (input, m->inputs) {
    bool poison = input->poison && bits_is_ones(bits_of(run, input->poison));
    Binding binding = {input->name, poison ? "poison" : hex(run, input->bits),
                       poison ? NULL : float_note(m, input->reg, bits_of(run, input->bits))};
    bind_once(arena, &run->shown->inputs, binding);
    if (!poison && is_set(run, input->poison))
      bind_once(
          arena, &run->shown->inputs,
          (Binding){arena_printf(arena, "poison(%s)", input->name), hex(run, input->poison), NULL});
  }
}

// Choices and points that are zero go without saying.
static void list_choices_and_points(Run *run) {
  Graph *g = run->g;
  Terms cone = term_cone(g, g->arena, run->roots.items, run->roots.count);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op == T_LEAF && g->leaves.items[node.aux].role != ROLE_INPUT && is_set(run, *t))
      PUSH(g->arena, run->shown->choices, {g->leaves.items[node.aux].name, hex(run, *t), NULL});
    if (node.op != T_APPLY || !is_set(run, *t))
      continue;
    const char *name = g->functions.items[node.aux].name;
    bool is_memory = !strncmp(name, "memory", 6) && !strchr(name, '.');
    bind_once(g->arena, is_memory ? &run->shown->memory : &run->shown->functions,
              (Binding){arena_printf(g->arena, "%s[%s]", name, hex(run, node.arg[0])), hex(run, *t),
                        NULL});
  }
}

static Binding joined(const Run *run, const Obligation *first, uint32_t count, bool actual) {
  Graph *g = run->g;
  bool poison_shows = !actual || run->subject->query->poison_is_real;
  Term bits = 0;
  for (const Obligation *o = first; o < first + count; o++) {
    Element x = actual ? o->actual : o->expected;
    if (poison_shows && is_set(run, x.poison))
      return (Binding){.value = "poison"};
    bits = t_concat(g, term_constant(g, bits_of(run, x.bits)), bits);
  }
  return (Binding){.value = bits_format(g->arena, term_bits(g, bits)),
                   .note = float_note(run->subject->before, first->reg, term_bits(g, bits))};
}

// A name that comes again with other values gets a number.
static void list_output(Run *run, const char *name, const Obligation *first, uint32_t count) {
  Arena *arena = run->g->arena;
  Counterexample *shown = run->shown;
  Binding expected = joined(run, first, count, false), actual = joined(run, first, count, true);
  expected.name = name;
  expected.harm = actual.harm = harm_of(run->harms, first, count);
  for (unsigned number = 2; find_binding(shown->expected, expected.name); number++) {
    const Binding *earlier = find_binding(shown->actual, expected.name);
    if (first->address &&
        !strcmp(find_binding(shown->expected, expected.name)->value, expected.value) &&
        (!earlier || !strcmp(earlier->value, actual.value)))
      return;
    expected.name = arena_printf(arena, "%s#%u", name, number);
  }
  actual.name = expected.name;
  PUSH(arena, shown->expected, expected);
  if (run->subject->after != run->subject->before)
    PUSH(arena, shown->actual, actual);
}

// An output is shown whole, unless poison in some of its elements would hide the others.
static void list_outputs(Run *run) {
  const Query *q = run->subject->query;
  Arena *arena = run->g->arena;
  for (uint32_t at = 0, count; at < q->obligations.count; at += count) {
    const Obligation *first = &q->obligations.items[at];
    uint32_t poisoned[2] = {0}, implied = 0;
    for (count = 0; at + count < q->obligations.count && first[count].output == first->output;
         count++) {
      poisoned[0] += is_set(run, first[count].expected.poison);
      poisoned[1] += q->poison_is_real && is_set(run, first[count].actual.poison);
      implied += first[count].is_implied;
    }
    if (!is_set(run, first->guard) || implied == count)
      continue;
    const char *name = first->address
                           ? arena_printf(arena, "%s[%s]", first->name, hex(run, first->address))
                           : first->name;
    bool whole = poisoned[0] % count == 0 && poisoned[1] % count == 0;
    for (uint32_t i = 0; i < (whole ? 1 : count); i++)
      list_output(run, whole ? name : arena_printf(arena, "%s[%u]", name, i), first + i,
                  whole ? count : 1);
  }
}

static void list_carriers(Run *run) {
  const Function *source = run->subject->before->function;
  EACH (carrier, run->subject->after->carriers)
    if (carrier->parameter < source->arguments.count)
      bind_once(
          run->g->arena, &run->shown->passed,
          (Binding){carrier->name, hex(run, carrier->bits),
                    source->registers.items[source->arguments.items[carrier->parameter].reg].name});
}

// An instruction of machine code may not name all that it writes, such as flags.
static const char *label_of(Arena *arena, const Machine *m, const Executed *executed, uint32_t i) {
  bool obvious = !m->function->is_assembly || (!i && value_width(m->g, executed->results[i]) > 1);
  return obvious ? "" : arena_printf(arena, "%s = ", executed->instruction->defs.items[i].text);
}

static Trace trace_of(const Run *run, const Machine *m) {
  Arena *arena = run->g->arena;
  Trace trace = {0};
  EACH (executed, m->trace) {
    const Instruction *instruction = executed->instruction;
    if (!is_set(run, executed->guard) || !instruction->text)
      continue;
    const char *values = "";
    for (uint32_t i = 0; i < instruction->defs.count; i++)
      values = arena_printf(
          arena, "%s%s%s%s", values, i ? ", " : "", label_of(arena, m, executed, i),
          show_value(m, run->evaluator, &instruction->defs.items[i], executed->results[i]));
    PUSH(arena, trace,
         {instruction->line, instruction->text, values, harm_is_at(run->harms, m, executed)});
  }
  return trace;
}

static void list_settings(Run *run) {
  list_inputs(run, run->subject->before);
  list_inputs(run, run->subject->after);
  list_choices_and_points(run);
}

Counterexample *describe_run(Subject *subject, const Witness *witness) {
  Run run = run_on(subject, witness);
  Arena *arena = run.g->arena;
  spread_float_marks(subject->before);
  spread_float_marks(subject->after);
  run.harms = harms_of(subject, witness);
  list_settings(&run);
  list_carriers(&run);
  list_outputs(&run);
  run.shown->before = trace_of(&run, subject->before);
  if (subject->after != subject->before)
    run.shown->after = trace_of(&run, subject->after);
  EACH (excuse, subject->query->excuses)
    if (is_set(&run, excuse->condition))
      strings_add(arena, &run.shown->remarks,
                  arena_printf(arena, "this input does not count: %s", excuse->cause));
  remark_on_loops(subject, witness, &run.shown->remarks);
  return run.shown;
}

static Witness *replay(Subject *subject, const Counterexample *shown) {
  const Bindings lists[] = {shown->inputs, shown->choices, shown->memory, shown->functions};
  Bindings settings = {0};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (binding, lists[i])
      PUSH(subject->g->arena, settings, *binding);
  const char *error;
  Witness *witness = witness_from_settings(subject, settings, &error);
  return witness && witness_refutes(subject->query, witness) ? witness : NULL;
}

Counterexample *counterexample_of(Subject *subject, const Witness *witness) {
  Graph *g = subject->g;
  Run run = run_on(subject, witness);
  list_settings(&run);
  Witness *again = replay(subject, run.shown);
  if (again)
    return describe_run(subject, again);
  // It rests on an input that neither side reads by name, such as a register left as it was.
  Terms cone = term_cone(g, g->arena, run.roots.items, run.roots.count);
  EACH (t, cone)
    if (term_op(g, *t) == T_LEAF && g->leaves.items[term_node(g, *t).aux].role == ROLE_INPUT &&
        is_set(&run, *t))
      machine_input(subject->after, g->leaves.items[term_node(g, *t).aux].name, term_width(g, *t));
  Counterexample *shown = describe_run(subject, witness);
  return replay(subject, shown) ? shown : NULL;
}
