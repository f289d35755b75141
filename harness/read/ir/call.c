// Calls in LLVM IR, and the intrinsics that have a generic opcode.
#include "harness/read/ir/builder.h"

// These take the same operands as their opcode.
static const struct {
  const char *name, *opcode;
} generic_intrinsics[] = {
    {"smin", "G_SMIN"},
    {"smax", "G_SMAX"},
    {"umin", "G_UMIN"},
    {"umax", "G_UMAX"},
    {"scmp", "G_SCMP"},
    {"ucmp", "G_UCMP"},
    {"bswap", "G_BSWAP"},
    {"bitreverse", "G_BITREVERSE"},
    {"ctpop", "G_CTPOP"},
    {"fshl", "G_FSHL"},
    {"fshr", "G_FSHR"},
    {"sadd.with.overflow", "G_SADDO"},
    {"uadd.with.overflow", "G_UADDO"},
    {"ssub.with.overflow", "G_SSUBO"},
    {"usub.with.overflow", "G_USUBO"},
    {"smul.with.overflow", "G_SMULO"},
    {"umul.with.overflow", "G_UMULO"},
    {"sadd.sat", "G_SADDSAT"},
    {"uadd.sat", "G_UADDSAT"},
    {"ssub.sat", "G_SSUBSAT"},
    {"usub.sat", "G_USUBSAT"},
    {"sshl.sat", "G_SSHLSAT"},
    {"ushl.sat", "G_USHLSAT"},
    {"smul.fix", "G_SMULFIX"},
    {"umul.fix", "G_UMULFIX"},
    {"smul.fix.sat", "G_SMULFIXSAT"},
    {"umul.fix.sat", "G_UMULFIXSAT"},
    {"sdiv.fix", "G_SDIVFIX"},
    {"udiv.fix", "G_UDIVFIX"},
    {"sdiv.fix.sat", "G_SDIVFIXSAT"},
    {"udiv.fix.sat", "G_UDIVFIXSAT"},
    {"ptrmask", "G_PTRMASK"},
    {"fabs", "G_FABS"},
    {"copysign", "G_FCOPYSIGN"},
    {"canonicalize", "G_FCANONICALIZE"},
    {"sqrt", "G_FSQRT"},
    {"fma", "G_FMA"},
    {"floor", "G_FFLOOR"},
    {"ceil", "G_FCEIL"},
    {"trunc", "G_INTRINSIC_TRUNC"},
    {"round", "G_INTRINSIC_ROUND"},
    {"roundeven", "G_INTRINSIC_ROUNDEVEN"},
    {"rint", "G_FRINT"},
    {"nearbyint", "G_FNEARBYINT"},
    {"lrint", "G_INTRINSIC_LRINT"},
    {"llrint", "G_INTRINSIC_LLRINT"},
    {"lround", "G_LROUND"},
    {"llround", "G_LLROUND"},
    {"minnum", "G_FMINNUM"},
    {"maxnum", "G_FMAXNUM"},
    {"minimum", "G_FMINIMUM"},
    {"maximum", "G_FMAXIMUM"},
    {"minimumnum", "G_FMINIMUMNUM"},
    {"maximumnum", "G_FMAXIMUMNUM"},
    {"ldexp", "G_FLDEXP"},
    {"frexp", "G_FFREXP"},
    {"modf", "G_FMODF"},
    {"is.fpclass", "G_IS_FPCLASS"},
    {"fptosi.sat", "G_FPTOSI_SAT"},
    {"fptoui.sat", "G_FPTOUI_SAT"},
    {"pow", "G_FPOW"},
    {"powi", "G_FPOWI"},
    {"exp", "G_FEXP"},
    {"exp2", "G_FEXP2"},
    {"exp10", "G_FEXP10"},
    {"log", "G_FLOG"},
    {"log2", "G_FLOG2"},
    {"log10", "G_FLOG10"},
    {"sin", "G_FSIN"},
    {"cos", "G_FCOS"},
    {"sincos", "G_FSINCOS"},
    {"tan", "G_FTAN"},
    {"asin", "G_FASIN"},
    {"acos", "G_FACOS"},
    {"atan", "G_FATAN"},
    {"atan2", "G_FATAN2"},
    {"sinh", "G_FSINH"},
    {"cosh", "G_FCOSH"},
    {"tanh", "G_FTANH"},
    {"vector.reduce.add", "G_VECREDUCE_ADD"},
    {"vector.reduce.mul", "G_VECREDUCE_MUL"},
    {"vector.reduce.and", "G_VECREDUCE_AND"},
    {"vector.reduce.or", "G_VECREDUCE_OR"},
    {"vector.reduce.xor", "G_VECREDUCE_XOR"},
    {"vector.reduce.smax", "G_VECREDUCE_SMAX"},
    {"vector.reduce.smin", "G_VECREDUCE_SMIN"},
    {"vector.reduce.umax", "G_VECREDUCE_UMAX"},
    {"vector.reduce.umin", "G_VECREDUCE_UMIN"},
    {"vector.reduce.fadd", "G_VECREDUCE_SEQ_FADD"},
    {"vector.reduce.fmul", "G_VECREDUCE_SEQ_FMUL"},
    {"vector.reduce.fmax", "G_VECREDUCE_FMAX"},
    {"vector.reduce.fmin", "G_VECREDUCE_FMIN"},
    {"vector.reduce.fmaximum", "G_VECREDUCE_FMAXIMUM"},
    {"vector.reduce.fminimum", "G_VECREDUCE_FMINIMUM"},
    {"trap", "G_TRAP"},
    {"memcpy", "G_MEMCPY"},
    {"memcpy.inline", "G_MEMCPY"},
    {"memmove", "G_MEMMOVE"},
    {"memset", "G_MEMSET"},
    {"memset.inline", "G_MEMSET"},
};

