// The values that a wave starts with, and the apertures. From LLVM's "User Guide for AMDGPU
// Backend": "Initial Kernel Execution State", "Address Spaces" and "Code Object V5 Metadata".
#include "model/ops/amdgpu_mir.h"
#include "model/ops/load_store.h"
#include "model/state/lanes.h"
#include "model/state/registers.h"

#include <stdlib.h>

enum { FLAT, LOCAL = 3, CONSTANT, PRIVATE };
static const Type constant_pointer = {64, .address_space = CONSTANT, .pointer = true};

// llc prints the defaults that its input left out, so `after` may state what `before` does not.
static const char *stated(const Machine *m, const char *key) {
  const Function *before = m->side == ROLE_AFTER ? m->counterpart : m->function;
  const Function *after = m->side == ROLE_AFTER ? m->function : m->counterpart;
  const char *value = function_property(before, key);
  return value || !after ? value : function_property(after, key);
}

static const char *chip_name(const Machine *m) {
  return m->setting->cpu ?: function_property(m->function, "target-cpu") ?: "";
}

uint32_t chip_generation(const Machine *m) {
  const char *name = chip_name(m);
  if (starts_with(name, "gfx") && name[3])
    return name[3] == '1' ? 10 + (uint32_t)(name[4] - '0') : (uint32_t)(name[3] - '0');
  if (has_word("tonga iceland carrizo fiji stoney polaris10 polaris11 tongapro", name))
    return 8;
  return has_word("bonaire kaveri hawaii kabini mullins generic-hsa", name) ? 7 : 6;
}

bool chip_unpacks_halves(const Machine *m) {
  return chip_generation(m) == 8 && !has_word("stoney gfx810", chip_name(m));
}

static bool is_kernel(const Machine *m) {
  return has_word("amdgpu_kernel spir_kernel", stated(m, "calling-convention") ?: "none");
}

static uint64_t stated_number(const Machine *m, const char *key) {
  return strtoull(stated(m, key) ?: "0", NULL, 0);
}

static Element on_entry(Machine *m, const char *name) {
  RegisterParts parts = register_parts(m, name);
  if (!parts.count)
    return element_of(m->g, t_zero(m->g, 64));
  Value *pieces = NEW(m->arena, Value, parts.count);
  for (uint32_t i = 0; i < parts.count; i++)
    pieces[i] = register_part_on_entry(m, parts.items[i]);
  machine_note_input(m, register_input(m, name, 0));
  Element whole = value_whole(m->g, value_join(m->g, pieces, parts.count));
  return (Element){whole.bits, whole.poison};
}

static Element field_of(Graph *g, Element x, uint32_t low, uint32_t width) {
  return (Element){t_zext(g, t_extract(g, x.bits, low, width), 32), x.poison};
}

// No bits if the function has no such input.
static Element argument(Machine *m, const char *name) {
  const char *reg = stated(m, arena_printf(m->arena, "argumentInfo.%s.reg", name));
  uint32_t mask = (uint32_t)stated_number(m, arena_printf(m->arena, "argumentInfo.%s.mask", name));
  if (!reg && stated(m, arena_printf(m->arena, "argumentInfo.%s.offset", name)))
    machine_fail(m, "%s on the stack", name);
  if (!reg)
    return (Element){0};
  Element x = on_entry(m, reg);
  return mask && ~mask
             ? field_of(m->g, x, (uint32_t)__builtin_ctz(mask), (uint32_t)__builtin_popcount(mask))
             : x;
}

// What lies there belongs to the same object.
static Element advanced(Machine *m, Element pointer, uint64_t offset) {
  if (!pointer.bits || !offset)
    return pointer;
  Value in[] = {value_scalar(m->g, pointer), value_of(m->g, t_const(m->g, 64, offset))};
  in[0].type = constant_pointer;
  return operation_call(m, "G_PTR_ADD", FLAG_NUW | FLAG_INBOUNDS, constant_pointer, in, 2).at[0];
}

