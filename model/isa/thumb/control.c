// Branches, calls, traps, and the loops that count in the link register.
#include "model/isa/thumb/thumb.h"

static void go(Act *a, Term address) { jump_if(a, t_bool(a->g, true), address); }
static void branch(Act *a) { go(a, thumb_symbol(a, 0)); }

static void branch_on_zero(Act *a) {
  Term zero = t_is_zero(a->g, get(a, 0));
  jump_if(a, matched(a, 0, "NZ") ? t_not(a->g, zero) : zero, thumb_symbol(a, 1));
}

static void branch_to_register(Act *a) {
  (is_named(operand_at(a, 0), "$lr") ? return_to : go)(a, thumb_interworking(a, get(a, 0)));
}

static void branch_by_table(Act *a) {
  Graph *g = a->g;
  uint32_t size = 1 + chosen(a, 0);
  Term entry =
      load(a, t_add(g, thumb_value(a, 0), t_mul(g, get(a, 1), t_const(g, 32, size))), size);
  go(a,
     t_add(g, t_add_const(g, act_address(a), 4), t_zext(g, t_concat(g, entry, t_zero(g, 1)), 32)));
}

static void call(Act *a) {
  Term target = is_symbolic(a, 2) ? thumb_symbol(a, 2) : thumb_interworking(a, get(a, 2));
  put_unit(a, THUMB_LR, t_add_const(a->g, act_address(a), a->instruction->size + 1));
  call_to(a, target);
}

static void trap(Act *a) {
  enum { TRAP = 254 };
  if (operand_total(a) && number_at(a, 0) != TRAP)
    act_refuse(a, "this code");
  trap_as(a, "G_TRAP", 0);
}

// Each instruction in an IT block has its own condition, which the assembler has checked.
static void no_effect(Act *a) { (void)a; }

static void hint(Act *a) {
  enum { NOP, YIELD };
  if (number_at(a, 0) != NOP && number_at(a, 0) != YIELD)
    act_refuse(a, "this hint");
}

static void set_tail(Act *a, uint32_t size) { put_unit(a, THUMB_TAIL, t_const(a->g, 3, size)); }
static void clear_tail(Act *a) { set_tail(a, NO_TAIL); }

// The parameter says whether the loop is tail-predicated, for the elements in part 0.
static void start_loop(Act *a) {
  put_unit(a, THUMB_LR, get(a, 1));
  if (a->row->parameter)
    set_tail(a, chosen(a, 0));
}

// The two ways on leave different states, in each of which the tail's size is known.
static void start_loop_if_any(Act *a) {
  State skipped = state_copy(a->p, &a->p->state);
  Term none = t_is_zero(a->g, get(a, 1));
  start_loop(a);
  State started = a->p->state;
  a->p->state = skipped;
  go(a, thumb_symbol(a, 2));
  depart_only_if(a, none, started);
}

static void demand_no_tail(Act *a) {
  processor_demand(a->p, t_bool(a->g, thumb_known(a, THUMB_TAIL) == NO_TAIL),
                   "a plain loop's end while tail predication is on");
}

static void end_loop(Act *a) {
  Term count = get_unit(a, THUMB_LR);
  uint32_t step = 1U << (NO_TAIL - MIN(NO_TAIL, thumb_known(a, THUMB_TAIL)));
  State going = state_copy(a->p, &a->p->state);
  if (a->row->parameter)
    clear_tail(a);
  else
    demand_no_tail(a);
  State ended = a->p->state;
  a->p->state = going;
  put_unit(a, THUMB_LR, t_add_const(a->g, count, -(int64_t)step));
  go(a, thumb_symbol(a, 2));
  depart_only_if(a, t_not(a->g, t_below(a->g, count, step + 1)), ended);
}

static void loop_forever(Act *a) {
  demand_no_tail(a);
  branch(a);
}

static const Row rows[] = {
    {ROW("t{2,}B{cc,}", branch, 0), .transfer = JUMPS | LEAVES},
    {ROW("tCB{Z,NZ}", branch_on_zero, 0), .transfer = JUMPS},
    {ROW("tBX", branch_to_register, 0), .transfer = COMPUTED | LEAVES},
    {ROW("t2TB{B,H}", branch_by_table, 0), .transfer = COMPUTED | LEAVES},
    {ROW("tBL{,Xr}", call, 0), .transfer = CALLS},
    {ROW("{tUDF,tTRAP}", trap, 0), .transfer = LEAVES},
    {ROW("t2IT", no_effect, 0)},
    {ROW("t2PL{D,I}{i12,i8,s}", no_effect, 0)},
    {ROW("t{2,}HINT", hint, 0)},
    {ROW("t2DLS", start_loop, false)},
    {ROW("MVE_DLSTP_{8,16,32,64}", start_loop, true)},
    {ROW("t2WLS", start_loop_if_any, false), .transfer = JUMPS},
    {ROW("MVE_WLSTP_{8,16,32,64}", start_loop_if_any, true), .transfer = JUMPS},
    {ROW("t2LEUpdate", end_loop, false), .transfer = JUMPS},
    {ROW("MVE_LETP", end_loop, true), .transfer = JUMPS},
    {ROW("t2LE", loop_forever, 0), .transfer = JUMPS | LEAVES},
    {ROW("MVE_LCTP", clear_tail, 0)},
};

const RowFamily thumb_control_rows = {
    "Armv8-M Architecture Reference Manual, B3.28 and C2.4: control", rows, COUNT_OF(rows)};
