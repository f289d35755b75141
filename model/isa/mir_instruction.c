// Converts one instruction of MIR. A virtual register is spelled %12, and some bits of it
// %12@LOW:WIDTH, with a final z if a write to them clears the rest.
#include "model/isa/mir.h"

#include <ctype.h>
#include <stdlib.h>

Operand conversion_virtual(Conversion *c, uint32_t reg) {
  return physical_operand(arena_printf(c->arena, "%%%u", reg));
}

static uint32_t width_of(const Conversion *c, uint32_t reg) {
  return type_size(c->code->registers.items[reg].type);
}

static const Subregister *subregister_named(const Conversion *c, const char *name) {
  const Subregister *part = c->dialect->subregisters;
  while (part->name && strcmp(part->name, name) != 0)
    part++;
  return part;
}

static Operand part_of(Conversion *c, uint32_t reg, const char *name) {
  const Subregister *part = subregister_named(c, name);
  uint32_t member = c->members[reg] ? width_of(c, reg) / c->members[reg] : 0;
  uint32_t width = part->width ? part->width : member;
  uint32_t low = part->width ? part->low : part->low * member;
  if (!part->name || !width || low + width > width_of(c, reg))
    conversion_refuse(c, arena_printf(c->arena, "subregister %s", name));
  bool clears =
      part->clears && !has_word("COPY INSERT_SUBREG SUBREG_TO_REG", c->instruction->opcode);
  return physical_operand(
      arena_printf(c->arena, "%%%u@%u:%u%s", reg, low, width, clears ? "z" : ""));
}

static Operand whole_of(Conversion *c, uint32_t reg) {
  const char *name = NULL;
  for (uint32_t i = 0; i < c->members[reg]; i++) {
    uint32_t width = width_of(c, reg) / c->members[reg];
    name = arena_printf(c->arena, "%s%s%%%u@%u:%u", i ? name : "", i ? "_" : "", reg, i * width,
                        width);
  }
  return name ? physical_operand(name) : conversion_virtual(c, reg);
}

static const char *relocation_of(Conversion *c, const char *flags) {
  for (const FlagName *known = c->dialect->flags; flags && known->flags; known++)
    if (!strcmp(known->flags, flags))
      return known->relocation;
  return flags;
}

Operand conversion_operand(Conversion *c, Operand operand) {
  switch (operand.kind) {
  case OPERAND_VIRTUAL:
    if (!width_of(c, operand.index))
      conversion_refuse(c, arena_printf(c->arena, "the register class %s",
                                        c->code->registers.items[operand.index].bank));
    return operand.subregister ? part_of(c, operand.index, operand.subregister)
                               : whole_of(c, operand.index);
  case OPERAND_STACK:
    if (c->mir->has_frame)
      conversion_refuse(c, "a stack object as an operand after the prologue is made");
    return conversion_virtual(c, c->first_slot + operand.index);
  case OPERAND_POOL:
    operand.text = arena_printf(c->arena, "%%const.%u", operand.index);
    operand.kind = OPERAND_GLOBAL;
    break;
  case OPERAND_SYMBOL: operand.kind = OPERAND_GLOBAL; break;
  default: break;
  }
  operand.target_flags = relocation_of(c, operand.target_flags);
  return operand;
}

Instruction *conversion_emit(Conversion *c, const char *opcode, const Operand *operands,
                             uint32_t count) {
  Operand *copy = count ? arena_copy(c->arena, operands, count * sizeof *operands) : NULL;
  PUSH(c->arena, c->block->instructions,
       {opcode, .uses = {copy, count, count}, .line = c->instruction ? c->instruction->line : 0,
        .text = c->is_shown || !c->instruction ? NULL : c->instruction->text});
  return &c->block->instructions.items[c->block->instructions.count - 1];
}

static void clobber(Conversion *c, const char *name) {
  const Operands lists[] = {c->instruction->uses, c->instruction->implicit_uses};
  Operands all = {0};
  PUSH(c->arena, all, physical_operand(name));
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (used, lists[i])
      if (used->kind == OPERAND_PHYSICAL && !used->undef)
        PUSH(c->arena, all, *used);
  conversion_emit(c, MIR_PREFIX "FORGET", all.items, all.count)->text = NULL;
}

