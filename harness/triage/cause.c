#include "harness/triage/cause.h"

#include "harness/cases/recipe.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"
#include "harness/triage/lift.h"
#include "harness/triage/opcodes.h"

#include <glib.h>
#include <string.h>

// Generated programs name the registers that only carry values in and out.
static bool is_plumbing(const Function *function, const Instruction *instruction) {
  if (has_word(" COPY G_CONSTANT G_FCONSTANT G_IMPLICIT_DEF POISON NOUNDEF G_BR ",
               instruction->opcode))
    return true;
  if (!instruction->defs.count)
    return !instruction->memory.count && !starts_with(instruction->opcode, "G_") &&
           !starts_with(instruction->opcode, "llvm.");
  const Operand *result = &instruction->defs.items[0];
  const char *name =
      result->kind == OPERAND_VIRTUAL ? function->registers.items[result->index].name : "";
  return only_moves_bits(instruction->opcode) &&
         (starts_with(name, "%io") || starts_with(name, "%arg"));
}

Strings source_families(Arena *arena, const Function *function) {
  Strings families = {0};
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!is_plumbing(function, instruction))
        strings_add(arena, &families, opcode_family(arena, instruction->opcode));
  return families;
}

bool has_lone_element(const Function *function) {
  EACH (reg, function->registers)
    if (reg->type.lanes == 1)
      return true;
  return false;
}

// In machine code, a select on integers only hands on a wrong condition or operand.
static bool only_chooses(const Case *item, const Instruction *instruction) {
  return item->after && item->after->is_assembly && !strcmp(instruction->opcode, "G_SELECT") &&
         !function_count(item->before, "G_FCMP");
}

// An instruction that computes, that has a result and that the pass replaced, if there is one.
static unsigned suspicion(const Case *item, const Instruction *instruction) {
  if (only_chooses(item, instruction))
    return 8;
  bool replaced = item->after && function_count(item->after, instruction->opcode) <
                                     function_count(item->before, instruction->opcode);
  return 1 + 8 * !only_moves_bits(instruction->opcode) + 4 * replaced +
         2 * starts_with(instruction->opcode, "llvm.") + (instruction->defs.count > 0);
}

static Type type_of(const Function *function, const Instruction *instruction) {
  const Operands lists[] = {instruction->defs, instruction->uses};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (operand, lists[i])
      if (operand->kind == OPERAND_VIRTUAL && function->registers.items[operand->index].type.bits)
        return function->registers.items[operand->index].type;
  return (Type){0};
}

static const char *name_of(Arena *arena, const Function *function, const Instruction *instruction,
                           Type type) {
  const char *spelled = function->is_ir && instruction->text
                            ? opcode_in_line(arena, arena_printf(arena, " %s", instruction->text))
                            : NULL;
  if (!type.bits)
    return spelled ?: instruction->opcode;
  return arena_printf(arena, "%s %s", spelled ?: instruction->opcode,
                      (function->is_ir ? ir_type_name : type_name)(arena, type));
}

static void blame(Arena *arena, const Case *item, Cause *cause) {
  unsigned most = 0;
  bool computes = false;
  EACH (block, item->before->blocks)
    EACH (instruction, block->instructions) {
      if (is_plumbing(item->before, instruction) || suspicion(item, instruction) < most)
        continue;
      most = suspicion(item, instruction);
      computes = !only_moves_bits(instruction->opcode);
      cause->opcode = instruction->opcode;
      Type type = type_of(item->before, instruction);
      cause->type = type.bits ? type_name(arena, type) : "";
      cause->main = type;
      cause->name = name_of(arena, item->before, instruction, type);
    }
  EACH (block, item->before->blocks)
    EACH (instruction, block->instructions)
      if (!is_plumbing(item->before, instruction) &&
          !(computes && only_moves_bits(instruction->opcode))) {
        strings_add(arena, &cause->opcodes, instruction->opcode);
        cause->flags |= instruction->flags;
      }
}

// Without what only stood by.
static Strings shape_of(Arena *arena, const Case *item, const char *blamed) {
  const Function *after = item->after;
  Strings shape = {0};
  EACH (block, after->blocks)
    EACH (instruction, block->instructions)
      if (!is_plumbing(after, instruction) && !only_moves_bits(instruction->opcode) &&
          (!strcmp(instruction->opcode, blamed) ||
           function_count(after, instruction->opcode) !=
               function_count(item->before, instruction->opcode)))
        strings_add(arena, &shape, opcode_family(arena, instruction->opcode));
  words_sort(shape);
  return shape;
}

// The signed for the unsigned, and the least for the greatest.
static const char *node_family(Arena *arena, const char *node) {
  g_autoptr(GString) family = g_string_new(node);
  g_string_replace(family, "uint", "sint", 0);
  g_string_replace(family, "udiv", "sdiv", 0);
  g_string_replace(family, "max", "min", 0);
  return arena_strdup(arena, family->str);
}

