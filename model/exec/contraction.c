#include "model/exec/contraction.h"

#include "model/state/target.h"
#include "model/term/float_algebra.h"

typedef struct {
  const Instruction *multiply;
  bool negated;
  uint32_t operand; // which of the addition's two it is
} Product;

static bool is_on_registers(const Instruction *instruction, const char *opcode, uint32_t uses) {
  bool fits = !strcmp(instruction->opcode, opcode) && instruction->defs.count == 1 &&
              instruction->defs.items[0].kind == OPERAND_VIRTUAL && instruction->uses.count == uses;
  EACH (used, instruction->uses)
    fits &= used->kind == OPERAND_VIRTUAL && !used->subregister && !used->undef;
  return fits;
}

static bool may_fuse(const Instruction *instruction, const char *opcode, bool any_pair) {
  return is_on_registers(instruction, opcode, 2) &&
         (any_pair || instruction->flags & FLAG_CONTRACT);
}

static Type type_of(const Function *function, const Instruction *instruction) {
  return function->registers.items[instruction->defs.items[0].index].type;
}

// Looks back through copies and negations. It stays in the block, and stops at what is no generic
// instruction, since that may change the floating-point mode.
static bool find_product(const Function *function, const Block *block, const Instruction *sum,
                         bool any_pair, Product *product) {
  uint32_t wanted = sum->uses.items[product->operand].index;
  for (const Instruction *at = sum; at > block->instructions.items;) {
    at--;
    bool is_copy = !strcmp(at->opcode, "COPY");
    if (!is_copy && !starts_with(at->opcode, "G_") && !starts_with(at->opcode, "llvm.masked.") &&
        strcmp(at->opcode, "llvm.fmuladd") != 0 && strcmp(at->opcode, "POISON") != 0)
      return false;
    if (at->defs.count != 1 || at->defs.items[0].kind != OPERAND_VIRTUAL ||
        at->defs.items[0].index != wanted)
      continue;
    product->multiply = at;
    if (!is_on_registers(at, is_copy ? "COPY" : "G_FNEG", 1))
      return may_fuse(at, "G_FMUL", any_pair) &&
             type_equal(type_of(function, at), type_of(function, sum));
    if (!type_equal(type_of(function, at), type_of(function, sum)))
      return false;
    product->negated ^= !is_copy;
    wanted = at->uses.items[0].index;
  }
  return false;
}

static Operand register_like(Arena *arena, Function *function, Operand x) {
  Operand result = {.kind = OPERAND_VIRTUAL, .index = function->registers.count};
  Register reg = function->registers.items[x.index];
  reg.name = arena_printf(arena, "%%contracted.%u", result.index);
  PUSH(arena, function->registers, reg);
  return result;
}

static Operand negation(Arena *arena, Function *function, Block *block, Operand x) {
  Operand result = register_like(arena, function, x);
  Instruction negate = {.opcode = "G_FNEG", .text = "G_FNEG"};
  PUSH(arena, negate.defs, result);
  PUSH(arena, negate.uses, x);
  PUSH(arena, block->instructions, negate);
  return result;
}

static Instruction fused(Arena *arena, Function *function, Block *block, Instruction sum,
                         Product product) {
  bool subtracts = !strcmp(sum.opcode, "G_FSUB");
  Operand factor = product.multiply->uses.items[0], addend = sum.uses.items[!product.operand];
  if (product.negated != (subtracts && product.operand == 1))
    factor = negation(arena, function, block, factor);
  if (subtracts && product.operand == 0)
    addend = negation(arena, function, block, addend);
  sum.opcode = "G_FMA";
  sum.flags &= product.multiply->flags;
  sum.uses = (Operands){0};
  PUSH(arena, sum.uses, factor);
  PUSH(arena, sum.uses, product.multiply->uses.items[1]);
  PUSH(arena, sum.uses, addend);
  return sum;
}

static Instruction split(Arena *arena, Function *function, Block *block, Instruction sum) {
  Instruction multiply = sum;
  multiply.opcode = "G_FMUL";
  multiply.defs = (Operands){0};
  multiply.uses.count = 2;
  PUSH(arena, multiply.defs, register_like(arena, function, sum.defs.items[0]));
  PUSH(arena, block->instructions, multiply);
  Operand addend = sum.uses.items[2];
  sum.opcode = "G_FADD";
  sum.uses = (Operands){0};
  PUSH(arena, sum.uses, multiply.defs.items[0]);
  PUSH(arena, sum.uses, addend);
  return sum;
}

static uint32_t next_digit(uint32_t *way, uint32_t base) {
  if (*way == FUSE_NONE)
    return base - 1;
  uint32_t digit = *way % base;
  *way /= base;
  return digit;
}

