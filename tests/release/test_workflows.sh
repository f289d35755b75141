#!/bin/bash
# The GitHub workflows pass actionlint. Debian lacks it, so it comes from conda-forge if need be.
. tests/support/lib.sh

tools=$(dirname "$LOWPROOF")/actionlint
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null; then
  need micromamba
  micromamba create -qy -p "$tools" -c conda-forge actionlint || skip 'conda-forge is out of reach'
fi
run 0 actionlint .github/workflows/*.yml docs/review-workflow.yml

sed 's/matrix\.target/matrix.nonesuch/' .github/workflows/nightly.yml >"$tmp/wrong.yml"
run 1 actionlint "$tmp/wrong.yml"
out_has nonesuch
