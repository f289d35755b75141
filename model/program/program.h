// The program form that both readers produce: generic MIR, to which LLVM IR is mapped. It holds
// syntax only; model/ops says what an opcode means. Everything lives in the reader's arena and is
// not changed after reading, so threads may share it.
#pragma once

#include "model/base/bits.h"

typedef struct {
  const char *path;
  uint32_t line, column;   // from 1; 0 if unknown
  const char *message;     // NULL: no error
  const char *source_line; // to show with a caret; may be NULL
} Diagnostic;

typedef struct {
  uint32_t bits;  // of one element; 0 if the register has no type
  uint32_t lanes; // 0 for a scalar
  uint32_t address_space;
  bool pointer, scalable;
  bool floating; // known to be a float, which only LLVM IR can say
  bool brain;    // and that float is a bfloat
} Type;

static inline uint32_t type_elements(Type type) { return type.lanes ? type.lanes : 1; }
static inline uint32_t type_size(Type type) { return type.bits * type_elements(type); }
bool type_equal(Type a, Type b);
// As MIR spells it: s32, p1, <4 x s16>.
const char *type_name(Arena *arena, Type type);

// Virtual registers are numbered in order of first mention, the `registers:` list first, which is
// how llc renumbers them.
typedef struct {
  const char *name; // with its sigil: %5, %x
  Type type;
  const char *bank; // bank or class: vgpr, sreg_64_xexec; NULL for `_`
} Register;

typedef enum {
  OPERAND_VIRTUAL,   // index: in Function.registers
  OPERAND_PHYSICAL,  // text: $vgpr0_vgpr1, $noreg
  OPERAND_IMMEDIATE, // immediate
  OPERAND_CONSTANT,  // bits: `i32 5`, or the IEEE bits of `half 0xH3C00`, `float 1.0`
  OPERAND_PREDICATE, // text: eq, ult, oeq, true
  OPERAND_BLOCK,     // index: in Function.blocks
  OPERAND_GLOBAL,    // text: the name without @ or quotes; immediate: offset
  OPERAND_SYMBOL,    // text: the name without & or quotes
  OPERAND_STACK,     // index: in Function.stack
  OPERAND_POOL,      // index: in Function.pool; immediate: offset
  OPERAND_MASK,      // mask: of a shuffle; -1 for undef
  OPERAND_OTHER,     // text: a register mask, metadata, a block address
} OperandKind;

typedef struct {
  OperandKind kind;
  uint32_t index;
  int64_t immediate;
  const char *text;
  const char *subregister;  // sub0 in %1.sub0, or NULL
  const char *target_flags; // what target-flags(...) holds, or a relocation's name; may be NULL
  const char *minus;        // in assembly, a symbol or label that is subtracted; may be NULL
  Bits bits;
  LIST(int32_t) mask;
  bool undef; // the register flag
} Operand;
typedef LIST(Operand) Operands;

typedef enum {
  FLAG_NUW = 1 << 0,
  FLAG_NSW = 1 << 1,
  FLAG_EXACT = 1 << 2,
  FLAG_DISJOINT = 1 << 3,
  FLAG_NNEG = 1 << 4,
  FLAG_SAMESIGN = 1 << 5,
  FLAG_NUSW = 1 << 6,
  FLAG_INBOUNDS = 1 << 7,
  FLAG_NNAN = 1 << 8,
  FLAG_NINF = 1 << 9,
  FLAG_NSZ = 1 << 10,
  FLAG_ARCP = 1 << 11,
  FLAG_CONTRACT = 1 << 12,
  FLAG_AFN = 1 << 13,
  FLAG_REASSOC = 1 << 14,
  FLAG_COUNT = 15,
  FLAGS_INEXACT = FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC,
  FLAGS_FAST_MATH = FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAGS_INEXACT,
} Flag;
extern const char *const flag_names[FLAG_COUNT]; // by bit number

typedef struct {
  bool load, store, is_volatile, invariant, dereferenceable;
  bool continues; // it is a later member of an aggregate that IR accesses at once
  Type type;      // bits is 0 for unknown-size
  // In bytes, of this very address. If MIR states none, the size rounded up to a power of two.
  uint64_t align;
  uint32_t address_space;
  const char *ordering, *failure_ordering, *scope; // NULL unless atomic, or not stated
  // The values that !range allows, as pairs of a lower bound and an upper one that is excluded.
  LIST(Bits) range;
} MemoryOperand;

typedef enum {
  PASS_SIGNEXT = 1 << 0,
  PASS_ZEROEXT = 1 << 1,
  PASS_INREG = 1 << 2,
  PASS_SRET = 1 << 3,
  PASS_BYVAL = 1 << 4,
  PASS_BYREF = 1 << 5,
  PASS_RETURNED = 1 << 6,
  PASS_NEST = 1 << 7,
  PASS_SWIFT_SELF = 1 << 8,
  PASS_SWIFT_ASYNC = 1 << 9,
  PASS_SWIFT_ERROR = 1 << 10,
  PASSING_COUNT = 11,
} Passing;
extern const char *const passing_names[PASSING_COUNT]; // by bit number

