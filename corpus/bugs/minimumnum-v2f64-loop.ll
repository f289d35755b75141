; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mcpu=cortex-m55 -float-abi=hard -O0 -fast-isel=0 %s -o -
define <2 x double> @f(<2 x double> %v0, <2 x double> %v1) {
  %v2 = call <2 x double> @llvm.minimumnum.v2f64(<2 x double> %v0, <2 x double> %v1)
  ret <2 x double> %v2
}
declare <2 x double> @llvm.minimumnum.v2f64(<2 x double>, <2 x double>)
