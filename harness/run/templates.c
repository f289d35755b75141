#include "harness/run/templates.h"

#include "model/ops/x86.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

typedef enum { RISCV, AARCH64, X86_64, OTHER } Dialect;

// What a constraint stands for: a register, a constant, or neither.
typedef struct {
  bool in_register, is_float, is_constant;
  bool is_pair; // of RISC-V, from an even register
  uint32_t number, width;
  int64_t constant;
} Place;

typedef struct {
  Arena *arena;
  const Function *source;
  Dialect dialect;
  TargetName target;
  LIST(Place) places;
  uint64_t taken[2]; // integer and float registers
  InlinedCode *code;
} Filler;

static bool is_riscv(const Filler *f) { return f->dialect == RISCV; }

static void refuse(Filler *f, const char *what) {
  f->code->unsupported = f->code->unsupported ?: arena_printf(f->arena, "inline asm with %s", what);
}

static bool numbered(const char *name, const char *prefix, uint32_t limit, uint32_t *number) {
  const char *rest = numbered_register(name, prefix, limit, number);
  return rest && !*rest;
}

static bool riscv_register(const char *name, Place *place) {
  static const char *const first[] = {"zero", "ra", "sp", "gp", "tp"};
  uint32_t n;
  place->is_float = *name == 'f' && strcmp(name, "fp") != 0;
  for (place->number = 0; place->number < COUNT_OF(first); place->number++)
    if (!strcmp(name, first[place->number]))
      return true;
  if (numbered(name, place->is_float ? "f" : "x", 32, &place->number))
    return true;
  name = !strcmp(name, "fp") ? "s0" : name + place->is_float;
  if (numbered(name, "a", 8, &n))
    place->number = 10 + n;
  else if (numbered(name, "s", 12, &n))
    place->number = n < 2 ? 8 + n : 16 + n;
  else if (numbered(name, "t", place->is_float ? 12 : 7, &n))
    place->number = place->is_float ? (n < 8 ? n : 20 + n) : n < 3 ? 5 + n : 25 + n;
  else
    return false;
  return true;
}

static bool named_register(const Filler *f, const char *name, Place *place) {
  X86Register found;
  if (is_riscv(f))
    return riscv_register(name, place);
  if (f->dialect == AARCH64) {
    name = !strcmp(name, "lr") ? "x30" : !strcmp(name, "fp") ? "x29" : name;
    place->is_float = *name && !strchr("wx", *name);
    return *name && strchr("wxbhsdqv", *name) &&
           numbered(name + 1, "", place->is_float ? 32 : 31, &place->number);
  }
  place->is_float = numbered(name, "xmm", 16, &place->number);
  if (place->is_float || !x86_integer_register(name, &found) || found.low)
    return place->is_float;
  place->number = found.number;
  return true;
}

// Whatever looks like a register, in a template or in a constraint, is not free.
static void reserve_named(Filler *f, const char *text) {
  g_auto(GStrv) words = g_regex_split_simple("\\W+", text, G_REGEX_RAW, 0);
  for (char **word = words; *word; word++) {
    Place place = {0};
    if (named_register(f, *word, &place))
      f->taken[place.is_float] |= UINT64_C(1) << place.number;
  }
}

