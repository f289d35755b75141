#include "harness/campaign/ir/pipeline.h"

#include "harness/read/run_line.h"
#include "harness/run/process.h"

#include <glib.h>

const char *const selector_names[SELECTOR_COUNT] = {"selectiondag", "globalisel", "fastisel"};

// Each has only instructions with a meaning. One that an llc does not know is left out for it.
static const char *const aarch64[] = {"",
                                      "-mattr=+fullfp16",
                                      "-mattr=+fullfp16,+bf16,+dotprod,+lse",
                                      "-mattr=+cssc,+fullfp16,+mops",
                                      "-mattr=+strict-align",
                                      "-mcpu=cortex-a57",
                                      "-mcpu=apple-a14",
                                      NULL};
#define RISCV(abi)                                                                                 \
  {                                                                                                \
    "-target-abi=" abi, "-mattr=+m -target-abi=" abi,                                              \
        "-mattr=+m,+a,+f,+d,+c -target-abi=" abi "d",                                              \
        "-mattr=+m,+f,+d,+zba,+zbb,+zbs -target-abi=" abi "d",                                     \
        "-mattr=+m,+zbb,+zbkb -target-abi=" abi, "-mattr=+m,+zba,+zbs,+zicond -target-abi=" abi,   \
        "-mattr=+m,+f,+d,+zfh -target-abi=" abi "d",                                               \
        "-mattr=+m,+f,+d,+zfh,+zfa,+zicond -target-abi=" abi "d",                                  \
        "-mattr=+m,+zfinx,+zdinx,+zhinx -target-abi=" abi,                                         \
        "-mattr=+m,+xtheadba,+xtheadbb,+xtheadbs,+xtheadcondmov,+xtheadmac,+xtheadmemidx"          \
        " -target-abi=" abi,                                                                       \
        NULL                                                                                       \
  }
static const char *const riscv32[] = RISCV("ilp32"), *const riscv64[] = RISCV("lp64");
static const char *const x86[] = {"",
                                  "-mattr=+ssse3",
                                  "-mattr=+sse4.1,+popcnt",
                                  "-mattr=+sse4.1,+bmi,+bmi2,+lzcnt,+popcnt,+movbe",
                                  "-mattr=+bmi,+lzcnt",
                                  "-mattr=+sse4.1,+ndd",
                                  NULL};
static const char *const thumb[] = {
    "-mattr=+mve.fp -float-abi=hard",        "-mattr=+mve.fp,+fp64 -float-abi=hard",
    "-mattr=+mve,+fullfp16 -float-abi=hard", "-mcpu=cortex-m55 -float-abi=hard",
    "-mattr=+dsp -float-abi=soft",           NULL};
static const char *const amdgpu[] = {"-mcpu=tahiti",  "-mcpu=fiji",    "-mcpu=gfx900",
                                     "-mcpu=gfx90a",  "-mcpu=gfx1030", "-mcpu=gfx1100",
                                     "-mcpu=gfx1150", "-mcpu=gfx1200", NULL};
static const char *const entries[] = {"amdgpu_kernel ", "amdgpu_ps ", NULL};

static const Architecture architectures[] = {
    {"aarch64", "linux-gnu", 64, 7, {5, 4, 1}, 0, aarch64, NULL, "0"},
    {"aarch64_be", "linux-gnu", 64, 7, {5, 0, 1}, 0, aarch64, NULL, "0"},
    {"amdgcn", "mesa-mesa3d", 64, 4, {3, 2, 0}, 0, amdgpu, entries, "111135", .lacks_fp128 = true},
    {"riscv32", "linux-gnu", 32, 1, {3, 2, 0}, 18, riscv32, NULL, "0"},
    {"riscv64", "linux-gnu", 64, 1, {3, 2, 0}, 18, riscv64, NULL, "0"},
    {"thumbv8.1m.main",
     "none-eabi",
     32,
     8,
     {1, 0, 0},
     0,
     thumb,
     NULL,
     "0",
     .lacks_mask_arguments = true},
    {"x86_64", "linux-gnu", 64, 6, {6, 2, 2}, 0, x86, NULL, "0"},
};

