#include "model/code/piece.h"
#include "model/memory/object.h"

// The bytes that a call pushes.
static int64_t pushed(const Processor *p) {
  return p->link.width || !p->stack_pointer.width ? 0 : p->address_width / 8;
}

// LLVM's own way to pass them loses bits, so there is nothing to hold the code to.
static void doubt_odd_vectors(Processor *p, Parameters parameters) {
  EACH (parameter, parameters)
    if (parameter->type.lanes && parameter->type.bits > 32 && parameter->type.bits != 64)
      machine_doubt(p->m, t_bool(p->g, true), "a vector whose place no document gives");
}

// A result in memory is stored as its type is, with zeros up to a whole byte.
static void pad_stored_results(Processor *p, Placement *placement) {
  EACH (piece, placement->results) {
    Type type = placement->signature->results.items[piece->parameter].type;
    if (piece->spot.medium != BEHIND_POINTER)
      continue;
    if (type.lanes && type.bits % 8)
      machine_doubt(p->m, t_bool(p->g, true), "a result in memory whose elements share bytes");
    if (!type.lanes && piece->width % 8 && !piece->extension) {
      piece->extension = EXTEND_ZERO;
      piece->extended = (piece->width + 7) / 8 * 8;
    }
  }
}

static const Placement *placement_of(Processor *p, const Signature *signature, bool is_call) {
  doubt_odd_vectors(p, signature->parameters);
  doubt_odd_vectors(p, signature->results);
  Placement *placement = NEW(p->g->arena, Placement, 1);
  placement->signature = signature;
  p->isa->place(p, signature, is_call, placement);
  pad_stored_results(p, placement);
  return placement;
}

static uint32_t pointer_width(const Processor *p, const HiddenPointer *pointer) {
  return pointer->width ? pointer->width : p->address_width;
}

static bool has_attribute(const Processor *p, const char *kind) {
  EACH (fact, p->source->facts)
    if (fact->owner == OF_FUNCTION && !strcmp(fact->kind, kind))
      return true;
  return false;
}

// On x86-64, "stackrealign" is for callers that keep only the alignment of a word.
static uint32_t align_on_entry(const Processor *p) {
  return pushed(p) && has_attribute(p, "\"stackrealign\"") ? (uint32_t)pushed(p) : p->stack_align;
}

bool passage_open(Run *run, const Signature *signature) {
  Processor *p = run->p;
  Graph *g = p->g;
  const Placement *own = placement_of(p, signature, false);
  if (p->m->failure)
    return false;
  Term stack = p->stack_pointer.width
                   ? processor_read(p, p->stack_pointer)
                   : machine_input(p->m, "&stack", space_width(p, p->stack_space));
  uint32_t align = align_on_entry(p);
  p->red_zone = has_attribute(p, "noredzone") ? 0 : p->red_zone;
  processor_given_aligned(p, t_add_const(g, stack, pushed(p)), align);
  Extent extent = p->stack_grows_up ? (Extent){0, INT64_MAX / 2}
                                    : (Extent){INT64_MIN / 2, pushed(p) + (int64_t)own->stack_size};
  area_add(p, (Area){"the stack", stack, extent, .is_stack = true, .align = align});
  run->own = (Passage){own, stack, NEW(g->arena, Term, own->pointers.count)};
  for (uint32_t i = 0; i < own->pointers.count; i++) {
    const HiddenPointer *hidden = &own->pointers.items[i];
    const char *name = arena_printf(g->arena, "&indirect%u", i);
    Term root = run->own.pointers[i] = machine_input(p->m, name, pointer_width(p, hidden));
    processor_given_aligned(p, root, hidden->align);
    area_add(p, (Area){name + 1, root, {0, (int64_t)hidden->size}, .read_only = false});
  }
  return true;
}

Term passage_contents(Run *run, uint32_t parameter) {
  Processor *p = run->p;
  const Placement *own = run->own.placement;
  EACH (piece, own->arguments) {
    if (!piece->is_contents || piece->parameter != parameter)
      continue;
    Spot spot = piece->spot;
    int64_t size = (int64_t)own->signature->parameters.items[parameter].size;
    Term root = p->areas.items[spot.medium == ON_STACK ? 0 : 1 + spot.pointer].root;
    stack_lodge(p, (Lodging){root, {spot.offset, spot.offset + size}});
    if (!(own->signature->parameters.items[parameter].passing & PASS_BYREF))
      add_own_object(p->m, "a byval argument", spot_address(p, &run->own, spot), (uint64_t)size,
                     p->stack_space);
    return spot_address(p, &run->own, spot);
  }
  return 0;
}

Term passage_link(Run *run) {
  Processor *p = run->p;
  if (p->link.width)
    return processor_read(p, p->link);
  return processor_load(p, processor_read(p, p->stack_pointer), p->address_width / 8, (Manner){0});
}

