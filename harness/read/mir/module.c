// A MIR file: the embedded IR, and for each function the YAML around its body.
#include "harness/read/mir/parser.h"
#include "harness/read/mir/yaml_tree.h"
#include "harness/read/mir_document.h"
#include "harness/read/read.h"
#include "model/program/facts.h"
#include "model/state/target.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

// machineFunctionInfo nests as deep as argumentInfo.workItemIDX.reg, with short keys.
enum { LONGEST_PROPERTY_PATH = 200, MOST_PROPERTIES = 2000 };

static bool is_true(const char *scalar) {
  static const char *const spellings[] = {"true", "True", "TRUE", "yes", "Yes", "YES",
                                          "on",   "On",   "ON",   "y",   "Y",   NULL};
  return scalar && is_one_of(scalar, spellings);
}

static bool is_false(const char *scalar) { return scalar && !is_true(scalar); }

// Makes `node` the place of the next fault.
static void enter(MirParser *parser, const YamlNode *node) {
  parser->line = first_line("", parser->function->line + node->line);
  mir_spend(parser, 1);
}

static uint64_t number(MirParser *parser, const YamlNode *node, const char *key, uint64_t absent) {
  const char *text = yaml_scalar(node, key);
  if (!text)
    return absent;
  char *end;
  errno = 0;
  uint64_t value = strtoull(text, &end, 0);
  if (errno || end == text || *end)
    mir_fail(parser, "'%s' must be a number", key);
  return value;
}

static const char *entry_name(MirParser *parser, const YamlNode *entry, const char *prefix) {
  enter(parser, entry);
  if (!yaml_scalar(entry, "id"))
    mir_fail(parser, "this entry has no 'id'");
  return arena_printf(parser->scratch, "%s%" PRIu64, prefix, number(parser, entry, "id", 0));
}

static void note(MirParser *parser, uint32_t slot, const char *kind, const char *text) {
  function_add_fact(parser->arena, parser->function, NULL,
                    (Fact){OF_FUNCTION, slot, .kind = kind, .text = text});
}

static void read_registers(MirParser *parser, const YamlNode *list) {
  for (const YamlNode *entry = yaml_first(list); entry && !mir_failed(parser);
       entry = entry->next) {
    uint32_t index = mir_register_index(parser, entry_name(parser, entry, "%"));
    const char *bank = yaml_scalar(entry, "class");
    if (bank && strcmp(bank, "_") != 0)
      parser->function->registers.items[index].bank = arena_strdup(parser->arena, bank);
  }
}

// llc may number the fixed objects anew, so those go by their offsets.
static void note_stack_object(MirParser *parser, const YamlNode *entry, bool fixed) {
  uint32_t slot = SLOT_PARAMETER + (uint16_t)number(parser, entry, fixed ? "offset" : "id", 0);
  const char *local = yaml_scalar(entry, "local-offset");
  if (is_true(yaml_scalar(entry, "isImmutable")))
    note(parser, slot, "mir.immutable", NULL);
  if (is_true(yaml_scalar(entry, "isAliased")))
    note(parser, slot, "mir.aliased", NULL);
  if (!g_strcmp0(yaml_scalar(entry, "type"), "spill-slot"))
    note(parser, slot, "mir.spill-slot", NULL);
  if (local)
    note(parser, slot, "mir.local-offset", arena_strdup(parser->arena, local));
}

