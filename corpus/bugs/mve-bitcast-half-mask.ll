; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O3 %s -o -
define <16 x i8> @f(half %v0) {
  %v1 = bitcast half %v0 to <16 x i1>
  %v2 = select <16 x i1> %v1, <16 x i8> <i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16>, <16 x i8> <i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>
  ret <16 x i8> %v2
}
