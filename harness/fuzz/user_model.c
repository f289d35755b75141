#include "harness/fuzz/user_model.h"

#include "harness/fuzz/engine.h"
#include "harness/run/cleanup.h"
#include "harness/run/process.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_NAME = 64, RUN_SECONDS = 20, RUN_MEGABYTES = 2048 };

const char *user_model_path(Arena *arena, const char *operand) {
  g_autofree char *inner = g_build_filename(operand, "model.c", NULL);
  if (g_file_test(inner, G_FILE_TEST_IS_REGULAR))
    return arena_strdup(arena, inner);
  return g_str_has_suffix(operand, ".c") && !g_file_test(operand, G_FILE_TEST_IS_DIR) ? operand
                                                                                      : NULL;
}

// The model's folder is reached through a link, so its own includes work whatever its path holds.
const char *user_model_include(Arena *arena, const char *path, const char *folder, const char *file,
                               const char *symbol) {
  static const char header[] = "#include \"lowerings/lowering.h\"\n";
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  g_autofree char *home = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
  if (access(whole, R_OK))
    return arena_printf(arena, "cannot read the file: %s", g_strerror(errno));
  if (strpbrk(name, "\"\\\n\r"))
    return "C cannot include a file whose name has a quote, a backslash or a line break";
  const char *text =
      arena_printf(arena, "#define lowering %s\n#include \"%s/%s\"\n", symbol, symbol, name);
  const char *error =
      engine_write(arena, arena_printf(arena, "%s/%s", folder, file), text, strlen(text))
          ?: engine_write(arena, arena_printf(arena, "%s/lowproof/lowering.h", folder), header,
                          strlen(header));
  if (!error && symlink(home, arena_printf(arena, "%s/%s", folder, symbol)) && errno != EEXIST)
    error = arena_printf(arena, "cannot make a link in %s: %s", folder, g_strerror(errno));
  return error;
}

static ProcessResult inspect(Arena *arena, const char *inspector, Strings arguments) {
  Process process = {.words = WORDS(arena, inspector),
                     .cpu_seconds = RUN_SECONDS,
                     .seconds = RUN_SECONDS,
                     .memory = (uint64_t)RUN_MEGABYTES << 20};
  words_append(arena, &process.words, arguments);
  return process_run(arena, &process);
}

typedef struct {
  Arena *arena;
  LIST(LoweringVariant) variants;
  LIST(LoweringMistake) mistakes;
} Tables;

static const char *add_field(Tables *tables, char **row) {
  LoweringVariant *variant = &tables->variants.items[tables->variants.count - 1];
  LoweringField *fields = strcmp(row[0], "input") ? variant->outputs : variant->inputs,
                *field = fields;
  while (field->name)
    field++;
  if (field == fields + LOWERING_MAX_FIELDS - 1)
    return arena_printf(tables->arena, "%s has more than %d %ss", variant->name,
                        LOWERING_MAX_FIELDS - 1, row[0]);
  *field = (LoweringField){arena_strdup(tables->arena, row[1]), strtoul(row[2], NULL, 10),
                           strtoul(row[3], NULL, 10), *row[4] == '1'};
  bool sized = field->bytes == 2 || field->bytes == 4 || field->bytes == 8 ||
               (field->bytes == 1 && !field->is_float);
  if (!sized || !field->count)
    return arena_printf(tables->arena,
                        "%s of %s must be one or more elements of 1, 2, 4 or 8 bytes", field->name,
                        variant->name);
  if (field->count > LOWERING_MAX_BYTES || lowering_size(fields) > LOWERING_MAX_BYTES)
    return arena_printf(tables->arena, "the %ss of %s are past the limit of %d bytes", row[0],
                        variant->name, LOWERING_MAX_BYTES);
  return NULL;
}

