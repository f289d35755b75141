// AMDGPU's intrinsics for a wave's ids and pointers, and for its lanes beside machine code. From
// LLVM's "User Guide for AMDGPU Backend", "LLVM IR Intrinsics".
#include "model/ops/amdgpu_lanes.h"

#include "model/ops/amdgpu_mir.h"
#include "model/ops/amdgpu_values.h"
#include "model/state/lanes.h"
#include "model/state/ledger.h"
#include "model/state/wave.h"

#include <stdlib.h>

static const char *const launch_names[] = {
    "workitem.id.x",   "workitem.id.y", "workitem.id.z", "&workgroup.id.x",     "&workgroup.id.y",
    "&workgroup.id.z", "&dispatch",     "&queue",        "&implicit-arguments", "&dispatch.id"};

const char *launch_attribute(Arena *arena, Launch which) {
  static const char *const names[] = {
      "workitem-id-x",  "workitem-id-y", "workitem-id-z", "workgroup-id-x",  "workgroup-id-y",
      "workgroup-id-z", "dispatch-ptr",  "queue-ptr",     "implicitarg-ptr", "dispatch-id"};
  return arena_printf(arena, "amdgpu-no-%s", names[which]);
}

Term launch_value(Machine *m, Launch which) {
  if (which == IMPLICIT_POINTER && m->lanes->implicit_arguments)
    return m->lanes->implicit_arguments;
  uint32_t width = which < GROUP_X ? 10 : which < DISPATCH_POINTER ? 32 : 64;
  return term_leaf(m->g, ROLE_INPUT, launch_names[which], width);
}

// The nth number in the text of a fact of the function, or `otherwise`.
static uint64_t promised(const Function *function, const char *kind, uint32_t index,
                         uint64_t otherwise) {
  EACH (fact, function->facts) {
    const char *text = fact->owner == OF_FUNCTION && !strcmp(fact->kind, kind) ? fact->text : "";
    while (*(text += strcspn(text, "0123456789"))) {
      char *rest;
      bool is_type = text > fact->text && text[-1] == 'i';
      uint64_t number = strtoull(text, &rest, 10);
      if (!is_type && !index--)
        return number;
      text = rest;
    }
  }
  return otherwise;
}

uint64_t group_size(const Function *function, uint32_t axis) {
  uint64_t size = promised(function, "\"amdgpu-flat-work-group-size\"", 1, 1024);
  return promised(function, "!reqd_work_group_size", axis, size);
}

static void launched_with(Step *s) {
  Machine *m = s->m;
  Launch which = (Launch)parameter(s);
  if (!has_lanes(m) && !m->function->is_ir) {
    preloaded_in_mir(s, which);
    return;
  }
  machine_undefined(m,
                    t_bool(s->g, function_property(m->function, launch_attribute(m->arena, which))),
                    "an implicit argument that the function says it does without");
  Term value = launch_value(m, which);
  if (term_op(s->g, value) == T_LEAF && !m->lanes->implicit_arguments)
    machine_note_input(m, (Input){launch_names[which], value, 0, NO_REGISTER});
  if (which < GROUP_X) {
    uint64_t size = group_size(m->function, which);
    take_outer_fact(m, OF_FUNCTION, NULL, SLOT_WHOLE, "\"amdgpu-flat-work-group-size\"");
    take_outer_fact(m, OF_FUNCTION, NULL, SLOT_WHOLE, "!reqd_work_group_size");
    machine_undefined(m, t_not(s->g, t_below(s->g, value, size)), "an id outside the work-group");
  }
  s->out[0].at[0] = element_of(s->g, t_zext(s->g, value, s->out[0].type.bits));
}

static bool beside_code(Step *s) {
  if (!has_lanes(s->m))
    machine_fail(s->m, "%s", s->operation->opcode);
  return !s->m->failure;
}

