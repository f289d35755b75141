// Where the code must do what the IR does: at calls, traps and returns.
#include "model/isa/symbols.h"
#include "model/memory/memory.h"
#include "model/memory/object.h"
#include "model/ops/load_store.h"
#include "model/ops/routines.h"
#include "model/program/facts.h"
#include "model/state/events.h"
#include "model/state/ledger.h"
#include "smt/code/pairing.h"

// One call that the IR makes.
typedef struct {
  const Instruction *instruction;
  const char *callee; // NULL for one through a pointer
  Value pointer;
  Term number;
  Value *arguments; // the bytes, for one that is passed by its contents
  Surroundings surroundings;
  const Value *results;
  bool changes_memory;
} Site;

static bool is_call(const Instruction *instruction) { return !strcmp(instruction->opcode, "CALL"); }

static const char *callee_of(const Instruction *call) {
  return call->uses.items[0].kind == OPERAND_GLOBAL ? call->uses.items[0].text : NULL;
}

Strings endless_callees(Arena *arena, const Function *source) {
  Strings ending = {0}, returning = {0}, endless = {0};
  EACH (block, source->blocks)
    for (uint32_t i = 0; i < block->instructions.count; i++) {
      const Instruction *call = &block->instructions.items[i];
      if (!is_call(call) || !callee_of(call))
        continue;
      bool ends =
          !strcmp(block->instructions.items[block->instructions.count - 1].opcode, "UNREACHABLE");
      for (uint32_t k = i + 1; k < block->instructions.count; k++)
        ends &= !is_call(&block->instructions.items[k]) &&
                !strstr(block->instructions.items[k].opcode, "TRAP");
      strings_add(arena, ends ? &ending : &returning, callee_of(call));
    }
  EACH (name, ending) {
    uint32_t known = returning.count;
    strings_add(arena, &returning, *name);
    if (returning.count > known)
      PUSH(arena, endless, *name);
  }
  return endless;
}

static Term numbered(Pairing *pairing, uint32_t number) {
  enum { MAX_NUMBERS = (1 << (POSITION_WIDTH - POSITION_SHIFT)) - 1 };
  if (number >= MAX_NUMBERS)
    machine_fail(pairing->before, "more than %d calls", MAX_NUMBERS);
  return t_const(pairing->g, POSITION_WIDTH, (uint64_t)number << POSITION_SHIFT);
}

Term position_number(Pairing *pairing) { return numbered(pairing, 2 * ++pairing->numbers); }

// A call outside loops has the same number whichever paths are run, so that a replay finds it.
static Term number_for(Pairing *pairing, const Instruction *call) {
  if (pairing->depth)
    return position_number(pairing);
  const Block *blocks = pairing->before->function->blocks.items, *own = blocks + pairing->e->block;
  uint32_t earlier = (uint32_t)(call - own->instructions.items);
  for (const Block *block = blocks; block < own; block++)
    earlier += block->instructions.count;
  return numbered(pairing, 2 * earlier + 1);
}

static uint32_t *registers_of(Arena *arena, const Operand *operands, uint32_t count) {
  uint32_t *registers = NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    registers[i] = operands[i].kind == OPERAND_VIRTUAL ? operands[i].index : NO_REGISTER;
  return registers;
}

bool answer_unshared_call(Run *run, Term address, bool is_tail) {
  const Pairing *pairing = run->context;
  const char *callee = symbol_at(run->p, address);
  return callee && !function_global(pairing->before->function, callee) &&
         answer_routine(run, callee, is_tail);
}

void expect_surroundings(Pairing *pairing, Surroundings expected, Sight sight, const char *where) {
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  if (expected.position != m->positions[STREAM_EFFECTS]) {
    Term same = t_eq(g, expected.position, m->positions[STREAM_EFFECTS]);
    processor_doubt_effects(pairing->run.p, same);
    processor_demand(pairing->run.p, same,
                     arena_printf(g->arena, "%s after other effects than before has", where));
  }
  for (int bit = 0; bit < MODE_COUNT; bit++)
    processor_demand(pairing->run.p, t_eq(g, expected.mode[bit], m->mode[bit]),
                     "another denormal mode than before has");
  query_compare_memory(&pairing->owed, pairing->before, m, m->path, expected.memory, m->memory,
                       sight);
}

