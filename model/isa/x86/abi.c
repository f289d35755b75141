// The System V psABI for x86-64, and Microsoft's convention. A front end has already classified C's
// structures, so each member of an aggregate in IR goes as a scalar would. Where the documents are
// silent, as on odd integers, short vectors and a third result, this follows LLVM's definition.
#include "model/isa/x86/x86.h"

#include <sys/param.h>

enum { RETURN_ADDRESS = 8, HOME_AREA = 32 };

typedef enum { INTEGER, SSE, X87 } Class;

typedef struct {
  Processor *p;
  Placement *placement;
  bool microsoft;
  uint32_t integers, vectors; // the registers that are used up
  uint64_t stack;
} Assigner;

static uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

static Class class_of(Type type) {
  return type.floating && type.bits == 80 ? X87 : type.floating || type.lanes > 1 ? SSE : INTEGER;
}

static uint32_t register_width(Type type) { return class_of(type) == INTEGER ? 64 : 128; }

static uint32_t part_count(Type type) {
  return (type_size(type) + register_width(type) - 1) / register_width(type);
}

// `least` is the width to which signext and zeroext extend a narrower integer.
static Piece part_of(const Parameter *parameter, uint32_t index, uint32_t part, uint32_t least) {
  Type type = parameter->type;
  uint32_t low = part * register_width(type);
  Piece piece = {index, low, .width = MIN(type_size(type) - low, register_width(type))};
  if (class_of(type) != INTEGER || !(parameter->passing & (PASS_SIGNEXT | PASS_ZEROEXT)))
    return piece;
  piece.extension = parameter->passing & PASS_SIGNEXT ? EXTEND_SIGN : EXTEND_ZERO;
  for (piece.extended = part ? 64 : least; piece.extended < piece.width;)
    piece.extended *= 2;
  return piece;
}

static Spot in_unit(const Assigner *s, uint32_t unit) {
  return (Spot){.medium = IN_REGISTER, .field = unit_field(s->p, unit)};
}

static Spot on_stack(Assigner *s, uint64_t size, uint64_t align) {
  uint64_t offset = round_up(s->stack, MAX(align, 8));
  s->stack = offset + round_up(size, 8);
  return (Spot){.medium = ON_STACK, .offset = (int64_t)(RETURN_ADDRESS + offset)};
}

static void add(Assigner *s, Pieces *pieces, Piece piece, Spot spot) {
  piece.spot = spot;
  PUSH(s->p->m->arena, *pieces, piece);
}

static const uint32_t microsoft_integers[] = {RCX, RDX, R8, R9};

// Microsoft's first four arguments each have a register of either kind.
static const uint32_t integers[] = {RDI, RSI, RDX, RCX, R8, R9};

static Spot next_integer(Assigner *s) {
  if (s->integers == (s->microsoft ? COUNT_OF(microsoft_integers) : COUNT_OF(integers)))
    return on_stack(s, 8, 8);
  return in_unit(s, (s->microsoft ? microsoft_integers : integers)[s->integers++]);
}

static Spot behind_new_pointer(Assigner *s, HiddenPointer pointer) {
  pointer.spot = next_integer(s);
  PUSH(s->p->m->arena, s->placement->pointers, pointer);
  return (Spot){.medium = BEHIND_POINTER, .pointer = s->placement->pointers.count - 1};
}

static void add_system_v(Assigner *s, const Parameter *parameter, uint32_t index) {
  Type type = parameter->type;
  Pieces *pieces = &s->placement->arguments;
  Class class = class_of(type);
  bool is_pair = class == INTEGER && type.bits == 128;
  if (parameter->passing & PASS_BYVAL) {
    add(s, pieces, (Piece){index, .is_contents = true},
        on_stack(s, MAX(parameter->size, 1), parameter->align));
  } else if (class == X87 || (is_pair && s->integers > 4)) {
    add(s, pieces, (Piece){index, .width = type.bits}, on_stack(s, 16, 16));
  } else {
    uint32_t slot = type.lanes > 1 || type.bits == 128 ? 16 : 8;
    for (uint32_t part = 0; part < part_count(type); part++)
      add(s, pieces, part_of(parameter, index, part, 32),
          class == INTEGER ? next_integer(s)
          : s->vectors < 8 ? in_unit(s, XMM0 + s->vectors++)
                           : on_stack(s, slot, slot));
  }
}

