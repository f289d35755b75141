// Reads a command line against a command's table. GLib's option parser is not used because LLVM's
// habit, which we follow, is that a long option takes one dash or two.
#include "harness/cli/command.h"

#include "harness/output/terminal.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const Option *find_option(const Command *command, const char *name) {
  for (const Option *option = command->options; option && option->name; option++)
    if (!strcmp(option->name, name))
      return option;
  return NULL;
}

// What the value should have been, or NULL if it is right.
static const char *expected_value(Arena *arena, const Option *option, const char *value) {
  if (option->kind == OPTION_SECONDS) {
    char *end;
    double seconds = g_ascii_strtod(value, &end);
    return end == value || *end || !isfinite(seconds) || seconds < 0 ? "a number of seconds" : NULL;
  }
  if (option->kind == OPTION_NUMBER)
    return g_ascii_string_to_unsigned(value, 10, 0, UINT64_MAX, NULL, NULL) ? NULL
                                                                            : "a whole number";
  if (option->kind == OPTION_COUNT)
    return g_ascii_string_to_unsigned(value, 10, 1, INT32_MAX, NULL, NULL)
               ? NULL
               : "a whole number from 1 to 2147483647";
  if (strchr(option->value, '|')) {
    g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
    if (!g_strv_contains((const char *const *)choices, value))
      return arena_printf(arena, "one of %s", option->value);
  }
  return *value ? NULL : option->value;
}

// Reads the option at `*at`, and moves that on if the value is a word of its own.
static const char *parse_option(Arguments *arguments, Strings words, uint32_t *at) {
  Arena *arena = arguments->arena;
  const char *word = words.items[*at], *equals = strchrnul(word, '=');
  const char *start = word + (word[1] == '-' ? 2 : 1);
  const Option *option =
      find_option(arguments->command, arena_strndup(arena, start, equals - start));
  if (!option)
    return arena_printf(arena, "unknown option %.*s%s", (int)(equals - word), word,
                        arguments->command->takes_rest ? " (a compiler's flags go after --)" : "");
  const char *value = *equals ? equals + 1 : NULL;
  if (option->kind == OPTION_FLAG) {
    if (value)
      return arena_printf(arena, "--%s takes no value", option->name);
  } else {
    if (!value && *at + 1 == words.count)
      return arena_printf(arena, "--%s needs a value: %s", option->name, option->value);
    value = value ? value : words.items[++*at];
    const char *expected = expected_value(arena, option, value);
    if (expected)
      return arena_printf(arena, "--%s needs %s, not '%s'", option->name, expected, value);
  }
  PUSH(arena, arguments->given, (GivenOption){option, value ? value : ""});
  return NULL;
}

const char *arguments_parse(Arena *arena, const Command *command, Strings words, Arguments *out) {
  *out = (Arguments){.arena = arena, .command = command};
  bool options_ended = false;
  for (uint32_t at = 0; at < words.count; at++) {
    const char *word = words.items[at], *error = NULL;
    if (out->has_rest) {
      PUSH(arena, out->rest, word);
    } else if (options_ended || word[0] != '-' || !word[1]) {
      PUSH(arena, out->operands, word);
    } else if (!strcmp(word, "--")) {
      options_ended = true;
      out->has_rest = command->takes_rest;
    } else if ((error = parse_option(out, words, &at))) {
      return error;
    }
  }
  return NULL;
}

Strings argument_list(const Arguments *arguments, const char *name) {
  Strings values = {0};
  EACH (given, arguments->given)
    if (!strcmp(given->option->name, name))
      PUSH(arguments->arena, values, given->value);
  return values;
}

const char *argument_text(const Arguments *arguments, const char *name) {
  const char *value = NULL;
  EACH (given, arguments->given)
    if (!strcmp(given->option->name, name))
      value = given->value;
  return value;
}

bool argument_given(const Arguments *arguments, const char *name) {
  return argument_text(arguments, name);
}

double argument_seconds(const Arguments *arguments, const char *name, double otherwise) {
  const char *value = argument_text(arguments, name);
  return value ? g_ascii_strtod(value, NULL) : otherwise;
}

uint64_t argument_number(const Arguments *arguments, const char *name, uint64_t otherwise) {
  const char *value = argument_text(arguments, name);
  return value ? g_ascii_strtoull(value, NULL, 10) : otherwise;
}

unsigned argument_jobs(const Arguments *arguments) {
  enum { MOST_JOBS = 1024 };
  return MIN(argument_number(arguments, "jobs", g_get_num_processors()), MOST_JOBS);
}

__attribute__((format(printf, 1, 0))) static void print_error(const char *format, va_list values) {
  g_autofree char *message = g_strdup_vprintf(format, values);
  print_diagnostic(stderr, &(Diagnostic){.message = message});
}

int command_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  print_error(format, values);
  va_end(values);
  return EXIT_ERROR;
}

int usage_error(const Arguments *arguments, const char *format, ...) {
  va_list values;
  va_start(values, format);
  print_error(format, values);
  va_end(values);
  fprintf(stderr, "Try 'lowproof %s --help'.\n", arguments->command->name);
  return EXIT_ERROR;
}
