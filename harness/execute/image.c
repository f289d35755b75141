#include "harness/execute/image.h"

#include "model/ops/ops.h"

// Half of the room above the stack pointer is for arguments, and the rest for hidden pointers.
enum { ARGUMENT_BYTES = 1024, HIDDEN_BYTES = 256, MAX_HIDDEN = 4 };

Convention *convention_of(Arena *arena, const Function *source, const CheckOptions *options) {
  const Isa *isa = isa_find(options->triple);
  if (!isa)
    return NULL;
  Setting *setting = NEW(arena, Setting, 1);
  *setting = (Setting){target_find(options->triple),
                       options->triple,
                       options->cpu,
                       options->features,
                       all_targets,
                       options->flags,
                       .release = options->release};
  Machine *m = machine_new(graph_new(arena), setting, NEW(arena, Function, 1), NULL, NULL);
  Convention *convention = NEW(arena, Convention, 1);
  *convention = (Convention){processor_new(m, isa, source), {.signature = &source->signature}};
  if (!m->failure)
    isa->place(convention->processor, &source->signature, false, &convention->placement);
  return m->failure ? NULL : convention;
}

// Where a call pushes the return address, the start file makes one too.
uint64_t convention_stack(const Convention *convention) {
  const Processor *p = convention->processor;
  return IMAGE_ADDRESS + IMAGE_STACK - (p->link.width ? 0 : p->address_width / 8);
}

uint64_t convention_pointer(uint32_t index) {
  return IMAGE_ADDRESS + IMAGE_STACK + ARGUMENT_BYTES + index * HIDDEN_BYTES;
}

Bits image_read(Arena *arena, const uint8_t *image, uint64_t at, uint32_t width) {
  uint64_t *limbs = NEW(arena, uint64_t, limb_count(width));
  for (uint32_t i = 0; i < width; i++, at++)
    limbs[i / 64] |= (uint64_t)(image[at / 8] >> at % 8 & 1) << i % 64;
  return (Bits){width, limbs};
}

static void write_bit(Image image, uint64_t at, bool bit) {
  image[at / 8] = (uint8_t)((image[at / 8] & ~(1U << at % 8)) | (unsigned)bit << at % 8);
}

void image_write(Image image, uint64_t at, Bits bits) {
  for (uint32_t i = 0; i < bits.width; i++)
    write_bit(image, at + i, bits_test(bits, i));
}

uint64_t image_spot(const Convention *convention, Spot spot) {
  if (spot.medium == IN_REGISTER)
    return image_field(spot.field);
  uint64_t base =
      spot.medium == ON_STACK ? convention_stack(convention) : convention_pointer(spot.pointer);
  return 8 * (base + (uint64_t)spot.offset - IMAGE_ADDRESS);
}

uint32_t piece_bits(const Piece *piece) {
  return piece->extension == EXTEND_NONE ? piece->width : piece->extended;
}

static void write_piece(const Convention *convention, Image image, const Piece *piece, Bits value) {
  uint64_t at = image_spot(convention, piece->spot);
  bool fill = piece->extension == EXTEND_ONES ||
              (piece->extension == EXTEND_SIGN && bits_test(value, piece->low + piece->width - 1));
  for (uint32_t i = 0; i < piece_bits(piece); i++)
    write_bit(image, at + i, i < piece->width ? bits_test(value, piece->low + i) : fill);
}

bool image_enter(const Convention *convention, Image image, const Bits *arguments) {
  const Processor *p = convention->processor;
  const Placement *placement = &convention->placement;
  Arena *arena = p->m->arena;
  if (placement->stack_size > ARGUMENT_BYTES || placement->pointers.count > MAX_HIDDEN)
    return false;
  image_write(image, image_field(p->stack_pointer),
              bits_from_u64(arena, p->address_width, IMAGE_ADDRESS + IMAGE_STACK));
  for (uint32_t i = 0; i < placement->pointers.count; i++) {
    if (placement->pointers.items[i].size > HIDDEN_BYTES)
      return false;
    image_write(image, image_spot(convention, placement->pointers.items[i].spot),
                bits_from_u64(arena, p->address_width, convention_pointer(i)));
  }
  EACH (piece, placement->arguments)
    if (!piece->is_contents)
      write_piece(convention, image, piece, arguments[piece->parameter]);
  return true;
}