// A back end knows what the functions of the C library do, and may do it in their place.
static bool is_builtin(Machine *m, const char *callee) {
  static const char names[] =
      "memcmp bcmp mempcpy memchr strcpy stpcpy strcmp strlen strnlen strstr "
      "memccpy fabs fabsf fabsl copysign copysignf copysignl";
  Routine routine;
  return has_word(names, callee) || routine_find(m, callee, &routine);
}

// The code has halted at something that the IR does not do here.
static void reject(Pairing *pairing, const Strand *strand, const Arrival *stray) {
  Graph *g = pairing->g;
  Processor *p = pairing->run.p;
  if (pairing->plan.cuts_loops && pairing->depth) {
    Ground ground = ground_of(pairing, strand);
    if (!pairing->is_astray &&
        is_excluded(pairing, ground, 0, trail_all(g, stray->trail), REACH_FAR))
      return;
    pairing->is_astray = true;
  }
  const char *what = stray->halt == AT_RETURN ? "a return that before does not make there"
                                              : "a trap that before does not have there";
  if (stray->halt == AT_CALL || stray->halt == AT_TAIL_CALL) {
    const char *callee = symbol_at(p, stray->departure.address);
    what = arena_printf(g->arena, "a call to %s that before does not make there",
                        callee ? callee : "a pointer");
    if (!callee || !function_global(pairing->before->function, callee))
      machine_doubt(p->m, t_bool(g, true),
                    arena_printf(g->arena, "call to %s", callee ? callee : "a pointer"));
  }
  processor_demand(p, t_bool(g, false), what);
}

static void copy_contents(Machine *m, Parameters parameters, Value *arguments) {
  enum { MAX_BYTES = 4096 };
  for (uint32_t i = 0; i < parameters.count && !m->failure; i++) {
    Parameter parameter = parameters.items[i];
    MemoryOperand all = {.load = true,
                         .type = {.bits = 8, .lanes = (uint32_t)parameter.size},
                         .align = parameter.align ? parameter.align : 1,
                         .address_space = parameter.type.address_space};
    if (!(parameter.passing & PASS_BYVAL))
      continue;
    if (parameter.size > MAX_BYTES)
      machine_fail(m, "a byval argument of more than %d bytes", MAX_BYTES);
    else
      arguments[i] =
          parameter.size ? same_bytes(m, load_value(m, arguments[i], &all)) : (Value){.count = 0};
  }
}

static void expect_returned_argument(Machine *m, const Site *site) {
  Graph *g = m->g;
  Parameters parameters = site->instruction->signature->parameters;
  for (uint32_t i = 0; i < parameters.count && site->instruction->defs.count == 1; i++) {
    Value argument = site->arguments[i];
    if (parameters.items[i].passing & PASS_RETURNED &&
        value_width(g, argument) == value_width(g, site->results[0]))
      machine_undefined(
          m, t_ne(g, value_whole(g, argument).bits, value_whole(g, site->results[0]).bits),
          "a callee that does not return its `returned` argument");
  }
}

// The two calls are compared here, so the IR's leaves no event. Returns false if it has no effect.
static bool run_site(Pairing *pairing, Site *site) {
  Machine *m = pairing->before;
  const Instruction *call = site->instruction;
  uint32_t count = call->uses.count - 1, first_event = m->events.count;
  if (!call->signature || call->signature->parameters.count != count ||
      call->signature->results.count != call->defs.count) {
    machine_fail(m, "a call without a signature");
    return false;
  }
  site->number = number_for(pairing, call);
  site->arguments = source_values(pairing, call->uses.items + 1, count);
  if (!site->callee)
    site->pointer = source_values(pairing, call->uses.items, 1)[0];
  copy_contents(m, call->signature->parameters, site->arguments);
  site->surroundings = surroundings_of(m);
  m->positions[STREAM_EFFECTS] = site->number;
  if (!m->failure)
    execute_instruction(pairing->e, call);
  if (m->events.count > first_event + 1)
    machine_fail(m, "a call with several effects");
  bool has_effect = !m->failure && m->events.count > first_event;
  m->events.count = first_event;
  m->positions[STREAM_EFFECTS] =
      has_effect ? t_add_const(m->g, site->number, 1) : site->surroundings.position;
  site->results = has_effect ? m->trace.items[m->trace.count - 1].results : NULL;
  site->changes_memory = m->memory != site->surroundings.memory;
  if (has_effect)
    expect_returned_argument(m, site);
  return has_effect;
}

