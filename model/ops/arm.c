// Arm's M profile: its registers, the tail predicates of MVE, and the intrinsics that mark a loop
// for its hardware counter.
#include "model/ops/control.h"

#include <string.h>

static bool locate_float(const Machine *m, const char *name, RegisterParts *parts) {
  static const char *const files[] = {"$s", "$d", "$q"};
  for (uint32_t i = 0; i < COUNT_OF(files); i++) {
    uint32_t number, width = 32U << i;
    const char *rest = numbered_register(name, files[i], i == 2 ? 16 : 32, &number);
    if (rest && !*rest)
      PUSH(
          m->arena, *parts,
          {arena_printf(m->arena, "$q%u", number * width / 128), 128, number * width % 128, width});
  }
  return parts->count;
}

// Without a triple, these names are left to AArch64, which shares most of them.
static bool locate(const Machine *m, const char *name, RegisterParts *parts) {
  uint32_t number;
  const char *rest = numbered_register(name, "$r", 13, &number);
  if (!m->setting->triple)
    return false;
  if ((rest && !*rest) || !strcmp(name, "$sp") || !strcmp(name, "$lr"))
    PUSH(m->arena, *parts, {name, 32, 0, 32});
  return parts->count || locate_float(m, name, parts);
}

static const CallMask masks[] = {{"csr_aapcs", {{"$r", 4, 11}, {"$q", 4, 7}}}, {NULL}};

static const char *const architectures[] = {"thumb",
                                            "thumbv8.1m.main",
                                            "thumbebv8.1m.main",
                                            "armebv8.1m.main",
                                            "thumbv8m.main",
                                            "thumbv8m.base",
                                            "thumbv7em",
                                            "thumbv7m",
                                            "thumbv6m",
                                            "armv8.1m.main",
                                            NULL};

const Target arm_target = {.name = "arm",
                           .architectures = architectures,
                           .vector_true_is_all_ones = true,
                           .locate = locate,
                           .reserved = "$sp",
                           .masks = masks};

// The first elements are enabled, as many as the operand says. The parameter is how many there are;
// older releases give the two of vctp64 as four.
static Term tail_predicate(Step *s) {
  if (s->out[0].count != (uint32_t)parameter(s))
    machine_fail(s->m, "%s of %u elements", s->operation->opcode, s->out[0].count);
  return t_not(s->g, t_below(s->g, s->x[0], (uint64_t)s->lane + 1));
}

static Term has_trips(Step *s) { return t_not(s->g, t_is_zero(s->g, s->x[0])); }

static Term start_loop(Step *s) {
  s->second = has_trips(s);
  return s->x[0];
}

static Term decrement(Step *s) { return t_sub(s->g, s->x[0], s->x[1]); }

static const Operation operations[] = {
    {RETURNS("tBX_RET")},
    {ELEMENTWISE("llvm.arm.mve.vctp8", "b=x", tail_predicate, 16)},
    {ELEMENTWISE("llvm.arm.mve.vctp16", "b=x", tail_predicate, 8)},
    {ELEMENTWISE("llvm.arm.mve.vctp32", "b=x", tail_predicate, 4)},
    {ELEMENTWISE("llvm.arm.mve.vctp64", "b=x", tail_predicate, 2)},
    {ELEMENTWISE("llvm.start.loop.iterations", "i=i", start_loop, 0)},
    {ELEMENTWISE("llvm.test.start.loop.iterations", "ib=i", start_loop, 0)},
    {ELEMENTWISE("llvm.loop.decrement.reg", "i=ii", decrement, 0)},
};

const Family arm_family = {"arm", "arm", operations, COUNT_OF(operations)};
