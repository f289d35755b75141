; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+fullfp16 -O2 %s -o -
define <3 x float> @f(<3 x float> %v0, <3 x float> %v1, i1 %v2, <6 x float> %v3, <3 x float> %v4) {
  %v5 = fmul <3 x float> %v0, %v1
  br i1 %v2, label %b1, label %b2
b1:
  br label %b3
b2:
  %v6 = shufflevector <6 x float> %v3, <6 x float> <float 0x47DC237240000000, float 0x47DC237240000000, float 0x47DC237240000000, float 0x47DC237240000000, float 0x47DC237240000000, float 0x47DC237240000000>, <3 x i32> <i32 undef, i32 4, i32 undef>
  %v7 = fadd <3 x float> %v4, %v6
  %v8 = bitcast <3 x float> %v7 to <3 x i32>
  %v9 = bitcast <3 x i32> %v8 to <3 x float>
  br label %b3
b3:
  %v10 = phi <3 x float> [%v5, %b1], [%v9, %b2]
  ret <3 x float> %v10
}
