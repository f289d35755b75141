// Maps one function of LLVM IR. The text of each instruction comes from one printing of the whole
// module, since printing them one at a time takes quadratic time.
#include "harness/read/ir/builder.h"

static bool ends_function(Line line) { return !*line.start || *skip_blanks(line.start) == '}'; }

// Whether an instruction starts on this line, and not a label, a comment or a continuation.
static bool starts_instruction(Line line) {
  static const char *const continuations[] = {"to ", "catch ", "cleanup\n", "filter "};
  const char *text = skip_blanks(line.start);
  const char *name_end = text + strcspn(text, " \t:;\n");
  if (*name_end == ':' && !memchr(text, '"', name_end - text))
    return false;
  for (size_t i = 0; i < COUNT_OF(continuations); i++)
    if (starts_with(text, continuations[i]))
      return false;
  return *text == '%' || (g_ascii_islower(*text) && !(*text == 'i' && g_ascii_isdigit(text[1])));
}

static Line next_instruction(Line line) {
  do
    line = next_line(line);
  while (!ends_function(line) && !starts_instruction(line));
  return line;
}

static uint32_t count_instructions(Line *line) {
  uint32_t count = 0;
  while (!ends_function(*line = next_instruction(*line)))
    count++;
  return count;
}

// Values without a name are numbered as LLVM numbers them.
static const char *value_name(IrBuilder *builder, LLVMValueRef value, uint32_t *unnamed) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  if (!length)
    return arena_printf(builder->arena, "%%%u", (*unnamed)++);
  bool plain = !g_ascii_isdigit(*name) && !memchr(name, '#', length);
  return arena_printf(builder->arena, plain ? "%%%.*s" : "%%\"%.*s\"", (int)length, name);
}

static void declare_arguments(IrBuilder *builder, LLVMValueRef value, const Attributes *attributes,
                              uint32_t *unnamed) {
  uint32_t index = 0;
  for (LLVMValueRef argument = LLVMGetFirstParam(value); argument && !builder->refusal;
       argument = LLVMGetNextParam(argument), index++) {
    Attributes stated = attributes[index];
    Registers members = ir_new_registers(builder, ir_passed_type(builder, LLVMTypeOf(argument)),
                                         value_name(builder, argument, unnamed));
    EACH (member, members)
      PUSH(builder->arena, builder->function->arguments,
           (Argument){*member, stated.noundef, stated.inreg});
    if (!builder->refusal)
      members = ir_as_received(builder, LLVMTypeOf(argument), members);
    stated.noundef &= ir_attributes_restrict(&stated);
    ir_bind(builder, argument, ir_apply_attributes(builder, members, &stated));
  }
}

static void declare_blocks(IrBuilder *builder, LLVMValueRef value, uint32_t *unnamed) {
  Function *function = builder->function;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(value); block && !builder->refusal;
       block = LLVMGetNextBasicBlock(block)) {
    g_hash_table_insert(builder->blocks, block, GUINT_TO_POINTER(function->blocks.count));
    PUSH(builder->arena, function->blocks,
         (Block){.name = value_name(builder, LLVMBasicBlockAsValue(block), unnamed) + 1});
    for (LLVMValueRef item = LLVMGetFirstInstruction(block); item && !builder->refusal;
         item = LLVMGetNextInstruction(item)) {
      LLVMTypeRef type = LLVMTypeOf(item);
      bool named = LLVMGetTypeKind(type) != LLVMVoidTypeKind;
      ir_spend(builder, 1);
      builder->has_frame |= LLVMIsAAllocaInst(item) != NULL;
      ir_bind(builder, item,
              ir_new_registers(builder, type, named ? value_name(builder, item, unnamed) : NULL));
    }
  }
}

static void add_successors(IrBuilder *builder, LLVMValueRef terminator) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  unsigned count = LLVMIsAInvokeInst(terminator) ? 1 : LLVMGetNumSuccessors(terminator);
  for (unsigned i = 0; i < count; i++)
    if (g_hash_table_add(seen, LLVMGetSuccessor(terminator, i)))
      PUSH(builder->arena, builder->block->successors,
           ir_block(builder, LLVMGetSuccessor(terminator, i)).index);
}

