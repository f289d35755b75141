; RUN: llc -mtriple=riscv32 < %s | FileCheck %s --check-prefixes=CHECK,RV32
; RUN: llc -mtriple=riscv64 < %s | FileCheck %s --check-prefixes=CHECK,RV64

define i32 @difference(i32 %a, i32 %b) {
; RV32-LABEL: difference:
; RV32:       # %bb.0:
; RV32-NEXT:    xori a0, a0, 5
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: difference:
; RV64:       # %bb.0:
; RV64-NEXT:    xori a0, a0, 5
; RV64-NEXT:    subw a0, a0, a1
; RV64-NEXT:    ret
  %x = xor i32 %a, 5
  %r = sub i32 %x, %b
  ret i32 %r
}

define i32 @low_byte(i32 %a) {
; CHECK-LABEL: low_byte:
; CHECK:       # %bb.0:
; CHECK-NEXT:    andi a0, a0, 255
; CHECK-NEXT:    ret
  %r = and i32 %a, 255
  ret i32 %r
}
