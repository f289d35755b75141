// Labels and instructions. llvm-mc follows each instruction with comments that give its bytes, its
// opcode and one operand a line.
#include "harness/read/assembly/reader.h"
#include "harness/read/text.h"

#include <stdlib.h>

static const char *source_text(const Reader *reader) {
  return reader->line ? reader->source->lines.items[reader->line - 1].text : "";
}

static void add_block(Reader *reader, Symbol *label) {
  Function *function = reader->function;
  label->function = (int32_t)(function - reader->module->functions.items);
  label->block = (int32_t)function->blocks.count;
  PUSH(reader->arena, function->blocks, (Block){.name = label->name});
}

static void add_instruction(Reader *reader, Instruction instruction) {
  instruction.offset = reader->offset;
  instruction.line = reader->line;
  instruction.text = instruction.text ?: source_text(reader);
  reader->offset += instruction.size;
  Block *block = &reader->function->blocks.items[reader->function->blocks.count - 1];
  PUSH(reader->arena, block->instructions, instruction);
}

void reader_end_function(Reader *reader) {
  if (!reader->function)
    return;
  if (reader_in_function(reader))
    reader_end_data(reader);
  g_autoptr(GString) text = g_string_new(NULL);
  uint32_t last = reader->line ? reader->line : reader->source->lines.count + 1;
  for (uint32_t line = MAX(reader->function->line, 1); line < last; line++)
    g_string_append_printf(text, "%s\n", reader->source->lines.items[line - 1].text);
  reader->function->text = arena_strdup(reader->arena, text->str);
  reader->function = NULL;
}

static void start_function(Reader *reader, Symbol *label) {
  Module *module = reader->module;
  reader_end_function(reader);
  reader_end_data(reader);
  Function function = {.name = reader_ir_name(reader, label->name),
                       .path = module->path,
                       .line = reader->line,
                       .is_assembly = true,
                       .big_endian = reader->big_endian};
  if (!reader->section.code)
    function.unsupported = "a function in a section that cannot be executed";
  if (reader->source->features)
    PUSH(reader->arena, function.properties, (Property){"file-features", reader->source->features});
  EACH (property, reader->coming)
    PUSH(reader->arena, function.properties, *property);
  reader->coming = (Properties){0};
  PUSH(reader->arena, module->functions, function);
  reader->function = &module->functions.items[module->functions.count - 1];
  reader->function_label = label->name;
  reader->function_section = reader->section.name;
  reader->described = NULL;
  reader->offset = 0;
  add_block(reader, label);
  Global *global = reader_global(reader, label);
  global->is_function = global->constant = true;
  global->align = position_alignment(reader->position);
  reader->position = (Position){0};
}

static bool starts_function(const Reader *reader, const Symbol *label) {
  bool temporary = reader_is_temporary(reader, label->name);
  if (label->is_function)
    return true;
  if (label->is_object || (temporary && !(reader->mach_o && label->name[1] == '_')))
    return false;
  if (reader->ir_functions &&
      g_hash_table_contains(reader->ir_functions, reader_ir_name(reader, label->name)) &&
      (!reader->mach_o || temporary || *label->name == '_'))
    return true;
  return reader->section.code && (!reader_in_function(reader) || label->is_global ||
                                  (reader->mach_o && *label->name == '_'));
}

// llc puts .Lf$local right after f, for the references that no other module may intercept.
static bool is_local_name(const Reader *reader, const char *name) {
  return reader_in_function(reader) && !reader->offset && g_str_has_suffix(name, "$local");
}

void reader_label(Reader *reader, const char *name) {
  if (reader->section.ignored)
    return;
  Symbol *label = reader_symbol(reader, name);
  label->is_label = true;
  if (is_local_name(reader, name)) {
    Global *global = reader_global(reader, label);
    global->alias = reader->function_label;
    global->is_function = global->constant = true;
    return;
  }
  if (starts_function(reader, label)) {
    start_function(reader, label);
    return;
  }
  if (reader_in_function(reader))
    add_block(reader, label);
  // For `.`, llvm-mc makes a label, which does not end the data that it lies in.
  bool is_here = reader_is_temporary(reader, name) && starts_with(strchr(name, 'L') ?: "", "Ltmp");
  if (reader->data && is_here && !reader_in_function(reader)) {
    int64_t offset = (int64_t)reader_global(reader, reader->data)->size;
    Global *global = reader_global(reader, label);
    global->alias = reader->data->name;
    global->alias_offset = offset;
    return;
  }
  if (reader->data)
    reader_end_data(reader);
  PUSH(reader->arena, reader->labels, label);
}

void reader_island(Reader *reader, const char *label, uint64_t size) {
  Block *block = &reader->function->blocks.items[reader->function->blocks.count - 1];
  Instruction *last =
      block->instructions.count ? &block->instructions.items[block->instructions.count - 1] : NULL;
  if (label && last && !strcmp(last->opcode, ".data")) {
    last->size += size;
    reader->offset += size;
    return;
  }
  Instruction island = {.opcode = ".data", .size = size};
  if (label)
    PUSH(reader->arena, island.uses, (Operand){.kind = OPERAND_GLOBAL, .text = label});
  add_instruction(reader, island);
}

