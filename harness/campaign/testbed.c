#include "harness/campaign/testbed.h"

#include "harness/campaign/coverage.h"
#include "harness/campaign/generate/single.h"
#include "harness/run/process.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static Strings pass_flags(Arena *arena, const Testbed *testbed, const char *pass) {
  Strings flags = target_name_flags(arena, testbed->target);
  PUSH(arena, flags, arena_printf(arena, "-run-pass=%s", pass));
  PUSH(arena, flags, "-verify-machineinstrs");
  return flags;
}

CheckOptions testbed_check_options(const Testbed *testbed) {
  return (CheckOptions){testbed->target.triple, testbed->target.cpu, testbed->target.features,
                        .strict_poison = testbed->options->strict_poison,
                        .timeout = testbed->options->timeout};
}

CompiledFunctions testbed_compile(Arena *arena, const Testbed *testbed, const char *pass,
                                  const char *text, double deadline) {
  const CampaignOptions *options = testbed->options;
  return compile_module(arena, &(Compilation){.compiler = options->compiler,
                                              .flags = pass_flags(arena, testbed, pass),
                                              .text = text,
                                              .seconds = options->compile_seconds,
                                              .megabytes = options->compile_megabytes,
                                              .deadline = deadline});
}

const char *testbed_file(Arena *arena, const Testbed *testbed, const char *pass,
                         const char *document) {
  return arena_printf(arena, "# RUN: llc %s %%s -o -\n%s---\nname: f\n%s...\n",
                      words_quote(arena, pass_flags(arena, testbed, pass)),
                      testbed->options->strict_poison ? "# Check with --strict-poison.\n" : "",
                      document);
}

static bool is_wanted(Strings patterns, const char *name) {
  EACH (pattern, patterns)
    if (g_pattern_match_simple(*pattern, name))
      return true;
  return !patterns.count;
}

static void append_draft(Generator *g, GString *text, const char *name, const Draft *draft) {
  g_string_append_printf(text, "---\nname: %s\nbody: |\n%s...\n", name, draft_print(g, draft));
}

// Keeps the opcodes and flags that the compiler can read.
static void learn_vocabulary(Arena *arena, Testbed *testbed) {
  Vocabulary *vocabulary = &testbed->vocabulary;
  Generator g = {arena, vocabulary, 0};
  Operations candidates = {0}, all = operations_generated(arena);
  g_autoptr(GString) text = g_string_new("");
  for (int bit = 0; bit < FLAG_COUNT; bit++) {
    Draft draft = single_draft(&g, operation_find("G_ADD", NULL), 0, 0);
    draft.lines.items[0].flags = 1U << bit;
    append_draft(&g, text, flag_names[bit], &draft);
  }
  EACH (operation, all)
    if (is_wanted(testbed->options->opcodes, (*operation)->opcode)) {
      Draft draft = single_draft(&g, *operation, 0, 0);
      append_draft(&g, text, (*operation)->opcode, &draft);
      PUSH(arena, candidates, *operation);
    }
  CompiledFunctions read = testbed_compile(arena, testbed, "none", text->str, 0);
  for (uint32_t i = 0; i < read.count; i++)
    if (read.items[i].fate == FATE_OUTPUT && i < FLAG_COUNT)
      vocabulary->flags |= 1U << i;
    else if (read.items[i].fate == FATE_OUTPUT)
      PUSH(arena, vocabulary->operations, candidates.items[i - FLAG_COUNT]);
}

// Why the pass cannot run at all, or NULL.
static const char *try_pass(Arena *arena, const Testbed *testbed, uint32_t pass) {
  const char *text = arena_printf(arena, "---\nname: f\nlegalized: %s\nbody: |\n  bb.0:\n...\n",
                                  pass >= FIRST_LATE_PASS ? "true" : "false");
  return testbed_compile(arena, testbed, testbed->vocabulary.platform->passes[pass], text, 0)
      .items[0]
      .message;
}

// Sets `*has_pass` if --pass leaves any.
static const char *prepare_mir(Arena *arena, Testbed *testbed, bool *has_pass) {
  const CampaignOptions *options = testbed->options;
  const Platform *platform = testbed->vocabulary.platform;
  const char *obstacle = try_pass(arena, testbed, PASS_LEGALIZER);
  bool any = false;
  for (uint32_t pass = 0; !obstacle && pass < MAX_PASSES && platform->passes[pass]; pass++)
    any |= testbed->checks[pass] = is_wanted(options->passes, platform->passes[pass]) &&
                                   (pass == PASS_LEGALIZER || !try_pass(arena, testbed, pass));
  if (any)
    learn_vocabulary(arena, testbed);
  *has_pass |= any;
  return obstacle;
}

static const char empty_function[] = "define void @f() {\n  ret void\n}\n";

