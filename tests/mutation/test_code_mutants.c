// A mutation check of the prover on machine code. One thing is changed in what llc-22 emits for a
// function. If the mutant then behaves differently when it is executed, the verdict must not be
// `proved`. No meaning of an instruction takes part in that judgement.
//
//   mutation_code_mutants [MUTANTS-PER-FUNCTION LEAST-THAT-DIFFER [SEED [TRIPLES [C-FILE...]]]]
//
// TRIPLES is a regular expression. The functions are those of code.ll and mve.ll, or else those of
// the C files that call nothing, run on made-up inputs and are proved as they are.
#include "harness/read/read.h"
#include "harness/run/assemble.h"
#include "harness/run/process.h"
#include "model/term/primitives.h"
#include "model/term/primitives_random.h"
#include "tests/support/mutate_code.h"
#include "tests/support/trials.h"

#include <glib.h>
#include <stdlib.h>

enum { SECONDS = 2 };

typedef struct {
  Solver *solver;
  uint64_t random;
  unsigned per_function, functions, mutants, failures;
  unsigned verdicts[VERDICT_COUNT], kinds[CODE_MUTATION_COUNT];
} Tally;

typedef struct {
  const Function *code;
  CodeMutation kind;
} Mutant;

// One function of the IR, with its own code and its mutants.
typedef struct {
  Arena *arena;
  const char *file; // all that llc printed
  bool is_from_c;
  const Function *source, *own, *sink;
  TargetName target;
  LIST(Mutant) mutants;
  Trials trials;
} Brood;

static bool can_run(const Brood *b, const Function *function) {
  if (!function || function->unsupported)
    return false;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!row_find(b->trials.convention->processor->isa, instruction->opcode, &(Match){0}) &&
          strcmp(instruction->opcode, ".data") != 0)
        return false;
  return true;
}

// Between the comments that llc puts around a function and its constants.
static const char *code_of(const Brood *b, const char *name) {
  const char *mark = strstr(b->file, arena_printf(b->arena, "-- Begin function %s\n", name));
  const char *start = g_strrstr_len(b->file, mark - b->file, "\n");
  const char *end = strchr(strstr(mark, "-- End function"), '\n');
  return arena_printf(b->arena, "\t.text%.*s\n", (int)(end - start), start);
}

static const Function *read_code(const Brood *b, Arena *arena, const char *text) {
  const Module *module = read_assembly(arena, "code.s", text, b->target, NULL, &(Diagnostic){0});
  return module && module->functions.count == 1 ? module->functions.items : NULL;
}

// An IT or VPT block that the assembler refuses would spoil the functions after it.
static bool keeps_blocks_whole(const Brood *b, const char *mutant) {
  if (!g_regex_match_simple("\\t(it|vps?t)[te]*[.\\s]", mutant, 0, 0))
    return true;
  Arena *arena = arena_new();
  bool is_whole = can_run(b, read_code(b, arena, mutant));
  arena_free(arena);
  return is_whole;
}

// The kinds that fit only a few places take their turns first.
static void breed(Tally *tally, Brood *b) {
  Arena *arena = b->arena;
  const char *name = b->source->name, *own = code_of(b, name);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  LIST(CodeMutation) kinds = {0};
  g_hash_table_add(seen, (char *)own);
  for (uint32_t turn = 0; kinds.count < tally->per_function && turn < 20 * tally->per_function;
       turn++) {
    CodeMutation kind =
        turn <= CODE_CLOBBERED_FLAGS ? turn : random_below(&tally->random, CODE_MUTATION_COUNT);
    const char *mutant = mutate_code(arena, b->target.triple, b->file, own, kind, &tally->random);
    if (!mutant || !g_hash_table_add(seen, (char *)mutant) || !keeps_blocks_whole(b, mutant))
      continue;
    g_string_append(text, renamed_code(arena, mutant, name, kinds.count));
    PUSH(arena, kinds, kind);
  }
  const Module *module =
      read_assembly(arena, "mutants.s", text->str, b->target, NULL, &(Diagnostic){0});
  g_assert(module);
  for (uint32_t i = 0; i < kinds.count; i++) {
    const Function *code = module_function(module, arena_printf(arena, "%s_%u", name, i));
    if (can_run(b, code))
      PUSH(arena, b->mutants, {code, kinds.items[i]});
  }
}

