// A function is up to two pieces of the text: a YAML document of MIR, and a `define` of IR.
#include "harness/run/split.h"

#include "harness/read/text.h"

#include <glib.h>
#include <string.h>

typedef struct Piece {
  const char *start, *end;
  const char *name;
  const char *stub; // what stands for it when it is taken out; NULL if nothing need
  int32_t function; // -1 for IR that no MIR document belongs to
  bool is_document;
  uint32_t line, last_line;
} Piece;

static const char *line_after(const char *at) {
  at = strchrnul(at, '\n');
  return *at ? at + 1 : at;
}

static bool starts_with_word(const char *at, const char *word) {
  size_t length = strlen(word);
  return !strncmp(at, word, length) && (!at[length] || g_ascii_isspace(at[length]));
}

static bool ends_document(const char *line) {
  return !*line || starts_with_word(line, "---") || starts_with_word(line, "...");
}

// The name after an @.
static const char *ir_name(Arena *arena, const char *at) {
  if (*at != '"')
    return arena_strndup(arena, at, strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-$._"));
  return read_quoted(arena, &at, NULL) ?: "";
}

// A YAML scalar that ends with its line.
static const char *yaml_name(Arena *arena, const char *at) {
  char *name = arena_strndup(arena, at, strcspn(at, "\n"));
  char *comment = strstr(name, " #"), *closing = strrchr(name, name[0]);
  if ((name[0] != '\'' && name[0] != '"') || closing == name) {
    if (comment)
      *comment = 0;
    return g_strchomp(name);
  }
  *closing = 0;
  g_autoptr(GString) unquoted = g_string_new(name + 1);
  if (name[0] == '\'') {
    g_string_replace(unquoted, "''", "'", 0);
  } else {
    g_string_replace(unquoted, "\\\"", "\"", 0);
    g_string_replace(unquoted, "\\\\", "\\", 0);
  }
  return arena_strdup(arena, unquoted->str);
}

// Steps over one character of IR, or a whole string or comment.
static const char *next_ir_character(const char *at) {
  if (*at == ';')
    return strchrnul(at, '\n');
  if (*at == '"')
    at = strchrnul(at + 1, '"');
  return *at ? at + 1 : at;
}

// The body is the first braces that follow the argument list.
static Piece find_definition(Arena *arena, const char *start, const char *limit) {
  Piece piece = {.start = start, .end = limit, .function = -1, .name = ""};
  const char *body = NULL;
  int depth = 0;
  for (const char *at = start; at < limit; at = next_ir_character(at)) {
    if (*at == '@' && !*piece.name)
      piece.name = ir_name(arena, at + 1);
    if (*at == '{' && !depth && *piece.name && !body)
      body = at;
    depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
    if (body && !depth) {
      piece.end = at + 1;
      piece.stub = arena_printf(arena, "%.*s{ unreachable }", (int)(body - start), start);
      break;
    }
  }
  return piece;
}

static void find_definitions(Arena *arena, Split *split, const char *at, const char *limit) {
  for (; at < limit; at = line_after(at)) {
    if (!starts_with_word(skip_blanks(at), "define"))
      continue;
    Piece piece = find_definition(arena, skip_blanks(at), limit);
    PUSH(arena, split->pieces, piece);
    at = piece.end;
  }
}

// Returns where the document ends.
static const char *find_document(Arena *arena, Split *split, const char *start) {
  bool marked = starts_with_word(start, "---");
  const char *name = NULL, *at = marked ? line_after(start) : start;
  for (; !ends_document(at); at = line_after(at)) {
    const char *key = skip_blanks(at);
    // The first `name` is the function's, unless the lists of registers or stack slots come first.
    if ((!name || key == at) && !strncmp(key, "name", 4) && *skip_blanks(key + 4) == ':')
      name = skip_blanks(skip_blanks(key + 4) + 1);
  }
  if (marked && *skip_blanks(start + 3) == '|') {
    find_definitions(arena, split, line_after(start), at);
    return at;
  }
  if (starts_with_word(at, "..."))
    at = line_after(at);
  if (name) {
    // Passes leave alone a function whose selection has failed.
    const char *stub =
        arena_printf(arena, "---\nname: %.*s\nfailedISel: true\n", (int)strcspn(name, "\n"), name);
    PUSH(arena, split->pieces, (Piece){start, at, yaml_name(arena, name), stub, -1, true, 0, 0});
  }
  return at;
}

static uint32_t count_lines(const char *start, const char *end) {
  uint32_t count = 0;
  while ((start = memchr(start, '\n', end - start)))
    start++, count++;
  return count;
}

// Drops the stubs of functions that only their own definition names.
static void drop_needless_stubs(Split *split) {
  Arena *names = arena_new();
  g_autoptr(GHashTable) once = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) twice = g_hash_table_new(g_str_hash, g_str_equal);
  for (const char *line = split->text; *line; line = line_after(line)) {
    if (strchr(";#", *skip_blanks(line)))
      continue;
    for (const char *at = line; *(at += strcspn(at, "@\n")) == '@';) {
      char *name = (char *)ir_name(names, ++at);
      if (!g_hash_table_add(once, name) || g_ascii_isdigit(name[0]))
        g_hash_table_add(twice, name);
    }
  }
  EACH (piece, split->pieces)
    if (!g_hash_table_contains(twice, piece->name))
      piece->stub = NULL;
  arena_free(names);
}

