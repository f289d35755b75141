#include "model/isa/symbols.h"

#include "model/ops/ops.h"

static const Global *global_named(Globals globals, const char *name) {
  EACH (global, globals)
    if (!strcmp(global->name, name))
      return global;
  return NULL;
}

int64_t block_labelled(const Function *function, const char *label) {
  EACH (block, function->blocks)
    if (block->name && !strcmp(block->name, label))
      return block - function->blocks.items;
  return -1;
}

static uint32_t code_size(const Function *function) {
  for (uint32_t i = function->blocks.count; i--;) {
    const Block *block = &function->blocks.items[i];
    if (block->instructions.count) {
      const Instruction *last = &block->instructions.items[block->instructions.count - 1];
      return last->offset + last->size;
    }
  }
  return 0;
}

static uint32_t label_offset(const Function *function, uint32_t block) {
  for (; block < function->blocks.count; block++)
    if (function->blocks.items[block].instructions.count)
      return function->blocks.items[block].instructions.items[0].offset;
  return code_size(function);
}

static Term code_at(Processor *p, int64_t offset) { return t_add_const(p->g, p->code, offset); }

static const Area *area_of_data(const Processor *p, const Global *data) {
  EACH (area, p->areas)
    if (area->data == data)
      return area;
  return NULL;
}

static Term data_in_code(Processor *p, const Global *data, int64_t offset) {
  if (!area_of_data(p, data))
    area_add(p, (Area){.name = data->name,
                       .root = p->code,
                       .extent = {offset, offset + (int64_t)data->size},
                       .read_only = true,
                       .data = data});
  return code_at(p, offset);
}

Term label_address(Processor *p, uint32_t block) {
  const char *name = p->function->blocks.items[block].name;
  const Global *island = name ? global_named(p->function->globals, name) : NULL;
  uint32_t offset = label_offset(p->function, block);
  return island && island->size ? data_in_code(p, island, offset) : code_at(p, offset);
}

static bool is_mach_o(const Processor *p) {
  const char *triple = p->m->setting->triple ? p->m->setting->triple : "";
  return strstr(triple, "apple") || strstr(triple, "darwin") || strstr(triple, "macho") ||
         strstr(triple, "-ios") || strstr(triple, "macos");
}

// The name without the prefix that the object format gives to every symbol, or to a private one.
static const char *name_in_ir(Processor *p, const char *name) {
  static const char local[] = "$local";
  Globals known = p->source ? p->source->globals : (Globals){0};
  if (p->function->is_mir)
    return name;
  // A name that starts with the byte 1 gets no prefix.
  EACH (global, known)
    if (*global->name == 1 && !strcmp(global->name + 1, name))
      return global->name;
  if (is_mach_o(p)) {
    bool is_private = (*name == 'l' || *name == 'L') && name[1] == '_';
    return name + (is_private ? 2 : *name == '_');
  }
  size_t length = strlen(name), suffix = sizeof local - 1;
  if (!starts_with(name, ".L") || global_named(known, name))
    return name;
  if (length > suffix + 2 && !strcmp(name + length - suffix, local))
    return arena_strndup(p->g->arena, name + 2, length - suffix - 2);
  return global_named(known, name + 2) ? name + 2 : name;
}

Term ir_symbol(Processor *p, const char *name) {
  const Global *global = p->source ? global_named(p->source->globals, name) : NULL;
  uint32_t space = global ? global->address_space : 0;
  Operand operands[] = {{.kind = OPERAND_PHYSICAL}, {.kind = OPERAND_GLOBAL, .text = name}};
  Instruction reference = {"G_GLOBAL_VALUE", .defs = {operands, 1, 1},
                           .uses = {operands + 1, 1, 1}};
  Value address = {.type = {space_width(p, space), .address_space = space, .pointer = true}};
  if (!p->m->failure)
    operation_apply(p->m, operation_find(reference.opcode, NULL), &reference, &(Value){.count = 0},
                    &address);
  return p->m->failure ? t_zero(p->g, address.type.bits) : address.at[0].bits;
}

static bool is_jump_table(const Processor *p, const Global *data) {
  EACH (fixup, data->fixups)
    if (block_labelled(p->function, fixup->symbol) >= 0)
      return true;
  return false;
}

// A jump table holds distances between itself and the code, so it gets a place after the code.
static Term own_data(Processor *p, const Global *data) {
  enum { TABLE_ALIGN = 64 };
  const Area *known = area_of_data(p, data);
  if (known)
    return t_add_const(p->g, known->root, known->extent.low);
  if (is_jump_table(p, data)) {
    int64_t end = code_size(p->function);
    EACH (area, p->areas)
      if (area->root == p->code && area->extent.high > end)
        end = area->extent.high;
    processor_given_aligned(p, p->code, data->align < TABLE_ALIGN ? data->align : TABLE_ALIGN);
    return data_in_code(p, data, (end / TABLE_ALIGN + 2) * TABLE_ALIGN);
  }
  Term root = machine_input(p->m, arena_printf(p->g->arena, "&%s", data->name), p->address_width);
  processor_given_aligned(p, root, data->align);
  area_add(p, (Area){.name = data->name,
                     .root = root,
                     .extent = {0, (int64_t)data->size},
                     .read_only = true,
                     .data = data});
  return root;
}

