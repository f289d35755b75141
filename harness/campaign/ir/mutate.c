// The mutator of IR. Each change keeps the types right, and returns whether it found its place.
#include "harness/campaign/ir/vary.h"

#include <glib.h>

// Words of which one can stand for another.
static const char *const families[] = {
    "add sub mul and or xor",
    "shl lshr ashr",
    "udiv sdiv urem srem",
    "zext sext",
    "fadd fsub fmul",
    "sitofp uitofp",
    "fptosi fptoui",
    "smin smax umin umax",
    "sadd uadd ssub usub",
    "smul umul",
    "sshl ushl",
    "fshl fshr",
    "ctlz cttz abs",
    "ctpop bitreverse",
    "minnum maxnum copysign",
    "minimum maximum",
    "floor ceil round rint fabs",
    "eq ne",
    "eq ne ugt uge ult ule sgt sge slt sle",
};

typedef struct {
  uint32_t at;
  Statement *line;
  IrOperand operand;
} Spot;

static bool pick_operand(Composer *c, Spot *spot) {
  spot->at = pick(c->g, c->sketch->lines.count);
  spot->line = &c->sketch->lines.items[spot->at];
  if (!spot->line->operands.count)
    return false;
  spot->operand = PICK_ITEM(c->g, spot->line->operands);
  return !spot->operand.is_fixed;
}

static bool put(Composer *c, Spot spot, const char *text) {
  *spot.line =
      statement_edit(c->g->arena, spot.line, spot.operand.start, spot.operand.length, text);
  return true;
}

static bool change_constant(Composer *c) {
  Spot spot;
  if (!pick_operand(c, &spot) || spot.operand.type.pointer ||
      (*spot.operand.text == '%' && !one_in(c->g, 6)))
    return false;
  bool is_amount = has_word("shl lshr ashr", spot.line->opcode) &&
                   spot.operand.start > spot.line->operands.items->start;
  bool is_lane = g_str_has_suffix(spot.line->opcode, "element") &&
                 !spot.line->text[spot.operand.start + spot.operand.length];
  char kind = is_lane ? 'i' : is_amount ? 's' : "cccccmp"[pick(c->g, 7)];
  Type type = spot.operand.type;
  return put(c, spot, ir_constant(c->g, &c->taste, kind, spot.line, type, type));
}

static bool change_mask(Composer *c) {
  Spot spot;
  if (pick_operand(c, &spot) || !statement_is(spot.line, "shufflevector") ||
      !spot.line->operands.count)
    return false;
  Type type = spot.operand.type;
  return put(c, spot, ir_constant(c->g, &c->taste, 'k', spot.line, type, type));
}

static bool change_operand(Composer *c) {
  Spot spot;
  if (!pick_operand(c, &spot))
    return false;
  put(c, spot, compose_hole(c));
  compose_finish(c, pick(c->g, 2));
  return true;
}

// The operand passes through a new row on its way.
static bool interpose(Composer *c) {
  Spot spot;
  if (!pick_operand(c, &spot) || *spot.operand.text != '%')
    return false;
  Arena *arena = c->g->arena;
  Sketch *sketch = c->sketch;
  const char *mark = sketch_new_name(arena, sketch, "%mark");
  put(c, spot, mark);
  const char *value =
      compose_any(c, spot.operand.type, sketch_place(sketch, spot.at, &spot.operand));
  sketch_replace(arena, sketch, mark, value ?: spot.operand.text);
  const char *hole = NULL;
  EACH (line, sketch->lines)
    EACH (operand, line->operands)
      if (*operand->text == '?' && ir_same_type(operand->type, spot.operand.type))
        hole = hole && !one_in(c->g, 3) ? hole : operand->text;
  if (hole)
    sketch_replace(arena, sketch, hole, spot.operand.text);
  compose_finish(c, 0);
  return value;
}

static bool swap_operands(Composer *c) {
  Spot spot;
  if (!pick_operand(c, &spot))
    return false;
  IrOperand other = PICK_ITEM(c->g, spot.line->operands);
  if (other.start <= spot.operand.start || other.is_fixed || other.from ||
      !ir_same_type(other.type, spot.operand.type))
    return false;
  put(c, (Spot){spot.at, spot.line, other}, spot.operand.text);
  return put(c, spot, other.text);
}

static bool change_word(Composer *c) {
  Arena *arena = c->g->arena;
  Statement *line = &PICK_ITEM(c->g, c->sketch->lines);
  Statement bare = statement_without_flags(arena, line);
  if (statement_is_targeted(line) || has_word("call atomicrmw", line->opcode))
    return false;
  for (const char *at = bare.text; *at;) {
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz");
    const char *word = arena_strndup(arena, at, length), *other = NULL;
    if (statement_is(line, "fcmp") && at == bare.text + strlen("fcmp "))
      other = compose_predicate(c->g, true);
    for (size_t i = 0; i < COUNT_OF(families) && length && !other; i++) {
      Strings family =
          has_word(families[i], word) ? words_between_spaces(arena, families[i]) : (Strings){0};
      other = family.count ? PICK_ITEM(c->g, family) : NULL;
      other = other && !strcmp(other, word) ? NULL : other;
    }
    if (other) {
      bare = statement_edit(arena, &bare, at - bare.text, length, other);
      *line = compose_flags(c, &bare);
      return true;
    }
    at = *at == '%' ? ir_token_end(at) : at + MAX(length, 1);
  }
  return false;
}

