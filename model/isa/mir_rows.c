// What the instructions that mir.h makes up do.
#include "model/isa/act.h"
#include "model/isa/mir.h"

static bool is_virtual(const Act *a, Bitfield field) {
  return !field.is_zero && field.unit >= a->p->first_virtual;
}

static bool is_tuple(Act *a, uint32_t index) {
  const char *name = operand_at(a, index)->text;
  return is_register(a, index) && strchr(name, '_') &&
         (*name == '%' || !a->p->isa->locate(a->p, name + 1, &(Bitfield){0}));
}

// Poison that leaves the generic registers becomes arbitrary bits.
static Term source_at(Act *a, uint32_t index, uint32_t width) {
  Graph *g = a->g;
  const Operand *operand = operand_at(a, index);
  if (operand->kind == OPERAND_CONSTANT)
    return t_zext(g, term_constant(g, operand->bits), width);
  if (is_symbolic(a, index)) {
    if (*relocation_at(a, index) && !has_word("got plt", relocation_at(a, index)))
      act_refuse(a, arena_printf(g->arena, "the flags %s", relocation_at(a, index)));
    return t_zext(g, address_at(a, index), width);
  }
  if (!is_register(a, index))
    return t_signed(g, width, number_at(a, index));
  if (is_tuple(a, index)) {
    Term value = 0;
    for (uint32_t i = 0; i < member_count(a, index); i++)
      value = t_concat(g, get_field(a, member_at(a, index, i)), value);
    return t_zext(g, value, width);
  }
  Bitfield field = field_at(a, index);
  Term bits = get_field(a, field);
  if (is_virtual(a, field) && field.width == a->p->units.items[field.unit].width)
    bits = mir_frozen(a->p, field.unit - a->p->first_virtual);
  return extend_arbitrarily(a->m, bits, width);
}

static void move(Act *a) {
  uint32_t count = is_tuple(a, 0) ? member_count(a, 0) : 1;
  Bitfield first = count > 1 ? member_at(a, 0, 0) : field_at(a, 0);
  Term value = a->row->parameter ? machine_choice(a->m, count * first.width)
                                 : source_at(a, 1, count * first.width);
  for (uint32_t i = 0; i < count; i++)
    put_field(a, i ? member_at(a, 0, i) : first, lane_of(a->g, value, i, first.width));
}

// Bits that MIR leaves undefined, but that selection knows will be zero.
static void loosen(Act *a) {
  move(a);
  machine_doubt(a->m, t_not(a->g, t_is_zero(a->g, get(a, 0))),
                "the bits above a value that is inserted into IMPLICIT_DEF");
}

static bool overlap(const Processor *p, Bitfield a, Bitfield b) {
  uint32_t units = 1 + (b.low + b.width - 1) / p->units.items[b.unit].width;
  return !b.is_zero && a.unit - b.unit < units;
}

// The other operands are spared, and so is what the ABI keeps for itself.
static void forget(Act *a) {
  Processor *p = a->p;
  Bitfield field, other;
  if (!p->isa->locate(p, operand_at(a, 0)->text + 1, &field) || field.is_zero ||
      (p->stack_pointer.width && overlap(p, field, p->stack_pointer)))
    return;
  for (uint32_t i = 1; i < operand_total(a); i++)
    if (p->isa->locate(p, operand_at(a, i)->text + 1, &other) && overlap(p, field, other))
      return;
  EACH (kept, p->own->ambient)
    if (overlap(p, field, *kept))
      return;
  processor_clobber(p, field);
}

static int64_t pushed(const Processor *p) { return p->link.width ? 0 : p->address_width / 8; }
static Term stack_pointer(Act *a) { return processor_read(a->p, a->p->stack_pointer); }

static void argument_address(Act *a) {
  put(a, 0, t_add_const(a->g, stack_pointer(a), pushed(a->p) + number_at(a, 1)));
}

static void add_offset(Act *a) { put(a, 0, t_add_const(a->g, get(a, 1), number_at(a, 2))); }

static void enter(Act *a) {
  Graph *g = a->g;
  Term bottom = t_add_const(g, stack_pointer(a), pushed(a->p) - number_at(a, 1));
  if (number_at(a, 2))
    bottom = t_and(g, bottom, t_signed(g, term_width(g, bottom), -number_at(a, 2)));
  processor_write(a->p, a->p->stack_pointer, bottom);
  put(a, 0, stack_pointer(a));
}

static void restore(Processor *p, Bitfield field) {
  if (!field.width || p->state.units[field.unit] == p->entry.units[field.unit])
    return;
  State now = p->state;
  p->state = p->entry;
  Term value = processor_read(p, field);
  p->state = now;
  processor_write(p, field, value);
}

// What the epilogue will do, once there is one.
static void leave(Act *a) {
  Processor *p = a->p;
  if (a->p->isa->dialect->stack_pointer)
    processor_demand(p, t_eq(a->g, stack_pointer(a), get(a, 0)), "another stack pointer");
  EACH (field, p->own->preserved)
    restore(p, *field);
  EACH (field, p->own->ambient)
    if (p->state.units[field->unit] == CLOBBERED)
      restore(p, *field);
  restore(p, p->link);
  restore(p, p->stack_pointer);
}

