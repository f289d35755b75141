// The wordings here are those of LLVM 13 to 22.
#include "harness/run/diagnose.h"

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

// From the C++ ABI; libstdc++ has it.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

static Strings all_matches(Arena *arena, const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  Strings found = {0};
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *group = g_match_info_fetch(match, 1);
    PUSH(arena, found, arena_strdup(arena, group));
  }
  return found;
}

// The pattern's first group, or NULL.
static const char *first_match(Arena *arena, const char *pattern, const char *text) {
  Strings found = all_matches(arena, pattern, text);
  return found.count ? found.items[0] : NULL;
}

static const char *last_match(Arena *arena, const char *pattern, const char *text) {
  Strings found = all_matches(arena, pattern, text);
  return found.count ? found.items[found.count - 1] : NULL;
}

static Strings stack_frames(Arena *arena, const char *log) {
  static const char *const machinery[] = {"llvm::sys::PrintStackTrace",
                                          "llvm::sys::RunSignalHandlers",
                                          "SignalHandler",
                                          "raise",
                                          "gsignal",
                                          "abort",
                                          "pthread_kill",
                                          "__libc_start_main",
                                          "_start",
                                          NULL};
  // `3 libLLVM.so 0x7f00 name(types) + 12` since release 16, `libLLVM.so(name+0xc)[0x7f00]` before.
  Strings symbols = all_matches(arena,
                                "^(?| *#?\\d+ +(?:\\S+ +)?0x[0-9a-f]+ ([^(\\n].*?)(?: \\+ \\d+)?"
                                "|\\S+\\((\\w+)\\+0x[0-9a-f]+\\) ?\\[0x[0-9a-f]+\\])$",
                                log);
  Strings frames = {0};
  EACH (symbol, symbols) {
    char *demangled = g_str_has_prefix(*symbol, "_Z") ? __cxa_demangle(*symbol, 0, 0, 0) : NULL;
    const char *signature = demangled ? demangled : *symbol;
    const char *name = arena_strndup(arena, signature, strcspn(signature, "("));
    free(demangled);
    if (!g_strv_contains(machinery, name))
      PUSH(arena, frames, name);
  }
  return frames;
}

static const char *blamed_function(Arena *arena, const char *log) {
  const char *name = last_match(arena, "Running pass .* on function ['\"]@?\"?(.*?)\"?['\"]$", log);
  if (!name)
    name = first_match(arena, "^(?:LLVM ERROR|error): .*in function:? ([^ )\\n]+)", log);
  return name ? name : first_match(arena, "^- function: +(.*)$", log);
}

static const char *without_function_suffix(Arena *arena, const char *message) {
  const char *suffix = strstr(message, " (in function: ");
  return suffix ? arena_strndup(arena, message, suffix - message) : message;
}

