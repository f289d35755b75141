// What AMDGPU's intrinsics and its machine instructions compute alike.
#pragma once

#include "model/state/machine.h"

typedef struct {
  uint32_t count; // of elements in each factor, which has 32 bits
  Term factors[2];
  bool factor_is_signed[2];
  bool is_signed, clamps; // the addend and the result
} Dot;
Term dot_product_of(Graph *g, Dot dot, Term addend);

// A comparison by LLVM's number for its predicate: of floats below 16, of integers from 32 to 41.
Term compared_by_number(Machine *m, uint32_t predicate, Term x, Term y);

// The result of the intrinsic of this name, of which only that it is a function is known. The first
// operand is lowest.
Term fixed_function(Machine *m, const char *name, uint32_t width, Term operands);
// Conversions of 8-bit floats, which are such functions. The seed for rounding may be 0.
Term small_float_from(Machine *m, bool is_bf8, Term x, Term seed);
Term small_float_value(Machine *m, bool is_bf8, Term byte);

// What a wave is started with. It is the same input on both sides.
typedef enum {
  ITEM_X,
  GROUP_X = ITEM_X + 3,
  DISPATCH_POINTER = GROUP_X + 3,
  QUEUE_POINTER,
  IMPLICIT_POINTER,
  DISPATCH_ID,
} Launch;
// A work-item's id has 10 bits.
Term launch_value(Machine *m, Launch which);
// The attribute by which a function does without it.
const char *launch_attribute(Arena *arena, Launch which);
// How many work-items a group of this function has at most along an axis, or with 3 in all.
uint64_t group_size(const Function *function, uint32_t axis);

// What the intrinsics and the instructions of these names do. An export has a value for each
// channel that is on.
void export_values(Machine *m, uint32_t target, uint32_t channels, uint32_t flags, Value values);
enum { EXPORT_DONE = 1, EXPORT_VALID = 2, EXPORT_PACKED = 4 };
// An ordered effect such as "s.sendmsg". The data may be 0.
void wave_effect(Machine *m, const char *name, uint32_t number, Term data);
// A step of interpolating an attribute of the lane's primitive. `x` and `y` may be 0.
Term interpolated(Machine *m, const char *step, uint32_t attribute, uint32_t channel, Term m0,
                  Term x, Term y);

// What v_med3 gives for three numbers, given their median with -0 below +0.
Term median_by_hardware(Machine *m, const Term *x, Term median);
