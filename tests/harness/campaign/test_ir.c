// Generated, mutated and shrunk IR against LLVM's own verifier.
#include "harness/campaign/ir/vary.h"
#include "harness/read/read.h"

#include <setjmp.h>

#include <cmocka.h>

static const char *const triples[] = {"aarch64-linux-gnu", "amdgcn-mesa-mesa3d",
                                      "thumbv8.1m.main-none-eabi"};

static int set_up(void **state) {
  *state = arena_new();
  return 0;
}

static int tear_down(void **state) {
  arena_free(*state);
  return 0;
}

static Composer composer_for(Generator *g, const char *triple, const char *machine) {
  Repertoire *repertoire = NEW(g->arena, Repertoire, 1);
  *repertoire = (Repertoire){architecture_find(triple), triple, 22, .has_pointers = true,
                             .rows = ir_rows(g->arena)};
  Pipeline pipeline = pipeline_random(g, repertoire, machine);
  return composer_new(g, repertoire, &pipeline);
}

static bool is_valid(const Composer *c, const Sketch *sketch) {
  Arena *arena = arena_new();
  Diagnostic error = {0};
  const Module *module =
      read_ir(arena, "", sketch_text(arena, sketch, ""), c->repertoire->triple, &error);
  bool valid = module && module->functions.count && !module->functions.items->malformed.message;
  arena_free(arena);
  return valid;
}

static void every_row_gives_valid_programs(void **state) {
  static const char *const machines[] = {"", "-mcpu=gfx1150", "-mattr=+mve.fp"};
  enum { TRIES = 4 };
  Generator g = {*state, NULL, 1};
  Strings used = {0};
  for (size_t i = 0; i < COUNT_OF(triples); i++) {
    Composer c = composer_for(&g, triples[i], machines[i]);
    uint32_t valid = 0;
    EACH (row, c.rows)
      for (uint32_t more = 0; more < TRIES; more++) {
        Sketch sketch = compose_program(&c, *row, more, NULL);
        if (sketch.lines.count && is_valid(&c, &sketch)) {
          valid++;
          strings_add(g.arena, &used, (*row)->name);
        }
      }
    assert_in_range(valid, c.rows.count * TRIES * 9 / 10, UINT32_MAX);
  }
  assert_int_equal(used.count, ir_rows(g.arena).count);
}

static void mutants_differ_and_read_back(void **state) {
  enum { PARENTS = 300 };
  Generator g = {*state, NULL, 2};
  Composer c = composer_for(&g, triples[0], "");
  uint32_t good = 0;
  for (uint32_t i = 0; i < PARENTS; i++) {
    Sketch parent = compose_program(&c, NULL, i % 5, NULL), child = sketch_mutate(&c, &parent);
    const char *text = sketch_text(g.arena, &child, "");
    if (!is_valid(&c, &child) || !strcmp(text, sketch_text(g.arena, &parent, "")))
      continue;
    Sketches read = sketches_read(g.arena, text);
    good += read.count == 1 && !strcmp(sketch_text(g.arena, read.items, ""), text);
  }
  assert_in_range(good, PARENTS * 8 / 10, PARENTS);
}

static void masks_are_computed_where_llc_passes_none(void **state) {
  enum { PROGRAMS = 1000 };
  Generator g = {*state, NULL, 3};
  Composer c = composer_for(&g, triples[2], "-mattr=+mve.fp");
  uint32_t selects = 0, passed = 0;
  for (uint32_t i = 0; i < PROGRAMS; i++) {
    Sketch sketch = compose_program(&c, NULL, i % 3, NULL);
    selects += strstr(sketch_text(g.arena, &sketch, ""), "select <") != NULL;
    EACH (argument, sketch.arguments)
      passed += argument->type.bits == 1 && argument->type.lanes;
  }
  assert_in_range(selects, 30, PROGRAMS);
  assert_in_range(passed, 0, 2);
}

static void shrinking_can_leave_one_line(void **state) {
  Arena *arena = *state;
  Sketch sketch = sketches_read(arena, "define i8 @g(i8 %x, i1 %c, ptr %p) {\n"
                                       "  %a = add nsw i8 %x, 3\n"
                                       "  br i1 %c, label %yes, label %end\n"
                                       "yes:\n"
                                       "  %b = mul nuw i8 %a, %x\n"
                                       "  store i8 %b, ptr %p\n"
                                       "  br label %end\n"
                                       "end:\n"
                                       "  %r = phi i8 [%a, %0], [%b, %yes]\n"
                                       "  ret i8 %r\n"
                                       "}\n")
                      .items[0];
  for (bool smaller = true; smaller;) {
    Sketches simpler = sketch_shrinks(arena, &sketch);
    smaller = false;
    EACH (other, simpler)
      if (!smaller && strstr(sketch_text(arena, other, ""), "mul")) {
        sketch = *other;
        smaller = true;
      }
  }
  assert_string_equal(sketch_text(arena, &sketch, ""), "define i8 @f(i8 %v0, i8 %v1) {\n"
                                                       "b0:\n"
                                                       "  %v2 = mul i8 %v0, %v1\n"
                                                       "  ret i8 %v2\n"
                                                       "}\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_row_gives_valid_programs),
      cmocka_unit_test(mutants_differ_and_read_back),
      cmocka_unit_test(masks_are_computed_where_llc_passes_none),
      cmocka_unit_test(shrinking_can_leave_one_line),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
