#include "model/code/shape.h"

#include "model/isa/mir.h"

static uint32_t transfer_of(const Isa *isa, const Function *code, const Instruction *instruction) {
  Match match;
  const Row *row = row_find(isa, instruction->opcode, &match);
  if (!row)
    return LEAVES;
  bool is_own = !starts_with(instruction->opcode, MIR_PREFIX);
  return isa->transfer && is_own ? isa->transfer(code, instruction, row) : row->transfer;
}

// The object format may put an underscore before the name.
static bool calls_one_of(const Instruction *instruction, Strings names) {
  EACH (used, instruction->uses)
    EACH (name, names)
      if (used->kind == OPERAND_GLOBAL &&
          (!strcmp(used->text, *name) || (*used->text == '_' && !strcmp(used->text + 1, *name))))
        return true;
  return false;
}

static void rank_within(Shape *shape, const Flow *flow, const Loop *loop, uint32_t *next) {
  EACH (block, flow->order) {
    const Loop *inner = flow->irreducible ? NULL : flow->loop_of[*block];
    if (inner == loop)
      shape->rank[*block] = (*next)++;
    else if (inner && inner->parent == loop && inner->header == *block)
      rank_within(shape, flow, inner, next);
  }
  if (loop)
    shape->last[loop->header] = *next - 1;
}

static void find_loops(Shape *shape) {
  Arena *scratch = arena_new();
  Flow flow = flow_of(scratch, &shape->graph);
  uint32_t next = 0;
  memset(shape->is_header, 0, shape->graph.blocks.count * sizeof *shape->is_header);
  EACH (loop, flow.loops)
    shape->is_header[loop->header] = true;
  rank_within(shape, &flow, NULL, &next);
  arena_free(scratch);
}

Shape *shape_of(Arena *arena, const Isa *isa, const Function *code, Strings endless) {
  Shape shape = {.arena = arena};
  LIST(Instructions) bodies = {0};
  LIST(uint32_t) transfers = {0};
  uint32_t *starts = NEW(arena, uint32_t, code->blocks.count);
  PUSH(arena, bodies, {0});
  PUSH(arena, transfers, 0);
  for (uint32_t i = 0; i < code->blocks.count; i++) {
    bool leads = true;
    starts[i] = bodies.count;
    EACH (instruction, code->blocks.items[i].instructions) {
      if (leads) {
        PUSH(arena, bodies, {0});
        PUSH(arena, transfers, 0);
      }
      PUSH(arena, bodies.items[bodies.count - 1], instruction);
      uint32_t transfer = transfer_of(isa, code, instruction);
      if (transfer == CALLS)
        transfer = calls_one_of(instruction, endless) ? LEAVES : 0;
      transfers.items[bodies.count - 1] = transfer;
      leads = transfer;
    }
  }
  shape.bodies = bodies.items;
  for (uint32_t i = 0; i < bodies.count; i++) {
    Block block = {0};
    if (!(transfers.items[i] & LEAVES) && i + 1 < bodies.count)
      PUSH(arena, block.successors, i + 1);
    if (transfers.items[i] & JUMPS)
      EACH (used, bodies.items[i].items[bodies.items[i].count - 1]->uses)
        if (used->kind == OPERAND_BLOCK && starts[used->index] < bodies.count)
          PUSH(arena, block.successors, starts[used->index]);
    PUSH(arena, shape.graph.blocks, block);
  }
  shape.rank = NEW(arena, uint32_t, bodies.count);
  shape.last = NEW(arena, uint32_t, bodies.count);
  shape.is_header = NEW(arena, bool, bodies.count);
  find_loops(&shape);
  return arena_copy(arena, &shape, sizeof shape);
}

uint32_t shape_block_at(const Shape *shape, int64_t offset) {
  uint32_t low = 1, high = shape->graph.blocks.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (shape->bodies[middle].items[0]->offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < shape->graph.blocks.count && shape->bodies[low].items[0]->offset == offset ? low : 0;
}

void shape_add_edge(Shape *shape, uint32_t from, uint32_t to) {
  Block *block = &shape->graph.blocks.items[from];
  EACH (successor, block->successors)
    if (*successor == to)
      return;
  PUSH(shape->arena, block->successors, to);
  shape->added++;
  find_loops(shape);
}
