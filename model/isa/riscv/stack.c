// What saves and restores several registers at once: Zcmp, its variant Xqccmp, and the millicode
// that the psABI's tool chains share.
#include "model/isa/riscv/riscv.h"

enum { ALL_SAVED = 13 };

// ra, then s0 and on.
static uint32_t listed_register(uint32_t n) { return n ? saved_register(n - 1) : RA; }

typedef struct {
  uint32_t count, size;
  bool return_address_on_top;
} SaveArea;

static uint32_t aligned_size(Act *a, uint32_t count, uint32_t align) {
  return (count * xlen(a) / 8 + align - 1) / align * align;
}

static Term slot(Act *a, SaveArea area, Term top, uint32_t n) {
  int64_t depth = area.return_address_on_top ? n + 1 : area.count - n;
  return t_add_const(a->g, top, -depth * (xlen(a) / 8));
}

static void save(Act *a, SaveArea area) {
  Term top = get_unit(a, SP);
  put_unit(a, SP, t_add_const(a->g, top, -(int64_t)area.size));
  for (uint32_t n = 0; n < area.count; n++)
    store(a, slot(a, area, top, n), get_unit(a, listed_register(n)));
}

static void restore(Act *a, SaveArea area) {
  Term top = t_add_const(a->g, get_unit(a, SP), area.size);
  for (uint32_t n = 0; n < area.count; n++)
    put_unit(a, listed_register(n), load(a, slot(a, area, top, n), xlen(a) / 8));
  put_unit(a, SP, top);
}

// The list is coded from 4, for ra alone. s10 comes only with s11.
static SaveArea listed_area(Act *a) {
  uint32_t list = rv_small(a, 0, 15), count = list == 15 ? ALL_SAVED : list > 3 ? list - 3 : 0;
  if (!count)
    act_refuse(a, "a reserved list of registers");
  return (SaveArea){count, aligned_size(a, count, 16) + rv_small(a, 1, 48), matched(a, 0, "QC_")};
}

static void push(Act *a) {
  Term top = get_unit(a, SP);
  save(a, listed_area(a));
  if (matched(a, 1, "FP"))
    put_unit(a, S0, top);
}

static void pop(Act *a) { restore(a, listed_area(a)); }

static void pop_and_return(Act *a) {
  pop(a);
  if (matched(a, 1, "Z"))
    put_unit(a, A0, t_zero(a->g, xlen(a)));
  return_to(a, get_unit(a, RA));
}

static void move_two(Act *a) {
  for (uint32_t i = 0; i < 2; i++)
    if (matched(a, 1, "A01S"))
      put_unit(a, A0 + i, get(a, i));
    else
      put(a, i, get_unit(a, A0 + i));
}

// Routine N is for ra and N saved registers, and takes in as many more as fit the stack's
// alignment.
static bool routine_area(Act *a, uint32_t index, const char *stem, SaveArea *area) {
  const Operand *symbol = operand_at(a, index);
  uint32_t number;
  const char *rest = symbol->kind == OPERAND_GLOBAL && !symbol->immediate
                         ? numbered_register(symbol->text, stem, ALL_SAVED, &number)
                         : NULL;
  if (!rest || *rest)
    return false;
  uint32_t size = aligned_size(a, number + 1, a->p->stack_align), room = size / (xlen(a) / 8);
  *area = (SaveArea){room < ALL_SAVED ? room : ALL_SAVED, size, true};
  machine_assume(a->m, "library routines do what their names say");
  return true;
}

bool rv_save_routine(Act *a, uint32_t index) {
  SaveArea area;
  if (!routine_area(a, index, "__riscv_save_", &area))
    return false;
  save(a, area);
  put_unit(a, T0, machine_choice(a->m, xlen(a)));
  put_unit(a, T1, machine_choice(a->m, xlen(a)));
  return true;
}

bool rv_restore_routine(Act *a, uint32_t index) {
  SaveArea area;
  if (!routine_area(a, index, "__riscv_restore_", &area))
    return false;
  restore(a, area);
  return_to(a, get_unit(a, RA));
  return true;
}

static const Row rows[] = {
    {ROW("{,QC_}CM_PUSH{,FP}", push, 0)},
    {ROW("{,QC_}CM_POP", pop, 0)},
    {ROW("{,QC_}CM_POPRET{,Z}", pop_and_return, 0), .transfer = LEAVES},
    {ROW("{,QC_}CM_MV{A01S,SA01}", move_two, 0)},
};

const RowFamily riscv_stack = {"RISC-V unprivileged ISA: Zcmp; Qualcomm's Xqccmp", rows,
                               COUNT_OF(rows)};
