// AArch64: its registers and calling convention, and the operations that its legalizer, combiners
// and post-legalizer lowering emit.
#include "model/ops/bfloat.h"
#include "model/ops/control.h"
#include "model/ops/floats.h"
#include "model/ops/pointer.h"

#include <string.h>

static bool locate(const Machine *m, const char *name, RegisterParts *parts) {
  static const struct {
    const char *name, *unit;
    uint32_t unit_width, width;
  } named[] = {{"$wzr", NULL, 64, 32},    {"$xzr", NULL, 64, 64},  {"$sp", "$sp", 64, 64},
               {"$wsp", "$sp", 64, 32},   {"$fp", "$x29", 64, 64}, {"$lr", "$x30", 64, 64},
               {"$nzcv", "$nzcv", 32, 32}},
    files[] = {{"$w", "$x", 64, 32},  {"$x", "$x", 64, 64},  {"$b", "$q", 128, 8},
               {"$h", "$q", 128, 16}, {"$s", "$q", 128, 32}, {"$d", "$q", 128, 64},
               {"$q", "$q", 128, 128}};
  for (size_t i = 0; i < COUNT_OF(named); i++)
    if (!strcmp(name, named[i].name))
      PUSH(m->arena, *parts, {named[i].unit, named[i].unit_width, 0, named[i].width, REST_ZEROED});
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    // A tuple, such as $q0_q1, has its members joined by underscores.
    RegisterParts members = {0};
    uint32_t number;
    const char *rest = name;
    while (rest && *rest == (members.count ? '_' : '$') &&
           (rest = numbered_register(rest + 1, files[i].name + 1, 32, &number)))
      PUSH(m->arena, members,
           {arena_printf(m->arena, "%s%u", files[i].unit, number), files[i].unit_width, 0,
            files[i].width, REST_ZEROED});
    if (rest && !*rest && members.count)
      *parts = members;
  }
  return parts->count;
}

// Address spaces only tag pointers here.
static uint32_t memory_of(Machine *m, uint32_t space, Term *address) {
  (void)space;
  *address = t_zext(m->g, *address, 64);
  return 0;
}

static const char *call_register(const Machine *m, uint32_t float_bits, uint32_t index) {
  return arena_printf(m->arena, "$%c%u", float_bits ? 'q' : 'x', index);
}

// AAPCS64, 6.1.1 and 6.1.2, and its variant for vector functions.
static const CallMask masks[] = {
    {"csr_aarch64_aapcs csr_darwin_aarch64_aapcs csr_win_aarch64_aapcs",
     {{"$x", 19, 30}, {"$q", 8, 15, 64}}},
    {"csr_aarch64_aapcs_thisreturn csr_darwin_aarch64_aapcs_thisreturn",
     {{"$x", 0, 0}, {"$x", 19, 30}, {"$q", 8, 15, 64}},
     .is_special = true},
    {"csr_aarch64_aavpcs csr_darwin_aarch64_aavpcs",
     {{"$x", 19, 30}, {"$q", 8, 23}},
     .is_special = true},
    {NULL}};

static bool platform_reserves(const char *triple, const char *unit) {
  static const char *const platforms[] = {"darwin",  "-ios",    "macos", "tvos",  "watchos",
                                          "xros",    "windows", "win32", "mingw", "uefi",
                                          "android", "fuchsia", "ohos"};
  for (size_t i = 0; !strcmp(unit, "$x18") && i < COUNT_OF(platforms); i++)
    if (strstr(triple, platforms[i]))
      return true;
  return false;
}

static const char *const architectures[] = {"aarch64",    "arm64",    "arm64e",
                                            "aarch64_32", "arm64_32", NULL};

const Target aarch64_target = {.name = "aarch64",
                               .architectures = architectures,
                               .vector_true_is_all_ones = true,
                               .pairs_neighbours = true,
                               .locate = locate,
                               .reserved = "$sp",
                               .platform_reserves = platform_reserves,
                               .masks = masks,
                               .memory_of = memory_of,
                               .call_register = call_register};

enum { PAGE_BITS = 12 };

static Term page_of(Graph *g, Term address) {
  return t_and(g, address, t_mask(g, 64, PAGE_BITS, 64));
}

static void check_flags(Step *s, uint32_t index, const char *wanted) {
  const char *flags = index < s->instruction->uses.count ? operand(s, index)->target_flags : NULL;
  if (!flags || strcmp(flags, wanted) != 0)
    machine_fail(s->m, "%s with these target flags", s->operation->opcode);
}

