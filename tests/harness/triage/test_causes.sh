#!/bin/bash
# Faults of llc 22 that look alike and have different causes get a group each, and one cause under
# other flags or on another type gets no second one.
. tests/support/lib.sh
. tests/support/causes.sh
need llc-22 llc-14

# ir NAME FLAGS TYPE INTRINSIC
ir() {
  cat >"$tmp/in/$1.ll" <<END
; RUN: llc $2 %s -o -
declare $3 @llvm.$4.$3($3)
define $3 @f($3 %x) {
  %r = call $3 @llvm.$4.$3($3 %x)
  ret $3 %r
}
END
}

ir mask '-mtriple=riscv64 -global-isel' i64 bswap
ir mask-wide '-mtriple=riscv64 -global-isel -O1' i128 bswap
ir middle '-mtriple=riscv64 -global-isel' i40 bitreverse
ir broken '-mtriple=riscv64 -global-isel' i15 bitreverse
groups_are broken 'mask mask-wide' middle

# The first fails under the flags of the second too, but there on any NaN.
cp corpus/bugs/{select-fmaxnm-signalling,mve-compare-nan}.ll "$tmp/in"
groups_are mve-compare-nan select-fmaxnm-signalling

# All end in the same frames, and each under the flags of the last.
cp corpus/bugs/gisel-{zfh,zfinx}-copy.ll "$tmp/in"
sed 's/+zfh/+zfh,+zfa/' corpus/bugs/gisel-zfh-copy.ll >"$tmp/in/with-zfa.ll"
groups_are 'gisel-zfh-copy with-zfa' gisel-zfinx-copy

# A select only hands on the wrong element.
cp corpus/bugs/{insert-bool-vector,mve-compare-nan}.ll "$tmp/in"
cat >"$tmp/in/chosen.ll" <<'END'
; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define <2 x i64> @f(<2 x i64> %x, <2 x i64> %y, i1 %b, i8 %i) {
  %less = icmp sle <2 x i64> %x, %y
  %mask = insertelement <2 x i1> %less, i1 %b, i8 %i
  %r = select <2 x i1> %mask, <2 x i64> %x, <2 x i64> %y
  ret <2 x i64> %r
}
END
groups_are 'chosen insert-bool-vector' mve-compare-nan

cp corpus/bugs/mve-{live-out-lanes,loop-start}.ll "$tmp/in"
groups_are mve-live-out-lanes mve-loop-start

cp corpus/bugs/amdgpu-misaligned-{extended,i16}.ll "$tmp/in"
groups_are amdgpu-misaligned-extended amdgpu-misaligned-i16

# A known cause is known on another operation.
sed 's/fsub/fadd/' corpus/bugs/bfloat-vector-tie.ll >"$tmp/in/sum.ll"
groups_are sum
json_is .corpus corpus/bugs/bfloat-vector-tie.ll

# The double is returned in two registers.
ir halves '-mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti' double rint
groups_are halves
json_is .harm 'sign of zero'

# A reproducer keeps the declarations that an older release needs.
cp corpus/bugs/umul-fix-sat-i128.ll "$tmp/in"
groups_are umul-fix-sat-i128
run 1 lowproof prove --llc llc-14 "$(jq -r .reproducer "$out")"
