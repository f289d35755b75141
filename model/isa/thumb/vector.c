// MVE's arithmetic and moves. Most rows name an intrinsic's operation, and then after a space give
// a letter of its layout for each operand, or - for a result.
#include "model/isa/thumb/thumb.h"

#include <ctype.h>
#include <stdlib.h>

Value thumb_lanes(Act *a, uint32_t index, uint32_t bits) {
  Value value = value_of(a->g, thumb_value(a, index));
  uint32_t width = value.type.bits;
  return width == 128 ? value_cast(a->g, value, (Type){.bits = bits, .lanes = width / bits})
                      : value;
}

void thumb_put_vector(Act *a, uint32_t index, Value vector) {
  Element enabled[MVE_BYTES];
  thumb_enabled(a, enabled);
  put(a, index,
      value_whole(a->g, mve_merge(a->g, enabled, vector, value_of(a->g, get(a, index)))).bits);
}

// The type of the source ends the opcode's name, as in s16 or f32. A conversion has that of its
// result first.
Mve thumb_operation(Act *a, const char *name) {
  const char *opcode = a->instruction->opcode;
  Mve v = {a->m, a->g, mve_find(name), .bits = 64, .is_hardware = true};
  v.flushes = a->p->bus || (a->p->source && a->p->source->mode.flush_f32_outputs);
  v.flags = v.operation->flags | (strstr(opcode, "th") ? MVE_TOP : 0);
  for (const char *at = opcode + 1; *at; at++)
    if (isdigit((unsigned char)*at) && !isdigit((unsigned char)at[-1])) {
      v.bits = (uint32_t)strtoul(at, NULL, 10);
      v.floats = at[-1] == 'f';
      v.flags |= at[-1] == 'u' ? MVE_UNSIGNED : 0;
    }
  thumb_enabled(a, v.enabled);
  return v;
}

static Mve operation_of_row(Act *a) {
  const char *text = a->row->generic, *layout = strchr(text, ' ') + 1;
  Mve v = thumb_operation(a, arena_strndup(a->m->arena, text, (size_t)(layout - 1 - text)));
  v.flags |= (uint32_t)a->row->parameter;
  v.bits = mve_has(&v, MVE_WORDS) ? 32 : v.bits;
  v.width = mve_has(&v, MVE_LONG) ? 2 * v.bits : mve_has(&v, MVE_NARROW) ? v.bits / 2 : v.bits;
  for (uint32_t i = 0; layout[i]; i++)
    if (layout[i] != '-')
      mve_take(&v, layout[i], thumb_lanes(a, i, layout[i] == 'z' ? v.width : v.bits));
  return v;
}

// A row that has a scalar result too puts it in the one of the first two operands that is not the
// vector.
static void run(Act *a, Mve v) {
  Value vector = mve_run(&v);
  uint32_t place = field_at(a, 0).width != 128;
  thumb_put_vector(a, place, vector);
  if (v.scalar.bits)
    put(a, !place, v.scalar.bits);
}

static void lanes(Act *a) { run(a, operation_of_row(a)); }

static void shift_by_width(Act *a) {
  Mve v = operation_of_row(a);
  v.y = value_of(a->g, t_const(a->g, 32, v.bits));
  run(a, v);
}

static void reverse(Act *a) {
  Mve v = operation_of_row(a);
  v.constant = matched_number(a, 0);
  run(a, v);
}

// The results are also the first sources, unless part 0 of the pattern is empty or the name says
// so.
static void across(Act *a) {
  Mve v = thumb_operation(a, a->row->generic);
  bool adds = strstr(a->instruction->opcode, "no_acc") == NULL && a->match.length[0];
  uint32_t words = 1 + (field_at(a, 1).width == 32 && field_at(a, 1).unit != field_at(a, 0).unit);
  uint32_t first = adds ? 2 * words : words;
  v.flags |=
      (uint32_t)a->row->parameter | (strchr(a->instruction->opcode, 'x') ? MVE_EXCHANGES : 0);
  v.width = 32 * words;
  for (uint32_t i = 0; adds && i < words; i++)
    mve_take(&v, "zw"[i], value_of(a->g, get(a, words + i)));
  v.x = thumb_lanes(a, first, v.bits);
  if (is_register(a, first + 1))
    v.y = thumb_lanes(a, first + 1, v.bits);
  mve_run(&v);
  for (uint32_t i = 0; i < words; i++)
    put(a, i, lane_of(a->g, v.scalar.bits, i, 32));
}

