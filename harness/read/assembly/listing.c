// Walks llvm-mc's listing. A label or an assignment starts its line, and a comment is indented with
// spaces.
#include "harness/read/assembly/reader.h"
#include "harness/read/text.h"

#include <stdlib.h>

// Returns an error that belongs to no line, or NULL.
static const char *note_rejections(Reader *reader, const char *log) {
  const char *unplaced = NULL;
  for (Line line = first_line(log, 1); *line.start; line = next_line(line)) {
    const char *text = arena_strndup(reader->arena, line.start, line.end - line.start);
    const char *message = strstr(text, "error: ");
    uint32_t number = starts_with(text, "<stdin>:") ? strtoul(text + 8, NULL, 10) / 2 : 0;
    // What is missing at the end of the file is found again for each function that names it.
    if (message &&
        (number > reader->source->lines.count || strstr(text, "assembler local symbol") ||
         strstr(text, "Undefined temporary symbol")))
      continue;
    if (message && number)
      g_hash_table_insert(reader->rejections, GUINT_TO_POINTER(number), (char *)message + 7);
    else if (message && (*text == '<' || starts_with(text, "llvm-mc")))
      unplaced = unplaced ?: text;
  }
  return unplaced;
}

static void finish_line(Reader *reader) {
  if (!reader->line)
    return;
  const SourceLine *line = &reader->source->lines.items[reader->line - 1];
  const char *rejection =
      line->rejection ?: g_hash_table_lookup(reader->rejections, GUINT_TO_POINTER(reader->line));
  // A rejected line may have been meant as an instruction, even after data.
  if (rejection && reader_in_function(reader))
    reader_end_data(reader);
  if (rejection)
    reader_fail(reader, "llvm-mc rejects `%s`: %s", line->text, rejection);
  else if (line->held)
    reader_held_line(reader, line->text);
}

// Returns whether it is the mark of the end.
static bool read_statement(Reader *reader, Line line) {
  Arena *arena = reader->arena;
  const char *marker = line.start + (starts_with(line.start, ".set ") ? strlen(".set ") : 0);
  if (starts_with(marker, LINE_MARKER)) {
    finish_line(reader);
    uint32_t number = strtoul(marker + strcspn(marker, G_CSET_DIGITS), NULL, 10);
    reader->line = MIN(number, reader->source->lines.count);
    return !number;
  }
  const char *at = skip_blanks(line.start);
  if (at == line.end)
    return false;
  const char *text = at = g_strchomp(arena_strndup(arena, at, line.end - at));
  const char *name = assembly_name(arena, &at);
  const char *assigned = NULL;
  if (name && !strcmp(name, ".set")) {
    at = skip_blanks(at);
    assigned = assembly_name(arena, &at);
  }
  if (name && !strcmp(at, ":"))
    reader_label(reader, name);
  else if (assigned || (name && starts_with(at, " = ")))
    reader_assignment(reader, assigned ?: name, at + strspn(at, " =,"));
  else if (*text == '.')
    reader_directive(reader, name, skip_blanks(at));
  else
    reader_fail(reader, "the statement %s", text);
  return false;
}

static bool read_listing(Reader *reader, const char *listing) {
  bool complete = false;
  for (Line line = first_line(listing, 1); *line.start;) {
    Line next = next_line(line);
    const char *comments = next.start;
    while (*next.start == ' ')
      next = next_line(next);
    if (memmem(comments, next.start - comments, " <MCInst #", strlen(" <MCInst #")))
      reader_instruction(reader, line.start, next.start);
    else
      complete |= read_statement(reader, line);
    line = next;
  }
  reader_end_function(reader);
  reader_end_data(reader);
  return complete;
}

static bool matches(const char *pattern, const char *triple) {
  return g_regex_match_simple(pattern, triple, G_REGEX_RAW, 0);
}

bool triple_is_mach_o(const char *triple) {
  return matches("-(darwin|ios|macos|tvos|watchos|xros|driverkit|macho)", triple) &&
         !g_str_has_suffix(triple, "elf");
}

Module *assembly_from_listing(Arena *arena, const AssemblySource *source, const char *listing,
                              const char *log, const Module *ir, const char **fault) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) rejections = g_hash_table_new(NULL, NULL);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (uint32_t i = 0; ir && i < ir->functions.count; i++)
    g_hash_table_insert(functions, (char *)ir->functions.items[i].name, &ir->functions.items[i]);
  Reader reader = {
      .arena = arena,
      .source = source,
      .module = NEW(arena, Module, 1),
      .mach_o = triple_is_mach_o(source->triple),
      .big_endian =
          matches("^(\\w*_be|(arm|thumb)[\\w.]*eb[\\w.]*|mips|mips64|p(ower)?pc(64)?|s390x|"
                  "sparc(v9)?|riscv\\d+be)(-|$)",
                  source->triple),
      .symbols = symbols,
      .ir_functions = ir ? functions : NULL,
      .rejections = rejections,
      .bytes = bytes,
  };
  *reader.module = (Module){.path = source->path, .triple = source->triple};
  reader_directive(&reader, reader.mach_o ? ".section" : ".text",
                   reader.mach_o ? "__TEXT,__text,regular,pure_instructions" : "");
  *fault = note_rejections(&reader, log);
  if (!read_listing(&reader, listing) && !*fault)
    *fault = "llvm-mc did not reach the end of the assembly";
  reader_link(&reader);
  return *fault ? NULL : reader.module;
}
