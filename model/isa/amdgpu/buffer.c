// Buffer instructions. Through a descriptor of the compiler's own making they reach global or
// private memory, and through any other a buffer of the IR.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_resources.h"
#include "model/ops/integer.h"

static BufferPlace place_of(Act *a) {
  Graph *g = a->g;
  bool indexed = modifier(a, "idxen"), has_offset = modifier(a, "offen");
  Term zero = t_zero(g, 32);
  Term address = indexed || has_offset ? integer_in(a, 1, indexed && has_offset ? 64 : 32) : 0;
  Term offset = has_offset ? t_extract(g, address, indexed ? 32 : 0, 32) : zero;
  BufferPlace place = {.descriptor = integer_in(a, 2, 128),
                       .index = indexed ? t_zext(g, address, 32) : zero,
                       .offset = t_add_const(g, offset, modifier_number(a, "offset")),
                       .scalar_offset = integer_in(a, 3, 32),
                       .poison = t_bool(g, false),
                       .indexed = indexed,
                       .policy = policy_seen(a->m, cache_policy(a), is_named(a, "atomic"))};
  // The format has many spellings. Its number follows that of the offset.
  if (is_named(a, "tbuffer")) {
    modifier(a, "format");
    place.format = (uint64_t)number_at(a, address ? 5 : 4) + 1;
  }
  return place;
}

// LLVM's descriptor for all of global memory: no stride, no bound, and the default format.
static bool is_global(Act *a, const BufferPlace *place, bool is_long) {
  enum { FORMAT = 0xf000, HSA_BITS = 0x11000000, RAW_FROM_GFX10 = 0x31016000 };
  uint64_t size, flags;
  EACH (use, a->m->lanes->descriptors)
    if (*use == place->descriptor && !is_long)
      return false;
  return !place->indexed && term_as_u64(a->g, t_extract(a->g, place->descriptor, 64, 32), &size) &&
         term_as_u64(a->g, t_extract(a->g, place->descriptor, 96, 32), &flags) &&
         (chip(a)->generation >= 10 ? flags == RAW_FROM_GFX10
                                    : (flags & ~(uint64_t)HSA_BITS) == FORMAT) &&
         (is_long || size == UINT32_MAX);
}

// Returns the address space, or FLAT_SPACE for a buffer of the IR.
static uint32_t space_of(Act *a, const BufferPlace *place, Term *address) {
  enum { ADD_LANE_BIT = 96 + 23 };
  Graph *g = a->g;
  bool is_long = modifier(a, "addr64");
  if (is_scratch(a->p, place->descriptor) && !place->indexed && !is_long) {
    // Before GFX9 private memory has a bound, against which the register is checked.
    Term offset =
        chip(a)->generation < 9 && modifier(a, "offen")
            ? sum_of_parts(a, integer_in(a, 1, 32), t_signed(g, 32, modifier_number(a, "offset")))
            : place->offset;
    *address = t_add(g, stack_unscaled(a->p, place->scalar_offset), offset);
    return PRIVATE_MEMORY;
  }
  if (!is_global(a, place, is_long)) {
    // One that adds the lane is for private memory, and Mesa's shaders load its base from memory.
    bool is_private = term_is_ones(g, t_extract(g, place->descriptor, ADD_LANE_BIT, 1));
    if (is_long || is_private ||
        (chip(a)->kind > GRAPHICS_CALLABLE && !a->m->lanes->descriptors.count))
      act_refuse(a, "a descriptor that is not the IR's");
    if (!chip(a)->scratch && source_accesses(a->p, PRIVATE_MEMORY) && !chip(a)->flat_scratch)
      machine_doubt(a->m, t_bool(g, true), "private memory that the kernel does not ask for");
    return FLAT_SPACE;
  }
  machine_assume(a->m, "a global address fits the 48 bits of a buffer descriptor");
  *address = t_add(g, t_zext(g, place->descriptor, 64),
                   t_add(g, t_zext(g, place->offset, 64), t_zext(g, place->scalar_offset, 64)));
  if (is_long)
    *address = t_add(g, *address, integer_in(a, 1, 64));
  return GLOBAL_SPACE;
}

