// Joins the strands that meet at a block of the IR.
#include "model/memory/memory.h"
#include "smt/code/pairing.h"

enum { MAX_STEPS = 40, WINDOW = 4 };

static const Arrival *like_in(Arrivals code, const Arrival *arrival) {
  EACH (other, code)
    if (arrivals_coincide(arrival, other))
      return other;
  return NULL;
}

static bool are_abreast(const Strand *a, const Strand *b) {
  EACH (arrival, a->code)
    if (!like_in(b->code, arrival))
      return !b->code.count;
  return !a->code.count || a->code.count == b->code.count;
}

// Runs whichever code is behind. If the two do not meet, nothing has happened. Code that forks on
// the way may have a copy of the block that the IR has yet to run.
static bool bring_abreast(Pairing *pairing, Strand *first, Strand *second, bool may_fork) {
  Checkpoint checkpoint = checkpoint_of(pairing);
  Strand both[] = {*first, *second};
  uint32_t counts[] = {first->code.count, second->code.count};
  uint32_t widest = may_fork ? counts[0] + counts[1] + 1 : counts[counts[1] > counts[0]];
  for (uint32_t steps = 0; steps < MAX_STEPS && !has_failed(pairing); steps++) {
    if (are_abreast(&both[0], &both[1])) {
      *first = both[0];
      *second = both[1];
      return true;
    }
    int64_t next[] = {frontier_next(pairing, &both[0]), frontier_next(pairing, &both[1])};
    int side = next[0] < 0 ||
               (next[1] >= 0 && arrival_precedes(&pairing->run, &both[1].code.items[next[1]],
                                                 &both[0].code.items[next[0]]));
    if (next[side] < 0)
      break;
    frontier_try_step(pairing, &both[side], (uint32_t)next[side], REACH_NEAR);
    if (both[side].code.count > widest)
      break;
  }
  checkpoint_restore(pairing, &checkpoint);
  return false;
}

static RegisterSlot joined_slot(Graph *g, Term condition, RegisterSlot chosen, RegisterSlot other) {
  RegisterSlot both = chosen;
  if (chosen.latest.at != other.latest.at)
    both.latest =
        value_cast(g, value_ite(g, condition, chosen.latest, other.latest), chosen.latest.type);
  both.merged = both.latest;
  both.definedness = chosen.definedness ? chosen.definedness : other.definedness;
  both.used |= other.used;
  return both;
}

static Arrivals joined_code(Pairing *pairing, Term condition, Arrivals chosen, Arrivals other) {
  Graph *g = pairing->g;
  Arrivals code = {0};
  EACH (arrival, chosen) {
    const Arrival *like = like_in(other, arrival);
    Arrival both = like ? arrival_join(&pairing->run, condition, *arrival, *like) : *arrival;
    if (!like || like->trail != arrival->trail)
      both.trail = trail_add(g, NULL,
                             t_ite(g, condition, trail_all(g, arrival->trail),
                                   like ? trail_all(g, like->trail) : t_bool(g, false)));
    PUSH(g->arena, code, both);
  }
  EACH (arrival, other) {
    Arrival alone = *arrival;
    alone.trail = trail_add(g, NULL, t_and(g, t_not(g, condition), trail_all(g, arrival->trail)));
    if (!like_in(chosen, arrival))
      PUSH(g->arena, code, alone);
  }
  return code;
}

static Strand joined(Pairing *pairing, Strand first, Strand second) {
  Graph *g = pairing->g;
  Term is_first;
  uint32_t count = pairing->live.at[first.block].count;
  RegisterSlot *live = NEW(g->arena, RegisterSlot, count);
  Strand both = {trail_join(g, first.trail, second.trail, &is_first), first.block, .live = live};
  for (uint32_t i = 0; i < count && !has_failed(pairing); i++)
    live[i] = joined_slot(g, is_first, first.live[i], second.live[i]);
  both.surroundings =
      surroundings_join(pairing->before, is_first, first.surroundings, second.surroundings);
  both.joins = (first.joins > second.joins ? first.joins : second.joins) +
               (first.surroundings.memory != second.surroundings.memory);
  frontier_set(&both, joined_code(pairing, is_first, first.code, second.code));
  return both;
}