bool function_fuses(const Function *function) {
  static const char *const marks[] = {"FMA", "FMS", "FNM", "FML", "fmuladd", "_fma"};
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(instruction->opcode, marks[i]) && !strcasestr(instruction->opcode, "FMAX"))
          return true;
  return false;
}

// `way` has a digit for each addition: which of its products to fuse, or as the last digit none.
const Function *function_contracted(Arena *arena, const Function *function, bool any_pair,
                                    uint32_t way) {
  Function result = *function;
  result.registers.items =
      arena_copy(arena, function->registers.items, function->registers.count * sizeof(Register));
  result.registers.capacity = function->registers.count;
  memset(&result.blocks, 0, sizeof result.blocks);
  bool changed = false;
  EACH (original, function->blocks) {
    Block block = *original;
    memset(&block.instructions, 0, sizeof block.instructions);
    EACH (instruction, original->instructions) {
      Product products[2];
      uint32_t count = 0;
      if (may_fuse(instruction, "G_FADD", any_pair) || may_fuse(instruction, "G_FSUB", any_pair))
        for (uint32_t i = 0; i < 2; i++) {
          products[count] = (Product){.operand = i};
          count += find_product(function, original, instruction, any_pair, &products[count]);
        }
      bool is_joined = !strcmp(instruction->opcode, "llvm.fmuladd");
      uint32_t digit = next_digit(&way, count + is_joined + 1);
      changed |= is_joined ? digit : digit < count;
      Instruction kept = *instruction;
      if (is_joined && digit)
        kept = split(arena, &result, &block, kept);
      else if (digit < count)
        kept = fused(arena, &result, &block, kept, products[digit]);
      PUSH(arena, block.instructions, kept);
    }
    PUSH(arena, result.blocks, block);
  }
  if (way && way != FUSE_NONE)
    return NULL;
  return changed ? arena_copy(arena, &result, sizeof result) : function;
}

static bool is_among(const Instruction *instruction, const char *opcodes) {
  return has_word(opcodes, instruction->opcode);
}

static bool is_sum_or_product(const Instruction *instruction) {
  return is_among(instruction, "G_FADD G_FSUB G_FMUL G_FMA llvm.fmuladd G_VECREDUCE_FADD "
                               "G_VECREDUCE_FMUL G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL");
}

static bool has_float(const Function *function, Operands operands) {
  EACH (operand, operands)
    if (operand->kind == OPERAND_VIRTUAL && function->registers.items[operand->index].type.floating)
      return true;
  return false;
}

// Another operation may be lowered to sums whose order matters.
static bool is_exact(const Function *function, const Instruction *instruction) {
  return instruction->memory.count ? !strstr(instruction->opcode, "ATOMICRMW")
         : !has_float(function, instruction->defs) && !has_float(function, instruction->uses)
             ? !is_among(instruction, "G_UDIV G_SDIV G_UREM G_SREM")
             : is_among(instruction,
                        "COPY G_PHI G_SELECT G_FREEZE G_BITCAST G_FCONSTANT G_IMPLICIT_DEF POISON "
                        "NOUNDEF RETURN CALL G_FNEG G_FABS G_FCMP G_FPEXT G_BUILD_VECTOR "
                        "G_SHUFFLE_VECTOR G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT G_IS_FPCLASS "
                        "llvm.vector.interleave2 llvm.vector.deinterleave2");
}

uint32_t function_algebra(const Function *function) {
  uint32_t flags = FLAGS_FAST_MATH, count = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      bool counts = is_sum_or_product(instruction);
      count += counts;
      flags &= counts ? instruction->flags : is_exact(function, instruction) ? flags : 0;
    }
  if (!function->is_ir || !count || !(flags & FLAG_REASSOC))
    return 0;
  return ALGEBRA_REORDERS | (flags & FLAG_CONTRACT ? ALGEBRA_UNFUSES : 0) |
         (flags & FLAG_NSZ && flags & FLAG_NNAN ? ALGEBRA_DISTRIBUTES : 0);
}

const Function *function_without_slack(Arena *arena, const Function *function) {
  Function *result = arena_copy(arena, function, sizeof *function);
  result->blocks.items =
      arena_copy(arena, function->blocks.items, function->blocks.count * sizeof(Block));
  EACH (block, result->blocks) {
    block->instructions.items = arena_copy(arena, block->instructions.items,
                                           block->instructions.count * sizeof(Instruction));
    EACH (instruction, block->instructions)
      if (is_sum_or_product(instruction) || is_among(instruction, "G_FNEG G_PHI"))
        instruction->flags = 0;
  }
  return result;
}
