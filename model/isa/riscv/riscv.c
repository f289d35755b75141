// RV32 and RV64: the names of the registers, and the list of the instruction families.
#include "model/isa/riscv/riscv.h"

// `_w` and `_h` are the low bits of an integer register, and `x10_x11` is a pair.
static bool locate_integer(const Processor *p, const char *name, Bitfield *field) {
  uint32_t number, second, width = riscv(p)->xlen;
  // The pair that starts at x0 is zero in both halves.
  const char *rest = numbered_register(name, "x", 32, &number), *end = NULL;
  if (!rest)
    return false;
  if (!strcmp(rest, "_w") || !strcmp(rest, "_h"))
    width = rest[1] == 'w' ? 32 : 16;
  else if ((!number && !strcmp(rest, "_pair")) ||
           ((end = numbered_register(rest, "_x", 32, &second)) && !*end && second == number + 1))
    width *= 2;
  else if (*rest)
    return false;
  *field = (Bitfield){.unit = number, .width = width, .is_zero = !number};
  return true;
}

// A narrow float is boxed in a NaN.
static bool locate_float(const Processor *p, const char *name, Bitfield *field) {
  uint32_t number;
  const char *rest = numbered_register(name, "f", 32, &number);
  if (!rest)
    return false;
  uint32_t width = !*rest                ? riscv(p)->flen
                   : !strcmp(rest, "_h") ? 16
                   : !strcmp(rest, "_f") ? 32
                   : !strcmp(rest, "_d") ? 64
                                         : 0;
  *field = (Bitfield){.unit = F0 + number, .width = width, .rest = REST_ONES};
  return width && width <= riscv(p)->flen;
}

static bool locate(const Processor *p, const char *name, Bitfield *field) {
  return locate_integer(p, name, field) || locate_float(p, name, field);
}

// jal and jalr are calls unless they discard the return address.
static uint32_t transfer(const Function *code, const Instruction *instruction, const Row *row) {
  (void)code;
  if (!starts_with(row->pattern, "JAL") || !instruction->uses.count)
    return row->transfer;
  const Operand *link = &instruction->uses.items[0];
  bool discards = link->kind == OPERAND_PHYSICAL && !strcmp(link->text, "$x0");
  return discards ? row->transfer : CALLS;
}

static const char *const architectures[] = {"riscv32", "riscv64", NULL};

static const RowFamily *const families[] = {
    &riscv_integer, &riscv_memory, &riscv_control,  &riscv_float, &riscv_bits,    &riscv_stack,
    &riscv_atomic,  &riscv_crypto, &riscv_qualcomm, &riscv_thead, &riscv_vendors, NULL};

const Isa riscv_isa = {.name = "riscv",
                       .architectures = architectures,
                       .families = families,
                       .describe = riscv_describe,
                       .locate = locate,
                       .dialect = &rv_dialect,
                       .place = riscv_place,
                       .transfer = transfer};