// What a callee has taken off the stack is put back.
static void push(Act *a) {
  if (number_at(a, 0) && !a->p->function->has_frame)
    processor_write(a->p, a->p->stack_pointer,
                    t_add_const(a->g, stack_pointer(a), -number_at(a, 0)));
}

static Term destination(Act *a) { return source_at(a, 0, a->p->address_width); }
static void jump(Act *a) { jump_if(a, t_bool(a->g, true), destination(a)); }

static void call(Act *a) {
  Term address = destination(a);
  put_field(a, a->p->link, t_add_const(a->g, act_address(a), a->instruction->size));
  call_to(a, address);
}

static void return_to_caller(Act *a) {
  Processor *p = a->p;
  if (p->link.width) {
    return_to(a, processor_read(p, p->link));
    return;
  }
  Term address = load(a, stack_pointer(a), p->address_width / 8);
  int64_t popped = pushed(p) + (operand_total(a) ? number_at(a, 0) : 0);
  processor_write(p, p->stack_pointer, t_add_const(a->g, stack_pointer(a), popped));
  return_to(a, address);
}

static Term condition_at(Act *a, uint32_t index) {
  Bitfield field = field_at(a, index);
  if (is_virtual(a, field))
    processor_demand(a->p, t_not(a->g, mir_poison(a->p, field.unit - a->p->first_virtual)),
                     "a branch on poison");
  return get_field(a, field);
}

static void branch(Act *a) {
  Term condition = condition_at(a, 0);
  processor_demand(a->p, t_below(a->g, condition, 2), "a branch on other than 0 or 1");
  jump_if(a, t_zext(a->g, condition, 1), address_at(a, 1));
}

static void jump_by_table(Act *a) {
  Term index = condition_at(a, 0);
  for (uint32_t i = 1; i < operand_total(a); i++) {
    Term taken = t_bool(a->g, false);
    bool is_first = true;
    for (uint32_t k = 1; k < operand_total(a) && is_first; k++)
      if (operand_at(a, k)->index == operand_at(a, i)->index) {
        taken = t_or(a->g, taken, t_eq(a->g, index, t_const(a->g, term_width(a->g, index), k - 1)));
        is_first = k >= i;
      }
    if (is_first)
      jump_if(a, taken, address_at(a, i));
  }
  processor_demand(a->p, t_below(a->g, index, operand_total(a) - 1),
                   "an index past the jump table");
}

static void trap(Act *a) {
  trap_as(a, a->match.text[0], operand_total(a) ? t_const(a->g, 8, (uint64_t)number_at(a, 0)) : 0);
}

static void unreachable(Act *a) {
  processor_demand(a->p, t_bool(a->g, false), "a block that ends without a return");
  a->m->path = t_bool(a->g, false);
}

static void no_effect(Act *a) { (void)a; }

void mir_forget_dead(Processor *p, const Instruction *next) {
  if (strcmp(next->opcode, MIR_PREFIX "LIVE") != 0)
    return;
  uint32_t count = p->function->registers.count;
  Term *units = p->state.units + p->first_virtual;
  bool *is_live = NEW(p->g->arena, bool, count);
  EACH (reg, next->uses.items->mask)
    is_live[*reg] = true;
  for (uint32_t i = 0; i < 2 * count; i++)
    if (!is_live[i % count])
      units[i] = t_zero(p->g, p->units.items[p->first_virtual + i].width);
}

static const Row rows[] = {
    {ROW("MOVE", move, false)},
    {ROW("UNDEF", move, true)},
    {ROW("LOOSE", loosen, true)},
    {ROW("FORGET", forget, 0)},
    {ROW("ARGUMENT", argument_address, 0)},
    {ROW("OFFSET", add_offset, 0)},
    {ROW("ENTER", enter, 0)},
    {ROW("LEAVE", leave, 0)},
    {ROW("PUSH", push, 0)},
    {ROW("{JUMP,TAIL}", jump, 0), .transfer = JUMPS | LEAVES},
    {ROW("CALL", call, 0), .transfer = CALLS},
    {ROW("RETURN", return_to_caller, 0), .transfer = LEAVES},
    {ROW("END", end_program, 0), .transfer = LEAVES},
    {ROW("BRANCH", branch, 0), .transfer = JUMPS},
    {ROW("SWITCH", jump_by_table, 0), .transfer = JUMPS | LEAVES},
    {ROW("TRAP.{G_DEBUGTRAP}", trap, 0)},
    {ROW("TRAP.*", trap, 0), .transfer = LEAVES},
    {ROW("UNREACHABLE", unreachable, 0), .transfer = LEAVES},
    {ROW("{NOP,LIVE}", no_effect, 0)},
    {ROW("*", mir_generic, 0)},
};

const RowFamily mir_rows = {"LLVM's Machine IR", rows, COUNT_OF(rows)};