static void choose_opcode(Instruction *call) {
  const char *name = call->opcode + strlen("llvm.");
  for (size_t i = 0; i < COUNT_OF(generic_intrinsics); i++)
    if (!strcmp(name, generic_intrinsics[i].name))
      call->opcode = generic_intrinsics[i].opcode;
  if (!strcmp(name, "fmuladd")) {
    call->opcode = "G_FMA";
    call->flags |= FLAG_CONTRACT;
  } else if (!strcmp(name, "abs")) {
    call->opcode = "G_ABS";
    call->flags |= call->uses.items[--call->uses.count].immediate ? FLAG_NSW : 0;
  } else if (!strcmp(name, "ctlz")) {
    call->opcode = call->uses.items[--call->uses.count].immediate ? "G_CTLZ_ZERO_UNDEF" : "G_CTLZ";
  } else if (!strcmp(name, "cttz")) {
    call->opcode = call->uses.items[--call->uses.count].immediate ? "G_CTTZ_ZERO_UNDEF" : "G_CTTZ";
  }
}

// The alignment of the pointer then belongs to the access, and makes no poison of its own.
static void add_access(IrBuilder *builder, Instruction *call, LLVMValueRef value, unsigned pointer,
                       Attributes *arguments, MemoryOperand memory) {
  memory.align = MAX(arguments[pointer].align, 1);
  arguments[pointer].align = 0;
  memory.address_space = LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(value, pointer)));
  PUSH(builder->arena, call->memory, memory);
}

static void add_accesses(IrBuilder *builder, Instruction *call, LLVMValueRef value,
                         Attributes *arguments) {
  static const char *const copies[] = {"llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove", NULL};
  static const char *const fills[] = {"llvm.memset", "llvm.memset.inline", NULL};
  if (!strcmp(call->opcode, "llvm.masked.load")) {
    add_access(builder, call, value, 0, arguments,
               (MemoryOperand){.load = true, .type = ir_type(builder, LLVMTypeOf(value))});
  } else if (!strcmp(call->opcode, "llvm.masked.store")) {
    Type type = ir_type(builder, LLVMTypeOf(LLVMGetOperand(value, 0)));
    add_access(builder, call, value, 1, arguments, (MemoryOperand){.store = true, .type = type});
  } else if (is_one_of(call->opcode, copies) || is_one_of(call->opcode, fills)) {
    bool is_volatile = !LLVMIsNull(LLVMGetOperand(value, 3));
    add_access(builder, call, value, 0, arguments,
               (MemoryOperand){.store = true, .is_volatile = is_volatile});
    if (is_one_of(call->opcode, copies))
      add_access(builder, call, value, 1, arguments,
                 (MemoryOperand){.load = true, .is_volatile = is_volatile});
  }
}

