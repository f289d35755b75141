// A mutation check of the prover on machine code. One thing is changed in what llc-22 emits for
// each function of code.ll or mve.ll. If the mutant then behaves differently when it is executed,
// the verdict must not be `proved`. No meaning of an instruction takes part in that judgement.
//
//   mutation_code_mutants [MUTANTS-PER-FUNCTION LEAST-THAT-DIFFER [SEED [START-OF-TRIPLE]]]
#include "harness/execute/image.h"
#include "harness/read/read.h"
#include "harness/run/assemble.h"
#include "harness/run/process.h"
#include "model/term/primitives.h"
#include "model/term/primitives_random.h"
#include "tests/support/mutate_code.h"

#include <glib.h>
#include <stdlib.h>

enum { TRIALS = 48, BUFFER = 128, IMAGE_SIZE = IMAGE_WORLD + 4 * BUFFER, SECONDS = 2 };

typedef struct {
  Solver *solver;
  uint64_t random;
  unsigned per_function, mutants, failures, verdicts[VERDICT_COUNT], kinds[CODE_MUTATION_COUNT];
} Tally;

// One function of the IR, with its own code first and then its mutants.
typedef struct {
  Arena *arena;
  const Function *source;
  CheckOptions options;
  const Convention *convention;
  LIST(CodeMutation) kinds; // parallel to the sandbox's functions, as are the next
  Sandbox sandbox;
  Image inputs, expected;
} Brood;

// The first buffer is the global's.
static Bits random_argument(Arena *arena, Type type, uint64_t *random) {
  uint64_t limbs[2];
  for (int i = 0; i < 2; i++)
    limbs[i] = type.pointer ? IMAGE_ADDRESS + IMAGE_WORLD + BUFFER * (1 + random_below(random, 2))
               : random_below(random, 2) ? random_next(random)
               : type.floating           ? boundary_float(random, type.bits)
                                         : boundary_integer(random, MIN(type.bits, 64));
  return bits_from_limbs(arena, type_size(type), limbs);
}

static void make_inputs(Brood *b, uint64_t *random) {
  Parameters parameters = b->source->signature.parameters;
  Bits *arguments = NEW(b->arena, Bits, parameters.count);
  b->inputs = arena_alloc(b->arena, (size_t)TRIALS * IMAGE_SIZE);
  for (size_t at = 0; at < (size_t)TRIALS * IMAGE_SIZE; at += sizeof(uint64_t))
    memcpy(b->inputs + at, &(uint64_t){random_next(random)}, sizeof(uint64_t));
  for (size_t trial = 0; trial < TRIALS; trial++) {
    for (uint32_t i = 0; i < parameters.count; i++)
      arguments[i] = random_argument(b->arena, parameters.items[i].type, random);
    g_assert(image_enter(b->convention, b->inputs + trial * IMAGE_SIZE, arguments));
  }
}

// NULL if it crashes or hangs.
static Image outputs_of(const Brood *b, Arena *arena, uint32_t function) {
  Image images = arena_copy(arena, b->inputs, (size_t)TRIALS * IMAGE_SIZE);
  int signal;
  for (size_t trial = 0; trial < TRIALS; trial++)
    memcpy(images + trial * IMAGE_SIZE + IMAGE_ENTRY, &function, sizeof function);
  return sandbox_run(&b->sandbox, images, TRIALS, &signal) == TRIALS ? images : NULL;
}

static bool bits_differ(Arena *arena, const uint8_t *x, const uint8_t *y, uint64_t at,
                        uint32_t width) {
  return !bits_equal(image_read(arena, x, at, width), image_read(arena, y, at, width));
}

// In what a caller may rely on.
static bool images_differ(const Brood *b, Arena *arena, const uint8_t *x, const uint8_t *y) {
  const Placement *placement = &b->convention->placement;
  Bitfield stack = b->convention->processor->stack_pointer;
  bool differs = memcmp(x + IMAGE_WORLD, y + IMAGE_WORLD, IMAGE_SIZE - IMAGE_WORLD) != 0 ||
                 bits_differ(arena, x, y, image_field(stack), stack.width);
  EACH (piece, placement->results)
    differs |= bits_differ(arena, x, y, image_spot(b->convention, piece->spot), piece_bits(piece));
  EACH (field, placement->preserved)
    differs |= bits_differ(arena, x, y, image_field(*field), field->width);
  return differs;
}

