// Where arguments and results go, from the Procedure Call Standard for the Arm 64-bit Architecture
// (sections 6.1 and 6.8), Apple's "Writing ARM64 code for Apple platforms", Microsoft's "Overview
// of ARM64 ABI conventions", and the Language Reference for LLVM's own conventions.
#include "model/isa/aarch64/parts.h"

#define RANGE(first, last) ((UINT32_C(2) << (last)) - (UINT32_C(1) << (first)))
#define CALLEE_SAVED RANGE(19, 29)

enum { ARGUMENT_REGISTERS = 8, RESULT_ADDRESS = 8, PLATFORM_REGISTER = 18, FRAME_POINTER = 29 };
enum { SWIFT_SELF = 20, SWIFT_ASYNC = 22 };

typedef struct {
  const char *name;
  uint32_t integers, doubles, vectors; // the sets of preserved registers
  bool callee_pops, windows;
  bool starts_at_x20; // and goes on from x28 to x0
} Convention;

static const Convention conventions[] = {
    {"ccc", CALLEE_SAVED, .doubles = RANGE(8, 15)},
    {"fastcc", CALLEE_SAVED, .doubles = RANGE(8, 15)},
    {"coldcc", CALLEE_SAVED, .doubles = RANGE(8, 15)},
    {"swiftcc", CALLEE_SAVED, .doubles = RANGE(8, 15)},
    {"tailcc", CALLEE_SAVED, RANGE(8, 15), .callee_pops = true},
    {"swifttailcc", CALLEE_SAVED & ~(1U << SWIFT_SELF | 1U << SWIFT_ASYNC), RANGE(8, 15),
     .callee_pops = true},
    {"win64cc", CALLEE_SAVED | 1U << PLATFORM_REGISTER, RANGE(8, 15), .windows = true},
    {"preserve_mostcc", CALLEE_SAVED | RANGE(9, 15), .doubles = RANGE(8, 15)},
    {"preserve_allcc", CALLEE_SAVED | RANGE(9, 15), .vectors = RANGE(8, 31)},
    {"preserve_nonecc", RANGE(29, 29), .starts_at_x20 = true},
    {"aarch64_vector_pcs", CALLEE_SAVED, .vectors = RANGE(8, 23)},
};

typedef struct {
  Processor *p;
  Parameters values;
  Pieces *pieces;
  uint32_t next[2]; // the next general register and the next vector register
  uint64_t stack;
  bool results;
  bool apple, windows_variadic, starts_at_x20;
  bool overflowed; // the results do not fit the registers
} Placer;

static uint64_t round_up(uint64_t n, uint64_t align) { return (n + align - 1) / align * align; }

static Spot in_register(uint32_t unit, uint32_t size) {
  return (Spot){IN_REGISTER, .field = {.unit = unit, .width = size}};
}

static Spot on_stack(Placer *s, uint64_t size, uint64_t align) {
  Spot spot = {ON_STACK, .offset = (int64_t)round_up(s->stack, align)};
  s->stack = (uint64_t)spot.offset + size;
  return spot;
}

// A vector lies in a register as LDR would load it, so in big-endian order element 0 is highest.
static void add_vector(Placer *s, uint32_t index, A64Part part, Spot spot) {
  bool dense = !s->p->big_endian && part.lane == part.width;
  for (uint32_t i = 0; i < (dense ? 1 : part.count); i++) {
    Piece piece = {index, part.low + i * part.width, part.width * (dense ? part.count : 1),
                   .spot = spot};
    if (spot.medium == IN_REGISTER) {
      piece.spot.field.low = s->p->big_endian ? part.size - (i + 1) * part.lane : i * part.lane;
      piece.spot.field.width = piece.width;
    } else {
      uint32_t unused = s->p->big_endian ? part.lane / 8 - (part.width + 7) / 8 : 0;
      piece.spot.offset += i * part.lane / 8 + unused;
    }
    PUSH(s->p->m->arena, *s->pieces, piece);
  }
}

