// Float arithmetic, in the vector ALU and in the scalar one. A NaN result is any quiet NaN.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"
#include "model/ops/floats.h"

static Term in(Act *a, uint32_t index) { return float_in(a, index, type_width(a)); }
// The third source, which an accumulating instruction has in the register of its result.
static Term addend(Act *a) { return in(a, word_count(a) > 3 ? 3 : 0); }

static void generic(Act *a) {
  bool reversed = is_named(a, "rev");
  Term x = in(a, 1 + reversed), y = word_count(a) > 2 ? in(a, 2 - reversed) : 0;
  float_result(a, computed(a, a->row->generic, type_width(a), x, y, 0));
}

static void fused(Act *a) {
  float_result(a, computed(a, a->row->generic, type_width(a), in(a, 1), in(a, 2), addend(a)));
}

// These round twice, and know no denormals whatever the mode.
static Term unfused_result(Act *a, const char *multiply, Term x, Term y, Term z) {
  Term mode[MODE_COUNT];
  uint32_t width = term_width(a->g, x);
  memcpy(mode, a->m->mode, sizeof mode);
  for (int bit = 0; bit < MODE_COUNT; bit++)
    a->m->mode[bit] = t_bool(a->g, true);
  Term sum = computed(a, "G_FADD", width, computed(a, multiply, width, x, y, 0), z, 0);
  memcpy(a->m->mode, mode, sizeof mode);
  return sum;
}

static void unfused(Act *a) {
  float_result(a, unfused_result(a, a->row->generic, in(a, 1), in(a, 2), addend(a)));
}

// `op_sel_hi` says which sources are halves, and `op_sel` then which half.
static Term mixed_in(Act *a, uint32_t source) {
  if (!modifier_bit(a, "op_sel_hi", source, false))
    return float_in(a, 1 + source, 32);
  return computed(a, "G_FPEXT", 32, float_in(a, 1 + source, 16), 0, 0);
}

static void mixed(Act *a) {
  Term x = mixed_in(a, 0), y = mixed_in(a, 1), z = mixed_in(a, 2);
  Term value =
      chosen(a, 0) ? computed(a, "G_FMA", 32, x, y, z) : unfused_result(a, "G_FMUL", x, y, z);
  modifier(a, "op_sel");
  if (!chosen(a, 1)) {
    float_result(a, value);
    return;
  }
  value = computed(a, "G_FPTRUNC", 16, value, 0, 0);
  if (modifier(a, "clamp"))
    value = computed(a, "G_AMDGPU_CLAMP", 16, value, 0, 0);
  write_register(
      a, (Bitfield){register_at(a, 0).unit, chosen(a, 1) == 2 ? 16 : 0, 16, REST_KEPT, false},
      value);
}

// In IEEE mode a signalling NaN wins. Only the mode for inputs flushes a denormal, and before GFX9
// none does.
static Term extreme_of(Act *a, bool greatest, Term x, Term y) {
  static const char *const opcodes[][2] = {{"G_FMINNUM_IEEE", "G_FMAXNUM_IEEE"},
                                           {"G_FMINIMUMNUM", "G_FMAXIMUMNUM"},
                                           {"G_FMINIMUM", "G_FMAXIMUM"}};
  bool quiets = !chip(a)->mode.no_ieee && chip(a)->generation < 12;
  uint32_t kind = is_named(a, "imum") ? 2 : !quiets;
  Term mode[MODE_COUNT];
  memcpy(mode, a->m->mode, sizeof mode);
  for (int bit = 0; bit < MODE_COUNT; bit++)
    a->m->mode[bit] = chip(a)->generation < 9
                          ? t_bool(a->g, false)
                          : mode[bit <= FLUSH_F32_OUTPUTS ? FLUSH_F32_INPUTS : FLUSH_OTHER_INPUTS];
  Term value = x == y && kind < 2 ? computed(a, "G_FCANONICALIZE", type_width(a), x, 0, 0)
                                  : computed(a, opcodes[kind][greatest], type_width(a), x, y, 0);
  memcpy(a->m->mode, mode, sizeof mode);
  return value;
}

