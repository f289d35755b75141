// Finds where to cut a loop. The back end moves tests from one end of a loop to the other, so the
// two headers need not go together.
#include "smt/code/invariant.h"

enum { MAX_ENTRIES = 4, MAX_TEST_STEPS = 6 };

typedef enum {
  CUT_AGAIN,     // where it was cut before, if the code is there
  CUT_WITHIN,    // the code has entered its loop already
  CUT_PAST_TEST, // the code's loop begins with a test that the IR has before the loop and at its
                 // end
  CUT_AT_HEADERS,
  CUT_ROTATED, // the IR's loop begins with a test that the code has before the loop and at its end
  CUT_ROTATED_PAST_TEST, // and the code has split that test, and left a part at the beginning
  CUT_AS_IT_STANDS,
  CUT_SECOND_HEADER,
  CUT_COUNT
} Attempt;

static uint32_t block_after_test(const Pairing *pairing, const Loop *loop, uint32_t test) {
  uint32_t inside = NO_BLOCK, count = 0;
  EACH (successor, pairing->before->function->blocks.items[test].successors)
    if (loop->contains[*successor] && *successor != inside) {
      inside = *successor;
      count++;
    }
  return count == 1 && inside != loop->header && pairing->flow.loop_of[inside] == loop ? inside
                                                                                       : NO_BLOCK;
}

// Runs the code past the last of its next forks that the IR has already decided. Returns false if
// there is none.
static bool pass_tests(Pairing *pairing, Strand *strand) {
  Checkpoint checkpoint = checkpoint_of(pairing);
  Strand ahead = *strand;
  bool has_passed = false;
  frontier_release(pairing, &ahead);
  for (uint32_t steps = 0; steps < MAX_TEST_STEPS && frontier_next(pairing, &ahead) >= 0; steps++) {
    uint32_t forks = pairing->after->branches.count;
    frontier_step(pairing, &ahead, 0);
    if (has_failed(pairing) || ahead.code.count != 1 || is_held(pairing, ahead.code.items))
      break;
    if (pairing->after->branches.count > forks) {
      checkpoint = checkpoint_of(pairing);
      *strand = ahead;
      has_passed = true;
    }
  }
  checkpoint_restore(pairing, &checkpoint);
  return has_passed;
}

// The header of the code's innermost loop around the strand, if the IR is in fewer loops. Else 0.
static uint32_t loop_entered(const Pairing *pairing, const Strand *strand) {
  const Shape *shape = pairing->run.shape;
  const Arrival *arrival = strand->code.items;
  uint32_t count = 0, inner = 0;
  if (strand->code.count != 1 || arrival_at_header(&pairing->run, arrival))
    return 0;
  for (uint32_t block = 0; block < shape->graph.blocks.count; block++)
    if (shape->is_header[block] && shape_loop_holds(shape, block, arrival->block)) {
      count++;
      inner = shape->rank[block] > shape->rank[inner] ? block : inner;
    }
  return count >= pairing->depth ? inner : 0;
}

static bool is_at(const Strand *strand, const Invariant *known) {
  return known && known->block == strand->block && strand->code.count == 1 &&
         arrivals_coincide(strand->code.items, &known->place);
}

// Moves the strand to where the attempt cuts, or returns false if that makes no sense here.
static bool go_to_cut(Pairing *pairing, const Loop *loop, Attempt attempt, Strand *strand,
                      uint32_t *passed) {
  const Invariant *known = pairing->invariants[loop->header];
  uint32_t rotated = block_after_test(pairing, loop, loop->header);
  if (attempt == CUT_AGAIN) {
    *passed = known ? known->passed : 0;
    return is_at(strand, known);
  }
  if (attempt == CUT_WITHIN)
    return (*passed = loop_entered(pairing, strand));
  bool rotates = attempt == CUT_ROTATED || attempt == CUT_ROTATED_PAST_TEST;
  if (rotates ? rotated == NO_BLOCK : known && known->block == rotated)
    return false;
  if (rotates) {
    PUSH(pairing->g->arena, pairing->waiting[loop->header], *strand);
    run_up_to(pairing, loop, rotated);
    Strands onward = strands_take(pairing, rotated, 1);
    *strand = onward.count ? onward.items[0] : (Strand){0};
  }
  if (attempt != CUT_AS_IT_STANDS)
    frontier_approach(pairing, strand);
  if (attempt == CUT_SECOND_HEADER) {
    frontier_release(pairing, strand);
    frontier_approach(pairing, strand);
  }
  if (attempt != CUT_PAST_TEST && attempt != CUT_ROTATED_PAST_TEST)
    return true;
  *passed = strand->code.count == 1 && is_held(pairing, strand->code.items)
                ? strand->code.items->block
                : 0;
  return *passed && (!known || known->passed) && pass_tests(pairing, strand);
}

static void prove_from(Pairing *pairing, const Loop *loop, Strand entry) {
  Invariant **known = &pairing->invariants[loop->header];
  Outset outset = outset_of(pairing);
  const char *first = NULL;
  if (*known)
    pairing->is_passed[(*known)->passed] = false;
  for (Attempt attempt = 0; attempt < CUT_COUNT && !pairing->is_lost; attempt++) {
    Strand strand = entry;
    uint32_t passed = 0;
    if (go_to_cut(pairing, loop, attempt, &strand, &passed)) {
      pairing->is_passed[passed] = true;
      const char *obstacle =
          has_failed(pairing) ? failure_of(pairing) : cut_here(pairing, loop, strand);
      if (!obstacle && *known)
        (*known)->passed = passed;
      if (!obstacle)
        return;
      pairing->is_passed[passed] = false;
      first = first ? first : obstacle;
    }
    outset_restore(pairing, &outset);
  }
  pairing->is_lost = true;
  machine_fail(pairing->before, "%s", first ? first : "no place was found to cut a loop");
}

void loop_prove(Pairing *pairing, const Loop *loop) {
  if (pairing->is_survey) {
    survey_loop(pairing, loop);
    return;
  }
  Strands entries = strands_take(pairing, loop->header, MAX_ENTRIES);
  EACH (entry, entries)
    if (!has_failed(pairing))
      prove_from(pairing, loop, *entry);
}
