// AMDGPU: its registers, address spaces and mode, and the integer operations that its legalizer
// and combiners emit.
#include "model/memory/object.h"
#include "model/ops/amdgpu_mir.h"
#include "model/ops/control.h"
#include "model/ops/integer.h"
#include "model/ops/load_store.h"

#include <stdlib.h>
#include <string.h>

// One 32-bit register of a tuple such as $vgpr0_vgpr1, or half of one.
static const char *locate_member(const Machine *m, const char *name, RegisterParts *parts) {
  static const char *const files[] = {"vgpr", "sgpr", "agpr", "ttmp"};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    uint32_t number;
    const char *rest = numbered_register(name, files[i], 1024, &number);
    if (!rest)
      continue;
    bool low = !strcmp(rest, "_lo16"), high = !strcmp(rest, "_hi16");
    PUSH(m->arena, *parts,
         {arena_printf(m->arena, "$%s%u", files[i], number), 32, high ? 16 : 0,
          low || high ? 16 : 32});
    return low || high ? "" : rest;
  }
  return NULL;
}

static bool locate(const Machine *m, const char *name, RegisterParts *parts) {
  static const RegisterPart special[] = {{"$exec", 64, 0, 64},
                                         {"$vcc", 64, 0, 64},
                                         {"$flat_scr", 64, 0, 64},
                                         {"$m0", 32, 0, 32},
                                         {"$scc", 32, 0, 32},
                                         {"$mode", 32, 0, 32},
                                         {"$sp_reg", 32, 0, 32},
                                         {"$fp_reg", 32, 0, 32},
                                         {"$private_rsrc_reg", 128, 0, 128},
                                         {"$src_shared_base", 64, 0, 64},
                                         {"$src_private_base", 64, 0, 64}};
  for (const RegisterPart *whole = special; whole < special + COUNT_OF(special); whole++) {
    size_t length = strlen(whole->unit);
    const char *rest = strncmp(name, whole->unit, length) != 0 ? "?" : name + length;
    bool half = whole->width == 64 && (!strcmp(rest, "_lo") || !strcmp(rest, "_hi"));
    if (*rest && !half)
      continue;
    PUSH(m->arena, *parts,
         {whole->unit, whole->width, half && rest[1] == 'h' ? 32 : 0, half ? 32 : whole->width});
    return true;
  }
  RegisterParts members = {0};
  while (name && (*name == '$' || *name == '_'))
    name = locate_member(m, name + 1, &members);
  if (name && !*name)
    *parts = members;
  return name && !*name;
}

enum { FLAT, GLOBAL, REGION, LOCAL, CONSTANT, PRIVATE, CONSTANT_32BIT };

static Term widen_constant_pointer(Machine *m, Term pointer) {
  const char *high = function_property(m->function, "amdgpu-32bit-address-high-bits");
  const char *stated = function_property(m->function, "highBitsOf32BitAddress");
  uint64_t bits = high ? strtoull(high, NULL, 0) : 0;
  bits = stated && !bits ? strtoull(stated, NULL, 0) : bits;
  return t_concat(m->g, t_const(m->g, 32, bits), pointer);
}

static bool is_global(uint32_t space) {
  return space == FLAT || space == GLOBAL || space == CONSTANT || space > 9;
}

// A flat pointer reaches LDS and scratch through their apertures. They are memories of their own
// only in a function that has no flat access.
static uint32_t memory_of(Machine *m, uint32_t space, Term *address) {
  Graph *g = m->g;
  if (term_width(g, *address) == 32 && space == CONSTANT_32BIT)
    *address = widen_constant_pointer(m, *address);
  if (term_width(g, *address) == 32 && (space == LOCAL || space == PRIVATE) &&
      space_is_accessed(m, FLAT)) {
    Term base = machine_input(m, space == LOCAL ? "$src_shared_base" : "$src_private_base", 64);
    *address = t_concat(g, t_extract(g, base, 32, 32), *address);
    return FLAT;
  }
  return is_global(space) || space == CONSTANT_32BIT ? FLAT : space;
}

static const CallMask masks[] = {
    {"csr_amdgpu", {{"$sgpr", 0, 3}, {"$sgpr", 30, 105}, {"$vgpr", 40, 255}}, .is_rough = true},
    {NULL}};

