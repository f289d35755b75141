#include "harness/campaign/ir/sketch.h"

#include <glib.h>

static Statements copy_of(Arena *arena, Statements list) {
  Statements copy = {0};
  EACH (item, list)
    PUSH(arena, copy, *item);
  return copy;
}

Sketch sketch_copy(Arena *arena, const Sketch *sketch) {
  Sketch copy = *sketch;
  copy.arguments = copy_of(arena, sketch->arguments);
  copy.lines = copy_of(arena, sketch->lines);
  return copy;
}

const char *sketch_new_name(Arena *arena, Sketch *sketch, const char *prefix) {
  return arena_printf(arena, "%s.%u", prefix, sketch->names++);
}

const char *sketch_add_argument(Arena *arena, Sketch *sketch, Type type, const char *attributes) {
  const char *name = sketch_new_name(arena, sketch, "%argument");
  char *text = arena_printf(arena, "%s %s", ir_type_name(arena, type), attributes);
  PUSH(arena, sketch->arguments, {name, g_strchomp(text), "argument", type});
  return name;
}

static void replace_in(Arena *arena, Statement *line, const char *name, const char *text) {
  size_t from = 0;
  for (const char *at; (at = ir_find_name(line->text + from, name));) {
    from = at - line->text + strlen(text);
    *line = statement_edit(arena, line, at - line->text, strlen(name), text);
  }
}

void sketch_replace(Arena *arena, Sketch *sketch, const char *name, const char *text) {
  EACH (line, sketch->lines)
    replace_in(arena, line, name, text);
}

bool sketch_uses(const Sketch *sketch, const char *name) {
  EACH (line, sketch->lines)
    if (ir_find_name(line->text, name))
      return true;
  return false;
}

static void insert_line(Arena *arena, Statements *lines, uint32_t at, Statement line) {
  PUSH(arena, *lines, line);
  memmove(lines->items + at + 1, lines->items + at, (lines->count - 1 - at) * sizeof line);
  lines->items[at] = line;
}

static void remove_line(Statements *lines, uint32_t at) {
  memmove(lines->items + at, lines->items + at + 1, (--lines->count - at) * sizeof *lines->items);
}

void sketch_remove(Sketch *sketch, uint32_t at) { remove_line(&sketch->lines, at); }

const char *sketch_block(const Sketch *sketch, uint32_t at) {
  while (!statement_is(&sketch->lines.items[at], "label"))
    at--;
  return sketch->lines.items[at].name;
}

// The block's old end now lies in the last new block. A stack object goes to the entry.
void sketch_insert(Arena *arena, Sketch *sketch, uint32_t at, Statements lines) {
  const char *first = sketch_block(sketch, at), *last = first;
  EACH (line, lines)
    last = statement_is(line, "label") ? line->name : last;
  EACH (line, sketch->lines)
    if (last != first && statement_is(line, "phi"))
      replace_in(arena, line, first, last);
  EACH (line, lines) {
    insert_line(arena, &sketch->lines, statement_is(line, "alloca") ? 1 : at, *line);
    at++;
  }
}

// The control flow, as the lines at which blocks begin and sets of blocks.
typedef struct {
  uint32_t count;
  uint32_t starts[SKETCH_MOST_LINES + 1];
  uint64_t successors[SKETCH_MOST_LINES];
} Blocks;

static uint64_t only(uint32_t block) { return UINT64_C(1) << block; }

static Blocks blocks_of(const Sketch *sketch) {
  const Statement *lines = sketch->lines.items;
  Blocks blocks = {0};
  for (uint32_t i = 0; i < sketch->lines.count && blocks.count < SKETCH_MOST_LINES; i++)
    if (statement_is(&lines[i], "label"))
      blocks.starts[blocks.count++] = i;
  blocks.starts[blocks.count] = sketch->lines.count;
  for (uint32_t from = 0; from < blocks.count; from++)
    for (uint32_t to = 0; to < blocks.count; to++)
      if (ir_find_name(lines[blocks.starts[from + 1] - 1].text, lines[blocks.starts[to]].name))
        blocks.successors[from] |= only(to);
  return blocks;
}

static uint64_t reached_without(const Blocks *blocks, uint64_t avoided) {
  uint64_t reached = 1 & ~avoided;
  for (uint64_t earlier = 0; reached != earlier;) {
    earlier = reached;
    for (uint32_t block = 0; block < blocks->count; block++)
      if (reached & only(block))
        reached |= blocks->successors[block] & ~avoided;
  }
  return reached;
}

// `blocks->count` if there is none.
static uint32_t block_named(const Sketch *sketch, const Blocks *blocks, const char *name) {
  uint32_t block = 0;
  while (block < blocks->count &&
         strcmp(sketch->lines.items[blocks->starts[block]].name, name) != 0)
    block++;
  return block;
}

