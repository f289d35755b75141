// Each term becomes one variable, set by one call of a primitive with a constant Shape. The C
// compiler does the rest.
#include "model/backend/generate.h"

#include "model/base/embedded.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

extern const EmbeddedFile embedded_primitives[];

enum { MAX_WORD_WIDTH = 128 };

// Stands in for term.h, of which the primitives need only the enums.
static void write_enums(FILE *out) {
  fputs("typedef enum {", out);
  for (CoreOp op = 0; op < T_COUNT; op++)
    fprintf(out, " T_%s,", core_name(op));
  fprintf(out,
          " } CoreOp;\n"
          "enum { ROUND_EVEN = %d, ROUND_AWAY = %d, ROUND_UP = %d, ROUND_DOWN = %d };\n",
          ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN);
}

// Writes the header whose path starts `path`, with the project's headers that it includes in place.
static void write_header(FILE *out, const char *path) {
  static const char include[] = "#include \"", once[] = "#pragma once";
  const EmbeddedFile *file = embedded_primitives;
  while (file->path && strncmp(file->path, path, strlen(file->path)) != 0)
    file++;
  if (!file->path) {
    write_enums(out);
    return;
  }
  for (const char *line = file->text, *end; (end = strchr(line, '\n')); line = end + 1)
    if (!strncmp(line, include, strlen(include)))
      write_header(out, line + strlen(include));
    else if (strncmp(line, once, strlen(once)) != 0)
      fwrite(line, 1, end + 1 - line, out);
}

void generate_prelude(FILE *out) {
  write_header(out, "model/term/primitives_random.h");
  fputs("#define AS_LIMBS(word) ((const uint64_t[]){(uint64_t)(word), (Uint128)(word) >> 64})\n",
        out);
}

static uint32_t word_size(uint32_t width) { return width <= 32 ? 32 : width <= 64 ? 64 : 128; }

const char *generate_word_type(uint32_t width) {
  assert(width <= MAX_WORD_WIDTH);
  return width <= 32 ? "uint32_t" : width <= 64 ? "uint64_t" : "Uint128";
}

// A word is the variable tN, and anything wider the array lN. A word that comes from limbs has
// both.
static void write_limbs_of(FILE *out, const Graph *g, Term t) {
  if (!t)
    fputs("0", out);
  else
    fprintf(out, term_width(g, t) <= MAX_WORD_WIDTH ? "AS_LIMBS(t%u)" : "l%u", t);
}

static void write_shape(FILE *out, const Graph *g, Node node, bool any_nan) {
  fprintf(out, "(Shape){T_%s, %d, %u, %u, %u}", core_name(node.op), any_nan, node.width,
          term_width(g, node.arg[0]), node.aux);
}

static void write_word_operation(FILE *out, const Graph *g, Term t, uint32_t widest, bool any_nan) {
  Node node = term_node(g, t);
  fprintf(out, "  %s t%u = word%u_operation(", generate_word_type(node.width), t,
          word_size(widest));
  write_shape(out, g, node, any_nan);
  for (unsigned i = 0; i < 3; i++)
    fprintf(out, node.arg[i] ? ", t%u" : ", %u", node.arg[i]);
  fputs(");\n", out);
}

// Declares lN and fills it. `slot` is the term's, if it is a leaf.
static void write_in_limbs(FILE *out, const Graph *g, Term t, const LeafSlot *slot) {
  Node node = term_node(g, t);
  fprintf(out, "  uint64_t l%u[%u]", t, limb_count(node.width));
  if (node.op == T_CONST) {
    for (uint32_t i = 0; i < limb_count(node.width); i++)
      fprintf(out, "%s0x%" PRIx64, i ? ", " : " = {", node.limbs[i]);
    fputs("};\n", out);
  } else if (slot) {
    fprintf(out, ";\n  limbs_extract(l%u, %u, row + %u, %u, 0);\n", t, node.width, slot->limb,
            node.width);
  } else if (node.op == T_APPLY) {
    fprintf(out, ";\n  free_function_value(l%u, %u, row[%d], %u, ", t, node.width, SEED_LIMB,
            node.aux);
    write_limbs_of(out, g, node.arg[0]);
    fprintf(out, ", %u);\n", term_width(g, node.arg[0]));
  } else {
    fputs(";\n  limbs_operation(", out);
    write_shape(out, g, node, false);
    fprintf(out, ", l%u", t);
    for (unsigned i = 0; i < 3; i++) {
      fputs(", ", out);
      write_limbs_of(out, g, node.arg[i]);
    }
    fputs(");\n", out);
  }
}

static void write_term(FILE *out, const Graph *g, Term t, const LeafSlot *slot, bool any_nan) {
  Node node = term_node(g, t);
  uint32_t from = term_width(g, node.arg[0]), widest = node.width > from ? node.width : from;
  if (node.op == T_CONST && node.width <= 64) {
    fprintf(out, "  %s t%u = 0x%" PRIx64 ";\n", generate_word_type(node.width), t, node.limbs[0]);
  } else if (slot && node.width <= 64) {
    fprintf(out, "  %s t%u = row[%u] & 0x%" PRIx64 ";\n", generate_word_type(node.width), t,
            slot->limb, UINT64_MAX >> (64 - node.width));
  } else if (from && node.op != T_APPLY && widest <= MAX_WORD_WIDTH) {
    write_word_operation(out, g, t, widest, any_nan);
  } else {
    write_in_limbs(out, g, t, slot);
    if (node.width <= MAX_WORD_WIDTH)
      fprintf(out, "  %s t%u = limbs_word(l%u, %u);\n", generate_word_type(node.width), t, t,
              node.width);
  }
}

// By position in the cone, whether anything reads a term as bits and not just as a float. Making
// each NaN canonical would otherwise be a third of the work in a chain of float operations.
static const bool *find_exact_uses(Arena *arena, const Graph *g, const Layout *layout,
                                   const Term *roots, uint32_t count) {
  bool *exact = NEW(arena, bool, layout->cone.count);
  for (uint32_t i = 0; i < count; i++)
    exact[layout_position(layout, roots[i])] = true;
  EACH (t, layout->cone) {
    Node node = term_node(g, *t);
    for (unsigned k = 0; k < core_operands(node.op); k++)
      exact[layout_position(layout, node.arg[k])] |= k >= float_operands(node.op);
  }
  return exact;
}

void generate_function(FILE *out, const char *name, const Graph *g, const Layout *layout,
                       const Term *roots, uint32_t count) {
  fprintf(out, "PRIMITIVE void %s(const uint64_t *row, uint64_t *results) {\n", name);
  const LeafSlot *slot = layout->slots.items;
  Arena *scratch = arena_new();
  const bool *exact = find_exact_uses(scratch, g, layout, roots, count);
  EACH (t, layout->cone)
    write_term(out, g, *t, term_op(g, *t) == T_LEAF ? slot++ : NULL,
               !exact[t - layout->cone.items]);
  arena_free(scratch);
  for (uint32_t i = 0, limb = 0; i < count; i++) {
    uint32_t width = term_width(g, roots[i]);
    if (width <= 64)
      fprintf(out, "  results[%u] = t%u;\n", limb, roots[i]);
    else if (width <= MAX_WORD_WIDTH)
      fprintf(out, "  limbs_from_word(results + %u, 128, t%u);\n", limb, roots[i]);
    else
      fprintf(out, "  limbs_copy(results + %u, l%u, %u);\n", limb, roots[i], width);
    limb += limb_count(width);
  }
  fputs("}\n", out);
}
