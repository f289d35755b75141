# shellcheck shell=bash
# straight_line COUNT: prints MIR with that many pairs of a load and a store.
# The two pointers may overlap, so each load has to be read through all earlier stores.
straight_line() {
  local i
  cat <<'MIR'
# RUN: llc -mtriple=aarch64 -run-pass=legalizer %s -o -
---
name: f
body: |
  bb.0:
    %p:_(p0) = COPY $x0
    %q:_(p0) = COPY $x1
MIR
  for ((i = 1; i <= $1; i++)); do
    cat <<MIR
    %at$i:_(s64) = G_CONSTANT i64 $((2 * i))
    %from$i:_(p0) = G_PTR_ADD %p, %at$i
    %to$i:_(p0) = G_PTR_ADD %q, %at$i
    %x$i:_(s16) = G_LOAD %from$i :: (load (s16))
    %y$i:_(s16) = G_ADD %x$i, %x$i
    G_STORE %y$i, %to$i :: (store (s16))
MIR
  done
  printf '    RET_ReallyLR\n...\n'
}
