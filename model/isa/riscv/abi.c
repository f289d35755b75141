// The calling conventions of the RISC-V ELF psABI. A front end has already taken C's structures
// apart, so each member of an aggregate in IR goes as a scalar would. The psABI is silent on fixed
// vectors without V and on fastcc: those follow LLVM's own definition.
#include "model/isa/riscv/riscv.h"

#include <sys/param.h>

// What goes in one register or stack slot, or for a double on RV32 in two.
typedef struct {
  Piece piece;
  bool is_float;
} Part;
typedef LIST(Part) Parts;

typedef struct {
  Processor *p;
  const Riscv *facts;
  Placement *placement;
  Pieces *pieces;
  bool fast;
  uint32_t integers, floats; // the registers that are used up
  uint64_t stack;
} Assigner;

static Piece piece_of(uint32_t parameter, uint32_t low, uint32_t width) {
  return (Piece){.parameter = parameter, .low = low, .width = width};
}

static uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

// Whether a float stays one, and is not turned into integers. The psABI passes a lone 16-bit float
// like any other, whether or not there are instructions for it.
static bool stays_float(const Riscv *facts, Type type) {
  uint32_t needed = type.bits == 64   ? HAS_D | HAS_D_IN_X
                    : type.bits > 32  ? 0
                    : type.bits == 32 ? HAS_F | HAS_F_IN_X
                    : !type.lanes     ? HAS_F | HAS_F_IN_X
                    : type.brain      ? HAS_BFLOAT
                                      : HAS_HALF | HAS_HALF_IN_X;
  return type.floating && facts->has & needed;
}

static Parts parts_of(const Assigner *s, const Parameter *parameter, uint32_t index) {
  Type type = parameter->type;
  bool is_float = stays_float(s->facts, type);
  uint32_t most = is_float ? type.bits : s->facts->xlen;
  Extension extension = type.lanes || type.floating         ? EXTEND_NONE
                        : parameter->passing & PASS_SIGNEXT ? EXTEND_SIGN
                        : parameter->passing & PASS_ZEROEXT ? EXTEND_ZERO
                                                            : EXTEND_NONE;
  Parts parts = {0};
  for (uint32_t lane = 0; lane < type_elements(type); lane++)
    for (uint32_t low = 0; low < type.bits; low += most) {
      Piece piece = piece_of(index, lane * type.bits + low, MIN(type.bits - low, most));
      if (extension && piece.width < most) {
        piece.extension = extension;
        piece.extended = most;
      }
      PUSH(s->p->m->arena, parts, {piece, is_float});
    }
  return parts;
}

static Spot in_unit(const Assigner *s, uint32_t unit) {
  return (Spot){.medium = IN_REGISTER, .field = unit_field(s->p, unit)};
}

static Spot on_stack(Assigner *s, uint64_t size, uint64_t align) {
  uint64_t offset = round_up(s->stack, align);
  s->stack = offset + size;
  return (Spot){.medium = ON_STACK, .offset = (int64_t)offset};
}

// fastcc goes on to the temporaries, among which was t2 before LLVM 19.
static uint32_t integer_register(const Assigner *s, uint32_t n) {
  uint32_t release = s->p->m->setting->release, uses_t2 = release && release < 19;
  if (n < (s->facts->embedded_abi ? 6 : 8))
    return A0 + n;
  if (!s->fast || s->facts->embedded_abi || n >= 12 + uses_t2)
    return 0;
  return uses_t2 && n == 8 ? T2 : T3 + n - 8 - uses_t2;
}

static uint32_t float_register(const Assigner *s, uint32_t n) {
  if (n < 8)
    return F0 + A0 + n;
  return !s->fast || n >= 20 ? 0 : n < 16 ? F0 + n - 8 : F0 + T3 + n - 16;
}

static Spot next_word(Assigner *s) {
  uint32_t unit = integer_register(s, s->integers), size = s->facts->xlen / 8;
  s->integers += unit != 0;
  return unit ? in_unit(s, unit) : on_stack(s, size, size);
}

