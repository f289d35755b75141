// A crash or a hang has no counterexample. It goes by the place in the compiler where that is
// known, and otherwise by what the reduced program cannot do without.
#include "harness/triage/cause.h"

#include <glib.h>

// In a stripped build the innermost frame with a name may be only the loop that drives the pass,
// or the verifier that runs after it.
static bool frames_name_the_place(const Case *item) {
  return item->frames.count &&
         !g_regex_match_simple(
             "legalizeMachineFunction|legalizeInstrStep|runOn|[cC]ombine(All|Machine)|"
             "LegalizerHelper::(lower|(narrow|widen)Scalar|(fewer|more)ElementsVector)$|verify|^"
             "main$",
             item->frames.items[0], 0, 0);
}

// The expansions of most operations have some of these.
static bool is_common_node(const char *node) {
  return has_word("bitcast any_extend zero_extend sign_extend truncate setcc select vselect load "
                  "store BUILD_VECTOR extract_vector_elt insert_vector_elt intrinsic",
                  node);
}

// Those of a row expand into one another, or by one rule, and so loop together.
static const char *loops_with(Arena *arena, const char *family) {
  static const char *const rows[] = {"G_CTPOP G_CTLZ G_CTTZ", "G_FMINIMUM G_FMINIMUMNUM",
                                     "G_LOAD G_STORE"};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (has_word(rows[i], family))
      return arena_strndup(arena, rows[i], strcspn(rows[i], " "));
  return family;
}

// A kernel loads its arguments, whatever it then does with them.
static bool loads_packed_argument(const Function *function) {
  EACH (parameter, function->signature.parameters)
    if (parameter->type.lanes && parameter->type.bits & (parameter->type.bits - 1))
      return !g_strcmp0(function->signature.convention, "amdgpu_kernel");
  return false;
}

const char *describe_stop(Arena *arena, const Case *item, const char *fault, Cause *cause) {
  const char *unselected = strstr(fault, CANNOT_SELECT);
  bool in_legalizer = !strcmp(cause->pass, "legalizer");
  bool is_ir = item->before && item->before->is_ir;
  if (is_ir && function_count(item->before, "CALL"))
    cause->subject = "CALL";
  if (item->result.verdict == VERDICT_HANG) {
    bool loads = in_legalizer && is_ir && loads_packed_argument(item->before);
    cause->subject = loads ? "G_LOAD" : loops_with(arena, cause->subject);
    return in_legalizer
               ? arena_printf(arena, "%s%s on %s", fault,
                              loads || cause->main.lanes ? "vector" : "scalar", cause->architecture)
               : fault;
  }
  if (unselected) {
    unselected += strlen(CANNOT_SELECT);
    const char *node = arena_strndup(arena, unselected, strcspn(unselected, " "));
    if (!is_common_node(node))
      cause->subject = "";
    else if (is_ir && has_lone_element(item->before))
      cause->subject = LONE_ELEMENT;
  } else if (frames_name_the_place(item) && !in_legalizer) {
    cause->subject = "";
  }
  return fault;
}
