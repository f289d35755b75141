// Runs the blocks of the IR, one strand at a time.
#include "model/code/inlined.h"
#include "smt/code/pairing.h"

enum { MAX_STEPS = 1 << 20, MAX_GROUPS = 8, SHORT_BLOCK = 8 };

static bool is_opcode(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

// A proof may give each use of `undef` the value that suits it, and then keeps to that value.
static void renew_undef(Pairing *pairing, const Operand *used) {
  if (used->kind != OPERAND_VIRTUAL || !pairing->is_undef[used->index])
    return;
  RegisterSlot *slot = &pairing->e->slots[used->index];
  Term choice = machine_choice(pairing->before, value_width(pairing->g, slot->latest));
  slot->latest = value_cast(pairing->g, value_of(pairing->g, choice), slot->latest.type);
}

Value *source_values(Pairing *pairing, const Operand *operands, uint32_t count) {
  Value *values = NEW(pairing->g->arena, Value, count);
  for (uint32_t i = 0; i < count; i++) {
    renew_undef(pairing, &operands[i]);
    values[i] = execution_read(pairing->e, &operands[i], 0, NO_REGISTER);
    if (!values[i].count)
      machine_fail(pairing->before, "an argument or result that is not a value");
  }
  return values;
}

// The code nearly always has the bits that the operation would give without its poison.
static void choose_frozen_bits(Pairing *pairing, const Instruction *freeze) {
  Graph *g = pairing->g;
  Value operand = source_values(pairing, freeze->uses.items, 1)[0];
  Value *frozen = &pairing->e->slots[freeze->defs.items[0].index].latest;
  if (operand.count != frozen->count)
    return;
  frozen->at = arena_copy(g->arena, frozen->at, frozen->count * sizeof *frozen->at);
  for (uint32_t i = 0; i < operand.count; i++)
    if (!term_is_ones(g, operand.at[i].poison))
      frozen->at[i].bits = operand.at[i].bits;
}

static uint32_t inlined_before(const Function *function, const Instruction *call) {
  uint32_t count = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      if (instruction == call)
        return count;
      count += is_opcode(instruction, "inline asm");
    }
  return UINT32_MAX;
}

static void run_inlined(Pairing *pairing, const Instruction *call) {
  Machine *m = pairing->before;
  const Function *code = pairing->after->function;
  uint32_t index = inlined_before(m->function, call);
  const InlinedCode *inlined = index < code->inlined.count ? &code->inlined.items[index] : NULL;
  Value *out = NEW(m->arena, Value, call->defs.count);
  m->instruction = call;
  if (!inlined || inlined->unsupported) {
    machine_fail(m, "%s", inlined ? inlined->unsupported : "inline asm");
    return;
  }
  for (uint32_t i = 0; i < call->defs.count; i++)
    out[i].type = m->function->registers.items[call->defs.items[i].index].type;
  inlined_run(m, pairing->run.p->isa, inlined, code,
              source_values(pairing, call->uses.items, inlined->inputs.count), out);
  for (uint32_t i = 0; i < call->defs.count && !m->failure; i++)
    execution_define(pairing->e, &call->defs.items[i], out[i], NO_REGISTER);
  if (!m->failure)
    PUSH(m->arena, m->trace,
         {.instruction = call, .guard = m->path, .results = out, .accesses = m->accesses.count});
}

static void name_result(Pairing *pairing, const Instruction *instruction,
                        Term (*named)(Pairing *, Term)) {
  Value *result = &pairing->e->slots[instruction->defs.items[0].index].latest;
  result->at = arena_copy(pairing->g->arena, result->at, result->count * sizeof *result->at);
  for (uint32_t i = 0; i < result->count; i++)
    result->at[i].bits = named(pairing, result->at[i].bits);
}

