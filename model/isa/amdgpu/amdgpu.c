// AMDGPU from GFX6 to GFX12: what is common to all instructions, and the list of their families.
#include "model/isa/amdgpu/amdgpu.h"

static bool locate(const Processor *p, const char *name, Bitfield *field) {
  return p->function->is_mir ? register_in_mir(name, field) : register_named(name, field);
}

static Issue issue_new(const Act *a, const Syntax *syntax) {
  Issue issue = {*a, syntax, syntax->mnemonic, .first_source = 1, .half = -1};
  Term exec = processor_read(a->p, exec_field(a->p));
  for (View view = LIVE; view < VIEW_COUNT; view++)
    issue.active[view] = lanes_bit(a->m, view, exec);
  issue.stale = t_bool(a->g, false);
  return issue;
}

static void finish(Issue *issue) {
  for (uint32_t i = 0; i < issue->syntax->modifiers.count; i++)
    if (i >= 32 || !(issue->taken >> i & 1))
      act_refuse(&issue->act, issue->syntax->modifiers.items[i].name);
  if (!issue->act.m->failure)
    commit(&issue->act);
}

// Runs the row of the instruction whose name lacks the infix.
static void run_without(Issue *issue, const char *infix) {
  Act *a = &issue->act;
  const char *name = issue->syntax->mnemonic;
  issue->mnemonic = arena_printf(a->g->arena, "v_%s", name + strlen("v_") + strlen(infix));
  a->row = row_find(a->p->isa, issue->mnemonic, &a->match);
  if (a->row)
    a->row->meaning(a);
  else
    machine_fail(a->m, "%s", name);
}

static void packed(Act *a) {
  Issue *issue = issue_of(a);
  for (issue->half = 0; issue->half < 2 && !a->m->failure; issue->half++)
    run_without(issue, "pk_");
  issue->half = -1;
  if (!a->m->failure)
    result(a, t_concat(a->g, issue->halves[1], issue->halves[0]));
}

static void dual(Act *a) {
  Issue *issue = issue_of(a);
  if (!issue->syntax->partner) {
    act_refuse(a, "one half");
    return;
  }
  Issue second = issue_new(a, issue->syntax->partner);
  run_without(issue, "dual_");
  run_without(&second, "dual_");
  finish(&second);
}

static void set_mode(Machine *m, Term allowed) {
  for (uint32_t bit = 0; bit < MODE_COUNT; bit++)
    m->mode[bit] = t_not(m->g, t_extract(m->g, allowed, bit, 1));
}

static void perform(Act *a) {
  Processor *p = a->p;
  Term mode[MODE_COUNT], stack = p->state.units[32];
  const char *early = chip(a)->early[a->instruction->offset / 4];
  if (early)
    processor_demand(p, t_bool(a->g, false), early);
  memcpy(mode, a->m->mode, sizeof mode);
  set_mode(a->m, get_unit(a, MODE));
  loop_before(p, a->instruction);
  waterfall_begin(p, a->instruction);
  Issue issue = issue_new(a, syntax_at(p, a->instruction));

  if (chip(a)->index_mode &&
      !starts_with_any(issue.mnemonic, "v_mov_b32 s_set_gpr_idx s_nop s_wait"))
    act_refuse(a, "indexing on");
  a->row->meaning(&issue.act);
  finish(&issue);
  if (chip(a)->waterfall)
    waterfall_continue(&issue.act);
  memcpy(a->m->mode, mode, sizeof mode);
  if (is_callable(p) && p->state.units[32] != stack)
    processor_write(p, p->stack_pointer, stack_unscaled(p, get_unit(a, 32)));
}

static const Row rows[] = {
    {ROW("v_pk_{add,sub,mul_lo,mad,min,max,lshlrev,lshrrev,ashrrev}_{u16,i16,b16}", packed, 0)},
    {ROW("v_pk_{add,mul,fma,min,max,min_num,max_num,minimum,maximum}_f{16,32}", packed, 0)},
    {ROW("v_dual_*", dual, 0)},
};

static const RowFamily paired = {
    "AMD's RDNA3 instruction set, \"Packed Math\" and \"Dual Issue VALU\"", rows, COUNT_OF(rows)};

static const char *const architectures[] = {"amdgcn", NULL};

static const RowFamily *const families[] = {&amdgpu_scalar,   &amdgpu_control,
                                            &amdgpu_integer,  &amdgpu_float,
                                            &amdgpu_convert,  &amdgpu_compare,
                                            &amdgpu_across,   &amdgpu_memory,
                                            &amdgpu_buffer,   &amdgpu_image,
                                            &amdgpu_graphics, &amdgpu_atomic,
                                            &paired,          NULL};

const Isa amdgpu_isa = {.name = "amdgpu",
                        .architectures = architectures,
                        .families = families,
                        .describe = amdgpu_describe,
                        .locate = locate,
                        .dialect = &amdgpu_dialect,
                        .place = amdgpu_place,
                        .transfer = amdgpu_transfer,
                        .perform = perform,
                        .enter = amdgpu_enter,
                        .hand_over = amdgpu_hand_over,
                        .resume = amdgpu_resume};
