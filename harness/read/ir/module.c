// A file of LLVM IR: LLVM parses and verifies it, and its messages are given a place in the file.
#include "harness/read/data_layout.h"
#include "harness/read/input_limits.h"
#include "harness/read/ir/builder.h"
#include "harness/read/mir_document.h"
#include "harness/read/read.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <setjmp.h>
#include <stdlib.h>

typedef struct {
  Arena *arena;
  const char *path;
  const char *text;
  Diagnostic *error;
  const char *layout; // to use in place of any that the text states; may be NULL
  bool wants_exports;
} Source;

static void fail_at(const Source *source, const char *at, const char *message) {
  Line line = first_line(source->text, 1);
  while (line.end < at)
    line = next_line(line);
  *source->error = diagnostic_at(source->arena, source->path, line, at, message);
}

// LLVM's parser recurses on brackets and builds every vector constant in full, so the limits are
// checked before it runs.
static bool check_limits(const Source *source) {
  int depth = 0, types = 0;
  uint64_t lanes = 0, splat_elements = 0;
  for (const char *at = source->text; *at; at++) {
    const char *excess = NULL;
    if (*at == ';' || *at == '"') {
      at = strchrnul(at + 1, *at == ';' ? '\n' : '"');
      if (!*at)
        break;
    }
    depth += (strchr("(<[{", *at) != NULL) - (depth && strchr(")>]}", *at));
    if (depth > LIMIT_NESTING)
      excess = arena_printf(source->arena, "brackets are nested deeper than the limit of %d",
                            LIMIT_NESTING);
    else if (*at == '<')
      excess = type_limit_message(source->arena, 1, lanes = strtoull(at + 1, NULL, 10));
    else if (starts_with(at, "splat"))
      excess = item_limit_message(source->arena, 0, splat_elements += lanes);
    else if (*at == 'i' && g_ascii_isdigit(at[1]) && at > source->text &&
             strchr(" \t\n(<{,", at[-1]))
      excess = type_limit_message(source->arena, strtoull(at + 1, NULL, 10), 0);
    else if (*at == '=' && starts_with(skip_blanks(at + 1), "type") && ++types > LIMIT_NAMED_TYPES)
      excess = arena_printf(source->arena, "the file is past the limit of %d named types",
                            LIMIT_NAMED_TYPES);
    if (excess) {
      fail_at(source, at, excess);
      return false;
    }
  }
  return true;
}

// Up to release 18 `inrange` marked one index, which later releases cannot read. It only let a pass
// on IR split a table of virtual functions.
static void drop_old_ranges(char *text) {
  for (char *at = strstr(text, ", inrange i") ? text : NULL; at && *at; at = at ? at + 1 : NULL)
    if (*at == ';' || *at == '"')
      at = strchr(at + 1, *at == ';' ? '\n' : '"');
    else if (starts_with(at, ", inrange i"))
      memset(at + 2, ' ', strlen("inrange"));
}

// The text as LLVM is to see it. One line is added at the top, for the target's data layout.
static GString *text_for_llvm(const Source *source) {
  GString *text = g_string_new(NULL);
  if (source->layout)
    g_string_append_printf(text, "target datalayout = \"%s\"", source->layout);
  g_string_append_c(text, '\n');
  size_t start = text->len;
  g_string_append(text, source->text);
  for (Line line = first_line(text->str + start, 1); source->layout && *line.start;
       line = next_line(line)) {
    char *word = (char *)skip_blanks(line.start);
    if (starts_with(word, "target") && starts_with(skip_blanks(word + 6), "datalayout"))
      *word = ';';
  }
  // Under this module flag the parser stops the process if the module does not verify. Without it,
  // debug information is dropped.
  for (char *flag = text->str; (flag = strstr(flag, "!\"Debug Info Version\""));)
    flag[2] = 'd';
  drop_old_ranges(text->str);
  return text;
}

