// Maps one instruction of LLVM IR to generic opcodes.
#include "harness/read/ir/builder.h"

// The instructions whose operands are those of their opcode, and the flags that each may carry.
static const struct {
  const char *opcode;
  uint32_t flags;
} plain_instructions[] = {
    [LLVMAdd] = {"G_ADD", FLAG_NUW | FLAG_NSW},
    [LLVMSub] = {"G_SUB", FLAG_NUW | FLAG_NSW},
    [LLVMMul] = {"G_MUL", FLAG_NUW | FLAG_NSW},
    [LLVMShl] = {"G_SHL", FLAG_NUW | FLAG_NSW},
    [LLVMTrunc] = {"G_TRUNC", FLAG_NUW | FLAG_NSW},
    [LLVMUDiv] = {"G_UDIV", FLAG_EXACT},
    [LLVMSDiv] = {"G_SDIV", FLAG_EXACT},
    [LLVMLShr] = {"G_LSHR", FLAG_EXACT},
    [LLVMAShr] = {"G_ASHR", FLAG_EXACT},
    [LLVMOr] = {"G_OR", FLAG_DISJOINT},
    [LLVMZExt] = {"G_ZEXT", FLAG_NNEG},
    [LLVMUIToFP] = {"G_UITOFP", FLAG_NNEG},
    [LLVMURem] = {"G_UREM", 0},
    [LLVMSRem] = {"G_SREM", 0},
    [LLVMAnd] = {"G_AND", 0},
    [LLVMXor] = {"G_XOR", 0},
    [LLVMSExt] = {"G_SEXT", 0},
    [LLVMFNeg] = {"G_FNEG", 0},
    [LLVMFAdd] = {"G_FADD", 0},
    [LLVMFSub] = {"G_FSUB", 0},
    [LLVMFMul] = {"G_FMUL", 0},
    [LLVMFDiv] = {"G_FDIV", 0},
    [LLVMFRem] = {"G_FREM", 0},
    [LLVMFPToUI] = {"G_FPTOUI", 0},
    [LLVMFPToSI] = {"G_FPTOSI", 0},
    [LLVMSIToFP] = {"G_SITOFP", 0},
    [LLVMFPTrunc] = {"G_FPTRUNC", 0},
    [LLVMFPExt] = {"G_FPEXT", 0},
    [LLVMPtrToInt] = {"G_PTRTOINT", 0},
    [LLVMPtrToAddr] = {"G_PTRTOINT", 0},
    [LLVMIntToPtr] = {"G_INTTOPTR", 0},
    [LLVMBitCast] = {"G_BITCAST", 0},
    [LLVMAddrSpaceCast] = {"G_ADDRSPACE_CAST", 0},
    [LLVMExtractElement] = {"G_EXTRACT_VECTOR_ELT", 0},
    [LLVMInsertElement] = {"G_INSERT_VECTOR_ELT", 0},
    [LLVMUnreachable] = {"UNREACHABLE", 0},
};

static const char *plain_opcode(LLVMOpcode code) {
  return code < COUNT_OF(plain_instructions) ? plain_instructions[code].opcode : NULL;
}

static Operands all_operands(IrBuilder *builder, LLVMValueRef value) {
  return ir_operands(builder, value, 0, LLVMGetNumOperands(value));
}

static uint32_t read_flags(LLVMValueRef value, LLVMOpcode code) {
  static const struct {
    LLVMFastMathFlags stated;
    Flag flag;
  } fast_math[] = {{LLVMFastMathNoNaNs, FLAG_NNAN},
                   {LLVMFastMathNoInfs, FLAG_NINF},
                   {LLVMFastMathNoSignedZeros, FLAG_NSZ},
                   {LLVMFastMathAllowReciprocal, FLAG_ARCP},
                   {LLVMFastMathAllowContract, FLAG_CONTRACT},
                   {LLVMFastMathApproxFunc, FLAG_AFN},
                   {LLVMFastMathAllowReassoc, FLAG_REASSOC}};
  uint32_t possible = plain_opcode(code) ? plain_instructions[code].flags : 0, flags = 0;
  flags |= possible & FLAG_NUW && LLVMGetNUW(value) ? FLAG_NUW : 0;
  flags |= possible & FLAG_NSW && LLVMGetNSW(value) ? FLAG_NSW : 0;
  flags |= possible & FLAG_EXACT && LLVMGetExact(value) ? FLAG_EXACT : 0;
  flags |= possible & FLAG_DISJOINT && LLVMGetIsDisjoint(value) ? FLAG_DISJOINT : 0;
  flags |= possible & FLAG_NNEG && LLVMGetNNeg(value) ? FLAG_NNEG : 0;
  flags |= code == LLVMICmp && LLVMGetICmpSameSign(value) ? FLAG_SAMESIGN : 0;
  for (size_t i = 0; LLVMCanValueUseFastMathFlags(value) && i < COUNT_OF(fast_math); i++)
    flags |= LLVMGetFastMathFlags(value) & fast_math[i].stated ? fast_math[i].flag : 0;
  return flags;
}

