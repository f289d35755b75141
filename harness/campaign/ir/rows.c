// The rows for single instructions and intrinsics.
#include "harness/campaign/ir/rows.h"

#include "harness/campaign/ir/pipeline.h"
#include "harness/campaign/ir/statement.h"

#include <glib.h>

enum {
  SHAPES = SCALARS | VECTORS,
  INT = INTEGERS | SHAPES,
  FLOAT = FLOATS | SHAPES,
  ANY = INT | FLOAT,
};

#define BINARY(name, classes, weight) name, classes, weight, name " T ?, ?"
#define CALL1(name, classes, weight) "llvm." name, classes, weight, "call T @llvm." name ".T(T ?)"
#define CALL2(name, classes, weight)                                                               \
  "llvm." name, classes, weight, "call T @llvm." name ".T(T ?, T ?)"
#define CALL3(name, classes, weight)                                                               \
  "llvm." name, classes, weight, "call T @llvm." name ".T(T ?, T ?, T ?)"
#define COUNT(name) "llvm." name, INT, 3, "call T @llvm." name ".T(T ?, i1 `false|false|true`)"
#define FIXED(name) "llvm." name, INT, 1, "call T @llvm." name ".T(T ?, T ?, i32 #e)"
#define REDUCE(name, classes)                                                                      \
  "llvm.vector.reduce." name, (classes) | SCALARS, 1, "call T @llvm.vector.reduce." name ".V(V ?)"
#define OVERFLOW(name)                                                                             \
  "llvm." name ".with.overflow", INT, 2,                                                           \
      "%p = call {T, B} @llvm." name ".with.overflow.T(T ?, T ?); %v = extractvalue {T, B} %p, 0;" \
      "%o = extractvalue {T, B} %p, 1; %e = `zext|sext` B %o to T;"                                \
      "`select B %o, T ?, T %v|select B %o, T ?, T ?|add T %e, ?|sub T ?, %e|xor T %v, %e`"

