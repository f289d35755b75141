// The status flags, and the instructions that only read or only write them.
#include "model/isa/x86/x86.h"
#include "model/ops/floats.h"
#include "model/ops/integer.h"

#include <ctype.h>

static bool overwrites_flags(const char *opcode) {
  static const char *const stems[] = {"ADD", "SUB", "CMP",  "TEST", "AND",
                                      "OR",  "XOR", "CALL", "RET"};
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (starts_with(opcode, stems[i]) && isdigit((unsigned char)opcode[strlen(stems[i])]))
      return !strstr(opcode, "_NF");
  return false;
}

static bool ignores_flags(const char *opcode) {
  return starts_with(opcode, "MOV") || starts_with(opcode, "LEA") ||
         starts_with(opcode, "PUSH64") || starts_with(opcode, "POP64");
}

// Most flags are never read, and their terms would be most of the graph. They become arbitrary, so
// a wrong guess here could make no proof.
bool x86_wants_flags(Act *a) {
  enum { LOOKAHEAD = 12 };
  if (strstr(a->instruction->opcode, "_NF"))
    return false;
  const Instruction *next = x86_neighbour(a, 1);
  for (int distance = 2; next && distance < LOOKAHEAD && ignores_flags(next->opcode); distance++)
    next = x86_neighbour(a, distance);
  if (!next || !overwrites_flags(next->opcode))
    return true;
  x86_set_flags(a, (X86Flags){0}, ALL_FLAGS);
  return false;
}

void x86_set_flags(Act *a, X86Flags flags, uint32_t which) {
  Term *values[] = {&flags.c, &flags.p, &flags.z, &flags.s, &flags.o};
  for (uint32_t i = 0; i < COUNT_OF(values); i++)
    if (!(which >> i & 1))
      *values[i] = 0;
    else if (*values[i])
      processor_write(a->p, unit_field(a->p, CF + i), *values[i]);
    else
      processor_clobber(a->p, unit_field(a->p, CF + i));
  if (flags.below_or_equal)
    PUSH(a->m->arena, x86(a->p)->flags, flags);
}

X86Flags x86_flags_of_result(Graph *g, Term result) {
  Term odd = t_zext(g, t_unary(g, T_CTPOP, t_zext(g, result, 8)), 1);
  return (X86Flags){.p = t_not(g, odd), .z = t_is_zero(g, result), .s = t_sign(g, result)};
}

X86Flags x86_flags_of_logic(Graph *g, Term result) {
  X86Flags f = x86_flags_of_result(g, result);
  f.c = f.o = t_bool(g, false);
  f.below_or_equal = f.z;
  f.less_or_equal = t_sle(g, result, t_zero(g, term_width(g, result)));
  return f;
}

X86Flags x86_flags_of_sum(Graph *g, CoreOp op, Term x, Term y) {
  X86Flags f = x86_flags_of_result(g, t_binary(g, op, x, y));
  f.op = op;
  f.x = x;
  f.y = y;
  f.o = overflows(g, op, true, x, y, 0);
  if (op == T_ADD) {
    f.c = overflows(g, op, false, x, y, 0);
    f.below_or_equal = t_or(g, f.c, f.z);
    return f;
  }
  f.z = t_eq(g, x, y);
  f.c = t_ult(g, x, y);
  f.below_or_equal = t_ule(g, x, y);
  f.less = t_slt(g, x, y);
  f.less_or_equal = t_sle(g, x, y);
  return f;
}

X86Flags x86_flags_of_floats(Graph *g, Term x, Term y) {
  Term greater = t_binary(g, T_FLT, y, x), no = t_bool(g, false);
  return (X86Flags){.c = t_not(g, t_or(g, t_binary(g, T_FEQ, x, y), greater)),
                    .p = t_or(g, f_is_nan(g, x), f_is_nan(g, y)),
                    .z = t_not(g, t_or(g, greater, t_binary(g, T_FLT, x, y))),
                    .s = no,
                    .o = no,
                    .below_or_equal = t_not(g, greater)};
}

