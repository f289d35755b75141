// Mutates the text of IR and MIR that clang and llc make from seeds.txt, by rules.txt, and checks
// each mutant against its seed. One that passes must not be wrong by its rule, and must do under
// QEMU what the seed does. Neither judge depends on lowproof's readers.
//
//   mutation_text_mutants [MUTANTS THAT DIFFER]
//
// With LOWPROOF_SHOW_PASSES set, it prints the change in each mutant that passes.
#include "harness/check/check.h"
#include "harness/check/gate.h"
#include "harness/read/read.h"
#include "harness/run/process.h"

#include <assert.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>

static const char triple[] = "aarch64-unknown-linux-gnu";
enum { IR, MIR, LANGUAGES };

typedef struct {
  GRegex *pattern;
  const char *replacement;
  bool is_wrong;
} Rule;

typedef struct {
  const char *text;
  const Function *function;
  const char *behaviour;
} Seed;

typedef struct {
  Arena *arena;
  Solver *solver;
  GRand *random;
  GHashTable *seen;
  GHashTable *behaviours;                // by the digest of an object file
  const char *object, *driver, *program; // paths
  LIST(Rule) rules[LANGUAGES];
  LIST(Seed) seeds[LANGUAGES];
  unsigned differ[LANGUAGES], refuted, by_rule, undecided, harmless, failures;
  unsigned runs_of_refuted, runs_that_differ;
} Test;

static ProcessResult run(Arena *arena, Strings words, const char *input) {
  return process_run(arena,
                     &(Process){words, input, .seconds = 120, .cpu_seconds = 5, .memory = 0});
}

static const char *output_of(Arena *arena, Strings words, const char *input) {
  ProcessResult result = run(arena, words, input);
  if (!process_succeeded(result))
    g_error("%s: %s", words.items[0], result.errors);
  return result.output;
}

static const char *behaviour_of_object(const Test *test, Arena *arena) {
  Strings link = WORDS(arena, "ld.lld-22", test->object, test->driver, "-o", test->program);
  if (!process_succeeded(run(arena, link, NULL)))
    return NULL;
  ProcessResult result = run(arena, WORDS(arena, "qemu-aarch64", test->program), NULL);
  return process_succeeded(result) ? arena_strdup(test->arena, result.output) : "a crash";
}

// What the driver prints, or NULL if llc or the linker refuses the text. Most mutants that pass
// compile to the bytes of an earlier one, which need not run again.
static const char *behaviour_of(const Test *test, Arena *arena, int language, const char *text) {
  Strings compile =
      WORDS(arena, "llc-22", "-disable-symbolication", "-filetype=obj", "-o", test->object);
  if (language == MIR)
    words_append(arena, &compile,
                 WORDS(arena, "-x=mir", "-global-isel", "-start-after=irtranslator"));
  g_autofree char *bytes = NULL;
  gsize size;
  if (!process_succeeded(run(arena, compile, text)) ||
      !g_file_get_contents(test->object, &bytes, &size, NULL))
    return NULL;
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (guchar *)bytes, size);
  if (!g_hash_table_contains(test->behaviours, digest))
    g_hash_table_insert(test->behaviours, g_strdup(digest),
                        (char *)behaviour_of_object(test, arena));
  return g_hash_table_lookup(test->behaviours, digest);
}

static const Function *function_in(Arena *arena, const char *text) {
  Diagnostic error = {0};
  const Module *module = read_module(arena, "mutant", text, triple, &error);
  const Function *function = module ? module_function(module, "f") : NULL;
  return function && !function->malformed.message ? function : NULL;
}

static char **split_file(const char *path, const char *separator) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    g_error("cannot read %s", path);
  return g_regex_split_simple(separator, text, G_REGEX_MULTILINE, 0);
}

static void read_seeds(Test *test) {
  Arena *arena = test->arena;
  g_auto(GStrv) parts = split_file("tests/mutation/text/seeds.txt", "^== .*$");
  const char *target = arena_printf(arena, "--target=%s", triple);
  output_of(arena,
            WORDS(arena, "clang-22", target, "-O1", "-ffreestanding", "-fno-strict-aliasing", "-xc",
                  "-c", "-", "-o", test->driver),
            arena_printf(arena, "%s%s", parts[0], parts[1]));
  for (char **part = parts + 2; *part; part++) {
    const char *texts[LANGUAGES];
    texts[IR] = output_of(arena,
                          WORDS(arena, "clang-22", target, "-O2", "-mno-outline-atomics", "-xc",
                                "-S", "-emit-llvm", "-", "-o-"),
                          arena_printf(arena, "%s%s", parts[0], *part));
    texts[MIR] = output_of(
        arena,
        WORDS(arena, "llc-22", "-global-isel", "-stop-after=irtranslator", "-simplify-mir", "-o=-"),
        texts[IR]);
    for (int language = 0; language < LANGUAGES; language++) {
      Seed seed = {texts[language], function_in(arena, texts[language]),
                   behaviour_of(test, arena, language, texts[language])};
      if (!seed.function || !seed.behaviour || !strcmp(seed.behaviour, "a crash"))
        g_error("this seed does not work:\n%s", seed.text);
      PUSH(arena, test->seeds[language], seed);
    }
  }
}

