// A script has one assertion, in which `let` names each term in each sort that is needed.
#include "smt/smtlib/script.h"

#include "smt/base/float_format.h"
#include "smt/smtlib/formula.h"
#include "smt/transform/softfloat.h"

#include <glib.h>

typedef struct {
  const char *text[SORTS];
  bool needed[SORTS];
  bool varies; // with the bound leaves
} Entry;

typedef struct {
  Arena *arena;
  const Graph *g;
  Terms cone;
  Entry *entries; // by term
  GString *declarations, *binders, *lets;
  GString *facts, *premises; // the second are those that vary
  uint32_t depth;            // of the lets
  uint32_t bits_declared;    // the widths of floats that have a function for their bits, ORed
  bool has_floats, has_functions;
  Terms reported; // the leaves and applications that a model gives
} Script;

// Finds the next placeholder of a formula. A quoted symbol holds none.
static const char *next_placeholder(const char *text) {
  for (text = strpbrk(text, "$|"); text && *text == '|';)
    text = strpbrk(strchr(text + 1, '|') + 1, "$|");
  return text;
}

static Sort sort_at(const char *placeholder) {
  return (Sort)(strchr(SORT_LETTERS, placeholder[1]) - (const char *)SORT_LETTERS);
}

static Term term_at(const Script *s, Term t, const char *placeholder) {
  return placeholder[2] == 's' ? t : term_node(s->g, t).arg[placeholder[2] - '0'];
}

static void append_formula(const Script *s, GString *out, Term t, const char *text) {
  for (const char *at; (at = next_placeholder(text)); text = at + 3)
    g_string_append_printf(out, "%.*s%c%u", (int)(at - text), text, at[1], term_at(s, t, at));
  g_string_append(out, text);
}

// Users come first here, so each term's needs are known when it is reached.
static void find_needs(Script *s) {
  for (uint32_t i = s->cone.count; i--;) {
    Term t = s->cone.items[i];
    Entry *entry = &s->entries[t];
    // One sort may be derived from a second, and that from the third.
    for (unsigned turn = 0; turn < SORTS * SORTS; turn++) {
      Sort sort = turn % SORTS;
      if (!entry->needed[sort] || entry->text[sort])
        continue;
      const char *text = entry->text[sort] = formula_for(s->arena, s->g, t, sort);
      entry->needed[AS_FLOAT] |= !text;
      for (; text && (text = next_placeholder(text)); text++)
        s->entries[term_at(s, t, text)].needed[sort_at(text)] = true;
    }
  }
}

static void declare(Script *s, const char *name, uint32_t width, bool varies) {
  if (varies)
    g_string_append_printf(s->binders, "(%s (_ BitVec %u))", name, width);
  else
    g_string_append_printf(s->declarations, "(declare-const %s (_ BitVec %u))\n", name, width);
}

// As a function, so that the solver sees at once that equal floats have equal bits.
static void name_bits(Script *s, Term t, uint32_t width) {
  FloatLayout layout = float_layout(width);
  if (!(s->bits_declared & width))
    g_string_append_printf(s->declarations,
                           "(declare-fun bits%u ((_ FloatingPoint %u %u)) (_ BitVec %u))\n", width,
                           layout.exponent_bits, layout.precision, width);
  s->bits_declared |= width;
  g_string_append_printf(s->lets, "(let ((b%u (bits%u f%u)))\n", t, width, t);
  s->depth++;
}

static void define(Script *s, Term t, Sort sort) {
  const Entry *entry = &s->entries[t];
  s->has_floats |= sort == AS_FLOAT;
  if (entry->text[sort]) {
    g_string_append_printf(s->lets, "(let ((%c%u ", SORT_LETTERS[sort], t);
    append_formula(s, s->lets, t, entry->text[sort]);
    g_string_append(s->lets, "))\n");
    s->depth++;
    return;
  }
  uint32_t width = term_width(s->g, t);
  if (entry->varies)
    declare(s, arena_printf(s->arena, "b%u", t), width, true);
  else
    name_bits(s, t, width);
  append_formula(s, entry->varies ? s->premises : s->facts, t,
                 arena_printf(s->arena, "\n%s", formula_for_float_bits(s->arena, width)));
}

static bool is_derived(const char *text) {
  const char *at = text ? next_placeholder(text) : NULL;
  return !text || (at && at[2] == 's');
}

static void declare_functions(Script *s) {
  bool *declared = NEW(s->arena, bool, s->g->functions.count);
  EACH (t, s->cone) {
    Node node = term_node(s->g, *t);
    if (node.op != T_APPLY || declared[node.aux])
      continue;
    declared[node.aux] = s->has_functions = true;
    g_string_append_printf(s->declarations, "(declare-fun %s ((_ BitVec %u)) (_ BitVec %u))\n",
                           symbol_of_function(s->arena, s->g, node.aux),
                           term_width(s->g, node.arg[0]), node.width);
  }
}

// A model has no names for what a `let` binds, so the point is copied to constants.
static void name_point(Script *s, Term t) {
  Node node = term_node(s->g, t);
  declare(s, arena_printf(s->arena, "at%u", t), term_width(s->g, node.arg[0]), false);
  declare(s, arena_printf(s->arena, "is%u", t), node.width, false);
  g_string_append_printf(s->facts, "\n(= at%u b%u) (= is%u b%u)", t, node.arg[0], t, t);
}

