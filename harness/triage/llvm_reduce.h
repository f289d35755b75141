// Reduces with llvm-reduce, for IR and for the MIR that our own edits cannot hold.
#pragma once

#include "harness/triage/samples.h"

// Gives each sample that `wanted` picks the smallest program that llvm-reduce finds with the same
// fault. Returns NULL, or why it cannot be run.
const char *samples_llvm_reduce(Judge *judge, Samples samples, bool (*wanted)(const Program *));
