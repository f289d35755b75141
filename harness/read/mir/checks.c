// Rebuilds a function's body from the CHECK lines that update_mir_test_checks.py wrote into it.
#include "harness/read/mir/parser.h"
#include "harness/read/read.h"

typedef struct {
  Arena *arena; // scratch
  Strings prefixes;
  GString *body;         // a line for each line of the function's text, so places stay right
  GHashTable *variables; // from a FileCheck variable to the register that it now stands for
  uint32_t definitions;
  bool labelled, has_block;
  const char *reason;
} Rebuilder;

// If the line is a directive of one of the prefixes, returns its suffix (`-NEXT: ...`, `: ...`).
static const char *directive_suffix(Strings prefixes, Line line) {
  const char *text = skip_blanks(line.start);
  if (*text != ';' && *text != '#')
    return NULL;
  text = skip_blanks(text + strspn(text, ";#"));
  static const char *const suffixes[] = {
      ":", "-NEXT:", "-LABEL:", "-SAME:", "-EMPTY:", "-NOT:", "-DAG:", "-COUNT-"};
  EACH (prefix, prefixes)
    for (size_t i = 0; starts_with(text, *prefix) && i < COUNT_OF(suffixes); i++)
      if (starts_with(text + strlen(*prefix), suffixes[i]))
        return text + strlen(*prefix);
  return NULL;
}

// `text` is what stands between [[ and ]].
static void append_variable(Rebuilder *rebuilder, char *text) {
  char *pattern = strchr(text, ':');
  if (pattern) {
    *pattern++ = 0;
    if (*pattern != '%' || text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")])
      rebuilder->reason = "a CHECK variable stands for something other than a register";
    // The sign keeps these apart from the named registers that the lines spell out.
    bool again = g_hash_table_contains(rebuilder->variables, text);
    g_hash_table_insert(
        rebuilder->variables, text,
        again ? arena_printf(rebuilder->arena, "%%%s$%u", text, ++rebuilder->definitions)
              : arena_printf(rebuilder->arena, "%%%s$", text));
  }
  const char *name = g_hash_table_lookup(rebuilder->variables, text);
  if (name)
    g_string_append(rebuilder->body, name);
  else
    rebuilder->reason = "a CHECK line uses a variable that is not defined";
}

// The `]]` that closes a variable, past the character classes of its pattern.
static const char *variable_end(const char *text) {
  for (int depth = 0; *text && (depth || !starts_with(text, "]]")); text++)
    depth += (*text == '[') - (*text == ']' && depth);
  return *text ? text : NULL;
}

// The scripts write a regular expression only for an empty line or to escape a bracket.
static const char *append_regex(Rebuilder *rebuilder, const char *text) {
  static const char *const blanks[] = {"{{  $}}", "{{ $}}", "{{$}}", "{{^}}", "{{ *$}}", "{{ *}}"};
  for (size_t i = 0; i < COUNT_OF(blanks); i++)
    if (starts_with(text, blanks[i]))
      return text + strlen(blanks[i]);
  rebuilder->reason = "a CHECK line holds a regular expression";
  return text;
}

static void append_pattern(Rebuilder *rebuilder, const char *text) {
  while (*text && !rebuilder->reason) {
    const char *end = starts_with(text, "[[") ? variable_end(text + 2) : NULL;
    if (end) {
      append_variable(rebuilder, arena_strndup(rebuilder->arena, text + 2, end - text - 2));
      text = end + 2;
    } else if (starts_with(text, "[[")) {
      rebuilder->reason = "a CHECK variable is not closed";
    } else if (starts_with(text, "{{")) {
      text = append_regex(rebuilder, text);
    } else {
      g_string_append_c(rebuilder->body, *text++);
    }
  }
}

static void add_directive(Rebuilder *rebuilder, const char *suffix, Line line) {
  if (starts_with(suffix, "-EMPTY:"))
    return;
  if (*suffix != ':' && !starts_with(suffix, "-NEXT:") && !starts_with(suffix, "-LABEL:")) {
    rebuilder->reason = "its CHECK lines were not generated: they do not list a whole body";
    return;
  }
  const char *pattern = skip_blanks(strchr(suffix, ':') + 1);
  if (starts_with(pattern, "name:")) {
    if (rebuilder->labelled)
      rebuilder->reason = "it has two sets of CHECK lines for these prefixes";
    rebuilder->labelled = true;
    return;
  }
  size_t start = rebuilder->body->len;
  // Where the input has one block, the scripts cut `bb` off the labels of those that a pass adds.
  if (*pattern == '.')
    g_string_append(rebuilder->body, "bb");
  append_pattern(rebuilder, arena_strndup(rebuilder->arena, pattern, line.end - pattern));
  const char *added = skip_blanks(rebuilder->body->str + start);
  if (starts_with(added, "bb.")) {
    rebuilder->has_block = true;
  } else if (*added && !rebuilder->has_block) {
    // The scripts leave out the label of a function's only block.
    rebuilder->has_block = true;
    g_string_prepend(rebuilder->body, "bb.0:");
  }
}

// Generated lines stand inside the body, after the first block's label.
static void rebuild(Rebuilder *rebuilder, const char *text) {
  for (Line line = first_line(text, 1); *line.start && !rebuilder->reason; line = next_line(line)) {
    const char *suffix = line.number > 1 ? directive_suffix(rebuilder->prefixes, line) : NULL;
    if (suffix && *skip_blanks(line.start) == ';')
      add_directive(rebuilder, suffix, line);
    g_string_append_c(rebuilder->body, '\n');
  }
  if (!rebuilder->reason && !rebuilder->has_block)
    rebuilder->reason = "it has no generated CHECK lines for these prefixes";
  else if (!rebuilder->reason && !rebuilder->labelled)
    rebuilder->reason = "its CHECK lines were not generated: they have no label";
}

// CHECK lines cover only the body, so the frame and the pool are those of the test's input.
static void inherit_frame(MirParser *parser, const Function *before) {
  Function *function = parser->function;
  EACH (object, before->stack) {
    mir_declare(parser, object->name, function->stack.count);
    PUSH(parser->arena, function->stack, *object);
  }
  parser->infer_stack = true;
  parser->declared_stack = function->stack.count;
  function->pool = before->pool;
  for (uint32_t i = 0; i < before->pool.count; i++)
    mir_declare(parser, arena_printf(parser->scratch, "%%const.%u", i), i);
}

static void add_outputs(const Function *function, GHashTable *outputs) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (def, instruction->defs)
        if (def->kind == OPERAND_PHYSICAL)
          g_hash_table_add(outputs, (char *)def->text);
}

