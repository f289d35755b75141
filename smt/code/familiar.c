// Keeps the terms of the two sides alike. A small difference would grow with each term made from
// it, so what the code computes is replaced at once by an equal value of the IR.
#include "model/memory/access.h"
#include "model/term/fold.h"
#include "smt/code/pairing.h"
#include "smt/local/names.h"

enum { RECENT_ACCESSES = 96, MAX_TRIES = 3, MAX_DISTANCE = 1 << 12, WORD_BYTES = 8 };

enum { BUCKETS = 1024, WAYS = 3, NARROWEST = 8 };

// The youngest comes first.
static Element *bucket_of(Pairing *pairing, Term t) {
  if (!pairing->values)
    pairing->values = NEW(pairing->g->arena, Element, BUCKETS * WAYS);
  return pairing->values + WAYS * (samples_hash(pairing->samples, t) % BUCKETS);
}

void familiar_note(Pairing *pairing, Value value) {
  Element whole = value.count ? value_whole(pairing->g, value) : (Element){0};
  Term bits = whole.bits;
  if (!pairing->is_survey && value.count > 1 && value.type.bits == 1 && !is_open(pairing, bits))
    PUSH(pairing->g->arena, pairing->masks, value);
  if (pairing->is_survey || term_width(pairing->g, bits) < NARROWEST ||
      term_is_const(pairing->g, bits) || is_open(pairing, bits))
    return;
  Element *bucket = bucket_of(pairing, bits);
  uint32_t at = 0;
  while (at + 1 < WAYS && bucket[at].bits != bits)
    at++;
  memmove(bucket + 1, bucket, at * sizeof *bucket);
  *bucket = whole;
}

// The back end widens a sum that cannot wrap. That counts once the IR has relied on it.
static bool is_same_value(Pairing *pairing, Element like, Term own) {
  Ground ground = {pairing->after->path, pairing->before->undefined};
  if (!samples_always_agree(pairing->samples, own, like.bits))
    return false;
  return are_equal(pairing, ground, 0, like.bits, own, REACH_NEAR) ||
         (!term_is_zero(pairing->g, like.poison) &&
          is_excluded(pairing, ground, 0, like.poison, REACH_NEAR) &&
          are_equal(pairing, ground, t_not(pairing->g, like.poison), like.bits, own, REACH_MIDDLE));
}

// 0 if there is none.
static Term equal_value(Pairing *pairing, Term own) {
  const Element *bucket = bucket_of(pairing, own);
  for (uint32_t i = 0; i < WAYS; i++)
    if (bucket[i].bits == own)
      return own;
  for (uint32_t i = 0; i < WAYS && bucket[i].bits; i++)
    if (is_same_value(pairing, bucket[i], own))
      return bucket[i].bits;
  return 0;
}

Term familiar_value(Processor *p, Term written) {
  Graph *g = p->g;
  uint32_t width = term_width(g, written);
  for (uint32_t low = width; low >= NARROWEST && !g->fault; low /= 2) {
    Term own = t_zext(g, written, low);
    if (term_is_const(g, own) || term_op(g, own) == T_LEAF)
      break;
    Term like = equal_value(p->context, own);
    if (like == own)
      break;
    if (like && t_sext(g, own, width) == written)
      return t_sext(g, like, width);
    if (like)
      return t_concat(g, t_extract(g, written, low, width - low), like);
  }
  return written;
}

// A mask of the IR, or its opposite, spread over the code's truth values.
typedef struct {
  Value mask;
  bool inverted;
  Term *enabled;
  uint32_t count;
} Spreading;

static Term spread_at(Graph *g, const Spreading *s, uint32_t index) {
  Term bit = s->mask.at[index * s->mask.count / s->count].bits;
  return s->inverted ? t_not(g, bit) : bit;
}

typedef enum { BY_TERMS, BY_SAMPLES, BY_PROOF } Likeness;

static bool is_same_truth(Pairing *pairing, Term own, Term like, Likeness how) {
  Graph *g = pairing->g;
  Term path = pairing->after->path;
  if (own == like || how == BY_TERMS)
    return own == like;
  if (how == BY_SAMPLES)
    return !((samples_holding(pairing->samples, own) ^ samples_holding(pairing->samples, like)) &
             samples_holding(pairing->samples, path));
  EACH (known, pairing->equals)
    if (known->own == own && known->like == like && path_implies(g, path, known->path))
      return true;
  if (!are_equal(pairing, (Ground){path, pairing->before->undefined}, 0, like, own, REACH_MIDDLE))
    return false;
  PUSH(g->arena, pairing->equals, {own, like, path});
  return true;
}

static bool spreads_to(Pairing *pairing, const Spreading *s, Likeness how) {
  for (uint32_t i = s->count; i--;)
    if (!is_same_truth(pairing, s->enabled[i], spread_at(pairing->g, s, i), how))
      return false;
  return true;
}

// With the IR's mask for its predicate, the code guards its loads and stores by the same terms.
void familiar_lanes(Processor *p, Term *enabled, uint32_t count) {
  enum { RECENT_MASKS = 8 };
  Pairing *pairing = p->context;
  uint32_t masks = pairing->masks.count, tries = 0;
  if (term_is_const(p->g, enabled[count - 1]))
    return;
  for (Likeness how = BY_TERMS; how <= BY_SAMPLES; how++)
    for (uint32_t turn = 0; turn < 2 * masks && turn < 2 * RECENT_MASKS; turn++) {
      Spreading s = {pairing->masks.items[masks - 1 - turn / 2], turn % 2, enabled, count};
      if (count % s.mask.count || !spreads_to(pairing, &s, how) ||
          (how == BY_SAMPLES && (tries++ >= MAX_TRIES || !spreads_to(pairing, &s, BY_PROOF))))
        continue;
      for (uint32_t i = 0; i < count; i++)
        enabled[i] = spread_at(p->g, &s, i);
      return;
    }
}