Term merged_globals(Processor *p, const char *name) {
  if (!p->source || global_named(p->source->globals, name_in_ir(p, name)))
    return 0;
  EACH (part, p->function->globals) {
    const Global *own = part->alias && !strcmp(part->alias, name)
                            ? global_named(p->source->globals, name_in_ir(p, part->name))
                            : NULL;
    if (own)
      return machine_input(p->m, arena_printf(p->g->arena, "&%s", name),
                           space_width(p, own->address_space));
  }
  return 0;
}

Term symbol_term(Processor *p, const char *name) {
  const char *plain = name_in_ir(p, name);
  if (p->source && global_named(p->source->globals, plain))
    return ir_symbol(p, plain);
  int64_t block = block_labelled(p->function, name);
  if (block >= 0 && strcmp(plain, p->function->name) != 0)
    return label_address(p, (uint32_t)block);
  Term merged = merged_globals(p, name);
  if (merged)
    return merged;
  const Global *data = global_named(p->function->globals, name);
  // Before LLVM 17, RISC-V's small pool constants lie in a section that can be written.
  if (data && (data->constant || starts_with(name, ".LCPI")) && data->defined && !data->alias &&
      !data->is_function)
    return own_data(p, data);
  if (has_word("__stack_chk_guard __security_cookie __guard_local", plain))
    return constant_word(p, plain, machine_input(p->m, "&canary", p->address_width));
  // On Mach-O, globals that are merged lose their names.
  if (data && data->size && !data->is_function)
    machine_doubt(p->m, t_bool(p->g, true), "data that the IR does not name");
  return ir_symbol(p, plain);
}

const char *symbol_at(const Processor *p, Term address) {
  if (term_op(p->g, address) != T_LEAF)
    return NULL;
  const char *name = p->g->leaves.items[term_node(p->g, address).aux].name;
  return *name == '@' ? name + 1 : NULL;
}

const Global *symbol_emitted(Processor *p, const char *ir_name) {
  EACH (data, p->function->globals)
    if (!strcmp(name_in_ir(p, data->name), ir_name))
      return data;
  return NULL;
}

bool symbol_is_used(const Processor *p, const char *name) {
  EACH (block, p->function->blocks)
    EACH (instruction, block->instructions)
      EACH (operand, instruction->uses)
        if (operand->kind == OPERAND_GLOBAL && !strcmp(operand->text, name))
          return true;
  return false;
}

bool symbol_is_variable(Processor *p, const char *name) {
  const Global *global = p->source ? global_named(p->source->globals, name_in_ir(p, name)) : NULL;
  return global && !global->is_function && !global->alias;
}

void symbol_expect_kind(Processor *p, const char *name, bool thread_local) {
  const Global *global = p->source ? global_named(p->source->globals, name_in_ir(p, name)) : NULL;
  if (global && global->thread_local != thread_local)
    processor_demand(p, t_bool(p->g, false),
                     arena_printf(p->g->arena, "a relocation that takes @%s for %s", global->name,
                                  thread_local ? "thread-local" : "shared by all threads"));
}

const Global *symbol_definition(Processor *p, const char *ir_name, int64_t *offset) {
  enum { MAX_ALIASES = 16 };
  const Global *data = symbol_emitted(p, ir_name);
  *offset = 0;
  for (int i = 0; data && data->alias; i++) {
    *offset += data->alias_offset;
    data = i < MAX_ALIASES ? global_named(p->function->globals, data->alias) : NULL;
  }
  return data;
}

static Term fixup_value(Processor *p, const Fixup *fixup, bool from_ir) {
  Graph *g = p->g;
  Term (*address)(Processor *, const char *) = from_ir ? ir_symbol : symbol_term;
  if (fixup->relocation && *fixup->relocation)
    machine_fail(p->m, "data with the relocation %s", fixup->relocation);
  Term value = t_add_const(g, address(p, fixup->symbol), fixup->addend);
  uint32_t width = term_width(g, value);
  if (fixup->minus)
    value = t_sub(g, value, t_zext(g, address(p, fixup->minus), width));
  value = t_binary(g, T_ASHR, value, t_const(g, width, fixup->shift));
  return (fixup->minus ? t_sext : t_zext)(g, value, 8 * fixup->size);
}

Term data_read(Processor *p, const Global *data, bool from_ir, uint64_t offset, uint32_t size) {
  Term value = 0;
  for (uint64_t at = offset, end = offset + size; at < end;) {
    Term part = t_const(p->g, 8, data->bytes && at < data->size ? data->bytes[at] : 0);
    EACH (fixup, data->fixups) {
      if (at < fixup->offset || at - fixup->offset >= fixup->size)
        continue;
      uint64_t stop = fixup->offset + fixup->size < end ? fixup->offset + fixup->size : end;
      part = bytes_within(p->g, p->big_endian, fixup_value(p, fixup, from_ir), at - fixup->offset,
                          (uint32_t)(stop - at));
    }
    value = bytes_joined(p->g, p->big_endian, value, part);
    at += term_width(p->g, part) / 8 + !!p->g->fault;
  }
  return value;
}
