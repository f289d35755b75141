// Conversions between floats and integers, and the packing of halves.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"
#include "model/ops/bfloat.h"
#include "model/ops/floats.h"

static uint32_t result_width(Act *a) { return matched_number(a, 2); }

static void between_floats(Act *a) {
  uint32_t from = type_width(a), to = result_width(a);
  float_result(a, computed(a, to > from ? "G_FPEXT" : "G_FPTRUNC", to, float_in(a, 1, from), 0, 0));
}

static void from_high_half(Act *a) {
  result(a, computed(a, "G_FPEXT", 32, t_extract(a->g, bits_in(a, 1, 32), 16, 16), 0, 0));
}

static void from_integer(Act *a) {
  float_result(a, computed(a, type_is_signed(a) ? "G_SITOFP" : "G_UITOFP", result_width(a),
                           integer_in(a, 1, type_width(a)), 0, 0));
}

// The hardware saturates, and gives 0 for a NaN.
static void to_integer(Act *a) {
  modifier(a, "clamp");
  result(a, t_convert(a->g, chosen(a, 1) ? T_TO_SINT : T_TO_UINT, float_in(a, 1, type_width(a)),
                      result_width(a)));
}

// Of these two alone the manuals do not say what a NaN gives.
static void floor_to_integer(Act *a) {
  Term x = float_in(a, 1, 32), is_nan = f_is_nan(a->g, x);
  if (a->row->parameter)
    x = computed(a, "G_FADD", 32, x, f_const(a->g, 32, 0.5), 0);
  x = t_convert(a->g, T_TO_SINT, computed(a, "G_FFLOOR", 32, x, 0, 0), 32);
  result(a, unsettled(a, is_nan, x, machine_choice(a->m, 32), "the rounded integer of a NaN"));
}

static void from_byte(Act *a) {
  Term byte = t_extract(a->g, integer_in(a, 1, 32), 8 * chosen(a, 0), 8);
  float_result(a, t_convert(a->g, T_FROM_UINT, byte, 32));
}

static void widen(Act *a) { result(a, extend(a->g, type_is_signed(a), integer_in(a, 1, 16), 32)); }

// It flushes denormals as the mode says, and may quiet a NaN.
static Term packed_half(Act *a, uint32_t index) {
  Graph *g = a->g;
  Term x = f_input(a->m, float_in(a, index, 16));
  return term_op(g, x) == T_FNAN
             ? x
             : t_ite(g, t_and(g, f_is_nan(g, x), machine_choice(a->m, 1)), f_quiet(g, x), x);
}

static void pack(Act *a) { result(a, t_concat(a->g, packed_half(a, 2), packed_half(a, 1))); }

static void convert_pair(Act *a) {
  Graph *g = a->g;
  Term (*in)(Act *, uint32_t, uint32_t) = is_named(a, "_f32") ? float_in : integer_in;
  Value out = {.type = {.bits = 16, .lanes = 2}};
  compute_all(a, a->row->generic, &out, 1, (Term[]){in(a, 1, 32), in(a, 2, 32)}, 2, 0);
  Term halves[2];
  for (uint32_t i = 0; i < 2; i++) {
    halves[i] = value_slice(g, out, 16 * i, 16).bits;
    if (is_named(a, "_f16") && modifier(a, "clamp"))
      halves[i] = computed(a, "G_AMDGPU_CLAMP", 16, halves[i], 0, 0);
  }
  result(a, t_concat(g, halves[1], halves[0]));
}

static void round_pair(Act *a) {
  result(a, t_concat(a->g, computed(a, "G_FPTRUNC", 16, float_in(a, 2, 32), 0, 0),
                     computed(a, "G_FPTRUNC", 16, float_in(a, 1, 32), 0, 0)));
}

static void round_to_bfloats(Act *a) {
  result(a, t_concat(a->g, bfloat_narrow(a->m, float_in(a, 2, 32)),
                     bfloat_narrow(a->m, float_in(a, 1, 32))));
}

static void widen_small_floats(Act *a) {
  Graph *g = a->g;
  uint32_t byte = chosen(a, 0) ? 0 : (uint32_t)modifier_number(a, "byte_sel") & 3;
  Term bytes = integer_in(a, 1, chosen(a, 0) ? 16 : 32), value = 0;
  modifier(a, "op_sel");
  for (uint32_t i = 0; i <= chosen(a, 0); i++)
    value = t_concat(
        g, small_float_value(a->m, chosen(a, 1), t_extract(g, bytes, 8 * (byte + i), 8)), value);
  if (!chosen(a, 0) && modifier(a, "op_sel"))
    act_refuse(a, "op_sel");
  write_register(a, register_at(a, 0), value);
}

