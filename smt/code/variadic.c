// What va_start, va_arg and va_copy mean, which is the ABI's to say. The unnamed arguments are
// whatever the code finds in its registers and on the stack, and the IR is given the same.
#include "model/memory/object.h"
#include "model/ops/load_store.h"
#include "smt/code/places.h"

static const Variadic *variadic_of(Pairing *pairing) {
  const Variadic *variadic = &pairing->run.own.placement->variadic;
  if (!variadic->fields.count)
    machine_fail(pairing->before, "variable arguments under this calling convention");
  return variadic;
}

static Value as_pointer(Graph *g, Element address) {
  Value pointer = value_scalar(g, address);
  pointer.type = (Type){term_width(g, address.bits), .pointer = true};
  return pointer;
}

static Element beyond(Graph *g, Element address, uint64_t offset) {
  return (Element){t_add_const(g, address.bits, (int64_t)offset), address.poison};
}

static void put(Machine *m, Element address, Element value) {
  MemoryOperand access = {
      .store = true, .type = scalar_type(term_width(m->g, value.bits)), .align = 1};
  store_value(m, as_pointer(m->g, address), &access, value_scalar(m->g, value));
}

static Value get(Machine *m, Element address, Type type) {
  return load_value(m, as_pointer(m->g, address),
                    &(MemoryOperand){.load = true, .type = type, .align = 1});
}

static Term area_address(Pairing *pairing, const RegisterArea *area) {
  if (area->is_fixed)
    return t_add_const(pairing->g, pairing->run.own.stack, area->offset);
  return guest_address(pairing, area->name, area->size, area->align);
}

void variadic_enter(Pairing *pairing) {
  Machine *m = pairing->before;
  Processor *p = pairing->run.p;
  Graph *g = pairing->g;
  if (!function_count(m->function, "G_VASTART"))
    return;
  const Variadic *variadic = variadic_of(pairing);
  Area *stack = &p->areas.items[0];
  Extent unnamed = {stack->extent.high, INT64_MAX / 2};
  if (is_lodged(p, stack->root, unnamed, true))
    machine_fail(m, "a stack object in the place of an argument");
  stack_lodge(p, (Lodging){stack->root, unnamed});
  stack->extent.high = INT64_MAX / 2;
  EACH (area, variadic->areas) {
    Extent extent = {area->offset, area->offset + (int64_t)area->size};
    if (area->is_fixed && is_lodged(p, stack->root, extent, false))
      machine_fail(m, "a stack object in the place of an argument");
    if (area->is_fixed)
      stack_lodge(p, (Lodging){stack->root, extent, area->align, true, true, -1});
    add_own_object(m, area->name, area_address(pairing, area), area->size, 0);
  }
  EACH (saved, variadic->saved) {
    Element address = element_of(g, area_address(pairing, &variadic->areas.items[saved->area]));
    Term is_idle = saved->needed ? t_not(g, saved->needed) : t_bool(g, false);
    put(m, beyond(g, address, saved->offset), (Element){processor_read(p, saved->field), is_idle});
  }
}

static void start(Pairing *pairing, const Variadic *variadic, Element list) {
  Graph *g = pairing->g;
  EACH (field, variadic->fields) {
    Term base = field->base == FROM_ZERO ? t_zero(g, 64)
                : field->base == FROM_STACK_POINTER
                    ? pairing->run.own.stack
                    : area_address(pairing, &variadic->areas.items[field->area]);
    put(pairing->before, beyond(g, list, field->offset),
        element_of(g, t_zext(g, t_add_const(g, base, field->value), 8 * field->size)));
  }
}

static void copy(Pairing *pairing, const Variadic *variadic, const Value *lists) {
  Graph *g = pairing->g;
  uint32_t size = 0;
  EACH (field, variadic->fields)
    size = field->offset + field->size > size ? field->offset + field->size : size;
  const MemoryOperand bytes = {.align = 1};
  bulk_write(pairing->before, BULK_MOVE, lists[0], lists[1], element_of(g, t_const(g, 64, size)),
             &bytes, &bytes);
}

static Value next(Pairing *pairing, const Variadic *variadic, Element list, Type type) {
  Machine *m = pairing->before;
  Graph *g = pairing->g;
  uint32_t size = (type_size(type) + 7) / 8, slot = variadic->slot,
           width = 8 * variadic->fields.items->size;
  if (variadic->fields.count > 1 || size & (size - 1) || size > 2 * slot ||
      (size < slot && (type.floating || type.lanes || m->function->big_endian)))
    machine_fail(m, "va_arg of %s under this calling convention", type_name(m->arena, type));
  Element at = get(m, list, scalar_type(width)).at[0];
  if (size > slot)
    at.bits = t_and(g, t_add_const(g, at.bits, size - 1), t_signed(g, width, -(int64_t)size));
  put(m, list, beyond(g, at, size > slot ? size : slot));
  // The instruction's pointer is that of the list, and says nothing of this one.
  const Instruction *instruction = m->instruction;
  m->instruction = NULL;
  Value value = get(m, at, type);
  m->instruction = instruction;
  return value;
}

bool run_variadic(Pairing *pairing, const Instruction *instruction) {
  Machine *m = pairing->before;
  bool starts = !strcmp(instruction->opcode, "G_VASTART"),
       copies = !strcmp(instruction->opcode, "llvm.va_copy");
  if (!starts && !copies && strcmp(instruction->opcode, "G_VAARG") != 0)
    return false;
  const Variadic *variadic = variadic_of(pairing);
  if (instruction->uses.count != 1u + copies || instruction->defs.count != (!starts && !copies))
    machine_fail(m, "%s of an aggregate", instruction->opcode);
  const Value *in = source_values(pairing, instruction->uses.items, instruction->uses.count);
  Value *result = NEW(m->arena, Value, 1);
  if (m->failure)
    return true;
  if (starts) {
    start(pairing, variadic, in->at[0]);
  } else if (copies) {
    copy(pairing, variadic, in);
  } else {
    *result = next(pairing, variadic, in->at[0],
                   m->function->registers.items[instruction->defs.items->index].type);
    execution_define(pairing->e, instruction->defs.items, *result, NO_REGISTER);
  }
  PUSH(m->arena, m->trace, {instruction, m->path, result, m->accesses.count});
  return true;
}