static void page(Step *s) {
  check_flags(s, 0, "aarch64-page");
  s->out[0].at[0] = element_of(s->g, page_of(s->g, symbol_address(s, 0, 64)));
}

static Term add_low(Step *s) {
  Graph *g = s->g;
  check_flags(s, 1, "aarch64-pageoff, aarch64-nc");
  Term address = symbol_address(s, 1, 64);
  if (s->x[0] == page_of(g, address))
    return address;
  return t_add(g, s->x[0], t_zext(g, t_zext(g, address, PAGE_BITS), 64));
}

static Element sum_elements(Step *s, Value source, uint32_t first, uint32_t count) {
  Graph *g = s->g;
  Element sum = element_of(g, t_zero(g, s->out[0].type.bits));
  if (first + count > source.count)
    machine_fail(s->m, "%s of these types", s->operation->opcode);
  for (uint32_t i = first; i < first + count && !s->m->failure; i++)
    sum = (Element){
        t_add(g, sum.bits, extend(g, is_signed(s), source.at[i].bits, s->out[0].type.bits)),
        t_or(g, sum.poison, source.at[i].poison)};
  return sum;
}

static void add_pairs(Step *s) {
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = sum_elements(s, s->in[0], 2 * i, 2);
}

// The sum is twice as wide as an element, and the rest of the register is cleared.
static void add_across(Step *s) {
  Graph *g = s->g;
  uint32_t width = s->out[0].type.bits, exact = 2 * s->in[0].type.bits;
  Element sum = sum_elements(s, s->in[0], 0, s->in[0].count);
  if (is_signed(s) && exact < width && s->out[0].count > 1)
    sum.bits = extend_arbitrarily(s->m, t_zext(g, sum.bits, exact), width);
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = i ? element_of(g, t_zero(g, width)) : sum;
}

static void dot_product(Step *s) {
  Value products[2];
  Type wide = {.bits = s->out[0].type.bits, .lanes = s->in[1].count};
  for (int i = 0; i < 2; i++)
    products[i] =
        operation_call(s->m, is_signed(s) ? "G_SEXT" : "G_ZEXT", 0, wide, &s->in[1 + i], 1);
  Value all = operation_call(s->m, "G_MUL", 0, wide, products, 2);
  Value sums[] = {s->in[0], value_new(s->g, s->out[0].type)};
  for (uint32_t i = 0; i < sums[1].count; i++)
    sums[1].at[i] = sum_elements(s, all, 4 * i, 4);
  s->out[0] = operation_call(s->m, "G_ADD", 0, s->out[0].type, sums, 2);
}

static Term multiply_long(Step *s) {
  return t_mul(s->g, extend(s->g, is_signed(s), s->x[0], s->width),
               extend(s->g, is_signed(s), s->x[1], s->width));
}

static Term select_bits(Step *s) {
  Graph *g = s->g;
  return t_or(g, t_and(g, s->x[0], s->x[1]), t_and(g, t_not(g, s->x[0]), s->x[2]));
}

static Term shift_right(Step *s) {
  return t_binary(s->g, (CoreOp)parameter(s), s->x[0], t_const(s->g, s->width, immediate(s, 1)));
}

enum { EQUAL = 1, GREATER = 2 };

static Term compare_floats(Step *s) {
  Graph *g = s->g;
  Term a = f_input(s->m, s->x[0]), b = f_input(s->m, s->x[1]);
  return t_or(g, t_and(g, t_bool(g, parameter(s) & EQUAL), t_binary(g, T_FEQ, a, b)),
              t_and(g, t_bool(g, parameter(s) & GREATER), t_binary(g, T_FLT, b, a)));
}

static Term from_integer(Step *s) {
  return t_convert(s->g, is_signed(s) ? T_FROM_SINT : T_FROM_UINT, s->x[0], s->width);
}

static Term truncate_to_odd(Step *s) {
  return f_output(s->m, f_round_to_odd(s->g, s->x[0], s->width));
}

static void duplicate(Step *s) {
  s->out[0] = operation_call(s->m, "G_SPLAT_VECTOR", 0, s->out[0].type, s->in, 1);
}

// The low bits of the parameter say which half or which block; the high ones, which permutation.
enum {
  ZIP = 0x100,
  UNZIP = 0x200,
  TRANSPOSE = 0x300,
  REVERSE = 0x400,
  WINDOW = 0x500,
  LANE = 0x600
};

