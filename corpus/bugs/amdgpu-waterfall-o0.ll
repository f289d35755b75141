; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O0 -fast-isel=0 %s -o -
define <4 x i8> @f(i32 %v0, <4 x i32> %v1, <4 x i8> %v2) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %v0, <4 x i32> %v1, i32 256, i32 0, i32 0)
  ret <4 x i8> %v2
}
