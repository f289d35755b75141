// Every row of RISC-V's table against QEMU.
#include "tests/oracle/isa/driver.h"

#include <setjmp.h>

#include <cmocka.h>

// Random bits hardly ever make an instruction with one operand, or a defined function code.
static uint32_t encode(Dice *dice, uint8_t bytes[16]) {
  static const uint8_t majors[] = {0x03, 0x07, 0x0b, 0x0b, 0x13, 0x13, 0x1b, 0x23, 0x27, 0x2f,
                                   0x33, 0x33, 0x33, 0x37, 0x17, 0x3b, 0x3b, 0x43, 0x47, 0x4b,
                                   0x4f, 0x53, 0x53, 0x53, 0x53, 0x53, 0x53, 0x53, 0x53, 0x7b};
  uint64_t roll = dice_roll(dice);
  uint32_t word = (uint32_t)roll;
  bool is_compressed = (roll >> 32) % 8 == 0 && word % 4 != 3;
  if (!is_compressed)
    word = (word & ~0x7fU) | majors[(roll >> 40) % COUNT_OF(majors)];
  if (!is_compressed && roll >> 63)
    word &= ~(0x1cU << 20);
  memcpy(bytes, &word, sizeof word);
  return is_compressed ? 2 : 4;
}

// Most narrow floats are boxed, as they are in real code. QEMU 10.0 takes a bfloat that is not for
// the NaN of a half.
static void adjust(Trial *trial) {
  bool always = !strcmp(trial->instruction->opcode, "FCVT_S_BF16");
  EACH (operand, trial->instruction->uses) {
    uint32_t number;
    const char *rest = operand->kind == OPERAND_PHYSICAL
                           ? numbered_register(operand->text, "$f", 32, &number)
                           : NULL;
    size_t size = !rest ? 8 : !strcmp(rest, "_h") ? 2 : !strcmp(rest, "_f") ? 4 : 8;
    if (size < 8 && (always || dice_roll(trial->dice) % 8))
      memset(trial->units + 8 * (32 + number) + size, 0xff, 8 - size);
  }
}

