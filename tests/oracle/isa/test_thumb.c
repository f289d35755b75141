// Every row of Thumb's table against QEMU's Cortex-M55.
#include "model/isa/thumb/thumb.h"
#include "tests/oracle/isa/driver.h"

#include <setjmp.h>

#include <cmocka.h>

// Groups of 32-bit encodings, as their fixed bits and the mask of those. None is an IT or a VPT,
// which the disassembler would apply to what follows.
static const uint32_t groups[][2] = {
    {0xe8000000, 0xfe000000}, {0xea000000, 0xfe008000}, {0xea000000, 0xfe00f0f0},
    {0xea4f0000, 0xffcf8000}, {0xea100f00, 0xfe108f00}, {0xea50010d, 0xfff0810c},
    {0xf0000000, 0xf8008000}, {0xf0100f00, 0xfa108f00}, {0xf8000000, 0xfe000000},
    {0xf8000000, 0xfe800fc0}, {0xfa00f000, 0xff00f000}, {0xfb000000, 0xff000000},
    {0xfb00f000, 0xff00f0c0}, {0xec000800, 0xee400c00}, {0xee000800, 0xef000c00},
    {0xeeb00840, 0xeff00c70}, {0xec000e00, 0xee400e00}, {0xee000e00, 0xef400ea0},
    {0xee300e01, 0xef700ea1}, {0xeee00e00, 0xefe00ec1}, {0xee800e00, 0xefc00e20},
    {0xef000040, 0xefc110e1}, {0xef800050, 0xefc010f1}, {0xef800050, 0xeff810d0},
    {0xffb00040, 0xfff01871}, {0xfc000840, 0xfe411ff1},
};

static uint32_t encode(Dice *dice, uint8_t bytes[16]) {
  enum { FIRST_BRANCH = 0xd000, IT = 0xbf };
  uint64_t roll = dice_roll(dice);
  const uint32_t *group = groups[(roll >> 32) % COUNT_OF(groups)];
  uint32_t word = group[0] | ((uint32_t)roll & ~group[1]);
  if ((word & 0xef810f00) == 0xee010f00)
    word &= ~0x40e000U; // the mask of a VPT
  uint16_t halves[] = {(uint16_t)(word >> 16), (uint16_t)word};
  bool is_narrow = roll >> 60 == 0 && halves[1] < FIRST_BRANCH && halves[1] >> 8 != IT;
  memcpy(bytes, halves + is_narrow, is_narrow ? 2 : 4);
  return is_narrow ? 2 : 4;
}

static bool mentions(const Instruction *instruction, const char *name) {
  EACH (operand, instruction->uses)
    if (is_named(operand, name))
      return true;
  return false;
}

// Most uses of the stack pointer and the program counter are unpredictable. The templates have the
// others.
static bool accept(const Instruction *instruction) {
  static const char fine[] =
      " tPOP tPUSH tADDrSPi tADDspi tSUBspi tLDRspi tSTRspi t2ADDspImm12 t2SUBspImm12 ";
  const char *found = strstr(fine, instruction->opcode);
  return (found && found[-1] == ' ' && found[strlen(instruction->opcode)] == ' ') ||
         !(mentions(instruction, "$sp") || mentions(instruction, "$pc"));
}

// QEMU takes a value that it saturates to 48 bits for one of 48 bits when it shifts further right.
static void adjust(Trial *trial) {
  const Instruction *instruction = trial->instruction;
  uint32_t amount;
  trial->units[16 * THUMB_SP] &= ~3;
  if (!strstr(" MVE_UQRSHLL MVE_SQRSHRL", instruction->opcode) ||
      !instruction->uses.items[5].immediate)
    return;
  if (!numbered_register(instruction->uses.items[4].text, "$r", THUMB_SP, &amount))
    amount = THUMB_LR;
  trial->units[16 * amount] = (uint8_t)((int8_t)trial->units[16 * amount] % 48);
}

