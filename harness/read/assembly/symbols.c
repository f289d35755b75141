// The symbols of an assembly file, and what the operands that name them refer to.
#include "harness/read/assembly/reader.h"

Symbol *reader_symbol(Reader *reader, const char *name) {
  Symbol *symbol = g_hash_table_lookup(reader->symbols, name);
  if (symbol)
    return symbol;
  symbol = NEW(reader->arena, Symbol, 1);
  *symbol = (Symbol){.name = name, .global = -1, .function = -1, .block = -1};
  g_hash_table_insert(reader->symbols, (char *)name, symbol);
  return symbol;
}

Global *reader_global(Reader *reader, Symbol *symbol) {
  if (symbol->global < 0) {
    symbol->global = (int32_t)reader->globals.count;
    PUSH(reader->arena, reader->globals, (Global){.name = symbol->name, .align = 1});
  }
  return &reader->globals.items[symbol->global];
}

bool reader_is_temporary(const Reader *reader, const char *name) {
  return reader->mach_o ? *name == 'L' || *name == 'l' : starts_with(name, ".L");
}

const char *reader_ir_name(const Reader *reader, const char *name) {
  const char *verbatim = arena_printf(reader->arena, "\1%s", name);
  if (reader->ir_functions && g_hash_table_contains(reader->ir_functions, verbatim))
    return verbatim;
  if (!reader->mach_o)
    return name + (starts_with(name, ".L") ? 2 : 0);
  size_t prefix = reader_is_temporary(reader, name);
  return name[prefix] == '_' ? name + prefix + 1 : name;
}

void reader_fail(Reader *reader, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vprintf(reader->arena, format, arguments);
  va_end(arguments);
  if (reader_in_function(reader) && !reader->data) {
    reader->function->unsupported = reader->function->unsupported ?: message;
    return;
  }
  if (reader->data)
    reader->data->fault = reader->data->fault ?: message;
  EACH (label, reader->labels)
    (*label)->fault = (*label)->fault ?: message;
}

static const char *fault_of(Reader *reader, const char *name) {
  return name ? reader_symbol(reader, name)->fault : NULL;
}

// Data that points to what was not understood is not understood either.
static void spread_faults(Reader *reader) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH (global, reader->globals) {
      Symbol *symbol = reader_symbol(reader, global->name);
      if (symbol->fault)
        continue;
      symbol->fault = fault_of(reader, global->alias);
      EACH (fixup, global->fixups)
        symbol->fault =
            symbol->fault ?: fault_of(reader, fixup->symbol) ?: fault_of(reader, fixup->minus);
      changed |= symbol->fault != NULL;
    }
  }
}

static bool is_ir_global(const Reader *reader, const Function *function, const char *name) {
  const Function *ir =
      reader->ir_functions ? g_hash_table_lookup(reader->ir_functions, function->name) : NULL;
  if (!ir)
    return false;
  name = reader_ir_name(reader, name);
  EACH (global, ir->globals) {
    const char *rest = starts_with(name, global->name) ? name + strlen(global->name) : "?";
    if (!*rest || !strcmp(rest, "$local"))
      return true;
  }
  return false;
}

// COFF names a constant after its value.
static bool is_made_by_compiler(const Reader *reader, const char *name) {
  return reader_is_temporary(reader, name) || starts_with(name, "__real@") ||
         starts_with(name, "__xmm@") || starts_with(name, "__ymm@") ||
         starts_with(name, "OUTLINED_FUNCTION_");
}

static const char *reference_fault(Reader *reader, int32_t number, const Symbol *symbol) {
  Arena *arena = reader->arena;
  const Function *functions = reader->module->functions.items;
  if (symbol->fault)
    return arena_printf(arena, "%s: %s", symbol->name, symbol->fault);
  if (symbol->function >= 0 && symbol->function != number && symbol->global < 0)
    return arena_printf(arena, "%s is a label in another function", symbol->name);
  if (symbol->function >= 0 && symbol->function != number && !symbol->block &&
      reader->ir_functions &&
      !g_hash_table_contains(reader->ir_functions, functions[symbol->function].name))
    return arena_printf(arena, "part of the code is in %s, which the compiler made", symbol->name);
  if (symbol->function < 0 && symbol->global < 0 && is_made_by_compiler(reader, symbol->name) &&
      !is_ir_global(reader, &functions[number], symbol->name))
    return arena_printf(arena, "the assembly does not show what %s holds", symbol->name);
  return NULL;
}

static void link_operand(Reader *reader, int32_t number, Operand *operand) {
  Function *function = &reader->module->functions.items[number];
  const Symbol *symbol = reader_symbol(reader, operand->text);
  if (!function->unsupported)
    function->unsupported = reference_fault(reader, number, symbol);
  if (!function->unsupported && operand->minus)
    function->unsupported = reference_fault(reader, number, reader_symbol(reader, operand->minus));
  if (symbol->function == number && symbol->global < 0) {
    operand->kind = OPERAND_BLOCK;
    operand->index = symbol->block;
  }
}

static const Global *data_of(const Reader *reader, const Symbol *symbol) {
  return symbol && symbol->global >= 0 ? &reader->globals.items[symbol->global] : NULL;
}

// .Lg and .Lg$local are taken for the IR's @g, so they must lie where the assembly's g does.
static void check_local_name(void *name, void *value, void *context) {
  Reader *reader = context;
  Symbol *local = value;
  if (reader->mach_o || !starts_with(name, ".L"))
    return;
  size_t suffix = g_str_has_suffix(name, "$local") ? strlen("$local") : 0;
  g_autofree char *plain = g_strndup(local->name + 2, strlen(name) - 2 - suffix);
  const Symbol *symbol = g_hash_table_lookup(reader->symbols, plain);
  const Global *own = data_of(reader, local), *other = data_of(reader, symbol);
  if (!symbol || !(symbol->is_label || (other && other->alias)) || !(own || local->is_label))
    return;
  if (!own || !own->alias ||
      strcmp(own->alias, other && other->alias ? other->alias : plain) != 0 ||
      own->alias_offset != (other ? other->alias_offset : 0))
    local->fault = arena_printf(reader->arena, "it does not lie where %s does", plain);
}

void reader_link(Reader *reader) {
  g_hash_table_foreach(reader->symbols, check_local_name, reader);
  spread_faults(reader);
  EACH (global, reader->globals) {
    const Symbol *symbol = reader_symbol(reader, global->name);
    global->may_be_null = symbol->is_weak && !symbol->is_label && !global->alias;
    global->defined &= !symbol->is_weak && !symbol->fault;
    global->size = symbol->fault ? 0 : global->size;
  }
  Module *module = reader->module;
  EACH (function, module->functions) {
    function->globals = reader->globals;
    EACH (block, function->blocks)
      EACH (instruction, block->instructions)
        EACH (operand, instruction->uses)
          if (operand->kind == OPERAND_GLOBAL)
            link_operand(reader, (int32_t)(function - module->functions.items), operand);
  }
}
