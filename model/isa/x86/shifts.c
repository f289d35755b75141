// Shifts and rotations. The count is cut to five bits, or to six at 64, and one of zero leaves the
// flags alone.
#include "model/isa/x86/x86.h"

static Term cut_count(Act *a, Term count) {
  return t_zext(a->g, t_zext(a->g, count, x86_width(a) == 64 ? 6 : 5), x86_width(a));
}

// Part 3 of the pattern says where the count is. `*source` is the last argument before it.
static Term count_of(Act *a, int *source) {
  bool in_cl = matched(a, 3, "CL"), is_one = matched(a, 3, "1");
  *source = in_cl || is_one ? -1 : -2;
  return cut_count(a, in_cl    ? get_field(a, x86_integer(RCX, 8))
                      : is_one ? t_const(a->g, 8, 1)
                               : x86_read(a, -1, 8));
}

static Term where_defined(Act *a, Term condition, Term value) {
  return term_is_ones(a->g, condition)
             ? value
             : t_ite(a->g, condition, value, machine_choice(a->m, term_width(a->g, value)));
}

// The overflow flag is defined only for a count of one.
static void set_shift_flags(Act *a, X86Flags f, Term count, uint32_t which) {
  Graph *g = a->g;
  Term none = t_is_zero(g, count), *values[] = {&f.c, &f.p, &f.z, &f.s, &f.o};
  f.o = where_defined(a, t_eq(g, count, t_const(g, x86_width(a), 1)), f.o);
  for (uint32_t i = 0; !term_is_zero(g, none) && i < COUNT_OF(values); i++)
    if (which >> i & 1)
      *values[i] = t_ite(g, none, get_unit(a, CF + i), *values[i]);
  x86_set_flags(a, f, which);
}

static Term last_bit_out(Graph *g, CoreOp op, Term x, Term count) {
  Term almost = t_binary(g, op, x, t_add_const(g, count, -1));
  return op == T_SHL ? t_sign(g, almost) : t_zext(g, almost, 1);
}

static void shift(Act *a) {
  Graph *g = a->g;
  CoreOp op = (CoreOp)a->row->parameter;
  int source;
  Term count = count_of(a, &source), x = x86_read(a, source, x86_width(a));
  Term result = t_binary(g, op, x, count);
  x86_write(a, 0, result);
  if (!x86_wants_flags(a))
    return;
  X86Flags f = x86_flags_of_result(g, result);
  f.c = last_bit_out(g, op, x, count);
  if (op != T_ASHR)
    f.c = where_defined(a, t_below(g, count, x86_width(a)), f.c);
  f.o = t_xor(g, t_sign(g, x), f.s);
  set_shift_flags(a, f, count, ALL_FLAGS);
}

static void rotate(Act *a) {
  Graph *g = a->g;
  int source;
  Term count = count_of(a, &source), x = x86_read(a, source, x86_width(a));
  Term result = generic_result(a, a->row->generic, x86_width(a), x, x, count);
  x86_write(a, 0, result);
  if (!x86_wants_flags(a))
    return;
  X86Flags f = {.c = matched(a, 0, "ROL") ? t_zext(g, result, 1) : t_sign(g, result),
                .o = t_xor(g, t_sign(g, x), t_sign(g, result))};
  set_shift_flags(a, f, count, flag_bit(CF) | flag_bit(OF));
}

// At 16 bits, all is undefined for a count past the width.
static void shift_double(Act *a) {
  Graph *g = a->g;
  uint32_t width = x86_width(a);
  bool left = matched(a, 0, "SHLD");
  int source;
  Term count = count_of(a, &source), x = x86_read(a, source - 1, width);
  Term y = x86_read(a, source, width), in_range = t_below(g, count, width + 1);
  Term result = left ? generic_result(a, "G_FSHL", width, x, y, count)
                     : generic_result(a, "G_FSHR", width, y, x, count);
  result = t_ite(g, t_below(g, count, width), result, where_defined(a, in_range, y));
  x86_write(a, 0, result);
  if (!x86_wants_flags(a))
    return;
  X86Flags f = x86_flags_of_result(g, result);
  f.c = last_bit_out(g, left ? T_SHL : T_LSHR, x, count);
  f.o = t_xor(g, t_sign(g, x), f.s);
  Term *values[] = {&f.c, &f.p, &f.z, &f.s};
  for (size_t i = 0; i < COUNT_OF(values); i++)
    *values[i] = where_defined(a, in_range, *values[i]);
  set_shift_flags(a, f, count, ALL_FLAGS);
}

static void shift_without_flags(Act *a) {
  Term x = x86_read(a, 1, x86_width(a)), count = cut_count(a, x86_read(a, 2, 8));
  x86_write(a, 0,
            a->row->generic ? generic_result(a, a->row->generic, x86_width(a), x, x, count)
                            : t_binary(a->g, (CoreOp)a->row->parameter, x, count));
}

#define COUNTED WIDTHS "{r,m}{1,i,CL}" ENCODINGS

static const Row rows[] = {
    {ROW("{SHL}" COUNTED, shift, T_SHL)},
    {ROW("{SHR}" COUNTED, shift, T_LSHR)},
    {ROW("{SAR}" COUNTED, shift, T_ASHR)},
    {ROW("{ROL}" COUNTED, rotate, 0), .generic = "G_FSHL"},
    {ROW("{ROR}" COUNTED, rotate, 0), .generic = "G_FSHR"},
    {ROW("{SHLD,SHRD}{16,32,64}{rr,mr}{i8,CL}" ENCODINGS, shift_double, 0)},
    {ROW("{SHLX}{32,64}r{r,m}{,_EVEX}", shift_without_flags, T_SHL)},
    {ROW("{SHRX}{32,64}r{r,m}{,_EVEX}", shift_without_flags, T_LSHR)},
    {ROW("{SARX}{32,64}r{r,m}{,_EVEX}", shift_without_flags, T_ASHR)},
    {ROW("{RORX}{32,64}{r,m}i{,_EVEX}", shift_without_flags, 0), .generic = "G_FSHR"},
};

const RowFamily x86_shifts = {"Intel's manual, volume 2: shifts", rows, COUNT_OF(rows)};
