// What a trip of the IR alone shows about a loop: which values step evenly, and how far the number
// of trips can go.
#include "model/memory/memory.h"
#include "model/term/fold.h"
#include "smt/code/invariant.h"

void survey_loop(Pairing *pairing, const Loop *loop) {
  Graph *g = pairing->g;
  Cut cut = {pairing, loop, .entry = strands_take(pairing, loop->header, 1).items[0],
             .number = pairing->borders.count};
  PUSH(g->arena, pairing->borders, g->nodes.count);
  invariant_begin(&cut, NULL);
  run_trip(pairing, loop, invariant_suppose(&cut, false));
  pairing->waiting[loop->header] = (Strands){0};
}

// Returns false if no strand comes back. The caller takes the trip back.
static bool run_alone(Cut *cut, Strand *then) {
  Pairing *pairing = cut->pairing;
  pairing->is_survey = true;
  run_trip(pairing, cut->loop, invariant_suppose(cut, false));
  Strands back = strands_take(pairing, cut->entry.block, 1);
  pairing->is_survey = false;
  if (back.count)
    *then = back.items[0];
  return back.count && !has_failed(pairing);
}

static Term stride_of(const Cut *cut, Term now, Term then) {
  Graph *g = cut->pairing->g;
  Term stride = then, zero = t_zero(g, term_width(g, now));
  term_substitute(g, &stride, 1, &now, &zero, 1);
  bool fits = term_width(g, now) > 1 && is_older(g, stride, cut->border, 0) &&
              samples_agree(cut->pairing->samples, then, t_add(g, now, stride));
  return fits ? stride : 0;
}

void survey_strides(Cut *cut) {
  Graph *g = cut->pairing->g;
  Outset outset = outset_of(cut->pairing);
  Strand then;
  if (run_alone(cut, &then))
    EACH (variable, cut->invariant->variables) {
      Value now = free_value(cut, variable), next = then.live[variable->index].latest;
      Term all = 0, one = 1;
      for (uint32_t i = 0; one && i < now.count; i++) {
        one = next.count == now.count ? stride_of(cut, now.at[i].bits, next.at[i].bits) : 0;
        all = t_concat(g, one, all);
      }
      variable->stride = one ? all : 0;
    }
  outset_restore(cut->pairing, &outset);
}

static Term on_trip(const Cut *cut, Term t, Term trips) {
  term_substitute(cut->pairing->g, &t, 1, &cut->trips, &trips, 1);
  return t;
}

// A loop that goes on while two values differ, and brings them closer by a power of two, ends when
// they meet.
static void propose_meeting(const Cut *cut, Term a, Term b, Terms *ranges) {
  Graph *g = cut->pairing->g;
  Term gap = t_sub(g, a, b), first = on_trip(cut, gap, t_zero(g, 64));
  Term step = samples_constant(cut->pairing->samples,
                               t_sub(g, on_trip(cut, gap, t_const(g, 64, 1)), first));
  uint32_t width = term_width(g, gap);
  if (!step || term_is_zero(g, step) || width > 64)
    return;
  Term distance = term_is_ones(g, t_sign(g, step)) ? first : t_neg(g, first);
  uint32_t shift = trailing_run(term_bits(g, step), false);
  Term within = t_ule(g, cut->trips, t_zext(g, t_extract(g, distance, shift, width - shift), 64));
  Term is_even = shift ? t_is_zero(g, t_extract(g, distance, 0, shift)) : t_bool(g, true);
  PUSH(g->arena, *ranges, t_or(g, t_not(g, is_even), within));
}

static bool follows_trips(const Cut *cut, Term t) {
  Graph *g = cut->pairing->g;
  return is_older(g, t, cut->border, cut->trips) && !is_older(g, t, cut->border, 0);
}

