#include "model/ops/signing.h"

#include <string.h>

static const char *const signers[] = {"pacia", "pacib", "pacda", "pacdb"};
static const char *const authenticators[] = {"autia", "autib", "autda", "autdb"};

Term pointer_signed(Graph *g, Key key, Term pointer, Term modifier) {
  return term_apply(g, signers[key], false, 64, t_concat(g, modifier, pointer));
}

Term pointer_authenticated(Graph *g, Key key, Term pointer, Term modifier) {
  Node n = term_node(g, pointer);
  if (n.op == T_ITE)
    return t_ite(g, n.arg[0], pointer_authenticated(g, key, n.arg[1], modifier),
                 pointer_authenticated(g, key, n.arg[2], modifier));
  Term unknown = term_apply(g, authenticators[key], false, 64, t_concat(g, modifier, pointer));
  if (n.op != T_APPLY || strcmp(g->functions.items[n.aux].name, signers[key]) != 0)
    return unknown;
  return t_ite(g, t_eq(g, t_extract(g, n.arg[0], 64, 64), modifier), t_zext(g, n.arg[0], 64),
               unknown);
}

Term pointer_stripped(Graph *g, Key key, Term pointer) {
  return term_apply(g, key >= KEY_DA ? "xpacd" : "xpaci", false, 64, pointer);
}

Term generic_signature(Graph *g, Term value, Term modifier) {
  return t_concat(g, term_apply(g, "pacga", false, 32, t_concat(g, modifier, value)),
                  t_zero(g, 32));
}

static Key key_at(Step *s, uint32_t index) {
  uint64_t key = immediate(s, index);
  if (key >= KEY_COUNT || s->width != 64)
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
  return (Key)(key % KEY_COUNT);
}

static Term sign(Step *s) { return pointer_signed(s->g, key_at(s, 1), s->x[0], s->x[2]); }
static Term strip(Step *s) { return pointer_stripped(s->g, key_at(s, 1), s->x[0]); }
static Term sign_generic(Step *s) { return generic_signature(s->g, s->x[0], s->x[1]); }

// Whether a wrong signature traps, and when, depends on the processor and on the compiler's flags.
static Term authenticate(Step *s) {
  Graph *g = s->g;
  Term raw = pointer_authenticated(g, key_at(s, 1), s->x[0], s->x[2]);
  machine_undefined(s->m, t_ne(g, raw, pointer_stripped(g, key_at(s, 1), raw)),
                    "a wrong signature");
  return raw;
}

static Term resign(Step *s) { return pointer_signed(s->g, key_at(s, 3), authenticate(s), s->x[4]); }
static Term blend(Step *s) {
  return t_concat(s->g, t_zext(s->g, s->x[1], 16), t_zext(s->g, s->x[0], 48));
}

static const char valid[] = "every pointer that is authenticated has the right signature";

static const Operation operations[] = {
    {ELEMENTWISE("llvm.ptrauth.sign", "z=z#z", sign, 0)},
    {ELEMENTWISE("llvm.ptrauth.auth", "z=z#z", authenticate, 0), .assumes = valid},
    {ELEMENTWISE("llvm.ptrauth.resign", "z=z#z#z", resign, 0), .assumes = valid},
    {ELEMENTWISE("llvm.ptrauth.strip", "z=z#", strip, 0)},
    {ELEMENTWISE("llvm.ptrauth.blend", "z=zz", blend, 0)},
    {ELEMENTWISE("llvm.ptrauth.sign.generic", "z=zz", sign_generic, 0)},
};

const Family signing_family = {"aarch64", "aarch64", operations, COUNT_OF(operations)};
