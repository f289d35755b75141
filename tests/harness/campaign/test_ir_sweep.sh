#!/bin/bash
# The sweep over IR finds a fault that is planted in the assembly of each target, and keeps it small.
. tests/support/lib.sh
. tests/support/campaign.sh
need llc-22 opt-22 jq sqlite3

cat >"$tmp/llc" <<'END'
#!/bin/bash
set -o pipefail
llc-22 "$@" | sed -E 's/^\teor\t/\torr\t/; s/^\teors\t/\torrs\t/; s/^\txor([lq]?)\t/\tor\1\t/; s/^\tv_xor_b32/\tv_or_b32/'
END
chmod +x "$tmp/llc"

flags=(--opcode xor --pass selectiondag --depth 12 --timeout 5 --json)
for target in aarch64:cortex-a57 amdgcn:gfx900 riscv64::+m thumbv8.1m.main::+dsp x86_64:x86-64; do
  folder=$tmp/${target%%:*}
  run 1 sweep "$folder" --target "$target" --llc "$tmp/llc" "${flags[@]}"
  cp "$out" "$tmp/found"
  run 0 jq -s 'map(select(.verdict == "refuted" and .opcode == "xor"))[0]' "$tmp/found"
  json_is .pass selectiondag
  file=$(jq -r .file "$out")
  equal "$(grep -c ' = ' "$file")" 1
  run 1 lowproof prove --llc "$tmp/llc" "$file"
  run 0 lowproof prove --llc llc-22 "$file"
done

# It goes on from where it was, and another build has the findings checked again.
run 0 sweep "$folder" --target "$target" --llc "$tmp/llc" "${flags[@]}"
err_has '0 cases'
run 0 sweep "$folder" --target "$target" --llc llc-22 "${flags[@]}"
equal "$(jq -r .status "$out" | sort -u)" fixed
run 0 sweep "$tmp/based" --target "$target" --llc "$tmp/llc" --base-llc "$tmp/llc" "${flags[@]}"
equal "$(jq -r .known "$out" | sort -u)" true

run 1 sweep "$tmp/msaa" --target amdgcn:gfx1150 --llc llc-22 --opcode msaa --pass selectiondag \
  --depth 6 --timeout 5
run 1 lowproof triage "$tmp/msaa" --no-versions --out "$tmp/reports" --json
json_is .pass amdgpu-image-intrinsic-opt

# The series share the programs of each row, and leave none out.
run 0 sweep "$tmp/rows" --target riscv64::+m --llc llc-22 --pass selectiondag --depth 3 \
  --opcode add --opcode sub --opcode mul --opcode and --opcode or --opcode xor --opcode shl \
  --opcode '?shr' --opcode 'llvm.?min' --opcode 'llvm.?max' --opcode 'llvm.?add.sat'
equal "$(query "$tmp/rows" 'SELECT count(*), min(n), max(n) FROM
  (SELECT sum(cases) AS n FROM counts GROUP BY opcode)')" '15|3|3'

run 2 sweep "$tmp/none" --target x86_64 --llc llc-22 --no-ir
err_has 'generic MIR is generated for'
run 2 sweep "$tmp/none" --target x86_64 --llc llc-22 --opcode 'tail-*'
err_has '--opcode matches no opcode'
