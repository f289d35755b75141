// Records the metadata of an instruction or a global as facts. model/facts/aliasing.c describes the
// texts of those about aliasing.
#include "harness/read/input_limits.h"
#include "harness/read/ir/builder.h"
#include "model/program/facts.h"

static uint64_t number_in(IrBuilder *builder, IrValues operands, uint32_t index) {
  LLVMValueRef value = index < operands.count ? operands.items[index] : NULL;
  return value && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value))
             ? ir_constant_bits(builder, value).limbs[0]
             : 0;
}

// One word that stands for a node.
static const char *word_for(IrBuilder *builder, LLVMValueRef node) {
  const char *text = ir_spell_metadata(builder, node);
  return ir_digest(builder, text, strlen(text));
}

// A type lists its members with their offsets. The parent of a scalar counts as its one member.
static LLVMValueRef member_at(IrBuilder *builder, IrValues type, uint64_t *offset) {
  uint32_t found = 1;
  for (uint32_t i = 3; i + 1 < type.count && number_in(builder, type, i + 1) <= *offset; i += 2)
    found = i;
  *offset -= number_in(builder, type, found + 1);
  return found < type.count ? type.items[found] : NULL;
}

// A tag in any other format stays one word, of which nothing is concluded.
static Fact read_access_tag(IrBuilder *builder, LLVMValueRef node) {
  IrValues tag = ir_node_operands(builder, node);
  Fact opaque = {.kind = "!tbaa", .text = word_for(builder, node)}, fact = opaque;
  g_autoptr(GString) path = g_string_new(NULL);
  uint64_t offset = number_in(builder, tag, 2);
  LLVMValueRef type = tag.count >= 3 ? tag.items[0] : NULL;
  bool reached = false;
  for (int depth = 0; type; depth++) {
    IrValues members = ir_node_operands(builder, type);
    if (depth > LIMIT_NESTING || (members.count >= 3 && !ir_node_string(builder, members.items[0])))
      return opaque;
    reached |= type == tag.items[1];
    fact.number += !reached;
    g_string_append_printf(path, "%s%s+%" G_GUINT64_FORMAT, depth ? " " : "",
                           word_for(builder, type), offset);
    type = member_at(builder, members, &offset);
  }
  fact.text = arena_strdup(builder->arena, path->str);
  return reached ? fact : opaque;
}

static void note_access_tag(IrBuilder *builder, LLVMValueRef node) {
  void *key = LLVMValueAsMetadata(node);
  const Fact *known = g_hash_table_lookup(builder->nodes, key);
  Fact fact = known ? *known : read_access_tag(builder, node);
  if (!known)
    g_hash_table_insert(builder->nodes, key, arena_copy(builder->arena, &fact, sizeof fact));
  ir_fact(builder, fact);
  if (strchr(fact.text, '+') && number_in(builder, ir_node_operands(builder, node), 3))
    ir_fact(builder, (Fact){.kind = "!tbaa.constant"});
}

static const char *scope_list(IrBuilder *builder, IrValues scopes) {
  g_autoptr(GString) text = g_string_new(NULL);
  EACH (scope, scopes) {
    IrValues parts = ir_node_operands(builder, *scope);
    if (parts.count >= 2)
      g_string_append_printf(text, "%s%s/%s/", text->len ? " " : "",
                             word_for(builder, parts.items[1]), word_for(builder, *scope));
  }
  ir_spend(builder, scopes.count);
  return arena_strdup(builder->arena, text->str);
}

static void note_loop(IrBuilder *builder, IrValues properties) {
  EACH (property, properties) {
    IrValues parts = ir_node_operands(builder, *property);
    const char *name = parts.count ? ir_node_string(builder, parts.items[0]) : NULL;
    if (!name)
      continue;
    Fact fact = {.kind = arena_printf(builder->arena, "!%s", name)};
    if (parts.count > 1 && !fact_is_idle(&fact))
      fact.text = ir_spell_metadata(builder, *property);
    ir_fact(builder, fact);
  }
}

static void restrict_by(IrBuilder *builder, Fact fact, IrValues operands, Attributes *result) {
  result->noundef |= !strcmp(fact.kind, "!noundef");
  result->nonnull |= !strcmp(fact.kind, "!nonnull");
  if (!strcmp(fact.kind, "!align"))
    result->align = MAX(result->align, fact.number);
  if (!strcmp(fact.kind, "!nofpclass"))
    result->excluded_classes |= fact.number;
  if (strcmp(fact.kind, "!range") != 0)
    return;
  Bounds bounds = {0};
  EACH (bound, operands)
    PUSH(builder->arena, bounds, ir_constant_bits(builder, *bound));
  PUSH(builder->arena, result->ranges, bounds);
}

static void note_node(IrBuilder *builder, const char *kind, LLVMValueRef node, Attributes *result) {
  IrValues operands = ir_node_operands(builder, node);
  Fact fact = {.kind = kind, .number = operands.count == 1 ? number_in(builder, operands, 0) : 0};
  if (!strcmp(kind, "!tbaa")) {
    note_access_tag(builder, node);
    return;
  }
  if (!strcmp(kind, "!llvm.loop")) {
    note_loop(builder, operands);
    return;
  }
  if (!strcmp(kind, "!alias.scope") || !strcmp(kind, "!noalias"))
    fact.text = scope_list(builder, operands);
  else if (!fact_is_idle(&fact))
    fact.text = ir_spell_metadata(builder, node);
  if (result)
    restrict_by(builder, fact, operands, result);
  ir_fact(builder, fact);
}

void ir_metadata(IrBuilder *builder, LLVMValueRef value, Attributes *result) {
  size_t count;
  LLVMValueMetadataEntry *entries =
      LLVMIsAInstruction(value) ? LLVMInstructionGetAllMetadataOtherThanDebugLoc(value, &count)
                                : LLVMGlobalCopyAllMetadata(value, &count);
  for (unsigned i = 0; i < count && !builder->refusal; i++)
    note_node(
        builder, ir_spell_metadata_kind(builder, LLVMValueMetadataEntriesGetKind(entries, i)),
        LLVMMetadataAsValue(builder->context, LLVMValueMetadataEntriesGetMetadata(entries, i)),
        result);
  LLVMDisposeValueMetadataEntries(entries);
}
