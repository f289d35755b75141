// The harness of driver.h for x86-64. Four registers of x87 are in use when a sample starts.
#define UNIT(n) oracle_state + 16 * (n)
#define XMM0 32
#define CF 48
#define ST0 53
#define DEPTH 61
#define CONTROL 62

.macro each_register integer, vector
  .set n, 0
  .irp name, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15
    \integer %\name, UNIT(n)
    .set n, n + 1
  .endr
  .irp k, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    \vector %xmm\k, UNIT(XMM0 + \k)
  .endr
.endm
.macro load_integer register, place:vararg
  movq \place, \register
.endm
.macro load_vector register, place:vararg
  movups \place, \register
.endm
.macro gather_flag unit, bit
  movzbl UNIT(CF + \unit), %ecx
  andl $1, %ecx
  shll $\bit, %ecx
  orl %ecx, %eax
.endm

  .text
  .globl _start, oracle_write, oracle_run, oracle_fell, oracle_taken
_start:
  call oracle_main
  xorl %edi, %edi
  movl $60, %eax
  syscall

oracle_write:
  movq %rsi, %rdx
  movq %rdi, %rsi
  movl $1, %edi
  movl $1, %eax
  syscall
  ret

oracle_run:
  .irp name, rbx,rbp,r12,r13,r14,r15
    pushq %\name
  .endr
  movq %rsp, stack
  movq %rdi, sample
  fninit
  .irp k, 3,2,1,0
    fldt UNIT(ST0 + \k)
  .endr
  xorl %eax, %eax
  gather_flag 0, 0
  gather_flag 1, 2
  gather_flag 2, 6
  gather_flag 3, 7
  gather_flag 4, 11
  pushq %rax
  popfq
  each_register load_integer, load_vector
  jmpq *sample

oracle_taken:
  movb $1, ending
  jmp 1f
oracle_fell:
  movb $0, ending
1:
  each_register movq, movups
  setc UNIT(CF)
  setp UNIT(CF + 1)
  setz UNIT(CF + 2)
  sets UNIT(CF + 3)
  seto UNIT(CF + 4)
  movq stack, %rsp
  fnstcw UNIT(CONTROL)
  fnstsw %ax
  shrl $11, %eax
  negl %eax
  andl $7, %eax
  movb %al, UNIT(DEPTH)
  movl $UNIT(ST0), %ecx
  fnclex
2:
  subl $1, %eax
  jb 3f
  fstpt (%rcx)
  addl $16, %ecx
  jmp 2b
3:
  movzbl ending, %eax
  .irp name, r15,r14,r13,r12,rbp,rbx
    popq %\name
  .endr
  ret

  .bss
  .balign 8
stack:
  .zero 8
sample:
  .zero 8
ending:
  .zero 8