// The bits that a scalar takes on the stack, where the smallest types are not promoted.
static uint32_t stored_size(Type type, A64Part part) {
  bool small = !type.lanes && (type.bits == 1 || type.bits == 8 || type.bits == 16);
  return small ? MAX(8, type.bits) : part.size;
}

// A member of an aggregate is no _Bool of C, whose composites are passed as they lie in memory.
static bool is_bool(const Placer *s, uint32_t index) {
  const Parameter *value = &s->values.items[index];
  bool is_member = value->in_array || (index && value[-1].argument == value->argument) ||
                   (index + 1 < s->values.count && value[1].argument == value->argument);
  return value->type.bits == 1 && !value->type.lanes && !is_member;
}

// `room` is the size in bytes of the slot, if the spot is in memory.
static void add_part(Placer *s, uint32_t index, A64Part part, Spot spot, uint64_t room) {
  if (part.vector) {
    add_vector(s, index, part, spot);
    return;
  }
  const Parameter *value = &s->values.items[index];
  Piece piece = {index, part.low, part.width, .spot = spot};
  if (value->passing & (PASS_SIGNEXT | PASS_ZEROEXT) && !value->type.lanes) {
    piece.extension = value->passing & PASS_SIGNEXT ? EXTEND_SIGN : EXTEND_ZERO;
    piece.extended = spot.medium == IN_REGISTER ? part.size : stored_size(value->type, part);
  } else if (is_bool(s, index)) { // a byte that holds 0 or 1
    piece.extension = EXTEND_ZERO;
    piece.extended = 8;
  }
  if (spot.medium != IN_REGISTER && s->p->big_endian)
    piece.spot.offset += (int64_t)room - (MAX(piece.extended, piece.width) + 7) / 8;
  PUSH(s->p->m->arena, *s->pieces, piece);
}

static Spot take_register(Placer *s, A64Part part) {
  uint32_t number = s->next[part.floating]++;
  if (!part.floating && s->starts_at_x20)
    number = number < 9 ? 20 + number : number - 9;
  return in_register((part.floating ? A64_Q0 : A64_X0) + number, part.size);
}

static uint32_t registers_left(Placer *s, bool floating) {
  if (!floating && s->starts_at_x20) {
    if (s->next[0] >= 9 + ARGUMENT_REGISTERS)
      machine_fail(s->p->m, "preserve_nonecc with this many arguments");
    return ARGUMENT_REGISTERS;
  }
  return ARGUMENT_REGISTERS - s->next[floating];
}

static A64Parts parts_of(Placer *s, uint32_t index) {
  A64Parts parts = a64_parts(s->p, s->values.items[index].type);
  EACH (part, parts)
    if (s->windows_variadic && part->floating && !part->vector && part->size <= 64)
      *part = (A64Part){false, false, MAX(32, part->size), part->low, part->width, 1, 64};
  return parts;
}

static void place_value(Placer *s, uint32_t index) {
  const Parameter *value = &s->values.items[index];
  A64Parts parts = parts_of(s, index);
  bool stack_only = s->apple && value->unnamed;
  EACH (part, parts) {
    // A quadword starts at an even register, except on Apple's platforms, and never at the last.
    bool pair = part == parts.items && parts.count > 1 && !part->floating && part->size == 64 &&
                !s->results && !s->starts_at_x20;
    if (pair && !stack_only && s->next[0] % 2 && (!s->apple || s->next[0] == 7))
      s->next[0]++;
    if (!stack_only && registers_left(s, part->floating)) {
      add_part(s, index, *part, take_register(s, *part), 0);
      continue;
    }
    if (stack_only && part->floating && part->size < 64)
      machine_fail(s->p->m, "a variadic argument that is a float narrower than a double");
    s->overflowed = s->results;
    uint64_t size = stored_size(value->type, *part) / 8;
    size = s->apple && !stack_only ? size : MAX(8, size);
    add_part(s, index, *part, on_stack(s, size, pair ? 16 : size), size);
  }
}