// If any lane runs, or the carry starts afresh, the other three flags are cleared.
static void with_carry(Act *a) {
  enum { CARRY = 29 };
  Graph *g = a->g;
  Mve v = operation_of_row(a);
  Bitfield flags = {.unit = THUMB_FLOAT_FLAGS, .width = 4};
  Term old = get_field(a, flags), runs = t_bool(g, matched(a, 0, "I"));
  v.z = value_of(g, matched(a, 0, "I") ? t_const(g, 32, (uint64_t)mve_has(&v, MVE_INVERTS) << CARRY)
                                       : t_concat(g, old, t_zero(g, 28)));
  thumb_put_vector(a, 0, mve_run(&v));
  for (uint32_t i = 0; i < MVE_BYTES; i += 4)
    runs = t_or(g, runs, v.enabled[i].bits);
  put_field(a, flags, t_ite(g, runs, t_extract(g, v.scalar.bits, 28, 4), old));
}

static void put_repeated(Act *a, Term element) {
  uint32_t bits = term_width(a->g, element);
  thumb_put_vector(a, 0,
                   value_cast(a->g, value_of(a->g, arm_repeat(a->g, element, 128 / bits)),
                              (Type){.bits = bits, .lanes = 128 / bits}));
}

static void duplicate(Act *a) { put_repeated(a, t_zext(a->g, get(a, 1), matched_number(a, 0))); }

// Above the byte lies the `cmode` of its encoding, which says where it goes.
static Term expanded(Act *a, uint32_t index, uint32_t bits) {
  enum { ONES_BELOW = 12 };
  uint64_t code = (uint64_t)number_at(a, index), byte = code & 255, mode = code >> 8 & 15,
           value = 0;
  if (bits == 64)
    for (uint32_t i = 0; i < 8; i++)
      value |= (byte >> i & 1 ? UINT64_C(0xff) : 0) << 8 * i;
  else if (bits == 32 && mode >= ONES_BELOW)
    value = ((byte + 1) << 8 * (mode - ONES_BELOW + 1)) - 1;
  else
    value = byte << 8 * (mode / 2 % (bits / 8));
  return t_const(a->g, bits, value);
}

static void move_immediate(Act *a) {
  Term value = expanded(a, 1, matched_number(a, 1));
  put_repeated(a, matched(a, 0, "MVN") ? t_not(a->g, value) : value);
}

static void move_float_immediate(Act *a) {
  put_repeated(a, arm_float_immediate(a->g, 32, number_at(a, 1)));
}

static void logic_with_immediate(Act *a) {
  Mve v = operation_of_row(a);
  v.y = value_of(a->g, expanded(a, 2, v.bits));
  run(a, v);
}

#define TYPES "{f,i,s,u}*"
#define EITHER "{_qr_,}" TYPES
#define LANES(pattern, operation, flags) ROW("MVE_V" pattern, lanes, flags), .generic = (operation)
#define ACROSS(pattern, operation, flags)                                                          \
  ROW("MVE_V" pattern, across, flags), .generic = (operation)
enum {
  ROUNDS = MVE_ROUNDS,
  SATURATES = MVE_SATURATES,
  SUBTRACTS = MVE_SUBTRACTS,
  EXCHANGES = MVE_EXCHANGES,
  TO_UNSIGNED = MVE_SATURATES | MVE_TO_UNSIGNED
};

