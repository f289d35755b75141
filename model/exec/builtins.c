#include "model/exec/builtins.h"

#include "model/ops/routines.h"

enum { MAX_COMPARED = 256 };

typedef struct {
  Arena *arena;
  Machine *m; // only to look routines up
  const Function *source, *code;
} Search;

static const char *callee_of(const Instruction *instruction) {
  return !strcmp(instruction->opcode, "CALL") && instruction->signature &&
                 instruction->uses.items[0].kind == OPERAND_GLOBAL
             ? instruction->uses.items[0].text
             : NULL;
}

// Mach-O puts an underscore first.
static uint32_t references(const Function *code, const char *name) {
  uint32_t count = 0;
  EACH (block, code->blocks)
    EACH (instruction, block->instructions)
      EACH (operand, instruction->uses)
        count += operand->kind == OPERAND_GLOBAL &&
                 !strcmp(operand->text + (*operand->text == '_' && *name != '_'), name);
  return count;
}

static const Fact *fact_of(const Function *source, const Instruction *call, const char *kind) {
  for (uint32_t i = 0; i < call->facts.count; i++)
    if (!strcmp(source->facts.items[call->facts.first + i].kind, kind))
      return &source->facts.items[call->facts.first + i];
  return NULL;
}

static bool is_the_library_function(const Search *s, const Instruction *call, const char *name) {
  const Global *global = function_global(s->source, name);
  return global && !global->is_internal && !global->is_private &&
         (!call->signature->convention || !strcmp(call->signature->convention, "ccc")) &&
         !call->signature->must_tail && !fact_of(s->source, call, "nobuiltin") &&
         !fact_of(s->source, call, "strictfp") && !function_property(s->source, "no-builtins") &&
         !function_property(s->source, arena_printf(s->arena, "no-builtin-%s", name));
}

static bool same_types(Parameters x, Parameters y) {
  for (uint32_t i = 0; i < x.count && i < y.count; i++)
    if (!type_equal(x.items[i].type, y.items[i].type) ||
        x.items[i].type.floating != y.items[i].type.floating)
      return false;
  return x.count == y.count;
}

static bool may_write(const Function *source, const Instruction *call) {
  const uint64_t writes = UINT64_C(0xaaaaaaaaaaaaaaaa);
  const Fact *memory = fact_of(source, call, "memory");
  return !memory || memory->number & writes;
}

static bool never_fails(const char *opcode) {
  static const char opcodes[] =
      " G_FABS G_FCOPYSIGN G_FMINNUM G_FMAXNUM G_FMINIMUMNUM "
      "G_FMAXIMUMNUM G_FCEIL G_FFLOOR G_INTRINSIC_TRUNC G_INTRINSIC_ROUND "
      "G_INTRINSIC_ROUNDEVEN G_FRINT G_FNEARBYINT ";
  const char *found = strstr(opcodes, opcode);
  return found && found[strlen(opcode)] == ' ';
}

// NULL if the call is to stay one.
static const char *mathematical_opcode(const Search *s, const Instruction *call, const char *name) {
  Routine routine;
  const char *opcode =
      *name != '_' && routine_find(s->m, name, &routine) ? routine_opcode(&routine) : NULL;
  if (!opcode || !same_types(routine.signature.parameters, call->signature->parameters) ||
      !same_types(routine.signature.results, call->signature->results))
    return NULL;
  if (!strcmp(opcode, "G_FSQRT"))
    return opcode;
  bool is_pure = never_fails(opcode) || !may_write(s->source, call);
  bool is_extended = call->signature->parameters.items[0].type.bits == 80;
  return is_pure && !(is_extended && references(s->code, name)) ? opcode : NULL;
}

static const Instruction *definition_of(const Function *function, const Operand *operand) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (operand->kind == OPERAND_VIRTUAL && instruction->defs.count == 1 &&
          instruction->defs.items[0].index == operand->index)
        return instruction;
  return NULL;
}

// UINT64_MAX unless it is a constant.
static uint64_t constant_of(const Function *function, const Operand *operand) {
  const Instruction *defined = definition_of(function, operand);
  return defined && !strcmp(defined->opcode, "G_CONSTANT") &&
                 defined->uses.items[0].bits.width <= 64
             ? defined->uses.items[0].bits.limbs[0]
             : UINT64_MAX;
}

