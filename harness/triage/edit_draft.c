// Edits in the form that campaigns generate, which supplies the copies that a new type needs.
#include "harness/triage/edit_draft.h"

#include "harness/triage/edits.h"
#include "harness/triage/opcodes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Vocabulary vocabulary;
  Generator g;
  Draft draft;
  bool legalized;
  Strings edits;
} Redraft;

enum { MOST_LINES = 2000 };

static Redraft *redraft_of(Arena *arena, const Program *program) {
  const Function *before = program->item.before;
  const char *triple = program->item.options.triple;
  Redraft *r = NEW(arena, Redraft, 1);
  r->vocabulary =
      (Vocabulary){triple ? platform_find(triple) : NULL, operations_generated(arena), UINT32_MAX};
  r->g = (Generator){arena, &r->vocabulary, 0};
  if (!before || !program_is_mir(program) || !r->vocabulary.platform || before->bank_selected ||
      !program->function)
    return r;
  r->legalized = before->legalized;
  r->draft = draft_import_lines(&r->g, before, MOST_LINES);
  // Whether an odd vector fills a register as it is.
  for (uint32_t i = 0; r->draft.lines.count && i < before->blocks.items[0].instructions.count;
       i++) {
    const Instruction *copy = &before->blocks.items[0].instructions.items[i];
    r->draft.packed |= !strcmp(copy->opcode, "COPY") &&
                       copy->defs.items[0].kind == OPERAND_VIRTUAL &&
                       before->registers.items[copy->defs.items[0].index].type.lanes;
  }
  return r;
}

const Draft *draft_of(Arena *arena, const Program *program) {
  return &redraft_of(arena, program)->draft;
}

static Draft copy_of(const Redraft *r) {
  Arena *arena = r->g.arena;
  Draft copy = r->draft;
  copy.values.items = arena_copy(arena, copy.values.items, copy.values.count * sizeof(Type));
  copy.lines.items = arena_copy(arena, copy.lines.items, copy.lines.count * sizeof(Line));
  EACH (line, copy.lines)
    if (line->uses.count)
      line->uses.items = arena_copy(arena, line->uses.items, line->uses.count * sizeof(Use));
  return copy;
}

static void propose(Redraft *r, const Draft *draft) {
  if (draft->lines.count && draft_size(draft) <= DRAFT_MOST_LINES)
    strings_add(r->g.arena, &r->edits,
                bare_program(r->g.arena, r->legalized, draft_print(&r->g, draft)));
}

// With the constants, and line `at` alone or all lines but it.
static void propose_lines(Redraft *r, uint32_t at, bool alone) {
  Draft edited = copy_of(r);
  edited.lines.count = 0;
  for (uint32_t i = 0; i < r->draft.lines.count; i++)
    if (i == at ? alone : !alone || r->draft.lines.items[i].is_constant)
      edited.lines.items[edited.lines.count++] = r->draft.lines.items[i];
  propose(r, &edited);
}

Strings isolate_instructions(Arena *arena, const Program *program) {
  Redraft *r = redraft_of(arena, program);
  // Moving bits is seldom at fault, and its opcodes are in every program.
  for (int moves = 0; moves < 2; moves++)
    for (uint32_t at = 0; at < r->draft.lines.count; at++) {
      const Line *line = &r->draft.lines.items[at];
      if (draft_tests(&r->draft, line) && only_moves_bits(line->operation->opcode) == moves)
        propose_lines(r, at, true);
    }
  return r->edits;
}

// Line `at` with the nearest lines that it depends on, and the constants.
static void propose_slice(Redraft *r, uint32_t at) {
  Arena *arena = r->g.arena;
  bool *needed = NEW(arena, bool, r->draft.values.count);
  Draft edited = r->draft;
  edited.lines.items = NULL;
  edited.lines.count = edited.lines.capacity = 0;
  for (uint32_t i = at + 1; i--;) {
    const Line *line = &r->draft.lines.items[i];
    bool wanted = i == at;
    EACH (result, line->results)
      wanted |= needed[*result];
    if (!wanted || (!line->is_constant && draft_size(&edited) == DRAFT_MOST_LINES))
      continue;
    draft_insert(&r->g, &edited, 0, *line);
    EACH (use, line->uses)
      needed[use->value] |= !use->literal;
  }
  propose(r, &edited);
}