const Architecture *architecture_find(const char *triple) {
  size_t length = strcspn(triple, "-");
  if (length == strlen("arm64") && starts_with(triple, "arm64"))
    return architecture_find("aarch64");
  for (size_t i = 0; i < COUNT_OF(architectures); i++)
    if (strlen(architectures[i].name) == length && starts_with(triple, architectures[i].name))
      return &architectures[i];
  return NULL;
}

const char *architecture_names(Arena *arena) {
  Strings names = {0};
  for (size_t i = 0; i < COUNT_OF(architectures); i++)
    PUSH(arena, names, architectures[i].name);
  return words_join(arena, names, ", ");
}

bool architecture_passes(const Architecture *architecture, Type argument) {
  return !architecture->lacks_mask_arguments || argument.bits != 1 || !argument.lanes;
}

static Selector selector_random(Generator *g, const Repertoire *repertoire) {
  Selector chosen = SELECTOR_DAG;
  uint32_t total = 0;
  for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
    uint32_t weight = repertoire->selectors[selector] * repertoire->architecture->weights[selector];
    if (weight && pick(g, total += weight) < weight)
      chosen = selector;
  }
  return chosen;
}

// Where GlobalISel gives up, SelectionDAG takes over, as it does in a compiler's default set-up.
Pipeline pipeline_random(Generator *g, const Repertoire *repertoire, const char *machine) {
  static const char *const flags[] = {[SELECTOR_DAG] = "-global-isel=0 -fast-isel=0",
                                      [SELECTOR_GLOBAL] = "-global-isel -global-isel-abort=0",
                                      [SELECTOR_FAST] = "-global-isel=0 -fast-isel"};
  static const char *const levels[] = {
      [SELECTOR_DAG] = "01222233", [SELECTOR_GLOBAL] = "00122223", [SELECTOR_FAST] = "00000012"};
  Pipeline pipeline = {machine ?: PICK_ITEM(g, repertoire->machines)};
  pipeline.selector = selector_random(g, repertoire);
  pipeline.flags = arena_printf(g->arena, "-mtriple=%s %s%s-O%c %s", repertoire->triple,
                                pipeline.machine, *pipeline.machine ? " " : "",
                                levels[pipeline.selector][pick(g, 8)], flags[pipeline.selector]);
  return pipeline;
}

static Pipeline pipeline_of(Arena *arena, Strings flags) {
  static const char *const names[] = {"mcpu", "mattr", "target-abi", "float-abi"};
  Strings machine = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *value = i == 1 ? flags_target(arena, flags).features : flags_value(flags, names[i]);
    if (value && !strchr(value, ' '))
      PUSH(arena, machine, arena_printf(arena, "-%s=%s", names[i], value));
  }
  Selector selector = flags_switch_on(flags, "global-isel") ? SELECTOR_GLOBAL
                      : flags_switch_on(flags, "fast-isel") ? SELECTOR_FAST
                                                            : SELECTOR_DAG;
  return (Pipeline){words_join(arena, machine, " "), selector, words_join(arena, flags, " ")};
}

bool pipeline_read(Arena *arena, const char *test, const char *architecture, Pipeline *pipeline) {
  RunLines lines = read_run_lines(arena, test);
  EACH (line, lines)
    EACH (command, line->commands) {
      Strings words = {.items = command->words.items + 1, .count = command->words.count - 1};
      if (strcmp(command->words.items[0], "llc") != 0 || command->expect_failure)
        continue;
      Strings flags = flags_from_words(arena, words, NULL);
      const Architecture *own = architecture_find(flags_triple(arena, flags, NULL) ?: "");
      if (own && (!architecture || !strcmp(own->name, architecture))) {
        *pipeline = pipeline_of(arena, flags);
        return true;
      }
    }
  return false;
}

Strings words_between_spaces(Arena *arena, const char *flags) {
  g_auto(GStrv) parts = g_strsplit(flags, " ", 0);
  Strings words = {0};
  for (char **part = parts; *part; part++)
    if (**part)
      PUSH(arena, words, arena_strdup(arena, *part));
  return words;
}
