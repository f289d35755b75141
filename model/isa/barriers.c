// Whether an atomic is ordered as its mapping asks: by the instruction itself, or by fences with no
// other access between them and it.
#include "model/isa/atomics.h"
#include "model/ops/load_store.h"

enum { ACQUIRE_BARRIER = READ_READ | READ_WRITE, RELEASE_BARRIER = READ_WRITE | WRITE_WRITE };

// A fence's operands are its ordering and its scope, as LLVM numbers them.
uint32_t fence_needs(const Processor *p, const Instruction *fence) {
  enum { ACQUIRE = 4, RELEASE, ACQUIRE_RELEASE, SINGLE_THREAD = 0 };
  int64_t ordering = fence->uses.items[0].immediate;
  uint32_t set = ordering == ACQUIRE           ? ACQUIRE_BARRIER
                 : ordering == RELEASE         ? RELEASE_BARRIER
                 : ordering == ACQUIRE_RELEASE ? ACQUIRE_BARRIER | RELEASE_BARRIER
                                               : FULL_BARRIER;
  return fence->uses.items[1].immediate == SINGLE_THREAD ? 0 : set & ~p->mapping.implicit;
}

static Fence fence_here(Processor *p, uint32_t set) {
  return (Fence){p->m->path, p->m->positions[STREAM_EFFECTS], p->m->accesses.count, .set = set};
}

void note_fence(Processor *p, uint32_t set) {
  PUSH(p->m->arena, p->atomics.fences,
       fence_here(p, set | (set & WRITE_READ ? AFTER_SEQUENTIAL : 0)));
}

// Accesses to the atomic's own address keep their order without a fence.
static Term adjacent(Processor *p, Fence first, Fence second) {
  Graph *g = p->g;
  Term holds = t_eq(g, first.position, second.position);
  for (uint32_t i = first.accesses; i < second.accesses; i++) {
    const Access *access = &p->m->accesses.items[i];
    Term own = first.address ? first.address : second.address;
    bool is_like = own && term_width(g, own) == term_width(g, access->address.term);
    holds = t_and(g, holds,
                  t_or(g, t_not(g, access->guard),
                       is_like ? t_eq(g, access->address.term, own) : t_bool(g, false)));
  }
  return holds;
}

// Whether the fences next to a place, ahead of it or after it, make up its set.
static Term is_fenced(Processor *p, Fence place, bool ahead) {
  Graph *g = p->g;
  Term all = t_bool(g, true);
  for (uint32_t bit = 1; bit <= place.set; bit *= 2) {
    Term any = t_bool(g, !(place.set & bit));
    EACH (fence, p->atomics.fences)
      if (fence->set & bit && (ahead || fence->accesses >= place.accesses))
        any = t_or(g, any,
                   t_and(g, fence->guard == place.guard ? t_bool(g, true) : fence->guard,
                         ahead ? adjacent(p, *fence, place) : adjacent(p, place, *fence)));
    all = t_and(g, all, any);
  }
  return all;
}

static void order(Processor *p, const AtomicSite *site, bool writes, uint32_t strength) {
  Machine *m = p->m;
  const MemoryOperand *access = site->access;
  const char *name =
      !writes && access->failure_ordering ? access->failure_ordering : access->ordering;
  if (term_is_zero(p->g, m->path) || (access->scope && !strcmp(access->scope, "singlethread")))
    return;
  bool reads = site->kind != SITE_STORE, sequential = !strcmp(name, "seq_cst");
  bool acquires = reads && (sequential || starts_with(name, "acq"));
  bool releases = writes && (sequential || strstr(name, "rel"));
  uint32_t ahead = releases && !(strength & RELEASES) ? RELEASE_BARRIER : 0;
  uint32_t after = acquires && !(strength & ACQUIRES) ? ACQUIRE_BARRIER : 0;
  bool marked = strength & SEQUENTIAL;
  if (sequential && reads && p->mapping.fences_loads && !(marked && strength & ACQUIRES))
    ahead |= AFTER_SEQUENTIAL;
  if (sequential && writes && p->mapping.fences_stores && !(marked && strength & RELEASES))
    after |= WRITE_READ;
  Fence needed = {m->path, site->position, m->accesses.count, ahead & ~p->mapping.implicit,
                  site->address};
  processor_demand(
      p, is_fenced(p, needed, true),
      arena_printf(m->arena, "an atomic that is %s, but may pass earlier accesses", name));
  Fence debt = fence_here(p, after & ~p->mapping.implicit);
  debt.position = t_add_const(p->g, site->position, 1);
  debt.address = site->address;
  if (debt.set)
    PUSH(m->arena, p->atomics.debts, debt);
}

void order_site(Processor *p, const AtomicSite *site, uint32_t strength,
                uint32_t failure_strength) {
  Term path = p->m->path;
  p->m->path = t_and(p->g, path, site->writes);
  order(p, site, true, strength);
  p->m->path = t_and(p->g, path, t_not(p->g, site->writes));
  order(p, site, false, failure_strength);
  p->m->path = path;
}

void atomics_close(Processor *p) {
  Term path = p->m->path;
  EACH (debt, p->atomics.debts) {
    p->m->path = debt->guard;
    processor_demand(p, is_fenced(p, *debt, false),
                     "an atomic that later accesses may pass, against its ordering");
  }
  p->m->path = path;
}

// Whether a fence here would be the first to follow an atomic that needs one.
static Term is_owed(Processor *p) {
  Graph *g = p->g;
  Term owed = t_bool(g, false);
  EACH (debt, p->atomics.debts)
    owed = t_or(g, owed,
                t_and(g, t_and(g, debt->guard, adjacent(p, *debt, fence_here(p, 0))),
                      t_not(g, is_fenced(p, *debt, false))));
  return owed;
}

// A fence that belongs to the atomic before it is not also the fence that the IR has next.
void barrier(Act *a, uint32_t set) {
  Processor *p = a->p;
  Machine *m = a->m;
  Graph *g = a->g;
  Term path = m->path, here = m->path = t_and(g, path, a->condition), owed = is_owed(p);
  Term position = m->positions[STREAM_EFFECTS], onward = position;
  note_fence(p, set);
  EACH (site, p->atomics.sites) {
    if (site->kind != SITE_FENCE || fence_needs(p, site->instruction) & ~set)
      continue;
    m->path = here;
    m->positions[STREAM_EFFECTS] = position;
    Term next = site_is_next(p, site), taken = t_and(g, next, t_not(g, owed));
    machine_doubt(m, t_and(g, next, owed), "a fence that may serve two atomics");
    if (term_is_zero(g, taken))
      continue;
    m->path = t_and(g, here, taken);
    m->positions[STREAM_EFFECTS] = site->position;
    operation_apply(m, operation_find("G_FENCE", NULL), site->instruction, (Value[2]){0}, NULL);
    m->positions[STREAM_EFFECTS] = t_add_const(g, site->position, 1);
    note_fence(p, set);
    onward = t_ite(g, t_and(g, a->condition, taken), m->positions[STREAM_EFFECTS], onward);
  }
  m->positions[STREAM_EFFECTS] = onward;
  m->path = path;
}
