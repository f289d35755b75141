// MIR does not tell floats from integers, so an argument takes the type of its first use, and any
// other use casts it.
#include "harness/triage/lift.h"

#include "harness/read/ir/intrinsic.h"
#include "harness/run/process.h"
#include "harness/triage/edit_draft.h"
#include "harness/triage/opcodes.h"
#include "model/ops/signature.h"

#include <assert.h>
#include <glib.h>
#include <stdlib.h>

typedef struct {
  Type type;
  const char *text;
} IrValue;
typedef LIST(IrValue) IrValues;

typedef struct {
  Arena *arena;
  const Draft *draft;
  IrValue *values;
  Strings declarations, arguments, body;
  const Line *line;
  IrValues stack; // the line's operands, and in the end its results
} Lift;

// Opcodes that IR writes otherwise, in postfix. A digit is an operand and I is one. W is the width,
// and R the width less the immediate. X is an argument of twice the width, since only splitting
// gives an operation a carry. `zext` and `sext` double the width.
static const char *const recipes[][2] = {
    {"G_ROTL", "0 0 1 fshl"},
    {"G_ROTR", "0 0 1 fshr"},
    {"G_ABDS", "0 1 smax 0 1 smin sub"},
    {"G_ABDU", "0 1 umax 0 1 umin sub"},
    {"G_SMULH", "0 sext 1 sext mul W zext lshr trunc"},
    {"G_UMULH", "0 zext 1 zext mul W zext lshr trunc"},
    {"G_SAVGFLOOR", "0 sext 1 sext add I zext lshr trunc"},
    {"G_UAVGFLOOR", "0 zext 1 zext add I zext lshr trunc"},
    {"G_SAVGCEIL", "0 sext 1 sext add I zext add I zext lshr trunc"},
    {"G_UAVGCEIL", "0 zext 1 zext add I zext add I zext lshr trunc"},
    {"G_SDIVREM", "0 1 sdiv 0 1 srem"},
    {"G_UDIVREM", "0 1 udiv 0 1 urem"},
    {"G_SEXT_INREG", "0 R shl R ashr"},
    {"G_UBFX", "0 1 lshr I 2 shl I sub and"},
    {"G_SBFX", "0 W 1 sub 2 sub shl W 2 sub ashr"},
    {"G_UADDE", "X X uadd.with.overflow"},
    {"G_SADDE", "X X sadd.with.overflow"},
    {"G_USUBE", "X X usub.with.overflow"},
    {"G_SSUBE", "X X ssub.with.overflow"},
    {"G_FMINNUM_IEEE", "0 1 minnum"},
    {"G_FMAXNUM_IEEE", "0 1 maxnum"},
    {"G_FMAD", "0 1 2 fmuladd"},
};

// The intrinsics that take a flag, which says whether their one doubtful input gives poison.
static const char *const flagged[][3] = {{"G_ABS", "abs", "false"},
                                         {"G_CTLZ", "ctlz", "false"},
                                         {"G_CTTZ", "cttz", "false"},
                                         {"G_CTLZ_ZERO_UNDEF", "ctlz", "true"},
                                         {"G_CTTZ_ZERO_UNDEF", "cttz", "true"}};

static const char binaries[] =
    " add sub mul and or xor shl lshr ashr udiv sdiv urem srem fadd fsub fmul fdiv frem ";
static const char casts[] =
    " zext sext trunc fptoui fptosi uitofp sitofp fpext fptrunc bitcast inttoptr ptrtoint ";
// MIR lets their amount, count or sign have a type of its own.
static const char of_one_type[] = " G_SHL G_LSHR G_ASHR G_FSHL G_FSHR G_ROTL G_ROTR G_UBFX G_SBFX "
                                  "G_USHLSAT G_SSHLSAT G_CTPOP G_FCOPYSIGN ";

static const char *spelled(Lift *l, Type type) { return ir_type_name(l->arena, type); }

static const char *typed(Lift *l, IrValue value) {
  return arena_printf(l->arena, "%s %s", spelled(l, value.type), value.text);
}

static const char *all_typed(Lift *l, IrValues values) {
  Strings texts = {0};
  EACH (value, values)
    PUSH(l->arena, texts, typed(l, *value));
  return words_join(l->arena, texts, ", ");
}

