# shellcheck shell=bash
# haystack COUNT: prints a module of IR in which standard input lies amid COUNT harmless functions.
haystack() {
  local n
  for ((n = 0; n < $1; n++)); do
    ((n != $1 / 2)) || grep -v RUN:
    printf 'define i32 @straw%d(i32 %%a, i32 %%b) {\n  %%x = add i32 %%a, %d\n' "$n" "$n"
    printf '  %%y = xor i32 %%x, %%b\n  ret i32 %%y\n}\n'
  done
}
