// Prepares assembly for llvm-mc: numbers its lines, and holds back those that make no code, since
// the newest llvm-mc rejects some that older releases of llc print.
#include "harness/read/assembly/reader.h"
#include "harness/read/text.h"

#include <fnmatch.h>

// clang-format off
static const char *const held_directives[] = {
    ".cfi_*", ".seh_*", ".cv_*", ".loc", ".loc_label", ".file", ".ident", ".loh", ".addrsig*",
    ".attribute", ".eabi_attribute", ".aeabi_*", ".build_version", ".*_version_min", ".variant_*",
    ".fnstart", ".fnend", ".cantunwind", ".save", ".vsave", ".pad", ".setfp", ".movsp",
    ".personality*", ".handlerdata", ".unwind_raw", ".pseudoprobe", ".cg_profile",
    ".amdgcn_target", ".amdhsa_code_object_version", ".hsa_code_object_*", ".amdgpu_hsa_kernel",
    ".amd_amdgpu_isa", ".amd_amdgpu_pal_metadata", NULL};
// Each of these is held back as far as its .end_ directive.
static const char *const held_blocks[] = {
    ".amdhsa_kernel", ".amd_kernel_code_t", ".amdgpu_metadata", ".amdgpu_pal_metadata",
    ".amd_amdgpu_hsa_metadata", NULL};
// clang-format on

static bool is_held(const char *directive) {
  for (const char *const *pattern = held_directives; *pattern; pattern++)
    if (!fnmatch(*pattern, directive, 0))
      return true;
  return false;
}

// llc sets its comments off with spaces.
static char *shown_text(Arena *arena, Line line) {
  const char *start = skip_blanks(line.start);
  char *text = g_strdelimit(arena_strndup(arena, start, line.end - start), "\t", ' ');
  for (char *gap = text; !strchr(text, '"') && (gap = strchr(gap, ' ')); gap++)
    if (starts_with(gap, " // ") || (gap[1] && strchr("#;@", gap[1]) && gap[-1] == ' ')) {
      *gap = 0;
      break;
    }
  return g_strchomp(text);
}

// A line such as `# 12 "a.c"` would change the numbers in llvm-mc's messages.
static bool is_comment(const char *text) {
  return !*text || *text == '#' || starts_with(text, "//");
}

static bool reaches_outside(const char *text) {
  return !starts_with(text, ".asci") &&
         (strcasestr(text, ".include") || strcasestr(text, ".incbin") ||
          strcasestr(text, ".print")) &&
         g_regex_match_simple("(^|[\\s:;%])\\.(include|incbin|print)\\s*\"", text,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// RISC-V's "rv64i2p1_m2p0_zba1p0" gives +i,+m,+zba.
static const char *attribute_features(Arena *arena, const char *text) {
  const char *start = strstr(text, "\"rv");
  if (!start || strlen(start) < strlen("\"rv64i"))
    return NULL;
  start += strlen("\"rv64");
  g_autoptr(GRegex) name = g_regex_new(
      "([zsx][a-z0-9]*?|[a-z])(?:\\d+p\\d+)?(?:_|$)|([a-z])(?:\\d+p\\d+)?", G_REGEX_RAW, 0, NULL);
  g_autofree char *list =
      g_regex_replace(name, start, (gssize)strcspn(start, "\""), 0, ",+\\1\\2", 0, NULL);
  return list && *list ? arena_strdup(arena, list + 1) : NULL;
}

// Whether another statement follows on the line, which must then be assembled.
static bool has_more_statements(const char *text) {
  const char *separator = strchr(text, ';') ?: strstr(text, "%%");
  return separator && separator[1] && !strchr(separator, '"');
}

AssemblySource assembly_source(Arena *arena, const char *path, const char *text,
                               const char *triple) {
  AssemblySource source = {.path = path, .triple = triple};
  g_autoptr(GString) marked = g_string_new(NULL);
  const char *block_end = NULL;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    SourceLine kept = {.text = shown_text(arena, line)};
    const char *directive =
        *kept.text == '.' ? arena_strndup(arena, kept.text, strcspn(kept.text, " ")) : "";
    if (block_end) {
      kept.held = true;
      block_end = strcmp(directive, block_end) ? block_end : NULL;
    } else if (is_one_of(directive, held_blocks)) {
      kept.held = true;
      block_end = arena_printf(arena, ".end_%s", directive + 1);
    } else if (reaches_outside(kept.text)) {
      kept.rejection = "the directive reads or writes a file";
    } else if ((*directive && !strchr(directive, ':') && is_held(directive)) ||
               (!strcmp(directive, ".fpu") && strstr(triple, "v8.1m"))) {
      // There .fpu would turn off halves, which llc still uses.
      kept.held = !has_more_statements(kept.text);
    }
    if (!strcmp(directive, ".attribute"))
      source.features = attribute_features(arena, kept.text) ?: source.features;
    PUSH(arena, source.lines, kept);
    bool blank = is_comment(kept.text) && !strstr(kept.text, "*/");
    if (!blank)
      g_string_append_printf(marked, LINE_MARKER " = %u", line.number);
    g_string_append_c(marked, '\n');
    if (!blank && !kept.held && !kept.rejection)
      g_string_append_len(marked, line.start, line.end - line.start);
    g_string_append_c(marked, '\n');
  }
  g_string_append(marked, LINE_MARKER " = 0\n");
  source.marked = arena_strdup(arena, marked->str);
  return source;
}
