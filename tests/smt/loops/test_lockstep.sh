#!/usr/bin/env bash
# Ordinary loops whose control flow is kept: widened and split phis, memory, and early choices.
# shellcheck disable=SC2016,SC2034
. tests/support/lib.sh
. tests/support/loops.sh
need jq

function=f before=$tmp/before.mir after=$tmp/after.mir

# loop SETUP PHIS BODY RESULT: a loop of $w0 trips.
loop() {
  cat <<END
---
name: f
body: |
  bb.0:
    %count:_(s32) = COPY \$w0
    %seed:_(s64) = COPY \$x1
    %zero:_(s32) = G_CONSTANT i32 0
    %one:_(s32) = G_CONSTANT i32 1
    ${1//; /$'\n    '}
  bb.1:
    %trip:_(s32) = G_PHI %zero, %bb.0, %next_trip, %bb.1
    ${2//; /$'\n    '}
    ${3//; /$'\n    '}
    %next_trip:_(s32) = G_ADD %trip, %one
    %again:_(s1) = G_ICMP intpred(ult), %next_trip, %count
    G_BRCOND %again, %bb.1
  bb.2:
    ${4//; /$'\n    '}
...
END
}

# A phi of 8 bits is widened to 32.
loop '%first:_(s8) = G_TRUNC %seed' '%x:_(s8) = G_PHI %first, %bb.0, %y, %bb.1' \
  '%t:_(s8) = G_TRUNC %trip; %y:_(s8) = G_XOR %x, %t' '%r:_(s32) = G_ZEXT %y; $w0 = COPY %r' >"$before"
loop '%first:_(s32) = G_TRUNC %seed; %low:_(s32) = G_CONSTANT i32 255' \
  '%x:_(s32) = G_PHI %first, %bb.0, %y, %bb.1' '%y:_(s32) = G_XOR %x, %trip' \
  '%r:_(s32) = G_AND %y, %low; $w0 = COPY %r' >"$after"
proves "$after" --target aarch64
refutes value 's/i32 255/i32 511/' --target aarch64
refutes value 's/intpred\(ult\)/intpred(ule)/' --target aarch64
refutes nontermination 's/G_ADD %trip, %one/G_ADD %trip, %zero/' --target aarch64
# Wrong from trip 128 on, and from trip 2^20 on.
late='s/%y:_\(s32\) = G_XOR %x, %trip/%k:_(s32) = G_CONSTANT i32 SHIFT\n    %h:_(s32) = G_LSHR %trip, %k\n    %u:_(s32) = G_ADD %trip, %h\n    %y:_(s32) = G_XOR %x, %u/'
refutes value "${late/SHIFT/7}" --target aarch64
bounds "${late/SHIFT/20}" --target aarch64

# A phi of 64 bits is split in two.
loop '' '%x:_(s64) = G_PHI %seed, %bb.0, %y, %bb.1' '%y:_(s64) = G_ADD %x, %seed' '$x0 = COPY %y' >"$before"
loop '%a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %seed' \
  '%l:_(s32) = G_PHI %a, %bb.0, %nl, %bb.1; %h:_(s32) = G_PHI %b, %bb.0, %nh, %bb.1' \
  '%nl:_(s32), %c:_(s1) = G_UADDO %l, %a; %nh:_(s32), %d:_(s1) = G_UADDE %h, %b, %c' \
  '%y:_(s64) = G_MERGE_VALUES %nl, %nh; $x0 = COPY %y' >"$after"
proves "$after" --target aarch64
refutes value 's/G_UADDE %h, %b, %c/G_UADDO %h, %b/' --target aarch64

# What `before` chooses ahead of a loop must be the same in every trip.
store='%o:_(s64) = G_ZEXT %trip; %p:_(p0) = G_PTR_ADD %base, %o; G_STORE %v, %p :: (store (s8))'
setup='%base:_(p0) = COPY $x2; %u:_(s8) = G_IMPLICIT_DEF; %frozen:_(s8) = G_FREEZE %u'
loop "$setup" '' "%v:_(s8) = COPY %frozen; $store" 'RET_ReallyLR' >"$before"
loop "$setup" '' "%v:_(s8) = G_FREEZE %frozen; $store" 'RET_ReallyLR' >"$after"
proves "$after" --target aarch64
refutes value 's/G_FREEZE %frozen/G_TRUNC %trip/' --target aarch64
# A freeze that sinks into the loop may give another value in each trip.
refutes undefined '/%frozen:_/d; s/%v:_\(s8\) = G_FREEZE %frozen/%w:_(s8) = G_IMPLICIT_DEF\n    %frozen:_(s8) = G_FREEZE %w\n    %v:_(s8) = COPY %frozen/' \
  --target aarch64 --strict-poison

# One half of a phi is scalar, which says nothing of the other half.
# wave_loop PHIS RESULT
wave_loop() {
  cat <<END
---
name: f
body: |
  bb.0:
    %low:sgpr(s32) = COPY \$sgpr0
    %count:sgpr(s32) = COPY \$sgpr1
    %high:vgpr(s32) = COPY \$vgpr0
    %both:vgpr(s64) = G_MERGE_VALUES %low, %high
    %one:sgpr(s32) = G_CONSTANT i32 1
  bb.1:
    %trip:sgpr(s32) = G_PHI %one, %bb.0, %next, %bb.1
    ${1//; /$'\n    '}
    %next:sgpr(s32) = G_ADD %trip, %one
    %again:sgpr(s32) = G_ICMP intpred(ult), %next, %count
    G_BRCOND %again, %bb.1
  bb.2:
    ${2//; /$'\n    '}
    \$vgpr0 = COPY %r
...
END
}
wave_loop '%x:vgpr(s64) = G_PHI %both, %bb.0, %y, %bb.1; %y:vgpr(s64) = G_XOR %x, %both' \
  '%l:vgpr(s32), %r:vgpr(s32) = G_UNMERGE_VALUES %x' >"$before"
halves='%l:sgpr(s32) = G_PHI %low, %bb.0, %nl, %bb.1; %h:vgpr(s32) = G_PHI %high, %bb.0, %nh, %bb.1'
wave_loop "$halves; %nl:sgpr(s32) = G_XOR %l, %low; %nh:vgpr(s32) = G_XOR %h, %high" \
  '%r:vgpr(s32) = COPY %h' >"$after"
proves "$after" --target amdgcn
refutes value 's/%r:vgpr/%r:sgpr/' --target amdgcn
