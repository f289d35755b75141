// Each step takes something out of a program, so shrinking ends.
#include "harness/campaign/ir/vary.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  const Sketch *original;
  Sketches found;
} Shrinker;

// Arguments that are not used stay, as they move the others, until nothing else can go.
static size_t weight(const Sketch *sketch) {
  size_t size = strlen(sketch->head) + strlen(sketch->tail);
  EACH (argument, sketch->arguments)
    size += strlen(argument->text) + 10;
  EACH (line, sketch->lines)
    size += strlen(line->text) + 1000;
  return size;
}

static void drop_idle_arguments(Sketch *sketch) {
  uint32_t kept = 0;
  EACH (argument, sketch->arguments)
    if (sketch_uses(sketch, argument->name))
      sketch->arguments.items[kept++] = *argument;
  sketch->arguments.count = kept;
}

static void offer(Shrinker *s, Sketch sketch) {
  sketch_tidy(s->arena, &sketch);
  if (sketch.lines.count < s->original->lines.count)
    drop_idle_arguments(&sketch);
  if (weight(&sketch) < weight(s->original))
    PUSH(s->arena, s->found, sketch);
}

static void offer_line(Shrinker *s, uint32_t at, Statement line) {
  Sketch sketch = sketch_copy(s->arena, s->original);
  sketch.lines.items[at] = line;
  offer(s, sketch);
}

// Without the line, and with this or else a new argument in place of its value.
static void offer_without(Shrinker *s, uint32_t at, const char *value) {
  Sketch sketch = sketch_copy(s->arena, s->original);
  Statement line = sketch.lines.items[at];
  sketch_remove(&sketch, at);
  if (line.type.bits)
    sketch_replace(s->arena, &sketch, line.name,
                   value ?: sketch_add_argument(s->arena, &sketch, line.type, ""));
  if (!line.name || !sketch_uses(&sketch, line.name))
    offer(s, sketch);
}

// The first block up to this line, which gives the result.
static void offer_ending(Shrinker *s, uint32_t at) {
  Sketch sketch = sketch_copy(s->arena, s->original);
  Statement line = sketch.lines.items[at];
  sketch.lines.count = at + 1;
  sketch.head = "";
  sketch.result = ir_type_name(s->arena, line.type);
  PUSH(
      s->arena, sketch.lines,
      statement_new(s->arena, NULL, arena_printf(s->arena, "ret %s %s", sketch.result, line.name)));
  offer(s, sketch);
}

// The line alone, on arguments.
static void offer_alone(Shrinker *s, uint32_t at) {
  const Sketch *original = s->original;
  Statement line = original->lines.items[at];
  Sketch sketch = {line.type.bits ? "" : original->head, "void", original->tail,
                   .globals = original->globals, .names = original->names};
  if (!line.type.bits && (line.name || strcmp(original->result, "void") != 0))
    return;
  PUSH(s->arena, sketch.lines, original->lines.items[0]);
  PUSH(s->arena, sketch.lines, line);
  EACH (operand, line.operands)
    if (*operand->text == '%' && operand->type.bits && sketch_uses(&sketch, operand->text))
      sketch_replace(s->arena, &sketch, operand->text,
                     sketch_add_argument(s->arena, &sketch, operand->type, ""));
  sketch.result = line.name ? ir_type_name(s->arena, line.type) : "void";
  PUSH(s->arena, sketch.lines,
       statement_new(s->arena, NULL,
                     arena_printf(s->arena, "ret %s %s", sketch.result, line.name ?: "")));
  offer(s, sketch);
}

// A value that the last block only stores or passes on is returned instead.
static void offer_returned(Shrinker *s, uint32_t at, const IrOperand *operand) {
  Sketch sketch = sketch_copy(s->arena, s->original);
  sketch.lines.count = at;
  sketch.head = "";
  sketch.result = ir_type_name(s->arena, operand->type);
  PUSH(s->arena, sketch.lines,
       statement_new(s->arena, NULL,
                     arena_printf(s->arena, "ret %s %s", sketch.result, operand->text)));
  offer(s, sketch);
}

static void offer_jumps(Shrinker *s, uint32_t at) {
  const char *text = s->original->lines.items[at].text;
  for (const char *label = text; (label = strstr(label, "label %")); label++) {
    int length = ir_token_end(label + strlen("label ")) - label;
    offer_line(s, at,
               statement_new(s->arena, NULL, arena_printf(s->arena, "br %.*s", length, label)));
  }
}

static void offer_bare(Shrinker *s) {
  Sketch sketch = sketch_copy(s->arena, s->original);
  drop_idle_arguments(&sketch);
  offer(s, sketch);
  sketch = sketch_copy(s->arena, s->original);
  sketch.tail = "";
  offer(s, sketch);
  sketch = sketch_copy(s->arena, s->original);
  sketch.head = strchr(sketch.head, '_') ? sketch.head : "";
  offer(s, sketch);
  sketch = sketch_copy(s->arena, s->original);
  EACH (argument, sketch.arguments)
    if (argument->type.bits && !argument->type.pointer)
      argument->text = ir_type_name(s->arena, argument->type);
  offer(s, sketch);
}

static int by_weight(const void *a, const void *b) {
  size_t first = weight(a), second = weight(b);
  return (first > second) - (first < second);
}

Sketches sketch_shrinks(Arena *arena, const Sketch *sketch) {
  Shrinker s = {arena, sketch};
  bool is_first_block = true;
  for (uint32_t at = 1; at < sketch->lines.count; at++) {
    const Statement *line = &sketch->lines.items[at];
    is_first_block &= !statement_is(line, "label");
    if (!sketch_tests(line) || statement_is(line, "unreachable"))
      continue;
    if (has_word("br switch", line->opcode)) {
      offer_jumps(&s, at);
      continue;
    }
    offer_without(&s, at, NULL);
    if (line->type.bits && is_first_block)
      offer_ending(&s, at);
    if (!statement_is(line, "phi"))
      offer_alone(&s, at);
    EACH (operand, line->operands)
      if (at + 2 == sketch->lines.count && statement_has_effect(line) && *operand->text == '%' &&
          operand->type.bits && !operand->type.pointer)
        offer_returned(&s, at, operand);
    EACH (operand, line->operands)
      if (*operand->text == '%' && !operand->from && ir_same_type(operand->type, line->type))
        offer_without(&s, at, operand->text);
    offer_line(&s, at, statement_without_flags(arena, line));
  }
  offer_bare(&s);
  if (s.found.count)
    qsort(s.found.items, s.found.count, sizeof *s.found.items, by_weight);
  return s.found;
}
