#include "model/state/spread.h"

bool has_spread(Element element) {
  return element.spread && element.spread->bits == element.bits &&
         element.spread->poison == element.poison;
}

Spread spread_of(Graph *g, Element element) {
  if (has_spread(element))
    return *element.spread;
  uint32_t width = term_width(g, element.bits);
  Spread whole = {element.bits, element.poison, element.poison, NEW(g->arena, Term, width)};
  for (uint32_t i = 0; i < width; i++)
    whole.at[i] = element.poison;
  return whole;
}

uint32_t spread_run(const Graph *g, Spread spread, uint32_t low) {
  uint32_t end = low + 1, width = term_width(g, spread.bits);
  while (end < width && spread.at[end] == spread.at[low])
    end++;
  return end - low;
}

Element spread_element(Graph *g, Term bits, Term own, Term *at) {
  Spread spread = {bits, own, own, at};
  uint32_t width = term_width(g, bits), runs = 0;
  for (uint32_t low = 0; low < width; low += spread_run(g, spread, low), runs++)
    spread.poison = t_or(g, spread.poison, at[low]);
  if (runs == 1 && at[0] == spread.poison)
    return (Element){bits, spread.poison};
  return (Element){bits, spread.poison, arena_copy(g->arena, &spread, sizeof spread)};
}

Element element_resized(Graph *g, Element element, Term bits, bool is_signed) {
  uint32_t from = term_width(g, element.bits), to = term_width(g, bits);
  if (term_is_zero(g, element.poison) || (!has_spread(element) && to <= from))
    return (Element){bits, element.poison};
  Spread spread = spread_of(g, element);
  Term *at = NEW(g->arena, Term, to), above = is_signed ? spread.at[from - 1] : t_bool(g, false);
  for (uint32_t i = 0; i < to; i++)
    at[i] = i < from ? spread.at[i] : above;
  return spread_element(g, bits, spread.own, at);
}

Value value_without_spreads(Graph *g, Value value) {
  bool any = false;
  for (uint32_t i = 0; i < value.count; i++)
    any |= value.at[i].spread != NULL;
  if (!any)
    return value;
  value.at = arena_copy(g->arena, value.at, value.count * sizeof *value.at);
  for (uint32_t i = 0; i < value.count; i++)
    value.at[i].spread = NULL;
  return value;
}

Terms value_terms(Graph *g, Value value) {
  Terms terms = {0};
  for (const Element *x = value.at; x < value.at + value.count; x++) {
    PUSH(g->arena, terms, x->bits);
    PUSH(g->arena, terms, has_spread(*x) ? x->spread->own : x->poison);
    uint32_t width = has_spread(*x) ? term_width(g, x->bits) : 0;
    for (uint32_t low = 0; low < width; low += spread_run(g, *x->spread, low))
      PUSH(g->arena, terms, x->spread->at[low]);
  }
  return terms;
}

Value value_from_terms(Graph *g, Value like, const Term *terms) {
  Value value = {like.type, like.count, NEW(g->arena, Element, like.count)};
  for (uint32_t i = 0; i < like.count; i++) {
    Element x = value.at[i] = (Element){terms[0], terms[1]};
    terms += 2;
    if (!has_spread(like.at[i]))
      continue;
    uint32_t width = term_width(g, x.bits);
    Term *at = NEW(g->arena, Term, width);
    for (uint32_t low = 0; low < width; terms++)
      for (uint32_t end = low + spread_run(g, *like.at[i].spread, low); low < end; low++)
        at[low] = *terms;
    value.at[i] = spread_element(g, x.bits, x.poison, at);
  }
  return value;
}
