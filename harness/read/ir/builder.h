// The state that the parts of the IR reader share while they map one function to the program form.
#pragma once

#include "harness/read/outline.h"
#include "harness/read/text.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

// The registers of one value: one for each member of a struct or array, none for void.
typedef LIST(uint32_t) Registers;

typedef LIST(LLVMValueRef) IrValues;
typedef LIST(Fact) IrFacts;

typedef struct {
  Arena *arena;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  const char *layout_text; // with a `-` before each entry
  const Outline *outline;  // of the module as LLVM prints it
  LLVMValueRef scratch;    // a declaration in a module of its own, for LLVM to spell things on
  GHashTable *globals;     // from a global to its IrGlobal, once it is read
  GHashTable *numbers;     // from a global without a name to its number
  GHashTable *local;       // the globals that are dso_local
  GHashTable *spellings;   // of types, attributes and kinds of metadata
  GHashTable *attributes;  // from an attribute to its Fact
  uint64_t file_items;
  const char *refusal; // a limit was passed, so the whole file is refused

  // Of the function being mapped.
  Function *function;
  uint64_t function_items;
  GHashTable *values;  // from a value to its Registers
  GHashTable *blocks;  // from a block to its index
  GHashTable *slots;   // from an alloca to its index in the stack
  GHashTable *reached; // the globals that it can reach
  GHashTable *nodes;   // from metadata to its spelling, or as an access tag to its Fact
  uint32_t distinct_nodes, node_depth;
  bool has_frame;  // it has allocas, byval arguments or variable arguments
  IrFacts pending; // until ir_file_facts()
  Block prologue;  // defines the constants
  Block *block;    // where instructions go
  const struct Attributes *result_attributes;

  // Of the instruction being mapped.
  const char *text;
  uint32_t line;
} IrBuilder;

// value.c: types, registers and constants.
void ir_spend(IrBuilder *builder, uint64_t items);
bool ir_is_aggregate(LLVMTypeRef type);
// Whether the size of a type is known before the program runs.
bool ir_has_fixed_size(IrBuilder *builder, LLVMTypeRef type);
uint64_t ir_field_count(LLVMTypeRef type);
uint64_t ir_field_offset(const IrBuilder *builder, LLVMTypeRef type, uint64_t index);
// Of an integer or a float.
Bits ir_constant_bits(IrBuilder *builder, LLVMValueRef value);
// Of a type that is not a struct or array.
Type ir_type(IrBuilder *builder, LLVMTypeRef type);
LLVMTypeRef ir_field_type(LLVMTypeRef type, uint64_t index);
uint32_t ir_member_count(IrBuilder *builder, LLVMTypeRef type);
Registers ir_new_registers(IrBuilder *builder, LLVMTypeRef type, const char *name);
void ir_bind(IrBuilder *builder, LLVMValueRef value, Registers registers);
Registers ir_registers(IrBuilder *builder, LLVMValueRef value);
// Of a value that is not a struct or array.
uint32_t ir_register(IrBuilder *builder, LLVMValueRef value);
// A register that holds `bits` in each element of `type`.
uint32_t ir_splat(IrBuilder *builder, Type type, Bits bits);
static inline Type ir_register_type(const IrBuilder *builder, uint32_t reg) {
  return builder->function->registers.items[reg].type;
}

// The result is valid until the next instruction is emitted.
Instruction *ir_emit(IrBuilder *builder, const char *opcode, uint32_t flags, Registers defs,
                     Operands uses);
// Emits an instruction with one new result, which it returns.
uint32_t ir_compute(IrBuilder *builder, const char *opcode, uint32_t flags, Type type,
                    Operands uses);
#define IR_REGISTER(reg) ((Operand){.kind = OPERAND_VIRTUAL, .index = (reg)})
#define IR_PREDICATE(name) ((Operand){.kind = OPERAND_PREDICATE, .text = (name)})
#define IR_IMMEDIATE(value) ((Operand){.kind = OPERAND_IMMEDIATE, .immediate = (value)})
#define IR_USES(...)                                                                               \
  ((Operands){.items = (Operand[]){__VA_ARGS__},                                                   \
              .count = sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)})
#define IR_DEF(reg) ((Registers){.items = (uint32_t[]){reg}, .count = 1})
// The registers of the operands of `user` from `first` up to `end`.
Operands ir_operands(IrBuilder *builder, LLVMValueRef user, unsigned first, unsigned end);
Operand ir_block(const IrBuilder *builder, LLVMBasicBlockRef block);

// signature.c. `value` is a function or a call, and `index` counts as LLVM's attribute lists do.
LLVMAttributeRef ir_find_attribute(LLVMValueRef value, unsigned index, const char *name);
// The function that a call names, if it has the type that the call takes it to have.
LLVMValueRef ir_direct_callee(LLVMValueRef call);
// Appends the members of a value of this type, each like `whole` but for its type and offset.
void ir_members(IrBuilder *builder, LLVMTypeRef type, Parameter whole, Parameters *out);
// How the value at `index` is passed. Its type may be NULL for a byval or byref pointer.
Parameter ir_parameter(IrBuilder *builder, LLVMValueRef value, unsigned index, LLVMTypeRef type);
Signature ir_signature(IrBuilder *builder, LLVMValueRef value);