Term begin_resource(Act *a, bool changes) {
  Term path = a->m->path;
  if (changes)
    demand_no_idle_lane(a);
  a->m->path = t_and(a->g, path, is_active(a));
  return path;
}

void give_with_status(Act *a, Term data, Term status) {
  Graph *g = a->g;
  Bitfield field = register_at(a, 0);
  Term value = t_concat(g, status, data);
  if (term_width(g, value) > field.width) {
    act_refuse(a, "too few registers");
    return;
  }
  field.width = term_width(g, value);
  if (status) {
    Term old = read_register(a, field), arrived = t_is_zero(g, status);
    uint32_t width = term_width(g, data);
    value = t_concat(g, t_ite(g, arrived, t_extract(g, old, width, 32), status),
                     t_ite(g, arrived, data, t_zext(g, old, width)));
  }
  write_register(a, field, value);
}

static void move_bytes(Act *a) {
  Graph *g = a->g;
  BufferPlace place = place_of(a);
  Portion portion = portion_named(a, a->match.text[1]);
  Term address;
  uint32_t space = space_of(a, &place, &address);
  if (space != FLAT_SPACE) {
    move_data(a, 0, portion, space, address);
    return;
  }
  Term path = begin_resource(a, chosen(a, 0));
  if (chosen(a, 0)) {
    buffer_store_bytes(a->m, &place, value_of(g, portion_stored(a, 0, portion)));
  } else {
    bool is_scalar = stands_for_scalar_load(a->m, &place, false);
    Term bytes = (is_scalar ? buffer_scalar_bytes : buffer_bytes)(a->m, &place, portion.bytes);
    if (!portion.is_half && modifier(a, "tfe"))
      give_with_status(a, portion.bytes < 4 ? extend(g, portion.is_signed, bytes, 32) : bytes,
                       buffer_status(a->m, &place));
    else
      portion_loaded(a, 0, portion, bytes);
  }
  a->m->path = path;
}

uint32_t channel_stride(Act *a, uint32_t width) {
  return chip(a)->generation == 8 && chip(a)->model != 0x810 ? 32 : width;
}

Term in_registers(Act *a, const Term *channels, uint32_t count) {
  Term bits = 0;
  for (uint32_t i = 0; i < count; i++)
    bits = t_concat(
        a->g,
        extend_arbitrarily(a->m, channels[i], channel_stride(a, term_width(a->g, channels[i]))),
        bits);
  return extend_arbitrarily(a->m, bits, (term_width(a->g, bits) + 31) / 32 * 32);
}

static void move_channels(Act *a) {
  Graph *g = a->g;
  BufferPlace place = place_of(a);
  uint32_t count = chosen(a, 3) + 1, width = is_named(a, "d16") ? 16 : 32,
           stride = channel_stride(a, width);
  bool stores = chosen(a, 1);
  Term path = begin_resource(a, stores), loaded[4];
  Term data = stores ? portion_stored(a, 0, (Portion){.bytes = count * stride / 8}) : 0;
  Value stored[4];
  for (uint32_t i = 0; i < count; i++)
    if (stores)
      stored[i] = value_of(g, t_extract(g, data, i * stride, width));
    else
      loaded[i] = buffer_channel(a->m, &place, width, i);
  if (stores)
    buffer_store_channels(a->m, &place, stored, count);
  else
    give_with_status(a, in_registers(a, loaded, count),
                     modifier(a, "tfe") ? buffer_status(a->m, &place) : 0);
  a->m->path = path;
}

