#include "smt/refine/instantiate.h"

#include "model/backend/evaluate.h"

typedef struct {
  uint32_t low;
  Term value;
} Slice;
typedef LIST(Slice) Slices;

// It looks only at terms that existed when it began.
typedef struct {
  Graph *g;
  Guess guess;
  uint32_t known;   // terms
  bool *open;       // by term: it depends on a choice of `before`
  uint32_t *visits; // by term: how many of its bits were matched
  Slices *slices;   // by leaf: the parts of a choice that have a value
  unsigned depth;
  bool has_readings; // of undef arguments, so one NaN may be that of several results
} Matcher;

enum { MAX_DEPTH = 2000 };

static bool is_choice(const Graph *g, Term t) {
  return term_op(g, t) == T_LEAF && g->leaves.items[term_node(g, t).aux].role == ROLE_BEFORE;
}

// The first value for a bit stays.
static void assign(Matcher *m, Term choice, uint32_t low, Term value) {
  Graph *g = m->g;
  Slices *slices = &m->slices[term_node(g, choice).aux];
  uint32_t high = low + term_width(g, value);
  EACH (slice, *slices) {
    uint32_t from = slice->low, to = from + term_width(g, slice->value);
    if (from >= high || to <= low)
      continue;
    if (from > low)
      assign(m, choice, low, t_extract(g, value, 0, from - low));
    if (to < high)
      assign(m, choice, to, t_extract(g, value, to - low, high - to));
    return;
  }
  PUSH(g->arena, *slices, {low, value});
}

static Term value_of_choice(Matcher *m, Term choice, Term rest) {
  assign(m, choice, 0, rest);
  Slices slices = m->slices[term_node(m->g, choice).aux];
  Term value = 0;
  while (term_width(m->g, value) < term_width(m->g, choice) && !m->g->fault)
    EACH (slice, slices)
      if (slice->low == term_width(m->g, value))
        value = t_concat(m->g, slice->value, value);
  return value;
}

// Fixes every choice below `t`, at zero where it has no value yet.
static Term closed(Matcher *m, Term t) {
  Graph *g = m->g;
  if (!m->open[t])
    return t;
  Instance instance = {0};
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (is_choice(g, *below)) {
      PUSH(g->arena, instance.choices, *below);
      PUSH(g->arena, instance.values, value_of_choice(m, *below, t_zero(g, term_width(g, *below))));
    }
  return instance_of(g, instance, t);
}

static void match(Matcher *m, Term t, uint32_t low, Term target);

static bool commutes(CoreOp op) {
  return op == T_AND || op == T_OR || op == T_XOR || op == T_ADD || op == T_MUL || op == T_EQ ||
         op == T_FADD || op == T_FMUL || op == T_FEQ || op == T_FMA;
}

static bool alike(const Graph *g, Term a, Term b) {
  return a == b || (term_op(g, a) == term_op(g, b) && term_op(g, a) != T_LEAF);
}

static bool match_operands(Matcher *m, Node node, Term target) {
  Graph *g = m->g;
  Node other = term_node(g, target);
  bool same = other.op == node.op && other.width == node.width && other.aux == node.aux;
  for (unsigned i = 0; same && i < core_operands(node.op); i++)
    same = term_width(g, node.arg[i]) == term_width(g, other.arg[i]);
  if (!same)
    return false;
  bool swap = commutes(node.op) &&
              (node.arg[0] == other.arg[1] || node.arg[1] == other.arg[0] ||
               (!alike(g, node.arg[0], other.arg[0]) && !alike(g, node.arg[1], other.arg[1]) &&
                (alike(g, node.arg[0], other.arg[1]) || alike(g, node.arg[1], other.arg[0]))));
  for (unsigned i = 0; i < core_operands(node.op); i++)
    match(m, node.arg[i], 0, other.arg[swap && i < 2 ? !i : i]);
  return true;
}

