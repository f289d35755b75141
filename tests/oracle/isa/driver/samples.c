// The instructions to try: lines made from templates, and disassembled from random encodings.
#include "harness/run/assemble.h"
#include "harness/run/process.h"
#include "tests/oracle/isa/driver/parts.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static TargetName target_of(const Oracle *oracle) {
  return (TargetName){oracle->triple, oracle->cpu, oracle->features};
}

Strings assembler_for(const Bench *bench) {
  TargetName target = target_of(bench->oracle);
  Strings words =
      WORDS(bench->arena, "llvm-mc-22", arena_printf(bench->arena, "-triple=%s", target.triple));
  target.triple = NULL;
  words_append(bench->arena, &words, target_name_flags(bench->arena, target));
  return words;
}

static bool is_wanted(const Bench *bench, const char *opcode) {
  const char *only = getenv("ORACLE_ONLY");
  return row_find(bench->isa, opcode, &(Match){0}) && (!only || starts_with(opcode, only));
}

static const char *replaced(Arena *arena, const char *text, const char *from, const char *to,
                            const char *middle) {
  return arena_printf(arena, "%.*s%s%s", (int)(from - text), text, middle, to);
}

// The innermost <...> that ends first, or false.
static bool find_hole(const char *text, const char **open, const char **close) {
  *close = strchr(text, '>');
  *open = *close ? memrchr(text, '<', (size_t)(*close - text)) : NULL;
  return *open;
}

static const char *with_numbers(Bench *bench, const char *text) {
  for (const char *open, *close; find_hole(text, &open, &close);) {
    char *end;
    long low = strtol(open + 1, &end, 0), high = strtol(end + 2, &end, 0);
    long step = *end == '*' ? strtol(end + 1, NULL, 0) : 1;
    uint64_t count = (uint64_t)((high - low) / step) + 1, roll = dice_roll(&bench->dice);
    uint64_t index = roll % 8 == 0 ? 0 : roll % 8 == 1 ? count - 1 : roll / 8 % count;
    text = replaced(bench->arena, text, open, close + 1,
                    arena_printf(bench->arena, "%ld", low + step * (long)index));
  }
  return text;
}

static void expand(Bench *bench, const char *text, Strings *lines) {
  Arena *arena = bench->arena;
  const char *open, *close = text - 1;
  while (find_hole(close + 1, &open, &close)) {
    if (!memchr(open, '|', (size_t)(close - open)))
      continue;
    for (const char *at = open + 1; at <= close; at += strcspn(at, "|>") + 1)
      expand(bench,
             replaced(arena, text, open, close + 1, arena_strndup(arena, at, strcspn(at, "|>"))),
             lines);
    return;
  }
  for (uint32_t i = 0; i < (strchr(text, '<') ? bench->oracle->samples : 1); i++)
    PUSH(arena, *lines, with_numbers(bench, text));
}

static void disassemble(Bench *bench, Strings *lines) {
  const Oracle *oracle = bench->oracle;
  g_autoptr(GString) input = g_string_new(NULL);
  for (uint32_t i = 0; i < oracle->encodings; i++) {
    uint8_t bytes[16];
    uint32_t length = oracle->encode(&bench->dice, bytes);
    for (uint32_t k = 0; k < length; k++)
      g_string_append_printf(input, "%s%u", k ? " " : "[", bytes[k]);
    g_string_append(input, "]\n");
  }
  Arena *scratch = arena_new();
  Process process = {.words = assembler_for(bench), .input = input->str};
  words_append(scratch, &process.words, WORDS(scratch, "-disassemble", "-show-inst"));
  const char *listing = process_run(scratch, &process).output;
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (const char *at = listing, *end; (end = strchr(at, '\n')); at = end + 1) {
    const char *mark = memmem(at, (size_t)(end - at), " <MCInst #", strlen(" <MCInst #"));
    if (*at != '\t' || !mark)
      continue;
    const char *name = strchr(mark + strlen(" <MCInst #"), ' ') + 1;
    char *opcode = arena_strndup(scratch, name, strcspn(name, ">\n"));
    uint32_t count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, opcode));
    if (count >= oracle->samples)
      continue;
    bool wanted = is_wanted(bench, opcode);
    g_hash_table_insert(counts, opcode, GUINT_TO_POINTER(wanted ? count + 1 : oracle->samples));
    while (mark[-1] != ' ' && mark[-1] != '\t')
      mark--;
    if (wanted)
      PUSH(bench->arena, *lines, g_strstrip(arena_strndup(bench->arena, at, (size_t)(mark - at))));
  }
  arena_free(scratch);
}

const char *sample_text(const Bench *bench, Arena *arena, const char *line, uint32_t index) {
  const char *jump = bench->oracle->jump, *label = arena_printf(arena, ".Ltaken%u", index);
  for (const char *at; (at = strstr(line, "TARGET"));)
    line = replaced(arena, line, at, at + strlen("TARGET"), label);
  line = g_strdelimit(arena_strdup(arena, line), ";", '\n');
  return arena_printf(arena,
                      ".globl sample%u\nsample%u:\n%s\n%s oracle_fell\n%s:\n%s oracle_taken\n",
                      index, index, line, jump, label, jump);
}

static bool is_usable(const Bench *bench, const Sample *sample) {
  bool wanted = false;
  for (uint32_t i = 0; i < sample->length; i++) {
    const Instruction *instruction = sample_instruction(sample, i);
    if (bench->oracle->accept && !bench->oracle->accept(instruction))
      return false;
    wanted |= is_wanted(bench, instruction->opcode);
  }
  return wanted;
}

Samples samples_of(Bench *bench) {
  Arena *arena = bench->arena;
  Strings lines = {0};
  for (const char *const *text = bench->oracle->templates; text && *text; text++)
    expand(bench, *text, &lines);
  if (bench->oracle->encodings)
    disassemble(bench, &lines);
  g_autoptr(GString) text = g_string_new(".text\n");
  for (uint32_t i = 0; i < lines.count; i++)
    g_string_append(text, sample_text(bench, arena, lines.items[i], i));
  g_string_replace(text, "_BEHIND", "", 0);
  Diagnostic error = {0};
  const Module *module =
      read_assembly(arena, "samples.s", text->str, target_of(bench->oracle), NULL, &error);
  Samples samples = {0};
  if (!module) {
    printf("the samples cannot be read: %s\n", error.message);
    return samples;
  }
  EACH (function, module->functions) {
    if (!lines.count || function->unsupported || !starts_with(function->name, "sample") ||
        function->blocks.count != 2)
      continue;
    Sample sample = {lines.items[strtoul(function->name + strlen("sample"), NULL, 10)], function,
                     function->blocks.items[0].instructions.count - 1};
    if (is_usable(bench, &sample))
      PUSH(arena, samples, sample);
  }
  return samples;
}
