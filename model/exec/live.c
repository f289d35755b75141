#include "model/exec/live.h"

#include "model/exec/execute.h"

typedef LIST(uint32_t) Blocks;

static void note_uses(Arena *arena, const Instruction *instruction, uint32_t block,
                      Blocks *readers) {
  EACH (used, instruction->implicit_uses)
    if (used->kind == OPERAND_VIRTUAL)
      PUSH(arena, readers[used->index], block);
  bool is_on_edge = is_phi(instruction);
  EACH (used, instruction->uses) {
    bool has_edge = is_on_edge && used + 1 < instruction->uses.items + instruction->uses.count &&
                    used[1].kind == OPERAND_BLOCK;
    if (used->kind == OPERAND_VIRTUAL)
      PUSH(arena, readers[used->index], has_edge ? used[1].index : block);
  }
}

Liveness liveness_of(Arena *arena, const Function *function) {
  Arena *scratch = arena_new();
  uint32_t blocks = function->blocks.count, registers = function->registers.count;
  Liveness live = {NEW(arena, uint32_t, registers), NEW(arena, Registers, blocks)};
  Blocks *readers = NEW(scratch, Blocks, registers), *before = NEW(scratch, Blocks, blocks);
  for (uint32_t block = 0; block < blocks; block++) {
    EACH (successor, function->blocks.items[block].successors)
      PUSH(scratch, before[*successor], block);
    EACH (instruction, function->blocks.items[block].instructions) {
      note_uses(scratch, instruction, block, readers);
      EACH (defined, instruction->defs)
        if (defined->kind == OPERAND_VIRTUAL)
          live.home[defined->index] = block;
      if (is_phi(instruction) && instruction->defs.count)
        PUSH(arena, live.at[block], instruction->defs.items[0].index);
    }
  }
  uint32_t *marked = NEW(scratch, uint32_t, blocks);
  for (uint32_t reg = 0; reg < registers; reg++)
    for (Blocks work = readers[reg]; live.home[reg] && work.count;) {
      uint32_t block = work.items[--work.count];
      if (block == live.home[reg] || marked[block] == reg + 1)
        continue;
      marked[block] = reg + 1;
      PUSH(arena, live.at[block], reg);
      EACH (earlier, before[block])
        PUSH(scratch, work, *earlier);
    }
  arena_free(scratch);
  return live;
}
