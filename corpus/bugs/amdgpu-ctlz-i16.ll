; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O1 %s -o -
define i16 @f(i16 %v0) {
  %v1 = call i16 @llvm.ctlz.i16(i16 %v0, i1 true)
  %v2 = icmp eq i16 %v0, 0
  %v3 = select i1 %v2, i16 -1, i16 %v1
  ret i16 %v3
}
declare i16 @llvm.ctlz.i16(i16, i1)
