// The facts of a module, and those that any global has as a symbol, functions included.
#include "harness/read/ir/builder.h"
#include "model/program/facts.h"

#include <llvm-c/Comdat.h>

static void note_if(IrBuilder *builder, bool holds, const char *kind, const char *text) {
  if (holds)
    ir_fact(builder,
            (Fact){.kind = kind, .text = text ? arena_strdup(builder->arena, text) : NULL});
}

static const char *linkage_name(LLVMLinkage linkage) {
  static const char *const names[] = {[LLVMExternalLinkage] = "external",
                                      [LLVMAvailableExternallyLinkage] = "available_externally",
                                      [LLVMLinkOnceAnyLinkage] = "linkonce",
                                      [LLVMLinkOnceODRLinkage] = "linkonce_odr",
                                      [LLVMWeakAnyLinkage] = "weak",
                                      [LLVMWeakODRLinkage] = "weak_odr",
                                      [LLVMAppendingLinkage] = "appending",
                                      [LLVMInternalLinkage] = "internal",
                                      [LLVMPrivateLinkage] = "private",
                                      [LLVMExternalWeakLinkage] = "extern_weak",
                                      [LLVMCommonLinkage] = "common"};
  return names[linkage];
}

// Only the printed module says which globals are dso_local. It has each on a line that starts in
// one of these ways, in the order of its lists.
static Line mark_local(IrBuilder *builder, Line line, LLVMValueRef global,
                       LLVMValueRef (*next)(LLVMValueRef)) {
  for (; global && *line.start; line = next_line(line)) {
    const char *words = line.start;
    if (*words == '@')
      words = words[1] == '"' ? strchr(words + 2, '"') + 1 : strchr(words, ' ');
    else if (!starts_with(words, "define ") && !starts_with(words, "declare "))
      continue;
    if (memmem(words, strcspn(words, "\"@%\n"), " dso_local ", strlen(" dso_local ")))
      g_hash_table_add(builder->local, global);
    global = next(global);
  }
  return line;
}

void ir_find_local(IrBuilder *builder, LLVMModuleRef module, const char *printed) {
  Line line = first_line(printed, 1);
  line = mark_local(builder, line, LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
  line = mark_local(builder, line, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias);
  line = mark_local(builder, line, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc);
  mark_local(builder, line, LLVMGetFirstFunction(module), LLVMGetNextFunction);
}

void ir_symbol_facts(IrBuilder *builder, LLVMValueRef global) {
  static const char *const models[] = {"", "", "localdynamic", "initialexec", "localexec"};
  LLVMVisibility visibility = LLVMGetVisibility(global);
  LLVMUnnamedAddr unnamed = LLVMGetUnnamedAddress(global);
  LLVMThreadLocalMode model = LLVMGetThreadLocalMode(global);
  note_if(builder, true, "linkage", linkage_name(LLVMGetLinkage(global)));
  note_if(builder, visibility != LLVMDefaultVisibility, "visibility",
          visibility == LLVMHiddenVisibility ? "hidden" : "protected");
  note_if(builder, g_hash_table_contains(builder->local, global), "dso_local", NULL);
  note_if(builder, unnamed != LLVMNoUnnamedAddr, "local_unnamed_addr", NULL);
  note_if(builder, unnamed == LLVMGlobalUnnamedAddr, "unnamed_addr", NULL);
  note_if(builder, model != LLVMNotThreadLocal, "thread_local", models[model]);
  note_if(builder, LLVMGetDLLStorageClass(global) == LLVMDLLImportStorageClass, "dllimport", NULL);
  note_if(builder, LLVMGetDLLStorageClass(global) == LLVMDLLExportStorageClass, "dllexport", NULL);
  note_if(builder, LLVMIsAGlobalIFunc(global), "ifunc", NULL);
  if (!LLVMIsAGlobalVariable(global) && !LLVMIsAFunction(global))
    return;
  const char *section = LLVMGetSection(global);
  note_if(builder, section && *section, "section", section);
  note_if(builder, LLVMGetComdat(global), "comdat", NULL);
}

static void note_constant(IrBuilder *builder, const char *kind, LLVMValueRef constant) {
  ir_fact(builder, (Fact){.kind = kind, .text = ir_spell_metadata(builder, constant)});
}

void ir_definition_facts(IrBuilder *builder, LLVMValueRef function) {
  ir_symbol_facts(builder, function);
  ir_metadata(builder, function, NULL);
  ir_fact(builder, (Fact){.kind = "alignment", .number = LLVMGetAlignment(function)});
  note_if(builder, LLVMGetGC(function), "gc", LLVMGetGC(function));
  if (LLVMHasPersonalityFn(function))
    note_constant(builder, "personality", LLVMGetPersonalityFn(function));
  if (LLVMHasPrefixData(function))
    note_constant(builder, "prefix", LLVMGetPrefixData(function));
  if (LLVMHasPrologueData(function))
    note_constant(builder, "prologue", LLVMGetPrologueData(function));
}

static void note_flags(IrBuilder *builder, LLVMModuleRef module) {
  size_t count, length;
  LLVMModuleFlagEntry *flags = LLVMCopyModuleFlagsMetadata(module, &count);
  for (unsigned i = 0; i < count; i++) {
    const char *key = LLVMModuleFlagEntriesGetKey(flags, i, &length);
    LLVMValueRef value =
        LLVMMetadataAsValue(builder->context, LLVMModuleFlagEntriesGetMetadata(flags, i));
    Fact fact = {.kind = g_strdelimit(arena_printf(builder->arena, "flag.%.*s", (int)length, key),
                                      " ", '_')};
    if (fact_is_idle(&fact))
      continue;
    fact.text = ir_spell_metadata(builder, value);
    ir_fact(builder, fact);
  }
  LLVMDisposeModuleFlagsMetadata(flags);
}

// LLVM has applied the sizes and alignments to each type.
static void note_layout(IrBuilder *builder, LLVMModuleRef module) {
  g_auto(GStrv) entries = g_strsplit(LLVMGetDataLayoutStr(module), "-", -1);
  note_if(builder, LLVMByteOrder(builder->layout) == LLVMBigEndian, "byte-order", "big");
  for (char **entry = entries; *entry; entry++) {
    Fact fact = {.kind = arena_printf(builder->arena, "layout.%c", **entry),
                 .text = arena_strdup(builder->arena, *entry)};
    // AMDGPU's buffer pointers are plain bits, and each release lists more of them.
    if (starts_with(*entry, "ni:") && !starts_with("ni:7:8:9", *entry))
      fact.kind = "non-integral";
    if (!fact_is_idle(&fact))
      ir_fact(builder, fact);
  }
}

void ir_module_facts(IrBuilder *builder, LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module);
  size_t length;
  const char *assembly = LLVMGetModuleInlineAsm(module, &length);
  note_if(builder, *triple, "architecture",
          arena_strndup(builder->arena, triple, strcspn(triple, "-")));
  if (length)
    note_if(builder, true, "module-asm", ir_digest(builder, assembly, length));
  note_flags(builder, module);
  note_layout(builder, module);
}