Update update_named(Act *a, const char *name) {
  static const struct {
    const char *names, *kind;
  } kinds[] = {{" swap swap_b wrxchg_b storexchg_b ", "swap"},
               {" cmpswap cmpswap_b cmpst_b cmpstore_b ", "cmpswap"},
               {" add add_u ", "add"},
               {" sub sub_u ", "sub"},
               {" smin min_i ", "smin"},
               {" umin min_u ", "umin"},
               {" smax max_i ", "smax"},
               {" umax max_u ", "umax"},
               {" and and_b ", "and"},
               {" or or_b ", "or"},
               {" xor xor_b ", "xor"},
               {" inc inc_u ", "inc"},
               {" dec dec_u ", "dec"},
               {" add_f pk_add_f pk_add_bf add_flt ", "fadd"},
               {" fmin min_f min_num_f min_flt min_num_flt ", "fmin"},
               {" fmax max_f max_num_f max_flt max_num_flt ", "fmax"},
               {" cond_sub_u ", "cond.sub.u32"}};
  size_t length = strstr(name, "_x2") ? strlen(name) - 3 : strcspn(name, "0123456789");
  const char *stem = arena_printf(a->g->arena, " %.*s ", (int)length, name);
  Update update = {.type = {.bits = strstr(name, "64") || strstr(name, "_x2") ? 64 : 32}};
  if (starts_with(name, "pk_"))
    update.type = (Type){.bits = 16, .lanes = 2, .brain = strstr(name, "bf16")};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strstr(kinds[i].names, stem))
      update.kind = kinds[i].kind;
  if (!update.kind)
    machine_fail(a->m, "%s", a->instruction->opcode);
  return update;
}

static void update(Act *a) {
  BufferPlace place = place_of(a);
  Update how = update_named(a, a->match.text[0]);
  Term address;
  uint32_t space = space_of(a, &place, &address);
  if (a->m->failure)
    return;
  if (space != FLAT_SPACE) {
    Term old = update_memory(a, how, address, read_register(a, register_at(a, 0)));
    if (cache_policy(a) & 1)
      give_with_status(a, old, 0);
    return;
  }
  // One lane may then act for all.
  if (a->m->lanes->counts_lanes)
    machine_doubt(a->m, t_bool(a->g, true), "an atomic that the lanes may have combined");
  Term path = begin_resource(a, true);
  Term old = buffer_update(a->m, &place, how.kind, how.type,
                           value_of(a->g, read_register(a, register_at(a, 0))));
  if (cache_policy(a) & 1)
    give_with_status(a, old, 0);
  a->m->path = path;
}

// An offset that would wrap around in the IR is out of range here.
static void load_scalar(Act *a) {
  Graph *g = a->g;
  Portion portion = portion_named(a, a->match.text[0]);
  Term offset = scalar_offset(a), wraps = t_bool(g, false);
  if (word_at(a, 2)->kind == A_REGISTER)
    wraps = overflows(g, T_ADD, false, integer_in(a, 2, 32),
                      t_signed(g, 32, modifier_number(a, "offset")), 0);
  machine_doubt(a->m, wraps, "an offset whose sum wraps around");
  BufferPlace place = {integer_in(a, 1, 128), .offset = t_zext(g, offset, 32),
                       .scalar_offset = t_zero(g, 32)};
  portion_loaded(a, 0, portion,
                 t_ite(g, wraps, t_zero(g, 8 * portion.bytes),
                       buffer_scalar_bytes(a->m, &place, portion.bytes)));
}

static const Row rows[] = {
    {ROW("{,t}buffer_{load,store}_{format,format_d16,d16_format}_{x,xy,xyz,xyzw}", move_channels,
         0)},
    {ROW("buffer_{load,store}_*", move_bytes, 0)},
    {ROW("buffer_atomic_*", update, 0)},
    {ROW("s_buffer_load_*", load_scalar, 0)},
};

const RowFamily amdgpu_buffer = {
    "AMD's RDNA3 and Sea Islands instruction sets: \"Vector Memory Buffer Instructions\"", rows,
    COUNT_OF(rows)};
