// Reads NAME=VALUE settings into a witness.
#include "harness/check/counterexample.h"
#include "model/backend/evaluate.h"
#include "model/state/registers.h"

#include <string.h>

static Term with_field(Graph *g, Term old, uint32_t low, Term value) {
  uint32_t width = term_width(g, old);
  Term placed = t_binary(g, T_SHL, t_zext(g, value, width), t_const(g, width, low));
  return t_or(g, t_and(g, old, t_not(g, t_mask(g, width, low, term_width(g, value)))), placed);
}

// Sets the bits of leaves that `t` is made of to those of `value`, a constant.
static void set_bits(Graph *g, Witness *witness, Term t, uint32_t low, Term value) {
  Node node = term_node(g, t);
  uint32_t width = term_width(g, value);
  if (node.op == T_EXTRACT) {
    set_bits(g, witness, node.arg[0], node.aux + low, value);
  } else if (node.op == T_CONCAT) {
    uint32_t border = term_width(g, node.arg[1]);
    set_bits(g, witness, node.arg[1], 0, t_extract(g, value, 0, border));
    set_bits(g, witness, node.arg[0], 0, t_extract(g, value, border, width - border));
  } else if (node.op == T_APPLY) {
    // A vector register of a wave: the observed lane's share.
    Term old = term_constant(g, evaluate(g->arena, g, t, witness));
    witness_set_point(witness, node.aux, evaluate(g->arena, g, node.arg[0], witness),
                      term_bits(g, with_field(g, old, low, value)));
  } else if (node.op == T_LEAF) {
    Term old = term_constant(g, evaluate(g->arena, g, t, witness));
    witness_set_leaf(witness, node.aux, term_bits(g, with_field(g, old, low, value)));
  }
}

static Input find_input(Subject *subject, const char *name) {
  Graph *g = subject->g;
  const Machine *sides[] = {subject->before, subject->after};
  for (size_t side = 0; side < COUNT_OF(sides); side++)
    EACH (input, sides[side]->inputs) {
      if (!strcmp(input->name, name) && (name[0] != '$' || term_is_const(g, input->bits) ||
                                         subject->after->function->is_assembly))
        return *input;
      if (input->poison && !strcmp(arena_printf(g->arena, "poison(%s)", input->name), name))
        return (Input){.bits = input->poison};
    }
  if (name[0] == '$' && !strchr(name, '[') && !subject->after->function->is_assembly) {
    uint32_t leaves = g->leaves.count;
    Input whole = register_input(subject->before, name, 0);
    subject->before->failure = NULL;
    EACH (input, subject->before->inputs)
      if (!strcmp(input->name, name) && term_width(g, input->bits) > term_width(g, whole.bits))
        return *input;
    // A register that the function never touches is more likely a typing error than meant.
    if (whole.bits && term_op(g, whole.bits) == T_LEAF && term_node(g, whole.bits).aux >= leaves)
      return (Input){0};
    if (whole.bits)
      return whole;
  }
  EACH (leaf, g->leaves)
    if (!strcmp(leaf->name, name))
      return (Input){.bits = leaf->term};
  return (Input){0};
}

static const char *set_point(Graph *g, Witness *witness, Binding setting, const char *bracket) {
  const char *name = arena_strndup(g->arena, setting.name, (size_t)(bracket - setting.name));
  const char *argument = arena_strndup(g->arena, bracket + 1, strlen(bracket) - 2);
  const char *error = "the function reads no such memory or function";
  for (uint32_t i = 0; i < g->functions.count; i++) {
    FreeFunction function = g->functions.items[i];
    Bits at, value;
    if (strcmp(function.name, name) != 0)
      continue;
    if (bits_parse(g->arena, function.argument_width, argument, &at) &&
        bits_parse(g->arena, function.width, setting.value, &value)) {
      witness_set_point(witness, i, at, value);
      error = NULL;
    } else if (error) {
      error = "the argument or the value is not a number that fits";
    }
  }
  return error;
}

static const char *set(Subject *subject, Witness *witness, Binding setting) {
  Graph *g = subject->g;
  Input input = find_input(subject, setting.name);
  const char *bracket = strrchr(setting.name, '[');
  if (!input.bits && bracket && setting.name[strlen(setting.name) - 1] == ']')
    return set_point(g, witness, setting, bracket);
  if (!input.bits)
    return "the function has no such input";
  if (!strcmp(setting.value, "poison")) {
    if (input.poison)
      set_bits(g, witness, input.poison, 0, t_ones(g, term_width(g, input.poison)));
    return input.poison ? NULL : "this input cannot be poison";
  }
  Bits value;
  if (!bits_parse(g->arena, term_width(g, input.bits), setting.value, &value))
    return arena_printf(g->arena, "not a number of %u bits", term_width(g, input.bits));
  set_bits(g, witness, input.bits, 0, term_constant(g, value));
  return NULL;
}

Witness *witness_from_settings(Subject *subject, Bindings settings, const char **error) {
  Arena *arena = subject->g->arena;
  Witness *witness = witness_new(arena, 0);
  EACH (setting, settings) {
    const char *cause = set(subject, witness, *setting);
    if (cause) {
      *error = arena_printf(arena, "cannot set %s to %s: %s", setting->name, setting->value, cause);
      return NULL;
    }
  }
  return witness;
}
