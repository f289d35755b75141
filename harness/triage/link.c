// Finds one function's expansion inside another's, as a tree of instructions.
#include "harness/triage/cause.h"
#include "harness/triage/opcodes.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

// Fewer instructions than this could be alike by chance.
enum { LEAST_SIZE = 4, MOST_STEPS = 10000 };

typedef struct {
  const Function *outer, *inner;
  unsigned size, steps;
} Search;

// Looks through copies. NULL for an input.
static const Instruction *definition_of(const Function *function, const Operand *value) {
  EACH (block, function->blocks)
    for (uint32_t i = block->instructions.count; i-- && value->kind == OPERAND_VIRTUAL;) {
      assert(block->instructions.items);
      const Instruction *instruction = &block->instructions.items[i];
      bool defines = false;
      EACH (result, instruction->defs)
        defines |= result->kind == OPERAND_VIRTUAL && result->index == value->index;
      if (defines && (strcmp(instruction->opcode, "COPY") != 0 || instruction->uses.count != 1))
        return instruction;
      if (defines)
        value = &instruction->uses.items[0];
    }
  return NULL;
}

static bool same_tree(Search *search, const Instruction *outer, const Instruction *inner);

static bool same_operand(Search *search, const Operand *outer, const Operand *inner) {
  if (outer->kind != inner->kind)
    return false;
  if (inner->kind != OPERAND_VIRTUAL)
    return outer->immediate == inner->immediate && !g_strcmp0(outer->text, inner->text) &&
           (inner->kind != OPERAND_CONSTANT || bits_equal(outer->bits, inner->bits));
  if (!type_equal(search->outer->registers.items[outer->index].type,
                  search->inner->registers.items[inner->index].type))
    return false;
  const Instruction *pattern = definition_of(search->inner, inner);
  return !pattern || same_tree(search, definition_of(search->outer, outer), pattern);
}

static bool same_tree(Search *search, const Instruction *outer, const Instruction *inner) {
  if (!outer || search->steps++ > MOST_STEPS || strcmp(outer->opcode, inner->opcode) != 0 ||
      outer->uses.count != inner->uses.count || inner->flags & ~outer->flags)
    return false;
  search->size += !only_moves_bits(inner->opcode) && !strstr(inner->opcode, "CONSTANT");
  for (uint32_t i = 0; i < inner->uses.count; i++)
    if (!same_operand(search, &outer->uses.items[i], &inner->uses.items[i]))
      return false;
  return true;
}

// What computes the function's one output.
static const Instruction *root_of(const Function *function) {
  const Instruction *root = NULL;
  unsigned outputs = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (instruction->defs.count == 1 && instruction->defs.items[0].kind == OPERAND_PHYSICAL &&
          instruction->uses.count == 1) {
        root = definition_of(function, &instruction->uses.items[0]);
        outputs++;
      }
  return outputs == 1 ? root : NULL;
}

bool goes_through(const Case *outer, const Case *inner) {
  // What follows a wrong value may make poison of it, but makes little of the sign of a zero.
  bool kinds_fit =
      !g_strcmp0(outer->result.kind, inner->result.kind) || !g_strcmp0(inner->result.kind, "value");
  kinds_fit &= case_harm(inner) != HARM_ZERO_SIGN || case_harm(outer) == HARM_ZERO_SIGN;
  if (outer->result.verdict != VERDICT_REFUTED || inner->result.verdict != VERDICT_REFUTED ||
      !kinds_fit || !outer->after || !inner->after)
    return false;
  const Instruction *root = root_of(inner->after);
  EACH (block, outer->after->blocks)
    EACH (instruction, block->instructions) {
      Search search = {.outer = outer->after, .inner = inner->after};
      if (root && same_tree(&search, instruction, root) && search.size >= LEAST_SIZE)
        return true;
    }
  return false;
}
