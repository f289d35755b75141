#include "model/facts/origins.h"

static bool is_opcode(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

static bool derives_pointer(const Instruction *instruction) {
  return is_opcode(instruction, "G_PTR_ADD") || is_opcode(instruction, "COPY") ||
         is_opcode(instruction, "G_PHI") || is_opcode(instruction, "G_SELECT");
}

static uint32_t origin_of(Origins origins, const Operand *operand) {
  return operand->kind == OPERAND_VIRTUAL ? origins.of[operand->index] : ORIGIN_NONE;
}

static uint32_t result_origin(Origins origins, const Instruction *instruction) {
  if (is_opcode(instruction, "POISON"))
    return ORIGIN_NONE;
  if (is_opcode(instruction, "G_GLOBAL_VALUE") || is_opcode(instruction, "G_FRAME_INDEX"))
    return ORIGIN_OBJECT;
  if (!derives_pointer(instruction))
    return ORIGIN_OUTSIDE;
  uint32_t origin = ORIGIN_NONE;
  EACH (used, instruction->uses) {
    uint32_t other = origin_of(origins, used);
    if (other && other != origin)
      origin = origin ? ORIGIN_MIXED : other;
  }
  return origin;
}

static bool lets_escape(const Instruction *instruction, uint32_t use) {
  if (derives_pointer(instruction) || is_opcode(instruction, "G_ICMP") ||
      is_opcode(instruction, "NOUNDEF") || is_opcode(instruction, "G_LOAD") ||
      starts_with(instruction->opcode, "G_MEM"))
    return false;
  if (is_opcode(instruction, "llvm.masked.load") || is_opcode(instruction, "llvm.masked.gather"))
    return use != 0;
  return use != 1 ||
         !(is_opcode(instruction, "G_STORE") || starts_with(instruction->opcode, "llvm.masked.s"));
}

// Returns whether anything has changed.
static bool spread(const Function *function, Origins origins, const Instruction *instruction) {
  bool changed = false;
  EACH (defined, instruction->defs)
    if (defined->kind == OPERAND_VIRTUAL &&
        function->registers.items[defined->index].type.pointer) {
      uint32_t origin = result_origin(origins, instruction);
      changed |= origin != origins.of[defined->index];
      origins.of[defined->index] = origin;
    }
  for (uint32_t i = 0; i < instruction->uses.count; i++) {
    uint32_t origin = origin_of(origins, &instruction->uses.items[i]);
    origins.escapes[origin] |= origin && lets_escape(instruction, i);
  }
  return changed;
}

Origins origins_of(Arena *arena, const Function *function) {
  uint32_t count = function->arguments.count;
  Origins origins = {NEW(arena, uint32_t, function->registers.count),
                     NEW(arena, bool, ORIGIN_ARGUMENT + count)};
  for (uint32_t i = 0; i < count; i++)
    if (function->registers.items[function->arguments.items[i].reg].type.pointer)
      origins.of[function->arguments.items[i].reg] = ORIGIN_ARGUMENT + i;
  for (bool changed = true; changed;) {
    changed = false;
    EACH (block, function->blocks)
      EACH (instruction, block->instructions)
        changed |= spread(function, origins, instruction);
  }
  for (uint32_t i = 0; i < count; i++)
    origins.escapes[ORIGIN_ARGUMENT + i] |= origins.escapes[ORIGIN_MIXED];
  return origins;
}
