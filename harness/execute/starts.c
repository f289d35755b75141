#include "harness/execute/starts.h"

#include "harness/execute/sandbox.h"

// gp points to the header, and tp holds the function and then the ending.
static const char riscv_text[] = "lowproof.start:\n"
                                 "  lla s0, IMAGE\n"
                                 "  li s1, SIZE\n"
                                 "1:li a0, 0\n"
                                 "  mv a1, s0\n"
                                 "  mv a2, s1\n"
                                 "  li a7, 63\n"
                                 "  ecall\n"
                                 "  blez a0, 2f\n"
                                 "  add s0, s0, a0\n"
                                 "  sub s1, s1, a0\n"
                                 "  bnez s1, 1b\n"
                                 "  lla gp, ENTRY\n"
                                 "  lw t0, (gp)\n"
                                 "  slli t0, t0, 2\n"
                                 "  lla t1, lowproof.functions\n"
                                 "  add t0, t0, t1\n"
                                 "  lw tp, (t0)\n"
                                 ".option push\n"
                                 ".option arch, +d\n"
                                 "LOAD\n"
                                 "  jalr tp\n"
                                 "  li tp, 0\n"
                                 "lowproof.stopped:\n"
                                 "  lla gp, ENTRY\n"
                                 "  sw tp, 8(gp)\n"
                                 "STORE\n"
                                 ".option pop\n"
                                 "  li a0, 1\n"
                                 "  lla a1, IMAGE\n"
                                 "  li a2, SIZE\n"
                                 "  li a7, 64\n"
                                 "  ecall\n"
                                 "  j lowproof.start\n"
                                 "2:li a7, 93\n"
                                 "  ecall\n";

static const char *riscv_move(Arena *arena, const char *unit, uint32_t width, bool loads,
                              uint32_t offset) {
  if (!strcmp(unit, "x0") || !strcmp(unit, "x3") || !strcmp(unit, "x4"))
    return NULL;
  return arena_printf(arena, "%s%c%c %s, %u(gp)", *unit == 'f' ? "f" : "", loads ? 'l' : 's',
                      width == 64 ? 'd' : 'w', unit, offset - IMAGE_ENTRY);
}

// x16 and x17 do the same, since any call may lose them.
static const char aarch64_text[] = "lowproof.start:\n"
                                   "  ldr x19, =IMAGE\n"
                                   "  ldr x20, =SIZE\n"
                                   "1:mov x0, 0\n"
                                   "  mov x1, x19\n"
                                   "  mov x2, x20\n"
                                   "  mov x8, 63\n"
                                   "  svc 0\n"
                                   "  cmp x0, 0\n"
                                   "  b.le 2f\n"
                                   "  add x19, x19, x0\n"
                                   "  subs x20, x20, x0\n"
                                   "  b.ne 1b\n"
                                   "  ldr x16, =ENTRY\n"
                                   "LOAD\n"
                                   "  ldr w17, [x16]\n"
                                   "  ldr x16, =lowproof.functions\n"
                                   "  ldr w17, [x16, x17, lsl 2]\n"
                                   "  blr x17\n"
                                   "  mov x17, 0\n"
                                   "lowproof.stopped:\n"
                                   "  ldr x16, =ENTRY\n"
                                   "  str w17, [x16, 8]\n"
                                   "STORE\n"
                                   "  mov x0, 1\n"
                                   "  ldr x1, =IMAGE\n"
                                   "  ldr x2, =SIZE\n"
                                   "  mov x8, 64\n"
                                   "  svc 0\n"
                                   "  b lowproof.start\n"
                                   "2:mov x8, 93\n"
                                   "  svc 0\n"
                                   ".ltorg\n";

static const char *aarch64_move(Arena *arena, const char *unit, uint32_t width, bool loads,
                                uint32_t offset) {
  (void)width;
  offset -= IMAGE_ENTRY;
  if (!strcmp(unit, "sp"))
    return arena_printf(
        arena, loads ? "ldr x17, [x16, %u]\nmov sp, x17" : "mov x17, sp\nstr x17, [x16, %u]",
        offset);
  if (!strchr("xq", *unit) || !strcmp(unit, "x16") || !strcmp(unit, "x17"))
    return NULL;
  return arena_printf(arena, "%s %s, [x16, %u]", loads ? "ldr" : "str", unit, offset);
}

// r12 points to the header, and lr holds the function and then the ending.
static const char thumb_text[] = ".syntax unified\n"
                                 ".thumb_func\n"
                                 "lowproof.start:\n"
                                 "  ldr r4, =IMAGE\n"
                                 "  ldr r5, =SIZE\n"
                                 "1:movs r0, 0\n"
                                 "  mov r1, r4\n"
                                 "  mov r2, r5\n"
                                 "  movs r7, 3\n"
                                 "  svc 0\n"
                                 "  cmp r0, 0\n"
                                 "  ble 2f\n"
                                 "  add r4, r0\n"
                                 "  subs r5, r0\n"
                                 "  bne 1b\n"
                                 "  ldr r12, =ENTRY\n"
                                 "LOAD\n"
                                 "  ldr lr, [r12]\n"
                                 "  ldr r12, =lowproof.functions\n"
                                 "  ldr lr, [r12, lr, lsl #2]\n"
                                 "  orr lr, 1\n"
                                 "  blx lr\n"
                                 "  mov lr, 0\n"
                                 "lowproof.stopped:\n"
                                 "  lctp\n"
                                 "  ldr r12, =ENTRY\n"
                                 "  str lr, [r12, 8]\n"
                                 "STORE\n"
                                 "  movs r0, 1\n"
                                 "  ldr r1, =IMAGE\n"
                                 "  ldr r2, =SIZE\n"
                                 "  movs r7, 4\n"
                                 "  svc 0\n"
                                 "  b lowproof.start\n"
                                 "2:movs r7, 1\n"
                                 "  svc 0\n"
                                 ".ltorg\n";