// A kernel's implicit arguments follow its own. With no operating system, nine words come first.
static Element implicit_argument(Machine *m, uint64_t offset) {
  if (!is_kernel(m))
    return advanced(m, argument(m, "implicitArgPtr"), offset);
  const char *triple = m->setting->triple ?: "";
  bool is_hsa = strstr(triple, "-amdhsa");
  uint64_t first = is_hsa || strstr(triple, "-mesa3d") || strstr(triple, "-amdpal") ? 0 : 36;
  uint64_t align = is_hsa ? 8 : 4, size = stated_number(m, "explicitKernArgSize");
  return advanced(m, argument(m, "kernargSegmentPtr"),
                  offset + first + (size + align - 1) / align * align);
}

static bool has_architected_ids(const Machine *m) {
  return chip_generation(m) >= 12 || strstr(m->setting->features ?: "", "+architected-sgprs");
}

// Without a Z, the hardware leaves the upper half of ttmp7 zero.
static Element architected_group(Machine *m, uint32_t axis) {
  Graph *g = m->g;
  if (starts_with(chip_name(m), "gfx125"))
    machine_fail(m, "the id of a work-group in a cluster");
  if (!axis)
    return on_entry(m, "$ttmp9");
  Element both = on_entry(m, "$ttmp7");
  bool is_entry = !strcmp(stated(m, "isEntryFunction") ?: "", "true");
  if (axis == 1 && is_entry && !stated(m, "argumentInfo.workGroupIDZ.reg"))
    machine_undefined(m, t_not(g, t_below(g, both.bits, 1 << 16)), "a Z that is not enabled");
  return field_of(g, both, 16 * (axis - 1), 16);
}

static uint64_t nth_number(const char *text, uint32_t index) {
  for (char *rest; *(text += strcspn(text, "0123456789")); text = rest) {
    bool is_type = text[-1] == 'i';
    uint64_t number = strtoull(text, &rest, 10);
    if (!is_type && !index--)
      return number;
  }
  return 0;
}

// A shader's work-group is one wave unless it says otherwise.
static uint64_t size_along(Machine *m, uint32_t axis) {
  const char *required = stated(m, "reqd_work_group_size");
  const char *flat = stated(m, "amdgpu-flat-work-group-size");
  uint64_t size = required ? nth_number(required, axis) : 0;
  return size ?: flat && strchr(flat, ',') ? nth_number(strchr(flat, ','), 0) : 1024;
}

// Reading an input that the function says it has no use for is undefined.
static void give(Step *s, Element x) {
  uint32_t width = s->out[0].type.bits;
  if (!x.bits)
    x = (Element){t_zero(s->g, width), t_bool(s->g, true)};
  s->out[0].at[0] = (Element){t_zext(s->g, x.bits, width), x.poison};
}

void preloaded_in_mir(Step *s, Launch which) {
  static const char *const names[] = {
      "workItemIDX",  "workItemIDY", "workItemIDZ", "workGroupIDX",   "workGroupIDY",
      "workGroupIDZ", "dispatchPtr", "queuePtr",    "implicitArgPtr", "dispatchID"};
  Machine *m = s->m;
  bool is_group = which >= GROUP_X && which < DISPATCH_POINTER;
  Element x = is_group && has_architected_ids(m) ? architected_group(m, which - GROUP_X)
              : which == IMPLICIT_POINTER        ? implicit_argument(m, 0)
                                                 : argument(m, names[which]);
  if (which < GROUP_X && x.bits)
    machine_undefined(m, t_not(s->g, t_below(s->g, x.bits, size_along(m, which))),
                      "an id outside the work-group");
  give(s, x);
}

void segment_pointer_in_mir(Step *s) {
  give(s,
       is_kernel(s->m) ? argument(s->m, "kernargSegmentPtr") : element_of(s->g, t_zero(s->g, 64)));
}

static bool is_in_mir(Step *s) {
  if (s->m->function->is_ir || has_lanes(s->m))
    machine_fail(s->m, "%s", s->operation->opcode);
  return !s->m->failure;
}

static void wave_id(Step *s) {
  enum { LOW = 25, WIDTH = 5 };
  if (!has_architected_ids(s->m))
    machine_fail(s->m, "%s on this chip", s->operation->opcode);
  if (is_in_mir(s))
    give(s, field_of(s->g, on_entry(s->m, "$ttmp8"), LOW, WIDTH));
}

