; RUN: llc -mtriple=amdgcn -mcpu=tahiti %s -o -
define i16 @f(i16 noundef %bits) {
  %x = bitcast i16 %bits to bfloat
  %product = fmul bfloat %x, 0xR4040
  %r = bitcast bfloat %product to i16
  ret i16 %r
}
