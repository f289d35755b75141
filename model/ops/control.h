// Whole meanings that targets give to their own returns, calls and markers.
#pragma once

#include "model/ops/ops.h"

void do_nothing(Step *s);
// Every register operand, explicit or implicit, is observed.
void observe_operands(Step *s);
void return_operands(Step *s);

// A call. The parameter says whether the function then returns.
enum { PLAIN_CALL, TAIL_CALL };
void call(Step *s);
// The functions that it calls by name.
Strings function_callees(Arena *arena, const Function *function, const Target *target);
bool is_callee_of_before(const Machine *m, const char *callee);
// The path goes on only if the call at this position returns.
void allow_no_return(Machine *m, Term position);
// The current path is undefined from here on.
void reach_dead_end(Machine *m, const char *cause);

// Rows for these.
#define OBSERVES(name) WHOLE(name, "=*", observe_operands, 0), .reads_implicit = true
#define LEAVES_BY(name, exit) WHOLE(name, "=*", return_operands, exit), .reads_implicit = true
#define RETURNS(name) LEAVES_BY(name, EXIT_RETURN)
#define CALLS(name, kind) WHOLE(name, "*=*", call, kind), .reads_implicit = true
