#include "model/ops/amdgpu_kernel.h"

#include "model/memory/object.h"
#include "model/ops/amdgpu_mir.h"
#include "model/program/facts.h"
#include "model/state/lanes.h"
#include "model/state/ledger.h"

static uint64_t aligned(uint64_t offset, uint64_t align) {
  return align ? (offset + align - 1) / align * align : offset;
}

static uint64_t allocated_size(Type type) {
  uint64_t bytes = (type_size(type) + 7) / 8, size = 1;
  while (size < bytes)
    size *= 2;
  return type.lanes || bytes <= 8 ? size : aligned(bytes, 8);
}

static bool has_os(const Machine *m, const char *name) {
  return m->setting->triple && strstr(m->setting->triple, name);
}

// With no operating system, nine words about the grid come first.
KernelSegment kernel_segment(Machine *m, Parameters parameters) {
  enum { GRID_BYTES = 36 };
  bool is_hsa = has_os(m, "-amdhsa");
  uint64_t first = is_hsa || has_os(m, "-mesa3d") || has_os(m, "-amdpal") ? 0 : GRID_BYTES;
  uint64_t start = 0, end = 0, *offsets = NEW(m->arena, uint64_t, parameters.count);
  uint32_t align = 16;
  for (uint32_t i = 0; i < parameters.count; i++) {
    Parameter parameter = parameters.items[i];
    if (parameter.passing & (PASS_BYREF | PASS_BYVAL))
      machine_fail(m, "a kernel argument that is passed by reference");
    if (!i || parameter.argument != parameters.items[i - 1].argument)
      start = aligned(end, parameter.align);
    end = start + aligned(parameter.offset + allocated_size(parameter.type), parameter.align);
    offsets[i] = first + start + parameter.offset;
    align = parameter.align > align ? parameter.align : align;
  }
  return (KernelSegment){offsets, first + end, first + aligned(end, is_hsa ? 8 : 4), align};
}

static Term with_padding(Machine *m, Term contents, uint64_t bytes) {
  uint32_t width = term_width(m->g, contents);
  if (8 * bytes <= width)
    return contents;
  const char *name = arena_printf(m->arena, "&kernel-arguments.%u", width / 8);
  return t_concat(m->g, term_leaf(m->g, ROLE_INPUT, name, 8 * (uint32_t)bytes - width), contents);
}

// The arguments are the first inputs.
static Term segment_contents(Machine *m, KernelSegment segment, uint64_t size) {
  Term contents = 0;
  for (uint32_t i = 0; i < m->function->signature.parameters.count; i++) {
    Term bits = m->inputs.items[i].bits;
    contents = t_concat(m->g, t_zext(m->g, bits, (uint32_t)aligned(term_width(m->g, bits), 8)),
                        with_padding(m, contents, segment.offsets[i]));
  }
  return with_padding(m, contents, size);
}

static void segment_pointer(Step *s) {
  enum { MAX_BYTES = 1 << 16 };
  Machine *m = s->m;
  const Function *function = m->function;
  if (function->is_mir && m->lanes->implicit_arguments) {
    uint64_t implicit = kernel_segment(m, m->counterpart->signature.parameters).implicit;
    s->out[0].at[0] =
        element_of(s->g, t_add_const(s->g, m->lanes->implicit_arguments, -(int64_t)implicit));
    return;
  }
  if (!function->is_ir && !has_lanes(m)) {
    segment_pointer_in_mir(s);
    return;
  }
  if (!function->is_ir || has_lanes(m) || (m->counterpart && !m->counterpart->is_ir) ||
      strcmp(function->signature.convention, "amdgpu_kernel") != 0) {
    machine_fail(m, "%s", s->operation->opcode);
    return;
  }
  KernelSegment segment = kernel_segment(m, function->signature.parameters);
  uint64_t size = segment.implicit + KERNEL_IMPLICIT_BYTES;
  if (size > MAX_BYTES)
    machine_fail(m, "more than %d bytes of kernel arguments", MAX_BYTES);
  if (m->failure)
    return;
  const Fact *readable = instruction_fact(function, s->instruction, SLOT_RESULT, "dereferenceable");
  if (readable && readable->number <= size)
    take_this_fact(m, readable);
  Term address = constant_address(m, "&kernel-arguments", s->out[0].type.bits,
                                  segment_contents(m, segment, size), segment.align);
  s->out[0].at[0] = element_of(s->g, address);
}

static const Operation operations[] = {
    {WHOLE("llvm.amdgcn.kernarg.segment.ptr", "p=*", segment_pointer, 0)},
};

const Family amdgpu_kernel_family = {"kernel", "amdgpu", operations, COUNT_OF(operations)};
