// Skims LLVM IR a line at a time for the target, function attributes and metadata.
#include "harness/read/outline.h"

#include "harness/read/text.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdlib.h>

// Real attribute lists and data layouts are far shorter. The caps keep look-ups linear in all.
enum { LONGEST_ATTRIBUTES = 1 << 13, LONGEST_LAYOUT = 1 << 10, MOST_GROUPS = 8 };

static const char *quoted_value(Arena *arena, Line line) {
  const char *quote = memchr(line.start, '"', line.end - line.start);
  const char *value = quote ? read_quoted(arena, &quote, NULL) : NULL;
  return value && *value ? arena_strndup(arena, value, strnlen(value, LONGEST_LAYOUT)) : NULL;
}

// The rest of the line, and the next ones while the list of arguments is open.
static size_t header_length(const char *text) {
  size_t length = 0;
  for (int depth = 0; text[length] && (depth > 0 || text[length] != '\n'); length++) {
    depth += (text[length] == '(') - (text[length] == ')');
    if (text[length] == '\n' && starts_with(skip_blanks(text + length + 1), "define"))
      break;
  }
  return length;
}

static void add_function(Arena *arena, Outline *outline, const char *head, const char *end) {
  const char *sigil = memchr(head, '@', end - head);
  if (!sigil)
    return;
  const char *cursor = sigil + 1, *name;
  if (*cursor == '"') {
    name = read_quoted(arena, &cursor, NULL);
  } else {
    cursor += strcspn(cursor, "( \t\n");
    name = arena_strndup(arena, sigil + 1, cursor - sigil - 1);
  }
  if (name)
    PUSH(arena, outline->entries,
         (OutlineEntry){name, arena_strndup(arena, head, sigil - head),
                        arena_strndup(arena, cursor, header_length(cursor))});
}

static void add_definition(Arena *arena, Outline *outline, const char *name) {
  size_t length = strcspn(name, "= \t\n");
  const char *equals = skip_blanks(name + length);
  if (*equals != '=')
    return;
  const char *value = skip_blanks(equals + 1);
  PUSH(arena, outline->entries,
       (OutlineEntry){.name = arena_strndup(arena, name, length),
                      .tail = arena_strndup(arena, value, strcspn(value, "\n"))});
}

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const OutlineEntry *)a)->name, ((const OutlineEntry *)b)->name);
}

static const OutlineEntry *find_entry(const Outline *outline, const char *name) {
  if (!outline->entries.count)
    return NULL;
  return bsearch(&(OutlineEntry){.name = name}, outline->entries.items, outline->entries.count,
                 sizeof(OutlineEntry), compare_entries);
}

const Outline *read_outline(Arena *arena, const char *ir, const char *triple) {
  Outline *outline = NEW(arena, Outline, 1);
  for (Line line = first_line(ir ? ir : "", 1); *line.start; line = next_line(line)) {
    const char *text = skip_blanks(line.start);
    if (starts_with(text, "target") && starts_with(skip_blanks(text + 6), "triple"))
      outline->triple = quoted_value(arena, line);
    else if (starts_with(text, "target") && starts_with(skip_blanks(text + 6), "datalayout"))
      outline->layout = quoted_value(arena, line);
    else if (starts_with(text, "define") && is_blank(text[6]))
      add_function(arena, outline, text + 6, line.end);
    else if (starts_with(text, "attributes"))
      add_definition(arena, outline, skip_blanks(text + 10));
    else if (*text == '!')
      add_definition(arena, outline, text);
    static const char flag[] = "_code_object_version\", i32 ";
    const char *version =
        *text == '!' ? memmem(text, line.end - text, flag, sizeof flag - 1) : NULL;
    if (version && version - text > 6)
      outline->code_object =
          arena_printf(arena, "%.3s %.6s", version + sizeof flag - 1, version - 6);
  }
  if (outline->entries.count)
    qsort(outline->entries.items, outline->entries.count, sizeof(OutlineEntry), compare_entries);
  outline->target = outline->triple ? outline->triple : arena_strdup(arena, triple ? triple : "");
  return outline;
}

bool outline_is_amdgpu(const Outline *outline) {
  return starts_with(outline->target, "amdgcn") || starts_with(outline->target, "amdgpu");
}

