// Instructions that reach other lanes, or registers by an index.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_exchange.h"

Term with_helpers(Act *a, Term mask) {
  const char *name = arena_printf(a->g->arena, "&quads%u", mask);
  return t_or(a->g, mask, term_leaf(a->g, ROLE_INPUT, name, term_width(a->g, mask)));
}

static Term lane_in(Act *a, uint32_t index) {
  return t_zext(a->g, integer_in(a, index, 32), term_width(a->g, a->m->lanes->lane[LIVE]));
}

static Term is_live(Act *a, Term lane) {
  Graph *g = a->g;
  return t_zext(g, t_binary(g, T_LSHR, a->m->lanes->entry, t_zext(g, lane, chip(a)->wave)), 1);
}

// What v_writelane put in this lane, if that is plain; else 0. `value` becomes what lies beneath
// the writes to other lanes.
static Term written_to(Act *a, View view, Term *value, Term lane, unsigned joins) {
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
  Node join = term_node(g, *value);
  if (!joins || join.op != T_ITE || !lanes_agree(a->m, join.arg[0]))
    return 0;
  Term first = written_to(a, view, &join.arg[1], lane, joins - 1);
  Term second = first ? written_to(a, view, &join.arg[2], lane, joins - 1) : 0;
  return second ? t_ite(g, join.arg[0], first, second) : 0;
}

// A lane that is off on entry holds anything, unless a scalar was put there.
static void read_lane(Act *a) {
  enum { JOINS = 8 };
  Graph *g = a->g;
  Bitfield field = register_at(a, 1);
  Term lane = lane_in(a, 2), live = get_field(a, field),
       idle = get_unit(a, field.unit + VECTOR_COUNT);
  Term here = written_to(a, LIVE, &live, lane, JOINS),
       there = written_to(a, IDLE, &idle, lane, JOINS);
  if (!here && term_is_const(g, lane) && !source_calls(a->p, "readlane"))
    machine_doubt(a->m, is_live(a, lane), "a scalar that was spilled to a lane");
  if (!there) {
    machine_doubt(a->m, t_not(g, is_live(a, lane)), "what a lane holds that is off on entry");
    there = lanes_share(a->m, machine_choice(a->m, 32));
  }
  a->m->lanes->crossed |= here != there;
  result(a, t_ite(g, is_live(a, lane), here ? here : lanes_value_at(a->m, live, lane), there));
}

static void write_lane(Act *a) {
  Graph *g = a->g;
  Term value = lanes_share(a->m, bits_in(a, 1, 32)), lane = lane_in(a, 2);
  for (View view = LIVE; view < VIEW_COUNT; view++) {
    uint32_t unit = register_at(a, 0).unit + view * VECTOR_COUNT;
    Term hits = t_eq(g, a->m->lanes->lane[view], lane);
    if (view == IDLE && !term_is_const(g, lane))
      hits = t_and(g, hits, t_not(g, is_live(a, lane)));
    put_unit(a, unit, overlaid(a->p, hits, value, get_unit(a, unit)));
  }
  if (!term_is_const(g, lane) || source_calls(a->p, "writelane"))
    a->m->lanes->crossed = true;
}

// With no lane active it reads lane 0, which may hold anything.
static void read_first_lane(Act *a) {
  Graph *g = a->g;
  Machine *m = a->m;
  Term value = bits_in(a, 1, 32), exec = get_field(a, exec_field(a->p));
  if (chip(a)->waterfall) {
    result(a, waterfall_read(a, value));
    return;
  }
  if (!term_is_zero(g, issue_of(a)->active[IDLE]))
    act_refuse(a, "lanes active that are off on entry");
  if (!lanes_agree(m, value))
    value = lanes_value_at(m, value, lanes_first(m, is_active(a)));
  Term any = lanes_any(m, exec);
  result(a, term_is_ones(g, any) ? value
                                 : t_ite(g, any, value, lanes_share(m, machine_choice(m, 32))));
}

static Term exchange(Act *a, Exchange how, Term value) {
  Issue *issue = issue_of(a);
  Term is_written;
  if (!term_is_zero(a->g, issue->active[IDLE]) || chip(a)->waterfall)
    act_refuse(a, "lanes active that are off on entry");
  value = exchanged(a->m, how, get_field(a, exec_field(a->p)), value, &is_written);
  issue->is_written = is_written;
  return value;
}

static uint32_t dpp_control(Act *a) {
  static const struct {
    const char *name;
    uint32_t control;
    bool has_number;
  } controls[] = {
      {"row_shl", 0x100, true},   {"row_shr", 0x110, true},      {"row_ror", 0x120, true},
      {"wave_shl", 0x130, false}, {"wave_rol", 0x134, false},    {"wave_shr", 0x138, false},
      {"wave_ror", 0x13c, false}, {"row_mirror", 0x140, false},  {"row_half_mirror", 0x141, false},
      {"row_share", 0x150, true}, {"row_newbcast", 0x150, true}, {"row_xmask", 0x160, true}};
  const char *quad = modifier(a, "quad_perm");
  uint32_t control = 0;
  for (size_t i = 0; quad && i < 4 && 2 * i + 1 < strlen(quad); i++)
    control |= (uint32_t)(quad[2 * i + 1] & 3) << 2 * i;
  for (size_t i = 0; i < COUNT_OF(controls); i++)
    if (modifier(a, controls[i].name))
      return controls[i].control +
             (controls[i].has_number ? modifier_number(a, controls[i].name) & 15 : 0);
  if (modifier(a, "row_bcast"))
    return modifier_number(a, "row_bcast") == 15 ? 0x142 : 0x143;
  if (!quad)
    act_refuse(a, "this form of DPP");
  return control;
}

