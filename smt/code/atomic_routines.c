// The calls of machine code to the libraries that perform atomics: libatomic, the __sync routines
// and AArch64's outlined atomics.
#include "model/isa/atomics.h"
#include "smt/code/pairing.h"

#include <stdlib.h>

typedef enum {
  LOAD,
  STORE,
  SWAP_IF,
  FENCE,
  SWAP,
  ADD,
  SUB,
  AND,
  OR,
  XOR,
  NAND,
  CLEAR,
  MAX,
  MIN,
  UMAX,
  UMIN
} Effect;

// The types are the result, `=` and the arguments. `p` is the address, `v` a value, `e` the value
// that is expected and `r` the old one; in capitals, each is behind a pointer. `n` is the size, `o`
// and `f` are the orderings, and `b` is success. The size ends the name unless it is an argument.
static const struct {
  const char *prefix, *types;
  Effect effect;
} routines[] = {
    {"__atomic_load_", "r=po", LOAD},
    {"__atomic_store_", "=pvo", STORE},
    {"__atomic_exchange_", "r=pvo", SWAP},
    {"__atomic_compare_exchange_", "b=pEvof", SWAP_IF},
    {"__atomic_load", "=npRo", LOAD},
    {"__atomic_store", "=npVo", STORE},
    {"__atomic_exchange", "=npVRo", SWAP},
    {"__atomic_compare_exchange", "b=npEVof", SWAP_IF},
    {"__atomic_fetch_add_", "r=pvo", ADD},
    {"__atomic_fetch_sub_", "r=pvo", SUB},
    {"__atomic_fetch_and_", "r=pvo", AND},
    {"__atomic_fetch_or_", "r=pvo", OR},
    {"__atomic_fetch_xor_", "r=pvo", XOR},
    {"__atomic_fetch_nand_", "r=pvo", NAND},
    {"__sync_synchronize", "=", FENCE},
    {"__sync_val_compare_and_swap_", "r=pev", SWAP_IF},
    {"__sync_lock_test_and_set_", "r=pv", SWAP},
    {"__sync_fetch_and_add_", "r=pv", ADD},
    {"__sync_fetch_and_sub_", "r=pv", SUB},
    {"__sync_fetch_and_and_", "r=pv", AND},
    {"__sync_fetch_and_or_", "r=pv", OR},
    {"__sync_fetch_and_xor_", "r=pv", XOR},
    {"__sync_fetch_and_nand_", "r=pv", NAND},
    {"__sync_fetch_and_max_", "r=pv", MAX},
    {"__sync_fetch_and_min_", "r=pv", MIN},
    {"__sync_fetch_and_umax_", "r=pv", UMAX},
    {"__sync_fetch_and_umin_", "r=pv", UMIN},
    {"__aarch64_cas", "r=evp", SWAP_IF},
    {"__aarch64_swp", "r=vp", SWAP},
    {"__aarch64_ldadd", "r=vp", ADD},
    {"__aarch64_ldclr", "r=vp", CLEAR},
    {"__aarch64_ldeor", "r=vp", XOR},
    {"__aarch64_ldset", "r=vp", OR},
};

typedef struct {
  Row row; // its parameter is the Effect
  const char *types;
  uint32_t size, strength, failure_strength;
  bool extends; // its result with zeros, as the instruction that it stands for does
  Term by_letter['z' + 1];
} Call;

enum { STRONGEST = ACQUIRES | RELEASES | SEQUENTIAL };

static bool read_suffix(const char *name, const char *suffix, Call *call) {
  static const char *const orderings[] = {"_relax", "_acq", "_rel", "_acq_rel"};
  char *end;
  call->extends = starts_with(name, "__aarch64");
  call->strength = call->failure_strength = starts_with(name, "__sync") ? STRONGEST : 0;
  if (strchr(call->types, 'n') || call->row.parameter == FENCE)
    return !*suffix;
  call->size = (uint32_t)strtoul(suffix, &end, 10);
  if (!call->size || call->size > 16 || call->size & (call->size - 1))
    return false;
  for (uint32_t i = 0; starts_with(name, "__aarch64") && i < COUNT_OF(orderings); i++)
    if (!strcmp(end, orderings[i]))
      return (call->strength = call->failure_strength = i | SEQUENTIAL);
  return !*end && !starts_with(name, "__aarch64");
}

static bool find_call(const char *name, Call *call) {
  for (size_t i = 0; i < COUNT_OF(routines); i++) {
    *call = (Call){{.parameter = (int)routines[i].effect}, .types = routines[i].types};
    if (starts_with(name, routines[i].prefix) &&
        read_suffix(name, name + strlen(routines[i].prefix), call))
      return true;
  }
  return false;
}

