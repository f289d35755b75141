#include "smt/code/places.h"

#include "model/memory/lifetimes.h"
#include "model/memory/object.h"

static bool uses_origin(const Origins *origins, const Block *block, uint32_t origin) {
  EACH (instruction, block->instructions)
    EACH (used, instruction->uses)
      if (used->kind == OPERAND_VIRTUAL && origins->of[used->index] == origin)
        return true;
  return false;
}

// Whether a loop may be cut between two uses of the object. One that has them all does not count.
static bool outlives_a_cut(const Pairing *pairing, const Origins *origins, uint32_t origin) {
  const Flow *flow = &pairing->flow;
  LIST(const uint32_t *) users = {0};
  EACH (block, flow->order)
    if (uses_origin(origins, &pairing->before->function->blocks.items[*block], origin))
      PUSH(pairing->g->arena, users, block);
  if (!users.count)
    return false;
  for (const uint32_t *block = users.items[0]; block <= users.items[users.count - 1]; block++)
    EACH (user, users)
      if (flow->loop_of[*block] && !flow->loop_of[*block]->contains[**user])
        return true;
  return false;
}

// An object that is private to the IR needs no place, unless a loop or an index makes it hard to
// follow its contents byte by byte.
static Guests *guests_new(Pairing *pairing) {
  Arena *arena = pairing->guide->arena;
  const Function *source = pairing->before->function;
  const Origins *origins = origins_in(pairing->before);
  Guests *guests = NEW(arena, Guests, 1);
  guests->is_settled = !function_count(source, "G_VASTART");
  for (uint32_t i = 0; i < source->stack.count; i++) {
    const StackObject *slot = &source->stack.items[i];
    const Origin *origin = &origins->all.items[origins->first_slot + i];
    bool is_wanted =
        !is_confined(origin) || origin->is_compared ||
        (origin->is_accessed &&
         (origin->is_indexed || outlives_a_cut(pairing, origins, origins->first_slot + i)));
    PUSH(arena, guests->all, {slot->name, slot->size, slot->align, i, is_wanted, origin->escapes});
    guests->is_settled &= !is_wanted;
  }
  return guests;
}

bool places_are_sought(Pairing *pairing) {
  Guide *guide = pairing->guide;
  guide->guests = guide->guests ? guide->guests : guests_new(pairing);
  return !guide->guests->is_settled;
}

bool guests_collide(Pairing *pairing, const Guest *a, const Guest *b) {
  return a->slot < 0 || b->slot < 0 ||
         lifetimes_overlap(pairing->g->arena, pairing->before->function,
                           origins_in(pairing->before), (uint32_t)a->slot, (uint32_t)b->slot);
}

bool guests_meet(const Guest *a, const Guest *b) {
  return a != b && a->root && b->root && !strcmp(a->root, b->root) &&
         a->offset < b->offset + (int64_t)b->size && b->offset < a->offset + (int64_t)a->size;
}

static Term root_of_guest(Pairing *pairing, const Guest *guest) {
  Processor *p = pairing->run.p;
  Term stack = pairing->run.own.stack;
  bool is_first = term_op(p->g, stack) == T_LEAF &&
                  !strcmp(p->g->leaves.items[term_node(p->g, stack).aux].name, guest->root);
  return is_first ? stack : term_leaf(p->g, ROLE_INPUT, guest->root, term_width(p->g, stack));
}

static Extent extent_of_guest(const Guest *guest) {
  return (Extent){guest->offset, guest->offset + (int64_t)guest->size};
}

// Whether the object lies within the part of the stack that is the function's is checked where it
// is used.
static Term lodge(Pairing *pairing, const Guest *guest, bool *shares_space) {
  Processor *p = pairing->run.p;
  Graph *g = pairing->g;
  Term root = root_of_guest(pairing, guest), address = t_add_const(g, root, guest->offset);
  EACH (other, pairing->guide->guests->all) {
    if (!guests_meet(guest, other))
      continue;
    *shares_space = true;
    if (other < guest && guests_collide(pairing, guest, other))
      processor_demand(p, t_bool(g, false), "two stack objects in one place at one time");
  }
  if (!guest->is_sure)
    machine_doubt(p->m, t_bool(g, true), "the place of a stack object");
  stack_lodge(
      p, (Lodging){root, extent_of_guest(guest), guest->align, true, guest->escapes, guest->slot});
  return address;
}

void places_apply(Pairing *pairing) {
  EACH (guest, pairing->guide->guests->all)
    if (guest->root &&
        is_lodged(pairing->run.p, root_of_guest(pairing, guest), extent_of_guest(guest), false))
      machine_fail(pairing->after, "a stack object in the place of an argument");
  EACH (guest, pairing->guide->guests->all) {
    if (!guest->root)
      continue;
    ObjectPlace place = {0};
    place.address = lodge(pairing, guest, &place.shares_space);
    if (guest->slot >= 0)
      place_stack_object(pairing->before, (uint32_t)guest->slot, place);
  }
}

Term guest_address(Pairing *pairing, const char *name, uint64_t size, uint64_t align) {
  Guests *guests = pairing->guide->guests;
  Machine *m = pairing->before;
  const Guest *guest = NULL;
  EACH (known, guests->all)
    guest = strcmp(known->name, name) ? guest : known;
  if (!guest)
    PUSH(pairing->guide->arena, guests->all, {name, size, align, -1, true, true});
  if (guest && guest->root)
    return t_add_const(m->g, root_of_guest(pairing, guest), guest->offset);
  machine_doubt(m, t_bool(m->g, true), "the place of a stack object");
  return machine_input(m, name, term_width(m->g, pairing->run.own.stack));
}