static void read_at(Step *s, Term lane) {
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = (Element){lanes_value_at(s->m, s->in[0].at[i].bits, lane),
                                lanes_value_at(s->m, s->in[0].at[i].poison, lane)};
}

void read_first_of_lanes(Step *s) { read_at(s, lanes_first(s->m, s->m->path)); }

// An operand that the instruction reads once for the wave.
static Term uniform_in(Step *s, Element x) {
  Term first = lanes_value_at(s->m, x.bits, lanes_first(s->m, s->m->path));
  machine_undefined(s->m, t_or(s->g, x.poison, t_ne(s->g, x.bits, first)),
                    "an operand that is not uniform");
  return first;
}

static Term lane_in(Step *s, uint32_t index) {
  Term lane = uniform_in(s, s->in[index].at[0]);
  return t_zext(s->g, lane, term_width(s->g, s->m->lanes->lane[LIVE]));
}

static Term active_lanes(Machine *m) {
  return t_and(m->g, m->lanes->entry, lanes_mask(m, m->path));
}

static Term is_off(Machine *m, Term lane) {
  Graph *g = m->g;
  Term from_lane = t_binary(g, T_LSHR, active_lanes(m), t_zext(g, lane, m->lanes->width));
  return t_not(g, t_zext(g, from_lane, 1));
}

static void read_lane(Step *s) {
  if (s->m->wave) {
    read_lane_in_wave(s);
    return;
  }
  if (!beside_code(s))
    return;
  Term lane = lane_in(s, 1), off = is_off(s->m, lane);
  read_at(s, lane);
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = machine_violate(s->m, s->out[0].at[i], off);
}

static void write_lane(Step *s) {
  if (s->m->wave) {
    write_lane_in_wave(s);
    return;
  }
  if (!beside_code(s))
    return;
  Term lane = lane_in(s, 1), hits = t_eq(s->g, s->m->lanes->lane[LIVE], lane);
  machine_assume(s->m, "amdgcn.writelane names an active lane");
  machine_undefined(s->m, is_off(s->m, lane), "a write to a lane that is off");
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] =
        element_ite(s->g, hits, element_of(s->g, uniform_in(s, s->in[0].at[i])), s->in[2].at[i]);
}

static void give_ballot(Step *s, Element condition) {
  s->m->lanes->crossed = true;
  Term mask = t_and(s->g, active_lanes(s->m), lanes_mask(s->m, condition.bits));
  s->out[0].at[0] = (Element){t_zext(s->g, mask, s->out[0].type.bits), condition.poison};
}

void ballot_of_lanes(Step *s) { give_ballot(s, s->in[0].at[0]); }

// With a predicate of the wrong kind the result is poison.
static void compare_lanes(Step *s) {
  Graph *g = s->g;
  Element x = s->in[0].at[0], y = s->in[1].at[0];
  uint64_t predicate = immediate(s, 2);
  bool fits = parameter(s) ? predicate < 16 : predicate >= 32 && predicate <= 41;
  if (!beside_code(s))
    return;
  give_ballot(s, fits ? (Element){compared_by_number(s->m, (uint32_t)predicate, x.bits, y.bits),
                                  t_or(g, x.poison, y.poison)}
                      : (Element){t_bool(g, false), t_bool(g, true)});
}

static void inverse_ballot(Step *s) {
  if (beside_code(s))
    s->out[0].at[0] = element_of(
        s->g,
        lanes_bit(s->m, LIVE, t_zext(s->g, uniform_in(s, s->in[0].at[0]), s->m->lanes->width)));
}

static Term count_below(Step *s) {
  Graph *g = s->g;
  if (!beside_code(s))
    return s->x[1];
  s->m->lanes->crossed = true;
  Term below = t_not(g, t_binary(g, T_SHL, t_ones(g, 64), t_zext(g, s->m->lanes->lane[LIVE], 64)));
  Term counted = t_and(g, s->x[0], t_extract(g, below, (uint32_t)parameter(s), 32));
  return t_add(g, t_unary(g, T_CTPOP, counted), s->x[1]);
}

