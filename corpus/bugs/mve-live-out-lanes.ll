; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define <16 x i8> @f(i32 %v0, <16 x i8> %v1, i1 %v2) {
b0:
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = phi i32 [%v0, %b0], [%v6, %b1]
  %v4 = call <16 x i1> @llvm.arm.mve.vctp8(i32 %v3)
  %v5 = select <16 x i1> %v4, <16 x i8> %v1, <16 x i8> zeroinitializer
  %v6 = add i32 %v3, -16
  %v7 = icmp sgt i32 %v3, 16
  br i1 %v7, label %b1, label %b2
b2:
  %v8 = phi <16 x i8> [%v1, %b0], [%v5, %b1]
  ret <16 x i8> %v8
}
