// A RUN line only ever tells us which flags to give. The program that it names is never started.
// The files and pipes between its commands are followed by name, and never made.
#include "harness/cases/commands.h"

#include "harness/read/run_line.h"
#include "harness/read/text.h"
#include "harness/run/process.h"

#include <glib.h>

// What a file or a pipe holds.
typedef struct {
  bool known; // it is the test, after `steps`
  InputSteps steps;
  uint32_t producer; // the number of the compiler command that wrote it, from 1; or 0
} Content;

typedef struct {
  Arena *arena;
  const char *text;
  GHashTable *files; // Content by path
  const char *folder;
  TestCommands commands;
} Shell;

static const char *program_name(const char *word) {
  const char *base = strrchr(word, '/');
  return base ? base + 1 : word + (word[0] == '%');
}

// llc, %llc, llc-14 and /any/folder/llc all mean the llc that the user chose.
static bool names_tool(const char *word, Tool *tool) {
  const char *base = program_name(word);
  for (*tool = 0; *tool < TOOL_COUNT; ++*tool) {
    if (!g_str_has_prefix(base, tool_name(*tool)))
      continue;
    const char *suffix = base + strlen(tool_name(*tool));
    if (!suffix[strspn(suffix, "-." G_CSET_DIGITS)] || !strcmp(word, "%llc_dwarf"))
      return true;
  }
  return false;
}

static const char *full_path(const Shell *shell, const char *name) {
  name += starts_with(name, "./") ? 2 : 0;
  return strchr("%/", *name) ? name : arena_printf(shell->arena, "%s/%s", shell->folder, name);
}

static Content read_file(const Shell *shell, const char *name, Content standard_input) {
  if (!name || !strcmp(name, "-"))
    return standard_input;
  const Content *content = g_hash_table_lookup(shell->files, full_path(shell, name));
  return content ? *content : (Content){0};
}

static void write_file(Shell *shell, const char *name, Content content) {
  if (strcmp(name, "%s") != 0)
    g_hash_table_insert(shell->files, (char *)full_path(shell, name),
                        arena_copy(shell->arena, &content, sizeof content));
}

static Content with_steps(Arena *arena, Content content, InputSteps more) {
  enum { MOST_STEPS = 64 };
  Content next = {.known = content.known && content.steps.count + more.count <= MOST_STEPS};
  for (uint32_t i = 0; next.known && i < content.steps.count + more.count; i++)
    PUSH(arena, next.steps,
         i < content.steps.count ? content.steps.items[i] : more.items[i - content.steps.count]);
  return next;
}

// The value of `-name X` or `-name=X`, or NULL.
static const char *option_value(Strings words, const char *name) {
  for (uint32_t i = 1; i < words.count; i++) {
    const char *value =
        *words.items[i] == '-' ? flags_value((Strings){words.items + i, 1, 1}, name) : NULL;
    if (value && (*value || i + 1 < words.count))
      return *value ? value : words.items[i + 1];
  }
  return NULL;
}

// The words after the program that are no options, nor the value of -o.
static Strings operands_of(Arena *arena, Strings words) {
  Strings operands = {0};
  for (uint32_t i = 1; i < words.count; i++)
    if (!strcmp(words.items[i], "-o"))
      i++;
    else if (*words.items[i] != '-' || !words.items[i][1])
      PUSH(arena, operands, words.items[i]);
  return operands;
}

static Content run_compiler(Shell *shell, const RunLine *line, const RunCommand *run, Tool tool,
                            Content input) {
  Arena *arena = shell->arena;
  const char *name = NULL;
  Strings arguments = {run->words.items + 1, run->words.count - 1, 0};
  TestCommand command = {.line = line->line,
                         .tool = tool,
                         .flags = flags_from_words(arena, arguments, &name),
                         .expects_failure = run->expect_failure};
  input = read_file(shell, name, input);
  command.input = input.steps;
  command.follows_test = input.known;
  command.obstacle = flags_refusal(arena, command.flags);
  if (!command.obstacle && !input.known)
    command.obstacle = arena_printf(
        arena, "the input of %s is not the test, nor made from it in a way that lowproof follows",
        tool_name(tool));
  PUSH(arena, shell->commands, command);

  InputStep step = {.kind = STEP_COMPILE, .tool = tool, .flags = command.flags};
  input.known &= !command.obstacle && (tool == TOOL_OPT || !flags_reach_assembly(command.flags));
  Content output = with_steps(arena, input, (InputSteps){&step, 1, 1});
  output.producer = shell->commands.count;
  return output;
}

static Content run_sed(Shell *shell, Strings words, Content input) {
  InputSteps steps = {0};
  Strings files = {0};
  bool understood = true, scripted = false;
  EACH (word, words)
    scripted |= !strcmp(*word, "-e");
  for (uint32_t i = 1; i < words.count; i++) {
    const char *word = words.items[i];
    if (!strcmp(word, "-e") && i + 1 < words.count) {
      understood &= steps_from_sed(shell->arena, words.items[++i], &steps);
    } else if (*word == '-' && word[1]) {
      understood &= !strcmp(word, "-E") || !strcmp(word, "-r");
    } else if (!scripted) {
      understood &= steps_from_sed(shell->arena, word, &steps);
      scripted = true;
    } else {
      PUSH(shell->arena, files, word);
    }
  }
  if (understood && files.count <= 1)
    return with_steps(shell->arena, read_file(shell, files.count ? *files.items : NULL, input),
                      steps);
  // It may have edited them in place.
  EACH (file, files)
    write_file(shell, *file, (Content){0});
  return (Content){0};
}

