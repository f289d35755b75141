// The intrinsics that become other opcodes. Any other keeps its name, for model/ops to know.
#include "harness/read/ir/intrinsic.h"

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
    {"debugtrap", "G_DEBUGTRAP"},
    {"ubsantrap", "G_UBSANTRAP"},
    {"vector.extract", "G_EXTRACT_SUBVECTOR"},
    {"vector.insert", "G_INSERT_SUBVECTOR"},
    {"experimental.vector.compress", "G_VECTOR_COMPRESS"},
    {"stacksave", "G_STACKSAVE"},
    {"stackrestore", "G_STACKRESTORE"},
    {"va_start", "G_VASTART"},
    {"convert.from.fp16", "G_FPEXT"},
    {"convert.to.fp16", "G_FPTRUNC"},
};

const char *intrinsic_of_opcode(const char *opcode) {
  for (size_t i = 0; i < COUNT_OF(generic_intrinsics); i++)
    if (!strcmp(opcode, generic_intrinsics[i].opcode))
      return generic_intrinsics[i].name;
  return NULL;
}

// These are intrinsics only in their constrained form.
static const char *const constrained_instructions[][2] = {
    {"fadd", "G_FADD"},     {"fsub", "G_FSUB"},     {"fmul", "G_FMUL"},
    {"fdiv", "G_FDIV"},     {"frem", "G_FREM"},     {"fptrunc", "G_FPTRUNC"},
    {"fpext", "G_FPEXT"},   {"fptosi", "G_FPTOSI"}, {"fptoui", "G_FPTOUI"},
    {"sitofp", "G_SITOFP"}, {"uitofp", "G_UITOFP"}, {"fcmp", "G_FCMP"},
    {"fcmps", "G_FCMP"}};

static const char *const without_effect[] = {
    "donothing", "sideeffect",  "prefetch", "var.annotation", "codeview.annotation",
    "fake.use",  "pseudoprobe", "va_end",   "invariant.end",  "experimental.noalias.scope.decl",
    NULL};

// The address of a thread-local global is this thread's already.
static const char *const first_operand[] = {"expect",
                                            "expect.with.probability",
                                            "annotation",
                                            "ptr.annotation",
                                            "ssa.copy",
                                            "arithmetic.fence",
                                            "launder.invariant.group",
                                            "strip.invariant.group",
                                            "threadlocal.address",
                                            NULL};

static const char *const compiler_chooses[] = {"allow.ubsan.check", "allow.runtime.check", NULL};

static void choose_generic(Instruction *call, const char *name) {
  for (size_t i = 0; i < COUNT_OF(generic_intrinsics); i++)
    if (!strcmp(name, generic_intrinsics[i].name))
      call->opcode = generic_intrinsics[i].opcode;
  if (!strcmp(name, "fmuladd")) {
    call->opcode = "llvm.fmuladd";
    call->flags |= FLAG_CONTRACT;
  } else if (!strcmp(name, "abs")) {
    call->opcode = "G_ABS";
    call->flags |= call->uses.items[--call->uses.count].immediate ? FLAG_NSW : 0;
  } else if (!strcmp(name, "ctlz")) {
    call->opcode = call->uses.items[--call->uses.count].immediate ? "G_CTLZ_ZERO_UNDEF" : "G_CTLZ";
  } else if (!strcmp(name, "cttz")) {
    call->opcode = call->uses.items[--call->uses.count].immediate ? "G_CTTZ_ZERO_UNDEF" : "G_CTTZ";
  } else if (!strcmp(name, "ubsantrap")) {
    call->uses.items[0].immediate &= UINT8_MAX;
  } else if (starts_with(call->opcode, "G_MEM")) {
    // In MIR the last operand says whether it may be a tail call, not whether it is volatile.
    call->uses.items[3].immediate = 0;
  }
}

// The metadata becomes a fact. A rounding mode there is a promise about the environment.
static void choose_constrained(IrBuilder *builder, Instruction *call, LLVMValueRef value,
                               const char *name) {
  const char *text = name, *predicate = NULL;
  while (call->uses.count && call->uses.items[call->uses.count - 1].kind == OPERAND_OTHER) {
    const char *word = ir_node_string(builder, LLVMGetOperand(value, --call->uses.count));
    if (!word || !strchr(word, '.'))
      predicate = word;
    else if (!starts_with(word, "round.") || !strcmp(word, "round.dynamic") ||
             !strcmp(word, "round.tonearest"))
      text = arena_printf(builder->arena, "%s %s", text, word);
    else
      builder->function->unsupported = arena_printf(builder->arena, "the mode %s", word);
  }
  ir_fact(builder, (Fact){.kind = "constrained", .text = text});
  choose_generic(call, name);
  for (size_t i = 0; i < COUNT_OF(constrained_instructions); i++)
    if (!strcmp(name, constrained_instructions[i][0]))
      call->opcode = constrained_instructions[i][1];
  if (predicate) {
    PUSH(builder->arena, call->uses, call->uses.items[1]);
    call->uses.items[1] = call->uses.items[0];
    call->uses.items[0] = IR_PREDICATE(predicate);
  }
}

