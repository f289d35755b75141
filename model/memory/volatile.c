// Machine code does not say which of its accesses are volatile. They are taken to be those that
// come where the IR has one due. A wrong guess can only lose a proof, since the effects must then
// match.
#include "model/memory/access.h"

static bool is_due(const Machine *code, const Access *access) {
  Graph *g = code->g;
  const Event *event = access->effect ? &code->reference->events.items[access->effect - 1] : NULL;
  uint64_t done;
  return event &&
         term_as_u64(g, t_sub(g, code->positions[STREAM_EFFECTS], event->position), &done) &&
         done < event->size;
}

static uint32_t plain_ones_made(const Machine *code, Address address, bool store) {
  Term era = memory_era(code->g, code->memory);
  uint32_t count = 0;
  EACH (made, code->accesses)
    count += made->era == era && made->store == store && !made->effect &&
             same_base(made->address, address) && made->address.offset == address.offset &&
             path_implies(code->g, code->path, made->guard);
  return count;
}

// The address does not show which access of the IR it is.
static bool is_one_due(Machine *code, bool store) {
  enum { MAX_LOOK_BACK = 256 };
  const Machine *source = code->reference;
  Term era = memory_era(code->g, code->memory);
  bool any_due = false, any_plain = false;
  for (uint32_t i = source->accesses.count, seen = 0; i-- && seen < MAX_LOOK_BACK; seen++) {
    const Access *access = &source->accesses.items[i];
    if (access->store != store || access->era != era)
      continue;
    any_plain |= !access->effect;
    any_due |= is_due(code, access) && path_implies(code->g, code->path, access->guard);
  }
  machine_doubt(code, t_bool(code->g, any_due && any_plain),
                "an access that may or may not be the volatile one");
  return any_due;
}

bool stands_for_volatile(Machine *code, Address address, bool store) {
  if (!code->reference || !code->reference->events.count)
    return false;
  Accesses there = footprint_at(code, address);
  uint32_t plain = 0, ahead = 0, volatiles = 0;
  bool any_due = false;
  EACH (access, there) {
    if ((*access)->store != store)
      continue;
    any_due |= is_due(code, *access);
    volatiles += (*access)->effect != 0;
    plain += !(*access)->effect;
    ahead += !(*access)->effect && !any_due;
  }
  if (!volatiles)
    return !plain && is_one_due(code, store);
  machine_doubt(code, t_bool(code->g, plain), "an access that may or may not be the volatile one");
  return !plain || (any_due && plain_ones_made(code, address, store) >= (ahead > 0));
}
