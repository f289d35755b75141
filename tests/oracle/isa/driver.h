// Checks an instruction set's rows against something that shares no code with them: an emulator, or
// the host. One program runs each sample instruction on boundary and random states, and the terms
// from processor_step() must give the same registers, memory and change of control.
//
// The program is runtime.c, the samples, and the target's harness: an assembly file that defines
//   _start        sets up a stack, calls oracle_main() and exits with 0
//   oracle_write  (const char *text, size_t length) writes to standard output
//   oracle_run    (void *code) saves what C needs, loads each unit from oracle_state, and jumps
//   oracle_fell   is jumped to after a sample. It stores each unit to oracle_state, and returns 0
//                 from oracle_run. oracle_taken does the same, and returns 1
// Unit i, in the order of Isa.describe, lies little-endian at oracle_state + i * slot. A memory
// operand is steered into a window of memory by changing a register, and so is a computed jump.
#pragma once

#include "model/isa/act.h"

typedef struct {
  uint64_t state;
} Dice;
uint64_t dice_roll(Dice *dice);

// A sample with the state that it is about to run on.
typedef struct {
  const Instruction *instruction;
  uint8_t *units; // as oracle_state
  Dice *dice;
} Trial;

typedef struct {
  const char *triple, *cpu, *features; // as for llc; the last two may be NULL
  const char *harness;                 // its path
  const char *const *build_flags;      // more for clang, or NULL
  const char *const *runner;           // the words before the program's path; NULL for the host
  const char *jump;                    // the mnemonic of a jump that changes no register
  uint32_t slot;                       // a multiple of 8
  // Units that the harness keeps for itself, as "$x3 $x4". A sample that touches one is dropped.
  const char *reserved;
  // Where the samples lie, and where the state and the window do. 0 suits a Linux process.
  uint64_t code_address, data_address;

  // Samples, as assembly. <a|b|> stands for each alternative in turn, <-8..7> for a number picked
  // at random, <0..60*4> for a multiple of 4, and TARGET for a label, or TARGET_BEHIND for one that
  // a jump reaches backward. Lines that the assembler refuses, and opcodes without a row, are
  // dropped. A line may be several instructions with `;` between them, of which only the last may
  // jump.
  const char *const *templates;
  // More samples: this many encodings are disassembled. The function returns the length.
  uint32_t encodings;
  uint32_t (*encode)(Dice *dice, uint8_t bytes[16]);
  uint32_t samples; // the most for each opcode from encodings, and for each line from templates
  uint32_t states;  // for each sample

  // Optional.
  bool (*accept)(const Instruction *instruction); // false for a sample that the oracle cannot run
  void (*adjust)(Trial *trial);                   // makes a random state a valid one
  void (*prepare)(Processor *p);                  // fixes what a meaning needs to be constant
} Oracle;

// The rows that some run has checked.
typedef LIST(const Row *) Checked;

// Prints each disagreement and returns how many there are. Lists of text end with NULL. The
// environment's ORACLE_EFFORT multiplies the number of states, and ORACLE_ONLY keeps the opcodes
// that start with it.
uint32_t oracle_disagreements(Arena *arena, const Oracle *oracle, Checked *checked);

// Prints each row that is neither checked nor excused, and each excuse that is not needed, and
// returns how many there are. An excuse is a row's pattern, or the `source` of a whole family.
uint32_t oracle_unchecked(const Isa *isa, Checked checked, const char *const *excuses);
