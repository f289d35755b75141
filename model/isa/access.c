// The loads and stores of machine code: to an area, or to ordinary memory.
#include "model/memory/access.h"
#include "model/backend/evaluate.h"
#include "model/isa/symbols.h"
#include "model/memory/object.h"
#include "model/ops/load_store.h"
#include "model/term/known.h"

// The most places that an offset which is not a constant may stand for.
enum { MAX_PLACES = 1024, MAX_CHOICES = 6 };

// A load has no value, and a store no size of its own.
typedef struct {
  Term condition, address, value;
  uint32_t size;
  Manner manner;
} Move;

static Term ordinary(Processor *p, Move t) {
  Graph *g = p->g;
  t.address = p->same_address ? p->same_address(p, t.address) : t.address;
  Type type = {term_width(g, t.address), .address_space = t.manner.space, .pointer = true};
  Value pointer = value_cast(g, value_of(g, t.address), type);
  MemoryOperand access = {.load = !t.value,
                          .store = t.value != 0,
                          .type = scalar_type(8 * t.size),
                          .align = t.manner.align ? t.manner.align : 1,
                          .address_space = t.manner.space};
  access.is_volatile =
      stands_for_volatile(p->m, shared_address(p->m, t.manner.space, t.address), access.store);
  if (t.manner.ordering)
    machine_fail(p->m, "an ordered access in machine code");
  if (!t.value) {
    Term loaded = value_whole(g, load_value(p->m, pointer, &access)).bits;
    const World *world = p->m->world;
    return world->same_bytes ? world->same_bytes(world->context, loaded) : loaded;
  }
  store_value(p->m, pointer, &access, value_of(g, t.value));
  return 0;
}

// How many of the bytes from `offset` on are alike in being ordinary memory or not.
static uint32_t run_length(const Processor *p, Term root, int64_t offset, uint32_t size) {
  uint32_t length = 1;
  if (!is_lodged(p, root, (Extent){offset, offset + size}, false))
    return size;
  while (length < size && !lodging_at(p, root, offset + length) == !lodging_at(p, root, offset))
    length++;
  return length;
}

static Term lodged(Processor *p, const Lodging *lodging, Move t) {
  stack_expect_unexposed(p, lodging);
  t.manner.align = 0;
  t.manner.space = p->stack_space;
  return ordinary(p, t);
}

static Term private_bytes(Processor *p, uint32_t index, int64_t offset, Move t) {
  Area area = p->areas.items[index];
  Frame *frame = &p->state.frame;
  if (area.data)
    return data_read(p, area.data, false, (uint64_t)(offset - area.extent.low), t.size);
  if (area.word)
    return bytes_within(p->g, p->big_endian, area.word, (uint64_t)offset, t.size);
  if (!t.value)
    return frame_read(p->m, frame, index, offset, t.size);
  if (!term_is_ones(p->g, t.condition))
    t.value = t_ite(p->g, t.condition, t.value, frame_read(p->m, frame, index, offset, t.size));
  frame_write(p->m, frame, index, offset, t.value);
  return 0;
}

static Term at_constant(Processor *p, uint32_t index, int64_t offset, Move t) {
  Graph *g = p->g;
  Term loaded = 0;
  for (uint32_t done = 0; done < t.size;) {
    const Area *area = &p->areas.items[index];
    Move part = t;
    part.size = run_length(p, area->root, offset + done, t.size - done);
    part.address = t_add_const(g, area->root, offset + done);
    part.value = t.value ? bytes_within(g, p->big_endian, t.value, done, part.size) : 0;
    const Lodging *lodging = lodging_at(p, area->root, offset + done);
    Term bytes = lodging ? lodged(p, lodging, part) : private_bytes(p, index, offset + done, part);
    loaded = t.value ? 0 : bytes_joined(g, p->big_endian, loaded, bytes);
    done += part.size;
  }
  return loaded;
}

