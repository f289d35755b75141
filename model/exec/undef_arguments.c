#include "model/exec/undef_arguments.h"

#include "model/memory/origins.h"

static bool may_be_undef(const Function *function, uint32_t index) {
  Argument argument = function->arguments.items[index];
  return !argument.noundef && !function->registers.items[argument.reg].type.pointer;
}

static bool spreads(const Instruction *instruction, bool *tainted) {
  bool any = false, changed = false;
  EACH (used, instruction->uses)
    any |= used->kind == OPERAND_VIRTUAL && tainted[used->index];
  EACH (defined, instruction->defs)
    if (any && strcmp(instruction->opcode, "G_FREEZE") != 0 && !tainted[defined->index])
      tainted[defined->index] = changed = true;
  return changed;
}

static void spread(const Function *function, bool *tainted) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH (block, function->blocks)
      EACH (instruction, block->instructions)
        changed |= spreads(instruction, tainted);
  }
}

// What is stored may be loaded twice, and a phi may be in a loop.
static bool reuses(Arena *arena, const Function *function, bool *tainted) {
  spread(function, tainted);
  bool *used_once = NEW(arena, bool, function->registers.count);
  bool stores = false, loads = false;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      bool is_phi = !strcmp(instruction->opcode, "G_PHI");
      loads |= instruction->memory.count && instruction->defs.count;
      EACH (used, instruction->uses) {
        if (used->kind != OPERAND_VIRTUAL || !tainted[used->index])
          continue;
        if (used_once[used->index] || is_phi)
          return true;
        used_once[used->index] = true;
        stores |= instruction->memory.count && !instruction->defs.count;
      }
    }
  return stores && loads;
}

bool reuses_undef_argument(Arena *arena, const Function *function) {
  bool *tainted = NEW(arena, bool, function->registers.count);
  for (uint32_t i = 0; i < function->arguments.count; i++)
    tainted[function->arguments.items[i].reg] = may_be_undef(function, i);
  return reuses(arena, function, tainted);
}

static bool comes_from_outside(const Origins *origins, const Instruction *instruction) {
  Source source = origins->all.items[accessed_origin(origins, instruction, false)].source;
  return !strcmp(instruction->opcode, "CALL") ||
         (!strcmp(instruction->opcode, "G_LOAD") && source != FROM_STACK && source != FROM_GLOBAL);
}

// By register.
static bool *undef_results(Arena *arena, const Function *function) {
  bool *undef = NEW(arena, bool, function->registers.count);
  Origins origins = origins_of(arena, function, false);
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      EACH (defined, instruction->defs)
        undef[defined->index] = comes_from_outside(&origins, instruction) &&
                                !function->registers.items[defined->index].type.pointer;
      if (!strcmp(instruction->opcode, "NOUNDEF") &&
          instruction->uses.items->kind == OPERAND_VIRTUAL)
        undef[instruction->uses.items->index] = false;
    }
  return undef;
}

bool reuses_undef_result(Arena *arena, const Function *function) {
  return reuses(arena, function, undef_results(arena, function));
}

static uint32_t add_register(Arena *arena, Function *function, const char *name, Type type) {
  PUSH(arena, function->registers, {.name = name, .type = type});
  return function->registers.count - 1;
}

static void add_instruction(Arena *arena, Block *block, const char *opcode, uint32_t result,
                            const uint32_t *operands, uint32_t count) {
  Instruction instruction = {.opcode = opcode, .text = "undef bits"};
  PUSH(arena, instruction.defs, {.kind = OPERAND_VIRTUAL, .index = result});
  for (uint32_t i = 0; i < count; i++)
    PUSH(arena, instruction.uses, {.kind = OPERAND_VIRTUAL, .index = operands[i]});
  PUSH(arena, block->instructions, instruction);
}

// The argument's register becomes what was given, xor the masked bits of an undef.
static void mix_in_undef(Arena *arena, Function *function, Block *prologue, uint32_t index,
                         const char *name) {
  uint32_t reg = function->arguments.items[index].reg;
  Type type = function->registers.items[reg].type;
  uint32_t given = add_register(arena, function, name, type);
  uint32_t mask = add_register(arena, function, arena_printf(arena, "undef(%s)", name), type);
  uint32_t undef = add_register(arena, function, arena_printf(arena, "%s#undef", name), type);
  uint32_t noise = add_register(arena, function, arena_printf(arena, "%s#noise", name), type);
  add_instruction(arena, prologue, "G_IMPLICIT_DEF", undef, NULL, 0);
  add_instruction(arena, prologue, "G_AND", noise, (uint32_t[]){undef, mask}, 2);
  add_instruction(arena, prologue, "G_XOR", reg, (uint32_t[]){given, noise}, 2);
  // This takes the first reading, so that each real one is named for the instruction that makes it.
  add_instruction(arena, prologue, "COPY",
                  add_register(arena, function, arena_printf(arena, "%s#first", name), type), &reg,
                  1);
  function->arguments.items[index].reg = given;
  PUSH(arena, function->arguments, {.reg = mask, .noundef = true});
}

#define OWN_COPY(arena, list)                                                                      \
  ((list).items = arena_copy(arena, (list).items, (list).count * sizeof *(list).items),            \
   (list).capacity = (list).count)

const Function *with_undef_arguments(Arena *arena, const Function *function,
                                     const Function *before) {
  Function *result = arena_copy(arena, function, sizeof *function);
  OWN_COPY(arena, result->registers);
  OWN_COPY(arena, result->arguments);
  OWN_COPY(arena, result->blocks);
  Block entry = result->blocks.items[0];
  memset(&entry.instructions, 0, sizeof entry.instructions);
  for (uint32_t i = 0; i < before->arguments.count && i < function->arguments.count; i++)
    if (may_be_undef(before, i))
      mix_in_undef(arena, result, &entry, i,
                   before->registers.items[before->arguments.items[i].reg].name);
  EACH (instruction, function->blocks.items[0].instructions)
    PUSH(arena, entry.instructions, *instruction);
  result->blocks.items[0] = entry;
  return result;
}

const Function *with_undef_results(Arena *arena, const Function *function) {
  Function *result = arena_copy(arena, function, sizeof *function);
  const bool *undef = undef_results(arena, function);
  OWN_COPY(arena, result->registers);
  OWN_COPY(arena, result->blocks);
  EACH (block, result->blocks) {
    Block old = *block;
    memset(&block->instructions, 0, sizeof block->instructions);
    EACH (instruction, old.instructions) {
      Instruction copy = *instruction;
      OWN_COPY(arena, copy.defs);
      PUSH(arena, block->instructions, copy);
      EACH (defined, copy.defs) {
        Register own = result->registers.items[defined->index];
        if (!undef[defined->index])
          continue;
        add_instruction(arena, block, "G_IMPLICIT_DEF", defined->index, NULL, 0);
        defined->index =
            add_register(arena, result, arena_printf(arena, "%s#given", own.name), own.type);
      }
    }
  }
  return result;
}