// LLVM's message reads `ir:LINE:COLUMN: error: CAUSE`.
static void report_syntax_error(const Source *source, const char *message) {
  const char *cause = strstr(message, "error: ");
  cause = cause ? cause + strlen("error: ") : message;
  char *end;
  unsigned long number = strtoul(message + strcspn(message, ":") + (*message != 0), &end, 10);
  unsigned long column = *end == ':' ? strtoul(end + 1, NULL, 10) : 0;
  Line line = first_line(source->text, 1);
  while (line.number + 1 < number && *line.end)
    line = next_line(line);
  fail_at(source, MIN(line.start + column - (column > 0), line.end),
          arena_strndup(source->arena, cause, strcspn(cause, "\n")));
}

// The first `define` line at or after `line`, or the end of the text.
static Line find_definition(Line line) {
  while (*line.start && !starts_with(skip_blanks(line.start), "define"))
    line = next_line(line);
  return line;
}

static LLVMValueRef skip_declarations(LLVMValueRef function) {
  while (function && LLVMIsDeclaration(function))
    function = LLVMGetNextFunction(function);
  return function;
}

// The verifier gives no place, but it prints the instruction at fault after the cause.
static void report_invalid(const Source *source, LLVMModuleRef module, const char *message) {
  Line line = find_definition(first_line(source->text, 1));
  LLVMValueRef function = skip_declarations(LLVMGetFirstFunction(module));
  while (function && !LLVMVerifyFunction(function, LLVMReturnStatusAction)) {
    function = skip_declarations(LLVMGetNextFunction(function));
    line = find_definition(next_line(line));
  }
  const char *start = function ? line.start : source->text;
  Line cause = first_line(message, 0), culprit = next_line(cause);
  const char *quoted = skip_blanks(culprit.start);
  const char *at =
      quoted < culprit.end ? memmem(start, strlen(start), quoted, culprit.end - quoted) : NULL;
  fail_at(source, at ? at : start,
          arena_printf(source->arena, "invalid IR: %.*s", (int)(cause.end - cause.start), message));
}

static void ignore_warning(LLVMDiagnosticInfoRef warning, void *context) {
  (void)warning;
  (void)context;
}

static LLVMModuleRef parse_and_verify(const Source *source, const GString *text,
                                      LLVMContextRef context) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(text->str, text->len, "ir", true);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  LLVMContextSetDiagnosticHandler(context, ignore_warning, NULL);
  if (LLVMParseIRInContext2(context, buffer, &module, &message)) {
    report_syntax_error(source, message);
    module = NULL;
  } else if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    report_invalid(source, module, message);
    module = NULL;
  }
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

// On some faults of a file, LLVM would end the process. Its handler for those comes back here.
static _Thread_local struct {
  const Source *source; // NULL unless this thread is parsing
  jmp_buf way_out;
} parsing;

static void escape(const char *reason) {
  const Source *source = parsing.source;
  if (!source)
    g_error("LLVM: %s", reason);
  fail_at(source, source->text, arena_printf(source->arena, "invalid IR: %s", reason));
  longjmp(parsing.way_out, 1);
}

static void *install_escape(void *unused) {
  LLVMInstallFatalErrorHandler(escape);
  return unused;
}

// A context that LLVM was left in the middle of is never freed, and becomes NULL.
static LLVMModuleRef parse(const Source *source, LLVMContextRef *context) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, install_escape, NULL);
  g_autoptr(GString) text = text_for_llvm(source);
  LLVMModuleRef volatile module = NULL;
  parsing.source = source;
  if (setjmp(parsing.way_out))
    *context = NULL;
  else
    module = parse_and_verify(source, text, *context);
  parsing.source = NULL;
  return module;
}

// LLVM prints definitions in the order of the file, each on a line that starts with `define `.
static Line find_printed_definition(Line line) {
  while (*line.start && !starts_with(line.start, "define "))
    line = next_line(line);
  return line;
}

