// Atomics, and whether they are ordered as the "Memory Model" of LLVM's "User Guide for AMDGPU
// Backend" asks: by the bits that pass the caches, the waits before and after, and the write-backs
// and invalidations next to them.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/isa/atomics.h"

typedef enum { WAVE, GROUP, AGENT, SYSTEM } Scope;

typedef struct {
  Scope scope;
  bool is_local, crosses; // it orders the other address spaces too
  bool is_wide;           // its scope reaches past the nearest cache
} Reach;

static Reach reach_of(Act *a, const MemoryOperand *access) {
  const char *name = access->scope ? access->scope : "";
  Reach r = {starts_with_any(name, "singlethread wavefront") ? WAVE
             : starts_with(name, "workgroup")                ? GROUP
             : starts_with_any(name, "agent cluster")        ? AGENT
                                                             : SYSTEM,
             access->address_space == LOCAL_SPACE, !strstr(name, "one-as"), false};
  if (access->address_space == PRIVATE_MEMORY || !strcmp(access->ordering, "unordered"))
    r.scope = WAVE;
  r.scope = r.is_local && r.scope > GROUP ? GROUP : r.scope;
  bool is_split = chip(a)->generation >= 10 ? !processor_has_feature(a->p, "cumode")
                                            : processor_has_feature(a->p, "tgsplit");
  r.is_wide = (r.scope > GROUP || (r.scope == GROUP && is_split)) && (!r.is_local || r.crosses);
  return r;
}

static bool is_cdna3(const Chip *chip) { return is_cdna2(chip) && chip->model != 0x90a; }

// The scope that a cache policy names, on the chips where it does.
static Scope scope_in(Act *a, uint32_t policy) {
  return (Scope)(chip(a)->generation >= 12 ? policy >> 3 : (policy >> 3 & 2) | (policy & 1));
}

static bool passes_caches(Act *a, Reach r, SiteKind kind) {
  uint32_t policy = cache_policy(a);
  if (!r.is_wide || r.is_local)
    return true;
  if (is_cdna3(chip(a)) && kind > SITE_STORE)
    return r.scope < SYSTEM || policy & 16;
  if (is_cdna3(chip(a)) || chip(a)->generation >= 12)
    return scope_in(a, policy) >= r.scope;
  uint32_t needed = chip(a)->generation == 10 && r.scope > GROUP ? 5 : 1;
  return kind != SITE_LOAD || (policy & needed) == needed;
}

// The instruction with this name among the waits and cache controls just before or after the
// running one, or NULL. With no name, the first that is none of those.
static const Instruction *beside(Act *a, int step, const char *name) {
  EACH (block, a->p->function->blocks) {
    const Instruction *first = block->instructions.items, *end = first + block->instructions.count;
    for (const Instruction *own = first; own < end; own++)
      for (ptrdiff_t i = own - first + step;
           own->offset == a->instruction->offset && i >= 0 && first + i < end; i += step) {
        bool is_control = starts_with_any(
            first[i].opcode,
            "s_wait s_nop s_delay buffer_wb buffer_inv buffer_gl global_inv global_wb");
        if (name ? starts_with(first[i].opcode, name) : !is_control || first + i + 1 == end)
          return &first[i];
        if (!is_control)
          break;
      }
  }
  return NULL;
}

static bool controls_scope(Act *a, const Instruction *control, Scope scope) {
  if (!control)
    return false;
  Issue other = {.act = *a, .syntax = syntax_at(a->p, control)};
  return scope_in(a, cache_policy(&other.act)) >= scope;
}

static uint32_t in_flight(Act *a, const Instruction *at) {
  return at ? chip(a)->in_flight[at->offset / 4] : UINT32_MAX;
}

static bool releases(Act *a, Reach r, bool writes) {
  uint32_t earlier =
      (r.is_wide ? VECTOR_TRAFFIC : 0) | (r.scope > WAVE && r.crosses ? LOCAL_TRAFFIC : 0);
  if (in_flight(a, a->instruction) & earlier)
    return false;
  if (!writes || r.scope < (is_cdna3(chip(a)) ? AGENT : SYSTEM))
    return true;
  if (chip(a)->model == 0x90a)
    return beside(a, -1, "buffer_wbl2");
  if (is_cdna3(chip(a)))
    return controls_scope(a, beside(a, -1, "buffer_wbl2"), r.scope);
  return chip(a)->generation < 12 || controls_scope(a, beside(a, -1, "global_wb"), r.scope);
}

