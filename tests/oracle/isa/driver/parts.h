// What the files of the oracle's driver share.
#pragma once

#include "harness/run/flags.h"
#include "tests/oracle/isa/driver.h"
#include "tests/oracle/isa/driver/protocol.h"

// Each sample has this much room, after what the harness puts first.
enum { SAMPLE_BYTES = 64, VECTOR_BYTES = 4096 };

typedef struct {
  const char *line;
  const Function *function; // its first block is the line and a jump, and its second is TARGET
  uint32_t length;          // how many of that block's instructions are the line's
} Sample;
typedef LIST(Sample) Samples;

// The units and then the window, as the program has them from oracle_state on.
typedef uint8_t *Image;

// One state, and what the meanings make of it.
typedef struct {
  uint32_t base; // the image from which `input` differs little
  Image input, output;
  Image open; // the bits of the output that the meanings leave arbitrary
  Ending ending;
} Prediction;
typedef LIST(Prediction) Predictions;

typedef struct {
  Arena *arena;
  const Oracle *oracle;
  const Isa *isa;
  Setting setting;
  Dice dice;
  const Processor *described; // for its units
  uint64_t code_address, data_address;
  uint32_t window, image_size; // in bytes: where the window starts in an image, and where it ends
  Image bases[BASE_COUNT];
} Bench;

static inline uint32_t dice_below(Dice *dice, uint32_t limit) {
  return (uint32_t)(dice_roll(dice) >> 16) % limit;
}
static inline uint64_t sample_address(const Bench *bench, uint32_t index) {
  return bench->code_address + VECTOR_BYTES + (uint64_t)index * SAMPLE_BYTES;
}
static inline const Instruction *sample_instruction(const Sample *sample, uint32_t index) {
  return &sample->function->blocks.items[0].instructions.items[index];
}

// samples.c
Samples samples_of(Bench *bench);
const char *sample_text(const Bench *bench, Arena *arena, const char *line, uint32_t index);
Strings assembler_for(const Bench *bench);

// values.c. Fills `width` bits with lanes of boundary and random numbers, and clears the rest.
void pick_value(Dice *dice, uint8_t *bytes, uint32_t width);

// predict.c. None, if the meanings refuse the sample. They live in the given arena.
Predictions predict(Bench *bench, Arena *arena, const Sample *sample, uint32_t index);

// program.c. Builds the program for these samples and runs it on the stream of protocol.h. Returns
// NULL, having said why, if it cannot be built or started. `*signal` is what stopped it, or 0.
typedef struct {
  const char *folder;
  bool compiled;
} Program;
const char *program_run(const Bench *bench, Arena *arena, Program *program, Samples samples,
                        const uint8_t *stream, size_t size, int *signal);