// An argument or result of an IR function or call, or one member of it if it is an aggregate.
typedef struct {
  Type type;
  uint32_t argument;    // which argument it is, or is a member of
  uint32_t passing;     // a set of Passing
  bool in_array;        // that argument has an array type
  bool unnamed;         // it is past the fixed arguments of a variadic call
  uint64_t offset;      // of the member, in bytes, where the aggregate lies in memory
  uint64_t align;       // of the whole argument's type; for byval and byref, of what it points to
  uint64_t size;        // for byval and byref, of what it points to
  uint64_t stack_align; // from alignstack, or 0
} Parameter;
typedef LIST(Parameter) Parameters;

// All that a calling convention looks at. The lists are parallel to a function's `arguments` and
// the operands of its RETURN, or to a CALL's arguments and definitions.
typedef struct {
  const char *convention; // as IR spells it: ccc, fastcc, amdgpu_ps
  Parameters parameters, results;
  bool variadic;
  bool must_tail; // of a call
} Signature;

// What a reader saw that is neither an opcode nor an operand: an attribute, a metadata node, a
// linkage, a field of a memory operand. facts.h lists the kinds, and model/state/ledger.h says how
// each is accounted for before a case passes.
typedef enum { OF_MODULE = 1, OF_GLOBAL, OF_FUNCTION, OF_INSTRUCTION } FactOwner;
// Which part of a function or call a fact is about. SLOT_PARAMETER + i is the i-th parameter of its
// signature. In a MIR instruction it is the i-th memory operand.
enum { SLOT_WHOLE, SLOT_RESULT, SLOT_PARAMETER };

typedef struct {
  FactOwner owner;
  uint32_t slot;
  const char *symbol; // for OF_GLOBAL
  const char *kind;   // noalias, !tbaa, "target-cpu" with its quotes, linkage
  const char *text;   // its value, alike for equal values in any module; "" if it has none
  uint64_t number;    // its value, if that is one number; for memory, captures and such, LLVM's
} Fact;

// Some of Function.facts.
typedef struct {
  uint32_t first, count;
} FactRange;

// G_INTRINSIC and its kin take the intrinsic's name as their opcode, without type suffixes
// (llvm.amdgcn.fract), and lose that operand. Debug instructions are dropped.
//
// LLVM IR uses the generic opcode wherever one has the same meaning, with MIR's operand order. A
// constant operand is defined at the start of the entry block by G_CONSTANT, G_FCONSTANT,
// G_BUILD_VECTOR, G_GLOBAL_VALUE, G_IMPLICIT_DEF (undef) or POISON. A struct or array is one
// register per member. An intrinsic's `immarg` is an immediate. The opcodes that only IR has:
//   POISON               one result
//   RETURN values...     UNREACHABLE
//   CALL callee args...  the callee is a global or a register; the results are the definitions
//   MARK                 nothing but a place for facts
//   POINTER_GUARD pointer, nonnull, align   the pointer, or poison if it breaks those attributes
//   NOUNDEF value        undefined behaviour if the value is poison
//   llvm.masked.load pointer, mask, passthrough; llvm.masked.store value, pointer, mask: each
//                        with a memory operand, in every release's spelling, as are their kin
// An invoke is a CALL and a G_BR to its normal successor. A constrained operation is the plain one
// with a fact, and a load or store of an aggregate is one for each member.
//   inline asm values...  its last two operands are its template and its constraints, as text
// A switch is a G_BRCOND for each case and then a G_BR, all in one block. The attributes and
// metadata range and nofpclass become a G_SELECT of POISON.
// Anything else keeps a name that says what it is (`indirectbr`), and so has no meaning.
//
// Assembly has LLVM's own opcodes (ADDWri), with all operands in `uses`, in LLVM's order. Registers
// are spelled as in MIR ($w0, $noreg). A label in the function is an OPERAND_BLOCK and any other
// symbol an OPERAND_GLOBAL; either has its addend in `immediate` and its relocation, in lower case
// and without the punctuation around it (lo12, pcrel_hi, rel32@lo), in `target_flags`. A block
// starts at each label, and has no `successors`.
typedef struct {
  const char *opcode;
  uint32_t flags;
  Operands defs, uses;
  Operands implicit_defs, implicit_uses;
  LIST(MemoryOperand) memory;
  const Signature *signature; // of a CALL; else NULL
  FactRange facts;            // a call's include what the callee's declaration says
  uint32_t offset, size;      // in assembly: where it lies in its function, in bytes
  uint32_t line;
  const char *text; // as written, for traces
} Instruction;

// A block that does not end in a jump or return falls into the next one, if `successors` has it.
// Where MIR lists no successors, the reader infers them as llc does.
typedef struct {
  const char *name;
  LIST(Instruction) instructions;
  LIST(uint32_t) successors;
} Block;