static Signature *signature_of(Processor *p, const Call *call) {
  Signature *signature = NEW(p->m->arena, Signature, 1);
  signature->convention = "ccc";
  Parameters *list = &signature->results;
  for (const char *letter = call->types; *letter; letter++) {
    Parameter value = {{p->address_width, .pointer = *letter != 'n'}, .argument = list->count};
    if (strchr("verofb", *letter))
      value.type = scalar_type(*letter == 'b' ? 1 : strchr("of", *letter) ? 32 : 8 * call->size);
    value.passing = *letter == 'b' || (*letter == 'r' && call->extends) ? PASS_ZEROEXT : 0;
    value.align = (value.type.bits + 7) / 8;
    if (*letter == '=')
      list = &signature->parameters;
    else
      PUSH(p->m->arena, *list, value);
  }
  return signature;
}

static uint32_t constant_below(Machine *m, Term t, uint64_t limit) {
  uint64_t value;
  if (term_as_u64(m->g, t, &value) && value < limit)
    return (uint32_t)value;
  machine_fail(m, "a call to libatomic with such a size or ordering");
  return 1;
}

static void read_arguments(Processor *p, Call *call, const Value *arguments) {
  enum { MAX_SIZE = 1024 };
  static const uint32_t strengths[] = {0,        ACQUIRES, ACQUIRES, RELEASES, ACQUIRES | RELEASES,
                                       STRONGEST};
  Term *by_letter = call->by_letter;
  for (const char *letter = strchr(call->types, '=') + 1; *letter; letter++)
    by_letter[(int)*letter] = value_whole(p->g, *arguments++).bits;
  if (by_letter['o'])
    call->strength = strengths[constant_below(p->m, by_letter['o'], COUNT_OF(strengths))];
  if (by_letter['f'])
    call->failure_strength = strengths[constant_below(p->m, by_letter['f'], COUNT_OF(strengths))];
  if (by_letter['n']) {
    call->size = constant_below(p->m, t_add_const(p->g, by_letter['n'], -1), MAX_SIZE) + 1;
    call->strength |= LIBRARY;
  }
  if (by_letter['V'])
    by_letter['v'] = processor_load(p, by_letter['V'], call->size, (Manner){0});
  if (by_letter['E'])
    by_letter['e'] = processor_load(p, by_letter['E'], call->size, (Manner){0});
}

static Term combine(Act *a, Term old, Term x) {
  static const char *const opcodes[] = {
      [ADD] = "G_ADD",  [SUB] = "G_SUB",   [AND] = "G_AND",   [OR] = "G_OR",
      [XOR] = "G_XOR",  [NAND] = "G_AND",  [CLEAR] = "G_AND", [MAX] = "G_SMAX",
      [MIN] = "G_SMIN", [UMAX] = "G_UMAX", [UMIN] = "G_UMIN"};
  int effect = a->row->parameter;
  if (effect == SWAP)
    return x;
  Term result =
      operation_on_terms(a->m, opcodes[effect], old, effect == CLEAR ? t_not(a->g, x) : x);
  return effect == NAND ? t_not(a->g, result) : result;
}

static Term perform(Processor *p, const Call *call) {
  Act a = {p, p->m, p->g, &call->row, p->m->instruction, .condition = t_bool(p->g, true)};
  Term address = call->by_letter['p'], value = call->by_letter['v'];
  switch (call->row.parameter) {
  case LOAD: return ordered_load(&a, address, call->size, call->strength);
  case STORE: ordered_store(&a, address, value, call->strength); return 0;
  case FENCE: barrier(&a, FULL_BARRIER); return 0;
  case SWAP_IF:
    return ordered_swap_if(&a, address, call->by_letter['e'], value, call->strength,
                           call->failure_strength);
  default: return ordered_update(&a, address, value, combine, call->strength);
  }
}

bool answer_atomic(Run *run, const char *name, bool is_tail) {
  Processor *p = run->p;
  Call call;
  if (!p->mapping.widest || !find_call(name, &call))
    return false;
  Passage passage = passage_call(run, signature_of(p, &call), is_tail);
  const Value *arguments = p->m->failure ? NULL : passage_arguments(run, &passage);
  if (!p->m->failure)
    read_arguments(p, &call, arguments);
  if (p->m->failure)
    return true;
  stack_forget_unused(p);
  Term result = perform(p, &call), room = call.by_letter[call.by_letter['E'] ? 'E' : 'R'];
  if (room)
    processor_store(p, t_bool(p->g, true), room, result, (Manner){0});
  if (*call.types == 'b')
    result = t_eq(p->g, result, call.by_letter['e']);
  Value returned = result ? value_of(p->g, result) : (Value){.count = 0};
  passage_return(run, &passage, &returned);
  return true;
}
