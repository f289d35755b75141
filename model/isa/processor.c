// The register file, and the running of one instruction.
#include "model/isa/act.h"
#include "model/isa/mir.h"

#include <stdlib.h>

// Each has a unit for its bits, and one for its poison.
static void add_virtual_units(Processor *p) {
  p->first_virtual = p->units.count;
  for (int of_poison = 0; of_poison < 2; of_poison++)
    EACH (reg, p->function->registers) {
      uint32_t width = of_poison ? type_elements(reg->type) : type_size(reg->type);
      PUSH(p->g->arena, p->units, {reg->name, width ? width : 1});
    }
}

// Generic atomics are compared as effects, and stand for no instruction.
static bool has_generic_atomics(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!strcmp(instruction->opcode, MIR_PREFIX "G_FENCE") ||
          (instruction->memory.count && instruction->memory.items->ordering))
        return true;
  return false;
}

Processor *processor_new(Machine *m, const Isa *isa, const Function *source) {
  Processor *p = NEW(m->arena, Processor, 1);
  *p = (Processor){.m = m,
                   .g = m->g,
                   .isa = isa,
                   .function = m->function,
                   .source = source,
                   .address_width = 64,
                   .big_endian = m->function->big_endian};
  if (source) {
    // Ordinary memory holds the globals of the IR, whatever the assembly calls them.
    Function *seen = arena_copy(m->arena, m->function, sizeof *seen);
    seen->globals = source->globals;
    m->function = seen;
  }
  // The function is called in the denormal mode that its attributes state.
  if (source && m->reference)
    memcpy(m->mode, m->reference->mode, sizeof m->mode);
  isa->describe(p);
  for (int bit = 0; bit < MODE_COUNT && !p->follows_mode; bit++)
    if (!term_is_zero(m->g, m->mode[bit]))
      machine_assume(m, "no instruction flushes a denormal");
  add_virtual_units(p);
  if (p->function->is_mir && has_generic_atomics(p->function))
    p->mapping.widest = 0;
  p->state.units = NEW(m->arena, Term, p->units.count);
  for (uint32_t i = p->first_virtual; i < p->units.count; i++)
    p->state.units[i] = i < p->first_virtual + p->function->registers.count
                            ? CLOBBERED
                            : t_zero(p->g, p->units.items[i].width);
  p->state.frame.big_endian = p->big_endian;
  p->code = term_leaf(m->g, ROLE_INPUT, "&code", p->address_width);
  return p;
}

void processor_add_units(Processor *p, const char *prefix, uint32_t count, uint32_t width) {
  Arena *arena = p->g->arena;
  prefix += *prefix == '$';
  if (!count)
    PUSH(arena, p->units, {arena_printf(arena, "$%s", prefix), width});
  for (uint32_t i = 0; i < count; i++)
    PUSH(arena, p->units, {arena_printf(arena, "$%s%u", prefix, i), width});
}

// The last mention counts.
static bool feature_in(const char *list, const char *feature, bool on) {
  size_t length = strlen(feature);
  for (const char *at = list; at && *at; at += *at == ',') {
    const char *name = at + (*at == '+' || *at == '-');
    if (strcspn(name, ",") == length && !strncmp(name, feature, length))
      on = *at != '-';
    at += strcspn(at, ",");
  }
  return on;
}

// llc appends its own features to the function's.
bool processor_has_feature(const Processor *p, const char *feature) {
  const char *own = p->source ? function_property(p->source, "target-features") : NULL;
  return feature_in(p->m->setting->features, feature, feature_in(own, feature, false));
}

uint32_t space_width(const Processor *p, uint32_t space) {
  return space < 32 && p->narrow_spaces >> space & 1 ? 32 : p->address_width;
}

static Bitfield locate_virtual(const Processor *p, const char *name) {
  char *rest;
  Bitfield field = unit_field(p, p->first_virtual + (uint32_t)strtoul(name + 1, &rest, 10));
  if (*rest == '@') {
    field.low = (uint32_t)strtoul(rest + 1, &rest, 10);
    field.width = (uint32_t)strtoul(rest + 1, &rest, 10);
    field.rest = *rest == 'z' ? REST_ZEROED : REST_KEPT;
  }
  return field;
}

Bitfield processor_locate(Processor *p, const char *name) {
  if (*name == '%' && p->function->is_mir)
    return locate_virtual(p, name);
  Bitfield field = {0};
  if (p->isa->locate(p, name + (*name == '$'), &field))
    return field;
  machine_fail(p->m, "register %s", name);
  return (Bitfield){.width = 1, .is_zero = true};
}

static Term unit_value(Processor *p, State state, uint32_t index) {
  Unit unit = p->units.items[index];
  if (state.units[index] == AS_ON_ENTRY)
    return machine_input(p->m, unit.name, unit.width);
  if (state.units[index] == CLOBBERED)
    state.units[index] = machine_choice(p->m, unit.width);
  return state.units[index];
}

// The part of a field that lies in one unit, `done` bits into the field.
static Bitfield part_from(Processor *p, Bitfield field, uint32_t done) {
  Bitfield part = field;
  part.low += done;
  while (part.unit < p->units.count && part.low >= p->units.items[part.unit].width)
    part.low -= p->units.items[part.unit++].width;
  part.width = field.width - done;
  if (part.unit >= p->units.count) {
    machine_fail(p->m, "a register past the end of the register file");
    part.is_zero = true;
  } else if (part.width > p->units.items[part.unit].width - part.low) {
    part.width = p->units.items[part.unit].width - part.low;
  }
  return part;
}

