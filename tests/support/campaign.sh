# shellcheck shell=bash
# Helpers for the tests of campaigns. They follow tests/support/lib.sh.

# sweep DIR FLAGS...: a campaign with no engine.
sweep() { lowproof campaign --no-libfuzzer --no-afl "$@"; }

# query DIR SQL
query() { sqlite3 -cmd '.timeout 60000' "$1/campaign.db" "$2"; }

# findings DIR: their ids, in order.
findings() { query "$1" 'SELECT id FROM findings ORDER BY id'; }

# holds_reported DIR LOG: the folder is whole, and has each finding that the JSON log reports.
holds_reported() {
  equal "$(query "$1" 'PRAGMA integrity_check')" ok
  equal "$(comm -13 <(findings "$1") <(jq -r .id "$2" | sort -u))" ''
  jq -r .file "$2" | xargs -r grep -L '^[#;] RUN: ' | { ! grep .; } || fail 'a reproducer is damaged'
}

# wait_until COMMAND...: polls for up to five minutes.
wait_until() {
  local tries
  for ((tries = 0; tries < 3000; tries++)); do
    "$@" && return
    sleep 0.1
  done
  fail "it never came to pass: $*"
}
