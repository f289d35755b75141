// In one concrete run of a case: which outputs are wrong, in what way, and which instructions gave
// them. It lives in the subject's arena.
#pragma once

#include "harness/check/subject.h"

typedef struct Harms Harms;

Harms *harms_of(const Subject *subject, const Witness *witness);

// The worst of `count` obligations of the subject's query.
Harm harm_of(const Harms *harms, const Obligation *first, uint32_t count);
// For an instruction in the trace of either machine.
bool harm_is_at(const Harms *harms, const Machine *m, const Executed *executed);
