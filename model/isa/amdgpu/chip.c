// Which processor the code is for, and how it is set up when the function starts. From LLVM's "User
// Guide for AMDGPU Backend": "Processors", "Target Features" and "Kernel Descriptor".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"

#include <stdlib.h>

static uint32_t model_named(const char *cpu, bool is_hsa) {
  static const struct {
    const char *names;
    uint32_t model;
  } older[] = {{" tahiti pitcairn verde oland hainan ", 0x600},
               {" kaveri hawaii kabini mullins bonaire generic-hsa ", 0x700},
               {" carrizo iceland tonga fiji polaris10 polaris11 tongapro ", 0x803},
               {" stoney ", 0x810},
               {" gfx9-generic ", 0x900},
               {" gfx9-4-generic ", 0x942},
               {" gfx10-1-generic ", 0x1010},
               {" gfx10-3-generic ", 0x1030},
               {" gfx11-generic ", 0x1100},
               {" gfx12-generic ", 0x1200}};
  if (!cpu || !*cpu || !strcmp(cpu, "generic"))
    return is_hsa ? 0x700 : 0x600;
  for (size_t i = 0; i < COUNT_OF(older); i++) {
    const char *at = strstr(older[i].names, cpu);
    if (at && at[-1] == ' ' && at[strlen(cpu)] == ' ')
      return older[i].model;
  }
  char *rest = NULL;
  uint64_t model = starts_with(cpu, "gfx") ? strtoull(cpu + 3, &rest, 16) : 0;
  return model >= 0x600 && model < 0x1250 && !*rest ? (uint32_t)model : 0;
}

int64_t stated(const Processor *p, Stated field) {
  Arena *arena = p->g->arena;
  const char *names[] = {field.hsa ? arena_printf(arena, "amdhsa_%s", field.hsa) : "",
                         field.mesa ? arena_printf(arena, "amd_kernel_code_t.%s", field.mesa) : "",
                         arena_printf(arena, "AMDGPU.config.%u", field.reg)};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *text = function_property(p->function, names[i]);
    char *rest;
    int64_t value = text ? strtoll(text, &rest, 0) : -1;
    if (text && !*rest)
      return i < 2 ? value : value >> field.low & ((INT64_C(1) << field.count) - 1);
  }
  return -1;
}

const Syntax *syntax_at(Processor *p, const Instruction *instruction) {
  Chip *chip = chip_of(p);
  uint32_t index = instruction->offset / 4;
  while (chip->syntax.count <= index)
    PUSH(p->g->arena, chip->syntax, NULL);
  if (!chip->syntax.items[index])
    chip->syntax.items[index] = syntax_of(p->g->arena, instruction->text);
  return chip->syntax.items[index];
}

