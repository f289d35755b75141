// Where a calling convention puts the arguments and results of one signature. An instruction set
// fills this in from its ABI's documents; model/code sets it up on entry and checks it at each call
// and return. Bits that no piece covers are arbitrary.
#pragma once

#include "model/isa/isa.h"

typedef enum { IN_REGISTER, ON_STACK, BEHIND_POINTER } Medium;

typedef struct {
  Medium medium;
  Bitfield field;   // IN_REGISTER: the piece lies in its low bits
  int64_t offset;   // in bytes: from the stack pointer as the callee finds it, or from the pointer
  uint32_t pointer; // BEHIND_POINTER: an index in Placement.pointers
} Spot;

typedef enum { EXTEND_NONE, EXTEND_ZERO, EXTEND_SIGN, EXTEND_ONES } Extension;

// Some bits of one parameter, whose element 0 is lowest. In memory they are one integer, in the
// target's byte order, of `extended` bits rounded up to bytes. Pieces may repeat the same bits.
typedef struct {
  uint32_t parameter;
  uint32_t low, width;
  Extension extension;
  uint32_t extended; // the width once extended; 0 for `width`
  Spot spot;
  bool is_contents; // not the bits of a byval or byref pointer, but all the bytes that it points to
} Piece;
typedef LIST(Piece) Pieces;

// A pointer that IR does not show: to the caller's copy of an argument, or to room for the results.
typedef struct {
  Spot spot;
  uint32_t width; // 0 for that of the stack pointer
  uint64_t size, align;
  bool read_only;
  Bitfield returned_in; // where the callee gives it back, if it must
} HiddenPointer;

typedef LIST(Bitfield) Bitfields;

// Where a variadic function keeps the registers that may carry unnamed arguments.
typedef struct {
  const char *name;
  uint64_t size, align;
  bool is_fixed; // it lies at `offset` on the stack, and not where the code likes
  int64_t offset;
} RegisterArea;

typedef struct {
  uint32_t area;
  uint64_t offset;
  Bitfield field;
  Term needed; // where this is false, the caller has said that it carries nothing; may be 0
} SavedRegister;

// A member of a va_list: a number, which may count from the stack or from a save area.
typedef enum { FROM_ZERO, FROM_STACK_POINTER, FROM_SAVE_AREA } ListBase;
typedef struct {
  uint32_t offset, size;
  ListBase base;
  int64_t value;
  uint32_t area;
} ListField;

// What va_start sets up. A va_list of one field is a pointer, which va_arg steps along.
typedef struct {
  LIST(RegisterArea) areas;
  LIST(SavedRegister) saved;
  LIST(ListField) fields;
  uint32_t slot; // the least size and alignment of an argument on the stack
} Variadic;

// Makes the va_list a pointer that steps over `count` units, from `first` on, and then the stack
// from `stack` on, just below which those are saved.
void variadic_in_line(Processor *p, Variadic *variadic, uint32_t first, uint32_t count,
                      int64_t stack);

struct Placement {
  const Signature *signature;
  Pieces arguments, results;
  LIST(HiddenPointer) pointers;
  struct {
    Bitfield from, to;
  } given_back;         // an argument that the callee leaves in a register, if they have a width
  uint64_t stack_size;  // of the arguments on the stack, which the callee may overwrite
  uint64_t callee_pops; // how much of that the callee removes
  Bitfields preserved;  // what the callee gives back as it found it, apart from the stack pointer
  Bitfields ambient;  // what has the same value on entry, at each call and after it, and on return
  bool never_returns; // to a caller: it is a kernel or a shader, with no return address
  Variadic variadic;  // of the running function, even if it has no unnamed arguments itself
  uint32_t vector_registers; // how many carry arguments, for an ABI that has the caller say so
};

// Swift marks an asynchronous frame by bit 60 of the saved frame pointer, so no live one has it.
void give_plain_frame_pointer(Processor *p, Parameters parameters, uint32_t unit);
// Has the callee leave its sret argument in this register, once the arguments are placed.
void give_back_result_pointer(Placement *placement, Bitfield field);