// The text is an operand so that two such instructions are equal only if they are spelled alike.
Instruction *ir_without_meaning(IrBuilder *builder, const char *name, LLVMValueRef value,
                                Registers defs) {
  Operands uses = all_operands(builder, value);
  if (LLVMIsAConstant(value))
    builder->function->unsupported = "a constant expression";
  if (LLVMIsAAllocaInst(value) || LLVMIsAGetElementPtrInst(value))
    ir_fact(builder,
            (Fact){.kind = "type",
                   .text = ir_spell_type(builder, LLVMIsAAllocaInst(value)
                                                      ? LLVMGetAllocatedType(value)
                                                      : LLVMGetGEPSourceElementType(value))});
  PUSH(builder->arena, uses, (Operand){.kind = OPERAND_OTHER, .text = builder->text});
  return ir_emit(builder, name, 0, defs, uses);
}

// The C API cannot give the flags of arithmetic in a constant.
static uint32_t printed_flags(LLVMValueRef value) {
  char *text = LLVMPrintValueToString(value);
  text[strcspn(text, "(")] = 0;
  uint32_t flags = (strstr(text, " nuw ") ? FLAG_NUW : 0) | (strstr(text, " nsw ") ? FLAG_NSW : 0);
  LLVMDisposeMessage(text);
  return flags;
}

void ir_constant_expression(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  LLVMOpcode code = LLVMGetConstOpcode(value);
  if (code == LLVMGetElementPtr)
    ir_address(builder, value, defs);
  else if (plain_opcode(code))
    ir_emit(builder, plain_opcode(code), plain_instructions[code].flags ? printed_flags(value) : 0,
            defs, all_operands(builder, value));
  else
    ir_without_meaning(builder, "constant expression", value, defs);
}

static void map_compare(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs) {
  static const char *const integer[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                        "ule", "sgt", "sge", "slt", "sle"};
  static const char *const real[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                     "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
  bool is_integer = LLVMIsAICmpInst(value);
  const char *predicate = is_integer ? integer[LLVMGetICmpPredicate(value) - LLVMIntEQ]
                                     : real[LLVMGetFCmpPredicate(value)];
  uint32_t left = ir_register(builder, LLVMGetOperand(value, 0));
  uint32_t right = ir_register(builder, LLVMGetOperand(value, 1));
  Type type = ir_register_type(builder, left);
  const char *opcode = is_integer ? "G_ICMP" : "G_FCMP";
  // Release 22 compares only the bits of the address, and earlier ones compare all.
  if (type.pointer && ir_index_width(builder, type) != type.bits)
    opcode = "icmp of pointers that are more than an address";
  ir_emit(builder, opcode, flags, defs,
          IR_USES(IR_PREDICATE(predicate), IR_REGISTER(left), IR_REGISTER(right)));
}

static void map_shuffle(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  Operand mask = {.kind = OPERAND_MASK};
  for (unsigned i = 0; i < LLVMGetNumMaskElements(value); i++)
    PUSH(builder->arena, mask.mask, LLVMGetMaskValue(value, i));
  ir_spend(builder, mask.mask.count);
  Operands uses = all_operands(builder, value);
  PUSH(builder->arena, uses, mask);
  ir_emit(builder, "G_SHUFFLE_VECTOR", 0, defs, uses);
}

// Select and freeze work on each member of an aggregate alone.
static void map_memberwise(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs) {
  Operands all = all_operands(builder, value);
  for (uint32_t i = 0; i < defs.count && !builder->refusal; i++)
    if (LLVMIsASelectInst(value))
      ir_emit(builder, "G_SELECT", flags, IR_DEF(defs.items[i]),
              IR_USES(all.items[0], all.items[1 + i], all.items[1 + defs.count + i]));
    else
      ir_emit(builder, "G_FREEZE", 0, IR_DEF(defs.items[i]), IR_USES(all.items[i]));
}

// A switch with several cases for one block lists that edge once for each.
static void map_phi(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs) {
  Operands *uses = NEW(builder->arena, Operands, defs.count);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned edge = 0; edge < LLVMCountIncoming(value) && !builder->refusal; edge++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(value, edge);
    if (!g_hash_table_add(seen, from))
      continue;
    Registers members = ir_registers(builder, LLVMGetIncomingValue(value, edge));
    ir_spend(builder, members.count);
    for (uint32_t i = 0; i < members.count && !builder->refusal; i++) {
      PUSH(builder->arena, uses[i], IR_REGISTER(members.items[i]));
      PUSH(builder->arena, uses[i], ir_block(builder, from));
    }
  }
  for (uint32_t i = 0; i < defs.count; i++)
    ir_emit(builder, "G_PHI", flags, IR_DEF(defs.items[i]), uses[i]);
}

