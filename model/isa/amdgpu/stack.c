// Private memory, in which each lane has its stack. From LLVM's "User Guide for AMDGPU Backend":
// "Kernel Prolog", "Private Segment Buffer" and "Flat Scratch".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"

// In place of an area: the frame of a lane that is off on entry.
enum { IDLE_FRAME = 1 << 20 };

// With MUBUF scratch, s32 counts the bytes of the whole wave.
static uint32_t scale_bits(const Processor *p) {
  return chip_of(p)->flat_scratch ? 0 : (uint32_t)__builtin_ctz(chip_of(p)->wave);
}

Term stack_scaled(Processor *p, Term address) {
  return t_binary(p->g, T_SHL, address, t_const(p->g, 32, scale_bits(p)));
}

Term stack_unscaled(Processor *p, Term scaled) {
  enum { LARGEST_FRAME = 1 << 22 };
  Graph *g = p->g;
  uint32_t bits = scale_bits(p);
  int64_t offset;
  if (bits && is_callable(p) && term_is_zero(g, t_zext(g, scaled, bits))) {
    Term root = p->areas.items[0].root;
    Term rest = split_constant(g, t_extract(g, scaled, bits, 32 - bits), &offset);
    if (rest == t_zext(g, root, 32 - bits) && offset >= 0 && offset < LARGEST_FRAME)
      return t_add_const(g, root, offset);
  }
  return t_binary(g, T_LSHR, scaled, t_const(g, 32, bits));
}

Term scratch_input(Processor *p) { return term_leaf(p->g, ROLE_INPUT, "&scratch-descriptor", 128); }

void enter_stack(Processor *p) {
  enum { LARGEST_STACK = 1 << 24 };
  Chip *chip = chip_of(p);
  Term stack = processor_read(p, p->stack_pointer);
  processor_given(p, t_below(p->g, stack, is_callable(p) ? LARGEST_STACK : 1));
  if (function_count(p->source, "G_DYN_STACKALLOC"))
    machine_doubt(p->m, t_bool(p->g, true), "a dynamic alloca on AMDGPU");
  if (!is_callable(p))
    return;
  processor_write(p, registers_at(32, 1), stack_scaled(p, stack));
  if (!chip->flat_scratch)
    processor_write(p, registers_at(0, 4), chip->scratch = scratch_input(p));
  if (!chip->is_architected) {
    chip->flat_base = term_leaf(p->g, ROLE_INPUT, "&flat-scratch", 64);
    processor_write(p, registers_at(FLAT_SCRATCH, 2), chip->flat_base);
  }
}

// The wave's offset must be added to the base of the descriptor, and to that of flat scratch.
void enter_wave_offset(Processor *p, uint32_t unit, Term flat_init) {
  Graph *g = p->g;
  Chip *chip = chip_of(p);
  Term offset = term_leaf(g, ROLE_INPUT, "&wave-offset", 32), given = scratch_input(p);
  processor_write(p, registers_at(unit, 1), offset);
  chip->scratch = with_bits(g, given, 0, t_add(g, t_zext(g, given, 64), t_zext(g, offset, 64)));
  if (flat_init && chip->generation >= 9) {
    chip->flat_base = t_add(g, flat_init, t_zext(g, offset, 64));
  } else if (flat_init) {
    Term start = t_add(g, t_zext(g, flat_init, 32), offset);
    chip->flat_base =
        t_concat(g, t_zext(g, t_extract(g, start, 8, 24), 32), t_extract(g, flat_init, 32, 32));
  }
}

// Code that is given no descriptor makes one: unbounded, and swizzled by the lanes of a wave.
bool is_scratch(Processor *p, Term descriptor) {
  enum { STRIDE_BIT = 96 + 21, ADD_LANE = 4 };
  Graph *g = p->g;
  Chip *chip = chip_of(p);
  if (!chip->scratch || descriptor == chip->scratch)
    return chip->scratch;
  return t_zext(g, descriptor, 64) == t_zext(g, chip->scratch, 64) &&
         term_is_ones(g, t_extract(g, descriptor, 64, 32)) &&
         t_extract(g, descriptor, STRIDE_BIT, 3) ==
             t_const(g, 3, ADD_LANE | (chip->wave == 64 ? 3 : 2));
}

void demand_flat_base(Processor *p) {
  Chip *chip = chip_of(p);
  if (chip->flat_base)
    processor_demand(p,
                     t_eq(p->g, processor_read(p, registers_at(FLAT_SCRATCH, 2)), chip->flat_base),
                     "a flat_scratch that is not set up");
  else if (chip->flat_scratch && !chip->is_architected)
    machine_fail(p->m, "flat scratch whose base is not known");
}

static bool makes_private_pointer(const Function *source) {
  EACH (block, source->blocks)
    EACH (instruction, block->instructions) {
      if (!has_word("G_CONSTANT G_INTTOPTR G_ADDRSPACE_CAST", instruction->opcode))
        continue;
      Type type = source->registers.items[instruction->defs.items[0].index].type;
      if (type.pointer && type.address_space == PRIVATE_MEMORY)
        return true;
    }
  return false;
}

// The search for a counterexample of a loop may give such an argument a constant value.
static bool may_fix_private_pointer(const Function *source) {
  EACH (argument, source->arguments) {
    Type type = source->registers.items[argument->reg].type;
    if (source->blocks.count > 1 && type.pointer && type.address_space == PRIVATE_MEMORY)
      return true;
  }
  return false;
}

// The stack of a kernel or a shader starts at 0. What the IR reaches by a pointer that it is given
// is no part of that, but beside such accesses one to a constant address is a spill.
Term private_address(Act *a, Term address) {
  Processor *p = a->p;
  if (is_callable(p))
    return address;
  bool is_own = p->source->stack.count || !source_accesses(p, PRIVATE_MEMORY);
  if (!is_own && term_is_const(a->g, address)) {
    is_own = !makes_private_pointer(p->source);
    if (!is_own || may_fix_private_pointer(p->source))
      machine_doubt(a->m, is_active(a), "a constant private address that may be that of a spill");
  }
  return is_own ? t_add(a->g, p->areas.items[0].root, address) : address;
}

// Lanes that are off on entry have private memory too, in which their registers are saved.
void move_idle(Act *a, uint32_t index, Portion portion, Term address, bool stores) {
  Processor *p = a->p;
  Issue *issue = issue_of(a);
  Bitfield field = register_at(a, index);
  uint32_t area;
  int64_t offset;
  if (!area_place(p, address, &area, &offset) || area || 8 * portion.bytes != field.width ||
      offset < 0) {
    if (stores)
      act_refuse(a, "lanes active that are off on entry");
    return;
  }
  Term old = frame_read(a->m, &p->state.frame, IDLE_FRAME, offset, portion.bytes);
  field.unit += VECTOR_COUNT;
  if (stores)
    frame_write(a->m, &p->state.frame, IDLE_FRAME, offset,
                t_ite(a->g, issue->active[IDLE], get_field(a, field), old));
  else
    issue->writes.items[issue->writes.count - 1].idle = old;
}

void hand_over_stack(Processor *p) {
  uint32_t area;
  int64_t offset;
  if (!area_place(p, processor_read(p, p->stack_pointer), &area, &offset))
    machine_fail(p->m, "a call with a stack pointer at a distance that is not constant");
  else
    frame_forget(p->m, &p->state.frame, IDLE_FRAME, offset, INT64_MAX);
  if (!chip_of(p)->flat_scratch && !is_scratch(p, processor_read(p, registers_at(0, 4))))
    machine_fail(p->m, "a call whose descriptor of private memory is not known");
  demand_flat_base(p);
}
