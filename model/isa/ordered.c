// An access that stands for an atomic of the IR has that atomic's effect. An attempt that fails has
// none, and reads an arbitrary value, so only the last attempt reads what the IR does.
#include "model/isa/atomics.h"
#include "model/ops/load_store.h"
#include "model/term/pieces.h"

// A site that an access may stand for. Its bytes lie `shift` bits up in the value of the access.
typedef struct {
  const AtomicSite *site;
  Term condition, shift;
  Term old; // of the whole access
} Candidate;
typedef LIST(Candidate) Candidates;

enum { WRITERS = 1 << SITE_STORE | 1 << SITE_UPDATE, ANY_ACCESS = (1 << SITE_FENCE) - 1 };

Term site_is_next(Processor *p, const AtomicSite *site) {
  Term here = t_eq(p->g, site->position, p->m->positions[STREAM_EFFECTS]);
  return site->guard == p->m->path ? here : t_and(p->g, here, site->guard);
}

static uint32_t size_of(const AtomicSite *site) { return type_size(site->access->type) / 8; }

// Between a value with element 0 lowest and the integer that lies in memory.
static Term in_other_order(Processor *p, const AtomicSite *site, Term x) {
  Type type = site->access->type;
  Term reversed = 0;
  for (uint32_t i = 0; p->big_endian && i < type.lanes; i++)
    reversed = t_concat(p->g, reversed, lane_of(p->g, x, i, type.bits));
  return reversed ? reversed : x;
}

static Term with_part(Graph *g, Term whole, Term shift, Term part) {
  uint32_t width = term_width(g, whole);
  if (term_width(g, part) == width)
    return part;
  Term mask = t_binary(g, T_SHL, t_mask(g, width, 0, term_width(g, part)), shift);
  return t_or(g, t_and(g, whole, t_not(g, mask)),
              t_binary(g, T_SHL, t_zext(g, part, width), shift));
}

static Term block_around(Graph *g, const AtomicSite *site, uint32_t size) {
  uint32_t width = term_width(g, site->address);
  return size_of(site) == size ? site->address
                               : t_and(g, site->address, t_signed(g, width, -(int64_t)size));
}

// `kinds` has a bit for each SiteKind. Only an access that reads and writes may be wider.
static Candidates candidates_for(Act *a, Term address, uint32_t size, uint32_t kinds,
                                 uint32_t strength) {
  Processor *p = a->p;
  Graph *g = a->g;
  Candidates all = {0};
  EACH (site, p->atomics.sites) {
    if (!(kinds >> site->kind & 1) || size_of(site) > size ||
        (size_of(site) < size && (kinds != ANY_ACCESS || strength & LIBRARY)) ||
        (site->access->align < size_of(site) && !(strength & LIBRARY)) ||
        term_width(g, site->address) != term_width(g, address))
      continue;
    Term block = block_around(g, site, size), offset = t_zero(g, 8 * size);
    Term condition =
        t_and(g, t_and(g, a->condition, site_is_next(p, site)), t_eq(g, block, address));
    if (term_is_zero(g, condition))
      continue;
    if (size_of(site) < size)
      offset = t_zext(g, t_zext(g, site->address, (uint32_t)__builtin_ctz(size)), 8 * size);
    if (p->big_endian)
      offset = t_sub(g, t_const(g, 8 * size, size - size_of(site)), offset);
    Candidate c = {site, condition, t_mul(g, offset, t_const(g, 8 * size, 8)),
                   term_apply(g, arena_printf(g->arena, "other-bytes%u", size), false, 8 * size,
                              site->position)};
    if (site->old)
      c.old = with_part(g, c.old, c.shift, in_other_order(p, site, site->old));
    PUSH(g->arena, all, c);
  }
  return all;
}

static Term any_of(Graph *g, Candidates candidates) {
  Term any = t_bool(g, false);
  EACH (c, candidates)
    any = t_or(g, any, c->condition);
  return any;
}

static void expect_old(Processor *p, const AtomicSite *site, Value found) {
  const char *cause = "an atomic that reads bits which the IR may choose";
  if (!site->is_guess || p->m->failure)
    return;
  Term is_right = t_eq(p->g, value_whole(p->g, found).bits, site->old);
  processor_demand(p, is_right, cause);
  machine_doubt(p->m, t_not(p->g, is_right), cause);
}

