#include "model/ops/packing.h"

#include "model/state/spread.h"
#include "model/term/known.h"

// A field at a variable place is followed byte by byte, in a scalar of no more bytes than this.
enum { MAX_MOVING_BYTES = 16 };

typedef struct {
  const Step *step;
  Graph *g;
  uint32_t width;
  Term own, *at;
} Result;

static Element element_at(const Step *s, uint32_t index) {
  return s->in[index].at[s->in[index].count > 1 ? s->lane : 0];
}

static void taint(Result *r, uint32_t low, uint32_t count, Term poison) {
  Term old = 0, joined = 0;
  for (Term *bit = r->at + low; bit < r->at + low + count; bit++) {
    if (*bit != old)
      joined = t_or(r->g, old = *bit, poison);
    *bit = joined;
  }
}

static void taint_marked(Result *r, Term marks, Term poison) {
  Graph *g = r->g;
  if (!term_is_const(g, marks)) {
    for (uint32_t low = 0; low < r->width; low += 8)
      taint(r, low, 8, t_and(g, poison, t_not(g, t_is_zero(g, t_extract(g, marks, low, 8)))));
    return;
  }
  Bits bits = term_bits(g, marks);
  for (uint32_t low = 0, end; low < r->width; low = end + 1) {
    for (end = low; end < r->width && bits.limbs[end / 64] >> end % 64 & 1;)
      end++;
    taint(r, low, end - low, poison);
  }
}

// The meaning says where bits go, when it is run on a mark in their place. The first `data`
// operands other than the marked one are zero.
static void follow(Result *r, uint32_t index, uint32_t data) {
  Graph *g = r->g;
  Spread spread = spread_of(g, element_at(r->step, index));
  uint32_t width = term_width(g, spread.bits);
  r->own = t_or(g, r->own, spread.own);
  for (uint32_t low = 0, count; low < width; low += count) {
    count = spread_run(g, spread, low);
    if (term_is_zero(g, spread.at[low]))
      continue;
    Step marked = *r->step;
    for (uint32_t i = 0; i < data; i++)
      marked.x[i] = t_zero(g, width);
    marked.x[index] = t_mask(g, width, low, count);
    taint_marked(r,
                 marked.operation->packing == PACKING_WIDENS ? t_zext(g, marked.x[0], r->width)
                                                             : marked.operation->each(&marked),
                 spread.at[low]);
  }
}

// A carry takes poison to the bits above.
static void combine(Result *r, uint32_t index, bool carries) {
  Spread spread = spread_of(r->g, element_at(r->step, index));
  r->own = t_or(r->g, r->own, spread.own);
  Term below = t_bool(r->g, false);
  for (uint32_t low = 0, count; low < r->width; low += count) {
    count = spread_run(r->g, spread, low);
    below = carries ? t_or(r->g, below, spread.at[low]) : spread.at[low];
    taint(r, low, count, below);
  }
}

static bool is_byte_place(const Result *r, Term amount) {
  return r->width % 8 == 0 && r->width <= 8 * MAX_MOVING_BYTES &&
         (term_known(r->g, amount).zeros.limbs[0] & 7) == 7;
}

static bool moves(Result *r, uint32_t data) {
  const Step *s = r->step;
  bool is_placed = true;
  for (uint32_t i = data; i < s->instruction->uses.count; i++)
    is_placed &= !s->in[i].count || term_is_const(r->g, s->x[i]) || is_byte_place(r, s->x[i]);
  if (!is_placed && s->operation->packing != PACKING_MOVES_UP)
    return false;
  for (uint32_t i = 0; is_placed && i < data; i++)
    follow(r, i, data);
  if (!is_placed)
    combine(r, 0, true);
  for (uint32_t i = data; i < s->instruction->uses.count; i++)
    if (s->in[i].count) {
      taint(r, 0, r->width, element_at(s, i).poison);
      r->own = t_or(r->g, r->own, element_at(s, i).poison);
    }
  return true;
}

