// The motifs that programs of IR have learnt to avoid. A motif is the opcodes and classes of type
// of a least failing program. Where most programs that have it fail, more would only repeat that.
#pragma once

#include "harness/campaign/ir/pipeline.h"
#include "harness/campaign/ir/sketch.h"
#include "harness/cases/case.h"

// Threads may share one. It keeps a bounded number of motifs.
typedef struct IrSuspects IrSuspects;

IrSuspects *ir_suspects_new(void);
void ir_suspects_free(IrSuspects *suspects);

void ir_suspects_learn(IrSuspects *suspects, Selector selector, const Sketch *sketch,
                       const Case *item);
bool ir_suspects_avoid(IrSuspects *suspects, Generator *g, Selector selector, const Sketch *sketch);
