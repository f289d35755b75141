// What the names in assembly stand for: labels, the file's own data, and the globals of the IR.
#pragma once

#include "model/isa/processor.h"

Term label_address(Processor *p, uint32_t block);
// `name` is as the assembler has it.
Term symbol_term(Processor *p, const char *name);
// `name` is as the IR has it.
Term ir_symbol(Processor *p, const char *name);
// The name in IR of the global that lies exactly there, or NULL.
const char *symbol_at(const Processor *p, Term address);
// What the assembly defines for a global of the IR, or NULL. `*offset` is where in that it lies.
const Global *symbol_definition(Processor *p, const char *ir_name, int64_t *offset);

// The back end may merge globals into one symbol, and name each part by an alias. Returns the
// address of the whole, or 0 if `name` is none that has a part which the IR uses.
Term merged_globals(Processor *p, const char *name);

// `size` bytes of data, with its fixups applied, as an integer in the target's byte order. The
// names in the fixups are those of IR if `from_ir`.
Term data_read(Processor *p, const Global *data, bool from_ir, uint64_t offset, uint32_t size);
// The block with this label, or -1.
int64_t block_labelled(const Function *function, const char *label);
// The assembly's own symbol for that name, which may be an alias. NULL if it has none.
const Global *symbol_emitted(Processor *p, const char *ir_name);
// Whether an operand of the function names this symbol of the assembly.
bool symbol_is_used(const Processor *p, const char *name);
// Demands that a symbol of the assembly is thread-local in the IR, or that it is not.
void symbol_expect_kind(Processor *p, const char *name, bool thread_local);
// Whether the IR has a symbol of the assembly as a variable.
bool symbol_is_variable(Processor *p, const char *name);
