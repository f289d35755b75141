// The legalizer's form of an image intrinsic, whose operands and results lie in words as the
// instruction has them. They are taken apart again and given to the intrinsic's own meaning. From
// AMD's instruction set manuals, "Image Opcodes with No Sampler" and "with Sampler".
#include "model/ops/amdgpu_mir.h"
#include "model/ops/amdgpu_resources.h"

// The last operand says which parts of the address are halves.
enum { HALF_COORDINATES = 1, HALF_SLOPES = 2 };
enum { HALF_DATA = 1, NO_RESULT = 2 };

typedef struct {
  Step *s;
  Value words; // all of the address
  uint32_t at; // in bits
  Value *next;
} Cursor;

// Some parts of one width, which start at a word.
static void take(Cursor *a, uint32_t count, bool are_halves) {
  Graph *g = a->s->g;
  uint32_t width = are_halves ? 16 : 32;
  for (uint32_t i = 0; i < count && !a->s->m->failure; i++, a->at += width)
    if (a->at + width > value_width(g, a->words))
      machine_malformed(a->s->m, "its address is too short");
    else
      *a->next++ = value_scalar(g, value_slice(g, a->words, a->at, width));
  a->at = (a->at + 31) / 32 * 32;
}

static void unpack_address(Step *s, const ImagePlace *place, Value *parts, uint32_t count) {
  Graph *g = s->g;
  uint64_t halves = immediate(s, s->instruction->uses.count - 1);
  Value *words = NEW(g->arena, Value, count);
  for (uint32_t i = 0; i < count; i++) {
    Value padded[2] = {parts[i]};
    if (parts[i].count && value_width(g, parts[i]) == 16)
      padded[1] = value_of(g, machine_choice(s->m, 16));
    words[i] = value_join(g, padded, 2);
  }
  Cursor a = {s, value_join(g, words, count), 0, parts};
  bool has_slopes = image_has(place, "d") || image_has(place, "cd");
  uint32_t extras = image_has(place, "o") + image_has(place, "b") + image_has(place, "c");
  if (extras + (has_slopes ? 2 * place->shape->slopes : 0) > count) {
    machine_malformed(s->m, "wrong number of operands");
    return;
  }
  take(&a, image_has(place, "o"), false);
  take(&a, image_has(place, "b"), halves & HALF_COORDINATES);
  take(&a, image_has(place, "c"), false);
  for (int direction = 0; has_slopes && direction < 2; direction++)
    take(&a, place->shape->slopes, halves & HALF_SLOPES);
  take(&a, count - (uint32_t)(a.next - parts), halves & HALF_COORDINATES);
}

static uint32_t stride_of(const Step *s) {
  return parameter(s) & HALF_DATA && !chip_unpacks_halves(s->m) ? 16 : 32;
}

static Value unpacked_data(Step *s, Value data) {
  uint32_t stride = stride_of(s), count = (value_width(s->g, data) + stride - 1) / stride;
  if (!(parameter(s) & HALF_DATA))
    return data;
  Value halves = value_new(s->g, (Type){.bits = 16, .lanes = count});
  for (uint32_t i = 0; i < count; i++)
    halves.at[i] = value_slice(s->g, data, i * stride, 16);
  return halves;
}

// A status follows the data in a word of its own.
static void pack_results(Step *s, const Value *results, uint32_t count) {
  Graph *g = s->g;
  LIST(Value) parts = {0};
  uint32_t size = type_size(s->out[0].type), room = size - 32 * (count - 1), used = 0;
  for (uint32_t i = 0; i < results->count; i++, used += stride_of(s)) {
    PUSH(g->arena, parts, value_scalar(g, results->at[i]));
    if (results->type.bits < stride_of(s) && used + 16 < room)
      PUSH(g->arena, parts, value_of(g, machine_choice(s->m, 16)));
  }
  used = value_width(g, value_join(g, parts.items, parts.count));
  if (size < 32 * (count - 1) || used > room || room - used >= 32) {
    machine_malformed(s->m, "its result does not fit its channels");
    return;
  }
  if (used < room)
    PUSH(g->arena, parts, value_of(g, machine_choice(s->m, room - used)));
  if (count > 1)
    PUSH(g->arena, parts, results[1]);
  s->out[0] = value_cast(g, value_join(g, parts.items, parts.count), s->out[0].type);
}