static void read_stack(MirParser *parser, const YamlNode *list, bool fixed) {
  for (const YamlNode *entry = yaml_first(list); entry && !mir_failed(parser);
       entry = entry->next) {
    const char *name = entry_name(parser, entry, fixed ? "%fixed-stack." : "%stack.");
    const char *type = yaml_scalar(entry, "type"), *id = yaml_scalar(entry, "stack-id");
    uint64_t align = number(parser, entry, "alignment", 1);
    if (align & (align - 1))
      mir_fail(parser, "an alignment must be a power of two");
    if (id && starts_with(id, "scalable"))
      parser->function->unsupported = "scalable stack objects";
    else if (id && strcmp(id, "default") != 0)
      parser->function->unsupported = arena_printf(parser->arena, "a stack object in %s", id);
    note_stack_object(parser, entry, fixed);
    mir_declare(parser, name, parser->function->stack.count);
    PUSH(parser->arena, parser->function->stack,
         (StackObject){.name = arena_strdup(parser->arena, name),
                       .size = number(parser, entry, "size", 0),
                       .align = align ? align : 1,
                       .offset = (int64_t)number(parser, entry, "offset", 0),
                       .fixed = fixed,
                       .variable_sized = type && !strcmp(type, "variable-sized")});
  }
}

static void read_pool(MirParser *parser, const YamlNode *list) {
  for (const YamlNode *entry = yaml_first(list); entry && !mir_failed(parser);
       entry = entry->next) {
    mir_declare(parser, entry_name(parser, entry, "%const."), parser->function->pool.count);
    const char *text = yaml_scalar(entry, "value");
    Bits value = mir_pool_value(parser, text ? text : "");
    uint64_t natural = 1;
    while (natural * 8 < value.width && natural < 16)
      natural *= 2;
    PUSH(parser->arena, parser->function->pool,
         (PoolConstant){value, number(parser, entry, "alignment", natural)});
  }
}

static void add_properties(MirParser *parser, const YamlNode *mapping, const char *prefix) {
  for (const YamlNode *node = yaml_first(mapping); node && !mir_failed(parser); node = node->next) {
    if (!node->key)
      continue;
    if (strlen(prefix) + strlen(node->key) > LONGEST_PROPERTY_PATH ||
        parser->function->properties.count > MOST_PROPERTIES) {
      parser->function->unsupported = "an oversized machineFunctionInfo";
      return;
    }
    char *key = arena_alloc(parser->arena, strlen(prefix) + strlen(node->key) + 2);
    char *end = stpcpy(stpcpy(key, prefix), node->key);
    if (node->scalar) {
      PUSH(parser->arena, parser->function->properties,
           (Property){key, arena_strdup(parser->arena, node->scalar)});
    } else {
      *end = '.';
      add_properties(parser, node, key);
    }
  }
}

// On AMDGPU, llc takes a MIR function's mode from the YAML alone, where every switch is on unless
// it is stated. The IR function's attributes count on the other targets.
static void read_mode(MirParser *parser, const YamlNode *mode) {
  if (!mode && !outline_is_amdgpu(parser->outline)) {
    set_mode_from_properties(parser->function);
    return;
  }
  parser->function->mode =
      (FloatMode){.no_ieee = is_false(yaml_scalar(mode, "ieee")),
                  .no_dx10_clamp = is_false(yaml_scalar(mode, "dx10-clamp")),
                  .flush_f32_inputs = is_false(yaml_scalar(mode, "fp32-input-denormals")),
                  .flush_f32_outputs = is_false(yaml_scalar(mode, "fp32-output-denormals")),
                  .flush_other_inputs = is_false(yaml_scalar(mode, "fp64-fp16-input-denormals")),
                  .flush_other_outputs = is_false(yaml_scalar(mode, "fp64-fp16-output-denormals"))};
}

// Machine passes still read the IR function's attributes.
static void note_attributes(MirParser *parser) {
  EACH (property, parser->function->properties) {
    const char *kind = arena_printf(parser->arena, "\"%s\"", property->key);
    FactKind stated = fact_kind(kind);
    if (stated.traits & TRAIT_INEXACT)
      note(parser, SLOT_WHOLE, kind, property->value);
    else if (has_word("reqd_work_group_size amdgpu-flat-work-group-size code-object-version",
                      property->key))
      note(parser, SLOT_WHOLE, arena_printf(parser->arena, "mir.%s", property->key),
           property->value);
    else if (!strcmp(property->key, "calling-convention"))
      note(parser, SLOT_WHOLE, "mir.convention", property->value);
    else if (stated.class >= FACT_PROMISE && !(stated.traits & TRAIT_OPTIONAL))
      note(parser, SLOT_WHOLE, arena_printf(parser->arena, "embedded.%s", kind), property->value);
  }
}