// The first of the members that the indices of an extractvalue or insertvalue select.
static uint32_t first_member(IrBuilder *builder, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(value, 0));
  uint32_t first = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(value); level++) {
    unsigned index = LLVMGetIndices(value)[level];
    for (unsigned i = 0; i < index && !builder->refusal; i++)
      first += ir_member_count(builder, ir_field_type(type, i));
    type = ir_field_type(type, index);
  }
  return first;
}

static void map_member_access(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  Registers whole = ir_registers(builder, LLVMGetOperand(value, 0));
  bool inserts = LLVMIsAInsertValueInst(value);
  Registers part = inserts ? ir_registers(builder, LLVMGetOperand(value, 1)) : (Registers){0};
  uint32_t first = first_member(builder, value);
  for (uint32_t i = 0; i < defs.count && !builder->refusal; i++) {
    uint32_t source = !inserts                 ? whole.items[first + i]
                      : i - first < part.count ? part.items[i - first]
                                               : whole.items[i];
    ir_emit(builder, "COPY", 0, IR_DEF(defs.items[i]), IR_USES(IR_REGISTER(source)));
  }
}

static void emit_branch(IrBuilder *builder, uint32_t condition, LLVMBasicBlockRef target) {
  ir_emit(builder, "G_BRCOND", 0, (Registers){0},
          IR_USES(IR_REGISTER(condition), ir_block(builder, target)));
}

static void emit_jump(IrBuilder *builder, LLVMBasicBlockRef target) {
  ir_emit(builder, "G_BR", 0, (Registers){0}, IR_USES(ir_block(builder, target)));
}

static void map_branch(IrBuilder *builder, LLVMValueRef value) {
  bool conditional = LLVMIsConditional(value);
  if (conditional)
    emit_branch(builder, ir_register(builder, LLVMGetCondition(value)), LLVMGetSuccessor(value, 0));
  emit_jump(builder, LLVMGetSuccessor(value, conditional));
}

static void map_switch(IrBuilder *builder, LLVMValueRef value) {
  uint32_t selector = ir_register(builder, LLVMGetOperand(value, 0));
  ir_emit(builder, "NOUNDEF", 0, (Registers){0}, IR_USES(IR_REGISTER(selector)));
  Registers matches = {0};
  for (unsigned i = 1; i < LLVMGetNumSuccessors(value) && !builder->refusal; i++) {
    uint32_t label = ir_register(builder, LLVMGetSwitchCaseValue(value, i));
    PUSH(builder->arena, matches,
         ir_compute(builder, "G_ICMP", 0, (Type){.bits = 1},
                    IR_USES(IR_PREDICATE("eq"), IR_REGISTER(selector), IR_REGISTER(label))));
  }
  for (uint32_t i = 0; i < matches.count; i++)
    emit_branch(builder, matches.items[i], LLVMGetSuccessor(value, i + 1));
  emit_jump(builder, LLVMGetSwitchDefaultDest(value));
}

static void map_return(IrBuilder *builder, LLVMValueRef value) {
  Registers result = {0};
  if (LLVMGetNumOperands(value))
    result = ir_apply_attributes(builder, ir_registers(builder, LLVMGetOperand(value, 0)),
                                 builder->result_attributes);
  if (result.count)
    result = ir_as_passed(builder, LLVMTypeOf(LLVMGetOperand(value, 0)), result);
  Operands uses = {0};
  EACH (member, result)
    PUSH(builder->arena, uses, IR_REGISTER(*member));
  ir_emit(builder, "RETURN", 0, (Registers){0}, uses);
}

