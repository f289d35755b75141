// Where arguments and results go, from the Procedure Call Standard for the Arm Architecture,
// sections 6 and 7.1. Types that it does not know are first cut up as LLVM's legalisation does.
#include "model/isa/thumb/thumb.h"

enum { CORE_REGISTERS = 4, FLOAT_REGISTERS = 16, VECTOR = 128 };

// A value that registers can hold: `count` runs of `width` bits, from bit `low` of the parameter,
// each at the bottom of a lane of `lane` bits.
typedef struct {
  uint32_t parameter, size;
  uint32_t low, width, count, lane;
  bool floating;
  bool doubleword; // it starts at an even register, or a multiple of 8 on the stack
} Part;
typedef LIST(Part) Parts;

typedef struct {
  Processor *p;
  Parameters values;
  Pieces *pieces;
  bool uses_floats, results;
  uint32_t core;
  uint32_t singles; // the set of those that are taken
  uint32_t stack;
} Placer;

static uint32_t next_power_of_two(uint32_t n) {
  return n <= 1 ? 1 : 2U << (31 - __builtin_clz(n - 1));
}
static const ThumbFacts *facts_of(const Placer *s) { return s->p->facts; }

// A wide integer goes in the order of its words in memory.
static void add_scalar(Placer *s, Parts *parts, uint32_t index, uint32_t low) {
  Type type = s->values.items[index].type;
  if (type.floating && type.bits <= 64 && facts_of(s)->has_floats) {
    uint32_t size = MAX(32, type.bits);
    PUSH(s->p->m->arena, *parts, {index, size, low, type.bits, 1, size, true, size == 64});
    return;
  }
  for (uint32_t words = (type.bits + 31) / 32, i = 0; i < words; i++) {
    uint32_t from = 32 * (s->p->big_endian ? words - 1 - i : i);
    PUSH(s->p->m->arena, *parts,
         {index, 32, low + from, MIN(32, type.bits - from), 1, 32, .floating = false});
  }
}

// The width of the lanes in which it fills one register, with wider elements or more of them, or 0.
static uint32_t lane_in_one_register(Type type) {
  uint32_t lanes = next_power_of_two(type.lanes), lane = VECTOR / lanes;
  if (type.lanes == 1 || lane < 8 || type.bits > lane)
    return 0;
  bool widens = type.floating || lanes != type.lanes;
  return !widens ? lane
         : type.bits >= 8 && type.bits == next_power_of_two(type.bits) &&
                 (type.floating || type.bits == lane)
             ? type.bits
             : 0;
}

static void add_vector(Placer *s, Parts *parts, uint32_t index) {
  Type type = s->values.items[index].type;
  bool has_vectors = facts_of(s)->has_vectors;
  uint32_t lane = has_vectors ? lane_in_one_register(type) : 0;
  bool splits = has_vectors && type.lanes == next_power_of_two(type.lanes) &&
                type_size(type) > VECTOR && type.bits <= 64;
  if (type.brain || type.bits > 64 ||
      (type.floating && type.bits == 16 && type.lanes != next_power_of_two(type.lanes)) ||
      (has_vectors && type.bits == 1) ||
      (splits && type.bits != next_power_of_two(MAX(type.bits, 8))))
    machine_fail(s->p->m, "passing a value of type %s", type_name(s->p->m->arena, type));
  uint32_t count = lane ? type.lanes : splits ? VECTOR / type.bits : 1;
  for (uint32_t i = 0; i < type.lanes && !s->p->m->failure; i += count)
    if (lane || splits)
      PUSH(s->p->m->arena, *parts,
           {index, VECTOR, i * type.bits, type.bits, count, lane ? lane : type.bits, true, true});
    else
      add_scalar(s, parts, index, i * type.bits);
}

static Parts parts_of(Placer *s, uint32_t index) {
  Type type = s->values.items[index].type;
  Parts parts = {0};
  if (type.scalable || !type.bits || (type.floating && type.bits != next_power_of_two(type.bits)))
    machine_fail(s->p->m, "passing a value of type %s", type_name(s->p->m->arena, type));
  else if (type.lanes)
    add_vector(s, &parts, index);
  else
    add_scalar(s, &parts, index, 0);
  if (type.floating && type.bits == 128 && !s->results && (s->core % 2 || s->stack % 8))
    machine_doubt(s->p->m, t_bool(s->p->g, true), "an fp128 whose place no document gives");
  const Parameter *value = &s->values.items[index];
  if (index && value[-1].argument == value->argument && value->in_array && !type.lanes &&
      parts.count > 1 && parts.count % 2)
    machine_doubt(s->p->m, t_bool(s->p->g, true), "an array whose place no document gives");
  if (parts.count && !s->results && type_size(type) > 32)
    parts.items[0].doubleword = true;
  return parts;
}