Arrival passage_enter(Run *run, const Value *arguments) {
  Processor *p = run->p;
  const Placement *own = run->own.placement;
  for (uint32_t i = 0; i < own->pointers.count; i++)
    spot_write(p, &run->own, own->pointers.items[i].spot, run->own.pointers[i]);
  pieces_write(p, &run->own, own->arguments, arguments);
  pieces_note_carriers(p, own->arguments, arguments);
  for (uint32_t i = 0; i < own->pointers.count; i++)
    p->areas.items[1 + i].read_only = own->pointers.items[i].read_only;
  if (pushed(p))
    frame_write(p->m, &p->state.frame, 0, 0, machine_input(p->m, "&return", p->address_width));
  if (own->given_back.from.width)
    run->own.given_back = processor_read(p, own->given_back.from);
  if (p->isa->enter)
    p->isa->enter(p, own);
  run->return_address = own->never_returns ? 0 : passage_link(run);
  p->own = own;
  p->entry = run->entry = state_copy(p, &p->state);
  Arrival first = {0};
  run_suspend(run, &first);
  return first;
}

static void expect(Run *run, const char *name, Term expected, Term actual) {
  Graph *g = run->p->g;
  if (expected != actual)
    PUSH(g->arena, run->outputs,
         {name, run->p->m->path, value_of(g, expected), actual, NO_REGISTER});
}

void passage_returns_to(Run *run, Term address) {
  if (run->return_address)
    expect(run, "the return address", run->return_address, address);
  else
    processor_demand(run->p, t_bool(run->p->g, false), "a return where there is no caller");
}

static void expect_as_on_entry(Run *run, Bitfields fields, const char *when) {
  Processor *p = run->p;
  State now = p->state;
  EACH (field, fields) {
    bool one_unit = field->low + field->width <= p->units.items[field->unit].width;
    if (one_unit && now.units[field->unit] == run->entry.units[field->unit])
      continue;
    p->state = run->entry;
    Term expected = processor_read(p, *field);
    p->state = now;
    expect(run, arena_printf(p->g->arena, "%s%s", p->units.items[field->unit].name, when), expected,
           processor_read(p, *field));
  }
}

void passage_close(Run *run) {
  Processor *p = run->p;
  const Placement *own = run->own.placement;
  expect_as_on_entry(run, own->preserved, ", which must be preserved");
  expect_as_on_entry(run, own->ambient, ", which must be preserved");
  if (p->stack_pointer.width && !own->never_returns)
    expect(run, "the stack pointer",
           t_add_const(p->g, run->own.stack, pushed(p) + (int64_t)own->callee_pops),
           processor_read(p, p->stack_pointer));
  for (uint32_t i = 0; i < own->pointers.count; i++)
    if (own->pointers.items[i].returned_in.width)
      expect(run, "the address of the result", run->own.pointers[i],
             processor_read(p, own->pointers.items[i].returned_in));
  if (run->own.given_back)
    expect(run, "the address of the result", run->own.given_back,
           processor_read(p, own->given_back.to));
}

// The callee may write these bytes, so they must be the frame's own. It has the return address and
// the red zone too.
static void give_away(Processor *p, Term address, uint64_t size, bool is_tail,
                      const char *otherwise) {
  uint32_t index;
  int64_t low;
  if (!size)
    return;
  if (!area_place(p, address, &index, &low)) {
    machine_fail(p->m, "%s", otherwise);
    return;
  }
  const Area *area = &p->areas.items[index];
  int64_t high = low + (int64_t)size;
  int64_t floor = is_tail && !index && pushed(p) ? pushed(p) : area_kept_by_callee(p, index).low;
  bool fits = !area->read_only && low >= floor && high <= area->extent.high;
  processor_demand(
      p, t_bool(p->g, fits && (is_tail || !is_lodged(p, area->root, (Extent){low, high}, false))),
      otherwise);
  frame_forget(p->m, &p->state.frame, index, low, high);
  if (p->sightings && !is_tail)
    PUSH(p->g->arena, p->given_away, {area->root, {low, high}});
}

static bool overlap(Processor *p, Term a, uint64_t a_size, Term b, uint64_t b_size) {
  uint32_t areas[2];
  int64_t starts[2];
  return a_size && b_size && area_place(p, a, &areas[0], &starts[0]) &&
         area_place(p, b, &areas[1], &starts[1]) && areas[0] == areas[1] &&
         starts[0] < starts[1] + (int64_t)b_size && starts[1] < starts[0] + (int64_t)a_size;
}

