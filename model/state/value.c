#include "model/state/value.h"

#include "model/state/spread.h"

#include <string.h>

Element element_ite(Graph *g, Term condition, Element a, Element b) {
  Term bits = t_ite(g, condition, a.bits, b.bits);
  if ((!has_spread(a) && !has_spread(b)) || g->fault)
    return (Element){bits, t_ite(g, condition, a.poison, b.poison)};
  Spread x = spread_of(g, a), y = spread_of(g, b);
  Term *at = NEW(g->arena, Term, term_width(g, bits));
  for (uint32_t i = 0; i < term_width(g, bits); i++)
    at[i] = i && x.at[i] == x.at[i - 1] && y.at[i] == y.at[i - 1]
                ? at[i - 1]
                : t_ite(g, condition, x.at[i], y.at[i]);
  return spread_element(g, bits, t_ite(g, condition, x.own, y.own), at);
}

Element element_taint(Graph *g, Element element, Term condition) {
  if (term_is_zero(g, condition))
    return element;
  Value whole = {.count = 1, .at = &element};
  Terms terms = value_terms(g, whole);
  for (uint32_t i = 1; i < terms.count; i++)
    terms.items[i] = t_or(g, terms.items[i], condition);
  return value_from_terms(g, whole, terms.items).at[0];
}

bool depends_on_role(Graph *g, Term t, Role role) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) == T_LEAF && g->leaves.items[term_node(g, *below).aux].role == role)
      return true;
  return false;
}

Value value_new(Graph *g, Type type) {
  return (Value){type, type_elements(type), NEW(g->arena, Element, type_elements(type))};
}

Value value_scalar(Graph *g, Element element) {
  Value value = value_new(g, scalar_type(term_width(g, element.bits)));
  value.at[0] = element;
  return value;
}

uint32_t value_width(const Graph *g, Value value) {
  if (value.type.bits)
    return value.type.bits * value.count;
  uint32_t width = 0;
  for (uint32_t i = 0; i < value.count; i++)
    width += term_width(g, value.at[i].bits);
  return width;
}

static Element element_part(Graph *g, Element element, uint32_t low, uint32_t width) {
  if (!low && width == term_width(g, element.bits))
    return element;
  Term bits = t_extract(g, element.bits, low, width);
  if (has_spread(element) && !g->fault)
    return spread_element(g, bits, t_bool(g, false), element.spread->at + low);
  return (Element){bits, element.poison};
}

Value value_cut(Graph *g, Value value, uint32_t low, uint32_t width) {
  LIST(Element) parts = {0};
  uint32_t first = value.type.bits ? low / value.type.bits : 0;
  uint32_t start = first * value.type.bits, high = low + width;
  for (uint32_t i = first; i < value.count && start < high; i++) {
    uint32_t end = start + term_width(g, value.at[i].bits);
    uint32_t from = start > low ? start : low, to = end < high ? end : high;
    if (from < to)
      PUSH(g->arena, parts, element_part(g, value.at[i], from - start, to - from));
    start = end;
  }
  if (start < high || !parts.count) {
    g->fault = g->fault ? g->fault : "a value is narrower than its use";
    return value_of(g, t_bool(g, false));
  }
  return (Value){.count = parts.count, .at = parts.items};
}

static Element join_elements(Graph *g, const Element *at, uint32_t count) {
  Term bits = at[0].bits;
  bool alike = !has_spread(at[0]);
  for (uint32_t i = 1; i < count; i++) {
    bits = t_concat(g, at[i].bits, bits);
    alike = alike && at[i].poison == at[0].poison && !has_spread(at[i]);
  }
  if (count == 1 || alike || g->fault)
    return count == 1 ? at[0] : (Element){bits, at[0].poison};
  Term *by_bit = NEW(g->arena, Term, term_width(g, bits)), *next = by_bit;
  for (const Element *x = at; x < at + count; x++) {
    const Term *own = has_spread(*x) ? x->spread->at : NULL;
    for (uint32_t i = 0, width = term_width(g, x->bits); i < width; i++)
      *next++ = own ? own[i] : x->poison;
  }
  return spread_element(g, bits, t_bool(g, false), by_bit);
}

Element value_whole(Graph *g, Value value) { return join_elements(g, value.at, value.count); }

Element value_slice(Graph *g, Value value, uint32_t low, uint32_t width) {
  return value_whole(g, value_cut(g, value, low, width));
}

Value value_cast(Graph *g, Value value, Type type) {
  if (value.type.bits == type.bits && value.count == type_elements(type))
    return (Value){type, value.count, value.at};
  Value result = value_new(g, type);
  for (uint32_t i = 0; i < result.count; i++)
    result.at[i] = value_slice(g, value, i * type.bits, type.bits);
  return result;
}

Value value_join(Graph *g, const Value *parts, uint32_t count) {
  Value joined = {0};
  for (uint32_t i = 0; i < count; i++)
    joined.count += parts[i].count;
  Element *next = joined.at = NEW(g->arena, Element, joined.count);
  for (uint32_t i = 0; i < count; next += parts[i++].count)
    if (parts[i].count)
      memcpy(next, parts[i].at, parts[i].count * sizeof *next);
  return joined;
}

Value value_ite(Graph *g, Term condition, Value a, Value b) {
  if (term_is_const(g, condition))
    return term_is_zero(g, condition) ? b : a;
  LIST(Element) parts = {0};
  uint32_t low = 0;
  for (uint32_t i = 0; i < a.count; i++) {
    Value other = value_cut(g, b, low, term_width(g, a.at[i].bits));
    for (uint32_t j = 0, at = 0; j < other.count; j++) {
      uint32_t width = term_width(g, other.at[j].bits);
      PUSH(g->arena, parts,
           element_ite(g, condition, element_part(g, a.at[i], at, width), other.at[j]));
      at += width;
      low += width;
    }
  }
  return (Value){parts.count == a.count ? a.type : (Type){0}, parts.count, parts.items};
}