static void add(Assigner *s, Piece piece, Spot spot) {
  piece.spot = spot;
  PUSH(s->p->m->arena, *s->pieces, piece);
}

static bool add_in_float_register(Assigner *s, Piece piece) {
  uint32_t unit = float_register(s, s->floats);
  if (!unit)
    return false;
  s->floats++;
  if (piece.width < s->facts->flen) {
    piece.extension = EXTEND_ONES;
    piece.extended = s->facts->flen;
  }
  add(s, piece, in_unit(s, unit));
  return true;
}

// Only a pair that lies wholly on the stack is aligned there.
static void add_pair(Assigner *s, Piece low, Piece high, uint64_t align) {
  if (!integer_register(s, s->integers))
    s->stack = round_up(s->stack, align);
  add(s, low, next_word(s));
  add(s, high, next_word(s));
}

static Spot behind_new_pointer(Assigner *s, uint64_t size, uint64_t align) {
  PUSH(s->p->m->arena, s->placement->pointers,
       {.spot = next_word(s), .size = size, .align = align});
  return (Spot){.medium = BEHIND_POINTER, .pointer = s->placement->pointers.count - 1};
}

static void add_by_reference(Assigner *s, Parts parts) {
  uint32_t size = s->facts->xlen / 8;
  Spot spot = behind_new_pointer(s, (uint64_t)parts.count * size, size);
  EACH (part, parts) {
    add(s, part->piece, spot);
    spot.offset += size;
  }
}

static void add_float(Assigner *s, Piece piece, bool unnamed) {
  if (!unnamed && piece.width <= s->facts->abi_flen && add_in_float_register(s, piece))
    return;
  if (piece.width <= s->facts->xlen) {
    add(s, piece, next_word(s));
    return;
  }
  add_pair(s, piece_of(piece.parameter, piece.low, 32),
           piece_of(piece.parameter, piece.low + 32, 32), 8);
}

// Each part goes alone, in any register that can hold it.
static void add_fast(Assigner *s, Part part) {
  const Riscv *facts = s->facts;
  uint32_t width = part.piece.width, has_16_bits = HAS_HALF | HAS_BFLOAT | HAS_HALF_IN_X;
  uint32_t size = width == 16 && !(facts->has & has_16_bits) ? 4 : width / 8;
  bool in_x = facts->has & HAS_F_IN_X && width <= facts->xlen && integer_register(s, s->integers);
  if (!part.is_float || in_x)
    add(s, part.piece, next_word(s));
  else if (!(facts->has & HAS_F) || !add_in_float_register(s, part.piece))
    add(s, part.piece, on_stack(s, size, size));
}

static void add_argument(Assigner *s, const Parameter *parameter, uint32_t index) {
  uint32_t word = s->facts->xlen / 8;
  bool aligns_pairs = !s->facts->embedded_abi || word == 8;
  if (parameter->passing & PASS_NEST) {
    add(s, piece_of(index, 0, parameter->type.bits), in_unit(s, T2));
    return;
  }
  if (parameter->passing & PASS_BYVAL) {
    add(s, (Piece){index, .is_contents = true},
        behind_new_pointer(s, parameter->size, parameter->align));
    return;
  }
  Parts parts = parts_of(s, parameter, index);
  if (parameter->unnamed && aligns_pairs && parameter->align == UINT64_C(2) * word &&
      type_size(parameter->type) <= 16 * word && type_size(parameter->type) > 8 * word)
    s->integers += s->integers % 2;
  if (s->fast || !parts.count || parts.items[0].is_float) {
    EACH (part, parts)
      s->fast ? add_fast(s, *part) : add_float(s, part->piece, parameter->unnamed);
  } else if (parts.count == 1) {
    add(s, parts.items[0].piece, next_word(s));
  } else if (parts.count == 2) {
    uint64_t align = aligns_pairs && parameter->align ? parameter->align : word;
    add_pair(s, parts.items[0].piece, parts.items[1].piece, align);
  } else {
    add_by_reference(s, parts);
  }
}