static bool behaves_differently(const Brood *b, Arena *arena, uint32_t function) {
  const uint8_t *actual = outputs_of(b, arena, function);
  for (size_t at = 0; actual && at < (size_t)TRIALS * IMAGE_SIZE; at += IMAGE_SIZE)
    if (images_differ(b, arena, b->expected + at, actual + at))
      return true;
  return !actual;
}

static bool can_run(const Isa *isa, const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!row_find(isa, instruction->opcode, &(Match){0}) &&
          strcmp(instruction->opcode, ".data") != 0)
        return false;
  return !function->unsupported;
}

// From the comment that llc puts ahead of a function's constants to the next such.
static const char *code_of(Arena *arena, const char *file, const char *name) {
  const char *mark = strstr(file, arena_printf(arena, "-- Begin function %s\n", name));
  const char *end = strstr(mark + 1, "-- Begin function") ?: strstr(mark, ".note.GNU-stack");
  const char *start = g_strrstr_len(file, mark - file, "\n");
  end = g_strrstr_len(file, end - file, "\n");
  return arena_printf(arena, "\t.text%.*s\n", (int)(end - start), start);
}

// An IT or VPT block that the assembler refuses would spoil the functions after it.
static bool keeps_blocks_whole(const Brood *b, const char *mutant) {
  if (!starts_with(b->options.triple, "thumb"))
    return true;
  Arena *arena = arena_new();
  const Module *module =
      read_assembly(arena, "mutant.s", mutant, b->sandbox.target, NULL, &(Diagnostic){0});
  bool is_whole = module && module->functions.count == 1 && !module->functions.items->unsupported;
  arena_free(arena);
  return is_whole;
}

// The kinds that fit only a few places take their turns first.
static void breed(Tally *tally, Brood *b, const char *file) {
  Arena *arena = b->arena;
  const char *own = code_of(arena, file, b->source->name);
  g_autoptr(GString) text = g_string_new(own);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  LIST(CodeMutation) kinds = {0};
  g_hash_table_add(seen, (char *)own);
  PUSH(arena, kinds, CODE_MUTATION_COUNT);
  for (uint32_t turn = 0; kinds.count <= tally->per_function && turn < 20 * tally->per_function;
       turn++) {
    CodeMutation kind =
        turn <= CODE_CLOBBERED_FLAGS ? turn : random_below(&tally->random, CODE_MUTATION_COUNT);
    const char *mutant = mutate_code(arena, b->options.triple, file, own, kind, &tally->random);
    if (!mutant || !g_hash_table_add(seen, (char *)mutant) || !keeps_blocks_whole(b, mutant))
      continue;
    g_string_append(text, renamed_code(arena, mutant, kinds.count));
    PUSH(arena, kinds, kind);
  }
  g_string_append(text, code_of(arena, file, "sink"));
  const Module *module =
      read_assembly(arena, "mutants.s", text->str, b->sandbox.target, NULL, &(Diagnostic){0});
  g_assert(module);
  for (uint32_t i = 0; i < kinds.count; i++) {
    const char *name = b->source->name;
    const Function *function =
        module_function(module, i ? arena_printf(arena, "%s_%u", name, i) : name);
    if (i && !(function && can_run(b->sandbox.processor->isa, function)))
      continue;
    PUSH(arena, b->sandbox.functions, function);
    PUSH(arena, b->kinds, kinds.items[i]);
  }
  PUSH(arena, b->sandbox.functions, module_function(module, "sink"));
}

