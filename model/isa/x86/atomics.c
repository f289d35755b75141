// Exchanges, the lock prefix and fences. Memory keeps every order but that of a store and a later
// load, and a locked instruction keeps that too.
#include "model/isa/ordered.h"
#include "model/isa/x86/x86.h"

enum { LOCKED = ACQUIRES | RELEASES | SEQUENTIAL };

static void exchange(Act *a) {
  Term x = x86_read(a, -2, x86_width(a)), y = x86_read(a, -1, x86_width(a));
  x86_write(a, -1, x);
  x86_write(a, 0, y);
}

static void exchange_and_add(Act *a) {
  Term x = x86_read(a, -1, x86_width(a)), y = x86_read(a, -2, x86_width(a));
  x86_write(a, -1, t_add(a->g, x, y));
  x86_write(a, 0, x);
  x86_set_flags(a, x86_flags_of_sum(a->g, T_ADD, x, y), ALL_FLAGS);
}

// Without the prefix, it stores whether or not the two are equal.
static Term swapped_if(Act *a, Term expected, Term value) {
  Term address = x86_address(a, 0);
  if (x86_has_prefix(a, "LOCK_PREFIX"))
    return ordered_swap_if(a, address, expected, value, LOCKED, LOCKED);
  uint32_t size = term_width(a->g, value) / 8;
  Term old = load_as(a, address, size, (Manner){.align = size == 16 ? size : 0});
  store(a, address, t_ite(a->g, t_eq(a->g, old, expected), value, old));
  return old;
}

// Success writes nothing to eax, so the upper half of rax stays.
static void compare_exchange(Act *a) {
  Graph *g = a->g;
  Bitfield accumulator = x86_integer(RAX, x86_width(a));
  Term expected = get_field(a, accumulator), whole = get_unit(a, RAX);
  Term old = swapped_if(a, expected, x86_read(a, 1, accumulator.width));
  if (accumulator.width == 32)
    put_unit(a, RAX,
             t_concat(g, t_ite(g, t_eq(g, old, expected), lane_of(g, whole, 1, 32), t_zero(g, 32)),
                      old));
  else
    put_field(a, accumulator, old);
  x86_set_flags(a, x86_flags_of_sum(g, T_SUB, expected, old), ALL_FLAGS);
}

static void compare_exchange_pair(Act *a) {
  Graph *g = a->g;
  Term expected = t_concat(g, get_unit(a, RDX), get_unit(a, RAX));
  Term old = swapped_if(a, expected, t_concat(g, get_unit(a, RCX), get_unit(a, RBX)));
  put_unit(a, RAX, old);
  put_unit(a, RDX, lane_of(g, old, 1, 64));
  x86_set_flags(a, (X86Flags){.z = t_eq(g, old, expected)}, flag_bit(ZF));
}

static void fence(Act *a) { barrier(a, FULL_BARRIER); }

static void lock(Act *a) {
  if (!x86_neighbour(a, 1))
    act_refuse(a, "no instruction");
}

// Runs the instruction on this value in place of memory, and returns what it would store.
static Term run_on(Act *a, Term old) {
  X86 *facts = x86(a->p);
  facts->locked = old;
  facts->unlocked = 0;
  a->row->meaning(a);
  facts->locked = 0;
  if (!facts->unlocked)
    act_refuse(a, "a lock");
  return facts->unlocked ? facts->unlocked : old;
}

static Term rehearse(Act *a, Term old, Term unused) {
  (void)unused;
  Processor *p = a->p;
  State saved = state_copy(p, &p->state);
  Term stored = run_on(a, old);
  p->state = saved;
  p->written.count = p->results.count = 0;
  return stored;
}

static bool can_be_locked(const char *opcode) {
  static const char *const stems[] = {"ADD", "ADC", "SUB", "SBB", "AND", "OR",  "XOR",  "INC",
                                      "DEC", "NEG", "NOT", "BTS", "BTR", "BTC", "XADD", "XCHG"};
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (starts_with(opcode, stems[i]) && strchr("8136", opcode[strlen(stems[i])]))
      return !strchr(opcode, '_');
  return false;
}

// A locked instruction on the frame is how a compiler writes a fence.
void x86_perform(Act *a) {
  bool swaps = a->row->meaning == compare_exchange || a->row->meaning == compare_exchange_pair;
  if (swaps || (a->row->meaning != exchange && !x86_has_prefix(a, "LOCK_PREFIX"))) {
    a->row->meaning(a);
    return;
  }
  int place = *a->instruction->opcode == 'X' && a->instruction->opcode[1] != 'O' ? -1 : 0;
  if (!can_be_locked(a->instruction->opcode) || !x86_is_memory(a, place)) {
    act_refuse(a, "a lock");
    return;
  }
  Term address = x86_address(a, place);
  if (area_is_private(a->p, address)) {
    a->row->meaning(a);
    fence(a);
  } else {
    run_on(a, ordered_update(a, address, t_zero(a->g, x86_width(a)), rehearse, LOCKED));
  }
}

static const Row rows[] = {
    {ROW("{XCHG}" WIDTHS "rm", exchange, 0)},
    {ROW("{XADD}" WIDTHS "rm", exchange_and_add, 0)},
    {ROW("{CMPXCHG}" WIDTHS "rm", compare_exchange, 0)},
    {ROW("CMPXCHG16B", compare_exchange_pair, 0)},
    {ROW("LOCK_PREFIX", lock, 0)},
    {ROW("MFENCE", fence, 0)},
};

const RowFamily x86_atomics = {"Intel's manual, volumes 2 and 3: locked instructions", rows,
                               COUNT_OF(rows)};