Term selected_by_dpp(Act *a, Term value) {
  return exchange(a,
                  exchange_by_dpp(a->m, dpp_control(a), (uint32_t)modifier_number(a, "row_mask"),
                                  (uint32_t)modifier_number(a, "bank_mask"),
                                  modifier(a, "bound_ctrl")),
                  value);
}

// Its `op_sel` holds two flags.
static void move_in_rows(Act *a) {
  Term selector = t_concat(a->g, chosen(a, 1) ? 0 : integer_in(a, 3, 32), integer_in(a, 2, 32));
  result(a, exchange(a,
                     exchange_in_rows(a->m, selector, chosen(a, 0),
                                      modifier_bit(a, "op_sel", 0, false),
                                      modifier_bit(a, "op_sel", 1, false)),
                     integer_in(a, 1, 32)));
}

static void move_by_address(Act *a) {
  Term address = t_add_const(a->g, integer_in(a, 1, 32), modifier_number(a, "offset"));
  result(a, exchange(a, exchange_by_address(a->m, address), integer_in(a, 2, 32)));
}

static void count_below(Act *a) {
  a->m->lanes->counts_lanes = true;
  result(a, computed(a, chosen(a, 0) ? "llvm.amdgcn.mbcnt.hi" : "llvm.amdgcn.mbcnt.lo", 32,
                     integer_in(a, 1, 32), integer_in(a, 2, 32), 0));
}

// The registers of the longest vector into which the IR inserts.
static uint32_t longest_vector(const Function *source) {
  uint32_t bits = 0;
  EACH (block, source->blocks)
    EACH (instruction, block->instructions)
      if (!strcmp(instruction->opcode, "G_INSERT_VECTOR_ELT")) {
        uint32_t size = type_size(source->registers.items[instruction->defs.items[0].index].type);
        bits = size > bits ? size : bits;
      }
  return (bits + 31) / 32;
}

// The register that an index selects, from the named one on. The IR gives poison for an index past
// its vector, while the code then writes to whatever lies there.
void move_indexed(Act *a, bool writes, Term index) {
  Graph *g = a->g;
  Bitfield base = register_at(a, !writes);
  uint32_t step = units_in(base), limit = is_vector(base) ? A0 : VCC;
  uint32_t reach = writes ? longest_vector(a->p->source) : LONGEST_VECTOR;
  Term value = writes ? bits_in(a, 1, base.width) : machine_choice(a->m, base.width);
  uint32_t awaited = chip(a)->awaited[a->instruction->offset / 4].after[!writes];
  if (!reach)
    act_refuse(a, "no vector in the IR to insert into");
  for (uint32_t i = 0; i < reach && step && base.unit + i + step <= limit; i += step) {
    Bitfield field = registers_at(base.unit + i, step);
    Term hits = t_eq(g, index, t_const(g, term_width(g, index), i));
    Term moved = writes ? value : read_register(a, field);
    if (i < LONGEST_VECTOR && awaited >> i & ((1U << step) - 1))
      moved = machine_choice(a->m, base.width);
    if (writes)
      write_register(a, field, t_ite(g, hits, moved, read_register(a, field)));
    else
      value = t_ite(g, hits, moved, value);
  }
  machine_doubt(a->m, t_not(g, t_below(g, index, writes ? 1 : LONGEST_VECTOR)),
                "an index that may leave its vector");
  if (writes)
    machine_assume(a->m, "an index into registers stays within its vector");
  else
    result(a, value);
}

static void move_relative(Act *a) { move_indexed(a, chosen(a, 1), get_unit(a, M0)); }

// The index is the low byte of m0.
static void set_index_mode(Act *a) {
  const char *mode = chosen(a, 0) ? "" : word_at(a, 1)->text;
  chip(a)->index_mode = !strcmp(mode, "gpr_idx(SRC0)")  ? INDEXES_SOURCE
                        : !strcmp(mode, "gpr_idx(DST)") ? INDEXES_RESULT
                                                        : 0;
  if (*mode && !chip(a)->index_mode)
    act_refuse(a, mode);
  if (*mode)
    write_register(a, registers_at(M0, 1),
                   t_concat(a->g, machine_choice(a->m, 24), t_zext(a->g, integer_in(a, 0, 32), 8)));
}

static const Row rows[] = {
    {ROW("v_readlane_b32", read_lane, 0)},
    {ROW("v_writelane_b32", write_lane, 0)},
    {ROW("v_readfirstlane_b32", read_first_lane, 0)},
    {ROW("v_permlane{,x}16{,_var}_b32", move_in_rows, 0)},
    {ROW("ds_bpermute_b32", move_by_address, 0)},
    {ROW("v_mbcnt_{lo,hi}_u32_b32", count_below, 0)},
    {ROW("{v,s}_movrel{s,d}_b{32,64}", move_relative, 0)},
    {ROW("s_set_gpr_idx_{on,off}", set_index_mode, 0)},
};

const RowFamily amdgpu_across = {
    "AMD's RDNA3 instruction set: \"VGPR Indexing\", \"Data Parallel Processing\", \"LDS "
    "Lane-permute Ops\", and VOP1 and VOP3 instructions",
    rows, COUNT_OF(rows)};