// Recent flags that agree with those of `now` that are given.
static const X86Flags *recalled(Act *a, X86Flags now) {
  enum { MEMORY = 64 };
  const X86 *facts = x86(a->p);
  for (uint32_t i = facts->flags.count; i && facts->flags.count - i < MEMORY; i--) {
    const X86Flags *known = &facts->flags.items[i - 1];
    if ((!now.c || known->c == now.c) && (!now.z || known->z == now.z) &&
        (!now.s || known->s == now.s) && (!now.o || known->o == now.o))
      return known;
  }
  return NULL;
}

const X86Flags *x86_carry_source(Act *a) { return recalled(a, (X86Flags){.c = get_unit(a, CF)}); }

static Term below_or_equal(Act *a) {
  X86Flags now = {.c = get_unit(a, CF), .z = get_unit(a, ZF)};
  const X86Flags *known = recalled(a, now);
  return known ? known->below_or_equal : t_or(a->g, now.c, now.z);
}

static Term signed_less(Act *a, bool or_equal) {
  X86Flags now = {.s = get_unit(a, SF), .o = get_unit(a, OF), .z = or_equal ? get_unit(a, ZF) : 0};
  const X86Flags *known = recalled(a, now);
  Term spelled = !known ? 0 : or_equal ? known->less_or_equal : known->less;
  if (spelled)
    return spelled;
  return or_equal ? t_or(a->g, now.z, t_xor(a->g, now.s, now.o)) : t_xor(a->g, now.s, now.o);
}

Term x86_condition(Act *a, uint32_t code) {
  static const uint32_t units[] = {OF, CF, ZF, 0, SF, PF};
  uint32_t pair = code / 2 % 8;
  Term holds = pair >= COUNT_OF(units) ? signed_less(a, pair == 7)
               : units[pair]           ? get_unit(a, units[pair])
                                       : below_or_equal(a);
  return code % 2 ? t_not(a->g, holds) : holds;
}

static void set_if(Act *a) { x86_write(a, 0, t_zext(a->g, x86_condition_at(a, -1), 8)); }

// The load happens either way.
static void move_if(Act *a) {
  Term old = x86_read(a, -3, x86_width(a)), moved = x86_read(a, -2, x86_width(a));
  x86_write(a, 0, t_ite(a->g, x86_condition_at(a, -1), moved, old));
}

// In place of the conditions on parity, it has true and false. Parity then follows the carry.
static void compare_if(Act *a) {
  enum { TRUE_CODE = 10, FALSE_CODE = 11 };
  Graph *g = a->g;
  int64_t code = number_at(a, x86_operand(a, -1)), other = number_at(a, x86_operand(a, -2));
  Term holds = code == TRUE_CODE || code == FALSE_CODE ? t_bool(g, code == TRUE_CODE)
                                                       : x86_condition_at(a, -1);
  Term x = x86_read(a, 0, x86_width(a)), y = x86_read(a, 1, x86_width(a));
  X86Flags f = matched(a, 0, "CCMP") ? x86_flags_of_sum(g, T_SUB, x, y)
                                     : x86_flags_of_logic(g, t_and(g, x, y));
  x86_set_flags(a,
                (X86Flags){.c = t_ite(g, holds, f.c, t_bool(g, other & 1)),
                           .p = t_ite(g, holds, f.p, t_bool(g, other & 1)),
                           .z = t_ite(g, holds, f.z, t_bool(g, other & 2)),
                           .s = t_ite(g, holds, f.s, t_bool(g, other & 4)),
                           .o = t_ite(g, holds, f.o, t_bool(g, other & 8))},
                ALL_FLAGS);
}

static void change_carry(Act *a) {
  Term carry = matched(a, 0, "CMC") ? t_not(a->g, get_unit(a, CF)) : t_bool(a->g, chosen(a, 0));
  x86_set_flags(a, (X86Flags){.c = carry}, flag_bit(CF));
}

static const Row rows[] = {
    {ROW("SET{,ZU}CC{r,m}{,_EVEX}", set_if, 0)},
    {ROW("{CMOV}{16,32,64}{rr,rm}{,_ND}", move_if, 0)},
    {ROW("{CCMP,CTEST}" WIDTHS "{rr,rm,mr,ri,mi}{,8,32}", compare_if, 0)},
    {ROW("{CLC,STC,CMC}", change_carry, 0)},
};

const RowFamily x86_conditions = {"Intel's manual, volume 2, and APX: conditions", rows,
                                  COUNT_OF(rows)};
