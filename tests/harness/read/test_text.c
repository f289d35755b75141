// Files as people save them, and input past the limits.
#include "harness/read/input_limits.h"
#include "tests/support/reading.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static const char *saved_and_read(Arena *arena, const char *bytes, size_t size, Diagnostic *error) {
  g_autofree char *path = NULL;
  int file = g_file_open_tmp("lowproof é XXXXXX.mir", &path, NULL);
  assert_int_equal(write(file, bytes, size), size);
  close(file);
  const char *text = read_text(arena, arena_strdup(arena, path), error);
  unlink(path);
  return text;
}

static void reads_each_variant_alike(void **state) {
  static const char *const edits[][2] = {{"\n", "\r\n"},
                                         {"\n", "\r"},
                                         {"\n", " \t\n"},
                                         {"\n    ", "\n\t"},
                                         {"\n  ", "\n\t"},
                                         {" = ", "\t=\t"},
                                         {"# NOTE", "\xEF\xBB\xBF# NOTE"},
                                         {"\nbody", " # caf\xE9\nbody"},
                                         {"bb.0:\n", "bb.0: ; caf\xE9\n# note\n"},
                                         {"    S_ENDPGM 0\n...\n", "    S_ENDPGM 0"}};
  const char *path = "tests/harness/read/data/checks.mir";
  const Module *clean = module_from_file(*state, path);
  for (size_t i = 0; i < COUNT_OF(edits); i++) {
    Diagnostic error = {0};
    g_autoptr(GString) bytes = g_string_new(read_text(*state, path, &error));
    assert_true(g_string_replace(bytes, edits[i][0], edits[i][1], 0));
    const char *text = saved_and_read(*state, bytes->str, bytes->len, &error);
    const Module *variant = read_module(*state, path, text, NULL, &error);
    assert_non_null(variant);
    EACH (function, clean->functions)
      assert_true(function_equal(function, module_function(variant, function->name)));
  }
}

static void names_why_a_file_is_not_text(void **state) {
  Diagnostic error = {0};
  assert_null(saved_and_read(*state, "\xFF\xFE-\0", 4, &error));
  assert_non_null(strstr(error.message, "UTF-16"));
  assert_null(saved_and_read(*state, "a\0b", 3, &error));
  assert_non_null(strstr(error.message, "NUL"));
  assert_null(read_text(*state, "tests/nonesuch", &error));
  assert_non_null(strstr(error.message, "No such file"));
  assert_null(read_text(*state, "tests", &error));
  assert_non_null(strstr(error.message, "directory"));
  assert_null(read_text(*state, "/dev/zero", &error));
  assert_non_null(strstr(error.message, "limit of 64 MiB"));
}

static const char *repeated(Arena *arena, const char *start, const char *piece, int count) {
  g_autoptr(GString) text = g_string_new(start);
  while (count--)
    g_string_append(text, piece);
  return arena_strdup(arena, text->str);
}

static void refuses_what_is_past_a_limit(void **state) {
  Arena *arena = *state;
  const char *const rows[][2] = {
      {mir_with_body(arena, "%0:_(s65537) = A"), "5:10: a type is wider than the limit of 65536"},
      {mir_with_body(arena, "%0:_(s99999999999999999999999) = A"), "wider than the limit"},
      {mir_with_body(arena, "A i4294967297 -1"), "wider than the limit"},
      {mir_with_body(arena, "%0:_(<65537 x s1>) = A"), "longer than the limit of 65536"},
      {mir_with_body(arena, "%0:_(<65536 x s17>) = A"), "larger than the limit of 1048576"},
      {repeated(arena, "name: f\nstack: ", "[", 100000), "nested deeper than the limit of 200"},
      {repeated(arena, "name: f\nbody: |\n bb.0:\n  A ", "1,", LIMIT_FUNCTION_ITEMS),
       "4:0: the function is past"},
      {repeated(arena, "", "---\n", LIMIT_FUNCTIONS + 1), "limit of 200000 functions"},
      {repeated(arena, "", "!0 = !{}\n", LIMIT_METADATA + 1), "limit of 100000 metadata nodes"},
      {repeated(arena, "", "<65536 x i8> splat (i8 1)\n", 62), "62:14: the file is past"},
      {"define void @f(i70000 %x) { ret void }", "1:16: a type is wider"},
      {"@g = global <999999999 x i8> splat (i8 1)", "1:13: a vector is longer"},
      {"define void @f(<65536 x i32> %x) { ret void }", "a vector is larger"},
      {"define void @f([999999999 x [999999999 x {}]] %x) { ret void }", "the function is past"},
      {repeated(arena, "@g = global ", "{", 100000), "nested deeper than the limit of 200"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (!strstr(refusal_of(arena, rows[i][0]), rows[i][1]))
      fail_msg("row %zu gives: %s", i, refusal_of(arena, rows[i][0]));
  const char *largest = mir_with_body(arena, "%0:_(s65536), %1:_(<65536 x s16>) = A");
  assert_null(function_from_text(arena, largest, NULL)->malformed.message);
}

int main(void) {
  const struct CMUnitTest tests[] = {READING_TEST(reads_each_variant_alike),
                                     READING_TEST(names_why_a_file_is_not_text),
                                     READING_TEST(refuses_what_is_past_a_limit)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
