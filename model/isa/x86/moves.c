// Moves between integer registers and memory, the stack, strings, and what does nothing.
#include "model/isa/x86/x86.h"

// The linker sees to it that an address in 32 bits is the whole of it.
static void move(Act *a) {
  Graph *g = a->g;
  if (x86_width(a) != 32 || !matched(a, 2, "ri") || !is_symbolic(a, 1) || operand_at(a, 1)->minus ||
      *relocation_at(a, 1)) {
    x86_write(a, 0, x86_read(a, 1, x86_width(a)));
    return;
  }
  Term address = x86_read(a, 1, 64);
  processor_given(a->p, t_is_zero(g, t_extract(g, address, 32, 32)));
  put_unit(a, field_at(a, 0).unit, address);
}

static void move_absolute(Act *a) {
  Bitfield accumulator = x86_integer(RAX, x86_width(a));
  if (is_register(a, 1))
    act_refuse(a, "an address in a segment");
  if (matched(a, 2, "ao64"))
    put_field(a, accumulator, load(a, x86_read(a, 0, 64), accumulator.width / 8));
  else
    store(a, x86_read(a, 0, 64), get_field(a, accumulator));
}

static void move_extended(Act *a) {
  Term x = x86_read(a, 1, matched_number(a, 3));
  x86_write(a, 0, extend(a->g, matched(a, 0, "SX"), x, x86_width(a)));
}

static void load_address(Act *a) { put(a, 0, x86_offset(a, 1, field_at(a, 0).width)); }

static void exchange(Act *a) {
  Bitfield other = matched(a, 2, "ar") ? x86_integer(RAX, x86_width(a)) : field_at(a, 1);
  Term x = get(a, 0), y = get_field(a, other);
  put(a, 0, y);
  put_field(a, other, x);
}

static void push_value(Act *a, Term value) {
  Term top = t_add_const(a->g, get_unit(a, RSP), -8);
  put_unit(a, RSP, top);
  store(a, top, value);
}

static Term pop_value(Act *a) {
  Term top = get_unit(a, RSP), value = load(a, top, 8);
  put_unit(a, RSP, t_add_const(a->g, top, 8));
  return value;
}

static void push(Act *a) { push_value(a, x86_read(a, 0, 64)); }
static void pop(Act *a) { x86_write(a, 0, pop_value(a)); }

static void move_pair(Act *a) {
  processor_demand(a->p, t_is_zero(a->g, t_zext(a->g, get_unit(a, RSP), 4)),
                   "a pair of registers on a misaligned stack");
  for (uint32_t i = 0; i < 2; i++)
    if (matched(a, 0, "PUSH"))
      push_value(a, get(a, i));
    else
      put(a, i, pop_value(a));
}

static void leave(Act *a) {
  put_unit(a, RSP, get_unit(a, RBP));
  put_unit(a, RBP, pop_value(a));
}

static void string(Act *a) {
  enum { MAX_BYTES = 4096 };
  Graph *g = a->g;
  uint32_t size = 1U << chosen(a, 1);
  bool copies = matched(a, 0, "MOVS"), repeats = x86_has_prefix(a, "REP_PREFIX");
  uint64_t count = 1;
  if (field_at(a, 0).width != 64 || (copies && is_register(a, 2)))
    act_refuse(a, "a narrow address or a segment");
  if (repeats && (!term_as_u64(g, get_unit(a, RCX), &count) || count > MAX_BYTES / size)) {
    act_refuse(a, "a count that is long or not constant");
    return;
  }
  Term to = get_unit(a, RDI), from = copies ? get_unit(a, RSI) : 0;
  int64_t length = (int64_t)(count * size);
  for (int64_t at = 0; at < length; at += size)
    store(a, t_add_const(g, to, at),
          copies ? load(a, t_add_const(g, from, at), size)
                 : get_field(a, x86_integer(RAX, 8 * size)));
  put_unit(a, RDI, t_add_const(g, to, length));
  if (copies)
    put_unit(a, RSI, t_add_const(g, from, length));
  if (repeats)
    put_unit(a, RCX, t_zero(g, 64));
}

static bool is_in_list(const char *const *stems, const char *opcode) {
  while (*stems && !starts_with(opcode, *stems))
    stems++;
  return *stems;
}

// A prefix can make another instruction of what follows, so only known pairs pass. The instruction
// itself looks back for one that matters.
static void prefix(Act *a) {
  static const char *const followers[][9] = {
      {"MOVSB", "MOVSW", "MOVSL", "MOVSQ", "STOS", "BSF", "RET64"},
      {"JMP64", "CALL64"},
      {"JMP", "CALL64", "JCC"},
      {"LEA64r", "DATA16_PREFIX", "REX64_PREFIX"},
      {"CALL64", "JMP64"}};
  const Instruction *next = x86_neighbour(a, 1);
  bool known = next && is_in_list(followers[chosen(a, 0)], next->opcode);
  if (!known || (matched(a, 0, "REP") && starts_with(next->opcode, "MOVSLDUP")))
    act_refuse(a, next ? next->opcode : "no instruction");
}

static void nothing(Act *a) { (void)a; }

static const Row rows[] = {
    {ROW("{MOV}" WIDTHS "{rr,rm,mr,ri,mi}{,32}{,_REV,_NOREX}", move, 0)},
    {ROW("{MOV}" WIDTHS "{ao64,o64a}", move_absolute, 0)},
    {ROW("MOV{SX,ZX}{16,32,64}{rr,rm}{8,16,32}{,_NOREX}", move_extended, 0)},
    {ROW("LEA{16,32,64,64_16,64_32}r", load_address, 0)},
    {ROW("{XCHG}" WIDTHS "{rr,ar}", exchange, 0)},
    {ROW("PUSH{,P}64{r,rmr,rmm,i8,i32}", push, 0)},
    {ROW("POP{,P}64{r,rmr,rmm}", pop, 0)},
    {ROW("{PUSH,POP}2{,P}", move_pair, 0)},
    {ROW("LEAVE64", leave, 0)},
    {ROW("{MOVS,STOS}{B,W,L,Q}", string, 0)},
    {ROW("{REP,DS,CS,DATA16,REX64}_PREFIX", prefix, 0)},
    {ROW("{NOOP,NOOPW,NOOPL,NOOPQ,ENDBR64,PAUSE,LFENCE,WAIT,VZEROUPPER}", nothing, 0)},
    {ROW("PREFETCH{,W,NTA,T0,T1,T2,IT0,IT1}", nothing, 0)},
};

const RowFamily x86_moves = {"Intel's manual, volume 2: moves", rows, COUNT_OF(rows)};
