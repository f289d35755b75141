// AMDGPU's image intrinsics. A texel is a free function of the state of all images, the descriptor,
// the address and the channel; halves have a function of their own, and so has each way to sample.
#include "model/ops/amdgpu_resources.h"
#include "model/ops/load_store.h"
#include "model/ops/ops.h"
#include "model/state/events.h"
#include "model/state/lanes.h"

enum { CHANNELS = 4, GROUP = 4 };

const ImageShape image_shapes[8] = {{"1d", 1, 1},     {"2d", 2, 2},         {"3d", 3, 3},
                                    {"cube", 3, 2},   {"1darray", 2, 1},    {"2darray", 3, 2},
                                    {"2dmsaa", 3, 2}, {"2darraymsaa", 4, 2}};

bool image_named(Arena *arena, const char *intrinsic, ImagePlace *place) {
  static const char prefix[] = "llvm.amdgcn.image.";
  const char *start = intrinsic + sizeof prefix - 1, *last = strrchr(intrinsic, '.');
  for (size_t i = 0; starts_with(intrinsic, prefix) && last > start && i < COUNT_OF(image_shapes);
       i++)
    if (!strcmp(last + 1, image_shapes[i].name)) {
      place->operation = arena_strndup(arena, start, (size_t)(last - start));
      place->shape = &image_shapes[i];
      return true;
    }
  return false;
}

bool image_has(const ImagePlace *place, const char *part) {
  for (const char *at = place->operation; *at; at += *at == '.') {
    size_t length = strcspn(at, ".");
    if (length == strlen(part) && !strncmp(at, part, length))
      return true;
    at += length;
  }
  return false;
}

bool image_has_sampler(const ImagePlace *place) {
  return image_has(place, "sample") || image_has(place, "gather4") || image_has(place, "getlod");
}

static bool gathers(const ImagePlace *place) {
  return image_has(place, "gather4") || image_has(place, "msaa");
}

uint32_t image_element_count(const ImagePlace *place) {
  return gathers(place) ? GROUP : (uint32_t)__builtin_popcount(place->mask);
}

// A whole coordinate means the same at either width, so `*name` then need not tell them apart.
static Term key_of(Machine *m, const ImagePlace *place, const char **name) {
  Graph *g = m->g;
  Term key = t_concat(g, place->sampler, place->descriptor);
  *name = arena_printf(m->arena, "%s.%s", *name, place->shape->name);
  EACH (part, place->address) {
    key = t_concat(g, key, t_zext(g, *part, 32));
    if (place->sampler)
      *name = arena_printf(m->arena, "%s%s", *name, term_width(g, *part) == 16 ? "h" : "f");
  }
  key = t_concat(g, t_const(g, 8, 2 * place->failure + place->unnormalized), key);
  key = t_concat(g, t_const(g, 32, place->policy), key);
  note_resource(m, key);
  return key;
}

static Term texel(Machine *m, const ImagePlace *place, const char *kind, uint32_t width,
                  uint32_t channel) {
  Graph *g = m->g;
  const char *name = strcmp(kind, "load") != 0 ? arena_printf(m->arena, "texel-%s", kind) : "texel";
  Term key = t_concat(g, key_of(m, place, &name), t_const(g, 4, channel));
  return term_apply(g, arena_printf(m->arena, "%s.s%u", name, width), false, width,
                    t_concat(g, resources_read(m), key));
}

// One channel of the four samples of a group. Nothing says what happens with a sample that does not
// start a group.
static Term of_group(Machine *m, const ImagePlace *place, uint32_t width, uint32_t channel,
                     uint32_t index) {
  Graph *g = m->g;
  ImagePlace single = *place;
  single.address.items =
      arena_copy(m->arena, place->address.items, place->address.count * sizeof(Term));
  Term *sample = &single.address.items[place->address.count - 1];
  Term aligned = t_is_zero(g, t_zext(g, *sample, 2));
  machine_doubt(m, t_not(g, aligned), "image.msaa.load of a sample that starts no group");
  *sample = t_add_const(g, *sample, index);
  return t_ite(g, aligned, texel(m, &single, "load", width, channel),
               texel(m, place, "unaligned", width, channel * GROUP + index));
}

