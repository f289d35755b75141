#include "model/exec/exchange_loop.h"

#include "model/exec/execute.h"

static const char exchange_opcode[] = "G_ATOMIC_CMPXCHG_WITH_SUCCESS";

static bool is(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

// The register whose bits this one has, by copies and casts within the block.
static uint32_t source_of(const Block *block, const Operand *operand) {
  EACH (instruction, block->instructions)
    if ((is(instruction, "COPY") || is(instruction, "G_BITCAST")) &&
        instruction->defs.items[0].index == operand->index)
      return source_of(block, instruction->uses.items);
  return operand->index;
}

// The one instruction of the block that is more than arithmetic, if it is a compare-exchange.
static const Instruction *only_exchange(const Block *block) {
  const Instruction *found = NULL;
  for (uint32_t i = 1; i + 2 < block->instructions.count; i++) {
    const Instruction *instruction = &block->instructions.items[i];
    if (!found && is(instruction, exchange_opcode) && !instruction->memory.items[0].is_volatile)
      found = instruction;
    else if (instruction->memory.count || !instruction->defs.count || is_phi(instruction) ||
             !(starts_with(instruction->opcode, "G_") || is(instruction, "COPY")) ||
             is(instruction, "G_DYN_STACKALLOC"))
      return NULL;
  }
  return found;
}

static bool is_defined_in(const Block *block, uint32_t reg) {
  EACH (instruction, block->instructions)
    EACH (defined, instruction->defs)
      if (defined->index == reg)
        return true;
  return false;
}

// Each trip must expect what the last one found, at the same address, or the loop need never end.
// The operand of the phi that enters the loop is returned, or NULL.
static const Operand *first_guess(const Block *block, uint32_t index) {
  uint32_t count = block->instructions.count;
  const Instruction *phi = block->instructions.items, *exchange = only_exchange(block);
  if (!exchange || !is_phi(phi) || phi->uses.count != 4)
    return NULL;
  const Instruction *leave = phi + count - 2, *repeat = phi + count - 1;
  uint32_t back = phi->uses.items[1].index == index ? 0 : 2;
  bool fits = is(leave, "G_BRCOND") && is(repeat, "G_BR") && repeat->uses.items[0].index == index &&
              leave->uses.items[1].index != index && !phi->flags &&
              source_of(block, leave->uses.items) == exchange->defs.items[1].index &&
              source_of(block, &phi->uses.items[back]) == exchange->defs.items[0].index &&
              source_of(block, &exchange->uses.items[1]) == phi->defs.items[0].index &&
              !is_defined_in(block, exchange->uses.items[0].index);
  return fits ? &phi->uses.items[2 - back] : NULL;
}

static Block last_trip(Arena *arena, const Block *loop, const Operand *guess) {
  uint32_t count = loop->instructions.count;
  Block block = {loop->name, .instructions = {arena_copy(arena, loop->instructions.items,
                                                         count * sizeof(Instruction)),
                                              count, count}};
  Instruction *phi = block.instructions.items, *leave = phi + count - 2, *repeat = phi + count - 1;
  phi->opcode = "ANY_GUESS";
  phi->uses = (Operands){arena_copy(arena, guess, sizeof *guess), 1, 1};
  repeat->uses = (Operands){&leave->uses.items[1], 1, 1};
  leave->opcode = "SUCCEEDS";
  leave->uses.count = 1;
  PUSH(arena, block.successors, repeat->uses.items[0].index);
  return block;
}

static bool has_exchange(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (is(instruction, exchange_opcode))
        return true;
  return false;
}

const Function *with_last_exchanges(Arena *arena, const Function *after, const Function *before) {
  if (!after->is_ir || !has_exchange(after) || has_exchange(before))
    return after;
  Function *result = arena_copy(arena, after, sizeof *after);
  result->blocks.items =
      arena_copy(arena, after->blocks.items, after->blocks.count * sizeof(Block));
  for (uint32_t i = 0; i < after->blocks.count; i++) {
    const Operand *guess = first_guess(&after->blocks.items[i], i);
    if (guess)
      result->blocks.items[i] = last_trip(arena, &after->blocks.items[i], guess);
  }
  return result;
}
