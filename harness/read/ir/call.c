// Calls in LLVM IR. intrinsic.c gives some of them other opcodes.
#include "harness/read/ir/builder.h"

#include <assert.h>

// The alignment of the pointer then belongs to the access, and makes no poison of its own.
static void add_access(IrBuilder *builder, Instruction *call, LLVMValueRef value, unsigned pointer,
                       Attributes *arguments, MemoryOperand memory) {
  memory.align = MAX(arguments[pointer].align, 1);
  arguments[pointer].align = 0;
  memory.address_space = ir_type(builder, LLVMTypeOf(LLVMGetOperand(value, pointer))).address_space;
  PUSH(builder->arena, call->memory, memory);
}

// On a buffer resource it is that of the access too.
static void note_buffer_alignment(IrBuilder *builder, LLVMValueRef value, Attributes *arguments) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(value); i++)
    if (arguments[i].align &&
        ir_type(builder, LLVMTypeOf(LLVMGetOperand(value, i))).address_space == 8) {
      ir_fact(builder, (Fact){.kind = "buffer-alignment", .number = arguments[i].align});
      arguments[i].align = 0;
    }
}

static void add_accesses(IrBuilder *builder, Instruction *call, LLVMValueRef value,
                         Attributes *arguments) {
  static const char *const copies[] = {"llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove", NULL};
  static const char *const fills[] = {"llvm.memset", "llvm.memset.inline", NULL};
  static const char *const loads[] = {"llvm.masked.load", "llvm.masked.gather",
                                      "llvm.masked.expandload", NULL};
  static const char *const stores[] = {"llvm.masked.store", "llvm.masked.scatter",
                                       "llvm.masked.compressstore", NULL};
  if (starts_with(call->opcode, "llvm.amdgcn.") && strstr(call->opcode, ".ptr.buffer.")) {
    note_buffer_alignment(builder, value, arguments);
  } else if (is_one_of(call->opcode, loads)) {
    add_access(builder, call, value, 0, arguments,
               (MemoryOperand){.load = true, .type = ir_type(builder, LLVMTypeOf(value))});
  } else if (is_one_of(call->opcode, stores)) {
    Type type = ir_type(builder, LLVMTypeOf(LLVMGetOperand(value, 0)));
    add_access(builder, call, value, 1, arguments, (MemoryOperand){.store = true, .type = type});
  } else if (starts_with(call->opcode, "llvm.experimental.vector.histogram.")) {
    Type type = ir_type(builder, LLVMTypeOf(LLVMGetOperand(value, 1)));
    add_access(builder, call, value, 0, arguments,
               (MemoryOperand){.load = true, .store = true, .type = type});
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
  const char *name = LLVMIsAGlobalValue(callee) ? ir_global_name(builder, callee) : NULL;
  if (name && LLVMIsAFunction(callee) && starts_with(name, "llvm.")) {
    call->opcode = intrinsic_base_name(builder->arena, name);
    return;
  }
  call->opcode = "CALL";
  PUSH(builder->arena, call->uses,
       name ? (Operand){.kind = OPERAND_GLOBAL, .text = ir_reach(builder, callee)}
            : IR_REGISTER(ir_register(builder, callee)));
}

// The Language Reference names a routine for each size of element, which is the last operand.
static void call_atomic_routine(IrBuilder *builder, Instruction *call, Signature *signature) {
  const char *operation = call->opcode + strlen("llvm.");
  Operand *uses = call->uses.items;
  assert(uses);
  const char *name = arena_printf(builder->arena, "__llvm_%.*s_element_unordered_atomic_%d",
                                  (int)strcspn(operation, "."), operation, (int)uses[3].immediate);
  memmove(uses + 1, uses, 3 * sizeof *uses);
  uses[0] = (Operand){.kind = OPERAND_GLOBAL, .text = name};
  signature->parameters.count--;
  call->opcode = "CALL";
}

// The bundles of an assumption only promise something of their operands.
static void add_assumptions(IrBuilder *builder, Instruction *call, LLVMValueRef value) {
  for (unsigned i = 0; i < LLVMGetNumOperandBundles(value); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(value, i);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    ir_fact(builder, (Fact){.kind = "assumption",
                            .text = arena_strndup(builder->arena, tag, length),
                            .number = i | (uint64_t)LLVMGetNumOperandBundleArgs(bundle) << 32});
    LLVMDisposeOperandBundle(bundle);
  }
  Operands subjects = ir_operands(builder, value, 1, LLVMGetNumOperands(value) - 1);
  EACH (subject, subjects)
    PUSH(builder->arena, call->uses, *subject);
}

// Intel's dialect becomes the directive that selects it.
static void add_inline_assembly(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  LLVMValueRef callee = LLVMGetCalledValue(value);
  bool is_intel = LLVMGetInlineAsmDialect(callee) == LLVMInlineAsmDialectIntel;
  size_t lengths[2];
  const char *texts[] = {LLVMGetInlineAsmAsmString(callee, &lengths[0]),
                         LLVMGetInlineAsmConstraintString(callee, &lengths[1])};
  Instruction *emitted = ir_without_meaning(builder, "inline asm", value, defs);
  for (int i = 0; i < 2; i++)
    PUSH(builder->arena, emitted->uses,
         {.kind = OPERAND_OTHER,
          .text = arena_printf(builder->arena, "%s%.*s", is_intel && !i ? ".intel_syntax\n" : "",
                               (int)lengths[i], texts[i])});
}

void ir_call(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs,
             Attributes *arguments) {
  LLVMValueRef callee = LLVMGetCalledValue(value);
  Instruction call = {.flags = flags, .opcode = ""};
  if (LLVMIsAInlineAsm(callee) && !LLVMGetNumOperandBundles(value)) {
    add_inline_assembly(builder, value, defs);
    return;
  }
  if (!LLVMIsAInlineAsm(callee))
    name_callee(builder, &call, callee);
  bool assumes = !strcmp(call.opcode, "llvm.assume");
  if (LLVMGetNumOperandBundles(value) && !assumes) {
    ir_without_meaning(builder, "call with an operand bundle", value, defs);
    return;
  }
  bool known = LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee);
  bool is_routine = known && g_str_has_suffix(call.opcode, ".element.unordered.atomic");
  Signature *signature =
      is_routine || !strcmp(call.opcode, "CALL") ? NEW(builder->arena, Signature, 1) : NULL;
  if (signature)
    *signature = ir_signature(builder, value);
  if (known)
    add_accesses(builder, &call, value, arguments);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(value) && !builder->refusal; i++)
    add_argument(builder, &call, value, i, &arguments[i]);
  if (builder->refusal)
    return;
  if (assumes)
    add_assumptions(builder, &call, value);
  else if (known && signature)
    call_atomic_routine(builder, &call, signature);
  else if (known)
    ir_intrinsic(builder, &call, value);
  Instruction *emitted = ir_emit(builder, call.opcode, call.flags, defs, call.uses);
  emitted->memory = call.memory;
  emitted->signature = signature;
}
