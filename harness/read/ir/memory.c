// Loads, stores, atomics and stack objects of LLVM IR.
#include "harness/read/ir/builder.h"

static const char *ordering_name(LLVMAtomicOrdering ordering) {
  static const char *const names[] = {[LLVMAtomicOrderingUnordered] = "unordered",
                                      [LLVMAtomicOrderingMonotonic] = "monotonic",
                                      [LLVMAtomicOrderingAcquire] = "acquire",
                                      [LLVMAtomicOrderingRelease] = "release",
                                      [LLVMAtomicOrderingAcquireRelease] = "acq_rel",
                                      [LLVMAtomicOrderingSequentiallyConsistent] = "seq_cst"};
  return names[ordering];
}

static const char *update_opcode(LLVMAtomicRMWBinOp operation) {
  static const char *const opcodes[] = {[LLVMAtomicRMWBinOpXchg] = "G_ATOMICRMW_XCHG",
                                        [LLVMAtomicRMWBinOpAdd] = "G_ATOMICRMW_ADD",
                                        [LLVMAtomicRMWBinOpSub] = "G_ATOMICRMW_SUB",
                                        [LLVMAtomicRMWBinOpAnd] = "G_ATOMICRMW_AND",
                                        [LLVMAtomicRMWBinOpNand] = "G_ATOMICRMW_NAND",
                                        [LLVMAtomicRMWBinOpOr] = "G_ATOMICRMW_OR",
                                        [LLVMAtomicRMWBinOpXor] = "G_ATOMICRMW_XOR",
                                        [LLVMAtomicRMWBinOpMax] = "G_ATOMICRMW_MAX",
                                        [LLVMAtomicRMWBinOpMin] = "G_ATOMICRMW_MIN",
                                        [LLVMAtomicRMWBinOpUMax] = "G_ATOMICRMW_UMAX",
                                        [LLVMAtomicRMWBinOpUMin] = "G_ATOMICRMW_UMIN",
                                        [LLVMAtomicRMWBinOpFAdd] = "G_ATOMICRMW_FADD",
                                        [LLVMAtomicRMWBinOpFSub] = "G_ATOMICRMW_FSUB",
                                        [LLVMAtomicRMWBinOpFMax] = "G_ATOMICRMW_FMAX",
                                        [LLVMAtomicRMWBinOpFMin] = "G_ATOMICRMW_FMIN",
                                        [LLVMAtomicRMWBinOpUIncWrap] = "G_ATOMICRMW_UINC_WRAP",
                                        [LLVMAtomicRMWBinOpUDecWrap] = "G_ATOMICRMW_UDEC_WRAP",
                                        [LLVMAtomicRMWBinOpUSubCond] = "G_ATOMICRMW_USUB_COND",
                                        [LLVMAtomicRMWBinOpUSubSat] = "G_ATOMICRMW_USUB_SAT",
                                        [LLVMAtomicRMWBinOpFMaximum] = "G_ATOMICRMW_FMAXIMUM",
                                        [LLVMAtomicRMWBinOpFMinimum] = "G_ATOMICRMW_FMINIMUM"};
  return operation < COUNT_OF(opcodes) ? opcodes[operation] : "atomicrmw";
}

// The C API gives only the number of a scope, which differs from module to module.
static const char *scope_name(IrBuilder *builder, LLVMValueRef value) {
  enum { SYSTEM_SCOPE = 1 };
  if (!LLVMIsAtomic(value) || LLVMGetAtomicSyncScopeID(value) == SYSTEM_SCOPE)
    return NULL;
  const char *name = strchr(g_strrstr(builder->text, " syncscope(\""), '"');
  return read_quoted(builder->arena, &name, NULL);
}

void ir_fence(IrBuilder *builder, LLVMValueRef value) {
  const char *scope = scope_name(builder, value);
  int64_t number = LLVMGetAtomicSyncScopeID(value);
  if (number > 1) {
    ir_fact(builder, (Fact){.kind = "syncscope", .text = scope});
    number = 2 + (int64_t)g_str_hash(scope);
  }
  ir_emit(builder, "G_FENCE", 0, (Registers){0},
          IR_USES(IR_IMMEDIATE(LLVMGetOrdering(value)), IR_IMMEDIATE(number)));
}

// Each member is accessed by itself. A store also makes the padding undef, which is left as a fact.
static void access_members(IrBuilder *builder, LLVMValueRef value, LLVMTypeRef type,
                           MemoryOperand whole, Registers defs) {
  Parameters members = {0};
  ir_members(builder, type, (Parameter){0}, &members);
  Registers data = whole.store ? ir_registers(builder, LLVMGetOperand(value, 0)) : defs;
  uint32_t base = ir_register(builder, LLVMGetOperand(value, whole.store));
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < members.count && !builder->refusal; i++) {
    uint64_t offset = members.items[i].offset, either = offset | whole.align;
    Operand pointer = IR_REGISTER(ir_advance(builder, base, offset));
    MemoryOperand memory = whole;
    memory.type = members.items[i].type;
    memory.align = either & -either;
    memory.continues = i > 0;
    bytes += (type_size(memory.type) + 7) / 8;
    Instruction *access =
        whole.store ? ir_emit(builder, "G_STORE", 0, (Registers){0},
                              IR_USES(IR_REGISTER(data.items[i]), pointer))
                    : ir_emit(builder, "G_LOAD", 0, IR_DEF(data.items[i]), IR_USES(pointer));
    PUSH(builder->arena, access->memory, memory);
  }
  if (whole.store && bytes < LLVMStoreSizeOfType(builder->layout, type))
    ir_fact(builder, (Fact){.kind = "padding", .text = ir_spell_type(builder, type)});
}

