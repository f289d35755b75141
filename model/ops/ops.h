// The opcode table. An opcode is one row and one short function, in the file of its family or
// target. The build finds each `const Family` and `const Target` that a file here defines.
#pragma once

#include "model/state/machine.h"

typedef struct Operation Operation;

enum { MAX_ELEMENT_OPERANDS = 6 };

// One instruction, as its meaning sees it.
typedef struct {
  Machine *m;
  Graph *g;
  const Operation *operation;
  const Instruction *instruction;
  const Value *in; // the explicit uses, then any implicit ones; empty where not a register
  Value *out;      // by definition; each has its type, and elements to fill in

  // Only for a meaning that works on one element at a time.
  Term x[MAX_ELEMENT_OPERANDS]; // the operands' bits; a boolean is reduced to one bit
  uint32_t width;               // of the first result
  Term second;                  // to be set to the second result, if there is one
  Term violated;                // see violate_if()
  uint32_t lane;
} Step;

// Returns the first result. It is poison if an operand is. The signature lets the caller apply
// nnan, ninf and nsz, and widen a boolean as the target does.
typedef Term ElementMeaning(Step *s);
// Fills in `out`, poison included.
typedef void WholeMeaning(Step *s);

// What an operation does to the bits of a scalar, for those that the legalizer uses on packed
// elements. By default, poison in any bit of an operand is poison in the whole result.
typedef enum {
  PACKING_NONE,
  PACKING_MOVES,     // it moves, copies or drops bits of the first operand, as the others say
  PACKING_MOVES_TWO, // or of the first two
  PACKING_MOVES_UP,  // the same, and never to a lower place
  PACKING_SCANS_UP,  // it reads no further than the lowest bit that is set
  PACKING_WIDENS,    // it adds bits that are no poison
  PACKING_MASKS,     // AND
  PACKING_BITWISE,
  PACKING_JOINS,   // bitwise, and it packs operands whose bits lie apart
  PACKING_CARRIES, // a bit depends on those below it
} Packing;

// A signature is the results, `=`, and the operands, a letter each. It checks an instruction's
// types, and tells a campaign what to generate. A letter stands for the same type each time.
//   i f p a  the main type: integers, floats, pointers, or any of these; a scalar or a vector
//   v V      the main type, a vector of integers or of floats;  e E  one element of it
//   j g q    integers, floats or pointers of any width, as many as the main type has
//   w n      integers that are wider or narrower than the main type, as many;  W N  such floats
//   b        booleans, as many;  c  the same, or one boolean for all
//   x        a scalar integer of any width
//   t        another type of the same total size;  u  a type no larger than the main type
//   h        a part of the main type, repeated to make it up: scalars of a scalar, or as G_UNMERGE
//   l k      the same, where the parts are the elements (l) or shorter vectors (k)
//   y        a vector with the main type's elements, of any length;  m  a shuffle mask into two
//   z        any type; campaigns leave the opcode out
//   @        a pointer, with a memory operand no larger than the main type
//   # o      an immediate; one that is a bit offset of `u` in the main type
//   ? !      an integer or a float predicate;  C F  an integer or a float constant
//   *        any further operands; the meaning checks them, and campaigns leave the opcode out
struct Operation {
  const char *opcode; // one that ends in .* stands for all with that start that have no row
  const char *signature;
  ElementMeaning *each; // exactly one of these two is set
  WholeMeaning *whole;
  int parameter;  // for a function that serves several rows
  uint32_t flags; // the flags that the meaning honours
  Packing packing;
  bool reads_implicit;      // its implicit uses are operands, as those of a return are
  const char *assumes;      // named in every verdict that rests on this operation
  uint32_t scalar_operands; // a bit for each use that a GPU reads once for a whole wave
  bool needs_wave;          // it has no meaning for a single lane
  bool reads_lanes;         // its result is a scalar, but its operands need not be
};

// The start of a row. Further fields follow by name.
#define ELEMENTWISE(name, types, meaning, value)                                                   \
  .opcode = (name), .signature = (types), .each = (meaning), .parameter = (value)
#define WHOLE(name, types, meaning, value)                                                         \
  .opcode = (name), .signature = (types), .whole = (meaning), .parameter = (value)

typedef struct {
  const char *name;
  const char *target; // the name of the one Target that has these operations, or NULL
  const Operation *operations;
  size_t count;
} Family;

// Both end with NULL.
extern const Family *const all_families[];
extern const Target *const all_targets[];

// NULL if the opcode has no meaning on this target, which may be NULL for unknown.
const Operation *operation_find(const char *opcode, const Target *target);
// For a triple or an architecture. NULL if there is none.
const Target *target_find(const char *triple);

// Checks the operands against the signature, then runs the meaning. `out` has the results' types;
// a type without bits is left to the meaning.
void operation_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                     const Value *in, Value *out);
// These three run a generic opcode on register operands, for a meaning that is made of others: with
// any number of results, with one, and for a binary operation that never yields poison.
void operation_run(Machine *m, const char *opcode, uint32_t flags, Value *out, uint32_t results,
                   const Value *in, uint32_t count);
Value operation_call(Machine *m, const char *opcode, uint32_t flags, Type result, const Value *in,
                     uint32_t count);
Term operation_on_terms(Machine *m, const char *opcode, Term a, Term b);

static inline int parameter(const Step *s) { return s->operation->parameter; }
static inline bool has_flag(const Step *s, Flag flag) { return s->instruction->flags & flag; }
static inline const Operand *operand(const Step *s, uint32_t index) {
  return &s->instruction->uses.items[index];
}
// An operand that must be known: an immediate, or a register that holds a constant. Otherwise
// fails and returns 0.
uint64_t immediate(Step *s, uint32_t index);

// Makes this element's results poison, or arbitrary in `after`, where the condition holds.
static inline void violate_if(Step *s, Term condition) {
  s->violated = t_or(s->g, s->violated, condition);
}

// The result of an instruction that only moves a value, such as a select, under fast-math flags.
Value moved_with_flags(Machine *m, uint32_t flags, Value value);

// Widens as G_ANYEXT does, or truncates.
Term extend_arbitrarily(Machine *m, Term x, uint32_t width);
static inline Term extend(Graph *g, bool is_signed, Term x, uint32_t width) {
  return (is_signed ? t_sext : t_zext)(g, x, width);
}
static inline Term less(Graph *g, bool is_signed, Term a, Term b) {
  return (is_signed ? t_slt : t_ult)(g, a, b);
}
// A common parameter. Others are multiples of 2, to be combined with it.
enum { UNSIGNED, SIGNED };
static inline bool is_signed(const Step *s) { return parameter(s) & SIGNED; }

// One bit from a boolean of any width, and back, as the target has them in a value of this type.
Element boolean_read(Machine *m, Type type, Element wide);
Term boolean_write(Machine *m, Type type, Term bit);

// A pure operation that is not modelled: the same operands give the same result, and no more is
// known. The second fits a row.
Term opaque_result(Step *s, const char *function, uint32_t width, Term argument);
Term opaque(Step *s);
