// What moves the bits of xmm registers without computing on them.
#include "model/isa/x86/x86.h"

static uint32_t lettered_width(const Act *a, uint32_t part) {
  return 8U << strcspn("BWDQ", (char[]){*a->match.text[part], 0});
}

static uint32_t control_byte(Act *a) { return (uint32_t)number_at(a, x86_operand(a, -1)) & 0xff; }

// The parameter is the alignment that memory must have.
static void move_whole(Act *a) {
  uint32_t align = (uint32_t)a->row->parameter;
  x86_write_aligned(a, 0, x86_read_aligned(a, 1, 128, align), align);
}

static void move_low(Act *a) { x86_write(a, 0, x86_read(a, 1, (uint32_t)a->row->parameter)); }

static void merge_low(Act *a) {
  put(a, 0, with_bits(a->g, get(a, 1), 0, x86_read(a, 2, (uint32_t)a->row->parameter)));
}

static void merge_high(Act *a) { put(a, 0, with_bits(a->g, get(a, 1), 64, x86_read(a, 2, 64))); }
static void store_high(Act *a) { x86_write(a, 0, lane_of(a->g, x86_read(a, 1, 128), 1, 64)); }

static void high_to_low(Act *a) {
  put(a, 0, with_bits(a->g, get(a, 1), 0, lane_of(a->g, get(a, 2), 1, 64)));
}

static void insert(Act *a) {
  uint32_t width = lettered_width(a, 1);
  put(a, 0, with_bits(a->g, get(a, 1), control_byte(a) * width % 128, x86_read(a, 2, width)));
}

static void extract(Act *a) {
  uint32_t width = a->row->parameter ? 32 : lettered_width(a, 1);
  x86_write(a, 0, t_extract(a->g, x86_read(a, 1, 128), control_byte(a) * width % 128, width));
}

static void insert_float(Act *a) {
  Graph *g = a->g;
  uint32_t control = control_byte(a);
  Term x = x86_is_memory(a, 2) ? x86_read(a, 2, 32) : lane_of(g, get(a, 2), control >> 6, 32);
  Term result = with_bits(g, get(a, 1), (control >> 4 & 3) * 32, x);
  for (uint32_t lane = 0; lane < 4; lane++)
    result = control >> lane & 1 ? with_bits(g, result, 32 * lane, t_zero(g, 32)) : result;
  put(a, 0, result);
}

static void gather_signs(Act *a) {
  uint32_t width = 8U << chosen(a, 1) << (chosen(a, 1) > 0);
  Term signs = 0;
  for (uint32_t lane = 0; lane < 128 / width; lane++)
    signs = t_concat(a->g, t_sign(a->g, lane_of(a->g, get(a, 1), lane, width)), signs);
  put(a, 0, signs);
}

// Each field of the control picks an element: of `low` for the lower half, and else of `high`.
static Term picked(Graph *g, Term low, Term high, uint32_t width, uint32_t control) {
  uint32_t count = term_width(g, low) / width;
  Term result = 0;
  for (uint32_t lane = 0; lane < count; lane++, control /= count)
    result = t_concat(g, lane_of(g, lane < count / 2 ? low : high, control % count, width), result);
  return result;
}

static void shuffle_one(Act *a) {
  Term x = x86_vector(a, 1, 128);
  put(a, 0, picked(a->g, x, x, (uint32_t)a->row->parameter, control_byte(a)));
}

static void shuffle_two(Act *a) {
  Term x = get(a, 1);
  put(a, 0, picked(a->g, x, x86_vector(a, 2, 128), matched(a, 1, "S") ? 32 : 64, control_byte(a)));
}

static void shuffle_half(Act *a) {
  Term x = x86_vector(a, 1, 128), half = lane_of(a->g, x, chosen(a, 1), 64);
  put(a, 0, with_bits(a->g, x, 64 * chosen(a, 1), picked(a->g, half, half, 16, control_byte(a))));
}

static void duplicate_floats(Act *a) {
  Term x = x86_vector(a, 1, 128);
  put(a, 0, picked(a->g, x, x, 32, matched(a, 1, "L") ? 0xa0 : 0xf5));
}

static void broadcast(Act *a) {
  uint32_t width = a->row->parameter ? (uint32_t)a->row->parameter : lettered_width(a, 0);
  Term x = x86_read(a, 1, width);
  while (term_width(a->g, x) < 128)
    x = t_concat(a->g, x, x);
  put(a, 0, x);
}

static void shuffle_bytes(Act *a) {
  Graph *g = a->g;
  Term x = get(a, 1), control = x86_vector(a, 2, 128), result = 0;
  for (uint32_t lane = 0; lane < 16; lane++) {
    Term index = lane_of(g, control, lane, 8);
    Term amount = t_zext(g, t_concat(g, t_zext(g, index, 4), t_zero(g, 3)), 128);
    Term byte = t_zext(g, t_binary(g, T_LSHR, x, amount), 8);
    result = t_concat(g, t_ite(g, t_sign(g, index), t_zero(g, 8), byte), result);
  }
  put(a, 0, result);
}

static void interleave(Act *a) {
  Graph *g = a->g;
  uint32_t width = (uint32_t)a->row->parameter << chosen(a, 2), count = 64 / width;
  Term x = get(a, 1), y = x86_vector(a, 2, 128), result = 0;
  for (uint32_t lane = chosen(a, 1) * count; lane < (chosen(a, 1) + 1) * count; lane++)
    result =
        t_concat(g, t_concat(g, lane_of(g, y, lane, width), lane_of(g, x, lane, width)), result);
  put(a, 0, result);
}

static Term shifted_by_bytes(Act *a, CoreOp op, Term x) {
  return t_binary(a->g, op, x, t_const(a->g, term_width(a->g, x), UINT64_C(8) * control_byte(a)));
}

