; RUN: llc -mtriple=riscv64 -mattr=+m,+f,+d,+zfh -target-abi=lp64d -O0 -global-isel -global-isel-abort=0 %s -o -
define i16 @f(half %x) {
  %r = bitcast half %x to i16
  ret i16 %r
}