// Keeps the machines that the compiler knows. Returns NULL, or why there is none.
static const char *learn_machines(Arena *arena, Testbed *testbed) {
  Repertoire *repertoire = &testbed->repertoire;
  TargetName own = {NULL, testbed->target.cpu, testbed->target.features};
  repertoire->is_pinned = own.cpu || own.features;
  const char *const pinned[] = {words_join(arena, target_name_flags(arena, own), " "), NULL};
  Compiled failure = {0};
  for (const char *const *machine = repertoire->is_pinned ? pinned
                                                          : repertoire->architecture->machines;
       *machine; machine++) {
    const char *flags = arena_printf(arena, "-mtriple=%s %s", repertoire->triple, *machine);
    Compilation compilation = {testbed->options->compiler, words_between_spaces(arena, flags),
                               empty_function};
    if (compile_text(arena, &compilation, &failure))
      PUSH(arena, repertoire->machines, *machine);
  }
  return repertoire->machines.count ? NULL : failure.message;
}

static const char *prepare_ir(Arena *arena, Testbed *testbed, const char *triple, bool *has_pass) {
  const CampaignOptions *options = testbed->options;
  Repertoire *repertoire = &testbed->repertoire;
  const Architecture *architecture = repertoire->architecture;
  repertoire->triple =
      strchr(triple, '-') ? triple : arena_printf(arena, "%s-%s", triple, architecture->system);
  repertoire->release = options->compiler->major;
  repertoire->has_pointers = repertoire->release >= 14;
  bool any = false;
  for (Selector selector = 0; selector < SELECTOR_COUNT; selector++)
    any |= repertoire->selectors[selector] =
        architecture->weights[selector] && is_wanted(options->passes, selector_names[selector]) &&
        (selector != SELECTOR_GLOBAL || repertoire->release >= architecture->global_isel);
  *has_pass |= any;
  Rows all = ir_rows(arena);
  EACH (row, all)
    if (any && (*row)->since <= repertoire->release && is_wanted(options->opcodes, (*row)->name) &&
        row_suits(*row, repertoire->triple))
      PUSH(arena, repertoire->rows, *row);
  if (!repertoire->rows.count)
    return NULL;
  testbed->is_instrumented =
      coverage_of_compiler(arena, options, arena_printf(arena, "-mtriple=%s", repertoire->triple),
                           empty_function)
          .count;
  return learn_machines(arena, testbed);
}

const char *testbed_prepare(Arena *arena, const CampaignOptions *options, const char *name,
                            Testbed *testbed) {
  *testbed = (Testbed){options, name, .target = target_name_parse(arena, name)};
  const char *triple = testbed->target.triple ?: "", *label = options->compiler->label;
  testbed->vocabulary.platform = platform_find(triple);
  testbed->repertoire.architecture = architecture_find(triple);
  if (!testbed->repertoire.architecture)
    return arena_printf(arena, "--target %s: campaigns run on %s", name, architecture_names(arena));
  if (options->no_ir && !testbed->vocabulary.platform)
    return arena_printf(arena, "--target %s: generic MIR is generated for %s", name,
                        platform_names(arena));
  bool has_pass = false;
  const char *obstacle = NULL;
  if (!options->no_ir)
    obstacle = prepare_ir(arena, testbed, triple, &has_pass);
  // A legalizer that declines nearly all would only take time from the IR.
  bool is_idle = testbed->repertoire.rows.count &&
                 options->compiler->major < testbed->repertoire.architecture->global_isel;
  if (!obstacle && !options->no_mir && testbed->vocabulary.platform && !is_idle)
    obstacle = prepare_mir(arena, testbed, &has_pass);
  if (obstacle)
    return arena_printf(arena, "--target %s: %s: %s", name, label, obstacle);
  if (!has_pass)
    return arena_printf(arena, "--pass matches no pass that %s has for %s", label, name);
  if (!testbed->vocabulary.operations.count && !testbed->repertoire.rows.count)
    return arena_printf(arena, "--opcode matches no opcode that %s has for %s", label, name);
  return NULL;
}

// A cryptographic hash would take a second over libLLVM, at every start.
static uint64_t hash_file(uint64_t hash, const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
  size_t size = file ? g_mapped_file_get_length(file) : 0;
  const char *bytes = size ? g_mapped_file_get_contents(file) : NULL;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, bytes + at, MIN(sizeof word, size - at));
    word ^= hash;
    hash = random_next(&word);
  }
  return hash;
}

const char *compiler_identity(Arena *arena, const Compiler *compiler) {
  uint64_t hash = hash_file(hash_text(0, compiler->version), compiler->path);
  // With this variable, the loader lists a program's libraries in place of running it.
  ProcessResult listing =
      process_run(arena, &(Process){.words = WORDS(arena, compiler->path, "--version"),
                                    .environment = WORDS(arena, "LD_TRACE_LOADED_OBJECTS=1"),
                                    .seconds = 60});
  g_auto(GStrv) parts =
      g_regex_split_simple("libLLVM\\S* => (.*) \\(0x", listing.output, G_REGEX_RAW, 0);
  for (size_t i = 0; parts[i]; i++)
    if (i % 2)
      hash = hash_file(hash, parts[i]);
  return arena_printf(arena, "%016" PRIx64, hash);
}