// Results that need more than two registers go where a first, hidden argument points.
static void place_results(Assigner *arguments, Parameters results) {
  Assigner s = {arguments->p, arguments->facts, arguments->placement,
                .pieces = &arguments->placement->results};
  uint64_t parts = 0, size = 0;
  for (uint32_t i = 0; i < results.count; i++) {
    parts += parts_of(&s, &results.items[i], i).count;
    size = results.items[i].offset + (type_size(results.items[i].type) + 7) / 8;
  }
  if (parts <= 2) {
    for (uint32_t i = 0; i < results.count; i++)
      add_argument(&s, &results.items[i], i);
    return;
  }
  uint64_t align = results.items[0].align ? results.items[0].align : 1;
  Spot spot = behind_new_pointer(arguments, round_up(size, align), align);
  for (uint32_t i = 0; i < results.count; i++) {
    spot.offset = (int64_t)results.items[i].offset;
    add(&s, piece_of(i, 0, type_size(results.items[i].type)), spot);
  }
}

// A float register is preserved only as wide as the ABI passes floats.
static void list_preserved(Processor *p, Placement *placement) {
  const Riscv *facts = riscv(p);
  for (uint32_t n = 0; n < (facts->embedded_abi ? 2 : 12); n++)
    PUSH(p->m->arena, placement->preserved, unit_field(p, saved_register(n)));
  for (uint32_t n = 0; facts->abi_flen && n < 12; n++)
    PUSH(p->m->arena, placement->preserved,
         {.unit = F0 + saved_register(n), .width = facts->abi_flen, .rest = REST_ONES});
  for (uint32_t unit = 0; unit < 32; unit++)
    if (unit == GP || unit == TP || facts->reserved >> unit & 1)
      PUSH(p->m->arena, placement->ambient, unit_field(p, unit));
}

static void refuse_others(Processor *p, Parameters parameters) {
  EACH (parameter, parameters) {
    if (parameter->type.scalable || (parameter->type.lanes && riscv(p)->has & HAS_VECTORS))
      machine_fail(p->m, "a vector in RISC-V's vector registers");
    bool is_member =
        (parameter > parameters.items && parameter[-1].argument == parameter->argument) ||
        (parameter + 1 < parameters.items + parameters.count &&
         parameter[1].argument == parameter->argument);
    if (parameter->type.lanes &&
        (is_member || (parameter->type.brain && !(riscv(p)->has & HAS_BFLOAT))))
      machine_doubt(p->m, t_bool(p->g, true), "a vector whose place no document gives");
    if (parameter->passing & (PASS_BYREF | PASS_SWIFT_ERROR))
      machine_fail(p->m, "a byref or swifterror argument on RISC-V");
  }
}

void riscv_place(Processor *p, const Signature *signature, bool is_call, Placement *placement) {
  Assigner s = {p, riscv(p), placement, .pieces = &placement->arguments};
  const char *convention = signature->convention ? signature->convention : "ccc";
  s.fast = !strcmp(convention, "fastcc");
  if (!s.fast && strcmp(convention, "ccc") != 0)
    machine_fail(p->m, "the calling convention %s", convention);
  if (!is_call && p->source && function_property(p->source, "interrupt"))
    machine_fail(p->m, "an interrupt handler");
  refuse_others(p, signature->parameters);
  refuse_others(p, signature->results);
  if (p->m->failure)
    return;
  place_results(&s, signature->results);
  for (uint32_t i = 0; i < signature->parameters.count; i++)
    add_argument(&s, &signature->parameters.items[i], i);
  placement->stack_size = s.stack;
  uint32_t left = 0, slot = s.facts->xlen / 8;
  while (!s.fast && integer_register(&s, s.integers + left))
    left++;
  if (!is_call && !s.fast)
    variadic_in_line(p, &placement->variadic, A0 + (left ? s.integers : 0), left,
                     (int64_t)((s.stack + slot - 1) / slot * slot));
  list_preserved(p, placement);
}