const Row instruction_rows[] = {
    {BINARY("add", INT, 16)},
    {BINARY("sub", INT, 12)},
    {BINARY("mul", INT, 8)},
    {BINARY("and", INT, 16)},
    {BINARY("or", INT, 12)},
    {BINARY("xor", INT, 10)},
    {"shl", INT, 12, "shl T ?, `#s|#s|?`"},
    {"lshr", INT, 12, "lshr T ?, `#s|#s|#t|?`"},
    {"ashr", INT, 10, "ashr T ?, `#s|#s|#t|?`"},
    {"udiv", INT, 2, "udiv T ?, `#c|#p|?`"},
    {"sdiv", INT, 2, "sdiv T ?, `#c|#p|?`"},
    {"urem", INT, 2, "urem T ?, `#c|#p|?`"},
    {"srem", INT, 2, "srem T ?, `#c|#p|?`"},
    {"zext", INT, 14, "zext N ? to T"},
    {"sext", INT, 14, "sext N ? to T"},
    {"trunc", INT, 14, "trunc W ? to T"},
    {"icmp", BOOLEANS | SHAPES, 250, "icmp ^ U ?, `?|?|#c|#z`"},
    {"fcmp", BOOLEANS | SHAPES, 60, "fcmp ^ F ?, ?"},
    {"select", ANY | POINTERS, 14, "select `B|B|B|i1` ?, T ?, T ?"},
    {"freeze", ANY, 4, "freeze T ?"},
    {"bitcast", ANY, 6, "bitcast S ? to T"},
    {CALL2("smin", INT, 3)},
    {CALL2("smax", INT, 3)},
    {CALL2("umin", INT, 3)},
    {CALL2("umax", INT, 3)},
    {CALL2("sadd.sat", INT, 2)},
    {CALL2("uadd.sat", INT, 2)},
    {CALL2("ssub.sat", INT, 2)},
    {CALL2("usub.sat", INT, 2)},
    {"llvm.sshl.sat", INT, 1, "call T @llvm.sshl.sat.T(T ?, T `?|#s`)"},
    {"llvm.ushl.sat", INT, 1, "call T @llvm.ushl.sat.T(T ?, T `?|#s`)"},
    {"llvm.fshl", INT, 3, "call T @llvm.fshl.T(T ?a, T `?|?a`, T `?|#s`)"},
    {"llvm.fshr", INT, 3, "call T @llvm.fshr.T(T ?a, T `?|?a`, T `?|#s`)"},
    {CALL1("ctpop", INT, 2)},
    {CALL1("bitreverse", INT, 2)},
    {CALL1("bswap", INT, 3)},
    {COUNT("ctlz")},
    {COUNT("cttz")},
    {COUNT("abs")},
    {"llvm.scmp", INT, 1, "call T @llvm.scmp.T.U(U ?, U ?)", 19},
    {"llvm.ucmp", INT, 1, "call T @llvm.ucmp.T.U(U ?, U ?)", 19},
    {OVERFLOW("sadd")},
    {OVERFLOW("uadd")},
    {OVERFLOW("ssub")},
    {OVERFLOW("usub")},
    {OVERFLOW("smul")},
    {OVERFLOW("umul")},
    {FIXED("smul.fix")},
    {FIXED("umul.fix")},
    {FIXED("smul.fix.sat")},
    {FIXED("umul.fix.sat")},

    {BINARY("fadd", FLOAT, 10)},
    {BINARY("fsub", FLOAT, 8)},
    {BINARY("fmul", FLOAT, 10)},
    {BINARY("fdiv", FLOAT, 2)},
    {"fneg", FLOAT, 10, "fneg T ?"},
    {"fpext", FLOAT, 8, "fpext N ? to T"},
    {"fptrunc", FLOAT, 8, "fptrunc W ? to T"},
    {"sitofp", FLOAT, 8, "sitofp U ? to T"},
    {"uitofp", FLOAT, 8, "uitofp U ? to T"},
    {"fptosi", INT, 2, "fptosi F ? to T"},
    {"fptoui", INT, 2, "fptoui F ? to T"},
    {"llvm.fptosi.sat", INT, 1, "call T @llvm.fptosi.sat.T.F(F ?)"},
    {"llvm.fptoui.sat", INT, 1, "call T @llvm.fptoui.sat.T.F(F ?)"},
    {CALL1("fabs", FLOAT, 8)},
    {CALL1("sqrt", FLOAT, 1)},
    {CALL1("floor", FLOAT, 2)},
    {CALL1("ceil", FLOAT, 2)},
    {CALL1("trunc", FLOAT, 2)},
    {CALL1("round", FLOAT, 2)},
    {CALL1("roundeven", FLOAT, 1)},
    {CALL1("rint", FLOAT, 1)},
    {CALL1("canonicalize", FLOAT, 1), 22},
    {CALL2("copysign", FLOAT, 5)},
    {CALL2("minnum", FLOAT, 3)},
    {CALL2("maxnum", FLOAT, 3)},
    {CALL2("minimum", FLOAT, 2), 19},
    {CALL2("maximum", FLOAT, 2), 19},
    {CALL2("minimumnum", FLOAT, 2), 21},
    {CALL2("maximumnum", FLOAT, 2), 21},
    {CALL3("fma", FLOAT, 4)},
    {"llvm.ldexp", FLOATS | SCALARS, 1, "call T @llvm.ldexp.T.i32(T ?, i32 ?)", 17},
    {"llvm.is.fpclass", BOOLEANS | SHAPES, 15,
     "call T @llvm.is.fpclass.F(F ?, i32 `#v|#v|#v|3|504|516|96|144|264|519`)", 16},

    {"extractelement", INTEGERS | FLOATS | SCALARS, 5, "extractelement V ?, `i32 #i|i64 #i|J ?`"},
    {"insertelement", INTEGERS | FLOATS | VECTORS, 12,
     "insertelement T ?, E ?, `i32 #i|i64 #i|J ?`"},
    {"shufflevector", INTEGERS | FLOATS | VECTORS, 24,
     "shufflevector `=T|T|V|D` ?, `=T|T|V|D` `?|?|poison|#c`, Q #k"},
    {REDUCE("add", INTEGERS)},
    {REDUCE("mul", INTEGERS)},
    {REDUCE("and", INTEGERS)},
    {REDUCE("or", INTEGERS)},
    {REDUCE("xor", INTEGERS)},
    {REDUCE("smin", INTEGERS)},
    {REDUCE("smax", INTEGERS)},
    {REDUCE("umin", INTEGERS)},
    {REDUCE("umax", INTEGERS)},
    {REDUCE("fmin", FLOATS)},
    {REDUCE("fmax", FLOATS)},
    {"llvm.vector.reduce.fadd", FLOATS | SCALARS, 1, "call T @llvm.vector.reduce.fadd.V(T ?, V ?)"},

    {"load", ANY, 10, "load `|||||volatile `T, P ?, align ^"},
    {"store", ANY | EFFECT, 20, "store `|||||volatile `T ?, P ?, align ^"},
    {"getelementptr", POINTERS | SCALARS, 60,
     "getelementptr `i8|i8|i16|i32|i64|[3 x i32]|A`, T ?, `X #d|X #d|X #c|X ?|J ?`"},
    {"ptrtoint", INTEGERS | SCALARS, 1, "ptrtoint P ? to T"},
    {"alloca", ANY, 1,
     "%s = alloca [4 x T], align 16; store [4 x T] zeroinitializer, ptr %s; %i = and X ?, 3;"
     "%p = getelementptr T, ptr %s, X `%i|0|1`; store T ?, ptr %p, align 1;"
     "%j = and X ?, 3; %q = getelementptr T, ptr %s, X `%j|0|1`; load T, ptr %q, align 1",
     .only = NOT_ON_GPU},
    {"atomicrmw", INTEGERS | SCALARS | BYTES, 1,
     "atomicrmw `xchg|add|sub|and|nand|or|xor|max|min|umax|umin` P ?, T ? "
     "`monotonic|acquire|release|seq_cst`"},
    {"llvm.memcpy", INTEGERS | SCALARS | EFFECT, 2,
     "call void @llvm.`memcpy|memmove`.P.P.X(P align ^ ?, P align ^ ?, X #q, i1 false)"},
    {"llvm.memset", INTEGERS | SCALARS | EFFECT, 2,
     "call void @llvm.memset.P.X(P align ^ ?, i8 ?, X #q, i1 false)"},
    {"llvm.masked.load", INTEGERS | FLOATS | VECTORS | BYTES, 2,
     "call T @llvm.masked.load.T.P(P ?, i32 #g, B ?, T `?|#z|poison`)"},
    {"llvm.masked.store", INTEGERS | FLOATS | VECTORS | BYTES | EFFECT, 2,
     "call void @llvm.masked.store.T.P(T ?, P ?, i32 #g, B ?)"},
    {0},
};

