#!/bin/bash
# ci/check-layers rejects each kind of wrong include.
. tests/support/lib.sh
mkdir -p "$tmp"/{model/term,smt/z3,lowerings,harness/{read,run}}
echo '#include <z3.h>' >"$tmp/smt/z3/encode.h"
echo '#include "harness/read/read.h"' >"$tmp/harness/run/split.c"
run 0 ci/check-layers "$tmp"

# rejected FOLDER HEADER MESSAGE
rejected() {
  echo "#include $2" >"$tmp/$1/wrong.c"
  run 1 ci/check-layers "$tmp"
  err_has "$3"
  rm "$tmp/$1/wrong.c"
}
rejected harness/read '"harness/run/split.h"' harness/run
rejected harness/read '<z3.h>' 'harness/read z3'
rejected model/term '"smt/decide/decide.h"' 'model/term smt/decide'
rejected lowerings '"model/term/term.h"' 'lowerings model/term'
