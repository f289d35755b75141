// Converts a function of MIR: its registers, its frame, its constants and its phis.
#include "model/exec/execute.h"
#include "model/exec/live.h"
#include "model/isa/mir.h"

#include <sys/param.h>

// The frame is aligned as the strictest ABI asks. Stack objects lie apart, so that an access that
// runs past one does not land in the next.
enum { STACK_ALIGN = 16, GAP = 16, MAX_FRAME = 1 << 30 };

void conversion_refuse(Conversion *c, const char *what) {
  c->code->unsupported = c->code->unsupported ? c->code->unsupported : what;
}

uint32_t conversion_register(Conversion *c, const char *name, uint32_t width) {
  PUSH(c->arena, c->code->registers, {name, scalar_type(width), NULL});
  return c->code->registers.count - 1;
}

static void size_by_class(Conversion *c, uint32_t index, Register *reg) {
  for (const RegisterClass *class = c->dialect->classes; reg->bank && class->pattern; class ++)
    if (pattern_matches(class->pattern, reg->bank, &(Match){0})) {
      c->members[index] = class->members;
      if (!reg->type.bits)
        reg->type =
            scalar_type((class->width ? class->width : c->address_width) * MAX(class->members, 1));
      return;
    }
}

static void take_registers(Conversion *c) {
  const Function *mir = c->mir;
  c->members = NEW(c->arena, uint32_t, mir->registers.count);
  c->definitions = NEW(c->arena, const Instruction *, mir->registers.count);
  for (uint32_t i = 0; i < mir->registers.count; i++) {
    Register reg = mir->registers.items[i];
    size_by_class(c, i, &reg);
    if (reg.type.scalable)
      conversion_refuse(c, "scalable vectors");
    PUSH(c->arena, c->code->registers, reg);
  }
  EACH (block, mir->blocks)
    EACH (instruction, block->instructions)
      EACH (defined, instruction->defs)
        if (defined->kind == OPERAND_VIRTUAL)
          c->definitions[defined->index] = instruction;
        else if (!strcmp(instruction->opcode, "COPY"))
          strings_add(c->arena, &c->written, defined->text);
  bool is_allocated = true;
  for (uint32_t i = 0; i < mir->registers.count; i++)
    is_allocated &= !c->definitions[i];
  if (is_allocated)
    c->written.count = 0;
}

static void take_pool(Conversion *c) {
  EACH (global, c->mir->globals)
    PUSH(c->arena, c->code->globals, *global);
  EACH (constant, c->mir->pool) {
    uint64_t size = (constant->value.width + 7) / 8;
    uint8_t *bytes = NEW(c->arena, uint8_t, size);
    for (uint64_t i = 0; i < size; i++)
      bytes[i] = (uint8_t)(constant->value.limbs[i / 8] >> 8 * (i % 8));
    if (!size)
      conversion_refuse(c, "a pool constant of this kind");
    PUSH(c->arena, c->code->globals,
         {arena_printf(c->arena, "%%const.%u", (unsigned)(constant - c->mir->pool.items)), size,
          constant->align, .constant = true, .defined = true, .bytes = bytes});
  }
}

static uint64_t outgoing_bytes(const Function *mir) {
  uint64_t most = 0;
  EACH (block, mir->blocks)
    EACH (instruction, block->instructions)
      if (starts_with(instruction->opcode, "ADJCALLSTACKDOWN") && instruction->uses.count)
        most = MAX(most, (uint64_t)instruction->uses.items->immediate);
  return most;
}

static uint64_t rounded_up(uint64_t size, uint64_t align) { return (size + align - 1) & -align; }