// A variadic callee finds a float in the integer register too. Nothing is extended but a bool.
static void add_microsoft(Assigner *s, const Parameter *parameter, uint32_t index) {
  Type type = parameter->type;
  Pieces *pieces = &s->placement->arguments;
  if (parameter->passing & PASS_BYVAL) {
    add(s, pieces, (Piece){index, .is_contents = true},
        behind_new_pointer(s, (HiddenPointer){.size = parameter->size, .align = parameter->align}));
    return;
  }
  for (uint32_t part = 0; part < part_count(type); part++) {
    Piece piece = part_of(parameter, index, part, 8);
    if (class_of(type) != INTEGER && (type.lanes > 1 || type.bits > 64)) {
      add(s, pieces, piece, behind_new_pointer(s, (HiddenPointer){.size = 16, .align = 16}));
    } else if (class_of(type) == INTEGER || s->integers == COUNT_OF(microsoft_integers)) {
      add(s, pieces, piece, next_integer(s));
    } else {
      add(s, pieces, piece, in_unit(s, XMM0 + s->integers));
      Spot shadow = next_integer(s);
      if (parameter->unnamed)
        add(s, pieces, piece, shadow);
    }
  }
}

static void add_argument(Assigner *s, const Parameter *parameter, uint32_t index) {
  uint32_t special = parameter->passing & PASS_NEST          ? R10
                     : parameter->passing & PASS_SWIFT_SELF  ? R13
                     : parameter->passing & PASS_SWIFT_ASYNC ? R14
                                                             : 0;
  if (special)
    add(s, &s->placement->arguments, part_of(parameter, index, 0, 32), in_unit(s, special));
  else
    (s->microsoft ? add_microsoft : add_system_v)(s, parameter, index);
}

static void return_in_memory(Assigner *s, Parameters results) {
  const Parameter *last = &results.items[results.count - 1];
  uint64_t align = MAX(last->align, 1), size = last->offset + (type_size(last->type) + 7) / 8;
  Spot spot = behind_new_pointer(s, (HiddenPointer){.size = round_up(size, align),
                                                    .align = align,
                                                    .returned_in = unit_field(s->p, RAX)});
  for (uint32_t i = 0; i < results.count; i++) {
    spot.offset = (int64_t)results.items[i].offset;
    add(s, &s->placement->results, (Piece){i, .width = type_size(results.items[i].type)}, spot);
  }
}

// A result is extended only to a byte, except that Apple extends a char or a short to an int.
static void place_results(Assigner *s, Parameters results) {
  static const uint32_t integers[] = {RAX, RDX, RCX};
  uint32_t needed[3] = {0}, used[3] = {0};
  EACH (result, results)
    needed[class_of(result->type)] += part_count(result->type);
  if (needed[INTEGER] > 3 || needed[SSE] > 4 || needed[X87] > (s->microsoft ? 0 : 2)) {
    return_in_memory(s, results);
    return;
  }
  for (uint32_t i = 0; i < results.count; i++) {
    Type type = results.items[i].type;
    Class class = class_of(type);
    if (class == SSE && type.lanes < 2 && used[SSE] >= 2)
      machine_fail(s->p->m, "more than two floats as results");
    for (uint32_t part = 0; part < part_count(type); part++, used[class]++)
      add(s, &s->placement->results,
          part_of(&results.items[i], i, part, x86(s->p)->darwin && type.bits > 1 ? 32 : 8),
          in_unit(s, class == INTEGER ? integers[used[class]]
                                      : (class == SSE ? XMM0 : ST0) + used[class]));
  }
}

static bool carries_result(const Placement *placement, uint32_t unit) {
  EACH (piece, placement->results)
    if (piece->spot.medium == IN_REGISTER && piece->spot.field.unit == unit)
      return true;
  return false;
}

static bool is_preserved(const Assigner *s, const char *convention, uint32_t unit) {
  bool all = !strcmp(convention, "preserve_allcc");
  bool most = all || !strcmp(convention, "preserve_mostcc");
  if (unit >= XMM0)
    return all || (s->microsoft && unit >= XMM0 + 6);
  return unit == RBX || unit == RBP || (unit >= R12 && unit <= R15) ||
         (s->microsoft && (unit == RSI || unit == RDI)) || (most && unit < R11 && unit != RSP);
}