// The width that the layout states for this address space, or 0.
static uint64_t stated_pointer_bits(const char *layout, uint32_t address_space) {
  for (const char *part = layout; part; part = strchr(part, '-')) {
    part += *part == '-';
    if (*part != 'p')
      continue;
    char *colon;
    if (strtoull(part + 1, &colon, 10) == address_space && *colon == ':')
      return strtoull(colon + 1, NULL, 10);
  }
  return 0;
}

// The parts of each target's data layout that bear on values. The first row that fits is taken.
static const struct {
  const char *prefix, *layout;
} target_layouts[] = {
    {"amdg", "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-"
             "i64:64-v24:32-v48:64-v96:128-v192:256-A5-G1-ni:7:8:9"},
    {"aarch64_be", "E-i64:64-i128:128"},
    {"aarch64_32", "e-p:32:32-i64:64-i128:128"},
    {"arm64_32", "e-p:32:32-i64:64-i128:128"},
    {"aarch64", "e-p270:32:32-p271:32:32-i64:64-i128:128"},
    {"arm64", "e-p270:32:32-p271:32:32-i64:64-i128:128"},
    {"armeb", "E-p:32:32-i64:64-v128:64:128"},
    {"thumbeb", "E-p:32:32-i64:64-v128:64:128"},
    {"arm", "e-p:32:32-i64:64-v128:64:128"},
    {"thumb", "e-p:32:32-i64:64-v128:64:128"},
    {"riscv32", "e-p:32:32-i64:64"},
    {"riscv64", "e-i64:64-i128:128"},
    {"x86_64", "e-p270:32:32-p271:32:32-i64:64-i128:128"},
    {"i386", "e-p:32:32-f64:32:64"},
    {"i686", "e-p:32:32-f64:32:64"},
};

const char *outline_layout(const Outline *outline) {
  for (size_t i = 0; !outline->layout && i < COUNT_OF(target_layouts); i++)
    if (starts_with(outline->target, target_layouts[i].prefix))
      return target_layouts[i].layout;
  return outline->layout ? outline->layout : "e";
}

bool outline_is_big_endian(const Outline *outline) { return *outline_layout(outline) == 'E'; }

uint64_t outline_pointer_bits(const Outline *outline, uint32_t address_space) {
  const char *layout = outline_layout(outline);
  uint64_t bits = stated_pointer_bits(layout, address_space);
  if (!bits)
    bits = stated_pointer_bits(layout, 0);
  return bits ? bits : 64;
}

const char *outline_definition(const Outline *outline, const char *name) {
  const OutlineEntry *entry = find_entry(outline, name);
  return entry && !entry->head ? entry->tail : NULL;
}

// Takes the "key"="value" pairs that stand outside parentheses, and notes the groups named there.
static void add_attributes(Arena *arena, const char *text, bool in_group, Function *function,
                           Strings *groups) {
  const char *end = text + strnlen(text, LONGEST_ATTRIBUTES);
  for (int depth = 0; text < end && *text != ';' && (in_group || depth || *text != '{');) {
    if (*text == '"') {
      const char *key = read_quoted(arena, &text, NULL), *value = "";
      if (key && starts_with(text, "=\"")) {
        text++;
        value = read_quoted(arena, &text, NULL);
      }
      if (!key || !value)
        return;
      if (!depth)
        PUSH(arena, function->properties, (Property){key, value});
      continue;
    }
    if (*text == '#' && !in_group && groups->count < MOST_GROUPS)
      PUSH(arena, *groups, arena_strndup(arena, text, 1 + strspn(text + 1, "0123456789")));
    if (starts_with(text, "strictfp"))
      PUSH(arena, function->properties, (Property){"strictfp", ""});
    depth += (*text == '(') - (*text == ')');
    text++;
  }
}

// Notes those that machine passes heed, with the number of the argument that each is on.
static void add_keywords(Arena *arena, const char *text, bool in_group, Function *function) {
  static const char heeded[] = "internal private weak linkonce available_externally naked noreturn "
                               "nounwind returns_twice noredzone ssp sspreq sspstrong noalias";
  const char *end = text + strnlen(text, LONGEST_ATTRIBUTES);
  uint32_t argument = 0;
  for (int depth = 0; text < end && *text != ';' && (in_group || depth || *text != '{');) {
    if (*text == '"') {
      if (!read_quoted(arena, &text, NULL))
        return;
      continue;
    }
    size_t length = strcspn(text, " \t\r\n(){}<>[],;\"");
    char word[32];
    g_strlcpy(word, text, MIN(length + 1, sizeof word));
    if (has_word(heeded, word))
      function_add_fact(arena, function, NULL,
                        (Fact){OF_FUNCTION, depth ? SLOT_PARAMETER + argument : SLOT_WHOLE,
                               .kind = arena_printf(arena, "embedded.%s", word)});
    argument += depth == 1 && *text == ',';
    depth += (*text == '(') - (*text == ')');
    text += length ?: 1;
  }
}