static void extreme(Act *a) {
  bool first = matched(a, 1, "max"), second = matched(a, 3, "3") ? first : !first;
  Term value = extreme_of(a, first, in(a, 1), in(a, 2));
  float_result(a, word_count(a) > 3 ? extreme_of(a, second, value, in(a, 3)) : value);
}

// With a NaN among the sources it is their minimum.
static void middle(Act *a) {
  Graph *g = a->g;
  Term x = in(a, 1), y = in(a, 2), z = in(a, 3);
  Term low = extreme_of(a, false, x, y), high = extreme_of(a, true, x, y);
  Term has_nan = t_or(g, f_is_nan(g, x), t_or(g, f_is_nan(g, y), f_is_nan(g, z)));
  Term median = extreme_of(a, true, low, extreme_of(a, false, high, z));
  float_result(a, t_ite(g, has_nan, extreme_of(a, false, low, z),
                        median_by_hardware(a->m, (Term[]){x, y, z}, median)));
}

static void scale(Act *a) {
  uint32_t width = type_width(a);
  float_result(
      a, computed(a, "G_FLDEXP", width, in(a, 1), integer_in(a, 2, width == 16 ? 16 : 32), 0));
}

// LLVM works around two faults of GFX6 that its intrinsics keep. There the fraction may be 1, and
// that of a NaN or an infinity may be anything, as may their mantissa and exponent.
static bool has_faults(Act *a, const char *intrinsic) {
  return chip(a)->generation == 6 && !source_calls(a->p, intrinsic + strlen("llvm.amdgcn."));
}

static Term if_finite(Act *a, Term x, Term part) {
  return unsettled(a, t_or(a->g, f_is_nan(a->g, x), f_is_infinite(a->g, x)), part,
                   machine_choice(a->m, term_width(a->g, part)),
                   "a part of an infinity or a NaN on GFX6");
}

static void fraction(Act *a) {
  Graph *g = a->g;
  Term x = in(a, 1), one = f_const(g, type_width(a), 1);
  Term part = computed(a, a->row->generic, type_width(a), x, 0, 0);
  if (has_faults(a, a->row->generic))
    part = if_finite(a, x,
                     unsettled(a, t_eq(g, part, t_add_const(g, one, -1)), part, one,
                               "a fraction next to 1 on GFX6"));
  float_result(a, part);
}

static void split_exponent(Act *a) {
  const char *intrinsic = chosen(a, 0) ? "llvm.amdgcn.frexp.exp" : "llvm.amdgcn.frexp.mant";
  Term x = in(a, 1);
  uint32_t width = chosen(a, 0) == 2 ? 32 : chosen(a, 0) ? 16 : type_width(a);
  Term part = computed(a, intrinsic, width, x, 0, 0);
  if (has_faults(a, intrinsic))
    part = if_finite(a, x, part);
  (chosen(a, 0) ? result : float_result)(a, part);
}

// The first source is the one of the other two, the denominator and the numerator, that is scaled.
static void divide_scale(Act *a) {
  Graph *g = a->g;
  issue_of(a)->first_source = 2;
  Term x = in(a, 2), denominator = in(a, 3), numerator = in(a, 4);
  if (x != denominator && x != numerator)
    act_refuse(a, "three different sources");
  Value out[] = {{.type = scalar_type(type_width(a))}, {.type = scalar_type(1)}};
  compute_all(a, "llvm.amdgcn.div.scale", out, 2,
              (Term[]){numerator, denominator, t_bool(g, x == numerator)}, 3, 4);
  float_result(a, out[0].at[0].bits);
  if (!register_at(a, 1).is_zero)
    write_register(a, register_at(a, 1), ballot(a, out[1].at[0].bits));
}

static void divide_last_step(Act *a) {
  Term flag = flag_of(a, get_field(a, registers_at(VCC, chip(a)->wave / 32)));
  Value out = {.type = scalar_type(type_width(a))};
  compute_all(a, "llvm.amdgcn.div.fmas", &out, 1, (Term[]){in(a, 1), in(a, 2), in(a, 3), flag}, 4,
              0);
  float_result(a, out.at[0].bits);
}

