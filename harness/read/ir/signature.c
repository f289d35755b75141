// What a calling convention looks at in a function or a call.
#include "harness/read/ir/builder.h"

LLVMValueRef ir_direct_callee(LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(call) ? callee
                                                                                     : NULL;
}

// A call has the attributes of its callee's declaration too.
LLVMAttributeRef ir_find_attribute(LLVMValueRef value, unsigned index, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  if (LLVMIsAFunction(value))
    return LLVMGetEnumAttributeAtIndex(value, index, kind);
  LLVMAttributeRef own = LLVMGetCallSiteEnumAttribute(value, index, kind);
  LLVMValueRef callee = ir_direct_callee(value);
  return own || !callee ? own : LLVMGetEnumAttributeAtIndex(callee, index, kind);
}

static uint64_t attribute_number(LLVMValueRef value, unsigned index, const char *name) {
  LLVMAttributeRef attribute = ir_find_attribute(value, index, name);
  return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

void ir_members(IrBuilder *builder, LLVMTypeRef type, Parameter whole, Parameters *out) {
  ir_spend(builder, 1);
  if (!ir_is_aggregate(type)) {
    whole.type = ir_type(builder, type);
    PUSH(builder->arena, *out, whole);
    return;
  }
  bool placed = ir_has_fixed_size(builder, type);
  for (uint64_t i = 0; i < ir_field_count(type) && !builder->refusal; i++) {
    Parameter field = whole;
    field.offset += placed ? ir_field_offset(builder, type, i) : 0;
    ir_members(builder, ir_field_type(type, i), field, out);
  }
}

static void add_parameter(IrBuilder *builder, LLVMValueRef value, unsigned index, LLVMTypeRef type,
                          Parameter whole, Parameters *out) {
  for (int bit = 0; bit < PASSING_COUNT; bit++)
    whole.passing |= ir_find_attribute(value, index, passing_names[bit]) ? 1U << bit : 0;
  whole.in_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
  whole.stack_align = attribute_number(value, index, "alignstack");
  LLVMTypeRef placed = type;
  if (whole.passing & (PASS_BYVAL | PASS_BYREF)) {
    placed = LLVMGetTypeAttributeValue(
        ir_find_attribute(value, index, whole.passing & PASS_BYVAL ? "byval" : "byref"));
    whole.align = attribute_number(value, index, "align");
    whole.size =
        ir_has_fixed_size(builder, placed) ? LLVMABISizeOfType(builder->layout, placed) : 0;
  }
  if (!whole.align && ir_has_fixed_size(builder, placed))
    whole.align = LLVMABIAlignmentOfType(builder->layout, placed);
  ir_members(builder, type, whole, out);
}

// The C API names no convention, so LLVM prints a declaration that has it.
static const char *convention_name(IrBuilder *builder, unsigned convention) {
  if (convention == LLVMCCallConv)
    return "ccc";
  LLVMSetFunctionCallConv(builder->scratch, convention);
  char *text = LLVMPrintValueToString(builder->scratch);
  const char *start = strstr(text, "declare ") + strlen("declare ");
  const char *name = arena_strndup(builder->arena, start, strstr(start, " i8 @") - start);
  LLVMDisposeMessage(text);
  LLVMSetFunctionCallConv(builder->scratch, LLVMCCallConv);
  return name;
}

Signature ir_signature(IrBuilder *builder, LLVMValueRef value) {
  bool is_call = !LLVMIsAFunction(value);
  LLVMTypeRef type = is_call ? LLVMGetCalledFunctionType(value) : LLVMGlobalGetValueType(value);
  Signature signature = {.convention =
                             convention_name(builder, is_call ? LLVMGetInstructionCallConv(value)
                                                              : LLVMGetFunctionCallConv(value)),
                         .variadic = LLVMIsFunctionVarArg(type),
                         .must_tail = LLVMIsACallInst(value) &&
                                      LLVMGetTailCallKind(value) == LLVMTailCallKindMustTail};
  unsigned count = is_call ? LLVMGetNumArgOperands(value) : LLVMCountParams(value);
  for (unsigned i = 0; i < count && !builder->refusal; i++)
    add_parameter(builder, value, i + 1,
                  LLVMTypeOf(is_call ? LLVMGetOperand(value, i) : LLVMGetParam(value, i)),
                  (Parameter){.argument = i, .unnamed = i >= LLVMCountParamTypes(type)},
                  &signature.parameters);
  if (LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind)
    add_parameter(builder, value, LLVMAttributeReturnIndex, LLVMGetReturnType(type),
                  (Parameter){.argument = 0}, &signature.results);
  return signature;
}