static bool has_access(const Function *source, uint32_t space, bool only_effects) {
  EACH (block, source->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (access->address_space == space &&
            (!only_effects || access->is_volatile || access->ordering))
          return true;
  return false;
}

bool source_accesses(const Processor *p, uint32_t space) {
  return has_access(p->source, space, false);
}
bool source_has_effect(const Processor *p, uint32_t space) {
  return has_access(p->source, space, true);
}

bool source_calls(const Processor *p, const char *intrinsic) {
  return function_count(p->source, arena_printf(p->g->arena, "llvm.amdgcn.%s", intrinsic));
}

static bool attribute_or(const Processor *p, const char *name, bool otherwise) {
  const char *text = function_property(p->source, name);
  return text ? !strcmp(text, "true") : otherwise;
}

// A kernel runs in the mode of its descriptor. Any other function is promised the one of its IR.
static FloatMode mode_on_entry(const Processor *p) {
  const Chip *chip = chip_of(p);
  FloatMode mode = p->source->mode;
  mode.no_ieee = !attribute_or(p, "amdgpu-ieee", chip->kind == CALLABLE || chip->kind == KERNEL);
  mode.no_dx10_clamp = !attribute_or(p, "amdgpu-dx10-clamp", true);
  if (chip->generation >= 12)
    mode.no_ieee = mode.no_dx10_clamp = false;
  if (chip->kind != KERNEL)
    return mode;
  int64_t all = stated(p, (Stated){NULL, "float_mode", COMPUTE_RSRC1, 12, 8});
  int64_t single = stated(p, (Stated){.hsa = "float_denorm_mode_32"});
  int64_t other = stated(p, (Stated){.hsa = "float_denorm_mode_16_64"});
  if (single >= 0 && other >= 0)
    all = other << 6 | single << 4 | (stated(p, (Stated){.hsa = "float_round_mode_32"}) > 0) |
          (stated(p, (Stated){.hsa = "float_round_mode_16_64"}) > 0);
  if (all >= 0 && all & 15)
    machine_fail(p->m, "a kernel that does not round to nearest");
  if (all >= 0)
    mode = (FloatMode){mode.no_ieee, mode.no_dx10_clamp, !(all & 16),
                       !(all & 32),  !(all & 64),        !(all & 128)};
  int64_t ieee = stated(p, (Stated){"ieee_mode", "enable_ieee_mode", COMPUTE_RSRC1, 23, 1});
  int64_t clamp = stated(p, (Stated){"dx10_clamp", "enable_dx10_clamp", COMPUTE_RSRC1, 21, 1});
  if (chip->generation < 12 && ieee >= 0 && clamp >= 0) {
    mode.no_ieee = !ieee;
    mode.no_dx10_clamp = !clamp;
  }
  return mode;
}

static void add_units(Processor *p) {
  static const char *const special[] = {"m0",      "reserved",        "exec_lo",
                                        "exec_hi", "flat_scratch_lo", "flat_scratch_hi"};
  processor_add_units(p, "s", VCC, 32);
  processor_add_units(p, "vcc_lo", 0, 32);
  processor_add_units(p, "vcc_hi", 0, 32);
  processor_add_units(p, "ttmp", 16, 32);
  for (size_t i = 0; i < COUNT_OF(special); i++)
    processor_add_units(p, special[i], 0, 32);
  processor_add_units(p, "scc", 0, 1);
  processor_add_units(p, "mode", 0, MODE_COUNT);
  processor_add_units(p, "sp", 0, 32);
  processor_add_units(p, "leaving", 2 * MOST_LEAVING, 32);
  processor_add_units(p, "v", 256, 32);
  processor_add_units(p, "a", 256, 32);
  processor_add_units(p, "inactive.v", 256, 32);
  processor_add_units(p, "inactive.a", 256, 32);
  if (chip_of(p)->kind == PIXEL_SHADER)
    processor_add_units(p, "helper.v", VECTOR_COUNT, 1);
}

// -mattr can also turn off what HSA has by default.
static bool has_unaligned_mode(const Processor *p) {
  const char *own = function_property(p->source, "target-features"),
             *off = "-unaligned-access-mode";
  const char *given = p->m->setting->features;
  return processor_has_feature(p, off + 1) ||
         (chip_of(p)->is_hsa && !(own && strstr(own, off)) && !(given && strstr(given, off)));
}

void amdgpu_describe(Processor *p) {
  Chip *chip = p->facts = NEW(p->g->arena, Chip, 1);
  if (!p->source) {
    machine_fail(p->m, "AMDGPU code without its IR");
    return;
  }
  const char *cpu = function_property(p->source, "target-cpu") ?: p->m->setting->cpu;
  chip->is_hsa = strstr(p->m->setting->triple, "-amdhsa");
  chip->model = model_named(cpu, chip->is_hsa);
  if (!chip->model)
    machine_fail(p->m, "the processor %s", cpu);
  chip->generation = (chip->model >> 12) * 10 + (chip->model >> 8 & 15);
  chip->wave = chip->generation < 10 || processor_has_feature(p, "wavefrontsize64") ? 64 : 32;
  chip->kind = kind_of(p, p->source->signature.convention);
  chip->is_architected = chip->generation >= 11 ||
                         (chip->generation == 9 && chip->model >= 0x940) ||
                         processor_has_feature(p, "architected-flat-scratch");
  chip->flat_scratch = chip->is_architected ||
                       (chip->generation >= 9 && processor_has_feature(p, "enable-flat-scratch"));
  chip->unaligned_access = chip->generation > 6 && has_unaligned_mode(p);
  chip->mode = mode_on_entry(p);
  // The target's generic opcodes look for the mode here.
  Function *seen = arena_copy(p->g->arena, p->m->function, sizeof *seen);
  seen->mode = chip->mode;
  p->m->function = seen;
  memcpy(p->m->mode, p->m->reference->mode, sizeof p->m->mode);

  add_units(p);
  p->stack_pointer = registers_at(STACK, 1);
  p->link = registers_at(30, 2);
  p->narrow_spaces = 1 << 2 | 1 << LOCAL_SPACE | 1 << PRIVATE_MEMORY | 1 << 6;
  p->stack_space = PRIVATE_MEMORY;
  p->stack_align = 16;
  p->stack_grows_up = true;
  lanes_begin(p->m, chip->wave);
  p->m->lanes->generation = chip->generation;
  p->m->lanes->is_cdna2 = is_cdna2(chip);
  p->m->lanes->flat_is_private = chip->kind != KERNEL && source_accesses(p, FLAT_SPACE);
  describe_atomics(p);
  p->follows_mode = true;
  if (p->function->is_mir)
    return;
  find_early_uses(p);
  find_loops(p);
}
