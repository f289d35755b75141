// A routine's name gives an operation and its types, so one row serves every width.
#include "model/ops/routines.h"

#include "model/ops/bfloat.h"
#include "model/ops/floats.h"

#include <string.h>

typedef struct {
  Machine *m;
  const struct RoutineRow *row;
  const Value *in;
  uint32_t count;
  Value out[2]; // returned or stored, each with its type
  uint32_t results;
  RoutineOutcome *outcome;
} Run;

// In a name, <F> and <G> are float modes (sf), <I> is an integer mode (di) and <L> is libm's suffix
// for F. Arm spells them <f>, <g> and <i>, with one letter.
//
// The types are the results, `=`, and the arguments: F, G and I; `w` for int, `l` for long, `q` for
// long long, `z` for size_t, `p` for a pointer, `c` for what a comparison gives, `b` for an int of
// which only the low byte counts, and `u` for the bits of a half as an unsigned short. The results
// `f`, `i` and `e` are an F, an I and an int that are stored through a further argument.
typedef struct RoutineRow {
  const char *name, *types, *detail;
  void (*meaning)(Run *run);
} RoutineRow;

static void generic(Run *run) {
  operation_run(run->m, run->row->detail, 0, run->out, run->results, run->in, run->count);
}

static void reversed(Run *run) {
  Value swapped[] = {run->in[1], run->in[0]};
  operation_run(run->m, run->row->detail, 0, run->out, 1, swapped, 2);
}

static void convert(Run *run) {
  Graph *g = run->m->g;
  Element x = run->in[0].at[0];
  if (run->in[0].type.brain)
    x.bits = bfloat_widen(g, x.bits);
  Value in = value_scalar(g, x);
  if (run->out[0].type.brain)
    run->out[0] = value_scalar(g, (Element){bfloat_narrow(run->m, x.bits), x.poison});
  else if (in.type.bits == run->out[0].type.bits)
    run->out[0] = in;
  else
    operation_run(run->m, run->row->detail, 0, run->out, 1, &in, 1);
}

static void with_overflow(Run *run) {
  run->out[1].type = scalar_type(1);
  generic(run);
  run->out[1] = operation_call(run->m, "G_ZEXT", 0, scalar_type(32), &run->out[1], 1);
}

// The detail gives the result where the first operand is less, equal, greater, or unordered.
static void compare(Run *run) {
  Graph *g = run->m->g;
  Element a = run->in[0].at[0], b = run->in[1].at[0];
  Term results[4];
  for (int i = 0; i < 4; i++) {
    char digit = run->row->detail[i];
    results[i] = t_signed(g, run->out[0].type.bits, digit == '-' ? -1 : digit - '0');
  }
  Term ordered = t_ite(g, t_binary(g, T_FLT, a.bits, b.bits), results[0],
                       t_ite(g, t_binary(g, T_FLT, b.bits, a.bits), results[2], results[1]));
  Term unordered = t_or(g, f_is_nan(g, a.bits), f_is_nan(g, b.bits));
  run->out[0] = value_scalar(
      g, (Element){t_ite(g, unordered, results[3], ordered), t_or(g, a.poison, b.poison)});
}

// The detail gives the arguments after the target: the `s`ource of a copy or of a `m`ove, a `b`yte
// and the `n`umber of bytes. Then comes the alignment.
static void bulk(Run *run) {
  Graph *g = run->m->g;
  RoutineOutcome *outcome = run->outcome;
  outcome->is_bulk = true;
  outcome->bulk.kind = BULK_FILL;
  outcome->bulk.target = run->out[0] = run->in[0];
  outcome->bulk.source = value_of(g, t_zero(g, 8));
  outcome->bulk.align = (uint64_t)(run->row->detail[run->count - 1] - '0');
  for (uint32_t i = 1; i < run->count; i++) {
    char role = run->row->detail[i - 1];
    if (role == 'n') {
      outcome->bulk.length = run->in[i].at[0];
    } else if (role == 'b') {
      outcome->bulk.source = value_scalar(g, value_slice(g, run->in[i], 0, 8));
    } else {
      outcome->bulk.source = run->in[i];
      outcome->bulk.kind = role == 's' ? BULK_COPY : BULK_MOVE;
    }
  }
}

