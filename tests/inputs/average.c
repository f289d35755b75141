// The mean of two words, rounded down, without a wider register.
#include <lowproof/lowering.h>

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  (void)variant;
  element_set(output, 4, 0, (element_get(input, 4, 0) + element_get(input, 4, 1)) / 2);
}

static void lowered(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  (void)variant;
  uint32_t a = element_get(input, 4, 0), b = element_get(input, 4, 1);
  element_set(output, 4, 0, (a & b) + ((a ^ b) >> 1));
}

static const LoweringVariant variants[] = {
    {.name = "u32",
     .inputs = {INTEGER("a", 4), INTEGER("b", 4)},
     .outputs = {INTEGER("mean", 4)},
     .reference = reference,
     .lowered = lowered},
    {0},
};

const Lowering lowering = {.summary = "the mean of two words", .variants = variants};
