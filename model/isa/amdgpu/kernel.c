// What a wave finds when it starts. From LLVM's "User Guide for AMDGPU Backend": "Initial Kernel
// Execution State" and "Non-Kernel Functions".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/memory/memory.h"
#include "model/ops/amdgpu_kernel.h"
#include "model/ops/amdgpu_values.h"
#include "model/program/facts.h"

static bool has_os(const Processor *p, const char *name) {
  return strstr(p->m->setting->triple, name);
}

// Without a descriptor: llc gave a kernel only what it uses until release 19, and since then all
// that its attributes do not rule out.
static bool is_wanted(const Processor *p, const char *intrinsic, const char *attribute) {
  uint32_t release = p->m->setting->release;
  return release && release < 20 ? source_calls(p, intrinsic)
                                 : !function_property(p->source, attribute);
}

typedef enum { SCRATCH, DISPATCH, QUEUE, KERNARG, ID, FLAT, SIZE, USER_COUNT } UserRegister;

static bool has_user_register(const Processor *p, UserRegister which) {
  static const char *const names[] = {"private_segment_buffer", "dispatch_ptr", "queue_ptr",
                                      "kernarg_segment_ptr",    "dispatch_id",  "flat_scratch_init",
                                      "private_segment_size"};
  static const char *const in_mir[] = {"privateSegmentBuffer", "dispatchPtr", "queuePtr",
                                       "kernargSegmentPtr",    "dispatchID",  "flatScratchInit",
                                       "privateSegmentSize"};
  Arena *arena = p->g->arena;
  Stated field = {arena_printf(arena, "user_sgpr_%s", names[which]),
                  arena_printf(arena, "enable_sgpr_%s", names[which]), 0, 0, 0};
  if ((chip_of(p)->is_hsa || has_os(p, "-mesa3d")) && p->function->is_mir)
    return function_property(p->function,
                             arena_printf(arena, "argumentInfo.%s.reg", in_mir[which]));
  if (chip_of(p)->is_hsa || has_os(p, "-mesa3d"))
    return stated(p, field) > 0;
  switch (which) {
  case DISPATCH: return is_wanted(p, "dispatch.ptr", "amdgpu-no-dispatch-ptr");
  case QUEUE: return is_wanted(p, "queue.ptr", "amdgpu-no-queue-ptr");
  case ID: return is_wanted(p, "dispatch.id", "amdgpu-no-dispatch-id");
  case KERNARG:
    return p->source->arguments.count ||
           is_wanted(p, "implicitarg.ptr", "amdgpu-no-implicitarg-ptr");
  default: return false;
  }
}

// Where a user register lies, or with USER_COUNT how many there are.
static uint32_t user_register(const Processor *p, UserRegister which) {
  uint32_t next = 0;
  for (UserRegister earlier = SCRATCH; earlier < which; earlier++)
    next += !has_user_register(p, earlier) ? 0 : earlier == SCRATCH ? 4 : earlier == SIZE ? 1 : 2;
  return next;
}

void place_kernel(Processor *p, Placement *placement) {
  Parameters parameters = placement->signature->parameters;
  KernelSegment segment = kernel_segment(p->m, parameters);
  for (uint32_t i = 0; i < parameters.count; i++) {
    uint32_t width = type_size(parameters.items[i].type);
    PUSH(p->g->arena, placement->arguments,
         {i,
          0,
          width,
          EXTEND_ZERO,
          (width + 7) / 8 * 8,
          {BEHIND_POINTER, .offset = (int64_t)segment.offsets[i]},
          false});
  }
  chip_of(p)->kernarg_size = segment.end;
  chip_of(p)->implicit_offset = segment.implicit;
  Bitfield pointer = has_user_register(p, KERNARG) ? registers_at(user_register(p, KERNARG), 2)
                                                   : (Bitfield){.width = 64, .is_zero = true};
  PUSH(p->g->arena, placement->pointers,
       {{IN_REGISTER, .field = pointer},
        64,
        chip_of(p)->implicit_offset + KERNEL_IMPLICIT_BYTES,
        segment.align,
        true,
        {0}});
}

// The implicit arguments are ordinary memory, which the IR may load too.
Term loaded_from(Act *a, Term address, uint32_t bytes, Manner manner) {
  Graph *g = a->g;
  uint32_t area;
  int64_t offset, size = (int64_t)chip(a)->kernarg_size;
  if (address == chip(a)->implicit_buffers)
    act_refuse(a, "a load from Mesa's implicit buffers");
  if (chip(a)->kind != KERNEL || !area_place(a->p, address, &area, &offset) || area != 1 ||
      offset < 0)
    return load_as(a, address, bytes, manner);
  if (manner.align && offset % manner.align)
    processor_demand(a->p, t_bool(g, false), "a misaligned access");
  uint32_t own = offset >= size ? 0 : size - offset < bytes ? (uint32_t)(size - offset) : bytes;
  if (own < bytes && source_has_effect(a->p, CONSTANT_SPACE))
    machine_doubt(a->m, t_bool(g, true), "a load of implicit arguments that may be volatile");
  Term value = own ? load_as(a, address, own, (Manner){.space = manner.space}) : 0;
  Terms cone = own ? term_cone(g, g->arena, &value, 1) : (Terms){0};
  EACH (part, cone)
    lanes_share(a->m, *part);
  for (uint32_t i = own; i < bytes; i++)
    value = t_concat(g,
                     memory_read(a->m, a->m->memory,
                                 address_of(g, FLAT_SPACE, t_add_const(g, address, i)), a->m->path)
                         .bits,
                     value);
  return value;
}

