// Compares what the meanings predict with what the program did.
#include "harness/run/cleanup.h"
#include "tests/oracle/isa/driver/parts.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

// Each stop of the program costs a link and a start.
enum { MAX_STOPS = 100, MAX_SHOWN = 40 };

// A prediction is made again from the dice when the program has answered, since all of them at once
// would take too much memory.
typedef struct {
  Dice dice;
  uint32_t first, end; // its trials in the stream, in bytes
  uint32_t trials;
} Plan;

typedef struct {
  Bench bench;
  Samples samples;
  Plan *plans;
  GByteArray *stream;
  GHashTable *dropped; // opcodes that are not to be run again
  GHashTable *agreed;  // opcodes
  uint32_t disagreements, trials;
} Comparison;

static void put_number(GByteArray *stream, uint32_t number) {
  g_byte_array_append(stream, (const uint8_t *)&number, sizeof number);
}

static void put_trial(Comparison *c, uint32_t index, const Prediction *prediction) {
  const uint8_t *base = c->bench.bases[prediction->base];
  put_number(c->stream, (uint32_t)sample_address(&c->bench, index));
  put_number(c->stream, prediction->base);
  uint32_t counted_at = c->stream->len, count = 0;
  put_number(c->stream, 0);
  for (uint32_t at = 0; at < c->bench.image_size; at += 4)
    if (memcmp(base + at, prediction->input + at, 4) != 0) {
      put_number(c->stream, at / 4);
      g_byte_array_append(c->stream, prediction->input + at, 4);
      count++;
    }
  memcpy(c->stream->data + counted_at, &count, sizeof count);
}

static void plan_trials(Comparison *c) {
  c->plans = NEW(c->bench.arena, Plan, c->samples.count);
  for (uint32_t i = 0; i < c->samples.count; i++) {
    Arena *scratch = arena_new();
    Plan plan = {c->bench.dice, .first = c->stream->len};
    Predictions predictions = predict(&c->bench, scratch, &c->samples.items[i], i);
    EACH (prediction, predictions)
      put_trial(c, i, prediction);
    plan.end = c->stream->len;
    plan.trials = predictions.count;
    c->plans[i] = plan;
    arena_free(scratch);
  }
}

static char *last_opcode(const Sample *sample) {
  return (char *)sample_instruction(sample, sample->length - 1)->opcode;
}

static GByteArray *stream_from(Comparison *c, uint32_t first) {
  GByteArray *stream = g_byte_array_new();
  put_number(stream, c->bench.image_size / 4);
  for (uint32_t i = 0; i < BASE_COUNT; i++)
    g_byte_array_append(stream, c->bench.bases[i], c->bench.image_size);
  for (uint32_t i = first; i < c->samples.count; i++) {
    Plan *plan = &c->plans[i];
    if (g_hash_table_contains(c->dropped, last_opcode(&c->samples.items[i])))
      plan->trials = 0;
    if (plan->trials)
      g_byte_array_append(stream, c->stream->data + plan->first, plan->end - plan->first);
  }
  put_number(stream, 0);
  return stream;
}

static uint32_t hex_at(const char *text, int digits) {
  uint32_t value = 0;
  while (digits--)
    value = value << 4 | (uint32_t)g_ascii_xdigit_value(*text++);
  return value;
}

static void show_bytes(const char *label, const uint8_t *bytes, uint32_t size) {
  printf(" %s 0x", label);
  while (size--)
    printf("%02x", bytes[size]);
}

static bool differ(const Prediction *prediction, const uint8_t *actual, uint32_t at,
                   uint32_t width) {
  for (; width; at++, width -= MIN(width, 8))
    if ((actual[at] ^ prediction->output[at]) & ~(prediction->open ? prediction->open[at] : 0) &
        ((1U << MIN(width, 8)) - 1))
      return true;
  return false;
}

