; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O1 %s -o -
define i64 @f(i64 %v0) {
  %v1 = call i64 @llvm.ctlz.i64(i64 %v0, i1 true)
  %v2 = icmp eq i64 %v0, 0
  %v3 = select i1 %v2, i64 -1, i64 %v1
  ret i64 %v3
}
declare i64 @llvm.ctlz.i64(i64, i1)
