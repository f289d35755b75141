// Branches, calls, the mode register, and the instructions that change no value.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/isa/symbols.h"

enum { ALWAYS, ON_SCC, ON_VCC, ON_EXEC };

static bool is_in_loop(Act *a) {
  uint32_t here = a->instruction->offset;
  EACH (block, a->p->function->blocks)
    EACH (jump, block->instructions) {
      const Operand *label =
          jump->uses.count && jump->uses.items[0].kind == OPERAND_BLOCK ? jump->uses.items : NULL;
      const Block *target =
          label && jump->offset >= here ? &a->p->function->blocks.items[label->index] : NULL;
      if (target && target->instructions.count && target->instructions.items[0].offset <= here)
        return true;
    }
  return false;
}

static void branch(Act *a) {
  if (chip(a)->waterfall)
    return;
  if (chip(a)->preloaded && a->row->parameter == ALWAYS &&
      address_at(a, 0) == label_address(a->p, 1))
    preload_arguments(a);
  Term again = loop_goes_on(a), taken = t_bool(a->g, true);
  if (again)
    taken = again;
  else if (a->row->parameter == ON_SCC)
    taken = get_unit(a, SCC);
  else if (a->row->parameter != ALWAYS)
    taken = lanes_any(a->m, get_field(a, registers_at(a->row->parameter == ON_VCC ? VCC : EXEC,
                                                      chip(a)->wave / 32)));
  // The rules for loops take a trip for one of the IR's, which it is not once the lane has left.
  if (!again && a->row->parameter == ON_EXEC && is_in_loop(a))
    machine_doubt(a->m, t_and(a->g, taken, t_not(a->g, is_active(a))),
                  "the trips that other lanes make of a loop");
  jump_if(a, a->row->parameter == ALWAYS || chosen(a, 0) ? taken : t_not(a->g, taken),
          address_at(a, 0));
}

static Term next_address(Act *a) { return t_add_const(a->g, act_address(a), a->instruction->size); }

static void get_pc(Act *a) {
  Term pc = next_address(a);
  if (chip(a)->generation >= 12) {
    chip(a)->last_pc = pc;
    pc = t_zext(a->g, t_zext(a->g, pc, 48), 64);
  }
  result(a, pc);
}

static Term return_address(Processor *p) {
  State now = p->state;
  p->state = p->entry;
  Term address = processor_read(p, p->link);
  p->state = now;
  return address;
}

// A function waits for all but its stores before it returns. After a tail call the callee does.
static void set_pc(Act *a) {
  Term target = bits_in(a, 0, 64);
  const Operand *label = far_label(a->p, a->instruction);
  int64_t offset;
  if (split_constant(a->g, target, &offset) == a->p->code &&
      (!label || target != label_address(a->p, label->index)))
    act_refuse(a, "an address that another block has computed");
  if (chip(a)->in_flight[a->instruction->offset / 4] & ~STORE_TRAFFIC &&
      (register_at(a, 0).unit == a->p->link.unit || target == return_address(a->p)))
    processor_demand(a->p, t_bool(a->g, false), "a return before the wait that an access needs");
  jump_if(a, t_bool(a->g, true), target);
}

static void swap_pc(Act *a) {
  if (!term_is_ones(a->g, is_active(a)))
    act_refuse(a, "only some lanes active");
  if (!is_callable(a->p))
    write_register(a, a->p->stack_pointer,
                   t_add(a->g, a->p->areas.items[0].root, stack_unscaled(a->p, get_unit(a, 32))));
  call_to(a, bits_in(a, 1, 64));
  result(a, next_address(a));
}

static void end(Act *a) { end_program(a); }

static void trap(Act *a) {
  enum { TRAP = 2, DEBUG_TRAP = 3 };
  int64_t id = number_at(a, 0);
  if ((id != TRAP && id != DEBUG_TRAP) || !term_is_ones(a->g, is_active(a)))
    act_refuse(a, "this id, or only some lanes active");
  trap_as(a, id == TRAP ? "G_TRAP" : "G_DEBUGTRAP", 0);
}

static void nothing(Act *a) { issue_of(a)->taken = UINT32_MAX; }

// Of the hardware's registers, only flat_scratch and the denormal bits of MODE are modelled.
static Bitfield hardware_field(Act *a) {
  enum { MODE_REGISTER = 1, FIRST_BIT = 4, FLAT_SCRATCH_LOW = 20 };
  uint32_t field = (uint32_t)number_at(a, 1), low = field >> 6 & 31, count = (field >> 11 & 31) + 1;
  if ((field & 62) == FLAT_SCRATCH_LOW && count == 32 && !low && chip(a)->generation == 10)
    return registers_at(FLAT_SCRATCH + field % 2, 1);
  if ((field & 63) == MODE_REGISTER && low >= FIRST_BIT && low + count <= FIRST_BIT + MODE_COUNT)
    return (Bitfield){.unit = MODE, .low = low - FIRST_BIT, .width = count};
  act_refuse(a, "bits other than the denormal mode");
  return unit_field(a->p, MODE);
}

static void set_register(Act *a) {
  Bitfield field = hardware_field(a);
  write_register(a, field, t_zext(a->g, integer_in(a, 1, 32), field.width));
}

static void get_register(Act *a) { result(a, t_zext(a->g, get_field(a, hardware_field(a)), 32)); }

static void set_denormal_mode(Act *a) {
  write_register(a, unit_field(a->p, MODE), t_zext(a->g, integer_in(a, 0, 32), MODE_COUNT));
}

static const Row rows[] = {
    {ROW("s_branch", branch, ALWAYS), .transfer = JUMPS | LEAVES},
    {ROW("s_cbranch_scc{0,1}", branch, ON_SCC), .transfer = JUMPS},
    {ROW("s_cbranch_vcc{z,nz}", branch, ON_VCC), .transfer = JUMPS},
    {ROW("s_cbranch_exec{z,nz}", branch, ON_EXEC), .transfer = JUMPS},
    {ROW("s_getpc_b64", get_pc, 0)},
    {ROW("s_setpc_b64", set_pc, 0), .transfer = LEAVES},
    {ROW("s_swappc_b64", swap_pc, 0), .transfer = CALLS},
    {ROW("s_endpgm", end, 0), .transfer = LEAVES},
    {ROW("s_trap", trap, 0)},
    // waits.c has seen the waits. The others are for timing and for hazards.
    {ROW("s_wait{cnt,_}*", nothing, 0)},
    {ROW("{s_nop,v_nop,s_clause,s_delay_alu,s_inst_prefetch,s_set_inst_prefetch_distance}", nothing,
         0)},
    {ROW("s_setprio", nothing, 0)},
    {ROW("s_{,buffer_}prefetch_*", nothing, 0)},

    {ROW("s_setreg{,_imm32}_b32", set_register, 0)},
    {ROW("s_getreg_b32", get_register, 0)},
    {ROW("s_denorm_mode", set_denormal_mode, 0)},
};

const RowFamily amdgpu_control = {"AMD's RDNA3 instruction set: \"Program Flow Control\", \"Mode "
                                  "register\" and SOPP instructions",
                                  rows, COUNT_OF(rows)};