static bool read_symbolic(Reader *reader, const char *text, Operand *operand) {
  Expression value;
  if (!assembly_expression(reader, text, &value) || (value.shift && value.shift != 32))
    return false;
  *operand = (Operand){.kind = value.symbol ? OPERAND_GLOBAL : OPERAND_IMMEDIATE,
                       .text = value.symbol,
                       .minus = value.minus,
                       .immediate = value.addend,
                       .target_flags = value.shift ? "hi32" : value.relocation};
  return true;
}

static const char *register_name(Arena *arena, const char *name) {
  char *spelled = arena_printf(arena, "$%s", *name ? name : "noreg");
  for (char *c = spelled; *c; c++)
    *c = g_ascii_tolower(*c);
  return spelled;
}

// `start` is at Reg:W0>, and the last operand has a second > to close the instruction.
static Operand read_operand(Reader *reader, const char *start) {
  const char *end = strchrnul(start, '\n');
  while (end > start && end[-1] == '>')
    end--;
  const char *text = arena_strndup(reader->arena, start, end - start);
  Operand operand = {.kind = OPERAND_OTHER, .text = text};
  if (starts_with(text, "Reg:"))
    return (Operand){.kind = OPERAND_PHYSICAL, .text = register_name(reader->arena, text + 4)};
  if (starts_with(text, "Imm:"))
    return (Operand){.kind = OPERAND_IMMEDIATE, .immediate = strtoll(text + 4, NULL, 10)};
  if (!starts_with(text, "Expr:") || !read_symbolic(reader, text + 5, &operand))
    reader_fail(reader, "the operand %s", strchr(text, ':') ? strchr(text, ':') + 1 : text);
  return operand;
}

// A prefix on the line of its instruction shows in neither the opcode nor the operands. It becomes
// the instruction that it would be on a line of its own. Returns the number of prefixes.
static uint32_t add_prefixes(Reader *reader, const char *statement, const char *opcode) {
  static const char *const prefixes[][2] = {{"lock\t", "LOCK_PREFIX"},
                                            {"rep\t", "REP_PREFIX"},
                                            {"repne\t", "REPNE_PREFIX"},
                                            {"addr32\t", "ADDR32_PREFIX"},
                                            {"notrack\t", "DS_PREFIX"}};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(skip_blanks(statement), prefixes[i][0]) &&
        strcmp(opcode, prefixes[i][1]) != 0) {
      const char *text = arena_strndup(reader->arena, prefixes[i][0], strlen(prefixes[i][0]) - 1);
      add_instruction(reader, (Instruction){.opcode = prefixes[i][1], .size = 1, .text = text});
      return 1 + add_prefixes(reader, strchr(skip_blanks(statement), '\t'), opcode);
    }
  return 0;
}

static const char *find(const char *start, const char *end, const char *mark) {
  const char *found = memmem(start, end - start, mark, strlen(mark));
  return found ? found + strlen(mark) : NULL;
}

void reader_instruction(Reader *reader, const char *statement, const char *end) {
  if (!reader_in_function(reader)) {
    reader_fail(reader, "code outside a function");
    // Its own function goes on in another section, if one is open.
    if (reader->function && !reader->function->unsupported)
      reader->function->unsupported = "the function lies in more than one section";
    start_function(reader, reader_symbol(reader, ""));
  }
  reader_end_data(reader);
  reader->position = (Position){0};
  const char *bytes = find(statement, end, " encoding: [");
  const char *opcode = find(strchrnul(statement, '\n'), end, " <MCInst #");
  opcode = skip_blanks(opcode + strspn(opcode, G_CSET_DIGITS));
  Instruction instruction = {.opcode =
                                 arena_strndup(reader->arena, opcode, strcspn(opcode, ">\n"))};
  for (const char *at = bytes; at && *at && *at != ']'; at++)
    instruction.size += at == bytes || *at == ',';
  for (const char *at = opcode; (at = find(at, end, " <MCOperand ")); at = strchrnul(at, '\n'))
    PUSH(reader->arena, instruction.uses, read_operand(reader, at));
  // AMDGPU's operands differ by opcode and processor, so its meanings read the canonical text,
  // and its opcode is the mnemonic without the suffix of the encoding.
  if (starts_with(reader->source->triple, "amdgcn")) {
    const char *text = skip_blanks(statement);
    instruction.text = g_strchomp(arena_strndup(reader->arena, text, strcspn(text, ";\n")));
    char *mnemonic = arena_strndup(reader->arena, text, strcspn(text, " \t\n"));
    static const char *const encodings[] = {"_sdwa", "_dpp", "_e32", "_e64"};
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
      if (g_str_has_suffix(mnemonic, encodings[i]))
        *strrchr(mnemonic, '_') = 0;
    instruction.opcode = mnemonic;
  }
  if (*skip_blanks(statement) == '.')
    reader_fail(reader, "an instruction given by its encoding: %s", source_text(reader));
  uint32_t prefixes = add_prefixes(reader, statement, instruction.opcode);
  instruction.size -= MIN(prefixes, instruction.size);
  add_instruction(reader, instruction);
}
