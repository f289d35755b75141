// Reads and writes the pieces of a placement.
#include "model/code/piece.h"

#include <inttypes.h>

static uint32_t extended_width(const Piece *piece) {
  return piece->extended ? piece->extended : piece->width;
}

Term spot_address(const Processor *p, const Passage *passage, Spot spot) {
  Term base = spot.medium == ON_STACK ? passage->stack : passage->pointers[spot.pointer];
  return t_add_const(p->g, base, spot.offset);
}

static Bitfield low_bits(Processor *p, Bitfield field, uint32_t width) {
  if (field.width < width)
    machine_fail(p->m, "a value that is wider than its register");
  return (Bitfield){field.unit, field.low, width, REST_KEPT, field.is_zero || field.width < width};
}

static Manner manner_of(const Processor *p, Spot spot) {
  return (Manner){.space = spot.medium == ON_STACK ? p->stack_space : 0};
}

Term spot_read(Processor *p, const Passage *passage, Spot spot, uint32_t width) {
  if (spot.medium == IN_REGISTER)
    return processor_read(p, low_bits(p, spot.field, width));
  Term bytes =
      processor_load(p, spot_address(p, passage, spot), (width + 7) / 8, manner_of(p, spot));
  return t_zext(p->g, bytes, width);
}

void spot_write(Processor *p, const Passage *passage, Spot spot, Term bits) {
  uint32_t width = term_width(p->g, bits);
  if (spot.medium == IN_REGISTER) {
    processor_write(p, low_bits(p, spot.field, width), bits);
    return;
  }
  if (width % 8)
    bits = t_concat(p->g, machine_choice(p->m, 8 - width % 8), bits);
  processor_store(p, t_bool(p->g, true), spot_address(p, passage, spot), bits, manner_of(p, spot));
}

// The bits that a piece of this value has, without any that are arbitrary.
static Value piece_value(Processor *p, const Piece *piece, Value value) {
  Graph *g = p->g;
  if (!piece->width || piece->low + piece->width > value_width(g, value) ||
      extended_width(piece) < piece->width) {
    machine_fail(p->m, "a piece that does not fit its value");
    return value_of(g, t_zero(g, 8));
  }
  Value part = value_cut(g, value, piece->low, piece->width);
  uint32_t width = extended_width(piece);
  if (piece->extension == EXTEND_NONE || width == piece->width)
    return part;
  Element x = value_whole(g, part);
  x.bits = piece->extension == EXTEND_ONES   ? t_concat(g, t_ones(g, width - piece->width), x.bits)
           : piece->extension == EXTEND_SIGN ? t_sext(g, x.bits, width)
                                             : t_zext(g, x.bits, width);
  return value_scalar(g, x);
}

void pieces_write(Processor *p, const Passage *passage, Pieces pieces, const Value *values) {
  EACH (piece, pieces) {
    if (piece->is_contents || p->m->failure)
      continue;
    Term bits = value_whole(p->g, piece_value(p, piece, values[piece->parameter])).bits;
    uint32_t width = term_width(p->g, bits);
    if (piece->spot.medium != IN_REGISTER && width < extended_width(piece))
      bits = t_concat(p->g, machine_choice(p->m, extended_width(piece) - width), bits);
    spot_write(p, passage, piece->spot, bits);
  }
}

void pieces_note_carriers(Processor *p, Pieces pieces, const Value *values) {
  EACH (piece, pieces) {
    if (piece->is_contents || p->m->failure)
      continue;
    Bitfield field = piece->spot.field;
    if (piece->spot.medium == IN_REGISTER && !field.low &&
        field.width < p->units.items[field.unit].width)
      field.width = p->units.items[field.unit].width;
    Term bits = piece->spot.medium == IN_REGISTER
                    ? processor_read(p, field)
                    : value_whole(p->g, piece_value(p, piece, values[piece->parameter])).bits;
    PUSH(p->g->arena, p->m->carriers, {spot_name(p, piece->spot), piece->parameter, bits});
  }
}

Term passage_piece(Run *run, const Passage *passage, const Piece *piece) {
  Term bits = spot_read(run->p, passage, piece->spot, extended_width(piece));
  return piece->extension == EXTEND_NONE ? t_zext(run->p->g, bits, piece->width) : bits;
}

const char *spot_name(const Processor *p, Spot spot) {
  Arena *arena = p->g->arena;
  if (spot.medium == ON_STACK)
    return arena_printf(arena, "stack[%" PRId64 "]", spot.offset);
  if (spot.medium == BEHIND_POINTER)
    return arena_printf(arena, "indirect%u[%" PRId64 "]", spot.pointer, spot.offset);
  const char *unit = p->units.items[spot.field.unit].name;
  return spot.field.low ? arena_printf(arena, "%s from bit %u", unit, spot.field.low) : unit;
}

static void expect_contents(Run *run, const Passage *passage, Spot spot, Value bytes,
                            Output output) {
  Processor *p = run->p;
  uint32_t seen = p->sightings ? p->sightings->count : 0;
  output.expected = bytes;
  for (uint32_t i = 0; i < bytes.count; i++, spot.offset++)
    output.actual = t_concat(p->g, spot_read(p, passage, spot, 8), output.actual);
  // This is a copy, so reading it is no sign of where the IR's object lies.
  if (p->sightings)
    p->sightings->count = seen;
  if (bytes.count)
    PUSH(p->g->arena, run->outputs, output);
}

void passage_expect(Run *run, const Passage *passage, Pieces pieces, const Value *values,
                    const uint32_t *registers, const char *what) {
  Processor *p = run->p;
  EACH (piece, pieces) {
    Value value = values[piece->parameter];
    Output output = {arena_printf(p->g->arena, "%s%s", spot_name(p, piece->spot), what), p->m->path,
                     .reg = NO_REGISTER};
    if (piece->is_contents) {
      expect_contents(run, passage, piece->spot, value, output);
      continue;
    }
    output.expected = piece_value(p, piece, value);
    if (p->m->failure)
      return;
    output.actual = passage_piece(run, passage, piece);
    if (registers)
      output.reg = registers[piece->parameter];
    PUSH(p->g->arena, run->outputs, output);
  }
}

// A routine that gets an argument which is not extended as it expects may do anything with it.
// One that takes a half is there for lack of instructions on halves, so it looks at no NaN box.
Value *passage_arguments(Run *run, const Passage *call) {
  Processor *p = run->p;
  Graph *g = p->g;
  Parameters parameters = call->placement->signature->parameters;
  Value *values = NEW(g->arena, Value, parameters.count);
  for (uint32_t i = 0; i < parameters.count; i++) {
    uint32_t width = type_size(parameters.items[i].type);
    Term bits = t_zero(g, width), malformed = t_bool(g, false);
    EACH (piece, call->placement->arguments) {
      if (piece->parameter != i)
        continue;
      Term found = passage_piece(run, call, piece);
      bits = with_bits(g, bits, piece->low, t_zext(g, found, piece->width));
      Term proper = value_whole(g, piece_value(p, piece, value_of(g, bits))).bits;
      if (piece->extension != EXTEND_ONES || piece->width != 16)
        malformed = t_or(g, malformed, t_ne(g, found, proper));
    }
    if (!term_is_zero(g, malformed))
      bits = t_ite(g, malformed, machine_choice(p->m, width), bits);
    values[i] = value_cast(g, value_of(g, bits), parameters.items[i].type);
  }
  return values;
}
