// Guesses places from what a run has seen. An address that one side passes on or stores where the
// other does is the best sign, then an index that both use, and then the values that are stored.
#include "model/memory/table.h"
#include "smt/code/places.h"

enum { MAX_ROUNDS = 4, MAX_DEPTH = 6, MAX_SAMPLED_BYTES = 128, MAX_CANDIDATES = 512 };
enum { FOR_ADDRESS = 1 << 24, FOR_INDEX = 1 << 16, FOR_VALUE = 6, FOR_CONSTANT = 3, FOR_PLACE = 1 };

// An address as an offset from a guest's or from the root of an area. The root is 0 for any other.
typedef struct {
  Term root, index; // `index` is the part that is not constant
  int64_t offset;
} Whereabouts;

typedef struct {
  Term root;
  int64_t offset, score;
} Vote;
typedef LIST(Vote) Votes;

typedef struct {
  Whereabouts spot;
  Sighting seen;
  bool is_chosen; // the address is one arm of a choice, as that of a spill never is
} Use;
typedef LIST(Use) Uses;

typedef struct {
  Pairing *pairing;
  Graph *g;
  Processor *p;
  Guest *guests;
  uint32_t count;
  Term *leaves;     // by guest: its address in this run, or 0 if it had a place
  Term *roots;      // by guest: that of the place which this run has found, or 0
  Votes *votes;     // by guest
  Uses *own, frame; // the IR's by guest, and the code's
  Table bytes;      // what the code does with each byte of its frame
} Poll;

static Whereabouts spot_from(Graph *g, Term root, Term offset) {
  Address parts = address_of(g, 0, offset);
  Term constant = t_sext(g, t_const(g, term_width(g, offset), parts.offset), 64);
  return (Whereabouts){root, parts.base, (int64_t)term_bits(g, constant).limbs[0]};
}

static Whereabouts spot_in_frame(Poll *poll, Term address) {
  uint32_t area;
  Term offset = area_offset(poll->p, address, &area);
  if (!offset || !poll->p->areas.items[area].is_stack || poll->p->areas.items[area].depth)
    return (Whereabouts){0};
  return spot_from(poll->g, poll->p->areas.items[area].root, offset);
}

static int64_t guest_in(const Poll *poll, Term t, unsigned depth) {
  Node node = term_node(poll->g, t);
  for (uint32_t i = 0; node.op == T_LEAF && i < poll->count; i++)
    if (poll->leaves[i] == t)
      return i;
  if (node.op != T_ADD || !depth)
    return -1;
  int64_t guest = guest_in(poll, node.arg[0], depth - 1);
  return guest >= 0 ? guest : guest_in(poll, node.arg[1], depth - 1);
}

static Whereabouts spot_in_guest(const Poll *poll, Term address, int64_t guest) {
  return spot_from(poll->g, poll->leaves[guest], t_sub(poll->g, address, poll->leaves[guest]));
}

static void cast(Poll *poll, int64_t guest, Term root, int64_t offset, int64_t score) {
  EACH (vote, poll->votes[guest])
    if (vote->root == root && vote->offset == offset) {
      vote->score += score;
      return;
    }
  if (poll->votes[guest].count < MAX_CANDIDATES)
    PUSH(poll->g->arena, poll->votes[guest], {root, offset, score});
}

// Returns the condition, or 0 if the term is no choice.
static Term arms_of(Graph *g, Term t, Term arms[2]) {
  Term condition;
  return split_choice(g, t, &condition, arms) ? condition : 0;
}

static void equate(Poll *poll, Term expected, Term actual, int64_t score, unsigned depth) {
  Graph *g = poll->g;
  Term own[2], other[2];
  int64_t guest = guest_in(poll, expected, MAX_DEPTH);
  Term first = guest < 0 ? arms_of(g, expected, own) : 0, second = arms_of(g, actual, other);
  if (expected == actual || !depth || (guest < 0 && !first))
    return;
  Whereabouts there = guest >= 0 ? spot_in_frame(poll, actual) : (Whereabouts){0};
  Whereabouts here = guest >= 0 ? spot_in_guest(poll, expected, guest) : there;
  if (there.root && (!second || here.index == there.index)) {
    cast(poll, guest, there.root, there.offset - here.offset,
         here.index == there.index ? score : score / 4);
    return;
  }
  for (int i = 0; i < 2 && (first || second); i++)
    equate(poll, first ? own[i] : expected,
           second && (first == second || !first) ? other[i] : actual,
           first == second ? score : score / 2, depth - 1);
}

