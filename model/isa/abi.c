#include "model/isa/abi.h"

#include "model/isa/processor.h"

void variadic_in_line(Processor *p, Variadic *variadic, uint32_t first, uint32_t count,
                      int64_t stack) {
  Arena *arena = p->g->arena;
  uint32_t slot = variadic->slot = p->units.items[first].width / 8;
  int64_t start = stack - (int64_t)count * slot;
  PUSH(arena, variadic->fields, {0, p->address_width / 8, FROM_STACK_POINTER, start});
  if (count)
    PUSH(arena, variadic->areas, {"&saved", (uint64_t)count * slot, slot, true, start});
  for (uint32_t i = 0; i < count; i++)
    PUSH(arena, variadic->saved, {0, (uint64_t)i * slot, unit_field(p, first + i)});
}

void give_back_result_pointer(Placement *placement, Bitfield field) {
  EACH (piece, placement->arguments)
    if (placement->signature->parameters.items[piece->parameter].passing & PASS_SRET &&
        piece->spot.medium == IN_REGISTER) {
      placement->given_back.from = piece->spot.field;
      placement->given_back.to = field;
    }
}

void give_plain_frame_pointer(Processor *p, Parameters parameters, uint32_t unit) {
  Bitfield mark = {.unit = unit, .low = 60, .width = 1};
  EACH (parameter, parameters)
    if (parameter->passing & PASS_SWIFT_ASYNC)
      processor_given(p, t_not(p->g, processor_read(p, mark)));
}
