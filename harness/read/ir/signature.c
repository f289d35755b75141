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

Parameter ir_parameter(IrBuilder *builder, LLVMValueRef value, unsigned index, LLVMTypeRef type) {
  Parameter whole = {0};
  for (int bit = 0; bit < PASSING_COUNT; bit++)
    whole.passing |= ir_find_attribute(value, index, passing_names[bit]) ? 1U << bit : 0;
  whole.in_array = type && LLVMGetTypeKind(type) == LLVMArrayTypeKind;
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
  return whole;
}

Signature ir_signature(IrBuilder *builder, LLVMValueRef value) {
  bool is_call = !LLVMIsAFunction(value);
  LLVMTypeRef type = is_call ? LLVMGetCalledFunctionType(value) : LLVMGlobalGetValueType(value);
  Signature signature = {
      .convention = ir_spell_convention(builder, is_call ? LLVMGetInstructionCallConv(value)
                                                         : LLVMGetFunctionCallConv(value)),
      .variadic = LLVMIsFunctionVarArg(type),
      .must_tail =
          LLVMIsACallInst(value) && LLVMGetTailCallKind(value) == LLVMTailCallKindMustTail};
  unsigned count = is_call ? LLVMGetNumArgOperands(value) : LLVMCountParams(value);
  for (unsigned i = 0; i < count && !builder->refusal; i++) {
    LLVMTypeRef passed = is_call ? LLVMTypeOf(LLVMGetOperand(value, i))
                                 : ir_passed_type(builder, LLVMTypeOf(LLVMGetParam(value, i)));
    Parameter whole = ir_parameter(builder, value, i + 1, passed);
    whole.argument = i;
    whole.unnamed = i >= LLVMCountParamTypes(type);
    ir_members(builder, passed, whole, &signature.parameters);
  }
  LLVMTypeRef result = LLVMGetReturnType(type);
  result = is_call ? result : ir_passed_type(builder, result);
  if (LLVMGetTypeKind(result) != LLVMVoidTypeKind)
    ir_members(builder, result, ir_parameter(builder, value, LLVMAttributeReturnIndex, result),
               &signature.results);
  return signature;
}
