// A run's verdicts as the files that CI systems read: JUnit XML and SARIF 2.1.0.
#pragma once

#include "harness/cases/case.h"

typedef struct {
  const char *file, *function, *config;
  uint32_t line;
  Verdict verdict;
  bool accepted;      // by --known, --base-llc or --allow-unproved
  const char *reason; // may be NULL
  const char *text;   // as printed for people; NULL for a case that passed
  double seconds;
} Record;
typedef LIST(Record) Records;

// The record lives in the arena.
Record record_from_case(Arena *arena, const Case *item, bool accepted);

// What each kind of file has near its start.
#define JUNIT_MARK "<testsuites name=\"lowproof\""
#define SARIF_MARK "\"name\": \"lowproof\""

// A test suite for each file. What would fail the run is a failure, or an error for exit code 2.
// What is skipped or accepted is skipped.
void write_junit(FILE *out, Records records);

// A result for each case that did not pass: an error, a warning if it is only unproved, and
// suppressed if it is accepted.
void write_sarif(FILE *out, Records records);
