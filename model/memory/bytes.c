#include "model/memory/bytes.h"

// It holds places that differ from `first` in their low `bits` only. A leaf has no such bits, and
// its term in `low`.
typedef struct {
  uint64_t first;
  uint32_t bits, count;
  Bytes low, high;
} Branch;

static Branch branch_of(const Table *nodes, Bytes bytes) {
  Key key = table_key(nodes, bytes);
  return (Branch){(uint64_t)key.at[0] << 32 | key.at[1], key.at[2], key.at[3], key.at[4],
                  key.at[5]};
}

static Bytes number_of(Arena *arena, Table *nodes, Branch b) {
  return table_number(
      arena, nodes,
      (Key){{(uint32_t)(b.first >> 32), (uint32_t)b.first, b.bits, b.count, b.low, b.high}});
}

static uint64_t low_mask(uint32_t bits) { return bits ? UINT64_MAX >> (64 - bits) : 0; }
static bool spans(Branch b, uint64_t place) { return (place & ~low_mask(b.bits)) == b.first; }
static bool goes_high(Branch b, uint64_t place) { return place >> (b.bits - 1) & 1; }

uint32_t bytes_count(const Table *nodes, Bytes bytes) {
  return bytes ? branch_of(nodes, bytes).count : 0;
}

// The two lie in ranges that are apart.
static Bytes joined(Arena *arena, Table *nodes, Bytes a, Bytes b) {
  if (!a || !b)
    return a ? a : b;
  Branch x = branch_of(nodes, a), y = branch_of(nodes, b);
  uint32_t bits = 64 - (uint32_t)__builtin_clzll(x.first ^ y.first);
  bool ordered = x.first < y.first;
  return number_of(arena, nodes,
                   (Branch){x.first & ~low_mask(bits), bits, x.count + y.count, ordered ? a : b,
                            ordered ? b : a});
}

Term bytes_at(const Table *nodes, Bytes bytes, uint64_t place) {
  while (bytes) {
    Branch b = branch_of(nodes, bytes);
    if (!spans(b, place))
      break;
    if (!b.bits)
      return b.low;
    bytes = goes_high(b, place) ? b.high : b.low;
  }
  return 0;
}

Bytes bytes_with(Arena *arena, Table *nodes, Bytes bytes, PlacedByte byte) {
  Branch b = bytes ? branch_of(nodes, bytes) : (Branch){.first = byte.place};
  if (!b.bits || !spans(b, byte.place)) {
    Bytes leaf = number_of(arena, nodes, (Branch){byte.place, 0, 1, byte.term, 0});
    return spans(b, byte.place) ? leaf : joined(arena, nodes, bytes, leaf);
  }
  Bytes *half = goes_high(b, byte.place) ? &b.high : &b.low;
  *half = bytes_with(arena, nodes, *half, byte);
  return joined(arena, nodes, b.low, b.high);
}

Bytes bytes_without(Arena *arena, Table *nodes, Bytes bytes, uint64_t first, uint64_t last) {
  if (!bytes)
    return 0;
  Branch b = branch_of(nodes, bytes);
  uint64_t end = b.first | low_mask(b.bits);
  if (end < first || b.first > last)
    return bytes;
  if (first <= b.first && end <= last)
    return 0;
  Bytes low = bytes_without(arena, nodes, b.low, first, last);
  Bytes high = bytes_without(arena, nodes, b.high, first, last);
  return low == b.low && high == b.high ? bytes : joined(arena, nodes, low, high);
}

void bytes_list(Arena *arena, const Table *nodes, Bytes bytes, PlacedBytes *list) {
  while (bytes) {
    Branch b = branch_of(nodes, bytes);
    if (b.bits)
      bytes_list(arena, nodes, b.low, list);
    else
      PUSH(arena, *list, {b.first, b.low});
    bytes = b.high;
  }
}
