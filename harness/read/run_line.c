// Finds RUN lines, joins their continuations and splits them into words as lit's shell does.
#include "harness/read/run_line.h"

#include "harness/read/input_limits.h"
#include "harness/read/text.h"

#include <glib.h>

enum { LONGEST_RUN_LINE = 1 << 16, MOST_RUN_BYTES = 1 << 20 };

typedef struct {
  Arena *arena;
  const char *at;
  const char *error;
} Splitter;

// The text inside the `%{ %}` that is next; NULL if there is none.
static const char *read_branch(Arena *arena, const char **cursor) {
  const char *start = skip_blanks(*cursor);
  if (!starts_with(start, "%{"))
    return NULL;
  int depth = 1;
  for (const char *at = start + 2; *at; at++) {
    // A substitution such as %{name} has a plain closing brace.
    size_t name = starts_with(at, "%{") ? strcspn(at + 2, "%} \t") : 0;
    if (name && at[2 + name] == '}')
      continue;
    depth += starts_with(at, "%{") - starts_with(at, "%}");
    if (!depth) {
      *cursor = at + 2;
      return arena_strndup(arena, start + 2, at - start - 2);
    }
  }
  return NULL;
}

// Appends `text` to `out` with each %if replaced by its chosen branch. Returns a fault, or NULL.
static const char *choose_branches(Arena *arena, const char *text, GString *out, int depth) {
  if (depth > LIMIT_NESTING)
    return "%if is nested too deeply";
  for (const char *start; (start = strstr(text, "%if "));) {
    g_string_append_len(out, text, start - text);
    text = strstr(start, "%{");
    if (!text)
      return "%if has no %{";
    const char *feature = g_strstrip(arena_strndup(arena, start + 4, text - start - 4));
    bool holds = g_str_has_suffix(feature, "-registered-target") && !strpbrk(feature, "!& ");
    const char *then = read_branch(arena, &text), *otherwise = "";
    if (then && starts_with(skip_blanks(text), "%else")) {
      text = skip_blanks(text) + strlen("%else");
      otherwise = read_branch(arena, &text);
    }
    if (!then || !otherwise)
      return "a branch of %if is not closed by %}";
    const char *fault = choose_branches(arena, holds ? then : otherwise, out, depth + 1);
    if (fault)
      return fault;
  }
  g_string_append(out, text);
  return NULL;
}

// NULL if an operator or the end is next.
static const char *read_word(Splitter *splitter) {
  const char *start = skip_blanks(splitter->at), *at = start;
  g_autoptr(GString) word = g_string_new(NULL);
  char quote = 0;
  for (; *at && (quote || !strchr(" \t\r|&;<>", *at)); at++) {
    bool escapes = *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1])));
    if (escapes)
      g_string_append_c(word, *++at);
    else if (quote ? *at == quote : *at == '"' || *at == '\'')
      quote = quote ? 0 : *at;
    else
      g_string_append_c(word, *at);
  }
  if (quote)
    splitter->error = "a quote is not closed";
  splitter->at = at;
  return at > start ? arena_strdup(splitter->arena, word->str) : NULL;
}

// Reads a redirection, if one is next.
static bool read_redirection(Splitter *splitter, RunCommand *command) {
  const char *start = skip_blanks(splitter->at);
  const char *arrow = start + (g_ascii_isdigit(*start) || *start == '&');
  if (*arrow != '<' && *arrow != '>')
    return false;
  splitter->at = arrow + 1 + (arrow[1] == '>');
  bool duplicates = *splitter->at == '&';
  splitter->at += duplicates;
  const char *word = read_word(splitter);
  if (!word)
    splitter->error = "a redirection names no file";
  else if (*arrow == '<')
    command->input = word;
  else if (*start != '2' && !(duplicates && g_ascii_isdigit(*word)))
    command->output = word;
  command->appends |= word && command->output == word && arrow[1] == '>';
  return true;
}

static bool is_assignment(const char *word) {
  size_t length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
  return length && word[length] == '=';
}