static void read_rules(Test *test) {
  g_auto(GStrv) lines = split_file("tests/mutation/text/rules.txt", "\n");
  for (char **line = lines; *line; line++) {
    if (!**line || **line == '#')
      continue;
    g_auto(GStrv) fields = g_regex_split_simple("^(\\S+) (\\S+) (.*) => '(.*)'$", *line, 0, 0);
    for (int language = 0; language < LANGUAGES; language++)
      if (language == IR ? starts_with(fields[1], "ir") : g_str_has_suffix(fields[1], "mir"))
        PUSH(test->arena, test->rules[language],
             {g_regex_new(fields[3], G_REGEX_MULTILINE, 0, NULL),
              arena_strdup(test->arena, fields[4]), !strcmp(fields[2], "wrong")});
  }
}

static uint32_t below(Test *test, uint32_t limit) {
  return (uint32_t)g_rand_int_range(test->random, 0, (int32_t)limit);
}

static const char *with_words_chosen(Test *test, Arena *arena, const char *replacement) {
  g_auto(GStrv) parts = g_regex_split_simple("«(.*?)»", replacement, 0, 0);
  const char *text = "";
  for (guint i = 0; parts[i]; i++) {
    g_auto(GStrv) words = g_strsplit(parts[i], "|", -1);
    text = arena_printf(arena, "%s%s", text,
                        i % 2 ? words[below(test, g_strv_length(words))] : parts[i]);
  }
  return text;
}

typedef struct {
  const char *text; // NULL if the rule does not apply
  const char *change;
} Mutant;

// In MIR, a rule that may change anything starts past the IR and the list of registers.
static Mutant mutate(Test *test, Arena *arena, const Rule *rule, const char *text) {
  const char *body = rule->is_wrong ? NULL : strstr(text, "\nframeInfo:");
  g_autoptr(GMatchInfo) match = NULL;
  Mutant mutant = {0};
  g_regex_match_full(rule->pattern, text, -1, body ? (int)(body - text) : 0, 0, &match, NULL);
  for (uint32_t count = 1; g_match_info_matches(match); g_match_info_next(match, NULL), count++) {
    if (below(test, count))
      continue;
    int start, end;
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_autofree char *new = g_match_info_expand_references(
        match, with_words_chosen(test, arena, rule->replacement), NULL);
    const char *line = text + start;
    while (line > text && line[-1] != '\n')
      line--;
    mutant.text = arena_printf(arena, "%.*s%s%s", start, text, new, text + end);
    mutant.change =
        arena_printf(arena, "%.*s[%.*s -> %s]%.*s", (int)(text + start - line), line, end - start,
                     text + start, new, (int)strcspn(text + end, "\n"), text + end);
  }
  return mutant;
}

static void judge_pass(Test *test, Arena *arena, int language, const Seed *seed, const Rule *rule,
                       Mutant mutant) {
  const char *behaviour = rule->is_wrong ? NULL : behaviour_of(test, arena, language, mutant.text);
  bool differs = rule->is_wrong || (behaviour && strcmp(behaviour, seed->behaviour) != 0);
  test->failures += differs;
  test->harmless += !differs;
  if (differs || getenv("LOWPROOF_SHOW_PASSES"))
    printf("%s, seed %td: %s\n",
           differs     ? "WRONGLY PASSED"
           : behaviour ? "passed"
                       : "passed, and llc refuses it",
           seed - test->seeds[language].items, mutant.change);
}

