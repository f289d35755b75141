#include "model/state/registers.h"

#include <string.h>

static const Target *owner_of(Machine *m, const char *name, RegisterParts *parts) {
  const Target *target = m->setting->target;
  if (target && target->locate(m, name, parts))
    return target;
  for (const Target *const *any = m->setting->all_targets; !m->setting->triple && *any; any++)
    if ((*any)->locate(m, name, parts))
      return *any;
  return NULL;
}

RegisterParts register_parts(Machine *m, const char *name) {
  RegisterParts parts = {0};
  const Target *owner = owner_of(m, name, &parts);
  if (!owner)
    machine_fail(m, "register %s%s", name, m->setting->target ? "" : " on an unknown target");
  m->file.target = m->file.target ? m->file.target : owner;
  return owner ? parts : (RegisterParts){0};
}

static uint32_t width_of(RegisterParts parts) {
  uint32_t width = 0;
  EACH (part, parts)
    width += part->width;
  return width;
}

uint32_t register_width(Machine *m, const char *name) { return width_of(register_parts(m, name)); }

// The parts that hold the low `width` bits. Empty, after failing, if there are not so many.
static RegisterParts low_parts(Machine *m, const char *name, uint32_t width) {
  RegisterParts all = register_parts(m, name), parts = {0};
  if (all.count && width > width_of(all)) {
    machine_fail(m, "ill-formed: a copy of %u bits with %s, which has %u", width, name,
                 width_of(all));
    return parts;
  }
  for (uint32_t i = 0, left = width; i < all.count && left; i++) {
    RegisterPart part = all.items[i];
    part.width = part.width < left ? part.width : left;
    left -= part.width;
    PUSH(m->arena, parts, part);
  }
  return width ? parts : all;
}

static Term entry_bits(Machine *m, RegisterPart part) {
  if (!part.unit)
    return t_zero(m->g, part.width);
  Term unit = machine_leaf(m, part.unit, part.unit_width);
  return part.width == part.unit_width ? unit : t_extract(m->g, unit, part.low, part.width);
}

// Each byte of an input may be poison, so that each element of a vector may be.
static Term entry_poison(Machine *m, RegisterPart part) {
  uint32_t bytes = (part.width + 7) / 8;
  if (!part.unit || unit_is_reserved(m, part.unit))
    return t_zero(m->g, bytes);
  return t_extract(m->g, poison_mask(m->g, part.unit, (part.unit_width + 7) / 8), part.low / 8,
                   bytes);
}

Value register_part_on_entry(Machine *m, RegisterPart part) {
  Graph *g = m->g;
  Term bits = entry_bits(m, part), mask = entry_poison(m, part);
  if (term_is_zero(g, mask))
    return value_of(g, bits);
  Value bytes = {.count = term_width(g, mask), .at = NEW(m->arena, Element, term_width(g, mask))};
  for (uint32_t i = 0; i < bytes.count; i++) {
    uint32_t left = part.width - 8 * i;
    bytes.at[i] =
        (Element){t_extract(g, bits, 8 * i, left < 8 ? left : 8), t_extract(g, mask, i, 1)};
  }
  return bytes;
}

Input register_input(Machine *m, const char *name, uint32_t width) {
  Input input = {.name = name, .reg = NO_REGISTER};
  RegisterParts parts = low_parts(m, name, width);
  EACH (part, parts) {
    input.bits = t_concat(m->g, entry_bits(m, *part), input.bits);
    input.poison = t_concat(m->g, entry_poison(m, *part), input.poison);
  }
  return input;
}

static const CallMask *c_convention(const Machine *m) {
  return m->file.target ? m->file.target->masks : NULL;
}

bool unit_is_reserved(const Machine *m, const char *unit) {
  const Target *target = m->file.target;
  return target && (has_word(target->reserved, unit) ||
                    (target->platform_reserves && m->setting->triple &&
                     target->platform_reserves(m->setting->triple, unit)));
}

bool unit_is_saved(const Machine *m, const char *unit) {
  return c_convention(m) && bits_kept(c_convention(m), unit, 1);
}

