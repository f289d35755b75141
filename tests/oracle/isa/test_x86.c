// Every row of x86-64's table against the host processor, or against QEMU on another host.
#include "model/isa/x86/x86.h"
#include "tests/oracle/isa/driver.h"

#include <setjmp.h>

#include <cmocka.h>

enum { SLOT = 16 };

// A mandatory prefix and an opcode map, in the legacy encoding or in VEX, and then random bytes.
static uint32_t encode(Dice *dice, uint8_t bytes[16]) {
  static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2}, escapes[] = {0, 0, 0x38, 0x3a};
  uint64_t roll = dice_roll(dice), rest = dice_roll(dice);
  uint32_t length = 0, prefix = (roll & 4 ? roll : roll >> 3 & 1) & 3, map = roll >> 4 & 3;
  if (map && (roll >> 8) % 3 == 0) {
    bytes[length++] = 0xc4;
    bytes[length++] = (roll >> 16 & 0xe0) | map;
    bytes[length++] = (roll >> 24 & 0xf8) | (roll >> 32 & 1 ? 0x78 : 0) | prefix;
  } else {
    if (prefix)
      bytes[length++] = prefixes[prefix];
    if (roll >> 33 & 1)
      bytes[length++] = 0x40 | (roll >> 16 & 15);
    if (map)
      bytes[length++] = 0x0f;
    if (escapes[map])
      bytes[length++] = escapes[map];
  }
  rest |= roll >> 34 & 1 ? 0xc000 : 0;
  memcpy(bytes + length, &rest, sizeof rest);
  return length + (uint32_t)sizeof rest;
}

// A distance from rip cannot be steered.
static bool accept(const Instruction *instruction) {
  if (starts_with(instruction->opcode, "CALL") || starts_with(instruction->opcode, "PUSHP") ||
      starts_with(instruction->opcode, "POPP") ||
      (*instruction->opcode == 'J' && instruction->uses.count &&
       instruction->uses.items[0].kind == OPERAND_IMMEDIATE))
    return false;
  EACH (operand, instruction->uses)
    if (operand->kind == OPERAND_PHYSICAL &&
        (!strcmp(operand->text, "$rip") || !strcmp(operand->text, "$eip")))
      return false;
  return true;
}

// Most long doubles are valid, and of a size at which sums and products are inexact.
static void adjust(Trial *trial) {
  for (uint32_t i = 0; i < 4; i++) {
    uint8_t *bytes = trial->units + (size_t)SLOT * (ST0 + i);
    uint64_t roll = dice_roll(trial->dice);
    uint16_t exponent = (0x3fff + roll % 70 - 3) | (roll >> 8 & 0x8000);
    if (roll >> 32 & 3)
      memcpy(bytes + 8, &exponent, sizeof exponent);
    if (roll >> 34 & 7 && (bytes[8] || bytes[9] & 0x7f))
      bytes[7] |= 0x80;
  }
  const uint16_t control = X87_DEFAULT_CONTROL;
  trial->units[(size_t)SLOT * X87_DEPTH] = 4;
  memcpy(trial->units + (size_t)SLOT * X87_CONTROL, &control, sizeof control);
}

static void prepare(Processor *p) {
  processor_write(p, unit_field(p, X87_DEPTH), t_const(p->g, 4, 4));
  processor_write(p, unit_field(p, X87_CONTROL), t_const(p->g, 16, X87_DEFAULT_CONTROL));
}