static void equate_words(Poll *poll, Term expected, Term actual) {
  Graph *g = poll->g;
  uint32_t width = term_width(g, poll->pairing->run.own.stack), all = term_width(g, expected);
  for (uint32_t low = 0; low + width <= all && low + width <= term_width(g, actual); low += width)
    equate(poll, t_extract(g, expected, low, width), t_extract(g, actual, low, width), FOR_ADDRESS,
           MAX_DEPTH);
}

// With the places that have been found meanwhile.
static Address as_placed(const Poll *poll, Term address) {
  int64_t guest = guest_in(poll, address, MAX_DEPTH);
  if (guest >= 0 && poll->roots[guest])
    address = t_add(poll->g, t_sub(poll->g, address, poll->leaves[guest]),
                    t_add_const(poll->g, poll->roots[guest], poll->guests[guest].offset));
  return address_of(poll->g, 0, address);
}

static bool mentions_guest(const Poll *poll, Term t, unsigned depth) {
  Node node = term_node(poll->g, t);
  int64_t guest = guest_in(poll, t, MAX_DEPTH);
  if (guest >= 0)
    return !poll->roots[guest];
  for (int i = node.op == T_ITE;
       depth && (node.op == T_ITE || node.op == T_CONCAT) && i < 3 && node.arg[i]; i++)
    if (mentions_guest(poll, node.arg[i], depth - 1))
      return true;
  return false;
}

static void poll_stored_addresses(Poll *poll) {
  Graph *g = poll->g;
  EACH (own, *poll->pairing->before->sightings) {
    if (!own->store || !own->value || !mentions_guest(poll, own->value, MAX_DEPTH))
      continue;
    Address at = as_placed(poll, own->address);
    uint32_t size = term_width(g, own->value) / 8,
             word = term_width(g, poll->pairing->run.own.stack) / 8;
    EACH (other, *poll->p->sightings)
      for (uint32_t done = 0; other->store && other->value && done + word <= size; done += word) {
        Address start = address_of(g, 0, other->address), part = address_beyond(g, at, done);
        if (address_within(g, part, word, start, term_width(g, other->value) / 8))
          equate_words(poll, bytes_within(g, poll->p->big_endian, own->value, done, word),
                       bytes_within(g, poll->p->big_endian, other->value,
                                    address_distance(g, part, start), word));
      }
  }
}

// `era` and `byte` may be 0 for any.
static Key byte_key(Term root, int64_t offset, bool store, Term era, Term byte) {
  return (Key){{root, (uint32_t)offset, store, era, byte}};
}

static uint32_t size_of(const Graph *g, const Sighting *seen) {
  return seen->value ? term_width(g, seen->value) / 8 : 0;
}

static Term byte_of(const Poll *poll, const Sighting *seen, uint32_t index) {
  return bytes_within(poll->g, poll->p->big_endian, seen->value, index, 1);
}

static bool list_own_use(Poll *poll, Use use) {
  int64_t guest = guest_in(poll, use.seen.address, MAX_DEPTH);
  if (guest >= 0) {
    use.spot = spot_in_guest(poll, use.seen.address, guest);
    PUSH(poll->g->arena, poll->own[guest], use);
  }
  return guest >= 0;
}

static bool list_use_of_frame(Poll *poll, Use use) {
  Graph *g = poll->g;
  const Sighting *seen = &use.seen;
  Whereabouts spot = use.spot = spot_in_frame(poll, seen->address);
  if (!spot.root)
    return false;
  PUSH(g->arena, poll->frame, use);
  for (uint32_t i = 0; term_is_zero(g, spot.index) && i < size_of(g, seen); i++) {
    table_number(g->arena, &poll->bytes, byte_key(spot.root, spot.offset + i, seen->store, 0, 0));
    table_number(g->arena, &poll->bytes,
                 byte_key(spot.root, spot.offset + i, seen->store, seen->era, 0));
    table_number(
        g->arena, &poll->bytes,
        byte_key(spot.root, spot.offset + i, seen->store, seen->era, byte_of(poll, seen, i)));
  }
  return true;
}

static void list_arms(Poll *poll, bool (*list)(Poll *, Use), Sighting seen, unsigned depth) {
  Term arms[2];
  if (list(poll, (Use){.seen = seen, .is_chosen = depth}) || depth == MAX_DEPTH / 2 ||
      !arms_of(poll->g, seen.address, arms))
    return;
  for (int i = 0; i < 2; i++) {
    seen.address = arms[i];
    list_arms(poll, list, seen, depth + 1);
  }
}

static void list_uses(Poll *poll) {
  EACH (seen, *poll->pairing->before->sightings)
    list_arms(poll, list_own_use, *seen, 0);
  EACH (seen, *poll->p->sightings)
    list_arms(poll, list_use_of_frame, *seen, 0);
}

