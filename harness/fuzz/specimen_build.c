// Writes the C that ties subjects to the runtime's target, and builds it. Of a user's file, only
// numbers, a hash and names that were checked reach the text.
#include "harness/fuzz/specimen.h"

#include "harness/run/process.h"
#include "model/backend/generate.h"

#include <stdlib.h>

enum { MAX_WATCHED_TESTS = 128 };

// A file in memory.
typedef struct {
  FILE *out;
  char *text;
  size_t size;
} Source;

static void source_open(Source *source) {
  source->out = open_memstream(&source->text, &source->size);
  if (!source->out)
    abort();
}

static const char *source_save(Arena *arena, Source *source, const char *folder, const char *path) {
  fclose(source->out);
  const char *error =
      engine_write(arena, arena_printf(arena, "%s/%s", folder, path), source->text, source->size);
  free(source->text);
  return error;
}

// Each model defines the same symbol, so it is built through a file that renames that.
static const char *model_symbol(Arena *arena, const FuzzSubject *subject) {
  return subject->user ? arena_printf(arena, "lowering_%s", strchr(subject->user->label, '-') + 1)
                       : arena_printf(arena, "lowering%td", subject->entry - catalog_entries());
}

static void write_model(FILE *out, Arena *arena, const FuzzSubject *subject, uint32_t index) {
  const Lowering *model = subject->entry->model;
  const char *entry = model_symbol(arena, subject);
  ptrdiff_t variant = subject->variant - model->variants;
  fprintf(out,
          "extern const Lowering %s;\n"
          "#define VARIANT%u (&%s.variants[%td])\n"
          "static void aim%u(uint8_t *vector) {\n"
          "  if (VARIANT%u->aim) VARIANT%u->aim(VARIANT%u, vector);\n"
          "}\n"
          "static bool differs%u(const uint8_t *vector) {\n"
          "  uint8_t expected[LOWERING_MAX_BYTES], actual[LOWERING_MAX_BYTES];\n"
          "  return lowering_differs(VARIANT%u, %s.%s[%td].lowered, vector, expected, actual);\n"
          "}\n",
          entry, index, entry, variant, index, index, index, index, index, index, entry,
          subject->mistake ? "mistakes" : "variants",
          subject->mistake ? subject->mistake - model->mistakes : variant);
}

// Generated C has no branches, and so shows a fuzzer no progress. This adds one for each
// comparison.
static void write_case(FILE *out, Arena *arena, const FuzzSubject *subject, uint32_t index) {
  const Graph *g = subject->difference->graph;
  Terms roots = {0};
  PUSH(arena, roots, subject->difference->mismatch);
  EACH (t, subject->layout.cone) {
    CoreOp op = term_op(g, *t);
    bool is_test = (op >= T_EQ && op <= T_SLT) || (op >= T_FISNAN && op <= T_FLT) ||
                   ((op == T_AND || op == T_OR) && term_width(g, *t) == 1);
    if (is_test && roots.count <= MAX_WATCHED_TESTS)
      PUSH(arena, roots, *t);
  }
  generate_function(out, arena_printf(arena, "terms%u", index), g, &subject->layout, roots.items,
                    roots.count);
  fprintf(out,
          "static bool differs%u(const uint8_t *vector) {\n"
          "  uint64_t row[%u] = {0}, results[%u];\n"
          "  volatile uint32_t sink;\n",
          index, subject->layout.limbs, roots.count);
  uint32_t offset = 0;
  EACH (slot, subject->layout.slots) {
    fprintf(out, "  memcpy(row + %u, vector + %u, %u);\n", slot->limb, offset,
            (slot->width + 7) / 8);
    offset += (slot->width + 7) / 8;
  }
  fprintf(out, "  memcpy(row + %d, vector + %u, 8);\n  terms%u(row, results);\n", SEED_LIMB, offset,
          index);
  for (uint32_t i = 1; i < roots.count; i++)
    fprintf(out, "  if (results[%u]) sink = %u;\n", i, i);
  fputs("  return results[0];\n}\n", out);
}

