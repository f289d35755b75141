// Atomic accesses and fences. How they implement the orderings is from the psABI's mappings.
#include "model/isa/ordered.h"
#include "model/isa/riscv/riscv.h"

// Parts 1 and 2 of each pattern.
#define FORMS "_{B,H,W,D,D_RV32,D_RV64,Q}{,_AQ,_RL,_AQRL}"

static uint32_t size_of(const Act *a) {
  static const uint32_t sizes[] = {1, 2, 4, 8, 8, 8, 16};
  return sizes[chosen(a, 1)];
}

// The annotations are sequentially consistent, but a load needs both of them to wait for a store
// that a plain fence has released. Under Ztso, every update has both.
static uint32_t strength_of(const Act *a) {
  bool is_update = !starts_with(a->instruction->opcode, "L") && *a->instruction->opcode != 'S';
  uint32_t bits =
      is_update && riscv(a->p)->has & HAS_STORE_ORDER ? ACQUIRES | RELEASES : chosen(a, 2);
  return bits == (ACQUIRES | RELEASES) ? bits | SEQUENTIAL : bits;
}

static Term stored(Act *a, uint32_t index) { return t_zext(a->g, get(a, index), 8 * size_of(a)); }
static void put_loaded(Act *a, Term value) { put(a, 0, t_sext(a->g, value, field_at(a, 0).width)); }

// The last two operands are the value and the address, which MIR had the other way round before
// LLVM 22.
static uint32_t address_operand(const Act *a) {
  uint32_t release = a->m->setting->release;
  return operand_total(a) - (a->p->function->is_mir && release && release < 22 ? 2 : 1);
}

static Term place(Act *a) { return get(a, address_operand(a)); }
static Term source(Act *a) { return stored(a, 2 * operand_total(a) - 3 - address_operand(a)); }

static void reserve(Act *a) {
  put_loaded(a, load_reserved(a, get(a, 1), size_of(a), strength_of(a)));
}

// One is the only code for a failure so far.
static void store_if_reserved(Act *a) {
  Graph *g = a->g;
  Term succeeds = store_conditional(a, place(a), source(a), strength_of(a));
  put(a, 0, t_not(g, succeeds));
}

static Term combine(Act *a, Term old, Term x) {
  static const char *const opcodes[] = {NULL,     "G_ADD",  "G_AND",  "G_OR",  "G_XOR",
                                        "G_SMIN", "G_SMAX", "G_UMIN", "G_UMAX"};
  return chosen(a, 0) ? operation_on_terms(a->m, opcodes[chosen(a, 0)], old, x) : x;
}

static void update(Act *a) {
  put_loaded(a, ordered_update(a, place(a), source(a), combine, strength_of(a)));
}

// One that fails releases nothing.
static void swap_if(Act *a) {
  uint32_t strength = strength_of(a);
  put_loaded(a,
             ordered_swap_if(a, place(a), stored(a, 1), source(a), strength, strength & ACQUIRES));
}

static void load_acquiring(Act *a) {
  put_loaded(a, ordered_load(a, get(a, 1), size_of(a), chosen(a, 2) | SEQUENTIAL));
}

static void store_releasing(Act *a) {
  ordered_store(a, get(a, 1), stored(a, 0), chosen(a, 2) | SEQUENTIAL);
}

static void fence(Act *a) {
  enum { WRITES = 1, READS = 2 };
  uint32_t earlier = rv_small(a, 0, 15), later = rv_small(a, 1, 15);
  uint32_t after_read = (later & READS ? READ_READ : 0) | (later & WRITES ? READ_WRITE : 0);
  uint32_t after_write = (later & READS ? WRITE_READ : 0) | (later & WRITES ? WRITE_WRITE : 0);
  barrier(a, (earlier & READS ? after_read : 0) | (earlier & WRITES ? after_write : 0));
}

static void store_order_fence(Act *a) { barrier(a, FULL_BARRIER & ~WRITE_READ); }

static const Row rows[] = {
    {ROW("{LR}" FORMS, reserve, 0)},
    {ROW("{SC}" FORMS, store_if_reserved, 0), .may_fail = true},
    {ROW("AMO{SWAP,ADD,AND,OR,XOR,MIN,MAX,MINU,MAXU}" FORMS, update, 0)},
    {ROW("AMO{CAS}" FORMS, swap_if, 0)},
    {ROW("{L}{B,H,W,D}{,_AQ,_RL,_AQRL}", load_acquiring, 0)},
    {ROW("{S}{B,H,W,D}{,_AQ,_RL,_AQRL}", store_releasing, 0)},
    {ROW("FENCE", fence, 0)},
    {ROW("FENCE_TSO", store_order_fence, 0)},
};

const RowFamily riscv_atomic = {"RISC-V unprivileged ISA: A, Zabha, Zacas, Zalasr, RVWMO", rows,
                                COUNT_OF(rows)};