static Surroundings forgotten(Machine *m, Surroundings old, Term path, Term number) {
  surroundings_enter(m, old, path);
  memory_forget_all(m, number);
  return surroundings_of(m);
}

// A load reads through every join before it. So once there are many, and the two memories are the
// same, a proof keeps only that.
static void shorten_memory(Pairing *pairing, Strand *strand) {
  enum { MAX_JOINS = 12 };
  Arrival *code = strand->code.items;
  if (!is_proof(pairing) || strand->joins < MAX_JOINS || strand->code.count != 1 ||
      !memory_same(pairing->before, strand->surroundings.memory, code->surroundings.memory,
                   SIGHT_ALL))
    return;
  Term number = position_number(pairing), path = path_of(pairing, strand);
  strand->surroundings = forgotten(pairing->before, strand->surroundings, path, number);
  code->surroundings = forgotten(pairing->after, code->surroundings, path, number);
  strand->joins = 0;
}

// Two strands, by their trails, whose code does not meet.
typedef struct {
  const Trail *first, *second;
} Apart;
typedef LIST(Apart) Aparts;

static bool is_apart(Aparts aparts, const Strand *first, const Strand *second) {
  EACH (apart, aparts)
    if (apart->first == first->trail && apart->second == second->trail)
      return true;
  return false;
}

// Those that parted last go first, so that the conditions stay simple. Strands come in the order of
// their blocks, in which such a pair is close together.
static bool find_pair(Strands strands, Aparts aparts, uint32_t pair[2]) {
  int64_t deepest = -1;
  for (uint32_t i = 0; i < strands.count; i++)
    for (uint32_t k = i + 1; k < strands.count && k <= i + WINDOW; k++) {
      uint32_t depth = trail_depth(trail_common(strands.items[i].trail, strands.items[k].trail));
      if (depth >= deepest && !is_apart(aparts, &strands.items[i], &strands.items[k])) {
        deepest = depth;
        pair[0] = i;
        pair[1] = k;
      }
    }
  return deepest >= 0;
}

// How strands are joined, each way only while there are too many for the one before.
typedef enum { WITHOUT_FORKS, WITH_FORKS, AS_THEY_STAND } Urgency;

Strands strands_take(Pairing *pairing, uint32_t block, uint32_t limit) {
  Arena *arena = pairing->g->arena;
  Strands strands = {0};
  Aparts aparts = {0};
  EACH (strand, pairing->waiting[block])
    PUSH(arena, strands, *strand);
  pairing->waiting[block] = (Strands){0};
  Urgency urgency = is_proof(pairing) ? WITHOUT_FORKS : WITH_FORKS;
  for (uint32_t pair[2]; strands.count > 1 && limit != UINT32_MAX && !has_failed(pairing);) {
    if (!find_pair(strands, aparts, pair)) {
      if (strands.count <= limit)
        break;
      urgency++;
      aparts = (Aparts){0};
      continue;
    }
    if (urgency > WITHOUT_FORKS && is_proof(pairing) && strands.count <= limit)
      break;
    Strand *first = &strands.items[pair[0]], *second = &strands.items[pair[1]];
    bool code_joins_too = urgency < AS_THEY_STAND && !are_abreast(first, second);
    if (urgency < AS_THEY_STAND && !bring_abreast(pairing, first, second, urgency == WITH_FORKS)) {
      PUSH(arena, aparts, {first->trail, second->trail});
      continue;
    }
    if (urgency == AS_THEY_STAND)
      urgency--;
    *first = joined(pairing, *first, *second);
    if (code_joins_too && strands.count == 2)
      shorten_memory(pairing, first);
    memmove(second, second + 1, (--strands.count - pair[1]) * sizeof *second);
  }
  return strands;
}