static void put_launch(Processor *p, uint32_t unit, Launch which) {
  Term value = launch_value(p->m, which);
  uint32_t count = (term_width(p->g, value) + 31) / 32;
  processor_write(p, registers_at(unit, count), t_zext(p->g, value, 32 * count));
}

// GFX12 has them in trap registers, with 16 bits each for y and z. An id that is off is zero.
static void put_architected_groups(Processor *p, bool has_z) {
  Graph *g = p->g;
  Term y = launch_value(p->m, GROUP_X + 1), z = launch_value(p->m, GROUP_X + 2);
  processor_given(p, t_and(g, t_below(g, y, 1 << 16), t_below(g, z, 1 << 16)));
  put_launch(p, TTMP0 + 9, GROUP_X);
  processor_write(p, registers_at(TTMP0 + 7, 1),
                  t_concat(g, has_z ? t_zext(g, z, 16) : t_zero(g, 16), t_zext(g, y, 16)));
}

static bool has_architected_groups(const Processor *p) {
  return chip_of(p)->generation >= 12 || processor_has_feature(p, "architected-sgprs");
}

static Term packed_items(Processor *p, uint32_t count) {
  Term ids = 0;
  for (uint32_t i = 0; i < count; i++)
    ids = t_concat(p->g, launch_value(p->m, ITEM_X + i), ids);
  return ids;
}

static bool has_group(const Processor *p, uint32_t axis) {
  Arena *arena = p->g->arena;
  char name = (char)('x' + axis);
  int64_t given = stated(p, (Stated){arena_printf(arena, "system_sgpr_workgroup_id_%c", name),
                                     arena_printf(arena, "enable_sgpr_workgroup_id_%c", name),
                                     COMPUTE_RSRC2, 7 + axis, 1});
  return given >= 0 ? given
                    : !axis || (!chip_of(p)->is_hsa &&
                                is_wanted(p, arena_printf(arena, "workgroup.id.%c", name),
                                          arena_printf(arena, "amdgpu-no-workgroup-id-%c", name)));
}

static void enter_private(Processor *p, uint32_t offset_unit) {
  Term flat_init =
      has_user_register(p, FLAT) ? term_leaf(p->g, ROLE_INPUT, "&flat-scratch", 64) : 0;
  if (flat_init)
    processor_write(p, registers_at(user_register(p, FLAT), 2), flat_init);
  if (has_user_register(p, SCRATCH))
    processor_write(p, registers_at(0, 4), scratch_input(p));
  if (!chip_of(p)->is_architected &&
      stated(p, (Stated){"system_sgpr_private_segment_wavefront_offset",
                         "enable_sgpr_private_segment_wave_byte_offset", COMPUTE_RSRC2, 0, 1}) > 0)
    enter_wave_offset(p, offset_unit, flat_init);
}

void preload_arguments(Act *a) {
  Chip *chip = chip_of(a->p);
  int64_t offset = stated(a->p, (Stated){.hsa = "user_sgpr_kernarg_preload_offset"});
  Term start = t_add_const(a->g, a->p->areas.items[1].root, offset > 0 ? 4 * offset : 0);
  Term preloads = lanes_share(a->m, machine_choice(a->m, 1));
  for (uint32_t i = 0; i < chip->preloaded; i++) {
    Term word = loaded_from(a, t_add_const(a->g, start, 4 * (int64_t)i), 4,
                            (Manner){.space = CONSTANT_SPACE});
    write_register(a, registers_at(chip->first_preloaded + i, 1),
                   t_ite(a->g, preloads, word, get_unit(a, chip->first_preloaded + i)));
  }
}

