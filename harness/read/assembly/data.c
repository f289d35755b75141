// Data directives. llvm-mc has turned floats, LEB128 numbers and the like into the few forms here.
#include "harness/read/assembly/reader.h"
#include "harness/read/input_limits.h"
#include "harness/read/text.h"

#include <stdlib.h>

// The first of the labels that wait names the data, and the others are its aliases.
static void start_data(Reader *reader) {
  reader->data = reader->labels.items[0];
  EACH (label, reader->labels) {
    Global *global = reader_global(reader, *label);
    global->constant = reader->section.constant;
    global->thread_local = reader->section.thread_local;
    global->unnamed_address = reader->section.entry;
    global->align = position_alignment(reader->position);
    global->defined = *label == reader->data;
    global->alias = *label == reader->data ? NULL : reader->data->name;
  }
  reader->labels.count = 0;
}

static bool is_one_piece(const Section *section, const Global *global) {
  uint64_t end = 0;
  for (bool is_last = false; !is_last && end + section->entry <= global->size;
       end += section->entry) {
    bool is_zero = true;
    for (uint32_t i = 0; global->bytes && i < section->entry; i++)
      is_zero &= !global->bytes[end + i];
    is_last = is_zero || !section->of_strings;
    if (is_last && end + section->entry == global->size)
      return !global->fixups.count;
  }
  return false;
}