static void judge(Tally *tally, const Brood *b, uint32_t index) {
  Arena *arena = arena_new();
  const Function *function = b->sandbox.functions.items[index];
  tally->mutants += index > 0;
  if (!index || behaves_differently(b, arena, index)) {
    CheckOptions options = b->options;
    options.timeout = index ? SECONDS : 10 * DEFAULT_TIMEOUT;
    Result result = check_case(arena, tally->solver, b->source, function, &options);
    bool is_proved = result.verdict == VERDICT_PROVED;
    if ((index ? is_proved : !is_proved && result.verdict != VERDICT_BOUNDED) ||
        result.verdict == VERDICT_ERROR) {
      printf("%s, %s: %s %s\n%s\n", options.triple,
             index ? code_mutation_names[b->kinds.items[index]] : "the original",
             verdict_name(result.verdict), result.reason ?: "", function->text);
      tally->failures++;
    }
    if (index) {
      tally->verdicts[result.verdict]++;
      tally->kinds[b->kinds.items[index]]++;
    }
  }
  arena_free(arena);
}

static void check_function(Tally *tally, TargetName target, const char *file,
                           const Function *source) {
  Arena *arena = arena_new();
  Brood b = {arena, source, .options = {.triple = target.triple, .features = target.features}};
  b.convention = convention_of(arena, source, &b.options);
  b.sandbox = (Sandbox){arena, target, b.convention->processor, .image_size = IMAGE_SIZE};
  PUSH(arena, b.sandbox.residents, {"total", IMAGE_ADDRESS + IMAGE_WORLD});
  breed(tally, &b, file);
  make_inputs(&b, &tally->random);
  const char *failure = sandbox_build(&b.sandbox);
  if (failure || !(b.expected = outputs_of(&b, arena, 0))) {
    printf("%s, %s: %s\n", target.triple, source->name, failure ?: "the original does not run");
    tally->failures++;
  }
  for (uint32_t i = 0; b.expected && i < b.kinds.count; i++)
    judge(tally, &b, i);
  sandbox_remove(&b.sandbox);
  arena_free(arena);
}

static void check_target(Tally *tally, TargetName target) {
  const char *path =
      starts_with(target.triple, "thumb") ? "tests/mutation/mve.ll" : "tests/mutation/code.ll";
  g_autofree char *text = NULL;
  g_assert(g_file_get_contents(path, &text, NULL, NULL));
  Arena *arena = arena_new();
  Process llc = {.words = WORDS(arena, "llc-22", path, "-o", "-")};
  words_append(arena, &llc.words, target_name_flags(arena, target));
  ProcessResult compiled = process_run(arena, &llc);
  const Module *module = read_ir_as_llc(arena, path, text, target.triple, NULL, &(Diagnostic){0});
  g_assert(module && process_succeeded(compiled));
  EACH (function, module->functions)
    if (starts_with(function->name, "f_"))
      check_function(tally, target, compiled.output, function);
  arena_free(arena);
}

int main(int count, char **arguments) {
  static const TargetName targets[] = {{"aarch64-linux-gnu", NULL, NULL},
                                       {"riscv64-linux-gnu", NULL, "+m,+f,+d"},
                                       {"riscv32-linux-gnu", NULL, "+m,+f,+d,+c,+zba,+zbb"},
                                       {"x86_64-linux-gnu", NULL, NULL},
                                       {"thumbv8.1m.main-none-eabihf", NULL, "+mve.fp"}};
  Tally tally = {solver_new((SolverOptions){.jobs = 1}),
                 count > 3 ? strtoull(arguments[3], NULL, 10) : 0,
                 .per_function = count > 2 ? (unsigned)strtoul(arguments[1], NULL, 10) : 3};
  unsigned least = count > 2 ? (unsigned)strtoul(arguments[2], NULL, 10) : 80, different = 0;
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    if (count <= 4 || starts_with(targets[i].triple, arguments[4]))
      check_target(&tally, targets[i]);
  solver_free(tally.solver);
  for (int kind = 0; kind < CODE_MUTATION_COUNT; kind++) {
    printf("%s: %u\n", code_mutation_names[kind], tally.kinds[kind]);
    different += tally.kinds[kind];
    tally.failures += !tally.kinds[kind];
  }
  printf("%u of %u mutants behave differently:", different, tally.mutants);
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (tally.verdicts[verdict])
      printf(" %u %s", tally.verdicts[verdict], verdict_name(verdict));
  printf("\n");
  return tally.failures || different < least;
}