// Each stack object gets a register that holds its address.
static void lay_out_frame(Conversion *c) {
  const Function *mir = c->mir;
  uint64_t size = outgoing_bytes(mir), align = STACK_ALIGN;
  uint64_t *offsets = NEW(c->arena, uint64_t, mir->stack.count);
  c->first_slot = c->code->registers.count;
  for (uint32_t i = 0; i < mir->stack.count; i++) {
    const StackObject *object = &mir->stack.items[i];
    Operand slot = conversion_virtual(c, conversion_register(c, object->name, c->address_width));
    if (object->variable_sized || object->size > MAX_FRAME || size > MAX_FRAME)
      conversion_refuse(c, "a stack object of such a size");
    if (object->fixed) {
      EMIT(c, "ARGUMENT", slot, number_operand(object->offset));
      continue;
    }
    offsets[i] = rounded_up(size + GAP, object->align);
    size = offsets[i] + object->size;
    align = MAX(align, object->align);
  }
  c->frame = conversion_register(c, "frame", c->address_width);
  if (!c->dialect->stack_pointer) {
    if (mir->stack.count)
      conversion_refuse(c, "stack objects in MIR for this target");
    return;
  }
  Operand frame = conversion_virtual(c, c->frame);
  EMIT(c, "ENTER", frame, number_operand((int64_t)rounded_up(size + GAP, align)),
       number_operand(align > STACK_ALIGN ? (int64_t)align : 0));
  for (uint32_t i = 0; i < mir->stack.count; i++)
    if (!mir->stack.items[i].fixed)
      EMIT(c, "OFFSET", conversion_virtual(c, c->first_slot + i), frame,
           number_operand((int64_t)offsets[i]));
}

static bool names_block(const Instruction *instruction) {
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_BLOCK)
      return !is_phi(instruction);
  return false;
}

// A phi's value travels in a register of its own, which each predecessor sets before it branches.
static Operand carrier_of(Conversion *c, uint32_t *carriers, const Instruction *phi) {
  uint32_t reg = phi->defs.items->index;
  if (!carriers[reg])
    carriers[reg] = conversion_register(c, c->code->registers.items[reg].name,
                                        type_size(c->code->registers.items[reg].type));
  return conversion_virtual(c, carriers[reg]);
}

static void feed_phis(Conversion *c, uint32_t *carriers, uint32_t from) {
  c->is_shown = true;
  EACH (successor, c->mir->blocks.items[from].successors)
    EACH (phi, c->mir->blocks.items[*successor].instructions) {
      if (!is_phi(phi))
        break;
      const Operand *value = NULL;
      for (uint32_t i = 0; i + 1 < phi->uses.count; i += 2)
        if (phi->uses.items[i + 1].kind == OPERAND_BLOCK && phi->uses.items[i + 1].index == from)
          value = &phi->uses.items[i];
      if (!value || phi->defs.count != 1 || phi->defs.items->kind != OPERAND_VIRTUAL || phi->flags)
        conversion_refuse(c, phi->flags ? "a phi with flags" : "a phi without a value for an edge");
      else
        EMIT(c, "MOVE", carrier_of(c, carriers, phi), conversion_operand(c, *value));
    }
}

// Lists the registers that still matter, for mir_forget_dead().
static void mark_live(Conversion *c, Liveness live, uint32_t *carriers, uint32_t block) {
  Operand kept = {OPERAND_MASK};
  for (uint32_t reg = 0; reg <= c->frame || reg < c->mir->registers.count; reg++)
    if (reg >= c->mir->registers.count || !live.home[reg])
      PUSH(c->arena, kept.mask, (int32_t)reg);
  EACH (reg, live.at[block]) {
    if (live.home[*reg] == block && c->definitions[*reg])
      carrier_of(c, carriers, c->definitions[*reg]);
    PUSH(c->arena, kept.mask, (int32_t)(live.home[*reg] == block ? carriers[*reg] : *reg));
  }
  EMIT(c, "LIVE", kept);
}

static void convert_block(Conversion *c, uint32_t *carriers, uint32_t index) {
  const Block *block = &c->mir->blocks.items[index];
  bool has_fed = false, falls = false;
  EACH (instruction, block->instructions) {
    if (!has_fed && names_block(instruction)) {
      feed_phis(c, carriers, index);
      has_fed = true;
    }
    c->instruction = instruction;
    c->is_shown = false;
    if (!is_phi(instruction))
      convert_instruction(c, instruction);
    else if (instruction->defs.count == 1 && instruction->defs.items->kind == OPERAND_VIRTUAL)
      EMIT(c, "MOVE", conversion_operand(c, *instruction->defs.items),
           carrier_of(c, carriers, instruction));
  }
  if (!has_fed)
    feed_phis(c, carriers, index);
  EACH (successor, block->successors)
    falls |= *successor == index + 1;
  c->is_shown = true;
  if (!falls)
    conversion_emit(c, MIR_PREFIX "UNREACHABLE", NULL, 0);
}

