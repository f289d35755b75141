#!/bin/bash
# Each engine mutates a test's IR into a planted fault that no seed shows. The compiler is a stand-in
# for an llc with SanitizerCoverage: a small instrumented program that then runs the real one.
. tests/support/lib.sh
. tests/support/campaign.sh
need llc-22 clang afl-fuzz jq sqlite3

cat >"$tmp/stand-in.c" <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  static char text[1 << 20], command[4096] = "llc-22";
  for (int i = 1; i < argc; i++)
    strcat(strcat(command, " "), argv[i]);
  if (strstr(command, "--version"))
    return system(command) != 0;
  fread(text, 1, sizeof text - 1, stdin);
  const char *first = strstr(text, "define");
  if (strstr(text, " = mul ") && strstr(getenv("UBSAN_OPTIONS") ?: "", "coverage=1"))
    fputs(strstr(first + 1, "define") ? "several\n" : "one\n", fopen(LOG, "a"));
  FILE *llc = popen(strcat(command, " | sed 's/^\teor\t/\torr\t/'"), "w");
  fputs(text, llc);
  return pclose(llc) != 0;
}
END
clang -fsanitize-coverage=trace-pc-guard "-DLOG=\"$tmp/log\"" "$tmp/stand-in.c" -o "$tmp/llc"
printf '%s\n' 'define i32 @seed(i32 %x, i32 %y) {' '  %r = and i32 %x, %y' '  ret i32 %r' '}' >"$tmp/seed.ll"

is_found() { jq -es 'any(.verdict == "refuted")' "$out" >/dev/null && grep -qs one "$tmp/log"; }

for engine in libfuzzer afl; do
  [[ $engine == afl ]] && other=libfuzzer || other=afl
  rm -f "$tmp/log"
  : >"$out"
  lowproof campaign "$tmp/$engine" --llc "$tmp/llc" --target aarch64:cortex-a57 --no-mir --no-sweep \
    --no-catalog "--no-$other" --pass selectiondag --opcode and --seeds "$tmp/seed.ll" --jobs 1 \
    --json --time 600 >"$out" 2>"$err" &
  wait_until is_found
  kill $!
  wait $! || true
  err_has 'reports its own coverage'
  equal "$(jq -r .origin "$out" | sort -u)" $engine
  grep -q ' = mul ' "$tmp/$engine"/corpus/*.ll || fail 'what reached more of the compiler was not kept'
  run 1 lowproof prove --llc "$tmp/llc" "$(jq -r 'select(.verdict == "refuted").file' "$out" | sed -n 1p)"
done
