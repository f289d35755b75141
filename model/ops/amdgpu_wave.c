// AMDGPU operations on a whole wave: reading across lanes, and the scalar instructions with which a
// waterfall loop changes the exec mask.
#include "model/ops/amdgpu_mir.h"
#include "model/state/lanes.h"
#include "model/state/wave.h"

// The parameter of a row is a width, plus one of these.
enum { WIDTH = 0xff, COMBINE = 0x100, MOVE = T_LEAF * COMBINE };
enum { AND = T_AND * COMBINE, OR = T_OR * COMBINE, XOR = T_XOR * COMBINE };
enum { AND_NOT = T_NOT * COMBINE, EQUAL = T_EQ * COMBINE, UNEQUAL = T_XOR * COMBINE };

static uint32_t width_of(const Step *s) { return (uint32_t)parameter(s) & WIDTH; }
static int kind_of(const Step *s) { return parameter(s) & ~WIDTH; }

static bool in_wave(Step *s, uint32_t results, uint32_t operands) {
  if (!s->m->wave)
    machine_fail(s->m, "%s", s->operation->opcode);
  else if (s->instruction->defs.count != results || s->instruction->uses.count != operands)
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
  else
    s->m->wave->crossed = true;
  return !s->m->failure;
}

// Machine instructions know nothing of poison.
static Term source(Step *s, uint32_t index, uint32_t width) {
  if (operand(s, index)->kind == OPERAND_IMMEDIATE)
    return t_signed(s->g, width, operand(s, index)->immediate);
  if (operand(s, index)->kind == OPERAND_GLOBAL && width == 32)
    return symbol_half(s, index);
  if (!s->in[index].count || value_width(s->g, s->in[index]) != width) {
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
    return t_zero(s->g, width);
  }
  Element whole = value_whole(s->g, s->in[index]);
  machine_require(s->m, whole.poison, "poison that decides which lanes run");
  return whole.bits;
}

static void give(Step *s, Term bits) { s->out[0] = value_of(s->g, bits); }

static void read_first(Step *s) {
  if (has_lanes(s->m))
    read_first_of_lanes(s);
  else if (in_wave(s, 1, 1))
    s->out[0] = wave_first(s->m, s->in[0]);
}

static void read_any(Step *s) {
  Machine *m = s->m;
  if (!in_wave(s, 1, 1))
    return;
  uint32_t leaves = s->g->leaves.count;
  Term any = machine_choice(m, term_width(s->g, m->wave->lane)), exec = m->wave->exec;
  wave_share_choices(m, leaves);
  Term lane = t_ite(s->g, mask_has(s->g, exec, any), any, wave_first_lane(m, exec));
  s->out[0] = wave_value_at(m, s->in[0], lane);
}

static void ballot(Step *s) {
  if (has_lanes(s->m))
    ballot_of_lanes(s);
  else if (in_wave(s, 1, 1))
    give(s, t_zext(s->g, wave_ballot(s->m, source(s, 0, 1)), type_size(s->out[0].type)));
}

static void any_lane(Step *s) {
  if (!in_wave(s, 1, 1))
    return;
  Term any = t_not(s->g, t_is_zero(s->g, wave_ballot(s->m, source(s, 0, 1))));
  give(s, t_zext(s->g, any, type_size(s->out[0].type)));
}

static Term scalar_condition(Step *s) { return t_not(s->g, t_is_zero(s->g, s->x[0])); }

static void compare_lanes(Step *s) {
  if (!in_wave(s, 1, 2))
    return;
  Term same = t_eq(s->g, source(s, 0, width_of(s)), source(s, 1, width_of(s)));
  give(s, wave_ballot(s->m, kind_of(s) == EQUAL ? same : t_not(s->g, same)));
}

static Term combine(Step *s, Term a, Term b) {
  s->m->wave->scc_changed = true;
  if (kind_of(s) == AND_NOT)
    return t_and(s->g, a, t_not(s->g, b));
  return t_binary(s->g, (CoreOp)(kind_of(s) / COMBINE), a, b);
}

