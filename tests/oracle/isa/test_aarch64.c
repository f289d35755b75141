// Every row of AArch64's table against QEMU.
#include "tests/oracle/isa/driver.h"

#include <setjmp.h>

#include <cmocka.h>

// Each group of the encoding index, as its fixed bits and their mask. Most bits of an instruction
// with one source are fixed, so the smaller groups are there for those.
static const uint32_t groups[][2] = {
    {0x10000000, 0x1c000000}, {0x0a000000, 0x0e000000}, {0x1a000000, 0x1e000000},
    {0x1a400000, 0x1fe00410}, {0x1ac00000, 0x7fe08000}, {0x5ac00000, 0x7fffc000},
    {0x08000000, 0x0a000000}, {0x38000000, 0x3a000000}, {0x0c000000, 0xbe000000},
    {0x0c000000, 0xbe1f0000}, {0x08007c00, 0x3f007c00}, {0x081f7c00, 0x3f1f7c00},
    {0x0e000000, 0x9e000000}, {0x0e200400, 0x9f200400}, {0x0e200800, 0x9f2e0c00},
    {0x0e780800, 0x9f7e0c00}, {0x0f000400, 0x9f800400}, {0x0f000400, 0x9ff80400},
    {0x5e000000, 0xde000000}, {0x5e200800, 0xdf2e0c00}, {0x5e780800, 0xdf7e0c00},
    {0x1e000000, 0x7e000000}, {0x1e204000, 0xff207c00}, {0x1e200000, 0x7f20fc00},
    {0x1e202000, 0xff3ffc07}, {0x1e201000, 0xff201fe0}, {0xce000000, 0xff000000},
    {0x19000000, 0x3f200c00}, {0x38200000, 0x3f200c00}, {0x38bfc000, 0x3ffffc00},
};

static uint32_t encode(Dice *dice, uint8_t bytes[16]) {
  uint64_t roll = dice_roll(dice);
  const uint32_t *group = groups[(roll >> 32) % COUNT_OF(groups)];
  uint32_t word = group[0] | ((uint32_t)roll & ~group[1]);
  memcpy(bytes, &word, sizeof word);
  return sizeof word;
}

static const char *const templates[] = {
    "<b|bl> TARGET",
    "<br|blr|ret> x<0..26>",
    "b.<eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv> TARGET",
    "<cbz|cbnz> <w|x><0..26>, TARGET",
    "<tbz|tbnz> x<0..26>, #<0..63>, TARGET",
    "<adr|adrp> x<0..26>, TARGET",
    "brk #1",
    "and x0, x0, #0xffffffff; <pacia x0, x1; autia x0, x1|pacdzb x0; autdzb x0>",
    "<clrex|dmb ish|dmb ishld|dsb sy>",
    "ld<|a>xr<b|h|> w0, [x1]; st<|l>xr<b|h|> w2, w3, [x1]",
    "ld<|a>xp <w0, w4|x0, x4>, [x1]; st<|l>xp w2, <w3, w5|x3, x5>, [x1]",
    "and x30, x0, #0xffffffff; <paciasp; autiasp|pacibz; autibz>",
    "<nop|yield|csdb|bti c>",
    "mrs x<0..26>, <nzcv|tpidr_el0>",
    "msr nzcv, x<0..26>",
    "<adds|subs|ands> x0, x1, <x2|#0|#1>; cset w3, <hi|ge|gt>; cset w4, <lo|mi|vs>",
    "cmn w1, #<0..4095>; cset w3, <hi|ge|gt>",
    "fcmp s0, s1; cset w3, <hi|ge|gt>",
    "cmp w0, w1; <ccmp|ccmn> w2, w3, #<0..15>, <hi|lt>; cset w3, <hi|ge|gt>",
    "<adds|subs> x0, x1, x2; <adcs|sbcs> x3, x4, x5; cset w6, <hi|ge|gt>",
    "<sdiv|udiv> w0, w1, w2; msub w3, w0, w2, w1",
    "cmgt v0.4s, v1.4s, v2.4s; bsl v0.16b, v3.16b, v4.16b",
    "<bfcvt h0, s1|bfcvtn v0.4h, v1.4s|bfcvtn2 v0.8h, v1.4s>",
    "fmov <v0.d[1], x1|x0, v1.d[1]>",
    "<s|u|us>mmla v0.4s, v1.16b, v2.16b",
    "rax1 v0.2d, v1.2d, v2.2d",
    NULL};

static const char *const excuses[] = {
    // QEMU 10.0 lacks FEAT_CSSC, FEAT_CMPBR, FEAT_CPA, FEAT_LRCPC3, FEAT_LSE128 and FEAT_LSFE.
    "{S,U}MAX{W,X}r{r,i}", "{S,U}MIN{W,X}r{r,i}", "ABS{W,X}r", "CTZ{W,X}r", "CNT{W,X}r",
    "CB{B,H,}{EQ,NE,GT,GE,LT,HI,HS,LO}{W,X}r{r,i}", "{M,}{ADD,SUB}PT{_shift,}", "LDIAPP{W,X}",
    "STILP{W,X}", "{SWP,LDCLR,LDSET}P{,A,L,AL}",
    "{LD,ST}{,B}F{ADD,MAXNM,MINNM,MAX,MIN}{,A,L,AL}{H,S,D,}",
    // What these leave depends on a signature, which the model does not know.
    "RETA{A,B}", "XPAC{I,D}", "PACGA",
    // The driver's memory has no ranges.
    "{CPYF,CPY,SET}{P,M,E}", NULL};

static void every_row_agrees_with_qemu(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Checked checked = {0};
  Oracle oracle = {.triple = "aarch64",
                   .features = "+v8.6a,+fp16fml,+sha3,+aes",
                   .harness = "tests/oracle/isa/aarch64.S",
                   .runner = (const char *[]){"qemu-aarch64", "-cpu", "max", NULL},
                   .jump = "b",
                   .slot = 16,
                   .reserved = "$x27 $x28",
                   .templates = templates,
                   .encodings = 100000,
                   .encode = encode,
                   .samples = 2,
                   .states = 8};
  uint32_t disagreements = oracle_disagreements(arena, &oracle, &checked);
  uint32_t unchecked = oracle_unchecked(isa_find("aarch64"), checked, excuses);
  arena_free(arena);
  assert_int_equal(disagreements, 0);
  assert_int_equal(unchecked, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_agrees_with_qemu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
