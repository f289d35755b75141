// The failures that triage is given, each replayed. They last as long as the judge.
#pragma once

#include "harness/triage/triage.h"

typedef LIST(Earlier) Earliers;

typedef struct {
  const char *origin; // a file, and the function if it has several
  Failure names;      // for --known
  Program *program;   // as reduced so far; NULL if no compiler is involved
  Verdict recorded;   // the failure that a campaign or an earlier triage saw, if it comes from one
  const Earlier *earlier; // the group whose reproducer it is, or NULL
  bool excused;           // the base compiler does not get it right either
  // Without a program: the verdict, and the file that shows it.
  Case item;
  const char *label; // the catalog entry and mistake, or the file and function
  const char *extension, *content;
  size_t size;
} Sample;
typedef LIST(Sample) Samples;

// A compiler that has not finished one function in this many CPU seconds is taken to hang, until
// the reproducer is tried with the usual limit.
enum { QUICK_COMPILE_SECONDS = 1 };

static inline const Case *sample_case(const Sample *sample) {
  return sample->program ? &sample->program->item : &sample->item;
}

Samples samples_gather(Judge *judge, const TriageOptions *options, Earliers earliers,
                       Diagnostic *error);

// Adds the case of a test file or pair. `text` is the file's.
void samples_add_case(Judge *judge, Samples *samples, const Case *item, const char *text);
// Replays the crash files of libFuzzer and AFL++.
void samples_add_crashes(Judge *judge, Samples *samples, Strings paths, Diagnostic *error);
// Whether the file is an input of one of lowproof's fuzz targets.
bool is_crash_file(Arena *arena, const char *path);

static inline bool sample_is_reducible(const Sample *sample) {
  return sample->program && !sample->earlier &&
         verdict_exit_code(sample->program->item.result.verdict) == 1;
}

// Whether a campaign found wrong machine code for a loop. Each try at that is dear, and unless the
// fault stays without the loop, the rest of the program does not bear on its cause.
bool sample_is_wrong_loop(const Sample *sample);
// Cuts each short program down to few instructions with the same fault, which is quick.
void samples_cut(Judge *judge, Samples samples);
// Reduces any program as far as it goes. Returns NULL, or why it cannot.
const char *samples_simplify(Judge *judge, Samples samples);
