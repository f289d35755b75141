// The harness of driver.h for RV32 and RV64. gp points to the state, and tp to the sample.
#if __riscv_xlen == 64
#define LOAD ld
#define STORE sd
#else
#define LOAD lw
#define STORE sw
#endif
#define INTEGERS 1,2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
#define FLOATS 0,3,4,INTEGERS

.macro registers integer, float
  .irp n, INTEGERS
    \integer x\n, 8 * \n(gp)
  .endr
#ifdef __riscv_d
  .irp n, FLOATS
    \float f\n, 256 + 8 * \n(gp)
  .endr
#endif
.endm

  .text
  .globl _start, oracle_write, oracle_run, oracle_fell, oracle_taken
_start:
  call oracle_main
  li a0, 0
  li a7, 93
  ecall

oracle_write:
  mv a2, a1
  mv a1, a0
  li a0, 1
  li a7, 64
  ecall
  ret

oracle_run:
  mv tp, a0
  lla gp, saved
  registers STORE, fsd
  lla gp, oracle_state
  registers LOAD, fld
  jr tp

oracle_taken:
  li tp, 1
  j 1f
oracle_fell:
  li tp, 0
1:
  registers STORE, fsd
  lla gp, saved
  registers LOAD, fld
  mv a0, tp
  ret

  .bss
  .balign 8
saved:
  .zero 512