// A second change may hide the first, so no rule can say that the two together are wrong.
static void check_mutant(Test *test, Arena *arena, int language, bool twice) {
  enum { RUN_EVERY = 10 };
  assert(test->seeds[language].items && test->rules[language].items);
  const Seed *seed = &test->seeds[language].items[below(test, test->seeds[language].count)];
  const Rule *rule = &test->rules[language].items[below(test, test->rules[language].count)];
  Mutant mutant = mutate(test, arena, rule, seed->text);
  Rule second = test->rules[language].items[twice ? below(test, test->rules[language].count) : 0];
  if (twice && mutant.text) {
    const char *first = mutant.change;
    second.is_wrong = false;
    rule = &second;
    mutant = mutate(test, arena, rule, mutant.text);
    mutant.change = mutant.text ? arena_printf(arena, "%s, and %s", first, mutant.change) : NULL;
  }
  if (!mutant.text || !strcmp(mutant.text, seed->text) ||
      !g_hash_table_add(test->seen,
                        g_compute_checksum_for_string(G_CHECKSUM_SHA1, mutant.text, -1)))
    return;
  const Function *after = function_in(arena, mutant.text);
  if (!after)
    return;
  Result result;
  if (!gate_unchanged(seed->function, after, &result))
    result = check_case(arena, test->solver, seed->function, after,
                        &(CheckOptions){.triple = triple, .timeout = 2});
  bool refuted = result.verdict == VERDICT_REFUTED;
  if (result.verdict == VERDICT_ERROR) {
    printf("ERROR, %s: %s\n", result.reason, mutant.change);
    test->failures++;
  } else if (!verdict_exit_code(result.verdict)) {
    judge_pass(test, arena, language, seed, rule, mutant);
  } else {
    test->differ[language] += refuted || rule->is_wrong;
    ++*(refuted ? &test->refuted : rule->is_wrong ? &test->by_rule : &test->undecided);
  }
  // This shows that the second judge can say no.
  if (refuted && !rule->is_wrong && test->refuted % RUN_EVERY == 0) {
    const char *behaviour = behaviour_of(test, arena, language, mutant.text);
    test->runs_of_refuted += behaviour != NULL;
    test->runs_that_differ += behaviour && strcmp(behaviour, seed->behaviour) != 0;
  }
}

static bool has_tools(Arena *arena) {
  static const char *const tools[] = {"clang-22", "llc-22", "ld.lld-22", "qemu-aarch64"};
  const char *error = NULL;
  for (size_t i = 0; i < COUNT_OF(tools) && !error; i++)
    program_find(arena, tools[i], tools[i], &error);
  if (error)
    printf("skipped: %s\n", error);
  return !error;
}

static int run_test(Test *test, unsigned wanted) {
  enum { SINGLE_TRIES = 200000 }; // by then, few single changes are left
  read_rules(test);
  read_seeds(test);
  for (unsigned tries = 0; test->differ[IR] + test->differ[MIR] < wanted && tries < 100 * wanted;
       tries++) {
    Arena *arena = arena_new();
    check_mutant(test, arena, (int)(tries % LANGUAGES), tries >= SINGLE_TRIES);
    arena_free(arena);
  }
  printf("%u mutants of IR and %u of MIR differ: %u are refuted, and %u more are wrong by their "
         "rule and do not pass.\n"
         "%u others are undecided, and %u pass and are not seen to differ.\n"
         "QEMU tells %u of %u sampled refuted mutants from their seed.\n%u failures.\n",
         test->differ[IR], test->differ[MIR], test->refuted, test->by_rule, test->undecided,
         test->harmless, test->runs_that_differ, test->runs_of_refuted, test->failures);
  for (int language = 0; language < LANGUAGES; language++)
    EACH (rule, test->rules[language])
      g_regex_unref(rule->pattern);
  return test->failures || test->differ[IR] + test->differ[MIR] < wanted || !test->harmless ||
         2 * test->runs_that_differ <= test->runs_of_refuted;
}

int main(int count, char **arguments) {
  enum { SAMPLE = 150, SKIPPED = 77 };
  setvbuf(stdout, NULL, _IOLBF, 0);
  Arena *arena = arena_new();
  g_autofree char *folder = g_dir_make_tmp("lowproof-mutants-XXXXXX", NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) behaviours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Knowledge *knowledge = knowledge_new();
  Test test = {arena,
               solver_new((SolverOptions){knowledge, .jobs = 1}),
               random,
               seen,
               behaviours,
               arena_printf(arena, "%s/f.o", folder),
               arena_printf(arena, "%s/driver.o", folder),
               .program = arena_printf(arena, "%s/program", folder)};
  int status = has_tools(arena)
                   ? run_test(&test, count > 1 ? strtoul(arguments[1], NULL, 10) : SAMPLE)
                   : SKIPPED;
  g_remove(test.object);
  g_remove(test.driver);
  g_remove(test.program);
  g_rmdir(folder);
  solver_free(test.solver);
  knowledge_free(knowledge);
  arena_free(arena);
  return status;
}
