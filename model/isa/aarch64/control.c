// Branches, calls, traps, hints, system registers and signed pointers.
#include "model/isa/aarch64/aarch64.h"
#include "model/ops/signing.h"

static Term target_at(Act *a, uint32_t index) {
  if (!is_symbolic(a, index))
    return get(a, index);
  if (*relocation_at(a, index))
    act_refuse(a, "a relocation");
  return address_at(a, index);
}

static void branch_if(Act *a, Term condition) {
  jump_if(a, condition, target_at(a, operand_total(a) - 1));
}

static void branch(Act *a) { branch_if(a, t_bool(a->g, true)); }
static void branch_on_flags(Act *a) { branch_if(a, arm_condition(a, 0)); }

static void branch_on_zero(Act *a) {
  Term x = get(a, 0);
  if (matched(a, 0, "T"))
    x = t_extract(a->g, x, (uint32_t)number_at(a, 1), 1);
  branch_if(a, matched(a, 1, "NZ") ? t_not(a->g, t_is_zero(a->g, x)) : t_is_zero(a->g, x));
}

static void compare_and_branch(Act *a) {
  Graph *g = a->g;
  uint32_t width = chosen(a, 0) < 2 ? 8U << chosen(a, 0) : width_at(a, 0);
  Term x = t_zext(g, get(a, 0), width);
  Term y = is_register(a, 1) ? t_zext(g, get(a, 1), width) : t_signed(g, width, number_at(a, 1));
  Term conditions[] = {t_eq(g, x, y),  t_ne(g, x, y),  t_slt(g, y, x), t_sle(g, y, x),
                       t_slt(g, x, y), t_ult(g, y, x), t_ule(g, y, x), t_ult(g, x, y)};
  branch_if(a, conditions[chosen(a, 1)]);
}

static void call(Act *a) {
  Term target = target_at(a, 0);
  put_unit(a, A64_LR, t_add_const(a->g, act_address(a), a->instruction->size));
  call_to(a, target);
}

static void return_through(Act *a) { return_to(a, get(a, 0)); }

// The codes are those that debuggers and sanitizers know.
static void breakpoint(Act *a) {
  enum { DEBUG = 0xf000, WRONG_SIGNATURE = 0xc470 }; // plus the key
  uint64_t code = (uint64_t)number_at(a, 0);
  if (code >> 8 == 'U')
    trap_as(a, "G_UBSANTRAP", t_const(a->g, 8, code));
  else if (code == 1 || code >> 2 == WRONG_SIGNATURE >> 2)
    trap_as(a, "G_TRAP", 0);
  else if (code == DEBUG)
    trap_as(a, "G_DEBUGTRAP", 0);
  else
    act_refuse(a, "this code");
}

static Term protected(Act *a, bool authenticates, uint32_t key, Term pointer, Term modifier) {
  return (authenticates ? pointer_authenticated : pointer_signed)(a->g, (Key)key, pointer,
                                                                  modifier);
}

static void protect_link(Act *a, bool authenticates, uint32_t key, bool with_stack) {
  Term modifier = with_stack ? get_unit(a, A64_SP) : t_zero(a->g, 64);
  put_unit(a, A64_LR, protected(a, authenticates, key, get_unit(a, A64_LR), modifier));
}

static void sign_or_authenticate_link(Act *a) {
  protect_link(a, chosen(a, 0), chosen(a, 1), matched(a, 2, "SP"));
}

static void sign_or_authenticate(Act *a) {
  Term modifier = matched(a, 2, "Z") ? t_zero(a->g, 64) : get(a, 2);
  put(a, 0, protected(a, chosen(a, 0), 2 * chosen(a, 1) + chosen(a, 3), get(a, 1), modifier));
}

static void authenticate_and_return(Act *a) {
  return_to(a, protected(a, true, chosen(a, 0), get_unit(a, A64_LR), get_unit(a, A64_SP)));
}

static void strip(Act *a) {
  put(a, 0, pointer_stripped(a->g, chosen(a, 0) ? KEY_DA : KEY_IA, get(a, 1)));
}
static void sign_generic(Act *a) { put(a, 0, generic_signature(a->g, get(a, 1), get(a, 2))); }

static void hint(Act *a) {
  enum { NOP = 0, YIELD = 1, CSDB = 20, PACIAZ = 24, AUTIBSP = 31, BTI = 32, BTI_TARGETS = 6 };
  int64_t code = number_at(a, 0);
  if (code >= PACIAZ && code <= AUTIBSP)
    protect_link(a, code & 4, code >> 1 & 1, code & 1);
  else if (code != NOP && code != YIELD && code != CSDB && (code & ~BTI_TARGETS) != BTI)
    act_refuse(a, "this hint");
}

static void no_effect(Act *a) { (void)a; }

enum { NZCV = 0xda10, TPIDR_EL0 = 0xde82, FLAGS_SHIFT = 28 };

static void read_system_register(Act *a) {
  Term flags = get_field(a, (Bitfield){.unit = A64_V, .width = 4});
  if (number_at(a, 1) == NZCV)
    put(a, 0, t_concat(a->g, flags, t_zero(a->g, FLAGS_SHIFT)));
  else if (number_at(a, 1) == TPIDR_EL0)
    put(a, 0, get_unit(a, A64_THREAD_POINTER));
  else
    act_refuse(a, "this system register");
}

static void write_system_register(Act *a) {
  if (number_at(a, 0) == NZCV)
    arm_set_flags(a, arm_flags_of_bits(a->g, t_extract(a->g, get(a, 1), FLAGS_SHIFT, 4)));
  else
    act_refuse(a, "this system register");
}

static const Row rows[] = {
    {ROW("B", branch, 0), .transfer = JUMPS | LEAVES},
    {ROW("BR", branch, 0), .transfer = COMPUTED | LEAVES},
    {ROW("{B,BC}cc", branch_on_flags, 0), .transfer = JUMPS},
    {ROW("{C,T}B{Z,NZ}{W,X}", branch_on_zero, 0), .transfer = JUMPS},
    {ROW("CB{B,H,}{EQ,NE,GT,GE,LT,HI,HS,LO}{W,X}r{r,i}", compare_and_branch, 0), .transfer = JUMPS},
    {ROW("BL{R,}", call, 0), .transfer = CALLS},
    {ROW("RET", return_through, 0), .transfer = LEAVES},
    {ROW("RETA{A,B}", authenticate_and_return, 0), .transfer = LEAVES},
    {ROW("BRK", breakpoint, 0), .transfer = LEAVES},
    {ROW("{PAC,AUT}I{A,B}{SP,Z}", sign_or_authenticate_link, 0)},
    {ROW("{PAC,AUT}{I,D}{Z,}{A,B}", sign_or_authenticate, 0)},
    {ROW("XPAC{I,D}", strip, 0)},
    {ROW("PACGA", sign_generic, 0)},
    {ROW("HINT", hint, 0)},
    {ROW("NOP", no_effect, 0)},
    {ROW("PRF{Mui,MroW,MroX,Ml,UMi}", no_effect, 0)},
    {ROW("MRS", read_system_register, 0)},
    {ROW("MSR", write_system_register, 0)},
};

const RowFamily a64_control_rows = {"Arm Architecture Reference Manual, C6.2", rows,
                                    COUNT_OF(rows)};
