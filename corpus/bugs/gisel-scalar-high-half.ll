; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -global-isel %s -o -
define i16 @f(<2 x i16> inreg %x) {
  %r = call i16 @llvm.vector.reduce.xor.v2i16(<2 x i16> %x)
  ret i16 %r
}
declare i16 @llvm.vector.reduce.xor.v2i16(<2 x i16>)