uint32_t sketch_place(const Sketch *sketch, uint32_t at, const IrOperand *operand) {
  if (!operand->from)
    return at;
  Blocks blocks = blocks_of(sketch);
  uint32_t block = block_named(sketch, &blocks, operand->from);
  return block < blocks.count ? blocks.starts[block + 1] - 1 : at;
}

Statements sketch_known(Arena *arena, const Sketch *sketch, uint32_t at) {
  Statements known = copy_of(arena, sketch->arguments);
  Blocks blocks = blocks_of(sketch);
  uint32_t own = block_named(sketch, &blocks, sketch_block(sketch, at));
  for (uint32_t block = 0; block < blocks.count && own < blocks.count; block++) {
    if (reached_without(&blocks, only(block)) & only(own))
      continue;
    for (uint32_t i = blocks.starts[block]; i < (block == own ? at : blocks.starts[block + 1]); i++)
      if (sketch->lines.items[i].type.bits)
        PUSH(arena, known, sketch->lines.items[i]);
  }
  return known;
}

static void drop_unreached(Sketch *sketch) {
  Blocks blocks = blocks_of(sketch);
  uint64_t reached = reached_without(&blocks, 0);
  for (uint32_t block = blocks.count; block--;)
    for (uint32_t i = blocks.starts[block + 1];
         !(reached & only(block)) && i-- > blocks.starts[block];)
      sketch_remove(sketch, i);
}

// Keeps what comes from a predecessor. Returns the value if there is only one.
static const char *trim_phi(Arena *arena, const Sketch *sketch, const Blocks *blocks,
                            uint32_t block, Statement *phi) {
  const char *text = arena_printf(arena, "phi %s", ir_type_name(arena, phi->type)), *value = NULL;
  uint32_t count = 0;
  EACH (operand, phi->operands) {
    uint32_t from = block_named(sketch, blocks, operand->from);
    if (from < blocks->count && blocks->successors[from] & only(block))
      text = arena_printf(arena, "%s%s [ %s, %s ]", text, count++ ? "," : "", value = operand->text,
                          operand->from);
  }
  if (count < phi->operands.count)
    *phi = statement_new(arena, phi->name, text);
  return count == 1 ? value : NULL;
}

static void trim_phis(Arena *arena, Sketch *sketch) {
  Blocks blocks = blocks_of(sketch);
  for (uint32_t block = 0; block < blocks.count; block++)
    for (uint32_t i = blocks.starts[block]; i < blocks.starts[block + 1]; i++) {
      Statement *line = &sketch->lines.items[i];
      const char *value =
          statement_is(line, "phi") ? trim_phi(arena, sketch, &blocks, block, line) : NULL;
      if (value)
        sketch_replace(arena, sketch, line->name, value);
    }
}

static bool follows_alone(const Sketch *sketch, uint32_t at) {
  const Statement *label = &sketch->lines.items[at], *jump = label - 1;
  if (!statement_is(label, "label") || !starts_with(jump->text, "br label"))
    return false;
  EACH (line, sketch->lines)
    if (!statement_is(line, "phi") && (line == jump) != !!ir_find_name(line->text, label->name))
      return false;
  return true;
}

void sketch_tidy(Arena *arena, Sketch *sketch) {
  drop_unreached(sketch);
  trim_phis(arena, sketch);
  for (uint32_t count = 0; count != sketch->lines.count;) {
    count = sketch->lines.count;
    for (uint32_t i = count; i--;)
      if (!statement_has_effect(&sketch->lines.items[i]) &&
          !sketch_uses(sketch, sketch->lines.items[i].name))
        sketch_remove(sketch, i);
  }
  for (uint32_t i = 2; i < sketch->lines.count; i++)
    if (follows_alone(sketch, i)) {
      sketch_replace(arena, sketch, sketch->lines.items[i].name, sketch_block(sketch, i - 1));
      sketch_remove(sketch, i--);
      sketch_remove(sketch, i--);
    }
}

bool sketch_is_targeted(const Sketch *sketch) {
  EACH (line, sketch->lines)
    if (statement_is_targeted(line) || strstr(line->text, "addrspace") ||
        strstr(line->text, "x86_") || strstr(line->text, " asm ") ||
        strstr(line->text, "syncscope"))
      return true;
  EACH (argument, sketch->arguments)
    if (strstr(argument->text, "addrspace") || strstr(argument->text, "inreg"))
      return true;
  return strchr(sketch->head, '_') || strstr(sketch->head, "swift") || strstr(sketch->head, "ghc");
}

bool sketch_tests(const Statement *line) {
  return !has_word("label ret", line->opcode) && !starts_with(line->text, "br label");
}