// A name ends up in generated C, and in the first line of each input.
static const char *add_row(Tables *tables, char **row) {
  Arena *arena = tables->arena;
  guint count = g_strv_length(row);
  bool is_variant = count == 3 && !strcmp(row[0], "variant");
  if (count == 5 && tables->variants.count &&
      (!strcmp(row[0], "input") || !strcmp(row[0], "output")))
    return add_field(tables, row);
  if (!is_variant && (count != 4 || strcmp(row[0], "mistake") != 0))
    return count ? "a name in its tables holds a tab or a line break, or it prints as it starts"
                 : NULL;
  const char *name = arena_strdup(arena, row[1]);
  if (!*name || strlen(name) > LONGEST_NAME ||
      name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.+- ")])
    return arena_printf(arena, "the name '%s' must be 1 to %d letters, digits, blanks and _.+-",
                        name, LONGEST_NAME);
  if (*row[2] != '1')
    return arena_printf(arena, "the %s %s lacks %s", row[0], name,
                        is_variant ? "`reference` or `lowered`" : "`variant` or `lowered`");
  if (is_variant)
    PUSH(arena, tables->variants, {.name = name});
  else
    PUSH(arena, tables->mistakes, {.name = name, .variant = arena_strdup(arena, row[3])});
  return NULL;
}

static const char *check_tables(Arena *arena, const Lowering *model) {
  for (const LoweringVariant *variant = model->variants; variant->name; variant++) {
    if (!variant->inputs[0].name || !variant->outputs[0].name)
      return arena_printf(arena, "the variant %s needs an input and an output", variant->name);
    if (lowering_variant(model, variant->name) != variant)
      return arena_printf(arena, "two variants are named %s", variant->name);
  }
  for (const LoweringMistake *mistake = model->mistakes; mistake->name; mistake++)
    if (!lowering_variant(model, mistake->variant))
      return arena_printf(arena, "the mistake %s is of %s, which is no variant", mistake->name,
                          mistake->variant);
  return model->variants->name ? NULL : "the model has no variant";
}

static const char *read_tables(Arena *arena, const char *inspector, Lowering *model) {
  ProcessResult result = inspect(arena, inspector, (Strings){0});
  if (!process_succeeded(result))
    return result.ending == PROCESS_NOT_STARTED
               ? result.errors
               : "the model dies as it starts; does each table end in {0}?";
  Tables tables = {.arena = arena};
  const char *error = NULL;
  g_auto(GStrv) lines = g_strsplit(result.output, "\n", -1);
  for (char **line = lines; *line && !error; line++) {
    g_auto(GStrv) row = g_strsplit(*line, "\t", -1);
    error = add_row(&tables, row);
  }
  PUSH(arena, tables.variants, {0});
  PUSH(arena, tables.mistakes, {0});
  *model = (Lowering){"", tables.variants.items, tables.mistakes.items};
  return error ?: check_tables(arena, model);
}

// A model.c goes by its folder's name, and any other by its own.
static const char *name_of(Arena *arena, const char *whole) {
  g_autofree char *home = g_path_get_dirname(whole);
  g_autofree char *name = g_path_get_basename(g_str_has_suffix(whole, "/model.c") ? home : whole);
  return arena_strdup(arena, name);
}

const UserModel *user_model_load(Arena *arena, const char *path, const char **error) {
  const char *folder = scratch_new(arena, error);
  if (!folder)
    return NULL;
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
  Lowering *tables = NEW(arena, Lowering, 1);
  UserModel model = {{name_of(arena, whole), tables},
                     path,
                     arena_printf(arena, "model-%.12s", hash),
                     arena_printf(arena, "%s/inspect", folder)};
  *error = engine_write_files(arena, folder, catalog_files())
               ?: user_model_include(arena, path, folder, "user.c", "lowering")
               ?: engine_build_program(arena, folder, model.inspector, WORDS(arena, "user.c", "harness/fuzz/runtime/inspect.c"))
               ?: read_tables(arena, model.inspector, tables);
  return *error ? NULL : arena_copy(arena, &model, sizeof model);
}

static const char *read_hex(const char *digits, uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++, digits += 2)
    bytes[i] = g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
  return digits;
}

// The last input that it printed counts, even if a simpler one then killed it.
bool user_model_replay(Arena *arena, const UserModel *model, const LoweringVariant *variant,
                       const LoweringMistake *mistake, ModelTrial *trial) {
  static const char mark[] = "\ndiffers\t";
  const Lowering *tables = model->entry.model;
  size_t inputs = lowering_size(variant->inputs), outputs = lowering_size(variant->outputs);
  g_autoptr(GString) vector = g_string_new(NULL);
  for (size_t i = 0; i < inputs; i++)
    g_string_append_printf(vector, "%02x", trial->input[i]);
  Strings words =
      WORDS(arena, arena_printf(arena, "%td", variant - tables->variants),
            arena_printf(arena, "%td", mistake ? mistake - tables->mistakes : -1), vector->str);
  const char *digits = g_strrstr(inspect(arena, model->inspector, words).output, mark);
  if (!digits || strspn(digits += strlen(mark), "0123456789abcdef") != 2 * (inputs + 2 * outputs))
    return false;
  digits = read_hex(digits, trial->input, inputs);
  read_hex(read_hex(digits, trial->expected, outputs), trial->actual, outputs);
  return true;
}