static bool has_only_sse(const Processor *p) {
  const char *own = p->source ? function_property(p->source, "target-cpu") : NULL;
  const char *cpu = own ? own : p->m->setting->cpu, *features = p->m->setting->features;
  const char *more = p->source ? function_property(p->source, "target-features") : NULL;
  return (!cpu || !*cpu || !strcmp(cpu, "generic") || !strcmp(cpu, "x86-64") ||
          !strcmp(cpu, "x86-64-v2")) &&
         !(features && strstr(features, "avx")) && !(more && strstr(more, "+avx"));
}

static bool turns_off(const char *features, const char *name) {
  for (const char *at = features; at && (at = strstr(at, name)); at++)
    if (!at[strlen(name)] || at[strlen(name)] == ',')
      return true;
  return false;
}

static bool lacks_float_registers(const Processor *p) {
  const char *lists[] = {p->m->setting->features,
                         p->source ? function_property(p->source, "target-features") : NULL};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (turns_off(lists[i], "-sse") || turns_off(lists[i], "-sse2") || turns_off(lists[i], "-x87"))
      return true;
  return false;
}

// With soft floats, each goes as the integer of its width.
static Parameters as_passed(Processor *p, Parameters parameters) {
  const char *soft = p->source ? function_property(p->source, "use-soft-float") : NULL;
  if (!processor_has_feature(p, "soft-float") && !(soft && !strcmp(soft, "true")))
    return parameters;
  parameters.items =
      arena_copy(p->m->arena, parameters.items, parameters.count * sizeof(Parameter));
  EACH (parameter, parameters) {
    if (parameter->type.lanes > 1 || (parameter->type.floating && parameter->type.bits > 64))
      machine_fail(p->m, "a wide value between functions with soft floats");
    parameter->type.floating = false;
  }
  return parameters;
}

static void refuse_others(Processor *p, Parameters parameters) {
  EACH (parameter, parameters) {
    Type type = parameter->type;
    bool is_regular = type.bits >= 8 && type.bits <= 64 && !(type.bits & (type.bits - 1));
    bool is_long = type_size(type) > 128;
    bool is_split = type.lanes & (type.lanes - 1) && (is_long || type_size(type) <= 64);
    if (type.lanes > 1 && (!is_regular || is_split))
      machine_fail(p->m, "a vector of type %s between functions", type_name(p->m->arena, type));
    if (type.lanes > 1 && is_long && !has_only_sse(p))
      machine_fail(p->m, "a vector that may go in AVX's registers");
    if (class_of(type) != INTEGER && lacks_float_registers(p))
      machine_fail(p->m, "a float between functions without SSE2 or x87");
    if (parameter->passing & (PASS_BYREF | PASS_SWIFT_ERROR))
      machine_fail(p->m, "a byref or swifterror argument on x86-64");
  }
}

static bool has_flag_text(const Processor *p, const char *text) {
  EACH (flag, p->m->setting->flags)
    if (strstr(*flag, text))
      return true;
  return false;
}

static bool is_known(const Processor *p, const char *convention) {
  static const char *const known[] = {"ccc", "x86_64_sysvcc", "win64cc", "preserve_mostcc",
                                      "preserve_allcc"};
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (!strcmp(convention, known[i]))
      return true;
  return !strcmp(convention, "fastcc") && !has_flag_text(p, "tailcallopt");
}

