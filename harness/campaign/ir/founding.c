// The rows for the lowerings that only a whole group of instructions sets off: merging of
// multisample loads, waterfall loops around divergent descriptors, and tail predication.
#include "harness/campaign/ir/rows.h"

#define MVE "\\+mve|cortex-m55"
#define MULTISAMPLE "-mcpu=gfx1[12]"

// Loads merge if they differ only in their samples, which must lie in one group of four. So each
// operand is mostly that of the others.
#define SAMPLE(name, shape, more)                                                                  \
  "%" name " = call float @llvm.amdgcn.image.load." shape ".f32.i32(i32 `1|1|1|1|2|4|8`, i32 ?s, " \
  "i32 `?t|?t|?t|?t|?t|?`, " more "i32 `0|1|2|3|0|1|2|3|4|7`, <8 x i32> ?r, i32 0, i32 0);"
#define SAMPLES(shape, more)                                                                       \
  SAMPLE("a", shape, more)                                                                         \
  SAMPLE("b", shape, more)                                                                         \
  SAMPLE("c", shape, more)                                                                         \
  "store volatile float %a, ptr addrspace(1) ?p; store volatile float %b, ptr addrspace(1) ?p;"    \
  "store volatile float `%c|%b`, ptr addrspace(1) ?p"

// An argument differs between lanes unless it is `inreg` or a kernel's.
#define BUFFER "`=raw|struct`.buffer"
#define ADDRESS "<4 x i32> ?, `=|i32 ?, `i32 `%o|?|#d`, i32 `?|?|0`, i32 0"
#define OFFSET "%o = add i32 ?, `4|20|4092|4096|#d`;"

// The loop that the vectoriser leaves when it folds the tail into a mask.
#define MASKED_LOOP                                                                                \
  "%g = icmp `sgt|sgt|ne` i32 ?n, 0; %f = freeze T ?; %r = getelementptr i8, ptr ?, i32 0;"        \
  "%w = getelementptr i8, ptr ?, i32 0; br i1 %g, label %s, label %e;"                             \
  "s:; %u = add i32 ?n, #f; %z = and i32 %u, #n; br label %l;"                                     \
  "l:; %i = phi i32 [0, %s], [%j, %l]; %x = phi T [`%f|#z`, %s], [%y, %l];"                        \
  "%m = call B @llvm.get.active.lane.mask.B.i32(i32 %i, i32 ?n);"                                  \
  "%p = getelementptr E, ptr %r, i32 %i; %q = getelementptr E, ptr %w, i32 %i;"
#define MASKED_END                                                                                 \
  "%j = add i32 %i, #l; %c = icmp eq i32 %j, %z; br i1 %c, label %e, label %l;"                    \
  "e:; phi T [%f, %0], [%y, %l]"
// The loop that a programmer writes with MVE's intrinsics.
#define COUNTED_LOOP                                                                               \
  "%g = icmp sgt i32 ?n, 0; %f = bitcast T ? to T; %h = bitcast T ? to T;"                         \
  "br i1 %g, label %l, label %e; l:; %p = phi ptr [?, %0], [%q, %l];"                              \
  "%i = phi i32 [?n, %0], [%j, %l]; %x = phi T [%f, %0], [%y, %l];"                                \
  "%m = call B @llvm.arm.mve.vctp^(i32 %i);"
#define COUNTED_END                                                                                \
  "%q = getelementptr T, ptr %p, i32 1; %j = add i32 %i, #n; %c = icmp sgt i32 %i, #l;"            \
  "br i1 %c, label %l, label %e; e:; phi T [%f, %0], [%y, %l]"
#define LOAD "%v = call T @llvm.masked.load.T.p0(ptr %p, i32 #g, B %m, T `#z|#z|poison|%f`);"
#define STORE(value, to) "call void @llvm.masked.store.T.p0(T " value ", ptr " to ", i32 #g, B %m);"

enum { LANES = VECTORS | QUADWORD };

const Row founding_rows[] = {
    {"msaa", EFFECT, 8, SAMPLES("2dmsaa", ""), 17, MULTISAMPLE, "float"},
    {"msaa-array", EFFECT, 4, SAMPLES("2darraymsaa", "i32 ?u, "), 17, MULTISAMPLE, "float"},

    {"descriptor-load", INTEGERS | FLOATS | SCALARS, 2,
     OFFSET "call T @llvm.amdgcn." BUFFER ".load.T(" ADDRESS ")", 0, "=amdgcn", "float"},
    {"descriptor-load-vector", INTEGERS | VECTORS, 2,
     OFFSET "call T @llvm.amdgcn." BUFFER ".load.T(" ADDRESS ")", 0, "=amdgcn", "<2 x i32>"},
    {"descriptor-store", EFFECT, 4,
     OFFSET "call void @llvm.amdgcn." BUFFER ".store.T(T ?, " ADDRESS ")", 0, "=amdgcn", "i32"},
    {"descriptor-scalar-load", INTEGERS | SCALARS, 1,
     OFFSET "call T @llvm.amdgcn.s.buffer.load.T(<4 x i32> ?, i32 `%o|?|#d`, i32 0)", 0, "=amdgcn",
     "i32"},
    {"descriptor-image", FLOATS | SCALARS, 1,
     "call T @llvm.amdgcn.image.load.2d.T.i32(i32 `1|2|8`, i32 ?, i32 ?, <8 x i32> ?, i32 0, i32 "
     "0)",
     0, "=amdgcn", "float"},

    {"tail-map", INTEGERS | LANES, 1,
     MASKED_LOOP LOAD "%y = `add|sub|mul|xor` T %v, ?;" STORE("%y", "%q") MASKED_END, 0, MVE},
    {"tail-map-floats", FLOATS | LANES, 1,
     MASKED_LOOP LOAD
     "%y = `fadd T %v, ?|fmul T %v, ?|call T @llvm.round.T(T %v)`;" STORE("%y", "%q") MASKED_END,
     0, MVE},
    {"tail-reduce", INTEGERS | LANES, 1,
     MASKED_LOOP LOAD "%t = `add|sub|mul|and|or` T `%x|%x|?`, %v;"
                      "%y = select B %m, T %t, T `%x|%x|%f|#z`;" MASKED_END,
     0, MVE},
    {"tail-widen", INTEGERS | LANES, 1,
     MASKED_LOOP "%o = getelementptr N, ptr %p, i32 0;"
                 "%a = call N @llvm.masked.load.N.p0(ptr %o, i32 1, B %m, N `#z|poison`);"
                 "%v = `zext|sext` N %a to T; %y = add T %v, ?;" STORE("%y", "%q") MASKED_END,
     0, MVE},
    {"tail-counted", INTEGERS | LANES, 1,
     COUNTED_LOOP LOAD "%y = call T @llvm.arm.mve.`add|sub|mul|and|orr|eor`.predicated.T.B(T %v, "
                       "T `%h|%h|%x|?`, B %m, T `%f|%h|%x|%v|undef`);" STORE("%y", "%p")
                           COUNTED_END,
     0, MVE},
    {"tail-counted-select", INTEGERS | LANES, 1,
     COUNTED_LOOP LOAD "%t = `add|sub|mul|and` T %v, `%h|%x|?`;"
                       "%y = select B %m, T %t, T `%f|%h|%x|#z`;" STORE("`%y|%t`", "%p")
                           COUNTED_END,
     0, MVE},
    {0},
};