void enter_kernel(Processor *p) {
  static const struct {
    UserRegister place;
    Launch value;
  } pointers[] = {{DISPATCH, DISPATCH_POINTER}, {QUEUE, QUEUE_POINTER}, {ID, DISPATCH_ID}};
  Chip *chip = chip_of(p);
  p->m->lanes->implicit_arguments =
      t_add_const(p->g, p->areas.items[1].root, (int64_t)chip->implicit_offset);
  for (size_t i = 0; i < COUNT_OF(pointers); i++)
    if (has_user_register(p, pointers[i].place))
      put_launch(p, user_register(p, pointers[i].place), pointers[i].value);
  int64_t count = stated(p, (Stated){"user_sgpr_count", "user_sgpr_count", COMPUTE_RSRC2, 1, 5});
  uint32_t next = user_register(p, USER_COUNT);
  int64_t preloaded = stated(p, (Stated){.hsa = "user_sgpr_kernarg_preload_length"});
  chip->first_preloaded = next;
  chip->preloaded = preloaded > 0 ? (uint32_t)preloaded : 0;
  next += chip->preloaded;
  // GFX11 pads them.
  if (count >= 0 && count != next && !(chip->generation == 11 && count > next))
    machine_fail(p->m, "a kernel whose user registers are not known");
  next = count >= 0 ? (uint32_t)count : next;
  if (has_architected_groups(p))
    put_architected_groups(p, has_group(p, 2));
  for (uint32_t axis = 0; axis < 3 && !has_architected_groups(p); axis++)
    if (count < 0 && chip->generation == 11 &&
        source_calls(p, arena_printf(p->g->arena, "workgroup.id.%c", 'x' + axis)))
      machine_fail(p->m, "a kernel whose user registers are not known");
    else if (has_group(p, axis))
      put_launch(p, next++, GROUP_X + axis);
  next += stated(p, (Stated){"system_sgpr_workgroup_info", "enable_sgpr_workgroup_info",
                             COMPUTE_RSRC2, 10, 1}) > 0;
  enter_private(p, next);
  int64_t last = stated(
      p, (Stated){"system_vgpr_workitem_id", "enable_vgpr_workitem_id", COMPUTE_RSRC2, 11, 2});
  if (last < 0 && !chip->is_hsa)
    last = is_wanted(p, "workitem.id.z", "amdgpu-no-workitem-id-z")
               ? 2
               : is_wanted(p, "workitem.id.y", "amdgpu-no-workitem-id-y");
  last = last > 2 ? 2 : last < 0 ? 0 : last;
  if (chip->generation >= 11 || is_cdna2(chip))
    processor_write(p, registers_at(V0, 1), t_zext(p->g, packed_items(p, (uint32_t)last + 1), 32));
  else
    for (uint32_t axis = 0; axis <= last; axis++)
      put_launch(p, V0 + axis, ITEM_X + axis);
}

void enter_implicit(Processor *p) {
  Kind kind = chip_of(p)->kind;
  if (has_architected_groups(p))
    put_architected_groups(p, kind <= GRAPHICS_CALLABLE || source_calls(p, "workgroup.id.z"));
  if (kind != CALLABLE) {
    static const char *const absent[] = {"workitem.id.x",  "workitem.id.y",  "workitem.id.z",
                                         "workgroup.id.x", "workgroup.id.y", "workgroup.id.z"};
    for (size_t i = 0; i < (has_architected_groups(p) ? 3 : COUNT_OF(absent)); i++)
      if (source_calls(p, absent[i]))
        machine_fail(p->m, "llvm.amdgcn.%s in a shader", absent[i]);
    return;
  }
  for (Launch which = DISPATCH_POINTER; which <= DISPATCH_ID; which++)
    put_launch(p, 4 + 2 * (which - DISPATCH_POINTER), which);
  for (uint32_t axis = 0; axis < 3 && !has_architected_groups(p); axis++)
    put_launch(p, 12 + axis, GROUP_X + axis);
  processor_write(p, registers_at(V0 + 31, 1),
                  t_concat(p->g, machine_choice(p->m, 2), packed_items(p, 3)));
}

static bool does_without(const Processor *p, const Signature *signature, Launch which) {
  const char *key = launch_attribute(p->g->arena, which);
  const char *kind = arena_printf(p->g->arena, "\"%s\"", key);
  EACH (block, p->source->blocks)
    EACH (call, block->instructions)
      if (call->signature == signature && instruction_fact(p->source, call, SLOT_WHOLE, kind))
        return true;
  return function_property(p->source, key);
}

// Until release 19, llc itself worked out which of them a callee does without.
void expect_implicit(Processor *p, const Signature *call) {
  Graph *g = p->g;
  uint32_t release = p->m->setting->release;
  for (Launch which = ITEM_X; which <= DISPATCH_ID && chip_of(p)->kind != GRAPHICS_CALLABLE;
       which++) {
    bool is_group = which >= GROUP_X && which < DISPATCH_POINTER;
    if (does_without(p, call, which) || (is_group && has_architected_groups(p)))
      continue;
    Bitfield field = which < GROUP_X ? (Bitfield){V0 + 31, 10 * which, 10, REST_KEPT, false}
                     : is_group      ? registers_at(12 + which - GROUP_X, 1)
                                     : registers_at(4 + 2 * (which - DISPATCH_POINTER), 2);
    Term value = launch_value(p->m, which), holds = t_eq(g, processor_read(p, field), value);
    if (which < GROUP_X)
      processor_given(p, t_below(g, value, group_size(p->source, which)));
    if (release && release < 20)
      machine_doubt(p->m, t_not(g, holds), "an implicit argument that the callee may not need");
    processor_demand(p, holds,
                     arena_printf(g->arena, "a call without the right %s",
                                  launch_attribute(g->arena, which) + strlen("amdgpu-no-")));
  }
}