static void choose_lifetime(IrBuilder *builder, Instruction *call, LLVMValueRef value) {
  LLVMValueRef object = LLVMGetOperand(value, 0);
  void *index;
  if (LLVMIsPoison(object)) {
    *call = (Instruction){.opcode = "MARK"};
  } else if (g_hash_table_lookup_extended(builder->slots, object, NULL, &index)) {
    call->opcode = strstr(call->opcode, "start") ? "LIFETIME_START" : "LIFETIME_END";
    call->uses.items[0] = (Operand){.kind = OPERAND_STACK, .index = GPOINTER_TO_UINT(index)};
  }
}

static void replace_by(IrBuilder *builder, Instruction *call, const char *opcode, uint32_t source) {
  *call = (Instruction){.opcode = opcode};
  PUSH(builder->arena, call->uses, IR_REGISTER(source));
}

static void choose_any_boolean(IrBuilder *builder, Instruction *call) {
  replace_by(builder, call, "G_FREEZE",
             ir_compute(builder, "POISON", 0, (Type){.bits = 1}, (Operands){0}));
}

// What an instruction computes may or may not be found to be constant.
static void choose_constancy(IrBuilder *builder, Instruction *call, LLVMValueRef tested) {
  bool is_number = LLVMIsAConstantInt(tested) || LLVMIsAConstantFP(tested);
  if (is_number || LLVMIsAArgument(tested))
    replace_by(builder, call, "COPY",
               ir_splat(builder, (Type){.bits = 1}, bits_from_u64(builder->arena, 1, is_number)));
  else
    choose_any_boolean(builder, call);
}

// The table holds an offset from its own start.
static void choose_relative_load(IrBuilder *builder, Instruction *call) {
  Operand table = call->uses.items[0];
  Type pointer = ir_register_type(builder, table.index), word = {.bits = 32};
  uint32_t entry = ir_compute(builder, "G_PTR_ADD", 0, pointer, call->uses);
  uint32_t offset = ir_compute(builder, "G_LOAD", 0, word, IR_USES(IR_REGISTER(entry)));
  Instruction *load = &builder->block->instructions.items[builder->block->instructions.count - 1];
  PUSH(builder->arena, load->memory, {.load = true, .type = word, .align = 4});
  call->opcode = "G_PTR_ADD";
  call->uses.items[1] = IR_REGISTER(offset);
}

void ir_intrinsic(IrBuilder *builder, Instruction *call, LLVMValueRef value) {
  const char *name = call->opcode + strlen("llvm."), *constrained = "experimental.constrained.";
  if (!strcmp(name, "sideeffect") || !strcmp(name, "arithmetic.fence"))
    ir_fact(builder, (Fact){.kind = name});
  if (strstr(name, "noalias.scope.decl"))
    ir_fact(builder, (Fact){.kind = "scope-declaration"});
  if (starts_with(name, "mem") && strstr(name, ".inline"))
    ir_fact(builder, (Fact){.kind = "inline"});
  if (starts_with(name, constrained)) {
    choose_constrained(builder, call, value, name + strlen(constrained));
  } else if (starts_with(name, "lifetime.")) {
    choose_lifetime(builder, call, value);
  } else if (is_one_of(name, without_effect)) {
    call->opcode = "MARK";
  } else if (is_one_of(name, first_operand) && !ir_is_aggregate(LLVMTypeOf(value))) {
    replace_by(builder, call, "COPY", call->uses.items[0].index);
  } else if (is_one_of(name, compiler_chooses)) {
    choose_any_boolean(builder, call);
  } else if (!strcmp(name, "load.relative")) {
    choose_relative_load(builder, call);
  } else if (!strcmp(name, "is.constant")) {
    choose_constancy(builder, call, LLVMGetOperand(value, 0));
  } else if (!strcmp(name, "invariant.start")) {
    ir_fact(builder, (Fact){.kind = "invariant.start"});
    call->opcode = "llvm.invariant.start";
  } else {
    choose_generic(call, name);
  }
}