// It has the function's own code, and then these mutants. Returns why it cannot be built, or NULL.
static const char *build(const Brood *b, Sandbox *sandbox, const Mutant *mutants, uint32_t count) {
  *sandbox = (Sandbox){b->arena, b->target, b->trials.convention->processor,
                       .image_size = trials_image_size(&b->trials)};
  PUSH(b->arena, sandbox->residents, {"total", IMAGE_ADDRESS + IMAGE_WORLD});
  PUSH(b->arena, sandbox->functions, b->own);
  for (uint32_t i = 0; i < count; i++)
    PUSH(b->arena, sandbox->functions, mutants[i].code);
  if (b->sink)
    PUSH(b->arena, sandbox->functions, b->sink);
  return sandbox_build(sandbox);
}

static void fail(Tally *tally, const Brood *b, const Function *code, const char *what,
                 const char *why) {
  printf("%s, %s, %s: %s\n%s\n", b->target.triple, b->source->name, what, why,
         code ? code->text : "");
  tally->failures++;
}

static CheckOptions options_for(const Brood *b, double timeout) {
  return (CheckOptions){b->target.triple, b->target.cpu, b->target.features, .timeout = timeout};
}

static Verdict verdict_on(const Tally *tally, const Brood *b, const Function *code,
                          double timeout) {
  Arena *arena = arena_new();
  CheckOptions options = options_for(b, timeout);
  Result result = check_case(arena, tally->solver, b->source, code, &options);
  arena_free(arena);
  return result.verdict;
}

static void judge(Tally *tally, const Brood *b, const Mutant *mutant) {
  Verdict verdict = verdict_on(tally, b, mutant->code, SECONDS);
  if (verdict == VERDICT_PROVED || verdict == VERDICT_ERROR)
    fail(tally, b, mutant->code, code_mutation_names[mutant->kind], verdict_name(verdict));
  tally->verdicts[verdict]++;
  tally->kinds[mutant->kind]++;
}

// A label that an instruction cannot reach shows only when the program is built. Halving finds such
// a mutant, which is no program and is left out.
static void try_mutants(Tally *tally, const Brood *b, const Mutant *mutants, uint32_t count) {
  Sandbox sandbox;
  bool is_built = !build(b, &sandbox, mutants, count);
  for (uint32_t i = 0; is_built && i < count; i++, tally->mutants++)
    if (trials_differ(&b->trials, &sandbox, 1 + i))
      judge(tally, b, &mutants[i]);
  sandbox_remove(&sandbox);
  if (!is_built && count > 1) {
    try_mutants(tally, b, mutants, count / 2);
    try_mutants(tally, b, mutants + count / 2, count - count / 2);
  }
}

// Returns why the function's own code does not run, or NULL.
static const char *run_original(Tally *tally, Brood *b) {
  Sandbox sandbox;
  const char *failure = build(b, &sandbox, NULL, 0);
  if (!failure && (sandbox.callees.count || !trials_draw(&b->trials, &sandbox, &tally->random)))
    failure = "it does not run";
  sandbox_remove(&sandbox);
  return failure;
}

// Where the original is not proved, it says little that a mutant is not.
static bool is_fit(Tally *tally, Brood *b) {
  const char *failure = can_run(b, b->own) ? run_original(tally, b) : "it is not understood";
  Verdict verdict =
      failure ? VERDICT_UNSUPPORTED
              : verdict_on(tally, b, b->own, b->is_from_c ? SECONDS / 2.0 : 10 * DEFAULT_TIMEOUT);
  bool is_fit = verdict == VERDICT_PROVED || (verdict == VERDICT_BOUNDED && !b->is_from_c);
  if (verdict == VERDICT_REFUTED || verdict == VERDICT_ERROR || (!is_fit && !b->is_from_c))
    fail(tally, b, b->own, "the original", failure ?: verdict_name(verdict));
  return is_fit;
}

// Callees are not there to be run, and the inputs that are drawn keep to no range.
static bool stands_alone(const Function *source) {
  EACH (fact, source->facts)
    if (fact->slot >= SLOT_PARAMETER && !strcmp(fact->kind, "range"))
      return false;
  EACH (block, source->blocks)
    EACH (instruction, block->instructions)
      if (instruction->signature)
        return false;
  return true;
}

static void check_function(Tally *tally, Brood b, const Function *source) {
  if (b.is_from_c ? !stands_alone(source) : !starts_with(source->name, "f_"))
    return;
  Arena *arena = b.arena = arena_new();
  b.source = source;
  b.target = function_target(arena, source, b.target);
  CheckOptions options = options_for(&b, 0);
  b.trials = (Trials){arena, convention_of(arena, source, &options), b.is_from_c};
  b.own = b.trials.convention ? read_code(&b, arena, code_of(&b, source->name)) : NULL;
  if (is_fit(tally, &b)) {
    tally->functions++;
    breed(tally, &b);
    try_mutants(tally, &b, b.mutants.items, b.mutants.count);
  }
  arena_free(arena);
}

