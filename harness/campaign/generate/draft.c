// Building drafts, and taking them from functions that were read.
#include "harness/campaign/generate/draft.h"

#include "harness/campaign/generate/literal.h"
#include "model/ops/signature.h"

#include <glib.h>
#include <string.h>

uint32_t draft_new_value(Generator *g, Draft *draft, Type type) {
  PUSH(g->arena, draft->values, type);
  return draft->values.count - 1;
}

Line draft_new_line(Generator *g, Draft *draft, const Form *form) {
  Line line = {.operation = form->operation, .main = form->main, .memory = form->memory};
  EACH (slot, form->results)
    PUSH(g->arena, line.results, draft_new_value(g, draft, slot->type));
  EACH (slot, form->operands)
    PUSH(g->arena, line.uses,
         {slot->literal ? 0 : draft_new_value(g, draft, slot->type), slot->literal});
  return line;
}

void draft_insert(Generator *g, Draft *draft, uint32_t at, Line line) {
  PUSH(g->arena, draft->lines, line);
  Line *lines = draft->lines.items;
  memmove(lines + at + 1, lines + at, (draft->lines.count - 1 - at) * sizeof line);
  lines[at] = line;
}

static Line constant_line(Generator *g, Draft *draft, const char *opcode, Type type) {
  Line line = {.operation = operation_find(opcode, NULL), .main = type, .is_constant = true};
  PUSH(g->arena, line.results, draft_new_value(g, draft, type));
  return line;
}

// An amount or an index is in range, since otherwise there is no result to check.
static Bits choose_constant(Generator *g, Draft *draft, const Line *line, char letter, Type type) {
  if (letter_is_float(letter))
    return constant_random(g, type.bits, true);
  Bits bits = draft->constants.count && one_in(g, 2)
                  ? constant_related(g, type.bits, PICK_ITEM(g, draft->constants))
                  : constant_random(g, type.bits, false);
  char main = main_letter(line->operation);
  uint32_t limit = letter == 'j' && main == 'i'   ? line->main.bits
                   : letter == 'x' && main == 'v' ? line->main.lanes
                                                  : 0;
  // A rotation takes any amount, so a few are left as they are.
  if (limit && !one_in(g, 12))
    bits = bits_from_u64(g->arena, type.bits, bits.limbs[0] % limit);
  PUSH(g->arena, draft->constants, bits);
  return bits;
}

void draft_use_constant(Generator *g, Draft *draft, Line *line, uint32_t operand) {
  Use *use = &line->uses.items[operand];
  if (use->literal || draft->values.items[use->value].pointer)
    return;
  Type type = draft->values.items[use->value];
  char letter = signature_operand(line->operation, operand);
  bool floating = letter_is_float(letter), splat = !one_in(g, 3);
  Line vector = constant_line(g, draft, "G_BUILD_VECTOR", type);
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < type_elements(type); lane++) {
    if (!lane || !splat) {
      Line element =
          constant_line(g, draft, floating ? "G_FCONSTANT" : "G_CONSTANT", with_lanes(type, 0));
      Bits bits = choose_constant(g, draft, line, letter, type);
      PUSH(g->arena, element.uses, {.literal = constant_text(g->arena, bits, floating)});
      draft_insert(g, draft, count++, element);
      use->value = element.results.items[0];
    }
    PUSH(g->arena, vector.uses, {use->value, NULL});
  }
  if (type.lanes) {
    draft_insert(g, draft, count, vector);
    use->value = vector.results.items[0];
  }
}

uint32_t draft_size(const Draft *draft) {
  uint32_t size = 0;
  EACH (line, draft->lines)
    size += !line->is_constant;
  return size;
}

bool draft_tests(const Draft *draft, const Line *line) {
  return !line->is_constant || !draft_size(draft);
}

static bool type_suits(const Platform *platform, Type type) {
  if (!type.bits || type.scalable || type.lanes == 1 || type_size(type) > 1024 || type.lanes > 32)
    return false;
  for (const Type *pointer = platform->pointers; type.pointer && pointer->bits; pointer++)
    if (pointer->address_space == type.address_space && pointer->bits == type.bits)
      return true;
  return !type.pointer;
}

