// Settling and copying one case.
#include "harness/cases/case.h"

#include "harness/check/gate.h"

void case_settle(Case *item, Verdict verdict, const char *reason) {
  item->settled = true;
  item->result = (Result){.verdict = verdict, .reason = reason};
}

void case_settle_error(Case *item, Diagnostic error) {
  case_settle(item, VERDICT_ERROR, error.message);
  item->error = error;
}

void case_settle_if_unchanged(Case *item) {
  item->settled |= gate_unchanged(item->before, item->after, &item->result);
}

void case_take_output(Case *item, const Compiled *compiled) {
  static const Verdict verdicts[] = {
      [FATE_DECLINED] = VERDICT_SKIPPED, [FATE_REJECTED] = VERDICT_SKIPPED,
      [FATE_INVALID] = VERDICT_INVALID,  [FATE_CRASH] = VERDICT_CRASH,
      [FATE_ABSENT] = VERDICT_SKIPPED,   [FATE_UNREAD] = VERDICT_UNSUPPORTED,
      [FATE_HANG] = VERDICT_HANG,        [FATE_ERROR] = VERDICT_ERROR,
  };
  item->after = compiled->function;
  item->declined = verdicts[compiled->fate] == VERDICT_SKIPPED;
  item->rejected = compiled->fate == FATE_REJECTED;
  item->running = compiled->pass;
  if (compiled->fate == FATE_CRASH || compiled->fate == FATE_HANG)
    item->frames = compiled->frames;
  if (compiled->fate == FATE_ERROR)
    case_settle_error(item, (Diagnostic){.message = compiled->message});
  else if (compiled->fate != FATE_OUTPUT)
    case_settle(item, verdicts[compiled->fate], compiled->message);
  else
    case_settle_if_unchanged(item);
}

// Any output ends a crash or a hang. Only a proof ends wrong code.
bool case_clears(const Case *item, Verdict earlier) {
  Verdict verdict = item->result.verdict;
  if (verdict == VERDICT_PROVED || verdict == VERDICT_UNCHANGED)
    return true;
  return earlier != VERDICT_REFUTED && item->after && !item->declined && verdict != VERDICT_ERROR &&
         verdict_exit_code(verdict) != 1;
}

static void copy_text(Arena *arena, const char **text) {
  if (*text)
    *text = arena_strdup(arena, *text);
}

static void copy_strings(Arena *arena, Strings *list) {
  Strings copy = {0};
  EACH (text, *list)
    PUSH(arena, copy, arena_strdup(arena, *text));
  *list = copy;
}

static void copy_bindings(Arena *arena, Bindings *list) {
  Bindings copy = {0};
  EACH (original, *list) {
    Binding binding = *original;
    copy_text(arena, &binding.name);
    copy_text(arena, &binding.value);
    copy_text(arena, &binding.note);
    PUSH(arena, copy, binding);
  }
  *list = copy;
}

static void copy_trace(Arena *arena, Trace *trace) {
  Trace copy = {0};
  EACH (original, *trace) {
    TraceLine line = *original;
    copy_text(arena, &line.text);
    copy_text(arena, &line.value);
    PUSH(arena, copy, line);
  }
  *trace = copy;
}

static void copy_result(Arena *arena, Result *result) {
  copy_text(arena, &result->method);
  copy_text(arena, &result->reason);
  copy_text(arena, &result->kind);
  copy_text(arena, &result->execution);
  copy_strings(arena, &result->assumes);
  copy_bindings(arena, &result->worst.at);
  if (!result->counterexample)
    return;
  Counterexample *copy = arena_copy(arena, result->counterexample, sizeof *copy);
  Bindings *lists[] = {&copy->inputs,   &copy->choices, &copy->memory, &copy->functions,
                       &copy->expected, &copy->actual,  &copy->passed};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    copy_bindings(arena, lists[i]);
  copy_trace(arena, &copy->before);
  copy_trace(arena, &copy->after);
  copy_strings(arena, &copy->remarks);
  result->counterexample = copy;
}

// The words that name a piped file stay the very pointers that `piped` has.
static void copy_source(Arena *arena, Case *item) {
  Strings copy = {0};
  EACH (word, item->source) {
    bool is_piped = *word == item->piped[0].path || *word == item->piped[1].path;
    PUSH(arena, copy, is_piped ? *word : arena_strdup(arena, *word));
  }
  item->source = copy;
  copy_text(arena, &item->piped[0].text);
  copy_text(arena, &item->piped[1].text);
}

Result result_copy(Arena *arena, Result result) {
  copy_result(arena, &result);
  return result;
}

// The fields that are not copied belong to the plan, which lasts for the whole run.
Case case_copy(Arena *arena, const Case *item) {
  Case copy = *item;
  copy.before = copy.after = NULL;
  copy.input = copy.identity = copy.running = NULL;
  copy.stages.count = 0;
  if (item->stages.count && item->result.counterexample)
    copy_source(arena, &copy);
  const char **texts[] = {&copy.function,          &copy.options.triple, &copy.options.cpu,
                          &copy.options.features,  &copy.error.path,     &copy.error.message,
                          &copy.error.source_line, &copy.blame.pass,     &copy.blame.title,
                          &copy.blame.before,      &copy.blame.after};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    copy_text(arena, texts[i]);
  copy_result(arena, &copy.result);
  copy_strings(arena, &copy.options.flags);
  const Function *counted = item->after ?: item->before;
  copy.instructions = counted ? function_size(counted) : item->instructions;
  copy_strings(arena, &copy.frames);
  if (item->before && verdict_exit_code(item->result.verdict))
    EACH (block, item->before->blocks)
      EACH (instruction, block->instructions)
        strings_add(arena, &copy.opcodes, instruction->opcode);
  copy_strings(arena, &copy.opcodes);
  return copy;
}
