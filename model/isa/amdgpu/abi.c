// The calling conventions of functions and shaders, from LLVM's "User Guide for AMDGPU Backend",
// "Calling Conventions" and "Call Convention".
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/floats.h"

#include <stdlib.h>

Kind kind_of(Processor *p, const char *convention) {
  static const struct {
    const char *name;
    Kind kind;
  } kinds[] = {
      {"ccc", CALLABLE},         {"fastcc", CALLABLE},    {"amdgpu_gfx", GRAPHICS_CALLABLE},
      {"amdgpu_kernel", KERNEL}, {"spir_kernel", KERNEL}, {"amdgpu_ps", PIXEL_SHADER},
      {"amdgpu_vs", SHADER},     {"amdgpu_gs", SHADER},   {"amdgpu_cs", SHADER},
      {"amdgpu_hs", SHADER},     {"amdgpu_es", SHADER},   {"amdgpu_ls", SHADER}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (!strcmp(kinds[i].name, convention))
      return kinds[i].kind;
  machine_fail(p->m, "the calling convention %s", convention);
  return CALLABLE;
}

// The registers that are still free, and the stack after them.
typedef struct {
  Processor *p;
  Placement *placement;
  Kind kind;
  bool is_result;
  uint32_t scalar, scalar_end, vector, vector_end;
  uint32_t gap, gap_end; // scalars that hold what the IR does not show
} Cursor;

static Spot next_spot(Cursor *c, bool is_scalar) {
  c->scalar = c->scalar == c->gap ? c->gap_end : c->scalar;
  if (is_scalar && c->scalar < c->scalar_end)
    return (Spot){IN_REGISTER, .field = registers_at(c->scalar++, 1)};
  if (c->vector < c->vector_end && !(is_scalar && c->kind != CALLABLE))
    return (Spot){IN_REGISTER, .field = registers_at(V0 + c->vector++, 1)};
  if (c->is_result || c->kind > GRAPHICS_CALLABLE || is_scalar)
    machine_fail(c->p->m, "more arguments or results than registers");
  c->placement->stack_size += 4;
  return (Spot){ON_STACK, .offset = (int64_t)c->placement->stack_size - 4};
}

static bool has_flag_named(const Processor *p, const char *name) {
  EACH (flag, p->m->setting->flags)
    if (starts_with(*flag + ((*flag)[1] == '-'), name) &&
        strchr("=", (*flag + ((*flag)[1] == '-'))[strlen(name)]))
      return !strstr(*flag, "=0") && !strstr(*flag, "=false");
  return false;
}

// Without 16-bit instructions, SelectionDAG passes a half as the float of the same value.
static bool is_promoted(const Processor *p, Type type) {
  return type.floating && type.bits == 16 && chip_of(p)->generation < 8 &&
         !has_flag_named(p, "-global-isel");
}

static bool may_fall_back(const Processor *p) {
  EACH (flag, p->m->setting->flags)
    if (strstr(*flag, "-global-isel-abort=0") || strstr(*flag, "-global-isel-abort=2"))
      return has_flag_named(p, "-global-isel");
  return false;
}

// Each element has registers of its own, but halves are paired where instructions take pairs.
static void place_value(Cursor *c, Pieces *pieces, uint32_t index, Parameter parameter) {
  Type type = parameter.type;
  if (type.floating && type.bits == 16 && chip_of(c->p)->generation < 8 && may_fall_back(c->p))
    machine_doubt(c->p->m, t_bool(c->p->g, true), "a half that either selector may have passed");
  bool is_paired = type.bits == 16 && chip_of(c->p)->generation >= 8;
  bool is_scalar = parameter.passing & PASS_INREG;
  if (c->is_result)
    is_scalar = c->kind > GRAPHICS_CALLABLE && !(type.floating && type.bits <= 32);
  if (c->kind == GRAPHICS_CALLABLE && !c->is_result && type.bits == 1 && !type.lanes)
    machine_fail(c->p->m, "an i1 argument of amdgpu_gfx, which llc puts on the stack");
  if (type.pointer && type.bits > 128)
    machine_fail(c->p->m, "a fat buffer pointer as an argument or a result");
  if (parameter.passing & ~(PASS_SIGNEXT | PASS_ZEROEXT | PASS_INREG | PASS_SRET | PASS_RETURNED) ||
      (type.brain &&
       (chip_of(c->p)->generation < 8 || (c->is_result && c->kind > GRAPHICS_CALLABLE))))
    machine_fail(
        c->p->m,
        "an argument or result that is passed in memory, or a bfloat without 16-bit instructions");
  uint32_t element = is_paired ? type_size(type) : type.bits;
  for (uint32_t start = 0; start < type_size(type); start += element)
    for (uint32_t low = 0; low < element; low += 32) {
      Piece piece = {index, start + low, element - low < 32 ? element - low : 32,
                     .spot = next_spot(c, is_scalar)};
      if (piece.width < 32 && !type.lanes && parameter.passing & (PASS_SIGNEXT | PASS_ZEROEXT)) {
        piece.extension = parameter.passing & PASS_SIGNEXT ? EXTEND_SIGN : EXTEND_ZERO;
        piece.extended = 32;
      }
      if (piece.spot.medium == ON_STACK && (is_promoted(c->p, type) || type.bits < 8))
        machine_fail(c->p->m, "a promoted argument on the stack");
      PUSH(c->p->g->arena, *pieces, piece);
    }
}

static bool is_used(const Function *source, uint32_t parameter) {
  EACH (block, source->blocks)
    EACH (instruction, block->instructions)
      EACH (use, instruction->uses)
        if (use->kind == OPERAND_VIRTUAL && use->index == source->arguments.items[parameter].reg)
          return true;
  return false;
}

// Which of a pixel shader's first 16 vector arguments get registers. The hardware needs one of the
// interpolants, so the first is turned on if there is none, and takes two registers.
static uint32_t pixel_inputs(Cursor *c) {
  enum { INTERPOLANTS = 0x7f, PERSPECTIVE = 0xf, POSITION_W = 1 << 11 };
  const Function *source = c->p->source;
  const char *initial = function_property(source, "InitialPSInputAddr");
  uint32_t wanted = initial ? (uint32_t)strtoul(initial, NULL, 0) : 0, input = 0;
  for (uint32_t i = 0; i < source->signature.parameters.count && input < 16; i++)
    if (!(source->signature.parameters.items[i].passing & PASS_INREG))
      wanted |= (uint32_t)is_used(source, i) << input++;
  int64_t given = stated(c->p, (Stated){.reg = PIXEL_INPUTS, .count = 16});
  wanted = given >= 0 ? (uint32_t)given & (wanted | ~1U) : wanted;
  if (!(wanted & INTERPOLANTS) || (!(wanted & PERSPECTIVE) && wanted & POSITION_W))
    c->vector = 2;
  return wanted;
}

static bool lacks_implicit_input(const Processor *p) {
  EACH (property, p->source->properties)
    if (starts_with(property->key, "amdgpu-no-"))
      return true;
  return false;
}

static Cursor argument_cursor(Processor *p, Placement *placement, Kind kind) {
  Cursor c = {p, placement, kind, .scalar_end = 44, .vector_end = 136, .gap = UINT32_MAX};
  if (kind == GRAPHICS_CALLABLE)
    c = (Cursor){p, placement, kind, false, 4, 30, 0, 32, .gap = UINT32_MAX};
  // Mesa gives its shaders a pointer to their implicit buffers first.
  if (kind > GRAPHICS_CALLABLE && strstr(p->m->setting->triple, "-mesa3d"))
    c.scalar = 2;
  if (kind != CALLABLE)
    return c;
  uint32_t release = p->m->setting->release;
  EACH (parameter, placement->signature->parameters)
    if (parameter->passing & PASS_INREG && ((release && release < 20) || lacks_implicit_input(p)))
      machine_fail(p->m, "an inreg argument whose register depends on the implicit ones");
  return (Cursor){p, placement, kind, false, 0, 30, 0, 31, chip_of(p)->flat_scratch ? 4 : 0, 16};
}

static bool is_saved_scalar(const Processor *p, Kind kind, uint32_t number) {
  uint32_t release = p->m->setting->release;
  if (number < 4)
    return !chip_of(p)->flat_scratch;
  if (kind == GRAPHICS_CALLABLE)
    return number < 30 || number == 32 || number == 33 || number >= 64;
  bool is_striped = (!release || release >= 21) && number >= 40 && number < 96;
  return number >= 32 && !(is_striped && number / 8 % 2);
}

static void preserve(Processor *p, Placement *placement, Kind kind, uint32_t results) {
  Arena *arena = p->g->arena;
  for (uint32_t i = 0; i < VCC; i++)
    if (is_saved_scalar(p, kind, i))
      PUSH(arena, placement->preserved, registers_at(i, 1));
  for (uint32_t i = 0; i < VECTOR_COUNT; i++) {
    if (i < 256 ? i >= 40 && i >= results && i / 8 % 2 : i >= 256 + 32 && is_cdna2(chip_of(p)))
      PUSH(arena, placement->preserved, registers_at(V0 + i, 1));
    PUSH(arena, placement->preserved, registers_at(IDLE_V0 + i, 1));
  }
  for (uint32_t i = 0; i < 2; i++)
    PUSH(arena, placement->preserved, registers_at(FLAT_SCRATCH + i, 1));
  for (uint32_t i = 6; i < 10; i++)
    PUSH(arena, placement->ambient, registers_at(TTMP0 + i, 1));
  PUSH(arena, placement->ambient, unit_field(p, MODE));
}

void amdgpu_place(Processor *p, const Signature *signature, bool is_call, Placement *placement) {
  Kind kind = kind_of(p, signature->convention);
  placement->never_returns = kind > GRAPHICS_CALLABLE;
  if (signature->variadic ||
      (is_call &&
       (placement->never_returns ||
        kind != (chip_of(p)->kind == KERNEL || is_callable(p) ? kind : GRAPHICS_CALLABLE))))
    machine_fail(p->m, "a variadic function, or a call between these conventions");
  if (kind == KERNEL) {
    place_kernel(p, placement);
    return;
  }
  Cursor c = argument_cursor(p, placement, kind);
  uint32_t inputs = kind == PIXEL_SHADER ? pixel_inputs(&c) : UINT32_MAX, input = 0;
  for (uint32_t i = 0; i < signature->parameters.count; i++) {
    Parameter parameter = signature->parameters.items[i];
    if (parameter.passing & PASS_INREG || input >= 16 || inputs >> input++ & 1)
      place_value(&c, &placement->arguments, i, parameter);
  }
  c = (Cursor){p, placement, kind, true, 0, 44, 0, kind == CALLABLE ? 32 : 136, .gap = UINT32_MAX};
  for (uint32_t i = 0; i < signature->results.count; i++)
    place_value(&c, &placement->results, i, signature->results.items[i]);
  if (kind <= GRAPHICS_CALLABLE)
    preserve(p, placement, kind, c.vector);
  for (uint32_t i = 0; is_call && i < 2; i++)
    PUSH(p->g->arena, placement->preserved, registers_at(EXEC + i, 1));
}

static void convert_halves(Processor *p, Pieces pieces, Parameters parameters, bool widens) {
  Graph *g = p->g;
  EACH (piece, pieces) {
    if (piece->spot.medium != IN_REGISTER ||
        !is_promoted(p, parameters.items[piece->parameter].type))
      continue;
    Term x = processor_read(p, piece->spot.field);
    x = widens ? t_zext(g, x, 16) : x;
    machine_doubt(p->m, f_is_nan(g, x), "the bits of a NaN that is passed as a wider float");
    processor_write(p, piece->spot.field,
                    t_zext(g, t_convert(g, T_FCONVERT, x, widens ? 32 : 16), 32));
  }
}

// What arrives in a scalar register or in a kernel's segment is the same for all lanes.
static void share_arguments(Processor *p, const Placement *own) {
  EACH (piece, own->arguments) {
    if (chip_of(p)->kind != KERNEL &&
        (piece->spot.medium != IN_REGISTER || is_vector(piece->spot.field)))
      continue;
    uint32_t reg = p->source->arguments.items[piece->parameter].reg;
    EACH (input, p->m->reference->inputs)
      if (input->reg == reg)
        lanes_share_input(p->m, input);
  }
}

// The wave's offset into private memory follows a shader's scalar arguments.
static void enter_shader_offset(Processor *p, const Placement *own) {
  uint32_t next = 0;
  EACH (piece, own->arguments)
    next = is_vector(piece->spot.field) ? next : piece->spot.field.unit + 1;
  if (!chip_of(p)->is_architected)
    enter_wave_offset(p, next, 0);
  if (strstr(p->m->setting->triple, "-mesa3d"))
    chip_of(p)->implicit_buffers = processor_read(p, registers_at(0, 2));
}

void amdgpu_enter(Processor *p, const Placement *own) {

  Graph *g = p->g;
  Chip *chip = chip_of(p);
  FloatMode mode = chip->mode;
  share_arguments(p, own);
  convert_halves(p, own->arguments, own->signature->parameters, true);
  processor_write(p, exec_field(p), p->m->lanes->entry);
  processor_write(
      p, unit_field(p, MODE),
      t_not(g, t_const(g, MODE_COUNT,
                       mode.flush_f32_inputs | mode.flush_f32_outputs << 1 |
                           mode.flush_other_inputs << 2 | mode.flush_other_outputs << 3)));
  for (uint32_t unit = STALE_V0; unit < p->first_virtual; unit++)
    p->state.units[unit] = t_bool(g, false);
  enter_stack(p);
  lay_out_local_memory(p);
  if (chip->kind == KERNEL)
    enter_kernel(p);
  else
    enter_implicit(p);
  if (chip->kind == SHADER || chip->kind == PIXEL_SHADER)
    enter_shader_offset(p, own);
}

// A result in a scalar register is that of the first active lane, which stands for all.
static void narrow_to_first_lane(Processor *p, const Placement *own) {
  Term first = lanes_first(p->m, t_bool(p->g, true));
  EACH (piece, own->results)
    if (!is_vector(piece->spot.field)) {
      Term value = processor_read(p, piece->spot.field);
      lanes_count_on(p->m, value);
      term_substitute(p->g, &value, 1, &first, &p->m->lanes->lane[LIVE], 1);
      processor_write(p, piece->spot.field, value);
    }
}

static void demand_entry_lanes(Processor *p) {
  Term exec = processor_read(p, exec_field(p));
  processor_demand(
      p, t_and(p->g, lanes_bit(p->m, LIVE, exec), t_not(p->g, lanes_bit(p->m, IDLE, exec))),
      "an exec mask that is not restored");
}

static void hand_over_call(Processor *p, const Placement *call) {
  EACH (piece, call->arguments)
    if (piece->spot.medium == IN_REGISTER && !is_vector(piece->spot.field))
      machine_doubt(p->m, t_bool(p->g, true), "an inreg argument that may differ by lane");
  demand_entry_lanes(p);
  hand_over_stack(p);
  if (kind_of(p, call->signature->convention) == CALLABLE)
    expect_implicit(p, call->signature);
  convert_halves(p, call->arguments, call->signature->parameters, false);
}

void amdgpu_hand_over(Processor *p, const Placement *call) {
  Placement own = {.signature = &p->source->signature};
  if (call) {
    hand_over_call(p, call);
  } else if (is_callable(p) || own.signature->results.count) {
    amdgpu_place(p, own.signature, false, &own);
    demand_entry_lanes(p);
    processor_demand(p, t_bool(p->g, !chip_of(p)->ends_early),
                     "an end before the wait that a load needs");
    narrow_to_first_lane(p, &own);
    convert_halves(p, own.results, own.signature->results, false);
  }
  lanes_end(p->m);
}

void amdgpu_resume(Processor *p, const Placement *call) {
  convert_halves(p, call->results, call->signature->results, true);
}