static void access(Step *s) {
  Machine *m = s->m;
  Operands uses = s->instruction->uses;
  ImagePlace place = {0};
  const char *name = uses.count && uses.items->kind == OPERAND_OTHER ? uses.items->text : "";
  const Operation *intrinsic = operation_find(name, m->setting->target);
  bool is_known = intrinsic && image_named(m->arena, name, &place);
  bool is_atomic = is_known && image_has(&place, "atomic"),
       stores = is_known && image_has(&place, "store");
  uint32_t data = is_known ? stores + is_atomic + image_has(&place, "cmpswap") : 0;
  uint32_t first = data + !is_atomic, last = is_known && image_has_sampler(&place) ? 5 : 3;
  if (!is_known || uses.count <= 2 + first + last || (data && !s->in[1].count) ||
      s->instruction->defs.count != (!stores && !(parameter(s) & NO_RESULT))) {
    machine_fail(m, "%s with these operands", s->operation->opcode);
    return;
  }
  Instruction plain = *s->instruction;
  plain.opcode = name;
  plain.uses = (Operands){uses.items + 1, uses.count - 2, uses.count - 2};
  Value *in = arena_copy(m->arena, s->in + 1, plain.uses.count * sizeof *in), out[2] = {0};
  for (uint32_t i = first; i < plain.uses.count - last; i++)
    if (plain.uses.items[i].kind == OPERAND_IMMEDIATE)
      machine_fail(m, "%s with a coordinate that is folded", name);
  unpack_address(s, &place, in + first, plain.uses.count - last - first);
  uint32_t size = data ? value_width(s->g, in[0]) / data : 0;
  if (data == 2)
    in[1] = value_cut(s->g, in[0], size, size);
  if (data)
    in[0] = data == 2 ? value_cut(s->g, in[0], 0, size) : unpacked_data(s, in[0]);
  place.mask = is_atomic ? 0 : immediate(s, 1 + data) & 15;
  plain.defs.count = stores ? 0 : 1 + (!is_atomic && immediate(s, uses.count - 3) & 3);
  plain.defs.items = (Operand[]){{OPERAND_PHYSICAL}, {OPERAND_PHYSICAL}};
  out[0].type = is_atomic ? scalar_type(size)
                          : (Type){parameter(s) & HALF_DATA ? 16 : 32, image_element_count(&place)};
  out[1].type = scalar_type(32);
  if (!m->failure)
    operation_apply(m, intrinsic, &plain, in, out);
  if (!m->failure && s->instruction->defs.count && is_atomic)
    s->out[0] = value_cast(s->g, out[0], s->out[0].type);
  else if (!m->failure && s->instruction->defs.count)
    pack_results(s, out, plain.defs.count);
}

static const Operation operations[] = {
    {WHOLE("G_AMDGPU_INTRIN_IMAGE_LOAD", "z=*", access, 0)},
    {WHOLE("G_AMDGPU_INTRIN_IMAGE_LOAD_D16", "z=*", access, HALF_DATA)},
    {WHOLE("G_AMDGPU_INTRIN_IMAGE_LOAD_NORET", "=*", access, NO_RESULT)},
    {WHOLE("G_AMDGPU_INTRIN_IMAGE_STORE", "=*", access, 0)},
    {WHOLE("G_AMDGPU_INTRIN_IMAGE_STORE_D16", "=*", access, HALF_DATA)},
};

const Family amdgpu_image_lowered_family = {"image", "amdgpu", operations, COUNT_OF(operations)};
