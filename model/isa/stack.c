#include "model/isa/stack.h"

#include "model/isa/processor.h"
#include "model/memory/access.h"
#include "model/memory/object.h"

#include <inttypes.h>

// A byte of the frame, in no real area, that says whether a local has ever lost its protection.
enum { EXPOSED = INT32_MAX };

static Term was_exposed(Processor *p) {
  return t_zext(p->g, frame_read(p->m, &p->state.frame, EXPOSED, 0, 1), 1);
}

static void expect_aligned(Processor *p, const Lodging *lodging) {
  Term address = t_add_const(p->g, lodging->root, lodging->extent.low);
  // The IR then asks for two things that cannot both be had.
  if (lodging->align > p->stack_align && p->source &&
      function_property(p->source, "no-realign-stack"))
    machine_doubt(p->m, t_bool(p->g, true), "an overaligned stack object with no-realign-stack");
  processor_demand(p, t_not(p->g, is_misaligned(p->g, address, lodging->align)),
                   "a misaligned stack object");
}

// One in an area that is yet to be made is checked then.
void stack_lodge(Processor *p, Lodging lodging) {
  if (lodging.root == p->areas.items[0].root)
    expect_aligned(p, &lodging);
  PUSH(p->g->arena, p->lodgings, lodging);
  if (lodging.is_local)
    frame_write(p->m, &p->state.frame, EXPOSED, 0, t_zero(p->g, 8));
}

const Lodging *lodging_at(const Processor *p, Term root, int64_t offset) {
  EACH (lodging, p->lodgings)
    if (lodging->root == root && lodging->extent.low <= offset && offset < lodging->extent.high)
      return lodging;
  return NULL;
}

bool is_lodged(const Processor *p, Term root, Extent extent, bool only_local) {
  EACH (lodging, p->lodgings)
    if (lodging->root == root && lodging->extent.low < extent.high &&
        extent.low < lodging->extent.high && (lodging->is_local || !only_local))
      return true;
  return false;
}

// Where the stack pointer is.
typedef struct {
  uint32_t area;
  int64_t offset;
} Top;

static bool top_at(Processor *p, Term pointer, Top *top) {
  return area_place(p, pointer, &top->area, &top->offset) && p->areas.items[top->area].is_stack;
}

static Extent protected_part(const Processor *p, uint32_t index, Top top, int64_t red_zone) {
  Extent extent = p->areas.items[index].extent;
  int64_t floor = top.offset - red_zone;
  for (uint32_t at = top.area; at != index; at = p->areas.items[at].parent) {
    if (!at)
      return (Extent){INT64_MAX, extent.high};
    floor = p->areas.items[at].floor;
  }
  extent.low = floor > extent.low ? floor : extent.low;
  return extent;
}

static bool current_top(Processor *p, Top *top) {
  if (top_at(p, processor_read(p, p->stack_pointer), top))
    return true;
  machine_fail(p->m, "a stack pointer at a distance that is not constant");
  return false;
}

static Extent part_in_use(Processor *p, uint32_t index, int64_t red_zone) {
  Top top;
  if (!p->areas.items[index].is_stack || p->stack_grows_up || !current_top(p, &top))
    return p->areas.items[index].extent;
  return protected_part(p, index, top, red_zone);
}

Extent area_usable(Processor *p, uint32_t index) { return part_in_use(p, index, p->red_zone); }
Extent area_kept_by_callee(Processor *p, uint32_t index) { return part_in_use(p, index, 0); }

static bool is_protected(const Processor *p, const Lodging *lodging, Top top, int64_t red_zone) {
  for (uint32_t i = 0; i < p->areas.count; i++)
    if (p->areas.items[i].root == lodging->root) {
      Extent part = protected_part(p, i, top, red_zone);
      return part.low <= lodging->extent.low &&
             (lodging->extent.high <= part.high || !lodging->is_local);
    }
  return false;
}

// Where the stack grows up, only a callee can get in the way.
static bool is_safe(Processor *p, const Lodging *lodging, bool at_call) {
  Top top;
  if (p->stack_grows_up)
    return !at_call || (top_at(p, processor_read(p, p->stack_pointer), &top) &&
                        lodging->extent.high <= top.offset);
  return current_top(p, &top) && is_protected(p, lodging, top, at_call ? 0 : p->red_zone);
}

static const char UNPROTECTED[] = "a stack object that the stack pointer does not protect";

// Nothing exposes what lies among the incoming arguments.
void stack_expect_unexposed(Processor *p, const Lodging *lodging) {
  if (lodging->is_local && (lodging->extent.low < 0 || lodging->root != p->areas.items[0].root))
    processor_demand(p, t_not(p->g, was_exposed(p)), UNPROTECTED);
}

static void expect_safe(Processor *p, const Lodging *lodging, bool at_call) {
  processor_demand(p, t_bool(p->g, is_safe(p, lodging, at_call)), UNPROTECTED);
  stack_expect_unexposed(p, lodging);
}

void stack_expect_intact(Processor *p, const Lodging *lodging) {
  uint32_t area;
  int64_t offset;
  if (lodging->is_local ||
      (area_place(p, lodging->root, &area, &offset) && p->areas.items[area].is_stack))
    expect_safe(p, lodging, false);
}