// The offsets at which an access may start that `constant` plus `rest` can be, and their spacing.
static Extent places_for(Graph *g, Extent extent, Term rest, int64_t constant, int64_t *step) {
  Bits most = term_greatest(g, rest);
  *step = most.limbs[0] ? INT64_C(1) << __builtin_ctzll(most.limbs[0] | UINT64_C(1) << 16) : 1;
  if (most.limbs[0] < INT32_MAX) {
    extent.low = constant > extent.low ? constant : extent.low;
    int64_t end = constant + (int64_t)most.limbs[0] + 1;
    extent.high = end < extent.high ? end : extent.high;
  }
  extent.low += (int64_t)((uint64_t)(constant - extent.low) & (uint64_t)(*step - 1));
  return extent;
}

static Term at_any_place(Processor *p, uint32_t index, Extent extent, Term offset, Move t) {
  Graph *g = p->g;
  int64_t constant, step;
  Term rest = split_constant(g, offset, &constant), inside = t_bool(g, false);
  extent.high -= t.size - 1;
  extent = places_for(g, extent, rest, constant, &step);
  if ((extent.high - extent.low) / step > MAX_PLACES) {
    machine_fail(p->m, "an index into more than %d places of %s", MAX_PLACES,
                 p->areas.items[index].name);
    extent.high = extent.low;
  }
  Term loaded = 0, condition = t.condition;
  Lookup lookup = {.traced = p->m->trace.count};
  for (int64_t at = extent.low; at < extent.high; at += step) {
    Term here = t_eq(g, rest, t_signed(g, term_width(g, rest), at - constant));
    if (is_lodged(p, p->areas.items[index].root, (Extent){at, at + t.size}, false)) {
      machine_doubt(p->m, here, "an index into an object of the frame that was not recognised");
      continue;
    }
    inside = t_or(g, inside, here);
    t.condition = t_and(g, condition, here);
    Term bytes = private_bytes(p, index, at, t);
    loaded = loaded ? t_ite(g, here, bytes, loaded) : bytes;
    PUSH(g->arena, lookup.conditions, here);
    PUSH(g->arena, lookup.entries, bytes);
  }
  const Area *area = &p->areas.items[index];
  if (loaded && area->root == p->code && area->data->fixups.count) {
    loaded = lookup.leaf = machine_choice(p->m, 8 * t.size);
    PUSH(g->arena, p->lookups, lookup);
  }
  if (area->is_stack && p->source && function_count(p->source, "G_DYN_STACKALLOC"))
    machine_doubt(p->m, t_bool(g, true), "the address of a dynamic alloca that is computed anew");
  EACH (other, p->areas)
    if (area->root == p->code && other->root == p->code && other != area)
      machine_doubt(p->m,
                    t_below(g, t_add_const(g, offset, -other->extent.low),
                            other->extent.high - other->extent.low),
                    "an address that may lie in either of two pools");
  processor_demand(p, inside, arena_printf(g->arena, "an access outside %s", area->name));
  return loaded || t.value ? loaded : t_zero(g, 8 * t.size);
}

// The object that an offset from the root of an area is meant to lie in, or NULL. The rules for
// ordinary memory then check that guess.
static const Lodging *lodging_for(Processor *p, uint32_t area, Term address) {
  Graph *g = p->g;
  Term root = p->areas.items[area].root;
  if (!p->lodgings.count)
    return NULL;
  Address parts = address_of(g, 0, address);
  if (parts.base != root &&
      !accessed_object(p->m, shared_address(p->m, p->stack_space, address), &parts)) {
    if (p->areas.items[area].depth)
      return lodging_at(p, root, 0);
    Term arms[2], condition;
    if (split_choice(g, address, &condition, arms))
      return lodging_for(p, area, arms[0]);
  }
  int64_t constant;
  split_constant(g, t_const(g, term_width(g, parts.base), parts.offset), &constant);
  const Lodging *lodging = lodging_at(p, root, constant);
  Term offset = lodging ? 0 : area_offset(p, address, &area);
  if (!offset || term_is_const(g, offset))
    return lodging;
  // The constant may have become bits beside those of the index.
  Bits first = evaluate(g->arena, g, t_sext(g, offset, 64), witness_new(g->arena, 0));
  return lodging_at(p, root, (int64_t)first.limbs[0]);
}