static bool has_fact(const Function *function, const char *kind) {
  EACH (fact, function->facts)
    if (!strcmp(fact->kind, kind))
      return true;
  return false;
}

static bool has_volatile(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (access->is_volatile)
          return true;
  return false;
}

// Which access of the IR a memory operand stands for is not followed, only that it has such.
static void check_promises(Conversion *c, const Function *source) {
  static const char *const copied[] = {"!tbaa", "!alias.scope", "!noalias"};
  for (size_t i = 0; i < COUNT_OF(copied); i++)
    if (has_fact(c->mir, copied[i]) && !has_fact(source, copied[i]))
      conversion_refuse(c, arena_printf(c->arena, "only after has %s", copied[i]));
  static const char *const causes[] = {"!invariant.load", "!tbaa.constant", "constant", "noalias"};
  bool may_be_invariant = false;
  for (size_t i = 0; i < COUNT_OF(causes); i++)
    may_be_invariant |= has_fact(source, causes[i]);
  if (has_fact(c->mir, "!invariant.load") && !may_be_invariant)
    conversion_refuse(c, "only after has !invariant.load");
  if (has_volatile(source) && !has_volatile(c->mir))
    conversion_refuse(c, "only before has a volatile access");
}

const Function *code_of_mir(Arena *arena, const Function *mir, const Function *source,
                            const char *triple) {
  const Isa *isa = isa_find(triple);
  Function *code = NEW(arena, Function, 1);
  *code = (Function){mir->name,
                     mir->path,
                     mir->line,
                     .is_assembly = true,
                     .is_mir = true,
                     .legalized = mir->legalized,
                     .has_frame = mir->has_frame,
                     .mode = mir->mode,
                     .properties = mir->properties,
                     .text = mir->text,
                     .malformed = mir->malformed,
                     .unsupported = mir->unsupported};
  Conversion c = {arena, isa ? isa->dialect : NULL, mir, code, .is_shown = true};
  if (!c.dialect)
    conversion_refuse(&c, arena_printf(arena, "IR against MIR for %s", triple ?: "no target"));
  else if (mir->bank_selected && !c.dialect->stack_pointer)
    conversion_refuse(&c, "IR against the MIR of a GPU after bank selection");
  if (!c.dialect || code->unsupported || code->malformed.message || !mir->blocks.count)
    return code;
  c.address_width = c.dialect->narrow && starts_with(triple, c.dialect->narrow) ? 32 : 64;
  check_promises(&c, source);
  take_registers(&c);
  take_pool(&c);
  // The first block has no predecessor, so the prologue can be a part of it.
  code->blocks.items = NEW(arena, Block, mir->blocks.count);
  code->blocks.count = mir->blocks.count;
  c.block = code->blocks.items;
  if (!mir->has_frame)
    lay_out_frame(&c);
  Liveness live = liveness_of(arena, mir);
  uint32_t *carriers = NEW(arena, uint32_t, mir->registers.count), offset = 0;
  for (uint32_t i = 0; i < mir->blocks.count; i++) {
    c.block = &code->blocks.items[i];
    c.block->name = mir->blocks.items[i].name;
    if (i && !mir->past_ssa && mir->registers.count && !mir->has_frame)
      mark_live(&c, live, carriers, i);
    convert_block(&c, carriers, i);
    EACH (successor, mir->blocks.items[i].successors)
      if (!*successor && !mir->has_frame)
        conversion_refuse(&c, "a jump to the first block");
    EACH (instruction, c.block->instructions)
      instruction->offset = offset += instruction->size = 4;
  }
  return code;
}