static const RoutineRow rows[] = {
    {"__add<F>3", "F=FF", "G_FADD", generic},
    {"__sub<F>3", "F=FF", "G_FSUB", generic},
    {"__mul<F>3", "F=FF", "G_FMUL", generic},
    {"__div<F>3", "F=FF", "G_FDIV", generic},
    {"__powi<F>2", "F=Fw", "G_FPOWI", generic},
    {"__extend<F><G>2", "G=F", "G_FPEXT", convert},
    {"__trunc<F><G>2", "G=F", "G_FPTRUNC", convert},
    {"__fix<F><I>", "I=F", "G_FPTOSI", generic},
    {"__fixuns<F><I>", "I=F", "G_FPTOUI", generic},
    {"__float<I><F>", "F=I", "G_SITOFP", generic},
    {"__floatun<I><F>", "F=I", "G_UITOFP", generic},
    {"__mul<I>3", "I=II", "G_MUL", generic},
    {"__div<I>3", "I=II", "G_SDIV", generic},
    {"__udiv<I>3", "I=II", "G_UDIV", generic},
    {"__mod<I>3", "I=II", "G_SREM", generic},
    {"__umod<I>3", "I=II", "G_UREM", generic},
    {"__ashl<I>3", "I=Iw", "G_SHL", generic},
    {"__lshr<I>3", "I=Iw", "G_LSHR", generic},
    {"__ashr<I>3", "I=Iw", "G_ASHR", generic},
    {"__clz<I>2", "w=I", "G_CTLZ_ZERO_UNDEF", generic},
    {"__ctz<I>2", "w=I", "G_CTTZ_ZERO_UNDEF", generic},
    {"__popcount<I>2", "w=I", "G_CTPOP", generic},
    {"__neg<F>2", "F=F", "G_FNEG", generic},
    {"__bswap<I>2", "I=I", "G_BSWAP", generic},
    {"__mulo<I>4", "Ie=II", "G_SMULO", with_overflow},
    {"__divmod<I>4", "Ii=II", "G_SDIVREM", generic},
    {"__udivmod<I>4", "Ii=II", "G_UDIVREM", generic},
    {"__gnu_h2<g>_ieee", "G=u", "G_FPEXT", convert},
    {"__gnu_<f>2h_ieee", "u=F", "G_FPTRUNC", convert},
    {"__eq<F>2", "c=FF", "-011", compare},
    {"__ne<F>2", "c=FF", "-011", compare},
    {"__lt<F>2", "c=FF", "-011", compare},
    {"__le<F>2", "c=FF", "-011", compare},
    {"__gt<F>2", "c=FF", "-01-", compare},
    {"__ge<F>2", "c=FF", "-01-", compare},
    {"__unord<F>2", "c=FF", "0001", compare},
    {"fabs<L>", "F=F", "G_FABS", generic},
    {"copysign<L>", "F=FF", "G_FCOPYSIGN", generic},
    {"__sincos<L>_stret", "FF=F", "G_FSINCOS", generic},
    {"sqrt<L>", "F=F", "G_FSQRT", generic},
    {"fma<L>", "F=FFF", "G_FMA", generic},
    {"fmod<L>", "F=FF", "G_FREM", generic},
    {"fmin<L>", "F=FF", "G_FMINNUM", generic},
    {"fmax<L>", "F=FF", "G_FMAXNUM", generic},
    {"fminimum<L>", "F=FF", "G_FMINIMUM", generic},
    {"fmaximum<L>", "F=FF", "G_FMAXIMUM", generic},
    {"fminimum_num<L>", "F=FF", "G_FMINIMUMNUM", generic},
    {"fmaximum_num<L>", "F=FF", "G_FMAXIMUMNUM", generic},
    {"ceil<L>", "F=F", "G_FCEIL", generic},
    {"floor<L>", "F=F", "G_FFLOOR", generic},
    {"trunc<L>", "F=F", "G_INTRINSIC_TRUNC", generic},
    {"round<L>", "F=F", "G_INTRINSIC_ROUND", generic},
    {"roundeven<L>", "F=F", "G_INTRINSIC_ROUNDEVEN", generic},
    {"rint<L>", "F=F", "G_FRINT", generic},
    {"nearbyint<L>", "F=F", "G_FNEARBYINT", generic},
    {"lround<L>", "l=F", "G_LROUND", generic},
    {"llround<L>", "q=F", "G_LLROUND", generic},
    {"lrint<L>", "l=F", "G_INTRINSIC_LRINT", generic},
    {"llrint<L>", "q=F", "G_INTRINSIC_LLRINT", generic},
    {"ldexp<L>", "F=Fw", "G_FLDEXP", generic},
    {"frexp<L>", "Fe=F", "G_FFREXP", generic},
    {"modf<L>", "Ff=F", "G_FMODF", generic},
    {"sincos<L>", "ff=F", "G_FSINCOS", generic},
    {"sin<L>", "F=F", "G_FSIN", generic},
    {"cos<L>", "F=F", "G_FCOS", generic},
    {"tan<L>", "F=F", "G_FTAN", generic},
    {"asin<L>", "F=F", "G_FASIN", generic},
    {"acos<L>", "F=F", "G_FACOS", generic},
    {"atan<L>", "F=F", "G_FATAN", generic},
    {"atan2<L>", "F=FF", "G_FATAN2", generic},
    {"sinh<L>", "F=F", "G_FSINH", generic},
    {"cosh<L>", "F=F", "G_FCOSH", generic},
    {"tanh<L>", "F=F", "G_FTANH", generic},
    {"exp<L>", "F=F", "G_FEXP", generic},
    {"exp2<L>", "F=F", "G_FEXP2", generic},
    {"exp10<L>", "F=F", "G_FEXP10", generic},
    {"__exp10<L>", "F=F", "G_FEXP10", generic},
    {"log<L>", "F=F", "G_FLOG", generic},
    {"log2<L>", "F=F", "G_FLOG2", generic},
    {"log10<L>", "F=F", "G_FLOG10", generic},
    {"pow<L>", "F=FF", "G_FPOW", generic},
    {"memcpy", "p=ppz", "sn1", bulk},
    {"memmove", "p=ppz", "mn1", bulk},
    {"memset", "p=pbz", "bn1", bulk},
    {"bzero", "=pz", "n1", bulk},
    {"__bzero", "=pz", "n1", bulk},
    {"__aeabi_<f>add", "F=FF", "G_FADD", generic},
    {"__aeabi_<f>sub", "F=FF", "G_FSUB", generic},
    {"__aeabi_<f>rsub", "F=FF", "G_FSUB", reversed},
    {"__aeabi_<f>mul", "F=FF", "G_FMUL", generic},
    {"__aeabi_<f>div", "F=FF", "G_FDIV", generic},
    {"__aeabi_<f>neg", "F=F", "G_FNEG", generic},
    {"__aeabi_<f>cmpeq", "w=FF", "0100", compare},
    {"__aeabi_<f>cmplt", "w=FF", "1000", compare},
    {"__aeabi_<f>cmple", "w=FF", "1100", compare},
    {"__aeabi_<f>cmpge", "w=FF", "0110", compare},
    {"__aeabi_<f>cmpgt", "w=FF", "0010", compare},
    {"__aeabi_<f>cmpun", "w=FF", "0001", compare},
    {"__aeabi_<f>2<i>z", "I=F", "G_FPTOSI", generic},
    {"__aeabi_<f>2u<i>z", "I=F", "G_FPTOUI", generic},
    {"__aeabi_<i>2<f>", "F=I", "G_SITOFP", generic},
    {"__aeabi_u<i>2<f>", "F=I", "G_UITOFP", generic},
    {"__aeabi_<f>2<g>", "G=F", "G_FPEXT", convert},
    {"__aeabi_<f>2<g>", "G=F", "G_FPTRUNC", convert},
    {"__aeabi_h2<g>", "G=u", "G_FPEXT", convert},
    {"__aeabi_<f>2h", "u=F", "G_FPTRUNC", convert},
    {"__aeabi_idiv", "w=ww", "G_SDIV", generic},
    {"__aeabi_uidiv", "w=ww", "G_UDIV", generic},
    {"__aeabi_<i>divmod", "II=II", "G_SDIVREM", generic},
    {"__aeabi_u<i>divmod", "II=II", "G_UDIVREM", generic},
    {"__aeabi_lmul", "q=qq", "G_MUL", generic},
    {"__aeabi_llsl", "q=qw", "G_SHL", generic},
    {"__aeabi_llsr", "q=qw", "G_LSHR", generic},
    {"__aeabi_lasr", "q=qw", "G_ASHR", generic},
    {"__aeabi_lcmp", "w=qq", "G_SCMP", generic},
    {"__aeabi_ulcmp", "w=qq", "G_UCMP", generic},
    {"__aeabi_memcpy", "=ppz", "sn1", bulk},
    {"__aeabi_memcpy4", "=ppz", "sn4", bulk},
    {"__aeabi_memcpy8", "=ppz", "sn8", bulk},
    {"__aeabi_memmove", "=ppz", "mn1", bulk},
    {"__aeabi_memmove4", "=ppz", "mn4", bulk},
    {"__aeabi_memmove8", "=ppz", "mn8", bulk},
    {"__aeabi_memset", "=pzw", "nb1", bulk},
    {"__aeabi_memset4", "=pzw", "nb4", bulk},
    {"__aeabi_memset8", "=pzw", "nb8", bulk},
    {"__aeabi_memclr", "=pz", "n1", bulk},
    {"__aeabi_memclr4", "=pz", "n4", bulk},
    {"__aeabi_memclr8", "=pz", "n8", bulk},
};