static const char *mnemonic(IrBuilder *builder) {
  const char *equals = *builder->text == '%' ? strstr(builder->text, " = ") : NULL;
  const char *word = equals ? equals + 3 : builder->text;
  return arena_strndup(builder->arena, word, strcspn(word, " "));
}

static void map_operation(IrBuilder *builder, LLVMValueRef value, Registers defs,
                          Attributes *arguments) {
  LLVMOpcode code = LLVMGetInstructionOpcode(value);
  uint32_t flags = read_flags(value, code);
  switch (code) {
  case LLVMICmp:
  case LLVMFCmp: map_compare(builder, value, flags, defs); break;
  case LLVMShuffleVector: map_shuffle(builder, value, defs); break;
  case LLVMSelect:
  case LLVMFreeze: map_memberwise(builder, value, flags, defs); break;
  case LLVMPHI: map_phi(builder, value, flags, defs); break;
  case LLVMExtractValue:
  case LLVMInsertValue: map_member_access(builder, value, defs); break;
  case LLVMBr: map_branch(builder, value); break;
  case LLVMSwitch: map_switch(builder, value); break;
  case LLVMRet: map_return(builder, value); break;
  case LLVMLoad:
  case LLVMStore:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: ir_access(builder, value, defs); break;
  case LLVMGetElementPtr: ir_address(builder, value, defs); break;
  case LLVMAlloca: ir_alloca(builder, value, defs); break;
  case LLVMVAArg: ir_emit(builder, "G_VAARG", 0, defs, all_operands(builder, value)); break;
  case LLVMFence: ir_fence(builder, value); break;
  case LLVMInvoke:
  case LLVMCall: ir_call(builder, value, flags, defs, arguments); break;
  default:
    if (plain_opcode(code))
      ir_emit(builder, plain_opcode(code), flags, defs, all_operands(builder, value));
    else
      ir_without_meaning(builder, mnemonic(builder), value, defs);
  }
}

// The facts go to the calls and accesses that an instruction became. Failing those they go to the
// first part of a terminator, which always runs, or to the last part of anything else.
static void attach_facts(IrBuilder *builder, LLVMValueRef value, uint32_t first) {
  FactRange facts = ir_file_facts(builder, OF_INSTRUCTION);
  if (!facts.count)
    return;
  if (builder->block->instructions.count == first)
    ir_emit(builder, "MARK", 0, (Registers){0}, (Operands){0});
  Instruction *parts = builder->block->instructions.items;
  uint32_t end = builder->block->instructions.count;
  bool attached = false;
  for (uint32_t i = first; i < end; i++)
    if (parts[i].signature || parts[i].memory.count) {
      parts[i].facts = facts;
      attached = true;
    }
  if (!attached)
    parts[LLVMIsATerminatorInst(value) ? first : end - 1].facts = facts;
}

void ir_instruction(IrBuilder *builder, LLVMValueRef value) {
  Attributes none = {0}, *result = &none;
  if (LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) || LLVMIsACallBrInst(value))
    result = ir_attributes(builder, value);
  ir_metadata(builder, value, result);
  if (strstr(builder->text, " inrange("))
    ir_fact(builder, (Fact){.kind = "inrange", .text = builder->text});
  if (LLVMIsALandingPadInst(value) && LLVMIsCleanup(value))
    ir_fact(builder, (Fact){.kind = "cleanup"});
  if (LLVMIsAInvokeInst(value))
    ir_fact(builder,
            (Fact){.kind = "invoke", .number = ir_block(builder, LLVMGetUnwindDest(value)).index});
  Registers defs = ir_registers(builder, value);
  bool restricted = ir_attributes_restrict(result);
  Registers raw = restricted ? ir_new_registers(builder, LLVMTypeOf(value), NULL) : defs;
  uint32_t first = builder->block->instructions.count;
  if (builder->refusal)
    return;
  if (!ir_buffer_operation(builder, value, raw))
    map_operation(builder, value, raw, result + 1);
  attach_facts(builder, value, first);
  Registers guarded = ir_apply_attributes(builder, raw, result);
  for (uint32_t i = 0; restricted && i < defs.count; i++)
    ir_emit(builder, "COPY", 0, IR_DEF(defs.items[i]), IR_USES(IR_REGISTER(guarded.items[i])));
  if (LLVMIsAInvokeInst(value))
    emit_jump(builder, LLVMGetNormalDest(value));
}