static uint32_t segment_of(uint32_t space) {
  return space != FLAT && (is_global(space) || space == CONSTANT_32BIT) ? GLOBAL : space;
}

static const char *const architectures[] = {"amdgcn", NULL};

const Target amdgpu_target = {.name = "amdgpu",
                              .architectures = architectures,
                              .traps_may_be_silent = true,
                              .locate = locate,
                              .reserved = "$sgpr32 $sp_reg $mode $exec $flat_scr $private_rsrc_reg "
                                          "$src_shared_base $src_private_base",
                              .masks = masks,
                              .memory_of = memory_of,
                              .segment_of = segment_of,
                              .constant_spaces = 1 << CONSTANT | 1 << CONSTANT_32BIT};

// A segment's null pointer is all ones. The parameter says that the operand is not null.
static Term cast_address(Step *s) {
  Graph *g = s->g;
  uint32_t from = s->in[0].type.address_space, to = s->out[0].type.address_space;
  if (is_global(from) && (is_global(to) || to == CONSTANT_32BIT))
    return t_zext(g, s->x[0], s->width);
  if (from == CONSTANT_32BIT && is_global(to))
    return widen_constant_pointer(s->m, s->x[0]);
  if (to == FLAT && (from == LOCAL || from == PRIVATE) && s->width == 64) {
    Element aperture = aperture_of(s, from);
    Term is_null = t_is_zero(g, t_not(g, s->x[0]));
    violate_if(s, t_ite(g, is_null, t_bool(g, parameter(s)), aperture.poison));
    return t_ite(g, is_null, t_zero(g, 64), t_concat(g, aperture.bits, t_zext(g, s->x[0], 32)));
  }
  violate_if(s, t_and(g, t_bool(g, parameter(s)), t_is_zero(g, s->x[0])));
  if (from != FLAT || (to != LOCAL && to != PRIVATE))
    machine_fail(s->m, "G_ADDRSPACE_CAST from %u to %u", from, to);
  return t_ite(g, t_is_zero(g, s->x[0]), t_ones(g, s->width), t_zext(g, s->x[0], s->width));
}

// Sets bits of the MODE register, of which 4 to 7 allow denormals.
static void set_mode(Step *s, uint64_t value, uint64_t low, uint64_t count) {
  if (low < 4 || low + count > 4 + MODE_COUNT) {
    machine_fail(s->m, "a change of mode other than for denormals");
    return;
  }
  for (uint64_t i = 0; i < count; i++) {
    Term *flush = &s->m->mode[low - 4 + i];
    *flush = t_ite(s->g, s->m->path, t_bool(s->g, !(value >> i & 1)), *flush);
  }
}

static void set_register(Step *s) {
  uint64_t field = immediate(s, 1);
  if ((field & 63) != 1)
    machine_fail(s->m, "a write to a hardware register other than MODE");
  set_mode(s, immediate(s, 0), field >> 6 & 31, (field >> 11 & 31) + 1);
}

static void set_denormal_mode(Step *s) { set_mode(s, immediate(s, 0), 4, MODE_COUNT); }

static Term find_first(Step *s) {
  Graph *g = s->g;
  return t_ite(g, t_is_zero(g, s->x[0]), t_ones(g, s->width),
               t_zext(g, t_unary(g, (CoreOp)parameter(s), s->x[0]), s->width));
}

static Term find_first_signed(Step *s) {
  s->x[0] = t_xor(s->g, s->x[0], t_sext(s->g, t_sign(s->g, s->x[0]), term_width(s->g, s->x[0])));
  return find_first(s);
}

static Term extract_field(Step *s) {
  Graph *g = s->g;
  if (s->width != 32)
    machine_fail(s->m, "%s of %u bits", s->operation->opcode, s->width);
  CoreOp right = is_signed(s) ? T_ASHR : T_LSHR;
  Term offset = t_zext(g, t_zext(g, s->x[1], 5), s->width);
  Term gap = t_sub(g, t_const(g, s->width, 32), t_zext(g, t_zext(g, s->x[2], 5), s->width));
  return t_binary(g, right, t_binary(g, T_SHL, t_binary(g, right, s->x[0], offset), gap), gap);
}

