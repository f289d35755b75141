#include "harness/cases/identity.h"

#include "harness/run/flags.h"
#include "harness/run/index.h"

typedef struct {
  GChecksum *sum;
  GHashTable *functions; // of the output, by name
  GHashTable *seen;      // the symbols that are in the hash, or in `waiting`
  GPtrArray *waiting;
} Hasher;

static void add_number(Hasher *hasher, uint64_t number) {
  g_checksum_update(hasher->sum, (const guchar *)&number, sizeof number);
}

static void add_bytes(Hasher *hasher, const void *bytes, size_t size) {
  add_number(hasher, bytes ? size + 1 : 0);
  if (bytes)
    g_checksum_update(hasher->sum, bytes, (gssize)size);
}

static void add_text(Hasher *hasher, const char *text) {
  add_bytes(hasher, text, text ? strlen(text) : 0);
}

static void add_symbol(Hasher *hasher, const char *name) {
  add_text(hasher, name);
  if (name && g_hash_table_add(hasher->seen, (char *)name))
    g_ptr_array_add(hasher->waiting, (char *)name);
}

// The text alone would not do: a directive further up may give it another meaning.
static void add_code(Hasher *hasher, const Function *function) {
  add_text(hasher, function->text);
  add_text(hasher, function->unsupported);
  add_text(hasher, function->malformed.message);
  EACH (property, function->properties) {
    add_text(hasher, property->key);
    add_text(hasher, property->value);
  }
  EACH (fact, function->facts) {
    add_text(hasher, fact->kind);
    add_text(hasher, fact->text);
    add_text(hasher, fact->symbol);
  }
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      add_text(hasher, instruction->opcode);
      add_number(hasher, instruction->offset);
      EACH (operand, instruction->uses) {
        add_number(hasher, operand->immediate);
        (operand->kind == OPERAND_GLOBAL ? add_symbol : add_text)(hasher, operand->text);
        add_symbol(hasher, operand->minus);
      }
    }
}

static void add_global(Hasher *hasher, const Global *global) {
  const uint64_t numbers[] = {global->size,         global->align,       global->is_function,
                              global->constant,     global->is_internal, global->defined,
                              global->thread_local, global->may_be_null, global->alias_offset};
  add_bytes(hasher, numbers, sizeof numbers);
  add_bytes(hasher, global->bytes, global->size);
  add_symbol(hasher, global->alias);
  EACH (fixup, global->fixups) {
    const uint64_t place[] = {fixup->offset, fixup->size, fixup->shift, fixup->addend};
    add_bytes(hasher, place, sizeof place);
    add_text(hasher, fixup->relocation);
    add_symbol(hasher, fixup->symbol);
    add_symbol(hasher, fixup->minus);
  }
}

// The function, and the data and the other functions that it can reach.
static void add_reach(Hasher *hasher, const Function *after) {
  add_code(hasher, after);
  g_hash_table_add(hasher->seen, (char *)after->name);
  for (guint i = 0; i < hasher->waiting->len; i++) {
    const char *name = hasher->waiting->pdata[i];
    const Global *global = function_global(after, name);
    const Function *callee = g_hash_table_lookup(hasher->functions, name);
    add_number(hasher, (global != NULL) + 2 * (callee != NULL));
    if (global)
      add_global(hasher, global);
    if (callee)
      add_text(hasher, callee->text);
  }
}

static void add_setting(Arena *arena, Hasher *hasher, const CheckOptions *options) {
  add_text(hasher, options->triple);
  add_text(hasher, options->cpu);
  add_text(hasher, options->features);
  add_number(hasher, options->release);
  Strings flags = flags_of_meaning(arena, options->flags);
  EACH (flag, flags)
    add_text(hasher, *flag);
}

void cases_identify(Arena *arena, Cases cases, const char *input, const Module *output) {
  g_autofree char *source = g_compute_checksum_for_string(G_CHECKSUM_SHA256, input, -1);
  g_autoptr(GHashTable) functions = functions_by_name(output);
  EACH (item, cases) {
    if (item->settled || item->after != g_hash_table_lookup(functions, item->function))
      continue;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    Hasher hasher = {sum, functions, seen, waiting};
    add_text(&hasher, source);
    add_text(&hasher, item->function);
    add_setting(arena, &hasher, &item->options);
    add_reach(&hasher, item->after);
    item->identity = arena_strdup(arena, g_checksum_get_string(sum));
  }
}
