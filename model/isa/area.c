// Finds the area that an address belongs to.
#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/isa/processor.h"
#include "model/term/pieces.h"

#include <math.h>

enum { SEVERAL_ROOTS = INT32_MAX, MAX_SUM_DEPTH = 12 };

uint32_t area_add(Processor *p, Area area) {
  PUSH(p->g->arena, p->areas, area);
  if (area.root < p->roots.count && p->roots.items[area.root] != area.root)
    p->roots.count = area.root;
  return p->areas.count - 1;
}

Term constant_word(Processor *p, const char *name, Term value) {
  name = arena_printf(p->g->arena, "&%s", name);
  EACH (area, p->areas)
    if (area->word && !strcmp(area->name, name))
      return area->word == value ? area->root : 0;
  Term root = machine_input(p->m, name, p->address_width);
  uint32_t size = term_width(p->g, value) / 8;
  processor_given_aligned(p, root, size);
  area_add(p, (Area){name, root, {0, size}, .read_only = true, .word = value});
  return root;
}

static Term root_of_node(const Processor *p, Term t) {
  Node node = term_node(p->g, t);
  if (node.op == T_LEAF) {
    EACH (area, p->areas)
      if (area->root == t)
        return t;
    return t == p->code ? t : 0;
  }
  if (node.op == T_APPLY || node.op == T_EQ || node.op == T_ULT || node.op == T_SLT)
    return 0;
  Term root = 0;
  for (unsigned i = node.op == T_ITE; i < 3 && node.arg[i]; i++) {
    Term other = p->roots.items[node.arg[i]];
    bool differs = node.op == T_ITE ? i == 2 && other != root : root && other && other != root;
    root = differs ? SEVERAL_ROOTS : other ? other : root;
  }
  return root;
}

static Term root_of(Processor *p, Term t) {
  while (p->roots.count <= t)
    PUSH(p->g->arena, p->roots, p->roots.count ? root_of_node(p, p->roots.count) : 0);
  return p->roots.items[t];
}

// An index that was loaded or compared by way of the root stays as it is.
static Term offset_if_root_is(Processor *p, Term root, Term t, uint64_t value) {
  Graph *g = p->g;
  Arena *scratch = arena_new();
  Term place = t_const(g, term_width(g, root), value);
  Terms cone = term_cone(g, scratch, &t, 1), from = {0}, to = {0};
  EACH (part, cone)
    if (*part == root || !root_of(p, *part)) {
      PUSH(scratch, from, *part);
      PUSH(scratch, to, *part == root ? place : *part);
    }
  term_substitute(g, &t, 1, from.items, to.items, from.count);
  arena_free(scratch);
  return t_sub(g, t, place);
}

// Where a call pushes the return address, the stack's root lies that far below an aligned address.
static uint64_t skew_of(const Processor *p, Term root) {
  bool is_pushed = !p->link.width && p->stack_pointer.width;
  return is_pushed && p->areas.count && root == p->areas.items[0].root ? p->address_width / 8 : 0;
}

// Code adds to an aligned address with `or`, and inserts bits into one. The guess is then checked.
static Term offset_by_trial(Processor *p, Term root, Term t, uint64_t align) {
  enum { TRIALS = 16 };
  Graph *g = p->g;
  uint64_t skew = skew_of(p, root);
  Term offset = offset_if_root_is(p, root, t, 0x40000000 - skew);
  Term other = offset_if_root_is(p, root, t, 0x25a50000 - align - skew);
  uint64_t tried = 0;
  if (offset != other &&
      probe(g, t_not(g, t_eq(g, offset, other)), (ProbeLimits){0, TRIALS, INFINITY}, &tried))
    return 0;
  offset = offset == other ? offset : offset_if_root_is(p, root, t, -skew);
  if (offset != other)
    machine_doubt(p->m, t_not(g, t_eq(g, offset, other)),
                  "an address that is no sum on all inputs");
  processor_demand(p, t_eq(g, t, t_add(g, root, offset)),
                   "an address that rests on more alignment than its base has");
  return offset;
}

static Term offset_in_sum(Processor *p, Term root, Term t, unsigned depth) {
  Graph *g = p->g;
  Node node = term_node(g, t);
  if (t == root)
    return t_zero(g, node.width);
  if (!depth || root_of(p, t) != root)
    return 0;
  if (node.op == T_ITE) {
    Term yes = offset_in_sum(p, root, node.arg[1], depth / 2);
    Term no = yes ? offset_in_sum(p, root, node.arg[2], depth / 2) : 0;
    return no ? t_ite(g, node.arg[0], yes, no) : 0;
  }
  for (int side = 0; side < (node.op == T_ADD ? 2 : node.op == T_SUB); side++) {
    Term offset =
        root_of(p, node.arg[!side]) ? 0 : offset_in_sum(p, root, node.arg[side], depth - 1);
    if (offset)
      return t_binary(g, node.op, offset, node.arg[!side]);
  }
  return 0;
}