Strings slice_instructions(Arena *arena, const Program *program) {
  Redraft *r = redraft_of(arena, program);
  for (uint32_t at = 0; at < r->draft.lines.count; at++)
    if (draft_tests(&r->draft, &r->draft.lines.items[at]))
      propose_slice(r, at);
  propose(r, &r->draft);
  return r->edits;
}

static const char *integer_literal(Arena *arena, uint32_t bits, long long value) {
  if (bits < 64)
    value = (long long)((unsigned long long)value & ((1ULL << bits) - 1));
  return arena_printf(arena, "i%u %lld", bits, value);
}

static bool is_integer_constant(const Line *line) {
  return !strcmp(line->operation->opcode, "G_CONSTANT");
}
static long long value_of_constant(const Line *line) {
  return strtoll(strchr(line->uses.items[0].literal, ' '), NULL, 0);
}

static void change_type(Type *type, Type from, Type to) {
  if (from.lanes && type->lanes == from.lanes)
    type->lanes = to.lanes;
  else if (!from.lanes && !type->pointer && type->bits == from.bits)
    type->bits = to.bits;
}

// Changes every number of lanes that `from` has or, if it has none, every width.
static void propose_type(Redraft *r, Type from, Type to) {
  Draft edited = copy_of(r);
  EACH (type, edited.values)
    change_type(type, from, to);
  EACH (line, edited.lines) {
    change_type(&line->main, from, to);
    change_type(&line->memory.type, from, to);
    if (!form_admits(line->operation, line->main) && !line->is_constant)
      return;
    if (is_integer_constant(line))
      line->uses.items[0].literal =
          integer_literal(r->g.arena, line->main.bits, value_of_constant(line));
  }
  propose(r, &edited);
}

static void propose_narrower(Redraft *r, Type type) {
  if (type.lanes)
    propose_type(r, type, with_lanes(type, 0));
  if (type.lanes > 2)
    propose_type(r, type, with_lanes(type, 2));
  // An odd width may also become the next usual one, which ends there.
  bool usual = !(type.bits & (type.bits - 1));
  for (uint32_t bits = 8; !type.pointer && bits <= 128 && bits < (usual ? 1 : 2) * type.bits;
       bits *= 2)
    propose_type(r, scalar_type(type.bits), scalar_type(bits));
}

static void propose_plainer(Redraft *r, uint32_t at) {
  const Line *line = &r->draft.lines.items[at];
  for (uint32_t flag = 1; flag <= line->flags; flag *= 2) {
    Draft edited = copy_of(r);
    edited.lines.items[at].flags &= ~flag;
    if (line->flags & flag)
      propose(r, &edited);
  }
  if (line->memory.is_volatile) {
    Draft edited = copy_of(r);
    edited.lines.items[at].memory.is_volatile = false;
    propose(r, &edited);
  }
  for (long long value = 0;
       is_integer_constant(line) && value < 2 && value != value_of_constant(line); value++) {
    Draft edited = copy_of(r);
    edited.lines.items[at].uses.items[0].literal =
        integer_literal(r->g.arena, line->main.bits, value);
    propose(r, &edited);
  }
}

Strings simplify_instructions(Arena *arena, const Program *program) {
  Redraft *r = redraft_of(arena, program);
  uint32_t count = r->draft.lines.count;
  if (draft_size(&r->draft) > DRAFT_MOST_LINES)
    return r->edits;
  for (uint32_t at = count; at--;)
    propose_lines(r, at, false);
  for (uint32_t at = 0; at < count; at++)
    propose_plainer(r, at);
  EACH (line, r->draft.lines) {
    EACH (result, line->results)
      propose_narrower(r, r->draft.values.items[*result]);
    EACH (use, line->uses)
      if (!use->literal)
        propose_narrower(r, r->draft.values.items[use->value]);
  }
  return r->edits;
}