static void shift_bytes(Act *a) {
  put(a, 0, shifted_by_bytes(a, matched(a, 1, "L") ? T_SHL : T_LSHR, get(a, 1)));
}

static void align_right(Act *a) {
  Term high = get(a, 1);
  put(a, 0, shifted_by_bytes(a, T_LSHR, t_concat(a->g, high, x86_vector(a, 2, 128))));
}

static void blend_by(Act *a, uint32_t width, Term (*takes)(Act *, uint32_t lane, uint32_t width)) {
  Graph *g = a->g;
  Term x = get(a, 1), y = x86_vector(a, 2, 128), result = 0;
  for (uint32_t lane = 0; lane < 128 / width; lane++)
    result = t_concat(
        g, t_ite(g, takes(a, lane, width), lane_of(g, y, lane, width), lane_of(g, x, lane, width)),
        result);
  put(a, 0, result);
}

static Term control_bit(Act *a, uint32_t lane, uint32_t width) {
  (void)width;
  return t_bool(a->g, control_byte(a) >> lane & 1);
}

static Term mask_sign(Act *a, uint32_t lane, uint32_t width) {
  Term mask = x86_is_vex(a) ? x86_read(a, 3, 128) : get_unit(a, XMM0);
  return t_sign(a->g, lane_of(a->g, mask, lane, width));
}

static void blend(Act *a) { blend_by(a, 16U << chosen(a, 1), control_bit); }
static void blend_by_mask(Act *a) {
  blend_by(a, chosen(a, 1) ? 16U << chosen(a, 1) : 8, mask_sign);
}

static void widen(Act *a) {
  Graph *g = a->g;
  uint32_t from = lettered_width(a, 2), to = lettered_width(a, 3);
  Term x = x86_read(a, 1, 128 / to * from), result = 0;
  for (uint32_t lane = 0; lane < 128 / to; lane++)
    result = t_concat(g, extend(g, matched(a, 1, "S"), lane_of(g, x, lane, from), to), result);
  put(a, 0, result);
}

static const Row rows[] = {
    {ROW("{,V}MOV{APS,APD,DQA}{rr,rm,mr}{,_REV}", move_whole, 16)},
    {ROW("{,V}MOV{UPS,UPD,DQU}{rr,rm,mr}{,_REV}", move_whole, 0)},
    {ROW("{,V}MOV{SSrm,SSmr,DI2PDIrr,DI2PDIrm,PDI2DIrr,PDI2DImr}", move_low, 32)},
    {ROW("{,V}MOV{SD,64toPQI,QI2PQI}rm", move_low, 64)},
    {ROW("{,V}MOV{SD,LPS,LPD,PQIto64,PQI2QI}mr", move_low, 64)},
    {ROW("{,V}MOV{64toPQI,ZPQILo2PQI,PQIto64,PQI2QI}rr", move_low, 64)},
    {ROW("{,V}MOVSSrr{,_REV}", merge_low, 32)},
    {ROW("{,V}MOV{SDrr,SDrr_REV,LPSrm,LPDrm}", merge_low, 64)},
    {ROW("{,V}MOV{HPSrm,HPDrm,LHPSrr}", merge_high, 0)},
    {ROW("{,V}MOVHP{S,D}mr", store_high, 0)},
    {ROW("{,V}MOVHLPSrr", high_to_low, 0)},
    {ROW("{,V}PINSR{B,W,D,Q}{rri,rmi}", insert, 0)},
    {ROW("{,V}PEXTR{B,W,D,Q}{rri,mri}{,_REV}", extract, 0)},
    {ROW("{,V}EXTRACTPS{rri,mri}", extract, true)},
    {ROW("{,V}INSERTPS{rri,rmi}", insert_float, 0)},
    {ROW("{,V}{PMOVMSKB,MOVMSKPS,MOVMSKPD}rr", gather_signs, 0)},
    {ROW("{PSHUFD,VPSHUFD,VPERMILPS}{ri,mi}", shuffle_one, 32)},
    {ROW("VPERMILPD{ri,mi}", shuffle_one, 64)},
    {ROW("{,V}SHUFP{S,D}{rri,rmi}", shuffle_two, 0)},
    {ROW("{,V}PSHUF{L,H}W{ri,mi}", shuffle_half, 0)},
    {ROW("{,V}MOVS{L,H}DUP{rr,rm}", duplicate_floats, 0)},
    {ROW("{,V}MOVDDUP{rr,rm}", broadcast, 64)},
    {ROW("VBROADCASTSS{rr,rm}", broadcast, 32)},
    {ROW("VPBROADCAST{B,W,D,Q}{rr,rm}", broadcast, 0)},
    {ROW("{,V}PSHUFB{rr,rm}", shuffle_bytes, 0)},
    {ROW("{,V}PUNPCK{L,H}{BW,WD,DQ,QDQ}{rr,rm}", interleave, 8)},
    {ROW("{,V}UNPCK{L,H}P{S,D}{rr,rm}", interleave, 32)},
    {ROW("{,V}PS{L,R}LDQri", shift_bytes, 0)},
    {ROW("{,V}PALIGNR{rri,rmi}", align_right, 0)},
    {ROW("{,V}{PBLENDW,BLENDPS,BLENDPD}{rri,rmi}", blend, 0)},
    {ROW("{,V}{PBLENDVB,BLENDVPS,BLENDVPD}{rr0,rm0,rrr,rmr}", blend_by_mask, 0)},
    {ROW("{,V}PMOV{S,Z}X{B,W,D}{W,D,Q}{rr,rm}", widen, 0)},
};

const RowFamily x86_vector_moves = {"Intel's manual, volume 2: SSE's moves", rows, COUNT_OF(rows)};