// Until registers are allocated, a physical one is dead unless the call or return names it.
static void before_transfer(Conversion *c, bool leaves) {
  EACH (name, c->written)
    clobber(c, *name);
  if (leaves && !c->mir->has_frame)
    EMIT(c, "LEAVE", conversion_virtual(c, c->frame))->text = NULL;
}

static const char *opcode_in(Conversion *c, const char *word, size_t length, const Match *match) {
  const char *opcode = "";
  for (const char *end = word + length; word < end; word++) {
    uint32_t part = *word == '\\' ? (uint32_t)(*++word - '0') : MAX_PATTERN_PARTS;
    opcode = part < MAX_PATTERN_PARTS
                 ? arena_printf(c->arena, "%s%.*s", opcode, match->length[part], match->text[part])
                 : arena_printf(c->arena, "%s%c", opcode, *word);
  }
  return opcode;
}

// Emits the first instruction of an expansion, and returns the rest.
static const char *expand_one(Conversion *c, const char *text, const Match *match, Operands all) {
  const char *opcode = opcode_in(c, text, strcspn(text, " ;"), match);
  Operands operands = {0};
  uint32_t next = 0;
  for (text += strcspn(text, " ;"); *text == ' '; text += strcspn(text, " ;")) {
    text++;
    if (*text == '#')
      PUSH(c->arena, operands, number_operand(strtoll(text + 1, NULL, 0)));
    else if (*text == '$')
      PUSH(c->arena, operands,
           physical_operand(arena_strndup(c->arena, text, strcspn(text, " ;"))));
    else if (all.items && isdigit((unsigned char)*text) &&
             (next = (uint32_t)(*text - '0') + 1) <= all.count)
      PUSH(c->arena, operands, all.items[next - 1]);
    else if (*text != '.')
      conversion_refuse(c,
                        arena_printf(c->arena, "%s with too few operands", c->instruction->opcode));
    while (*text == '.' && next < all.count)
      PUSH(c->arena, operands, all.items[next++]);
  }
  bool is_call = !strcmp(opcode, MIR_PREFIX "CALL");
  if (is_call || has_word("MIR.TAIL MIR.RETURN MIR.END", opcode))
    before_transfer(c, !is_call);
  c->is_shown = *text;
  if (strcmp(opcode, MIR_PREFIX "REFUSE") != 0)
    conversion_emit(c, opcode, operands.items, operands.count);
  else if (operands.count && operands.items->immediate)
    conversion_refuse(c, arena_printf(c->arena, "%s with this operand", c->instruction->opcode));
  return text + strspn(text, "; ");
}

static const Pseudo common[] = {{"COPY", "MIR.MOVE 0 1"},
                                {"IMPLICIT_DEF", "MIR.UNDEF 0"},
                                {"G_BR", "MIR.JUMP 0"},
                                {"G_{GLOBAL_VALUE,FRAME_INDEX,CONSTANT_POOL}", "MIR.MOVE 0 1"},
                                {"G_JUMP_TABLE", "MIR.UNDEF 0"},
                                {"G_BRJT", "MIR.SWITCH 2 ..."},
                                {"G_BRCOND", "MIR.BRANCH 0 1"},
                                {"G_{TRAP,DEBUGTRAP,UBSANTRAP}", "MIR.TRAP.G_\\0 ..."},
                                {"ADJCALLSTACKUP*", "MIR.PUSH 1"},
                                {"{ADJCALLSTACKDOWN,LIFETIME_,FAKE_USE,MEMBARRIER}*", "MIR.NOP"},
                                {NULL}};

static bool expand(Conversion *c, const Pseudo *pseudo, Operands all) {
  Match match = {0};
  while (pseudo->pattern && !pattern_matches(pseudo->pattern, c->instruction->opcode, &match))
    pseudo++;
  for (const char *text = pseudo->expansion; text && *text;)
    text = expand_one(c, text, &match, all);
  return pseudo->pattern;
}

static const char *index_name(Conversion *c, const Operand *operand) {
  if (operand->kind == OPERAND_OTHER && starts_with(operand->text, "%subreg."))
    return operand->text + strlen("%subreg.");
  conversion_refuse(c, "a subregister that is given by its number");
  return "";
}

