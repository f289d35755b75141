// The instructions of FEAT_MOPS, which copy and fill memory. Each operation is a prologue, a main
// instruction and an epilogue. How they share the work is up to the processor, so only the three in
// a row have a meaning, which the last one gives.
#include "model/isa/aarch64/aarch64.h"
#include "model/isa/copy.h"

static bool is_stage(const Act *a, const Instruction *other, uint32_t stage) {
  const Instruction *own = a->instruction;
  size_t length = a->match.length[0];
  if (strncmp(other->opcode, own->opcode, length) != 0 || other->opcode[length] != "PME"[stage] ||
      other->opcode[length + 1])
    return false;
  for (uint32_t i = 0; i < own->uses.count; i++)
    if (strcmp(other->uses.items[i].text, own->uses.items[i].text) != 0)
      return false;
  return true;
}

// With no label among them.
static bool is_in_order(const Act *a) {
  EACH (block, a->p->function->blocks)
    for (uint32_t first = 0; first + 3 <= block->instructions.count; first++) {
      const Instruction *three = block->instructions.items + first;
      if (three + chosen(a, 1) == a->instruction)
        return is_stage(a, three, 0) && is_stage(a, three + 1, 1) && is_stage(a, three + 2, 2);
    }
  return false;
}

static Value pointer_at(Act *a, uint32_t index) {
  return value_cast(a->g, value_of(a->g, get(a, index)), (Type){64, .pointer = true});
}

static void stage(Act *a) {
  static const Bulk kinds[] = {BULK_COPY, BULK_MOVE, BULK_FILL};
  bool fills = matched(a, 0, "SET");
  if (!is_in_order(a))
    act_refuse(a, "no stage on one side of it");
  if (a->m->failure || !matched(a, 1, "E"))
    return;
  processor_copy(a->p,
                 &(BulkCopy){kinds[chosen(a, 0)], pointer_at(a, 0),
                             fills ? value_of(a->g, t_zext(a->g, get(a, 4), 8)) : pointer_at(a, 1),
                             element_of(a->g, get(a, fills ? 1 : 2)), 1});
  for (uint32_t i = 0; i < (fills ? 2 : 3); i++)
    put(a, i, machine_choice(a->m, 64));
  arm_set_flags(a, arm_flags_of_bits(a->g, machine_choice(a->m, 4)));
}

static const Row rows[] = {{ROW("{CPYF,CPY,SET}{P,M,E}", stage, 0)}};

const RowFamily a64_bulk_rows = {"Arm Architecture Reference Manual, C3.2: memory copy and set",
                                 rows, COUNT_OF(rows)};
