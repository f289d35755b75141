// The objects that a function can name: stack objects, constants of the pool and globals.
//
// One whose address does not escape is private: it has a memory of its own, which no other pointer
// and no callee reaches. The rest are ranges of shared memory.
#pragma once

#include "model/memory/origins.h"
#include "model/state/machine.h"

typedef enum { OBJECT_STACK, OBJECT_POOL, OBJECT_GLOBAL, OBJECT_FLAG } ObjectKind;

typedef struct {
  ObjectKind kind;
  const char *name;
  Term pointer;
  Address start;     // in the memory that holds it
  uint64_t size;     // 0 if it is not known
  uint64_t align[2]; // by side
  uint32_t origin;   // as `before` numbers them, or ORIGIN_NONE
  bool is_private, is_compared;
  bool has_lifetime[2]; // by side: it is dead until a marker starts it
  bool on_side[2];      // which of `before` and `after` have it
  bool may_be_lost; // it is private, though pointers to it are made in ways that are not followed
  bool is_placed;   // its address is not an input of its own
  Term contents;    // if it is private, those on entry; 0 where they are undefined
  const Global *data[2]; // by side; may be NULL
} Object;

// Where machine code keeps an object of the IR.
typedef struct {
  const char *name;  // of a global
  Term address;      // 0 if that is not known
  bool shares_space; // with another, whose lifetime is apart from its own
} ObjectPlace;

// These two come before the object's first use.
void place_stack_object(Machine *before, uint32_t index, ObjectPlace place);
void place_global(Machine *before, ObjectPlace place);
// Memory that the function owns as it does a stack object: for the code a byval argument, and for
// the IR an area in which registers are saved.
void add_own_object(Machine *m, const char *name, Term address, uint64_t size, uint32_t space);

Term stack_address(Machine *m, uint32_t index, uint32_t width);
Term pool_address(Machine *m, uint32_t index, uint32_t width);
// Bytes that nothing changes and no other pointer reaches, at one address for both sides.
Term constant_address(Machine *m, const char *name, uint32_t width, Term contents, uint64_t align);
Term global_address(Machine *m, const char *name, uint32_t width);

// Makes a dynamic alloca, and returns its address, which is as wide as the size.
Term stack_allocate(Machine *m, Term size, uint64_t align);

const Origins *origins_in(const Machine *m);
// Starts or ends the lifetime of the stack object that the running instruction names.
void mark_lifetime(Machine *m, bool starts);
// The memory that a pointer into an address space reaches, and its address there.
Address shared_address(Machine *m, uint32_t space, Term pointer);
// Whether either side has a memory operand in this address space, which is below 32.
bool space_is_accessed(const Machine *m, uint32_t space);
// Whether the pointer is plainly an offset from a constant of a pool.
bool points_into_pool(const Machine *m, Term pointer);