// `source` follows the file's own lines if `in_step`, which fails where LLVM upgraded an old form.
static void map_blocks(IrBuilder *builder, LLVMValueRef value, Line printed, Line source,
                       bool in_step) {
  builder->block = builder->function->blocks.items;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(value); block && !builder->refusal;
       block = LLVMGetNextBasicBlock(block), builder->block++) {
    for (LLVMValueRef item = LLVMGetFirstInstruction(block); item && !builder->refusal;
         item = LLVMGetNextInstruction(item)) {
      printed = next_instruction(printed);
      source = in_step ? next_instruction(source) : source;
      const char *start = skip_blanks(printed.start);
      builder->text = arena_strndup(builder->arena, start, printed.end - start);
      builder->line = source.number;
      ir_instruction(builder, item);
    }
    add_successors(builder, LLVMGetBasicBlockTerminator(block));
  }
}

static void add_property(IrBuilder *builder, const char *key, const char *value) {
  if (*value)
    PUSH(builder->arena, builder->function->properties,
         (Property){key, arena_strdup(builder->arena, value)});
}

static void add_module_flags(IrBuilder *builder, LLVMModuleRef module) {
  static const char *const keys[] = {"target-abi", "float-abi", "stack-protector-guard",
                                     "stack-protector-guard-reg", "stack-protector-guard-symbol"};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, keys[i], strlen(keys[i]));
    unsigned length = 0;
    const char *text =
        flag ? LLVMGetMDString(LLVMMetadataAsValue(builder->context, flag), &length) : NULL;
    if (text)
      add_property(builder, keys[i], arena_strndup(builder->arena, text, length));
  }
}

static void add_properties(IrBuilder *builder, LLVMValueRef value) {
  outline_add_properties(builder->arena, builder->outline, builder->function);
  ir_spend(builder, builder->function->properties.count);
  set_mode_from_properties(builder->function);
  add_module_flags(builder, LLVMGetGlobalParent(value));
}

static void map_body(IrBuilder *builder, LLVMValueRef value, Line printed, Line source) {
  Arena *arena = builder->arena;
  Function *function = builder->function;
  Line printed_end = printed, source_end = source;
  bool in_step = count_instructions(&printed_end) == count_instructions(&source_end);
  function->text =
      arena_strndup(arena, printed.start, next_line(printed_end).start - printed.start);
  ir_module_facts(builder, LLVMGetGlobalParent(value));
  ir_file_facts(builder, OF_MODULE);
  const Attributes *attributes = ir_attributes(builder, value);
  ir_definition_facts(builder, value);
  ir_file_facts(builder, OF_FUNCTION);
  builder->result_attributes = attributes;
  builder->block = &builder->prologue;
  builder->text = "attribute of an argument";
  uint32_t unnamed = 0;
  function->signature = ir_signature(builder, value);
  builder->has_frame = function->signature.variadic;
  EACH (parameter, function->signature.parameters)
    builder->has_frame |= (parameter->passing & PASS_BYVAL) != 0;
  function->big_endian = LLVMByteOrder(builder->layout) == LLVMBigEndian;
  declare_arguments(builder, value, attributes + 1, &unnamed);
  declare_blocks(builder, value, &unnamed);
  map_blocks(builder, value, printed, source, in_step);
  if (builder->refusal)
    return;
  EACH (instruction, function->blocks.items->instructions)
    PUSH(arena, builder->prologue.instructions, *instruction);
  function->blocks.items->instructions = builder->prologue.instructions;
  add_properties(builder, value);
}

void ir_function(IrBuilder *builder, LLVMValueRef value, Line printed, Line source) {
  builder->function->name = ir_global_name(builder, value);
  builder->function->is_ir = true;
  builder->function->line = builder->line = source.number;
  builder->function_items = 0;
  builder->prologue = (Block){0};
  builder->values = g_hash_table_new(NULL, NULL);
  builder->blocks = g_hash_table_new(NULL, NULL);
  builder->slots = g_hash_table_new(NULL, NULL);
  builder->reached = g_hash_table_new(NULL, NULL);
  builder->nodes = g_hash_table_new(NULL, NULL);
  builder->distinct_nodes = 0;
  map_body(builder, value, printed, source);
  g_hash_table_destroy(builder->values);
  g_hash_table_destroy(builder->blocks);
  g_hash_table_destroy(builder->slots);
  g_hash_table_destroy(builder->reached);
  g_hash_table_destroy(builder->nodes);
}