// The selected channels come lowest first.
Term image_element(Machine *m, const ImagePlace *place, uint32_t width, uint32_t index) {
  uint32_t mask = place->mask;
  if (gathers(place) && __builtin_popcount(mask) != 1) {
    machine_fail(m, "image.%s of other than one channel", place->operation);
    return t_zero(m->g, width);
  }
  for (uint32_t i = 0; i < index && !gathers(place); i++)
    mask &= mask - 1;
  uint32_t channel = (uint32_t)__builtin_ctz(mask);
  if (image_has(place, "msaa"))
    return of_group(m, place, width, channel, index);
  return texel(m, place, place->operation, width,
               gathers(place) ? channel * GROUP + index : channel);
}

// Machine code may load fewer channels than the IR names, and still reports on all.
Term image_status(Machine *m, const ImagePlace *place) {
  return texel(m, place, arena_printf(m->arena, "status-%s", place->operation), 32,
               has_lanes(m) ? 0 : place->mask ?: 1);
}

Term image_effect(Machine *m, const ImagePlace *place, Value data, uint32_t width) {
  Graph *g = m->g;
  const char *tag = arena_printf(m->arena, "image.%s", place->operation);
  Term key = t_concat(g, key_of(m, place, &tag), t_const(g, 4, place->mask));
  Value parts[] = {value_scalar(g, (Element){key, place->poison}), data};
  Term position = resource_store(m, tag, value_join(g, parts, 2));
  return width ? term_apply(g, arena_printf(m->arena, "atomic.result.s%u", width), false, width,
                            position)
               : 0;
}

Term unless_failed(Machine *m, Term status, Term data) {
  Graph *g = m->g;
  if (!has_lanes(m))
    return data;
  const char *features = m->setting->features;
  bool is_loose = features && strstr(features, "-enable-prt-strict-null");
  uint32_t width = term_width(g, data);
  return t_ite(g, t_is_zero(g, status), data,
               is_loose ? machine_undef(m, width) : t_zero(g, width));
}

void note_resource(Machine *m, Term key) {
  Lanes *lanes = m->lanes;
  bool is_known = false, is_timely = false;
  if (has_lanes(m) && m->side == ROLE_BEFORE)
    PUSH(m->arena, lanes->resources, {key, m->resource_state});
  else
    EACH (use, lanes->resources) {
      is_known |= use->key == key;
      is_timely |= use->key == key && use->state == m->resource_state;
    }
  if (is_known && !is_timely)
    machine_doubt(m, t_bool(m->g, true),
                  "an access to a buffer or image that has moved past a store");
}

// The lowest bit makes an atomic return its old value.
uint32_t policy_seen(Machine *m, uint64_t policy, bool is_atomic) {
  const Lanes *lanes = m->lanes;
  uint32_t bits = lanes->generation >= 12   ? 31
                  : lanes->generation >= 10 ? 7
                  : lanes->is_cdna2         ? 19
                                            : 3;
  return (uint32_t)policy & (has_lanes(m) ? bits & ~(uint32_t)is_atomic : UINT32_MAX);
}

static Term take(Step *s, ImagePlace *place, uint32_t index) {
  if (!s->in[index].count) {
    machine_fail(s->m, "%s with these operands", s->instruction->opcode);
    return t_zero(s->g, 32);
  }
  Element whole = value_whole(s->g, s->in[index]);
  place->poison = t_or(s->g, place->poison, whole.poison);
  return whole.bits;
}

// The operands are any data, the channel mask unless it is an atomic, the address, the descriptor,
// any sampler and its flag, the failure control and the cache policy.
static bool read_place(Step *s, ImagePlace *place, uint32_t data) {
  bool samples = image_has_sampler(place), is_atomic = image_has(place, "atomic");
  uint32_t count = s->instruction->uses.count, first = data + !is_atomic, last = samples ? 5 : 3;
  bool is_plain = parameter(s) != 0;
  if (count <= first + last || (is_plain && count != first + last + (uint32_t)parameter(s)) ||
      (s->m->wave && !is_plain) || immediate(s, count - 1) >> 31 & 1) {
    machine_fail(s->m, "%s with these operands", s->instruction->opcode);
    return false;
  }
  place->mask = is_atomic ? 0 : immediate(s, data) & 15;
  for (uint32_t i = first; i < count - last; i++)
    PUSH(s->m->arena, place->address, take(s, place, i));
  place->descriptor = take(s, place, count - last);
  place->sampler = samples ? take(s, place, count - 4) : 0;
  place->unnormalized = samples && immediate(s, count - 3);
  place->failure = (uint32_t)immediate(s, count - 2);
  // Without a sampler, GFX12 has no warning about the level of detail.
  if (s->m->lanes->generation >= 12 && !samples && !image_has(place, "msaa"))
    place->failure &= 1;
  place->policy = policy_seen(s->m, immediate(s, count - 1), is_atomic);
  return !s->m->failure;
}

