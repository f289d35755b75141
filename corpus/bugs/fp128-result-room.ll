; RUN: llc -mtriple=riscv32 %s -o -
@x = external global fp128, align 16
define void @f() {
  %x = load fp128, fp128* @x, align 16
  %sum = fadd fp128 %x, %x
  store fp128 %sum, fp128* @x, align 16
  ret void
}