Term processor_read(Processor *p, Bitfield field) {
  Term value = 0;
  for (uint32_t done = 0; done < field.width; done = term_width(p->g, value)) {
    Bitfield part = field.is_zero ? field : part_from(p, field, done);
    Term bits = part.is_zero
                    ? t_zero(p->g, part.width)
                    : t_extract(p->g, unit_value(p, p->state, part.unit), part.low, part.width);
    value = t_concat(p->g, bits, value);
    if (p->g->fault)
      return t_zero(p->g, field.width);
  }
  return value ? value : t_bool(p->g, false);
}

static void write_part(Processor *p, Bitfield part, Term bits) {
  Graph *g = p->g;
  uint32_t above = p->units.items[part.unit].width - part.low - part.width;
  if (above && part.rest != REST_KEPT)
    bits = t_concat(g, part.rest == REST_ONES ? t_ones(g, above) : t_zero(g, above), bits);
  if (term_width(g, bits) < p->units.items[part.unit].width)
    bits = with_bits(g, unit_value(p, p->state, part.unit), part.low, bits);
  if (p->stack_pointer.width && part.unit == p->stack_pointer.unit)
    bits = stack_moved(p, bits);
  else if (p->lodgings.count || p->sightings)
    bits = area_as_sum(p, bits);
  p->state.units[part.unit] = bits;
}

void processor_write(Processor *p, Bitfield field, Term value) {
  value = p->same_value ? p->same_value(p, value) : value;
  for (uint32_t done = 0; !field.is_zero && done < field.width;) {
    Bitfield part = part_from(p, field, done);
    if (!part.is_zero)
      write_part(p, part, t_extract(p->g, value, done, part.width));
    done += part.width;
  }
}

void processor_clobber(Processor *p, Bitfield field) {
  if (!field.is_zero && !field.low && field.width == p->units.items[field.unit].width)
    p->state.units[field.unit] = CLOBBERED;
  else
    processor_write(p, field, machine_choice(p->m, field.width));
}

State state_copy(Processor *p, State *state) {
  return (State){arena_copy(p->g->arena, state->units, p->units.count * sizeof(Term)),
                 frame_copy(&state->frame)};
}

State state_merge(Processor *p, Term condition, State chosen, State other) {
  State merged = {NEW(p->g->arena, Term, p->units.count),
                  frame_merge(p->m, condition, chosen.frame, other.frame)};
  for (uint32_t i = 0; i < p->units.count; i++) {
    Term a = chosen.units[i], b = other.units[i];
    // A virtual register is not read where it was never set.
    if (i >= p->first_virtual && (a == CLOBBERED || b == CLOBBERED))
      a = b = a == CLOBBERED ? b : a;
    // What the caller left in a register that one path has lost is of no use to the other.
    bool is_lost = (a == CLOBBERED && b == AS_ON_ENTRY) || (b == CLOBBERED && a == AS_ON_ENTRY);
    merged.units[i] =
        a == b    ? a
        : is_lost ? CLOBBERED
                  : t_ite(p->g, condition, unit_value(p, chosen, i), unit_value(p, other, i));
  }
  return merged;
}

void processor_demand(Processor *p, Term condition, const char *otherwise) {
  Term broken = t_and(p->g, p->m->path, t_not(p->g, condition));
  if (!term_is_zero(p->g, broken))
    PUSH(p->g->arena, p->faults, {broken, otherwise});
}

// Code that has folded a branch may make the access before the IR has come to it.
void processor_doubt_effects(Processor *p, Term they_match) {
  bool is_late = false, has_volatile = false, has_other = false;
  for (uint32_t i = 0; p->source && i < p->source->blocks.count; i++)
    EACH (instruction, p->source->blocks.items[i].instructions)
      EACH (access, instruction->memory) {
        is_late |= i && (access->is_volatile || access->ordering);
        has_volatile |= access->is_volatile;
        has_other |= !access->is_volatile;
      }
  if (is_late || (has_volatile && has_other))
    machine_doubt(p->m, t_not(p->g, they_match), "which access is the volatile or atomic one");
}

void processor_given(Processor *p, Term condition) {
  p->m->possible = t_and(p->g, p->m->possible, condition);
}

void processor_given_aligned(Processor *p, Term address, uint64_t align) {
  if (align > 1)
    processor_given(p, t_is_zero(p->g, t_zext(p->g, address, (uint32_t)__builtin_ctzll(align))));
}

void processor_step(Processor *p, const Instruction *instruction) {
  Machine *m = p->m;
  Act a = {.p = p, .m = m, .g = p->g, .instruction = instruction, .condition = t_bool(p->g, true)};
  m->instruction = instruction;
  p->departures.count = 0;
  p->written = (Operands){0};
  p->results.items = NULL;
  p->results.count = p->results.capacity = 0;
  a.row = row_find(p->isa, instruction->opcode, &a.match);
  if (!a.row) {
    machine_fail(m, "%s", instruction->opcode);
    return;
  }
  Term path = m->path;
  bool is_own = !starts_with(instruction->opcode, MIR_PREFIX);
  (p->isa->perform && is_own ? p->isa->perform : a.row->meaning)(&a);
  Instruction *shown = arena_copy(m->arena, instruction, sizeof *instruction);
  shown->defs = p->written;
  PUSH(m->arena, m->trace,
       {.instruction = shown,
        .guard = path,
        .results = p->results.items,
        .accesses = m->accesses.count});
}