static uint64_t source_lane(Step *s, uint32_t i) {
  uint32_t count = s->in[0].count, bits = s->in[0].type.bits, which = parameter(s) & 0xff;
  switch (parameter(s) & ~0xff) {
  case ZIP: return i % 2 * count + which * count / 2 + i / 2;
  case UNZIP: return 2 * i + which;
  case TRANSPOSE: return i % 2 * count + i / 2 * 2 + which;
  case REVERSE: return i ^ (which / bits - 1);
  case WINDOW: return i + immediate(s, 2) * 8 / bits;
  default: return immediate(s, 1);
  }
}

static void permute(Step *s) {
  uint32_t count = s->in[0].count, sources = strchr(s->operation->signature, '=')[2] == 'v' ? 2 : 1;
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    uint64_t from = source_lane(s, i);
    if (from >= sources * count) {
      machine_fail(s->m, "%s with these operands", s->operation->opcode);
      return;
    }
    s->out[0].at[i] = s->in[from / count].at[from % count];
  }
}

// The parameter indexes the generic opcode that has the same meaning.
enum {
  SMAX,
  SMIN,
  UMAX,
  UMIN,
  ABS,
  SQADD,
  UQADD,
  SQSUB,
  UQSUB,
  SABD,
  UABD,
  FMAX,
  FMIN,
  ADDV,
  SMAXV,
  SMINV,
  UMAXV,
  UMINV
};

static void as_generic(Step *s) {
  static const char *const opcodes[] = {"G_SMAX",
                                        "G_SMIN",
                                        "G_UMAX",
                                        "G_UMIN",
                                        "G_ABS",
                                        "G_SADDSAT",
                                        "G_UADDSAT",
                                        "G_SSUBSAT",
                                        "G_USUBSAT",
                                        "G_ABDS",
                                        "G_ABDU",
                                        "G_FMAXIMUM",
                                        "G_FMINIMUM",
                                        "G_VECREDUCE_ADD",
                                        "G_VECREDUCE_SMAX",
                                        "G_VECREDUCE_SMIN",
                                        "G_VECREDUCE_UMAX",
                                        "G_VECREDUCE_UMIN"};
  s->out[0] = operation_call(s->m, opcodes[parameter(s)], 0, s->out[0].type, s->in,
                             s->instruction->uses.count);
}

// A reduction's result is extended as its name says.
static void reduce_extending(Step *s) {
  Type wide = s->out[0].type;
  s->out[0].type = scalar_type(s->in[0].type.bits);
  as_generic(s);
  Element result = s->out[0].at[0];
  result.bits = extend(s->g, strrchr(s->operation->opcode, '.')[1] == 's', result.bits, wide.bits);
  s->out[0] = value_scalar(s->g, result);
}

// Windows has pointers of 32 bits in address spaces 270 and 271, and the first are signed.
static Term cast_between_sizes(Step *s) {
  enum { SIGNED_POINTERS = 270 };
  return extend(s->g, s->in[0].type.address_space == SIGNED_POINTERS, s->x[0], s->width);
}