// Where the IR leaves open a lane that it does not load, it takes the zero that a processor gives.
static void name_masked(Pairing *pairing, const Instruction *load) {
  Graph *g = pairing->g;
  const Value *in = source_values(pairing, load->uses.items, 3);
  const Operand *rest = &load->uses.items[2];
  bool is_undef = rest->kind == OPERAND_VIRTUAL && pairing->is_undef[rest->index];
  Value *result = &pairing->e->slots[load->defs.items[0].index].latest;
  result->at = arena_copy(g->arena, result->at, result->count * sizeof *result->at);
  for (uint32_t i = 0; i < result->count; i++) {
    Term enabled = in[1].at[i].bits, loaded = result->at[i].bits, other = in[2].at[i].bits;
    bool is_negated = term_op(g, enabled) == T_NOT;
    Term test = is_negated ? t_not(g, enabled) : enabled, outcome = t_bool(g, !is_negated);
    if (!term_is_const(g, enabled))
      term_substitute(g, &loaded, 1, &test, &outcome, 1);
    if (is_undef || term_is_ones(g, in[2].at[i].poison))
      other = t_zero(g, term_width(g, other));
    result->at[i].bits = t_ite(g, enabled, familiar_bytes(pairing, loaded), other);
  }
}

static void multiply_instead(Pairing *pairing, const Instruction *division) {
  const Value *in = source_values(pairing, division->uses.items, 2);
  Value *result = &pairing->e->slots[division->defs.items[0].index].latest;
  result->at = arena_copy(pairing->g->arena, result->at, result->count * sizeof *result->at);
  for (uint32_t i = 0; i < result->count; i++)
    result->at[i].bits = familiar_quotient(pairing->g, is_opcode(division, "G_SDIV"),
                                           in[0].at[i].bits, in[1].at[i].bits)
                             ?: result->at[i].bits;
}

static void run_plainly(Pairing *pairing, const Instruction *instruction) {
  Machine *m = pairing->before;
  uint32_t first_event = m->events.count;
  Term position = m->positions[STREAM_EFFECTS], path = m->path;
  EACH (used, instruction->uses)
    renew_undef(pairing, used);
  if (!run_atomic(pairing, instruction))
    execute_instruction(pairing->e, instruction);
  m->positions[STREAM_EFFECTS] = position_after(m, first_event, position, path);
  if (!is_proof(pairing) || m->failure)
    return;
  m->undefs.count = 0;
  if (is_opcode(instruction, "G_IMPLICIT_DEF"))
    pairing->is_undef[instruction->defs.items[0].index] = true;
  else if (is_opcode(instruction, "G_FREEZE"))
    choose_frozen_bits(pairing, instruction);
  else if (is_opcode(instruction, "G_LOAD"))
    name_result(pairing, instruction, familiar_bytes);
  else if (is_opcode(instruction, "llvm.masked.load") ||
           is_opcode(instruction, "llvm.masked.gather"))
    name_masked(pairing, instruction);
  else if (instruction->flags & FLAG_EXACT && has_word("G_SDIV G_UDIV", instruction->opcode))
    multiply_instead(pairing, instruction);
  else if (is_opcode(instruction, "G_MUL") &&
           pairing->e->slots[instruction->defs.items[0].index].latest.count == 1)
    name_result(pairing, instruction, familiar_product);
}

static void add_arm(Graph *g, Arms *arms, uint32_t block, Term condition) {
  EACH (arm, *arms)
    if (arm->block == block) {
      arm->condition = t_or(g, arm->condition, condition);
      return;
    }
  PUSH(g->arena, *arms, {block, condition, {0}});
}

// The branches of one block. `rest` is where none of them was taken so far.
typedef struct {
  Arms arms;
  Term rest;
} Branching;

