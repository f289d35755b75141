// What the meaning of a machine instruction works with. A meaning that meets a form which it does
// not know calls act_refuse(); it never guesses.
#pragma once

#include "model/isa/processor.h"
#include "model/ops/ops.h"

// One instruction as it runs.
struct Act {
  Processor *p;
  Machine *m;
  Graph *g;
  const Row *row;
  const Instruction *instruction;
  Match match;
  // Where it is false, writes to registers and memory and changes of control do not happen. It
  // starts true, and Isa.perform or a meaning may change it at any time.
  Term condition;
};

// Stops the run: "OPCODE with WHAT" is unsupported.
void act_refuse(Act *a, const char *what);

// Which alternative the nth part of the row's pattern matched, and whether it matched this text.
static inline uint32_t chosen(const Act *a, uint32_t part) { return a->match.choice[part]; }
bool matched(const Act *a, uint32_t part, const char *text);
// The first number in the text that a part matched, or 0.
uint32_t matched_number(const Act *a, uint32_t part);

// Operands are numbered as in LLVM's MCInst. One that is missing or of another kind fails the run.
uint32_t operand_total(const Act *a);
const Operand *operand_at(Act *a, uint32_t index);
bool is_register(Act *a, uint32_t index); // false for $noreg
bool is_symbolic(Act *a, uint32_t index); // a symbol or a label
Bitfield field_at(Act *a, uint32_t index);
// One of the registers in a tuple such as $q31_q0, counted from 0, and how many there are.
Bitfield member_at(Act *a, uint32_t index, uint32_t member);
uint32_t member_count(Act *a, uint32_t index);
int64_t number_at(Act *a, uint32_t index);

// A register operand, at its own width.
Term get(Act *a, uint32_t index);
// The value is cut or zero-extended to the register's width.
void put(Act *a, uint32_t index, Term value);
Term get_field(Act *a, Bitfield field);
void put_field(Act *a, Bitfield field, Term value);
static inline Term get_unit(Act *a, uint32_t unit) { return get_field(a, unit_field(a->p, unit)); }
static inline void put_unit(Act *a, uint32_t unit, Term value) {
  put_field(a, unit_field(a->p, unit), value);
}

// A symbolic operand's relocation, or "". The meaning must know it, and apply it to these:
const char *relocation_at(Act *a, uint32_t index);
// The symbol or label plus its addend, less any symbol that is subtracted. For a thread-local
// symbol, it is this thread's copy.
Term address_at(Act *a, uint32_t index);
// A read-only word that holds the symbol's address: its entry in the global offset table. The
// addend is left out.
Term table_entry_at(Act *a, uint32_t index);
// A read-only word of the address width that holds any value, as the linker fills one in.
Term linker_word(Act *a, const char *name, Term value);
// The address of the running instruction.
Term act_address(Act *a);

// An integer of whole bytes, in the target's byte order.
Term load_as(Act *a, Term address, uint32_t bytes, Manner manner);
void store_as(Act *a, Term address, Term value, Manner manner);
// Either of them, where it cannot stand for an atomic. A load has no value.
Term act_access(Act *a, Term address, uint32_t bytes, Term value, Manner manner);
static inline Term load(Act *a, Term address, uint32_t bytes) {
  return load_as(a, address, bytes, (Manner){0});
}
static inline void store(Act *a, Term address, Term value) {
  store_as(a, address, value, (Manner){0});
}

// A jump to a label, to an entry of a jump table, or to another function, which is a tail call.
void jump_if(Act *a, Term condition, Term address);
// The return address is saved, and the stack as it was after the callee has returned.
void call_to(Act *a, Term address);
void return_to(Act *a, Term address);
// Makes the change of control that was just asked for conditional. Where it does not happen, the
// code goes on in the other state, without what the instruction wrote.
void depart_only_if(Act *a, Term condition, State otherwise);
// `opcodes` is as in Departure; `code` is the operand of G_UBSANTRAP, or 0.
void trap_as(Act *a, const char *opcodes, Term code);
// The end of a kernel or a shader.
void end_program(Act *a);

// Element `index` of a vector whose element 0 is lowest, and the vector with it replaced.
static inline Term lane_of(Graph *g, Term vector, uint32_t index, uint32_t width) {
  return t_extract(g, vector, index * width, width);
}
Term with_bits(Graph *g, Term whole, uint32_t low, Term part);
// A generic opcode on one to three terms (the others are 0), with a result of `width` bits. The
// operands must be such that it gives neither poison nor a choice: use the hardware's result there.
Term generic_result(Act *a, const char *opcode, uint32_t width, Term x, Term y, Term z);
// The result of a float operation of the core, with the hardware's own NaN where it is one. Written
// so, it matches the same operation in IR without a solver.
static inline Term with_nan(Graph *g, Term result, Term nan) {
  return t_binary(g, T_FNAN, result, nan);
}
