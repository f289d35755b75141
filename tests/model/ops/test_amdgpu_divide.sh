#!/bin/bash
# The models of div.scale, div.fmas and div.fixup, inside llc's own division sequences.
. tests/support/lib.sh
need llc-22

# divide FILE A B QUOTIENT: evaluates llc's lowering of the file's one division.
divide() {
  local a=vgpr0 b=vgpr1
  [[ $1 != *fdiv64* ]] || a=vgpr0_vgpr1 b=vgpr2_vgpr3
  run 0 lowproof eval --json --llc llc-22 "$1" --run-line 1 --set "\$$a=$2" --set "\$$b=$3"
  json_is '(.counterexample // .).actual[]' "$4"
}

f32=lowerings/fdiv32/before.mir
divide $f32 0x7f7fffff 0x1 0x7f800000        # a step overflows
divide $f32 0x3f800000 0xff000000 0x80400000 # a denormal reciprocal and quotient
divide $f32 0x0c37b714 0x8cbb96a9 0xbefab6cc # the residual needs a numerator scaled up
divide $f32 0x93 0x42c40000 0x2              # a tie between denormals

# The same tie in f64, which llc's sequence rounds to the odd side.
divide lowerings/fdiv64/before.mir 0x93 0x4058800000000000 0x1

# With denormals flushed, llc turns them on around the steps. The models must follow the mode.
sed 's/^body:/machineFunctionInfo:\n  mode: {fp32-input-denormals: false, fp32-output-denormals: false}\n&/' \
  $f32 >"$tmp/flushed.mir"
divide "$tmp/flushed.mir" 0x3f800000 0xff000000 0x80000000
divide "$tmp/flushed.mir" 0x3f800000 0x1 0x7f800000

# llc's f32 sequence needs what the manual says of a Newton step, and the f64 one needs more.
run 0 lowproof prove --json --llc llc-22 "$tmp/flushed.mir"
json_is .verdict proved
out_has "one Newton step rounds rcp.f32 correctly"
run 3 lowproof prove --json --llc llc-22 lowerings/fdiv64/before.mir
json_is .verdict unsupported
out_has "wrong if the error of rcp.f64 at"

# With a constant divisor the probe meets such a tie at once. It must not become a refutation.
sed 's/^\( *%b:_(s64) =\).*/\1 G_FCONSTANT double 98.0/' lowerings/fdiv64/before.mir >"$tmp/by-98.mir"
run 3 lowproof prove --json --timeout 20 --llc llc-22 "$tmp/by-98.mir"
json_is .verdict unsupported
out_has "how amdgcn.div.fmas rounds a denormal"