static void match_concat(Matcher *m, Node node, uint32_t low, Term target) {
  Graph *g = m->g;
  uint32_t border = term_width(g, node.arg[1]), width = term_width(g, target), high = low + width;
  if (low < border && m->open[node.arg[1]])
    match(m, node.arg[1], low, t_extract(g, target, 0, (high < border ? high : border) - low));
  uint32_t from = low > border ? low : border;
  if (high > border && m->open[node.arg[0]])
    match(m, node.arg[0], from - border, t_extract(g, target, from - low, high - from));
}

// One operand takes the operation's identity if it can, and the other makes up the rest.
static void match_binary(Matcher *m, Node node, uint32_t low, Term target) {
  Graph *g = m->g;
  uint32_t width = term_width(g, target);
  bool left = m->open[node.arg[0]];
  // A bit that a choice may flip, like the sign of a zero, is first matched as it is.
  unsigned flip = term_op(g, node.arg[1]) == T_AND;
  bool flips = node.op == T_XOR && node.width == 1 && term_op(g, node.arg[flip]) == T_AND &&
               m->open[node.arg[flip]];
  left = flips ? !flip : left;
  Term unknown = node.arg[!left], other = node.arg[left];
  Term identity = node.op == T_AND ? t_ones(g, width) : t_const(g, width, node.op == T_MUL);
  match(m, other, low, flips ? target : identity);
  if (node.op == T_XOR || node.op == T_ADD || node.op == T_SUB) {
    Term known = t_extract(g, closed(m, other), low, width);
    target = node.op == T_XOR   ? t_xor(g, target, known)
             : node.op == T_ADD ? t_sub(g, target, known)
             : left             ? t_add(g, target, known)
                                : t_sub(g, known, target);
  }
  match(m, unknown, low, target);
}

static bool is_bare_choice(const Graph *g, Term t) {
  return is_choice(g, term_op(g, t) == T_EXTRACT ? term_node(g, t).arg[0] : t);
}

// Solving the condition fixes the rest of an arm, so that is left out where either arm will do.
static void match_select(Matcher *m, Node node, uint32_t low, Term target) {
  Graph *g = m->g;
  match(m, node.arg[1], low, target);
  match(m, node.arg[2], low, target);
  if (m->open[node.arg[0]] && !(is_bare_choice(g, node.arg[1]) && is_bare_choice(g, node.arg[2])))
    match(m, node.arg[0], 0,
          t_eq(g, t_extract(g, closed(m, node.arg[1]), low, term_width(g, target)), target));
}

static void invert(Matcher *m, Node node, uint32_t low, Term target) {
  Graph *g = m->g;
  switch (node.op) {
  case T_NOT: match(m, node.arg[0], low, t_not(g, target)); break;
  case T_SEXT:
    if (low < term_width(g, node.arg[0]))
      match(m, node.arg[0], low, t_zext(g, target, 1));
    break;
  case T_ITE: match_select(m, node, low, target); break;
  case T_AND:
  case T_OR:
  case T_XOR:
  case T_ADD:
  case T_SUB:
  case T_MUL:
  case T_SHL:
  case T_LSHR:
  case T_ASHR: match_binary(m, node, low, target); break;
  case T_EQ: {
    bool left = m->open[node.arg[0]];
    Term other = closed(m, node.arg[left]);
    match(m, node.arg[!left], 0, t_ite(g, target, other, t_not(g, other)));
    break;
  }
  default:
    if (!low)
      match_operands(m, node, target);
  }
}

// Tries to make the bits of `t` from `low` up equal to `target`.
static void match(Matcher *m, Term t, uint32_t low, Term target) {
  Graph *g = m->g;
  if (t >= m->known || !m->open[t] || m->depth > MAX_DEPTH || g->fault)
    return;
  Node node = term_node(g, t);
  // Each part of a term gets about two turns, which keeps shared terms cheap.
  if (m->visits[t] >= 2 * node.width)
    return;
  m->visits[t] += term_width(g, target);
  m->depth++;
  if (node.op == T_LEAF) {
    assign(m, t, low, target);
  } else if (node.op == T_EXTRACT) {
    Node other = term_node(g, target);
    if (m->guess == GUESS_INVERTING || low || other.op != T_EXTRACT ||
        !match_operands(m, node, target))
      match(m, node.arg[0], node.aux + low, target);
  } else if (node.op == T_CONCAT) {
    match_concat(m, node, low, target);
  } else if (node.op == T_FNAN) {
    bool in_parallel = m->has_readings && term_op(g, target) == T_FNAN;
    match(m, node.arg[1], low, in_parallel ? term_node(g, target).arg[1] : target);
    match(m, node.arg[0], low, term_op(g, target) == T_FNAN ? term_node(g, target).arg[0] : target);
  } else if (m->guess == GUESS_INVERTING || low || !match_operands(m, node, target)) {
    invert(m, node, low, target);
  }
  m->depth--;
}