// Registers hold a value as they would load it from memory, `unit` bits at a time. This places
// what the nth such load reads.
static void add_unit(Placer *s, Part part, uint32_t unit, uint32_t n, Spot spot) {
  const Parameter *value = &s->values.items[part.parameter];
  bool big = s->p->big_endian;
  for (uint32_t i = 0; i < part.count; i++) {
    // Where the lane and the unit lie in the part, seen as one integer.
    uint32_t lane = big ? part.size - (i + 1) * part.lane : i * part.lane;
    uint32_t start = big ? part.size - (n + 1) * unit : n * unit;
    uint32_t from = MAX(lane, start), to = MIN(lane + part.width, start + unit);
    if (from >= to)
      continue;
    Piece piece = {part.parameter, part.low + i * part.width + from - lane, to - from,
                   .spot = spot};
    if (!value->type.lanes && value->passing & (PASS_SIGNEXT | PASS_ZEROEXT)) {
      piece.extension = value->passing & PASS_SIGNEXT ? EXTEND_SIGN : EXTEND_ZERO;
      piece.extended = MAX(32, piece.width);
    }
    uint32_t bytes = (MAX(piece.width, piece.extended) + 7) / 8;
    if (spot.medium == IN_REGISTER) {
      piece.spot.field.low += from - start;
      piece.spot.field.width = MAX(piece.width, piece.extended);
    } else {
      piece.spot.offset += big ? (unit - (from - start)) / 8 - bytes : (from - start) / 8;
    }
    PUSH(s->p->m->arena, *s->pieces, piece);
  }
}

static void on_stack(Placer *s, Part part, uint32_t first_word) {
  Type type = s->values.items[part.parameter].type;
  if (type.lanes && (type.lanes != next_power_of_two(type.lanes) ||
                     type.bits != next_power_of_two(MAX(type.bits, 8))))
    machine_doubt(s->p->m, t_bool(s->p->g, true), "a vector whose place no document gives");
  s->stack = part.doubleword && !first_word ? (s->stack + 7) & ~7U : s->stack;
  for (uint32_t n = first_word; n < part.size / 32; n++, s->stack += 4)
    add_unit(s, part, 32, n, (Spot){ON_STACK, .offset = s->stack});
}

static void in_core_registers(Placer *s, Part part) {
  uint32_t n = 0;
  s->core += part.doubleword && s->core % 2;
  for (; n < part.size / 32 && s->core < CORE_REGISTERS; n++)
    add_unit(s, part, 32, n, (Spot){IN_REGISTER, .field = {.unit = THUMB_R0 + s->core++}});
  if (n < part.size / 32)
    on_stack(s, part, n);
}

// All of them go in the lowest run of registers that is free, or else all floats from here on go
// on the stack.
static void in_float_registers(Placer *s, const Part *parts, uint32_t count) {
  uint32_t each = parts[0].size / 32, unit = MIN(parts[0].size, 64), first = 0;
  uint32_t run = count * each > FLOAT_REGISTERS ? 0 : (1U << count * each) - 1;
  while (first + count * each <= FLOAT_REGISTERS && s->singles >> first & run)
    first += each;
  bool fits = first + count * each <= FLOAT_REGISTERS;
  s->singles |= fits ? run << first : ~0U;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t n = 0; n < (fits ? parts[i].size / unit : 1); n++) {
      uint32_t low = 32 * (first + i * each) + n * unit;
      if (fits)
        add_unit(
            s, parts[i], unit, n,
            (Spot){IN_REGISTER, .field = {.unit = THUMB_Q0 + low / VECTOR, .low = low % VECTOR}});
      else
        on_stack(s, parts[i], 0);
    }
}

// How many values from `index` on make up a homogeneous aggregate, or 0.
static uint32_t aggregate_length(Placer *s, uint32_t index) {
  enum { MOST = 4 };
  const Parameter *first = &s->values.items[index];
  uint32_t length = 0, size = type_size(first->type);
  if (s->results || !s->uses_floats || (index && first[-1].argument == first->argument) ||
      (first->type.lanes ? size != VECTOR || !facts_of(s)->has_vectors
                         : !first->type.floating || size < 32 || size > 64))
    return 0;
  for (; index + length < s->values.count && first[length].argument == first->argument; length++) {
    Type type = first[length].type;
    if (type_size(type) != size || !type.lanes != !first->type.lanes ||
        !(type.lanes || type.floating))
      return 0;
  }
  return length <= MOST ? length : 0;
}

