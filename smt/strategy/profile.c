#include "smt/strategy/profile.h"

#include "model/term/pieces.h"
#include "smt/base/float_format.h"

// A float whose fraction is visibly constant multiplies like a constant.
static bool has_fixed_fraction(const Graph *g, Term t) {
  Term low = bottom_piece(g, t);
  return term_is_const(g, low) &&
         term_width(g, low) + 1 >= float_layout(term_width(g, t)).precision;
}

// A float that was widened has no more significant bits than it had before.
static uint64_t significant_bits(const Graph *g, Term t) {
  Node node = term_node(g, t);
  if (node.op == T_FNEG || node.op == T_FABS)
    return significant_bits(g, node.arg[0]);
  bool widened = node.op == T_FCONVERT && term_width(g, node.arg[0]) < node.width;
  return has_fixed_fraction(g, t)
             ? 0
             : float_layout(widened ? term_width(g, node.arg[0]) : node.width).precision;
}

static uint64_t array_cells(const Graph *g, Node node) {
  Term a = node.arg[0], b = node.arg[1];
  uint64_t precision = float_layout(node.width).precision;
  if (node.op == T_MUL || is_division(node.op)) {
    if (term_is_const(g, b) || (node.op == T_MUL && term_is_const(g, a)))
      return 0;
    uint64_t cells = (uint64_t)unsigned_width(g, a) * unsigned_width(g, b);
    uint64_t triangle = (uint64_t)node.width * node.width / 2;
    return node.op == T_MUL && triangle < cells ? triangle : cells;
  }
  switch (node.op) {
  case T_FMUL:
  case T_FMA: return significant_bits(g, a) * significant_bits(g, b);
  case T_FDIV: return 2 * precision * significant_bits(g, b);
  case T_FSQRT: return precision * precision;
  default: return 0;
  }
}

static uint64_t plain_cells(const Graph *g, Node node) {
  uint64_t width = node.op >= T_FADD ? term_width(g, node.arg[0]) : node.width;
  width = width > node.width ? width : node.width;
  if (node.op == T_MUL || is_division(node.op) || node.op >= T_FADD)
    return width * width;
  bool shifts = node.op == T_SHL || node.op == T_LSHR || node.op == T_ASHR;
  return shifts ? 8 * width : width;
}

bool is_costly(const Graph *g, Node node) {
  return is_division(node.op) || node.op >= T_FADD ||
         (node.op == T_MUL && array_cells(g, node) > 16);
}

Profile profile_of(const Graph *g, Term goal) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Profile profile = {.terms = cone.count};
  EACH (t, cone) {
    Node node = term_node(g, *t);
    profile.sums += node.op == T_ADD || node.op == T_SUB;
    profile.has_floats |= node.op >= T_FNEG;
    profile.has_products |= node.op == T_MUL;
    profile.has_divisions |= is_division(node.op);
    profile.has_estimates |= node.op == T_FNUDGE;
    profile.has_costly |= is_costly(g, node);
    profile.plain_cells += plain_cells(g, node);
    profile.array_cells += array_cells(g, node);
  }
  arena_free(scratch);
  return profile;
}
