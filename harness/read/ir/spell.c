// Texts for facts. Equal things get equal texts in any module, whatever their names and numbers
// there. The C API names no attribute or kind of metadata, so LLVM prints a declaration that has
// it.
#include "harness/read/input_limits.h"
#include "harness/read/ir/builder.h"

#include <llvm-c/DebugInfo.h>

const char *ir_digest(IrBuilder *builder, const void *bytes, size_t size) {
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
  return arena_strndup(builder->arena, digest, 24);
}

// A long text ends in a digest, so that nesting cannot make it grow.
static const char *remember(IrBuilder *builder, GHashTable *table, void *key, const GString *text) {
  enum { LONGEST = 120, SHOWN = 60 };
  const char *kept = text->len <= LONGEST
                         ? arena_strdup(builder->arena, text->str)
                         : arena_printf(builder->arena, "%.*s...%s", SHOWN, text->str,
                                        ir_digest(builder, text->str, text->len));
  ir_spend(builder, 1 + text->len / 64);
  g_hash_table_insert(table, key, (char *)kept);
  return kept;
}

static void append_and_dispose(GString *text, char *printed) {
  g_string_append(text, printed);
  LLVMDisposeMessage(printed);
}

static void append_function_type(IrBuilder *builder, GString *text, LLVMTypeRef type) {
  unsigned count = LLVMCountParamTypes(type);
  LLVMTypeRef *parameters = NEW(builder->arena, LLVMTypeRef, count);
  LLVMGetParamTypes(type, parameters);
  g_string_append_printf(text, "%s (", ir_spell_type(builder, LLVMGetReturnType(type)));
  for (unsigned i = 0; i < count; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "", ir_spell_type(builder, parameters[i]));
  g_string_append(text, LLVMIsFunctionVarArg(type) ? " ...)" : ")");
}

const char *ir_spell_type(IrBuilder *builder, LLVMTypeRef type) {
  const char *known = g_hash_table_lookup(builder->spellings, type);
  if (known)
    return known;
  g_autoptr(GString) text = g_string_new(NULL);
  switch (LLVMGetTypeKind(type)) {
  case LLVMFunctionTypeKind: append_function_type(builder, text, type); break;
  case LLVMArrayTypeKind:
    g_string_printf(text, "[%" G_GUINT64_FORMAT " x %s]", ir_field_count(type),
                    ir_spell_type(builder, ir_field_type(type, 0)));
    break;
  case LLVMStructTypeKind:
    g_string_append(text, LLVMIsPackedStruct(type) ? "packed {" : "{");
    for (uint64_t i = 0; i < ir_field_count(type); i++)
      g_string_append_printf(text, "%s%s", i ? ", " : "",
                             ir_spell_type(builder, ir_field_type(type, i)));
    g_string_append_c(text, '}');
    break;
  default: append_and_dispose(text, LLVMPrintTypeToString(type));
  }
  return remember(builder, builder->spellings, type, text);
}

// What the scratch declaration has between these two texts.
static const char *scratch_part(IrBuilder *builder, const char *before, const char *after) {
  char *text = LLVMPrintValueToString(builder->scratch);
  const char *start = strstr(text, before) + strlen(before);
  const char *part = arena_strndup(builder->arena, start, g_strrstr(start, after) - start);
  LLVMDisposeMessage(text);
  return part;
}

const char *ir_spell_attribute(IrBuilder *builder, LLVMAttributeRef attribute) {
  const char *text = g_hash_table_lookup(builder->spellings, attribute);
  if (text)
    return text;
  LLVMAddAttributeAtIndex(builder->scratch, 1, attribute);
  text = scratch_part(builder, "@f(i8 ", ")");
  LLVMRemoveEnumAttributeAtIndex(builder->scratch, 1, LLVMGetEnumAttributeKind(attribute));
  g_hash_table_insert(builder->spellings, attribute, (char *)text);
  return text;
}

