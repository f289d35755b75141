; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+fullfp16 -O1 %s -o -
define <6 x i18> @f(i108 %v0) {
  %v1 = bitcast i108 %v0 to <6 x i18>
  ret <6 x i18> %v1
}
