// Runs a loop trip by trip, up to a limit, and notices when it comes back to an earlier state.
#include "model/exec/banks.h"
#include "model/state/wave.h"

#include <string.h>

// Trips that are certain, given the one before, are free while the graph is small: a loop that
// counts to a constant ends.
enum { MAX_CERTAIN_TRIPS = 64, SMALL_GRAPH = 1 << 16, LONGEST_CYCLE = 4 };

// Whether the loop reads anything but virtual registers and the exec mask.
static bool reads_surroundings(const Execution *e, const Loop *loop) {
  Instructions body = loop_instructions(e->m->arena, e->m->function, loop);
  EACH (each, body) {
    const Instruction *instruction = *each;
    const char *opcode = instruction->opcode;
    bool reads = strstr(opcode, "CALL") || strstr(opcode, "S_DENORM") || strstr(opcode, "S_SETREG");
    reads |= instruction->defs.count &&
             (strstr(opcode, "BUFFER") || strstr(opcode, "buffer") || strstr(opcode, "image"));
    EACH (access, instruction->memory)
      reads |= access->load;
    EACH (used, instruction->uses)
      reads |= used->kind == OPERAND_GLOBAL || used->kind == OPERAND_SYMBOL ||
               (used->kind == OPERAND_PHYSICAL && !starts_with(used->text, WAVE_EXEC));
    if (reads)
      return true;
  }
  return false;
}

static void add_value(Execution *e, Terms *state, Value value) {
  Element whole = value_whole(e->m->g, value);
  PUSH(e->m->arena, *state, whole.bits);
  PUSH(e->m->arena, *state, whole.poison);
}

// What the next trips depend on. In a wave, the lanes that are not observed count too.
static Terms state_at(Execution *e, const Loop *loop, Edge edge) {
  Machine *m = e->m;
  Terms state = {0}, others = {0};
  for (uint32_t i = 0; edge.phis && i < phi_count(m->function, loop->header); i++)
    add_value(e, &state, edge.phis[i]);
  if (!m->wave)
    return state;
  for (uint32_t reg = 0; reg < m->function->registers.count; reg++)
    if (e->slots[reg].loop && loop->contains[e->slots[reg].loop->header])
      add_value(e, &state, e->slots[reg].merged);
  EACH (lane, m->wave->members)
    EACH (t, state)
      PUSH(m->arena, others, wave_at_lane(m, *t, *lane));
  PUSH(m->arena, others, edge.exec);
  return others;
}

static Term same_state(Graph *g, Terms a, Terms b) {
  Term same = t_bool(g, a.count == b.count);
  for (uint32_t i = 0; i < a.count && !term_is_zero(g, same); i++)
    same = t_and(g, same, t_eq(g, a.items[i], b.items[i]));
  return same;
}

static bool surroundings_changed(const Machine *m, const Machine *earlier) {
  return m->file.changes != earlier->file.changes || m->events.count != earlier->events.count ||
         m->memory != earlier->memory || memcmp(m->mode, earlier->mode, sizeof m->mode) != 0;
}

static bool watches_for_cycles(const Execution *e, uint32_t trips_left) {
  enum { MAX_WATCHED_LANES = 8 };
  const Wave *wave = e->m->wave;
  return trips_left < LONGEST_CYCLE && (!wave || wave->members.count <= MAX_WATCHED_LANES);
}

// A waterfall loop may take a trip for each lane that is known to be active.
static uint32_t trip_limit(const Execution *e, const Loop *loop) {
  const Machine *m = e->m;
  if (!m->wave || !term_is_const(m->g, m->wave->entry) || m->wave->members.count < e->trips ||
      !is_waterfall(m->function, m->setting->target, &e->flow, loop))
    return e->trips;
  return m->wave->members.count + 1;
}

// However high the limit, trips that depend on unknown values make the terms grow too fast.
static bool is_too_uncertain(const Machine *m, Edge edge, uint32_t trips) {
  enum { MAX_UNCERTAIN_TRIPS = 8 };
  return !m->wave && trips > MAX_UNCERTAIN_TRIPS && !term_is_const(m->g, edge.condition);
}

void unroll_loop(Execution *e, const Loop *loop) {
  Machine *m = e->m, entry = *m;
  Graph *g = m->g;
  Edges *waiting = &e->waiting[loop->header];
  Terms states[LONGEST_CYCLE] = {0};
  uint32_t watched = 0, limit = trip_limit(e, loop);
  Term previous = 0;
  for (uint32_t trips = 0, certain = 0; waiting->count && !m->failure && !g->fault;) {
    Edge edge = execution_take_edges(e, loop->header);
    bool free = e->count_on && edge.condition == previous && certain++ < MAX_CERTAIN_TRIPS &&
                g->nodes.count < SMALL_GRAPH;
    if (!m->failure && !free && (trips++ >= limit || is_too_uncertain(m, edge, trips))) {
      m->unfinished = t_or(g, m->unfinished, edge.condition);
      if (!watched || (surroundings_changed(m, &entry) && reads_surroundings(e, loop)))
        return;
      Terms last = state_at(e, loop, edge);
      for (uint32_t i = 0; i < watched && i < LONGEST_CYCLE; i++)
        m->endless = t_or(g, m->endless, t_and(g, edge.condition, same_state(g, last, states[i])));
      return;
    }
    if (!m->failure && watches_for_cycles(e, limit - trips))
      states[watched++ % LONGEST_CYCLE] = state_at(e, loop, edge);
    previous = edge.condition;
    PUSH(m->arena, *waiting, edge);
    execute_region(e, loop);
  }
  *waiting = (Edges){0};
}