Term as_code_sees(Graph *g, Term t) {
  Terms from = {0}, to = {0}, cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) == T_LEAF &&
        g->leaves.items[term_node(g, *below).aux].role == ROLE_BEFORE) {
      PUSH(g->arena, from, *below);
      PUSH(g->arena, to, t_zero(g, term_width(g, *below)));
    }
  if (from.count)
    term_substitute(g, &t, 1, from.items, to.items, from.count);
  return t;
}

static void expect_callee(Pairing *pairing, const Site *site, Term address) {
  Run *run = &pairing->run;
  if (site->callee && symbol_at(run->p, address))
    return;
  Value expected =
      site->callee ? value_of(pairing->g, ir_symbol(run->p, site->callee)) : site->pointer;
  PUSH(pairing->g->arena, run->outputs,
       {"the callee", pairing->after->path, expected,
        t_zext(pairing->g, address, value_width(pairing->g, expected)), NO_REGISTER});
}

static Value *results_of(Pairing *pairing, const Site *site) {
  Graph *g = pairing->g;
  Value *results = NEW(g->arena, Value, site->instruction->defs.count);
  for (uint32_t i = 0; i < site->instruction->defs.count; i++)
    results[i] = value_of(g, as_code_sees(g, value_whole(g, site->results[i]).bits));
  return results;
}

// The IR's marker promises that the callee reaches none of the function's own objects.
static void expect_frame_unneeded(Pairing *pairing, const Instruction *call) {
  const Function *source = pairing->before->function;
  const Origins *origins = origins_in(pairing->before);
  const Fact *marker = instruction_fact(source, call, SLOT_WHOLE, "tail");
  bool is_needed = pairing->before->allocations.count;
  for (uint32_t i = ORIGIN_ARGUMENT; i < origins->first_global; i++)
    is_needed |= !is_confined(&origins->all.items[i]) &&
                 (i >= origins->first_slot ||
                  source->signature.parameters.items[i - ORIGIN_ARGUMENT].passing & PASS_BYVAL);
  if (marker)
    take_this_fact(pairing->before, marker);
  processor_demand(pairing->run.p,
                   t_bool(pairing->g, marker || call->signature->must_tail || !is_needed),
                   "a tail call whose callee may need the frame");
}

static void call_as(Pairing *pairing, const Site *site, Term address, bool is_tail) {
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  Run *run = &pairing->run;
  const Instruction *call = site->instruction;
  const char *what =
      arena_printf(g->arena, " at the call to %s", site->callee ? site->callee : "a pointer");
  processor_demand(run->p, t_bool(g, is_tail || !call->signature->must_tail),
                   "a musttail call that keeps the caller's frame");
  if (is_tail && instruction_fact(pairing->before->function, call, SLOT_WHOLE, "notail"))
    processor_demand(run->p, t_bool(g, false), "a tail call that notail forbids");
  expect_callee(pairing, site, address);
  Passage passage = passage_call(run, call->signature, is_tail);
  if (m->failure)
    return;
  passage_expect(run, &passage, passage.placement->arguments, site->arguments,
                 registers_of(g->arena, call->uses.items + 1, call->uses.count - 1), what);
  expect_surroundings(pairing, site->surroundings, is_tail ? SIGHT_CALLER : SIGHT_SHARED, "a call");
  if (is_tail)
    expect_frame_unneeded(pairing, call);
  m->positions[STREAM_EFFECTS] = t_add_const(g, site->number, 1);
  if (site->changes_memory)
    memory_forget(m, site->number);
  passage_return(run, &passage, results_of(pairing, site));
}

static bool could_be(Pairing *pairing, const Site *site, const Arrival *arrival) {
  if (arrival->halt != AT_CALL && arrival->halt != AT_TAIL_CALL)
    return false;
  const char *callee = symbol_at(pairing->run.p, arrival->departure.address);
  return !site->callee || !callee || !strcmp(site->callee, callee);
}