static bool acquires(Act *a, Reach r) {
  uint32_t generation = chip(a)->generation, own = r.is_local ? LOCAL_TRAFFIC : RESULT_TRAFFIC;
  if (!r.is_local && is_named(a, "atomic") && !(cache_policy(a) & 1) && generation >= 10)
    own = STORE_TRAFFIC;
  if (!r.is_wide) {
    const Instruction *next = beside(a, 1, NULL);
    return !r.is_local || !r.crosses || r.scope == WAVE ||
           (next && (!(in_flight(a, next) & own) || starts_with(next->opcode, "s_wait")));
  }
  const char *name = generation >= 12    ? "global_inv"
                     : generation >= 10  ? "buffer_gl0_inv"
                     : is_cdna3(chip(a)) ? "buffer_inv"
                                         : "buffer_wbinvl1";
  const Instruction *drop = beside(a, 1, name),
                    *first = beside(a, 1, generation >= 12 ? "global_inv" : "buffer_");
  if (!drop || in_flight(a, first) & own)
    return false;
  if (generation >= 12 || is_cdna3(chip(a)))
    return controls_scope(a, drop, r.scope);
  if (generation >= 10)
    return r.scope == GROUP || beside(a, 1, "buffer_gl1_inv");
  return chip(a)->model != 0x90a || r.scope < SYSTEM || beside(a, 1, "buffer_invl2");
}

static bool is_ordered(Act *a, const AtomicSite *site) {
  const MemoryOperand *access = site->access;
  Reach r = reach_of(a, access);
  const char *failure = access->failure_ordering ? access->failure_ordering : "";
  bool is_sequential = !strcmp(access->ordering, "seq_cst") || !strcmp(failure, "seq_cst");
  if (starts_with(issue_of(a)->mnemonic, "s_load"))
    return r.scope == WAVE || access->address_space == CONSTANT_SPACE;
  return passes_caches(a, r, site->kind) &&
         (!(is_sequential || strstr(access->ordering, "rel")) ||
          releases(a, r, site->kind != SITE_LOAD)) &&
         (!(is_sequential || starts_with(access->ordering, "acq") || starts_with(failure, "acq")) ||
          site->kind == SITE_STORE || acquires(a, r));
}

void demand_order(Act *a, Term address, bool loads, bool stores) {
  Graph *g = a->g;
  EACH (site, a->p->atomics.sites) {
    if (!site->access || term_width(g, site->address) != term_width(g, address) ||
        (loads != stores && (site->kind != (loads ? SITE_LOAD : SITE_STORE) ||
                             is_apart_from_site(a, site, address, stores))))
      continue;
    // An access to part of a word goes to the whole word.
    Term apart = t_xor(g, site->address, address);
    Term is_there =
        t_is_zero(g, loads && stores ? t_extract(g, apart, 2, term_width(g, apart) - 2) : apart);
    Term is_it = t_and(g, t_and(g, is_active(a), site_is_next(a->p, site)), is_there);
    bool is_apart = (site->access->address_space == LOCAL_SPACE) != is_named(a, "ds_");
    if (!term_is_zero(g, is_it) && (is_apart || !is_ordered(a, site)))
      processor_demand(
          a->p, t_not(g, is_it),
          arena_printf(g->arena,
                       "an atomic that is %s, without the waits and cache controls of its scope",
                       site->access->ordering));
  }
}

void describe_atomics(Processor *p) {
  p->mapping = (AtomicMapping){.widest = 8, .implicit = FULL_BARRIER};
  EACH (block, p->source->blocks)
    EACH (instruction, block->instructions) {
      if (!strcmp(instruction->opcode, "G_FENCE"))
        machine_fail(p->m, "a fence on AMDGPU");
      EACH (access, instruction->memory)
        if (access->ordering && access->load && access->store &&
            access->address_space == PRIVATE_MEMORY)
          machine_fail(p->m, "an atomic update of private memory");
    }
}

