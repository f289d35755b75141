// The part of the oracle's program that is the same on every target. It needs no C library.
#include "tests/oracle/isa/driver/protocol.h"

#include <stddef.h>
#include <stdint.h>

extern const uint32_t oracle_stream[];
extern volatile uint32_t oracle_state[];
void oracle_write(const char *text, size_t length);
int oracle_run(void *code);
void oracle_main(void);

static uint32_t number(const uint32_t *word) {
  const uint8_t *bytes = (const uint8_t *)word;
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static char *put_hex(char *at, uint32_t value, int digits) {
  while (digits--)
    *at++ = "0123456789abcdef"[value >> 4 * digits & 15];
  return at;
}

void oracle_main(void) {
  static uint32_t given[MAX_IMAGE_WORDS];
  static char text[16 * MAX_IMAGE_WORDS];
  uint32_t words = number(oracle_stream);
  const uint32_t *bases = oracle_stream + 1, *at = bases + BASE_COUNT * words;
  char *end = text;
  while (*at) {
    uint32_t address = number(at), patches = number(at + 2);
    const uint32_t *base = bases + number(at + 1) * words;
    for (uint32_t i = 0; i < words; i++)
      oracle_state[i] = given[i] = base[i];
    for (at += 3; patches--; at += 2)
      oracle_state[number(at)] = given[number(at)] = at[1];
    end = put_hex(end, (uint32_t)oracle_run((void *)(uintptr_t)address), 1);
    for (uint32_t i = 0; i < words; i++) {
      uint32_t word = oracle_state[i];
      if (word != given[i])
        end = put_hex(put_hex(end, i, 3), number(&word), 8);
    }
    *end++ = '\n';
    // So that the driver can tell which sample stopped the program.
    if (number(at) != address || end - text > 4 * MAX_IMAGE_WORDS) {
      oracle_write(text, (size_t)(end - text));
      end = text;
    }
  }
}