static const char *thumb_move(Arena *arena, const char *unit, uint32_t width, bool loads,
                              uint32_t offset) {
  const char *verb = loads ? "ldr" : "str";
  uint32_t number;
  offset -= IMAGE_ENTRY;
  if (numbered_register(unit, "q", 8, &number))
    return arena_printf(arena, "v%s d%u, [r12, #%u]\nv%s d%u, [r12, #%u]", verb, 2 * number, offset,
                        verb, 2 * number + 1, offset + 8);
  if (!strcmp(unit, "p0"))
    return arena_printf(
        arena, loads ? "ldr lr, [r12, #%u]\nvmsr p0, lr" : "vmrs lr, p0\nstr lr, [r12, #%u]",
        offset);
  if (width != 32 || !strcmp(unit, "r12") || !strcmp(unit, "lr"))
    return NULL;
  return arena_printf(arena, "%s %s, [r12, #%u]", verb, unit, offset);
}

// Strict seccomp leaves only read, write and exit to code that jumps astray.
static const char x86_text[] = "lowproof.start:\n"
                               "  movl $157, %eax\n"
                               "  movl $22, %edi\n"
                               "  movl $1, %esi\n"
                               "  xorl %edx, %edx\n"
                               "  syscall\n"
                               "3:movl $IMAGE, %esi\n"
                               "  movl $SIZE, %edx\n"
                               "1:xorl %edi, %edi\n"
                               "  xorl %eax, %eax\n"
                               "  syscall\n"
                               "  testq %rax, %rax\n"
                               "  jle 2f\n"
                               "  addq %rax, %rsi\n"
                               "  subq %rax, %rdx\n"
                               "  jne 1b\n"
                               "  movl ENTRY, %eax\n"
                               "  movl lowproof.functions(,%rax,4), %eax\n"
                               "  movq %rax, ENTRY\n"
                               "  fninit\n"
                               "LOAD\n"
                               "  callq *ENTRY\n"
                               "  movl $0, ENDING\n"
                               "lowproof.stopped:\n"
                               "STORE\n"
                               "  movl $1, %edi\n"
                               "  movl $IMAGE, %esi\n"
                               "  movl $SIZE, %edx\n"
                               "  movl $1, %eax\n"
                               "  syscall\n"
                               "  jmp 3b\n"
                               "2:movl %eax, %edi\n"
                               "  movl $60, %eax\n"
                               "  syscall\n";

static const char *x86_move(Arena *arena, const char *unit, uint32_t width, bool loads,
                            uint32_t offset) {
  uint32_t number;
  if (width == 80 && !loads)
    return arena_printf(arena, "fstpt IMAGE + %u", offset);
  // The registers of APX are not there.
  if ((width != 64 && width != 128) || (numbered_register(unit, "r", 32, &number) && number >= 16))
    return NULL;
  const char *name = width == 64 ? "movq" : "movups";
  return loads ? arena_printf(arena, "%s IMAGE + %u, %%%s", name, offset, unit)
               : arena_printf(arena, "%s %%%s, IMAGE + %u", name, unit, offset);
}

const Start *start_for(const char *triple) {
  static const char riscv_stop[] = "li tp, NUMBER\nlla gp, lowproof.stopped\njr gp";
  static const char aarch64_stop[] = "mov x17, NUMBER\nb lowproof.stopped";
  static const Start starts[] = {
      {"riscv32", "riscv32", "max", "riscv32", riscv_text, riscv_stop, riscv_move},
      {"riscv64", "riscv64", "max", "riscv64", riscv_text, riscv_stop, riscv_move},
      {"aarch64", "aarch64", "max", "aarch64", aarch64_text, aarch64_stop, aarch64_move},
      {"aarch64", "aarch64", "max", "arm64", aarch64_text, aarch64_stop, aarch64_move},
      {"thumbv8.1m.main", "arm", "cortex-m55", "thumbv8.1m.main", thumb_text,
       "movw lr, NUMBER\nb.w lowproof.stopped", thumb_move},
      {"x86_64", "x86_64", "max", "x86_64", x86_text, "movl $NUMBER, ENDING\njmp lowproof.stopped",
       x86_move}};
  for (size_t i = 0; triple && i < COUNT_OF(starts); i++) {
    size_t length = strlen(starts[i].prefix);
    if (starts_with(triple, starts[i].prefix) && strcspn(triple, "-") == length)
      return &starts[i];
  }
  return NULL;
}
