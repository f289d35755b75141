// The rows of several instructions: what combiners and selectors look for, calls and control flow.
// Mutation then makes the near misses on which a match goes wrong.
#include "harness/campaign/ir/rows.h"

enum {
  SHAPES = SCALARS | VECTORS,
  INT = INTEGERS | SHAPES,
  FLOAT = FLOATS | SHAPES,
  ANY = INT | FLOAT,
  VECTOR = INTEGERS | FLOATS | VECTORS,
};

#define EXTEND "`=zext|sext`"
#define LOGIC "`and|or|xor`"
#define ARITHMETIC "`add|sub|mul|and|or|xor`"

const Row idiom_rows[] = {
    {"bit-field", INT, 5, "%a = `lshr|ashr|shl` T ?, #s; and T %a, `#m|#c`"},
    {"shift-pair", INT, 5, "%a = `shl|shl|lshr|ashr` T ?, #s; `ashr|lshr|shl` T %a, `#r|#s`"},
    {"field-insert", INT, 4,
     "%m = `shl|lshr` T #m, #s; %n = xor T %m, #a; %a = and T ?, %n; %b = shl T ?, #r;"
     "%c = and T `%b|?`, %m; `or|or|add|xor` T %a, %c"},
    {"masked-shift", INT, 4, "%n = `and|and|xor|sub` T ?, #t; `shl|lshr|ashr` T `?|?|#o|#a`, %n"},
    {"rotate", INT, 3, "%a = shl T ?a, #s; %b = lshr T `?a|?a|?`, #w; `or|or|add|xor` T %a, %b"},
    {"variable-rotate", INT, 2,
     "%n = and T ?b, #t; %m = sub T #z, ?b; %k = and T %m, #t; %a = `=shl|lshr` T ?a, %n;"
     "%b = `=lshr|shl` T ?a, %k; `or|or|add` T %a, %b"},
    {"byte-swap", INT, 2,
     "%a = shl T ?a, `#8|#h`; %b = lshr T ?a, `#8|#h`; %c = and T %a, #B; %d = and T %b, #B;"
     "or T `%a|%c`, `%b|%d`"},
    {"lowest-bit", INT, 2,
     "%a = `add T ?a, #a|sub T #z, ?a|xor T ?a, #a`; " LOGIC " T %a, `?a|?a|?`"},
    {"single-bit", INT, 2, "%a = shl T #o, ?; %b = `xor|add` T %a, #a; " LOGIC " T ?, `%a|%b`"},
    {"scaled-add", INT, 3, "%a = `shl T ?a, #s|mul T ?a, #d`; `add|sub|or` T %a, `?|?a|#c`"},
    {"widened", INT, 6,
     "%a = " EXTEND " N ? to T; %b = `=zext|sext|sext|zext` N ? to T; %c = " ARITHMETIC " T %a, %b;"
     "`%c|%c|add T %c, ?|sub T ?, %c`"},
    {"narrowed", INT, 4,
     "%a = " EXTEND " T ? to W; %b = " EXTEND " T ? to W; %c = `mul|mul|add|sub` W %a, `%b|%b|#c`;"
     "%d = `lshr|ashr` W %c, `#h|#h|#o|#s`; trunc W %d to T"},
    {"average", INT, 2,
     "%a = " EXTEND " T ? to W; %b = " EXTEND " T ? to W; %c = add W %a, %b; %d = add W %c, #o;"
     "%e = `lshr|ashr` W `%c|%d`, #o; trunc W %e to T"},
    {"rounded-shift", INT, 2,
     "%s = shl W #o, #s; %h = lshr W %s, #o; %a = add W ?, %h; %b = `lshr|ashr` W %a, #r;"
     "trunc W %b to T"},
    {"difference", INT, 2,
     "%a = " EXTEND " T ? to W; %b = " EXTEND " T ? to W; %c = sub W %a, %b;"
     "%d = call W @llvm.abs.W(W %c, i1 false); trunc W %d to T"},
    {"saturate", INT, 3,
     "%a = call W @llvm.`smin|smin|umin`.W(W ?, W `=#x|#u`);"
     "%b = call W @llvm.smax.W(W %a, W `=#y|#z`); trunc W `%b|%b|%a` to T"},
    {"clamp", INT, 2,
     "%a = call T @llvm.`=smin|smax|umin|umax`.T(T ?, T `#c|#m`);"
     "call T @llvm.`=smax|smin|umax|umin`.T(T %a, T `#c|#z`)"},
    {"compare-select", INT, 6,
     "%c = icmp ^ T ?a, `=?b|?b|#c|#z`; %d = `sub T ?a, ?b|sub T #z, ?a|add T ?a, #c|xor T ?a, #a`;"
     "select B %c, T `?a|?a|%d|#c`, T `?b|?b|%d|#c|#z`"},
    {"select-constants", INT, 4, "select B ?, T `#c|#p|#z|#a`, T `#c|#o|#z|#a`"},
    {"select-operation", INT, 3,
     "%a = " ARITHMETIC " T ?a, `?|#o|#c`; select B ?, T `=%a|?a`, T `=?a|%a`"},
    {"add-condition", INT, 4, "%e = `zext|sext` B ? to T; " ARITHMETIC " T ?, %e"},
    {"carry", INT, 2,
     "%s = `add|sub` T ?a, ?b; %c = icmp `ult|ugt|^` T `%s|?b`, ?a; %e = `zext|sext` B %c to T;"
     "%t = `add|sub` T `?|%s`, ?; `add|sub` T %t, %e"},
    {"guarded-count", INT, 1,
     "%n = call T @llvm.`ctlz|cttz`.T(T ?a, i1 true); %c = icmp `eq|eq|ne` T ?a, #z;"
     "select B %c, T `#W|#a|#z|#c`, T %n"},
    {"quotient-and-rest", INT, 1,
     "%d = `or T ?, #o|add T #c, #z`; %q = `=udiv|sdiv` T ?a, %d; %r = `=urem|srem` T ?a, %d;"
     "`add T %q, %r|select B ?, T %q, T %r`"},
    {"twins", INT, 2,
     "%a = `=add|sub|mul|shl|or` T ?a, ?b; %b = `=add|sub|mul|shl|or` T ?a, ?b;"
     "select B ?, T %a, T %b"},
    {"test-bits", BOOLEANS | SHAPES, 40,
     "%a = `and|and|xor|add|sub|lshr|shl|urem|srem` U ?, `#c|#p|#m|#s|?`; icmp ^ U %a, `#z|#z|#c`"},
    {"conditions", BOOLEANS | SHAPES, 40,
     "%a = icmp ^ U ?a, ?; %b = `icmp ^ U ?a, ?|icmp ^ U ?, ?|fcmp ^ F ?, ?`;"
     "`and T %a, %b|or T %a, %b|xor T %a, %b|select T %a, T %b, T #z|select T %a, T #a, T %b`"},
    {"float-select", FLOAT, 8,
     "%c = fcmp ^ T ?a, `=?b|?b|#z`; %n = fneg T ?a; select B %c, T `?a|?a|%n|?b`, T `=?b|?a|#z`"},
    {"float-clamp", FLOAT, 3,
     "%a = call T @llvm.`=maxnum|minnum`.T(T ?, T `=#z|#o|#c|#c`);"
     "call T @llvm.`=minnum|maxnum`.T(T %a, T `=#o|#z|#c|#c`)"},
    {"float-bits", FLOAT, 3,
     "%a = bitcast T ? to I; %b = " LOGIC " I %a, `#x|#y|#c|?`; bitcast I %b to T"},
    {"round-trip", FLOAT, 3,
     "%a = `=fptosi|fptoui` T ? to U; `=sitofp|uitofp|uitofp|sitofp` U %a to T"},
    {"scaled-conversion", INT, 1,
     "%a = `fmul F ?, #p|call F @llvm.floor.F(F ?)|call F @llvm.round.F(F ?)`;"
     "`fptosi F %a to T|fptoui F %a to T|call T @llvm.fptosi.sat.T.F(F %a)`"},
    {"scaled-float", FLOAT, 2,
     "%a = `sitofp|uitofp` U ? to T; `fmul|fdiv` T `=%a|%a|#c`, `=#p|#c|%a`"},

    {"splat", VECTOR, 8,
     "%a = insertelement T poison, E ?, i32 0; shufflevector T %a, T poison, Q #z"},
    {"move-lane", VECTOR, 6,
     "%a = extractelement `T|V` ?, i32 #i; %b = insertelement T `?|poison|#z`, E `%a|?`, i32 #i;"
     "insertelement T %b, E `%a|?`, i32 #i"},
    {"pairwise", INTEGERS | VECTORS, 3,
     "%a = shufflevector `=T|D` ?a, `=T|D` ?b, Q #k; %b = shufflevector `=T|D` ?a, `=T|D` ?b, Q #k;"
     "`add|add|sub|or` T %a, %b"},
    {"dot-product", INTEGERS | SCALARS, 2,
     "%a = " EXTEND " Y ? to V; %b = `=zext|sext|sext|zext` Y ? to V; %c = mul V %a, %b;"
     "%d = select M ?, V %c, V #z; call T @llvm.vector.reduce.add.V(V `%a|%c|%d`)"},

    {"extending-load", INT, 3, "%a = load N, P ?, align ^; `zext|sext` N %a to T"},
    {"joined-loads", INTEGERS | SCALARS, 2,
     "%a = load N, P ?a, align 1; %q = getelementptr N, P ?a, X `1|1|-1|2`;"
     "%b = load N, P %q, align 1; %c = zext N `=%a|%b` to T; %d = `zext|sext` N `=%b|%a` to T;"
     "%e = shl T %d, `#h|#h|#8`; or T %c, %e"},
    {"forwarded", ANY, 2,
     "store A ?, P ?a, align ^; %q = getelementptr i8, P ?a, X `0|0|1|2|4|#d`;"
     "load T, P %q, align 1"},
    {"global", ANY, 1, "%q = getelementptr i8, ptr @a, X #q; load T, ptr %q, align 1",
     .only = NOT_ON_GPU},
    {"adjacent-stores", ANY | EFFECT, 6,
     "store T `?|#c|#z`, P ?a, align ^; %q = getelementptr T, P ?a, X `1|1|-1|2`;"
     "store T `?|#c|#z`, P %q, align 1"},
    {"split-store", INTEGERS | SCALARS | EFFECT, 4,
     "%a = trunc T ?b to N; %s = lshr T ?b, `#h|#h|#8`; %b = trunc T %s to N;"
     "store N `=%a|%b`, P ?a, align 1; %q = getelementptr N, P ?a, X 1; store N `=%b|%a`, P %q, "
     "align 1"},
    {"update", INT | EFFECT, 6,
     "%a = load T, P ?a, align ^; %b = " ARITHMETIC " T %a, `?|#c|#p`; store T %b, P ?a, align 1"},
    {"truncating-store", INT | EFFECT, 4, "%a = trunc W ? to T; store T %a, P ?, align ^"},
    {"memcmp", BOOLEANS | SCALARS, 2,
     "%a = call i32 @memcmp(ptr ?, ptr ?, X #q); icmp `eq|ne|slt|sgt` i32 %a, 0",
     .only = NOT_ON_GPU},

    {"call", ANY, 2, "`|tail `call T @a(A * ?, G * ?`|, K * ?|, T * ?, P ?`)"},
    {"call-many", ANY | EFFECT, 2,
     "`|tail `call void @a(A * ?a, G * ?b, A * ?a, T * ?, G * ?b, K * ?, A * ?, T * ?, G * ?,"
     " J * ?, T * ?`|, K * ?, A * ?a, G * ?b`)"},
    {"call-variadic", INTEGERS | SCALARS | EFFECT, 1,
     "call void (i32, ...) @a(i32 ?, `i32|i64|double` ?, `i64|double|ptr` ?, `i32|double` ?)",
     .only = NOT_ON_GPU},
    {"call-byval", ANY | EFFECT, 1,
     "`|tail `call void @a(`|A * ?, `ptr byval([`1|2|3|9` x `i8|i32|i64`]) align 8 ?, T * ?)",
     .only = NOT_ON_GPU},
    {"call-aggregate", ANY, 1,
     "%a = insertvalue `={T, A}|[2 x T]` zeroinitializer, T ?, 0;"
     "%b = call {A, T} @a(G * ?, `={T, A}|[2 x T]` %a); extractvalue {A, T} %b, 1"},

    {"branch", ANY, 4,
     "br i1 ?, label %a, label %b; a:; br label %c; b:; br label %c; c:; phi T [?, %a], [?, %b]"},
    {"early-exit", ANY, 3,
     "br i1 ?, label %a, label %c; a:; br label %c; c:; phi T [?, %a], [?, %0]"},
    {"guarded-store", ANY | EFFECT, 4,
     "br i1 ?, label %a, label %c; a:; store T ?, P ?, align ^; br label %c; c:"},
    {"switch", INTEGERS | FLOATS | SCALARS, 1,
     "switch `=i8|i32|i64|i13` ?, label %d [`=i8|i32|i64|i13` `0|-1|-128`, label %a "
     "`=i8|i32|i64|i13` 1, label %b `=i8|i32|i64|i13` `2|31`, label %`a|c` "
     "`=i8|i32|i64|i13` `3|63|127`, label %c `=i8|i32|i64|i13` `4|5|64`, label %`b|c`];"
     "a:; br label %e; b:; br label %e; c:; br label %e; d:; br label %e;"
     "e:; phi T [?, %a], [#c, %b], [?, %c], [#c, %d]"},
    {"loop", INT, 1,
     "%n = and J ?, `3|7`; br label %l; l:; %i = phi J [0, %0], [%j, %l];"
     "%x = phi T [?, %0], [%y, %l]; %y = " ARITHMETIC " T %x, ?; %j = add J %i, 1;"
     "%c = icmp `ult|slt|ne` J %i, `%n|%n|2`; br i1 %c, label %l, label %e; e:; %y"},
    {"array-loop", INT, 1,
     "%n = and X ?, 3; %b = getelementptr i8, P ?, X 0; br label %l; l:;"
     "%i = phi X [`=0|%n`, %0], [%j, %l]; %x = phi T [?, %0], [%y, %l];"
     "%p = getelementptr T, P %b, X %i; %v = load T, P %p, align 1; %y = " ARITHMETIC " T %x, %v;"
     "store T ?, P %p, align 1; %j = add X %i, `=1|-1`; %c = icmp ne X %i, `=%n|0`;"
     "br i1 %c, label %l, label %e; e:; %y"},
    {0},
};
