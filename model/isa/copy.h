// memcpy and its kin, in the frame or in ordinary memory.
#pragma once

#include "model/isa/processor.h"
#include "model/ops/routines.h"

void processor_copy(Processor *p, const BulkCopy *copy);
