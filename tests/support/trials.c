#include "tests/support/trials.h"

#include "model/term/primitives.h"
#include "model/term/primitives_random.h"

#include <glib.h>

enum { TRIALS = 48, MAX_CRASHES = 16, WORD_BYTES = sizeof(uint64_t) };

static uint32_t buffer_size(const Trials *t) { return t->is_gentle ? 1024 : 128; }

uint32_t trials_image_size(const Trials *t) { return IMAGE_WORLD + TRIAL_BUFFERS * buffer_size(t); }

static uint64_t buffer_address(const Trials *t, uint64_t index) {
  return IMAGE_ADDRESS + IMAGE_WORLD + buffer_size(t) * (1 + index % (TRIAL_BUFFERS - 1));
}

static uint64_t random_limb(const Trials *t, Type type, uint32_t position, uint64_t *random) {
  if (type.pointer)
    return buffer_address(t, t->is_gentle ? position : random_below(random, 2));
  if (t->is_gentle && !type.floating && type.bits <= 32)
    return random_below(random, random_below(random, 2) ? 4 : 200);
  return random_below(random, 2) ? random_next(random)
         : type.floating         ? boundary_float(random, type.bits)
                                 : boundary_integer(random, MIN(type.bits, 64));
}

// The first buffer of a gentle function is often a struct of sizes, and the others its data.
static uint64_t random_word(const Trials *t, size_t at, uint64_t *random) {
  uint64_t offset = IMAGE_ADDRESS + at % trials_image_size(t) - buffer_address(t, 0);
  if (!t->is_gentle || offset >= buffer_size(t))
    return random_next(random);
  uint64_t low = UINT64_C(1) << random_below(random, 4);
  return low | UINT64_C(1) << random_below(random, 4) << 32;
}

static void draw_inputs(Trials *t, uint64_t *random) {
  Parameters parameters = t->convention->placement.signature->parameters;
  Bits *arguments = NEW(t->arena, Bits, parameters.count);
  size_t size = trials_image_size(t);
  t->count = TRIALS;
  t->inputs = arena_alloc(t->arena, TRIALS * size);
  for (size_t at = 0; at < TRIALS * size; at += WORD_BYTES)
    memcpy(t->inputs + at, &(uint64_t){random_word(t, at, random)}, WORD_BYTES);
  for (size_t trial = 0; trial < TRIALS; trial++) {
    for (uint32_t i = 0; i < parameters.count; i++) {
      Type type = parameters.items[i].type;
      uint64_t limbs[2];
      for (size_t limb = 0; limb < COUNT_OF(limbs); limb++)
        limbs[limb] = random_limb(t, type, i, random);
      g_assert(type_size(type) <= 8 * sizeof limbs);
      arguments[i] = bits_from_limbs(t->arena, type_size(type), limbs);
    }
    g_assert(image_enter(t->convention, t->inputs + trial * size, arguments));
  }
}

// Returns how many trials were run.
static uint32_t run(const Trials *t, const Sandbox *sandbox, uint32_t function, Image images,
                    int *signal) {
  size_t size = trials_image_size(t);
  memcpy(images, t->inputs, t->count * size);
  for (size_t trial = 0; trial < t->count; trial++)
    memcpy(images + trial * size + IMAGE_ENTRY, &function, sizeof function);
  return sandbox_run(sandbox, images, t->count, signal);
}

bool trials_draw(Trials *t, const Sandbox *sandbox, uint64_t *random) {
  size_t size = trials_image_size(t);
  draw_inputs(t, random);
  t->expected = arena_alloc(t->arena, t->count * size);
  for (;;) {
    int signal;
    uint32_t done = run(t, sandbox, 0, t->expected, &signal);
    if (done == t->count)
      return true;
    if (!t->is_gentle || !signal || TRIALS - t->count == MAX_CRASHES)
      return false;
    memmove(t->inputs + done * size, t->inputs + --t->count * size, size);
  }
}

static bool bits_differ(Arena *arena, const uint8_t *x, const uint8_t *y, uint64_t at,
                        uint32_t width) {
  return !bits_equal(image_read(arena, x, at, width), image_read(arena, y, at, width));
}

// In what a caller may rely on.
static bool images_differ(const Trials *t, Arena *arena, const uint8_t *x, const uint8_t *y) {
  const Placement *placement = &t->convention->placement;
  Bitfield stack = t->convention->processor->stack_pointer;
  bool differs =
      memcmp(x + IMAGE_WORLD, y + IMAGE_WORLD, trials_image_size(t) - IMAGE_WORLD) != 0 ||
      bits_differ(arena, x, y, image_field(stack), stack.width);
  EACH (piece, placement->results)
    differs |= bits_differ(arena, x, y, image_spot(t->convention, piece->spot), piece_bits(piece));
  EACH (field, placement->preserved)
    differs |= bits_differ(arena, x, y, image_field(*field), field->width);
  return differs;
}

bool trials_differ(const Trials *t, const Sandbox *sandbox, uint32_t function) {
  Arena *arena = arena_new();
  size_t size = trials_image_size(t);
  Image actual = arena_alloc(arena, t->count * size);
  bool differs = run(t, sandbox, function, actual, &(int){0}) < t->count;
  for (size_t at = 0; !differs && at < t->count * size; at += size)
    differs = images_differ(t, arena, t->expected + at, actual + at);
  arena_free(arena);
  return differs;
}
