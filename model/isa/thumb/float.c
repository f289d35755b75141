// Scalar floats, with FPSCR as the ABI has it on entry: rounding to nearest, denormals kept and
// NaNs propagated. Of its status, only the condition flags are modelled. A half lies in the low
// bits of a single's register, and writing one clears the rest.
#include "model/isa/thumb/thumb.h"
#include "model/ops/neon.h"

#define FORMATS "{H,S,D}"

// The opcode ends with the letter of its format.
static uint32_t format_of(const Act *a) {
  char letter = a->instruction->opcode[strlen(a->instruction->opcode) - 1];
  return letter == 'H' ? 16 : letter == 'S' ? 32 : 64;
}

static Term float_at(Act *a, uint32_t index) { return t_zext(a->g, get(a, index), format_of(a)); }

static Term operate(Act *a, const char *opcode, Term x, Term y) {
  return with_nan(a->g, arm_number(a, opcode, x, y), arm_nan(a->g, x, y, 0));
}

static void unary(Act *a) { put(a, 0, operate(a, a->row->generic, float_at(a, 1), 0)); }

static void binary(Act *a) {
  put(a, 0,
      negated_if(a->g, a->row->parameter,
                 operate(a, a->row->generic, float_at(a, 1), float_at(a, 2))));
}

static void change_sign(Act *a) {
  put(a, 0, t_unary(a->g, chosen(a, 0) ? T_FNEG : T_FABS, float_at(a, 1)));
}

// The pattern's parts say whether the addend is negated, and whether the product has the other
// sign.
static void accumulate(Act *a) {
  Graph *g = a->g;
  bool negated = matched(a, 0, "N"), negates = negated != matched(a, 1, "S");
  Term addend = negated_if(g, negated, float_at(a, 1)), x = float_at(a, 2), y = float_at(a, 3);
  put(a, 0,
      a->row->parameter
          ? arm_fused(g, negated_if(g, negates, x), y, addend)
          : operate(a, "G_FADD", addend, negated_if(g, negates, operate(a, "G_FMUL", x, y))));
}

static void compare(Act *a) {
  Term y = matched(a, 1, "Z") ? t_zero(a->g, format_of(a)) : float_at(a, 1);
  arm_set_flags_in(a, THUMB_FLOAT_FLAGS, arm_flags_of_floats(a->g, float_at(a, 0), y));
}

static void copy_flags(Act *a) { arm_set_flags(a, arm_flags_in(a, THUMB_FLOAT_FLAGS)); }

static void select_on_flags(Act *a) {
  static const int64_t codes[] = {0, 6, 10, 12};
  put(a, 0,
      t_ite(a->g, arm_holds(a->g, arm_flags(a), codes[chosen(a, 0)]), float_at(a, 1),
            float_at(a, 2)));
}

static void constant(Act *a) {
  put(a, 0, arm_float_immediate(a->g, format_of(a), number_at(a, 1)));
}
static void move(Act *a) { put(a, 0, t_zext(a->g, get(a, 1), (uint32_t)a->row->parameter)); }
static void move_top_half(Act *a) { put(a, 0, lane_of(a->g, get(a, 1), 1, 16)); }
static void insert_top_half(Act *a) {
  put(a, 0, with_bits(a->g, get(a, 1), 16, t_zext(a->g, get(a, 2), 16)));
}
static void join_words(Act *a) { put(a, 0, t_concat(a->g, get(a, 2), get(a, 1))); }

static void move_two(Act *a) {
  Term both = matched(a, 0, "RRD") ? get(a, 2) : t_concat(a->g, get(a, 3), get(a, 2));
  put(a, 0, both);
  put(a, 1, lane_of(a->g, both, 1, 32));
}

static void change_format(Act *a) {
  put(a, 0, arm_converted(a->g, get(a, 1), field_at(a, 0).width));
}

static void from_half(Act *a) {
  put(a, 0, arm_converted(a->g, lane_of(a->g, get(a, 1), chosen(a, 0), 16), format_of(a)));
}

static void to_half(Act *a) {
  put(a, 0, with_bits(a->g, get(a, 1), 16 * chosen(a, 0), arm_converted(a->g, get(a, 2), 16)));
}

static void round_to_integer(Act *a) {
  static const Rounding roundings[] = {ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN};
  put(a, 0,
      neon_to_fixed(a->g, float_at(a, 1), roundings[chosen(a, 0)], matched(a, 1, "S"), 0, 32));
}

static void to_integer(Act *a) {
  put(a, 0,
      neon_to_fixed(a->g, float_at(a, 1), matched(a, 1, "Z") ? ROUND_ZERO : ROUND_EVEN,
                    matched(a, 0, "S"), 0, 32));
}

static void from_integer(Act *a) {
  put(a, 0, neon_from_fixed(a->g, get(a, 1), matched(a, 0, "S"), 0, format_of(a)));
}

