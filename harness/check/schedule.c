#include "harness/check/schedule.h"

#include "model/exec/banks.h"
#include "model/memory/memory.h"
#include "model/state/wave.h"

static uint32_t stated_width(const Function *before, const Function *after,
                             const Setting *setting) {
  uint32_t width = stated_wave_width(before, setting);
  return width || !after ? width : stated_wave_width(after, setting);
}

Plan plan_usual(const Function *before, const Function *after, const CheckOptions *options) {
  Plan plan = {.trips = TRIPS};
  const Target *target = target_find(options->triple);
  if ((after && after->is_assembly) || before->malformed.message ||
      (after && after->malformed.message) ||
      !(needs_wave(before, target) || (after && needs_wave(after, target))))
    return plan;
  Setting setting = {.cpu = options->cpu, .features = options->features};
  plan.wave_width = stated_width(before, after, &setting);
  if (!plan.wave_width)
    plan.wave_width = apparent_wave_width(after ? after : before);
  return plan;
}

Plan plan_pinned(Arena *arena, Plan plan, const char *input, Bits value) {
  Pins pins = {0};
  PUSH(arena, pins, {input, value});
  EACH (pin, plan.pins)
    PUSH(arena, pins, *pin);
  plan.pins = pins;
  return plan;
}

Plan plan_with_lanes(Arena *arena, Plan plan, uint64_t exec) {
  return plan_pinned(arena, plan, WAVE_EXEC, bits_from_u64(arena, plan.wave_width, exec));
}

void plan_run(const Plan *plan, Machine *m) {
  m->pins = plan->pins;
  if (plan->likens_poison)
    memory_liken_poison(m);
  if (plan->wave_width)
    wave_begin(m, plan->wave_width, has_gpu_banks(m->function, m->setting->target),
               plan->few_lanes);
  Execution *e = execution_new(m, plan->trips);
  e->count_on = !plan->only_trips;
  e->same_undefs = plan->samples;
  if (plan->induction)
    induction_run(plan->induction, e);
  else
    execute_region(e, NULL);
  if (!m->wave || m->failure)
    return;
  if (m->wave->crossed && !stated_width(m->function, m->counterpart, m->setting))
    machine_assume(m, arena_printf(m->arena, "a wave has %u lanes", plan->wave_width));
  if (m->accesses.count || m->resource_state != t_zero(m->g, POSITION_WIDTH))
    machine_assume(m, "lanes do not see each other's stores, and their order is free");
  wave_end(m);
}