// Takes a word that stands ahead of the program. The environment that these set is not passed on,
// since it could load code.
static bool take_prefix(RunCommand *command, const char *word, const char *previous) {
  if (!strcmp(word, "not"))
    command->expect_failure = !command->expect_failure;
  else if (command->expect_failure && !strcmp(word, "--crash"))
    command->expect_crash = true;
  else
    return !strcmp(word, "env") || !strcmp(word, "/usr/bin/env") || is_assignment(word) ||
           (*previous && *word == '-') || !strcmp(previous, "-u");
  return true;
}

static RunCommand read_command(Splitter *splitter) {
  RunCommand command = {0};
  const char *previous = "";
  while (!splitter->error) {
    if (read_redirection(splitter, &command))
      continue;
    const char *word = read_word(splitter);
    if (!word)
      break;
    if (command.words.count || !take_prefix(&command, word, previous))
      PUSH(splitter->arena, command.words, word);
    previous = word;
  }
  // `env` or an assignment may stand alone, and then runs nothing.
  if (!command.words.count && *previous && !command.expect_failure)
    PUSH(splitter->arena, command.words, previous);
  if (!command.words.count && !splitter->error)
    splitter->error = "expected a command";
  return command;
}

static void add_prefixes(Arena *arena, Strings words, Strings *prefixes) {
  bool named = false;
  for (uint32_t i = 1; i < words.count; i++) {
    const char *option = words.items[i] + starts_with(words.items[i], "--");
    size_t length = strcspn(option, "=");
    if (!starts_with(option, "-check-prefix") || strncmp(option, "-check-prefixes", length) != 0)
      continue;
    const char *list = option[length]        ? option + length + 1
                       : i + 1 < words.count ? words.items[++i]
                                             : "";
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
      if (**name)
        strings_add(arena, prefixes, arena_strdup(arena, *name));
    named = true;
  }
  if (!named)
    strings_add(arena, prefixes, "CHECK");
}

static bool accept_operator(Splitter *splitter, const char *token) {
  if (!starts_with(splitter->at, token))
    return false;
  splitter->at = skip_blanks(splitter->at + strlen(token));
  return true;
}

static RunLine read_pipeline(Splitter *splitter, uint32_t number) {
  RunLine line = {.line = number};
  do {
    RunCommand command = read_command(splitter);
    if (splitter->error)
      break;
    command.piped = line.commands.count > 0;
    PUSH(splitter->arena, line.commands, command);
    const char *program = strrchr(command.words.items[0], '/');
    if (starts_with(program ? program + 1 : command.words.items[0], "FileCheck"))
      add_prefixes(splitter->arena, command.words, &line.prefixes);
  } while (!starts_with(splitter->at, "||") &&
           (accept_operator(splitter, "|&") || accept_operator(splitter, "|")));
  return line;
}

static void add_lines(Arena *arena, RunLines *lines, const char *text, uint32_t number) {
  g_autoptr(GString) chosen = g_string_new(NULL);
  Splitter splitter = {.arena = arena};
  splitter.error = strlen(text) > LONGEST_RUN_LINE
                       ? "the RUN line is longer than the limit of 64 KiB"
                       : choose_branches(arena, text, chosen, 0);
  splitter.at = skip_blanks(chosen->str);
  uint32_t count = lines->count;
  while (*splitter.at && !splitter.error) {
    PUSH(arena, *lines, read_pipeline(&splitter, number));
    if (!accept_operator(&splitter, "&&") && !accept_operator(&splitter, "||") &&
        !accept_operator(&splitter, ";"))
      accept_operator(&splitter, "&");
  }
  if (splitter.error) {
    lines->count = count;
    PUSH(arena, *lines, (RunLine){.line = number, .error = splitter.error});
  }
}

typedef enum { KEYWORD_RUN, KEYWORD_DEFINE, KEYWORD_REDEFINE, KEYWORD_COUNT } Keyword;