static Value contents(const Machine *m, const RegisterUnit *unit) {
  return unit->guard == m->path ? unit->latest : unit->value;
}

// `old`, with the bits from `low` on taken from `value`.
static Value overlay(Graph *g, Value old, uint32_t low, Value value) {
  uint32_t end = low + value_width(g, value), width = value_width(g, old);
  Value pieces[3] = {[1] = value};
  if (low)
    pieces[0] = value_cut(g, old, 0, low);
  if (end < width)
    pieces[2] = value_cut(g, old, end, width - end);
  return value_join(g, pieces, 3);
}

static void store(Machine *m, RegisterUnit *unit, Term guard, uint32_t low, Value value) {
  Graph *g = m->g;
  unit->latest = overlay(g, unit->guard == guard ? unit->latest : unit->value, low, value);
  unit->value = value_ite(g, guard, unit->latest, unit->value);
  unit->guard = guard;
}

// Under a mask that is not known, the unit is some function of what it was.
static void pass_call(Machine *m, RegisterUnit *unit, const Clobber *call) {
  Graph *g = m->g;
  uint32_t kept = call->mask ? bits_kept(call->mask, unit->name, unit->width) : 0;
  if (kept == unit->width || unit_is_reserved(m, unit->name))
    return;
  if (call->mask) {
    store(m, unit, call->guard, kept, value_of(g, machine_choice(m, unit->width - kept)));
  } else {
    Element old = value_whole(g, unit->value);
    old.bits = term_apply(g, arena_printf(m->arena, "call.leaves.%s", unit->name), false,
                          unit->width, t_concat(g, call->position, old.bits));
    store(m, unit, call->guard, 0, value_scalar(g, old));
    unit->unsure = t_or(g, unit->unsure, call->guard);
  }
  if (!call->position)
    unit->spoiled = t_or(g, unit->spoiled, call->guard);
}

// With `replaces`, the caller overwrites all of it on the current path.
static RegisterUnit *unit_for(Machine *m, RegisterPart part, bool replaces) {
  RegisterFile *file = &m->file;
  RegisterUnit *unit = NULL;
  EACH (known, file->units)
    if (!strcmp(known->name, part.unit))
      unit = known;
  if (!unit) {
    Term no = t_bool(m->g, false);
    RegisterPart whole = {part.unit, part.unit_width, 0, part.unit_width};
    PUSH(m->arena, file->units,
         {part.unit, part.unit_width, register_part_on_entry(m, whole), .spoiled = no,
          .unsure = no});
    unit = &file->units.items[file->units.count - 1];
  }
  for (; unit->calls < file->calls.count; unit->calls++)
    if (!replaces ||
        (file->calls.items[unit->calls].guard != m->path && !term_is_ones(m->g, m->path)))
      pass_call(m, unit, &file->calls.items[unit->calls]);
  return unit;
}

Value register_part(Machine *m, RegisterPart part) {
  if (!part.unit)
    return register_part_on_entry(m, part);
  return value_cut(m->g, contents(m, unit_for(m, part, false)), part.low, part.width);
}

static void note_read(Machine *m, RegisterUnit *unit, bool is_copy) {
  bool takes_result = unit->has_result && is_copy;
  unit->has_result = false;
  unit->is_held |= unit->written_at != m->file.operations;
  machine_doubt(m, unit->unsure, "a register kept across a call whose mask is not known");
  Term spoiled = t_and(m->g, m->path, unit->spoiled);
  if (!term_is_zero(m->g, spoiled) && !takes_result)
    PUSH(m->arena, m->file.spoiled_reads, {spoiled, unit->name});
}

