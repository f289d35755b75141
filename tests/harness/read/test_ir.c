// How LLVM IR is mapped to generic opcodes.
#include "model/program/facts.h"
#include "tests/support/reading.h"

#include <string.h>

// The body may use these arguments, and ends in a return of its own.
static const Function *function_with(Arena *arena, const char *body) {
  const char *text = arena_printf(
      arena,
      "define void @f(i8 %%a, float %%x, ptr %%p, <2 x i8> %%v, i1 %%c) {\n%s\nret void\n}\n"
      "declare i8 @g(ptr)\n!0 = !{i8 1, i8 3}\n!1 = !{}\n!2 = !{float 2.5}",
      body);
  return function_from_text(arena, text, "aarch64");
}

static void maps_instructions(void **state) {
  static const char *const rows[][2] = {
      {"%r = add nuw nsw i8 %a, -1", "%#6:s8 = G_CONSTANT 0xff; %r:s8 = nuw nsw G_ADD %a, %#6"},
      {"%r = lshr exact i8 %a, %a", "%r:s8 = exact G_LSHR %a, %a"},
      {"%r = or disjoint i8 %a, poison", "%#6:s8 = POISON; %r:s8 = disjoint G_OR %a, %#6"},
      {"%r = xor i8 undef, undef",
       "%#6:s8 = G_IMPLICIT_DEF; %#7:s8 = G_IMPLICIT_DEF; %r:s8 = G_XOR %#6, %#7"},
      {"%r = uitofp nneg i8 %a to half", "%r:s16 = nneg G_UITOFP %a"},
      {"%r = trunc nsw i8 %a to i2", "%r:s2 = nsw G_TRUNC %a"},
      {"%r = icmp samesign sle i8 %a, %a", "%r:s1 = samesign G_ICMP sle, %a, %a"},
      {"%r = fcmp nnan uno float %x, %x", "%r:s1 = nnan G_FCMP uno, %x, %x"},
      {"%r = fneg fast float %x", "%r:s32 = nnan ninf nsz arcp contract afn reassoc G_FNEG %x"},
      {"%r = fdiv float %x, %x, !fpmath !2", "%r:s32 = G_FDIV %x, %x"},
      {"%r = select nsz i1 %c, float %x, float 0x7FF0000020000000",
       "%#6:s32 = G_FCONSTANT 0x7f800001; %r:s32 = nsz G_SELECT %c, %x, %#6"},
      {"%r = freeze i65 -2", "%#6:s65 = G_CONSTANT 0x1fffffffffffffffe; %r:s65 = G_FREEZE %#6"},
      {"%r = shufflevector <2 x i8> %v, <2 x i8> splat (i8 1), <2 x i32> <i32 3, i32 poison>",
       "%#6:s8 = G_CONSTANT 0x1; %#7:<2 x s8> = G_BUILD_VECTOR %#6, %#6; "
       "%r:<2 x s8> = G_SHUFFLE_VECTOR %v, %#7, [3][-1]"},
      {"%s = call {i8, i1} @llvm.uadd.with.overflow(i8 %a, i8 %a)\n"
       "%t = insertvalue {i8, i1} %s, i1 %c, 1\n%r = extractvalue {i8, i1} %t, 1",
       "%s#0:s8, %s#1:s1 = G_UADDO %a, %a; %t#0:s8 = COPY %s#0; %t#1:s1 = COPY %c; "
       "%r:s1 = COPY %t#1"},
      {"%r = call i8 @llvm.ctlz(i8 %a, i1 true)", "%r:s8 = G_CTLZ_ZERO_UNDEF %a"},
      {"%r = call i8 @llvm.cttz(i8 %a, i1 false)", "%r:s8 = G_CTTZ %a"},
      {"%r = call i8 @llvm.abs(i8 %a, i1 true)", "%r:s8 = nsw G_ABS %a"},
      {"%r = call float @llvm.fmuladd(float %x, float %x, float %x)",
       "%r:s32 = contract llvm.fmuladd %x, %x, %x"},
      {"%r = call i1 @llvm.is.fpclass(float %x, i32 3)", "%r:s1 = G_IS_FPCLASS %x, 3"},
      {"%r = call float @llvm.amdgcn.fract.f32(float %x)", "%r:s32 = llvm.amdgcn.fract %x"},
      {"%r = call noundef i8 @g(ptr noundef %p)", "NOUNDEF %p; %r:s8 = CALL @g, %p; NOUNDEF %r"},
      {"store volatile i8 %a, ptr %p, align 4", "G_STORE %a, %p :: volatile store s8 align 4"},
      {"%r = load i64, ptr %p, !noundef !1", "%r:s64 = G_LOAD %p :: load s64 align 8; NOUNDEF %r"},
      {"%r = atomicrmw umax ptr %p, i8 %a syncscope(\"x\") acquire",
       "%r:s8 = G_ATOMICRMW_UMAX %p, %a :: load store s8 align 1 x acquire"},
      {"call void @llvm.memcpy(ptr align 4 %p, ptr %p, i8 %a, i1 true)",
       "G_MEMCPY %p, %p, %a, 0 :: volatile store s0 align 4 :: volatile load s0 align 1"},
      {"%r = alloca i16, i32 3", "%r:p0 = G_FRAME_INDEX stack0"},
      {"%r = getelementptr inbounds {i8, [4 x i16]}, ptr %p, i64 0, i32 1, i8 %a",
       "%#6:s64 = G_CONSTANT 0x2; %#7:p0 = nusw inbounds G_PTR_ADD %p, %#6; %#8:s64 = G_SEXT %a; "
       "%#9:s64 = G_CONSTANT 0x2; %#10:s64 = nsw G_MUL %#8, %#9; %#11:s64 = nsw G_ADD %#6, %#10; "
       "%#12:s64 = G_SUB %#11, %#6; %#13:p0 = nusw inbounds G_PTR_ADD %#7, %#12; %r:p0 = COPY "
       "%#13"},
      {"switch i8 %a, label %one [i8 7, label %two\ni8 8, label %two]\none:\nbr label %two\n"
       "two:\n%r = phi i1 [%c, %0], [%c, %0], [%c, %one]",
       "%#6:s8 = G_CONSTANT 0x7; %#8:s8 = G_CONSTANT 0x8; NOUNDEF %a; %#7:s1 = G_ICMP eq, %a, %#6; "
       "%#9:s1 = G_ICMP eq, %a, %#8; G_BRCOND %#7, block2; G_BRCOND %#9, block2; G_BR block1; "
       "G_BR block2; %r:s1 = G_PHI %c, block0, %c, block1"},
      {"fence acquire", "G_FENCE 4, 1"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Function *function = function_with(*state, rows[i][0]);
    assert_string_equal(describe_function(*state, function),
                        arena_printf(*state, "%s; RETURN", rows[i][1]));
  }
}

static void turns_attributes_into_poison(void **state) {
  const Function *function = function_from_text(
      *state, "define nofpclass(nan pinf) float @f(float inreg noundef %x) { ret float %x }", NULL);
  assert_true(function->arguments.items->noundef && function->arguments.items->inreg);
  assert_string_equal(describe_function(*state, function),
                      "%#1:s1 = G_IS_FPCLASS %x, 515; %#2:s32 = POISON; "
                      "%#3:s32 = G_SELECT %#1, %#2, %x; RETURN %#3");
  function =
      function_from_text(*state, "define i8 @f(i8 noundef range(i8 -2, 3) %0) { ret i8 %0 }", NULL);
  assert_string_equal(describe_function(*state, function),
                      "%#1:s1 = G_CONSTANT 0x1; %#2:s8 = G_CONSTANT 0xfe; %#3:s8 = G_CONSTANT 0x3; "
                      "%#4:s8 = G_SUB %0, %#2; %#5:s8 = G_SUB %#3, %#2; "
                      "%#6:s1 = G_ICMP uge, %#4, %#5; %#7:s1 = G_AND %#1, %#6; %#8:s8 = POISON; "
                      "%#9:s8 = G_SELECT %#7, %#8, %0; NOUNDEF %#9; RETURN %#9");
  static const char *const restricted[][2] = {
      {"%r = load i8, ptr %p, !range !0", "POISON"},
      {"%r = load ptr, ptr %p, !nonnull !1", "POINTER_GUARD"},
      {"%r = call i8 @g(ptr align 2 %p)", "POINTER_GUARD %p, 0, 2"}};
  for (size_t i = 0; i < COUNT_OF(restricted); i++)
    assert_non_null(strstr(describe_function(*state, function_with(*state, restricted[i][0])),
                           restricted[i][1]));
}

static void records_facts(void **state) {
  const Function *function = function_from_text(
      *state,
      "@\"c dso_local d\" = constant i8 1\n@e = external dso_local global i8\n%pair = type {i8, "
      "i16}\n"
      "declare fastcc void @g(ptr byval(%pair), ptr) cold\n"
      "define void @\"a(b\"({i8, i8} %s, ptr dereferenceable(8) %\"p, q\") \"k\"=\"v\" {\n"
      "  %r = load i8, ptr @\"c dso_local d\", !odd !0\n"
      "  call fastcc void @g(ptr byval(%pair) @e, ptr captures(none) null)\n  ret void\n}\n"
      "!0 = distinct !{!0, !\"x\", i8 2}",
      NULL);
  const char *all = "";
  EACH (fact, function->facts)
    if (strcmp(fact->kind, "contents") != 0 && strcmp(fact->kind, "linkage") != 0)
      all = arena_printf(*state, "%s%s; ", all, fact_name(*state, fact));
  assert_string_equal(
      all, "type(void ({i8, i8}, ptr)) on the function; \"k\"(v) on the function; "
           "dereferenceable(8) on argument 2; alignment on the function; "
           "size of @c dso_local d; alignment of @c dso_local d; constant of @c dso_local d; "
           "!odd(#0{#0, !\"x\", i8 2}); dso_local of @e; size of @e; declared-alignment of @e; "
           "type(void (ptr, ptr)); convention(fastcc); cold; byval({i8, i16}, 4 bytes, align 2); "
           "captures(none); ");
  assert_string_equal(function_with(*state, "%r = freeze ppc_fp128 poison")->unsupported,
                      "the type ppc_fp128");
}

static void reads_older_releases(void **state) {
  const Function *function = function_from_text(
      *state,
      "define amdgpu_ps <4 x i32> @f(<4 x i32> addrspace(3)* %p, <4 x i1> %m, <4 x i32> %v) #0 {\n"
      "  ; a comment\n"
      "  %r = call <4 x i32> @llvm.masked.load.v4i32.p3v4i32(<4 x i32> addrspace(3)* %p, i32 4, "
      "<4 x i1> %m, <4 x i32> %v)\n  ret <4 x i32> %r\n}\n"
      "declare <4 x i32> @llvm.masked.load.v4i32.p3v4i32(<4 x i32> addrspace(3)*, i32, <4 x i1>, "
      "<4 x i32>)\nattributes #0 = { argmemonly \"denormal-fp-math-f32\"=\"preserve-sign\" }",
      "amdgcn");
  assert_string_equal(describe_function(*state, function),
                      "%r:<4 x s32> = llvm.masked.load %p, %m, %v :: load <4 x s32> align 4 space 3"
                      "; RETURN %r");
  assert_int_equal(function->registers.items->type.bits, 32);
  assert_int_equal(function->blocks.items->instructions.items->line, 3);
  assert_true(function->mode.no_ieee && function->mode.flush_f32_inputs);
  assert_false(function->mode.flush_other_inputs);
}

static void reads_the_ir_of_a_mir_dump(void **state) {
  Diagnostic error = {0};
  const char *text = read_text(*state, "tests/harness/read/data/syntax.mir", &error);
  const Module *module = read_ir(*state, "input", text, NULL, &error);
  assert_int_equal(module->functions.count, 2);
  assert_int_equal(module_function(module, "é blocks")->line, 9);
}

static void points_at_faults(void **state) {
  assert_string_equal(refusal_of(*state, "define i8 @f() {\n  ret i8 %y\n}\n"),
                      "2:10: use of undefined value '%y'");
  const char *cyclic =
      "define void @f() {\n  ret void\n}\n"
      "define i8 @g() {\n  %x = add i8 %x, 1\n  ret i8 %x\n}\n"
      "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
  assert_string_equal(refusal_of(*state, cyclic),
                      "5:3: invalid IR: Only PHI nodes may reference their own value!");
}

int main(void) {
  const struct CMUnitTest tests[] = {READING_TEST(maps_instructions),
                                     READING_TEST(turns_attributes_into_poison),
                                     READING_TEST(records_facts),
                                     READING_TEST(reads_older_releases),
                                     READING_TEST(reads_the_ir_of_a_mir_dump),
                                     READING_TEST(points_at_faults)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
