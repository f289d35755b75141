// LLVM has thousands of flags and gains more with each release, so no list of them can be whole.
// Flags are refused by the words in their names. Behind that, no flag may hold a path and the
// compiler runs in an empty scratch folder, so one that slips through has nothing to read or spoil.
#include "harness/run/flags.h"

#include "harness/run/process.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

// These only say where or how much to report, and are left out without changing what is compiled.
static const char *const reporting_flags[] = {"o",
                                              "filetype",
                                              "output-asm-variant",
                                              "disable-output",
                                              "debug",
                                              "debug-only",
                                              "debug-pass*",
                                              "print-*",
                                              "pass-remarks-output",
                                              "stats*",
                                              "time-passes*",
                                              "time-trace*",
                                              "info-output-file",
                                              "save-stats",
                                              "split-dwarf-*",
                                              "crash-diagnostics-*",
                                              "lto-pass-remarks-output",
                                              NULL};

static const char *const refused_flags[] = {"",  "load",    "exec-on-*",  "help*",
                                            "h", "version", "*assembler", NULL};

static const char *const refused_words[] = {
    "plugin",    "view", "dot",    "dotcfg", "gcov", "file",    "files",     "filename",    "dir",
    "directory", "path", "output", "export", "dump", "summary", "summaries", "interactive", NULL};

// The flags whose values name passes, some of which draw graphs or write files.
static const char *const pass_flags[] = {"p", "passes*", "run-pass", NULL};

static bool matches_any(const char *const *patterns, const char *text) {
  while (*patterns && fnmatch(*patterns, text, 0))
    patterns++;
  return *patterns;
}

static const char *flag_name(Arena *arena, const char *flag) {
  flag += strspn(flag, "-");
  return arena_strndup(arena, flag, strcspn(flag, "="));
}

static bool is_reporting(Arena *arena, const char *flag) {
  return flag[0] == '-' && matches_any(reporting_flags, flag_name(arena, flag));
}

static bool is_input(const char *word) {
  return !strcmp(word, "-") || !strcmp(word, "%s") || g_str_has_suffix(word, ".ll") ||
         g_str_has_suffix(word, ".mir") || g_str_has_suffix(word, ".bc");
}

static bool is_value_of(const char *flag, const char *word) {
  if (strchr(flag, '='))
    return false;
  if (!strcmp(flag + strspn(flag, "-"), "o"))
    return true;
  if (!strcmp(flag + strspn(flag, "-"), "mattr") && strcmp(word, "%s") != 0)
    return true; // its value may start with a dash
  return word[0] != '-' && word[0] != '@' && !is_input(word);
}

Strings flags_from_words(Arena *arena, Strings words, const char **input) {
  Strings flags = {0};
  const char *positional = NULL;
  for (uint32_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (word[0] != '@' && (word[0] != '-' || !word[1])) {
      if (positional)
        PUSH(arena, flags, positional); // to be refused, since there can be only one
      positional = word;
      continue;
    }
    if (i + 1 < words.count && is_value_of(word, words.items[i + 1]))
      word = arena_printf(arena, "%s=%s", word, words.items[++i]);
    if (!is_reporting(arena, word))
      PUSH(arena, flags, word);
  }
  if (input && positional)
    *input = positional;
  return flags;
}

static bool has_refused_word(const char *text) {
  // An analysis that is only required writes nothing.
  g_autoptr(GString) rest = g_string_new(text);
  g_string_replace(rest, "require<profile-summary>", "", 0);
  g_auto(GStrv) words = g_strsplit_set(rest->str, "-,;()<>= ", -1);
  for (char **word = words; *word; word++)
    if (g_strv_contains(refused_words, *word))
      return true;
  return false;
}

static const char *flag_refusal(Arena *arena, const char *flag) {
  if (flag[0] == '@')
    return "it reads a response file";
  if (flag[0] != '-')
    return "it is not a flag";
  const char *name = flag_name(arena, flag);
  if (matches_any(refused_flags, name) || is_reporting(arena, flag) ||
      has_refused_word(matches_any(pass_flags, name) ? flag : name))
    return "it could load code, start a program or write a file";
  if (strpbrk(flag, "/%~") || strstr(flag, ".."))
    return "it holds a path or a lit substitution";
  return NULL;
}

const char *flags_refusal(Arena *arena, Strings flags) {
  EACH (flag, flags) {
    const char *cause = flag_refusal(arena, *flag);
    if (cause)
      return arena_printf(arena, "the flag %s is refused: %s", *flag, cause);
  }
  return NULL;
}

// NULL unless the flag has this name.
static const char *value_if_named(const char *flag, const char *name) {
  flag += strspn(flag, "-");
  if (!g_str_has_prefix(flag, name))
    return NULL;
  flag += strlen(name);
  return *flag == '=' ? flag + 1 : *flag ? NULL : flag;
}

const char *flags_value(Strings flags, const char *name) {
  for (uint32_t i = flags.count; i--;) {
    const char *value = value_if_named(flags.items[i], name);
    if (value)
      return value;
  }
  return NULL;
}

