// x86-64: its registers and calling convention, and the intrinsics that scalar code uses.
#include "model/ops/x86.h"

#include "model/ops/control.h"
#include "model/ops/integer.h"

#include <string.h>

// By width, from 8 bits up, and then the second byte.
static const char *const first_names[][5] = {
    {"al", "ax", "eax", "rax", "ah"}, {"cl", "cx", "ecx", "rcx", "ch"},
    {"dl", "dx", "edx", "rdx", "dh"}, {"bl", "bx", "ebx", "rbx", "bh"},
    {"spl", "sp", "esp", "rsp"},      {"bpl", "bp", "ebp", "rbp"},
    {"sil", "si", "esi", "rsi"},      {"dil", "di", "edi", "rdi"}};

bool x86_integer_register(const char *name, X86Register *found) {
  static const char *const suffixes[] = {"b", "w", "d", ""};
  uint32_t number;
  const char *rest = numbered_register(name, "r", 32, &number);
  for (uint32_t size = 0; rest && number >= COUNT_OF(first_names) && size < 4; size++)
    if (!strcmp(rest, suffixes[size])) {
      *found = (X86Register){number, 0, 8U << size};
      return true;
    }
  for (number = 0; number < COUNT_OF(first_names); number++)
    for (uint32_t size = 0; size < 5 && first_names[number][size]; size++)
      if (!strcmp(name, first_names[number][size])) {
        *found = (X86Register){number, size / 4 * 8, 8U << size % 4};
        return true;
      }
  return false;
}

const char *x86_integer_name(Arena *arena, uint32_t number) {
  return number < COUNT_OF(first_names) ? first_names[number][3]
                                        : arena_printf(arena, "r%u", number);
}

// Without a triple, these names are left to the targets that share some of them.
static bool locate(const Machine *m, const char *name, RegisterParts *parts) {
  static const char *const vectors[] = {"$xmm", "$ymm", "$zmm"};
  X86Register found;
  uint32_t number;
  if (*name != '$' || (!m->setting->triple && !strcmp(name, "$sp")))
    return false;
  if (x86_integer_register(name + 1, &found))
    PUSH(m->arena, *parts,
         {arena_printf(m->arena, "$%s", x86_integer_name(m->arena, found.number)), 64, found.low,
          found.width});
  for (uint32_t i = 0; i < COUNT_OF(vectors); i++) {
    const char *rest = numbered_register(name, vectors[i], 32, &number);
    if (rest && !*rest)
      PUSH(m->arena, *parts, {arena_printf(m->arena, "$zmm%u", number), 512, 0, 128U << i});
  }
  const char *rest = numbered_register(name, "$fp", 8, &number);
  if (rest && !*rest)
    PUSH(m->arena, *parts, {name, 80, 0, 80});
  if (!strcmp(name, "$eflags") || !strcmp(name, "$ssp") || !strcmp(name, "$mxcsr"))
    PUSH(m->arena, *parts, {name, 32, 0, 32});
  return parts->count;
}

// From 256 on, address spaces are segments or have pointers of another width.
static uint32_t memory_of(Machine *m, uint32_t space, Term *address) {
  enum { FIRST_SPECIAL = 256 };
  (void)address;
  if (space >= FIRST_SPECIAL)
    machine_fail(m, "x86's address space %u", space);
  return 0;
}

static const char *const architectures[] = {"x86_64", "x86_64h", "amd64", "x86-64", NULL};

const Target x86_target = {.name = "x86",
                           .architectures = architectures,
                           .vector_true_is_all_ones = true,
                           .locate = locate,
                           .memory_of = memory_of};

Term x86_low_bits(Graph *g, Term x, Term count) {
  uint32_t width = term_width(g, x);
  Term above = t_binary(g, T_SHL, t_ones(g, width), t_zext(g, t_zext(g, count, 8), width));
  return t_and(g, x, t_not(g, above));
}

Term x86_bit_field(Graph *g, Term x, Term control) {
  Term start = t_zext(g, t_zext(g, control, 8), term_width(g, x));
  return x86_low_bits(g, t_binary(g, T_LSHR, x, start), t_extract(g, control, 8, 8));
}

Term x86_by_mask(Graph *g, bool deposits, Term x, Term mask) {
  uint32_t width = term_width(g, x);
  Term result = deposits ? 0 : t_zero(g, width), one = t_const(g, width, 1);
  for (uint32_t i = 0; i < width; i++) {
    uint32_t bit = deposits ? i : width - 1 - i;
    Term is_set = t_extract(g, mask, bit, 1);
    if (deposits) {
      result = t_concat(g, t_and(g, is_set, t_zext(g, x, 1)), result);
      x = t_ite(g, is_set, t_binary(g, T_LSHR, x, one), x);
    } else {
      Term longer = t_concat(g, t_zext(g, result, width - 1), t_extract(g, x, bit, 1));
      result = t_ite(g, is_set, longer, result);
    }
  }
  return result;
}

static Term low_bits(Step *s) { return x86_low_bits(s->g, s->x[0], s->x[1]); }
static Term bit_field(Step *s) { return x86_bit_field(s->g, s->x[0], s->x[1]); }
static Term by_mask(Step *s) { return x86_by_mask(s->g, parameter(s), s->x[0], s->x[1]); }

// Any byte but zero is a carry.
static Term with_carry(Step *s) {
  Graph *g = s->g;
  CoreOp op = (CoreOp)parameter(s);
  Term carry = t_not(g, t_is_zero(g, s->x[0])), x = s->x[1], y = s->x[2];
  s->second = t_binary(g, op, t_binary(g, op, x, y), t_zext(g, carry, term_width(g, x)));
  return t_zext(g, overflows(g, op, false, x, y, carry), s->width);
}

static const Operation operations[] = {
    {RETURNS("RET")},
    {RETURNS("RET64")},
    {RETURNS("RETQ")},
    {CALLS("CALL64pcrel32", PLAIN_CALL)},
    {CALLS("CALL64r", PLAIN_CALL)},
    {ELEMENTWISE("llvm.x86.bmi.bzhi.32", "z=zz", low_bits, 0)},
    {ELEMENTWISE("llvm.x86.bmi.bzhi.64", "z=zz", low_bits, 0)},
    {ELEMENTWISE("llvm.x86.bmi.bextr.32", "z=zz", bit_field, 0)},
    {ELEMENTWISE("llvm.x86.bmi.bextr.64", "z=zz", bit_field, 0)},
    {ELEMENTWISE("llvm.x86.bmi.pdep.32", "z=zz", by_mask, true)},
    {ELEMENTWISE("llvm.x86.bmi.pdep.64", "z=zz", by_mask, true)},
    {ELEMENTWISE("llvm.x86.bmi.pext.32", "z=zz", by_mask, false)},
    {ELEMENTWISE("llvm.x86.bmi.pext.64", "z=zz", by_mask, false)},
    {ELEMENTWISE("llvm.x86.addcarry.32", "xz=xzz", with_carry, T_ADD)},
    {ELEMENTWISE("llvm.x86.addcarry.64", "xz=xzz", with_carry, T_ADD)},
    {ELEMENTWISE("llvm.x86.subborrow.32", "xz=xzz", with_carry, T_SUB)},
    {ELEMENTWISE("llvm.x86.subborrow.64", "xz=xzz", with_carry, T_SUB)},
};

const Family x86_family = {"x86", "x86", operations, COUNT_OF(operations)};