static void define_term(Script *s, Term t, bool wants_model) {
  Entry *entry = &s->entries[t];
  Node node = term_node(s->g, t);
  for (unsigned i = 0; i < core_operands(node.op); i++)
    entry->varies |= s->entries[node.arg[i]].varies;
  if (node.op == T_LEAF)
    declare(s, symbol_of_leaf(s->arena, s->g, node.aux), node.width, entry->varies);
  for (unsigned derived = 0; derived < 2; derived++)
    for (Sort sort = 0; sort < SORTS; sort++)
      if (entry->needed[sort] && is_derived(entry->text[sort]) == derived)
        define(s, t, sort);
  bool is_free = node.op == T_LEAF || node.op == T_APPLY;
  if (!wants_model || !is_free || entry->varies || !entry->needed[AS_BITS])
    return;
  PUSH(s->arena, s->reported, t);
  if (node.op == T_APPLY)
    name_point(s, t);
}

static void append_assertion(const Script *s, GString *out, Term goal) {
  bool quantified = s->binders->len;
  const char *logic = s->has_functions ? "QF_UFBV" : "QF_BV";
  g_string_append_printf(out, "(set-logic %s)\n%s(assert ",
                         quantified || s->has_floats ? "ALL" : logic, s->declarations->str);
  if (quantified)
    g_string_append_printf(out, "(forall (%s)", s->binders->str);
  g_string_append_printf(out, "\n%s(and true%s\n(=> (and true true%s) p%u))", s->lets->str,
                         s->facts->str, s->premises->str, goal);
  for (uint32_t i = 0; i < s->depth + quantified; i++)
    g_string_append_c(out, ')');
  g_string_append(out, ")\n(check-sat)\n");
}

// `reported` may be NULL, if no model is wanted.
static void append_script(Arena *arena, GString *out, Graph *g, Term goal, Terms bound,
                          Terms *reported) {
  g_autoptr(GString) declarations = g_string_new("");
  g_autoptr(GString) binders = g_string_new("");
  g_autoptr(GString) lets = g_string_new("");
  g_autoptr(GString) facts = g_string_new("");
  g_autoptr(GString) premises = g_string_new("");
  Script s = {arena,
              g,
              term_cone(g, arena, &goal, 1),
              NEW(arena, Entry, goal + 1),
              declarations,
              binders,
              lets,
              facts,
              .premises = premises};
  EACH (leaf, bound)
    if (*leaf <= goal)
      s.entries[*leaf].varies = true;
  s.entries[goal].needed[AS_TRUTH] = true;
  find_needs(&s);
  declare_functions(&s);
  EACH (t, s.cone)
    define_term(&s, *t, reported);
  append_assertion(&s, out, goal);
  if (reported)
    *reported = s.reported;
}

void smt2_write(FILE *out, Graph *g, Term goal) {
  Arena *scratch = arena_new();
  g_autoptr(GString) text = g_string_new("(reset)\n");
  // cvc5 takes halves only with an option, which a user would have to know of.
  append_script(scratch, text, g, lower_unusual_floats(g, goal, false), (Terms){0}, NULL);
  fputs(text->str, out);
  arena_free(scratch);
}

// Reads the next `(NAME #bDIGITS)` of a model.
static bool read_value(Arena *arena, const char **at, uint32_t width, Bits *out) {
  const char *text = *at;
  while ((text = strpbrk(text, "#|")) && *text == '|' && strchr(text + 1, '|'))
    text = strchr(text + 1, '|') + 1;
  if (!text || !starts_with(text, "#b") || strspn(text + 2, "01") != width)
    return false;
  uint64_t *limbs = NEW(arena, uint64_t, limb_count(width));
  for (uint32_t i = 0; i < width; i++)
    limbs[i / 64] |= (uint64_t)(text[1 + width - i] - '0') << i % 64;
  *out = (Bits){width, limbs};
  *at = text + 2 + width;
  return true;
}

static Answer read_model(Arena *arena, Graph *g, Terms reported, const char *text) {
  Witness *witness = witness_new(g->arena, 0);
  EACH (t, reported) {
    Node node = term_node(g, *t);
    Bits argument = {0}, value;
    if ((node.op == T_APPLY && !read_value(arena, &text, term_width(g, node.arg[0]), &argument)) ||
        !read_value(arena, &text, node.width, &value))
      return (Answer){.outcome = UNDECIDED};
    if (node.op == T_APPLY)
      witness_set_point(witness, node.aux, argument, value);
    else
      witness_set_leaf(witness, node.aux, value);
  }
  return (Answer){.outcome = POSSIBLE, .witness = witness};
}

Answer smt2_decide(OutsideSolver *solver, Graph *g, Term goal, Terms bound, double deadline) {
  Arena *scratch = arena_new();
  g_autoptr(GString) text = g_string_new("(set-option :produce-models true)\n");
  Terms reported;
  append_script(scratch, text, g, lower_unusual_floats(g, goal, true), bound, &reported);
  EACH (t, reported) {
    Node node = term_node(g, *t);
    if (node.op == T_APPLY)
      g_string_append_printf(text, "(get-value (at%u is%u))\n", *t, *t);
    else
      g_string_append_printf(text, "(get-value (%s))\n", symbol_of_leaf(scratch, g, node.aux));
  }
  const char *reply = g->fault ? "" : solver(scratch, text->str, deadline);
  Answer answer = {.outcome = starts_with(reply, "unsat\n") ? IMPOSSIBLE : UNDECIDED};
  if (starts_with(reply, "sat\n"))
    answer = read_model(scratch, g, reported, reply);
  arena_free(scratch);
  return answer;
}
