#include "model/memory/address.h"

#include "model/term/pieces.h"

enum { MAX_PARTS = 8, MAX_STEPS = 24 };
static const uint64_t MIDDLE = UINT64_C(1) << 63;

// The atom may be narrower than the address by as many bits as the factor has trailing zeros.
typedef struct {
  Term atom;
  uint64_t factor;
} Part;

typedef struct {
  Graph *g;
  uint32_t width, count, steps;
  Part parts[MAX_PARTS];
  uint64_t constant;
  bool is_too_long;
} Sum;

static uint64_t wrapped(uint32_t width, uint64_t offset) {
  return width < 64 ? offset & ((UINT64_C(1) << width) - 1) : offset;
}

static void add_atom(Sum *sum, Term atom, uint64_t factor) {
  Graph *g = sum->g;
  Node node = term_node(g, atom);
  if (node.op == T_EXTRACT && !node.aux)
    atom = node.arg[0];
  for (Part *part = sum->parts; part < sum->parts + sum->count; part++) {
    bool is_wider = term_width(g, atom) > term_width(g, part->atom);
    Term wide = is_wider ? atom : part->atom, narrow = is_wider ? part->atom : atom;
    if (t_zext(g, wide, term_width(g, narrow)) == narrow) {
      *part = (Part){wide, part->factor + factor};
      return;
    }
  }
  sum->is_too_long |= sum->count == MAX_PARTS;
  if (!sum->is_too_long)
    sum->parts[sum->count++] = (Part){atom, factor};
}

static void gather(Sum *sum, Term t, uint64_t factor) {
  Graph *g = sum->g;
  Node node = term_node(g, t);
  Term low = node.op == T_CONCAT ? bottom_piece(g, t) : 0;
  uint64_t constant;
  sum->is_too_long |= ++sum->steps > MAX_STEPS;
  if (sum->is_too_long)
    return;
  if (term_as_u64(g, t, &constant)) {
    sum->constant += constant * factor;
  } else if (node.op == T_ADD || node.op == T_SUB) {
    gather(sum, node.arg[0], factor);
    gather(sum, node.arg[1], node.op == T_ADD ? factor : -factor);
  } else if (node.op == T_MUL && term_as_u64(g, node.arg[1], &constant)) {
    gather(sum, node.arg[0], factor * constant);
  } else if (node.op == T_NOT) {
    sum->constant -= factor;
    gather(sum, node.arg[0], -factor);
  } else if (low && term_as_u64(g, low, &constant)) {
    uint32_t shift = term_width(g, low);
    sum->constant += constant * factor;
    gather(sum, t_extract(g, t, shift, node.width - shift), factor << shift);
  } else {
    add_atom(sum, t, factor);
  }
}

static Term product(Graph *g, uint32_t width, Part part) {
  uint64_t factor = wrapped(width, part.factor);
  if (!factor)
    return t_zero(g, width);
  uint32_t shift = (uint32_t)__builtin_ctzll(factor);
  Term odd =
      t_mul(g, t_zext(g, part.atom, width - shift), t_const(g, width - shift, factor >> shift));
  return shift ? t_concat(g, odd, t_zero(g, shift)) : odd;
}

static Term sum_in_order(const Sum *sum) {
  Term terms[MAX_PARTS], total = t_zero(sum->g, sum->width);
  for (uint32_t i = 0; i < sum->count; i++) {
    Term next = product(sum->g, sum->width, sum->parts[i]);
    uint32_t at = i;
    for (; at && terms[at - 1] > next; at--)
      terms[at] = terms[at - 1];
    terms[at] = next;
  }
  for (uint32_t i = 0; i < sum->count; i++)
    total = t_add(sum->g, total, terms[i]);
  return total;
}

Address address_of(Graph *g, uint32_t space, Term term) {
  Address address = {space, term, term, 0};
  uint32_t width = term_width(g, term);
  uint64_t constant;
  while (term_op(g, address.base) == T_ADD &&
         term_as_u64(g, term_node(g, address.base).arg[1], &constant)) {
    address.base = term_node(g, address.base).arg[0];
    address.offset += constant;
  }
  bool is_plain = term_op(g, address.base) == T_LEAF || (g->raw && !term_is_const(g, address.base));
  Sum sum = {g, width, .is_too_long = is_plain || width > 64 || g->fault};
  gather(&sum, address.base, 1);
  if (!sum.is_too_long) {
    address.base = sum_in_order(&sum);
    address.offset += sum.constant;
  }
  address.offset = wrapped(width, address.offset);
  return address;
}

Address address_beyond(const Graph *g, Address address, uint64_t offset) {
  address.offset = wrapped(term_width(g, address.base), address.offset + offset);
  return address;
}

Address address_add(Graph *g, Address address, uint64_t offset) {
  address.term = t_add_const(g, address.term, (int64_t)offset);
  return address_beyond(g, address, offset);
}

Term address_plain(Graph *g, Address address) {
  return t_add_const(g, address.base, (int64_t)address.offset);
}

uint64_t address_distance(const Graph *g, Address address, Address start) {
  return wrapped(term_width(g, address.base), address.offset - start.offset);
}

bool address_within(const Graph *g, Address address, uint64_t size, Address start,
                    uint64_t length) {
  uint64_t distance = address_distance(g, address, start);
  return same_base(address, start) && distance < length && size <= length - distance;
}

uint64_t address_place(const Graph *g, Address address) {
  uint32_t width = term_width(g, address.base);
  uint64_t sign = width < 64 ? UINT64_C(1) << (width - 1) : 0;
  return ((address.offset ^ sign) - sign) ^ MIDDLE;
}

Address address_at_place(Graph *g, uint32_t space, Term base, uint64_t place) {
  return address_add(g, (Address){space, base, base, 0}, place ^ MIDDLE);
}

Term is_misaligned(Graph *g, Term address, uint64_t align) {
  uint32_t bits = align > 1 ? (uint32_t)__builtin_ctzll(align) : 0, width = term_width(g, address);
  if (!bits)
    return t_bool(g, false);
  return t_not(g, t_is_zero(g, t_extract(g, address, 0, bits < width ? bits : width)));
}

Term range_wraps(Graph *g, Term address, Term length) {
  uint32_t width = term_width(g, address), length_width = term_width(g, length);
  uint32_t wide = width > length_width ? width : length_width;
  return t_ult(g, t_zext(g, t_not(g, address), wide), t_add_const(g, t_zext(g, length, wide), -1));
}

Term ranges_overlap(Graph *g, Term a, Term a_length, Term b, Term b_length) {
  return t_or(g, t_ult(g, t_sub(g, a, b), b_length), t_ult(g, t_sub(g, b, a), a_length));
}

Term bytes_within(Graph *g, bool big_endian, Term value, uint64_t offset, uint32_t size) {
  uint32_t low = big_endian ? term_width(g, value) / 8 - (uint32_t)offset - size : (uint32_t)offset;
  return t_extract(g, value, 8 * low, 8 * size);
}
