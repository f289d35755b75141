// A GPU wave, seen from one arbitrary lane. The machine runs that lane, so a value of a vector
// register is a term over the lane's number, and another lane's value is the same term at another
// number. Masks are ordinary terms with a bit for each lane. What holds for the observed lane holds
// for all, at the cost of one.
#pragma once

#include "model/state/machine.h"

typedef enum {
  VIEW_EXACT,
  // A ballot is only known at the observed lane and the first active one. Fit for proofs alone.
  VIEW_SKETCH,
  // The observed lane runs as if it were always active and always first. Only a guess.
  VIEW_ALONE,
} WaveView;

typedef enum { VARIANCE_UNKNOWN, UNIFORM, DIVERGENT } Variance;

typedef struct Wave {
  uint32_t width;
  Term lane;              // the observed one, which was active on entry unless none was
  Terms members;          // the lanes that may have been active on entry
  Term entry, exec, exit; // the exec mask at the start, now, and at the return
  Term trespass;          // a lane that was off on entry has run an instruction
  Term shares_private;    // one load for the wave has read memory that may be a lane's own
  WaveView view;
  bool banked;  // operands that must be scalars are read from the first active lane
  bool crossed; // one lane has depended on another, or on the exec mask
  bool scc_changed;
  uint32_t sketches;
  LIST(Variance) variance; // by term
  LIST(Term) images;       // by term, for wave_at_lane()
} Wave;

// The inputs that stand for the entry mask and the observed lane.
#define WAVE_EXEC "$exec"
#define WAVE_LANE "lane"

// Gives the machine a wave. Any lanes may be active if `few` is 0, else that many at most, in any
// places. If the entry mask is pinned, just its lanes are.
void wave_begin(Machine *m, uint32_t width, bool banked, uint32_t few);
// Adds what only holds for a lane that is active on entry. To be called once the function has run.
void wave_end(Machine *m);

// Whether a register unit, such as $vgpr0, holds a value for each lane.
bool is_lane_register(const char *name);
// A free value that may differ between lanes.
Term wave_free_value(Machine *m, const char *name, uint32_t width);
// Says that the choices from this leaf on were made once for the whole wave.
void wave_share_choices(Machine *m, uint32_t first_leaf);

bool wave_diverges(Machine *m, Term t);
Term wave_at_lane(Machine *m, Term t, Term lane);
Value wave_value_at(Machine *m, Value value, Term lane);
// Lane 0 if the mask is empty.
Term wave_first_lane(Machine *m, Term mask);
// The value in the first active lane.
Value wave_first(Machine *m, Value value);
// The lanes that are active and have the condition.
Term wave_ballot(Machine *m, Term condition);

Term mask_has(Graph *g, Term mask, Term lane);
// Whether the observed lane is active now.
Term wave_is_active(Machine *m);
// Notes that the active lanes run an instruction.
void wave_run_lanes(Machine *m);
void wave_set_exec(Machine *m, Term exec);
