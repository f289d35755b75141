// The stack of x87. Its depth must be known at each instruction, and so must the control word.
#include "model/isa/x86/x86.h"
#include "model/ops/extended.h"

static uint32_t known_value(Act *a, uint32_t unit) {
  uint64_t value = 0;
  if (!term_as_u64(a->g, get_unit(a, unit), &value))
    act_refuse(a, "a stack or a control word that differs between paths");
  return (uint32_t)value;
}

static Term element(Act *a, uint32_t index) {
  if (index >= known_value(a, X87_DEPTH))
    processor_demand(a->p, t_bool(a->g, false), "a read of an empty register of x87");
  return get_unit(a, ST0 + index);
}

static uint32_t named(Act *a) { return (field_at(a, 0).unit - ST0) % 8; }

static void set_depth(Act *a, uint32_t depth) {
  processor_write(a->p, unit_field(a->p, X87_DEPTH), t_const(a->g, 4, depth));
  for (uint32_t i = depth; i < 8; i++)
    processor_clobber(a->p, unit_field(a->p, ST0 + i));
}

static void push(Act *a, Term value) {
  uint32_t depth = known_value(a, X87_DEPTH);
  if (depth >= 8) {
    processor_demand(a->p, t_bool(a->g, false), "an overflow of x87's stack");
    return;
  }
  for (uint32_t i = depth; i; i--)
    processor_write(a->p, unit_field(a->p, ST0 + i), get_unit(a, ST0 + i - 1));
  put_unit(a, ST0, value);
  set_depth(a, depth + 1);
}

static void pop_if(Act *a, bool pops) {
  uint32_t depth = known_value(a, X87_DEPTH);
  for (uint32_t i = 1; pops && i < depth; i++)
    processor_write(a->p, unit_field(a->p, ST0 + i - 1), get_unit(a, ST0 + i));
  if (pops && depth)
    set_depth(a, depth - 1);
}

// With every exception masked and all 64 digits.
static Rounding rounding(Act *a) {
  static const Rounding modes[] = {ROUND_EVEN, ROUND_DOWN, ROUND_UP, ROUND_ZERO};
  enum { MODE_SHIFT = 10 };
  uint32_t control = known_value(a, X87_CONTROL);
  if ((control & ~(3U << MODE_SHIFT)) != X87_DEFAULT_CONTROL)
    act_refuse(a, "this control word");
  return modes[control >> MODE_SHIFT & 3];
}

static Term nearest(Act *a, const char *opcode, uint32_t width, Term x, Term y) {
  if (rounding(a) != ROUND_EVEN)
    act_refuse(a, "another rounding mode than to nearest");
  return generic_result(a, opcode, width, x, y, 0);
}

// Part 1 of the pattern is "I" for an integer, and part 2 the width.
static Term from_memory(Act *a) {
  uint32_t width = matched_number(a, 2);
  Term x = x86_read(a, 0, width);
  rounding(a);
  return width == EXTENDED_WIDTH
             ? x
             : generic_result(a, chosen(a, 1) ? "G_SITOFP" : "G_FPEXT", EXTENDED_WIDTH, x, 0, 0);
}

static void load_memory(Act *a) { push(a, from_memory(a)); }
static void load_register(Act *a) { push(a, element(a, named(a))); }

static void load_constant(Act *a) {
  Graph *g = a->g;
  push(a, chosen(a, 0) ? t_concat(g, t_const(g, 16, 0x3fff), t_mask(g, 64, 63, 1))
                       : t_zero(g, EXTENDED_WIDTH));
}

static void store_float(Act *a) {
  uint32_t width = matched_number(a, 1);
  Term x = element(a, 0);
  x86_write(a, 0, width == EXTENDED_WIDTH ? x : nearest(a, "G_FPTRUNC", width, x, 0));
  pop_if(a, chosen(a, 0));
}

static void store_integer(Act *a) {
  Rounding mode = rounding(a);
  x86_write(a, 0,
            x86_float_to_integer(a, extended_widen(a->g, element(a, 0)),
                                 chosen(a, 0) ? ROUND_ZERO : mode, matched_number(a, 2)));
  pop_if(a, chosen(a, 1));
}