static __attribute__((format(printf, 3, 4))) IrValue emit(Lift *l, Type type, const char *format,
                                                          ...) {
  va_list values;
  va_start(values, format);
  const char *text = arena_vprintf(l->arena, format, values);
  va_end(values);
  IrValue result = {type, arena_printf(l->arena, "%%v%u", l->body.count)};
  PUSH(l->arena, l->body, arena_printf(l->arena, "  %s = %s\n", result.text, text));
  return result;
}

static IrValue argument(Lift *l, Type type) {
  IrValue value = {type, arena_printf(l->arena, "%%a%u", l->arguments.count)};
  PUSH(l->arena, l->arguments,
       arena_printf(l->arena, "%s noundef %s", spelled(l, type), value.text));
  return value;
}

static IrValue vector_of(Lift *l, IrValues elements) {
  return (IrValue){with_lanes(elements.items[0].type, elements.count),
                   arena_printf(l->arena, "<%s>", all_typed(l, elements))};
}

static IrValue constant(Lift *l, Type type, long long number) {
  IrValue scalar = {with_lanes(type, 0), arena_printf(l->arena, "%lld", number)};
  IrValues elements = {0};
  while (elements.count < type.lanes)
    PUSH(l->arena, elements, scalar);
  return type.lanes ? vector_of(l, elements) : scalar;
}

static IrValue cast(Lift *l, const char *name, IrValue value, Type to) {
  return emit(l, to, "%s %s to %s", name, typed(l, value), spelled(l, to));
}

// Types of different sizes have as many lanes.
static IrValue coerced(Lift *l, IrValue value, Type to) {
  Type from = value.type;
  if (!strcmp(spelled(l, from), spelled(l, to)))
    return value;
  if (from.pointer != to.pointer)
    return cast(l, to.pointer ? "inttoptr" : "ptrtoint", value, to);
  if (type_size(from) == type_size(to))
    return cast(l, "bitcast", value, to);
  if (to.floating)
    return cast(l, to.bits > from.bits ? "fpext" : "fptrunc", value, to);
  return cast(l, to.bits > from.bits ? "zext" : "trunc", value, to);
}

static Type slot_type(const Lift *l, uint32_t value, char letter) {
  Type type = l->draft->values.items[value];
  type.floating = letter_is_float(letter);
  return type;
}

static Type result_type(const Lift *l, uint32_t index) {
  return slot_type(l, l->line->results.items[index], signature_result(l->line->operation, index));
}

static IrValue operand_of(Lift *l, uint32_t index) {
  const Use *use = &l->line->uses.items[index];
  if (use->literal)
    return (IrValue){scalar_type(32), use->literal};
  char letter = signature_operand(l->line->operation, index);
  Type type = slot_type(l, use->value, letter), wanted = type;
  if (has_word(of_one_type, l->line->operation->opcode))
    wanted.bits = l->line->main.bits;
  IrValue *value = &l->values[use->value];
  if (!value->text)
    *value = argument(l, wanted);
  if (l->line->is_constant)
    return *value;
  return coerced(l, value->type.bits == wanted.bits ? *value : coerced(l, *value, type), wanted);
}

static const char *flags_text(Lift *l, uint32_t allowed) {
  const char *text = "";
  for (int bit = 0; bit < FLAG_COUNT; bit++)
    if ((l->line->flags & allowed) >> bit & 1)
      text = arena_printf(l->arena, "%s %s", text, flag_names[bit]);
  return text;
}

static const char *mangled(Lift *l, Type type) {
  return arena_printf(l->arena, ".%s%c%u",
                      type.lanes ? arena_printf(l->arena, "v%u", type.lanes) : "",
                      type.pointer    ? 'p'
                      : type.floating ? 'f'
                                      : 'i',
                      type.pointer ? type.address_space : type.bits);
}

static const char *aggregate_of(Lift *l, Types members) {
  Strings names = {0};
  EACH (type, members)
    PUSH(l->arena, names, spelled(l, *type));
  const char *list = words_join(l->arena, names, ", ");
  return members.count > 1 ? arena_printf(l->arena, "{ %s }", list) : members.count ? list : "void";
}

static void push(Lift *l, IrValue value) { PUSH(l->arena, l->stack, value); }

static IrValues pop(Lift *l, uint32_t count) {
  l->stack.count -= count;
  size_t size = count * sizeof(IrValue);
  return (IrValues){count ? arena_copy(l->arena, l->stack.items + l->stack.count, size) : NULL,
                    count, count};
}