// Only of a value that all lanes share.
static Term reduce(Step *s) {
  Graph *g = s->g;
  CoreOp op = (CoreOp)parameter(s);
  if (!beside_code(s) || !lanes_agree(s->m, s->x[0])) {
    machine_fail(s->m, "%s of a value that differs by lane", s->operation->opcode);
    return s->x[0];
  }
  if (op == T_AND)
    return s->x[0];
  s->m->lanes->crossed = true;
  Term count = t_unary(g, T_CTPOP, active_lanes(s->m));
  count = t_zext(g, op == T_XOR ? t_zext(g, count, 1) : count, s->width);
  return t_mul(g, op == T_SUB ? t_neg(g, s->x[0]) : s->x[0], count);
}

static void wave_size(Step *s) {
  Wave *wave = s->m->wave;
  if (wave)
    wave->crossed = true;
  if (wave || beside_code(s))
    s->out[0].at[0] = element_of(s->g, t_const(s->g, 32, wave ? wave->width : s->m->lanes->width));
}

// What helper lanes compute is not seen by the others.
static void same_value(Step *s) {
  if (beside_code(s))
    s->out[0] = s->in[0];
}

#define LAUNCH(name, which)                                                                        \
  { WHOLE("llvm.amdgcn." name, "a=", launched_with, which) }

#define REDUCE(name, op)                                                                           \
  { ELEMENTWISE("llvm.amdgcn.wave.reduce." name, "i=i#", reduce, op) }

static const Operation operations[] = {
    REDUCE("min", T_AND),
    REDUCE("max", T_AND),
    REDUCE("umin", T_AND),
    REDUCE("umax", T_AND),
    REDUCE("and", T_AND),
    REDUCE("or", T_AND),
    REDUCE("add", T_ADD),
    REDUCE("sub", T_SUB),
    REDUCE("xor", T_XOR),
    LAUNCH("workitem.id.x", ITEM_X),
    LAUNCH("workitem.id.y", ITEM_X + 1),
    LAUNCH("workitem.id.z", ITEM_X + 2),
    LAUNCH("workgroup.id.x", GROUP_X),
    LAUNCH("workgroup.id.y", GROUP_X + 1),
    LAUNCH("workgroup.id.z", GROUP_X + 2),
    LAUNCH("dispatch.ptr", DISPATCH_POINTER),
    LAUNCH("queue.ptr", QUEUE_POINTER),
    LAUNCH("implicitarg.ptr", IMPLICIT_POINTER),
    LAUNCH("dispatch.id", DISPATCH_ID),
    {WHOLE("llvm.amdgcn.readlane", "a=ax", read_lane, 0), .needs_wave = true, .reads_lanes = true},
    {WHOLE("llvm.amdgcn.writelane", "a=axa", write_lane, 0), .needs_wave = true},
    {WHOLE("llvm.amdgcn.icmp", "x=aa#", compare_lanes, false)},
    {WHOLE("llvm.amdgcn.fcmp", "x=aa#", compare_lanes, true)},
    {WHOLE("llvm.amdgcn.inverse.ballot", "x=x", inverse_ballot, 0)},
    {ELEMENTWISE("llvm.amdgcn.mbcnt.lo", "i=ii", count_below, 0)},
    {ELEMENTWISE("llvm.amdgcn.mbcnt.hi", "i=ii", count_below, 32)},
    {WHOLE("llvm.amdgcn.wavefrontsize", "x=", wave_size, 0), .needs_wave = true},
    {WHOLE("llvm.amdgcn.wqm", "a=a", same_value, 0)},
    {WHOLE("llvm.amdgcn.softwqm", "a=a", same_value, 0)},
};

const Family amdgpu_lanes_family = {"wave", "amdgpu", operations, COUNT_OF(operations)};
