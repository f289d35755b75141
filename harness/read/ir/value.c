// Maps the types and values of LLVM IR to registers, and defines constants in the prologue.
#include "harness/read/input_limits.h"
#include "harness/read/ir/builder.h"

// Whatever stands in for a type that the program form cannot hold.
static const Type placeholder = {.bits = 1};

void ir_spend(IrBuilder *builder, uint64_t items) {
  builder->function_items += items;
  builder->file_items += items;
  if (!builder->refusal)
    builder->refusal =
        item_limit_message(builder->arena, builder->function_items, builder->file_items);
}

static Type unsupported_type(IrBuilder *builder, LLVMTypeRef type) {
  char *name = LLVMPrintTypeToString(type);
  builder->function->unsupported = arena_printf(builder->arena, "the type %.60s", name);
  LLVMDisposeMessage(name);
  return placeholder;
}

static Type element_type(IrBuilder *builder, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: return (Type){.bits = LLVMGetIntTypeWidth(type)};
  case LLVMHalfTypeKind: return (Type){.bits = 16, .floating = true};
  case LLVMBFloatTypeKind: return (Type){.bits = 16, .floating = true, .brain = true};
  case LLVMX86_FP80TypeKind: return (Type){.bits = 80, .floating = true};
  case LLVMFloatTypeKind: return (Type){.bits = 32, .floating = true};
  case LLVMDoubleTypeKind: return (Type){.bits = 64, .floating = true};
  case LLVMFP128TypeKind: return (Type){.bits = 128, .floating = true};
  case LLVMPointerTypeKind:
    return (Type){.bits = LLVMSizeOfTypeInBits(builder->layout, type),
                  .pointer = true,
                  .address_space = LLVMGetPointerAddressSpace(type)};
  default: return unsupported_type(builder, type);
  }
}

Type ir_type(IrBuilder *builder, LLVMTypeRef type) {
  bool vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  Type result = element_type(builder, vector ? LLVMGetElementType(type) : type);
  result.lanes = vector ? LLVMGetVectorSize(type) : 0;
  if (!builder->refusal)
    builder->refusal = type_limit_message(builder->arena, result.bits, result.lanes);
  return builder->refusal ? placeholder : result;
}

bool ir_is_aggregate(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

uint64_t ir_field_count(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type)
                                                    : LLVMCountStructElementTypes(type);
}

LLVMTypeRef ir_field_type(LLVMTypeRef type, uint64_t index) {
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetElementType(type)
                                                    : LLVMStructGetTypeAtIndex(type, index);
}

uint64_t ir_field_offset(const IrBuilder *builder, LLVMTypeRef type, uint64_t index) {
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind
             ? index * LLVMABISizeOfType(builder->layout, LLVMGetElementType(type))
             : LLVMOffsetOfElement(builder->layout, type, index);
}

uint32_t ir_member_count(IrBuilder *builder, LLVMTypeRef type) {
  ir_spend(builder, 1);
  if (!ir_is_aggregate(type))
    return 1;
  uint32_t count = 0;
  for (uint64_t i = 0; i < ir_field_count(type) && !builder->refusal; i++)
    count += ir_member_count(builder, ir_field_type(type, i));
  return count;
}

static uint32_t add_register(IrBuilder *builder, Type type, const char *name) {
  PUSH(builder->arena, builder->function->registers, (Register){.name = name, .type = type});
  ir_spend(builder, 1);
  return builder->function->registers.count - 1;
}

// No name in IR has a `#` outside quotes.
static uint32_t ir_temporary(IrBuilder *builder, Type type) {
  return add_register(builder, type,
                      arena_printf(builder->arena, "%%#%u", builder->function->registers.count));
}

