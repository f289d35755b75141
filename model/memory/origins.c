#include "model/memory/origins.h"

#include "model/program/facts.h"

#include <assert.h>

static bool is_opcode(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

static bool copies(const Instruction *instruction) {
  return is_opcode(instruction, "COPY") || is_opcode(instruction, "POINTER_GUARD");
}

static bool derives_pointer(const Instruction *instruction) {
  return instruction->defs.count == 1 && instruction->defs.items[0].kind == OPERAND_VIRTUAL &&
         (is_opcode(instruction, "G_PTR_ADD") || copies(instruction) ||
          is_opcode(instruction, "G_PHI") || is_opcode(instruction, "G_SELECT") ||
          is_opcode(instruction, "G_SPLAT_VECTOR"));
}

static uint32_t origin_of(const Origins *origins, const Operand *operand) {
  if (operand->kind == OPERAND_STACK)
    return origins->first_slot + operand->index;
  return operand->kind == OPERAND_VIRTUAL ? origins->of[operand->index] : ORIGIN_NONE;
}

// Which use is the pointer, or -1.
static int accessed_use(const Instruction *instruction, bool store) {
  static const struct {
    const char *opcode;
    int load, store;
  } rows[] = {{"G_LOAD", 0, -1},
              {"G_STORE", -1, 1},
              {"G_ZEXTLOAD", 0, -1},
              {"G_SEXTLOAD", 0, -1},
              {"G_MEMCPY", 1, 0},
              {"G_MEMCPY_INLINE", 1, 0},
              {"G_MEMMOVE", 1, 0},
              {"G_MEMSET", -1, 0},
              {"G_BZERO", -1, 0},
              {"llvm.masked.load", 0, -1},
              {"llvm.masked.store", -1, 1},
              {"llvm.masked.gather", 0, -1},
              {"llvm.masked.scatter", -1, 1},
              {"llvm.va_copy", 1, 0},
              {"G_VASTART", -1, 0},
              {"G_VAARG", 0, 0}};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (is_opcode(instruction, rows[i].opcode))
      return store ? rows[i].store : rows[i].load;
  return -1;
}

uint32_t accessed_origin(const Origins *origins, const Instruction *instruction, bool store) {
  int use = instruction ? accessed_use(instruction, store) : -1;
  return use >= 0 && (uint32_t)use < instruction->uses.count
             ? origin_of(origins, &instruction->uses.items[use])
             : ORIGIN_NONE;
}

uint32_t marked_origin(const Origins *origins, const Instruction *marker) {
  uint32_t count = marker->uses.count;
  uint32_t origin = count ? origin_of(origins, &marker->uses.items[count - 1]) : ORIGIN_NONE;
  return origins->all.items[origin].source == FROM_STACK ? origin : ORIGIN_NONE;
}

static uint32_t global_origin(const Function *function, const Origins *origins, const char *name) {
  const Global *global = function_global(function, name);
  if (!global || global->alias)
    return ORIGIN_OUTSIDE;
  return origins->first_global + (uint32_t)(global - function->globals.items);
}

static uint32_t first_origin(Arena *arena, const Function *function, Origins *origins,
                             const Instruction *instruction) {
  const Operand *first = instruction->uses.count ? instruction->uses.items : NULL;
  if (is_opcode(instruction, "POISON"))
    return ORIGIN_NONE;
  if (first && first->kind == OPERAND_STACK)
    return origin_of(origins, first);
  if (first && first->kind == OPERAND_GLOBAL && is_opcode(instruction, "G_GLOBAL_VALUE"))
    return global_origin(function, origins, first->text);
  if (!is_opcode(instruction, "G_DYN_STACKALLOC") &&
      (!instruction->signature || !instruction_fact(function, instruction, SLOT_RESULT, "noalias")))
    return ORIGIN_OUTSIDE;
  PUSH(arena, origins->all, {.source = FROM_ALLOCATION});
  return origins->all.count - 1;
}

static uint32_t derived_origin(const Origins *origins, const Instruction *instruction) {
  uint32_t origin = ORIGIN_NONE;
  EACH (used, instruction->uses) {
    uint32_t other = origin_of(origins, used);
    if (other && other != origin)
      origin = origin ? ORIGIN_MIXED : other;
  }
  return origin;
}

static bool holds_pointer(const Function *function, const Operand *operand) {
  return operand->kind == OPERAND_VIRTUAL && function->registers.items[operand->index].type.pointer;
}

static bool is_plain_access(const Instruction *instruction, uint32_t use) {
  EACH (access, instruction->memory)
    if (access->is_volatile || access->ordering)
      return false;
  return accessed_use(instruction, false) == (int)use ||
         accessed_use(instruction, true) == (int)use;
}

static bool is_passed_by_contents(const Instruction *call, uint32_t use) {
  return call->signature && use && use <= call->signature->parameters.count &&
         call->signature->parameters.items[use - 1].passing & PASS_BYVAL;
}

static bool is_captured_by(const Function *function, const Instruction *instruction, uint32_t use) {
  enum { PROVENANCE = 0xCC }; // the bits of LLVM's number that let a callee keep it, or return it
  const Signature *signature = instruction->signature;
  if (!signature || !use || use > signature->parameters.count)
    return accessed_use(instruction, false) != (int)use &&
           accessed_use(instruction, true) != (int)use;
  const Fact *promise =
      instruction_fact(function, instruction, SLOT_PARAMETER + use - 1, "captures");
  return !is_passed_by_contents(instruction, use) && (!promise || promise->number & PROVENANCE);
}

// Returns whether the use may give the function a pointer to the object that has another origin.
static bool note_use(const Function *function, const Origins *origins,
                     const Instruction *instruction, uint32_t use, const bool *is_constant) {
  uint32_t own = origin_of(origins, &instruction->uses.items[use]);
  assert(origins->all.items);
  Origin *origin = &origins->all.items[own];
  const Operand *last = &instruction->uses.items[instruction->uses.count - 1];
  if (!own || is_opcode(instruction, "G_FRAME_INDEX") || is_opcode(instruction, "NOUNDEF") ||
      is_opcode(instruction, "MARK") || is_opcode(instruction, "llvm.assume"))
    return false;
  if (derives_pointer(instruction) && origin_of(origins, instruction->defs.items)) {
    origin->is_merged |= origin_of(origins, instruction->defs.items) != own;
    origin->is_indexed |=
        !copies(instruction) && (last->kind != OPERAND_VIRTUAL || !is_constant[last->index]);
    return origin_of(origins, instruction->defs.items) != own;
  }
  if (starts_with(instruction->opcode, "LIFETIME")) {
    origin->has_lifetime |= is_opcode(instruction, "LIFETIME_START");
  } else if (is_opcode(instruction, "G_ICMP")) {
    origin->is_compared = true;
  } else if (is_plain_access(instruction, use) ||
             (origins->calls_copy && is_passed_by_contents(instruction, use))) {
    origin->is_accessed = true;
  } else {
    origin->escapes = true;
    origin->is_volatile |= instruction->memory.count && instruction->memory.items->is_volatile &&
                           accessed_use(instruction, instruction->memory.items->store) == (int)use;
    origin->is_captured |= is_captured_by(function, instruction, use);
    return is_captured_by(function, instruction, use);
  }
  return false;
}

typedef LIST(const Instruction *) Derivations;

static void derive(Origins *origins, Derivations derivations) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH (instruction, derivations) {
      uint32_t origin = derived_origin(origins, *instruction);
      uint32_t *known = &origins->of[(*instruction)->defs.items[0].index];
      // A register with several definitions would otherwise change back and forth.
      origin = *known && origin != *known ? ORIGIN_MIXED : origin;
      changed |= origin != *known;
      *known = origin;
    }
  }
}