// Without what changes from one program to the next: names, numbers and types. Of a node that
// cannot be selected, only the operation is kept.
static const char *plain_message(Arena *arena, const char *message) {
  g_autoptr(GRegex) varying =
      g_regex_new("\\(in function: .*|0x[0-9a-f]+|'[^']*'|[%$@][-\\w.$]+|<[^>]*>|\\d+", 0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid(message ? message : "", -1);
  const char *node = starts_with(valid, "Cannot select: ") ? strstr(valid, " = ") : NULL;
  if (node)
    return arena_printf(
        arena, CANNOT_SELECT "%s",
        node_family(arena, arena_strndup(arena, node + 3, strcspn(node + 3, " <"))));
  g_autofree char *plain = g_regex_replace_literal(varying, valid, -1, 0, "#", 0, NULL);
  return arena_strdup(arena, plain);
}

const char *fault_of(Arena *arena, const Case *item) {
  enum { FRAMES = 3 };
  Verdict verdict = item->result.verdict;
  const char *detail = verdict == VERDICT_REFUTED ? item->result.kind : "";
  if (verdict != VERDICT_REFUTED && verdict != VERDICT_HANG)
    detail = plain_message(arena, item->result.reason);
  for (uint32_t i = 0; verdict == VERDICT_CRASH && i < item->frames.count && i < FRAMES; i++)
    detail = arena_printf(arena, "%s < %s", detail, item->frames.items[i]);
  return arena_printf(arena, "%s %s", verdict_name(verdict), detail ? detail : "");
}

Harm case_harm(const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  Harm worst = HARM_NONE;
  if (item->result.verdict != VERDICT_REFUTED || !shown ||
      !g_strcmp0(item->result.kind, "undefined"))
    return worst;
  EACH (output, shown->expected)
    worst = MAX(worst, output->harm);
  return worst;
}

static uint32_t argument_bits(const Function *function) {
  uint32_t bits = 0;
  for (uint32_t i = 0; function && i < function->arguments.count; i++)
    bits += MAX(type_size(function->registers.items[function->arguments.items[i].reg].type), 64);
  return bits;
}

static bool is_slight(Harm harm) { return harm == HARM_NAN || harm == HARM_ZERO_SIGN; }

// Bytes are reversed in pairs, and a middle or a broken one takes a step of its own.
static const char *variant_of(const Case *item) {
  if (item->before && item->result.verdict == VERDICT_REFUTED)
    EACH (block, item->before->blocks)
      EACH (instruction, block->instructions) {
        uint32_t bits = has_word("G_BSWAP G_BITREVERSE", instruction->opcode)
                            ? type_of(item->before, instruction).bits
                            : 0;
        if (bits % 16)
          return bits % 8 ? " of a broken byte" : " of a middle byte";
      }
  return "";
}

static const char *trigger_of(Arena *arena, const Case *item) {
  bool signals = false;
  if (item->result.counterexample)
    EACH (input, item->result.counterexample->inputs)
      signals |= input->note && strstr(input->note, "snan");
  return arena_printf(arena, "%s %d", item->result.kind ?: "", signals);
}

// Reduction turns operands into arguments. Once those spill to the stack, a fault of the calling
// convention may take the place of the one that is being reduced. So may a common and mild one.
bool keeps_fault(Arena *arena, const Case *smaller, const Case *original) {
  enum { IN_REGISTERS = 4 * 64 };
  bool spills =
      smaller->result.verdict == VERDICT_REFUTED &&
      (argument_bits(smaller->before) > MAX(argument_bits(original->before), IN_REGISTERS) ||
       splits_argument(smaller) > splits_argument(original));
  bool moves =
      smaller->result.verdict == VERDICT_HANG && g_strcmp0(smaller->running, original->running);
  return !strcmp(fault_of(arena, smaller), fault_of(arena, original)) && !spills && !moves &&
         !g_strcmp0(broken_rule(arena, smaller), broken_rule(arena, original)) &&
         !strcmp(variant_of(smaller), variant_of(original)) &&
         (!is_slight(case_harm(smaller)) || is_slight(case_harm(original)));
}

double patience_after(const Case *original, bool is_generated) {
  double seconds = 4 * original->result.seconds;
  return is_generated ? CLAMP(seconds, 0.1, GENERATED_SECONDS) : MAX(seconds, 0.3);
}

// Of several suspects, only the first and the last have a name.
bool blames_pass(const Case *item, const char *pass) {
  g_auto(GStrv) ends = g_strsplit(item->blame.pass ?: "", "..", -1);
  return g_strv_contains((const char *const *)ends, pass);
}

// One fault keeps a flag on every opcode that can have it.
static const char *kept_flag(const Case *item, const Cause *cause) {
  bool undefined =
      item->result.verdict == VERDICT_REFUTED && !g_strcmp0(item->result.kind, "undefined");
  bool kept = item->after && function_count(item->after, cause->opcode);
  return undefined && kept && cause->opcodes.count == 1 &&
                 cause->flags & (FLAG_NUW | FLAG_NSW | FLAG_DISJOINT | FLAG_NNEG)
             ? "a kept flag"
             : NULL;
}

static const char *pass_of(Strings flags) {
  const char *pass = flags_value(flags, "run-pass");
  pass = pass ? pass : flags_value(flags, "passes");
  pass = pass ? pass : flags_value(flags, "stop-after");
  return pass ? pass : "";
}

// The first line of `after` that gives poison, if it has a flag or is an assertion.
static const char *broken_promise(const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  if (shown)
    EACH (line, shown->after)
      if (line->value && strstr(line->value, "poison"))
        return g_regex_match_simple(" (nuw|nsw|exact|disjoint|nneg|samesign|nnan|ninf) |G_ASSERT_",
                                    line->text, G_REGEX_RAW, 0)
                   ? line->text
                   : NULL;
  return NULL;
}

static bool has_machine_opcodes(const char *code) {
  return !strstr(code, "G_") &&
         g_regex_match_simple("^bb\\.\\d", code, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

// The combiners of all targets share their rules. A range of passes says little more than that the
// selector is to blame, and old releases have one name for all of those.
static const char *stage_of(Arena *arena, const Case *item, const Cause *cause) {
  const char *pass = cause->pass;
  if (item->result.verdict == VERDICT_CRASH && flags_reach_assembly(item->flags) &&
      item->blame.before && has_machine_opcodes(item->blame.before))
    return arena_printf(arena, LATE_CRASH "%s on %s: %s %s", pass, cause->architecture,
                        item->options.cpu ?: "", item->options.features ?: "");
  if (!flags_reach_assembly(item->flags) || !(strstr(pass, "..") || selects_instructions(pass)))
    return g_str_has_suffix(pass, "-combiner") ? "combiner" : pass;
  const char *selector = flags_switch_on(item->flags, "fast-isel") ? "fast"
                         : flags_switch_on(item->flags, "global-isel") &&
                                 !starts_with(pass + strcspn(pass, "-"), "-isel")
                             ? "global"
                             : "dag";
  return arena_printf(arena, SELECTION "%s on %s", selector, cause->architecture);
}

// Reduction leaves an extension by undefined bits only where the fault needs them. It is then that
// an expansion uses an operand twice, whatever the operation.
static bool computes_on_undefined_bits(const Function *function) {
  uint32_t instructions = 0;
  bool has_any = false;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!is_plumbing(function, instruction)) {
        instructions++;
        has_any |= !strcmp(instruction->opcode, "G_ANYEXT");
      }
  return has_any && instructions > 1;
}

Cause cause_of(Arena *arena, const Case *item) {
  Cause cause = {
      .pass = item->blame.pass ?: pass_of(item->flags), .opcode = "", .type = "", .name = "a copy"};
  Verdict verdict = item->result.verdict;
  if (item->before)
    blame(arena, item, &cause);
  if (verdict == VERDICT_REFUTED && !g_strcmp0(item->result.kind, "undefined"))
    cause.promise = broken_promise(item);
  const char *fault = fault_of(arena, item), *flag = kept_flag(item, &cause);
  const char *triple = item->options.triple ?: "";
  cause.architecture = arena_strndup(arena, triple, strcspn(triple, "-"));
  cause.stage = stage_of(arena, item, &cause);
  cause.subject = opcode_family(arena, cause.opcode);
  if (verdict == VERDICT_HANG || verdict == VERDICT_CRASH) {
    fault = describe_stop(arena, item, fault, &cause);
  } else if (flag) {
    cause.subject = flag;
  } else if (verdict == VERDICT_REFUTED && item->after && item->after->is_assembly) {
    fault = describe_fault_in_code(arena, item, &cause);
  } else if (verdict == VERDICT_REFUTED && item->after) {
    bool doubles = !cause.promise && computes_on_undefined_bits(item->before);
    cause.shape = doubles ? cause.shape : shape_of(arena, item, cause.opcode);
    cause.subject = doubles ? "undefined bits that are used twice" : cause.subject;
    fault = cause.promise ? fault : broken_rule(arena, item) ?: verdict_name(verdict);
  }
  cause.variant = variant_of(item);
  // A NaN that is copied may come from anywhere.
  cause.trigger = starts_with(cause.subject, "a copy") ? "" : trigger_of(arena, item);
  cause.sign = arena_printf(arena, "%s: %s%s", fault, cause.subject, cause.variant);
  cause.key = arena_printf(arena, "%s: %s", cause.stage, cause.sign);
  return cause;
}

static uint32_t count_shared(Strings a, Strings b) {
  uint32_t shared = 0;
  EACH (mine, a)
    EACH (theirs, b)
      shared += !strcmp(*mine, *theirs);
  return shared;
}

// Another type adds or drops a few opcodes; another lowering has mostly others.
bool same_cause(const Cause *a, const Cause *b) {
  uint32_t shared = count_shared(a->shape, b->shape);
  return !strcmp(a->key, b->key) && (2 * shared >= a->shape.count + b->shape.count - shared ||
                                     shared == MIN(a->shape.count, b->shape.count));
}

bool cause_covers(const Cause *generic, const Cause *code) {
  return generic->shape.count && !generic->promise && !strcmp(generic->stage, code->stage) &&
         !strcmp(generic->architecture, code->architecture) &&
         !strcmp(generic->variant, code->variant) &&
         count_shared((Strings){(const char **)&generic->subject, 1, 1}, code->suspects);
}