static void number_functions(Arena *arena, Split *split) {
  g_autoptr(GHashTable) definitions = g_hash_table_new(g_str_hash, g_str_equal);
  const char *at = split->text;
  uint32_t line = 1;
  EACH (piece, split->pieces) {
    piece->line = line += count_lines(at, piece->start);
    piece->last_line = line += count_lines(piece->start, piece->end);
    at = piece->end;
    if (split->is_mir && !piece->is_document) {
      g_hash_table_insert(definitions, (char *)piece->name, piece);
      continue;
    }
    piece->function = (int32_t)split->functions.count;
    Piece *definition = g_hash_table_lookup(definitions, piece->name);
    if (definition)
      definition->function = piece->function;
    PUSH(arena, split->functions, (SplitFunction){piece->name, piece->line, line});
  }
}

Split split_module(Arena *arena, const char *text) {
  Split split = {.is_mir = text_is_mir(text), .text = text};
  if (!split.is_mir)
    find_definitions(arena, &split, text, text + strlen(text));
  for (const char *at = text; split.is_mir && *at;)
    at = find_document(arena, &split, at);
  number_functions(arena, &split);
  drop_needless_stubs(&split);
  return split;
}

const char *split_subset(Arena *arena, const Split *split, FunctionNumbers kept) {
  if (kept.count == split->functions.count)
    return split->text;
  bool *keep = NEW(arena, bool, split->functions.count);
  EACH (number, kept)
    keep[*number] = true;
  g_autoptr(GString) text = g_string_new("");
  const char *at = split->text;
  EACH (piece, split->pieces) {
    if (piece->function < 0 || keep[piece->function])
      continue;
    g_string_append_len(text, at, piece->start - at);
    const char *stub = piece->stub ? piece->stub : "";
    g_string_append(text, stub);
    for (uint32_t line = piece->line + count_lines(stub, strchr(stub, 0)); line < piece->last_line;
         line++)
      g_string_append_c(text, '\n');
    at = piece->end;
  }
  g_string_append(text, at);
  return arena_strdup(arena, text->str);
}

const char *split_alone(Arena *arena, const char *text, const char *function) {
  Split split = split_module(arena, text);
  FunctionNumbers kept = {0};
  for (uint32_t i = 0; i < split.functions.count; i++)
    if (!strcmp(split.functions.items[i].name, function))
      PUSH(arena, kept, i);
  return split_subset(arena, &split, kept);
}
