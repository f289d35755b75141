// Verdicts and errors as text for people. Control characters from an input are shown escaped.
#pragma once

#include "harness/cases/case.h"

// file:line:col: error: message, then the source line with a caret.
void print_diagnostic(FILE *out, const Diagnostic *diagnostic);

// The verdict's line, and under it the counterexample with its replay command. `known` marks a
// failure that --known accepts.
void print_case(FILE *out, const Case *item, bool known);

// Indented lines of inputs, expected and actual values and the trace.
void print_counterexample(FILE *out, const Counterexample *counterexample);

// The guilty pass, and the code on each side of it.
void print_blame(FILE *out, const Blame *blame, bool with_after);

// The parts of that, each under a label.
void print_bindings(FILE *out, const char *label, Bindings bindings);
void print_trace(FILE *out, const char *label, Trace trace);

// What print_case() prints, as a string in the arena.
const char *case_text(Arena *arena, const Case *item, bool known);

// The text as valid UTF-8 with no control character but tab, in the arena.
const char *printable(Arena *arena, const char *text);