#define CONDITIONS "<o|no|b|ae|e|ne|be|a|s|ns|p|np|l|ge|le|g>"

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const templates[] = {
    "j" CONDITIONS " TARGET",
    "<jmp TARGET|jmp *%rcx|notrack jmp *%rdx|ud2|int3|ud1l 3(%eax), %eax>",
    "push %rax; ret<| $16>",
    "<tzcnt|lzcnt|popcnt> <%ax, %bx|%eax, %ebx|%rax, %rbx>",
    "<sarx|shlx|shrx|bzhi|bextr|pdep|pext|mulx> <%eax, %ebx, %ecx|%rax, %rbx, %rcx>",
    "<cmp|add|test> %cl, %dl; set" CONDITIONS " %al",
    "<inc|dec|neg> %cx; set" CONDITIONS " %al",
    "ucomisd %xmm1, %xmm2; set" CONDITIONS " %al",
    "<add %rax, %rbx; adc|sub %rax, %rbx; sbb> %rcx, %rdx; set" CONDITIONS " %al",
    "xor %edx, %edx; div<b %cl|w %cx|l %ecx|q %rcx>",
    "<cbtw; idiv %cl|cwtd; idiv %cx|cltd; idiv %ecx|cqto; idiv %rcx>",
    "<shl|shr|sar|rol|ror> <$0,|$<2..63>,|%cl,|> <%bl|%bx|%ebx|%rbx>",
    "sh<l|r>d <$<0..63>|%cl>, <%ax, %bx|%eax, %ebx|%rax, %rbx>",
    "<|rep >bsf <%ax, %bx|%eax, %ebx|%rax, %rbx>",
    "<|lock >bt<s|r|c>l %eax, (%rbx)",
    "lock <add|sub|and|or|xor|xadd|cmpxchg> <%cl|%ecx|%rcx>, 8(%rbx)",
    "<|lock >cmpxchg16b (%rsi)",
    "mov $<0..5>, %ecx; rep <movs|stos><b|w|l|q>",
    "movabs <%eax, 0x20000400|0x20000408, %rax>",
    "<mfence|lfence|pause|endbr64|wait|vzeroupper|leave|cmc|clc|stc>",
    "<blsi|blsr|blsmsk> <%eax, %ebx|%rax, %rbx>",
    "<|v>ps<l|r>ldq $<0..17>, %xmm1<|, %xmm2>",
    "ps<ll|rl|ra><w|d|q> $<0..66>, %xmm1",
    "palignr $<0..33>, %xmm1, %xmm2",
    "<vcmpss $<0..7>, %xmm1, %xmm2, %xmm3|vcmpps $<8..15>, %xmm1, %xmm2, %xmm3>",
    "f<add|mul|sub|subr|div|divr><p %st, %st(<1..3>)| %st, %st(<1..3>)| %st(<0..3>), %st>",
    "<fld1|fldz|fchs|fabs|fsqrt|fxch|fld %st(2)|fst %st(1)|fstp %st(0)|fstp %st(2)>",
    "f<|u>com<i|pi> %st(<0..3>), %st",
    "fcmov<|n><b|e|be|u> %st(2), %st",
    "movw $<0x37f..0xf7f*0x400>, (%rax); fldcw (%rax)",
    NULL};
// NOLINTEND(bugprone-suspicious-missing-comma)

// Those of APX, which neither the host nor QEMU has; the other forms of APX share their rows with
// the legacy ones. A call leaves its return address to the checker.
static const char *const excuses[] = {"{CCMP,CTEST}" WIDTHS "{rr,rm,mr,ri,mi}{,8,32}",
                                      "{PUSH,POP}2{,P}", "CALL64{pcrel32,r,m}{,_NT}", NULL};

static const char *const *runner(void) {
  static const char *const emulator[] = {"qemu-x86_64", "-cpu", "max", NULL};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return NULL;
#endif
  return emulator;
}

static void every_row_agrees_with_the_processor(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Checked checked = {0};
  Oracle oracle = {.triple = "x86_64-linux-gnu",
                   .harness = "tests/oracle/isa/x86.S",
                   .runner = runner(),
                   .jump = "{disp32} jmp",
                   .slot = SLOT,
                   .reserved = "$r16 $r17 $r18 $r19 $r20 $r21 $r22 $r23 $r24 $r25 $r26 $r27 $r28 "
                               "$r29 $r30 $r31",
                   .templates = templates,
                   .encodings = 60000,
                   .encode = encode,
                   .samples = 2,
                   .states = 24,
                   .accept = accept,
                   .adjust = adjust,
                   .prepare = prepare};
  uint32_t disagreements = oracle_disagreements(arena, &oracle, &checked);
  uint32_t unchecked = oracle_unchecked(isa_find("x86_64"), checked, excuses);
  arena_free(arena);
  assert_int_equal(disagreements, 0);
  assert_int_equal(unchecked, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_agrees_with_the_processor)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
