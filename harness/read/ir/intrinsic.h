// The way back from a generic opcode to the intrinsic that the IR reader maps to it.
#pragma once

// Without "llvm." and types. NULL unless an intrinsic takes just the opcode's operands.
const char *intrinsic_of_opcode(const char *opcode);