// An instruction of the target clears the rest of the register that it writes, but a copy may
// become no instruction at all.
static bool clears_rest(const Conversion *c, const Operand *value) {
  for (int depth = 0;
       depth < 8 && !c->mir->past_ssa && value->kind == OPERAND_VIRTUAL && !value->subregister;
       depth++) {
    const Instruction *definition = c->definitions[value->index];
    if (!definition || strcmp(definition->opcode, "COPY") != 0)
      return definition && !has_word("IMPLICIT_DEF EXTRACT_SUBREG", definition->opcode);
    value = definition->uses.items;
  }
  return false;
}

static bool convert_subregisters(Conversion *c, const Instruction *instruction, Operands all) {
  const char *opcode = instruction->opcode;
  const Operand *uses = instruction->uses.items;
  uint32_t count = instruction->uses.count;
  bool is_sequence = !strcmp(opcode, "REG_SEQUENCE"), inserts = !strcmp(opcode, "INSERT_SUBREG");
  if ((!is_sequence && !inserts && strcmp(opcode, "SUBREG_TO_REG") != 0) || count < 2 ||
      instruction->defs.count != 1 || instruction->defs.items->kind != OPERAND_VIRTUAL)
    return false;
  uint32_t reg = instruction->defs.items->index, first = is_sequence ? 0 : count - 2;
  bool clears = !is_sequence && subregister_named(c, index_name(c, &uses[first + 1]))->clears &&
                clears_rest(c, &uses[first]);
  const Instruction *rest = uses->kind == OPERAND_VIRTUAL ? c->definitions[uses->index] : NULL;
  if (inserts && clears && rest && !strcmp(rest->opcode, "IMPLICIT_DEF"))
    EMIT(c, "LOOSE", all.items[0]);
  else if (inserts)
    EMIT(c, "MOVE", all.items[0], all.items[1]);
  else if (clears)
    EMIT(c, "MOVE", all.items[0], number_operand(0));
  else
    EMIT(c, "UNDEF", all.items[0]);
  c->block->instructions.items[c->block->instructions.count - 1].text = NULL;
  for (uint32_t i = first; i + 1 < count; i += 2)
    EMIT(c, "MOVE", part_of(c, reg, index_name(c, &uses[i + 1])), all.items[i + 1]);
  return true;
}

static bool is_generic(const char *opcode) {
  return starts_with(opcode, "G_") || starts_with(opcode, "llvm.");
}

static bool copies_generic(const Conversion *c, const Instruction *copy) {
  const Operand *to = copy->defs.items, *from = copy->uses.items;
  return !strcmp(copy->opcode, "COPY") && to && from && to->kind == OPERAND_VIRTUAL &&
         from->kind == OPERAND_VIRTUAL && !from->subregister &&
         c->mir->registers.items[to->index].type.bits &&
         type_equal(c->mir->registers.items[to->index].type,
                    c->mir->registers.items[from->index].type);
}

void convert_instruction(Conversion *c, const Instruction *instruction) {
  Operands all = {0};
  EACH (defined, instruction->defs)
    PUSH(c->arena, all, conversion_operand(c, *defined));
  EACH (used, instruction->uses) {
    PUSH(c->arena, all, conversion_operand(c, *used));
    if (used->kind == OPERAND_PHYSICAL && used->subregister)
      conversion_refuse(c, "a subregister of a physical register");
  }
  // KILL only says that the other bits of a physical register do not matter.
  bool kills = !strcmp(instruction->opcode, "KILL") && instruction->defs.count &&
               instruction->defs.items->kind == OPERAND_PHYSICAL;
  if (kills || convert_subregisters(c, instruction, all))
    return;
  if (!copies_generic(c, instruction) &&
      (expand(c, c->dialect->pseudos, all) || expand(c, common, all)))
    return;
  if (!is_generic(instruction->opcode) && !copies_generic(c, instruction)) {
    conversion_emit(c, instruction->opcode, all.items, all.count);
    return;
  }
  Instruction generic = *instruction;
  generic.opcode = arena_printf(c->arena, MIR_PREFIX "%s", instruction->opcode);
  generic.facts = (FactRange){0};
  PUSH(c->arena, c->block->instructions, generic);
}
