// Linked with a user's model, so that lowproof can learn its tables and replay an input without
// running the user's code itself. With no arguments it prints the tables, one row on a line. Given
// VARIANT MISTAKE VECTOR, it prints the vector and both outputs in hexadecimal if they differ, and
// again each time that it has made the vector simpler. MISTAKE is -1 for none.
#include "harness/fuzz/runtime/simplify.h"

#include <stdio.h>
#include <stdlib.h>

static void print_fields(const char *side, const LoweringField *fields) {
  for (size_t i = 0; i < LOWERING_MAX_FIELDS && fields[i].name; i++)
    printf("%s\t%s\t%u\t%u\t%d\n", side, fields[i].name, fields[i].bytes, fields[i].count,
           fields[i].is_float);
}

static void print_tables(void) {
  for (const LoweringVariant *variant = lowering.variants; variant && variant->name; variant++) {
    printf("variant\t%s\t%d\n", variant->name, variant->reference && variant->lowered);
    print_fields("input", variant->inputs);
    print_fields("output", variant->outputs);
  }
  for (const LoweringMistake *mistake = lowering.mistakes; mistake && mistake->name; mistake++)
    printf("mistake\t%s\t%d\t%s\n", mistake->name, mistake->lowered && mistake->variant,
           mistake->variant ? mistake->variant : "");
}

static void print_bytes(const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    printf("%02x", bytes[i]);
}

static void print_trial(const LoweringVariant *variant, const ModelTrial *trial) {
  fputs("\ndiffers\t", stdout);
  print_bytes(trial->input, lowering_size(variant->inputs));
  print_bytes(trial->expected, lowering_size(variant->outputs));
  print_bytes(trial->actual, lowering_size(variant->outputs));
  putchar('\n');
  fflush(stdout);
}

int main(int count, char **words) {
  if (count < 4) {
    print_tables();
    return 0;
  }
  const LoweringVariant *variant = &lowering.variants[strtol(words[1], NULL, 10)];
  long mistake = strtol(words[2], NULL, 10);
  ModelTrial trial = {0};
  for (size_t i = 0; i < lowering_size(variant->inputs); i++)
    trial.input[i] = strtoul((char[]){words[3][2 * i], words[3][2 * i + 1], 0}, NULL, 16);
  simplify_mismatch(variant, mistake < 0 ? variant->lowered : lowering.mistakes[mistake].lowered,
                    &trial, print_trial);
  return 0;
}
