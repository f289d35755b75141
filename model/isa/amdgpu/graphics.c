// Exports, messages, barriers and interpolation.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"

#include <stdlib.h>

// The target and the channels have many spellings, and are LLVM's first and last operands.
static void export(Act *a) {
  Graph *g = a->g;
  uint32_t last = operand_total(a) - 1, channels = number_at(a, last) & 15;
  bool is_packed = modifier(a, "compr");
  Term values = 0;
  for (uint32_t i = 0; i < 4; i += 1 + is_packed)
    if (channels >> i & (is_packed ? 3 : 1))
      values = t_concat(g, integer_in(a, 1 + i + (word_at(a, 1 + i)->kind == A_OFF), 32), values);
  uint32_t flags = (modifier(a, "done") ? EXPORT_DONE : 0) |
                   (modifier(a, "vm") ? EXPORT_VALID : 0) | (is_packed ? EXPORT_PACKED : 0);
  Term path = begin_resource(a, true);
  export_values(a->m, (uint32_t)number_at(a, 0), channels, flags,
                values ? value_of(g, values) : (Value){.count = 0});
  a->m->path = path;
}

// A message is sent whatever exec holds.
static void effect(Act *a) {
  if (a->row->parameter && !term_is_ones(a->g, is_active(a)))
    processor_demand(a->p, lanes_any(a->m, get_field(a, exec_field(a->p))),
                     "a message while no lane is active");
  Term path = begin_resource(a, false);
  wave_effect(a->m, a->row->generic, operand_total(a) ? (uint16_t)number_at(a, 0) : 0,
              a->row->parameter ? get_unit(a, M0) : 0);
  a->m->path = path;
}

// A wave may give up its vector registers when only its end follows.
static void send_message(Act *a) {
  bool ends = false, follows = false;
  EACH (block, a->p->function->blocks)
    EACH (instruction, block->instructions) {
      ends |= follows && !strcmp(instruction->opcode, "s_endpgm");
      follows = instruction->offset == a->instruction->offset;
    }
  if (!ends || !strstr(a->instruction->text, "MSG_DEALLOC_VGPRS"))
    effect(a);
}

static void interpolate(Act *a) {
  static const char *const steps[] = {"p1", "p2", "mov"}, *const vertices[] = {"p10", "p20", "p0"};
  char *rest = NULL;
  const char *name = word_at(a, 2)->text;
  uint64_t attribute = starts_with(name, "attr") ? strtoull(name + strlen("attr"), &rest, 10) : 0;
  const char *axes = "xyzw", *channel = rest && *rest == '.' ? strchr(axes, rest[1]) : NULL;
  Term x = chosen(a, 0) < 2 ? float_in(a, !chosen(a, 0), 32) : 0;
  for (uint32_t i = 0; i < COUNT_OF(vertices); i++)
    x = strcmp(word_at(a, 1)->text, vertices[i]) != 0 ? x : t_const(a->g, 32, i);
  if (!channel || !x || word_count(a) != 3)
    act_refuse(a, "these operands");
  else
    float_result(a, interpolated(a->m, steps[chosen(a, 0)], (uint32_t)attribute,
                                 (uint32_t)(channel - axes), get_unit(a, M0), x,
                                 chosen(a, 0) == 1 ? float_in(a, 1, 32) : 0));
}

static const Row rows[] = {
    {ROW("exp{,ort}", export, 0)},
    {ROW("s_barrier", effect, false), .generic = "s.barrier"},
    {ROW("s_barrier_signal", effect, false), .generic = "s.barrier.signal"},
    {ROW("s_barrier_wait", effect, false), .generic = "s.barrier.wait"},
    {ROW("s_sleep", effect, false), .generic = "s.sleep"},
    {ROW("s_sethalt", effect, false), .generic = "s.sethalt"},
    {ROW("s_sendmsg", send_message, true), .generic = "s.sendmsg"},
    {ROW("s_sendmsghalt", effect, true), .generic = "s.sendmsghalt"},
    {ROW("v_interp_{p1,p2,mov}_f32", interpolate, 0)},
};

const RowFamily amdgpu_graphics = {
    "AMD's RDNA3 and Vega instruction sets: \"Export\", and SOPP and VINTRP instructions", rows,
    COUNT_OF(rows)};