static const Row rows[] = {
    {LANES("ADD" EITHER, "add -xy", 0)},
    {LANES("SUB" EITHER, "sub -xy", 0)},
    {LANES("MUL" EITHER, "mul -xy", 0)},
    {LANES("AND", "and -xy", 0)},
    {LANES("BIC", "bic -xy", 0)},
    {LANES("ORR", "orr -xy", 0)},
    {LANES("ORN", "orn -xy", 0)},
    {LANES("EOR", "eor -xy", 0)},
    {LANES("MIN{NM,}" TYPES, "min -xy", 0)},
    {LANES("MAX{NM,}" TYPES, "max -xy", 0)},
    {LANES("MINAs*", "mina -xy", 0)},
    {LANES("MAXAs*", "maxa -xy", 0)},
    {LANES("MINNMAf*", "minnma -xy", 0)},
    {LANES("MAXNMAf*", "maxnma -xy", 0)},
    {LANES("ABD" TYPES, "abd -xy", 0)},
    {LANES("QADD" EITHER, "qadd -xy", 0)},
    {LANES("QSUB" EITHER, "qsub -xy", 0)},
    {LANES("HADD" EITHER, "hadd -xy", 0)},
    {LANES("RHADD" TYPES, "rhadd -xy", 0)},
    {LANES("HSUB" EITHER, "hsub -xy", 0)},

    {LANES("MULH" TYPES, "mulh -xy", 0)},
    {LANES("RMULH" TYPES, "rmulh -xy", 0)},
    {LANES("QDMULH" EITHER, "qdmulh -xy", 0)},
    {LANES("QRDMULH" EITHER, "qrdmulh -xy", 0)},
    {LANES("MULLB{s,u}*", "mull -xy", 0)},
    {LANES("MULLT{s,u}*", "mull -xy", MVE_TOP)},
    {LANES("MULLBp*", "mull.poly -xy", 0)},
    {LANES("MULLTp*", "mull.poly -xy", MVE_TOP)},
    {LANES("QDMULL" EITHER, "qdmull -xy", 0)},
    {LANES("FMA{_qr_,}f*", "fma -zxy", 0)},
    {LANES("FMSf*", "fma -zxy", SUBTRACTS)},
    {LANES("MLA_qr_*", "mla.n -zxy", 0)},
    {LANES("{MLAS_qr_,FMA_qr_S}*", "mlas.n -zxy", 0)},
    {LANES("QDMLAH_qr*", "qdmlah -zxy", 0)},
    {LANES("QRDMLAH_qr*", "qrdmlah -zxy", 0)},
    {LANES("QDMLASH_qr*", "qdmlash -zxy", 0)},
    {LANES("QRDMLASH_qr*", "qrdmlash -zxy", 0)},
    {LANES("QDMLADHs*", "qdmlad -zxy", 0)},
    {LANES("QDMLADHXs*", "qdmlad -zxy", EXCHANGES)},
    {LANES("QDMLSDHs*", "qdmlad -zxy", SUBTRACTS)},
    {LANES("QDMLSDHXs*", "qdmlad -zxy", SUBTRACTS | EXCHANGES)},
    {LANES("QRDMLADHs*", "qdmlad -zxy", ROUNDS)},
    {LANES("QRDMLADHXs*", "qdmlad -zxy", ROUNDS | EXCHANGES)},
    {LANES("QRDMLSDHs*", "qdmlad -zxy", ROUNDS | SUBTRACTS)},
    {LANES("QRDMLSDHXs*", "qdmlad -zxy", ROUNDS | SUBTRACTS | EXCHANGES)},
    {LANES("CADD" TYPES, "caddq -xya", MVE_NOT_HALVED)},
    {LANES("HCADDs*", "caddq -xya", 0)},
    {LANES("CMULf*", "cmulq -xya", 0)},
    {LANES("CMLAf*", "cmlaq -zxya", 0)},
    {ROW("MVE_VADC{I,}", with_carry, 0), .generic = "adc --xy"},
    {ROW("MVE_VSBC{I,}", with_carry, 0), .generic = "sbc --xy"},

    {LANES("MVN", "mvn -x", 0)},
    {LANES("NEG" TYPES, "neg -x", 0)},
    {LANES("ABS" TYPES, "abs -x", 0)},
    {LANES("QABSs*", "qabs -x", 0)},
    {LANES("QNEGs*", "qneg -x", 0)},
    {LANES("CLZs*", "clz -x", 0)},
    {LANES("CLSs*", "cls -x", 0)},
    {LANES("BRSR*", "brsr -xy", 0)},
    {ROW("MVE_VREV{16,32,64}_*", reverse, 0), .generic = "rev -x"},
    {LANES("MOVL{s,u}*", "movl -x", 0)},
    {LANES("MOVNi*", "movn -zx", 0)},
    {LANES("QMOVN{s,u}*", "qmovn -zx", 0)},
    {LANES("QMOVUNs*", "qmovn -zx", TO_UNSIGNED)},
    {LANES("IDUPu*", "idup --xa", 0)},
    {LANES("DDUPu*", "ddup --xa", 0)},
    {LANES("IWDUPu*", "iwdup --xza", 0)},
    {LANES("DWDUPu*", "dwdup --xza", 0)},
    {ROW("MVE_VDUP{8,16,32}", duplicate, 0)},
    {ROW("MVE_V{MOV,MVN}immi{8,16,32,64}", move_immediate, 0)},
    {ROW("MVE_VMOVimmf32", move_float_immediate, 0)},
    {ROW("MVE_VORRimmi*", logic_with_immediate, 0), .generic = "orr -x"},
    {ROW("MVE_VBICimmi*", logic_with_immediate, 0), .generic = "bic -x"},

    {LANES("SHL_{by_vec,qr,imm}*", "shl.vector -xy", 0)},
    {LANES("RSHL_{by_vec,qr}*", "shl.vector -xy", ROUNDS)},
    {LANES("QSHL{_by_vec,_qr,imm}*", "shl.vector -xy", SATURATES)},
    {LANES("QRSHL_{by_vec,qr}*", "shl.vector -xy", SATURATES | ROUNDS)},
    {LANES("SHR_imm*", "shr.imm -xy", 0)},
    {LANES("RSHR_imm*", "rshr.imm -xy", 0)},
    {LANES("QSHLU_imm*", "qshlu.imm -xy", 0)},
    {LANES("SHLL_imm*", "shll.imm -xy", 0)},
    {ROW("MVE_VSHLL_lw*", shift_by_width, 0), .generic = "shll.imm -x"},
    {LANES("SLIimm*", "sli -xyz", 0)},
    {LANES("SRIimm*", "sri -xyz", 0)},
    {LANES("SHRNi*", "shrn -zxy", 0)},
    {LANES("RSHRNi*", "shrn -zxy", ROUNDS)},
    {LANES("QSHRN*", "shrn -zxy", SATURATES)},
    {LANES("QRSHRN*", "shrn -zxy", SATURATES | ROUNDS)},
    {LANES("QSHRUN*", "shrn -zxy", TO_UNSIGNED)},
    {LANES("QRSHRUN*", "shrn -zxy", TO_UNSIGNED | ROUNDS)},
    {LANES("SHLC", "shlc --xza", 0)},

    {LANES("RINTf*A", "rinta -x", 0)},
    {LANES("RINTf*{N,X}", "rintn -x", 0)},
    {LANES("RINTf*Z", "rintz -x", 0)},
    {LANES("RINTf*P", "rintp -x", 0)},
    {LANES("RINTf*M", "rintm -x", 0)},
    {LANES("CVTf16f32{b,t}h", "cvt.narrow -zx", 0)},
    {LANES("CVTf32f16{b,t}h", "cvt.widen -x", 0)},
    {LANES("CVT*_fix", "cvt.fix -xa", 0)},
    {LANES("CVTf*n", "cvt.fp.int -x", 0)},
    {LANES("CVT{s,u}*z", "cvt.int.fp -x", 0)},
    {LANES("CVT{s,u}*a", "cvta -x", 0)},
    {LANES("CVT{s,u}*n", "cvtn -x", 0)},
    {LANES("CVT{s,u}*p", "cvtp -x", 0)},
    {LANES("CVT{s,u}*m", "cvtm -x", 0)},

    {ACROSS("{ADDV,ADDLV}*acc", "addv", 0)},
    {ACROSS("{ABAV}*", "abav", 0)},
    {ACROSS("MLADAV{a,}*", "mldava", 0)},
    {ACROSS("MLSDAV{a,}*", "mldava", SUBTRACTS)},
    {ACROSS("MLALDAV{a,}*", "mlldava", 0)},
    {ACROSS("MLSLDAV{a,}*", "mlldava", SUBTRACTS)},
    {ACROSS("RMLALDAVH{a,}*", "rmlldavha", 0)},
    {ACROSS("RMLSLDAVH{a,}*", "rmlldavha", SUBTRACTS)},
    {ACROSS("{MINV}*", "minv", 0)},
    {ACROSS("{MAXV}*", "maxv", 0)},
    {ACROSS("{MINAV}*", "minav", 0)},
    {ACROSS("{MAXAV}*", "maxav", 0)},
    {ACROSS("{MINNMV}*", "minnmv", 0)},
    {ACROSS("{MAXNMV}*", "maxnmv", 0)},
    {ACROSS("{MINNMAV}*", "minnmav", 0)},
    {ACROSS("{MAXNMAV}*", "maxnmav", 0)},
};

const RowFamily thumb_vector_rows = {"Armv8-M Architecture Reference Manual, C2.4: vectors", rows,
                                     COUNT_OF(rows)};