const char *ir_spell_convention(IrBuilder *builder, unsigned convention) {
  if (convention == LLVMCCallConv)
    return "ccc";
  LLVMSetFunctionCallConv(builder->scratch, convention);
  const char *name = scratch_part(builder, "declare ", " i8 @");
  LLVMSetFunctionCallConv(builder->scratch, LLVMCCallConv);
  return name;
}

const char *ir_spell_metadata_kind(IrBuilder *builder, unsigned kind) {
  void *key = GUINT_TO_POINTER(kind + 1); // no address is that small
  const char *name = g_hash_table_lookup(builder->spellings, key);
  if (name)
    return name;
  LLVMGlobalSetMetadata(builder->scratch, kind, LLVMMDNodeInContext2(builder->context, NULL, 0));
  name = scratch_part(builder, "declare ", " i8 @");
  LLVMGlobalClearMetadata(builder->scratch);
  name = arena_strndup(builder->arena, name, strcspn(name, " "));
  g_hash_table_insert(builder->spellings, key, (char *)name);
  return name;
}

// LLVM hands out a tuple of one constant as that constant's metadata.
IrValues ir_node_operands(IrBuilder *builder, LLVMValueRef node) {
  if (!node || LLVMGetValueKind(node) != LLVMMetadataAsValueValueKind ||
      (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMMDTupleMetadataKind &&
       !LLVMIsAValueAsMetadata(node)))
    return (IrValues){0};
  unsigned count = LLVMGetMDNodeNumOperands(node);
  IrValues operands = {NEW(builder->arena, LLVMValueRef, count), count, count};
  LLVMGetMDNodeOperands(node, operands.items);
  return operands;
}

const char *ir_node_string(IrBuilder *builder, LLVMValueRef node) {
  unsigned length = 0;
  const char *text = node ? LLVMGetMDString(node, &length) : NULL;
  return text ? arena_strndup(builder->arena, text, length) : NULL;
}

// Such a node is told from its equals by the order in which the function mentions them.
static bool is_distinct(IrBuilder *builder, LLVMValueRef node, IrValues operands) {
  LLVMMetadataRef *parts = NEW(builder->arena, LLVMMetadataRef, operands.count);
  for (uint32_t i = 0; i < operands.count; i++) {
    if (operands.items[i] == node)
      return true;
    parts[i] = operands.items[i] ? LLVMValueAsMetadata(operands.items[i]) : NULL;
  }
  return LLVMMDNodeInContext2(builder->context, parts, operands.count) != LLVMValueAsMetadata(node);
}

static void append_tuple(IrBuilder *builder, GString *text, LLVMValueRef node) {
  IrValues operands = ir_node_operands(builder, node);
  if (is_distinct(builder, node, operands))
    g_string_printf(text, "#%u", builder->distinct_nodes++);
  remember(builder, builder->nodes, node, text); // for a cycle to end at
  if (++builder->node_depth > LIMIT_NESTING)
    builder->function->unsupported = "deeply nested metadata";
  g_string_append_c(text, '{');
  for (uint32_t i = 0; i < operands.count && builder->node_depth <= LIMIT_NESTING; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "",
                           ir_spell_metadata(builder, operands.items[i]));
  g_string_append_c(text, '}');
  builder->node_depth--;
}

const char *ir_spell_metadata(IrBuilder *builder, LLVMValueRef node) {
  const char *known = node ? g_hash_table_lookup(builder->nodes, node) : "null";
  if (known)
    return known;
  g_autoptr(GString) text = g_string_new(NULL);
  if (LLVMIsAGlobalValue(node))
    g_string_printf(text, "@%s", ir_global_name(builder, node));
  else if (LLVMIsAConstant(node) || LLVMIsAMDString(node) || LLVMIsAValueAsMetadata(node))
    append_and_dispose(text, LLVMPrintValueToString(node));
  else if (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == LLVMMDTupleMetadataKind)
    append_tuple(builder, text, node);
  else
    g_string_append(text, "debug information");
  return remember(builder, builder->nodes, node, text);
}
