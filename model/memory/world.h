// What the files of this folder share: the part of the world that concerns memory.
#pragma once

#include "model/memory/bytes.h"
#include "model/memory/memory.h"
#include "model/memory/object.h"

// What `before` promises of some accesses, from which it follows that others cannot overlap them.
typedef struct {
  uint32_t origin;
  uint32_t type; // an index in MemoryWorld.types plus 1, or 0
  uint32_t
      segment; // an address space that shares its memory with others that it cannot reach, or 0
  uint32_t unknown_slots; // stack objects that had not been captured, if the origin is not one
  bool is_constant;       // nothing changes the bytes
  uint32_t tenancy;       // how many of MemoryWorld.markers came before the access
  uint32_t scoped;        // an index in MemoryWorld.scoped plus 1, or 0
} Alias;

// The alias scopes that an access lies in and outside of. They hold within its stretch.
typedef struct {
  const Fact *scopes, *outside;
  uint32_t stretch; // where that begins in the trace
} Scoped;

// Bytes that lie side by side, the first lowest.
typedef struct {
  uint64_t place;
  uint32_t length;
  Term bits, poison; // `poison` has a bit for each byte
} Run;
typedef LIST(Run) Runs;

// A byte of a constant global that a load has taken from its initializer.
typedef struct {
  const Memory *memory;
  Address address;
  Term guard, byte;
} Recital;

typedef struct {
  uint32_t origin;
  bool starts;
} Marker;

typedef LIST(uint32_t) Indexes;

struct MemoryWorld {
  const Function *functions[2]; // of `before` and `after`; the second may be NULL
  Origins origins[2];
  uint32_t spaces; // a bit for each address space that either side accesses
  bool has_code;   // `after` is machine code
  bool has_bounds; // objects of unknown size have bounds, since `inbounds` matters
  LIST(Object) objects;
  Indexes by_origin[2]; // the index of its object plus 1, or 0
  bool has_private;
  ObjectPlace *places;      // by stack object of `before`
  LIST(ObjectPlace) merged; // globals that are parts of another symbol
  Table roots;              // by side and pointer, for `root_terms`
  Terms root_terms;
  LIST(Recital) recitals;

  Table aliases, alias_pairs;
  LIST(bool) pairs_apart;
  LIST(const Fact *) types;
  LIST(Scoped) scoped;
  LIST(Marker) markers; // of the lifetimes of stack objects that share their space
  Table buckets;        // the accesses of `before` by address, for `in_bucket`
  LIST(Indexes) in_bucket;

  bool likens_poison;
  Terms poison_of; // if so, by the bits of a byte that `before` has stored

  Table nodes, shapes;
  Table parcels, joined; // for `runs` and `joined_bytes`
  LIST(Runs) runs;
  LIST(Element) joined_bytes;
  uint32_t layers; // made so far
};

MemoryWorld *world_of(const Machine *m);
static inline unsigned side_index(const Machine *m) { return m->side == ROLE_AFTER; }

// An access may read the rest of the aligned blocks that it touches.
static inline uint64_t block_size(uint64_t size, uint64_t align) {
  return align > 1 ? (size + align - 1) / align * align : size;
}

// access.c. Where a pointer leads, if only its term is known.
Address address_by_shape(Machine *m, Type type, Term pointer);

// alias.c. An alias has a number, and 0 promises nothing.
uint32_t alias_number(const Machine *m, Alias alias);
Alias alias_of(const Machine *m, uint32_t number);
uint32_t alias_of_object(const Machine *m, const Object *object);
// That of the access that `before` is now making, through a pointer into `space`.
uint32_t alias_here(Machine *m, Address address, uint32_t space, const MemoryOperand *access,
                    bool store);
// For accesses in one era, of which one is a store.
bool aliases_apart(const Machine *m, uint32_t a, uint32_t b);
// A compiler may know more: that no pointer to an allocation has got out yet, or that the earlier
// tenants of a stack object's place are dead.
bool aliases_perhaps_apart(const Machine *m, uint32_t a, uint32_t b);

// bounds.c. An access of `before` lies within the object of its pointer.
void rely_on_bounds(Machine *m, Term pointer, Term length);

// footprint.c
void footprint_add(Machine *m, Access access);
// The alias that holds of this byte wherever `path` does. With `store`, `before` also writes it.
uint32_t footprint_alias(const Machine *m, const Memory *memory, Address byte, Term path,
                         bool store);
// An access that `before` makes on the current path, and whose block has all these bytes, or NULL.
const Access *covering_access(const Machine *m, Address address, uint64_t size);

// global.c. A byte of a constant global, or 0.
Term constant_byte(Machine *m, Address address);

// object.c. A pointer to an object is good until the next is added.
Object *object_named(const Machine *m, const char *name, uint32_t width);
Object *object_add(Machine *m, Object object, uint32_t space);
void object_has_origin(const Machine *m, const Object *object, uint32_t origin);
// NULL unless its address has been taken.
const Object *object_with_origin(const Machine *m, uint32_t origin);
// A shared object in which these bytes plainly lie, or NULL.
const Object *object_around(const Machine *m, Address address, uint64_t size);
// Its address, which becomes an input of the machine unless it is placed.
Term object_input(Machine *m, const Object *object);
// Whether a byte of shared memory lies in a stack object.
Term in_own_object(Machine *m, Address byte);
void doubt_objects(Machine *m, Caveats *doubts);

// stack.c. Whether a stack object with markers is outside its lifetime.
Term object_is_dead(Machine *m, const Memory *memory, const Object *object);