typedef struct {
  uint32_t pointer, long_int, long_double, comparison;
  bool pairs_are_vectors; // an integer of 128 bits travels as one
} Widths;

static Widths widths_of(const char *triple) {
  triple = triple ? triple : "";
  bool a64 = starts_with(triple, "aarch64") || starts_with(triple, "arm64");
  bool windows = strstr(triple, "windows") || strstr(triple, "win32") || strstr(triple, "mingw");
  bool apple = strstr(triple, "apple") || strstr(triple, "darwin") || strstr(triple, "ios") ||
               strstr(triple, "macos");
  bool narrow = strstr(triple, "64_32") || strstr(triple, "ilp32") || strstr(triple, "x32");
  bool wide = a64 || starts_with(triple, "riscv64") || starts_with(triple, "x86_64");
  Widths widths = {.pointer = wide && !narrow ? 64 : 32};
  widths.long_int = windows ? 32 : widths.pointer;
  widths.pairs_are_vectors = windows && starts_with(triple, "x86_64");
  widths.comparison = a64 ? 32 : widths.pointer;
  if (starts_with(triple, "riscv") || (a64 && !windows && !apple) ||
      (starts_with(triple, "x86_64") && strstr(triple, "android")))
    widths.long_double = 128;
  else if (starts_with(triple, "x86_64") && !windows)
    widths.long_double = 80;
  else if (a64 || starts_with(triple, "arm") || starts_with(triple, "thumb"))
    widths.long_double = 64;
  return widths;
}

