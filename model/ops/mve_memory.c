// MVE's intrinsics that gather, scatter and interleave.
#include "model/ops/load_store.h"
#include "model/ops/mve.h"

#include <string.h>
#include <sys/param.h>

bool mve_stage_moves(uint32_t count, uint32_t stage, uint32_t word) {
  static const uint8_t of_two[] = {0, 1, 1, 0}, of_four[] = {0, 1, 2, 3, 3, 0, 1, 2};
  return (count == 2 ? of_two : of_four)[word / 2] == stage;
}

// Loads an integer of `bits`, or with `stored` stores its low bits.
static Element move(Step *s, Element address, uint32_t bits, const Element *stored) {
  Value pointer = value_cast(s->g, value_scalar(s->g, address), (Type){32, .pointer = true});
  MemoryOperand access = {!stored, stored, .type = scalar_type(bits), .align = MIN(bits / 8, 4)};
  if (!stored)
    return load_value(s->m, pointer, &access).at[0];
  store_value(s->m, pointer, &access, value_cast(s->g, value_scalar(s->g, *stored), access.type));
  return *stored;
}

static Element offset_by(Graph *g, Element base, Element offset, uint64_t shift) {
  Term scaled = t_binary(g, T_SHL, t_zext(g, offset.bits, 32), t_const(g, 32, shift));
  return (Element){t_add(g, t_zext(g, base.bits, 32), scaled), t_or(g, base.poison, offset.poison)};
}

enum { STORES = 1, FROM_VECTOR = 2, WRITES_BACK = 4 };

static bool fits(Step *s, bool condition) {
  if (!condition)
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
  return !s->m->failure;
}

// The operands are the base, the offsets and any data. A scalar base is followed by the size in
// memory, the scale and, for a load, whether it is unsigned.
static void scattered(Step *s) {
  Graph *g = s->g;
  bool stores = parameter(s) & STORES, from_vector = parameter(s) & FROM_VECTOR;
  bool predicated = strstr(s->operation->opcode, "predicated");
  uint32_t count = (from_vector ? 2 + stores : 5) + predicated, flags = 2 + stores;
  if (!fits(s,
            s->instruction->uses.count == count &&
                s->instruction->defs.count == (uint32_t)!stores + !!(parameter(s) & WRITES_BACK)))
    return;
  Value data = stores ? s->in[2] : s->out[0], varying = s->in[!from_vector];
  uint32_t bits = from_vector ? data.type.bits : (uint32_t)immediate(s, flags);
  Element enabled[MVE_BYTES] = {0};
  if (predicated)
    mve_spread(s->m, s->in[count - 1], enabled);
  if (!fits(s, type_size(data.type) == 8 * MVE_BYTES && varying.count == data.count && bits &&
                   bits % 8 == 0 && bits <= data.type.bits && s->in[0].count && s->in[1].count))
    return;
  Term path = s->m->path;
  for (uint32_t i = 0; i < data.count; i++) {
    Element address = from_vector
                          ? offset_by(g, varying.at[i], s->in[1].at[0], 0)
                          : offset_by(g, s->in[0].at[0], varying.at[i], immediate(s, flags + 1));
    Element active = predicated ? enabled[i * data.type.bits / 8] : element_of(g, t_bool(g, true));
    machine_require(s->m, active.poison, "a mask that is poison");
    s->m->path = t_and(g, path, active.bits);
    Element x = move(s, address, bits, stores ? &data.at[i] : NULL);
    s->m->path = path;
    if (!stores) {
      x.bits = extend(g, !from_vector && !immediate(s, flags + 2), x.bits, data.type.bits);
      data.at[i] = element_ite(g, active.bits, x, element_of(g, t_zero(g, data.type.bits)));
    }
    if (parameter(s) & WRITES_BACK) // into the low word of a lane
      s->out[!stores].at[i] =
          (Element){t_concat(g, data.type.bits > 32 ? t_extract(g, varying.at[i].bits, 32, 32) : 0,
                             address.bits),
                    address.poison};
  }
}

// The pointer comes first. A store has the vectors and then its stage.
static void interleaved(Step *s) {
  Graph *g = s->g;
  uint32_t count = (uint32_t)parameter(s), loads = s->instruction->defs.count;
  Type type = loads ? s->out[0].type : s->in[1].type;
  uint32_t size = type.bits / 8, stage = loads ? 0 : (uint32_t)immediate(s, count + 1);
  if (!fits(s, type_size(type) == 8 * MVE_BYTES && size && size <= 4))
    return;
  for (uint32_t i = 0; i < count * type.lanes; i++) {
    Element address = offset_by(g, s->in[0].at[0], element_of(g, t_const(g, 32, i * size)), 0);
    if (loads)
      s->out[i % count].at[i / count] = move(s, address, type.bits, NULL);
    else if (mve_stage_moves(count, stage, i * size / 4))
      move(s, address, type.bits, &s->in[1 + i % count].at[i / count]);
  }
}

#define SCATTERED(name, form)                                                                      \
  {WHOLE("llvm.arm.mve." name, "*=*", scattered, form)}, {                                         \
    WHOLE("llvm.arm.mve." name ".predicated", "*=*", scattered, form)                              \
  }

static const Operation operations[] = {
    SCATTERED("vldr.gather.offset", 0),
    SCATTERED("vldr.gather.base", FROM_VECTOR),
    SCATTERED("vldr.gather.base.wb", FROM_VECTOR | WRITES_BACK),
    SCATTERED("vstr.scatter.offset", STORES),
    SCATTERED("vstr.scatter.base", STORES | FROM_VECTOR),
    SCATTERED("vstr.scatter.base.wb", STORES | FROM_VECTOR | WRITES_BACK),
    {WHOLE("llvm.arm.mve.vld2q", "zz=q", interleaved, 2)},
    {WHOLE("llvm.arm.mve.vld4q", "zzzz=q", interleaved, 4)},
    {WHOLE("llvm.arm.mve.vst2q", "=qzz*", interleaved, 2)},
    {WHOLE("llvm.arm.mve.vst4q", "=qzzzz*", interleaved, 4)},
};

const Family mve_memory_family = {"mve", "arm", operations, COUNT_OF(operations)};