// The fields that are read, and those that only record what the body shows or a pass has done.
static void note_unknown_fields(MirParser *parser, const YamlNode *root) {
  static const char known[] =
      "name body registers stack fixedStack constants jumpTable machineFunctionInfo "
      "machineMetadataNodes legalized regBankSelected selected failedISel alignment liveins "
      "frameInfo tracksRegLiveness noPhis isSSA noVRegs hasFakeUses hasWinCFI isOutlined "
      "debugInstrRef failsVerification tracksDebugUserValues debugValueSubstitutions callSites "
      "entry_values calledGlobals calleeSavedRegisters exposesReturnsTwice prefetch-targets";
  for (const YamlNode *field = yaml_first(root); field; field = field->next)
    if (field->key && !has_word(known, field->key) &&
        (field->scalar ? *field->scalar && strcmp(field->scalar, "false") != 0 : !!field->first))
      note(parser, SLOT_WHOLE, arena_printf(parser->arena, "the field %s", field->key),
           arena_strdup(parser->arena, field->scalar));
}

// What the function owes to its callers and to setjmp, beyond what its convention says.
static void note_duties(MirParser *parser, const YamlNode *root) {
  const YamlNode *saved = yaml_child(root, "calleeSavedRegisters");
  g_autoptr(GString) names = g_string_new("");
  for (const YamlNode *name = yaml_first(saved); name; name = name->next)
    g_string_append_printf(names, "%s%s", names->len ? " " : "", name->scalar ?: "");
  if (saved)
    note(parser, SLOT_WHOLE, "mir.callee-saved", arena_strdup(parser->arena, names->str));
  if (is_true(yaml_scalar(root, "exposesReturnsTwice")))
    note(parser, SLOT_WHOLE, "mir.returns-twice", NULL);
}

static void read_nodes(MirParser *parser, const YamlNode *list) {
  for (const YamlNode *entry = yaml_first(list); entry; entry = entry->next) {
    const char *equals = entry->scalar ? strchr(entry->scalar, '=') : NULL;
    if (equals)
      g_hash_table_insert(
          parser->nodes,
          arena_strndup(parser->scratch, entry->scalar, strcspn(entry->scalar, " =")),
          (char *)skip_blanks(equals + 1));
  }
}

static void read_fields(MirParser *parser, const YamlNode *root) {
  Function *function = parser->function;
  function->legalized = is_true(yaml_scalar(root, "legalized"));
  function->bank_selected = is_true(yaml_scalar(root, "regBankSelected"));
  function->selected = is_true(yaml_scalar(root, "selected"));
  function->failed_isel = is_true(yaml_scalar(root, "failedISel"));
  const YamlNode *info = yaml_child(root, "machineFunctionInfo");
  outline_add_properties(parser->arena, parser->outline, function);
  note_attributes(parser);
  note_unknown_fields(parser, root);
  note_duties(parser, root);
  read_nodes(parser, yaml_child(root, "machineMetadataNodes"));
  add_properties(parser, info, "");
  mir_spend(parser, function->properties.count);
  read_mode(parser, yaml_child(info, "mode"));
  if (function->mode.no_ieee)
    note(parser, SLOT_WHOLE, "mir.ieee", "off");
  if (function->mode.no_dx10_clamp)
    note(parser, SLOT_WHOLE, "mir.dx10-clamp", "off");
  read_registers(parser, yaml_child(root, "registers"));
  read_stack(parser, yaml_child(root, "fixedStack"), true);
  read_stack(parser, yaml_child(root, "stack"), false);
  read_pool(parser, yaml_child(root, "constants"));
  parser->jump_tables = yaml_child(yaml_child(root, "jumpTable"), "entries");
  const YamlNode *frame = yaml_child(root, "frameInfo");
  function->has_frame = is_true(yaml_scalar(frame, "isCalleeSavedInfoValid")) ||
                        number(parser, frame, "stackSize", 0);
  if (function->has_frame)
    note(parser, SLOT_WHOLE, "mir.prologue", NULL);
  if (*(yaml_scalar(frame, "stackProtector") ?: ""))
    note(parser, SLOT_WHOLE, "mir.stack-protector", NULL);
  if (outline_is_big_endian(parser->outline))
    function->unsupported = "a big-endian target";
}

