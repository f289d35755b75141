// Buffers and images, which the intrinsics and the machine instructions reach in the same way. What
// they hold is a free function, and a store to one is an ordered effect.
#pragma once

#include "model/state/machine.h"

typedef struct {
  Term descriptor, index, offset, scalar_offset;
  Term poison;
  bool indexed;
  uint64_t format, policy; // the format is one more than the operand, or 0
} BufferPlace;

// The channels of a formatted access, or the bytes of a plain one, the first lowest.
Term buffer_bytes(Machine *m, const BufferPlace *place, uint32_t size);
Term buffer_scalar_bytes(Machine *m, const BufferPlace *place, uint32_t size);
Term buffer_channel(Machine *m, const BufferPlace *place, uint32_t width, uint32_t index);
Term buffer_status(Machine *m, const BufferPlace *place);
void buffer_store_bytes(Machine *m, const BufferPlace *place, Value bytes);
void buffer_store_channels(Machine *m, const BufferPlace *place, const Value *channels,
                           uint32_t count);
// Returns the old value. `kind` is as in the intrinsic's name, and `type` that of the result.
Term buffer_update(Machine *m, const BufferPlace *place, const char *kind, Type type, Value data);
// Whether a vector load of `after` does the work of a scalar one of `before`.
bool stands_for_scalar_load(Machine *m, const BufferPlace *place, bool is_invariant);

typedef struct {
  const char *name;
  uint32_t coordinates, slopes; // the slopes are those in one direction
} ImageShape;
// By the hardware's number for it.
extern const ImageShape image_shapes[8];

typedef struct {
  const char *operation; // as in the intrinsic's name: sample.c.d
  const ImageShape *shape;
  Term descriptor, sampler; // the sampler may be 0
  Terms address;            // in the intrinsic's order, of 16 or 32 bits each
  Term poison;
  uint32_t mask, failure, policy;
  bool unnormalized;
} ImagePlace;

// Splits the name of an image intrinsic. Returns false if it is none.
bool image_named(Arena *arena, const char *intrinsic, ImagePlace *place);
// Whether the operation's name has this part between its dots.
bool image_has(const ImagePlace *place, const char *part);
bool image_has_sampler(const ImagePlace *place);
uint32_t image_element_count(const ImagePlace *place);
Term image_element(Machine *m, const ImagePlace *place, uint32_t width, uint32_t index);
Term image_status(Machine *m, const ImagePlace *place);
// A store or an atomic, which returns `width` bits.
Term image_effect(Machine *m, const ImagePlace *place, Value data, uint32_t width);

// A load that reports failure leaves its registers alone when it fails. This is what they must then
// hold.
Term unless_failed(Machine *m, Term status, Term data);
// Notes an access beside machine code, and doubts one that the code makes at another time.
void note_resource(Machine *m, Term key);
// The bits of a cache policy that the hardware has.
uint32_t policy_seen(Machine *m, uint64_t policy, bool is_atomic);