enum { TYPE_F, TYPE_G, TYPE_I };

static bool name_matches(const char *pattern, const char *name, Widths widths, Type *types) {
  const struct {
    const char *letters, *text;
    uint32_t bits;
  } spellings[] = {
      {"FG", "hf", 16},  {"FG", "bf", 16},   {"FG", "sf", 32}, {"FG", "df", 64},
      {"FG", "tf", 128}, {"I", "si", 32},    {"I", "di", 64},  {"I", "ti", 128},
      {"Lfg", "f", 32},  {"L", "", 64},      {"fg", "d", 64},  {"L", "l", widths.long_double},
      {"i", "i", 32},    {"L", "f128", 128}, {"i", "l", 64},   {"FG", "xf", 80}};
  for (; *pattern && *pattern != '<'; pattern++, name++)
    if (*pattern != *name)
      return false;
  if (!*pattern)
    return !*name;
  int which = strchr("Ii", pattern[1]) ? TYPE_I : strchr("Gg", pattern[1]) ? TYPE_G : TYPE_F;
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    size_t length = strlen(spellings[i].text);
    types[which] = (Type){
        .bits = spellings[i].bits, .floating = which != TYPE_I, .brain = *spellings[i].text == 'b'};
    if (spellings[i].bits && strchr(spellings[i].letters, pattern[1]) &&
        !strncmp(name, spellings[i].text, length) &&
        name_matches(pattern + 3, name + length, widths, types))
      return true;
  }
  return false;
}

static bool is_stored(char letter) { return strchr("fie", letter); }

static Type type_of(const Routine *routine, Widths widths, char letter) {
  switch (letter) {
  case 'F':
  case 'f': return routine->types[TYPE_F];
  case 'G': return routine->types[TYPE_G];
  case 'I':
  case 'i': return routine->types[TYPE_I];
  case 'l': return scalar_type(widths.long_int);
  case 'q': return scalar_type(64);
  case 'z': return scalar_type(widths.pointer);
  case 'p': return (Type){.bits = widths.pointer, .pointer = true};
  case 'c': return scalar_type(widths.comparison);
  case 'u': return scalar_type(16);
  case 'b': return scalar_type(8);
  default: return scalar_type(32);
  }
}

