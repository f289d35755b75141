// What the parts of the assembly reader share.
#pragma once

#include "harness/read/assembly/listing.h"

#include <glib.h>

#define LINE_MARKER "Llowproof.line"

// (symbol - minus + addend) >> shift, under a relocation.
typedef struct {
  const char *symbol, *minus, *relocation;
  int64_t addend;
  uint32_t shift;
} Expression;

typedef struct {
  const char *name;
  bool is_function, is_object, is_global, is_weak, is_local; // as directives declare it
  bool is_label;
  int32_t global;          // its place in Reader.globals, or -1
  int32_t function, block; // where it is a label of code, or -1
  const Expression *value; // if it is assigned a number or a difference
  const char *fault;       // why code that names it cannot be understood, or NULL
} Symbol;

typedef struct {
  const char *name;
  bool code, constant, thread_local;
  bool is_unloaded;
  uint32_t entry;  // the size of the pieces that a linker may merge, or 0
  bool of_strings; // each piece is then as many such entries as end with a zero
  bool ignored;    // it describes the program, and is no part of it
} Section;

// Where the next byte goes: so far past a multiple of a power of two, which is 0 if none is known.
typedef struct {
  uint64_t multiple, past;
} Position;

static inline uint64_t position_alignment(Position position) {
  uint64_t bits = MAX(position.multiple, 1) | position.past;
  return bits & -bits;
}

typedef LIST(Property) Properties;

typedef struct {
  Arena *arena;
  const AssemblySource *source;
  Module *module;
  bool mach_o, big_endian;
  GHashTable *symbols;      // Symbol by name
  GHashTable *ir_functions; // by name; NULL if there is no IR
  GHashTable *rejections;   // llvm-mc's message by line
  Globals globals;
  Section section;
  uint32_t line;
  Position position;

  Function *function; // that is open, or NULL
  const char *function_label, *function_section;
  uint32_t offset;

  // The labels since the last instruction or data, and the global that data now goes to.
  LIST(Symbol *) labels;
  Symbol *data;
  GByteArray *bytes; // of that global, without the zeros at its end

  Properties coming;           // for the next function
  const char *register_number; // in .AMDGPU.config, whose value is next
  const char *descriptor;      // the prefix of the properties being read, or NULL
  Function *described;         // whose they are
} Reader;

// expression.c
// The name at `*cursor`, without quotes; moves past it. NULL if there is none.
const char *assembly_name(Arena *arena, const char **cursor);
// Appends the bytes of the string whose opening quote is at `*cursor`, and moves past it.
bool assembly_string(const char **cursor, GByteArray *bytes);
// False unless the whole text is an expression that this form can hold.
bool assembly_expression(Reader *reader, const char *text, Expression *out);

// listing.c
bool triple_is_mach_o(const char *triple);

// symbols.c
Symbol *reader_symbol(Reader *reader, const char *name);
// Valid until the next global is made.
Global *reader_global(Reader *reader, Symbol *symbol);
// The name that IR has for this symbol.
const char *reader_ir_name(const Reader *reader, const char *name);
// Whether the name is one that never leaves its file, such as .LBB0_1.
bool reader_is_temporary(const Reader *reader, const char *name);
// Marks the open function, or else the data being read, as not understood.
void reader_fail(Reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));
static inline bool reader_in_function(const Reader *reader) {
  return reader->function && !strcmp(reader->function_section, reader->section.name);
}
// Ties operands to blocks and globals, once the whole listing is read.
void reader_link(Reader *reader);

// code.c
void reader_label(Reader *reader, const char *name);
// `statement` runs to `end`, through the comments in which llvm-mc describes it.
void reader_instruction(Reader *reader, const char *statement, const char *end);
// Bytes in the open function that are no instruction. `label` may be NULL.
void reader_island(Reader *reader, const char *label, uint64_t size);
void reader_end_function(Reader *reader);

// data.c. Each returns false if the directive is not of its kind.
bool reader_data(Reader *reader, const char *directive, const char *arguments);
bool reader_reservation(Reader *reader, const char *directive, const char *arguments);
void reader_assignment(Reader *reader, const char *name, const char *value);
void reader_end_data(Reader *reader);

// directive.c
void reader_directive(Reader *reader, const char *directive, const char *arguments);
void reader_held_line(Reader *reader, const char *text);
