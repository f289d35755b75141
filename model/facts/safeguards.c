// What only holds later passes back. `after` computes the same without it, until they run.
#include "model/exec/flow.h"
#include "model/facts/promises.h"
#include "model/program/facts.h"

#include <stdlib.h>

// How many copies and fills may become calls of the library.
static uint32_t bulk_calls(const Function *function, uint32_t *inlined) {
  uint32_t count = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (starts_with(instruction->opcode, "G_MEM")) {
        bool is_inline = strstr(instruction->opcode, "INLINE") ||
                         instruction_fact(function, instruction, SLOT_WHOLE, "inline");
        ++*(is_inline ? inlined : &count);
      }
  return count;
}

static bool loses_inline(const Function *before, const Function *after) {
  uint32_t old = 0, new = 0;
  return bulk_calls(after, &new) > bulk_calls(before, &old) && new < old;
}

static uint32_t count_facts(const Function *function, const char *kind) {
  uint32_t count = 0;
  EACH (fact, function->facts)
    count += !strcmp(fact->kind, kind);
  return count;
}

// Without its declaration, a scope holds across all trips of a loop, and not just within one.
static bool widens_scope(Arena *arena, const Function *before, const Function *after) {
  return count_facts(after, "scope-declaration") < count_facts(before, "scope-declaration") &&
         count_facts(after, "!alias.scope") && count_facts(after, "!noalias") &&
         flow_of(arena, after).loops.count;
}

// Such an atomic takes a lock, which the others on the same bytes do not.
static bool has_unaligned_atomic(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (access->ordering && 8 * access->align < type_size(access->type))
          return true;
  return false;
}

// Of machineFunctionInfo, what says where a function finds things. llc prints the defaults that
// its input leaves out, so only what both sides state is compared.
static const char *changed_setting(const Function *before, const Function *after) {
  static const char fixed[] = "isEntryFunction isChainFunction scratchRSrcReg frameOffsetReg "
                              "stackPtrOffsetReg hasRedZone";
  EACH (old, before->properties) {
    bool may_grow = !strcmp(old->key, "ldsSize");
    const char *new =
        may_grow || has_word(fixed, old->key) || starts_with(old->key, "argumentInfo.")
            ? function_property(after, old->key)
            : NULL;
    if (!new || !strcmp(new, old->value))
      continue;
    uint64_t was = strtoull(old->value, NULL, 0), is = strtoull(new, NULL, 0);
    if (may_grow ? is < was : !was || is != was)
      return old->key;
  }
  return NULL;
}

const char *safeguard_lost(const Machine *before, const Machine *after) {
  const Function *old = before->function, *new = after->function;
  const char *setting = old->is_ir ? NULL : changed_setting(old, new);
  if (setting)
    return arena_printf(after->arena, "another %s in machineFunctionInfo", setting);
  if (loses_inline(old, new))
    return "a copy or fill that need no longer be inline";
  if (widens_scope(after->arena, old, new))
    return "an alias scope that loses its declaration in a loop";
  if (has_unaligned_atomic(new) && !has_unaligned_atomic(old))
    return "an atomic that is no longer aligned";
  return NULL;
}
