// Plain loads and stores, of integers, floats and register pairs, and hints about memory.
#include "model/isa/riscv/riscv.h"

static uint32_t bytes_of(uint32_t size) { return 1U << size % SIZE_BU; }

// What is wider than a register may be moved a register at a time.
static Manner manner_of(const Act *a, uint32_t size) {
  uint32_t bytes = bytes_of(size), word = xlen(a) / 8;
  return (Manner){.align = !riscv(a->p)->needs_alignment ? 0 : bytes < word ? bytes : word};
}

void rv_load(Act *a, uint32_t index, Term address, uint32_t size) {
  Term value = load_as(a, address, bytes_of(size), manner_of(a, size));
  put(a, index, extend(a->g, size < SIZE_BU, value, field_at(a, index).width));
}

void rv_store(Act *a, uint32_t index, Term address, uint32_t size) {
  store_as(a, address, t_zext(a->g, get(a, index), 8 * bytes_of(size)), manner_of(a, size));
}

static Term offset_address(Act *a) {
  Term base = get(a, 1);
  return t_add(a->g, base, rv_source(a, 2));
}

void rv_load_offset(Act *a) { rv_load(a, 0, offset_address(a), chosen(a, 1)); }
void rv_store_offset(Act *a) { rv_store(a, 0, offset_address(a), chosen(a, 1)); }

static const Row rows[] = {
    {ROW("{,C_}L{B,H,W,D,BU,HU,WU}{,SP}{,_RV32}", rv_load_offset, 0)},
    {ROW("{,C_}S{B,H,W,D}{,SP}{,_RV32}", rv_store_offset, 0)},
    {ROW("{,C_}FL{B,H,W,D}{,SP}", rv_load_offset, 0)},
    {ROW("{,C_}FS{B,H,W,D}{,SP}", rv_store_offset, 0)},
    {ROW("PREFETCH_{I,R,W}", rv_nothing, 0)},
};

const RowFamily riscv_memory = {"RISC-V unprivileged ISA: loads and stores, Zilsd, Zicbop", rows,
                                COUNT_OF(rows)};