static void run_split_file(Shell *shell, Content input, const char *folder) {
  Strings parts = split_file_parts(shell->arena, shell->text);
  EACH (part, parts) {
    InputStep step = {.kind = STEP_PART, .text = *part};
    write_file(shell, arena_printf(shell->arena, "%s/%s", folder, *part),
               with_steps(shell->arena, input, (InputSteps){&step, 1, 1}));
  }
}

// Such as `valgrind llc` or `bash -c 'llc ...'`.
static bool hides_compiler(Strings words) {
  static const char *const harmless[] = {"echo", "grep", "count", "rm", "mkdir", NULL};
  if (is_one_of(words.items[0], harmless))
    return false;
  EACH (word, words)
    if (g_regex_match_simple("(^|[\\s(/%${`'\"])(llc|opt)(-\\d+)?($|[\\s}])", *word,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
      return true;
  return false;
}

// Returns what the command prints, or writes to the file after -o.
static Content run_command(Shell *shell, const RunLine *line, const RunCommand *run,
                           Content input) {
  static const char *const copiers[] = {"cat", "llvm-as", "llvm-dis", NULL};
  const char *program = program_name(run->words.items[0]);
  Strings operands = operands_of(shell->arena, run->words);
  const char *first = operands.count ? operands.items[0] : NULL;
  Tool tool;
  if (names_tool(run->words.items[0], &tool))
    return run_compiler(shell, line, run, tool, input);
  if (!strcmp(program, "sed"))
    return run_sed(shell, run->words, input);
  if (is_one_of(program, copiers) && operands.count <= 1)
    return read_file(shell, first, input);
  if (!strcmp(program, "tee") && operands.count == 1 && run->words.count == 2) {
    write_file(shell, first, input);
    return input;
  }
  if (!strcmp(program, "cd") && first) {
    shell->folder = full_path(shell, first);
  } else if (!strcmp(program, "cp") && operands.count == 2) {
    write_file(shell, operands.items[1], read_file(shell, first, input));
  } else if (!strcmp(program, "split-file") && operands.count == 2) {
    run_split_file(shell, read_file(shell, first, input), operands.items[1]);
  } else if (starts_with(program, "FileCheck")) {
    input = read_file(shell, option_value(run->words, "input-file"), input);
    TestCommand *checked = input.producer ? &shell->commands.items[input.producer - 1] : NULL;
    if (checked && !checked->prefixes.count)
      checked->prefixes = line->prefixes;
  } else if (hides_compiler(run->words)) {
    PUSH(shell->arena, shell->commands,
         (TestCommand){.line = line->line,
                       .prefixes = line->prefixes,
                       .obstacle = arena_printf(shell->arena, "the compiler is started through %s",
                                                run->words.items[0])});
  }
  return (Content){.producer = input.producer};
}

static void run_pipeline(Shell *shell, const RunLine *line) {
  Content piped = {0};
  EACH (run, line->commands) {
    Content output = run_command(shell, line, run, read_file(shell, run->input, piped));
    const char *file = option_value(run->words, "o");
    file = file && strcmp(file, "-") != 0 ? file : run->output;
    if (file)
      write_file(shell, file, run->appends ? (Content){0} : output);
    piped = file ? (Content){0} : output;
  }
}

TestCommands test_commands(Arena *arena, const char *text) {
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  Content test = {.known = true};
  g_hash_table_insert(files, "%s", &test);
  Shell shell = {arena, text, files, ".", {0}};
  RunLines lines = read_run_lines(arena, text);
  EACH (line, lines) {
    if (line->error)
      PUSH(arena, shell.commands, (TestCommand){.line = line->line, .error = line->error});
    run_pipeline(&shell, line);
  }
  TestCommand *commands = shell.commands.items;
  for (uint32_t i = 1; i < shell.commands.count; i++)
    if (commands[i - 1].line == commands[i].line) {
      commands[i - 1].step = MAX(commands[i - 1].step, 1);
      commands[i].step = commands[i - 1].step + 1;
    }
  return shell.commands;
}

Strings test_commands_flags(Arena *arena, TestCommands commands) {
  Strings shared = commands.count ? flags_of_meaning(arena, commands.items[0].flags) : (Strings){0};
  EACH (command, commands) {
    Strings own = flags_of_meaning(arena, command->flags), kept = {0};
    PUSH(arena, own, NULL);
    EACH (flag, shared)
      if (is_one_of(*flag, own.items))
        PUSH(arena, kept, *flag);
    shared = kept;
  }
  return shared;
}

TargetName test_commands_target(Arena *arena, TestCommands commands) {
  TargetName first = {0};
  EACH (command, commands) {
    TargetName target = flags_target(arena, command->flags);
    if (command == commands.items)
      first = target;
    if (!first.triple)
      first.triple = target.triple;
    if (g_strcmp0(first.cpu, target.cpu))
      first.cpu = NULL;
    if (g_strcmp0(first.features, target.features))
      first.features = NULL;
  }
  return first;
}
