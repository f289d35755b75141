// The `lowproof eval` command that shows a counterexample again.
#include "harness/cases/input.h"
#include "harness/run/process.h"
#include "harness/run/split.h"

#include <glib.h>
#include <string.h>

// Only the function in question, and its partner if it is the @src of a pair.
static const char *pack_function(Arena *arena, const char *text, const char *name) {
  const char *partner = g_str_has_prefix(name, "src") ? arena_printf(arena, "tgt%s", name + 3) : "";
  Split split = split_module(arena, text);
  FunctionNumbers kept = {0};
  EACH (function, split.functions)
    if (!strcmp(function->name, name) || !strcmp(function->name, partner))
      PUSH(arena, kept, function - split.functions.items);
  return input_pack(arena, split_subset(arena, &split, kept));
}

static void add_settings(Arena *arena, Strings *words, Bindings bindings) {
  EACH (binding, bindings)
    words_append(
        arena, words,
        WORDS(arena, "--set", arena_printf(arena, "%s=%s", binding->name, binding->value)));
}

const char *case_replay(Arena *arena, const Case *item) {
  Strings words = WORDS(arena, "lowproof", "eval");
  EACH (word, item->source) {
    const SourceFile *piped = *word == item->piped[0].path   ? &item->piped[0]
                              : *word == item->piped[1].path ? &item->piped[1]
                                                             : NULL;
    PUSH(arena, words, piped ? pack_function(arena, piped->text, item->function) : *word);
  }
  words_append(arena, &words, WORDS(arena, "--function", item->function));
  if (item->options.strict_poison)
    PUSH(arena, words, "--strict-poison");
  const Counterexample *counterexample = item->result.counterexample;
  add_settings(arena, &words, counterexample->inputs);
  add_settings(arena, &words, counterexample->choices);
  add_settings(arena, &words, counterexample->memory);
  add_settings(arena, &words, counterexample->functions);
  return words_quote(arena, words);
}