static void add_members(IrBuilder *builder, LLVMTypeRef type, const char *name, bool nested,
                        Registers *out) {
  if (ir_is_aggregate(type)) {
    ir_spend(builder, 1);
    for (uint64_t i = 0; i < ir_field_count(type) && !builder->refusal; i++)
      add_members(builder, ir_field_type(type, i), name, true, out);
    return;
  }
  if (name && nested)
    name = arena_printf(builder->arena, "%.200s#%u", name, out->count);
  Type member = ir_type(builder, type);
  PUSH(builder->arena, *out,
       name ? add_register(builder, member, name) : ir_temporary(builder, member));
}

Registers ir_new_registers(IrBuilder *builder, LLVMTypeRef type, const char *name) {
  Registers registers = {0};
  if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
    add_members(builder, type, name, false, &registers);
  return registers;
}

void ir_bind(IrBuilder *builder, LLVMValueRef value, Registers registers) {
  g_hash_table_insert(builder->values, value,
                      arena_copy(builder->arena, &registers, sizeof registers));
}

Instruction *ir_emit(IrBuilder *builder, const char *opcode, uint32_t flags, Registers defs,
                     Operands uses) {
  Arena *arena = builder->arena;
  Instruction instruction = {
      .opcode = opcode,
      .flags = flags,
      .defs = {NEW(arena, Operand, defs.count), defs.count, defs.count},
      .uses = {arena_copy(arena, uses.items, uses.count * sizeof(Operand)), uses.count, uses.count},
      .line = builder->line,
      .text = builder->text};
  for (uint32_t i = 0; i < defs.count; i++)
    instruction.defs.items[i] = IR_REGISTER(defs.items[i]);
  ir_spend(builder, 1 + defs.count + uses.count);
  PUSH(arena, builder->block->instructions, instruction);
  return &builder->block->instructions.items[builder->block->instructions.count - 1];
}

uint32_t ir_compute(IrBuilder *builder, const char *opcode, uint32_t flags, Type type,
                    Operands uses) {
  uint32_t result = ir_temporary(builder, type);
  ir_emit(builder, opcode, flags, IR_DEF(result), uses);
  return result;
}

Bits ir_constant_bits(IrBuilder *builder, LLVMValueRef value) {
  uint32_t width = ir_type(builder, LLVMTypeOf(value)).bits;
  if (!(LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) || builder->refusal ||
      LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPPC_FP128TypeKind)
    return bits_from_u64(builder->arena, width, 0);
  if (LLVMIsAConstantFP(value))
    value = LLVMConstBitCast(value, LLVMIntTypeInContext(builder->context, width));
  if (width <= 64)
    return bits_from_u64(builder->arena, width, LLVMConstIntGetZExtValue(value));
  // The C API gives a wider number only as text.
  char *text = LLVMPrintValueToString(value);
  Bits bits = {0};
  bits_parse(builder->arena, width, strchr(text, ' ') + 1, &bits);
  LLVMDisposeMessage(text);
  ir_spend(builder, width / 64);
  return bits;
}

uint32_t ir_splat(IrBuilder *builder, Type type, Bits bits) {
  Type element = type;
  element.lanes = 0;
  uint32_t scalar = ir_compute(
      builder, type.floating && !type.brain && type.bits != 80 ? "G_FCONSTANT" : "G_CONSTANT", 0,
      element, IR_USES({.kind = OPERAND_CONSTANT, .bits = bits}));
  Operands lanes = {0};
  for (uint32_t i = 0; i < type.lanes && !builder->refusal; i++)
    PUSH(builder->arena, lanes, IR_REGISTER(scalar));
  return type.lanes ? ir_compute(builder, "G_BUILD_VECTOR", 0, type, lanes) : scalar;
}

static uint32_t define_global(IrBuilder *builder, LLVMValueRef value, Type type) {
  const char *name = ir_reach(builder, value);
  if (LLVMIsAGlobalAlias(value))
    builder->function->unsupported = "an alias";
  return ir_compute(builder, "G_GLOBAL_VALUE", 0, type,
                    IR_USES({.kind = OPERAND_GLOBAL, .text = name}));
}

