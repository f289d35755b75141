// A straight-line program in a form that is easy to change. A value that no line defines is an
// input, and a result that no line uses is an output, so any line can be dropped or added. Printing
// supplies the copies from and to physical registers. All of it lives in the generator's arena.
#pragma once

#include "harness/campaign/generate/form.h"

enum { DRAFT_MOST_LINES = 12 }; // not counting constants

typedef LIST(uint32_t) ValueNumbers;

typedef struct {
  uint32_t value;
  const char *literal; // in place of the value, unless NULL
} Use;

typedef struct {
  const Operation *operation;
  Type main;
  uint32_t flags;
  ValueNumbers results;
  LIST(Use) uses;
  MemoryOperand memory;
  bool is_constant; // it only builds a constant operand, and goes when nothing uses it
} Line;

typedef struct {
  Types values;
  LIST(Line) lines;
  LIST(Bits) constants; // the integers chosen so far, which new ones may be related to
  // Whether a vector of any form is copied whole to and from a register of its size. No calling
  // convention does that, and it hangs llc with so many opcodes that it is tried only now and then.
  bool packed;
} Draft;

uint32_t draft_new_value(Generator *g, Draft *draft, Type type);
// A line of this form whose registers are all new values. It is not in the draft yet.
Line draft_new_line(Generator *g, Draft *draft, const Form *form);
void draft_insert(Generator *g, Draft *draft, uint32_t at, Line line);
// Gives an operand of the line, which is not in the draft yet, a new constant that suits it. The
// lines that define it go to the front.
void draft_use_constant(Generator *g, Draft *draft, Line *line, uint32_t operand);

// The lines that are under test: all but the constants, unless there is nothing else.
uint32_t draft_size(const Draft *draft);
bool draft_tests(const Draft *draft, const Line *line);

// The lines of a MIR function's `body`.
const char *draft_print(Generator *g, const Draft *draft);

// The instructions of any function that the vocabulary has, as far as they fit in a draft. What the
// others define becomes an input. It undoes draft_print().
Draft draft_import(Generator *g, const Function *function);
// The same, with another limit on its size.
Draft draft_import_lines(Generator *g, const Function *function, uint32_t most);
