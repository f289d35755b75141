#!/bin/bash
# LLVM's own tests of the four founding lowerings.
. tests/support/lib.sh
need_shared
need llc-22 llc-14 opt-22
founding=$shared/llvm-tests/founding

for llc in llc-22 llc-14; do
  run 0 lowproof prove --json --timeout 300 --llc $llc "$founding/uaddsat.mir"
  equal "$(wc -l <"$out")" 33
  (($(grep -c '"verdict":"proved"' "$out") >= 27)) || fail 'too few are proved'
  run 0 lowproof prove --json --timeout 300 --llc $llc "$founding/waterfall.ll"
  equal "$(grep -c '"verdict":"proved"' "$out")" 10
done
run 0 lowproof prove --json --timeout 300 --opt opt-22 "$founding/msaa.ll"
equal "$(grep -cE '"verdict":"(proved|unchanged)"' "$out")" 75
run 3 lowproof prove --llc llc-22 "$founding/tail-predication.ll"
out_has "Unknown command line argument '-disable-mve-tail-predication=false'"

# in_assembly COUNT FILE [-- FLAGS...]: so many of its functions are proved.
in_assembly() {
  lowproof prove --json --timeout 300 --llc llc-22 "${@:2}" >"$out" 2>"$err" || true
  equal "$(grep -c '"verdict":"proved"' "$out")" "$1"
}
in_assembly 25 "$founding/msaa.ll" -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1150
in_assembly 6 "$shared/llvm-tests/thumb2/tail-pred-intrinsic-round.ll"
for cpu in gfx900 gfx1100; do
  in_assembly 5 "$founding/waterfall.ll" -- -mtriple=amdgcn-mesa-mesa3d -mcpu=$cpu -global-isel
  # SelectionDAG makes an illegal instruction of the two whose scalar offset differs by lane.
  in_assembly 3 "$founding/waterfall.ll" -- -mtriple=amdgcn-mesa-mesa3d -mcpu=$cpu
  equal "$(grep '"verdict":"invalid"' "$out" | grep -c 'vgpr_soffset".*Illegal instruction')" 2
done