static Term combined(Act *a, Term old, Term operand) {
  static const char *const generic[][2] = {{"add", "G_ADD"},           {"sub", "G_SUB"},
                                           {"smin", "G_SMIN"},         {"umin", "G_UMIN"},
                                           {"smax", "G_SMAX"},         {"umax", "G_UMAX"},
                                           {"and", "G_AND"},           {"or", "G_OR"},
                                           {"xor", "G_XOR"},           {"fadd", "G_FADD"},
                                           {"fmin", "G_FMINNUM_IEEE"}, {"fmax", "G_FMAXNUM_IEEE"}};
  Graph *g = a->g;
  Update how = issue_of(a)->update;
  how.type.floating = *how.kind == 'f';
  if (how.type.floating)
    machine_assume(a->m, "a float atomic rounds and flushes as the function's own arithmetic does");
  Value in[] = {value_cast(g, value_of(g, old), how.type),
                value_cast(g, value_of(g, operand), how.type)};
  for (size_t i = 0; i < COUNT_OF(generic); i++)
    if (!strcmp(how.kind, generic[i][0]))
      return value_whole(g, operation_call(a->m, generic[i][1], 0, how.type, in, 2)).bits;
  if (!strcmp(how.kind, "inc"))
    return t_ite(g, t_ult(g, old, operand), t_add_const(g, old, 1), t_zero(g, term_width(g, old)));
  if (!strcmp(how.kind, "dec"))
    return t_ite(g, t_or(g, t_is_zero(g, old), t_ult(g, operand, old)), operand,
                 t_add_const(g, old, -1));
  return !strcmp(how.kind, "swap") ? operand
                                   : t_ite(g, t_ult(g, old, operand), old, t_sub(g, old, operand));
}

Term update_memory(Act *a, Update how, Term address, Term data) {
  Graph *g = a->g;
  uint32_t width = type_size(how.type);
  bool compares = !strcmp(how.kind, "cmpswap");
  if (term_width(g, data) != width << compares) {
    act_refuse(a, "data of another width");
    return data;
  }
  if (a->m->lanes->counts_lanes)
    machine_doubt(a->m, t_bool(g, true), "an atomic that the lanes may have combined");
  demand_no_idle_lane(a);
  demand_order(a, address, true, true);
  a->condition = is_active(a);
  issue_of(a)->update = how;
  if (compares)
    return ordered_swap_if(a, address, t_extract(g, data, width, width), t_zext(g, data, width), 0,
                           0);
  return ordered_update(a, address, data, combined, 0);
}

static void update_flat(Act *a) {
  Update how = update_named(a, a->match.text[1]);
  uint32_t returns = cache_policy(a) & 1;
  if (a->m->failure)
    return;
  Term address = flat_address(a, returns, returns + 2);
  Term old = update_memory(a, how, address, read_register(a, register_at(a, returns + 1)));
  if (returns)
    result(a, old);
}

// Before GFX11 the value to compare with comes first.
static void update_local(Act *a) {
  Graph *g = a->g;
  const char *name = issue_of(a)->mnemonic + strlen("ds_"), *mark = strstr(name, "_rtn");
  uint32_t returns = mark != NULL;
  name = mark ? arena_printf(g->arena, "%.*s%s", (int)(mark - name), name, mark + strlen("_rtn"))
              : name;
  Update how = update_named(a, name);
  if (a->m->failure)
    return;
  Term address = local_address(a, returns, modifier_number(a, "offset"));
  Term data = read_register(a, register_at(a, returns + 1));
  Term second = word_count(a) > returns + 2 ? read_register(a, register_at(a, returns + 2)) : 0;
  Term old =
      update_memory(a, how, address,
                    is_named(a, "cmpst_") ? t_concat(g, data, second) : t_concat(g, second, data));
  if (returns)
    result(a, old);
}

// demand_order() has looked for these.
static void control_cache(Act *a) { cache_policy(a); }

static const Row rows[] = {
    {ROW("{flat,global}_atomic_*", update_flat, 0)},
    {ROW("ds_{add,sub,inc,dec,min,max,and,or,xor,wrxchg,storexchg,cmpst,cmpstore,pk_add,cond_sub}{,"
         "_num}{,_rtn}_{b,u,i,f,bf}{16,32,64}",
         update_local, 0)},
    {ROW("buffer_{wbinvl1,wbinvl1_vol,wbl2,invl2,inv,gl0_inv,gl1_inv}", control_cache, 0)},
    {ROW("global_{inv,wb}", control_cache, 0)},
};

const RowFamily amdgpu_atomic = {
    "AMD's RDNA3, CDNA3 and Vega instruction sets: \"LDS Atomic Ops\", \"Float Memory Atomics\", "
    "and FLAT and GLOBAL instructions",
    rows, COUNT_OF(rows)};
