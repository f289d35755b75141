// Notes the atomics of the IR, for which the code's accesses will stand.
#include "model/isa/atomics.h"
#include "model/ops/load_store.h"
#include "model/state/ledger.h"
#include "smt/code/pairing.h"

static Term operand_bits(Pairing *pairing, const Instruction *instruction, uint32_t index) {
  Value value = execution_read(pairing->e, &instruction->uses.items[index], 0, NO_REGISTER);
  return as_code_sees(pairing->g, value_whole(pairing->g, value).bits);
}

static bool has_plain_accesses(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (!access->ordering)
          return true;
  return false;
}

static bool tries_once(const Pairing *pairing) {
  const Processor *p = pairing->run.p;
  const Shape *shape = pairing->run.shape;
  EACH (block, p->function->blocks)
    EACH (instruction, block->instructions) {
      const Row *row = row_find(p->isa, instruction->opcode, &(Match){0});
      if (row && row->may_fail)
        return !memchr(shape->is_header, true, shape->graph.blocks.count);
    }
  return false;
}

// A weak compare-exchange may fail for no reason, and here does so when the code's one attempt
// does. It is then run with an expected value that it does not find.
static void execute_weak(Pairing *pairing, AtomicSite *site) {
  Graph *g = pairing->g;
  const Operand *uses = site->instruction->uses.items;
  Value pointer = source_values(pairing, uses, 1)[0];
  Value *expected = &pairing->e->slots[uses[1].index].latest, kept = *expected;
  Element old = value_whole(g, atomic_read(pairing->before, pointer, site->access, &(Address){0}));
  site->luck = t_not(g, term_apply(g, "attempt.fails", false, 1, site->position));
  Element wanted = value_whole(g, kept);
  wanted.bits = t_ite(g, site->luck, wanted.bits, t_not(g, old.bits));
  *expected = value_cast(g, value_scalar(g, wanted), kept.type);
  execute_instruction(pairing->e, site->instruction);
  *expected = kept;
}

bool run_atomic(Pairing *pairing, const Instruction *instruction) {
  Machine *m = pairing->before;
  Processor *p = pairing->run.p;
  Graph *g = pairing->g;
  const MemoryOperand *access = instruction->memory.count ? instruction->memory.items : NULL;
  bool is_fence = !strcmp(instruction->opcode, "G_FENCE");
  if (!p->mapping.widest || !(is_fence || (access && access->ordering)))
    return false;
  if (is_fence && !fence_needs(p, instruction)) {
    if (has_plain_accesses(m->function))
      machine_fail(m, "plain accesses beside a fence that takes no instruction");
    return true;
  }
  AtomicSite site = {SITE_FENCE, instruction, access, as_code_sees(g, m->path),
                     .position = m->positions[STREAM_EFFECTS]};
  if (access && access->failure_ordering && tries_once(pairing) && take_fact(m, SLOT_WHOLE, "weak"))
    execute_weak(pairing, &site);
  else
    execute_instruction(pairing->e, instruction);
  if (access && !m->failure) {
    const Value *results = m->trace.items[m->trace.count - 1].results;
    site.kind = !access->store ? SITE_LOAD : !access->load ? SITE_STORE : SITE_UPDATE;
    site.address = operand_bits(pairing, instruction, site.kind == SITE_STORE);
    Term old = access->load ? value_whole(g, results[0]).bits : 0;
    site.old = old ? as_code_sees(g, old) : 0;
    site.is_guess = site.old != old;
    site.writes = t_bool(g, access->store);
    if (access->failure_ordering) {
      site.kind = SITE_SWAP_IF;
      site.expected = operand_bits(pairing, instruction, 1);
      site.writes = t_and(g, site.luck ? site.luck : site.writes, t_eq(g, site.old, site.expected));
    }
  }
  PUSH(m->arena, p->atomics.sites, site);
  return true;
}