static void push_members(Lift *l, IrValue whole, Types members) {
  for (uint32_t i = 0; i < members.count; i++)
    push(l, members.count == 1 ? whole
                               : emit(l, members.items[i], "extractvalue %s %s, %u",
                                      aggregate_of(l, members), whole.text, i));
}

// `name` has its types.
static void call(Lift *l, const char *name, Types results, IrValues in) {
  Strings parameters = {0};
  EACH (value, in)
    PUSH(l->arena, parameters, spelled(l, value->type));
  assert(results.items);
  const char *callee = arena_printf(l->arena, "%s @llvm.%s", aggregate_of(l, results), name);
  strings_add(
      l->arena, &l->declarations,
      arena_printf(l->arena, "declare %s(%s)\n", callee, words_join(l->arena, parameters, ", ")));
  bool is_float = results.count == 1 && results.items[0].floating;
  push_members(l,
               emit(l, results.items[0], "call%s %s(%s)",
                    flags_text(l, is_float ? FLAGS_FAST_MATH : 0), callee, all_typed(l, in)),
               results);
}

// An instruction or intrinsic whose operands and first result have one type.
static void apply(Lift *l, const char *name, IrValues in, uint32_t flags) {
  Type types[] = {in.items[0].type, with_lanes(scalar_type(1), in.items[0].type.lanes)};
  if (has_word(binaries, name))
    push(l, emit(l, types[0], "%s%s %s, %s", name, flags_text(l, flags), typed(l, in.items[0]),
                 in.items[1].text));
  else
    call(l, arena_printf(l->arena, "%s%s", name, mangled(l, types[0])),
         (Types){types, strstr(name, "overflow") ? 2 : 1, 0}, in);
}

static void follow_recipe(Lift *l, const char *recipe) {
  IrValues in = strchr(recipe, 'X') ? (IrValues){0} : pop(l, l->stack.count);
  Type type = l->line->main, wide = type;
  wide.bits *= 2;
  g_auto(GStrv) words = g_strsplit(recipe, " ", -1);
  for (char **word = words; *word; word++)
    if (g_ascii_isdigit(**word) && in.items)
      push(l, in.items[**word - '0']);
    else if (**word == 'X')
      push(l, argument(l, wide));
    else if (**word == 'R' && in.items)
      push(l, constant(l, type, type.bits - strtol(in.items[1].text, NULL, 10)));
    else if (**word == 'W' || **word == 'I')
      push(l, constant(l, type, **word == 'W' ? type.bits : 1));
    else if (has_word(casts, *word))
      push(l, cast(l, *word, pop(l, 1).items[0], **word == 't' ? type : wide));
    else
      apply(l, *word, pop(l, has_word(" fshl fshr fmuladd ", *word) ? 3 : 2), 0);
}

// Each type that the signature leaves open is part of an intrinsic's name.
static void call_intrinsic(Lift *l, const char *name, IrValues in) {
  const Operation *operation = l->line->operation;
  Types results = {0};
  char seen[128] = {['b'] = 1, ['e'] = 1, ['E'] = 1, ['#'] = 1};
  for (uint32_t i = 0; i < l->line->results.count + in.count; i++) {
    bool is_result = i < l->line->results.count;
    Type type = is_result ? result_type(l, i) : in.items[i - results.count].type;
    unsigned char letter = is_result ? signature_result(operation, i)
                                     : signature_operand(operation, i - results.count);
    if (!seen[letter]++)
      name = arena_printf(l->arena, "%s%s", name, mangled(l, type));
    if (is_result)
      PUSH(l->arena, results, type);
  }
  call(l, name, results, in);
}