static void reach_operands(IrBuilder *builder, LLVMModuleRef parsed, Operands operands) {
  EACH (operand, operands) {
    LLVMValueRef global = NULL;
    if (operand->kind == OPERAND_GLOBAL)
      global = LLVMGetNamedGlobal(parsed, operand->text);
    if (operand->kind == OPERAND_GLOBAL && !global)
      global = LLVMGetNamedGlobalAlias(parsed, operand->text, strlen(operand->text));
    if (global)
      ir_reach(builder, global);
  }
}

// A definition that the linker may discard, or a list of what it is to keep, is owed to nobody.
static bool is_exported(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (linkage == LLVMAppendingLinkage)
    return !g_str_has_suffix(name, ".used");
  return !LLVMIsDeclaration(global) &&
         (linkage == LLVMExternalLinkage || linkage == LLVMWeakAnyLinkage ||
          linkage == LLVMWeakODRLinkage || linkage == LLVMCommonLinkage);
}

static void reach_exports(IrBuilder *builder, LLVMValueRef global,
                          LLVMValueRef (*next)(LLVMValueRef)) {
  for (; global; global = next(global))
    if (is_exported(global))
      ir_reach(builder, global);
}

// A function of MIR reaches what its operands name, and one without a body all that is exported.
static void reach_globals(IrBuilder *builder, LLVMModuleRef parsed, Function *function) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
  builder->function = function;
  builder->function_items = builder->distinct_nodes = 0;
  builder->reached = reached;
  builder->nodes = nodes;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      reach_operands(builder, parsed, instruction->uses);
  if (function->is_ir) {
    reach_exports(builder, LLVMGetFirstGlobal(parsed), LLVMGetNextGlobal);
    reach_exports(builder, LLVMGetFirstGlobalAlias(parsed), LLVMGetNextGlobalAlias);
    reach_exports(builder, LLVMGetFirstGlobalIFunc(parsed), LLVMGetNextGlobalIFunc);
  }
  function->unsupported = builder->refusal ? builder->refusal : function->unsupported;
}

// A module of MIR only gets the globals that its functions name.
static bool map_module(const Source *source, LLVMModuleRef parsed, const char *text,
                       Module *module) {
  LLVMContextRef context = LLVMGetModuleContext(parsed);
  LLVMTypeRef byte = LLVMInt8TypeInContext(context);
  g_autoptr(GHashTable) globals = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) local = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) attributes = g_hash_table_new(NULL, NULL);
  IrBuilder builder = {.arena = source->arena,
                       .context = context,
                       .scratch = LLVMAddFunction(LLVMModuleCreateWithNameInContext("", context),
                                                  "f", LLVMFunctionType(byte, &byte, 1, false)),
                       .globals = globals,
                       .numbers = numbers,
                       .local = local,
                       .spellings = spellings,
                       .attributes = attributes,
                       .layout = LLVMGetModuleDataLayout(parsed),
                       .layout_text =
                           arena_printf(source->arena, "-%s", LLVMGetDataLayoutStr(parsed)),
                       .outline = read_outline(source->arena, text, NULL)};
  ir_number_globals(&builder, parsed);
  ir_find_local(&builder, parsed, text);
  if (module->embedded_ir) {
    EACH (function, module->functions)
      reach_globals(&builder, parsed, function);
    return true;
  }
  Line printed = first_line(text, 1), line = first_line(source->text, 1);
  for (LLVMValueRef value = skip_declarations(LLVMGetFirstFunction(parsed)); value;
       value = skip_declarations(LLVMGetNextFunction(value))) {
    printed = find_printed_definition(next_line(printed));
    line = find_definition(line);
    Function function = {.path = source->path};
    builder.function = &function;
    ir_function(&builder, value, printed, line);
    if (builder.refusal) {
      *source->error =
          (Diagnostic){.path = source->path, .line = builder.line, .message = builder.refusal};
      return false;
    }
    PUSH(source->arena, module->functions, function);
    line = next_line(line);
  }
  if (source->wants_exports) {
    Function *exports = NEW(source->arena, Function, 1);
    exports->is_ir = true;
    reach_globals(&builder, parsed, exports);
    Outline *outline = arena_copy(source->arena, module->outline, sizeof *outline);
    outline->exports = exports;
    module->outline = outline;
  }
  return true;
}