static void store_register(Act *a) {
  if (named(a) >= known_value(a, X87_DEPTH))
    act_refuse(a, "a gap in the stack");
  put_unit(a, ST0 + named(a), element(a, 0));
  pop_if(a, chosen(a, 0));
}

static void exchange(Act *a) {
  Term top = element(a, 0);
  put_unit(a, ST0, element(a, named(a)));
  put_unit(a, ST0 + named(a), top);
}

#define OPERATIONS "{ADD,MUL,SUB,SUBR,DIV,DIVR}"

static void combine(Act *a, uint32_t destination, Term y) {
  static const char *const opcodes[] = {"G_FADD", "G_FMUL", "G_FSUB", "G_FSUB", "G_FDIV", "G_FDIV"};
  bool reversed = a->match.length[0] == strlen("SUBR");
  Term x = element(a, destination);
  put_unit(a, ST0 + destination,
           nearest(a, opcodes[chosen(a, 0)], EXTENDED_WIDTH, reversed ? y : x, reversed ? x : y));
}

static void combine_memory(Act *a) { combine(a, 0, from_memory(a)); }
static void combine_into_top(Act *a) { combine(a, 0, element(a, named(a))); }

static void combine_into_other(Act *a) {
  combine(a, named(a), element(a, 0));
  pop_if(a, chosen(a, 1));
}

static void unary(Act *a) {
  put_unit(a, ST0, nearest(a, a->row->generic, EXTENDED_WIDTH, element(a, 0), 0));
}

static void compare(Act *a) {
  Graph *g = a->g;
  Term x = extended_widen(g, element(a, 0)), y = extended_widen(g, element(a, named(a)));
  rounding(a);
  x86_set_flags(a, x86_flags_of_floats(g, x, y), ALL_FLAGS);
  pop_if(a, chosen(a, 1));
}

static void move_if(Act *a) {
  static const uint32_t codes[] = {2, 4, 6, 10};
  Term holds = x86_condition(a, codes[chosen(a, 1)] + chosen(a, 0)), other = element(a, named(a));
  put_unit(a, ST0, t_ite(a->g, holds, other, element(a, 0)));
}

static void store_control(Act *a) { x86_write(a, 0, get_unit(a, X87_CONTROL)); }

// Its reserved bits read as they always do.
static void load_control(Act *a) {
  Graph *g = a->g;
  Term word = t_and(g, x86_read(a, 0, 16), t_const(g, 16, 0x1f3f));
  put_unit(a, X87_CONTROL, t_or(g, word, t_const(g, 16, 0x40)));
}

static const Row rows[] = {
    {ROW("{}{,I}LD_F{16,32,64,80}m", load_memory, 0)},
    {ROW("LD_Frr", load_register, 0)},
    {ROW("LD_F{0,1}", load_constant, 0)},
    {ROW("ST_F{,P}{32,64,80}m", store_float, 0)},
    {ROW("IST{,T}_F{,P}{16,32,64}m", store_integer, 0)},
    {ROW("ST_F{,P}rr", store_register, 0)},
    {ROW("XCH_F", exchange, 0)},
    {ROW(OPERATIONS "_F{,I}{16,32,64}m", combine_memory, 0)},
    {ROW(OPERATIONS "_FST0r", combine_into_top, 0)},
    {ROW(OPERATIONS "_F{,P}rST0", combine_into_other, 0)},
    {ROW("CHS_F", unary, 0), .generic = "G_FNEG"},
    {ROW("ABS_F", unary, 0), .generic = "G_FABS"},
    {ROW("SQRT_F", unary, 0), .generic = "G_FSQRT"},
    {ROW("{,U}COM_FI{,P}r", compare, 0)},
    {ROW("CMOV{,N}{B,E,BE,P}_F", move_if, 0)},
    {ROW("FNSTCW16m", store_control, 0)},
    {ROW("FLDCW16m", load_control, 0)},
};

const RowFamily x86_x87 = {"Intel's manual, volume 2: x87", rows, COUNT_OF(rows)};