void stack_expect_locals(Processor *p) {
  EACH (lodging, p->lodgings)
    if (lodging->is_local && lodging->extent.low < lodging->extent.high)
      expect_safe(p, lodging, true);
}

void stack_expect_no_stale(Processor *p, Term address, uint32_t space) {
  Graph *g = p->g;
  Term inside = t_bool(g, false);
  EACH (lodging, p->lodgings) {
    if (!lodging->is_local || !lodging->escapes || space != p->stack_space)
      continue;
    if (term_is_zero(g, was_exposed(p)))
      return;
    if (!may_reach_slot(p->m, shared_address(p->m, space, address), lodging->slot))
      continue;
    Term offset = t_sub(g, address, t_add_const(g, lodging->root, lodging->extent.low));
    Term here = t_below(g, offset, (uint64_t)(lodging->extent.high - lodging->extent.low));
    const Origins *origins = origins_in(p->m->reference);
    if (lodging->slot >= 0 && origins->all.items[origins->first_slot + lodging->slot].has_lifetime)
      machine_doubt(p->m, t_and(g, was_exposed(p), here),
                    "whether a stack object is still alive when the frame is gone");
    inside = t_or(g, inside, here);
  }
  if (!term_is_zero(g, inside))
    processor_demand(p, t_not(g, t_and(g, was_exposed(p), inside)),
                     "an access that may reach a stack object after the frame is gone");
}

static void forget_beyond(Processor *p, Top top, int64_t spared) {
  Frame *frame = &p->state.frame;
  if (p->stack_grows_up) {
    frame_forget(p->m, frame, top.area, top.offset + spared, INT64_MAX);
    return;
  }
  for (uint32_t i = 0; i < p->areas.count; i++)
    if (p->areas.items[i].is_stack)
      frame_forget(p->m, frame, i, INT64_MIN, protected_part(p, i, top, spared).low);
}

void stack_forget_unused(Processor *p) {
  Top top;
  if (!p->stack_pointer.width || !top_at(p, processor_read(p, p->stack_pointer), &top))
    return;
  forget_beyond(p, top, 0);
  EACH (lodging, p->lodgings)
    if (lodging->is_local && is_protected(p, lodging, top, p->red_zone) &&
        !is_protected(p, lodging, top, 0) && lodging->extent.low < lodging->extent.high)
      frame_write(p->m, &p->state.frame, EXPOSED, 0, t_const(p->g, 8, 1));
}

// Another path may have made the same area already.
static Term extension(Processor *p, Area area) {
  EACH (lodging, p->lodgings)
    if (lodging->root == area.root)
      expect_aligned(p, lodging);
  EACH (known, p->areas)
    if (known->root == area.root) {
      if (known->parent != area.parent || known->floor != area.floor)
        machine_fail(p->m, "a part of the stack that is reached in two ways");
      return area.root;
    }
  area.name = "the stack";
  area.is_stack = true;
  area_add(p, area);
  return area.root;
}

// Small code makes room by pushing registers that need not be kept.
static bool is_filler(Processor *p, Slot slot) {
  for (uint32_t unit = 0; p->own && unit < p->units.count; unit++) {
    uint32_t width = p->units.items[unit].width;
    if (width != 8 * slot.size && (slot.size != 8 || width != 128))
      continue;
    bool is_kept = p->link.width && p->link.unit == unit;
    EACH (field, p->own->preserved)
      is_kept |= field->unit == unit;
    for (uint32_t low = 0; !is_kept && p->state.units[unit] != CLOBBERED && low < width;
         low += 8 * slot.size)
      if (t_extract(p->g, processor_read(p, unit_field(p, unit)), low, 8 * slot.size) == slot.value)
        return true;
  }
  return false;
}

// The lowest offset in the first area that is in use. What lies below it is forgotten.
static int64_t stack_floor(Processor *p, int64_t pointer) {
  int64_t floor = 0, filled = pointer;
  EACH (slot, p->state.frame.slots)
    if (!slot->area && slot->offset == filled && is_filler(p, *slot))
      filled += slot->size;
    else if (!slot->area && slot->offset < floor)
      floor = slot->offset;
  EACH (lodging, p->lodgings)
    if (lodging->root == p->areas.items[0].root && lodging->extent.low < floor)
      floor = lodging->extent.low;
  return floor < pointer ? pointer : floor;
}

