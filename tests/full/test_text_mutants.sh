#!/usr/bin/env bash
# Of 5,000 mutants of the text of IR and MIR that differ from their seed, none passes.
. tests/support/lib.sh

"$(dirname "$LOWPROOF")/tests/mutation_text_mutants" 5000
