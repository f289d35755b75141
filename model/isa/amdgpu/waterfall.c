// Waterfall loops, by induction. Each trip reads some registers of the first lane that is left,
// runs the body for the lanes that hold the same, and removes those. That lane is among them, so
// the loop ends, and each lane runs the body once. The other trips leave its registers alone. So
// the loop is run as the one trip that serves the observed lane, with any values in the scalars
// that a trip writes.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/term/facts.h"

struct Waterfall {
  const Instruction *first, *narrowing, *removal, *branch;
  Term all, left, serving; // exec before the loop, before this trip, and in the body
  Terms scalars, values;   // what was read from the first lane, and what the observed one has there
  bool varies[V0];         // the scalars that a trip may write
  Term before[V0];
};

static bool is_filler(const Instruction *instruction) {
  return starts_with_any(instruction->opcode, "s_wait s_nop s_delay_alu");
}

// The loop that starts this block, with no branch in it but the last. Returns false if there is
// none.
static bool find_loop(const Function *code, const Block *block, struct Waterfall *loop) {
  const Instruction *at = block->instructions.items, *end = at + block->instructions.count;
  bool reads_lane = false;
  loop->first = at;
  for (; at < end && (is_filler(at) ||
                      starts_with_any(at->opcode, "v_readfirstlane v_cmp_eq_u s_and_b s_mov_b"));
       at++)
    reads_lane |= starts_with(at->opcode, "v_read");
  if (!reads_lane || at == end || !starts_with_any(at->opcode, "s_and_saveexec v_cmpx_eq_u"))
    return false;
  loop->narrowing = loop->removal = at;
  for (at++; at < end &&
             !starts_with_any(at->opcode, "s_cbranch s_branch s_setpc s_swappc s_endpgm s_trap") &&
             !strstr(at->opcode, "lane") && !strstr(at->text, "_dpp");
       at++)
    loop->removal = is_filler(at) ? loop->removal : at;
  loop->branch = at;
  return at < end && !strcmp(at->opcode, "s_cbranch_execnz") &&
         starts_with(loop->removal->opcode, "s_xor_b") && at->uses.items[0].kind == OPERAND_BLOCK &&
         &code->blocks.items[at->uses.items[0].index] == block;
}

uint32_t amdgpu_transfer(const Function *code, const Instruction *instruction, const Row *row) {
  struct Waterfall loop;
  const Operand *label = instruction->uses.items;
  bool closes = !strcmp(instruction->opcode, "s_cbranch_execnz") && label->kind == OPERAND_BLOCK &&
                find_loop(code, &code->blocks.items[label->index], &loop) &&
                loop.branch->offset == instruction->offset;
  return closes ? 0 : row->transfer;
}

static void forget_scalars(Processor *p, struct Waterfall *loop) {
  for (uint32_t unit = 0; unit < V0; unit++) {
    if (loop->varies[unit])
      processor_clobber(p, unit_field(p, unit));
    loop->before[unit] = p->state.units[unit];
  }
}

static void begin_loop(Processor *p, struct Waterfall *loop) {
  loop->varies[SCC] = true;
  for (const Instruction *at = loop->first; at < loop->removal; at++) {
    const Syntax *syntax = syntax_at(p, at);
    EACH (word, syntax->words)
      for (uint32_t i = 0;
           word->kind == A_REGISTER && word->field.unit <= M0 && i < units_in(word->field); i++)
        loop->varies[word->field.unit + i] |=
            word == syntax->words.items || word->field.unit == VCC;
    loop->varies[M0] |= starts_with(at->opcode, "s_set_gpr_idx");
  }
  forget_scalars(p, loop);
  loop->all = processor_read(p, exec_field(p));
  loop->left = t_and(p->g, loop->all, lanes_around(p->m));
  processor_write(p, exec_field(p), loop->left);
}