// A comparison that keeps the loop going has done so on the trip before.
static void propose_from_test(const Cut *cut, const Strand *then, const Executed *test,
                              Terms *ranges) {
  Graph *g = cut->pairing->g;
  if (strcmp(test->instruction->opcode, "G_ICMP") != 0 || test->results->count != 1 ||
      !follows_trips(cut, test->results->at->bits))
    return;
  const char *predicate = test->instruction->uses.items[0].text;
  if (!strcmp(predicate, "eq") || !strcmp(predicate, "ne")) {
    propose_meeting(cut, test->in[1].at->bits, test->in[2].at->bits, ranges);
    return;
  }
  Term outcomes[] = {test->results->at->bits, t_not(g, test->results->at->bits)};
  for (size_t i = 0; i < COUNT_OF(outcomes); i++)
    if (is_excluded(cut->pairing, ground_of(cut->pairing, then), 0, outcomes[!i], REACH_NEAR))
      PUSH(g->arena, *ranges,
           t_or(g, t_is_zero(g, cut->trips),
                on_trip(cut, outcomes[i], t_add_const(g, cut->trips, -1))));
}

// A narrow counter that does not wrap can be widened.
static void propose_from_counter(const Cut *cut, const Variable *variable, Terms *ranges) {
  Graph *g = cut->pairing->g;
  Value now = supposed_value(cut, variable);
  if (variable->form.kind != FORM_STEPS || now.count != 1 ||
      value_width(g, now) >= cut->pairing->run.p->address_width)
    return;
  Term first = cut->entry.live[variable->index].latest.at->bits;
  Term amount = t_sext(g, variable->form.amount, 64);
  Term few = t_below(g, cut->trips, UINT64_C(1) << value_width(g, now));
  Term (*const widen[])(Graph *, Term, uint32_t) = {t_sext, t_zext};
  for (size_t i = 0; i < COUNT_OF(widen); i++) {
    Term exact =
        t_eq(g, widen[i](g, now.at->bits, 64), stepped(cut, widen[i](g, first, 64), amount));
    PUSH(g->arena, *ranges, t_or(g, now.at->poison, t_and(g, few, exact)));
  }
}

// Keeps those that hold when the strand comes to the cut, after that many trips.
static bool keep_those_holding(const Cut *cut, Terms *ranges, const Strand *strand, Term trips,
                               Term assumed) {
  Graph *g = cut->pairing->g;
  Instance next = {0};
  PUSH(g->arena, next.choices, cut->trips);
  PUSH(g->arena, next.values, trips);
  EACH (variable, cut->invariant->variables) {
    PUSH(g->arena, next.choices, free_value(cut, variable).at->poison);
    PUSH(g->arena, next.values, strand->live[variable->index].latest.at->poison);
  }
  Ground ground = strand == &cut->entry ? cut->ground : ground_of(cut->pairing, strand);
  uint32_t kept = 0, count = ranges->count;
  EACH (range, *ranges)
    if (is_excluded(cut->pairing, ground, assumed, t_not(g, instance_of(g, next, *range)),
                    REACH_MIDDLE))
      ranges->items[kept++] = *range;
  ranges->count = kept;
  return kept == count;
}

// What is found rests on how the IR's values step, and on nothing that the code does.
void survey_ranges(Cut *cut) {
  Graph *g = cut->pairing->g;
  Invariant *invariant = cut->invariant;
  Outset outset = outset_of(cut->pairing);
  Terms ranges = invariant->ranges = (Terms){0};
  Strand then;
  if (run_alone(cut, &then)) {
    const Machine *m = cut->pairing->before;
    for (uint32_t i = outset.checkpoint.before.trace.count; i < m->trace.count; i++)
      propose_from_test(cut, &then, &m->trace.items[i], &ranges);
    EACH (variable, invariant->variables)
      propose_from_counter(cut, variable, &ranges);
    keep_those_holding(cut, &ranges, &cut->entry, t_zero(g, 64), 0);
    for (bool is_stable = false; !is_stable;) {
      Term assumed = t_bool(g, true);
      EACH (range, ranges)
        assumed = t_and(g, assumed, *range);
      is_stable = keep_those_holding(cut, &ranges, &then, t_add_const(g, cut->trips, 1), assumed);
    }
  }
  outset_restore(cut->pairing, &outset);
  invariant->ranges = ranges;
  invariant->has_ranges = true;
}