static Term multiply_add(Step *s) {
  Graph *g = s->g;
  Term product = t_mul(g, extend(g, is_signed(s), s->x[0], s->width),
                       extend(g, is_signed(s), s->x[1], s->width));
  s->second = t_sign(g, t_add(g, extend(g, is_signed(s), product, s->width + 1),
                              extend(g, is_signed(s), s->x[2], s->width + 1)));
  return t_add(g, product, s->x[2]);
}

// The parameter holds the number of operand bits that count, twice.
static Term multiply_low_bits(Step *s) {
  Graph *g = s->g;
  uint32_t bits = (uint32_t)parameter(s) / 2;
  return t_mul(g, extend(g, is_signed(s), t_zext(g, s->x[0], bits), s->width),
               extend(g, is_signed(s), t_zext(g, s->x[1], bits), s->width));
}

static Term integer_median(Step *s) {
  return is_signed(s) ? median(s, "G_SMIN", "G_SMAX") : median(s, "G_UMIN", "G_UMAX");
}

static void pack(Step *s) {
  Element halves[2];
  for (int i = 0; i < 2; i++)
    halves[i] = (Element){saturate(s->g, s->in[i].at[0].bits, 16, true), s->in[i].at[0].poison};
  s->out[0] = value_cast(s->g, (Value){.count = 2, .at = halves}, s->out[0].type);
}

static void exchange_packed(Step *s) {
  uint32_t half = type_size(s->in[1].type) / 2;
  compare_exchange(s, value_cut(s->g, s->in[1], half, half), value_cut(s->g, s->in[1], 0, half));
}

static const Operation operations[] = {
    {OBSERVES("S_NOP")},
    {LEAVES_BY("S_ENDPGM", EXIT_PROGRAM)},
    {RETURNS("S_SETPC_B64")},
    {RETURNS("S_SETPC_B64_return")},
    {RETURNS("SI_RETURN")},
    {LEAVES_BY("SI_RETURN_TO_EPILOG", EXIT_EPILOG)},
    {CALLS("G_SI_CALL", PLAIN_CALL)},
    {CALLS("SI_CALL", PLAIN_CALL)},
    {WHOLE("S_SETREG_IMM32_B32", "=##", set_register, 0)},
    {WHOLE("S_DENORM_MODE", "=#", set_denormal_mode, 0)},
    {ELEMENTWISE("G_ADDRSPACE_CAST", "p=q", cast_address, 0)},
    {ELEMENTWISE("llvm.amdgcn.addrspacecast.nonnull", "p=q", cast_address, true)},
    {WHOLE("G_AMDGPU_ATOMIC_CMPXCHG", "a=@y", exchange_packed, 0)},
    {ELEMENTWISE("G_AMDGPU_FFBH_U32", "j=i", find_first, T_CTLZ)},
    {ELEMENTWISE("G_AMDGPU_FFBL_B32", "j=i", find_first, T_CTTZ), .packing = PACKING_SCANS_UP},
    {ELEMENTWISE("llvm.amdgcn.sffbh", "j=i", find_first_signed, T_CTLZ)},
    {ELEMENTWISE("llvm.amdgcn.ubfe", "i=ijj", extract_field, UNSIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("llvm.amdgcn.sbfe", "i=ijj", extract_field, SIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_AMDGPU_MAD_U64_U32", "ib=jji", multiply_add, UNSIGNED)},
    {ELEMENTWISE("G_AMDGPU_MAD_I64_I32", "ib=jji", multiply_add, SIGNED)},
    {ELEMENTWISE("G_AMDGPU_S_MUL_U64_U32", "i=ii", multiply_low_bits, 2 * 32)},
    {ELEMENTWISE("G_AMDGPU_S_MUL_I64_I32", "i=ii", multiply_low_bits, 2 * 32 | SIGNED)},
    {ELEMENTWISE("llvm.amdgcn.mul.u24", "i=jj", multiply_low_bits, 2 * 24)},
    {ELEMENTWISE("llvm.amdgcn.mul.i24", "i=jj", multiply_low_bits, 2 * 24 | SIGNED)},
    {ELEMENTWISE("G_AMDGPU_UMED3", "i=iii", integer_median, UNSIGNED)},
    {ELEMENTWISE("G_AMDGPU_SMED3", "i=iii", integer_median, SIGNED)},
    {WHOLE("G_AMDGPU_CVT_PK_I16_I32", "a=xx", pack, 0)},
};

const Family amdgpu_family = {"amdgpu", "amdgpu", operations, COUNT_OF(operations)};