static bool is_private(Processor *p, Term address, unsigned depth) {
  Term condition, arms[2];
  uint32_t area;
  if (depth && area_choice(p, address, &condition, arms))
    return is_private(p, arms[0], depth - 1) || is_private(p, arms[1], depth - 1);
  Term offset = area_offset(p, address, &area);
  return offset && !lodging_for(p, area, address);
}

bool area_is_private(Processor *p, Term address) { return is_private(p, address, MAX_CHOICES); }

void area_expect_reachable(Processor *p, Term address, uint32_t space) {
  uint32_t area;
  Term offset = p->lodgings.count ? area_offset(p, address, &area) : 0;
  const Lodging *lodging = offset ? lodging_for(p, area, address) : NULL;
  if (lodging)
    stack_expect_intact(p, lodging);
  else
    stack_expect_no_stale(p, address, space);
}

static Term in_area(Processor *p, Move t) {
  Graph *g = p->g;
  uint32_t index;
  int64_t constant;
  Term offset = area_offset(p, t.address, &index), result = t.value ? 0 : t_zero(g, 8 * t.size);
  Area area = p->areas.items[index];
  Extent extent = area_usable(p, index);
  area_expect_aligned(p, t.address, t.manner.align, "a misaligned access");
  // An aligned load that starts in the arguments cannot fault, and what it finds beyond is
  // arbitrary.
  if (!t.value && !index && area.is_stack && t.manner.align >= t.size && extent.high > 0)
    extent.high += t.size - 1;
  if (t.value && area.read_only)
    processor_demand(p, t_bool(g, false), arena_printf(g->arena, "a store to %s", area.name));
  else if (!term_is_zero(g, split_constant(g, offset, &constant)))
    result = at_any_place(p, index, extent, offset, t);
  else if (constant < extent.low || constant > extent.high - t.size)
    processor_demand(p, t_bool(g, false),
                     arena_printf(g->arena, "an access outside %s", area.name));
  else
    result = at_constant(p, index, constant, t);
  return result;
}

static Term transfer(Processor *p, Move t, unsigned depth) {
  Graph *g = p->g;
  Term condition, arms[2], results[2], path = p->m->path;
  uint32_t area;
  int64_t offset;
  if (!area_place(p, t.address, &area, &offset) && !is_private(p, t.address, depth)) {
    area_expect_reachable(p, t.address, t.manner.space);
    if (area_is_obscure(p, t.address, depth))
      machine_doubt(p->m, t_bool(g, true),
                    "an address that is computed from the frame's in an unknown way");
    return ordinary(p, t);
  }
  if (!depth || !area_choice(p, t.address, &condition, arms))
    return in_area(p, t);
  for (int i = 0; i < 2; i++) {
    Term taken = i ? t_not(g, condition) : condition;
    Move arm = {t_and(g, t.condition, taken), arms[i], t.value, t.size, t.manner};
    p->m->path = t_and(g, path, taken);
    results[i] = transfer(p, arm, depth - 1);
  }
  p->m->path = path;
  return t.value ? 0 : t_ite(g, condition, results[0], results[1]);
}

Term processor_load(Processor *p, Term address, uint32_t size, Manner manner) {
  if (p->m->failure || p->g->fault)
    return t_zero(p->g, 8 * size);
  Term value = transfer(p, (Move){t_bool(p->g, true), address, 0, size, manner}, MAX_CHOICES);
  if (p->sightings)
    PUSH(p->g->arena, *p->sightings, {address, value, .era = memory_era(p->g, p->m->memory)});
  return value;
}

void processor_store(Processor *p, Term condition, Term address, Term value, Manner manner) {
  uint32_t width = term_width(p->g, value);
  if (width % 8)
    machine_fail(p->m, "a store of %u bits", width);
  if (p->sightings)
    PUSH(p->g->arena, *p->sightings,
         {address, value, .store = true, memory_era(p->g, p->m->memory)});
  if (!p->m->failure && !p->g->fault)
    transfer(p, (Move){condition, address, value, width / 8, manner}, MAX_CHOICES);
}
