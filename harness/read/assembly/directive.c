// Sections, alignment, declarations and AMDGPU's kernel descriptors.
#include "harness/read/assembly/reader.h"
#include "harness/read/text.h"

#include <stdlib.h>

// These change neither code nor data, or have done their work in llvm-mc.
// clang-format off
static const char *const inert[] = {
    ".hidden", ".protected", ".internal", ".private_extern", ".no_dead_strip", ".alt_entry",
    ".cold", ".weak_def_can_be_hidden", ".subsections_via_symbols", ".data_region",
    ".end_data_region", ".def", ".scl", ".endef", ".option", ".arch", ".arch_extension", ".cpu",
    ".fpu", ".syntax", ".code", ".thumb_func", ".att_syntax", ".intel_syntax", ".tlsdesccall",
    ".eabi_attribute", ".attribute", ".file", ".ident", NULL};
// clang-format on

static bool has_prefix(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (starts_with(name, *prefixes))
      return true;
  return false;
}

#define STARTS(name, ...) has_prefix((name), (const char *const[]){__VA_ARGS__, NULL})

static Section mach_o_section(const char *text) {
  return (Section){
      .name = text,
      .code = starts_with(text, "__TEXT,__text") || strstr(text, "pure_instructions"),
      .constant = STARTS(text, "__TEXT,", "__DATA,__const", "__DATA_CONST,"),
      .thread_local = strstr(text, ",__thread_"),
      .ignored = STARTS(text, "__DWARF,", "__LD,", "__LLVM"),
  };
}

static Section named_section(Arena *arena, const char *text) {
  const char *rest = text, *name = assembly_name(arena, &rest) ?: "";
  const char *quote = strchr(rest, '"');
  const char *flags = quote ? arena_strndup(arena, quote + 1, strcspn(quote + 1, "\"")) : "";
  const char *kind = quote && strchr(flags, 'M') ? strpbrk(quote, "@%") : NULL;
  const char *entry = kind ? strchr(kind, ',') : NULL;
  return (Section){
      .name = text,
      // COFF has other flags.
      .is_unloaded = *flags && !strpbrk(flags, "adrb"),
      .entry = entry ? (uint32_t)strtoul(entry + 1, NULL, 0) : 0,
      .of_strings = strchr(flags, 'S'),
      .code = strchr(flags, 'x') || starts_with(name, ".text"),
      .constant = (*flags && !strchr(flags, 'w')) ||
                  STARTS(name, ".text", ".rodata", ".data.rel.ro", ".ldata.rel.ro"),
      .thread_local = strchr(flags, 'T') || STARTS(name, ".tdata", ".tbss", ".tls$"),
      .ignored = STARTS(name, ".debug", ".note", ".comment", ".AMDGPU.", ".stack_sizes"),
  };
}

// Padding between instructions does nothing, unless the directive says what to fill it with.
static void align(Reader *reader, const char *arguments) {
  enum { X86_NOP = 0x90, LARGEST = 32 };
  char *rest;
  uint64_t power = strtoull(arguments, &rest, 0), alignment = UINT64_C(1) << MIN(power, LARGEST);
  const char *fill = *rest == ',' ? skip_blanks(rest + 1) : "", *most = strchr(fill, ',');
  if (!reader_in_function(reader)) {
    // A label that stands ahead of the padding is not aligned by it.
    if (reader->labels.count)
      reader_fail(reader, "padding between a label and its data");
    if (position_alignment(reader->position) < alignment) {
      reader_end_data(reader);
      reader->position = (Position){most ? 0 : alignment};
    }
    return;
  }
  reader_end_data(reader);
  uint64_t padding = -(uint64_t)reader->offset & (alignment - 1);
  if (most && padding > strtoull(most + 1, NULL, 0))
    return;
  reader->position = (Position){alignment};
  bool is_nop = starts_with(reader->source->triple, "x86") && strtoull(fill, NULL, 0) == X86_NOP;
  if (padding && g_ascii_isdigit(*fill) && !is_nop)
    reader_island(reader, NULL, padding);
  else
    reader->offset += padding;
}