static bool change_flags(Composer *c) {
  Statement *line = &PICK_ITEM(c->g, c->sketch->lines), old = *line;
  *line = compose_flags(c, line);
  return strcmp(old.text, line->text) != 0;
}

// A second use keeps many a combine from firing, or should.
static bool add_effect(Composer *c) {
  Sketch *sketch = c->sketch;
  uint32_t at = pick(c->g, sketch->lines.count);
  Statement line = sketch->lines.items[at];
  if (has_word("label phi alloca", line.opcode) || !c->repertoire->has_pointers)
    return false;
  IrOperand used = line.operands.count ? PICK_ITEM(c->g, line.operands) : (IrOperand){.text = ""};
  bool done = false;
  EACH (row, c->rows)
    if (*used.text == '%' && !strcmp((*row)->name, "store") && !one_in(c->g, 4) &&
        (done = compose_row(c, *row, used.type, at))) {
      IrOperand stored = sketch->lines.items[at].operands.items[0];
      sketch_replace(c->g->arena, sketch, stored.text, used.text);
    }
  done = done || compose_any(c, (Type){0}, at);
  compose_finish(c, 0);
  return done;
}

static bool change_extension(Composer *c) {
  Sketch *sketch = c->sketch;
  if (!sketch->arguments.count || starts_with(sketch->head, "amdgpu_"))
    return false;
  Statement *argument = &PICK_ITEM(c->g, sketch->arguments);
  const char *extension = compose_extension(c, argument->type);
  if (*extension)
    argument->text = g_strchomp(
        arena_printf(c->g->arena, "%s %s", ir_type_name(c->g->arena, argument->type), extension));
  return *extension;
}

// The type i32 is also spelled in v4i32, and nowhere else.
static const char *with_width(Arena *arena, const char *text, uint32_t old, uint32_t width) {
  const char *name = arena_printf(arena, "i%u", old);
  g_autoptr(GString) changed = g_string_new("");
  for (const char *at = text, *end; *at; at = end) {
    bool matches = starts_with(at, name) && !g_ascii_isdigit(at[strlen(name)]);
    end = *at == '%' ? ir_token_end(at) : at + (matches ? strlen(name) : 1);
    if (matches)
      g_string_append_printf(changed, "i%u", width);
    else
      g_string_append_len(changed, at, end - at);
  }
  return arena_strdup(arena, changed->str);
}

static bool depends_on_width(const Statement *line, uint32_t bits) {
  EACH (operand, line->operands)
    if (operand->type.bits == bits && (operand->is_fixed || statement_is_targeted(line)))
      return true;
  return has_word("bitcast switch", line->opcode) || strstr(line->text, "atomic") ||
         strstr(line->text, "cmpxchg") || strstr(line->text, "@llvm.mem") ||
         strstr(line->text, "@llvm.masked");
}

static bool change_width(Composer *c) {
  Arena *arena = c->g->arena;
  Sketch *sketch = c->sketch;
  Type type = PICK_ITEM(c->g, sketch->lines).type;
  uint32_t width = ir_integer_random(c->g, &(Taste){.odd = 8}).bits;
  if (type.bits < 2 || type.floating || type.pointer || width < 2 || width == type.bits)
    return false;
  EACH (line, sketch->lines) {
    uint32_t from = line->operands.count ? line->operands.items->type.bits : 0,
             to = line->type.bits;
    uint32_t other = from == type.bits ? to : from;
    bool crosses = other == width || (other < type.bits) != (other < width);
    if (depends_on_width(line, type.bits) ||
        (statement_is(line, "llvm.bswap") && to == type.bits && width % 16) ||
        (has_word("zext sext trunc", line->opcode) && (from == type.bits || to == type.bits) &&
         crosses))
      return false;
  }
  sketch->result = with_width(arena, sketch->result, type.bits, width);
  EACH (argument, sketch->arguments)
    ir_read_type(argument->text = with_width(arena, argument->text, type.bits, width),
                 &argument->type);
  EACH (line, sketch->lines)
    *line = statement_new(arena, line->name, with_width(arena, line->text, type.bits, width));
  return true;
}

static bool simplify(Composer *c) {
  Sketches simpler = sketch_shrinks(c->g->arena, c->sketch);
  if (simpler.count)
    *c->sketch = PICK_ITEM(c->g, simpler);
  return simpler.count;
}

Sketch sketch_mutate(Composer *c, const Sketch *parent) {
  static bool (*const changes[])(Composer *) = {
      change_constant, change_constant, change_constant, change_constant, change_constant,
      change_mask,     change_mask,     change_operand,  change_operand,  interpose,
      interpose,       interpose,       swap_operands,   swap_operands,   change_word,
      change_word,     change_word,     change_word,     change_flags,    add_effect,
      change_width,    change_extension};
  enum { ATTEMPTS = 40, LONG = 16 };
  Sketch sketch = sketch_copy(c->g->arena, parent);
  c->sketch = &sketch;
  c->taste = taste_random(c->g);
  EACH (line, sketch.lines)
    taste_learn(c->g, &c->taste, line);
  if (sketch.lines.count > LONG && one_in(c->g, 2))
    simplify(c);
  uint32_t left = 1 + pick(c->g, 3);
  for (int attempt = 0; attempt < ATTEMPTS && left; attempt++)
    left -= PICK_FROM(c->g, changes)(c);
  sketch_tidy(c->g->arena, &sketch);
  c->sketch = NULL;
  return sketch;
}
