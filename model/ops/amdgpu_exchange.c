// From AMD's RDNA3 and Vega instruction sets: "Data Parallel Processing", V_PERMLANE16_B32 and
// DS_BPERMUTE_B32.
#include "model/ops/amdgpu_exchange.h"

#include "model/ops/amdgpu_mir.h"
#include "model/state/lanes.h"

static Term own_lane(Machine *m) { return m->lanes->lane[LIVE]; }

// The observed lane's number with its lowest bits replaced.
static Term with_low(Machine *m, Term low) {
  uint32_t bits = term_width(m->g, low), width = term_width(m->g, own_lane(m));
  return t_concat(m->g, bits < width ? t_extract(m->g, own_lane(m), bits, width - bits) : 0, low);
}

static Term entry_of(Graph *g, Term table, Term index, uint32_t bits) {
  uint32_t width = term_width(g, table);
  return t_zext(
      g, t_binary(g, T_LSHR, table, t_mul(g, t_zext(g, index, width), t_const(g, width, bits))),
      bits);
}

Exchange exchange_by_dpp(Machine *m, uint32_t control, uint32_t rows, uint32_t banks,
                         bool gives_zero) {
  Graph *g = m->g;
  Term own = own_lane(m), row = t_extract(g, own, 4, term_width(g, own) - 4);
  Exchange how = {.gives_zero = gives_zero};
  how.enabled = t_and(g, entry_of(g, t_const(g, 4, rows & 15), row, 1),
                      entry_of(g, t_const(g, 4, banks & 15), t_extract(g, own, 2, 2), 1));
  how.lane = dpp_source(g, own, control, &how.in_range);
  if (!how.lane)
    machine_fail(m, "the DPP control %#x", control);
  how.lane = how.lane ? how.lane : own;
  return how;
}

Exchange exchange_in_rows(Machine *m, Term selector, bool crosses, bool fetches_inactive,
                          bool gives_zero) {
  Graph *g = m->g;
  Term own = own_lane(m), row = t_xor(g, t_extract(g, own, 4, 1), t_bool(g, crosses));
  Term place = term_width(g, selector) == 64 ? entry_of(g, selector, t_zext(g, own, 4), 4)
                                             : t_zext(g, selector, 4);
  return (Exchange){with_low(m, t_concat(g, row, place)), t_bool(g, true), t_bool(g, true),
                    fetches_inactive, gives_zero};
}

// On GFX10 and GFX11 each half of a wave of 64 keeps to itself.
Exchange exchange_by_address(Machine *m, Term address) {
  Graph *g = m->g;
  bool by_halves = m->lanes->generation == 10 || m->lanes->generation == 11;
  Term lane = t_extract(g, address, 2, by_halves ? 5 : term_width(g, own_lane(m)));
  return (Exchange){with_low(m, lane), t_bool(g, true), t_bool(g, true), false, true};
}

Term exchanged(Machine *m, Exchange how, Term active, Term value, Term *is_written) {
  Graph *g = m->g;
  uint32_t width = term_width(g, value);
  Term found = t_and(g, how.in_range, entry_of(g, active, how.lane, 1));
  m->lanes->crossed = true;
  *is_written =
      t_and(g, how.enabled, how.gives_zero || how.fetches_inactive ? t_bool(g, true) : found);
  return t_ite(g, found, lanes_value_at(m, value, how.lane),
               how.fetches_inactive ? machine_choice(m, width) : t_zero(g, width));
}

static bool has_operands(Step *s, uint32_t count) {
  if (!has_lanes(s->m) || s->instruction->uses.count != count)
    machine_fail(s->m, "%s", s->operation->opcode);
  return !s->m->failure;
}

// Without an old value, what is not written is poison.
static void give(Step *s, Exchange how, const Value *old, Value source) {
  Graph *g = s->g;
  Term active = t_and(g, s->m->lanes->entry, lanes_mask(s->m, s->m->path)), is_written;
  for (uint32_t i = 0; i < source.count; i++) {
    Element read = {exchanged(s->m, how, active, source.at[i].bits, &is_written),
                    lanes_value_at(s->m, source.at[i].poison, how.lane)};
    read.poison = t_and(g, read.poison, t_and(g, how.in_range, entry_of(g, active, how.lane, 1)));
    s->out[0].at[i] =
        element_ite(g, is_written, read, old ? old->at[i] : (Element){read.bits, t_bool(g, true)});
  }
}

void move_lanes_by_dpp(Step *s) {
  uint32_t first = strstr(s->operation->opcode, "update") != NULL;
  if (has_operands(s, first + 5))
    give(s,
         exchange_by_dpp(s->m, (uint32_t)immediate(s, first + 1), (uint32_t)immediate(s, first + 2),
                         (uint32_t)immediate(s, first + 3), immediate(s, first + 4)),
         first ? s->in : NULL, s->in[first]);
}

// The two halves of a table are read from the first active lane.
void move_lanes_in_rows(Step *s) {
  Machine *m = s->m;
  bool has_table = !strstr(s->operation->opcode, ".var");
  if (!has_operands(s, 5 + has_table))
    return;
  Element selector = value_whole(s->g, value_join(s->g, s->in + 2, 1 + has_table));
  machine_require(m, selector.poison, "poison that selects a lane");
  if (has_table)
    selector.bits = lanes_value_at(m, selector.bits, lanes_first(m, m->path));
  give(s,
       exchange_in_rows(m, selector.bits, parameter(s), immediate(s, 3 + has_table),
                        immediate(s, 4 + has_table)),
       s->in, s->in[1]);
}

static void move_by_address(Step *s) {
  if (!has_operands(s, 2))
    return;
  give(s, exchange_by_address(s->m, s->in[0].at[0].bits), NULL, s->in[1]);
  s->out[0].at[0] = machine_violate(s->m, s->out[0].at[0], s->in[0].at[0].poison);
}

static const Operation operations[] = {
    {WHOLE("llvm.amdgcn.mov.dpp", "a=a*", move_lanes_by_dpp, 0)},
    {WHOLE("llvm.amdgcn.permlane16.var", "a=aa*", move_lanes_in_rows, false)},
    {WHOLE("llvm.amdgcn.permlanex16.var", "a=aa*", move_lanes_in_rows, true)},
    {WHOLE("llvm.amdgcn.ds.bpermute", "a=aa", move_by_address, 0)},
};

const Family amdgpu_exchange_family = {"wave", "amdgpu", operations, COUNT_OF(operations)};
