#!/bin/bash
# A RUN line starts only the chosen compiler, and nothing outlives an interrupt.
. tests/support/lib.sh

mkdir "$tmp/bin" "$tmp/scratch"
export TMPDIR=$tmp/scratch
cat >"$tmp/bin/llc" <<END
#!/bin/bash
[[ \$1 == --version ]] && exec echo 'LLVM version 22.0.0'
echo "\${0##*/} \$*" >>"$tmp/calls"
touch stray
if [[ \$* == *-slow* ]]; then
  sleep 1000 &
  echo "\$\$ \$!" >"$tmp/started"
  wait
fi
cat
END
chmod +x "$tmp/bin/llc"
cp "$tmp/bin/llc" "$tmp/bin/opt"
printf '#!/bin/sh\ntouch %s/spoiled\n' "$tmp" >"$tmp/llc"
chmod +x "$tmp/llc"

good='-mtriple=amdgcn -run-pass=legalizer'
{
  echo "# RUN: touch $tmp/spoiled"
  echo "# RUN: $tmp/llc $good %s -o $tmp/spoiled > $tmp/spoiled | tee $tmp/spoiled"
  echo "# RUN: llc $good -pass-remarks-output=$tmp/spoiled %s; touch $tmp/spoiled"
  echo "# RUN: llc $good -mcpu=\`touch $tmp/spoiled\` %s"
  echo "# RUN: llc $good -load=plugin.so %s"
  echo "# RUN: llc $good @response %s"
  echo "# RUN: llc $good other.mir"
  grep -v RUN: tests/inputs/floor.mir
} >"$tmp/test.mir"
run 3 lowproof prove --llc "$tmp/bin/llc" --json "$tmp/test.mir"
json_is .verdict 'unchanged unchanged unsupported unsupported unsupported unsupported'
[[ ! -e $tmp/spoiled && ! -e stray ]] || fail 'a RUN line wrote a file'
! grep -E 'spoiled|plugin|response' "$tmp/calls" || fail 'a refused flag reached the compiler'
run 2 lowproof prove --llc "$tmp/bin/llc" "$tmp/test.mir" -- -load plugin.so
err_has '-load=plugin.so is refused'

run 0 lowproof prove --llc "$tmp/bin/llc" tests/inputs/pipeline.ll --run-line 2
grep -q '^opt .*instcombine' "$tmp/calls" || fail 'the opt beside llc was not used'
equal "$(ls "$TMPDIR")" ''

is_running() { [[ $(ps -o stat= -p "$1") == [^Z]* ]]; }
for signal in INT TERM; do
  rm -f "$tmp/started"
  lowproof prove --llc "$tmp/bin/llc" "$tmp/test.mir" -- -run-pass=legalizer -slow >"$out" &
  until [[ -s $tmp/started ]]; do sleep 0.02; done
  kill -s $signal $!
  status=0
  wait $! || status=$?
  equal "$(kill -l $status)" $signal
  equal "$(ls "$TMPDIR")" ''
  out_lacks crash
  read -r compiler its_child <"$tmp/started"
  ! is_running "$compiler" || fail 'the compiler outlived an interrupt'
  for _ in {1..500}; do is_running "$its_child" || continue 2; sleep 0.02; done
  fail "the compiler's child outlived an interrupt"
done
