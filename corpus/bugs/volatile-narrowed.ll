; RUN: llc -mtriple=riscv64 -mattr=+m,+xtheadba,+xtheadbb,+xtheadbs,+xtheadcondmov,+xtheadmac,+xtheadmemidx -target-abi=lp64 -O1 %s -o -
define signext i32 @f(ptr %v0) {
  %v1 = load volatile i64, ptr %v0, align 16
  %v2 = trunc i64 %v1 to i32
  ret i32 %v2
}
