// One line of LLVM IR, kept as text, with just enough understood to change it: the type of its
// result, and the place and type of each operand. What is not understood stays as it is written, so
// any test can be changed, and the reader later rejects a change that went wrong. Results live in
// the arena.
#pragma once

#include "model/program/program.h"

// A type without bits is any other: void, an aggregate, a scalable vector.
typedef struct {
  uint32_t start, length; // in the statement's text
  const char *text;
  Type type;
  const char *from; // in a phi, the block
  bool is_fixed;    // it may have to be this very constant
} IrOperand;

typedef struct {
  const char *name;   // %x, or NULL; for a label, as branches spell it
  const char *text;   // what follows the equals sign; "" for a label
  const char *opcode; // add, call, label; for an intrinsic, llvm.fshl
  Type type;
  LIST(IrOperand) operands; // but for labels, callees and aggregates
} Statement;
typedef LIST(Statement) Statements;

Statement statement_new(Arena *arena, const char *name, const char *text);
// From a line without indent or comment: `%x = ...`, `name:` or any other.
Statement statement_read(Arena *arena, const char *line);
// With other text in place of some.
Statement statement_edit(Arena *arena, const Statement *s, uint32_t start, uint32_t length,
                         const char *text);

static inline bool statement_is(const Statement *s, const char *opcode) {
  return !strcmp(s->opcode, opcode);
}
// What it computes on: for a store or a comparison, that is not its result.
Type statement_main_type(const Statement *s);
bool statement_has_effect(const Statement *s);
// Whether it calls an intrinsic of one target.
bool statement_is_targeted(const Statement *s);

// The end of the word, name, string or group in brackets that starts here.
const char *ir_token_end(const char *at);
// The parts of a list that commas separate, between `start` and `end`.
Strings ir_split(Arena *arena, const char *start, const char *end);
// Returns the end of the type that starts here, or NULL if none does.
const char *ir_read_type(const char *at, Type *type);
// The text with each name that begins with one of `sigils` replaced, unless `change` gives NULL.
const char *ir_rename(Arena *arena, const char *text, const char *sigils,
                      const char *(*change)(void *context, const char *name), void *context);
// Where the text first has this whole name, or NULL.
const char *ir_find_name(const char *text, const char *name);

bool ir_same_type(Type a, Type b);
// As IR spells it: i24, <2 x half>, ptr addrspace(1).
const char *ir_type_name(Arena *arena, Type type);
// As the name of an intrinsic spells it: v4i32.
const char *ir_type_suffix(Arena *arena, Type type);