// The callee takes each for an object of its own.
static void expect_own_room(Processor *p, const Passage *call, uint32_t index) {
  const HiddenPointer *all = call->placement->pointers.items;
  Term address = call->pointers[index];
  bool is_shared = overlap(p, address, all[index].size, t_add_const(p->g, call->stack, pushed(p)),
                           call->placement->stack_size);
  for (uint32_t i = 0; i < index; i++)
    is_shared |= overlap(p, address, all[index].size, call->pointers[i], all[i].size);
  processor_demand(p, t_bool(p->g, !is_shared), "a hidden pointer to room that is given twice");
  area_expect_aligned(p, address, all[index].align, "a misaligned hidden pointer");
}

// Only x86-64's ABI says who aligns a copy beyond what the stack has.
static void expect_aligned_copies(Processor *p, const Passage *call) {
  EACH (piece, call->placement->arguments) {
    uint64_t align = call->placement->signature->parameters.items[piece->parameter].align;
    if (!piece->is_contents || piece->spot.medium != ON_STACK || align <= p->stack_align)
      continue;
    if (!pushed(p) || call->is_tail)
      machine_doubt(p->m, t_bool(p->g, true),
                    "a byval argument with more alignment than the stack");
    area_expect_aligned(p, spot_address(p, call, piece->spot), align,
                        "a misaligned byval argument");
  }
}

Passage passage_call(Run *run, const Signature *signature, bool is_tail) {
  Processor *p = run->p;
  Graph *g = p->g;
  const Placement *placement = placement_of(p, signature, true);
  Passage call = {placement, run->own.stack, NEW(g->arena, Term, placement->pointers.count),
                  is_tail};
  if (p->m->failure)
    return call;
  if (p->stack_pointer.width) {
    call.stack = t_add_const(g, processor_read(p, p->stack_pointer), is_tail ? 0 : -pushed(p));
    area_expect_aligned(p, t_add_const(g, call.stack, pushed(p)),
                        is_tail ? p->areas.items[0].align : p->stack_align,
                        "a call with a misaligned stack");
  }
  for (uint32_t i = 0; i < placement->pointers.count; i++) {
    const HiddenPointer *hidden = &placement->pointers.items[i];
    call.pointers[i] = spot_read(p, &call, hidden->spot, pointer_width(p, hidden));
    expect_own_room(p, &call, i);
  }
  expect_aligned_copies(p, &call);
  if (placement->given_back.from.width)
    call.given_back = processor_read(p, placement->given_back.from);
  if (!is_tail)
    stack_expect_locals(p);
  expect_as_on_entry(run, placement->ambient, " at a call");
  if (p->isa->hand_over)
    p->isa->hand_over(p, placement);
  return call;
}

static void clobber_registers(Processor *p, const Placement *placement) {
  Graph *g = p->g;
  const Bitfields lists[] = {placement->preserved, placement->ambient, {&p->stack_pointer, 1, 1}};
  State old = p->state, next = {NEW(g->arena, Term, p->units.count), old.frame};
  for (uint32_t i = 0; i < p->units.count; i++)
    next.units[i] = i < p->first_virtual ? CLOBBERED : old.units[i];
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (field, lists[i]) {
      if (!field->low && field->width == p->units.items[field->unit].width) {
        next.units[field->unit] = old.units[field->unit];
      } else if (field->width && old.units[field->unit] != CLOBBERED) {
        p->state = old;
        Term kept = processor_read(p, *field);
        p->state = next;
        processor_write(p, (Bitfield){field->unit, field->low, field->width, REST_KEPT, false},
                        kept);
      }
    }
  p->state = next;
}

void passage_return(Run *run, const Passage *call, const Value *results) {
  Processor *p = run->p;
  Graph *g = p->g;
  const Placement *placement = call->placement;
  Term arguments = t_add_const(g, call->stack, pushed(p));
  give_away(p, arguments, placement->stack_size, call->is_tail, "arguments outside the frame");
  for (uint32_t i = 0; i < placement->pointers.count; i++)
    if (!placement->pointers.items[i].read_only)
      give_away(p, call->pointers[i], placement->pointers.items[i].size, call->is_tail,
                "a hidden pointer that leads outside the frame");
  stack_forget_unused(p);
  clobber_registers(p, placement);
  pieces_write(p, call, placement->results, results);
  for (uint32_t i = 0; i < placement->pointers.count; i++)
    if (placement->pointers.items[i].returned_in.width)
      processor_write(p, placement->pointers.items[i].returned_in, call->pointers[i]);
  if (call->given_back)
    processor_write(p, placement->given_back.to, call->given_back);
  if (p->stack_pointer.width)
    processor_write(p, p->stack_pointer,
                    t_add_const(g, arguments, (int64_t)placement->callee_pops));
  if (p->isa->resume)
    p->isa->resume(p, placement);
}
