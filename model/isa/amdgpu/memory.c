// Loads and stores through addresses: scalar, flat, global, scratch and LDS.
#include "model/memory/memory.h"
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/integer.h"

#include <stdlib.h>

static bool drop(const char **name, const char *part) {
  size_t length = strlen(part);
  if (!starts_with(*name, part) || ((*name)[length] && (*name)[length] != '_'))
    return false;
  *name += length + ((*name)[length] == '_');
  return true;
}

static void read_half(const char **name, Portion *portion) {
  portion->is_half |= drop(name, "d16");
  portion->is_high |= portion->is_half && drop(name, "hi");
}

Portion portion_named(Act *a, const char *name) {
  static const struct {
    const char *name;
    uint32_t bytes;
  } sizes[] = {{"byte", 1},     {"ubyte", 1},    {"sbyte", 1},    {"short", 2},
               {"ushort", 2},   {"sshort", 2},   {"dword", 4},    {"dwordx2", 8},
               {"dwordx3", 12}, {"dwordx4", 16}, {"dwordx8", 32}, {"dwordx16", 64}};
  Portion portion = {0};
  read_half(&name, &portion);
  portion.is_signed = *name == 'i' || starts_with(name, "sb") || starts_with(name, "ss");
  for (size_t i = 0; i < COUNT_OF(sizes) && !portion.bytes; i++)
    portion.bytes = drop(&name, sizes[i].name) ? sizes[i].bytes : 0;
  if (!portion.bytes && *name && strchr("uib", *name)) {
    char *rest;
    portion.bytes = (uint32_t)strtoul(name + 1, &rest, 10) / 8;
    name = rest + (*rest == '_');
  }
  read_half(&name, &portion);
  if (*name || !portion.bytes) {
    machine_fail(a->m, "%s", a->instruction->opcode);
    return (Portion){.bytes = 4};
  }
  return portion;
}

Term portion_stored(Act *a, uint32_t index, Portion portion) {
  Bitfield field = register_at(a, index);
  uint32_t low = portion.is_high && field.width > 16 ? 16 : 0;
  if (low + 8 * portion.bytes > field.width) {
    act_refuse(a, "too few registers");
    return t_zero(a->g, 8 * portion.bytes);
  }
  Term bits = t_extract(a->g, read_register(a, field), low, 8 * portion.bytes);
  lanes_count_on(a->m, bits);
  return bits;
}

// Where the registers may have error correction, a load into one half may destroy the other.
void portion_loaded(Act *a, uint32_t index, Portion portion, Term bytes) {
  Bitfield field = register_at(a, index);
  const char *features = a->m->setting->features;
  bool may_correct = (chip(a)->model == 0x906 || chip(a)->model == 0x908 || is_cdna2(chip(a))) &&
                     !(features && strstr(features, "-sramecc"));
  if (portion.is_half && field.width == 32) {
    if (may_correct)
      write_register(a, field, machine_choice(a->m, 32));
    field = (Bitfield){field.unit, portion.is_high ? 16 : 0, 16, REST_KEPT, false};
  }
  write_register(a, field, extend(a->g, portion.is_signed, bytes, field.width));
}

static uint32_t named_bits(const char *value, const char *const *names, size_t count) {
  for (uint32_t i = 0; value && i < count; i++)
    if (names[i] && !strcmp(value, names[i]))
      return i;
  return 0;
}