// The IR of a MIR file, after as many empty lines as keep it in its place.
static const char *embedded_ir(Arena *arena, const char *text) {
  Line line = first_line(text, 1);
  MirDocument document;
  if (!next_mir_document(&line, &document) || !document.is_ir)
    return "";
  g_autofree char *padding = g_strnfill(document.first.number, '\n');
  return arena_printf(arena, "%s%s", padding, mir_document_ir(arena, &document));
}

static Module *read_for(Arena *arena, const char *path, const char *text, const char *triple,
                        bool overrides, const char *layout, Diagnostic *error) {
  path = arena_strdup(arena, path);
  if (!check_text_limits(arena, path, text, error))
    return NULL;
  Source source = {arena, path, text_is_mir(text) ? embedded_ir(arena, text) : text,
                   error, NULL, false};
  source.wants_exports = !overrides;
  if (!check_limits(&source))
    return NULL;
  Module *module = NEW(arena, Module, 1);
  module->path = path;
  module->outline = read_outline(arena, source.text, triple);
  module->triple = module->outline->triple;
  if (overrides && triple && *triple)
    module->triple = arena_strdup(arena, triple);
  const char *target = module->triple ? module->triple : module->outline->target;
  if (overrides || !module->outline->layout)
    source.layout = layout ?: target_data_layout(arena, target);
  bool known = source.layout || module->outline->layout || !*target;
  // The context owns the module, and frees it.
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef parsed = parse(&source, &context);
  char *printed = parsed ? LLVMPrintModuleToString(parsed) : NULL;
  bool mapped = parsed && map_module(&source, parsed, printed, module);
  LLVMDisposeMessage(printed);
  LLVMContextDispose(context);
  EACH (function, module->functions)
    if (!known)
      function->unsupported = arena_printf(arena, "the data layout of %s", target);
  return mapped ? module : NULL;
}

static bool defines_data(const char *ir) {
  for (Line line = first_line(ir, 1); *line.start; line = next_line(line))
    if (*skip_blanks(line.start) == '@')
      return true;
  return false;
}

void read_embedded_globals(Arena *arena, Module *module) {
  if (!module->embedded_ir || !defines_data(module->embedded_ir))
    return;
  Diagnostic error = {0};
  Source source = {arena, module->path, module->embedded_ir, &error, NULL, false};
  if (!module->outline->layout)
    source.layout = target_data_layout(arena, module->outline->target);
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef parsed = check_limits(&source) ? parse(&source, &context) : NULL;
  char *printed = parsed ? LLVMPrintModuleToString(parsed) : NULL;
  if (parsed)
    map_module(&source, parsed, printed, module);
  LLVMDisposeMessage(printed);
  LLVMContextDispose(context);
  EACH (function, module->functions)
    if (!parsed && strchr(function->text, '@'))
      function->unsupported =
          arena_printf(arena, "globals whose IR has a fault: %s", error.message);
}

Module *read_ir(Arena *arena, const char *path, const char *text, const char *triple,
                Diagnostic *error) {
  return read_for(arena, path, text, triple, false, NULL, error);
}

Module *read_ir_as_llc(Arena *arena, const char *path, const char *text, const char *triple,
                       const char *layout, Diagnostic *error) {
  return read_for(arena, path, text, triple, true, layout, error);
}

Module *read_module(Arena *arena, const char *path, const char *text, const char *triple,
                    Diagnostic *error) {
  return (text_is_mir(text) ? read_mir : read_ir)(arena, path, text, triple, error);
}