static const Operation operations[] = {
    {RETURNS("RET_ReallyLR")},
    {RETURNS("RET")},
    {CALLS("BL", PLAIN_CALL)},
    {CALLS("BLR", PLAIN_CALL)},
    {CALLS("TCRETURNdi", TAIL_CALL)},
    {CALLS("TCRETURNri", TAIL_CALL)},
    {WHOLE("G_AARCH64_PREFETCH", "=*", do_nothing, 0)},
    {WHOLE("ADRP", "p=*", page, 0)},
    {ELEMENTWISE("G_ADD_LOW", "p=p*", add_low, 0)},
    {ELEMENTWISE("G_ADDRSPACE_CAST", "p=q", cast_between_sizes, 0)},
    {WHOLE("G_UADDLP", "z=v", add_pairs, UNSIGNED)},
    {WHOLE("G_SADDLP", "z=v", add_pairs, SIGNED)},
    {WHOLE("llvm.aarch64.neon.uaddlp", "z=v", add_pairs, UNSIGNED)},
    {WHOLE("llvm.aarch64.neon.saddlp", "z=v", add_pairs, SIGNED)},
    {WHOLE("G_UADDLV", "z=v", add_across, UNSIGNED)},
    {WHOLE("G_SADDLV", "z=v", add_across, SIGNED)},
    {WHOLE("llvm.aarch64.neon.uaddlv", "e=v", add_across, UNSIGNED)},
    {WHOLE("llvm.aarch64.neon.saddlv", "e=v", add_across, SIGNED)},
    {WHOLE("llvm.aarch64.neon.smax", "i=ii", as_generic, SMAX)},
    {WHOLE("llvm.aarch64.neon.smin", "i=ii", as_generic, SMIN)},
    {WHOLE("llvm.aarch64.neon.umax", "i=ii", as_generic, UMAX)},
    {WHOLE("llvm.aarch64.neon.umin", "i=ii", as_generic, UMIN)},
    {WHOLE("llvm.aarch64.neon.abs", "i=i", as_generic, ABS)},
    {WHOLE("llvm.aarch64.neon.sqadd", "i=ii", as_generic, SQADD)},
    {WHOLE("llvm.aarch64.neon.uqadd", "i=ii", as_generic, UQADD)},
    {WHOLE("llvm.aarch64.neon.sqsub", "i=ii", as_generic, SQSUB)},
    {WHOLE("llvm.aarch64.neon.uqsub", "i=ii", as_generic, UQSUB)},
    {WHOLE("llvm.aarch64.neon.sabd", "i=ii", as_generic, SABD)},
    {WHOLE("llvm.aarch64.neon.uabd", "i=ii", as_generic, UABD)},
    {WHOLE("llvm.aarch64.neon.fmax", "f=ff", as_generic, FMAX)},
    {WHOLE("llvm.aarch64.neon.fmin", "f=ff", as_generic, FMIN)},
    {WHOLE("llvm.aarch64.neon.uaddv", "e=v", reduce_extending, ADDV)},
    {WHOLE("llvm.aarch64.neon.saddv", "e=v", reduce_extending, ADDV)},
    {WHOLE("llvm.aarch64.neon.smaxv", "e=v", reduce_extending, SMAXV)},
    {WHOLE("llvm.aarch64.neon.sminv", "e=v", reduce_extending, SMINV)},
    {WHOLE("llvm.aarch64.neon.umaxv", "e=v", reduce_extending, UMAXV)},
    {WHOLE("llvm.aarch64.neon.uminv", "e=v", reduce_extending, UMINV)},
    {ELEMENTWISE("llvm.aarch64.neon.umull", "w=ii", multiply_long, UNSIGNED)},
    {ELEMENTWISE("llvm.aarch64.neon.smull", "w=ii", multiply_long, SIGNED)},
    {WHOLE("G_UDOT", "v=vzz", dot_product, UNSIGNED)},
    {WHOLE("G_SDOT", "v=vzz", dot_product, SIGNED)},
    {ELEMENTWISE("G_UMULL", "w=ii", multiply_long, UNSIGNED)},
    {ELEMENTWISE("G_SMULL", "w=ii", multiply_long, SIGNED)},
    {ELEMENTWISE("G_BSP", "i=iii", select_bits, 0)},
    {ELEMENTWISE("G_VASHR", "i=i*", shift_right, T_ASHR)},
    {ELEMENTWISE("G_VLSHR", "i=i*", shift_right, T_LSHR)},
    {ELEMENTWISE("G_FCMEQ", "b=ff", compare_floats, EQUAL)},
    {ELEMENTWISE("G_FCMGE", "b=ff", compare_floats, EQUAL | GREATER)},
    {ELEMENTWISE("G_FCMGT", "b=ff", compare_floats, GREATER)},
    {ELEMENTWISE("G_UITOF", "g=i", from_integer, UNSIGNED)},
    {ELEMENTWISE("G_SITOF", "g=i", from_integer, SIGNED)},
    {ELEMENTWISE("G_FPTRUNC_ODD", "N=f", truncate_to_odd, 0)},
    {WHOLE("G_DUP", "v=e", duplicate, 0)},
    {WHOLE("G_DUPLANE8", "y=vx", permute, LANE)},
    {WHOLE("G_DUPLANE16", "y=vx", permute, LANE)},
    {WHOLE("G_DUPLANE32", "y=vx", permute, LANE)},
    {WHOLE("G_DUPLANE64", "y=vx", permute, LANE)},
    {WHOLE("G_ZIP1", "v=vv", permute, ZIP)},
    {WHOLE("G_ZIP2", "v=vv", permute, ZIP | 1)},
    {WHOLE("G_UZP1", "v=vv", permute, UNZIP)},
    {WHOLE("G_UZP2", "v=vv", permute, UNZIP | 1)},
    {WHOLE("G_TRN1", "v=vv", permute, TRANSPOSE)},
    {WHOLE("G_TRN2", "v=vv", permute, TRANSPOSE | 1)},
    {WHOLE("G_REV16", "v=v", permute, REVERSE | 16)},
    {WHOLE("G_REV32", "v=v", permute, REVERSE | 32)},
    {WHOLE("G_REV64", "v=v", permute, REVERSE | 64)},
    {WHOLE("G_EXT", "v=vvx", permute, WINDOW)},
};

const Family aarch64_family = {"aarch64", "aarch64", operations, COUNT_OF(operations)};
