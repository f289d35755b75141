// The AArch64 harness that driver.h describes. It keeps x27 and x28 for itself.
        .equ STACK, 31 * 16
        .equ VECTORS, 32 * 16
        .equ FLAGS, 64 * 16
        .equ THREAD, 68 * 16

        .macro address to, symbol
        adrp \to, \symbol
        add \to, \to, :lo12:\symbol
        .endm

        .macro each_register op
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,29,30
        \op x\n, [x28, #16 * \n]
        .endr
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        \op q\n, [x28, #VECTORS + 16 * \n]
        .endr
        .endm

        .macro each_saved op
        address x9, saved
        .irp n, 19,20,21,22,23,24,25,26,27,28,29,30
        \op x\n, [x9, #8 * \n]
        .endr
        .irp n, 8,9,10,11,12,13,14,15
        \op d\n, [x9, #8 * \n]
        .endr
        .endm

        .text
        .globl _start, oracle_write, oracle_run, oracle_fell, oracle_taken
_start:
        bl oracle_main
        mov x0, #0
        mov x8, #93
        svc #0

oracle_write:
        mov x2, x1
        mov x1, x0
        mov x0, #1
        mov x8, #64
        svc #0
        ret

oracle_run:
        each_saved str
        mov x10, sp
        str x10, [x9]
        mov x27, x0
        address x28, oracle_state
        mov x0, #0
        .irp n, 0,1,2,3
        ldrb w1, [x28, #FLAGS + 16 * \n]
        bfi x0, x1, #28 + \n, #1
        .endr
        msr nzcv, x0
        ldr x0, [x28, #THREAD]
        msr tpidr_el0, x0
        ldr x0, [x28, #STACK]
        mov sp, x0
        each_register ldr
        br x27

oracle_taken:
        mov x27, #1
        b 1f
oracle_fell:
        mov x27, #0
1:      each_register str
        mov x0, sp
        str x0, [x28, #STACK]
        mrs x0, tpidr_el0
        str x0, [x28, #THREAD]
        mrs x0, nzcv
        .irp n, 0,1,2,3
        ubfx x1, x0, #28 + \n, #1
        strb w1, [x28, #FLAGS + 16 * \n]
        .endr
        mov x0, x27
        each_saved ldr
        ldr x10, [x9]
        mov sp, x10
        ret

        .bss
        .balign 16
saved:  .skip 8 * 32
