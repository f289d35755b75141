// Builds the tree from libyaml's events, since its own loader has no limit on depth or size.
#include "harness/read/mir/yaml_tree.h"

#include "harness/read/input_limits.h"

#include <string.h>
#include <yaml.h>

typedef struct {
  Arena *arena;
  const char *text;
  yaml_parser_t parser;
  uint32_t events;
  Diagnostic *error;
} Builder;

static void fail(Builder *builder, yaml_mark_t mark, const char *message) {
  *builder->error = (Diagnostic){.line = mark.line, .column = mark.column, .message = message};
}

// For a character that YAML forbids, libyaml gives only an offset.
static yaml_mark_t problem_mark(const Builder *builder) {
  if (builder->parser.error != YAML_READER_ERROR)
    return builder->parser.problem_mark;
  yaml_mark_t mark = {0};
  for (size_t i = 0; i < builder->parser.problem_offset; i++) {
    mark.line += builder->text[i] == '\n';
    mark.column = builder->text[i] == '\n' ? 0 : mark.column + 1;
  }
  return mark;
}

// Returns the type of the next event, whose place and text go to `node`; none after a fault.
static yaml_event_type_t next_event(Builder *builder, YamlNode *node, uint32_t depth) {
  Arena *arena = builder->arena;
  yaml_event_t event;
  if (builder->error->message)
    return YAML_NO_EVENT;
  if (!yaml_parser_parse(&builder->parser, &event)) {
    fail(builder, problem_mark(builder),
         arena_printf(arena, "malformed YAML: %s", builder->parser.problem));
    return YAML_NO_EVENT;
  }
  yaml_event_type_t type = event.type;
  node->line = event.start_mark.line;
  if (type == YAML_SCALAR_EVENT)
    node->scalar = arena_strdup(arena, (const char *)event.data.scalar.value);
  if (type == YAML_ALIAS_EVENT)
    fail(builder, event.start_mark, "MIR has no YAML aliases");
  if (depth > LIMIT_NESTING)
    fail(builder, event.start_mark,
         arena_printf(arena, "YAML is nested deeper than the limit of %d", LIMIT_NESTING));
  if (++builder->events > LIMIT_FUNCTION_ITEMS)
    fail(builder, event.start_mark,
         arena_printf(arena, "the function is past the limit of %d YAML values",
                      LIMIT_FUNCTION_ITEMS));
  yaml_event_delete(&event);
  return builder->error->message ? YAML_NO_EVENT : type;
}

// NULL at the end of a collection, and after a fault.
static YamlNode *read_node(Builder *builder, uint32_t depth) {
  YamlNode *node = NEW(builder->arena, YamlNode, 1);
  yaml_event_type_t type = next_event(builder, node, depth);
  while (type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT)
    type = next_event(builder, node, depth);
  if (type == YAML_SCALAR_EVENT)
    return node;
  if (type != YAML_MAPPING_START_EVENT && type != YAML_SEQUENCE_START_EVENT)
    return NULL;
  YamlNode **link = &node->first;
  for (YamlNode *child; (child = read_node(builder, depth + 1)); link = &child->next) {
    if (type == YAML_MAPPING_START_EVENT) {
      const char *key = child->scalar;
      child = read_node(builder, depth + 1);
      if (!child)
        break;
      child->key = key;
    }
    *link = child;
  }
  return node;
}

const YamlNode *yaml_tree(Arena *arena, const char *text, size_t length, Diagnostic *error) {
  *error = (Diagnostic){0};
  Builder builder = {.arena = arena, .text = text, .error = error};
  yaml_parser_initialize(&builder.parser);
  yaml_parser_set_encoding(&builder.parser, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text, length);
  const YamlNode *root = read_node(&builder, 0);
  // A fault after the root shows only when the parser looks for the next document.
  YamlNode rest = {0};
  if (next_event(&builder, &rest, 0) == YAML_DOCUMENT_END_EVENT)
    next_event(&builder, &rest, 0);
  yaml_parser_delete(&builder.parser);
  return error->message ? NULL : root ? root : NEW(arena, YamlNode, 1);
}

const YamlNode *yaml_first(const YamlNode *node) { return node ? node->first : NULL; }

const YamlNode *yaml_child(const YamlNode *node, const char *key) {
  for (const YamlNode *child = yaml_first(node); child; child = child->next)
    if (child->key && !strcmp(child->key, key))
      return child;
  return NULL;
}

const char *yaml_scalar(const YamlNode *node, const char *key) {
  const YamlNode *child = yaml_child(node, key);
  return child ? child->scalar : NULL;
}