static bool declare(Reader *reader, const char *directive, const char *arguments) {
  static const char *const names[] = {".type", ".size",           ".globl",           ".local",
                                      ".weak", ".weak_reference", ".weak_definition", NULL};
  if (!is_one_of(directive, names))
    return false;
  const char *name = assembly_name(reader->arena, &arguments);
  if (!name)
    return true;
  Symbol *symbol = reader_symbol(reader, name);
  if (!strcmp(directive, ".type")) {
    symbol->is_function |= *arguments == ',' && !strcmp(arguments + 2, "function");
    symbol->is_object |= g_str_has_suffix(arguments, "object");
  } else if (!strcmp(directive, ".size")) {
    if (reader->function && !strcmp(name, reader->function_label))
      reader_end_function(reader);
    else if (!reader_in_function(reader))
      reader_end_data(reader);
  } else if (!strcmp(directive, ".local")) {
    symbol->is_local = true;
  } else {
    symbol->is_global = true;
    symbol->is_weak |= starts_with(directive, ".weak");
    if (symbol->is_weak)
      reader_global(reader, symbol);
  }
  return true;
}

// The section holds pairs of a register's number and its value, for the function that follows.
static void configure(Reader *reader, const char *word) {
  if (reader->register_number)
    PUSH(
        reader->arena, reader->coming,
        (Property){arena_printf(reader->arena, "AMDGPU.config.%s", reader->register_number), word});
  reader->register_number = reader->register_number ? NULL : word;
}

void reader_directive(Reader *reader, const char *directive, const char *arguments) {
  static const char *const sections[] = {".text", ".data", ".bss", NULL};
  bool named = !strcmp(directive, ".section");
  if (named || (is_one_of(directive, sections) && !*arguments)) {
    reader_end_data(reader);
    reader->position = (Position){0};
    reader->section = named && reader->mach_o
                          ? mach_o_section(arguments)
                          : named_section(reader->arena, named ? arguments : directive);
  } else if (starts_with(reader->section.name, ".AMDGPU.config") && !strcmp(directive, ".long")) {
    configure(reader, arguments);
  } else if (declare(reader, directive, arguments) ||
             reader_reservation(reader, directive, arguments) || reader->section.ignored) {
    return;
  } else if (!strcmp(directive, ".p2align")) {
    align(reader, arguments);
  } else if (!reader_data(reader, directive, arguments) && !is_one_of(directive, inert)) {
    reader_fail(reader, "the directive %s", directive);
    reader->position = (Position){0};
  }
}

static void start_descriptor(Reader *reader, const char *prefix, const char *name) {
  reader->descriptor = prefix;
  reader->position = (Position){0};
  const Symbol *symbol = name ? reader_symbol(reader, name) : NULL;
  reader->described = !symbol                 ? reader->function
                      : symbol->function >= 0 ? &reader->module->functions.items[symbol->function]
                                              : NULL;
}

// A field is `.amdhsa_name value` or `name = value`.
static void add_field(Reader *reader, const char *text) {
  text += *text == '.';
  int length = (int)strcspn(text, " =");
  Property field = {arena_printf(reader->arena, "%s%.*s", reader->descriptor, length, text),
                    text + length + strspn(text + length, " =")};
  if (reader->described)
    PUSH(reader->arena, reader->described->properties, field);
  else
    PUSH(reader->arena, reader->coming, field);
}

void reader_held_line(Reader *reader, const char *text) {
  if (starts_with(text, ".end_")) {
    reader->descriptor = NULL;
  } else if (reader->descriptor) {
    add_field(reader, text);
  } else if (starts_with(text, ".amdhsa_kernel ")) {
    text = skip_blanks(strchr(text, ' '));
    start_descriptor(reader, "", assembly_name(reader->arena, &text));
  } else if (starts_with(text, ".amd_kernel_code_t")) {
    start_descriptor(reader, "amd_kernel_code_t.", NULL);
  } else if (STARTS(text, ".cfi_endproc", ".seh_endproc")) {
    reader_end_function(reader);
  }
}
