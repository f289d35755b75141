#include "harness/check/worst_error.h"

#include "harness/check/counterexample.h"
#include "harness/check/loops.h"
#include "model/program/facts.h"
#include "model/term/primitives.h"
#include "smt/accuracy/accuracy.h"

static Tolerances stated_bounds(const Machine *before) {
  Tolerances tolerances = {0};
  EACH (executed, before->trace) {
    const Fact *fact =
        instruction_fact(before->function, executed->instruction, SLOT_WHOLE, "!fpmath");
    for (uint32_t i = 0; fact && executed->results && i < executed->results->count; i++)
      PUSH(before->arena, tolerances,
           {executed->results->at[i].bits, single_value((uint32_t)fact->number)});
  }
  return tolerances;
}

// Under these flags and options, no result is promised even to be of the right class. The
// measurement tries only one of the values that a freeze may give.
static bool allows_anything(const Machine *before) {
  bool loose = before->inexact_flags || before->setting->loose_floats ||
               function_count(before->function, "G_FREEZE");
  EACH (fact, before->function->facts)
    loose |= fact->owner != OF_INSTRUCTION && fact_kind(fact->kind).traits & TRAIT_INEXACT &&
             !fact_is_idle(fact);
  return loose;
}

static void prove_within_bounds(Subject *subject, Result *result) {
  const Query *rest = beyond_tolerances(subject->query, stated_bounds(subject->before),
                                        solver_options(subject->solver), subject->deadline);
  Refinement refinement = rest ? refine(subject->solver, rest, subject->deadline) : (Refinement){0};
  if (!rest || refinement.finding != REFINES)
    return;
  strings_add(subject->g->arena, &refinement.methods, "exhaustive");
  *result = subject_result(subject, refinement);
}

void note_worst_error(const Question *question, Result *result) {
  Result failure;
  Subject *subject =
      question->options->raw ? NULL : attempt_prepare(question, simplest_plan(question), &failure);
  if (!subject)
    return;
  Accuracy accuracy = measure_accuracy(subject->query, stated_bounds(subject->before),
                                       solver_options(subject->solver), subject->deadline);
  if (!accuracy.inputs)
    return;
  if (accuracy.wrong && subject->query->approximate && !allows_anything(subject->before) &&
      witness_refutes(subject->query, accuracy.wrong))
    *result = subject_result(subject, (Refinement){.finding = DIFFERS, .witness = accuracy.wrong});
  else if (accuracy.is_tolerated && !strcmp(result->reason, "approximate"))
    result->reason = "approximate, and within its stated bound on the inputs that were run";
  if (result->doubtful && accuracy.is_tolerated && accuracy.all_inputs)
    prove_within_bounds(subject, result);
  Counterexample *run = describe_run(subject, accuracy.worst);
  result->worst = (WorstError){accuracy.inputs, accuracy.all_inputs, accuracy.ulp, {0}};
  EACH (binding, run->inputs)
    EACH (input, subject->before->inputs)
      if (!strcmp(binding->name, input->name))
        PUSH(subject->g->arena, result->worst.at, *binding);
  EACH (byte, run->memory)
    PUSH(subject->g->arena, result->worst.at, *byte);
}