// Zero selects no field, and a computed mask is how a select is spelled, unless it only clears a
// field at a variable place.
static bool is_field_mask(const Result *r, Term mask) {
  Graph *g = r->g;
  if (term_op(g, mask) != T_NOT)
    return term_is_const(g, mask) && !term_is_zero(g, mask);
  Node field = term_node(g, term_node(g, mask).arg[0]);
  return field.op == T_SHL && term_is_const(g, field.arg[0]) && is_byte_place(r, field.arg[1]);
}

static void mask(Result *r) {
  for (uint32_t i = 0; i < 2; i++)
    if (is_field_mask(r, r->step->x[!i]))
      follow(r, i, 0);
    else
      combine(r, i, false);
}

static bool are_apart(Graph *g, Term a, Term b) {
  Term zeros[] = {term_constant(g, term_known(g, a).zeros),
                  term_constant(g, term_known(g, b).zeros)};
  return term_is_ones(g, t_or(g, zeros[0], zeros[1]));
}

// How many low bits are known to be zero, unless all are.
static uint32_t room_below(Graph *g, Term t) {
  Bits zeros = term_known(g, t).zeros;
  uint32_t room = 0;
  while (room < zeros.width && zeros.limbs[room / 64] >> room % 64 & 1)
    room++;
  return room < zeros.width ? room : 0;
}

// LLVM drops the mask of an element whose high bits it knows to be zero. So where the other operand
// lies above it, those bits are poison only if they are not zero.
static void join(Result *r) {
  Graph *g = r->g;
  const Term *x = r->step->x;
  uint32_t rooms[] = {room_below(g, x[0]), room_below(g, x[1])};
  uint32_t lower = rooms[1] < rooms[0], border = rooms[!lower];
  bool packs = border > rooms[lower] && border % 8 == 0;
  combine(r, lower, false);
  if (packs) {
    Term spills = t_not(g, t_is_zero(g, t_extract(g, x[lower], border, r->width - border)));
    for (uint32_t i = border; i < r->width; i++)
      r->at[i] = t_and(g, r->at[i], spills);
  }
  combine(r, !lower, false);
  if (!term_is_zero(g, r->own) && (packs || are_apart(g, x[0], x[1])))
    r->own = t_bool(g, false);
}

// The scan reaches a bit only if all below it are zero.
static Term scanned_poison(const Step *s) {
  Graph *g = s->g;
  Spread spread = spread_of(g, element_at(s, 0));
  Bits ones = term_known(g, spread.bits).ones;
  Term poison = t_or(g, spread.own, spread.at[0]);
  for (uint32_t i = 1; i < ones.width && !(ones.limbs[i / 64] >> i % 64 & 1); i++)
    if (spread.at[i] != spread.at[i - 1])
      poison =
          t_or(g, poison, t_and(g, spread.at[i], t_is_zero(g, t_extract(g, spread.bits, 0, i))));
  return bits_is_ones(ones) ? element_at(s, 0).poison : poison;
}

Element packed_result(const Step *s, Term bits, Term any_poison) {
  Graph *g = s->g;
  Packing packing = s->operation->packing;
  if (!packing || term_is_zero(g, any_poison))
    return (Element){bits, any_poison};
  if (packing == PACKING_SCANS_UP)
    return (Element){bits, scanned_poison(s)};
  Result r = {s, g, s->width, t_bool(g, false), spread_of(g, element_of(g, bits)).at};
  if (packing == PACKING_MASKS) {
    mask(&r);
  } else if (packing == PACKING_JOINS) {
    join(&r);
  } else if (packing >= PACKING_BITWISE) {
    combine(&r, 0, packing == PACKING_CARRIES);
    combine(&r, 1, packing == PACKING_CARRIES);
  } else if (!moves(&r, packing == PACKING_MOVES_TWO ? 2 : 1)) {
    return (Element){bits, any_poison};
  }
  return spread_element(g, bits, r.own, r.at);
}