// Only the low bits may differ from those of a sum.
Term area_as_sum(Processor *p, Term t) {
  enum { MAX_PIECES = 4 };
  Graph *g = p->g;
  Term root = term_op(g, t) == T_CONCAT ? root_of(p, t) : 0, rest = t;
  const Area *stack = NULL;
  EACH (area, p->areas)
    stack = area->root == root && area->is_stack ? area : stack;
  bool has_ones = false;
  for (unsigned i = 0; stack && i < MAX_PIECES && term_op(g, rest) == T_CONCAT; i++) {
    rest = term_node(g, rest).arg[1];
    has_ones |= term_is_const(g, top_piece(g, rest)) && !term_is_zero(g, top_piece(g, rest));
  }
  if (!has_ones || term_width(g, t) != term_width(g, root) ||
      !term_is_const(g, offset_if_root_is(p, root, t, 0)))
    return t;
  Term offset = offset_by_trial(p, root, t, stack->align);
  return offset ? t_add(g, root, offset) : t;
}

Term split_constant(Graph *g, Term offset, int64_t *constant) {
  Node node = term_node(g, offset);
  bool is_sum = node.op == T_ADD && term_is_const(g, node.arg[1]);
  Term known = node.op == T_CONST ? offset : is_sum ? node.arg[1] : t_zero(g, node.width);
  *constant = (int64_t)term_bits(g, t_sext(g, known, 64)).limbs[0];
  return t_sub(g, offset, known);
}

Term area_offset(Processor *p, Term address, uint32_t *area) {
  Term root = root_of(p, address);
  if (!root || root == SEVERAL_ROOTS || term_width(p->g, root) != term_width(p->g, address))
    return 0;
  Term offset = offset_in_sum(p, root, address, MAX_SUM_DEPTH);
  offset = offset ? offset : offset_by_trial(p, root, address, 0);
  if (!offset)
    return 0;
  // Added to a scaled index alone, the constant may have become part of its bits.
  int64_t constant, nearest = INT64_MAX;
  split_constant(p->g, address, &constant);
  if (!constant)
    split_constant(p->g, offset, &constant);
  if (!constant && root == p->code) // as in a choice between two entries of a pool
    constant =
        (int64_t)evaluate(p->g->arena, p->g, t_sext(p->g, offset, 64), witness_new(p->g->arena, 0))
            .limbs[0];
  for (uint32_t i = 0; i < p->areas.count; i++) {
    Extent extent = p->areas.items[i].extent;
    int64_t distance = root != p->code           ? 0
                       : constant < extent.low   ? extent.low - (constant < 0 ? 0 : constant)
                       : constant >= extent.high ? constant - extent.high + 1
                                                 : 0;
    if (p->areas.items[i].root == root && distance < nearest) {
      nearest = distance;
      *area = i;
    }
  }
  return nearest < INT64_MAX ? offset : 0;
}

bool area_place(Processor *p, Term address, uint32_t *area, int64_t *offset) {
  Term found = area_offset(p, address, area);
  return found && term_is_zero(p->g, split_constant(p->g, found, offset));
}

void area_expect_aligned(Processor *p, Term address, uint64_t align, const char *otherwise) {
  Graph *g = p->g;
  uint32_t index;
  int64_t offset;
  if (align < 2)
    return;
  const Area *area = area_place(p, address, &index, &offset) ? &p->areas.items[index] : NULL;
  if (area && area->is_stack && area->align >= align)
    address = t_signed(g, term_width(g, address), offset - (int64_t)skew_of(p, area->root));
  processor_demand(p, t_is_zero(g, t_zext(g, address, (uint32_t)__builtin_ctzll(align))),
                   otherwise);
}

// With a processor, only a choice between areas counts, however deep in a sum it lies.
static bool split(Graph *g, Processor *p, Term t, Term *condition, Term arms[2]) {
  Node node = term_node(g, t);
  if (p && root_of(p, t) != SEVERAL_ROOTS)
    return false;
  if (node.op == T_ITE) {
    *condition = node.arg[0];
    arms[0] = node.arg[1];
    arms[1] = node.arg[2];
    return true;
  }
  for (int side = 0; node.op == T_ADD && side < 2; side++)
    if ((p || term_op(g, node.arg[side]) == T_ITE) &&
        split(g, p, node.arg[side], condition, arms)) {
      arms[0] = t_add(g, arms[0], node.arg[!side]);
      arms[1] = t_add(g, arms[1], node.arg[!side]);
      return true;
    }
  return false;
}

bool split_choice(Graph *g, Term t, Term *condition, Term arms[2]) {
  return split(g, NULL, t, condition, arms);
}

// The constants among the code have one root, and are told apart by their places.
bool area_choice(Processor *p, Term address, Term *condition, Term arms[2]) {
  uint32_t areas[2];
  int64_t offset;
  return split(p->g, p, address, condition, arms) ||
         (p->code && depends_on_code(p, address) && split_choice(p->g, address, condition, arms) &&
          area_place(p, arms[0], &areas[0], &offset) &&
          area_place(p, arms[1], &areas[1], &offset) && areas[0] != areas[1]);
}

bool area_is_obscure(Processor *p, Term address, unsigned depth) {
  Term condition, arms[2];
  uint32_t area;
  if (!root_of(p, address) || area_offset(p, address, &area))
    return false;
  return !depth || !area_choice(p, address, &condition, arms) ||
         area_is_obscure(p, arms[0], depth - 1) || area_is_obscure(p, arms[1], depth - 1);
}

bool depends_on_code(Processor *p, Term t) { return root_of(p, t) == p->code; }
