#include "harness/campaign/ir/compose.h"

#include "harness/campaign/generate/literal.h"
#include "harness/campaign/ir/pattern.h"

#include <assert.h>
#include <glib.h>

enum { ATTEMPTS = 12, MOST_ARGUMENTS = 14, FLAG_ONE_IN = 7 };

// Only those that leave a result exact.
static const struct {
  const char *flag, *opcodes;
  unsigned since;
} flags[] = {{"nuw", "add sub mul shl", 0},
             {"nsw", "add sub mul shl", 0},
             {"exact", "lshr ashr udiv sdiv", 0},
             {"disjoint", "or", 18},
             {"nneg", "zext", 18},
             {"nneg", "uitofp", 19},
             {"nuw", "trunc", 19},
             {"nsw", "trunc", 19},
             {"samesign", "icmp", 20},
             {"inbounds", "getelementptr", 0}};
static const char float_flags[] = "nnan ninf nsz";

Composer composer_new(Generator *g, const Repertoire *repertoire, const Pipeline *pipeline) {
  Composer c = {g, repertoire};
  EACH (row, repertoire->rows)
    if (!(*row)->only || g_regex_match_simple((*row)->only, pipeline->flags, 0, 0))
      PUSH(g->arena, c.rows, *row);
  return c;
}

bool composer_has(const Composer *c, const Row *row) {
  EACH (own, c->rows)
    if (*own == row)
      return true;
  return false;
}

// Where flags follow: after the opcode, or after `call`.
static uint32_t flags_place(const Statement *s) {
  const char *call = strstr(s->text, "call ");
  return ir_token_end(call ?: s->text) - s->text;
}

Statement statement_without_flags(Arena *arena, const Statement *s) {
  uint32_t start = flags_place(s);
  const char *at = s->text + start;
  for (const char *end; *at == ' '; at = end) {
    end = ir_token_end(at + 1);
    if (!has_word("nuw nsw exact disjoint nneg samesign inbounds nusw nnan ninf nsz arcp "
                  "contract afn reassoc fast",
                  arena_strndup(arena, at + 1, end - at - 1)))
      break;
  }
  return at == s->text + start ? *s : statement_edit(arena, s, start, at - s->text - start, "");
}

static bool takes_float_flags(const Statement *s) {
  if (starts_with(s->opcode, "llvm."))
    return s->type.floating && !statement_is_targeted(s) && !strstr(s->opcode, "masked");
  return has_word("fadd fsub fmul fdiv fneg fcmp", s->opcode) ||
         (statement_is(s, "select") && s->type.floating);
}

Statement compose_flags(Composer *c, const Statement *s) {
  Arena *arena = c->g->arena;
  const char *chosen = "";
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (flags[i].since <= c->repertoire->release && has_word(flags[i].opcodes, s->opcode) &&
        one_in(c->g, FLAG_ONE_IN))
      chosen = arena_printf(arena, "%s %s", chosen, flags[i].flag);
  if (takes_float_flags(s) && one_in(c->g, 4))
    for (const char *at = float_flags; *at; at = ir_token_end(at))
      if (*at != ' ' && one_in(c->g, 2))
        chosen = arena_printf(arena, "%s %.*s", chosen, (int)(ir_token_end(at) - at), at);
  Statement bare = statement_without_flags(arena, s);
  return *chosen ? statement_edit(arena, &bare, flags_place(&bare), 0, chosen) : bare;
}

const char *compose_extension(Composer *c, Type type) {
  static const char *const extensions[] = {"", "", "signext ", "zeroext "};
  bool extends = type.bits && type.bits < 64 && !type.lanes && !type.floating && !type.pointer;
  return extends ? PICK_FROM(c->g, extensions) : "";
}

const char *compose_predicate(Generator *g, bool floating) {
  const char *name = strchr(predicate_random(g, floating), '(') + 1;
  return arena_strndup(g->arena, name, strlen(name) - 1);
}

const char *compose_hole(Composer *c) { return sketch_new_name(c->g->arena, c->sketch, "?hole"); }

static bool is_entry_point(const Sketch *sketch) { return starts_with(sketch->head, "amdgpu_"); }