static void place_byval(Placer *s, uint32_t index) {
  const Parameter *value = &s->values.items[index];
  if (s->core < CORE_REGISTERS)
    machine_fail(s->p->m, "a byval argument that lies partly in registers");
  s->stack = value->align > 4 ? (s->stack + 7) & ~7U : s->stack;
  PUSH(s->p->m->arena, *s->pieces,
       {index, 0, 32, .spot = {ON_STACK, .offset = s->stack}, .is_contents = true});
  s->stack += (uint32_t)(value->size + 3) & ~3U;
}

static void place_all(Placer *s) {
  for (uint32_t i = 0, length; i < s->values.count && !s->p->m->failure; i += MAX(length, 1)) {
    uint32_t passing = s->values.items[i].passing;
    Parts parts = parts_of(s, i);
    length = aggregate_length(s, i);
    for (uint32_t k = 1; k < length && !s->p->m->failure; k++) {
      Part member = parts_of(s, i + k).items[0];
      PUSH(s->p->m->arena, parts, member);
    }
    if (passing & (PASS_NEST | PASS_SWIFT_SELF | PASS_SWIFT_ASYNC | PASS_SWIFT_ERROR))
      machine_fail(s->p->m, "an argument with a register of its own");
    else if (passing & PASS_BYVAL)
      place_byval(s, i);
    else if (length && !s->p->m->failure)
      in_float_registers(s, parts.items, parts.count);
    else
      EACH (part, parts)
        if (part->floating && s->uses_floats)
          in_float_registers(s, part, 1);
        else
          in_core_registers(s, *part);
  }
}

// Results that do not fit the registers are stored where r0 points.
static void place_results_in_memory(Processor *p, Parameters results, Placement *placement) {
  HiddenPointer room = {{IN_REGISTER, .field = unit_field(p, THUMB_R0)},
                        .align = MIN(8, results.items[0].align)};
  placement->results.count = 0;
  for (uint32_t i = 0; i < results.count; i++) {
    const Parameter *value = &results.items[i];
    uint32_t count = p->big_endian ? type_elements(value->type) : 1;
    uint32_t width = type_size(value->type) / count;
    if (count > 1 && width % 8)
      machine_fail(p->m, "a big-endian vector of i%u in memory", width);
    for (uint32_t k = 0; k < count; k++)
      PUSH(p->m->arena, placement->results,
           {i, k * width, width,
            .spot = {BEHIND_POINTER, .offset = (int64_t)(value->offset + k * width / 8)}});
    room.size = MAX(room.size, value->offset + (type_size(value->type) + 7) / 8);
  }
  PUSH(p->m->arena, placement->pointers, room);
}

void thumb_place(Processor *p, const Signature *signature, bool is_call, Placement *placement) {
  const ThumbFacts *facts = p->facts;
  const char *name = signature->convention;
  bool variant = !strcmp(name, "arm_aapcs_vfpcc") || !strcmp(name, "fastcc"),
       plain = !strcmp(name, "ccc");
  if (!variant && !plain && strcmp(name, "arm_aapcscc") != 0)
    machine_fail(p->m, "the calling convention %s", name);
  bool uses_floats =
      facts->has_floats && !signature->variadic && (variant || (plain && facts->hard_floats));
  Placer results = {p, signature->results, &placement->results, uses_floats, .results = true};
  place_all(&results);
  if (results.stack)
    place_results_in_memory(p, signature->results, placement);
  Placer arguments = {p, signature->parameters, &placement->arguments, uses_floats,
                      .core = results.stack != 0};
  place_all(&arguments);
  placement->stack_size = arguments.stack;
  uint32_t left = arguments.stack ? 0 : CORE_REGISTERS - arguments.core;
  if (!is_call)
    variadic_in_line(p, &placement->variadic, THUMB_R0 + CORE_REGISTERS - left, left,
                     arguments.stack);
  for (uint32_t i = 4; i <= 11; i++)
    PUSH(p->m->arena, placement->preserved, unit_field(p, THUMB_R0 + i));
  for (uint32_t i = 4; i < 8; i++)
    PUSH(p->m->arena, placement->preserved, unit_field(p, THUMB_Q0 + i));
}
