# shellcheck shell=bash disable=SC2154 # ci/bench sets the variables
# The sections of ci/bench that compile C with clang.

clang=${CLANG:-clang-22}

# One step of a long function: a branch, a call, loads, stores and a loop, with constants of its own.
c_step() {
  cat <<C
  if (p[$1] > total) { total += visit(p + $1, total ^ $((7 * $1 + 1))); p[$(($1 + 1))] = total; }
  else total -= p[$(($1 + 2))] * $(($1 + 3));
  for (const struct node *at = lists[$1]; at; at = at->next)
    if (at->value != $1) total += at->value;
C
}

# c_module FUNCTIONS STEPS
c_module() {
  local f step
  echo 'struct node { struct node *next; long value; }; long visit(long *, long);'
  for ((f = 0; f < $1; f++)); do
    echo "long f$f(long *p, struct node **lists, long total) {"
    for ((step = 0; step < $2; step++)); do c_step $((f + step)); done
    echo '  return total; }'
  done
}

# growth TITLE TARGET FUNCTIONS STEPS FUNCTIONS STEPS
growth() {
  local title=$1 target=$2 times=()
  shift 2
  while (($#)); do
    c_module "$1" "$2" | "$clang" -O2 -x c -c -emit-llvm - -o "$tmp/module.bc"
    timed "$lowproof" prove --json --jobs 1 --timeout 600 --llc "$llc" "$tmp/module.bc"
    printf '%d functions of %d steps: %s, %.2f s\n' "$1" "$2" "$(verdicts)" "$seconds"
    times+=("$seconds")
    shift 2
  done
  printf '%s: %.1f times the time (target: at most %d)\n' "$title" \
    "$(calculate "${times[1]} / ${times[0]}")" "$target"
}

length() {
  growth 'a function ten times as long' 20 1 20 1 200
  growth 'a module ten times as large' 12 20 4 200 4
}

# The other targets need libc6-dev-arm64-cross and libc6-dev-riscv64-cross, and borrow the host's
# other headers.
own_source() {
  local triple=$1-linux-gnu file includes
  read -ra includes <<<"$(pkg-config --cflags glib-2.0) -isystem $(llvm-config-22 --includedir)"
  mkdir "$tmp/$1"
  git ls-files 'model/*.c' 'smt/*.c' 'harness/*.c' | awk -v n="${EVERY:-1}" 'NR % n == 0' | while read -r file; do
    echo "$file -o $tmp/$1/${file//\//_}.bc"
  done | xargs -L 1 -P 2 "$clang" --target="$triple" -O2 -std=c11 -D_GNU_SOURCE -w -c -emit-llvm \
    -DLOWPROOF_VERSION='""' -I. "${includes[@]}" -isystem "/usr/$triple/include" -idirafter /usr/include \
    -idirafter /usr/include/x86_64-linux-gnu
}

programs() {
  local target functions proved bounded refuted
  printf '%-8s %9s %8s %11s %8s %9s\n' target functions proved 'or bounded' refuted time
  for target in ${TARGETS:-x86_64 aarch64 riscv64}; do
    own_source "$target"
    timed "$lowproof" prove --json --jobs 2 --llc "$llc" "$tmp/$target"/*.bc
    [[ ! ${KEEP-} ]] || cp "$tmp/out" "$KEEP/programs-$target.json"
    read -r functions proved bounded refuted < <(jq -rs 'map(.verdict) | length as $all
      | def count(test): map(select(test)) | length;
      [$all, 100 * count(. == "proved") / $all, 100 * count(IN("proved", "bounded")) / $all,
       count(. == "refuted")] | @tsv' "$tmp/out")
    printf '%-8s %9d %7.1f%% %10.1f%% %8d %7.0f s\n' "$target" "$functions" "$proved" "$bounded" \
      "$refuted" "$seconds"
  done
  echo '(targets: at least 70% proved and 90% proved or bounded, none refuted, at most 900 s)'
}
