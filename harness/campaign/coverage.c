#include "harness/campaign/coverage.h"

#include "harness/campaign/ir/pipeline.h"
#include "harness/run/compile.h"

#include <glib.h>

uint64_t type_class(Type type) {
  bool odd = type.bits & (type.bits - 1);
  uint64_t size = odd ? 16U + (type.bits > 32) + (type.bits > 64) : g_bit_storage(type.bits);
  return (uint64_t)type.floating << 8 | size << 2 | (type.lanes != 0) << 1 | type.pointer;
}

static uint64_t operand_class(const Function *function, const Operand *operand) {
  return operand->kind == OPERAND_VIRTUAL
             ? type_class(function->registers.items[operand->index].type)
             : 0;
}

static void add_instruction(GHashTable *set, Arena *arena, const Function *function,
                            const Instruction *instruction, const char **definers) {
  uint64_t type = instruction->defs.count ? operand_class(function, instruction->defs.items) : 0;
  Features found = {0};
  PUSH(arena, found, hash_text(type << 32 | instruction->flags, instruction->opcode));
  EACH (use, instruction->uses) {
    const char *neighbour = use->kind == OPERAND_VIRTUAL     ? definers[use->index]
                            : use->kind == OPERAND_PREDICATE ? use->text
                            : use->kind == OPERAND_SYMBOL    ? use->text
                                                             : NULL;
    if (neighbour)
      PUSH(arena, found,
           hash_text(hash_text(operand_class(function, use), instruction->opcode), neighbour));
  }
  EACH (feature, found)
    g_hash_table_add(set, feature);
  EACH (def, instruction->defs)
    if (def->kind == OPERAND_VIRTUAL)
      definers[def->index] = instruction->opcode;
}

static GHashTable *function_features(Arena *arena, const Function *function) {
  GHashTable *set = g_hash_table_new(g_int64_hash, g_int64_equal);
  const char **definers = NEW(arena, const char *, function->registers.count);
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      add_instruction(set, arena, function, instruction, definers);
  return set;
}

static void add_difference(Arena *arena, Features *features, uint64_t salt, GHashTable *set,
                           GHashTable *other) {
  GHashTableIter walk;
  g_hash_table_iter_init(&walk, set);
  for (void *feature; g_hash_table_iter_next(&walk, &feature, NULL);)
    if (!g_hash_table_contains(other, feature))
      PUSH(arena, *features, *(uint64_t *)feature ^ salt);
}

Features coverage_features(Arena *arena, uint64_t salt, const Function *before,
                           const Function *after) {
  g_autoptr(GHashTable) old = function_features(arena, before);
  g_autoptr(GHashTable) emitted = function_features(arena, after);
  Features features = {0};
  add_difference(arena, &features, salt, emitted, old);
  add_difference(arena, &features, ~salt, old, emitted);
  return features;
}

Features coverage_of_code(Arena *arena, uint64_t salt, const Function *code) {
  Features features = {0};
  uint64_t previous = 0;
  EACH (block, code->blocks)
    EACH (instruction, block->instructions) {
      uint64_t own = hash_text(salt, instruction->opcode);
      PUSH(arena, features, own);
      PUSH(arena, features, hash_text(previous, instruction->opcode));
      previous = own;
    }
  return features;
}

Features coverage_of_compiler(Arena *arena, const CampaignOptions *options, const char *flags,
                              const char *module) {
  Coverage places =
      compile_coverage(arena, &(Compilation){.compiler = options->compiler,
                                             .flags = words_between_spaces(arena, flags),
                                             .text = module,
                                             .seconds = options->compile_seconds,
                                             .megabytes = options->compile_megabytes});
  Features features = {0};
  EACH (place, places)
    PUSH(arena, features, hash_text(place->offset << 16, place->program));
  return features;
}