// The last operand is the number of bits before the point.
static void fixed_point(Act *a) {
  Graph *g = a->g;
  bool is_signed = matched(a, 0, "S");
  uint32_t bits = matched(a, 1, "H") ? 16 : 32, whole = (uint32_t)number_at(a, 2);
  if (whole > bits)
    act_refuse(a, "a negative number of fraction bits");
  else if (a->row->parameter)
    put(a, 0,
        extend(g, is_signed,
               neon_to_fixed(g, float_at(a, 1), ROUND_ZERO, is_signed, bits - whole, bits),
               field_at(a, 0).width));
  else
    put(a, 0,
        neon_from_fixed(g, t_zext(g, get(a, 1), bits), is_signed, bits - whole, format_of(a)));
}

enum { FLAGS_SHIFT = 28 };

// The bit below the flags is QC, which saturating instructions set.
Term thumb_read_system(Act *a) {
  Graph *g = a->g;
  if (strstr(a->instruction->opcode, "P0"))
    return t_zext(g, get_unit(a, THUMB_P0), 32);
  Term flags = get_field(a, (Bitfield){.unit = THUMB_FLOAT_FLAGS, .width = 4});
  return t_concat(g, t_concat(g, flags, machine_choice(a->m, 1)), t_zero(g, FLAGS_SHIFT - 1));
}

void thumb_write_system(Act *a, Term value) {
  if (strstr(a->instruction->opcode, "P0"))
    put_unit(a, THUMB_P0, value);
  else
    arm_set_flags_in(a, THUMB_FLOAT_FLAGS,
                     arm_flags_of_bits(a->g, t_extract(a->g, value, FLAGS_SHIFT, 4)));
}

static void read_system(Act *a) { put(a, 0, thumb_read_system(a)); }
static void write_system(Act *a) { thumb_write_system(a, get(a, 1)); }

#define UNARY(name, opcode) ROW(name FORMATS, unary, 0), .generic = (opcode)
#define BINARY(name, opcode, negates) ROW(name FORMATS, binary, negates), .generic = (opcode)

static const Row rows[] = {
    {BINARY("VADD", "G_FADD", false)},
    {BINARY("VSUB", "G_FSUB", false)},
    {BINARY("VMUL", "G_FMUL", false)},
    {BINARY("VNMUL", "G_FMUL", true)},
    {BINARY("VDIV", "G_FDIV", false)},
    {BINARY("VFP_VMAXNM", "G_FMAXNUM_IEEE", false)},
    {BINARY("VFP_VMINNM", "G_FMINNUM_IEEE", false)},
    {UNARY("VSQRT", "G_FSQRT")},
    {UNARY("VRINT{N,R,X}", "G_FRINT")},
    {UNARY("VRINTA", "G_INTRINSIC_ROUND")},
    {UNARY("VRINTZ", "G_INTRINSIC_TRUNC")},
    {UNARY("VRINTP", "G_FCEIL")},
    {UNARY("VRINTM", "G_FFLOOR")},
    {ROW("V{ABS,NEG}" FORMATS, change_sign, 0)},
    {ROW("V{N,}ML{A,S}" FORMATS, accumulate, false)},
    {ROW("VF{N,}M{A,S}" FORMATS, accumulate, true)},
    {ROW("VCMP{E,}{Z,}" FORMATS, compare, 0)},
    {ROW("FMSTAT", copy_flags, 0)},
    {ROW("VSEL{EQ,VS,GE,GT}" FORMATS, select_on_flags, 0)},
    {ROW("FCONST" FORMATS, constant, 0)},
    {ROW("VMOV{S,D,RS,SR}", move, 64)},
    {ROW("VMOV{RH,HR}", move, 16)},
    {ROW("VMOVH", move_top_half, 0)},
    {ROW("VINSH", insert_top_half, 0)},
    {ROW("VMOVDRR", join_words, 0)},
    {ROW("VMOV{RRD,RRS,SRR}", move_two, 0)},
    {ROW("VCVT{DS,SD}", change_format, 0)},
    {ROW("VCVT{B,T}H{S,D}", from_half, 0)},
    {ROW("VCVT{B,T}{S,D}H", to_half, 0)},
    {ROW("VCVT{N,A,P,M}{S,U}" FORMATS, round_to_integer, 0)},
    {ROW("VTO{S,U}I{Z,R}" FORMATS, to_integer, 0)},
    {ROW("V{S,U}ITO" FORMATS, from_integer, 0)},
    {ROW("VTO{S,U}{H,L}" FORMATS, fixed_point, true)},
    {ROW("V{S,U}{H,L}TO" FORMATS, fixed_point, false)},
    {ROW("VMRS_{P0,FPSCR_NZCVQC}", read_system, 0)},
    {ROW("VMSR_{P0,FPSCR_NZCVQC}", write_system, 0)},
};

const RowFamily thumb_float_rows = {"Armv8-M Architecture Reference Manual, C2.4: floats", rows,
                                    COUNT_OF(rows)};
