// The obligations on memory. Two memories are equal if they lie over the same unknown contents, and
// agree at each address that either has written. A range of unknown length stands for its bytes by
// one arbitrary address.
#include "smt/refine/query.h"

enum { MAX_LISTED_BYTES = 1024 };

static bool is_short(const Graph *g, const Access *access, uint64_t *length) {
  return term_as_u64(g, access->length, length) && *length <= MAX_LISTED_BYTES;
}

static Address any_address(Machine *m, Address like) {
  const char *name = arena_printf(m->arena, "address-in-memory%u", like.space);
  return address_of(m->g, like.space, machine_input(m, name, term_width(m->g, like.term)));
}

// Choices of `before` come ahead of that address, so they must not depend on it.
static void forbid_choices(Query *q, uint32_t first) {
  for (uint32_t i = first; i < q->obligations.count; i++)
    if (depends_on_role(q->g, obligation_fails(q, &q->obligations.items[i]), ROLE_BEFORE))
      q->failure = "undefined bits beside a memory range of unknown length";
}

void query_compare_memory(Query *q, Machine *before, Machine *after, Term guard,
                          const Memory *expected, const Memory *actual, Sight sight) {
  (void)sight;
  Graph *g = q->g;
  Writes writes = {0};
  Term beneath = memory_changes(before, expected, &writes);
  uint32_t own = writes.count;
  query_add_rule(q, "memory that other effects have changed",
                 t_and(g, guard, t_ne(g, beneath, memory_changes(after, actual, &writes))), false);
  for (uint32_t i = writes.count; i--;) {
    const Memory *write = writes.items[i];
    bool listed = write->kind == WRITE_BYTE, repeated = false;
    for (uint32_t k = 0; i >= own && listed && k < own; k++)
      repeated |= writes.items[k]->address.term == write->address.term &&
                  writes.items[k]->address.space == write->address.space &&
                  writes.items[k]->guard == write->guard;
    if (repeated)
      continue;
    uint32_t first = q->obligations.count;
    Address at = listed ? write->address : any_address(before, write->address);
    Obligation byte = {.name = arena_printf(g->arena, "memory%u", at.space),
                       .guard = t_and(g, guard, write->guard),
                       .reg = NO_REGISTER,
                       .address = at.term};
    if (!listed)
      byte.guard =
          t_and(g, byte.guard, t_ult(g, t_sub(g, at.term, write->address.term), write->length));
    query_add_output(q, byte, value_scalar(g, memory_read(before, expected, at, write->guard)),
                     value_scalar(g, memory_read(after, actual, at, write->guard)));
    if (!listed)
      forbid_choices(q, first);
  }
}

static Term is_allowed(Graph *g, const Machine *before, Address address, bool store) {
  Term allowed = t_bool(g, false);
  EACH (access, before->accesses)
    if (access->store || !store)
      allowed = t_or(g, allowed, access_covers(g, access, address, !store));
  return allowed;
}

void query_bound_accesses(Query *q, Machine *before, Machine *after) {
  Graph *g = q->g;
  EACH (access, after->accesses) {
    uint64_t length;
    if (access_plainly_allowed(after, access))
      continue;
    bool listed = is_short(g, access, &length);
    uint32_t first = q->obligations.count;
    Term strays = t_bool(g, false);
    for (uint64_t i = 0; i < (listed ? length : 1); i++) {
      Address at =
          listed ? address_add(g, access->address, i) : any_address(before, access->address);
      Term touched = listed ? access->guard : access_covers(g, access, at, false);
      strays =
          t_or(g, strays, t_and(g, touched, t_not(g, is_allowed(g, before, at, access->store))));
    }
    query_add_rule(q,
                   access->store ? "a store to a byte that before does not store to"
                                 : "a load of a byte that before does not allow",
                   strays, false);
    if (!listed)
      forbid_choices(q, first);
  }
}
