#include "model/isa/frame.h"

Frame frame_copy(Frame *frame) {
  frame->borrowed = true;
  return *frame;
}

static int64_t end_of(Slot slot) { return slot.offset + slot.size; }

// The index of the first slot that ends after this place.
static uint32_t first_from(const Frame *frame, uint32_t area, int64_t offset) {
  uint32_t low = 0, high = frame->slots.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    Slot slot = frame->slots.items[middle];
    if (slot.area < area || (slot.area == area && end_of(slot) <= offset))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Slot part_of(Graph *g, const Frame *frame, Slot slot, int64_t low, int64_t high) {
  uint32_t size = (uint32_t)(high - low);
  return (Slot){
      slot.area, size, low,
      bytes_within(g, frame->big_endian, slot.value, (uint64_t)(low - slot.offset), size)};
}

// Replaces what lies from `low` up to `high` by `value`, or by nothing if that is 0.
static void replace(Machine *m, Frame *frame, uint32_t area, int64_t low, int64_t high,
                    Term value) {
  uint32_t first = first_from(frame, area, low), last = first, count = 0,
           total = frame->slots.count;
  while (last < total && frame->slots.items[last].area == area &&
         frame->slots.items[last].offset < high)
    last++;
  if (first == last && !value)
    return;
  Slot pieces[3];
  const Slot *old = frame->slots.items;
  if (first < last && old[first].offset < low)
    pieces[count++] = part_of(m->g, frame, old[first], old[first].offset, low);
  if (value)
    pieces[count++] = (Slot){area, (uint32_t)(high - low), low, value};
  if (first < last && end_of(old[last - 1]) > high)
    pieces[count++] = part_of(m->g, frame, old[last - 1], high, end_of(old[last - 1]));
  uint32_t needed = total - (last - first) + count;
  if (frame->borrowed || needed > frame->slots.capacity) {
    frame->slots.capacity = needed + needed / 2 + 4;
    frame->slots.items = NEW(m->arena, Slot, frame->slots.capacity);
    frame->borrowed = false;
    for (uint32_t i = 0; i < first; i++)
      frame->slots.items[i] = old[i];
  }
  if (last < total)
    memmove(frame->slots.items + first + count, old + last, (total - last) * sizeof *old);
  for (uint32_t i = 0; i < count; i++)
    frame->slots.items[first + i] = pieces[i];
  frame->slots.count = needed;
}

void frame_write(Machine *m, Frame *frame, uint32_t area, int64_t offset, Term value) {
  replace(m, frame, area, offset, offset + term_width(m->g, value) / 8, value);
}

void frame_forget(Machine *m, Frame *frame, uint32_t area, int64_t low, int64_t high) {
  if (low < high)
    replace(m, frame, area, low, high, 0);
}

Term frame_read(Machine *m, Frame *frame, uint32_t area, int64_t offset, uint32_t size) {
  Term value = 0;
  for (int64_t at = offset, end = offset + size; at < end;) {
    uint32_t index = first_from(frame, area, at);
    bool more = index < frame->slots.count && frame->slots.items[index].area == area;
    Slot next = more ? frame->slots.items[index] : (Slot){.offset = end};
    int64_t stop = next.offset > at ? next.offset : end_of(next);
    stop = stop < end ? stop : end;
    Term part = next.offset > at ? machine_choice(m, 8 * (uint32_t)(stop - at))
                                 : part_of(m->g, frame, next, at, stop).value;
    if (next.offset > at)
      frame_write(m, frame, area, at, part);
    value = bytes_joined(m->g, frame->big_endian, value, part);
    at = stop;
  }
  return value;
}

Frame frame_merge(Machine *m, Term condition, Frame chosen, Frame other) {
  if (chosen.slots.items == other.slots.items && chosen.slots.count == other.slots.count)
    return frame_copy(&chosen);
  chosen.borrowed = other.borrowed = true;
  // After this, each byte that either has is in `other`.
  EACH (slot, chosen.slots)
    frame_read(m, &other, slot->area, slot->offset, slot->size);
  Frame merged = {.big_endian = chosen.big_endian};
  EACH (slot, other.slots) {
    Slot both = *slot;
    both.value = t_ite(m->g, condition, frame_read(m, &chosen, both.area, both.offset, both.size),
                       both.value);
    PUSH(m->arena, merged.slots, both);
  }
  return merged;
}
