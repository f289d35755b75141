// The obligations on memory: on its contents, and on the bytes that `after` touches. A range of
// unknown length stands for its bytes by one arbitrary address.
#include "model/memory/access.h"
#include "smt/refine/query.h"

enum { MAX_LISTED_BYTES = 1024, WORD_BYTES = 8 };

// Choices of `before` come ahead of that address, so they must not depend on it.
static void forbid_choices(Query *q, uint32_t first) {
  for (uint32_t i = first; i < q->obligations.count; i++)
    if (depends_on_role(q->g, obligation_fails(q, &q->obligations.items[i]), ROLE_BEFORE))
      q->failure = "undefined bits beside a memory range of unknown length";
}

// How many differences from the first on are the bytes of one word, which is then one question.
static uint32_t word_length(const Graph *g, const WrongByte *first, uint32_t available) {
  uint32_t count = 1;
  while (count < available && count < WORD_BYTES && first[count].guard == first->guard &&
         !first[count].is_anywhere && first[count].expected.poison == first->expected.poison &&
         same_base(first[count].address, first->address) &&
         address_distance(g, first[count].address, first->address) == count)
    count++;
  return count;
}

static void add_word(Query *q, const Machine *after, const WrongByte *first, uint32_t count) {
  Graph *g = q->g;
  Element expected = first->expected, actual = first->actual;
  for (const WrongByte *next = first + 1; next < first + count; next++) {
    expected.bits =
        bytes_joined(g, after->function->big_endian, expected.bits, next->expected.bits);
    actual.bits = bytes_joined(g, after->function->big_endian, actual.bits, next->actual.bits);
  }
  uint32_t space = first->address.space, listed = q->obligations.count;
  Obligation word = {.name = space < PRIVATE_SPACE ? arena_printf(g->arena, "memory%u", space)
                                                   : "a stack slot",
                     .guard = first->guard,
                     .reg = NO_REGISTER,
                     .address = first->address.term};
  query_add_output(q, word, value_scalar(g, expected), value_scalar(g, actual));
  if (first->is_anywhere)
    forbid_choices(q, listed);
}

void query_compare_memory(Query *q, Machine *before, Machine *after, Term guard,
                          const Memory *expected, const Memory *actual, Sight sight) {
  Graph *g = q->g;
  Differences found = memory_differences(before, after, guard, expected, actual, sight);
  query_add_rule(q, "memory that other effects have changed", found.unrelated, false);
  query_add_rule(q, "other dynamic allocas than before has", found.depth, false);
  // One that nothing uses may be dropped, and one may be freed later than it could be.
  if (!term_is_zero(g, found.depth))
    PUSH(g->arena, q->doubts, {found.depth, "the lifetime of a dynamic alloca"});
  query_add_rule(q, "undefined: a stack slot outside its lifetime", found.dead, true);
  for (uint32_t at = 0, count; at < found.bytes.count; at += count) {
    const WrongByte *first = &found.bytes.items[at];
    count = after->function->is_assembly ? word_length(g, first, found.bytes.count - at) : 1;
    add_word(q, after, first, count);
  }
  EACH (byte, found.bytes)
    if (byte->covered)
      PUSH(g->arena, q->doubts, {byte->covered, "a store that a later one covers"});
}

static Term strays(Machine *before, Machine *after, const Access *access, bool *is_anywhere) {
  Graph *g = after->g;
  uint32_t width = term_width(g, access->length);
  Term one = t_const(g, width, 1), any = t_bool(g, false);
  Term outside = t_not(g, access_allowed(after, access, access->address, access->length));
  uint64_t length;
  *is_anywhere = !term_as_u64(g, access->length, &length) || length > MAX_LISTED_BYTES;
  if (*is_anywhere) {
    const char *name = arena_printf(g->arena, "address-in-memory%u", access->address.space);
    Address byte = address_of(g, access->address.space, machine_input(before, name, width));
    any = t_and(g, t_ult(g, t_sub(g, byte.term, access->address.term), access->length),
                t_not(g, access_allowed(after, access, byte, one)));
  }
  for (uint64_t i = 0; !*is_anywhere && i < length && !term_is_zero(g, outside); i++)
    any = t_or(g, any,
               t_not(g, access_allowed(after, access, address_add(g, access->address, i), one)));
  return t_and(g, access->guard, t_and(g, outside, any));
}

void query_bound_accesses(Query *q, Machine *before, Machine *after) {
  EACH (access, after->accesses) {
    if (q->g->fault || access_plainly_allowed(after, access))
      continue;
    uint32_t first = q->obligations.count;
    bool is_anywhere;
    query_add_rule(q,
                   access->store ? "a store to a byte that before does not store to"
                                 : "a load of a byte that before does not allow",
                   strays(before, after, access, &is_anywhere), false);
    if (is_anywhere)
      forbid_choices(q, first);
  }
  footprint_caveats(before, after, &q->excuses, &q->doubts);
}
