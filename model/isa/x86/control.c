// Jumps, calls, returns and traps.
#include "model/isa/x86/x86.h"

static Term destination(Act *a) {
  if (operand_at(a, 0)->kind == OPERAND_IMMEDIATE)
    act_refuse(a, "a distance in place of a label");
  return x86_read(a, 0, 64);
}

static void jump(Act *a) { jump_if(a, t_bool(a->g, true), destination(a)); }

static void branch(Act *a) {
  Term holds = x86_condition_at(a, -1);
  jump_if(a, holds, destination(a));
}

static void call(Act *a) {
  const Operand *callee = operand_at(a, 0);
  if (callee->kind == OPERAND_BLOCK && callee->index)
    act_refuse(a, "a label inside the function");

  else
    call_to(a, destination(a));
}

static void return_from(Act *a) {
  Term top = get_unit(a, RSP), address = load(a, top, 8);
  put_unit(a, RSP, t_add_const(a->g, top, 8 + (operand_total(a) ? number_at(a, 0) & 0xffff : 0)));
  return_to(a, address);
}

// The displacement of ud1 tells which check has failed.
static void trap(Act *a) {
  enum { DISPLACEMENT = 4 };
  trap_as(a, a->row->generic,
          operand_total(a) ? t_const(a->g, 8, (uint64_t)number_at(a, DISPLACEMENT)) : 0);
}

static const Row rows[] = {
    {ROW("JMP_{1,4}", jump, 0), .transfer = JUMPS | LEAVES},
    {ROW("JMP64{r,m}{,_NT,_REX}", jump, 0), .transfer = COMPUTED | LEAVES},
    {ROW("JCC_{1,4}", branch, 0), .transfer = JUMPS},
    {ROW("CALL64{pcrel32,r,m}{,_NT}", call, 0), .transfer = CALLS},
    {ROW("RET{,I}64", return_from, 0), .transfer = LEAVES},
    {ROW("TRAP", trap, 0), .generic = "G_TRAP", .transfer = LEAVES},
    {ROW("UD1Lm", trap, 0), .generic = "G_UBSANTRAP", .transfer = LEAVES},
    {ROW("INT3", trap, 0), .generic = "G_DEBUGTRAP"},
};

const RowFamily x86_control = {"Intel's manual, volume 2: control transfer", rows, COUNT_OF(rows)};
