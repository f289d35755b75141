; RUN: llc -mtriple=aarch64 -mcpu=cortex-a57 -O0 -global-isel=0 -fast-isel=0 %s -o -
define i128 @f(i128 %v0, i1 %v1, ptr %v2, ptr noundef %v3, i128 %v4) {
  %v5 = select i1 %v1, ptr %v2, ptr %v3
  %v6 = load atomic i128, ptr %v5 acquire, align 16
  %v7 = mul i128 %v0, %v6
  %v8 = select i1 %v1, i128 %v4, i128 %v7
  ret i128 %v8
}