void waterfall_begin(Processor *p, const Instruction *instruction) {
  struct Waterfall loop = {0};
  if (chip_of(p)->waterfall ||
      !starts_with_any(instruction->opcode, "v_readfirstlane s_wait s_nop s_delay_alu s_mov_b"))
    return;
  EACH (block, p->function->blocks)
    if (block->instructions.count && block->instructions.items[0].offset == instruction->offset &&
        find_loop(p->function, block, &loop))
      begin_loop(p, chip_of(p)->waterfall = arena_copy(p->g->arena, &loop, sizeof loop));
}

Term waterfall_read(Act *a, Term value) {
  struct Waterfall *loop = chip(a)->waterfall;
  PUSH(a->g->arena, loop->scalars, machine_choice(a->m, 32));
  PUSH(a->g->arena, loop->values, value);
  return loop->scalars.items[loop->scalars.count - 1];
}

// A scalar that the test does not compare is that of some other lane which passes it.
static void serve_observed_lane(Act *a, struct Waterfall *loop) {
  Processor *p = a->p;
  Graph *g = a->g;
  uint32_t count = loop->scalars.count;
  Term served = flag_of(a, get_field(a, exec_field(p))), served_if_first = served;
  Term *known = NEW(g->arena, Term, count), leader = 0, is_real = t_bool(g, true);
  term_substitute(g, &served_if_first, 1, loop->scalars.items, loop->values.items, count);
  if (!term_is_ones(g, served_if_first) ||
      !term_is_zero(
          g, t_and(g, lanes_bit(a->m, LIVE, get_field(a, exec_field(p))), t_not(g, is_active(a)))))
    machine_fail(a->m, "a waterfall loop that may not serve its first lane");
  for (uint32_t i = 0; i < count; i++) {
    known[i] = loop->values.items[i];
    if (truth_given(g, served, true, t_eq(g, loop->scalars.items[i], known[i])) == TRUTH_TRUE)
      continue;
    leader = leader ? leader : machine_choice(a->m, term_width(g, a->m->lanes->lane[LIVE]));
    known[i] = lanes_value_at(a->m, known[i], leader);
  }
  for (uint32_t i = 0; leader && i < count; i++)
    is_real =
        t_and(g, is_real, t_eq(g, known[i], lanes_value_at(a->m, loop->values.items[i], leader)));
  if (leader)
    machine_doubt(a->m,
                  t_not(g, t_and(g, is_real, t_eq(g, leader, lanes_first(a->m, is_active(a))))),
                  "which lane leads a trip of a waterfall loop");
  for (uint32_t unit = 0; unit < V0; unit++)
    for (uint32_t i = 0; i < count; i++)
      p->state.units[unit] =
          p->state.units[unit] == loop->scalars.items[i] ? known[i] : p->state.units[unit];
  loop->serving = t_and(g, loop->left, lanes_around(a->m));
  processor_write(p, exec_field(p), loop->serving);
}

static void end_loop(Processor *p, struct Waterfall *loop) {
  for (uint32_t unit = 0; unit < V0; unit++)
    if (!loop->varies[unit] && unit / 2 != EXEC / 2 && p->state.units[unit] != loop->before[unit] &&
        loop->before[unit] != CLOBBERED)
      machine_fail(p->m, "a waterfall loop that changes %s", p->units.items[unit].name);
  forget_scalars(p, loop);
  processor_write(p, exec_field(p), t_zero(p->g, chip_of(p)->wave));
  chip_of(p)->waterfall = NULL;
}

void waterfall_continue(Act *a) {
  Processor *p = a->p;
  struct Waterfall *loop = chip(a)->waterfall;
  uint32_t offset = a->instruction->offset;
  if (offset == loop->narrowing->offset) {
    serve_observed_lane(a, loop);
    return;
  }
  Term expected = offset < loop->narrowing->offset ? loop->left
                  : offset < loop->removal->offset ? loop->serving
                                                   : t_xor(a->g, loop->serving, loop->left);
  if (get_field(a, exec_field(p)) != expected)
    machine_fail(a->m, "a waterfall loop that changes exec in another way");
  if (offset == loop->branch->offset)
    end_loop(p, loop);
}
