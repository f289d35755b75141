#!/bin/bash
# `prove --audit` and `--emit-smt2`, with the real cvc5 and with broken ones.
. tests/support/lib.sh
need cvc5 jq

run 0 lowproof prove uaddsat-carry --audit --json --timeout 600
json_is .audit 'confirmed confirmed'
run 0 lowproof prove uaddsat-carry --json
json_is .audit 'null null'

lowproof prove uaddsat-carry --emit-smt2 --baseline >"$tmp/right.smt2"
run 0 cvc5 --strict-parsing "$tmp/right.smt2"
equal "$(sort -u "$out")" unsat
lowproof prove fptoui --wrong --emit-smt2 --baseline >"$tmp/wrong.smt2"
run 0 cvc5 --strict-parsing "$tmp/wrong.smt2"
equal "$(sort -u "$out")" sat

# A solver that agrees with everything would confirm anything.
mkdir "$tmp/bin"
printf '#!/bin/sh\ncat >/dev/null\necho unsat\n' >"$tmp/bin/cvc5"
chmod +x "$tmp/bin/cvc5"
PATH=$tmp/bin:$PATH run 2 lowproof prove uaddsat-carry --audit
err_has 'cvc5 does not answer'
