#include "harness/check/code.h"

#include "model/base/clock.h"
#include "smt/code/code.h"
#include "smt/refine/candidate.h"

enum { FEW_BLOCKS = 8, FEW_INSTRUCTIONS = 400, FEW_CALLS = 6, FEW_LOADS = 6 };

static bool is_large(const Function *function) {
  return function->blocks.count > FEW_BLOCKS || function_size(function) > FEW_INSTRUCTIONS ||
         function_count(function, "CALL") > FEW_CALLS;
}

static bool names_earlier_label(const Function *code) {
  for (uint32_t block = 1; block < code->blocks.count; block++)
    EACH (instruction, code->blocks.items[block].instructions)
      EACH (used, instruction->uses)
        if (used->kind == OPERAND_BLOCK && used->index <= block && !used->target_flags)
          return true;
  return false;
}

// Each address that is made of loaded values would be the solver's to take apart.
static bool chases_pointers(const Function *function) {
  uint32_t loads = 0, pointers = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!strcmp(instruction->opcode, "G_LOAD")) {
        loads++;
        pointers += function->registers.items[instruction->defs.items[0].index].type.pointer;
      }
  return pointers && loads >= FEW_LOADS;
}

bool prefers_steps(const Question *question) {
  const Function *source = question->before;
  return !source->malformed.message && !question->after->malformed.message &&
         (is_large(source) || chases_pointers(source) ||
          flow_of(question->arena, source).loops.count || names_earlier_label(question->after));
}

static const char *first_unmet(const Subject *subject) {
  return arena_printf(subject->g->arena, "cannot exclude a difference (%s)",
                      subject->query->obligations.items[0].name);
}

// Returns what stands in the way, or NULL. Some time is kept for what follows, though a large
// function has little to hope for from that.
static const char *try_plan(const Question *question, Plan plan, Result *result) {
  plan.solver = question->solver;
  bool large = is_large(question->before);
  plan.deadline = question->deadline - (question->deadline - clock_seconds()) / (large ? 4 : 2);
  Subject *subject = attempt_prepare(question, plan, result);
  if (!subject)
    return result->reason;
  Refinement refinement = {.finding = REFINES};
  if (subject->query->obligations.count)
    refinement = refine(question->solver, subject->query,
                        large ? (clock_seconds() + plan.deadline) / 2 : plan.deadline);
  if (refinement.finding != REFINES && refinement.finding != VACUOUS)
    return first_unmet(subject);
  strings_add(question->arena, &refinement.methods, guide_method(plan.guide));
  *result = subject_result(subject, refinement);
  note_bound(question, subject, result);
  return NULL;
}

// Of a very short timeout, a search for a counterexample in a loop needs the larger part.
bool prove_in_step(const Question *question, Plan plan, Result *result, const char **obstacle) {
  enum { TRIPS_IF_LARGE = 2, GLANCE_SECONDS = 1 };
  if (question->options->smt2)
    return false;
  plan.guide = guide_new(question->arena);
  plan.cuts_loops = true;
  Question brief = *question;
  if (question->options->timeout < GLANCE_SECONDS &&
      flow_of(question->arena, question->before).loops.count)
    brief.deadline = soon(question->deadline, question->options->timeout * 2 / 3);
  question = &brief;
  *obstacle = try_plan(question, plan, result);
  if (!*obstacle || !flow_of(question->arena, question->before).loops.count)
    return !*obstacle;
  plan.cuts_loops = false;
  plan.trips = is_large(question->before) ? TRIPS_IF_LARGE : plan.trips;
  return !try_plan(question, plan, result);
}