// `value` is what it leaves in memory.
static void take_effect(Processor *p, const AtomicSite *site, Term value) {
  Machine *m = p->m;
  Graph *g = p->g;
  Type type = {term_width(g, site->address), .address_space = site->access->address_space,
               .pointer = true};
  Value pointer = value_cast(g, value_of(g, site->address), type);
  Value stored = value_cast(g, value_of(g, in_other_order(p, site, value)), site->access->type);
  Address address;
  m->positions[STREAM_EFFECTS] = site->position;
  if (site->kind == SITE_LOAD) {
    expect_old(p, site, load_value(m, pointer, site->access));
  } else if (site->kind == SITE_STORE) {
    store_value(m, pointer, site->access, stored);
  } else {
    expect_old(p, site, atomic_read(m, pointer, site->access, &address));
    atomic_write(m, site->access, address, stored, site->writes);
  }
}

void take_deferred_effect(Processor *p) {
  Commits commits = p->atomics.deferred;
  Term value = 0;
  EACH (commit, commits) {
    value = value ? t_ite(p->g, commit->guard, commit->value, value) : commit->value;
    if (commit->site.instruction != commits.items->site.instruction ||
        commit->site.guard != commits.items->site.guard)
      machine_fail(p->m, "a loop that retries one of several atomics");
  }
  if (value && !p->m->failure)
    take_effect(p, &commits.items->site, value);
  p->atomics.deferred = (Commits){0};
  p->atomics.defers = false;
}

// The access stands for the site where `condition` holds. `value` is what it leaves in memory.
static void commit(Act *a, const Candidate *c, Term condition, Term value, uint32_t strength,
                   uint32_t failure_strength) {
  Processor *p = a->p;
  Machine *m = a->m;
  Graph *g = a->g;
  const AtomicSite *site = c->site;
  Term path = m->path, position = m->positions[STREAM_EFFECTS];
  condition = t_and(g, c->condition, condition);
  if (term_is_zero(g, condition))
    return;
  m->path = t_and(g, path, condition);
  order_site(p, site, strength, failure_strength);
  Term part = t_zext(g, t_binary(g, T_LSHR, value, c->shift), 8 * size_of(site));
  processor_demand(
      p, t_eq(g, value, site->kind == SITE_LOAD ? c->old : with_part(g, c->old, c->shift, part)),
      "an atomic access that changes bytes which before leaves alone");
  if (p->atomics.defers)
    PUSH(g->arena, p->atomics.deferred, {*site, m->path, part});
  else
    take_effect(p, site, part);
  m->positions[STREAM_EFFECTS] = t_ite(g, condition, t_add_const(g, site->position, 1), position);
  m->path = path;
}

static Manner aligned_as(uint32_t size, uint32_t strength) {
  return (Manner){.align = strength & LIBRARY ? 0 : size};
}

// What stands for no atomic is an ordinary access.
static Term move(Act *a, Candidates candidates, Term address, uint32_t size, Term value,
                 uint32_t strength, Manner manner) {
  Graph *g = a->g;
  Act rest = *a;
  rest.condition = t_and(g, a->condition, t_not(g, any_of(g, candidates)));
  Term result = t_zero(g, 8 * size), path = a->m->path;
  if (!term_is_zero(g, rest.condition)) {
    result = act_access(&rest, address, size, value, manner);
    a->m->path = t_and(g, path, rest.condition);
    if (!value && strength & SEQUENTIAL)
      note_fence(a->p, AFTER_SEQUENTIAL);
    a->m->path = path;
  }
  EACH (c, candidates) {
    commit(a, c, t_bool(g, true), value ? value : c->old, strength, strength);
    result = value ? 0 : t_ite(g, c->condition, c->old, result);
  }
  return result;
}

Term ordered_load(Act *a, Term address, uint32_t size, uint32_t strength) {
  return move(a, candidates_for(a, address, size, 1 << SITE_LOAD, strength), address, size, 0,
              strength, aligned_as(size, strength));
}