// Returns whether the two differ in some unit or in memory.
static bool compare_state(const Bench *bench, const Prediction *prediction, const uint8_t *actual,
                          bool show) {
  enum { LINE = 8 };
  uint32_t units = bench->described->units.count;
  bool any = false;
  for (uint32_t i = 0; i < units + WINDOW_BYTES / LINE; i++) {
    Unit unit = i < units ? bench->described->units.items[i] : (Unit){"memory", 8 * LINE};
    uint32_t at = i < units ? i * bench->oracle->slot : bench->window + (i - units) * LINE;
    uint32_t size = (unit.width + 7) / 8;
    bool wrong = differ(prediction, actual, at, unit.width);
    any |= wrong;
    if (!show || !(wrong || size == 1 ||
                   memcmp(prediction->input + at, bench->bases[prediction->base] + at, size) != 0))
      continue;
    printf(i < units ? "    %s" : "    %s at %#x", unit.name, (unsigned)bench->data_address + at);
    show_bytes("was", prediction->input + at, size);
    if (wrong) {
      show_bytes("is", actual + at, size);
      show_bytes("but the meaning gives", prediction->output + at, size);
    }
    printf("\n");
  }
  return any;
}

// Returns whether it is to be shown in full.
static bool disagree(Comparison *c, const Sample *sample, const char *how) {
  if (!g_hash_table_add(c->dropped, last_opcode(sample)))
    return false;
  printf("%s `%s` %s\n", last_opcode(sample), sample->line, how);
  return ++c->disagreements <= MAX_SHOWN;
}

static void compare_line(Comparison *c, const Sample *sample, const Prediction *prediction,
                         const char *line) {
  uint8_t actual[4 * MAX_IMAGE_WORDS];
  memcpy(actual, prediction->input, c->bench.image_size);
  for (const char *at = line + 1; *at != '\n'; at += 11) {
    uint32_t word = hex_at(at + 3, 8);
    memcpy(actual + 4 * (hex_at(at, 3) % MAX_IMAGE_WORDS), &word, sizeof word);
  }
  bool strays = hex_at(line, 1) != prediction->ending;
  c->trials++;
  if ((strays || compare_state(&c->bench, prediction, actual, false)) &&
      disagree(c, sample, strays ? "goes on in another place" : "gives another state"))
    compare_state(&c->bench, prediction, actual, true);
}

// Returns false if the program stopped in this sample.
static bool compare_sample(Comparison *c, uint32_t index, const char **output, int signal) {
  const Sample *sample = &c->samples.items[index];
  Arena *scratch = arena_new();
  c->bench.dice = c->plans[index].dice;
  Predictions predictions = predict(&c->bench, scratch, sample, index);
  bool stopped = false, ran = true;
  EACH (prediction, predictions) {
    const char *end = strchr(*output, '\n');
    if ((stopped = !end))
      break;
    compare_line(c, sample, prediction, *output);
    *output = end + 1;
  }
  bool traps = predictions.items[predictions.count - 1].ending == ENDS_TRAPPING;
  if (stopped && !(traps && (signal == SIGILL || signal == SIGTRAP))) {
    ran = false;
    if (signal != SIGILL)
      disagree(c, sample, arena_printf(scratch, "stops the program with signal %d", signal));
    else if (g_hash_table_add(c->dropped, last_opcode(sample)))
      printf("the oracle does not run %s `%s`\n", last_opcode(sample), sample->line);
  }
  for (uint32_t i = 0; ran && i < sample->length; i++)
    g_hash_table_add(c->agreed, (char *)sample_instruction(sample, i)->opcode);
  arena_free(scratch);
  return !stopped;
}

static bool run_all(Comparison *c) {
  const char *error = NULL;
  Program program = {.folder = scratch_new(c->bench.arena, &error)};
  uint32_t next = 0, stops = 0;
  for (bool started = program.folder; started && next < c->samples.count && stops++ < MAX_STOPS;) {
    Arena *scratch = arena_new();
    g_autoptr(GByteArray) stream = stream_from(c, next);
    int signal = 0;
    const char *output =
        program_run(&c->bench, scratch, &program, c->samples, stream->data, stream->len, &signal);
    for (bool going = started = output; going && next < c->samples.count; next++)
      going = !c->plans[next].trials || compare_sample(c, next, &output, signal);
    arena_free(scratch);
  }
  scratch_remove(program.folder);
  return next == c->samples.count;
}

