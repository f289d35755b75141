#include "model/ops/signature.h"

#include "model/ops/floats.h"

#include <string.h>

static bool is_one_of(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}
static bool repeats(char letter) { return is_one_of(letter, "hlk*"); }

bool letter_is_float(char letter) { return is_one_of(letter, "fgVEWN"); }

static char letter_at(const char *letters, uint32_t index) {
  size_t count = strcspn(letters, "=");
  if (index < count)
    return letters[index];
  return (char)(count && repeats(letters[count - 1]) ? letters[count - 1] : 0);
}

char signature_result(const Operation *operation, uint32_t index) {
  return letter_at(operation->signature, index);
}

char signature_operand(const Operation *operation, uint32_t index) {
  return letter_at(strchr(operation->signature, '=') + 1, index);
}

static bool count_fits(const char *letters, uint32_t count) {
  size_t wanted = strcspn(letters, "=");
  if (!wanted || !repeats(letters[wanted - 1]))
    return count == wanted;
  return count >= wanted - (letters[wanted - 1] == '*');
}

static bool kind_fits(char letter, OperandKind kind) {
  switch (letter) {
  case '*': return true;
  case '#':
  case 'o': return kind == OPERAND_IMMEDIATE;
  case '?':
  case '!': return kind == OPERAND_PREDICATE;
  case 'C':
  case 'F': return kind == OPERAND_CONSTANT;
  case 'm': return kind == OPERAND_MASK;
  default: return kind == OPERAND_VIRTUAL || kind == OPERAND_PHYSICAL;
  }
}

// No stricter than LLVM's verifier, since a misfit in the compiler's output is reported.
static bool type_fits(char letter, Type type, Type main, uint32_t count) {
  bool as_many = type_elements(type) == type_elements(main);
  switch (letter) {
  case 'w':
  case 'W': return as_many && type.bits > main.bits;
  case 'n':
  case 'N': return as_many && type.bits < main.bits;
  case 'c': return as_many || !type.lanes;
  case 'x':
  case '@': return !type.lanes;
  case 't': return type_size(type) == type_size(main);
  case 'u': return type_size(type) <= type_size(main);
  case 'h':
  case 'k': return type_size(type) * count == type_size(main);
  case 'l': return type.bits == main.bits && !type.lanes && count == type_elements(main);
  case 'z': return true;
  case 'y': return type.bits == main.bits;
  case 'e':
  case 'E': return !type.lanes;
  default: return as_many || (letter == 'j' && !type.lanes);
  }
}

typedef struct {
  char letter;
  const Value *value;
  uint32_t count; // of the results or operands that it is among
} Place;

static Place place_at(const Step *s, uint32_t index) {
  uint32_t results = s->instruction->defs.count;
  if (index < results)
    return (Place){signature_result(s->operation, index), &s->out[index], results};
  index -= results;
  return (Place){signature_operand(s->operation, index), &s->in[index], s->instruction->uses.count};
}

static void check_types(const Step *s) {
  uint32_t places = s->instruction->defs.count + s->instruction->uses.count;
  Type bound[128] = {0}, main = {0};
  for (uint32_t i = 0; i < places && !main.bits; i++)
    if (is_one_of(place_at(s, i).letter, "ifpavV"))
      main = place_at(s, i).value->type;
  for (uint32_t i = 0; i < places; i++) {
    Place place = place_at(s, i);
    Type type = place.value->type, *earlier = &bound[(int)place.letter];
    if (is_one_of(place.letter, "*#o?!CFm"))
      continue;
    if (!type.bits)
      machine_fail(s->m, "%s on a register without a type", s->instruction->opcode);
    else if (type.brain && !strstr(s->operation->opcode, "VECREDUCE") &&
             !strstr(s->operation->opcode, "ATOMICRMW") &&
             (letter_is_float(place.letter) || s->instruction->flags))
      machine_fail(s->m, "%s on bfloat", s->instruction->opcode);
    else if (letter_is_float(place.letter) && !float_width_is_known(type.bits))
      machine_fail(s->m, "floats of %u bits", type.bits);
    else if ((main.bits && !type_fits(place.letter, type, main, place.count)) ||
             (earlier->bits && !is_one_of(place.letter, "xbe@E") &&
              (earlier->bits != type.bits || type_elements(*earlier) != type_elements(type))))
      machine_malformed(s->m, "its types do not fit");
    *earlier = type;
  }
}

void signature_check(const Step *s) {
  const Instruction *instruction = s->instruction;
  const char *signature = s->operation->signature;
  if (!count_fits(signature, instruction->defs.count) ||
      !count_fits(strchr(signature, '=') + 1, instruction->uses.count)) {
    // Target instructions and intrinsics change their operands from release to release.
    if (!strncmp(instruction->opcode, "G_", 2) && operation_find(instruction->opcode, NULL))
      machine_malformed(s->m, "wrong number of operands");
    machine_fail(s->m, "%s with these operands", instruction->opcode);
    return;
  }
  for (uint32_t i = 0; i < instruction->uses.count; i++)
    if (!kind_fits(signature_operand(s->operation, i), operand(s, i)->kind))
      machine_fail(s->m, "%s with these operands", instruction->opcode);
  if (strchr(signature, '@') && instruction->memory.count != 1)
    machine_fail(s->m, "%s without one memory operand", instruction->opcode);
  if (!s->m->failure)
    check_types(s);
}