void ordered_store(Act *a, Term address, Term value, uint32_t strength) {
  uint32_t size = term_width(a->g, value) / 8;
  move(a, candidates_for(a, address, size, 1 << SITE_STORE, strength), address, size, value,
       strength, aligned_as(size, strength));
}

// A loop that updates part of a word may start with a plain load of it all, to guess from.
static bool is_first_guess(Act *a, Term address, uint32_t size) {
  EACH (site, a->p->atomics.sites)
    if (site->kind == SITE_UPDATE && size_of(site) < size && size <= a->p->mapping.widest &&
        block_around(a->g, site, size) == address && term_is_ones(a->g, site_is_next(a->p, site)))
      return true;
  return false;
}

// Whether the IR has an access there that is no atomic.
static bool is_plain_in_ir(Act *a, Term address, bool store) {
  int count = 0;
  EACH (access, a->m->reference->accesses)
    count += access->address.term == address && access->store == store;
  EACH (site, a->p->atomics.sites)
    count -= site->address == address && (site->kind != SITE_LOAD) == store;
  return count > 0;
}

bool is_apart_from_site(Act *a, const AtomicSite *site, Term address, bool store) {
  return site->address != address &&
         (is_plain_in_ir(a, address, store) || area_is_private(a->p, address));
}

// The first load is taken for the atomic one, but the code may ignore it and load again.
static void doubt_repetition(Act *a, Term address) {
  Graph *g = a->g;
  EACH (site, a->p->atomics.sites)
    if (site->kind == SITE_LOAD && site->address == address && !site->access->is_volatile) {
      Term was_last = t_eq(g, t_add_const(g, site->position, 1), a->m->positions[STREAM_EFFECTS]);
      machine_doubt(a->m, t_and(g, t_and(g, a->condition, site->guard), was_last),
                    "an atomic load that the code repeats");
    }
}

Term plain_access(Act *a, Term address, uint32_t size, Term value, Manner manner) {
  Candidates all = candidates_for(a, address, size, 1 << (value ? SITE_STORE : SITE_LOAD), 0);
  Candidates candidates = {0};
  bool is_plain = is_plain_in_ir(a, address, value != 0);
  if (!value && !is_plain && is_first_guess(a, address, size))
    return machine_choice(a->m, 8 * size);
  if (!value && !is_plain && !all.count)
    doubt_repetition(a, address);
  EACH (c, all) {
    bool is_there = c->site->address == address;
    if (size > a->p->mapping.widest || is_apart_from_site(a, c->site, address, value != 0))
      continue;
    if (is_plain || (!is_there && a->m->reference->accesses.count > a->p->atomics.sites.count))
      machine_doubt(a->m, c->condition, "an access that may or may not be the atomic one");
    if (size > a->p->address_width / 8 && a->p->mapping.wide_assumption)
      machine_assume(a->m, a->p->mapping.wide_assumption);
    PUSH(a->g->arena, candidates, *c);
  }
  return move(a, candidates, address, size, value, 0, manner);
}

static void demand_here(Act *a, Term condition, const char *otherwise) {
  processor_demand(a->p, t_or(a->g, t_not(a->g, a->condition), condition), otherwise);
}

// Only the widest atomic loads are mapped to an instruction that stores, since memory may be
// read-only.
static Candidates updated_by(Act *a, Term address, uint32_t size, uint32_t strength, bool stores) {
  Candidates all = candidates_for(a, address, size, ANY_ACCESS, strength), candidates = {0};
  EACH (c, all)
    if (!stores || c->site->kind != SITE_LOAD || 8 * size > a->p->address_width ||
        strength & LIBRARY)
      PUSH(a->g->arena, candidates, *c);
  processor_doubt_effects(a->p, any_of(a->g, candidates));
  demand_here(a, any_of(a->g, candidates), "an atomic update that before does not make there");
  return candidates;
}