static void access_memory(Lift *l, const char *name, IrValues in) {
  const MemoryOperand *memory = &l->line->memory;
  const char *marks = memory->is_volatile ? " volatile" : "";
  const char *align = arena_printf(l->arena, ", align %llu", (unsigned long long)memory->align);
  if (!strcmp(name, "store")) {
    const char *value = typed(l, coerced(l, in.items[0], memory->type));
    PUSH(
        l->arena, l->body,
        arena_printf(l->arena, "  store%s %s, %s%s\n", marks, value, typed(l, in.items[1]), align));
  } else if (starts_with(name, "atomicrmw_")) {
    push(l, emit(l, result_type(l, 0), "atomicrmw%s %s %s monotonic%s", marks,
                 strchr(name, '_') + 1, all_typed(l, in), align));
  } else if (starts_with(name, "atomic_cmpxchg")) {
    Type types[] = {result_type(l, 0), scalar_type(1)};
    push_members(
        l, emit(l, types[0], "cmpxchg%s %s monotonic monotonic%s", marks, all_typed(l, in), align),
        (Types){types, 2, 0});
  } else {
    IrValue loaded = emit(l, memory->type, "load%s %s, %s%s", marks, spelled(l, memory->type),
                          all_typed(l, in), align);
    push(l, *name == 's' ? cast(l, "sext", loaded, result_type(l, 0))
                         : coerced(l, loaded, result_type(l, 0)));
  }
}

static IrValue as_integer(Lift *l, IrValue value) {
  return coerced(l, value, scalar_type(type_size(value.type)));
}

static void push_field(Lift *l, IrValue whole, Type type, long long offset) {
  if (offset)
    whole = emit(l, whole.type, "lshr %s, %lld", typed(l, whole), offset);
  push(l, coerced(l, coerced(l, whole, scalar_type(type_size(type))), type));
}

static void push_joined(Lift *l, IrValues parts) {
  Type type = scalar_type(type_size(result_type(l, 0)));
  IrValue whole = {type, "0"};
  for (uint32_t i = 0; i < parts.count; i++) {
    IrValue part = coerced(l, as_integer(l, parts.items[i]), type);
    part = emit(l, type, "shl %s, %u", typed(l, part), i * type_size(parts.items[i].type));
    whole = emit(l, type, "or %s, %s", typed(l, whole), part.text);
  }
  push(l, coerced(l, whole, result_type(l, 0)));
}

static void push_vector(Lift *l, IrValues elements) {
  IrValue vector = {result_type(l, 0), "poison"};
  for (uint32_t i = 0; !l->line->is_constant && i < elements.count; i++)
    vector = emit(l, vector.type, "insertelement %s, %s, i32 %u", typed(l, vector),
                  typed(l, elements.items[i]), i);
  push(l, l->line->is_constant ? vector_of(l, elements) : vector);
}

// What a literal such as intpred(eq) has between its parentheses.
static const char *inside(Lift *l, const char *literal) {
  const char *start = strchr(literal, '(') + 1;
  return arena_strndup(l->arena, start, strlen(start) - 1);
}

static void push_shuffle(Lift *l, IrValues in) {
  g_auto(GStrv) places = g_strsplit(inside(l, in.items[2].text), ", ", -1);
  IrValues mask = {0};
  for (char **place = places; *place; place++)
    PUSH(l->arena, mask, {scalar_type(32), *place});
  if (mask.count)
    in.items[2] = vector_of(l, mask);
  push(l, emit(l, result_type(l, 0), "shufflevector %s", all_typed(l, in)));
}

// Returns false for an opcode that has no instruction of IR.
static bool push_instruction(Lift *l, const char *name, IrValues in) {
  static const char *const plain[][2] = {{"select", "select"},
                                         {"freeze", "freeze"},
                                         {"fneg", "fneg"},
                                         {"ptr_add", "getelementptr i8,"},
                                         {"extract_vector_elt", "extractelement"},
                                         {"insert_vector_elt", "insertelement"}};
  Type type = result_type(l, 0);
  for (size_t i = 0; i < COUNT_OF(plain); i++)
    if (!strcmp(name, plain[i][0]))
      push(l, emit(l, type, "%s%s %s", plain[i][1],
                   flags_text(l, type.floating ? FLAGS_FAST_MATH : 0), all_typed(l, in)));
  if (!in.count) {
    push(l, (IrValue){type, "undef"});
  } else if (has_word(" constant fconstant ", name)) {
    IrValue number = {{type.bits, .floating = type.floating}, strchr(in.items[0].text, ' ') + 1};
    push(l, coerced(l, number, type));
  } else if (has_word(casts, name) || !strcmp(name, "anyext")) {
    const char *word = *name == 'a' ? "zext" : name;
    uint32_t flags = type.floating ? FLAG_NNEG : ~(uint32_t)FLAGS_FAST_MATH;
    push(l, cast(l, arena_printf(l->arena, "%s%s", word, flags_text(l, flags)), in.items[0], type));
  } else if (has_word(" icmp fcmp ", name)) {
    push(l, emit(l, type, "%s%s %s %s, %s", name, flags_text(l, UINT32_MAX),
                 inside(l, in.items[0].text), typed(l, in.items[1]), in.items[2].text));
  } else if (!strcmp(name, "shuffle_vector")) {
    push_shuffle(l, in);
  } else if (!strcmp(name, "build_vector")) {
    push_vector(l, in);
  } else if (has_word(" merge_values concat_vectors ", name)) {
    push_joined(l, in);
  } else if (has_word(" unmerge_values extract ", name)) {
    IrValue whole = as_integer(l, in.items[0]);
    for (uint32_t i = 0; i < l->line->results.count; i++)
      push_field(l, whole, type,
                 in.count > 1 ? strtol(in.items[1].text, NULL, 10) : (long)i * type_size(type));
  }
  return l->stack.count;
}