typedef struct {
  const char *name; // %stack.0, %fixed-stack.1
  uint64_t size, align;
  int64_t offset;
  bool fixed, variable_sized;
} StackObject;

typedef struct {
  Bits value; // as it lies in memory; width 0 if it could not be read
  uint64_t align;
} PoolConstant;

// Bytes of a global that hold `(symbol - minus + addend) >> shift`, in the target's byte order.
typedef struct {
  uint64_t offset;
  uint32_t size, shift;
  const char *symbol, *minus; // globals or labels; `minus` may be NULL
  const char *relocation;     // as in an operand's `target_flags`
  int64_t addend;
} Fixup;

// A global of LLVM IR, or the data from one label of assembly to the next.
typedef struct {
  const char *name;     // without @ or quotes; in assembly, as the assembler has it
  uint64_t size, align; // the size is 0 if it is not known
  uint32_t address_space;
  bool is_function, constant, thread_local;
  bool is_private;        // in IR: its name gets the assembler's private prefix
  bool is_internal;       // no other module can name it
  bool unnamed_address;   // it may share its address with another constant
  bool may_be_null;       // extern_weak
  bool defined;           // its first contents are known, and no other module can replace them
  const uint8_t *bytes;   // those contents, or NULL if they are all zero
  const uint8_t *unknown; // NULL, or for each byte the bits that are undef, poison or padding
  LIST(Fixup) fixups;
  const char *alias; // if set, it is another name for this symbol plus `alias_offset`
  int64_t alias_offset;
} Global;
typedef LIST(Global) Globals;

// An argument of an IR function.
typedef struct {
  uint32_t reg;
  bool noundef, inreg;
} Argument;

// Zeroed, this is the default: IEEE mode, with denormals kept.
typedef struct {
  bool no_ieee, no_dx10_clamp;
  bool flush_f32_inputs, flush_f32_outputs;
  bool flush_other_inputs, flush_other_outputs; // f16 and f64
} FloatMode;

typedef struct {
  const char *key, *value;
} Property;

// The template of one `inline asm` of IR, assembled. Registers are spelled as in MIR, without $.
typedef struct {
  const struct Function *code;
  Strings inputs, outputs; // parallel to its operands and results; NULL for one in no register
  Strings clobbers;
  const char *unsupported; // or NULL
} InlinedCode;
typedef LIST(InlinedCode) InlinedCodes;

typedef struct Function {
  const char *name;
  const char *path;
  uint32_t line;
  bool is_ir, is_assembly;
  bool is_mir;    // assembly that was converted from MIR; see model/isa/mir.h
  bool past_ssa;  // MIR that defines a virtual register more than once, or in parts
  bool has_frame; // MIR whose prologue has been made
  bool big_endian;
  Signature signature; // of an IR function
  Globals globals;     // in IR and MIR those that it can reach; in assembly all of its file
  bool legalized, bank_selected, selected, failed_isel;
  LIST(Register) registers;
  LIST(Block) blocks;
  LIST(Argument) arguments;
  LIST(StackObject) stack;
  LIST(PoolConstant) pool;
  FloatMode mode;
  // The IR function's string attributes (target-cpu), the module's flags (target-abi),
  // "calling-convention" (amdgpu_ps), and the scalars of machineFunctionInfo by dotted path
  // (argumentInfo.workItemIDX.reg).
  LIST(Property) properties;
  LIST(Fact) facts;
  InlinedCodes inlined; // in assembly: for each `inline asm` of its IR, in order
  const char *text;     // the function's own YAML document, or its IR
  // If it has a message, only the name, place, text and the four stage flags can be relied on.
  Diagnostic malformed;
  const char *unsupported; // a well-formed construct that this form cannot hold, or NULL
} Function;

// For a reader. The facts of one instruction, which may be NULL, must be added one after another.
void function_add_fact(Arena *arena, Function *function, Instruction *instruction, Fact fact);
// A name for a stack object that is alike however llc has numbered them.
const char *stack_object_label(Arena *arena, const Function *function, uint32_t index);
// NULL if the function cannot reach such a global.
const Global *function_global(const Function *function, const char *name);
// NULL if the function has no such property.
const char *function_property(const Function *function, const char *key);
// In instructions; 0 for NULL.
uint32_t function_size(const Function *function);
// How many of its instructions have the opcode; 0 for NULL.
uint32_t function_count(const Function *function, const char *opcode);
// Whether the two are the same program, apart from the names of registers and blocks.
bool function_equal(const Function *a, const Function *b);

typedef struct {
  const char *path;
  const char *triple;      // from the IR, or NULL
  const char *embedded_ir; // the IR document of a MIR file, or NULL
  LIST(Function) functions;
  bool generated_checks;         // the file says that a script wrote its CHECK lines
  const struct Outline *outline; // what the MIR reader keeps for reading CHECK lines
} Module;

// NULL if the module has no such function.
const Function *module_function(const Module *module, const char *name);
