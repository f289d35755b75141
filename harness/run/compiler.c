// Debian installs each release as llc-N and opt-N; a build folder has plain llc and opt.
#include "harness/run/compiler.h"

#include "harness/run/process.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char package[] = "llvm-22";

const char *tool_name(Tool tool) { return tool == TOOL_LLC ? "llc" : "opt"; }

static const Compiler *describe(Arena *arena, Tool tool, const char *path, const char **error) {
  Process process = {
      .words = WORDS(arena, path, "--version"), .seconds = 20, .memory = 64ull << 30};
  ProcessResult result = process_run(arena, &process);
  if (result.ending == PROCESS_NOT_STARTED) {
    *error = result.errors;
    return NULL;
  }
  Compiler *compiler = NEW(arena, Compiler, 1);
  *compiler = (Compiler){.tool = tool, .path = path, .version = "unknown"};
  if (!process_succeeded(result) && strstr(result.errors, "Sanitizer")) {
    compiler->sanitized = true;
    process.memory = 0;
    result = process_run(arena, &process);
  }
  const char *version = strstr(result.output, "LLVM version ");
  if (version) {
    version += strlen("LLVM version ");
    compiler->version = arena_strndup(arena, version, strcspn(version, " \r\n"));
    compiler->major = strtoul(version, NULL, 10);
  }
  const char *triple = strstr(result.output, "Default target: ");
  if (triple) {
    triple += strlen("Default target: ");
    compiler->triple = arena_strndup(arena, triple, strcspn(triple, " \r\n"));
  }
  compiler->label = arena_printf(arena, "%s %s", tool_name(tool), compiler->version);
  return compiler;
}

typedef struct {
  const char *path;
  unsigned major; // as its name or its link's target says; 0 if neither does
} Candidate;
typedef LIST(Candidate) Candidates;

static unsigned major_from_link(const char *path) {
  g_autofree char *target = g_file_read_link(path, NULL);
  const char *folder = target ? strstr(target, "/llvm-") : NULL;
  return folder ? strtoul(folder + strlen("/llvm-"), NULL, 10) : 0;
}

// The plain name comes first, so that it wins among equals.
static Candidates candidates_on_path(Arena *arena, Tool tool) {
  Candidates found = {0};
  const char *ignored, *path = program_find(arena, tool_name(tool), package, &ignored);
  if (path)
    PUSH(arena, found, (Candidate){path, major_from_link(path)});
  const char *prefix = arena_printf(arena, "%s-", tool_name(tool));
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
  for (char **folder = folders; *folder; folder++) {
    g_autoptr(GDir) listing = g_dir_open(*folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
      guint64 major;
      if (g_str_has_prefix(name, prefix) &&
          g_ascii_string_to_unsigned(name + strlen(prefix), 10, 1, 999, &major, NULL) &&
          (path = program_find(arena, name, package, &ignored)))
        PUSH(arena, found, (Candidate){path, major});
    }
  }
  return found;
}

static const Compiler *find_newest(Arena *arena, Tool tool, const char **error) {
  Candidates candidates = candidates_on_path(arena, tool);
  const Candidate *best = NULL;
  const Compiler *described = NULL;
  EACH (candidate, candidates) {
    // Asking for a version takes as long as a small proof, so names are trusted where they say.
    if (!candidate->major && (described = describe(arena, tool, candidate->path, error)))
      candidate->major = described->major;
    if (!best || candidate->major > best->major)
      best = candidate;
  }
  if (!best) {
    *error = arena_printf(arena, "cannot find %s on PATH; pass --%s PATH or, on Debian, install %s",
                          tool_name(tool), tool_name(tool), package);
    return NULL;
  }
  return described && described->path == best->path ? described
                                                    : describe(arena, tool, best->path, error);
}

// bin/llc gives bin/opt, and llc-14 gives opt-14. NULL if there is no such program.
static const char *path_beside(Arena *arena, const char *name, const char *sibling) {
  const char *ignored, *path = program_find(arena, sibling, package, &ignored);
  if (!path)
    return NULL;
  const char *base = strrchr(path, '/') + 1;
  const char *suffix = starts_with(base, "llc") || starts_with(base, "opt") ? base + 3 : "";
  path = arena_printf(arena, "%.*s%s%s", (int)(base - path), path, name, suffix);
  return program_find(arena, path, package, &ignored);
}

const Compiler *compiler_find(Arena *arena, Tool tool, const char *given, const char *sibling,
                              const char **error) {
  if (given) {
    const char *number = strrchr(given, '-');
    bool numbered = number && !strchr(given, '/') && g_ascii_isdigit(number[1]);
    const char *path = program_find(
        arena, given, numbered ? arena_printf(arena, "llvm%s", number) : package, error);
    return path ? describe(arena, tool, path, error) : NULL;
  }
  const char *beside = sibling ? path_beside(arena, tool_name(tool), sibling) : NULL;
  return beside ? describe(arena, tool, beside, error) : find_newest(arena, tool, error);
}

const Compiler *compiler_of_build(Arena *arena, Tool tool, const char *llc, const char **error) {
  const char *path = tool == TOOL_LLC ? llc : path_beside(arena, tool_name(tool), llc);
  if (!path)
    *error = arena_printf(arena, "there is no %s beside %s", tool_name(tool), llc);
  return path ? compiler_find(arena, tool, path, NULL, error) : NULL;
}

const char *compiler_companion(Arena *arena, const char *name, const char *compiler,
                               const char **error) {
  const char *beside = compiler ? path_beside(arena, name, compiler) : NULL;
  return beside ?: program_find(arena, arena_printf(arena, "%s-22", name), package, error);
}

static int compare_versions(const void *a, const void *b) {
  return strverscmp((*(const Compiler *const *)a)->version, (*(const Compiler *const *)b)->version);
}

Compilers compiler_find_all(Arena *arena, Tool tool) {
  Compilers compilers = {0};
  Strings paths = {0}, versions = {0};
  Candidates candidates = candidates_on_path(arena, tool);
  // Backwards, so that llc-14 stands for its version and not a plain llc that links to it.
  for (uint32_t i = candidates.count; i--;)
    strings_add(arena, &paths, candidates.items[i].path);
  EACH (path, paths) {
    const char *ignored;
    const Compiler *compiler = describe(arena, tool, *path, &ignored);
    if (!compiler || !compiler->major)
      continue;
    strings_add(arena, &versions, compiler->version);
    if (versions.count > compilers.count)
      PUSH(arena, compilers, compiler);
  }
  if (compilers.count)
    qsort(compilers.items, compilers.count, sizeof *compilers.items, compare_versions);
  return compilers;
}