static void other_input(Step *s) {
  if (is_in_mir(s))
    give(s, argument(s->m, parameter(s) ? "implicitBufferPtr" : "LDSKernelId"));
}

// LLVM reads the module's flag since 17, and under another name since 19.
static uint64_t code_object_version(const Machine *m) {
  static const char flag[] = "-amdhsa-code-object-version=";
  uint32_t release = m->setting->release;
  const char *prefix = !release || release >= 19 ? "amdhsa" : release >= 17 ? "amdgpu" : NULL;
  uint64_t version = prefix && strstr(stated(m, "code-object-version") ?: "", prefix)
                         ? stated_number(m, "code-object-version") / 100
                         : 0;
  EACH (word, m->setting->flags)
    if (!version && strstr(*word, flag))
      version = strtoull(strstr(*word, flag) + strlen(flag), NULL, 10);
  return version ?: release && release < 18 ? 4 : 5;
}

// Before GFX9 the apertures are in the implicit arguments or, until code object 5, in the queue.
Element aperture_of(Step *s, uint32_t address_space) {
  Machine *m = s->m;
  bool is_local = address_space == LOCAL;
  // The IR translator keeps the cast, so there the aperture needs only a name. The legalizer loads
  // it.
  const Function *mir = m->function->is_mir ? m->function : m->counterpart;
  bool is_translated = chip_generation(m) < 9 && has_lanes(m) && mir && mir->is_mir;
  if (is_translated && mir->legalized)
    machine_doubt(m, t_bool(s->g, true), "an aperture before GFX9");
  if (chip_generation(m) >= 9 || is_translated || (m->function->is_ir && !has_lanes(m))) {
    Term base = machine_input(m, is_local ? "$src_shared_base" : "$src_private_base", 64);
    return element_of(s->g, t_extract(s->g, base, 32, 32));
  }
  if (!is_in_mir(s))
    return element_of(s->g, t_zero(s->g, 32));
  Element place = code_object_version(m) >= 5
                      ? implicit_argument(m, is_local ? 196 : 192)
                      : advanced(m, argument(m, "queuePtr"), is_local ? 64 : 68);
  if (!place.bits) {
    machine_fail(m, "an aperture in a function that has no pointer to it");
    return element_of(s->g, t_zero(s->g, 32));
  }
  // The implicit arguments are aligned to 8 bytes, and the queue to 64.
  uint64_t align = code_object_version(m) >= 5 ? (is_local ? 4 : 8) : (is_local ? 64 : 4);
  if (code_object_version(m) >= 5 && is_kernel(m)) {
    Element start = argument(m, "kernargSegmentPtr");
    machine_undefined(m, t_not(s->g, t_is_zero(s->g, t_zext(s->g, start.bits, 6))),
                      "kernel arguments that are not aligned");
  }
  Value pointer = value_scalar(s->g, place);
  pointer.type = constant_pointer;
  MemoryOperand word = {
      .load = true, .type = scalar_type(32), .align = align, .address_space = CONSTANT};
  return load_value(m, pointer, &word).at[0];
}

static void is_in_segment(Step *s) {
  Element pointer = s->in[0].at[0], aperture = aperture_of(s, (uint32_t)parameter(s));
  Term inside = t_eq(s->g, t_extract(s->g, t_zext(s->g, pointer.bits, 64), 32, 32), aperture.bits);
  s->out[0].at[0] = (Element){boolean_write(s->m, s->out[0].type, inside),
                              t_or(s->g, pointer.poison, aperture.poison)};
}

static const Operation operations[] = {
    {WHOLE("llvm.amdgcn.wave.id", "x=", wave_id, 0)},
    {WHOLE("llvm.amdgcn.lds.kernel.id", "x=", other_input, false)},
    {WHOLE("llvm.amdgcn.implicit.buffer.ptr", "p=", other_input, true)},
    {WHOLE("llvm.amdgcn.is.shared", "x=z", is_in_segment, LOCAL)},
    {WHOLE("llvm.amdgcn.is.private", "x=z", is_in_segment, PRIVATE)},
};

const Family amdgpu_inputs_family = {"inputs", "amdgpu", operations, COUNT_OF(operations)};
