; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O3 %s -o -
define <3 x bfloat> @f() {
  %v0 = ashr <2 x i24> <i24 66137, i24 66137>, <i24 12, i24 12>
  %v1 = icmp uge <2 x i24> %v0, <i24 9, i24 9>
  %v2 = select <2 x i1> %v1, <2 x i24> <i24 511, i24 128>, <2 x i24> zeroinitializer
  %v3 = bitcast <2 x i24> %v2 to <3 x bfloat>
  ret <3 x bfloat> %v3
}