// The rest of the register is kept.
static void narrow_small_floats(Act *a) {
  Graph *g = a->g;
  Bitfield field = register_at(a, 0);
  uint32_t low = 16 * modifier_bit(a, "op_sel", 2, false);
  Term part = small_float_from(a->m, chosen(a, 1), float_in(a, 1, 32),
                               chosen(a, 0) ? integer_in(a, 2, 32) : 0);
  if (chosen(a, 0))
    low = low / 2 + 16 * modifier_bit(a, "op_sel", 3, false) +
          8 * (modifier_number(a, "byte_sel") & 3);
  else
    part = t_concat(g, small_float_from(a->m, chosen(a, 1), float_in(a, 2, 32), 0), part);
  if (modifier_bit(a, "op_sel", 0, false) || modifier_bit(a, "op_sel", 1, false))
    act_refuse(a, "op_sel");
  write_register(a, field,
                 with_bits(g, read_register(a, field), field.width == 32 ? low : 0, part));
}

// Some dot products repeat such a constant in both halves.
static bool is_inline_constant(const Word *word) {
  return word->kind == A_FLOAT || (word->kind == A_INTEGER && !word->is_literal && word->integer);
}

// The parameter is the width of the result. A dot product that can clamp has that as a flag.
static void fixed(Act *a) {
  Graph *g = a->g;
  uint32_t width = (uint32_t)a->row->parameter, count = is_named(a, "dot2") ? 3 : word_count(a) - 1;
  uint32_t last = width == 16 ? 16 : 32;
  Term operands = 0;
  for (uint32_t i = 1; i <= count; i++)
    operands = t_concat(g,
                        float_in(a, i < word_count(a) ? i : 0,
                                 i == count              ? last
                                 : i == 1 && width == 64 ? 64
                                                         : 32),
                        operands);
  if (is_named(a, "dot2") && width == 32)
    operands = t_concat(g, t_bool(g, modifier(a, "clamp")), operands);
  for (uint32_t i = 1; i <= count && is_named(a, "dot2"); i++)
    if (i < 3 ? is_inline_constant(word_at(a, i)) : word_at(a, i)->kind == A_FLOAT && width == 16)
      act_refuse(a, "an inline constant");
  result(a, fixed_function(a->m, a->row->generic, width, operands));
}

#define FIXED(pattern, name, width)                                                                \
  { ROW(pattern, fixed, width), .generic = (name) }
#define PAIR(pattern, name)                                                                        \
  { ROW(pattern, convert_pair, 0), .generic = "llvm.amdgcn.cvt." name }

static const Row rows[] = {
    {ROW("{v,s}_cvt_{f}{16,32,64}_f{16,32,64}", between_floats, 0)},
    {ROW("s_cvt_hi_f32_f16", from_high_half, 0)},
    {ROW("{v,s}_cvt_{f}{16,32,64}_{u,i}{16,32}", from_integer, 0)},
    {ROW("{v,s}_cvt_{u,i}{16,32}_f{16,32,64}", to_integer, 0)},
    {ROW("v_cvt_{flr,floor}_i32_f32", floor_to_integer, false)},
    {ROW("v_cvt_{rpi,nearest}_i32_f32", floor_to_integer, true)},
    {ROW("v_cvt_f32_ubyte{0,1,2,3}", from_byte, 0)},
    {ROW("v_cvt_{u32_u,i32_i}16", widen, 0)},
    {ROW("v_pack_b32_f16", pack, 0)},
    {ROW("v_cvt_pk_f16_f32", round_pair, 0)},
    {ROW("v_cvt_pk_bf16_f32", round_to_bfloats, 0)},
    {ROW("v_cvt{,_pk}_f32_{fp8,bf8}", widen_small_floats, 0)},
    {ROW("v_cvt_{pk,sr}_{fp8,bf8}_f32", narrow_small_floats, 0)},
    FIXED("v_cubeid_f32", "cubeid", 32),
    FIXED("v_cubesc_f32", "cubesc", 32),
    FIXED("v_cubetc_f32", "cubetc", 32),
    FIXED("v_cubema_f32", "cubema", 32),
    FIXED("v_trig_preop_f64", "trig.preop", 64),
    FIXED("v_cvt_pk_u8_f32", "cvt.pk.u8.f32", 32),
    FIXED("v_cvt_off_f32_i4", "cvt.off.f32.i4", 32),
    FIXED("v_sad_hi_u8", "sad.hi.u8", 32),
    FIXED("v_msad_u8", "msad.u8", 32),
    FIXED("v_prng_b32", "prng.b32", 32),
    FIXED("v_dot2{,c,acc}_f32_f16", "fdot2", 32),
    FIXED("v_dot2{,c,acc}_f32_bf16", "fdot2.f32.bf16", 32),
    FIXED("v_dot2_f16_f16", "fdot2.f16.f16", 16),
    FIXED("v_dot2_bf16_bf16", "fdot2.bf16.bf16", 16),
    PAIR("{v,s}_cvt_pk{,_}rtz_f16_f32", "pkrtz"),
    PAIR("v_cvt_pk_i16_i32", "pk.i16"),
    PAIR("v_cvt_pk_u16_u32", "pk.u16"),
    PAIR("v_cvt_pk{,_}norm_i16_f32", "pknorm.i16"),
    PAIR("v_cvt_pk{,_}norm_u16_f32", "pknorm.u16"),
};

const RowFamily amdgpu_convert = {"AMD's RDNA3.5 instruction set: VOP1, VOP3 and SOP1 instructions",
                                  rows, COUNT_OF(rows)};
