// AMDGPU's intrinsics that talk to the rest of the chip: exports, messages, barriers and the
// attributes of a primitive. From AMD's RDNA3 instruction set, "Export" and "SOPP Instructions".
#include "model/ops/amdgpu_resources.h"
#include "model/ops/amdgpu_values.h"
#include "model/ops/ops.h"
#include "model/state/events.h"
#include "model/state/lanes.h"

// GFX11 has dropped the flag that the mask is valid.
void export_values(Machine *m, uint32_t target, uint32_t channels, uint32_t flags, Value values) {
  flags &= m->lanes->generation >= 11 ? ~(uint32_t)EXPORT_VALID : UINT32_MAX;
  note_resource(m, t_const(m->g, 32, target));
  event_effect(m,
               arena_printf(m->arena, "export to %u of channels %#x with flags %#x", target,
                            channels, flags),
               0, values, false);
  resources_change(m, t_bool(m->g, true));
}

// The operands are the target, the channels, four values or two pairs, and two flags.
static void export(Step *s) {
  uint32_t count = parameter(s) ? 2 : 4, channels = immediate(s, 1) & 15, used = 0;
  Value values[4];
  if (s->instruction->uses.count != count + 4 || s->m->wave) {
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    if (parameter(s) ? channels >> 2 * i & 3 : channels >> i & 1)
      values[used++] = s->in[2 + i];
  uint32_t flags =
      (immediate(s, count + 2) ? EXPORT_DONE : 0) | (immediate(s, count + 3) ? EXPORT_VALID : 0);
  export_values(s->m, (uint32_t)immediate(s, 0), channels, flags | (uint32_t)parameter(s),
                used ? value_join(s->g, values, used) : (Value){.count = 0});
}

// A barrier orders no memory by itself, and a group of one wave has nothing to wait for.
void wave_effect(Machine *m, const char *name, uint32_t number, Term data) {
  const Function *source = m->reference ? m->reference->function : m->function;
  if (!starts_with(name, "s.barrier") || group_size(source, 3) > m->lanes->width)
    event_effect(m, arena_printf(m->arena, "%s %u", name, number), 0,
                 data ? value_of(m->g, data) : (Value){.count = 0}, false);
}

static void effect(Step *s) {
  Machine *m = s->m;
  uint32_t count = s->instruction->uses.count;
  if (!count && m->lanes->generation >= 12) {
    wave_effect(m, "s.barrier.signal", UINT16_MAX, 0);
    wave_effect(m, "s.barrier.wait", UINT16_MAX, 0);
    return;
  }
  Element data = count > 1 ? s->in[1].at[0] : (Element){0};
  if (data.bits)
    data.bits = t_ite(s->g, data.poison, machine_choice(m, 32), data.bits);
  if (data.bits && has_lanes(m))
    data.bits = lanes_value_at(m, data.bits, lanes_first(m, m->path));
  wave_effect(m, s->operation->opcode + strlen("llvm.amdgcn."),
              count ? (uint16_t)immediate(s, 0) : 0, data.bits);
}

Term interpolated(Machine *m, const char *step, uint32_t attribute, uint32_t channel, Term m0,
                  Term x, Term y) {
  Graph *g = m->g;
  Term key =
      t_concat(g, t_concat(g, x, y), t_concat(g, m0, t_const(g, 8, 4 * attribute + channel)));
  return term_apply(g, arena_printf(m->arena, "interp.%s", step), false, 32, key);
}

// The last operands are the channel, the attribute and m0.
static Term interpolate(Step *s) {
  uint32_t count = s->instruction->uses.count;
  Term x = s->x[0] ? s->x[0] : t_const(s->g, 32, immediate(s, 0));
  return interpolated(s->m, strrchr(s->operation->opcode, '.') + 1,
                      (uint32_t)immediate(s, count - 2), (uint32_t)immediate(s, count - 3),
                      s->x[count - 1], x, count > 4 ? s->x[1] : 0);
}

static const Operation operations[] = {
    {WHOLE("llvm.amdgcn.exp", "=*", export, 0)},
    {WHOLE("llvm.amdgcn.exp.compr", "=*", export, EXPORT_PACKED)},
    {WHOLE("llvm.amdgcn.s.barrier", "=", effect, 0)},
    {WHOLE("llvm.amdgcn.s.barrier.signal", "=#", effect, 0)},
    {WHOLE("llvm.amdgcn.s.barrier.wait", "=#", effect, 0)},
    {WHOLE("llvm.amdgcn.s.sleep", "=#", effect, 0)},
    {WHOLE("llvm.amdgcn.s.sethalt", "=#", effect, 0)},
    {WHOLE("llvm.amdgcn.s.sendmsg", "=#x", effect, 0)},
    {WHOLE("llvm.amdgcn.s.sendmsghalt", "=#x", effect, 0)},
    {ELEMENTWISE("llvm.amdgcn.interp.p1", "f=f##j", interpolate, 0)},
    {ELEMENTWISE("llvm.amdgcn.interp.p2", "f=ff##j", interpolate, 0)},
    {ELEMENTWISE("llvm.amdgcn.interp.mov", "f=###j", interpolate, 0)},
};

const Family amdgpu_graphics_family = {"wave", "amdgpu", operations, COUNT_OF(operations)};