static const Operation *find_operation(const Vocabulary *vocabulary, const char *opcode) {
  EACH (operation, vocabulary->operations)
    if (!strcmp((*operation)->opcode, opcode))
      return *operation;
  return NULL;
}

typedef enum { UNSEEN, INPUT, CONSTANT, COMPUTED } Origin;

typedef struct {
  Generator *g;
  const Function *function;
  Draft draft;
  Origin *origins; // by register, which is also the number of its value
} Import;

static bool take_register(Import *import, Line *line, char letter, const Operand *operand) {
  if (operand->kind != OPERAND_VIRTUAL || operand->subregister || strchr("#o?!CFm", letter))
    return false;
  Type type = import->function->registers.items[operand->index].type;
  type.floating = false;
  if (letter == main_letter(line->operation))
    line->main = type;
  return type_suits(import->g->vocabulary->platform, type);
}

static bool take_results(Import *import, const Instruction *instruction, Line *line) {
  EACH (def, instruction->defs) {
    char letter = signature_result(line->operation, line->results.count);
    if (!take_register(import, line, letter, def) || import->origins[def->index] != UNSEEN)
      return false;
    const char *name = import->function->registers.items[def->index].name;
    if (g_str_has_prefix(name, "%io") || g_str_has_prefix(name, "%arg"))
      return false;
    PUSH(import->g->arena, line->results, def->index);
  }
  return !signature_result(line->operation, line->results.count) ||
         (line->results.count > 1 && line->operation->signature[0] == 'h');
}

static bool take_uses(Import *import, const Instruction *instruction, Line *line) {
  Arena *arena = import->g->arena;
  line->is_constant = !strcmp(instruction->opcode, "G_BUILD_VECTOR");
  EACH (use, instruction->uses) {
    char letter = signature_operand(line->operation, line->uses.count);
    const char *literal = letter ? literal_text(arena, letter, use) : NULL;
    if (!literal && !take_register(import, line, letter, use))
      return false;
    line->is_constant = use->kind == OPERAND_CONSTANT ||
                        (line->is_constant && import->origins[use->index] == CONSTANT);
    if (letter == 'C' && literal)
      PUSH(arena, import->draft.constants, use->bits);
    PUSH(arena, line->uses, {literal ? 0 : use->index, literal});
  }
  return line->uses.count >= strlen(strchr(line->operation->signature, '=') + 1);
}

static void import_instruction(Import *import, const Instruction *instruction) {
  Generator *g = import->g;
  Line line = {.operation = find_operation(g->vocabulary, instruction->opcode)};
  if (!line.operation || !take_results(import, instruction, &line) ||
      !take_uses(import, instruction, &line) || !form_admits(line.operation, line.main))
    return;
  if (strchr(line.operation->signature, '@')) {
    if (instruction->memory.count != 1 || !instruction->memory.items[0].type.bits)
      return;
    line.memory = instruction->memory.items[0];
  }
  line.flags = instruction->flags & line.operation->flags & g->vocabulary->flags;
  EACH (use, line.uses)
    if (!use->literal && import->origins[use->value] == UNSEEN)
      import->origins[use->value] = INPUT;
  EACH (result, line.results)
    import->origins[*result] = line.is_constant ? CONSTANT : COMPUTED;
  PUSH(g->arena, import->draft.lines, line);
}

Draft draft_import_lines(Generator *g, const Function *function, uint32_t most) {
  Import import = {g, function, .origins = NEW(g->arena, Origin, function->registers.count)};
  if (function->malformed.message || function->unsupported)
    return import.draft;
  EACH (reg, function->registers) {
    Type type = reg->type;
    type.floating = false;
    draft_new_value(g, &import.draft, type);
  }
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (draft_size(&import.draft) < most)
        import_instruction(&import, instruction);
  return import.draft;
}

Draft draft_import(Generator *g, const Function *function) {
  return draft_import_lines(g, function, DRAFT_MOST_LINES);
}
