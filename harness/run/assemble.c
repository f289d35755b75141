// One release of llvm-mc reads the output of every llc, so that opcodes have one set of names.
#include "harness/run/assemble.h"

#include "harness/read/assembly/listing.h"
#include "harness/read/text.h"
#include "harness/run/index.h"
#include "harness/run/process.h"
#include "harness/run/templates.h"

#include <string.h>

enum { ASSEMBLER_SECONDS = 60, ASSEMBLER_MEGABYTES = 2048 };

static const char *joined(Arena *arena, const char *first, const char *second) {
  return first && *first && second ? arena_printf(arena, "%s,%s", first, second) : second ?: first;
}

TargetName function_target(Arena *arena, const Function *function, TargetName flags) {
  return (TargetName){
      flags.triple, function_property(function, "target-cpu") ?: flags.cpu,
      joined(arena, function_property(function, "target-features"), flags.features)};
}

// An extension is experimental in one release and not in the next, so both names are given.
static const char *both_spellings(Arena *arena, const char *features) {
  g_auto(GStrv) names = g_strsplit(features, ",", -1);
  Strings all = {0};
  for (char **name = names; *name; name++) {
    const char *bare = *name + (**name == '+' || **name == '-');
    bare += starts_with(bare, "experimental-") ? strlen("experimental-") : 0;
    char sign = **name == '-' ? '-' : '+';
    if (!strcmp(bare, "g"))
      PUSH(arena, all, "+m,+a,+f,+d,+zicsr,+zifencei");
    else if (*bare)
      PUSH(arena, all, arena_printf(arena, "%c%s,%cexperimental-%s", sign, bare, sign, bare));
  }
  return words_join(arena, all, ",");
}

Strings assembler_flags(Arena *arena, TargetName target, const char *file_features) {
  const char *triple = target.triple;
  if (starts_with(triple, "aarch64") || starts_with(triple, "arm64"))
    target = (TargetName){.features = "+all"};
  else if (strstr(triple, "v8.1m"))
    target.features = joined(arena, target.features, "+mve.fp,+fp64");
  else if (starts_with(triple, "x86"))
    target = (TargetName){0};
  else if (starts_with(triple, "riscv"))
    target.features = both_spellings(
        arena, joined(arena, "+zicsr,+zifencei", joined(arena, file_features, target.features)));
  Strings words = WORDS(arena, "-no-warn", arena_printf(arena, "-triple=%s", triple));
  target.triple = NULL;
  words_append(arena, &words, target_name_flags(arena, target));
  return words;
}

static Module *assemble(Arena *arena, const AssemblySource *source, Strings arguments,
                        const Module *ir, Diagnostic *error) {
  const char *fault = NULL, *program = program_find(arena, "llvm-mc-22", "llvm-22", &fault);
  if (!program) {
    *error = (Diagnostic){.message = fault};
    return NULL;
  }
  // The listing is many times the size of what is kept of it.
  Arena *scratch = arena_new();
  Process process = {.words = WORDS(scratch, program, "-show-inst", "-show-encoding"),
                     .input = source->marked,
                     .environment = WORDS(scratch, "LLVM_DISABLE_SYMBOLIZATION=1"),
                     .cpu_seconds = ASSEMBLER_SECONDS,
                     .seconds = 3 * ASSEMBLER_SECONDS,
                     .memory = (uint64_t)ASSEMBLER_MEGABYTES << 20};
  words_append(scratch, &process.words, arguments);
  ProcessResult result = process_run(scratch, &process);
  Module *module = assembly_from_listing(arena, source, result.output, result.errors, ir, &fault);
  if (!module) {
    process.words = WORDS(scratch, program, "--version");
    bool works = strstr(process_run(scratch, &process).output, "LLVM version");
    const char *fatal = strstr(result.errors, "LLVM ERROR: ");
    fault = fatal ? arena_strndup(arena, fatal, strcspn(fatal, "\n")) : fault;
    *error = works ? (Diagnostic){.path = source->path, .message = fault}
                   : (Diagnostic){.message = arena_printf(arena, "%s does not work", program)};
  }
  arena_free(scratch);
  return module;
}

// They are read as ELF, which has no prefix for names.
static InlinedCodes inlined_in(Arena *arena, const Function *function, TargetName target) {
  const char *text;
  InlinedCodes all = templates_of(arena, function, target, &text);
  if (!*text)
    return all;
  Diagnostic error = {0};
  target.triple =
      arena_printf(arena, "%.*s-linux-gnu", (int)strcspn(target.triple, "-"), target.triple);
  const Module *module = read_assembly(arena, "inline asm", text, target, NULL, &error);
  for (uint32_t i = 0; i < all.count; i++) {
    InlinedCode *inlined = &all.items[i];
    if (inlined->code || inlined->unsupported)
      continue;
    inlined->code = module ? module_function(module, arena_printf(arena, "inline.%u", i)) : NULL;
    inlined->unsupported =
        inlined->code ? inlined->code->unsupported : "inline asm that does not assemble";
  }
  return all;
}

Module *read_assembly(Arena *arena, const char *path, const char *text, TargetName target,
                      const Module *ir, Diagnostic *error) {
  if (!check_text_limits(arena, path, text, error))
    return NULL;
  AssemblySource source = assembly_source(arena, path, text, target.triple);
  if (!ir || !ir->functions.count)
    return assemble(arena, &source, assembler_flags(arena, target, source.features), ir, error);

  // The text is read once for each set of features, which is nearly always once.
  g_autoptr(GHashTable) readings =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
  Module *module = NEW(arena, Module, 1);
  *module = (Module){.path = path, .triple = target.triple};
  EACH (function, ir->functions) {
    Strings words =
        assembler_flags(arena, function_target(arena, function, target), source.features);
    const char *key = words_join(arena, words, " ");
    GHashTable *functions = g_hash_table_lookup(readings, key);
    if (!functions) {
      const Module *reading = assemble(arena, &source, words, ir, error);
      if (!reading)
        return NULL;
      g_hash_table_insert(readings, (char *)key, functions = functions_by_name(reading));
    }
    const Function *found = g_hash_table_lookup(functions, function->name);
    if (!found)
      continue;
    Function own = *found;
    own.inlined = inlined_in(arena, function, function_target(arena, function, target));
    PUSH(arena, module->functions, own);
  }
  return module;
}
