// Branches, jumps, calls and traps. jalr clears the lowest bit of its target. That is left out:
// the target must be shown to be a label, a function or the return address, which are all even.
#include "model/isa/riscv/riscv.h"

static Term always(Act *a) { return t_bool(a->g, true); }

static void link_in(Act *a, Bitfield field) {
  put_field(a, field, t_add_const(a->g, act_address(a), a->instruction->size));
}

// What the linker's stubs and its far jumps leave in a register.
static void spoil(Act *a, Bitfield field) { put_field(a, field, machine_choice(a->m, xlen(a))); }

void rv_branch(Act *a) {
  Term x = get(a, 0), holds = rv_relation(a->g, chosen(a, 1), x, rv_source(a, 1));
  jump_if(a, holds, rv_destination(a, 2));
}

static void branch_on_zero(Act *a) {
  Term holds = rv_relation(a->g, chosen(a, 0), get(a, 0), t_zero(a->g, xlen(a)));
  jump_if(a, holds, rv_destination(a, 1));
}

static void call(Act *a, Term address) {
  link_in(a, a->p->link);
  call_to(a, address);
}

void rv_jump(Act *a) { jump_if(a, always(a), rv_destination(a, 0)); }
void rv_call(Act *a) { call(a, rv_destination(a, 0)); }
static void call_register(Act *a) { call(a, get(a, 0)); }

static void go_linking(Act *a, Term address) {
  Bitfield link = field_at(a, 0);
  if (link.is_zero)
    jump_if(a, always(a), address);
  else if (link.unit == RA)
    call(a, address);
  else
    act_refuse(a, "a return address in another register than ra");
}

static void jump_and_link(Act *a) {
  if (field_at(a, 0).unit != T0 || !rv_save_routine(a, 1))
    go_linking(a, rv_destination(a, 1));
}

static void jump_register(Act *a) {
  if (field_at(a, 0).unit == RA)
    return_to(a, get(a, 0));
  else
    jump_if(a, always(a), get(a, 0));
}

static void jump_and_link_register(Act *a) {
  Term base = get(a, 1), address = t_add(a->g, base, rv_source(a, 2));
  if (field_at(a, 0).is_zero && field_at(a, 1).unit == RA)
    return_to(a, address);
  else
    go_linking(a, address);
}

static void far_jump(Act *a) {
  spoil(a, field_at(a, 0));
  jump_if(a, always(a), rv_destination(a, 1));
}

// The assembler builds the address in t1, or with landing pads in t2.
static void tail_call(Act *a) {
  bool has_pads =
      processor_has_feature(a->p, "zicfilp") || processor_has_feature(a->p, "experimental-zicfilp");
  spoil(a, unit_field(a->p, has_pads ? T2 : T1));
  if (!rv_restore_routine(a, 0))
    rv_jump(a);
}

static void trap(Act *a) { trap_as(a, a->row->generic, 0); }

static const Row rows[] = {
    {ROW("{B}{EQ,NE,LT,GE,LTU,GEU}", rv_branch, 0), .transfer = JUMPS},
    {ROW("C_B{EQ,NE}Z", branch_on_zero, 0), .transfer = JUMPS},
    {ROW("JAL", jump_and_link, 0), .transfer = JUMPS | LEAVES},
    {ROW("JALR", jump_and_link_register, 0), .transfer = COMPUTED | LEAVES},
    {ROW("C_J", rv_jump, 0), .transfer = JUMPS | LEAVES},
    {ROW("C_JR", jump_register, 0), .transfer = COMPUTED | LEAVES},
    {ROW("C_JALR", call_register, 0), .transfer = CALLS},
    {ROW("{C_JAL,PseudoCALL}", rv_call, 0), .transfer = CALLS},
    {ROW("PseudoCALLReg", jump_and_link, 0), .transfer = CALLS},
    {ROW("PseudoTAIL", tail_call, 0), .transfer = JUMPS | LEAVES},
    {ROW("PseudoJump", far_jump, 0), .transfer = JUMPS | LEAVES},
    {ROW("{,C_}UNIMP", trap, 0), .generic = "G_TRAP G_UBSANTRAP", .transfer = LEAVES},
    {ROW("{,C_}EBREAK", trap, 0), .generic = "G_DEBUGTRAP"},
};

const RowFamily riscv_control = {"RISC-V unprivileged ISA: control transfer", rows, COUNT_OF(rows)};