// `pointer` is the stack's root plus an offset, rounded down. It lies at or below that offset, by a
// distance that is not known.
static Term realigned(Processor *p, Term pointer) {
  enum { MAX_ALIGN_BITS = 32 };
  Graph *g = p->g;
  Node node = term_node(g, pointer);
  uint32_t bits = node.op == T_CONCAT ? term_width(g, node.arg[1]) : 0;
  if (!bits || bits > MAX_ALIGN_BITS || !term_is_zero(g, node.arg[1]))
    return 0;
  Node upper = term_node(g, node.arg[0]);
  Top top;
  if (upper.op != T_EXTRACT || upper.aux != bits || term_width(g, upper.arg[0]) != node.width ||
      !top_at(p, upper.arg[0], &top) || top.area)
    return 0;
  const char *name = arena_printf(g->arena, "&aligned(%" PRId64 ",%u)", top.offset, bits);
  Term root = machine_input(p->m, name, node.width);
  processor_given_aligned(p, root, UINT64_C(1) << bits);
  int64_t floor = stack_floor(p, top.offset);
  return extension(p, (Area){.root = root,
                             .extent = {INT64_MIN / 2, floor - top.offset},
                             .align = UINT64_C(1) << bits,
                             .floor = floor});
}

static const Allocation *allocation_due(Processor *p) {
  const Machine *m = p->m;
  const Allocation *due = NULL;
  if (m->reference)
    EACH (allocation, m->reference->allocations)
      if (!due && allocation->below == memory_depth(p->g, m->memory) &&
          allocation->era == memory_era(p->g, m->memory) &&
          path_implies(p->g, m->path, allocation->guard))
        due = allocation;
  return due;
}

// The code computes the address of a dynamic alloca in a register, and moves it to the stack
// pointer.
static Term grown(Processor *p, Term old, Top top, Term pointer) {
  Graph *g = p->g;
  const Allocation *due = allocation_due(p);
  Term distance = t_sub(g, old, pointer);
  bool is_held = false;
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    is_held |= p->state.units[unit] == pointer;
  Top next;
  if (!due || !is_held || term_width(g, due->pointer) != term_width(g, pointer) ||
      (top_at(p, pointer, &next) && (next.area != top.area || next.offset >= top.offset)))
    return 0;
  uint64_t align = due->align > p->stack_align ? due->align : p->stack_align;
  processor_demand(p, t_and(g, t_ule(g, due->size, distance), t_not(g, t_sign(g, distance))),
                   "less room on the stack than an alloca asks for");
  processor_demand(p, t_not(g, is_misaligned(g, pointer, align)), "a misaligned alloca");
  processor_given_aligned(p, due->pointer, align);
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    if (p->state.units[unit] == pointer)
      p->state.units[unit] = due->pointer;
  for (uint32_t i = 0; i < p->state.frame.slots.count; i++) {
    Slot slot = p->state.frame.slots.items[i];
    if (slot.value == pointer)
      frame_write(p->m, &p->state.frame, slot.area, slot.offset, due->pointer);
  }
  if (!lodging_at(p, due->pointer, 0))
    stack_lodge(p, (Lodging){due->pointer, {0, INT64_MAX / 2}});
  return extension(p, (Area){.root = due->pointer,
                             .extent = {INT64_MIN / 2, INT64_MAX / 2},
                             .align = align,
                             .parent = top.area,
                             .floor = top.offset,
                             .depth = due->depth});
}

static bool is_beneath(const Processor *p, uint32_t area, uint32_t top) {
  while (top && top != area)
    top = p->areas.items[top].parent;
  return top == area;
}

static int64_t unprotected_bytes(const Processor *p, const Lodging *lodging, Top top) {
  Extent extent = lodging->extent;
  int64_t floor = extent.high;
  for (uint32_t i = 0; i < p->areas.count; i++)
    if (p->areas.items[i].root == lodging->root)
      floor = protected_part(p, i, top, p->red_zone).low;
  return floor <= extent.low ? 0 : (floor < extent.high ? floor : extent.high) - extent.low;
}

static void note_exposure(Processor *p, Top from, Top to) {
  EACH (lodging, p->lodgings)
    if (lodging->is_local &&
        unprotected_bytes(p, lodging, to) > unprotected_bytes(p, lodging, from))
      frame_write(p->m, &p->state.frame, EXPOSED, 0, t_const(p->g, 8, 1));
}

Term stack_moved(Processor *p, Term pointer) {
  Top from, to;
  if (!p->areas.count || !p->areas.items[0].is_stack || p->stack_grows_up)
    return pointer;
  Term old = processor_read(p, p->stack_pointer);
  if (!top_at(p, old, &from)) {
    machine_fail(p->m, "a stack pointer at a distance that is not constant");
    return pointer;
  }
  Term root = grown(p, old, from, pointer);
  root = root ? root : from.area ? 0 : realigned(p, pointer);
  pointer = root ? root : pointer;
  if (!top_at(p, pointer, &to))
    return pointer;
  if (!root && !is_beneath(p, to.area, from.area))
    machine_fail(p->m, "a stack pointer that goes back into a part of the stack that it has left");
  // A signal handler or a callee would write there.
  int64_t pushed = p->link.width ? 0 : p->address_width / 8;
  if (p->own && !to.area)
    processor_demand(p,
                     t_bool(p->g, to.offset - pushed <= (int64_t)p->own->stack_size ||
                                      to.offset - pushed <= (int64_t)p->own->callee_pops),
                     "a stack pointer in the caller's frame");
  note_exposure(p, from, to);
  forget_beyond(p, to, p->red_zone);
  if (to.area != from.area)
    memory_set_depth(p->m, p->areas.items[to.area].depth);
  return pointer;
}