// What follows the line's first keyword, or NULL. A keyword that is the end of a longer word, as
// people write to turn a line off, does not count, nor does one in a string constant.
static const char *keyword_text(Line line, Keyword *keyword) {
  static const char *const names[] = {"RUN:", "DEFINE:", "REDEFINE:"};
  const char *first = NULL;
  for (Keyword each = 0; each < KEYWORD_COUNT; each++) {
    const char *found = memmem(line.start, line.end - line.start, names[each], strlen(names[each]));
    if (found && (!first || found < first)) {
      first = found;
      *keyword = each;
    }
  }
  bool in_string = false;
  for (const char *at = line.start; first && at < first && (in_string || !strchr(";#", *at)); at++)
    in_string ^= *at == '"';
  if (!first || in_string ||
      (first > line.start && (g_ascii_isalnum(first[-1]) || first[-1] == '_' ||
                              (*keyword != KEYWORD_RUN && first[-1] == '-'))))
    return NULL;
  return skip_blanks(first + strlen(names[*keyword]));
}

// Appends `text` with each %{name} that is defined replaced. Returns a fault, or NULL.
static const char *expand(GHashTable *definitions, const char *text, GString *out, int depth,
                          size_t *budget) {
  if (depth > LIMIT_NESTING)
    return "a substitution is defined in terms of itself";
  for (const char *start; (start = strstr(text, "%{"));) {
    size_t length = strcspn(start + 2, "} %") + 3;
    g_autofree char *name = g_strndup(start, length);
    const char *value = g_hash_table_lookup(definitions, name);
    g_string_append_len(out, text, start - text + (value ? 0 : 2));
    text = start + (value ? length : 2);
    if (value && *budget <= strlen(value))
      return "the substitutions are past the limit of 1 MiB in all";
    *budget -= value ? strlen(value) + 1 : 0;
    const char *fault = value ? expand(definitions, value, out, depth + 1, budget) : NULL;
    if (fault)
      return fault;
  }
  g_string_append(out, text);
  return NULL;
}

static const char *define(Arena *arena, GHashTable *definitions, Keyword keyword,
                          const char *text) {
  const char *equals = strchr(text, '=');
  char *name = g_strstrip(arena_strndup(arena, text, equals ? equals - text : 0));
  if (!starts_with(name, "%{") || !g_str_has_suffix(name, "}"))
    return "expected %{NAME} = VALUE";
  if (keyword == KEYWORD_DEFINE && g_hash_table_contains(definitions, name))
    return arena_printf(arena, "%s is defined already; REDEFINE: changes it", name);
  g_hash_table_insert(definitions, name, g_strstrip(arena_strdup(arena, equals + 1)));
  return NULL;
}

RunLines read_run_lines(Arena *arena, const char *text) {
  RunLines lines = {0};
  g_autoptr(GString) joined = g_string_new(NULL);
  g_autoptr(GString) expanded = g_string_new(NULL);
  g_autoptr(GHashTable) definitions = g_hash_table_new(g_str_hash, g_str_equal);
  uint32_t first = 0;
  size_t total = 0, budget = MOST_RUN_BYTES;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    Keyword keyword = KEYWORD_RUN;
    const char *start = keyword_text(line, &keyword), *end = line.end;
    if (!start || (keyword != KEYWORD_RUN && !first && !starts_with(start, "%{")))
      continue;
    first = first ? first : line.number;
    total += end - line.start;
    if (total > MOST_RUN_BYTES) {
      PUSH(arena, lines,
           (RunLine){.line = first, .error = "the RUN lines are past the limit of 1 MiB in all"});
      return lines;
    }
    while (end > start && is_blank(end[-1]))
      end--;
    bool continues = end > start && end[-1] == '\\';
    g_string_append_len(joined, start, end - start - continues);
    g_string_append_c(joined, ' ');
    if (continues)
      continue;
    const char *fault = keyword == KEYWORD_RUN
                            ? expand(definitions, joined->str, expanded, 0, &budget)
                            : define(arena, definitions, keyword, joined->str);
    if (fault)
      PUSH(arena, lines, (RunLine){.line = first, .error = fault});
    else if (keyword == KEYWORD_RUN)
      add_lines(arena, &lines, expanded->str, first);
    g_string_truncate(joined, 0);
    g_string_truncate(expanded, 0);
    first = 0;
  }
  if (first)
    PUSH(arena, lines,
         (RunLine){.line = first, .error = "the RUN line ends in '\\' and none follows"});
  return lines;
}