static void doubt_missing_call(Pairing *pairing, const Site *site) {
  Machine *m = pairing->after;
  if (site->callee && is_builtin(m, site->callee))
    machine_doubt(m, t_bool(m->g, true),
                  arena_printf(m->arena, "a call to %s that the back end expands", site->callee));
  else if (!site->changes_memory)
    machine_doubt(m, t_bool(m->g, true), "a call that may have no effect");
}

static void go_on(Pairing *pairing, Arrival arrival, Arrivals *onward) {
  run_answered(&pairing->run, &arrival);
  arrival.laps = 0;
  if (!has_failed(pairing))
    *onward = arrivals_with(&pairing->run, *onward, arrival);
}

void pair_call(Pairing *pairing, Strand *strand, const Instruction *call) {
  Site site = {call, .callee = callee_of(call)};
  Arrivals onward = {0};
  if (!run_site(pairing, &site))
    return;
  frontier_force(pairing, strand, site.callee);
  EACH (arrival, strand->code) {
    if (has_failed(pairing))
      return;
    run_resume(&pairing->run, path_of(pairing, strand), arrival);
    if (could_be(pairing, &site, arrival)) {
      call_as(pairing, &site, arrival->departure.address, arrival->halt == AT_TAIL_CALL);
      go_on(pairing, *arrival, &onward);
    } else {
      doubt_missing_call(pairing, &site);
      reject(pairing, strand, arrival);
    }
  }
  frontier_set(strand, onward);
}

void pair_trap(Pairing *pairing, Strand *strand, const Instruction *trap) {
  Graph *g = pairing->g;
  Machine *m = pairing->before;
  Surroundings surroundings = surroundings_of(m);
  uint32_t first_event = m->events.count;
  Arrivals onward = {0};
  execute_instruction(pairing->e, trap);
  Value code = m->events.count > first_event ? m->events.items[first_event].data : (Value){0};
  m->events.count = first_event;
  m->positions[STREAM_EFFECTS] = surroundings.position;
  frontier_force(pairing, strand, NULL);
  EACH (arrival, strand->code) {
    if (has_failed(pairing))
      return;
    Departure departure = arrival->departure;
    run_resume(&pairing->run, path_of(pairing, strand), arrival);
    if (arrival->halt != AT_TRAP || !has_word(departure.trap, trap->opcode)) {
      reject(pairing, strand, arrival);
      continue;
    }
    if (code.count && departure.address)
      PUSH(g->arena, pairing->run.outputs,
           {"the trap's code", pairing->after->path, code,
            t_zext(g, departure.address, value_width(g, code)), NO_REGISTER});
    expect_surroundings(pairing, surroundings, SIGHT_SHARED, "a trap");
    go_on(pairing, *arrival, &onward);
  }
  frontier_set(strand, onward);
}

void pair_return(Pairing *pairing, Strand *strand, const Instruction *instruction) {
  Machine *m = pairing->before;
  Run *run = &pairing->run;
  Operands uses = instruction->uses;
  if (uses.count != m->function->signature.results.count)
    machine_fail(m, "a return that does not fit the signature");
  const Value *values = source_values(pairing, uses.items, uses.count);
  PUSH(m->arena, m->trace,
       {.instruction = instruction, .guard = m->path, .accesses = m->accesses.count});
  m->returned = true;
  frontier_force(pairing, strand, NULL);
  EACH (arrival, strand->code) {
    if (has_failed(pairing))
      return;
    run_resume(run, path_of(pairing, strand), arrival);
    if (arrival->halt != AT_RETURN) {
      reject(pairing, strand, arrival);
      continue;
    }
    if (run->p->isa->hand_over)
      run->p->isa->hand_over(run->p, NULL);
    passage_expect(run, &run->own, run->own.placement->results, values,
                   registers_of(m->arena, uses.items, uses.count), "");
    if (arrival->departure.address)
      passage_returns_to(run, arrival->departure.address);
    passage_close(run);
    expect_surroundings(pairing, surroundings_of(m), SIGHT_CALLER, "a return");
  }
}
