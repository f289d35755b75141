// The assembly reader, through llvm-mc, on each object format and target.
#include "harness/run/assemble.h"
#include "tests/support/reading.h"

static const Module *assembled(Arena *arena, const char *target, const char *text) {
  Diagnostic error = {0};
  const Module *module =
      read_assembly(arena, "t.s", text, target_name_parse(arena, target), NULL, &error);
  assert_string_equal(error.message ?: "", "");
  return module;
}

static const Function *understood(const Module *module, const char *name) {
  const Function *function = module_function(module, name);
  assert_non_null(function);
  assert_string_equal(function->unsupported ?: "", "");
  return function;
}

static const char *spell_operand(Arena *arena, const Function *function, const Operand *operand) {
  if (operand->kind == OPERAND_PHYSICAL)
    return operand->text;
  if (operand->kind == OPERAND_IMMEDIATE)
    return arena_printf(arena, "%lld", (long long)operand->immediate);
  bool block = operand->kind == OPERAND_BLOCK;
  return arena_printf(arena, "%s(%s%s%s%s%+lld)", operand->target_flags ?: "", block ? "%" : "@",
                      block ? function->blocks.items[operand->index].name : operand->text,
                      operand->minus ? "-" : "", operand->minus ?: "",
                      (long long)operand->immediate);
}

static const char *spell(Arena *arena, const Function *function) {
  const char *text = "";
  EACH (block, function->blocks) {
    text = arena_printf(arena, "%s%s:", text, block->name);
    EACH (instruction, block->instructions) {
      text = arena_printf(arena, "%s %u/%u %s", text, instruction->offset, instruction->size,
                          instruction->opcode);
      EACH (operand, instruction->uses)
        text = arena_printf(arena, "%s %s", text, spell_operand(arena, function, operand));
      text = arena_printf(arena, "%s;", text);
    }
  }
  return text;
}

static const Global *global_named(const Function *function, const char *name) {
  EACH (global, function->globals)
    if (!strcmp(global->name, name))
      return global;
  fail_msg("no global %s", name);
  return NULL;
}

