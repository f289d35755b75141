// Branches, calls, traps, hints, system registers and the signing of return addresses.
#include "model/isa/aarch64/aarch64.h"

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
  uint64_t code = (uint64_t)number_at(a, 0);
  if (code >> 8 == 'U')
    trap_as(a, "G_UBSANTRAP", t_const(a->g, 8, code));
  else if (code == 1)
    trap_as(a, "G_TRAP", 0);
  else
    act_refuse(a, "this code");
}

// A signature is an unknown function of the address and the modifier, one for each key. All that is
// known is that authenticating or stripping what it gave brings the address back.
static const char *signing_function(bool key_b) { return key_b ? "pacib" : "pacia"; }

static Term signed_operand(Graph *g, Term pointer, bool key_b) {
  Node n = term_node(g, pointer);
  bool is_signature =
      n.op == T_APPLY && !strcmp(g->functions.items[n.aux].name, signing_function(key_b));
  return is_signature ? n.arg[0] : 0;
}

static Term authenticated(Graph *g, Term pointer, Term modifier, bool key_b) {
  Node n = term_node(g, pointer);
  if (n.op == T_ITE)
    return t_ite(g, n.arg[0], authenticated(g, n.arg[1], modifier, key_b),
                 authenticated(g, n.arg[2], modifier, key_b));
  Term pair = signed_operand(g, pointer, key_b);
  Term unknown =
      term_apply(g, key_b ? "autib" : "autia", false, 64, t_concat(g, modifier, pointer));
  if (!pair)
    return unknown;
  return t_ite(g, t_eq(g, lane_of(g, pair, 1, 64), modifier), lane_of(g, pair, 0, 64), unknown);
}

static void protect_link(Act *a, bool authenticates, bool key_b, bool with_stack) {
  Graph *g = a->g;
  Term link = get_unit(a, A64_LR), modifier = with_stack ? get_unit(a, A64_SP) : t_zero(g, 64);
  put_unit(a, A64_LR,
           authenticates
               ? authenticated(g, link, modifier, key_b)
               : term_apply(g, signing_function(key_b), false, 64, t_concat(g, modifier, link)));
}

static void sign_or_authenticate(Act *a) {
  protect_link(a, matched(a, 0, "AUT"), matched(a, 1, "B"), matched(a, 2, "SP"));
}

static void authenticate_and_return(Act *a) {
  return_to(a, authenticated(a->g, get_unit(a, A64_LR), get_unit(a, A64_SP), matched(a, 0, "B")));
}

static void hint(Act *a) {
  enum { NOP = 0, YIELD = 1, CSDB = 20, PACIAZ = 24, AUTIBSP = 31, BTI = 32, BTI_TARGETS = 6 };
  int64_t code = number_at(a, 0);
  if (code >= PACIAZ && code <= AUTIBSP)
    protect_link(a, code & 4, code & 2, code & 1);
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
    {ROW("{PAC,AUT}I{A,B}{SP,Z}", sign_or_authenticate, 0)},
    {ROW("HINT", hint, 0)},
    {ROW("NOP", no_effect, 0)},
    {ROW("PRF{Mui,MroW,MroX,Ml,UMi}", no_effect, 0)},
    {ROW("MRS", read_system_register, 0)},
    {ROW("MSR", write_system_register, 0)},
};

const RowFamily a64_control_rows = {"Arm Architecture Reference Manual, C6.2", rows,
                                    COUNT_OF(rows)};