static uint32_t temporal_hint(const char *hint) {
  static const char *const plain[] = {"RT",    "NT",    "HT",    "BYPASS",
                                      "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
  static const char *const atomic[] = {"RT",         "RETURN", "NT",        "NT_RETURN",
                                       "CASCADE_RT", NULL,     "CASCADE_NT"};
  const char *name = hint && strchr(hint + 3, '_') ? strchr(hint + 3, '_') + 1 : NULL;
  if (name && starts_with(hint, "TH_ATOMIC"))
    return named_bits(name, atomic, COUNT_OF(atomic));
  if (name && (!strcmp(name, "LU") || !strcmp(name, "WB") || !strcmp(name, "RT_WB")))
    return 3;
  return hint && starts_with(hint, "0x") ? (uint32_t)strtoul(hint, NULL, 0)
                                         : named_bits(name, plain, COUNT_OF(plain));
}

uint32_t cache_policy(Act *a) {
  static const char *const scopes[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};
  static const struct {
    const char *name;
    uint32_t bit;
  } flags[] = {{"glc", 1}, {"sc0", 1}, {"slc", 2}, {"nt", 2}, {"dlc", 4}, {"scc", 16}, {"sc1", 16}};
  uint32_t policy = temporal_hint(modifier(a, "th")) | named_bits(modifier(a, "scope"), scopes, 4)
                                                           << 3;
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    policy |= modifier(a, flags[i].name) ? flags[i].bit : 0;
  return policy;
}

void demand_no_idle_lane(Act *a) {
  processor_demand(a->p, t_not(a->g, issue_of(a)->active[IDLE]),
                   "a store by a lane that is off on entry");
}

static Manner manner_of(Act *a, uint32_t space, uint32_t bytes) {
  bool is_local = space == LOCAL_SPACE;
  uint32_t natural = bytes == 12 ? 16 : bytes;
  if (chip(a)->unaligned_access &&
      (chip(a)->generation >= 9 || (!is_local && space != PRIVATE_MEMORY)))
    return (Manner){.space = space};
  return (Manner){.space = space, .align = is_local || natural < 4 ? natural : 4};
}

static bool stores(Act *a) { return is_named(a, "store") || is_named(a, "write"); }

static bool has_ordered_access(const Function *source) {
  EACH (block, source->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (access->is_volatile || access->ordering)
          return true;
  return false;
}

void move_data(Act *a, uint32_t index, Portion portion, uint32_t space, Term address) {
  Manner manner = manner_of(a, space, portion.bytes);
  if (space == PRIVATE_MEMORY)
    address = private_address(a, address);
  cache_policy(a);
  demand_order(a, address, !stores(a), stores(a));
  a->condition = is_active(a);
  uint32_t events = a->m->events.count;
  if (stores(a))
    store_as(a, address, portion_stored(a, index, portion), manner);
  else
    portion_loaded(a, index, portion, loaded_from(a, address, portion.bytes, manner));
  // The code may run the one side of a divergent branch before the IR has.
  if (!term_is_ones(a->g, is_active(a)) && a->m->events.count == events &&
      has_ordered_access(a->p->source))
    machine_doubt(a->m, is_active(a), "an access that may or may not be the volatile one");
  if (term_is_zero(a->g, issue_of(a)->active[IDLE]))
    return;
  if (space == PRIVATE_MEMORY)
    move_idle(a, index, portion, address, stores(a));
  else if (stores(a))
    demand_no_idle_lane(a);
}

static Portion portion_of(Act *a) { return portion_named(a, a->match.text[a->row->parameter]); }

static Term plus_offset(Act *a, Term address) {
  return t_add_const(a->g, address, modifier_number(a, "offset"));
}

// Nothing says that the hardware's sum wraps as the IR's does, and LLVM holds that it does not.
Term sum_of_parts(Act *a, Term x, Term y) {
  static const char what[] = "an address whose sum wraps around";
  Graph *g = a->g;
  Term wraps = t_and(g, is_active(a), overflows(g, T_ADD, false, x, y, 0));
  machine_doubt(a->m, wraps, what);
  processor_demand(a->p, t_not(g, wraps), what);
  return t_add(g, x, y);
}

Term scalar_offset(Act *a) {
  const Word *word = word_at(a, 2);
  Term offset = word->kind == A_INTEGER
                    ? t_signed(a->g, 64, word->integer * (chip(a)->generation < 8 ? 4 : 1))
                    : t_zext(a->g, integer_in(a, 2, 32), 64);
  cache_policy(a);
  return plus_offset(a, offset);
}

// The hardware drops the low bits of each part of the address, and forbids a negative offset. The
// manuals say so with differing clarity, so no refutation rests on it.
static void demand_plain_parts(Act *a, Term offset, uint32_t align) {
  static const char what[] = "a scalar load whose offset is negative or not aligned";
  Graph *g = a->g;
  Term parts = t_or(g, offset, t_const(g, 64, (uint64_t)modifier_number(a, "offset")));
  Term low = t_and(g, parts, t_const(g, 64, align - 1));
  Term is_odd = t_and(g, is_active(a), t_or(g, t_not(g, t_is_zero(g, low)), t_sign(g, offset)));
  machine_doubt(a->m, is_odd, what);
  processor_demand(a->p, t_not(g, is_odd), what);
}

// The scalar cache does not see the wave's stores, so a byte that one has changed may be either.
static void load_scalar(Act *a) {
  Graph *g = a->g;
  Machine *m = a->m;
  Portion portion = portion_of(a);
  Term offset = scalar_offset(a), address = t_add(g, integer_in(a, 1, 64), offset);
  Manner manner = {.space = CONSTANT_SPACE, .align = portion.bytes < 4 ? portion.bytes : 4};
  a->condition = is_active(a);
  demand_plain_parts(a, offset, manner.align);
  demand_order(a, address, true, false);
  Term value = loaded_from(a, address, portion.bytes, manner);
  const Memory *memory = m->memory;
  m->memory = NULL;
  Term first = memory ? loaded_from(a, address, portion.bytes, manner) : value;
  m->memory = memory;
  if (first != value && !area_is_private(a->p, address))
    value = t_ite(g, t_eq(g, first, value), first,
                  lanes_share(m, machine_choice(m, 8 * portion.bytes)));
  portion_loaded(a, 0, portion, value);
}

Term flat_address(Act *a, uint32_t index, uint32_t base) {
  Graph *g = a->g;
  bool has_base = base < word_count(a) && word_at(a, base)->kind != A_OFF;
  return plus_offset(
      a, has_base ? t_add(g, integer_in(a, base, 64), t_zext(g, integer_in(a, index, 32), 64))
                  : integer_in(a, index, 64));
}

static void move_flat(Act *a) {
  move_data(a, stores(a), portion_of(a), chosen(a, 0) ? GLOBAL_SPACE : FLAT_SPACE,
            flat_address(a, !stores(a), 2));
}

static Term unless_off(Act *a, uint32_t index) {
  return word_at(a, index)->kind == A_OFF ? t_zero(a->g, 32) : integer_in(a, index, 32);
}

// The registers are unsigned before GFX12.
static void move_scratch(Act *a) {
  demand_flat_base(a->p);
  Term x = unless_off(a, !stores(a)), y = unless_off(a, 2);
  int64_t offset = modifier_number(a, "offset");
  bool is_unsigned = chip(a)->generation < 12;
  Term address = is_unsigned ? sum_of_parts(a, x, y) : t_add(a->g, x, y);
  address = is_unsigned && offset > 0 && word_at(a, !stores(a))->kind != A_OFF
                ? sum_of_parts(a, address, t_signed(a->g, 32, offset))
                : t_add_const(a->g, address, offset);
  move_data(a, stores(a), portion_of(a), PRIVATE_MEMORY, address);
}

// Before GFX9, m0 bounds the addresses. GFX6 checks the register before it adds the offset.
Term local_address(Act *a, uint32_t index, int64_t offset) {
  if (chip(a)->generation < 9) {
    Term is_open = t_eq(a->g, get_unit(a, M0), t_ones(a->g, 32));
    // The ABI has a callee preserve it, but llc's own do not.
    if (function_count(a->p->source, "CALL"))
      machine_doubt(a->m, t_not(a->g, is_open), "what a call leaves in m0");
    processor_demand(a->p, is_open, "an access to LDS that m0 may bound");
  }
  Term base = integer_in(a, index, 32);
  return chip(a)->generation == 6 ? sum_of_parts(a, base, t_signed(a->g, 32, offset))
                                  : t_add_const(a->g, base, offset);
}

static void move_local(Act *a) {
  move_data(a, stores(a), portion_of(a), LOCAL_SPACE,
            local_address(a, !stores(a), modifier_number(a, "offset")));
}

// With equal offsets only the first value is stored.
static void move_two_local(Act *a) {
  Graph *g = a->g;
  uint32_t bytes = type_width(a) / 8, stride = is_named(a, "64_b") ? 64 * bytes : bytes;
  Manner manner = manner_of(a, LOCAL_SPACE, bytes);
  int64_t offsets[] = {modifier_number(a, "offset0"), modifier_number(a, "offset1")};
  uint32_t count = stores(a) && offsets[0] == offsets[1] ? 1 : 2;
  Term loaded = 0;
  a->condition = is_active(a);
  for (uint32_t i = 0; i < count; i++) {
    Term address = local_address(a, !stores(a), stride * offsets[i]);
    demand_order(a, address, !stores(a), stores(a));
    if (stores(a))
      store_as(a, address, integer_in(a, 1 + i, 8 * bytes), manner);
    else
      loaded = t_concat(g, load_as(a, address, bytes, manner), loaded);
  }
  if (stores(a))
    demand_no_idle_lane(a);
  else
    result(a, loaded);
}

// The parameter is the part of the pattern that names the portion.
static const Row rows[] = {
    {ROW("s_load_*", load_scalar, 0)},
    {ROW("{flat,global}_{load,store}_*", move_flat, 2)},
    {ROW("scratch_{load,store}_*", move_scratch, 1)},
    {ROW("ds_{read,write}2{,st64}_b{32,64}", move_two_local, 0)},
    {ROW("ds_{load,store}_2addr{,_stride64}_b{32,64}", move_two_local, 0)},
    {ROW("ds_{read,write,load,store}_*", move_local, 1)},
};

const RowFamily amdgpu_memory = {"AMD's RDNA3 and Vega instruction sets: \"Scalar Memory "
                                 "Operations\", \"Flat Memory Instructions\" "
                                 "and \"Data Share Operations\"",
                                 rows, COUNT_OF(rows)};