Value register_read(Machine *m, const char *name, uint32_t width, uint32_t reg) {
  RegisterParts parts = low_parts(m, name, width);
  if (!parts.count)
    return value_of(m->g, t_zero(m->g, width ? width : 1));
  Value *pieces = NEW(m->arena, Value, parts.count);
  bool is_input = false;
  for (uint32_t i = 0; i < parts.count; i++) {
    pieces[i] = register_part(m, parts.items[i]);
    if (!parts.items[i].unit)
      continue;
    RegisterUnit *unit = unit_for(m, parts.items[i], false);
    note_read(m, unit, reg != NO_REGISTER);
    is_input |= !unit->is_replaced && unit->guard != m->path;
  }
  if (is_input) {
    Input input = register_input(m, name, width);
    input.reg = reg;
    machine_note_input(m, input);
  }
  return value_join(m->g, pieces, parts.count);
}

// The value, with the bits above it in its unit if a write sets those too.
static Value with_rest(Machine *m, RegisterPart part, Value value) {
  uint32_t width = part.unit_width - part.low - part.width;
  if (!width || part.rest == REST_KEPT)
    return value;
  Value both[] = {value, value_of(m->g, (part.rest == REST_ONES ? t_ones : t_zero)(m->g, width))};
  return value_join(m->g, both, 2);
}

// Returns the contents of each part's unit after the write.
static Value *put(Machine *m, const char *name, Value value, bool sets_rest) {
  Graph *g = m->g;
  RegisterParts parts = register_parts(m, name);
  Value *units = NEW(m->arena, Value, parts.count), both[2] = {value};
  if (width_of(parts) > value_width(g, value))
    both[1] = value_of(g, machine_choice(m, width_of(parts) - value_width(g, value)));
  value = value_join(g, both, 2);
  for (uint32_t i = 0, low = 0; i < parts.count; low += parts.items[i++].width) {
    RegisterPart part = parts.items[i];
    if (!part.unit)
      continue;
    Value written = value_cut(g, value, low, part.width);
    written = sets_rest ? with_rest(m, part, written) : written;
    bool whole = value_width(g, written) == part.unit_width;
    RegisterUnit *unit = unit_for(m, part, whole);
    store(m, unit, m->path, part.low, written);
    unit->is_replaced |= whole && term_is_ones(g, m->path);
    unit->spoiled = t_and(g, unit->spoiled, t_not(g, m->path));
    unit->unsure = t_and(g, unit->unsure, t_not(g, m->path));
    unit->written_at = m->file.operations;
    units[i] = unit->latest;
  }
  return units;
}

void register_write(Machine *m, const char *name, Value value, uint32_t reg) {
  RegisterParts parts = low_parts(m, name, value_width(m->g, value));
  m->file.changes++;
  if (parts.count)
    PUSH(m->arena, m->writes, {name, parts, m->path, value, put(m, name, value, true), reg});
}

void register_receive(Machine *m, const char *name, Value value) {
  if (low_parts(m, name, value_width(m->g, value)).count)
    put(m, name, value, false);
}

void register_spoil(Machine *m, const char *name, bool has_result) {
  RegisterParts parts = register_parts(m, name);
  EACH (part, parts) {
    RegisterUnit *unit = part->unit ? unit_for(m, *part, false) : NULL;
    if (unit) {
      unit->spoiled = t_or(m->g, unit->spoiled, m->path);
      unit->has_result = has_result;
    }
  }
}

void register_clobber(Machine *m, const char *name) {
  m->file.has_clobbers = true;
  RegisterParts parts = {0};
  if (owner_of(m, name, &parts) && parts.items[0].unit && !unit_is_reserved(m, parts.items[0].unit))
    put(m, name, value_of(m->g, machine_choice(m, width_of(parts))), false);
}

void register_retract(Machine *m, const char *name) {
  for (uint32_t i = m->writes.count; i-- > m->file.writes_before_call;) {
    RegisterWrite *write = &m->writes.items[i];
    if (strcmp(write->name, name) != 0)
      continue;
    write->retracted |= write->guard == m->path;
    return;
  }
}

void registers_call(Machine *m, const char *mask, Term position) {
  const CallMask *known = c_convention(m);
  while (mask && known && known->names && !has_word(known->names, mask))
    known++;
  bool is_known = known && known->names && !known->is_rough;
  PUSH(m->arena, m->file.calls, {m->path, position, is_known ? known : NULL});
  m->file.writes_before_call = m->writes.count;
  m->file.changes++;
}