static const Access *recent(const Machine *before, uint32_t age) {
  bool exists = age < RECENT_ACCESSES && age < before->accesses.count;
  return exists ? &before->accesses.items[before->accesses.count - 1 - age] : NULL;
}

// The base of an access of the IR plus a constant, if the samples take `base` for that. Else 0.
static Term guess_from(Pairing *pairing, Term base, const Access *access) {
  Graph *g = pairing->g;
  Term other = access->address.base;
  if (term_width(g, other) != term_width(g, base))
    return 0;
  Term distance = samples_constant(pairing->samples, t_sub(g, base, other));
  Term from_access =
      distance ? t_add_const(g, distance, MAX_DISTANCE - (int64_t)access->address.offset) : 0;
  return distance && term_is_ones(g, t_below(g, from_access, 2 * MAX_DISTANCE))
             ? t_add(g, other, distance)
             : 0;
}

static Term equal_base(Pairing *pairing, Term base) {
  Graph *g = pairing->g;
  Term path = pairing->after->path, tried[MAX_TRIES] = {0};
  const Access *access;
  for (uint32_t age = 0; (access = recent(pairing->before, age)); age++)
    if (access->address.base == base)
      return base;
  EACH (known, pairing->equals)
    if (known->own == base && path_implies(g, path, known->path))
      return known->like;
  Term like = base;
  for (uint32_t age = 0, tries = 0;
       like == base && tries < MAX_TRIES && (access = recent(pairing->before, age)); age++) {
    Term guess = guess_from(pairing, base, access);
    for (uint32_t i = 0; i < tries; i++)
      guess = guess == tried[i] ? 0 : guess;
    if (!guess)
      continue;
    tried[tries++] = guess;
    if (are_equal(pairing, (Ground){path, pairing->before->undefined}, 0, base, guess,
                  samples_always_agree(pairing->samples, base, guess) ? REACH_MIDDLE : REACH_NEAR))
      like = guess;
  }
  if (tried[0])
    PUSH(g->arena, pairing->equals, {base, like, path});
  return like;
}

Term familiar_address(Processor *p, Term address) {
  Address parts = address_of(p->g, 0, address);
  Term base = equal_base(p->context, parts.base);
  return base == parts.base ? address : t_add_const(p->g, base, (int64_t)parts.offset);
}

static Term *name_of(Pairing *pairing, Term byte) {
  while (pairing->names.count <= byte)
    PUSH(pairing->g->arena, pairing->names, 0);
  return &pairing->names.items[byte];
}

static bool needs_name(Pairing *pairing, Term byte) {
  CoreOp op = term_op(pairing->g, byte);
  return (op == T_APPLY || op == T_ITE) && !*name_of(pairing, byte);
}

// A loaded word is its bytes side by side, and the rewriter would take each operation on it apart.
// Whichever side loads some bytes first gives them one name.
Term familiar_bytes(Pairing *pairing, Term loaded) {
  Graph *g = pairing->g;
  uint32_t size = term_width(g, loaded) / 8;
  if (term_width(g, loaded) % 8 || (size > 1 && term_op(g, loaded) != T_CONCAT))
    return loaded;
  Term all = 0;
  for (uint32_t at = 0; at < size && !g->fault; at++) {
    uint32_t run = 0;
    while (at + run < size && run < WORD_BYTES &&
           needs_name(pairing, t_extract(g, loaded, 8 * (at + run), 8)))
      run++;
    Term word = run ? t_extract(g, loaded, 8 * at, 8 * run) : 0;
    for (uint32_t i = 0; i < run; i++) {
      Term part = t_extract(g, run > 1 ? term_named(g, word) : word, 8 * i, 8);
      *name_of(pairing, t_extract(g, word, 8 * i, 8)) = part;
    }
    Term byte = t_extract(g, loaded, 8 * at, 8), name = *name_of(pairing, byte);
    all = t_concat(g, name ? name : byte, all);
  }
  return g->fault ? loaded : all;
}

Term familiar_load(void *pairing, Term loaded) { return familiar_bytes(pairing, loaded); }

// The rewriter would make a narrower product for each part of it that is used. A small factor is
// more likely the size of an element, and addresses must stay sums.
Term familiar_product(Pairing *pairing, Term product) {
  enum { SMALL_FACTOR = 1 << 16 };
  Graph *g = pairing->g;
  Node node = term_node(g, product);
  if (node.op != T_MUL || is_open(pairing, product) ||
      term_is_ones(g, t_below(g, t_add_const(g, node.arg[1], SMALL_FACTOR), 2 * SMALL_FACTOR)))
    return product;
  return term_named(g, product);
}

// Where a constant divides without a remainder, the quotient is a product with the inverse of the
// constant's odd part. Returns 0 for any other divisor.
Term familiar_quotient(Graph *g, bool is_signed, Term dividend, Term divisor) {
  if (!term_is_const(g, divisor) || term_is_zero(g, divisor))
    return 0;
  uint32_t width = term_width(g, divisor);
  CoreOp shift = is_signed ? T_ASHR : T_LSHR;
  Term zeros = t_const(g, width, trailing_run(term_bits(g, divisor), false));
  Term odd = t_binary(g, shift, divisor, zeros), inverse = odd;
  // An odd number is its own inverse in three bits, and each of Newton's steps doubles those.
  for (uint32_t right = 3; right < width; right *= 2)
    inverse = t_mul(g, inverse, t_sub(g, t_const(g, width, 2), t_mul(g, odd, inverse)));
  return t_mul(g, t_binary(g, shift, dividend, zeros), inverse);
}
