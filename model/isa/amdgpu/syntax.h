// An instruction as llvm-mc prints it. LLVM's own operands differ by opcode, encoding and
// processor, while the text has one form.
#pragma once

#include "model/isa/isa.h"

// The units of the register file. The scalars are numbered as instructions encode them.
enum {
  VCC = 106,
  TTMP0 = 108,
  M0 = 124,
  EXEC = 126,
  FLAT_SCRATCH = 128,
  SCC = 130,
  MODE,    // the four bits that allow denormals
  STACK,   // s32 in bytes of one lane's private memory
  LEAVING, // masks as a lane leaves a loop
  MOST_LEAVING = 4,
  V0 = LEAVING + 2 * MOST_LEAVING,
  VECTOR_COUNT = 512, // the accumulation registers follow the 256 others
  A0 = V0 + 256,
  IDLE_V0 = V0 + VECTOR_COUNT,      // as a lane that is off on entry has them
  STALE_V0 = IDLE_V0 + VECTOR_COUNT // whether a helper lane has missed a step toward the value
};

typedef enum { A_REGISTER, A_INTEGER, A_FLOAT, A_OFF, A_LIST, A_OTHER } SlotKind;

typedef struct {
  SlotKind kind;
  const char *text;
  Bitfield field;
  int64_t integer;
  double real;
  bool is_literal; // it has a word of its own after the instruction
  bool negated, absolute, sign_extended;
} Word;

// `clamp`, or `offset:16`. A meaning must take each.
typedef struct {
  const char *name, *value;
} Modifier;

typedef struct Syntax {
  const char *mnemonic; // without the suffix of its encoding
  bool is_sdwa, is_dpp;
  LIST(Word) words;
  LIST(Modifier) modifiers;
  const struct Syntax *partner; // the other half of a dual instruction
} Syntax;

const Syntax *syntax_of(Arena *arena, const char *text);
// Returns false if the text names no register.
bool register_named(const char *text, Bitfield *field);
// The registers of a word such as [v0, v[2:3]].
Syntax syntax_of_list(Arena *arena, const Word *list);

// `starts` has spaces between them.
bool starts_with_any(const char *name, const char *starts);

static inline bool is_vector(Bitfield field) { return !field.is_zero && field.unit >= V0; }
static inline uint32_t units_in(Bitfield field) {
  return field.is_zero ? 0 : (field.width + 31) / 32;
}
static inline Bitfield registers_at(uint32_t unit, uint32_t count) {
  return (Bitfield){.unit = unit, .width = 32 * count};
}
