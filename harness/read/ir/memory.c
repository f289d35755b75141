// Loads, stores, atomics, address arithmetic and stack objects of LLVM IR.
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

static bool is_single_value(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) != LLVMStructTypeKind && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

void ir_access(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  LLVMOpcode code = LLVMGetInstructionOpcode(value);
  bool exchange = code == LLVMAtomicCmpXchg;
  LLVMTypeRef type =
      LLVMTypeOf(code == LLVMLoad ? value : LLVMGetOperand(value, code != LLVMStore));
  if (!is_single_value(type) || (exchange && LLVMGetWeak(value))) {
    ir_without_meaning(builder, exchange ? "cmpxchg weak" : "load or store of an aggregate", value,
                       defs);
    return;
  }
  LLVMValueRef pointer = LLVMGetOperand(value, code == LLVMStore);
  const char *scope = strstr(builder->text, " syncscope(\"");
  scope = scope ? strchr(scope, '"') : NULL;
  MemoryOperand memory = {
      .load = code != LLVMStore,
      .store = code != LLVMLoad,
      .is_volatile = LLVMGetVolatile(value),
      .type = ir_type(builder, type),
      .align = LLVMGetAlignment(value),
      .address_space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)),
      .ordering =
          ordering_name(exchange ? LLVMGetCmpXchgSuccessOrdering(value) : LLVMGetOrdering(value)),
      .failure_ordering = exchange ? ordering_name(LLVMGetCmpXchgFailureOrdering(value)) : NULL,
      .scope = scope ? read_quoted(builder->arena, &scope, NULL) : NULL};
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

typedef struct {
  Type offset_type;
  uint32_t pointer_flags, offset_flags;
  uint32_t pointer;
  int64_t total; // the register with the sum of the offsets so far, or -1
} Address;

static uint32_t offset_constant(IrBuilder *builder, const Address *address, uint64_t value) {
  return ir_splat(builder, address->offset_type,
                  bits_from_u64(builder->arena, address->offset_type.bits, value));
}

static uint32_t scaled_index(IrBuilder *builder, const Address *address, LLVMValueRef index,
                             uint64_t size) {
  Type type = address->offset_type;
  uint32_t offset = ir_register(builder, index), width = ir_register_type(builder, offset).bits;
  if (width != type.bits)
    offset = ir_compute(builder, width < type.bits ? "G_SEXT" : "G_TRUNC",
                        width < type.bits ? 0 : address->offset_flags, type,
                        IR_USES(IR_REGISTER(offset)));
  if (size == 1)
    return offset;
  uint32_t factor = offset_constant(builder, address, size);
  return ir_compute(builder, "G_MUL", address->offset_flags, type,
                    IR_USES(IR_REGISTER(offset), IR_REGISTER(factor)));
}

// The flags also forbid the running sum of the offsets to wrap. Taking each step as the difference
// of two such sums carries that poison into the address.
static void add_offset(IrBuilder *builder, Address *address, uint32_t offset) {
  uint32_t total = offset;
  if (address->total >= 0 && (address->offset_flags & FLAG_NSW)) {
    total = ir_compute(builder, "G_ADD", address->offset_flags, address->offset_type,
                       IR_USES(IR_REGISTER(address->total), IR_REGISTER(offset)));
    offset = ir_compute(builder, "G_SUB", 0, address->offset_type,
                        IR_USES(IR_REGISTER(total), IR_REGISTER(address->total)));
  }
  address->total = total;
  address->pointer = ir_compute(builder, "G_PTR_ADD", address->pointer_flags,
                                ir_register_type(builder, address->pointer),
                                IR_USES(IR_REGISTER(address->pointer), IR_REGISTER(offset)));
}

void ir_address(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  Type result = ir_register_type(builder, defs.items[0]);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
  // A pointer of more than 64 bits is a descriptor and an offset, not one number.
  if (result.lanes || result.bits > 64 || !ir_has_fixed_size(builder, type)) {
    ir_without_meaning(builder, "getelementptr of vectors or buffer pointers", value, defs);
    return;
  }
  LLVMGEPNoWrapFlags stated = LLVMGEPGetNoWrapFlags(value);
  bool nusw = stated & (LLVMGEPFlagNUSW | LLVMGEPFlagInBounds);
  uint32_t nuw = stated & LLVMGEPFlagNUW ? FLAG_NUW : 0;
  Address address = {.offset_type = {.bits = result.bits},
                     .pointer_flags = nuw | (nusw ? FLAG_NUSW : 0) |
                                      (stated & LLVMGEPFlagInBounds ? FLAG_INBOUNDS : 0),
                     .offset_flags = nuw | (nusw ? FLAG_NSW : 0),
                     .pointer = ir_register(builder, LLVMGetOperand(value, 0)),
                     .total = -1};
  for (int i = 1; i < LLVMGetNumOperands(value) && !builder->refusal; i++) {
    LLVMValueRef index = LLVMGetOperand(value, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = LLVMConstIntGetZExtValue(index);
      uint64_t offset = LLVMOffsetOfElement(builder->layout, type, field);
      if (offset)
        add_offset(builder, &address, offset_constant(builder, &address, offset));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (!LLVMIsNull(index))
      add_offset(builder, &address,
                 scaled_index(builder, &address, index, LLVMABISizeOfType(builder->layout, type)));
  }
  ir_emit(builder, "COPY", 0, defs, IR_USES(IR_REGISTER(address.pointer)));
}

void ir_alloca(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  Function *function = builder->function;
  LLVMValueRef count = LLVMGetOperand(value, 0);
  LLVMTypeRef type = LLVMGetAllocatedType(value);
  uint64_t size;
  if (builder->block != function->blocks.items || !LLVMIsAConstantInt(count) ||
      LLVMGetIntTypeWidth(LLVMTypeOf(count)) > 64 || !ir_has_fixed_size(builder, type) ||
      __builtin_mul_overflow(LLVMABISizeOfType(builder->layout, type),
                             LLVMConstIntGetZExtValue(count), &size)) {
    ir_without_meaning(builder, "dynamic alloca", value, defs);
    return;
  }
  for (const char *const *kind = (const char *const[]){"inalloca", "swifterror", NULL}; *kind;
       kind++)
    if (strstr(builder->text, arena_printf(builder->arena, " alloca %s ", *kind)))
      ir_fact(builder, (Fact){.kind = *kind});
  uint32_t index = function->stack.count;
  PUSH(builder->arena, function->stack,
       (StackObject){.name = arena_printf(builder->arena, "%%stack.%u", index),
                     .size = size,
                     .align = LLVMGetAlignment(value)});
  ir_emit(builder, "G_FRAME_INDEX", 0, defs, IR_USES({.kind = OPERAND_STACK, .index = index}));
}
