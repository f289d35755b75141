; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
declare i64 @llvm.amdgcn.icmp.i64.i1(i1, i1, i32)
define i64 @f(i32 noundef %x, i32 noundef %y) {
  %p = icmp eq i32 %x, 0
  %q = icmp eq i32 %y, 0
  %differ = xor i1 %p, %q
  %same = xor i1 %differ, true
  %mask = call i64 @llvm.amdgcn.icmp.i64.i1(i1 %same, i1 false, i32 33)
  ret i64 %mask
}