Term ordered_update(Act *a, Term address, Term operand, Combine *combine, uint32_t strength) {
  Graph *g = a->g;
  uint32_t size = term_width(g, operand) / 8;
  if (a->p->bus) {
    Term old = load_as(a, address, size, aligned_as(size, strength));
    store(a, address, combine(a, old, operand));
    return old;
  }
  Candidates candidates = updated_by(a, address, size, strength, true);
  Term result = t_zero(g, 8 * size);
  EACH (c, candidates) {
    commit(a, c, t_bool(g, true), combine(a, c->old, operand), strength, strength);
    result = t_ite(g, c->condition, c->old, result);
  }
  return result;
}

// Whether no other thread gets in the way.
static Term luck(Act *a) {
  Term steady = machine_choice(a->m, 1);
  PUSH(a->g->arena, a->p->atomics.disturbances, t_and(a->g, a->m->path, t_not(a->g, steady)));
  return steady;
}

static Term replaced(Graph *g, Term t, Term from, Term to) {
  if (!term_is_const(g, from))
    term_substitute(g, &t, 1, &from, &to, 1);
  return t;
}

// The value where `guess` equals `found`, with the latter in place of any choices that the former
// is made of. So it is what the IR computes, and not merely equal to that.
static Term given_equal(Graph *g, Term value, Term guess, Term found) {
  for (uint32_t top = term_width(g, guess); top;) {
    Term piece = top_piece(g, t_zext(g, guess, top));
    Node n = term_node(g, piece);
    Term leaf = n.op == T_EXTRACT ? n.arg[0] : piece;
    top -= n.width;
    if (term_op(g, leaf) == T_LEAF && g->leaves.items[term_node(g, leaf).aux].role == ROLE_AFTER)
      value = replaced(
          g, value, leaf,
          with_bits(g, leaf, n.op == T_EXTRACT ? n.aux : 0, t_extract(g, found, top, n.width)));
  }
  return value;
}

Term ordered_swap_if(Act *a, Term address, Term expected, Term value, uint32_t strength,
                     uint32_t failure_strength) {
  Graph *g = a->g;
  uint32_t size = term_width(g, value) / 8;
  if (a->p->bus) {
    Term old = load_as(a, address, size, aligned_as(size, strength));
    store(a, address, t_ite(g, t_eq(g, old, expected), value, old));
    return old;
  }
  Candidates candidates = updated_by(a, address, size, strength, true);
  Term result = t_zero(g, 8 * size);
  EACH (c, candidates) {
    Term equal = t_eq(g, c->old, expected), seen = c->old;
    if (WRITERS >> c->site->kind & 1) {
      Term other = machine_choice(a->m, 8 * size);
      Term steady = t_or(g, luck(a), t_eq(g, other, expected));
      seen = t_ite(g, steady, c->old, other);
      commit(a, c, t_and(g, steady, equal), given_equal(g, value, expected, c->old), strength,
             strength);
    } else {
      demand_here(a, t_or(g, t_not(g, t_and(g, c->condition, c->site->writes)), equal),
                  "a compare-and-swap that fails where that of before succeeds");
      machine_doubt(a->m, t_bool(g, size_of(c->site) < size), "a wider compare-and-swap");
      commit(a, c, t_bool(g, true), t_ite(g, equal, value, c->old), strength, failure_strength);
    }
    result = t_ite(g, c->condition, seen, result);
  }
  return result;
}

static void reserve(Act *a, Reservation reservation) {
  reservation.guard = t_and(a->g, a->m->path, a->condition);
  reservation.position = a->m->positions[STREAM_EFFECTS];
  PUSH(a->g->arena, a->p->atomics.reservations, reservation);
}

void drop_reservation(Act *a) { reserve(a, (Reservation){0}); }

