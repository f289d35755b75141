// Machine code differs too much between processors and levels to tell lowerings apart. So its
// faults go by the rule that is broken, or by what is left in the reduced IR and the kind of wrong
// value.
#include "harness/read/text.h"
#include "harness/triage/cause.h"
#include "harness/triage/opcodes.h"
#include "model/exec/flow.h"

#include <glib.h>
#include <stdlib.h>

static bool has_float(const Function *function, uint32_t bits, bool brain) {
  EACH (reg, function->registers)
    if (reg->type.floating && reg->type.bits == bits && reg->type.brain == brain)
      return true;
  return false;
}

bool has_loop(const Function *function) {
  Arena *arena = arena_new();
  bool loops = function && flow_of(arena, function).loops.count;
  arena_free(arena);
  return loops;
}

static bool has_vector(const Function *function) {
  EACH (reg, function->registers)
    if (reg->type.lanes)
      return true;
  return false;
}

const char *broken_rule(Arena *arena, const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  const char *rule = NULL;
  if (!shown)
    return NULL;
  EACH (output, shown->expected)
    if (output->harm == HARM_EFFECT || strstr(output->name, "must be preserved"))
      rule = output->harm && !rule ? output->name : rule;
    else if (output->harm)
      return NULL;
  g_autoptr(GRegex) numbers = g_regex_new("#?\\d+", G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = rule ? g_regex_replace_literal(numbers, rule, -1, 0, "", 0, NULL) : NULL;
  return plain ? arena_strdup(arena, plain) : NULL;
}

static bool calls_routine(const Case *item) {
  EACH (input, item->result.counterexample->inputs)
    if (*input->name == '@' && !function_global(item->before, input->name + 1))
      return true;
  return false;
}

static bool only_copies(const Cause *cause) {
  EACH (opcode, cause->opcodes)
    if (!has_word(
            "G_PHI G_BRCOND G_FREEZE G_SELECT G_LOAD G_STORE CALL G_EXTRACT_VECTOR_ELT "
            "G_INSERT_VECTOR_ELT G_SHUFFLE_VECTOR G_BUILD_VECTOR G_BITCAST G_ICMP G_FNEG G_FABS",
            *opcode))
      return false;
  return true;
}

// Whether a 16-bit float has become another NaN, in a register or in memory.
static bool shows_nan(const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  for (uint32_t i = 0; i < shown->expected.count; i++) {
    const char *expected = shown->expected.items[i].value;
    const char *last = expected + MAX(strlen(expected), 4) - 4;
    if (shown->expected.items[i].harm == HARM_NAN ||
        (shown->expected.items[i].harm == HARM_MEMORY &&
         (strtoul(last, NULL, 16) & 0x7c00) == 0x7c00))
      return true;
  }
  return false;
}

// The routine that rounds to a bfloat is called for a copy too, and changes a NaN.
static bool rounds_copied_nan(const Case *item, const Cause *cause) {
  bool rounds = false, has_nan = shows_nan(item);
  EACH (input, item->result.counterexample->inputs) {
    rounds |= !strcmp(input->name, "@__truncsfbf2");
    has_nan |= input->note && strstr(input->note, "nan");
  }
  EACH (opcode, cause->opcodes)
    rounds &= !strstr(*opcode, "_FMIN") && !strstr(*opcode, "_FMAX");
  return rounds && has_nan;
}

// A 16-bit float is returned, and only the bits above it are wrong.
static bool only_box_is_wrong(const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  Parameters results = item->before->signature.results;
  bool only = results.count == 1 && results.items->type.floating && !results.items->type.lanes &&
              results.items->type.bits == 16 && case_harm(item) == HARM_FLOAT;
  for (uint32_t i = 0; only && i < shown->expected.count; i++)
    only = (uint16_t)strtoull(shown->expected.items[i].value, NULL, 16) ==
           (uint16_t)strtoull(shown->actual.items[i].value, NULL, 16);
  return only;
}

// Reduction has found each of the operations right by itself.
static bool chains_arithmetic(const Function *function) {
  uint32_t operations = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      operations += 2 * starts_with(instruction->opcode, "G_VECREDUCE_SEQ_F") +
                    has_word("G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FSQRT G_FPEXT G_FPTRUNC G_FCEIL "
                             "G_FFLOOR G_FRINT G_FNEARBYINT G_INTRINSIC_TRUNC G_INTRINSIC_ROUND "
                             "G_INTRINSIC_ROUNDEVEN",
                             instruction->opcode);
  return operations > 1;
}

bool splits_argument(const Case *item) {
  if (!item->before)
    return false;
  uint32_t registers = starts_with(item->options.triple ?: "", "x86_64") ? 6 : 8, taken = 0;
  EACH (parameter, item->before->signature.parameters) {
    Type type = parameter->type;
    uint32_t words = type.floating || type.lanes ? 0 : (type.bits + 63) / 64;
    if (taken < registers && taken + words > registers)
      return true;
    taken += words;
  }
  return false;
}

static const char *subject_of(Arena *arena, const Case *item, const Cause *cause) {
  const Function *source = item->before;
  bool has_bfloat = has_float(source, 16, true);
  if (has_bfloat && rounds_copied_nan(item, cause))
    return "a copy of a bfloat";
  if (has_loop(source))
    return case_harm(item) == HARM_MEMORY ? "the stores of a loop" : "a loop";
  if (only_box_is_wrong(item))
    return "the box of a result";
  if (has_float(source, 128, false) && calls_routine(item))
    return "a routine on fp128";
  // GlobalISel takes every bfloat for a half.
  if (has_bfloat && blames_pass(item, "irtranslator") && !strstr(cause->pass, ".."))
    return "bfloat";
  if ((has_bfloat || has_float(source, 16, false)) && shows_nan(item) &&
      (only_copies(cause) || function_count(source, "G_PHI")))
    return has_bfloat ? "a copy of a bfloat" : "a copy of a half";
  if (function_count(source, "G_PHI"))
    return "a phi";
  if (has_float(source, 16, false) && case_harm(item) == HARM_FLOAT && chains_arithmetic(source))
    return "a half between two operations";
  if (has_lone_element(source) && !cause->main.floating)
    return LONE_ELEMENT;
  if (!strcmp(cause->opcode, "G_SELECT") && function_count(source, "G_FCMP") &&
      !cause->main.floating)
    return "G_FCMP float";
  if (cause->main.brain && has_word("G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FSQRT", cause->opcode))
    return "arithmetic on bfloats";
  return arena_printf(arena, "%s %s", cause->subject,
                      has_bfloat             ? "bfloat"
                      : cause->main.floating ? "float"
                                             : "integer");
}

static Strings opcodes_in(Arena *arena, const char *code) {
  Strings opcodes = {0};
  for (Line line = first_line(code ?: "", 1); *line.start; line = next_line(line)) {
    const char *opcode =
        opcode_in_line(arena, arena_strndup(arena, line.start, line.end - line.start));
    if (opcode && (starts_with(opcode, "G_") || starts_with(opcode, "llvm.")) &&
        !only_moves_bits(opcode))
      strings_add(arena, &opcodes, opcode_family(arena, opcode));
  }
  return opcodes;
}

// Each of these keeps an access from being split in a way of its own.
static const char *kind_of_access(const Case *item) {
  if (strstr(item->before->text ?: "", " volatile "))
    return "volatile";
  EACH (flag, item->flags)
    if (!strcmp(*flag, "-O0"))
      return "unoptimised";
  return NULL;
}

const char *describe_fault_in_code(Arena *arena, const Case *item, Cause *cause) {
  const char *rule = broken_rule(arena, item);
  Harm harm = case_harm(item);
  cause->suspects = opcodes_in(arena, item->blame.before);
  if (splits_argument(item) && blames_pass(item, "irtranslator")) {
    cause->subject = "a split argument";
    return "refuted";
  }
  if (rule) {
    const char *access = strstr(rule, "misaligned") ? kind_of_access(item) : NULL;
    cause->subject = strstr(rule, "preserved")  ? ""
                     : access                   ? access
                     : has_vector(item->before) ? "vector"
                                                : "scalar";
    return rule;
  }
  cause->subject = item->result.counterexample ? subject_of(arena, item, cause) : cause->subject;
  return harm != HARM_ZERO_SIGN || has_loop(item->before) ? "refuted"
         : cause->flags & FLAG_NSZ                        ? "sign of zero beside nsz"
                                                          : "sign of zero";
}