// QEMU 10.0 drops the result of two instructions of Zhinx.
static bool accept(const Instruction *instruction) {
  return strcmp(instruction->opcode, "FSGNJN_H_INX") != 0 &&
         strcmp(instruction->opcode, "FSGNJX_H_INX") != 0;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const templates[] = {
    "<add|sub|sll|srl|sra|mul|div|divu|rem|remu><|w> x<5..31>, x<5..31>, x<5..31>",
    "lr.<w|d><|.aq> a0, (a1); sc.<w|d><|.rl> a2, a3, (a1)",
    "amo<swap|add|and|or|xor|min|max|minu|maxu|cas>.<b|h|w|d|q> a0, a2, (a4)",
    "<fence rw, w|fence.tso|fence.i|pause>",
    "cm.push {ra, s0}, -16; cm.popret<|z> {ra, s0}, 16",
    "b<eq|ne|lt|ge|ltu|geu> x<5..31>, x<5..31>, TARGET",
    "<beqz|bnez> x<8..15>, TARGET",
    "<j|jal|jal zero,|call|tail|call ra,> TARGET",
    "jump TARGET, t2",
    "<jr|jalr> x<5..31>",
    "jalr <zero|ra>, <-2048..2046*2>(x<5..31>)",
    "jalr zero, 4(ra)",
    "ret",
    "<c.ebreak|c.unimp|c.nop>",
    "<clz|ctz|cpop|clzw|ctzw|cpopw|rev8|orc.b|brev8|zip|unzip|aes64im> x<5..31>, x<5..31>",
    "<sext.b|sext.h|zext.h|sm3p0|sm3p1> x<16..31>, x<5..31>",
    "c.<not|sext.b|sext.h|zext.b|zext.h|zext.w> x<8..15>",
    "sha<256|512><sig|sum><0|1> x<5..31>, x<5..31>",
    "aes64ks1i x<5..31>, x<5..31>, <0..10>",
    "prefetch.<i|r|w> <-2048..2016*32>(x<5..31>)",
    "fli.<h|s|d> f<0..31>, <min|inf|nan|-1.0|0.3125|256.0>",
    "fmv.x.<h|w|d> x<5..31>, f<0..31>",
    "fmv.<h|w|d>.x f<0..31>, x<5..31>",
    "fmvh.x.d x<5..31>, f<0..31>",
    "fmvp.d.x f<0..31>, x<5..31>, x<5..31>",
    "fclass.<h|s|d> <a0|a2>, <fa0|a4>",
    "fcvt.<w|wu|l|lu>.<h|s|d> a0, <fa0|a4>, <rne|rtz|rdn|rup|rmm|dyn>",
    "fcvt.<h|s|d>.<w|wu|l|lu> <fa0|a4>, a0, <rne|rtz|rdn|rup|rmm|dyn>",
    "fcvt.<h|s|d|bf16>.<h|s|d|bf16> <fa0, fa1|a0, a2>",
    "fround<|nx>.<h|s|d> fa0, fa1, <rne|rtz|rdn|rup|rmm|dyn>",
    "f<add|sub|mul|div>.<h|s|d> <fa0, fa1, fa2|a0, a2, a4>",
    "f<|n>m<add|sub>.<h|s|d> <fa0, fa1, fa2, fa3|a0, a2, a4, a6>",
    "fsqrt.<h|s|d> <fa0, fa1|a0, a2>",
    "<frflags|frrm|fsflags> x<5..31>",
    "cm.<push|pop|popret|popretz> <{ra}|{ra, s0}|{ra, s0-s2}|{ra, s0-s9}|{ra, s0-s11}>, "
    "<-|><16..112*16>",
    "cm.<mva01s|mvsa01> s<0..3>, s<4..7>",
    "th.<ff0|ff1|rev|revw|tstnbz> x<5..31>, x<5..31>",
    NULL};
// NOLINTEND(bugprone-suspicious-missing-comma)

// The extensions that every run has, as LLVM and as QEMU spell them.
#define FEATURES                                                                                   \
  "+m,+a,+zba,+zbb,+zbc,+zbs,+zbkb,+zbkx,+zkn,+zks,+zicond,+zicbop,+zacas,+zabha,+zihintpause"
#define FLOATS ",+f,+d,+zfh,+zfa,+zfbfmin"
#define THEAD                                                                                      \
  ",+xtheadba,+xtheadbb,+xtheadbs,+xtheadcondmov,+xtheadmac,+xtheadmemidx,+xtheadfmemidx,"         \
  "+xtheadmempair"
#define CPU ",zbkb=on,zbkx=on,zkn=on,zks=on,zicond=on,zacas=on,zabha=on"
#define CPU_FLOATS                                                                                 \
  ",zfh=on,zfa=on,zfbfmin=on,zcb=on,xtheadba=on,xtheadbb=on,xtheadbs=on,xtheadcondmov=on,"         \
  "xtheadmac=on,xtheadmemidx=on,xtheadfmemidx=on,xtheadmempair=on"
#define CPU_IN_X ",f=off,d=off,zfa=off,c=off,zfinx=on,zdinx=on,zhinx=on,zca=on,zcmp=on"

static const struct {
  const char *triple, *features, *architecture, *emulator, *cpu;
} machines[] = {
    {"riscv64", FEATURES FLOATS THEAD ",+xventanacondops", "-march=rv64imafd", "qemu-riscv64",
     "rv64" CPU CPU_FLOATS ",xventanacondops=on"},
    {"riscv32", FEATURES FLOATS THEAD ",+c,+zcb", "-march=rv32imafd", "qemu-riscv32",
     "rv32" CPU CPU_FLOATS},
    {"riscv64", FEATURES ",+zdinx,+zhinx,+zcb,+zcmp", "-march=rv64ima", "qemu-riscv64",
     "rv64" CPU CPU_IN_X ",zcb=on"},
    {"riscv32", FEATURES ",+zdinx,+zhinx,+zcmp", "-march=rv32ima", "qemu-riscv32",
     "rv32" CPU CPU_IN_X},
};

// The harness needs tp for itself, and no packaged emulator has Zalasr or these vendors'
// instructions.
static const char *const excuses[] = {"PseudoAddTPRel",
                                      "{L}{B,H,W,D}{,_AQ,_RL,_AQRL}",
                                      "{S}{B,H,W,D}{,_AQ,_RL,_AQRL}",
                                      "Qualcomm's Xqci specification",
                                      "the manuals of Ventana, MIPS, Andes and CORE-V",
                                      NULL};

static void every_row_agrees_with_qemu(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Checked checked = {0};
  uint32_t disagreements = 0;
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    Oracle oracle = {
        .triple = machines[i].triple,
        .features = machines[i].features,
        .harness = "tests/oracle/isa/riscv.S",
        .build_flags = (const char *[]){machines[i].architecture, "-mcmodel=medany", NULL},
        .runner = (const char *[]){machines[i].emulator, "-cpu", machines[i].cpu, NULL},
        .jump = "jal tp,", // which has no compressed form, so that its size is known
        .slot = 8,
        .reserved = "$x3 $x4",
        .templates = templates,
        .encodings = 30000,
        .encode = encode,
        .samples = 3,
        .states = 24,
        .accept = accept,
        .adjust = adjust};
    disagreements += oracle_disagreements(arena, &oracle, &checked);
  }
  uint32_t unchecked = oracle_unchecked(isa_find("riscv64"), checked, excuses);
  arena_free(arena);
  assert_int_equal(disagreements, 0);
  assert_int_equal(unchecked, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_agrees_with_qemu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