static uint32_t define_constant(IrBuilder *builder, LLVMValueRef value) {
  Type type = ir_type(builder, LLVMTypeOf(value));
  if (LLVMIsUndef(value) || builder->function->unsupported)
    return ir_compute(builder, LLVMIsPoison(value) ? "POISON" : "G_IMPLICIT_DEF", 0, type,
                      (Operands){0});
  if (LLVMIsAGlobalValue(value))
    return define_global(builder, value, type);
  if (LLVMIsAConstantExpr(value)) {
    uint32_t result = ir_temporary(builder, type);
    ir_constant_expression(builder, value, IR_DEF(result));
    return result;
  }
  if (type.lanes) {
    Operands lanes = {0};
    for (uint32_t i = 0; i < type.lanes && !builder->refusal; i++)
      PUSH(builder->arena, lanes,
           IR_REGISTER(ir_register(builder, LLVMGetAggregateElement(value, i))));
    return ir_compute(builder, "G_BUILD_VECTOR", 0, type, lanes);
  }
  if (!LLVMIsAConstantInt(value) && !LLVMIsAConstantFP(value) && !LLVMIsNull(value))
    builder->function->unsupported = "a constant such as a block address";
  return ir_splat(builder, type, ir_constant_bits(builder, value));
}

static Registers define_members(IrBuilder *builder, LLVMValueRef value) {
  Registers registers = {0};
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!ir_is_aggregate(type)) {
    PUSH(builder->arena, registers, define_constant(builder, value));
    return registers;
  }
  for (uint64_t i = 0; i < ir_field_count(type) && !builder->refusal; i++) {
    Registers field = ir_registers(builder, LLVMGetAggregateElement(value, i));
    ir_spend(builder, 1 + field.count);
    EACH (member, field)
      PUSH(builder->arena, registers, *member);
  }
  return registers;
}

Registers ir_registers(IrBuilder *builder, LLVMValueRef value) {
  const Registers *known = g_hash_table_lookup(builder->values, value);
  if (known)
    return *known;
  Block *block = builder->block;
  const char *text = builder->text;
  builder->block = &builder->prologue;
  builder->text = "constant";
  Registers registers = define_members(builder, value);
  builder->block = block;
  builder->text = text;
  // Each use of undef is its own choice, so a constant that may hold one is defined afresh.
  if (LLVMIsPoison(value) ||
      !(LLVMIsUndef(value) || LLVMIsAConstantVector(value) || ir_is_aggregate(LLVMTypeOf(value))))
    ir_bind(builder, value, registers);
  return registers;
}

uint32_t ir_register(IrBuilder *builder, LLVMValueRef value) {
  return ir_registers(builder, value).items[0];
}

Operands ir_operands(IrBuilder *builder, LLVMValueRef user, unsigned first, unsigned end) {
  Operands operands = {0};
  for (unsigned i = first; i < end && !builder->refusal; i++) {
    LLVMValueRef value = LLVMGetOperand(user, i);
    if (LLVMValueIsBasicBlock(value)) {
      PUSH(builder->arena, operands, ir_block(builder, LLVMValueAsBasicBlock(value)));
    } else if (LLVMGetValueKind(value) == LLVMMetadataAsValueValueKind) {
      PUSH(builder->arena, operands,
           (Operand){.kind = OPERAND_OTHER, .text = ir_spell_metadata(builder, value)});
    } else if (LLVMIsAInlineAsm(value)) {
      char *text = LLVMPrintValueToString(value);
      PUSH(builder->arena, operands,
           (Operand){.kind = OPERAND_OTHER, .text = arena_strdup(builder->arena, text)});
      LLVMDisposeMessage(text);
    } else {
      Registers registers = ir_registers(builder, value);
      ir_spend(builder, registers.count);
      EACH (reg, registers)
        PUSH(builder->arena, operands, IR_REGISTER(*reg));
    }
  }
  return operands;
}

Operand ir_block(const IrBuilder *builder, LLVMBasicBlockRef block) {
  return (Operand){.kind = OPERAND_BLOCK,
                   .index = GPOINTER_TO_UINT(g_hash_table_lookup(builder->blocks, block))};
}