static void prepare(Processor *p) {
  p->isa->resume(p, NULL);
  processor_given_aligned(p, processor_read(p, p->stack_pointer), 4);
}

#define TAIL "and r0, r0, #31; dlstp.<8|16|32|64> lr, r0; "

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const templates[] = {
    "<b|b.w|bl> TARGET",
    "b<eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le> TARGET",
    "<cbz|cbnz> r<0..7>, TARGET",
    "<bx|blx> <r3|lr>",
    "adr.w r<0..9>, TARGET",
    "udf #254",
    "<nop|yield|clrex|dmb sy|pld [r0]>",
    "<pop|pop.w> {r1, r4, pc}",
    "it lt; poplt {r4, pc}",
    "ite <gt; addgt r0, r1, r2; lslle|eq; cmpeq r3, r4; lsrne> r3, r4, #3",
    "itt hi; ldrhi r0, [r1]; vmovhi.f32 s1, s2",
    "<adds|subs> r0, r1, r2; <adcs|sbcs> r3, r4, r5; cset r6, <hi|ge|gt>",
    "<sdiv|udiv> r0, r1, r2; mls r3, r0, r2, r1",
    "<movs r0, r1|rsbs r0, r1, #0|rrxs r0, r1|muls r0, r1, r0|tst r0, r1|revsh r0, r1>",
    "<ands|orrs|teq> r0, r1, #<0xff|0x80008000|0x80000000|0x00ab00ab|0x3fc>",
    "ld<r|a>ex<b|h|> r0, [r1]; st<r|l>ex<b|h|> r2, r3, [r1]",
    "<lda|stl><b|h|> r0, [r1]",
    "vcmp.<f16 s0, s1|f32 s0, #0|f64 d0, d1>; vmrs APSR_nzcv, fpscr; cset r0, <hi|ge|gt|vs>",
    "vmrs r0, <p0|fpscr_nzcvqc>",
    "vmsr <p0|fpscr_nzcvqc>, r0",
    "v<ldr|str> <p0|fpscr_nzcvqc>, [r0, #<-64..64*4>]",
    "vmov <r0, s3|s3, r0|r0, r1, d3|d3, r0, r1|r0, r1, s2, s3|s2, s3, r0, r1>",
    "vmov<.f16 r0, s3|.f16 s3, r0|x.f16 s0, s3|.32 d1[1], r0|.32 r0, d1[1]>",
    "vmov <r0, r1, q1[2], q1[0]|q1[3], q1[1], r0, r1>",
    "<uqshl|sqshl|urshr|srshr> r0, #<1..32>",
    "<uqrshl|sqrshr> r0, r1",
    "<uqshll|sqshll|urshrl|srshrl|lsll|lsrl|asrl> r0, r1, #<1..32>",
    "<uqrshll|sqrshrl> r0, r1, #<48|64>, r2",
    "<lsll|asrl> r0, r1, r2",
    "vdup.<8|16|32> q0, r1",
    "vctp.<8|16|32|64> r0",
    "<vpnot|vpsel q0, q1, q2|vmvn q0, q1|vmov.f32 q0, #-2.75>",
    "clz r0, r1",
    "v<min|max><a.s8|a.s32|nma.f16|nma.f32> q0, q1",
    "v<min|max><av.s8|av.s32|nmv.f16|nmv.f32|nmav.f16|nmav.f32> r0, q1",
    "v<qdmlah|qdmlash|qrdmlah|qrdmlash>.s<8|16|32> q0, q1, r0",
    "v<add|sub|mul|fma|fmas>.f<16|32> q0, q1, r0",
    "vbrsr.<8|16|32> q0, q1, r0",
    "vqmovun<b|t>.s<16|32> q0, q1",
    "v<i|d>wdup.u<8|16|32> q0, r0, r1, #<1|8>",
    "vmlsdav<a|><x|>.s<8|16|32> r0, q0, q1",
    "dls lr, r0",
    "<wls|wlstp.16> lr, r0, TARGET",
    "and lr, r0, #3; <le lr,|le|letp lr,> TARGET_BEHIND",
    TAIL "letp lr, TARGET_BEHIND",
    TAIL "<vadd.i16 q0, q1, q2|vldrh.u16 q0, [r1]|vstrb.32 q0, [r1]|vaddva.s8 r2, q0>; lctp",
    TAIL "<vcmp.s16 gt, q0, q1|vpnot|vpsel q0, q1, q2|vctp.8 r1|vmov.32 q0[3], r1>; lctp",
    TAIL "vpte.u8 hi, q0, q1; vmovt q2, q3; vmove q4, q5",
    "vpst; v<addt.i32 q0, q1, q2|mullbt.s16 q0, q1, q2|movntt.i32 q0, q1|ldrwt.u32 q0, [r1], #4>",
    "vpst; v<strht.32 q0, [r1]|addvt.u16 r0, q1|minvt.s16 r0, q1|mlavt.s32 r0, q1, q2>",
    "vpst; v<adct.i32 q0, q1, q2|sbcit.i32 q0, q1, q2|shlct q0, r1, #7|idupt.u16 q0, r0, #2>",
    "vpst; v<cmpt.i32 ne, q0, r1|ctpt.16 r0|maxnmvt.f32 r0, q1|qdmladhxt.s16 q0, q1, q2>",
    "vpstete; vmovt q0, q1; vmove q2, q1; vcmpt.i8 eq, q0, q3; vmove q4, q1",
    "vptee.<s16 gt|u32 cs|f32 le|f16 ge|i8 ne>, q0, <q1|r0|zr>; vmovt q2, q3; vmove q4, q3; vmove "
    "q5, q3",
    "vmov.i32 q1, #0; vldrw.u32 q0, [r0, q1, uxtw #2]",
    "vidup.u<8|16|32> q1, r2, #4; vpst; vldrbt.u8 q0, [r0, q1]",
    "movs r2, #8; vddup.u32 q1, r2, #2; v<ldrh.s32|strh.32|ldrb.s32> q0, [r0, q1<, uxtw #1|>]",
    "movs r2, #0; vidup.u32 q1, r2, #4; vadd.i32 q1, q1, r0; vpst; v<ldrwt.u32|strwt.32> q0, [q1, "
    "#8]<!|>",
    "movs r2, #0; vidup.u32 q1, r2, #4; vadd.i32 q1, q1, r0; v<ldrd.u64|strd.64> q0, [q1, #-8]<!|>",
    NULL};
