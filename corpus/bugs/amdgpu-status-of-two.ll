; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=tahiti %s -o -
declare { <2 x float>, i32 } @llvm.amdgcn.struct.buffer.load.format.sl_v2f32i32s(<4 x i32>, i32, i32, i32, i32)
define amdgpu_cs float @f(<4 x i32> inreg noundef %buffer, i32 noundef %index) {
  %both = call { <2 x float>, i32 } @llvm.amdgcn.struct.buffer.load.format.sl_v2f32i32s(<4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 0)
  %status = extractvalue { <2 x float>, i32 } %both, 1
  %r = bitcast i32 %status to float
  ret float %r
}