static void run_instruction(Pairing *pairing, Strand *strand, const Instruction *instruction,
                            Branching *branching) {
  Machine *m = pairing->before;
  Graph *g = pairing->g;
  Term path = m->path;
  uint32_t branches = m->branches.count;
  m->jumps.count = 0;
  EACH (defined, instruction->defs)
    if (defined->kind == OPERAND_VIRTUAL)
      pairing->e->slots[defined->index] = (RegisterSlot){0};
  if (is_opcode(instruction, "RETURN"))
    pair_return(pairing, strand, instruction);
  else if (is_opcode(instruction, "CALL"))
    pair_call(pairing, strand, instruction);
  else if (is_opcode(instruction, "inline asm"))
    run_inlined(pairing, instruction);
  else if (starts_with(instruction->opcode, "G_") && strstr(instruction->opcode, "TRAP"))
    pair_trap(pairing, strand, instruction);
  else if (!run_variadic(pairing, instruction))
    run_plainly(pairing, instruction);
  EACH (defined, instruction->defs)
    if (is_proof(pairing) && defined->kind == OPERAND_VIRTUAL && !has_failed(pairing))
      familiar_note(pairing, pairing->e->slots[defined->index].latest);
  if (m->jumps.count) {
    Jump jump = m->jumps.items[0];
    Term condition = m->branches.count > branches ? m->branches.items[branches]
                                                  : t_bool(g, !term_is_zero(g, jump.condition));
    if (!term_is_zero(g, jump.condition))
      add_arm(g, &branching->arms, jump.block, t_and(g, branching->rest, condition));
    branching->rest = t_and(g, branching->rest, t_not(g, condition));
  } else if (m->path != path && !term_is_zero(g, m->path)) {
    strand->trail = trail_add(g, strand->trail, added_fact(g, path, m->path));
    m->path = m->memory_scope = path_of(pairing, strand);
  }
}

static void send(Pairing *pairing, const Strand *from, Arm arm) {
  Execution *e = pairing->e;
  Machine *m = pairing->before;
  Registers live = pairing->live.at[arm.block];
  RegisterSlot *slots = NEW(m->arena, RegisterSlot, live.count);
  Strand next = {trail_add(m->g, from->trail, arm.condition),
                 arm.block,
                 slots,
                 surroundings_of(m),
                 arm.code,
                 from->joins};
  uint32_t phis = phi_count(m->function, arm.block);
  m->path = path_of(pairing, &next);
  for (uint32_t i = 0; i < phis && !m->failure; i++) {
    m->instruction = &m->function->blocks.items[arm.block].instructions.items[i];
    EACH (used, m->instruction->uses)
      renew_undef(pairing, used);
    slots[i].latest = incoming_value(e, m->instruction);
  }
  for (uint32_t i = phis; i < live.count; i++)
    slots[i] = e->slots[live.items[i]];
  frontier_set(&next, arm.code);
  if (!term_is_zero(m->g, m->path))
    PUSH(m->arena, pairing->waiting[arm.block], next);
}

static void enter_block(Pairing *pairing, const Strand *strand, uint32_t phis) {
  Execution *e = pairing->e;
  Machine *m = pairing->before;
  Registers live = pairing->live.at[strand->block];
  e->block = strand->block;
  m->returned = false;
  surroundings_enter(m, strand->surroundings, path_of(pairing, strand));
  for (uint32_t i = 0; i < live.count; i++)
    e->slots[live.items[i]] = i < phis ? (RegisterSlot){0} : strand->live[i];
  for (uint32_t i = 0; i < phis; i++) {
    m->instruction = &m->function->blocks.items[e->block].instructions.items[i];
    execute_phi(e, m->instruction, arena_copy(m->arena, &strand->live[i].latest, sizeof(Value)));
    if (is_proof(pairing) && !has_failed(pairing))
      familiar_note(pairing, strand->live[i].latest);
  }
}