static bool takes_pointers(const Function *function, const Instruction *instruction) {
  return derives_pointer(instruction) && instruction->uses.count &&
         (!is_opcode(instruction, "COPY") || holds_pointer(function, instruction->uses.items));
}

// As far as the offsets of a getelementptr go.
static bool gives_constant(const Instruction *instruction, const bool *is_constant) {
  bool all = has_word("G_MUL G_ADD G_SUB G_SEXT G_TRUNC", instruction->opcode);
  EACH (used, instruction->uses)
    all = all && used->kind == OPERAND_VIRTUAL && is_constant[used->index];
  return all || is_opcode(instruction, "G_CONSTANT");
}

static Origins first_origins(Arena *arena, const Function *function) {
  Origins origins = {NEW(arena, uint32_t, function->registers.count)};
  origins.first_slot = ORIGIN_ARGUMENT + function->arguments.count;
  origins.first_global = origins.first_slot + function->stack.count;
  for (uint32_t i = 0; i < origins.first_global + function->globals.count; i++) {
    bool is_slot = i >= origins.first_slot && i < origins.first_global;
    PUSH(arena, origins.all,
         {.source = i < ORIGIN_ARGUMENT                                   ? FROM_ANYWHERE
                    : i < origins.first_slot                              ? FROM_ARGUMENT
                    : !is_slot                                            ? FROM_GLOBAL
                    : function->stack.items[i - origins.first_slot].fixed ? FROM_ANYWHERE
                                                                          : FROM_STACK});
  }
  assert(origins.all.items);
  for (uint32_t i = 0; i < function->arguments.count; i++)
    if (function->registers.items[function->arguments.items[i].reg].type.pointer)
      origins.of[function->arguments.items[i].reg] = ORIGIN_ARGUMENT + i;
  EACH (fact, function->facts)
    if (fact->owner == OF_FUNCTION && fact->slot - SLOT_PARAMETER < function->arguments.count &&
        (!strcmp(fact->kind, "noalias") || !strcmp(fact->kind, "byval")))
      origins.all.items[ORIGIN_ARGUMENT + fact->slot - SLOT_PARAMETER].is_exclusive = true;
  return origins;
}

