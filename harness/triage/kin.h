// Selectors and targets share much code, so one fault there shows under several keys.
#pragma once

#include "harness/triage/cause.h"
#include "harness/triage/judge.h"

bool is_late_crash(const Cause *cause);
// Whether the two failures are alike but for the target, the selector or the features.
bool may_be_kin(const Cause *a, const Cause *b);
// The program of `guest` under the flags of `host`, to be judged.
Program *kin_trial(Judge *judge, const Program *guest, const Program *host);
// Whether that trial, once judged, fails as the host does.
bool kin_confirms(Arena *arena, const Program *trial, const Cause *host);