// Leaves the line's results on the stack, or returns false.
static bool lift_line(Lift *l) {
  const Line *line = l->line;
  const char *opcode = line->operation->opcode, *recipe = NULL;
  for (size_t i = 0; i < COUNT_OF(recipes); i++)
    recipe = strcmp(opcode, recipes[i][0]) ? recipe : recipes[i][1];
  for (uint32_t i = 0; i < line->uses.count && !(recipe && strchr(recipe, 'X')); i++)
    push(l, operand_of(l, i));
  if (recipe) {
    follow_recipe(l, recipe);
    return true;
  }
  IrValues in = pop(l, l->stack.count);
  g_autofree char *name = g_ascii_strdown(opcode + strlen("G_"), -1);
  const char *intrinsic = intrinsic_of_opcode(opcode);
  bool one_type = has_word(of_one_type, opcode);
  for (size_t i = 0; i < COUNT_OF(flagged); i++)
    if (!strcmp(opcode, flagged[i][0])) {
      PUSH(l->arena, in, {scalar_type(1), flagged[i][2]});
      intrinsic = flagged[i][1];
      one_type = true;
    }
  if (starts_with(name, "indexed_"))
    return false;
  if (line->memory.load || line->memory.store)
    access_memory(l, name, in);
  else if (has_word(binaries, name) || one_type)
    apply(l, intrinsic ?: name, in, UINT32_MAX);
  else if (intrinsic && !has_word(casts, name))
    call_intrinsic(l, intrinsic, in);
  else
    return line->results.count && push_instruction(l, name, in);
  return true;
}

static const char *module_returning(Lift *l, IrValues outputs) {
  Types types = {0};
  EACH (output, outputs)
    PUSH(l->arena, types, output->type);
  const char *type = aggregate_of(l, types), *result = outputs.count ? "poison" : "";
  for (uint32_t i = 0; i < outputs.count; i++)
    result = outputs.count == 1 ? outputs.items[0].text
                                : emit(l, (Type){0}, "insertvalue %s %s, %s, %u", type, result,
                                       typed(l, outputs.items[i]), i)
                                      .text;
  return arena_printf(l->arena, "%sdefine %s @f(%s) {\n%s  ret %s%s%s\n}\n",
                      words_join(l->arena, l->declarations, ""), type,
                      words_join(l->arena, l->arguments, ", "), words_join(l->arena, l->body, ""),
                      type, *result ? " " : "", result);
}

const char *lift_program(Arena *arena, const Program *mir) {
  const Draft *draft = draft_of(arena, mir);
  Lift l = {arena, draft, .values = NEW(arena, IrValue, draft->values.count)};
  bool *used = NEW(arena, bool, draft->values.count);
  EACH (line, draft->lines) {
    l.line = line;
    l.stack.count = 0;
    if (!lift_line(&l) || l.stack.count < line->results.count)
      return NULL;
    for (uint32_t i = 0; i < line->results.count; i++)
      l.values[line->results.items[i]] = l.stack.items[i];
    EACH (use, line->uses)
      used[use->value] |= !use->literal;
  }
  IrValues outputs = {0};
  EACH (line, draft->lines)
    EACH (result, line->results)
      if (!used[*result] && draft_tests(draft, line))
        PUSH(arena, outputs, l.values[*result]);
  return draft->lines.count ? module_returning(&l, outputs) : NULL;
}