// The same index, or a call to memcpy or memset with the same length. A choice says less.
static void poll_indexes(Poll *poll, uint32_t guest) {
  EACH (own, poll->own[guest])
    EACH (other, poll->frame) {
      bool is_bulk = own->seen.length && own->seen.length == other->seen.length;
      bool is_telling = is_bulk || !term_is_zero(poll->g, own->spot.index);
      if (own->spot.index == other->spot.index && own->seen.store == other->seen.store &&
          (is_telling || (own->is_chosen && other->is_chosen)))
        cast(poll, guest, other->spot.root, other->spot.offset - own->spot.offset,
             is_telling ? FOR_INDEX : FOR_VALUE);
    }
}

// How well the code's accesses there fit the IR's. `*is_whole` says whether none is missing.
static int64_t fit_of(const Poll *poll, uint32_t guest, Vote place, bool *is_whole) {
  Graph *g = poll->g;
  int64_t score = 0, sampled = 0;
  bool stored[MAX_SAMPLED_BYTES] = {false}, is_plain = true;
  *is_whole = true;
  EACH (own, poll->own[guest]) {
    is_plain &= term_is_zero(g, own->spot.index) && !own->seen.length;
    for (uint32_t i = 0; term_is_zero(g, own->spot.index) && i < size_of(g, &own->seen); i++) {
      int64_t at = own->spot.offset + i;
      if (own->seen.store && at >= 0 && at < MAX_SAMPLED_BYTES)
        stored[at] = true;
      if ((uint64_t)at >= poll->guests[guest].size || sampled++ >= 4 * MAX_SAMPLED_BYTES)
        continue;
      Term byte = byte_of(poll, &own->seen, i);
      bool is_there = table_find(
          &poll->bytes, byte_key(place.root, place.offset + at, own->seen.store, own->seen.era, 0));
      bool is_same = table_find(&poll->bytes, byte_key(place.root, place.offset + at,
                                                       own->seen.store, own->seen.era, byte));
      score += !is_same ? is_there * FOR_PLACE : term_is_const(g, byte) ? FOR_CONSTANT : FOR_VALUE;
      *is_whole &= is_there;
    }
  }
  for (int64_t at = 0;
       is_plain && at < MAX_SAMPLED_BYTES && (uint64_t)at < poll->guests[guest].size; at++)
    if (!stored[at] &&
        table_find(&poll->bytes, byte_key(place.root, place.offset + at, true, 0, 0)))
      score -= FOR_CONSTANT;
  return score;
}

static void propose_by_value(Poll *poll, uint32_t guest) {
  enum { FIRST_USES = 2 };
  uint32_t tried = 0;
  EACH (own, poll->own[guest]) {
    if (!term_is_zero(poll->g, own->spot.index) || !own->seen.value || tried++ >= FIRST_USES)
      continue;
    EACH (other, poll->frame) {
      uint32_t size = size_of(poll->g, &own->seen), room = size_of(poll->g, &other->seen);
      if (own->seen.store != other->seen.store || !term_is_zero(poll->g, other->spot.index))
        continue;
      for (uint32_t at = 0; at < room; at += size)
        cast(poll, guest, other->spot.root, other->spot.offset + at - own->spot.offset, 0);
    }
  }
}

static const char *name_of_root(Poll *poll, Term root) {
  return term_op(poll->g, root) == T_LEAF ? poll->g->leaves.items[term_node(poll->g, root).aux].name
                                          : NULL;
}

// Whether the place is one that the object could have, and whether another already has it.
static bool is_plausible(Poll *poll, uint32_t index, Vote place, bool *is_shared) {
  Guest trial = poll->guests[index];
  Processor *p = poll->p;
  bool is_first = place.root == p->areas.items[0].root;
  int64_t pushed = is_first && !p->link.width ? p->address_width / 8 : 0;
  int64_t align =
      (int64_t)(is_first && trial.align > p->stack_align ? p->stack_align : trial.align);
  trial.root = name_of_root(poll, place.root);
  trial.offset = place.offset;
  *is_shared = false;
  bool is_realigned = false;
  EACH (area, p->areas)
    is_realigned |=
        area->is_stack && !area->depth && area->align >= trial.align && area != p->areas.items;
  if (!trial.root || (place.offset - pushed) % align ||
      (is_first && is_realigned && trial.align > p->stack_align) ||
      (is_first && place.offset + (int64_t)trial.size > p->areas.items[0].extent.high))
    return false;
  EACH (given, p->given_away)
    if (given->root == place.root && given->extent.low < place.offset + (int64_t)trial.size &&
        place.offset < given->extent.high)
      return false;
  for (const Guest *other = poll->guests; other < poll->guests + poll->count; other++)
    if (other != &poll->guests[index] && guests_meet(&trial, other)) {
      *is_shared = true;
      if (other->offset != trial.offset || guests_collide(poll->pairing, &trial, other))
        return false;
    }
  return true;
}

