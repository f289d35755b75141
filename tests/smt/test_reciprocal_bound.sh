#!/usr/bin/env bash
# The step in smt/strategy/reciprocal.c from the lemma to the bound on the estimate q, for all real numbers.
# p stands for 2^k. A bound that is tighter by one must fail.
set -euo pipefail

answers=$(z3 -in <<'SMT'
(declare-const x Real) (declare-const y Real) (declare-const z Real)
(declare-const p Real) (declare-const s Real) (declare-const q Real)
(assert (and (<= 0 x) (< x p) (< 0 y) (<= 0 (- p (* z y)) (* s y))))
(assert (and (<= (* q p) (* x z)) (< (* x z) (* (+ q 1) p))))
(push)
(assert (not (and (<= (* q y) x) (< x (* (+ q s 1) y)))))
(check-sat-using qfnra-nlsat)
(pop)
(assert (not (< x (* (+ q s) y))))
(check-sat-using qfnra-nlsat)
SMT
)
echo "$answers"
[[ $answers == $'unsat\nsat' ]]