Rows ir_rows(Arena *arena) {
  const Row *const tables[] = {instruction_rows, idiom_rows, founding_rows};
  Rows rows = {0};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Row *row = tables[i]; row->name; row++)
      PUSH(arena, rows, row);
  return rows;
}

bool row_suits(const Row *row, const char *triple) {
  g_autofree char *machines = g_strjoinv(" ", (char **)architecture_find(triple)->machines);
  g_autofree char *flags = g_strdup_printf("-mtriple=%s %s", triple, machines);
  return !row->only || g_regex_match_simple(row->only, flags, 0, 0);
}

bool row_gives(const Row *row, Type type) {
  Type sole;
  if (row->type)
    return ir_read_type(row->type, &sole) && ir_same_type(sole, type);
  uint32_t kind = type.pointer ? POINTERS : type.floating ? FLOATS : INTEGERS;
  kind |= type.bits == 1 ? BOOLEANS : 0;
  bool is_bytes = type.bits >= 8 && type.bits <= 64 && !(type.bits & (type.bits - 1));
  bool is_quadword = is_bytes && type.bits < 64 && type_size(type) == 128 && !type.brain;
  return row->classes & kind && row->classes & (type.lanes ? VECTORS : SCALARS) &&
         (is_bytes || !(row->classes & BYTES)) && (is_quadword || !(row->classes & QUADWORD));
}