static void reads_instructions(void **state) {
  static const char *const rows[][3] = {
      {"aarch64", "f: cset w0, hi\n1: adrp x8, g+8\n ldr x0, [x8, :got_lo12:\"a b\"]\n b 1b",
       "f: 0/4 CSINCWr $w0 $wzr $wzr 9;.Ltmp0: 4/4 ADRP $x8 (@g+8); 8/4 LDRXui $x0 $x8 "
       "got_lo12(@a b+0); 12/4 B (%.Ltmp0+0);"},
      {"arm64-apple-ios", "_f:\n add.4s v0, v1, v2\nLloh0:\nLBB0_1:\n add x0, x0, _g@PAGEOFF-4",
       "_f: 0/4 ADDv4i32 $q0 $q1 $q2;Lloh0:LBB0_1: 4/4 ADDXri $x0 $x0 pageoff(@_g-4) 0;"},
      {"aarch64-windows", ".def f; .scl 2; .type 32; .endef\nf:\n.seh_proc f\n bl f\n.seh_endproc",
       "f: 0/4 BL (@f+0);"},
      {"riscv64", ".attribute 5, \"rv64i2p0_m2p0_c2p0_zba1p0\"\nf: la a0, g\n li a1, 1\n tail h",
       "f:.Lpcrel_hi0: 0/4 AUIPC $x10 pcrel_hi(@g+0); 4/4 ADDI $x10 $x10 "
       "pcrel_lo(%.Lpcrel_hi0+0); 8/2 C_LI $x11 1; 10/8 PseudoTAIL (@h+0);"},
      {"riscv32::+experimental-zbb", "f: clz a0, a1\n.p2align 4\n.La: nop",
       "f: 0/4 CLZ $x10 $x11;.La: 16/4 ADDI $x0 $x0 0;"},
      {"x86_64", "f: lock incl g@GOTPCREL(%rip)\n# 7 \"a.c\"\n rep;movsb",
       "f: 0/1 LOCK_PREFIX; 1/6 INC32m $rip 1 $noreg gotpcrel(@g+0) $noreg; 7/1 REP_PREFIX; "
       "8/1 MOVSB $rdi $rsi $noreg;"},
      {"amdgcn:gfx900", "f: s_add_u32 s0, s0, g@rel32@lo+4\n.La: s_mov_b32 s1, (.Lb-.La)>>32\n.Lb:",
       "f: 0/8 s_add_u32 $sgpr0 $sgpr0 rel32@lo(@g+4);.La: 8/8 s_mov_b32 $sgpr1 "
       "hi32(%.Lb-.La+0);.Lb:"},
      {"thumbv8.1m.main", "f: ldr r0, .LCPI0_0\n.p2align 2\n.LCPI0_0: .long 1, 2\n.La: nop",
       "f: 0/2 tLDRpci $r0 (@.LCPI0_0+0) 14 $noreg;.LCPI0_0: 4/8 .data (@.LCPI0_0+0);.La: 12/2 "
       "tHINT 0 14 $noreg;"},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    assert_string_equal(spell(*state, understood(assembled(*state, rows[i][0], rows[i][1]), "f")),
                        rows[i][2]);
}

static void keeps_lines(void **state) {
  const Module *module = assembled(*state, "aarch64", "// a\n\nf:\n\tmov\tw0, #1     // =0x1\n");
  const Instruction *instruction = understood(module, "f")->blocks.items[0].instructions.items;
  assert_int_equal(instruction->line, 4);
  assert_string_equal(instruction->text, "mov w0, #1");
}

static void reads_data(void **state) {
  const Function *f = understood(
      assembled(*state, "aarch64_be",
                "f: ret\n.Lb:\n.section .rodata,\"a\"\n.p2align 3\nc: .hword 0x102\n.zero 1\n"
                ".asciz \"a\\n\\377\"\nt: .byte (.Lb-(f+4))>>2\n.xword c+1\n.data\nv:\n.Lv$local: "
                ".zero 9\n"
                ".weak w\nw: .byte 1\n.weak e\n.local z\n.comm z,8,4\n.comm y,8,4\n.set a, c+2"),
      "f");
  const Global *c = global_named(f, "c"), *t = global_named(f, "t"), *v = global_named(f, "v");
  assert_true(f->big_endian && c->constant && c->defined && c->size == 7 && c->align == 8);
  assert_memory_equal(c->bytes, "\1\2\0a\n\377", 7);
  const Fixup *entry = t->fixups.items;
  assert_true(entry->size == 1 && entry->shift == 2 && entry->addend == -4 && *entry->minus == 'f');
  assert_true(entry[1].offset == 1 && entry[1].size == 8 && entry[1].addend == 1);
  assert_true(!v->constant && v->defined && v->size == 9 && !v->bytes);
  assert_string_equal(global_named(f, ".Lv$local")->alias, "v");
  assert_true(!global_named(f, "w")->defined && global_named(f, "e")->may_be_null);
  assert_true(global_named(f, "z")->defined && !global_named(f, "y")->defined);
  assert_int_equal(global_named(f, "a")->alias_offset, 2);
}

static void aligns_data_by_its_place(void **state) {
  const Function *f = understood(
      assembled(*state, "riscv64",
                "f: ret\n.data\n.p2align 3\na: .word 1\nb: .word 2\nc: .quad 3\n.p2align 2\n"
                "d: .word 4\n.p2align 2\n.byte 5\ne: .byte 6\n.p2align 4,,2\ng: .byte 7"),
      "f");
  const char *const names[] = {"a", "b", "c", "d", "e", "g"};
  const uint64_t alignments[] = {8, 4, 8, 8, 1, 1};
  for (uint32_t i = 0; i < COUNT_OF(names); i++)
    assert_int_equal(global_named(f, names[i])->align, alignments[i]);
}

static void reads_kernel_descriptors(void **state) {
  const Module *module =
      assembled(*state, "amdgcn-amd-amdhsa:gfx900",
                ".section .AMDGPU.config\n.long 47176\n.long 5\n.text\nf:\n.amd_kernel_code_t\n"
                " float_mode = 240\n.end_amd_kernel_code_t\ns_endpgm\n.section .rodata\n"
                ".amdhsa_kernel f\n .amdhsa_ieee_mode 1\n.end_amdhsa_kernel\n.text\n.globl g\ng:");
  const Function *f = understood(module, "f");
  assert_string_equal(function_property(f, "AMDGPU.config.47176"), "5");
  assert_string_equal(function_property(f, "amd_kernel_code_t.float_mode"), "240");
  assert_string_equal(function_property(f, "amdhsa_ieee_mode"), "1");
  assert_int_equal(understood(module, "g")->properties.count, 0);
}

static void fails_one_function(void **state) {
  static const char *const rows[][2] = {
      {".inst 0xd503201f", ".inst"},
      {".word 0xd503201f", "raw bytes"},
      {".LBB0_1: .word 0xd503201f", "raw bytes"},
      {"frobnicate x0", "frobnicate"},
      {".org 64", ".org"},
      {".incbin \"absent\"", "reads or writes a file"},
      {"adrp x0, .LCPI9_0", "does not show what .LCPI9_0 holds"},
      {"b .Linside", "another function"},
      {"adrp x0, odd", "the value"},
      {"adrp x0, points_to_odd", "the value"},
  };
  const char *text = ".globl good\ngood: nop\n.Linside: ret\n";
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    text = arena_printf(*state, "%s.globl f%zu\nf%zu: nop\n%s\nret\n", text, i, i, rows[i][0]);
  text = arena_printf(*state, "%s.globl last\nlast: ret\n.data\nodd: .xword a*b\n%s", text,
                      "points_to_odd: .xword odd");
  const Module *module = assembled(*state, "aarch64", text);
  understood(module, "good");
  understood(module, "last");
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const char *reason = module_function(module, arena_printf(*state, "f%zu", i))->unsupported;
    if (!reason || !strstr(reason, rows[i][1]))
      fail_msg("%s: %s", rows[i][0], reason);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      READING_TEST(reads_instructions),
      READING_TEST(keeps_lines),
      READING_TEST(reads_data),
      READING_TEST(aligns_data_by_its_place),
      READING_TEST(reads_kernel_descriptors),
      READING_TEST(fails_one_function),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
