#!/bin/bash
# One cause that shows on several operations gets one group, and its neighbours get their own.
. tests/support/lib.sh
. tests/support/causes.sh
need llc-22

# A node that cannot be selected says enough, unless most expansions have it.
variant unsigned amdgpu-bfloat-to-i1 's/fptosi/fptoui/; t; s/fptoui/fptosi/'
variant difference amdgpu-v1i58 's/call .*umin.v1i58.*/sub <1 x i58> %v0, %v1/'
cp corpus/bugs/amdgpu-sext-v2i36.ll "$tmp/in"
groups_are 'amdgpu-bfloat-to-i1 unsigned' amdgpu-sext-v2i36 'amdgpu-v1i58 difference'

body chosen '-mtriple=x86_64-linux-gnu -global-isel -O0' 'i128 @f(i1 %c, i64 %a, i64 %b, i128 %x, i128 %y)' \
  '%r = select i1 %c, i128 %x, i128 %y' 'ret i128 %r'
body cast '-mtriple=x86_64-linux-gnu -O0' 'i16 @f(bfloat %x)' '%r = bitcast bfloat %x to i16' 'ret i16 %r'
body kept '-mtriple=x86_64-linux-gnu -O0' 'bfloat @f(bfloat %x)' '%r = freeze bfloat %x' 'ret bfloat %r'
cp corpus/bugs/gisel-{split-i128-argument,stack-i128}.ll "$tmp/in"
groups_are 'cast kept' 'chosen gisel-split-i128-argument' gisel-stack-i128
