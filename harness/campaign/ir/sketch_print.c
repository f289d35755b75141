// Prints a sketch as IR that every release reads, with a declaration for all that it names.
#include "harness/campaign/ir/sketch.h"

#include "harness/run/process.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  const char *suffix;
  GHashTable *names;
  Strings globals; // by their old names, in order of first mention
  uint32_t locals;
} Printer;

static bool is_shared(const char *name) {
  return starts_with(name, "@llvm.") || has_word("@memcmp @bcmp", name);
}

static const char *new_name(void *context, const char *name) {
  Printer *p = context;
  const char *known = g_hash_table_lookup(p->names, name);
  if (known)
    return known;
  if (*name == '@')
    PUSH(p->arena, p->globals, name);
  known = *name == '%'      ? arena_printf(p->arena, "%%v%u", p->locals++)
          : is_shared(name) ? name
                            : arena_printf(p->arena, "@g%u%s", p->globals.count, p->suffix);
  g_hash_table_insert(p->names, (char *)name, (char *)known);
  return known;
}

static const char *renamed(Printer *p, const char *text) {
  return ir_rename(p->arena, text, "%@", new_name, p);
}

// The type that the text begins with, and the attributes after it that the ABI looks at.
static const char *parameter_of(Arena *arena, const char *argument, bool with_attributes) {
  Type type;
  const char *at = ir_read_type(argument, &type) ?: argument;
  const char *text = arena_strndup(arena, argument, at - argument);
  for (const char *end; with_attributes && *at; at = end) {
    end = ir_token_end(at);
    const char *word = arena_strndup(arena, at, end - at);
    if (has_word("byval sret align", word))
      end = ir_token_end(end + (*end == ' '));
    if (has_word("signext zeroext inreg byval sret align nest swiftself", word))
      text = arena_printf(arena, "%s %.*s", text, (int)(end - at), at);
  }
  return text;
}

static const char *declaration_from(Printer *p, const char *call, const char *callee,
                                    const char *name) {
  Arena *arena = p->arena;
  const char *at = call, *end = NULL, *head = "";
  Type type;
  for (; at < callee && !(end = ir_read_type(at, &type)); at = ir_token_end(at)) {
    const char *word = arena_strndup(arena, at, ir_token_end(at) - at);
    if (!is_shared(name) &&
        (has_word("signext zeroext inreg amdgpu_gfx", word) || g_str_has_suffix(word, "cc")))
      head = arena_printf(arena, "%s%s ", head, word);
  }
  if (!end)
    return "";
  const char *open = ir_token_end(callee), *stated = end + strspn(end, " ");
  Strings parameters = ir_split(arena, open + 1, ir_token_end(open) - 1);
  EACH (parameter, parameters)
    *parameter = parameter_of(arena, *parameter, !is_shared(name));
  Strings fixed =
      *stated == '(' ? ir_split(arena, stated + 1, ir_token_end(stated) - 1) : parameters;
  for (uint32_t i = 0; i < MIN(fixed.count, parameters.count); i++)
    fixed.items[i] = strcmp(fixed.items[i], "...") ? parameters.items[i] : "...";
  return arena_printf(arena, "declare %s%.*s %s(%s)", head, (int)(end - at), at, new_name(p, name),
                      words_join(arena, fixed, ", "));
}

static const char *declaration_of(Printer *p, const Sketch *sketch, const char *name) {
  EACH (global, sketch->globals)
    if (ir_find_name(*global, name) == *global)
      return renamed(p, *global);
  EACH (line, sketch->lines) {
    const char *callee = ir_find_name(line->text, name);
    if (callee && callee[strlen(name)] == '(')
      return declaration_from(p, line->text, callee, name);
  }
  return arena_printf(p->arena, "%s = external global [4096 x i8], align 16", new_name(p, name));
}

// Names are given in order of definition.
static void name_locals(Printer *p, const Sketch *sketch) {
  uint32_t blocks = 0;
  EACH (argument, sketch->arguments)
    new_name(p, argument->name);
  EACH (line, sketch->lines)
    if (statement_is(line, "label"))
      g_hash_table_insert(p->names, (char *)line->name, arena_printf(p->arena, "%%b%u", blocks++));
    else if (line->name)
      new_name(p, line->name);
}

Printed sketch_print(Arena *arena, const Sketch *sketch, const char *suffix) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) text = g_string_new("");
  Printer p = {arena, suffix, names};
  name_locals(&p, sketch);
  Strings arguments = {0}, shared = {0};
  EACH (argument, sketch->arguments)
    PUSH(arena, arguments,
         arena_printf(arena, "%s %s", argument->text, new_name(&p, argument->name)));
  if (sketch->is_variadic)
    PUSH(arena, arguments, "...");
  g_string_append_printf(text, "define %s%s @f%s(%s)%s {\n", sketch->head, sketch->result, suffix,
                         words_join(arena, arguments, ", "), sketch->tail);
  EACH (line, sketch->lines)
    if (statement_is(line, "label"))
      g_string_append_printf(text, "%s:\n", new_name(&p, line->name) + 1);
    else
      g_string_append_printf(text, "  %s%s%s\n", line->name ? new_name(&p, line->name) : "",
                             line->name ? " = " : "", renamed(&p, line->text));
  g_string_append(text, "}\n");
  for (uint32_t i = 0; i < p.globals.count; i++) { // one may name further ones
    const char *declaration = declaration_of(&p, sketch, p.globals.items[i]);
    if (is_shared(p.globals.items[i]))
      PUSH(arena, shared, declaration);
    else
      g_string_append_printf(text, "%s\n", declaration);
  }
  return (Printed){arena_strdup(arena, text->str), shared};
}

const char *sketch_text(Arena *arena, const Sketch *sketch, const char *suffix) {
  Printed printed = sketch_print(arena, sketch, suffix);
  return arena_printf(arena, "%s%s%s", printed.definition, words_join(arena, printed.shared, "\n"),
                      printed.shared.count ? "\n" : "");
}
