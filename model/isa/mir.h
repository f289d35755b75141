// MIR as machine code, so that it is checked against IR as assembly is. Virtual registers become
// units of the register file, phis become moves, and pseudo-instructions what they stand for. MIR
// that has no frame yet gets a prologue that lays out its stack objects.
#pragma once

#include "model/isa/isa.h"

// A pseudo-instruction, as instructions with `;` between them. In those, a digit is an operand of
// the pseudo-instruction (definitions first), `#5` an immediate, `$lr` a register and `...` all the
// operands that follow the last one named. In an opcode, `\0` is what the first part of the pattern
// matched. Besides the target's own opcodes there are:
//   MIR.MOVE to from     a register, an immediate or an address, cut or extended with zeros
//   MIR.CALL to   MIR.TAIL to   MIR.RETURN   MIR.JUMP to   MIR.UNDEF to   MIR.NOP
//   MIR.REFUSE unless    the pseudo-instruction is unsupported unless the operand is zero
typedef struct {
  const char *pattern, *expansion;
} Pseudo;

// The register classes that match a pattern. A tuple has several members of that width.
typedef struct {
  const char *pattern;
  uint32_t width; // 0 for that of an address
  uint32_t members;
} RegisterClass;

typedef struct {
  const char *name;
  uint32_t low, width; // a width of 0 is the member of a tuple that `low` numbers
  bool clears;         // an instruction that writes it clears the rest of the register
} Subregister;

// What an operand's target-flags(...) are called in assembly.
typedef struct {
  const char *flags, *relocation;
} FlagName;

// How a target writes MIR. Each list ends with a zeroed row.
struct Dialect {
  const char *stack_pointer; // NULL for a GPU, whose frames, calls and banks are not supported
  const Pseudo *pseudos;
  const RegisterClass *classes;
  const Subregister *subregisters;
  const FlagName *flags;
  const char *narrow; // what the triples with addresses of 32 bits start with, or NULL
};

// What cannot be converted is named in the result's `unsupported`.
const Function *code_of_mir(Arena *arena, const Function *mir, const Function *source,
                            const char *triple);

// For a path that goes on to this instruction: the virtual registers that are dead there become
// zero, so that they are alike wherever paths meet and in each trip of a loop.
void mir_forget_dead(Processor *p, const Instruction *next);

// The rest is for the files of this module. A generic opcode gets the prefix too.
#define MIR_PREFIX "MIR."
extern const RowFamily mir_rows;
void mir_generic(Act *a);
// Of a virtual register: its bits, which are arbitrary where it is poison, and whether it is.
Term mir_frozen(Processor *p, uint32_t reg);
Term mir_poison(Processor *p, uint32_t reg);

typedef struct {
  Arena *arena;
  const Dialect *dialect;
  const Function *mir;
  Function *code;
  uint32_t address_width;
  uint32_t *members;               // by register, if it is a tuple
  const Instruction **definitions; // by register
  uint32_t first_slot;             // the register that holds the address of the first stack object
  uint32_t frame;                  // the one that holds the stack pointer after the prologue
  Strings written;                 // the physical registers that it sets
  Block *block;                    // where instructions go
  const Instruction *instruction;  // the one being converted
  bool is_shown;                   // its text has been given to an instruction
} Conversion;

void conversion_refuse(Conversion *c, const char *what);
uint32_t conversion_register(Conversion *c, const char *name, uint32_t width);
Operand conversion_operand(Conversion *c, Operand operand);
Operand conversion_virtual(Conversion *c, uint32_t reg);
// The result is valid until the next one is emitted.
Instruction *conversion_emit(Conversion *c, const char *opcode, const Operand *operands,
                             uint32_t count);
#define EMIT(c, opcode, ...)                                                                       \
  conversion_emit(c, MIR_PREFIX opcode, (Operand[]){__VA_ARGS__},                                  \
                  sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand))
static inline Operand number_operand(int64_t value) {
  return (Operand){.kind = OPERAND_IMMEDIATE, .immediate = value};
}
static inline Operand physical_operand(const char *name) {
  return (Operand){.kind = OPERAND_PHYSICAL, .text = name};
}
void convert_instruction(Conversion *c, const Instruction *instruction);