static const Instruction *last_instruction(const Function *function) {
  const Block *last =
      function->blocks.count ? &function->blocks.items[function->blocks.count - 1] : NULL;
  return last && last->instructions.count ? &last->instructions.items[last->instructions.count - 1]
                                          : NULL;
}

// Lines written by hand often check a part of the body, which would then be refuted for all that
// it leaves out. They are taken as whole only if they set the same outputs and end the same way.
static bool looks_whole(const Function *function, const Function *before) {
  g_autoptr(GHashTable) outputs = g_hash_table_new(g_str_hash, g_str_equal);
  add_outputs(function, outputs);
  guint count = g_hash_table_size(outputs);
  add_outputs(before, outputs);
  const Instruction *last = last_instruction(function), *expected = last_instruction(before);
  return g_hash_table_size(outputs) == count && last && expected &&
         !strcmp(last->opcode, expected->opcode) && last->uses.count == expected->uses.count &&
         last->implicit_uses.count == expected->implicit_uses.count &&
         last->memory.count == expected->memory.count;
}

static const char *why_incomplete(Arena *arena, const Module *test, const Function *function,
                                  const Function *before) {
  if (function->malformed.message)
    return arena_printf(arena, "its CHECK lines do not spell out a whole body: line %u: %s",
                        function->malformed.line, function->malformed.message);
  for (uint32_t i = before->stack.count; i < function->stack.count; i++)
    if (!function->stack.items[i].size)
      return arena_printf(arena, "its CHECK lines do not show the size of %s",
                          function->stack.items[i].name);
  if (!test->generated_checks && !looks_whole(function, before))
    return "its CHECK lines were not generated: they leave out part of the body";
  return NULL;
}

static Function *parse_body(Arena *arena, const Module *test, const Function *before,
                            const char *body) {
  Function *function = NEW(arena, Function, 1);
  *function = (Function){.name = before->name,
                         .path = before->path,
                         .line = before->line,
                         .legalized = before->legalized,
                         .bank_selected = before->bank_selected,
                         .mode = before->mode,
                         .properties = before->properties,
                         .text = arena_strdup(arena, body)};
  MirParser parser = {.arena = arena, .path = before->path, .outline = test->outline};
  function->globals = before->globals;
  EACH (fact, before->facts)
    if (fact->owner != OF_INSTRUCTION)
      function_add_fact(arena, function, NULL, *fact);
  mir_begin_function(&parser, function);
  inherit_frame(&parser, before);
  mir_body(&parser, first_line(body, before->line), strchr(body, 0));
  mir_end_function(&parser);
  return function;
}

Function *read_checks(Arena *arena, const Module *test, const Function *before, Strings prefixes,
                      const char **reason) {
  Rebuilder rebuilder = {.arena = arena_new(),
                         .prefixes = prefixes,
                         .body = g_string_new(NULL),
                         .variables = g_hash_table_new(g_str_hash, g_str_equal)};
  Function *function = NULL;
  if (before->is_ir || before->malformed.message)
    rebuilder.reason = "only well-formed MIR is rebuilt from CHECK lines";
  rebuild(&rebuilder, before->text);
  *reason = rebuilder.reason;
  if (!*reason) {
    function = parse_body(arena, test, before, rebuilder.body->str);
    *reason = why_incomplete(arena, test, function, before);
  }
  g_hash_table_destroy(rebuilder.variables);
  g_string_free(rebuilder.body, true);
  arena_free(rebuilder.arena);
  return *reason ? NULL : function;
}