static Diagnostic document_fault(const MirParser *parser, const MirDocument *document,
                                 Diagnostic fault) {
  Line line = document->first;
  for (uint32_t i = 0; i < fault.line && next_line(line).start < document->end; i++)
    line = next_line(line);
  return diagnostic_at(parser->arena, parser->path, line, MIN(line.start + fault.column, line.end),
                       arena_strdup(parser->arena, fault.message));
}

// Returns a fault that stops the whole file, if there is one.
static Diagnostic read_function(MirParser *parser, const MirDocument *document) {
  Function *function = parser->function;
  const char *shell = mir_document_shell(parser->scratch, document);
  Diagnostic fault;
  const YamlNode *root = yaml_tree(parser->scratch, shell, strlen(shell), &fault);
  if (!root)
    return document_fault(parser, document, fault);
  function->name = arena_strdup(parser->arena, yaml_scalar(root, "name"));
  if (!function->name || !*function->name)
    return document_fault(
        parser, document,
        (Diagnostic){.line = root->line, .message = "expected a MIR function, with a 'name:'"});
  read_fields(parser, root);
  const YamlNode *body = yaml_child(root, "body");
  if (document->body.start || !body || !body->scalar) {
    Line first = document->body.start ? document->body : first_line(document->body_end, 0);
    mir_body(parser, first, document->body_end);
  } else {
    mir_body(parser, first_line(body->scalar, function->line + body->line),
             strchr(body->scalar, 0));
  }
  return parser->refusal;
}

static Diagnostic add_function(MirParser *parser, Module *module, const MirDocument *document,
                               GHashTable *names) {
  Arena *arena = parser->arena;
  const char *start = document->first.start;
  Function function = {.path = parser->path,
                       .line = document->first.number,
                       .text = arena_strndup(arena, start, document->end - start)};
  mir_begin_function(parser, &function);
  Diagnostic fault = read_function(parser, document);
  mir_end_function(parser);
  if (fault.message)
    return fault;
  if (!g_hash_table_add(names, (char *)function.name))
    return diagnostic_at(arena, parser->path, document->first, NULL,
                         arena_printf(arena, "function '%s' is defined twice", function.name));
  PUSH(arena, module->functions, function);
  return fault;
}

Module *read_mir(Arena *arena, const char *path, const char *text, const char *triple,
                 Diagnostic *error) {
  path = arena_strdup(arena, path);
  if (!check_text_limits(arena, path, text, error))
    return NULL;
  Module *module = NEW(arena, Module, 1);
  module->path = path;
  Line line = first_line(text, 1);
  MirDocument document;
  bool more = next_mir_document(&line, &document);
  if (more && document.is_ir) {
    module->embedded_ir = mir_document_ir(arena, &document);
    more = next_mir_document(&line, &document);
  }
  module->outline = read_outline(arena, module->embedded_ir, triple);
  module->triple = module->outline->triple;
  module->generated_checks = strstr(text, "autogenerated by");
  MirParser parser = {.arena = arena, .path = path, .outline = module->outline};
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (; more; more = next_mir_document(&line, &document)) {
    Diagnostic fault = add_function(&parser, module, &document, names);
    if (fault.message) {
      *error = fault;
      return NULL;
    }
  }
  read_embedded_globals(arena, module);
  return module;
}