// How many values from `index` on make up a homogeneous aggregate or an array of words, or 0.
static uint32_t block_length(Placer *s, uint32_t index) {
  const Parameter *first = &s->values.items[index];
  if (!first->in_array || (index && first[-1].argument == first->argument))
    return 0;
  uint32_t length = 0;
  for (; index + length < s->values.count && first[length].argument == first->argument; length++) {
    Type type = first[length].type;
    if (type.bits != first->type.bits || type.lanes != first->type.lanes ||
        type.floating != first->type.floating || type.brain != first->type.brain)
      return 0;
  }
  A64Parts parts = parts_of(s, index);
  return parts.count && (parts.items[0].floating || parts.items[0].size == 64) ? length : 0;
}

// All of it goes in registers, or all of it on the stack with no gaps.
static void place_block(Placer *s, uint32_t index, uint32_t length) {
  const Parameter *first = &s->values.items[index];
  A64Parts parts = parts_of(s, index);
  bool floating = parts.items[0].floating, stack_only = s->apple && first->unnamed;
  bool fits = !stack_only && length * parts.count <= registers_left(s, floating);
  if (!fits) {
    uint64_t align = MIN(16, first->stack_align ? first->stack_align : first->align);
    s->stack = round_up(s->stack, MAX(align, s->apple && !stack_only ? 1 : 8));
    s->next[floating] = stack_only ? s->next[floating] : ARGUMENT_REGISTERS;
  }
  for (uint32_t i = index; i < index + length; i++)
    EACH (part, parts)
      add_part(s, i, *part, fits ? take_register(s, *part) : on_stack(s, part->size / 8, 1),
               part->size / 8);
}

// Returns false if no attribute gives the argument a place of its own.
static bool place_special(Placer *s, uint32_t index) {
  const Parameter *value = &s->values.items[index];
  Piece piece = {index, 0, 64, .extension = EXTEND_NONE};
  if (value->passing & (PASS_NEST | PASS_SWIFT_ERROR)) {
    machine_fail(s->p->m, "the attribute %s", value->passing & PASS_NEST ? "nest" : "swifterror");
    return true;
  }
  if (value->passing & PASS_BYVAL) {
    piece.is_contents = true;
    piece.spot = on_stack(s, round_up(MAX(value->size, 8), 8), MAX(value->align, 8));
  } else if (value->passing & PASS_SRET && !(value->passing & PASS_INREG && !s->apple)) {
    piece.spot = in_register(RESULT_ADDRESS, 64);
  } else if (value->passing & (PASS_SWIFT_SELF | PASS_SWIFT_ASYNC)) {
    piece.spot = in_register(value->passing & PASS_SWIFT_SELF ? SWIFT_SELF : SWIFT_ASYNC, 64);
  } else {
    return false;
  }
  PUSH(s->p->m->arena, *s->pieces, piece);
  return true;
}

static void place_arguments(Placer *s) {
  for (uint32_t i = 0; i < s->values.count && !s->p->m->failure;) {
    uint32_t length = block_length(s, i);
    if (length)
      place_block(s, i, length);
    else if (!place_special(s, i))
      place_value(s, i);
    i += MAX(length, 1);
  }
}

// Results that do not fit the registers are stored where x8 points.
static void place_results_in_memory(Processor *p, Parameters results, Placement *placement) {
  HiddenPointer room = {in_register(RESULT_ADDRESS, 64), .align = results.items[0].align};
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
  room.size = round_up(room.size, MAX(room.align, 1));
  PUSH(p->m->arena, placement->pointers, room);
}

static void add_registers(Processor *p, Bitfields *list, uint32_t set, uint32_t first,
                          uint32_t width) {
  for (uint32_t i = 0; i < 32; i++)
    if (set >> i & 1)
      PUSH(p->m->arena, *list, {.unit = first + i, .width = width});
}

