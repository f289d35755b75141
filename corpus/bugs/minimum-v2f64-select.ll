; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve,+fullfp16 -float-abi=hard %s -o -
define <2 x double> @f(<2 x double> %a, <2 x double> %b) {
  %r = call nnan ninf nsz <2 x double> @llvm.minimum.v2f64(<2 x double> %a, <2 x double> %b)
  ret <2 x double> %r
}
declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)
