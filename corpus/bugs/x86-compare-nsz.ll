; RUN: llc -mtriple=x86_64 %s -o -
define <2 x double> @f(<2 x double> %v0) {
  %v1 = fcmp nnan nsz ole <2 x double> %v0, zeroinitializer
  %v2 = select <2 x i1> %v1, <2 x double> %v0, <2 x double> zeroinitializer
  ret <2 x double> %v2
}