// NOLINTEND(bugprone-suspicious-missing-comma)

// The driver cannot steer an access to a label, or a jump through a table.
static const char *const excuses[] = {"t{LDR,2LDR}{,B,H,SB,SH,D}pci", "t2TB{B,H}", NULL};

static void every_row_agrees_with_qemu(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Checked checked = {0};
  Oracle oracle = {
      .triple = "thumbv8.1m.main-none-eabi",
      .features = "+mve.fp,+fp64",
      .harness = "tests/oracle/isa/thumb.S",
      .build_flags =
          (const char *[]){"-mcpu=cortex-m55", "-mfloat-abi=softfp", "-fno-vectorize", NULL},
      .runner = (const char *[]){"qemu-system-arm", "-M", "mps3-an547", "-display", "none", "-nic",
                                 "none", "-semihosting", "-kernel", NULL},
      .jump = "b.w",
      .slot = 16,
      .reserved = "$r10 $r11",
      .data_address = 0x60000000,
      .templates = templates,
      .encodings = 100000,
      .encode = encode,
      .samples = 3,
      .states = 10,
      .accept = accept,
      .adjust = adjust,
      .prepare = prepare};
  uint32_t disagreements = oracle_disagreements(arena, &oracle, &checked);
  uint32_t unchecked = oracle_unchecked(isa_find(oracle.triple), checked, excuses);
  arena_free(arena);
  assert_int_equal(disagreements, 0);
  assert_int_equal(unchecked, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_agrees_with_qemu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