static uint64_t compared_length(const Search *s, const Instruction *call, const char *name) {
  const char *callee = callee_of(call);
  return callee && !strcmp(callee, name) && call->uses.count == 4 && call->defs.count == 1
             ? constant_of(s->source, &call->uses.items[3])
             : UINT64_MAX;
}

// The guess is that the code has kept the longest comparisons, as many as it has calls.
static bool is_expanded(const Search *s, const char *name, uint64_t length) {
  uint32_t longer = 0;
  EACH (block, s->source->blocks)
    EACH (instruction, block->instructions)
      longer += callee_of(instruction) && !strcmp(callee_of(instruction), name) &&
                compared_length(s, instruction, name) > length;
  return length <= MAX_COMPARED && longer >= references(s->code, name);
}

static bool is_only_compared_with_zero(const Function *function, uint32_t reg) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (operand, instruction->uses)
        if (operand->kind == OPERAND_VIRTUAL && operand->index == reg &&
            (strcmp(instruction->opcode, "G_ICMP") != 0 ||
             constant_of(function, &instruction->uses.items[2]) != 0))
          return false;
  return true;
}

static Instruction as_operation(Arena *arena, Instruction call, const char *opcode) {
  Operands uses = {0};
  for (uint32_t i = 1; i < call.uses.count; i++)
    PUSH(arena, uses, call.uses.items[i]);
  call.opcode = opcode;
  call.uses = uses;
  call.signature = NULL;
  return call;
}

static bool add_comparison(const Search *s, Block *block, const Instruction *call,
                           const char *name) {
  if ((strcmp(name, "memcmp") != 0 && strcmp(name, "bcmp") != 0) ||
      !is_expanded(s, name, compared_length(s, call, name)))
    return false;
  Instruction compare = as_operation(s->arena, *call, name);
  int64_t manner = references(s->code, name) ? COMPARE_GUESSED : 0;
  manner |=
      is_only_compared_with_zero(s->source, call->defs.items[0].index) ? COMPARE_SIGN_ONLY : 0;
  PUSH(s->arena, compare.uses, {.kind = OPERAND_IMMEDIATE, .immediate = manner});
  PUSH(s->arena, block->instructions, compare);
  return true;
}

// A square root that may set errno is computed in place, and called for that alone.
static bool add_mathematics(const Search *s, Function *result, Block *block,
                            const Instruction *call, const char *name) {
  const char *opcode = mathematical_opcode(s, call, name);
  if (!opcode)
    return false;
  if (!strcmp(opcode, "G_FSQRT") && may_write(s->source, call)) {
    if (call->signature->parameters.items[0].type.bits > 64 || call->flags)
      return false;
    Instruction error = {"DOMAIN_ERROR", .uses = as_operation(s->arena, *call, opcode).uses};
    PUSH(s->arena, block->instructions, error);
    PUSH(s->arena, result->properties, {arena_printf(s->arena, "errno-%s", name), ""});
  }
  PUSH(s->arena, block->instructions, as_operation(s->arena, *call, opcode));
  return true;
}

static bool calls_anything(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (callee_of(instruction))
        return true;
  return false;
}

const Function *function_with_builtins(Arena *arena, const Setting *setting, const Function *source,
                                       const Function *code) {
  if (!source->is_ir || !calls_anything(source))
    return source;
  Search s = {arena, &(Machine){.arena = arena, .setting = setting}, source, code};
  Function result = *source;
  bool changed = false;
  memset(&result.blocks, 0, sizeof result.blocks);
  result.properties.capacity = result.properties.count;
  EACH (original, source->blocks) {
    Block block = *original;
    memset(&block.instructions, 0, sizeof block.instructions);
    EACH (instruction, original->instructions) {
      const char *name = callee_of(instruction);
      bool is_replaced = name && is_the_library_function(&s, instruction, name) &&
                         (add_comparison(&s, &block, instruction, name) ||
                          add_mathematics(&s, &result, &block, instruction, name));
      changed |= is_replaced;
      if (!is_replaced)
        PUSH(arena, block.instructions, *instruction);
    }
    PUSH(arena, result.blocks, block);
  }
  return changed ? arena_copy(arena, &result, sizeof result) : source;
}
