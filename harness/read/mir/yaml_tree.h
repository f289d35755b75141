// One YAML document as a tree that lives in an arena, read with libyaml under the input limits.
#pragma once

#include "model/program/program.h"

typedef struct YamlNode {
  const char *key;    // in a mapping, or NULL
  const char *scalar; // NULL for a mapping or sequence
  uint32_t line;      // from 0
  struct YamlNode *first, *next;
} YamlNode;

// Returns NULL and fills in the message, line and column (both from 0) of `error` on a fault.
const YamlNode *yaml_tree(Arena *arena, const char *text, size_t length, Diagnostic *error);

// These take NULL for a node, and give NULL for what is not there.
const YamlNode *yaml_child(const YamlNode *node, const char *key);
const YamlNode *yaml_first(const YamlNode *node);
const char *yaml_scalar(const YamlNode *node, const char *key);
