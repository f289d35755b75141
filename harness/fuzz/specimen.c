// A subject's vectors: their shape, its seeds, and what one of them means.
#include "harness/fuzz/specimen.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/backend/sampler.h"
#include "model/term/fold.h"

#include <glib.h>

enum { MAX_RAW_TERMS = 2000, MAX_CASE_TERMS = 50000, DRAWN_VECTORS = 16 };

static void add_elements(Arena *arena, FuzzSubject *subject, uint32_t bytes, uint8_t float_odds) {
  subject->size += bytes;
  for (; bytes; bytes -= MIN(bytes, 8))
    PUSH(arena, subject->elements, {MIN(bytes, 8), float_odds});
}

FuzzSubject subject_of_model(Arena *arena, const CatalogEntry *entry, const UserModel *user,
                             const LoweringVariant *variant, const LoweringMistake *mistake) {
  FuzzSubject subject = {
      .label = arena_printf(arena, "%s/%s%s%s", user ? user->label : entry->name, variant->name,
                            mistake ? "/" : "", mistake ? mistake->name : ""),
      .item = {.file = user ? user->path : arena_printf(arena, "lowerings/%s/model.c", entry->name),
               .function = variant->name,
               .config = mistake ? arena_printf(arena, "wrong-%s", mistake->name) : "",
               .lowering = entry->name},
      .entry = entry,
      .user = user,
      .variant = variant,
      .mistake = mistake};
  for (const LoweringField *field = variant->inputs; field->name; field++)
    for (uint32_t i = 0; i < field->count; i++)
      add_elements(arena, &subject, field->bytes, field->is_float ? 7 : 0);
  return subject;
}

FuzzSubject subject_unreadable(const char *path, const char *message) {
  FuzzSubject subject = {.item = {.file = path, .function = "", .config = ""}};
  case_settle_error(&subject.item, (Diagnostic){.path = path, .message = message});
  return subject;
}

bool subject_from_label(Arena *arena, const char *label, const UserModel *user,
                        FuzzSubject *subject) {
  g_auto(GStrv) parts = g_strsplit(label, "/", 3);
  const CatalogEntry *entry = g_strv_length(parts) < 2 ? NULL
                              : user                   ? &user->entry
                                                       : catalog_find(parts[0]);
  const LoweringVariant *variant = entry ? lowering_variant(entry->model, parts[1]) : NULL;
  if (!variant)
    return false;
  const LoweringMistake *mistake = parts[2] ? entry->model->mistakes : NULL;
  while (mistake && mistake->name &&
         (strcmp(mistake->name, parts[2]) != 0 || strcmp(mistake->variant, parts[1]) != 0))
    mistake++;
  if (mistake && !mistake->name)
    return false;
  *subject = subject_of_model(arena, entry, user, variant, mistake);
  subject->label = arena_strdup(arena, label);
  return true;
}