static bool is_matchable(const Matcher *m, const Obligation *o) {
  return !o->is_rule && !o->is_implied && !m->open[o->actual.bits] && m->open[o->expected.bits];
}

// Machine code may give one value of `before` in several places, such as each of its returns.
static Term actual_anywhere(const Matcher *m, const Query *q, const Obligation *first) {
  enum { REACH = 256 };
  Term actual = first->actual.bits;
  const Obligation *end = q->obligations.items + q->obligations.count;
  for (const Obligation *o = first + 1; o < end && o < first + REACH; o++)
    if (o->expected.bits == first->expected.bits && o->guard != first->guard &&
        is_matchable(m, o) && !m->open[o->guard])
      actual = t_ite(m->g, o->guard, o->actual.bits, actual);
  return actual;
}

static void match_outputs(Matcher *m, const Query *q) {
  EACH (o, q->obligations)
    if (is_matchable(m, o))
      match(m, o->expected.bits, 0, actual_anywhere(m, q, o));
}

static void match_hints(Matcher *m, const Query *q) {
  for (Term t = 0; t < m->known; t++)
    m->visits[t] = 0;
  EACH (hint, q->hints)
    match(m, hint->before, 0, hint->after);
}

typedef struct {
  Term choice, mask;
  const char *place; // the name of the choice, without its side and number
} Reading;

static const char *place_of(const Graph *g, const char *choice) {
  return arena_strndup(g->arena, strchr(choice, '.'), strrchr(choice, '.') - strchr(choice, '.'));
}

// A choice of one side and the mask of undef bits that is applied to it, or zeros.
static Reading masked_choice(const Graph *g, Term t, Role role) {
  Node node = term_node(g, t);
  for (int i = 0; node.op == T_AND && i < 2; i++) {
    Node choice = term_node(g, node.arg[i]), mask = term_node(g, node.arg[!i]);
    mask = mask.op == T_EXTRACT ? term_node(g, mask.arg[0]) : mask;
    if (choice.op == T_LEAF && g->leaves.items[choice.aux].role == role && mask.op == T_LEAF &&
        starts_with(g->leaves.items[mask.aux].name, "undef("))
      return (Reading){node.arg[i], node.arg[!i], place_of(g, g->leaves.items[choice.aux].name)};
  }
  return (Reading){0};
}

// The readings of an undef argument correspond by the register that they are for, or else in order.
static void match_readings(Matcher *m) {
  Graph *g = m->g;
  LIST(Reading) own = {0}, others = {0};
  for (Term t = 1; t < m->known; t++)
    if (masked_choice(g, t, ROLE_BEFORE).choice)
      PUSH(g->arena, own, masked_choice(g, t, ROLE_BEFORE));
    else if (masked_choice(g, t, ROLE_AFTER).choice)
      PUSH(g->arena, others, masked_choice(g, t, ROLE_AFTER));
  m->has_readings = own.count;
  for (int by_name = 1; by_name >= 0; by_name--)
    EACH (reading, own)
      for (Reading *other = others.items; reading->mask && other < others.items + others.count;
           other++)
        if (other->mask == reading->mask && (!by_name || !strcmp(other->place, reading->place))) {
          assign(m, reading->choice, 0, other->choice);
          other->mask = reading->mask = 0;
        }
}