// Only conversions take a bfloat, and only in the direction that their names say.
static bool exists(const Routine *routine, Widths widths) {
  const RoutineRow *row = routine->row;
  if (row->meaning != convert)
    return !routine->types[TYPE_F].brain;
  uint32_t to = type_of(routine, widths, row->types[0]).bits;
  uint32_t from = type_of(routine, widths, row->types[2]).bits;
  return strcmp(row->detail, "G_FPEXT") ? to < from : to > from;
}

// Where an ABI extends 32 bits, it extends the sign of an unsigned int too.
static void add_parameter(Arena *arena, Parameters *list, Type type, uint32_t argument) {
  bool integer = !type.floating && !type.pointer;
  uint32_t passing = !integer || type.bits > 32 || type.bits == 8 ? 0
                     : type.bits < 32                             ? PASS_ZEROEXT
                                                                  : PASS_SIGNEXT;
  PUSH(arena, *list,
       {.type = type,
        .argument = argument,
        .passing = passing,
        .align = type.bits == 80 ? 16 : type.bits / 8});
}

static Signature signature_of(Arena *arena, const Routine *routine, Widths widths) {
  const char *types = routine->row->types;
  bool base_standard =
      starts_with(routine->row->name, "__aeabi_"); // even where floats have registers
  Signature signature = {.convention = base_standard ? "arm_aapcscc" : "ccc"};
  Parameters *parameters = &signature.parameters;
  for (const char *letter = strchr(types, '=') + 1; *letter; letter++)
    add_parameter(arena, parameters, type_of(routine, widths, *letter), parameters->count);
  for (const char *letter = types; *letter != '='; letter++)
    if (is_stored(*letter))
      add_parameter(arena, parameters, type_of(routine, widths, 'p'), parameters->count);
    else
      add_parameter(arena, &signature.results, type_of(routine, widths, *letter), 0);
  Parameters *lists[] = {parameters, &signature.results};
  for (size_t i = 0; widths.pairs_are_vectors && i < COUNT_OF(lists); i++)
    EACH (parameter, *lists[i])
      if (!parameter->type.floating && parameter->type.bits == 128)
        parameter->type = (Type){.bits = 64, .lanes = 2};
  if (signature.results.count == 2)
    signature.results.items[1].offset = signature.results.items[0].align;
  return signature;
}

bool routine_find(Machine *m, const char *name, Routine *routine) {
  Widths widths = widths_of(m->setting->triple);
  for (const RoutineRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    *routine = (Routine){.row = row};
    if (name_matches(row->name, name, widths, routine->types) && exists(routine, widths)) {
      routine->signature = signature_of(m->arena, routine, widths);
      return true;
    }
  }
  return false;
}

const char *routine_opcode(const Routine *routine) {
  const RoutineRow *row = routine->row;
  return row->meaning == generic && row->types[1] == '=' ? row->detail : NULL;
}

RoutineOutcome routine_run(Machine *m, const Routine *routine, const Value *arguments) {
  const char *types = routine->row->types;
  Widths widths = widths_of(m->setting->triple);
  RoutineOutcome outcome = {0};
  Value in[3] = {0};
  Run run = {.m = m, .row = routine->row, .in = in, .outcome = &outcome};
  run.results = (uint32_t)strcspn(types, "=");
  run.count = (uint32_t)strlen(types) - run.results - 1;
  for (uint32_t i = 0; i < run.count; i++)
    in[i] = value_cast(m->g, arguments[i], type_of(routine, widths, types[run.results + 1 + i]));
  for (uint32_t i = 0; i < run.results; i++)
    run.out[i].type = type_of(routine, widths, types[i]);
  machine_assume(m, "library routines do what their names say");
  routine->row->meaning(&run);
  for (uint32_t i = 0, returned = 0; i < run.results; i++) {
    if (!is_stored(types[i])) {
      outcome.results[returned++] = run.out[i];
      continue;
    }
    outcome.stores[outcome.store_count].pointer = arguments[run.count + outcome.store_count];
    outcome.stores[outcome.store_count++].value = run.out[i];
  }
  return outcome;
}