bool flags_switch_on(Strings flags, const char *name) {
  const char *value = flags_value(flags, name);
  return value && strcmp(value, "0") != 0 && g_ascii_strcasecmp(value, "false") != 0;
}

Strings flags_without(Arena *arena, Strings flags, const char *name) {
  Strings kept = {0};
  EACH (flag, flags)
    if (!value_if_named(*flag, name))
      PUSH(arena, kept, *flag);
  return kept;
}

Strings flags_with(Arena *arena, Strings flags, const char *name, const char *value) {
  flags = flags_without(arena, flags, name);
  PUSH(arena, flags, arena_printf(arena, "-%s=%s", name, value));
  return flags;
}

// Commas inside brackets belong to one pass, or to a pipeline of its own.
static void add_passes(Arena *arena, Strings *passes, const char *list) {
  int depth = 0;
  for (const char *at = list;; at++) {
    depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
    if (!*at || (*at == ',' && !depth)) {
      PUSH(arena, *passes, arena_strndup(arena, list, at - list));
      list = at + 1;
    }
    if (!*at)
      return;
  }
}

Strings flags_passes(Arena *arena, Strings flags, const char **name) {
  static const char *const names[] = {"run-pass", "passes", "p"};
  Strings passes = {0};
  EACH (flag, flags)
    for (size_t i = 0; i < COUNT_OF(names); i++)
      if (value_if_named(*flag, names[i]))
        add_passes(arena, &passes, value_if_named(*flag, *name = names[i]));
  return passes;
}

bool flags_reach_assembly(Strings flags) {
  return !flags_value(flags, "run-pass") && !flags_value(flags, "passes") &&
         !flags_value(flags, "stop-before") && !flags_value(flags, "stop-after");
}

bool flags_fuse_floats(Strings flags) {
  return flags_switch_on(flags, "enable-unsafe-fp-math") ||
         !g_strcmp0(flags_value(flags, "fp-contract"), "fast");
}

bool flags_loosen_floats(Strings flags) {
  static const char *const switches[] = {"enable-no-nans-fp-math", "enable-no-infs-fp-math",
                                         "enable-no-signed-zeros-fp-math",
                                         "enable-approx-func-fp-math", "enable-fp-mad"};
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    if (flags_switch_on(flags, switches[i]))
      return true;
  return flags_fuse_floats(flags);
}

static const char *unless_empty(const char *text) { return text && *text ? text : NULL; }

const char *flags_architecture(Arena *arena, Strings flags, const char *triple) {
  const char *name = unless_empty(flags_value(flags, "march"));
  if (!name)
    return triple;
  name = !strcmp(name, "x86-64") ? "x86_64" : !strcmp(name, "x86") ? "i386" : name;
  // thumbv7m says more than thumb.
  if (triple && starts_with(triple, name) && triple[strlen(name)] == 'v')
    return triple;
  return arena_printf(arena, "%s%s", name, triple ? strchrnul(triple, '-') : "");
}

const char *flags_triple(Arena *arena, Strings flags, const char *stated) {
  return flags_architecture(arena, flags, unless_empty(flags_value(flags, "mtriple")) ?: stated);
}

Strings flags_of_meaning(Arena *arena, Strings flags) {
  static const char *const neutral[] = {
      "global-isel*",        "fast-isel*",       "verify-*",    "O[0-3]",
      "pass-remarks*",       "*misched*",        "asm-verbose", "show-mc-encoding",
      "aarch64-neon-syntax", "opt-bisect-limit", NULL};
  Strings kept = {0};
  EACH (flag, flags)
    if (!matches_any(neutral, flag_name(arena, *flag)))
      PUSH(arena, kept, *flag + (starts_with(*flag, "--") ? 1 : 0));
  words_sort(kept);
  return kept;
}

TargetName flags_target(Arena *arena, Strings flags) {
  Strings features = {0};
  EACH (flag, flags)
    if (unless_empty(value_if_named(*flag, "mattr")))
      PUSH(arena, features, value_if_named(*flag, "mattr"));
  return (TargetName){
      .triple = flags_triple(arena, flags, NULL),
      .cpu = unless_empty(flags_value(flags, "mcpu")),
      .features = unless_empty(words_join(arena, features, ",")),
  };
}

TargetName target_name_parse(Arena *arena, const char *text) {
  const char *parts[3] = {0};
  g_auto(GStrv) fields = g_strsplit(text ? text : "", ":", 3);
  for (int i = 0; fields[i]; i++)
    parts[i] = unless_empty(arena_strdup(arena, fields[i]));
  return (TargetName){parts[0], parts[1], parts[2]};
}

Strings target_name_flags(Arena *arena, TargetName target) {
  Strings flags = {0};
  if (target.triple)
    PUSH(arena, flags, arena_printf(arena, "-mtriple=%s", target.triple));
  if (target.cpu)
    PUSH(arena, flags, arena_printf(arena, "-mcpu=%s", target.cpu));
  if (target.features)
    PUSH(arena, flags, arena_printf(arena, "-mattr=%s", target.features));
  return flags;
}
