// How the contents of memory are kept: as layers of writes over a free function.
//
// Each byte that is stored sinks to the lowest layer in which it cannot overlap anything that lies
// beside or above it. So stores that are split, merged or reordered as a back end may do it leave
// the same layers, and loads from them build the same terms.
#pragma once

#include "model/memory/world.h"

// The bytes of one layer that have a base, a guard and an alias in common.
typedef struct {
  uint32_t space;
  Term base, guard;
  uint32_t alias;
  Bytes bits, poison; // `poison` lacks the bytes that plainly have none
} Parcel;

typedef enum {
  LAYER_BYTES,
  LAYER_FILL,
  LAYER_COPY,      // from `source` in `other`
  LAYER_UNDEFINED, // the range has no defined contents
  LAYER_UNKNOWN,   // others have changed everything
  LAYER_JOIN,      // `older` where the guard holds, and `other` elsewhere
} LayerKind;

typedef struct Layer {
  LayerKind kind;
  const struct Layer *older, *other;
  const Parcel *parcels; // in order, and apart from one another
  uint32_t count;
  Term guard;
  Address target, source;
  Term length, era;
  Element byte;
  bool has_poison;       // it or an older one may hold some
  uint32_t serial;       // larger than those of the layers beneath it
  uint32_t shape, whole; // equal for layers with the same bits, and with the same poison too
} Layer;

// A NULL layer is what memory holds on entry.
struct Memory {
  const Layer *shared, *private;
  Term era, releases, depth;
  Term cut; // the number with which the private objects were last forgotten
};

static inline const Layer *layers_of(const Memory *memory, uint32_t space) {
  return !memory ? NULL : space < PRIVATE_SPACE ? memory->shared : memory->private;
}
static inline bool layer_has_poison(const MemoryWorld *world, const Layer *layer) {
  return layer ? layer->has_poison : !world->has_code;
}
static inline Term memory_cut(Graph *g, const Memory *memory) {
  return memory ? memory->cut : memory_era(g, NULL);
}
Element parcel_byte(const Machine *m, const Parcel *parcel, uint64_t place);

// The layers from which bytes may still show, each with the condition on which they do.
typedef struct {
  const Layer *layer;
  Term guard;
} Visit;
typedef LIST(Visit) Visits;
Visits visible_layers(Machine *m, const Layer *top, Term guard);

// read.c. As an observer finds it, to whom a byte without defined contents may be anything.
Element memory_observe(Machine *m, const Memory *memory, Address address, Term known);
// As a load finds it whose address says nothing of what it points to.
Term memory_unassisted(Machine *m, const Memory *memory, Address address);
