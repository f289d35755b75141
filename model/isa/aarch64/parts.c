// The legal types are i32, i64, the floats, and vectors of 64 or 128 bits. The ABI's documents know
// no others; those follow "SelectionDAG LegalizeTypes Phase" in LLVM's code generator manual.
#include "model/isa/aarch64/parts.h"

static uint32_t next_power_of_two(uint32_t n) {
  return n <= 1 ? 1 : 2U << (31 - __builtin_clz(n - 1));
}

static bool is_legal_vector(uint32_t lanes, uint32_t bits) {
  return bits >= 8 && bits <= 64 && (lanes * bits == 64 || lanes * bits == 128);
}

// A wide integer goes in the order of its words in memory.
static void add_scalar(Processor *p, A64Parts *parts, Type type, uint32_t low) {
  if (type.floating && a64_facts(p)->has_floats) {
    PUSH(p->m->arena, *parts, {true, false, type.bits, low, type.bits, 1, type.bits});
    return;
  }
  uint32_t size = type.bits <= 32 ? 32 : 64, words = (type.bits + 63) / 64;
  for (uint32_t i = 0; i < words; i++) {
    uint32_t from = 64 * (p->big_endian ? words - 1 - i : i);
    PUSH(p->m->arena, *parts, {false, false, size, low + from, MIN(64, type.bits - from), 1, size});
  }
}

// One register with wider elements or more of them, or a size of 0.
static A64Part as_one_register(Type type) {
  A64Part part = {true, true, 0, 0, type.bits, type.lanes, type.bits};
  uint32_t lanes = next_power_of_two(type.lanes);
  if (type.lanes == 1)
    lanes = type.floating && type.bits == 16 ? 1 : 64 / type.bits;
  else if (type.floating)
    lanes = MAX(lanes, 64 / type.bits);
  else if (lanes == type.lanes)
    part.lane = MAX(next_power_of_two(type.bits), MAX(8, 64 / lanes));
  if (is_legal_vector(lanes, part.lane))
    part.size = lanes * part.lane;
  return part;
}

static void add_vector(Processor *p, A64Parts *parts, Type type) {
  bool has_vectors = a64_facts(p)->has_vectors;
  A64Part whole = as_one_register(type);
  if (has_vectors && whole.size) {
    PUSH(p->m->arena, *parts, whole);
    return;
  }
  uint32_t lanes = type.lanes == next_power_of_two(type.lanes) ? type.lanes : 1;
  while (lanes > 1 && !(has_vectors && is_legal_vector(lanes, type.bits)))
    lanes /= 2;
  bool legal = has_vectors && is_legal_vector(lanes, type.bits);
  if (!legal && type.bits > 64 && type.bits != next_power_of_two(type.bits))
    machine_fail(p->m, "passing a vector of i%u", type.bits);
  for (uint32_t i = 0; i < type.lanes; i += lanes)
    if (legal)
      PUSH(p->m->arena, *parts,
           {true, true, lanes * type.bits, i * type.bits, type.bits, lanes, type.bits});
    else
      add_scalar(p, parts, type, i * type.bits);
}

A64Parts a64_parts(Processor *p, Type type) {
  A64Parts parts = {0};
  if (type.scalable || !type.bits || (type.floating && type.bits != next_power_of_two(type.bits)) ||
      (type.pointer && type.bits != 64))
    machine_fail(p->m, "passing a value of type %s", type_name(p->m->arena, type));
  else if (type.lanes)
    add_vector(p, &parts, type);
  else
    add_scalar(p, &parts, type, 0);
  return parts;
}
