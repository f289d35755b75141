// Records every attribute of a function or a call as a fact, with its type and convention.
#include "harness/read/ir/builder.h"

#include <stdlib.h>

typedef LIST(LLVMAttributeRef) AttributeList;

void ir_fact(IrBuilder *builder, Fact fact) {
  ir_spend(builder, 1);
  PUSH(builder->arena, builder->pending, fact);
}

FactRange ir_file_facts(IrBuilder *builder, FactOwner owner) {
  Instruction holder = {0};
  EACH (fact, builder->pending) {
    fact->owner = owner;
    function_add_fact(builder->arena, builder->function, owner == OF_INSTRUCTION ? &holder : NULL,
                      *fact);
  }
  builder->pending.count = 0;
  return holder.facts;
}

static AttributeList attributes_at(IrBuilder *builder, LLVMValueRef value, unsigned index) {
  bool is_call = !LLVMIsAFunction(value);
  unsigned count =
      (is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(value, index);
  AttributeList list = {NEW(builder->arena, LLVMAttributeRef, count), count, count};
  if (count)
    (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(value, index, list.items);
  return list;
}

static bool has(AttributeList list, LLVMAttributeRef attribute) {
  EACH (item, list)
    if (*item == attribute)
      return true;
  return false;
}

static Fact string_fact(IrBuilder *builder, LLVMAttributeRef attribute) {
  unsigned key_length, length;
  const char *key = LLVMGetStringAttributeKind(attribute, &key_length);
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  return (Fact){.kind = arena_printf(builder->arena, "\"%.*s\"", (int)key_length, key),
                .text = length ? arena_strndup(builder->arena, value, length) : ""};
}

static Fact keyword_fact(IrBuilder *builder, LLVMAttributeRef attribute) {
  const char *text = ir_spell_attribute(builder, attribute);
  size_t length = strcspn(text, " (=");
  Fact fact = {.kind = text[length] ? arena_strndup(builder->arena, text, length) : text};
  if (LLVMIsTypeAttribute(attribute))
    fact.text = ir_spell_type(builder, LLVMGetTypeAttributeValue(attribute));
  else if (text[length])
    fact.text = arena_strndup(builder->arena, text + length + 1,
                              strlen(text) - length - 1 - (text[length] == '('));
  if (LLVMIsEnumAttribute(attribute))
    fact.number = LLVMGetEnumAttributeValue(attribute);
  return fact;
}

// LLVM uniques attributes, so each is read once.
static Fact fact_of(IrBuilder *builder, LLVMAttributeRef attribute) {
  const Fact *known = g_hash_table_lookup(builder->attributes, attribute);
  if (known)
    return *known;
  Fact fact = (LLVMIsStringAttribute(attribute) ? string_fact : keyword_fact)(builder, attribute);
  g_hash_table_insert(builder->attributes, attribute,
                      arena_copy(builder->arena, &fact, sizeof fact));
  return fact;
}

// The C API gives a range only as text, such as `i32 -1, 5`.
static Bounds bounds_in(IrBuilder *builder, const char *text) {
  char *rest;
  uint32_t width = strtoul(text + 1, &rest, 10);
  g_auto(GStrv) numbers = g_strsplit(rest + 1, ", ", 2);
  Bounds bounds = {NEW(builder->arena, Bits, 2), 2, 2};
  for (int i = 0; i < 2; i++)
    bits_parse(builder->arena, width, numbers[i], &bounds.items[i]);
  return bounds;
}

static void restrict_by(IrBuilder *builder, Fact fact, Attributes *value) {
  value->noundef |= !strcmp(fact.kind, "noundef") || !strcmp(fact.kind, "dereferenceable");
  value->nonnull |= !strcmp(fact.kind, "nonnull");
  value->inreg |= !strcmp(fact.kind, "inreg");
  if (!strcmp(fact.kind, "align"))
    value->align = MAX(value->align, fact.number);
  else if (!strcmp(fact.kind, "nofpclass"))
    value->excluded_classes |= fact.number;
  else if (!strcmp(fact.kind, "range"))
    PUSH(builder->arena, value->ranges, bounds_in(builder, fact.text));
}

// The size and alignment of a copy are part of how it is passed.
static const char *with_layout(IrBuilder *builder, LLVMValueRef value, unsigned index, Fact fact) {
  Parameter placed = ir_parameter(builder, value, index, NULL);
  return arena_printf(builder->arena, "%s, %" G_GUINT64_FORMAT " bytes, align %" G_GUINT64_FORMAT,
                      fact.text, placed.size, placed.align);
}

// A call has the attributes of its callee too. Those of an intrinsic follow from its name.
static AttributeList stated_at(IrBuilder *builder, LLVMValueRef value, unsigned index) {
  AttributeList own = attributes_at(builder, value, index), all = {0};
  LLVMValueRef callee = LLVMIsAFunction(value) ? NULL : ir_direct_callee(value);
  if (!callee)
    return own;
  AttributeList declared = attributes_at(builder, callee, index);
  EACH (attribute, own)
    if (!has(declared, *attribute))
      PUSH(builder->arena, all, *attribute);
  EACH (attribute, declared)
    if (!LLVMGetIntrinsicID(callee) ||
        (has(own, *attribute) && index != (unsigned)LLVMAttributeFunctionIndex))
      PUSH(builder->arena, all, *attribute);
  return all;
}

static Attributes read_slot(IrBuilder *builder, LLVMValueRef value, unsigned index, uint32_t slot) {
  Attributes restrictions = {0};
  AttributeList stated = stated_at(builder, value, index);
  EACH (attribute, stated) {
    Fact fact = fact_of(builder, *attribute);
    fact.slot = slot;
    if (!strcmp(fact.kind, "byval") || !strcmp(fact.kind, "byref"))
      fact.text = with_layout(builder, value, index, fact);
    restrict_by(builder, fact, &restrictions);
    ir_fact(builder, fact);
  }
  return restrictions;
}

static const char *type_of_call(IrBuilder *builder, LLVMValueRef call) {
  LLVMTypeRef type = LLVMGetCalledFunctionType(call);
  const char *text = ir_spell_type(builder, type);
  g_autoptr(GString) rest = g_string_new(NULL);
  for (unsigned i = LLVMCountParamTypes(type); i < LLVMGetNumArgOperands(call); i++)
    g_string_append_printf(rest, ", %s",
                           ir_spell_type(builder, LLVMTypeOf(LLVMGetOperand(call, i))));
  return rest->len ? arena_printf(builder->arena, "%s%s", text, rest->str) : text;
}

static const char *type_of_function(IrBuilder *builder, LLVMValueRef function) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  unsigned count = LLVMCountParamTypes(type);
  LLVMTypeRef *parameters = NEW(builder->arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    parameters[i] = ir_passed_type(builder, LLVMTypeOf(LLVMGetParam(function, i)));
  return ir_spell_type(builder, LLVMFunctionType(ir_passed_type(builder, LLVMGetReturnType(type)),
                                                 parameters, count, LLVMIsFunctionVarArg(type)));
}

static void note_convention(IrBuilder *builder, unsigned convention) {
  if (convention != LLVMCCallConv)
    ir_fact(builder,
            (Fact){.kind = "convention", .text = ir_spell_convention(builder, convention)});
}

static void note_manner_of_call(IrBuilder *builder, LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  LLVMTailCallKind tail = LLVMIsACallInst(call) ? LLVMGetTailCallKind(call) : LLVMTailCallKindNone;
  if (tail == LLVMTailCallKindMustTail)
    ir_fact(builder, (Fact){.kind = "musttail"});
  if (tail == LLVMTailCallKindTail && builder->has_frame)
    ir_fact(builder, (Fact){.kind = "tail"});
  if (tail == LLVMTailCallKindNoTail)
    ir_fact(builder, (Fact){.kind = "notail"});
  if (callee && LLVMGetIntrinsicID(callee))
    return;
  ir_fact(builder, (Fact){.kind = "type", .text = type_of_call(builder, call)});
  note_convention(builder, LLVMGetInstructionCallConv(call));
  if (callee && !LLVMIsDeclaration(callee))
    ir_fact(builder, (Fact){.kind = "body"});
  if (callee && (!ir_direct_callee(call) ||
                 LLVMGetFunctionCallConv(callee) != LLVMGetInstructionCallConv(call)))
    ir_fact(builder, (Fact){.kind = "mismatch"});
}

Attributes *ir_attributes(IrBuilder *builder, LLVMValueRef value) {
  bool is_call = !LLVMIsAFunction(value);
  unsigned count = is_call ? LLVMGetNumArgOperands(value) : LLVMCountParams(value);
  Attributes *attributes = NEW(builder->arena, Attributes, count + 1);
  if (is_call) {
    note_manner_of_call(builder, value);
  } else {
    ir_fact(builder, (Fact){.kind = "type", .text = type_of_function(builder, value)});
    note_convention(builder, LLVMGetFunctionCallConv(value));
  }
  read_slot(builder, value, LLVMAttributeFunctionIndex, SLOT_WHOLE);
  attributes[0] = read_slot(builder, value, LLVMAttributeReturnIndex, SLOT_RESULT);
  for (uint32_t i = 0, slot = SLOT_PARAMETER; i < count && !builder->refusal; i++) {
    attributes[i + 1] = read_slot(builder, value, i + 1, slot);
    slot += ir_member_count(builder,
                            is_call ? LLVMTypeOf(LLVMGetOperand(value, i))
                                    : ir_passed_type(builder, LLVMTypeOf(LLVMGetParam(value, i))));
  }
  return attributes;
}
