// What the files of RISC-V share. Private to this folder.
#pragma once

#include "model/isa/act.h"

// The units are x0 to x31, and then f0 to f31.
enum { RA = 1, SP = 2, GP = 3, TP = 4, T0 = 5, T1 = 6, T2 = 7, S0 = 8, A0 = 10, T3 = 28, F0 = 32 };

typedef enum {
  HAS_E = 1 << 0,
  HAS_F = 1 << 1,
  HAS_D = 1 << 2,
  HAS_HALF = 1 << 3,
  HAS_BFLOAT = 1 << 4,
  HAS_F_IN_X = 1 << 5, // Zfinx and its kin, which keep floats in the integer registers
  HAS_D_IN_X = 1 << 6,
  HAS_HALF_IN_X = 1 << 7,
  HAS_VECTORS = 1 << 8,
  HAS_STORE_ORDER = 1 << 9, // Ztso
} Capability;

typedef struct {
  uint32_t xlen, flen;
  uint32_t has;      // a set of Capability
  uint32_t abi_flen; // of the widest float that the ABI passes in a float register
  bool embedded_abi;
  bool needs_alignment; // a misaligned access may trap
  uint32_t reserved;    // the set of integer registers that the user keeps
} Riscv;

static inline const Riscv *riscv(const Processor *p) { return p->facts; }
static inline uint32_t xlen(const Act *a) { return riscv(a->p)->xlen; }
// The number of s0 to s11, or of fs0 to fs11.
static inline uint32_t saved_register(uint32_t n) { return n < 2 ? S0 + n : 16 + n; }

void riscv_describe(Processor *p);
void riscv_place(Processor *p, const Signature *signature, bool is_call, Placement *placement);

// An operand as XLEN bits: a register, a signed immediate, or the low part of a symbol.
Term rv_source(Act *a, uint32_t index);
// What lui puts in its register, or auipc if `relative`.
Term rv_upper(Act *a, uint32_t index, bool relative);
// Writes a result that is no wider than XLEN, with its sign extended.
void rv_put(Act *a, uint32_t index, Term value);
// An immediate from 0 to `most`. Any other is refused.
uint32_t rv_small(Act *a, uint32_t index, uint32_t most);
// `base + (index << shift)`, with the index zero-extended.
Term rv_scaled(Act *a, Term base, Term index, uint32_t shift);

// In the order of "EQ,NE,LT,GE,LTU,GEU".
enum { EQUAL, UNEQUAL, LESS, NOT_LESS, BELOW, NOT_BELOW };
Term rv_relation(Graph *g, uint32_t relation, Term x, Term y);
// A label or a function, with no relocation that changes what it means.
Term rv_destination(Act *a, uint32_t index);

// Operand `index` is loaded or stored. The sizes are in the order of "B,H,W,D,BU,HU,WU".
enum { SIZE_B, SIZE_H, SIZE_W, SIZE_D, SIZE_BU, SIZE_HU, SIZE_WU };
void rv_load(Act *a, uint32_t index, Term address, uint32_t size);
void rv_store(Act *a, uint32_t index, Term address, uint32_t size);

// Runs __riscv_save_N or __riscv_restore_N. Returns false if the operand is no such routine.
bool rv_save_routine(Act *a, uint32_t index);
bool rv_restore_routine(Act *a, uint32_t index);

// Meanings that vendors' instructions share with the standard ones.
enum { WORD = 1 << 8 }; // in a row's parameter: on the low 32 bits, with the result's sign extended
void rv_arithmetic(Act *a);   // parameter: a CoreOp
void rv_generic(Act *a);      // the row's generic opcode, on all operands after the first
void rv_compare(Act *a);      // parameter: a relation
void rv_extend(Act *a);       // parameter: a width, negative to extend the sign
void rv_move(Act *a);         // of a register, an immediate or a whole address
void rv_single_bit(Act *a);   // part 0 is "{CLR,SET,INV,EXT}"
void rv_zero_if(Act *a);      // part 0 is a relation, which operand 2 has to zero
void rv_branch(Act *a);       // part 1 is a relation
void rv_jump(Act *a);         // to operand 0
void rv_call(Act *a);         // likewise
void rv_load_offset(Act *a);  // part 1 is a size
void rv_store_offset(Act *a); // likewise
void rv_nothing(Act *a);

extern const RowFamily riscv_integer, riscv_bits, riscv_crypto, riscv_memory, riscv_atomic,
    riscv_control, riscv_float, riscv_stack, riscv_qualcomm, riscv_thead, riscv_vendors;

extern const Dialect rv_dialect;