// global.c
void ir_number_globals(IrBuilder *builder, LLVMModuleRef module);
const char *ir_global_name(IrBuilder *builder, LLVMValueRef global);
// Adds a global, and those that its contents name, to the function's. Returns its name.
const char *ir_reach(IrBuilder *builder, LLVMValueRef global);

// spell.c
const char *ir_digest(IrBuilder *builder, const void *bytes, size_t size);
const char *ir_spell_type(IrBuilder *builder, LLVMTypeRef type);
// Of one that is not a string.
const char *ir_spell_attribute(IrBuilder *builder, LLVMAttributeRef attribute);
const char *ir_spell_convention(IrBuilder *builder, unsigned convention);
const char *ir_spell_metadata_kind(IrBuilder *builder, unsigned kind);
// `node` may be a constant too, or NULL.
const char *ir_spell_metadata(IrBuilder *builder, LLVMValueRef node);
// None if it is not a tuple. An operand may be NULL.
IrValues ir_node_operands(IrBuilder *builder, LLVMValueRef node);
// NULL if it is not a string.
const char *ir_node_string(IrBuilder *builder, LLVMValueRef node);

// guard.c: what attributes and metadata say of one value.
typedef LIST(Bits) Bounds; // pairs of a lower bound and an upper one that is excluded
typedef struct Attributes {
  bool noundef, nonnull, inreg;
  uint64_t align;
  uint32_t excluded_classes; // of nofpclass
  LIST(Bounds) ranges;       // it is within some pair of each
} Attributes;

// Whether they make some values poison.
bool ir_attributes_restrict(const Attributes *attributes);
// Returns registers that are poison where `value` breaks the attributes, and emits NOUNDEF if that
// is undefined behaviour.
Registers ir_apply_attributes(IrBuilder *builder, Registers value, const Attributes *attributes);

// attribute.c. A fact is pending until it is filed under its owner.
void ir_fact(IrBuilder *builder, Fact fact);
FactRange ir_file_facts(IrBuilder *builder, FactOwner owner);
// Notes the facts of a function or a call. Returns the attributes of its result, and then those of
// each argument.
Attributes *ir_attributes(IrBuilder *builder, LLVMValueRef value);
// metadata.c. Notes the facts of an instruction or a global, and adds to `result` unless it is
// NULL.
void ir_metadata(IrBuilder *builder, LLVMValueRef value, Attributes *result);
// symbol.c. The first fills in `local`, and the others note facts.
void ir_find_local(IrBuilder *builder, LLVMModuleRef module, const char *printed);
void ir_symbol_facts(IrBuilder *builder, LLVMValueRef global);
void ir_definition_facts(IrBuilder *builder, LLVMValueRef function);
void ir_module_facts(IrBuilder *builder, LLVMModuleRef module);

// Each of these emits instructions that define `defs`.
// memory.c
void ir_access(IrBuilder *builder, LLVMValueRef value, Registers defs);
void ir_fence(IrBuilder *builder, LLVMValueRef value);
void ir_alloca(IrBuilder *builder, LLVMValueRef value, Registers defs);
// address.c. The second returns a register that is so many bytes past a pointer.
void ir_address(IrBuilder *builder, LLVMValueRef value, Registers defs);
uint32_t ir_advance(IrBuilder *builder, uint32_t pointer, uint64_t offset);
uint32_t ir_index_width(const IrBuilder *builder, Type pointer);
// buffer_pointer.c. The first three leave any other type as it is. The last returns false, having
// emitted nothing, for any other instruction.
LLVMTypeRef ir_passed_type(IrBuilder *builder, LLVMTypeRef type);
Registers ir_as_passed(IrBuilder *builder, LLVMTypeRef type, Registers value);
Registers ir_as_received(IrBuilder *builder, LLVMTypeRef type, Registers passed);
bool ir_buffer_operation(IrBuilder *builder, LLVMValueRef value, Registers defs);
// intrinsic.c: rewrites a call that has its intrinsic's name and operands, and is not emitted yet.
void ir_intrinsic(IrBuilder *builder, Instruction *call, LLVMValueRef value);
// call.c
void ir_call(IrBuilder *builder, LLVMValueRef value, uint32_t flags, Registers defs,
             Attributes *arguments);
// instruction.c
void ir_constant_expression(IrBuilder *builder, LLVMValueRef value, Registers defs);
Instruction *ir_without_meaning(IrBuilder *builder, const char *name, LLVMValueRef value,
                                Registers defs);
void ir_instruction(IrBuilder *builder, LLVMValueRef value);
// function.c: maps a definition, given its `define` line in the module as LLVM prints it and in
// the file.
void ir_function(IrBuilder *builder, LLVMValueRef value, Line printed, Line source);