static void run_block(Pairing *pairing, Strand strand) {
  Machine *m = pairing->before;
  Graph *g = pairing->g;
  const Block *block = &m->function->blocks.items[strand.block];
  uint32_t phis = phi_count(m->function, strand.block);
  Branching branching = {.rest = t_bool(g, true)};
  pairing->e->steps += block->instructions.count;
  if (pairing->e->steps > MAX_STEPS)
    machine_fail(m, "more than %d instructions to run", MAX_STEPS);
  keep_time(pairing);
  enter_block(pairing, &strand, phis);
  for (uint32_t i = phis; i < block->instructions.count; i++) {
    if (has_failed(pairing) || m->returned || term_is_zero(g, m->path))
      break;
    m->instruction = &block->instructions.items[i];
    run_instruction(pairing, &strand, m->instruction, &branching);
  }
  if (!m->returned && !term_is_zero(g, m->path) && block->successors.count)
    add_arm(g, &branching.arms, strand.block + 1, branching.rest);
  if (has_failed(pairing))
    return;
  frontier_follow(pairing, &strand, branching.arms);
  EACH (arm, branching.arms)
    send(pairing, &strand, *arm);
}

// The back end likes to copy a short block that returns into each block before it.
static uint32_t group_limit(const Pairing *pairing, uint32_t index) {
  const Function *function = pairing->before->function;
  const Block *block = &function->blocks.items[index];
  uint32_t length = block->instructions.count - phi_count(function, index);
  EACH (instruction, block->instructions)
    length += is_opcode(instruction, "CALL") ? SHORT_BLOCK : 0;
  return !block->successors.count && length <= SHORT_BLOCK ? UINT32_MAX : MAX_GROUPS;
}

static uint32_t count_waiting(const Pairing *pairing) {
  uint32_t count = 0;
  EACH (block, pairing->flow.order)
    count += pairing->waiting[*block].count;
  return count;
}

// Trips that are certain, given the one before, are free while the graph is small.
static void unroll(Pairing *pairing, const Loop *loop) {
  enum { MAX_CERTAIN_TRIPS = 64, MAX_UNCERTAIN_TRIPS = 8, SMALL_GRAPH = 1 << 16 };
  Graph *g = pairing->g;
  Strands *waiting = &pairing->waiting[loop->header];
  Term previous = 0;
  uint32_t outside = count_waiting(pairing) - waiting->count;
  for (uint32_t trips = 0, certain = 0; waiting->count && !has_failed(pairing);) {
    EACH (strand, *waiting)
      frontier_approach(pairing, strand);
    Strand strand = strands_take(pairing, loop->header, 1).items[0];
    Term path = path_of(pairing, &strand);
    // A run that looks for places wants to get past the loop, whatever its calls may do.
    bool is_certain =
        pairing->before->sightings ? count_waiting(pairing) == outside : path == previous;
    bool is_free = !pairing->plan.only_trips && is_certain && certain++ < MAX_CERTAIN_TRIPS &&
                   g->nodes.count < SMALL_GRAPH;
    if (!is_free && (trips++ >= pairing->plan.trips ||
                     (trips > MAX_UNCERTAIN_TRIPS && !term_is_const(g, path)))) {
      pairing->before->unfinished = t_or(g, pairing->before->unfinished, path);
      return;
    }
    previous = path;
    frontier_release(pairing, &strand);
    PUSH(g->arena, *waiting, strand);
    source_run(pairing, loop, NO_BLOCK, NO_BLOCK);
  }
}

void source_run(Pairing *pairing, const Loop *loop, uint32_t first, uint32_t end) {
  bool has_begun = first == NO_BLOCK;
  EACH (block, pairing->flow.order) {
    const Loop *inner = pairing->flow.loop_of[*block];
    has_begun |= *block == first;
    if (has_failed(pairing) || *block == end)
      return;
    if (!has_begun || !pairing->waiting[*block].count)
      continue;
    if (inner == loop) {
      Strands strands = strands_take(pairing, *block, group_limit(pairing, *block));
      EACH (strand, strands)
        run_block(pairing, *strand);
    } else if (inner && inner->parent == loop && inner->header == *block) {
      pairing->depth++;
      (pairing->plan.cuts_loops ? loop_prove : unroll)(pairing, inner);
      pairing->depth--;
    }
  }
}
