// Image instructions.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_resources.h"

static const char *operation_of(Act *a) {
  const char *name = issue_of(a)->mnemonic + strlen("image_");
  if (starts_with(name, "get_"))
    return arena_printf(a->g->arena, "get%s", name + strlen("get_"));
  char *operation = arena_strndup(a->g->arena, name, strlen(name) - (strstr(name, "_g16") ? 4 : 0));
  for (char *c = operation; *c; c++)
    *c = *c == '_' ? '.' : *c;
  return operation;
}

// Before GFX10 only the descriptor knows the shape, and the instruction whether it has layers.
static const ImageShape *shape_of(Act *a, const ImagePlace *place) {
  static const char *const names[] = {"1D",       "2D",       "3D",      "CUBE",
                                      "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
  const char *dim = modifier(a, "dim");
  for (size_t i = 0; dim && i < COUNT_OF(names); i++)
    if (!strcmp(dim + strlen("SQ_RSRC_IMG_"), names[i]))
      return &image_shapes[i];
  bool has_layers = modifier(a, "da");
  const ImageShape *found = NULL;
  EACH (block, a->p->source->blocks)
    EACH (instruction, block->instructions) {
      ImagePlace other;
      if (!image_named(a->g->arena, instruction->opcode, &other) ||
          strcmp(other.operation, place->operation) != 0 ||
          has_layers != (strstr(other.shape->name, "array") || !strcmp(other.shape->name, "cube")))
        continue;
      if (found && found != other.shape)
        machine_doubt(a->m, t_bool(a->g, true), "the shape of an image");
      found = found ? found : other.shape;
    }
  machine_assume(a->m, "an image has the shape that its intrinsic names");
  if (!found)
    act_refuse(a, "an image whose shape the IR does not name");
  return found ? found : image_shapes;
}

// The registers of the address, and how many have been used.
typedef struct {
  Act *a;
  LIST(Bitfield) registers;
  uint32_t used;
  Terms parts;
} Unpacking;

static void add_registers(Unpacking *u, const Word *word) {
  for (uint32_t i = 0; word->kind == A_REGISTER && i < units_in(word->field); i++)
    PUSH(u->a->g->arena, u->registers, registers_at(word->field.unit + i, 1));
}

// A group starts a register, and halves within it are packed.
static void unpack(Unpacking *u, uint32_t count, bool halves) {
  for (uint32_t i = 0; i < count; i++) {
    if (u->used == u->registers.count) {
      act_refuse(u->a, "too short an address");
      return;
    }
    Term word = read_register(u->a, u->registers.items[u->used]);
    PUSH(u->a->g->arena, u->parts, halves ? t_extract(u->a->g, word, 16 * (i % 2), 16) : word);
    u->used += !halves || i % 2 || i + 1 == count;
  }
}

static Terms address_of_image(Act *a, const ImagePlace *place) {
  Unpacking u = {.a = a};
  Syntax list =
      word_at(a, 1)->kind == A_LIST ? syntax_of_list(a->g->arena, word_at(a, 1)) : (Syntax){0};
  add_registers(&u, word_at(a, 1));
  EACH (word, list.words)
    add_registers(&u, word);
  bool halves = modifier(a, "a16");
  unpack(&u, image_has(place, "o"), false);
  unpack(&u, image_has(place, "b"), halves);
  unpack(&u, image_has(place, "c"), false);
  for (int direction = 0; direction < 2 && (image_has(place, "d") || image_has(place, "cd"));
       direction++)
    unpack(&u, place->shape->slopes, chip(a)->generation < 10 ? halves : is_named(a, "_g16"));
  bool has_level = image_has(place, "l") || image_has(place, "cl") || image_has(place, "mip");
  unpack(&u, image_has(place, "getresinfo") ? 1 : place->shape->coordinates + has_level, halves);
  return u.parts;
}

// The hardware takes the slopes from the other lanes of the quad.
static void demand_helpers(Act *a, const ImagePlace *place) {
  Graph *g = a->g;
  if (chip(a)->kind != PIXEL_SHADER || !place->sampler || image_has(place, "l") ||
      image_has(place, "lz") || image_has(place, "d") || image_has(place, "cd"))
    return;
  machine_assume(a->m,
                 "helper lanes that run the same instructions give the slopes that the IR means");
  Term is_helper = lanes_bit(a->m, IDLE, with_helpers(a, a->m->lanes->entry));
  if (term_is_ones(g, is_active(a)))
    processor_demand(a->p, t_not(g, t_and(g, is_helper, issue_of(a)->stale)),
                     "an address that helper lanes have not computed");
}

static ImagePlace place_of(Act *a, const char *operation) {
  ImagePlace place = {operation, .poison = t_bool(a->g, false)};
  place.shape = shape_of(a, &place);
  place.mask = (uint32_t)modifier_number(a, "dmask");
  place.address = address_of_image(a, &place);
  place.descriptor = integer_in(a, 2, modifier(a, "r128") ? 128 : 256);
  place.sampler = image_has_sampler(&place) ? integer_in(a, 3, 128) : 0;
  place.unnormalized = modifier(a, "unorm") && place.sampler;
  place.failure = (modifier(a, "tfe") ? 1 : 0) | (modifier(a, "lwe") ? 2 : 0);
  place.policy = policy_seen(a->m, cache_policy(a), image_has(&place, "atomic"));
  demand_helpers(a, &place);
  return place;
}

static void move(Act *a) {
  Graph *g = a->g;
  ImagePlace place = place_of(a, operation_of(a));
  uint32_t count = image_element_count(&place), width = modifier(a, "d16") ? 16 : 32;
  uint32_t stride = channel_stride(a, width);
  bool stores = image_has(&place, "store");
  if (!place.mask)
    act_refuse(a, "no channel");
  if (a->m->failure)
    return;
  Term path = begin_resource(a, stores), channels[4], stored = 0;
  Term data = stores ? portion_stored(a, 0, (Portion){.bytes = count * stride / 8}) : 0;
  for (uint32_t i = 0; i < count; i++)
    if (stores)
      stored = t_concat(g, t_extract(g, data, i * stride, width), stored);
    else
      channels[i] = image_element(a->m, &place, width, i);
  if (stores)
    image_effect(a->m, &place, value_of(g, stored), 0);
  else
    give_with_status(a, in_registers(a, channels, count),
                     place.failure ? image_status(a->m, &place) : 0);
  a->m->path = path;
}

// The intrinsics name some float operations in two ways.
static const char *atomic_operation(Act *a, Update how) {
  const char *spelled = operation_of(a);
  EACH (block, a->p->source->blocks)
    EACH (instruction, block->instructions) {
      ImagePlace other;
      if (image_named(a->g->arena, instruction->opcode, &other) &&
          !strcmp(other.operation, spelled))
        return spelled;
    }
  return arena_printf(a->g->arena, "atomic.%s", how.kind);
}

// The mask counts the registers of the data.
static void update(Act *a) {
  Update how = update_named(a, a->match.text[0]);
  if (a->m->failure)
    return;
  ImagePlace place = place_of(a, atomic_operation(a, how));
  uint32_t count = image_element_count(&place);
  Term data = portion_stored(a, 0, (Portion){.bytes = count ? 4 * count : 4});
  place.mask = 0;
  if (place.failure)
    act_refuse(a, "a status");
  Term path = begin_resource(a, true);
  Term old = image_effect(a->m, &place, value_of(a->g, data),
                          term_width(a->g, data) >> image_has(&place, "cmpswap"));
  if (cache_policy(a) & 1)
    give_with_status(a, old, 0);
  a->m->path = path;
}

static const Row rows[] = {
    {ROW("image_{load,store}{,_mip}", move, 0)},
    {ROW("image_{msaa_load,get_resinfo,get_lod}", move, 0)},
    {ROW("image_{sample,gather4}{,_c}{,_b,_d,_cd,_l,_lz}{,_cl}{,_o}{,_g16}", move, 0)},
    {ROW("image_atomic_*", update, 0)},
};

const RowFamily amdgpu_image = {
    "AMD's RDNA3 and Vega instruction sets: \"Vector Memory Image Instructions\"", rows,
    COUNT_OF(rows)};