// RISC-V's first eight have compressed forms, and x86's last three are those with implicit uses.
static void allocate(Filler *f, Place *place) {
  static const uint8_t riscv[] = {8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
  static const uint8_t others[] = {8, 9, 10, 11, 12, 13, 14, 15, 3, 5, 6, 7, 1, 2, 0};
  uint64_t members = place->is_pair ? 3 : 1;
  uint32_t count = is_riscv(f) ? COUNT_OF(riscv) : COUNT_OF(others);
  for (uint32_t i = 0; i < count && !place->in_register; i++) {
    place->number = is_riscv(f) ? riscv[i] : others[i];
    place->in_register = !(f->taken[place->is_float] >> place->number & members) &&
                         !(place->is_pair && place->number % 2);
  }
  f->taken[place->is_float] |= members << place->number;
  if (!place->in_register)
    refuse(f, "too many registers");
}

static bool constant_value(const Function *source, const Operand *operand, int64_t *value) {
  EACH (instruction, source->blocks.items[0].instructions)
    if (!strcmp(instruction->opcode, "G_CONSTANT") &&
        instruction->defs.items[0].index == operand->index) {
      Bits bits = instruction->uses.items[0].bits;
      uint32_t unused = bits.width > 1 && bits.width < 64 ? 64 - bits.width : 0;
      *value = (int64_t)(bits.limbs[0] << unused) >> unused;
      return bits.width <= 64;
    }
  return false;
}

// Such as the stack pointer, which the compiler does not look after.
static bool is_reserved(const Filler *f, Place place, bool is_input) {
  if (place.is_float || f->dialect == AARCH64)
    return false;
  return is_riscv(f) ? (place.number >= 2 && place.number <= 4) || (!place.number && !is_input)
                     : place.number == 4;
}

static Place place_for(Filler *f, const char *codes, const Operand *operand, bool is_input) {
  Type type = f->source->registers.items[operand->index].type;
  Place place = {.width = type_size(type)};
  codes += starts_with(codes, "^c") ? 2 : 0;
  if (g_ascii_isdigit(*codes) && strtoul(codes, NULL, 10) < f->places.count) {
    place = f->places.items[strtoul(codes, NULL, 10)];
    place.width = type_size(type);
  } else if (*codes == '{') {
    place.in_register =
        named_register(f, arena_strndup(f->arena, codes + 1, strcspn(codes + 1, "}")), &place);
  } else if (is_input && *codes != '^' && strpbrk(codes, "inIJK") &&
             constant_value(f->source, operand, &place.constant)) {
    place.is_constant = true;
  } else if (*codes != '^' && strpbrk(codes, is_riscv(f)             ? "rRf"
                                             : f->dialect == AARCH64 ? "rw"
                                                                     : "rqx")) {
    bool floats_in_x = is_riscv(f) && strstr(f->target.features ?: "", "inx");
    place.is_float = !strpbrk(codes, "rRq") && !floats_in_x;
    place.is_pair = is_riscv(f) && !place.is_float &&
                    place.width > (starts_with(f->target.triple, "riscv32") ? 32 : 64);
    allocate(f, &place);
  }
  if (!place.is_constant && (!place.in_register || is_reserved(f, place, is_input)))
    refuse(f, arena_printf(f->arena, "the constraint %s", codes));
  return place;
}

static const char *x86_name(Arena *arena, uint32_t number, uint32_t width) {
  static const char *const stems[] = {"a", "c", "d", "b", "sp", "bp", "si", "di"};
  if (number >= COUNT_OF(stems))
    return arena_printf(arena, "r%u%s", number,
                        width <= 8    ? "b"
                        : width == 16 ? "w"
                        : width == 32 ? "d"
                                      : "");
  return arena_printf(arena, "%s%s%s",
                      width <= 16   ? ""
                      : width == 32 ? "e"
                                    : "r",
                      stems[number],
                      width <= 8   ? "l"
                      : number < 4 ? "x"
                                   : "");
}

// As MIR spells the register that holds the value in its low bits.
static const char *holder_of(const Filler *f, Place place) {
  if (!place.in_register)
    return NULL;
  if (f->dialect == X86_64)
    return place.is_float ? arena_printf(f->arena, "xmm%u", place.number)
                          : x86_name(f->arena, place.number, 64);
  if (place.is_pair)
    return arena_printf(f->arena, "x%u_x%u", place.number, place.number + 1);
  if (!place.is_float || f->dialect == AARCH64)
    return arena_printf(f->arena, "%c%u", place.is_float ? 'q' : 'x', place.number);
  return arena_printf(f->arena, "f%u%s", place.number,
                      place.width == 16   ? "_h"
                      : place.width == 32 ? "_f"
                                          : "");
}

// NULL for a modifier that is not known.
static const char *spelled(const Filler *f, Place place, char modifier) {
  Arena *arena = f->arena;
  bool is_zero = place.is_constant && !place.constant;
  if (is_riscv(f) && modifier == 'i')
    return place.is_constant ? "i" : "";
  if (is_zero && modifier &&
      strchr(is_riscv(f)             ? "z"
             : f->dialect == AARCH64 ? "wx"
                                     : "",
             modifier))
    return is_riscv(f) ? "zero" : arena_printf(arena, "%czr", modifier);
  if (place.is_constant)
    return modifier && !strchr("czwxbkq", modifier)
               ? NULL
               : arena_printf(arena, "%s%" PRId64,
                              f->dialect == X86_64 && modifier != 'c' ? "$" : "", place.constant);
  if (!place.in_register)
    return NULL;
  if (is_riscv(f))
    return modifier && modifier != 'z'
               ? NULL
               : arena_printf(arena, "%c%u", place.is_float ? 'f' : 'x', place.number);
  if (f->dialect == AARCH64)
    return modifier && !strchr(place.is_float ? "bhsdq" : "wx", modifier)
               ? NULL
               : arena_printf(arena, "%c%u",
                              modifier
                                  ?: place.is_float ? 'v'
                                                    : 'x',
                              place.number);
  if (modifier && (place.is_float || !strchr("bwkq", modifier)))
    return NULL;
  uint32_t width = modifier ? 8U << strcspn("bwkq", (char[]){modifier, 0}) : place.width;
  return arena_printf(arena, "%%%s",
                      place.is_float ? holder_of(f, place) : x86_name(arena, place.number, width));
}

// An operand is $N, ${N} or ${N:modifier}.
static void fill(Filler *f, const char *template, GString *text) {
  for (const char *at = template; *at && !f->code->unsupported; at++) {
    if (*at != '$' || *++at == '$') {
      g_string_append_c(text, *at);
      continue;
    }
    bool braced = *at == '{';
    char *end;
    unsigned long index = strtoul(at + braced, &end, 10);
    bool modified = braced && *end == ':' && end[1];
    const char *last = braced ? end + (modified ? 2 : 0) : end - 1;
    const char *operand =
        g_ascii_isdigit(at[braced]) && index < f->places.count && (!braced || *last == '}')
            ? spelled(f, f->places.items[index], (char)(modified ? end[1] : 0))
            : NULL;
    if (!operand) {
      refuse(f, "an operand that is in memory or has an unknown modifier");
      return;
    }
    g_string_append(text, operand);
    at = last;
  }
}

static void bind(Filler *f, const Instruction *call, const char *constraint) {
  InlinedCode *code = f->code;
  const char *codes = constraint + strspn(constraint, "~=&*%");
  bool is_indirect = memchr(constraint, '*', (size_t)(codes - constraint));
  bool is_input = is_indirect || *constraint != '=';
  Strings *holders = is_input ? &code->inputs : &code->outputs;
  Operands operands = is_input ? call->uses : call->defs;
  Place place = {0};
  if (*constraint == '~') {
    place.in_register =
        *codes &&
        named_register(f, arena_strndup(f->arena, codes + 1, strcspn(codes + 1, "}")), &place);
    if (place.in_register && is_reserved(f, place, false))
      refuse(f, arena_printf(f->arena, "the constraint %s", constraint));
    if (place.in_register)
      PUSH(f->arena, code->clobbers, holder_of(f, place));
    return;
  }
  if (holders->count >= operands.count || operands.items[holders->count].kind != OPERAND_VIRTUAL)
    refuse(f, "an operand that is no value");
  else if (!is_indirect)
    place = place_for(f, codes, &operands.items[holders->count], is_input);
  PUSH(f->arena, f->places, place);
  PUSH(f->arena, *holders, holder_of(f, place));
}

static bool has_plain_accesses(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (access, instruction->memory)
        if (!access->is_volatile)
          return true;
  return false;
}

// A directive could emit anything, and into any section.
static void fill_call(Filler *f, const Instruction *call, GString *text) {
  const char *template = call->uses.items[call->uses.count - 2].text;
  const char *constraints = call->uses.items[call->uses.count - 1].text;
  if (f->dialect == OTHER) {
    f->code->unsupported = "inline asm";
    return;
  }
  if (g_regex_match_simple("(^|[\\n;:])\\s*\\.", template, G_REGEX_RAW, 0))
    refuse(f, "a directive");
  // Nothing marks its place in the code, so nothing shows which accesses have passed it.
  if (strstr(constraints, "~{memory}") && has_plain_accesses(f->source))
    refuse(f, "a clobber of memory beside plain accesses");
  reserve_named(f, template);
  reserve_named(f, constraints);
  g_auto(GStrv) each = g_strsplit(constraints, ",", -1);
  for (char **constraint = each; *constraint; constraint++)
    bind(f, call, *constraint);
  if (f->code->outputs.count != call->defs.count)
    refuse(f, "a result that is no value");
  fill(f, template, text);
}

InlinedCodes templates_of(Arena *arena, const Function *source, TargetName target,
                          const char **text) {
  const char *triple = target.triple;
  Dialect dialect = starts_with(triple, "riscv")                                     ? RISCV
                    : starts_with(triple, "aarch64") || starts_with(triple, "arm64") ? AARCH64
                    : starts_with(triple, "x86_64")                                  ? X86_64
                                                                                     : OTHER;
  InlinedCodes all = {0};
  g_autoptr(GString) functions = g_string_new(NULL);
  EACH (block, source->blocks)
    EACH (call, block->instructions) {
      if (strcmp(call->opcode, "inline asm") != 0)
        continue;
      InlinedCode code = {0};
      g_autoptr(GString) body = g_string_new(NULL);
      fill_call(&(Filler){arena, source, dialect, target, .code = &code}, call, body);
      if (!code.unsupported && *g_strstrip(body->str))
        g_string_append_printf(functions, ".globl inline.%u\ninline.%u:\n%s\n", all.count,
                               all.count, body->str);
      else if (!code.unsupported)
        code.code = NEW(arena, Function, 1);
      PUSH(arena, all, code);
    }
  *text = arena_strdup(arena, functions->str);
  return all;
}