const char *compose_row(Composer *c, const Row *row, Type type, uint32_t at) {
  Sketch *sketch = c->sketch;
  if (!row_gives(row, type) || (is_entry_point(sketch) && starts_with(row->name, "call")))
    return NULL;
  const char *result;
  Statements lines = pattern_lines(c, row, type, sketch_block(sketch, at), &result);
  if (!lines.count || sketch->lines.count + lines.count >= SKETCH_MOST_LINES)
    return NULL;
  sketch_insert(c->g->arena, sketch, at, lines);
  return result;
}

static Type type_for(Composer *c, const Row *row) {
  Type type = {0};
  if (row->type)
    ir_read_type(row->type, &type);
  for (int attempt = 0; attempt < ATTEMPTS && !(type.bits && row_gives(row, type)); attempt++)
    type = pattern_type(c, row->classes);
  return type;
}

// One that gives the type; an effect if the type has no bits; or any at all if there is no type.
static const Row *row_random(Composer *c, const Type *type) {
  const Row *chosen = NULL;
  uint32_t total = 0;
  EACH (row, c->rows) {
    bool is_effect = (*row)->classes & EFFECT;
    // The weights of comparisons only count among other booleans.
    uint32_t weight = type ? (*row)->weight : 2 + MIN((*row)->weight, 8);
    if ((!type || (type->bits ? !is_effect && row_gives(*row, *type) : is_effect)) &&
        pick(c->g, total += weight) < weight)
      chosen = *row;
  }
  return chosen;
}

const char *compose_any(Composer *c, Type type, uint32_t at) {
  const char *result = NULL;
  for (int attempt = 0; attempt < ATTEMPTS && !result; attempt++) {
    const Row *row = row_random(c, &type);
    result = row ? compose_row(c, row, type.bits ? type : type_for(c, row), at) : NULL;
  }
  return result;
}

// The first use of a hole, which dominates its others.
typedef struct {
  uint32_t line;
  IrOperand operand;
} Hole;
typedef LIST(Hole) Holes;

static Holes holes_of(Arena *arena, const Sketch *sketch) {
  Holes holes = {0};
  Strings names = {0};
  EACH (line, sketch->lines)
    EACH (operand, line->operands)
      if (*operand->text == '?') {
        strings_add(arena, &names, operand->text);
        if (names.count > holes.count)
          PUSH(arena, holes, {line - sketch->lines.items, *operand});
      }
  return holes;
}

// One that nothing uses yet is the first choice.
static const char *known_value(Composer *c, Hole hole, bool must) {
  const Sketch *sketch = c->sketch;
  Arena *arena = c->g->arena;
  Statements known = sketch_known(arena, sketch, sketch_place(sketch, hole.line, &hole.operand));
  Strings fitting = {0}, idle = {0};
  EACH (value, known)
    if (ir_same_type(value->type, hole.operand.type)) {
      if (!ir_find_name(sketch->lines.items[hole.line].text, value->name) || one_in(c->g, 6))
        PUSH(arena, fitting, value->name);
      if (!sketch_uses(sketch, value->name))
        PUSH(arena, idle, value->name);
    }
  if (idle.count && !one_in(c->g, 4))
    return PICK_ITEM(c->g, idle);
  return fitting.count && (must || pick(c->g, 5) < 2) ? PICK_ITEM(c->g, fitting) : NULL;
}

static const char *new_argument(Composer *c, Type type) {
  bool is_entry = is_entry_point(c->sketch);
  bool is_uniform = starts_with(c->sketch->head, "amdgpu_ps") && one_in(c->g, 2);
  const char *attributes =
      arena_printf(c->g->arena, "%s%s%s", is_uniform ? "inreg " : "",
                   one_in(c->g, 4) ? "noundef " : "", is_entry ? "" : compose_extension(c, type));
  return sketch_add_argument(c->g->arena, c->sketch, type, attributes);
}

static const char *leaf_for(Composer *c, Hole hole) {
  const Statement *line = &c->sketch->lines.items[hole.line];
  Type type = hole.operand.type;
  bool is_first = hole.operand.start == line->operands.items->start;
  bool is_shared = !starts_with(hole.operand.text, "?hole"),
       is_full = c->sketch->arguments.count >= MOST_ARGUMENTS;
  bool may_be_constant = !type.pointer && (type.bits > 1 || type.lanes) && !is_shared;
  if (may_be_constant && one_in(c->g, is_first ? 14 : 4))
    return one_in(c->g, 40) ? "poison" : ir_constant(c->g, &c->taste, 'c', line, type, type);
  const char *value = known_value(c, hole, is_full);
  if (!value && !architecture_passes(c->repertoire->architecture, type))
    value = compose_any(c, type, sketch_place(c->sketch, hole.line, &hole.operand));
  return value ?: new_argument(c, type);
}