// A fatal error with which the compiler owns up to a gap, and not to a fault. SelectionDAG has
// nothing to fall back on, so what it cannot select is a fault.
static bool is_deliberate(const char *message) {
  return !starts_with(message, "Cannot select: ") &&
         g_regex_match_simple("\\(in function: |unable to|cannot select|unsupported|unimplemented|"
                              "not (yet )?(supported|implemented)",
                              message, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static const char *ending_message(Arena *arena, ProcessResult result) {
  if (result.ending == PROCESS_SIGNALLED)
    return arena_printf(arena, "%s (signal %d)", sigdescr_np(result.status) ?: "killed",
                        result.status);
  return arena_printf(arena, "exit status %d", result.status);
}

// The compiler stopped in an orderly way, with an error about its flags or its input.
static void diagnose_error(Arena *arena, ProcessResult result, const char *path, Diagnosis *out) {
  const char *log = result.errors;
  const char *message = first_match(arena, "^(.*\\berror: .*)$", log);
  if (!message)
    message = first_match(arena, "^(?!remark: |warning: )(.*\\S.*)$", log);
  if (!message)
    message = ending_message(arena, result);
  const char *position = strstr(message, "<stdin>:");
  if (position) {
    out->line = strtoul(position + strlen("<stdin>:"), NULL, 10);
    message = arena_printf(arena, "%s%s", path ? path : "input", position + strlen("<stdin>"));
  } else if (message[0] == '/' && strstr(message, ": ")) {
    message = strstr(message, ": ") + 2; // the compiler's own path
  }
  out->outcome.fate = out->outcome.name ? FATE_DECLINED : FATE_REJECTED;
  out->outcome.message = message;
}

Diagnosis diagnose_failure(Arena *arena, ProcessResult result, const char *path) {
  const char *log = result.errors;
  if (result.ending == PROCESS_NOT_STARTED)
    return (Diagnosis){.outcome = {.fate = FATE_ERROR, .message = log}};
  Diagnosis diagnosis = {.outcome = {
                             .name = blamed_function(arena, log),
                             .pass = last_match(arena, "Running pass ['\"](.*?)['\"] on ", log),
                             .frames = stack_frames(arena, log),
                             .log = log,
                         }};
  Compiled *outcome = &diagnosis.outcome;
  const char *fatal = first_match(arena, "^LLVM ERROR: (.*)$", log);
  const char *bad_code = first_match(arena, "^\\*\\*\\* (Bad machine code: .*) \\*\\*\\*$", log);
  // AMDGPU's printer verifies each instruction, in every build, and goes on to other functions.
  const char *illegal = first_match(arena, "^error: (Illegal instruction detected: .*)$", log);
  if (result.ending == PROCESS_TIMED_OUT) {
    outcome->fate = FATE_HANG;
    outcome->message = "the compiler passed its time limit";
  } else if (first_match(arena, "(ERROR: out of memory|std::bad_alloc|hard rss limit)", log)) {
    outcome->fate = FATE_HANG;
    outcome->message = "the compiler passed its memory limit";
  } else if (bad_code) {
    // llc verifies MIR as it reads it, before any pass runs.
    outcome->fate = outcome->pass ? FATE_INVALID : FATE_REJECTED;
    outcome->message = bad_code;
  } else if (fatal && g_str_has_prefix(fatal, "Broken ")) {
    outcome->fate = FATE_INVALID;
    outcome->message = first_match(arena, "^(.*\\S.*)$", log);
  } else if (fatal) {
    bool declined = is_deliberate(fatal) || !strstr(log, "Stack dump:");
    outcome->fate = declined ? FATE_DECLINED : FATE_CRASH;
    outcome->message = without_function_suffix(arena, fatal);
  } else if (result.ending == PROCESS_SIGNALLED || result.status > 128 ||
             strstr(log, "Stack dump:") || strstr(log, "Sanitizer")) {
    const char *cause = first_match(arena, "(Assertion .* failed|UNREACHABLE .*|SUMMARY: .*)", log);
    outcome->fate = FATE_CRASH;
    outcome->message = cause ? cause : ending_message(arena, result);
  } else if (illegal) {
    outcome->fate = FATE_INVALID;
    outcome->message = illegal;
  } else {
    diagnose_error(arena, result, path, &diagnosis);
  }
  return diagnosis;
}

const char *diagnose_remark(Arena *arena, const char *log, const char *function) {
  const char *end = strstr(log, arena_printf(arena, " (in function: %s)", function));
  if (!end)
    return NULL;
  const char *start = end;
  while (start > log && start[-1] != '\n')
    start--;
  const char *line = arena_strndup(arena, start, end - start);
  return first_match(arena, "^(?:remark: \\S+ )?(.*)$", line);
}

const char *diagnose_ignored_target(Arena *arena, const char *log, const char *features) {
  if (!strstr(log, " is not a recognized "))
    return NULL;
  g_auto(GStrv) names = g_strsplit(features ?: "", ",", -1);
  for (char **name = names; *name; name++) {
    const char *warning = arena_printf(arena, "'%s%s' is not a recognized feature for this target",
                                       strchr("+-", **name) ? "" : "+", *name);
    if (strcasestr(log, warning))
      return warning;
  }
  return first_match(arena, "^(.* is not a recognized processor for this target)", log);
}

// A script that wraps the compiler reports the signal as 128 and its number.
bool diagnose_killed(ProcessResult result) {
  int signal = result.ending == PROCESS_SIGNALLED ? result.status
               : result.ending == PROCESS_EXITED  ? result.status - 128
                                                  : 0;
  return signal > 0 && signal != SIGSEGV && signal != SIGABRT && signal != SIGILL &&
         signal != SIGBUS && signal != SIGFPE && signal != SIGTRAP;
}

bool diagnose_missing_target(ProcessResult result) {
  return result.ending == PROCESS_EXITED &&
         g_regex_match_simple("unable to get target|No available targets|invalid target",
                              result.errors, G_REGEX_RAW, 0);
}