// One that finds no need to store is the whole atomic, unless it takes the store to show that its
// bytes were read at once.
Term load_reserved(Act *a, Term address, uint32_t size, uint32_t strength) {
  Graph *g = a->g;
  Term steady = a->p->bus ? t_bool(g, true) : luck(a), result = t_zero(g, 8 * size);
  Candidates candidates =
      a->p->bus ? (Candidates){0} : updated_by(a, address, size, strength, false);
  EACH (c, candidates)
    steady = c->site->luck ? t_ite(g, c->condition, c->site->luck, steady) : steady;
  reserve(a, (Reservation){.address = address, .steady = steady, .size = size, strength});
  if (a->p->bus)
    return load_as(a, address, size, aligned_as(size, strength));
  EACH (c, candidates) {
    bool whole = size <= a->p->mapping.widest_reserved;
    Term other = machine_choice(a->m, 8 * size), last = steady;
    if (whole && c->site->kind == SITE_SWAP_IF)
      other = with_part(g, other, c->shift, c->site->expected);
    if (whole && (c->site->kind == SITE_LOAD || c->site->luck))
      last = t_bool(g, true);
    if (whole)
      commit(a, c, t_and(g, last, t_not(g, c->site->writes)), c->old, strength, strength);
    result = t_ite(g, c->condition, t_ite(g, last, c->old, other), result);
    if (!whole && WRITERS >> c->site->kind & 1)
      a->p->atomics.reservations.items[a->p->atomics.reservations.count - 1].unchecked = result;
  }
  return result;
}

// The same for each comparison that the code has found equal on the way.
static Term given_path(Graph *g, Term value, Term path, unsigned depth) {
  Node n = term_node(g, path);
  if (n.op == T_AND && depth)
    return given_path(g, given_path(g, value, n.arg[0], depth - 1), n.arg[1], depth - 1);
  for (int side = 0; n.op == T_EQ && side < 2; side++)
    value = given_equal(g, value, n.arg[side], n.arg[!side]);
  return value;
}

// Where this is the latest reservation. It narrows the condition to where the store succeeds.
static void store_on(Act *a, Reservation r, Term address, Term value, uint32_t strength) {
  enum { DEPTH = 4 };
  Graph *g = a->g;
  if (a->p->bus) {
    store(a, address, value);
    return;
  }
  // A failed comparison ends so, and is no more than an attempt.
  bool only_checks = value == r.unchecked && a->m->path != r.guard;
  a->condition = t_and(g, a->condition, only_checks ? luck(a) : r.steady);
  demand_here(
      a,
      t_and(g, t_eq(g, r.address, address), t_eq(g, r.position, a->m->positions[STREAM_EFFECTS])),
      "a store-conditional without its reservation");
  if (only_checks)
    return;
  bool marked = (strength | r.strength) & SEQUENTIAL;
  strength = (r.strength & ACQUIRES) | (strength & RELEASES) | (marked ? SEQUENTIAL : 0);
  Term path = replaced(g, a->m->path, r.steady, t_bool(g, true));
  value = replaced(g, value, r.steady, t_bool(g, true));
  Candidates candidates = updated_by(a, address, r.size, strength, true);
  EACH (c, candidates)
    commit(a, c, t_bool(g, true), given_path(g, value, path, DEPTH), strength, strength);
}

// Whether it is plain that the path has passed the place with this guard.
static bool has_passed(Graph *g, Term path, Term guard, unsigned depth) {
  Node n = term_node(g, path);
  return path == guard || term_is_ones(g, guard) ||
         (n.op == T_AND && depth &&
          (has_passed(g, n.arg[0], guard, depth - 1) || has_passed(g, n.arg[1], guard, depth - 1)));
}

Term store_conditional(Act *a, Term address, Term value, uint32_t strength) {
  enum { DEPTH = 4 };
  Graph *g = a->g;
  const Atomics *atomics = &a->p->atomics;
  Term open = t_bool(g, true), succeeds = t_bool(g, false), held = succeeds;
  for (uint32_t i = atomics->reservations.count; i-- && !term_is_zero(g, open);) {
    Reservation r = atomics->reservations.items[i];
    Term passed = has_passed(g, a->m->path, r.guard, DEPTH) ? t_bool(g, true) : r.guard;
    Act under = *a;
    under.condition = t_and(g, a->condition, t_and(g, open, passed));
    open = t_and(g, open, t_not(g, passed));
    if (!r.address || 8 * r.size != term_width(g, value) || term_is_zero(g, under.condition))
      continue;
    held = t_or(g, held, under.condition);
    store_on(&under, r, address, value, strength);
    succeeds = t_or(g, succeeds, under.condition);
  }
  demand_here(a, held, "a store-conditional without its reservation");
  drop_reservation(a);
  return succeeds;
}