void ir_access(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  LLVMOpcode code = LLVMGetInstructionOpcode(value);
  bool exchange = code == LLVMAtomicCmpXchg;
  LLVMTypeRef type =
      LLVMTypeOf(code == LLVMLoad ? value : LLVMGetOperand(value, code != LLVMStore));
  if (!ir_has_fixed_size(builder, type)) {
    ir_without_meaning(builder, "an access of unknown size", value, defs);
    return;
  }
  if (exchange && LLVMGetWeak(value))
    ir_fact(builder, (Fact){.kind = "weak"});
  LLVMValueRef pointer = LLVMGetOperand(value, code == LLVMStore);
  MemoryOperand memory = {
      .load = code != LLVMStore,
      .store = code != LLVMLoad,
      .is_volatile = LLVMGetVolatile(value),
      .align = LLVMGetAlignment(value),
      .address_space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)),
      .ordering =
          ordering_name(exchange ? LLVMGetCmpXchgSuccessOrdering(value) : LLVMGetOrdering(value)),
      .failure_ordering = exchange ? ordering_name(LLVMGetCmpXchgFailureOrdering(value)) : NULL,
      .scope = scope_name(builder, value)};
  if (ir_is_aggregate(type)) {
    access_members(builder, value, type, memory, defs);
    return;
  }
  memory.type = ir_type(builder, type);
  const char *opcode = code == LLVMLoad    ? "G_LOAD"
                       : code == LLVMStore ? "G_STORE"
                       : exchange          ? "G_ATOMIC_CMPXCHG_WITH_SUCCESS"
                                           : update_opcode(LLVMGetAtomicRMWBinOp(value));
  Instruction *access =
      ir_emit(builder, opcode, 0, defs, ir_operands(builder, value, 0, LLVMGetNumOperands(value)));
  PUSH(builder->arena, access->memory, memory);
}

bool ir_has_fixed_size(IrBuilder *builder, LLVMTypeRef type) {
  ir_spend(builder, 1);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (!LLVMTypeIsSized(type))
    return false;
  if (kind == LLVMArrayTypeKind)
    return ir_has_fixed_size(builder, LLVMGetElementType(type));
  // A struct that holds a scalable vector holds nothing else.
  if (kind == LLVMStructTypeKind && LLVMCountStructElementTypes(type))
    return ir_has_fixed_size(builder, LLVMStructGetTypeAtIndex(type, 0));
  return kind != LLVMScalableVectorTypeKind && kind != LLVMTargetExtTypeKind;
}

// The count is unsigned, and is resized to the width of a pointer.
static void allocate_at_run_time(IrBuilder *builder, LLVMValueRef value, uint64_t size,
                                 Registers defs) {
  Type type = {.bits = ir_register_type(builder, defs.items[0]).bits};
  uint32_t count = ir_register(builder, LLVMGetOperand(value, 0));
  uint32_t width = ir_register_type(builder, count).bits;
  if (width != type.bits)
    count = ir_compute(builder, width < type.bits ? "G_ZEXT" : "G_TRUNC", 0, type,
                       IR_USES(IR_REGISTER(count)));
  uint32_t each = ir_splat(builder, type, bits_from_u64(builder->arena, type.bits, size));
  uint32_t bytes =
      ir_compute(builder, "G_MUL", 0, type, IR_USES(IR_REGISTER(count), IR_REGISTER(each)));
  ir_emit(builder, "G_DYN_STACKALLOC", 0, defs,
          IR_USES(IR_REGISTER(bytes), IR_IMMEDIATE(LLVMGetAlignment(value))));
}

void ir_alloca(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  static const char *const kinds[] = {"inalloca", "swifterror"};
  Function *function = builder->function;
  LLVMValueRef count = LLVMGetOperand(value, 0);
  LLVMTypeRef type = LLVMGetAllocatedType(value);
  if (!ir_has_fixed_size(builder, type)) {
    ir_without_meaning(builder, "alloca of a scalable type", value, defs);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strstr(builder->text, arena_printf(builder->arena, " alloca %s ", kinds[i])))
      ir_fact(builder, (Fact){.kind = kinds[i]});
  uint64_t each = LLVMABISizeOfType(builder->layout, type), size;
  if (builder->block != function->blocks.items || !LLVMIsAConstantInt(count) ||
      LLVMGetIntTypeWidth(LLVMTypeOf(count)) > 64 ||
      __builtin_mul_overflow(each, LLVMConstIntGetZExtValue(count), &size)) {
    allocate_at_run_time(builder, value, each, defs);
    return;
  }
  uint32_t index = function->stack.count;
  g_hash_table_insert(builder->slots, value, GUINT_TO_POINTER(index));
  PUSH(builder->arena, function->stack,
       (StackObject){.name = arena_printf(builder->arena, "%%stack.%u", index),
                     .size = size,
                     .align = LLVMGetAlignment(value)});
  ir_emit(builder, "G_FRAME_INDEX", 0, defs, IR_USES({.kind = OPERAND_STACK, .index = index}));
}
