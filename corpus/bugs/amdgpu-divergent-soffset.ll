; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O1 %s -o -
define amdgpu_ps void @f(i32 %v0, <4 x i32> %v1, i32 %v2, i32 %v3, i32 %v4) {
  call void @llvm.amdgcn.struct.buffer.store.i32(i32 %v0, <4 x i32> %v1, i32 %v2, i32 %v3, i32 %v4, i32 0)
  ret void
}
declare void @llvm.amdgcn.struct.buffer.store.i32(i32, <4 x i32>, i32, i32, i32, i32)
