// Instructions that reach other lanes, or registers by an index.
#include "model/isa/amdgpu/amdgpu.h"

Term with_helpers(Act *a, Term mask) {
  const char *name = arena_printf(a->g->arena, "&quads%u", mask);
  return t_or(a->g, mask, term_leaf(a->g, ROLE_INPUT, name, term_width(a->g, mask)));
}

static Term lane_in(Act *a, uint32_t index) {
  return t_zext(a->g, integer_in(a, index, 32), term_width(a->g, a->m->lanes->lane[LIVE]));
}

// What v_writelane put in this lane, if that is plain; else 0. `value` becomes what lies beneath
// the writes to other lanes.
static Term written_to(Act *a, View view, Term *value, Term lane) {
  Graph *g = a->g;
  Term own = a->m->lanes->lane[view];
  for (Overlay o; (o = overlay_of(a->p, *value)).guard; *value = o.old) {
    Term hits = o.guard;
    if (term_op(g, hits) != T_EQ || !lanes_agree(a->m, o.fresh))
      break;
    term_substitute(g, &hits, 1, &own, &lane, 1);
    if (!term_is_zero(g, hits))
      return term_is_ones(g, hits) ? o.fresh : 0;
  }
  return 0;
}

// A lane that is off on entry holds anything, unless a scalar was put there.
static void read_lane(Act *a) {
  Graph *g = a->g;
  Bitfield field = register_at(a, 1);
  Term lane = lane_in(a, 2), live = get_field(a, field),
       idle = get_unit(a, field.unit + VECTOR_COUNT);
  Term here = written_to(a, LIVE, &live, lane), there = written_to(a, IDLE, &idle, lane);
  Term is_live =
      t_zext(g, t_binary(g, T_LSHR, a->m->lanes->entry, t_zext(g, lane, chip(a)->wave)), 1);
  if (!there) {
    machine_doubt(a->m, t_not(g, is_live), "what a lane holds that is off on entry");
    there = lanes_share(a->m, machine_choice(a->m, 32));
  }
  a->m->lanes->crossed |= here != there;
  result(a, t_ite(g, is_live, here ? here : lanes_value_at(a->m, live, lane), there));
}

static void write_lane(Act *a) {
  Term value = bits_in(a, 1, 32), lane = lane_in(a, 2);
  for (View view = LIVE; view < VIEW_COUNT; view++) {
    uint32_t unit = register_at(a, 0).unit + view * VECTOR_COUNT;
    put_unit(a, unit,
             overlaid(a->p, t_eq(a->g, a->m->lanes->lane[view], lane), lanes_share(a->m, value),
                      get_unit(a, unit)));
  }
}

// With no lane active it reads lane 0, which may hold anything.
static void read_first_lane(Act *a) {
  Graph *g = a->g;
  Machine *m = a->m;
  Term value = bits_in(a, 1, 32), exec = get_field(a, exec_field(a->p));
  if (!term_is_zero(g, issue_of(a)->active[IDLE]))
    act_refuse(a, "lanes active that are off on entry");
  if (!lanes_agree(m, value))
    value = lanes_value_at(m, value, lanes_first(m, is_active(a)));
  Term any = lanes_any(m, exec);
  result(a, term_is_ones(g, any) ? value
                                 : t_ite(g, any, value, lanes_share(m, machine_choice(m, 32))));
}

static void count_below(Act *a) {
  result(a, computed(a, chosen(a, 0) ? "llvm.amdgcn.mbcnt.hi" : "llvm.amdgcn.mbcnt.lo", 32,
                     integer_in(a, 1, 32), integer_in(a, 2, 32), 0));
}

// The register that m0 selects, from the named one on. One further than the longest tuple reaches
// is a fault.
static void move_relative(Act *a) {
  enum { LONGEST = 32 };
  Graph *g = a->g;
  bool writes = chosen(a, 1);
  Bitfield base = register_at(a, !writes);
  uint32_t step = units_in(base), limit = is_vector(base) ? A0 : VCC;
  Term index = get_unit(a, M0),
       value = writes ? bits_in(a, 1, base.width) : machine_choice(a->m, base.width);
  for (uint32_t i = 0; i < LONGEST && base.unit + i + step <= limit; i += step) {
    Bitfield field = registers_at(base.unit + i, step);
    Term hits = t_eq(g, index, t_const(g, 32, i));
    if (term_is_zero(g, hits))
      continue;
    if (writes)
      write_register(a, field, t_ite(g, hits, value, read_register(a, field)));
    else
      value = t_ite(g, hits, read_register(a, field), value);
  }
  if (!writes)
    result(a, value);
  else if (!term_is_ones(g, t_below(g, index, LONGEST)))
    machine_assume(a->m, "an index into registers stays within its vector");
}

static const Row rows[] = {
    {ROW("v_readlane_b32", read_lane, 0)},
    {ROW("v_writelane_b32", write_lane, 0)},
    {ROW("v_readfirstlane_b32", read_first_lane, 0)},
    {ROW("v_mbcnt_{lo,hi}_u32_b32", count_below, 0)},
    {ROW("{v,s}_movrel{s,d}_b{32,64}", move_relative, 0)},
};

const RowFamily amdgpu_across = {
    "AMD's RDNA3 instruction set: \"GPR Indexing\", and VOP1 and VOP3 instructions", rows,
    COUNT_OF(rows)};