static const char *case_label(Arena *arena, const Case *item) {
  g_autofree char *identity =
      g_strjoin("\n", item->file, item->config, item->before->text, item->after->text, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  return arena_printf(arena, "case/%.12s", hash);
}

// Terms that are not rewritten keep each comparison whole, for an engine to trace, and do not rest
// on the rewriter. Returns NULL where rewriting is needed: to match choices, or to cut the size.
static Difference *raw_difference(Arena *arena, const Case *item) {
  CheckOptions options = item->options;
  options.raw = true;
  Result failure;
  Difference *difference = check_difference(arena, item->before, item->after, &options, &failure);
  if (!difference || difference->graph->nodes.count > MAX_RAW_TERMS)
    return NULL;
  EACH (leaf, difference->graph->leaves)
    if (leaf->role == ROLE_BEFORE)
      return NULL;
  return difference;
}

// A vector is each leaf in whole bytes, with no gaps, so that a value which is split over two
// leaves lies in one piece. The seed of the free functions comes last.
FuzzSubject subject_of_case(Arena *arena, const Case *item) {
  FuzzSubject subject = {.item = *item};
  if (item->settled)
    return subject;
  subject.difference = raw_difference(arena, item);
  if (!subject.difference)
    subject.difference =
        check_difference(arena, item->before, item->after, &item->options, &subject.item.result);
  subject.item.settled = !subject.difference;
  if (!subject.difference)
    return subject;
  subject.label = case_label(arena, item);
  subject.layout = layout_new(arena, subject.difference->graph, &subject.difference->mismatch, 1);
  EACH (slot, subject.layout.slots)
    add_elements(arena, &subject, (slot->width + 7) / 8, 3);
  add_elements(arena, &subject, sizeof(uint64_t), 0);
  if (subject.size > FUZZ_MAX_VECTOR || subject.layout.cone.count > MAX_CASE_TERMS)
    case_settle(&subject.item, VERDICT_UNSUPPORTED, "too large to fuzz");
  return subject;
}

static void copy_piece(uint8_t **vector, uint64_t *limbs, size_t bytes, bool to_row) {
  memcpy(to_row ? (void *)limbs : *vector, to_row ? (void *)*vector : limbs, bytes);
  *vector += bytes;
}

static void convert_vector(const Layout *layout, uint8_t *vector, uint64_t *row, bool to_row) {
  EACH (slot, layout->slots)
    copy_piece(&vector, row + slot->limb, (slot->width + 7) / 8, to_row);
  copy_piece(&vector, row + SEED_LIMB, sizeof *row, to_row);
}

// Returns how many it wrote.
static uint32_t draw_vectors(Arena *arena, const FuzzSubject *subject, uint8_t *vectors) {
  uint32_t count = 0;
  if (subject->entry) {
    uint8_t seed[LOWERING_MAX_BYTES];
    for (; !subject->user && catalog_seed(subject->entry, subject->variant, count, seed); count++)
      if (vectors)
        memcpy(vectors + (size_t)count * subject->size, seed, subject->size);
    return count;
  }
  Sampler *sampler = sampler_new(arena, subject->difference->graph, &subject->layout, 0);
  uint64_t *row = NEW(arena, uint64_t, subject->layout.limbs);
  for (; vectors && count < DRAWN_VECTORS; count++) {
    sampler_next(sampler, row);
    convert_vector(&subject->layout, vectors + (size_t)count * subject->size, row, false);
  }
  return DRAWN_VECTORS;
}

const char *subject_seed(Arena *arena, const FuzzSubject *subject, const char *corpus,
                         bool only_zeros) {
  const char *line = arena_printf(arena, FUZZ_HEADER "%s\n", subject->label), *error = NULL;
  size_t start = strlen(line);
  uint32_t count = only_zeros ? 1 : MAX(draw_vectors(arena, subject, NULL), 1);
  size_t size = start + 1 + (size_t)count * subject->size;
  uint8_t *input = arena_alloc(arena, size);
  g_strlcpy((char *)input, line, size);
  if (!only_zeros)
    draw_vectors(arena, subject, input + start + 1);
  input[start] = only_zeros ? MODE_PLAIN : MODE_VARIED;
  engine_store(arena, corpus, "", input, size, &error);
  return error;
}

static const char *float_note(Arena *arena, const LoweringField *field, const uint8_t *bytes) {
  if (!field->is_float || field->count != 1)
    return NULL;
  Node widen = {.op = T_FCONVERT, .width = 64};
  uint64_t narrow = element_get(bytes, field->bytes, 0), wide;
  evaluate_operation(&widen, &(Bits){field->bytes * 8, &narrow}, &wide);
  double value;
  memcpy(&value, &wide, sizeof value);
  return arena_printf(arena, "%.*g", field->bytes == 8 ? 17 : 9, value);
}

static Bindings bind_fields(Arena *arena, const LoweringField *fields, const uint8_t *bytes) {
  Bindings bindings = {0};
  for (const LoweringField *field = fields; field->name; field++) {
    uint32_t size = field->bytes * field->count;
    uint64_t *limbs = memcpy(NEW(arena, uint64_t, limb_count(size * 8)), bytes, size);
    PUSH(arena, bindings,
         {field->name, bits_format(arena, (Bits){size * 8, limbs}),
          float_note(arena, field, bytes)});
    bytes += size;
  }
  return bindings;
}

static Result replay_model(Arena *arena, const FuzzSubject *subject, const uint8_t *input) {
  const LoweringVariant *variant = subject->variant;
  const LoweringMistake *mistake = subject->mistake;
  ModelTrial trial = {0};
  memcpy(trial.input, input, subject->size);
  if (subject->user ? !user_model_replay(arena, subject->user, variant, mistake, &trial)
                    : !simplify_mismatch(variant, mistake ? mistake->lowered : variant->lowered,
                                         &trial, NULL))
    return (Result){.verdict = VERDICT_ERROR,
                    .reason = "the model differs in the fuzz target, and not when it is run alone"};
  Counterexample *counterexample = NEW(arena, Counterexample, 1);
  counterexample->inputs = bind_fields(arena, variant->inputs, trial.input);
  counterexample->expected = bind_fields(arena, variant->outputs, trial.expected);
  counterexample->actual = bind_fields(arena, variant->outputs, trial.actual);
  return (Result){.verdict = VERDICT_REFUTED, .kind = "value", .counterexample = counterexample};
}

static Result replay_case(Arena *arena, const FuzzSubject *subject, uint8_t *vector) {
  Difference *difference = subject->difference;
  uint64_t *row = NEW(arena, uint64_t, subject->layout.limbs);
  convert_vector(&subject->layout, vector, row, true);
  const Witness *found = layout_witness(arena, &subject->layout, row);
  if (bits_is_zero(evaluate(arena, difference->graph, difference->mismatch, found)))
    return (Result){.verdict = VERDICT_ERROR, .reason = "generated C and the evaluator disagree"};
  Solver *solver = solver_new((SolverOptions){.jobs = 1});
  // Simplifying can turn a real counterexample into a mismatch that `before` repairs.
  Result result = check_candidate(difference, solver,
                                  probe_simplify(difference->graph, difference->mismatch, found));
  if (result.verdict == VERDICT_TESTED)
    result = check_candidate(difference, solver, found);
  solver_free(solver);
  return result;
}

Result subject_replay(Arena *arena, const FuzzSubject *subject, const uint8_t *vector) {
  uint8_t *copy = arena_copy(arena, vector, subject->size);
  return subject->entry ? replay_model(arena, subject, copy) : replay_case(arena, subject, copy);
}
