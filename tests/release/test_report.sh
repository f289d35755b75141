#!/bin/bash
# Opens pages in headless Chromium and runs the checks of tests/harness/report/in_browser.js there.
. tests/support/lib.sh
. tests/support/report.sh
need llc-22 chromium sqlite3

# in_browser PAGE WIDTH CHECK. Chromium's sandbox does not start as root or in most containers.
in_browser() {
  { cat "$1" && echo '<script>' && cat tests/harness/report/in_browser.js &&
    echo "runChecks($3)</script>"; } >"$tmp/checked.html"
  run 0 env HOME="$tmp" chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --user-data-dir="$tmp/profile" --window-size="$2,900" --dump-dom "file://$tmp/checked.html"
  outcome=$(sed -n 's/.*<body>outcome: //p' "$out")
  [[ $outcome =~ ^(passed$|saved ) ]] || equal "$outcome" passed
}

mkdir "$tmp/files"
script_tag_file "$tmp/files/tag.mir"
cp tests/inputs/pair.ll "$tmp/files/"$'a\xff<img src=x>.ll'
run 0 lowproof report "$tmp/files" --no-versions --llc llc-22
in_browser "$tmp/files/report.html" 500 checkScriptTag

# A reader saves the reproducer, and runs the page's own command on it.
in_browser "$tmp/files/report.html" 1300 saveReproducer
read -r _ name content commands <<<"$outcome"
[[ $name != reproducer.* ]] || fail 'every download has one name'
mkdir "$tmp/downloads"
base64 -d <<<"$content" >"$tmp/downloads/$name"
run 1 env -C "$tmp/downloads" bash -c "$(base64 -d <<<"$commands" | grep '^lowproof prove')"
out_has refuted

# The worst case for the heat map: 100,000 cases, each in a cell of its own.
cp -r tests/inputs/campaign-1 "$tmp/night"
run 0 sqlite3 "$tmp/night/campaign.db" "
  INSERT INTO counts SELECT 'large', 't' || (value / 25000), 'G_OP' || (value / 100 % 250),
    '<' || (value % 100 + 2) || ' x s8>', 0,
    iif(value % 200 = 0, 'refuted', iif(value % 10 = 0, 'tested', 'proved')), 1
    FROM generate_series(0, 99999);
  INSERT INTO progress SELECT 'large', 2e9 + value, 1, 10, 0, 0 FROM generate_series(1, 10000)"
run 0 lowproof report "$tmp/night" --no-versions --llc llc-22
in_browser "$tmp/night/report.html" 1300 checkLargeCampaign