static void set_up(Bench *bench) {
  const Oracle *oracle = bench->oracle;
  Arena *arena = bench->arena;
  bench->isa = isa_find(oracle->triple);
  bench->setting = (Setting){target_find(oracle->triple), oracle->triple, oracle->cpu,
                             oracle->features, .all_targets = all_targets};
  bench->code_address = oracle->data_address ? oracle->code_address : 0x10000000;
  bench->data_address = oracle->data_address ? oracle->data_address : 0x20000000;
  Machine *m = machine_new(graph_new(arena), &bench->setting, NEW(arena, Function, 1), NULL, NULL);
  const Processor *p = bench->described = processor_new(m, bench->isa, NULL);
  bench->window = (p->units.count * oracle->slot + 63) / 64 * 64;
  bench->image_size = bench->window + WINDOW_BYTES;
  g_assert(bench->image_size <= 4 * MAX_IMAGE_WORDS);
  for (uint32_t i = 0; i < BASE_COUNT; i++) {
    Image image = bench->bases[i] = arena_alloc(arena, bench->image_size);
    for (uint32_t unit = 0; unit < p->units.count; unit++)
      pick_value(&bench->dice, image + unit * oracle->slot, p->units.items[unit].width);
    for (uint32_t at = bench->window; at < bench->image_size; at++)
      image[at] = (uint8_t)dice_roll(&bench->dice);
  }
}

uint32_t oracle_disagreements(Arena *arena, const Oracle *oracle, Checked *checked) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  g_autoptr(GByteArray) stream = g_byte_array_new();
  g_autoptr(GHashTable) dropped = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) agreed = g_hash_table_new(g_str_hash, g_str_equal);
  Comparison c = {
      {.arena = arena, .oracle = oracle}, .stream = stream, .dropped = dropped, .agreed = agreed};
  set_up(&c.bench);
  c.samples = samples_of(&c.bench);
  plan_trials(&c);
  if (!run_all(&c) || (!c.trials && !getenv("ORACLE_ONLY"))) {
    printf("%s: the oracle did not run every sample\n", oracle->triple);
    c.disagreements++;
  }
  GHashTableIter each;
  g_hash_table_iter_init(&each, agreed);
  for (void *opcode; g_hash_table_iter_next(&each, &opcode, NULL);)
    PUSH(arena, *checked, row_find(c.bench.isa, opcode, &(Match){0}));
  printf("%s: %u opcodes, %u trials, %u opcodes disagree\n", oracle->triple,
         g_hash_table_size(agreed), c.trials, c.disagreements);
  return c.disagreements;
}

static bool is_checked(Checked checked, const Row *row) {
  EACH (done, checked)
    if (*done == row)
      return true;
  return false;
}

uint32_t oracle_unchecked(const Isa *isa, Checked checked, const char *const *excuses) {
  if (getenv("ORACLE_ONLY"))
    return 0;
  uint32_t count = 0;
  g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
  for (const RowFamily *const *family = isa->families; *family; family++)
    for (const Row *row = (*family)->rows; row < (*family)->rows + (*family)->count; row++) {
      if (is_checked(checked, row))
        continue;
      const char *excuse = !excuses                                      ? NULL
                           : g_strv_contains(excuses, row->pattern)      ? row->pattern
                           : g_strv_contains(excuses, (*family)->source) ? (*family)->source
                                                                         : NULL;
      if (excuse)
        g_hash_table_add(needed, (char *)excuse);
      else
        count += printf("no oracle has checked the row %s\n", row->pattern) > 0;
    }
  for (const char *const *excuse = excuses; excuse && *excuse; excuse++)
    if (!g_hash_table_contains(needed, *excuse))
      count += printf("the excuse for %s is not needed\n", *excuse) > 0;
  return count;
}
