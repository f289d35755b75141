// Commands and their options. The file harness/cli/command_NAME.c defines `const Command
// command_NAME`, and the build finds it. Parsing, --help, the man page and bash completion all come
// from that one table.
#pragma once

#include "model/base/arena.h"

enum { EXIT_FOUND = 1, EXIT_ERROR = 2, EXIT_UNPROVED = 3 };

typedef enum {
  OPTION_FLAG,
  OPTION_TEXT,    // may be repeated: argument_text() gives the last, argument_list() all
  OPTION_SECONDS, // a number, not negative
  OPTION_NUMBER,  // a whole number, not negative
  OPTION_COUNT,   // a whole number from 1 to 2^31 - 1
} OptionKind;

typedef struct {
  const char *name; // without dashes
  OptionKind kind;
  // What --help calls the value. FILE, PATH and DIR complete as such. A value such as `one|two`
  // lists the only words that are accepted.
  const char *value;
  const char *help;
} Option;

// Rows that several commands have.
// clang-format off
#define OPTION_LLC {"llc", OPTION_TEXT, "PATH", "the llc to test (default: the newest on PATH)"}
#define OPTION_OPT {"opt", OPTION_TEXT, "PATH", "the opt to test (default: the one beside llc)"}
#define OPTION_TIMEOUT {"timeout", OPTION_SECONDS, "S", "seconds for each case (default: 20)"}
#define OPTION_JOBS {"jobs", OPTION_COUNT, "N", "threads to use (default: one for each core)"}
#define OPTION_SEED {"seed", OPTION_NUMBER, "N", "seed for random inputs (default: 0)"}
#define OPTION_JSON {"json", OPTION_FLAG, NULL, "print one JSON object on each line"}
#define OPTION_KNOWN {"known", OPTION_TEXT, "FILE", "accept the failures that FILE lists"}
#define OPTION_WRITE_KNOWN {"write-known", OPTION_TEXT, "FILE", "add a rule to FILE for each failure that it lacks"}
#define OPTION_BASE_LLC {"base-llc", OPTION_TEXT, "PATH", "accept what this llc gets wrong too"}
// clang-format on

typedef struct Command Command;

typedef struct {
  const Option *option;
  const char *value;
} GivenOption;

// A command line that fits its command's table.
typedef struct {
  Arena *arena; // lasts until the command returns
  const Command *command;
  Strings operands;
  bool has_rest; // there was a `--`
  Strings rest;  // the words after it
  LIST(GivenOption) given;
} Arguments;

struct Command {
  const char *name;
  const char *summary;     // one line, in lower case
  const char *usage;       // a line for each form, without "lowproof NAME "
  const char *description; // paragraphs, already wrapped to 80 columns
  const char *examples;    // whole command lines; a line that starts with # is a comment
  const Option *options;   // ends with {0}
  bool takes_rest;         // accepts `-- FLAGS`
  int (*run)(const Arguments *arguments); // returns the exit code
};

// Every command, then NULL.
extern const Command *const commands[];

// Reads the words after the command's name. Returns NULL, or why they are wrong.
const char *arguments_parse(Arena *arena, const Command *command, Strings words, Arguments *out);

// An option that the command does not have counts as not given.
bool argument_given(const Arguments *arguments, const char *name);
const char *argument_text(const Arguments *arguments, const char *name); // NULL if not given
Strings argument_list(const Arguments *arguments, const char *name);
double argument_seconds(const Arguments *arguments, const char *name, double otherwise);
uint64_t argument_number(const Arguments *arguments, const char *name, uint64_t otherwise);
// --jobs, or the number of cores.
unsigned argument_jobs(const Arguments *arguments);

// Both print "lowproof: error: ..." and return EXIT_ERROR. The second adds a pointer to --help.
int command_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
int usage_error(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