// AAPCS64, appendix B. Apple puts all unnamed arguments on the stack, and Windows none in vector
// registers.
static void describe_variadic(const Placer *named, bool windows, Variadic *variadic) {
  enum { REGISTERS = 8 };
  static const char *const names[] = {"&saved.general", "&saved.vector"};
  Processor *p = named->p;
  Arena *arena = p->g->arena;
  int64_t stack = (int64_t)round_up(named->stack, 8);
  uint32_t word = p->address_width / 8;
  if (named->apple || windows) {
    uint32_t count = named->apple || named->next[0] > REGISTERS ? 0 : REGISTERS - named->next[0];
    variadic_in_line(p, variadic, A64_X0 + REGISTERS - count, count, stack);
    return;
  }
  variadic->slot = 8;
  PUSH(arena, variadic->fields, {0, word, FROM_STACK_POINTER, stack});
  for (uint32_t kind = 0; kind < 2; kind++) {
    uint32_t each = 8 << kind, first = named->next[kind], area = variadic->areas.count;
    uint32_t size =
        first < REGISTERS && (!kind || a64_facts(p)->has_floats) ? (REGISTERS - first) * each : 0;
    PUSH(arena, variadic->fields, {3 * word + 4 * kind, 4, FROM_ZERO, -(int64_t)size});
    if (!size)
      continue;
    PUSH(arena, variadic->areas, {names[kind], size, each});
    PUSH(arena, variadic->fields, {(1 + kind) * word, word, FROM_SAVE_AREA, size, area});
    for (uint32_t i = first; i < REGISTERS; i++)
      PUSH(arena, variadic->saved,
           {area, (uint64_t)(i - first) * each, unit_field(p, (kind ? A64_Q0 : A64_X0) + i)});
  }
}

void a64_place(Processor *p, const Signature *signature, bool is_call, Placement *placement) {
  const A64Facts *facts = a64_facts(p);
  const Convention *c = conventions;
  while (c < conventions + COUNT_OF(conventions) && strcmp(c->name, signature->convention) != 0)
    c++;
  if (c == conventions + COUNT_OF(conventions)) {
    machine_fail(p->m, "the calling convention %s", signature->convention);
    return;
  }
  bool windows = facts->windows || c->windows;
  Placer arguments = {p,
                      signature->parameters,
                      &placement->arguments,
                      .apple = facts->apple && !c->windows,
                      .windows_variadic = windows && signature->variadic,
                      .starts_at_x20 = c->starts_at_x20 && !signature->variadic};
  place_arguments(&arguments);
  EACH (parameter, signature->parameters)
    if (facts->windows && parameter->passing & PASS_SRET && parameter->passing & PASS_INREG)
      give_back_result_pointer(placement, unit_field(p, A64_X0));
  if (!is_call) {
    describe_variadic(&arguments, windows, &placement->variadic);
    give_plain_frame_pointer(p, signature->parameters, A64_X0 + FRAME_POINTER);
  }
  placement->stack_size = round_up(arguments.stack, c->callee_pops ? 16 : 1);
  placement->callee_pops = c->callee_pops ? placement->stack_size : 0;

  Placer results = {p, signature->results, &placement->results, .results = true};
  for (uint32_t i = 0; i < signature->results.count && !results.overflowed; i++)
    place_value(&results, i);
  if (results.overflowed)
    place_results_in_memory(p, signature->results, placement);

  add_registers(p, &placement->ambient, facts->reserved, A64_X0, 64);
  add_registers(p, &placement->preserved, c->integers & ~facts->reserved, A64_X0, 64);
  add_registers(p, &placement->preserved, c->doubles, A64_Q0, 64);
  add_registers(p, &placement->preserved, c->vectors, A64_Q0, 128);
  PUSH(p->m->arena, placement->ambient, unit_field(p, A64_THREAD_POINTER));
}
