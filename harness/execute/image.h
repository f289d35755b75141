// Puts arguments into an image of the sandbox, and takes results out, as a placement says.
#pragma once

#include "harness/check/check.h"
#include "harness/execute/sandbox.h"

// A function of IR with its calling convention.
typedef struct {
  Processor *processor;
  Placement placement;
} Convention;

// NULL if the target or the signature has none.
Convention *convention_of(Arena *arena, const Function *source, const CheckOptions *options);
// The stack pointer as the function finds it, and where a hidden pointer leads.
uint64_t convention_stack(const Convention *convention);
uint64_t convention_pointer(uint32_t index);

// `at` counts bits from the start of the image.
Bits image_read(Arena *arena, const uint8_t *image, uint64_t at, uint32_t width);
void image_write(Image image, uint64_t at, Bits bits);
static inline uint64_t image_field(Bitfield field) {
  return UINT64_C(8) * (IMAGE_UNITS + field.unit * UNIT_BYTES) + field.low;
}
uint64_t image_spot(const Convention *convention, Spot spot);
// The width of a piece with its extension.
uint32_t piece_bits(const Piece *piece);

// Sets the stack pointer, the hidden pointers and the arguments. Other bits stay as they are.
// Returns false if they do not fit.
bool image_enter(const Convention *convention, Image image, const Bits *arguments);