#define ANY "_f{16,32,64}"
#define GENERIC(pattern, opcode)                                                                   \
  { ROW(pattern, generic, 0), .generic = (opcode) }
#define APPROXIMATE(name, intrinsic) GENERIC("v{,_s}_" name ANY, "llvm.amdgcn." intrinsic)

static const Row rows[] = {
    GENERIC("{v,s}_add" ANY, "G_FADD"),
    GENERIC("{v,s}_sub{,rev}" ANY, "G_FSUB"),
    GENERIC("{v,s}_mul" ANY, "G_FMUL"),
    GENERIC("v_mul_{legacy,dx9_zero}_f32", "llvm.amdgcn.fmul.legacy"),
    {ROW("{v,s}_fma{,c,ak,mk,_legacy}_f16", fused, 0), .generic = "G_FMA"},
    {ROW("{v,s}_fma{,c,ak,mk}_f{32,64}", fused, 0), .generic = "G_FMA"},
    {ROW("v_fma{,c}_{legacy,dx9_zero}_f32", fused, 0), .generic = "llvm.amdgcn.fma.legacy"},
    {ROW("v_ma{d,c,dak,dmk}_f{16,32}", unfused, 0), .generic = "G_FMUL"},
    {ROW("v_mad_legacy_f16", unfused, 0), .generic = "G_FMUL"},
    {ROW("v_ma{d,c}_legacy_f32", unfused, 0), .generic = "llvm.amdgcn.fmul.legacy"},
    {ROW("v_{mad,fma}_mix{_f32,lo_f16,hi_f16}", mixed, 0)},
    {ROW("{v,s}_{min,max}{,imum}{,3,min,max,minimum,maximum}{,_num}" ANY, extreme, 0)},
    {ROW("v_med3{,_num}_f{16,32}", middle, 0)},
    GENERIC("v_min_legacy_f32", "G_AMDGPU_FMIN_LEGACY"),
    GENERIC("v_max_legacy_f32", "G_AMDGPU_FMAX_LEGACY"),
    GENERIC("{v,s}_trunc" ANY, "G_INTRINSIC_TRUNC"),
    GENERIC("{v,s}_ceil" ANY, "G_FCEIL"),
    GENERIC("{v,s}_floor" ANY, "G_FFLOOR"),
    GENERIC("{v,s}_rndne" ANY, "G_INTRINSIC_ROUNDEVEN"),
    {ROW("v_fract" ANY, fraction, 0), .generic = "llvm.amdgcn.fract"},
    {ROW("v_ldexp" ANY, scale, 0)},
    {ROW("v_frexp_{mant,exp_i16,exp_i32}" ANY, split_exponent, 0)},
    APPROXIMATE("rcp", "rcp"),
    APPROXIMATE("rsq", "rsq"),
    APPROXIMATE("sqrt", "sqrt"),
    APPROXIMATE("exp", "exp2"),
    APPROXIMATE("log", "log"),
    APPROXIMATE("sin", "sin"),
    APPROXIMATE("cos", "cos"),
    APPROXIMATE("rcp_legacy", "rcp.legacy"),
    APPROXIMATE("rsq_clamp", "rsq.clamp"),
    GENERIC("v_rcp_iflag_f32", "G_AMDGPU_RCP_IFLAG"),
    {ROW("v_div_scale_f{32,64}", divide_scale, 0)},
    {ROW("v_div_fmas_f{32,64}", divide_last_step, 0)},
    {ROW("v_div_fixup{,_legacy}" ANY, fused, 0), .generic = "llvm.amdgcn.div.fixup"},
};

const RowFamily amdgpu_float = {
    "AMD's RDNA4, RDNA3 and Vega instruction sets: VOP2, VOP1, VOP3, VOP3P and SOP2 instructions",
    rows, COUNT_OF(rows)};