// Gives the guest the best place that has at least this score.
static bool elect(Poll *poll, uint32_t index, int64_t least) {
  Guest *guest = &poll->guests[index];
  Vote best = {.score = least - 1};
  bool is_sure = false, is_best_shared = false, is_written = false;
  // Loads alone say nothing, since what was never written may be read from anywhere.
  EACH (own, poll->own[index])
    is_written |= own->seen.store;
  EACH (vote, poll->votes[index]) {
    bool is_whole, is_shared = false;
    if (least >= FOR_INDEX / 4 && vote->score < least)
      continue;
    int64_t score = vote->score + fit_of(poll, index, *vote, &is_whole);
    if (score < best.score || !name_of_root(poll, vote->root) ||
        (!is_plausible(poll, index, *vote, &is_shared) && vote->score < FOR_ADDRESS))
      continue;
    is_sure = (score > best.score && is_whole && is_written) || vote->score >= FOR_ADDRESS;
    if (score > best.score) {
      best = (Vote){vote->root, vote->offset, score};
      is_best_shared = is_shared;
    }
  }
  if (!best.root || (!guest->is_wanted && !is_best_shared))
    return false;
  poll->roots[index] = best.root;
  guest->root = arena_strdup(poll->pairing->guide->arena, name_of_root(poll, best.root));
  guest->offset = best.offset;
  guest->is_sure = is_sure;
  return true;
}

static bool elect_all(Poll *poll, int64_t least) {
  bool any = false;
  for (uint32_t i = 0; i < poll->count && !poll->g->fault; i++)
    if (poll->leaves[i] && !poll->roots[i])
      any |= elect(poll, i, least);
  return any;
}

// An address that is stored in an object shows once that has a place.
static bool elect_by_address(Poll *poll) {
  bool any = false;
  do
    poll_stored_addresses(poll);
  while (elect_all(poll, FOR_ADDRESS / 8) && (any = true));
  return any;
}

static Poll poll_new(Pairing *pairing) {
  Graph *g = pairing->g;
  const Guests *guests = pairing->guide->guests;
  uint32_t count = guests->all.count;
  Poll poll = {pairing,
               g,
               pairing->run.p,
               guests->all.items,
               count,
               NEW(g->arena, Term, count),
               NEW(g->arena, Term, count),
               NEW(g->arena, Votes, count),
               NEW(g->arena, Uses, count)};
  for (uint32_t i = 0; i < count; i++)
    if (!poll.guests[i].root)
      poll.leaves[i] =
          term_leaf(g, ROLE_INPUT, poll.guests[i].name, term_width(g, pairing->run.own.stack));
  return poll;
}

static bool lacks_place(const Poll *poll) {
  for (uint32_t i = 0; i < poll->count; i++)
    if (!poll->guests[i].root && poll->guests[i].is_wanted)
      return true;
  return false;
}

// Whether an object that escapes has not even been passed on.
static bool is_unseen(const Poll *poll) {
  for (uint32_t i = 0; i < poll->count; i++)
    if (!poll->guests[i].root && poll->guests[i].escapes)
      return true;
  return false;
}

// While the two sides see different contents they may part, so a run can miss the addresses that
// come later. The weaker signs wait until those have stopped coming.
void places_learn(Pairing *pairing) {
  Guests *guests = pairing->guide->guests;
  Poll poll = poll_new(pairing);
  list_uses(&poll);
  EACH (output, pairing->run.outputs)
    equate_words(&poll, value_whole(poll.g, output->expected).bits, output->actual);
  bool has_news = elect_by_address(&poll);
  guests->rounds++;
  if (has_news && lacks_place(&poll) && guests->rounds < MAX_ROUNDS)
    return;
  if (!guests->needs_trips && !term_is_zero(poll.g, pairing->before->unfinished) &&
      is_unseen(&poll)) {
    guests->needs_trips = true;
    guests->rounds--;
    return;
  }
  for (uint32_t i = 0; i < poll.count; i++)
    if (poll.leaves[i] && !poll.roots[i]) {
      poll_indexes(&poll, i);
      propose_by_value(&poll, i);
    }
  has_news = elect_all(&poll, FOR_INDEX / 2);
  for (int64_t least = 8 * FOR_VALUE; least; least /= 4) {
    has_news |= elect_all(&poll, least);
    has_news |= elect_by_address(&poll);
  }
  guests->is_settled = !has_news || !lacks_place(&poll) || guests->rounds >= MAX_ROUNDS;
}