static const char *output_of(Arena *arena, Strings words, const char *input) {
  ProcessResult result = process_run(arena, &(Process){.words = words, .input = input});
  if (!process_succeeded(result))
    g_error("%s fails: %s", words.items[0], result.errors);
  return result.output;
}

static bool is_c(const char *path) { return !g_str_has_suffix(path, ".ll"); }

// The functions of a header are kept though nothing calls them.
static const char *ir_of_c(Arena *arena, const char *path, const char *triple) {
  Strings words = WORDS(arena, "clang-22", "-target", triple, "-O2", "-ffp-contract=off",
                        "-D_GNU_SOURCE", "-I.", "-S", "-emit-llvm", "-xc", path, "-o", "-",
                        arena_printf(arena, "-isystem/usr/%s/include", triple));
  if (g_str_has_suffix(path, ".h"))
    PUSH(arena, words, "-Dinline=inline __attribute__((used))");
  return output_of(arena, words, NULL);
}

static const char *contents_of(Arena *arena, const char *path) {
  g_autofree char *text = NULL;
  g_assert(g_file_get_contents(path, &text, NULL, NULL));
  return arena_strdup(arena, text);
}

static void check_file(Tally *tally, TargetName target, const char *path) {
  Arena *arena = arena_new();
  const char *text = is_c(path) ? ir_of_c(arena, path, target.triple) : contents_of(arena, path);
  Strings llc = WORDS(arena, "llc-22");
  words_append(arena, &llc, target_name_flags(arena, target));
  Brood b = {arena, output_of(arena, llc, text), is_c(path), .target = target};
  const Module *module = read_ir_as_llc(arena, path, text, target.triple, NULL, &(Diagnostic){0});
  g_assert(module);
  b.sink = b.is_from_c ? NULL : read_code(&b, arena, code_of(&b, "sink"));
  EACH (function, module->functions)
    check_function(tally, b, function);
  arena_free(arena);
}

// Returns how many mutants behave differently.
static unsigned report(Tally *tally) {
  unsigned different = 0;
  for (int kind = 0; kind < CODE_MUTATION_COUNT; kind++) {
    printf("%s: %u\n", code_mutation_names[kind], tally->kinds[kind]);
    different += tally->kinds[kind];
    tally->failures += !tally->kinds[kind];
  }
  printf("%u of %u mutants of %u functions behave differently:", different, tally->mutants,
         tally->functions);
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (tally->verdicts[verdict])
      printf(" %u %s", tally->verdicts[verdict], verdict_name(verdict));
  printf("\n");
  return different;
}

int main(int count, char **arguments) {
  enum { PER_FUNCTION = 1, LEAST, SEED, TRIPLES, FILES };
  static const struct {
    TargetName name;
    const char *path;
  } targets[] = {{{"aarch64-linux-gnu", NULL, NULL}, "tests/mutation/code.ll"},
                 {{"riscv64-linux-gnu", NULL, "+m,+f,+d"}, "tests/mutation/code.ll"},
                 {{"riscv32-linux-gnu", NULL, "+m,+f,+d,+c,+zba,+zbb"}, "tests/mutation/code.ll"},
                 {{"x86_64-linux-gnu", NULL, NULL}, "tests/mutation/code.ll"},
                 {{"thumbv8.1m.main-none-eabihf", NULL, "+mve.fp"}, "tests/mutation/mve.ll"}};
  Tally tally = {solver_new((SolverOptions){.jobs = 1}),
                 count > SEED ? strtoull(arguments[SEED], NULL, 10) : 0,
                 count > LEAST ? (unsigned)strtoul(arguments[PER_FUNCTION], NULL, 10) : 3};
  unsigned least = count > LEAST ? (unsigned)strtoul(arguments[LEAST], NULL, 10) : 80;
  for (size_t i = 0; i < COUNT_OF(targets); i++) {
    if (count > TRIPLES && !g_regex_match_simple(arguments[TRIPLES], targets[i].name.triple, 0, 0))
      continue;
    if (count <= FILES)
      check_file(&tally, targets[i].name, targets[i].path);
    for (int file = FILES; file < count; file++)
      check_file(&tally, targets[i].name, arguments[file]);
  }
  solver_free(tally.solver);
  return report(&tally) < least || tally.failures;
}