static const char *calling_convention(Arena *arena, const char *head) {
  for (const char *word = skip_blanks(head); *word;) {
    size_t length = strcspn(word, " \t\r");
    if (starts_with(word, "amdgpu_") || (length > 2 && starts_with(word + length - 2, "cc")))
      return arena_strndup(arena, word, length);
    word = skip_blanks(word + length);
  }
  return NULL;
}

void outline_add_properties(Arena *arena, const Outline *outline, Function *function) {
  const OutlineEntry *entry = find_entry(outline, function->name);
  if (!entry || !entry->head)
    return;
  const char *convention = calling_convention(arena, entry->head);
  if (convention)
    PUSH(arena, function->properties, (Property){"calling-convention", convention});
  const char *size = strstr(entry->tail, "!reqd_work_group_size !");
  size = size ? strchr(size + 1, '!') : NULL;
  size = size ? outline_definition(outline,
                                   arena_strndup(arena, size, 1 + strspn(size + 1, "0123456789")))
              : NULL;
  if (size)
    PUSH(arena, function->properties, (Property){"reqd_work_group_size", size});
  if (outline->code_object)
    PUSH(arena, function->properties, (Property){"code-object-version", outline->code_object});
  Strings groups = {0};
  add_attributes(arena, entry->tail, false, function, &groups);
  if (!function->is_ir) {
    add_keywords(arena, entry->head, false, function);
    add_keywords(arena, entry->tail, false, function);
  }
  EACH (name, groups) {
    const OutlineEntry *group = find_entry(outline, *name);
    if (group)
      add_attributes(arena, group->tail, true, function, NULL);
    if (group && !function->is_ir)
      add_keywords(arena, group->tail, true, function);
  }
}

// The attribute is "output,input", or one word for both.
static void set_denormals(Function *function, const char *value, bool *inputs, bool *outputs) {
  if (!value)
    return;
  const char *comma = strchr(value, ',');
  *outputs = starts_with(value, "preserve-sign");
  *inputs = comma ? starts_with(comma + 1, "preserve-sign") : *outputs;
  if (strstr(value, "positive-zero") || strstr(value, "dynamic"))
    function->unsupported = "a denormal mode other than ieee and preserve-sign";
}

void set_mode_from_properties(Function *function) {
  static const char *const shaders[] = {"amdgpu_vs", "amdgpu_ls",       "amdgpu_hs",
                                        "amdgpu_es", "amdgpu_gs",       "amdgpu_ps",
                                        "amdgpu_cs", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve",
                                        NULL};
  FloatMode *mode = &function->mode;
  const char *convention = function_property(function, "calling-convention");
  const char *ieee = function_property(function, "amdgpu-ieee");
  const char *clamp = function_property(function, "amdgpu-dx10-clamp");
  mode->no_ieee = ieee ? strcmp(ieee, "true") != 0 : convention && is_one_of(convention, shaders);
  mode->no_dx10_clamp = clamp && strcmp(clamp, "true") != 0;
  const char *all = function_property(function, "denormal-fp-math");
  const char *f32 = function_property(function, "denormal-fp-math-f32");
  set_denormals(function, all, &mode->flush_other_inputs, &mode->flush_other_outputs);
  set_denormals(function, f32 ? f32 : all, &mode->flush_f32_inputs, &mode->flush_f32_outputs);
}

// Spelling cannot tell a suffix from a part of the name (llvm.amdgcn.mul.i24), so LLVM is asked
// for the shortest prefix that still names the same intrinsic.
const char *intrinsic_base_name(Arena *arena, const char *name) {
  if (!starts_with(name, "llvm."))
    return name;
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  for (const char *dot = strchr(name + 5, '.'); id && dot; dot = strchr(dot + 1, '.'))
    if (LLVMLookupIntrinsicID(name, dot - name) == id)
      return arena_strndup(arena, name, dot - name);
  return name;
}