static void write_table(FILE *out, FuzzSubject *const *subjects, uint32_t count) {
  fputs("const TargetSubject target_subjects[] = {\n", out);
  for (uint32_t i = 0; i < count; i++) {
    const FuzzSubject *subject = subjects[i];
    fprintf(out, "  {%u, (const Element[]){", subject->size);
    EACH (element, subject->elements)
      fprintf(out, "{%u, %u},", element->bytes, element->float_odds);
    fprintf(out, "}, differs%u", i);
    if (subject->variant)
      fprintf(out, ", aim%u", i);
    fputs("},\n", out);
  }
  fputs("};\n", out);
}

static const char *write_lines(Arena *arena, FuzzSubject *const *subjects, uint32_t count,
                               const char *folder) {
  Source source;
  source_open(&source);
  fprintf(source.out, "#include <stddef.h>\nconst size_t target_subject_count = %u;\n", count);
  fputs("const char *const target_lines[] = {\n", source.out);
  for (uint32_t i = 0; i < count; i++)
    fprintf(source.out, "  \"" FUZZ_HEADER "%s\\n\",\n", subjects[i]->label);
  fputs("};\n", source.out);
  return source_save(arena, &source, folder, "lines.c");
}

static const char *write_subjects(Arena *arena, FuzzSubject *const *subjects, uint32_t count,
                                  const char *folder) {
  Source source;
  source_open(&source);
  generate_prelude(source.out);
  const char *error = source_save(arena, &source, folder, "model/term/primitives_random.h");
  if (error)
    return error;
  source_open(&source);
  fputs("#include \"harness/fuzz/runtime/target.h\"\n"
        "#include \"lowerings/lowering.h\"\n"
        "#include \"model/term/primitives_random.h\"\n",
        source.out);
  for (uint32_t i = 0; i < count; i++)
    if (subjects[i]->entry)
      write_model(source.out, arena, subjects[i], i);
    else
      write_case(source.out, arena, subjects[i], i);
  write_table(source.out, subjects, count);
  return source_save(arena, &source, folder, "subjects.c");
}

static const char *add_model(Arena *arena, FuzzBuild *build, const FuzzSubject *subject) {
  const char *symbol = model_symbol(arena, subject), *name = arena_printf(arena, "%s.c", symbol);
  strings_add(arena, &build->sources, name);
  build->sanitize = true; // generated C alone has nothing for a sanitizer to find
  if (subject->user)
    return user_model_include(arena, subject->user->path, build->folder, name, symbol);
  const char *text = arena_printf(arena, "#define lowering %s\n#include \"lowerings/%s/model.c\"\n",
                                  symbol, subject->entry->name);
  return engine_write(arena, arena_printf(arena, "%s/%s", build->folder, name), text, strlen(text));
}

const char *subjects_build(Arena *arena, FuzzSubject *const *subjects, uint32_t count,
                           Engine engine, const char *folder, FuzzTarget *target) {
  FuzzBuild build = {.engine = engine,
                     .folder = folder,
                     .sources =
                         WORDS(arena, "harness/fuzz/runtime/target.c", "subjects.c", "lines.c")};
  if (engine == ENGINE_AFL)
    build.mutator = WORDS(arena, "harness/fuzz/runtime/many_vectors.c", "lines.c");
  const char *error = engine_write_files(arena, folder, catalog_files());
  if (!error)
    error = write_subjects(arena, subjects, count, folder);
  if (!error)
    error = write_lines(arena, subjects, count, folder);
  for (uint32_t i = 0; i < count && !error; i++)
    if (subjects[i]->entry)
      error = add_model(arena, &build, subjects[i]);
  return error ?: engine_build(arena, &build, target) ?: engine_try(arena, target);
}
