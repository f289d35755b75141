// Loads and stores as terms, for the meanings that are built on them.
#pragma once

#include "model/ops/ops.h"

// The elements in the opposite order.
Value lanes_reversed(Graph *g, Value value);

// `access.type` is the type in memory, which the value has too. An atomic load is an event.
Value load_value(Machine *m, Value pointer, const MemoryOperand *access);
void store_value(Machine *m, Value pointer, const MemoryOperand *access, Value value);

// Bytes that were read together, as World.same_bytes gives them.
Value same_bytes(Machine *m, Value bytes);

// The two halves of a read-modify-write. `stores` says whether it succeeded.
Value atomic_read(Machine *m, Value pointer, const MemoryOperand *access, Address *address);
void atomic_write(Machine *m, const MemoryOperand *access, Address address, Value value,
                  Term stores);
// A whole meaning: the first operand is the pointer, and the results the old value and success.
void compare_exchange(Step *s, Value expected, Value replacement);

// Adds to the machine's sightings, if it keeps any. `bytes` may be empty.
void note_sighting(Machine *m, Term address, Value bytes, Term length, bool store);

// The effect of a store to an image or a buffer, with these operands. Returns its position.
Term resource_store(Machine *m, const char *tag, Value data);

// memcpy, memmove and memset. `source` is a pointer, or the byte to fill with.
typedef enum { BULK_COPY, BULK_MOVE, BULK_FILL } Bulk;
void bulk_write(Machine *m, Bulk kind, Value target, Value source, Element length,
                const MemoryOperand *store, const MemoryOperand *load);
