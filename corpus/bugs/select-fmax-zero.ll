; RUN: llc -mtriple=riscv64 -mattr=+d -target-abi=lp64d %s -o -
define <2 x double> @f(<2 x double> %x, <2 x double> %y) {
  %c = fcmp olt <2 x double> %y, %x
  %r = select nnan <2 x i1> %c, <2 x double> %x, <2 x double> %y
  ret <2 x double> %r
}