static void scalar_logic(Step *s) {
  if (!in_wave(s, 1, kind_of(s) == MOVE ? 1 : 2))
    return;
  Term first = source(s, 0, width_of(s));
  give(s, kind_of(s) == MOVE ? first : combine(s, first, source(s, 1, width_of(s))));
}

// The 32-bit form leaves the upper half of a wider mask alone.
static void save_exec(Step *s) {
  Graph *g = s->g;
  if (!in_wave(s, 1, 1))
    return;
  Wave *w = s->m->wave;
  uint32_t width = width_of(s);
  if (width > w->width) {
    machine_fail(s->m, "%s in a wave of %u lanes", s->operation->opcode, w->width);
    return;
  }
  Term old = t_zext(g, w->exec, width);
  Term upper = width < w->width ? t_extract(g, w->exec, width, w->width - width) : 0;
  wave_set_exec(s->m, t_concat(g, upper, combine(s, source(s, 0, width), old)));
  give(s, old);
}

static void branch_on_exec(Step *s) {
  if (!in_wave(s, 0, 1))
    return;
  Term none = t_is_zero(s->g, s->m->wave->exec);
  if (operand(s, 0)->kind != OPERAND_BLOCK)
    machine_malformed(s->m, "it names no block");
  else
    machine_jump(s->m, parameter(s) ? t_not(s->g, none) : none, operand(s, 0)->index);
}

#define ON_WAVE(name, meaning, value)                                                              \
  { WHOLE(name, "*=*", meaning, value), .needs_wave = true }
#define ACROSS(name, meaning, value)                                                               \
  { WHOLE(name, "*=*", meaning, value), .needs_wave = true, .reads_lanes = true }
#define BOTH_WIDTHS(name, suffix, meaning, kind)                                                   \
  ON_WAVE(name "_B32" suffix, meaning, (kind) | 32),                                               \
      ON_WAVE(name "_B64" suffix, meaning, (kind) | 64)
#define LOGIC(name, kind)                                                                          \
  BOTH_WIDTHS(name, "", scalar_logic, kind), BOTH_WIDTHS(name, "_term", scalar_logic, kind)

static const Operation operations[] = {
    ACROSS("llvm.amdgcn.readfirstlane", read_first, 0),
    ACROSS("V_READFIRSTLANE_B32", read_first, 0),
    ACROSS("G_AMDGPU_READANYLANE", read_any, 0),
    ACROSS("llvm.amdgcn.ballot", ballot, 0),
    ACROSS("G_AMDGPU_COPY_SCC_VCC", any_lane, 0),
    {ELEMENTWISE("G_AMDGPU_COPY_VCC_SCC", "b=x", scalar_condition, 0), .scalar_operands = 1},
    ACROSS("V_CMP_EQ_U32_e64", compare_lanes, EQUAL | 32),
    ACROSS("V_CMP_EQ_U64_e64", compare_lanes, EQUAL | 64),
    ACROSS("V_CMP_NE_U32_e64", compare_lanes, UNEQUAL | 32),
    ACROSS("V_CMP_NE_U64_e64", compare_lanes, UNEQUAL | 64),
    LOGIC("S_MOV", MOVE),
    LOGIC("S_AND", AND),
    LOGIC("S_OR", OR),
    LOGIC("S_XOR", XOR),
    LOGIC("S_ANDN2", AND_NOT),
    BOTH_WIDTHS("S_AND_SAVEEXEC", "", save_exec, AND),
    BOTH_WIDTHS("S_OR_SAVEEXEC", "", save_exec, OR),
    BOTH_WIDTHS("S_XOR_SAVEEXEC", "", save_exec, XOR),
    BOTH_WIDTHS("S_ANDN2_SAVEEXEC", "", save_exec, AND_NOT),
    ON_WAVE("SI_WATERFALL_LOOP", branch_on_exec, true),
    ON_WAVE("S_CBRANCH_EXECNZ", branch_on_exec, true),
    ON_WAVE("S_CBRANCH_EXECZ", branch_on_exec, false),
};

const Family amdgpu_wave_family = {"wave", "amdgpu", operations, COUNT_OF(operations)};
