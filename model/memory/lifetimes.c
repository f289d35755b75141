#include "model/memory/lifetimes.h"

// What may be so of one object at some point.
enum { DEAD = 1, STARTED = 2, IN_USE = 4 };

typedef struct {
  const Origins *origins;
  uint32_t origin;
  bool starts_in_use; // its address may be known from before the marker
  bool is_used_dead;
} Subject;

static bool uses(const Subject *s, const Instruction *instruction) {
  const Origins *origins = s->origins;
  if (instruction->defs.count == 1 && instruction->defs.items[0].kind == OPERAND_VIRTUAL &&
      origins->of[instruction->defs.items[0].index] == s->origin)
    return false;
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_VIRTUAL && origins->of[used->index] == s->origin)
      return true;
  return false;
}

static uint8_t after_step(Subject *s, const Instruction *instruction, uint8_t state) {
  if (starts_with(instruction->opcode, "LIFETIME")) {
    if (marked_origin(s->origins, instruction) != s->origin)
      return state;
    if (strcmp(instruction->opcode, "LIFETIME_START") != 0)
      return DEAD;
    return s->starts_in_use ? IN_USE : STARTED | (state & IN_USE);
  }
  if (!state || !uses(s, instruction))
    return state;
  s->is_used_dead |= state & DEAD;
  return state & (STARTED | IN_USE) ? IN_USE | (state & DEAD) : state;
}

// Returns the state at the start of each block.
static uint8_t *states_of(Arena *arena, const Function *function, Subject *s) {
  uint8_t *states = NEW(arena, uint8_t, function->blocks.count);
  states[0] = DEAD;
  for (bool changed = true; changed;) {
    changed = false;
    EACH (block, function->blocks) {
      uint8_t state = states[block - function->blocks.items];
      if (!state)
        continue;
      EACH (instruction, block->instructions)
        state = after_step(s, instruction, state);
      EACH (next, block->successors) {
        changed |= state & ~states[*next];
        states[*next] |= state;
      }
    }
  }
  return states;
}

static uint32_t count_starts(const Function *function, const Subject *s) {
  uint32_t count = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      count += !strcmp(instruction->opcode, "LIFETIME_START") &&
               marked_origin(s->origins, instruction) == s->origin;
  return count;
}

bool lifetimes_overlap(Arena *arena, const Function *function, const Origins *origins,
                       uint32_t first, uint32_t second) {
  Subject both[] = {{origins, origins->first_slot + first},
                    {origins, origins->first_slot + second}};
  const uint8_t *states[2];
  for (int i = 0; i < 2; i++) {
    if (!origins->all.items[both[i].origin].has_lifetime)
      return true;
    states[i] = states_of(arena, function, &both[i]);
    both[i].starts_in_use = both[i].is_used_dead || count_starts(function, &both[i]) > 1;
    if (both[i].starts_in_use)
      states[i] = states_of(arena, function, &both[i]);
  }
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    uint8_t now[] = {states[0][block], states[1][block]};
    EACH (instruction, function->blocks.items[block].instructions) {
      if (!now[0])
        break;
      uint8_t next[] = {after_step(&both[0], instruction, now[0]),
                        after_step(&both[1], instruction, now[1])};
      for (int i = 0; i < 2; i++)
        if (next[i] & next[!i] & IN_USE && (next[i] != now[i] || uses(&both[i], instruction)))
          return true;
      memcpy(now, next, sizeof now);
    }
  }
  return false;
}
