// The state that the parts of the MIR reader share. The first fault is kept and empties the line
// being read, so a rule may go on after a fault without checking for it.
#pragma once

#include "harness/read/outline.h"
#include "harness/read/text.h"

#include <glib.h>

// What the body has done with a virtual register so far.
typedef struct {
  bool mentioned, used, defined;
  Line line;         // of its first use, or else of its first mention
  const char *place; // in that line
} RegisterFacts;

typedef struct {
  Arena *arena; // for results
  const char *path;
  const Outline *outline;
  uint64_t file_items;
  Diagnostic refusal; // a limit was passed, so the whole file is refused

  // Of the function being read.
  Function *function;
  Arena *scratch;
  uint64_t function_items;
  GHashTable *numbers; // from %5, %bb.1, %stack.0 or %const.0 to its index, plus one
  GHashTable *nodes;   // from !0 to its definition among machineMetadataNodes
  GHashTable *words;   // for metadata.c
  const struct YamlNode *jump_tables;
  Strings noted;
  LIST(RegisterFacts) facts;
  // CHECK lines do not declare the stack objects that a pass adds after the first `declared_stack`.
  bool infer_stack;
  uint32_t declared_stack;

  // Of the line being read.
  Line line;
  const char *text; // a copy without indentation and comment
  const char *at;   // in that copy
} MirParser;

// mir_scan.c: faults and tokens. Each rule skips the blanks after what it reads.
void mir_begin_function(MirParser *parser, Function *function);
void mir_end_function(MirParser *parser);
void mir_begin_line(MirParser *parser, Line line);
static inline bool mir_failed(const MirParser *parser) {
  return parser->function->malformed.message;
}
void mir_fail(MirParser *parser, const char *format, ...) __attribute__((format(printf, 2, 3)));
void mir_refuse(MirParser *parser, const char *message);
// Counts towards the limits on items.
void mir_spend(MirParser *parser, uint64_t items);

// A fact of the function that has no value. Those of the body are filed when it ends.
void mir_note_once(MirParser *parser, const char *kind);

// An index, or -1 if the function has no such name.
int64_t mir_lookup(const MirParser *parser, const char *name);
void mir_declare(MirParser *parser, const char *name, uint32_t index);

bool mir_accept(MirParser *parser, const char *token);
bool mir_accept_word(MirParser *parser, const char *word);
void mir_expect(MirParser *parser, const char *token);
size_t mir_word_length(const char *text);
const char *mir_word(MirParser *parser, const char *what);
// A word or a quoted string.
const char *mir_name(MirParser *parser);
uint64_t mir_unsigned(MirParser *parser);
// The same, but a number past 64 bits gives the largest one, to be refused as past a limit.
uint64_t mir_size(MirParser *parser);
int64_t mir_integer(MirParser *parser);
// `+ 4` or `- 4`; 0 if there is neither.
int64_t mir_offset(MirParser *parser);
// Everything up to the next comma, `::` or closing bracket that is not nested.
const char *mir_balanced(MirParser *parser);
Type mir_type(MirParser *parser);

// mir_constant.c: constants in LLVM IR's spelling.
bool mir_at_constant(const MirParser *parser);
Bits mir_constant(MirParser *parser);
// The value of a constant pool entry; of width 0 if it is not plain numbers.
Bits mir_pool_value(MirParser *parser, const char *text);
void mir_range(MirParser *parser, const char *text, MemoryOperand *memory);

// mir_operand.c
uint32_t mir_register_index(MirParser *parser, const char *name);
bool mir_at_register(const MirParser *parser);
// Reads the number and name after `prefix` (%bb, %stack) and returns the prefix and number.
const char *mir_numbered(MirParser *parser, const char *prefix);
uint32_t mir_block_reference(MirParser *parser);
// Reads %stack.0 or %fixed-stack.0, if that is next, and returns its index; or else -1.
int64_t mir_stack_reference(MirParser *parser);
// Adds the next operand to the instruction, as a definition if it stands before the `=`.
void mir_operand(MirParser *parser, Instruction *instruction, bool is_definition);

// mir_memory.c
// Adds the next memory operand to the instruction, with its facts.
void mir_memory_operand(MirParser *parser, Instruction *instruction);

// metadata.c. The definition of a node such as !0, or else the name itself.
const char *mir_node(const MirParser *parser, const char *name);
const char *mir_spell_node(MirParser *parser, const char *text);
// A list of alias scopes, as model/facts/aliasing.c reads it.
const char *mir_spell_scopes(MirParser *parser, const char *text);

// mir_body.c: reads the blocks that start at `first` and end before `end`.
void mir_body(MirParser *parser, Line first, const char *end);
