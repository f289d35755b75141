// The base integer instructions, multiplication and division, their compressed forms, and Zicond.
// A compressed form has the operands of its expansion unless it has a row of its own.
#include "model/isa/riscv/riscv.h"

static uint32_t operation_width(const Act *a) { return a->row->parameter & WORD ? 32 : xlen(a); }
static CoreOp operation(const Act *a) { return (CoreOp)(a->row->parameter & ~WORD); }

static Term operand_value(Act *a, uint32_t index) {
  return t_zext(a->g, rv_source(a, index), operation_width(a));
}

// Division by zero is as in the core, but for a signed quotient, which is all ones here.
void rv_arithmetic(Act *a) {
  Graph *g = a->g;
  CoreOp op = operation(a);
  uint32_t width = operation_width(a);
  Term x = operand_value(a, 1), y = operand_value(a, 2);
  if (op == T_SHL || op == T_LSHR || op == T_ASHR)
    y = t_zext(g, t_zext(g, y, (uint32_t)__builtin_ctz(width)), width);
  Term result = t_binary(g, op, x, y);
  rv_put(a, 0, op == T_SDIV ? t_ite(g, t_is_zero(g, y), t_ones(g, width), result) : result);
}

void rv_generic(Act *a) {
  Term x = operand_value(a, 1), y = operand_total(a) > 2 ? operand_value(a, 2) : 0;
  rv_put(a, 0, generic_result(a, a->row->generic, operation_width(a), x, y, 0));
}

Term rv_relation(Graph *g, uint32_t relation, Term x, Term y) {
  static const CoreOp tests[] = {T_EQ, T_SLT, T_ULT};
  Term holds = t_binary(g, tests[relation / 2], x, y);
  return relation % 2 ? t_not(g, holds) : holds;
}

void rv_compare(Act *a) {
  Term x = rv_source(a, 1);
  put(a, 0, rv_relation(a->g, (uint32_t)a->row->parameter, x, rv_source(a, 2)));
}

void rv_extend(Act *a) {
  int width = a->row->parameter;
  Term low = t_zext(a->g, get(a, 1), (uint32_t)(width < 0 ? -width : width));
  put(a, 0, extend(a->g, width < 0, low, xlen(a)));
}

void rv_move(Act *a) {
  const char *relocation = relocation_at(a, 1);
  bool is_whole = is_symbolic(a, 1) && (!*relocation || !strcmp(relocation, "qc.abs20"));
  put(a, 0, is_whole ? address_at(a, 1) : rv_source(a, 1));
}

void rv_zero_if(Act *a) {
  Term zero = t_zero(a->g, xlen(a)), value = get(a, 1);
  put(a, 0, t_ite(a->g, rv_relation(a->g, chosen(a, 0), get(a, 2), zero), zero, value));
}

void rv_nothing(Act *a) { (void)a; }

static void multiply_high(Act *a) {
  Graph *g = a->g;
  Term x = extend(g, !matched(a, 0, "U"), get(a, 1), 2 * xlen(a));
  Term y = extend(g, matched(a, 0, ""), get(a, 2), 2 * xlen(a));
  put(a, 0, t_extract(g, t_mul(g, x, y), xlen(a), xlen(a)));
}

static void upper(Act *a) { put(a, 0, rv_upper(a, 1, a->row->parameter)); }
static void invert(Act *a) { put(a, 0, t_not(a->g, get(a, 1))); }

static const Row rows[] = {
    {ROW("{,C_}ADD{,I,I16SP,I4SPN}", rv_arithmetic, T_ADD)},
    {ROW("{,C_}ADD{,I}W", rv_arithmetic, T_ADD | WORD)},
    {ROW("{,C_}SUB", rv_arithmetic, T_SUB)},
    {ROW("{,C_}SUBW", rv_arithmetic, T_SUB | WORD)},
    {ROW("{,C_}AND{,I}", rv_arithmetic, T_AND)},
    {ROW("{,C_}OR{,I}", rv_arithmetic, T_OR)},
    {ROW("{,C_}XOR{,I}", rv_arithmetic, T_XOR)},
    {ROW("{,C_}SLL{,I}", rv_arithmetic, T_SHL)},
    {ROW("{,C_}SRL{,I}", rv_arithmetic, T_LSHR)},
    {ROW("{,C_}SRA{,I}", rv_arithmetic, T_ASHR)},
    {ROW("SLL{,I}W", rv_arithmetic, T_SHL | WORD)},
    {ROW("SRL{,I}W", rv_arithmetic, T_LSHR | WORD)},
    {ROW("SRA{,I}W", rv_arithmetic, T_ASHR | WORD)},
    {ROW("SLT{,I}", rv_compare, LESS)},
    {ROW("SLT{,I}U", rv_compare, BELOW)},
    {ROW("{,C_}LUI", upper, false)},
    {ROW("AUIPC", upper, true)},
    {ROW("C_{MV,LI}", rv_move, 0)},
    {ROW("C_NOT", invert, 0)},
    {ROW("C_NOP{,_HINT}", rv_nothing, 0)},
    // The last operand only tells the linker what it may relax.
    {ROW("PseudoAddTPRel", rv_arithmetic, T_ADD)},

    {ROW("{,C_}MUL", rv_arithmetic, T_MUL)},
    {ROW("MULW", rv_arithmetic, T_MUL | WORD)},
    {ROW("MULH{,U,SU}", multiply_high, 0)},
    {ROW("DIV", rv_arithmetic, T_SDIV)},
    {ROW("DIVU", rv_arithmetic, T_UDIV)},
    {ROW("REM", rv_arithmetic, T_SREM)},
    {ROW("REMU", rv_arithmetic, T_UREM)},
    {ROW("DIVW", rv_arithmetic, T_SDIV | WORD)},
    {ROW("DIVUW", rv_arithmetic, T_UDIV | WORD)},
    {ROW("REMW", rv_arithmetic, T_SREM | WORD)},
    {ROW("REMUW", rv_arithmetic, T_UREM | WORD)},

    {ROW("CZERO_{EQ,NE}Z", rv_zero_if, 0)},
};

const RowFamily riscv_integer = {"RISC-V unprivileged ISA: I, M, C, Zcb, Zicond", rows,
                                 COUNT_OF(rows)};
