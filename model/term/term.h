// The term graph: the small core over which every meaning is written. Each term is a bit-vector; a
// truth value has width 1, and a float is its IEEE bits (width 16, 32, 64 or 128). Every operation
// is total and deterministic. Equal terms have equal ids, and a term's operands have smaller ids.
#pragma once

#include "model/base/bits.h"

typedef uint32_t Term; // 0 is no term
typedef LIST(Term) Terms;

// X(name, operands)
#define CORE_OPERATIONS(X)                                                                         \
  X(CONST, 0)                                                                                      \
  X(LEAF, 0)  /* aux indexes Graph.leaves */                                                       \
  X(APPLY, 1) /* aux indexes Graph.functions */                                                    \
  X(NOT, 1)                                                                                        \
  X(AND, 2)                                                                                        \
  X(OR, 2)                                                                                         \
  X(XOR, 2)                                                                                        \
  X(ADD, 2)                                                                                        \
  X(SUB, 2)                                                                                        \
  X(MUL, 2)                                                                                        \
  X(UDIV, 2) /* division and shifts are SMT-LIB's, for zero divisors and large amounts too */      \
  X(UREM, 2)                                                                                       \
  X(SDIV, 2)                                                                                       \
  X(SREM, 2)                                                                                       \
  X(SHL, 2)                                                                                        \
  X(LSHR, 2)                                                                                       \
  X(ASHR, 2)                                                                                       \
  X(CONCAT, 2)  /* high, low */                                                                    \
  X(EXTRACT, 1) /* aux is the lowest bit */                                                        \
  X(SEXT, 1)                                                                                       \
  X(EQ, 2)                                                                                         \
  X(ULT, 2)                                                                                        \
  X(SLT, 2)                                                                                        \
  X(ITE, 3)                                                                                        \
  X(CTPOP, 1)                                                                                      \
  X(CTLZ, 1) /* the width, for zero */                                                             \
  X(CTTZ, 1)                                                                                       \
  X(FNEG, 1) /* these two change the sign bit only */                                              \
  X(FABS, 1)                                                                                       \
  X(FNAN, 2) /* the second operand if both are NaNs, else the first */                             \
  X(FISNAN, 1)                                                                                     \
  X(FEQ, 2) /* ordered comparisons */                                                              \
  X(FLT, 2)                                                                                        \
  X(FADD, 2) /* from here on: ties to even, and a NaN result is the positive quiet NaN with no */  \
  X(FMUL, 2) /* other payload bit */                                                               \
  X(FDIV, 2)                                                                                       \
  X(FMA, 3)                                                                                        \
  X(FSQRT, 1)                                                                                      \
  X(FNUDGE, 2)   /* the float that is a signed number of places further from zero, stopping at */  \
                 /* zero and infinity, which do not move themselves */                             \
  X(FROUND, 1)   /* to an integral value; aux is a Rounding */                                     \
  X(FLDEXP, 2)   /* the exponent is signed and 32 bits wide */                                     \
  X(FCONVERT, 1) /* to another float width */                                                      \
  X(FROM_UINT, 1)                                                                                  \
  X(FROM_SINT, 1)                                                                                  \
  X(TO_UINT, 1) /* toward zero, saturating; 0 for a NaN */                                         \
  X(TO_SINT, 1)                                                                                    \
  X(FLIBM, 2) /* on doubles, by the host's libm; aux is an Elementary. No solver has this one */

typedef enum {
#define X(name, operands) T_##name,
  CORE_OPERATIONS(X)
#undef X
      T_COUNT
} CoreOp;

typedef enum { ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN, ROUND_ZERO } Rounding;

typedef enum { ROLE_INPUT, ROLE_BEFORE, ROLE_AFTER } Role; // an input, or one side's choice

typedef struct {
  CoreOp op;
  uint32_t width, aux;
  Term arg[3];
  const uint64_t *limbs; // of a constant
} Node;

typedef struct {
  const char *name;
  Role role;
  Term term;
  bool is_liberty; // a choice that is most likely 0
} Leaf;

// An uninterpreted function of one bit-vector. Most are inputs, like memory. An opaque one stands
// for a fixed operation that is not modelled: it can take part in a proof, but not in a refutation.
typedef struct {
  const char *name;
  uint32_t argument_width, width;
  bool opaque;
} FreeFunction;

enum { MAX_TERMS = 1 << 22, MAX_TERM_WIDTH = 1 << 20 };

// What all the graphs of one case may spend together. Once it is spent, each of them has a fault.
typedef struct {
  double deadline;   // by clock_seconds()
  uint32_t terms;    // that may still be stored
  uint32_t steps;    // counts operations, so that the clock is read seldom
  const char *fault; // which of the two ran out, or NULL
} Allowance;

typedef struct {
  Arena *arena; // holds everything below
  LIST(Node) nodes;
  LIST(Leaf) leaves;
  LIST(FreeFunction) functions;
  // Set, and left set, once a term was ill-typed or past a limit. Construction goes on with
  // zeros of the right widths as placeholders, so the graph then means nothing.
  const char *fault;
  bool raw;               // build terms as given, without rewriting
  uint32_t float_algebra; // see float_algebra.h; 0 keeps every value
  Allowance *allowance;   // may be NULL
  uint32_t *firings;      // if set, counts the uses of each rewrite rule
  struct GraphIndex *index;
} Graph;

Graph *graph_new(Arena *arena);

const char *core_name(CoreOp op);
unsigned core_operands(CoreOp op);

// How many of the first operands are floats that the operation reads as numbers.
static inline unsigned float_operands(CoreOp op) {
  if (op < T_FISNAN || op == T_FROM_UINT || op == T_FROM_SINT)
    return 0;
  return op == T_FLDEXP || op == T_FNUDGE ? 1 : core_operands(op);
}

// By value, because building a term may move the nodes.
static inline Node term_node(const Graph *g, Term t) { return g->nodes.items[t]; }
static inline uint32_t term_width(const Graph *g, Term t) { return g->nodes.items[t].width; }
static inline CoreOp term_op(const Graph *g, Term t) { return g->nodes.items[t].op; }
static inline bool term_is_const(const Graph *g, Term t) { return term_op(g, t) == T_CONST; }
static inline Bits term_bits(const Graph *g, Term t) {
  return (Bits){term_width(g, t), g->nodes.items[t].limbs};
}
bool term_is_zero(const Graph *g, Term t);
bool term_is_ones(const Graph *g, Term t);
// Whether `t` is a constant below 2^64.
bool term_as_u64(const Graph *g, Term t, uint64_t *value);

Term term_constant(Graph *g, Bits bits);
// A name and width give the same leaf or function each time. Names are copied.
Term term_leaf(Graph *g, Role role, const char *name, uint32_t width);
Term term_apply(Graph *g, const char *function, bool opaque, uint32_t width, Term argument);
// Builds any term that has operands, rewritten to the normal form. Unused operands are 0.
Term term_make(Graph *g, CoreOp op, uint32_t width, uint32_t aux, Term a, Term b, Term c);
// The same without rewriting.
Term term_intern(Graph *g, CoreOp op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

// The terms that the roots depend on, themselves included, operands first.
Terms term_cone(const Graph *g, Arena *arena, const Term *roots, uint32_t count);

// Rebuilds each root in place, with every `from[i]` replaced by `to[i]`. The replacements are not
// themselves searched.
void term_substitute(Graph *g, Term *roots, uint32_t count, const Term *from, const Term *to,
                     uint32_t pairs);