// System V, section 3.5.7. One area has room for all the registers, named or not.
static void describe_variadic(const Assigner *named, Variadic *variadic) {
  enum {
    VECTORS = 8,
    INTEGER_BYTES = 8 * COUNT_OF(integers),
    BYTES = INTEGER_BYTES + 16 * VECTORS
  };
  Processor *p = named->p;
  Graph *g = p->g;
  Term has_vectors = named->placement->signature->variadic
                         ? t_not(g, t_is_zero(g, processor_read(p, x86_integer(RAX, 8))))
                         : 0;
  variadic->slot = 8;
  PUSH(g->arena, variadic->areas, {"&saved", BYTES, 16});
  PUSH(g->arena, variadic->fields, {0, 4, FROM_ZERO, 8 * (int64_t)named->integers});
  PUSH(g->arena, variadic->fields, {4, 4, FROM_ZERO, INTEGER_BYTES + 16 * (int64_t)named->vectors});
  PUSH(g->arena, variadic->fields,
       {8, 8, FROM_STACK_POINTER, RETURN_ADDRESS + (int64_t)named->stack});
  PUSH(g->arena, variadic->fields, {16, 8, FROM_SAVE_AREA});
  for (uint64_t i = named->integers; i < COUNT_OF(integers); i++)
    PUSH(g->arena, variadic->saved, {0, 8 * i, unit_field(p, integers[i])});
  for (uint32_t i = named->vectors; i < VECTORS; i++)
    PUSH(g->arena, variadic->saved,
         {0, INTEGER_BYTES + 16 * (uint64_t)i, {.unit = XMM0 + i, .width = 128}, has_vectors});
}

void x86_place(Processor *p, const Signature *signature, bool is_call, Placement *placement) {
  const char *convention = signature->convention ? signature->convention : "ccc";
  Assigner s = {p, placement,
                .microsoft = x86(p)->windows ? strcmp(convention, "x86_64_sysvcc") != 0
                                             : !strcmp(convention, "win64cc")};
  if (!is_known(p, convention))
    machine_fail(p->m, "the calling convention %s", convention);
  Parameters parameters = as_passed(p, signature->parameters),
             results = as_passed(p, signature->results);
  refuse_others(p, parameters);
  refuse_others(p, results);
  if (p->m->failure)
    return;
  s.stack = s.microsoft ? HOME_AREA : 0;
  place_results(&s, results);
  for (uint32_t i = 0; i < parameters.count; i++)
    add_argument(&s, &parameters.items[i], i);
  placement->stack_size = s.stack;
  give_back_result_pointer(placement, unit_field(p, RAX));
  if (!is_call && !s.microsoft && p->address_width == 64)
    describe_variadic(&s, &placement->variadic);
  placement->vector_registers = s.microsoft ? UINT32_MAX : s.vectors;
  for (uint32_t unit = 0; unit < CF; unit++)
    if (is_preserved(&s, convention, unit) && !carries_result(placement, unit))
      PUSH(p->m->arena, placement->preserved, unit_field(p, unit));
  PUSH(p->m->arena, placement->ambient, unit_field(p, X87_CONTROL));
}

static uint32_t x87_results(const Placement *placement) {
  return (uint32_t)carries_result(placement, ST0) + carries_result(placement, ST0 + 1);
}

// A variadic callee finds in al an upper bound on the vector registers that carry arguments.
static Term vector_count_holds(Processor *p, const Placement *placement) {
  Graph *g = p->g;
  if (!placement->signature->variadic || placement->vector_registers == UINT32_MAX)
    return t_bool(g, true);
  Term count = processor_read(p, x86_integer(RAX, 8));
  return t_and(g, t_below(g, count, 9), t_not(g, t_below(g, count, placement->vector_registers)));
}

void x86_enter(Processor *p, const Placement *own) {
  if (has_flag_text(p, "x86-speculative-load-hardening"))
    machine_fail(p->m, "hardening that keeps its state in the stack pointer");
  x86(p)->x87_results = x87_results(own);
  processor_given(p, vector_count_holds(p, own));
  give_plain_frame_pointer(p, own->signature->parameters, RBP);
  processor_write(p, unit_field(p, X87_DEPTH), t_zero(p->g, 4));
  processor_write(p, unit_field(p, X87_CONTROL), t_const(p->g, 16, X87_DEFAULT_CONTROL));
}

void x86_hand_over(Processor *p, const Placement *call) {
  Graph *g = p->g;
  X86 *facts = x86(p);
  Term depth = processor_read(p, unit_field(p, X87_DEPTH));
  processor_demand(p, t_eq(g, depth, t_const(g, 4, call ? 0 : facts->x87_results)),
                   "an x87 stack of the wrong depth");
  if (call)
    processor_demand(p, vector_count_holds(p, call), "a wrong count of vector registers in al");
}

void x86_resume(Processor *p, const Placement *call) {
  processor_write(p, unit_field(p, X87_DEPTH), t_const(p->g, 4, x87_results(call)));
}