// `after` often has one undefined value where `before` has a fresh one at each use.
static Term fallback(const Matcher *m, uint32_t width) {
  Graph *g = m->g;
  if (m->guess == GUESS_BY_NAME)
    EACH (leaf, g->leaves)
      if (leaf->role == ROLE_AFTER)
        return t_zext(g, leaf->term, width);
  return m->guess == GUESS_ONES ? t_ones(g, width) : t_zero(g, width);
}

Instance instance_guess(const Query *q, Guess guess) {
  Graph *g = q->g;
  Instance instance = {0};
  EACH (leaf, g->leaves)
    if (leaf->role == ROLE_BEFORE)
      PUSH(g->arena, instance.choices, leaf->term);
  if (!instance.choices.count)
    return instance;
  Matcher m = {.g = g, .guess = guess, .known = g->nodes.count};
  m.slices = NEW(g->arena, Slices, g->leaves.count);
  if (guess < GUESS_ZEROS) {
    m.open = NEW(g->arena, bool, m.known);
    m.visits = NEW(g->arena, uint32_t, m.known);
    for (Term t = 1; t < m.known; t++) {
      const Term *arg = g->nodes.items[t].arg;
      m.open[t] = is_choice(g, t) || m.open[arg[0]] || m.open[arg[1]] || m.open[arg[2]];
    }
    EACH (leaf, g->leaves)
      if (guess == GUESS_PARALLEL && leaf->is_liberty)
        assign(&m, leaf->term, 0, t_bool(g, false));
    if (guess == GUESS_PARALLEL)
      match_readings(&m);
    EACH (branch, q->branches)
      match(&m, branch->before, 0, branch->after);
    if (guess == GUESS_BY_NAME)
      match_hints(&m, q);
    match_outputs(&m, q);
    match_hints(&m, q);
  }
  EACH (choice, instance.choices)
    PUSH(g->arena, instance.values,
         value_of_choice(&m, *choice, fallback(&m, term_width(g, *choice))));
  return instance;
}

Instance instance_from_witness(Graph *g, const Witness *witness) {
  Instance instance = {0};
  for (uint32_t i = 0; i < g->leaves.count; i++) {
    Term choice = g->leaves.items[i].term;
    const Bits *value = witness_leaf(witness, i);
    if (!is_choice(g, choice))
      continue;
    PUSH(g->arena, instance.choices, choice);
    PUSH(g->arena, instance.values,
         value ? term_constant(g, *value) : t_zero(g, term_width(g, choice)));
  }
  return instance;
}

Instance instance_of_luck(Graph *g, bool ones) {
  Instance luck = {0};
  for (uint32_t i = 0; i < g->leaves.count; i++) {
    Leaf leaf = g->leaves.items[i];
    if (leaf.role != ROLE_AFTER)
      continue;
    PUSH(g->arena, luck.choices, leaf.term);
    PUSH(g->arena, luck.values, (ones ? t_ones : t_zero)(g, term_width(g, leaf.term)));
  }
  return luck;
}

void instance_apply(Graph *g, Instance instance, Term *roots, uint32_t count) {
  if (instance.choices.count && !g->fault)
    term_substitute(g, roots, count, instance.choices.items, instance.values.items,
                    instance.choices.count);
}

Term instance_of(Graph *g, Instance instance, Term t) {
  instance_apply(g, instance, &t, 1);
  return t;
}

Term ground(Graph *g, Term root, const Witness *witness, Role kept) {
  Terms cone = term_cone(g, g->arena, &root, 1);
  Term *image = NEW(g->arena, Term, root + 1);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    bool known = node.op != T_LEAF || g->leaves.items[node.aux].role != kept;
    for (unsigned i = 0; i < core_operands(node.op); i++)
      known = known && term_is_const(g, image[node.arg[i]]);
    Term made = *t;
    if (core_operands(node.op))
      made = term_make(g, node.op, node.width, node.aux, image[node.arg[0]], image[node.arg[1]],
                       image[node.arg[2]]);
    image[*t] = known && !term_is_const(g, made)
                    ? term_constant(g, evaluate(g->arena, g, made, witness))
                    : made;
  }
  return image[root];
}