static bool is_immediate(LLVMValueRef callee, unsigned index) {
  unsigned kind = LLVMGetEnumAttributeKindForName("immarg", strlen("immarg"));
  return LLVMIsAFunction(callee) && LLVMGetEnumAttributeAtIndex(callee, index + 1, kind);
}

static void add_argument(IrBuilder *builder, Instruction *call, LLVMValueRef value, unsigned index,
                         const Attributes *attributes) {
  Arena *arena = builder->arena;
  LLVMValueRef argument = LLVMGetOperand(value, index);
  LLVMTypeRef type = LLVMTypeOf(argument);
  if (is_immediate(LLVMGetCalledValue(value), index) && LLVMIsAConstantInt(argument) &&
      LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64) {
    PUSH(arena, call->uses, IR_IMMEDIATE(LLVMConstIntGetSExtValue(argument)));
  } else if (LLVMGetTypeKind(type) == LLVMMetadataTypeKind || LLVMValueIsBasicBlock(argument)) {
    Operands operands = ir_operands(builder, value, index, index + 1);
    EACH (operand, operands)
      PUSH(arena, call->uses, *operand);
  } else {
    Registers members = ir_apply_attributes(builder, ir_registers(builder, argument), attributes);
    ir_spend(builder, members.count);
    EACH (member, members)
      PUSH(arena, call->uses, IR_REGISTER(*member));
  }
}

// Sets the opcode, and for a plain call the operand that names the callee.
static void name_callee(IrBuilder *builder, Instruction *call, LLVMValueRef callee) {
  size_t length = 0;
  const char *name = LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &length) : NULL;
  name = length ? arena_strndup(builder->arena, name, length) : "";
  if (starts_with(name, "llvm.")) {
    call->opcode = intrinsic_base_name(builder->arena, name);
    return;
  }
  call->opcode = "CALL";
  if (length)
    ir_reach(builder, callee);
  PUSH(builder->arena, call->uses,
       length ? (Operand){.kind = OPERAND_GLOBAL, .text = name}
              : IR_REGISTER(ir_register(builder, callee)));
}

void ir_call(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs,
             Attributes *arguments) {
  LLVMValueRef callee = LLVMGetCalledValue(value);
  if (LLVMIsAInlineAsm(callee) || LLVMGetNumOperandBundles(value) ||
      (LLVMIsAConstant(callee) && !LLVMIsAFunction(callee))) {
    ir_without_meaning(builder,
                       LLVMIsAInlineAsm(callee)          ? "inline asm"
                       : LLVMGetNumOperandBundles(value) ? "call with an operand bundle"
                                                         : "call of a constant",
                       value, defs);
    return;
  }
  Instruction call = {.flags = flags};
  name_callee(builder, &call, callee);
  if (!strcmp(call.opcode, "CALL")) {
    Signature signature = ir_signature(builder, value);
    call.signature = arena_copy(builder->arena, &signature, sizeof signature);
  }
  bool known = LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee);
  if (known)
    add_accesses(builder, &call, value, arguments);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(value) && !builder->refusal; i++)
    add_argument(builder, &call, value, i, &arguments[i]);
  if (known && !builder->refusal)
    choose_opcode(&call);
  // In MIR the last operand says whether it may be a tail call, not whether it is volatile.
  if (starts_with(call.opcode, "G_MEM"))
    call.uses.items[call.uses.count - 1].immediate = 0;
  Instruction *emitted = ir_emit(builder, call.opcode, call.flags, defs, call.uses);
  emitted->memory = call.memory;
  emitted->signature = call.signature;
}
