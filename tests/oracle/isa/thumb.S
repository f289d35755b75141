// The Cortex-M55 harness that driver.h describes. It keeps r10 and r11 for itself. Samples run on the
// process stack, so that a fault finds a good one.
        .syntax unified
        .thumb
        .equ STACK, 13 * 16
        .equ LINK, 14 * 16
        .equ VECTORS, 15 * 16
        .equ FLAGS, 23 * 16
        .equ FLOAT_FLAGS, 27 * 16
        .equ PREDICATE, 31 * 16
        .equ BLOCK, 32 * 16
        .equ TAIL, 33 * 16

        .macro address to, symbol
        movw \to, :lower16:\symbol
        movt \to, :upper16:\symbol
        .endm

        .macro each_register op
        .irp n, 0,1,2,3,4,5,6,7,8,9,12
        \op r\n, [r10, #16 * \n]
        .endr
        \op lr, [r10, #LINK]
        .endm

        .macro load_flags place
        movs r0, #0
        .irp n, 0,1,2,3
        ldrb r1, [r10, #\place + 16 * \n]
        bfi r0, r1, #28 + \n, #1
        .endr
        .endm

        .macro store_flags place
        .irp n, 0,1,2,3
        ubfx r1, r0, #28 + \n, #1
        strb r1, [r10, #\place + 16 * \n]
        .endr
        .endm

        .macro semihost call
        mov r1, sp
        movs r0, #\call
        bkpt 0xab
        .endm

        .section .vectors, "a"
        .word stack_top, _start
        .rept 14
        .word fault
        .endr

        .text
        .globl _start, oracle_write, oracle_run, oracle_fell, oracle_taken
        .thumb_func
_start:
        address r0, 0xe000ed88 // CPACR: allow floats and vectors
        mov r1, #0xf00000
        str r1, [r0]
        isb
        address r0, console
        movs r1, #4 // for writing
        movs r2, #3
        push {r0, r1, r2}
        semihost 1
        address r1, output
        str r0, [r1]
        sub sp, #4
        bl oracle_main
        movs r1, #0
        b exit

        .thumb_func
fault:  movs r1, #128 + 4 // as a shell reports SIGILL
exit:   address r0, 0x20026
        push {r0, r1}
        semihost 0x20

        .thumb_func
oracle_write:
        mov r2, r1
        mov r1, r0
        address r0, output
        ldr r0, [r0]
        push {r0, r1, r2}
        semihost 5
        add sp, #12
        bx lr

        .thumb_func
oracle_run:
        push {r4-r11, lr}
        vpush {d8-d15}
        orr r11, r0, #1
        address r10, oracle_state
        add r0, r10, #VECTORS
        vldm r0, {d0-d15}
        ldr r0, [r10, #STACK]
        msr psp, r0
        mrs r0, control
        orr r0, #2
        msr control, r0
        isb
        ldrh r0, [r10, #PREDICATE]
        vmsr vpr, r0
        load_flags FLOAT_FLAGS
        orr r0, #4 << 16 // no tail predication
        vmsr fpscr, r0
        load_flags FLAGS
        msr apsr_nzcvq, r0
        each_register ldr
        bx r11

        .thumb_func
oracle_taken:
        mov r11, #1
        b 1f
        .thumb_func
oracle_fell:
        mov r11, #0
1:      each_register str
        mrs r0, apsr
        store_flags FLAGS
        vmrs r0, fpscr
        store_flags FLOAT_FLAGS
        ubfx r1, r0, #16, #3
        strb r1, [r10, #TAIL]
        lctp
        vmrs r0, vpr
        strh r0, [r10, #PREDICATE]
        ubfx r1, r0, #16, #4
        strb r1, [r10, #BLOCK]
        add r0, r10, #VECTORS
        vstm r0, {d0-d15}
        mov r0, sp
        str r0, [r10, #STACK]
        mrs r0, control
        bic r0, #2
        msr control, r0
        isb
        mov r0, r11
        vpop {d8-d15}
        pop {r4-r11, pc}

console: .asciz ":tt"

        .bss
        .balign 8
output: .skip 8
        .skip 1024
stack_top:
