// What checking one case gives. All of it is text, in the arena that the caller passed.
#pragma once

#include "model/base/arena.h"

typedef enum {
  VERDICT_NONE, // none was given, which is a fault in lowproof
  VERDICT_PROVED,
  VERDICT_UNCHANGED,
  VERDICT_SKIPPED,
  VERDICT_BOUNDED,
  VERDICT_TESTED,
  VERDICT_UNSUPPORTED,
  VERDICT_REFUTED,
  VERDICT_INVALID,
  VERDICT_CRASH,
  VERDICT_HANG,
  VERDICT_ERROR, // a fault in lowproof, or input that cannot be read
  VERDICT_COUNT
} Verdict;

const char *verdict_name(Verdict verdict);
// The exit code that this verdict alone would give.
int verdict_exit_code(Verdict verdict);

// In what way an output is wrong, the mildest first.
typedef enum {
  HARM_NONE,
  HARM_NAN, // it is a NaN as it should be, but a quieted or otherwise different one
  HARM_ZERO_SIGN,
  HARM_FLOAT,
  HARM_EFFECT, // an access, a call or a rule of the ABI
  HARM_MEMORY,
  HARM_INTEGER,
} Harm;

typedef struct {
  const char *name;
  const char *value; // hexadecimal, or "poison"
  const char *note;  // the value as a float, where it is used as one; else NULL
  Harm harm;         // of an output
} Binding;
typedef LIST(Binding) Bindings;

// One executed instruction and what it defined.
typedef struct {
  uint32_t line;
  const char *text, *value;
  bool differs; // it gives an output, or makes an access, on which the two sides differ
} TraceLine;
typedef LIST(TraceLine) Trace;

// Each binding of the first four lists can be passed to `lowproof eval` as --set NAME=VALUE.
typedef struct {
  Bindings inputs, choices, memory, functions;
  Bindings passed; // where machine code finds its arguments; each note names the argument
  Bindings expected, actual;
  Trace before, after;
  Strings remarks; // further lines to show: a table of lanes, the iteration that differs
} Counterexample;

typedef enum { NOT_AUDITED, AUDIT_UNCONFIRMED, AUDIT_CONFIRMED } Audit;

// The largest error that was found in a float result that need not be exact.
typedef struct {
  uint64_t inputs; // that were run; 0 if nothing was measured
  bool all_inputs; // otherwise the error may be larger elsewhere
  double ulp;
  Bindings at;
} WorstError;

typedef struct {
  Verdict verdict;
  const char *method, *reason, *kind; // each may be NULL
  Strings assumes;
  uint64_t tested;                // inputs that agreed, for VERDICT_TESTED
  Counterexample *counterexample; // for VERDICT_REFUTED
  bool doubtful; // VERDICT_UNSUPPORTED for a difference that was found but cannot be trusted
  // Of a refutation of assembly: "natively" or "under QEMU" if a real run shows the difference, and
  // what that run gave or why there is none. Each may be NULL.
  const char *executed, *execution;
  Audit audit;
  WorstError worst;
  double seconds;
} Result;
