#include "harness/cases/known.h"

#include "harness/read/read.h"
#include "harness/read/spelling.h"
#include "harness/run/process.h"

#include <errno.h>
#include <fnmatch.h>
#include <glib.h>
#include <jansson.h>
#include <string.h>

typedef enum {
  FILE_KEY,
  FUNCTION_KEY,
  CONFIG_KEY,
  VERDICT_KEY,
  TARGET_KEY,
  ID_KEY,
  OPCODE_KEY,
  KEY_COUNT
} Key;
static const char *const key_names[KEY_COUNT] = {"file",   "function", "config", "verdict",
                                                 "target", "id",       "opcode"};

typedef struct {
  const char *patterns[KEY_COUNT]; // NULL matches anything
} Rule;

struct Known {
  LIST(Rule) rules;
};

// This and parse_json() return what is wrong with the line, or NULL.
static const char *parse_word(Arena *arena, const char *word, Rule *rule) {
  size_t length = strcspn(word, "=");
  if (!word[length])
    return arena_printf(arena, "expected KEY=PATTERN, not '%s'", word);
  for (Key key = 0; key < KEY_COUNT; key++) {
    if (strlen(key_names[key]) != length || strncmp(word, key_names[key], length) != 0)
      continue;
    if (rule->patterns[key])
      return arena_printf(arena, "'%s' is given twice", key_names[key]);
    rule->patterns[key] = arena_strdup(arena, word + length + 1);
    return NULL;
  }
  return arena_printf(arena,
                      "unknown key '%.*s'; the keys are file, function, config, verdict, target, "
                      "id and opcode",
                      (int)length, word);
}

static const char *parse_words(Arena *arena, const char *line, Rule *rule, uint32_t *column) {
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(line, NULL, &words, NULL))
    return "a quote is not closed";
  for (char **word = words; *word; word++) {
    const char *problem = parse_word(arena, *word, rule), *place = strstr(line, *word);
    if (problem) {
      *column += place ? place - line : 0;
      return problem;
    }
  }
  return NULL;
}

static const char *literal_pattern(Arena *arena, const char *text) {
  char *pattern = arena_alloc(arena, 2 * strlen(text) + 1), *out = pattern;
  for (; *text; text++) {
    if (strchr("*?[\\", *text))
      *out++ = '\\';
    *out++ = *text;
  }
  return pattern;
}

static const char *parse_json(Arena *arena, const char *line, Rule *rule) {
  json_error_t error;
  json_auto_t *object = json_loads(line, 0, &error);
  if (!object)
    return arena_strdup(arena, error.text);
  for (Key key = FILE_KEY; key <= VERDICT_KEY; key++) {
    const char *value = json_string_value(json_object_get(object, key_names[key]));
    if (!value)
      return arena_printf(arena, "the object has no string '%s'", key_names[key]);
    rule->patterns[key] = literal_pattern(arena, value);
  }
  return NULL;
}

Known *known_parse(Arena *arena, const char *path, const char *text, Diagnostic *error) {
  Known *known = NEW(arena, Known, 1);
  for (uint32_t number = 1; *text; number++) {
    size_t length = strcspn(text, "\n");
    const char *line = arena_strndup(arena, text, length), *start = line + strspn(line, " \t");
    text += length + (text[length] != 0);
    if (!*start || *start == '#')
      continue;
    Rule rule = {0};
    uint32_t column = start - line + 1;
    const char *problem =
        *start == '{' ? parse_json(arena, start, &rule) : parse_words(arena, start, &rule, &column);
    if (problem) {
      *error = (Diagnostic){path, number, column, problem, line};
      return NULL;
    }
    PUSH(arena, known->rules, rule);
  }
  return known;
}

Known *known_read(Arena *arena, const char *path, Diagnostic *error) {
  const char *text = read_text(arena, path, error);
  return text ? known_parse(arena, path, text, error) : NULL;
}

static bool matches(Key key, const char *pattern, const char *value) {
  if (!pattern || !value)
    return !pattern;
  g_autofree char *spelled = spelled_as_utf8(value);
  if (!fnmatch(pattern, value, 0) || !fnmatch(pattern, spelled, 0))
    return true;
  if (key == FILE_KEY && strchr(value, '/'))
    return matches(key, pattern, strchr(value, '/') + 1);
  if (key == TARGET_KEY && strchr(value, ':')) {
    g_autofree char *shorter = g_strndup(value, strrchr(value, ':') - value);
    return matches(key, pattern, shorter);
  }
  return false;
}

bool known_accepts(const Known *known, const Failure *failure) {
  if (!known)
    return false;
  const char *values[KEY_COUNT] = {failure->file,    failure->function, failure->config,
                                   failure->verdict, failure->target,   failure->id,
                                   failure->opcode};
  EACH (rule, known->rules) {
    Key key = 0;
    while (key < KEY_COUNT && matches(key, rule->patterns[key], values[key]))
      key++;
    if (key == KEY_COUNT)
      return true;
  }
  return false;
}

bool known_accepts_any(const Known *known, Failure failure, Strings opcodes) {
  bool accepted = known_accepts(known, &failure);
  EACH (opcode, opcodes) {
    failure.opcode = *opcode;
    accepted = accepted || known_accepts(known, &failure);
  }
  return accepted;
}

const char *known_rule(Arena *arena, const Failure *failure) {
  const char *values[KEY_COUNT] = {failure->file, failure->function, failure->config,
                                   failure->verdict, [ID_KEY] = failure->id};
  Strings words = {0};
  for (Key key = 0; key < KEY_COUNT; key++) {
    if (!values[key])
      continue;
    g_autofree char *spelled = spelled_as_utf8(values[key]);
    char *pattern = (char *)literal_pattern(arena, spelled);
    for (char *at = pattern; *at; at++)
      if (g_ascii_iscntrl(*at))
        *at = '?';
    g_autofree char *quoted = g_shell_quote(pattern);
    bool plain = !strcmp(words_quote(arena, WORDS(arena, pattern)), pattern);
    PUSH(arena, words, arena_printf(arena, "%s=%s", key_names[key], plain ? pattern : quoted));
  }
  return words_join(arena, words, " ");
}

Known *known_for_adding(Arena *arena, const char *path, Diagnostic *error) {
  FILE *file = fopen(path, "ae");
  if (file)
    fclose(file);
  else
    *error =
        (Diagnostic){path, .message = arena_printf(arena, "cannot write: %s", g_strerror(errno))};
  return file ? known_read(arena, path, error) : NULL;
}

const char *known_append(Arena *arena, const char *path, Strings rules) {
  FILE *file = fopen(path, "a+e");
  if (file && rules.count) {
    bool open_line = !fseek(file, -1, SEEK_END) && fgetc(file) != '\n';
    fseek(file, 0, SEEK_END);
    fprintf(file, "%s%s\n", open_line ? "\n" : "", words_join(arena, rules, "\n"));
  }
  return !file || ferror(file) | fclose(file)
             ? arena_printf(arena, "cannot write %s: %s", path, g_strerror(errno))
             : NULL;
}