void reader_end_data(Reader *reader) {
  if (!reader->data && reader->labels.count && !reader_in_function(reader))
    start_data(reader);
  Global *global = reader->data ? reader_global(reader, reader->data) : NULL;
  if (global && reader->bytes->len && global->size > LIMIT_FILE_BYTES)
    reader_fail(reader, "it is larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
  else if (global && reader->bytes->len)
    global->bytes =
        memcpy(arena_alloc(reader->arena, global->size), reader->bytes->data, reader->bytes->len);
  if (global && reader->section.is_unloaded)
    reader_fail(reader, "its section is not loaded");
  if (global && reader->section.entry && !is_one_piece(&reader->section, global))
    reader_fail(reader, "it is not one of the pieces that its section is merged by");
  g_byte_array_set_size(reader->bytes, 0);
  reader->data = NULL;
  reader->labels.count = 0;
}

// In a function, data under the label of a block is code that is written as numbers.
static bool has_label(Reader *reader) {
  while (reader_in_function(reader) && reader->labels.count &&
         strstr(reader->labels.items[0]->name, "BB")) {
    reader->labels.items++;
    reader->labels.count--;
    reader->labels.capacity--;
  }
  if (!reader->data && reader->labels.count)
    start_data(reader);
  if (!reader->data) {
    reader_fail(reader, "raw bytes among the instructions");
    reader->position = (Position){0};
  }
  return reader->data;
}

// `bytes` is NULL for zeros.
static void append(Reader *reader, const guint8 *bytes, uint64_t size) {
  Global *global = reader_global(reader, reader->data);
  reader->position.past += size;
  if (size > UINT64_C(1) << 48 || (bytes && global->size + size > LIMIT_FILE_BYTES)) {
    reader_fail(reader, "it is larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
    return;
  }
  if (bytes) {
    guint known = reader->bytes->len;
    g_byte_array_set_size(reader->bytes, global->size);
    if (global->size > known)
      memset(reader->bytes->data + known, 0, global->size - known);
    g_byte_array_append(reader->bytes, bytes, size);
  }
  global->size += size;
  if (reader_in_function(reader))
    reader_island(reader, global->name, size);
}

static void append_number(Reader *reader, uint64_t value, uint32_t size) {
  guint8 bytes[8];
  for (uint32_t i = 0; i < size; i++)
    bytes[reader->big_endian ? size - 1 - i : i] = (guint8)(value >> 8 * i);
  append(reader, value ? bytes : NULL, size);
}

static void append_value(Reader *reader, const char *text, uint32_t size) {
  Expression value;
  if (!assembly_expression(reader, text, &value)) {
    reader_fail(reader, "the value %s", text);
    value = (Expression){0};
  }
  Global *global = reader_global(reader, reader->data);
  if (value.symbol)
    PUSH(reader->arena, global->fixups,
         (Fixup){global->size, size, value.shift, value.symbol, value.minus, value.relocation,
                 value.addend});
  append_number(reader, value.symbol ? 0 : value.addend, size);
}

static void append_string(Reader *reader, const char *text, bool terminated) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  if (!assembly_string(&text, bytes) || *skip_blanks(text))
    reader_fail(reader, "a malformed string");
  append(reader, bytes->data, bytes->len);
  append(reader, NULL, terminated);
}

// Reads up to `most` numbers with commas between. False if anything else is there.
static bool read_numbers(const char *text, uint64_t *numbers, int most) {
  for (int i = 0; i < most && *text; i++) {
    char *end;
    numbers[i] = strtoull(text, &end, 0);
    if (end == text)
      return false;
    text = skip_blanks(end + (*end == ','));
  }
  return !*text;
}

static void append_fill(Reader *reader, const char *arguments, bool has_size) {
  uint64_t numbers[3] = {0, has_size, 0};
  bool read = read_numbers(arguments, numbers, 2 + has_size);
  uint64_t count = numbers[0], size = has_size ? numbers[1] : 1, value = numbers[1 + has_size];
  if (!read || !size || size > 8 || count > (value ? LIMIT_FILE_BYTES / size : UINT64_C(1) << 44)) {
    reader_fail(reader, "the fill %s", arguments);
    reader->position = (Position){0};
  } else if (!value) {
    append(reader, NULL, count * size);
  } else {
    while (count--)
      append_number(reader, value, size);
  }
}

// x86's .word, which has two bytes, is printed as .short.
static uint32_t value_size(const char *directive) {
  static const char *const names[][5] = {{".byte"},
                                         {".short", ".hword", ".half", ".2byte"},
                                         {".long", ".word", ".4byte"},
                                         {".quad", ".xword", ".dword", ".8byte"}};
  for (uint32_t i = 0; i < COUNT_OF(names); i++)
    if (is_one_of(directive, names[i]))
      return 1u << i;
  return 0;
}

bool reader_data(Reader *reader, const char *directive, const char *arguments) {
  static const char *const others[] = {".ascii", ".asciz", ".zero", ".space", ".fill", NULL};
  uint32_t size = value_size(directive);
  if (!size && !is_one_of(directive, others))
    return false;
  if (!has_label(reader))
    return true;
  if (size)
    append_value(reader, arguments, size);
  else if (starts_with(directive, ".asci"))
    append_string(reader, arguments, !strcmp(directive, ".asciz"));
  else
    append_fill(reader, arguments, !strcmp(directive, ".fill"));
  return true;
}

bool reader_reservation(Reader *reader, const char *directive, const char *arguments) {
  static const char *const names[] = {".comm", ".lcomm", ".zerofill", ".tbss", ".amdgpu_lds", NULL};
  if (!is_one_of(directive, names))
    return false;
  reader->position = (Position){0}; // it may take its room in this section
  for (int i = 0; i < 2 && !strcmp(directive, ".zerofill"); i++)
    arguments = strchr(arguments, ',') ? strchr(arguments, ',') + 1 : "";
  const char *name = assembly_name(reader->arena, &arguments);
  if (!name)
    return true;
  Symbol *symbol = reader_symbol(reader, name);
  uint64_t numbers[2] = {0};
  if (*arguments != ',' || !read_numbers(arguments + 1, numbers, 2))
    symbol->fault = "its size is not a number";
  bool common = !strcmp(directive, ".comm"), shared = !strcmp(directive, ".amdgpu_lds");
  bool coff = strstr(reader->source->triple, "-win") || strstr(reader->source->triple, "mingw");
  bool logarithm =
      reader->mach_o || (common && (coff || starts_with(reader->source->triple, "amdgcn")));
  symbol->is_label = true;
  Global *global = reader_global(reader, symbol);
  global->size = numbers[0];
  global->align = logarithm ? UINT64_C(1) << (numbers[1] & 63) : MAX(numbers[1], 1);
  global->defined = !shared && (!common || symbol->is_local);
  global->thread_local = !strcmp(directive, ".tbss");
  global->address_space = shared ? 3 : 0;
  return true;
}

void reader_assignment(Reader *reader, const char *name, const char *text) {
  Symbol *symbol = reader_symbol(reader, name);
  Expression value;
  if (symbol->value || symbol->is_label) {
    symbol->fault = "it is assigned twice";
  } else if (!assembly_expression(reader, text, &value) || value.relocation) {
    symbol->fault = arena_printf(reader->arena, "the value %s", text);
  } else if (!value.symbol || value.minus) {
    symbol->value = arena_copy(reader->arena, &value, sizeof value);
  } else {
    Global *global = reader_global(reader, symbol);
    global->alias = value.symbol;
    global->alias_offset = value.addend;
  }
  symbol->is_label = true;
}