void compose_finish(Composer *c, uint32_t more) {
  Arena *arena = c->g->arena;
  Sketch *sketch = c->sketch;
  for (Holes holes; (holes = holes_of(arena, sketch)).count;) {
    Hole hole = more ? PICK_ITEM(c->g, holes) : holes.items[0];
    const char *value =
        more ? compose_any(c, hole.operand.type, sketch_place(sketch, hole.line, &hole.operand))
             : leaf_for(c, hole);
    if (value)
      sketch_replace(arena, sketch, hole.operand.text, value);
    more -= more != 0;
  }
  sketch_tidy(arena, sketch);
}

static Sketch empty_function(Composer *c) {
  static const char *const tails[] = {
      "", "", "", "", "", " optsize", " minsize optsize", " \"frame-pointer\"=\"all\""};
  Arena *arena = c->g->arena;
  const char *const *conventions = c->repertoire->architecture->conventions;
  uint32_t count = conventions ? g_strv_length((char **)conventions) : 0;
  Sketch sketch = {count && one_in(c->g, 3) ? conventions[pick(c->g, count)] : "", "void",
                   arena_printf(arena, " nounwind%s", PICK_FROM(c->g, tails))};
  PUSH(arena, sketch.lines, statement_new(arena, "%entry", ""));
  PUSH(arena, sketch.lines, statement_new(arena, NULL, "ret void"));
  return sketch;
}

// Returns or stores a value, perhaps by way of one more row.
static void observe(Composer *c, const char *value, Type type, bool goes_on) {
  Arena *arena = c->g->arena;
  Sketch *sketch = c->sketch;
  for (int attempt = 0; goes_on && attempt < ATTEMPTS; attempt++) {
    Sketch saved = sketch_copy(arena, sketch);
    Type other = one_in(c->g, 2) ? type : pattern_type(c, INTEGERS | FLOATS | SCALARS | VECTORS);
    other.lanes = one_in(c->g, 4) ? other.lanes : type.lanes;
    const char *result = compose_any(c, other, sketch->lines.count - 1);
    Holes holes = result ? holes_of(arena, sketch) : (Holes){0};
    EACH (hole, holes)
      if (hole->line >= saved.lines.count && ir_same_type(hole->operand.type, type)) {
        sketch_replace(arena, sketch, hole->operand.text, value);
        observe(c, result, other, false);
        return;
      }
    *sketch = saved;
  }
  const char *name = ir_type_name(arena, type), *text;
  sketch_remove(sketch, sketch->lines.count - 1);
  if (*sketch->head || (c->repertoire->has_pointers && one_in(c->g, 10))) {
    const char *pointer = ir_type_name(arena, pattern_type(c, POINTERS));
    text = arena_printf(arena, "store %s %s, %s %s", name, value, pointer, compose_hole(c));
    PUSH(arena, sketch->lines, statement_new(arena, NULL, text));
    text = "ret void";
  } else {
    sketch->head = compose_extension(c, type);
    sketch->result = name;
    text = arena_printf(arena, "ret %s %s", name, value);
  }
  PUSH(arena, sketch->lines, statement_new(arena, NULL, text));
}

Sketch compose_program(Composer *c, const Row *row, uint32_t more, Type *main) {
  Sketch sketch = {0};
  c->sketch = &sketch;
  for (int attempt = 0; attempt < ATTEMPTS && c->rows.count; attempt++) {
    c->taste = taste_random(c->g);
    sketch = empty_function(c);
    const Row *first = row ?: row_random(c, NULL);
    assert(first);
    Type type = type_for(c, first);
    const char *value = compose_row(c, first, type, 1);
    if (!value)
      continue;
    bool goes_on = more && one_in(c->g, 2);
    if (*value)
      observe(c, value, type, goes_on);
    if (more > 2 && one_in(c->g, 4))
      compose_any(c, (Type){0}, sketch.lines.count - 1);
    compose_finish(c, more - goes_on);
    if (main)
      *main = type;
    c->sketch = NULL;
    return sketch;
  }
  c->sketch = NULL;
  return (Sketch){0};
}