// Returns the block's entry in Origins.lost, as far as its own instructions go.
static uint32_t *note_uses(Arena *arena, const Function *function, const Origins *origins,
                           const Block *block, const bool *is_constant) {
  uint32_t *lost = NEW(arena, uint32_t, block->instructions.count + 1), *next = lost + 1;
  EACH (instruction, block->instructions) {
    *next = next[-1];
    for (uint32_t i = 0; i < instruction->uses.count; i++) {
      uint32_t slot = origin_of(origins, &instruction->uses.items[i]) - origins->first_slot;
      if (note_use(function, origins, instruction, i, is_constant) && slot < 32)
        *next |= UINT32_C(1) << slot;
    }
    EACH (used, instruction->implicit_uses) {
      Origin *origin = &origins->all.items[origin_of(origins, used)];
      origin->escapes = origin->is_captured = true;
      *next = used->kind == OPERAND_PHYSICAL ? *next : UINT32_MAX;
    }
    next++;
  }
  return lost;
}

static void spread_losses(const Function *function, const Origins *origins) {
  for (bool changed = function->stack.count; changed;) {
    changed = false;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
      const Block *block = &function->blocks.items[i];
      uint32_t lost = origins->lost[i][0] | origins->lost[i][block->instructions.count];
      EACH (next, block->successors) {
        changed |= lost & ~origins->lost[*next][0];
        origins->lost[*next][0] |= lost;
      }
    }
  }
}

Origins origins_of(Arena *arena, const Function *function, bool calls_copy) {
  Origins origins = first_origins(arena, function);
  origins.calls_copy = calls_copy;
  bool *is_constant = NEW(arena, bool, function->registers.count);
  Derivations derivations = {0};
  if (function->is_assembly)
    return origins;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (defined, instruction->defs) {
        if (defined->kind == OPERAND_VIRTUAL)
          is_constant[defined->index] = gives_constant(instruction, is_constant);
        if (holds_pointer(function, defined) && takes_pointers(function, instruction))
          PUSH(arena, derivations, instruction);
        else if (holds_pointer(function, defined))
          origins.of[defined->index] = first_origin(arena, function, &origins, instruction);
      }
  derive(&origins, derivations);
  origins.lost = NEW(arena, uint32_t *, function->blocks.count);
  for (uint32_t i = 0; i < function->blocks.count; i++)
    origins.lost[i] = note_uses(arena, function, &origins, &function->blocks.items[i], is_constant);
  spread_losses(function, &origins);
  return origins;
}

uint32_t slots_unknown_at(const Function *function, const Origins *origins,
                          const Instruction *instruction) {
  uint32_t count = function->stack.count,
           all = count < 32 ? (UINT32_C(1) << count) - 1 : UINT32_MAX;
  for (uint32_t i = 0; all && i < function->blocks.count; i++) {
    const Block *block = &function->blocks.items[i];
    size_t index =
        ((uintptr_t)instruction - (uintptr_t)block->instructions.items) / sizeof *instruction;
    if (index < block->instructions.count)
      return all & ~(origins->lost[i][0] | origins->lost[i][index + 1]);
  }
  return 0;
}
