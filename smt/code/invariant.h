// What holds each time that the IR comes to one block of a loop, and the code to one instruction.
//
// It says how to get each value of the IR, each register and each stack slot from what they were
// on entry, the number of trips so far, and the values of the IR that may be anything. It begins
// by saying that nothing changes. A trip from the state that it describes shows what is wrong with
// it, and it is weakened until a trip shows nothing.
#pragma once

#include "smt/code/pairing.h"

typedef enum {
  FORM_KEPT,    // as on entry
  FORM_STEPS,   // as on entry, plus `amount` for each trip
  FORM_COPIES,  // the bits of `variable` from `low` up
  FORM_SHIFTED, // those, plus what it was ahead of them on entry
  FORM_FREE,
} FormKind;

// Of the bits of a register or slot above the form's width.
typedef enum { UPPER_KEPT, UPPER_SIGN, UPPER_FREE } Upper;

typedef struct {
  FormKind kind;
  uint32_t width;
  Upper upper;
  uint32_t variable, low;
  Term amount;
} Form;
typedef LIST(Form) Forms;

// A value of the IR that the loop defines. Whether it is poison is always left open: that can only
// excuse the code.
typedef struct {
  uint32_t index; // in the strand's live registers
  Form form;      // it steps element by element; it copies only an earlier one
  Term stride;    // what a survey found, or 0
} Variable;

// A unit of the register file, or with a size some bytes of the frame.
typedef struct {
  uint32_t unit, size; // for bytes, `unit` is the area
  int64_t offset;
  Form form;
  Forms refuted;
} Location;

struct Invariant {
  uint32_t block;  // of the IR
  Arrival place;   // only where it stands counts
  uint32_t passed; // the header of the code's loop, if the place is past its first test; else 0
  LIST(Variable) variables;
  LIST(Location) locations;
  bool keeps_surroundings;
  Terms ranges; // what holds of the number of trips
  bool has_ranges;
};

// One attempt at one loop. Each strand has one arrival.
typedef struct {
  Pairing *pairing;
  const Loop *loop;
  Invariant *invariant;
  Strand entry;
  Ground ground; // of the entry: what a trip rules out rests on the invariant, so it cannot help
  Term border;
  Term trips; // a leaf
  uint32_t number;
} Cut;

// invariant.c
// Begins with `known`, which may be NULL, where that has the same variables and locations.
void invariant_begin(Cut *cut, const Invariant *known);
// `first` plus the amount for each trip so far.
Term stepped(const Cut *cut, Term first, Term amount);
// The leaves of a variable on some trip.
Value free_value(const Cut *cut, const Variable *variable);
// Of a variable that copies another: those bits cut, widened, or with `amount` added.
Term copied_bits(Graph *g, Form form, Term other, uint32_t width);
Value supposed_value(const Cut *cut, const Variable *variable);
// The state at the start of some trip.
Strand invariant_suppose(Cut *cut, bool with_code);
Term location_read(const Cut *cut, const Strand *strand, const Location *location);
// The bits that a form copies, and what one that is shifted adds to them.
Term variable_bits(const Cut *cut, const Strand *strand, Form form);
Term shift_of(const Cut *cut, const Location *location, Form form);
// Whether the code counts in a way that the IR does not.
bool has_own_counter(const Graph *g, const Invariant *invariant);

// revise.c. Weakens what does not hold on entry, or after the trip from `now` to `then`, which is
// NULL if no trip comes back. Returns whether it did.
bool invariant_revise(Cut *cut, const Strand *now, const Strand *then);

// survey.c. Each runs a trip of the IR alone, and takes it back.
void survey_strides(Cut *cut);
void survey_ranges(Cut *cut);
// For a loop within such a trip.
void survey_loop(Pairing *pairing, const Loop *loop);

// cut.c
// Returns NULL once the strands that leave the loop wait at its exits, or else what went wrong.
const char *cut_here(Pairing *pairing, const Loop *loop, Strand entry);
const char *failure_of(const Pairing *pairing);
// From the header.
void run_up_to(Pairing *pairing, const Loop *loop, uint32_t block);
// Runs a trip from the strand's block round to it. Those that come back wait there.
void run_trip(Pairing *pairing, const Loop *loop, Strand strand);
typedef struct {
  Checkpoint checkpoint;
  Strands *waiting;
} Outset;
Outset outset_of(const Pairing *pairing);
void outset_restore(Pairing *pairing, const Outset *outset);