// Elements past the selected channels are undefined.
static void load(Step *s, const ImagePlace *place) {
  Value out = s->out[0];
  Term status = s->instruction->defs.count == 2 ? image_status(s->m, place) : 0;
  if (status)
    s->out[1].at[0] = (Element){status, place->poison};
  for (uint32_t i = 0; i < out.count; i++) {
    bool is_loaded = place->mask && i < image_element_count(place);
    Term bits = is_loaded ? image_element(s->m, place, out.type.bits, i)
                          : machine_undef(s->m, out.type.bits);
    out.at[i] =
        (Element){status && is_loaded ? unless_failed(s->m, status, bits) : bits, place->poison};
  }
}

static void store(Step *s, const ImagePlace *place) {
  Value data = s->in[0];
  Value channels =
      value_new(s->g, (Type){.bits = data.type.bits, .lanes = image_element_count(place)});
  for (uint32_t i = 0; i < channels.count; i++)
    channels.at[i] =
        i < data.count ? data.at[i] : element_of(s->g, machine_undef(s->m, data.type.bits));
  if (place->mask)
    image_effect(s->m, place, channels, 0);
}

static void access(Step *s) {
  ImagePlace place = {.poison = t_bool(s->g, false)};
  uint32_t results = s->instruction->defs.count;
  if (!image_named(s->m->arena, s->instruction->opcode, &place) || results > 2 ||
      !results != image_has(&place, "store")) {
    machine_fail(s->m, "%s", s->instruction->opcode);
    return;
  }
  uint32_t data = !results + image_has(&place, "atomic") + image_has(&place, "cmpswap");
  if (!read_place(s, &place, data))
    return;
  if (!data) {
    load(s, &place);
  } else if (!results) {
    store(s, &place);
  } else {
    Term old = image_effect(s->m, &place, value_join(s->g, s->in, data), type_size(s->out[0].type));
    s->out[0] = value_cast(s->g, value_of(s->g, old), s->out[0].type);
  }
}

// The descriptor must be a scalar.
#define ACCESS(name, types, meaning, coordinates, data)                                            \
  {                                                                                                \
    WHOLE("llvm.amdgcn.image." name, types, meaning, coordinates),                                 \
        .scalar_operands = 2 << ((coordinates) + (data))                                           \
  }
#define IMAGE(shape, coordinates)                                                                  \
  ACCESS("load." shape, "a*=*", access, coordinates, 0),                                           \
      ACCESS("store." shape, "=a*", access, coordinates, 1)

static const char group[] = "image.msaa.load gives one channel of an aligned group of four samples";

static const Operation operations[] = {
    IMAGE("1d", 1),
    IMAGE("2d", 2),
    IMAGE("3d", 3),
    IMAGE("cube", 3),
    IMAGE("1darray", 2),
    IMAGE("2darray", 3),
    IMAGE("2dmsaa", 3),
    IMAGE("2darraymsaa", 4),
    {WHOLE("llvm.amdgcn.image.msaa.load.2dmsaa", "a*=*", access, 3), .scalar_operands = 2 << 3,
     .assumes = group},
    {WHOLE("llvm.amdgcn.image.msaa.load.2darraymsaa", "a*=*", access, 4), .scalar_operands = 2 << 4,
     .assumes = group},
    {WHOLE("llvm.amdgcn.image.*", "*=*", access, 0)},
};

const Family amdgpu_image_family = {"image", "amdgpu", operations, COUNT_OF(operations)};
