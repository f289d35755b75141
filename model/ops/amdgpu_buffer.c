// AMDGPU buffer loads, stores and atomics: the intrinsics, and what the legalizer makes of them. A
// byte is a free function of the state of all buffers, the descriptor, the index, the vector offset
// plus the immediate, and the scalar offset, which the bounds check treats apart. A scalar load
// reads constant data at a single offset.
#include "model/ops/amdgpu_resources.h"
#include "model/ops/load_store.h"
#include "model/ops/ops.h"
#include "model/state/events.h"
#include "model/state/lanes.h"

#include <string.h>

// The parameter of a row. Operands come in the order: data, descriptor, index, offset, scalar
// offset, immediate offset, format, cache policy, index enable.
enum {
  INDEXED = 2,
  LOWERED = 4, // it has an immediate offset and an index enable
  SCALAR = 8,  // it has one offset only
  TYPED = 16,  // it has a format operand
  HALVES = 32,
  BYTE = 64,
  SHORT = 128,
  DATA = 256, // times the number of data operands
  MACHINE = LOWERED | INDEXED,
};

enum { POLICY_SWIZZLES = 8 | 64 };
#define POLICY_VOLATILE (UINT64_C(1) << 31)

static uint32_t operands_wanted(int form) {
  uint32_t optional =
      !!(form & INDEXED) + !(form & SCALAR) + 2 * !!(form & LOWERED) + !!(form & TYPED);
  return (uint32_t)form / DATA + 3 + optional;
}

static Term take_register(Step *s, uint32_t index, uint32_t width, Term *poison) {
  if (!s->in[index].count || value_width(s->g, s->in[index]) != width) {
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
    return t_zero(s->g, width);
  }
  Element whole = value_whole(s->g, s->in[index]);
  *poison = t_or(s->g, *poison, whole.poison);
  return whole.bits;
}

static bool read_place(Step *s, BufferPlace *place) {
  Graph *g = s->g;
  int form = parameter(s);
  if (s->instruction->uses.count != operands_wanted(form)) {
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
    return false;
  }
  uint32_t next = (uint32_t)form / DATA;
  Term zero = t_zero(g, 32), index_poison = t_bool(g, false);
  *place = (BufferPlace){.poison = t_bool(g, false), .indexed = form & INDEXED};
  place->descriptor = take_register(s, next++, 128, &place->poison);
  if (has_lanes(s->m))
    PUSH(g->arena, s->m->lanes->descriptors, place->descriptor);
  Term index = form & INDEXED ? take_register(s, next++, 32, &index_poison) : zero;
  place->offset = take_register(s, next++, 32, &place->poison);
  place->scalar_offset = form & SCALAR ? zero : take_register(s, next++, 32, &place->poison);
  if (form & LOWERED)
    place->offset = t_add_const(g, place->offset, (int64_t)immediate(s, next++));
  place->format = form & TYPED ? immediate(s, next++) + 1 : 0;
  place->policy = (uint32_t)immediate(s, next++);
  if (has_lanes(s->m) && place->policy & POLICY_VOLATILE)
    machine_fail(s->m, "a volatile buffer access in machine code");
  place->policy = policy_seen(s->m, place->policy, strstr(s->operation->opcode, "atomic"));
  if (form & LOWERED)
    place->indexed = immediate(s, next);
  place->index = place->indexed ? index : zero;
  if (place->indexed)
    place->poison = t_or(g, place->poison, index_poison);
  return !s->m->failure;
}

// From the top: the policy, format and index enable, then the descriptor, index and both offsets.
static Term key_of(Graph *g, const BufferPlace *place, uint32_t byte) {
  Term parts[] = {t_const(g, 32, place->policy),
                  t_const(g, 12, place->format),
                  t_const(g, 4, place->indexed),
                  place->descriptor,
                  place->index,
                  place->scalar_offset,
                  t_add_const(g, place->offset, byte)};
  Term key = 0;
  for (size_t i = COUNT_OF(parts); i--;)
    key = t_concat(g, parts[i], key);
  return key;
}

static void load(Step *s);

static bool has_loads(const Machine *m, const Function *function, bool scalar) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      const Operation *operation = operation_find(instruction->opcode, m->setting->target);
      if (operation && operation->whole == load && !!(operation->parameter & SCALAR) == scalar)
        return true;
    }
  return false;
}

// Bank selection turns a scalar load with a divergent offset into invariant vector loads.
bool stands_for_scalar_load(Machine *m, const BufferPlace *place, bool is_invariant) {
  const Function *before = m->reference ? m->reference->function : m->function;
  if (place->indexed || place->policy & POLICY_SWIZZLES || !has_loads(m, before, true) ||
      (!is_invariant && has_loads(m, before, false)))
    return false;
  machine_assume(m, "a vector buffer load that stands for a scalar one reads at the sum of its "
                    "three offsets");
  return true;
}

Term buffer_scalar_bytes(Machine *m, const BufferPlace *place, uint32_t size) {
  Graph *g = m->g;
  Term start = t_add(g, place->offset, place->scalar_offset), bits = 0;
  if (size >= 4)
    machine_doubt(m, t_not(g, t_is_zero(g, t_zext(g, start, 2))),
                  "a scalar load that is not aligned");
  for (uint32_t i = 0; i < size; i++) {
    Term key = t_concat(g, place->descriptor, t_add_const(g, start, i));
    bits = t_concat(g, term_apply(g, "scalar-buffer", false, 8, key), bits);
  }
  return bits;
}

static Term contents(Machine *m, const char *function, uint32_t width, Term key) {
  note_resource(m, key);
  return term_apply(m->g, function, false, width, t_concat(m->g, resources_read(m), key));
}

// The bound is checked for each word as a whole, so a narrower load may see what a word does not.
Term buffer_bytes(Machine *m, const BufferPlace *place, uint32_t size) {
  const char *function = size == 1 ? "buffer.s8" : size == 2 ? "buffer.s16" : "buffer";
  Term bits = 0;
  for (uint32_t i = 0; i < size; i++)
    bits = t_concat(m->g, contents(m, function, 8, key_of(m->g, place, i)), bits);
  return bits;
}

Term buffer_channel(Machine *m, const BufferPlace *place, uint32_t width, uint32_t index) {
  Term key = t_concat(m->g, key_of(m->g, place, 0), t_const(m->g, 4, index));
  return contents(m, width == 16 ? "buffer-channel.s16" : "buffer-channel.s32", width, key);
}

Term buffer_status(Machine *m, const BufferPlace *place) {
  return contents(m, "buffer-status", 32, key_of(m->g, place, 0));
}

static Term effect(Machine *m, const char *tag, const BufferPlace *place, Value data) {
  Value parts[] = {value_scalar(m->g, (Element){key_of(m->g, place, 0), place->poison}), data};
  note_resource(m, parts[0].at[0].bits);
  return resource_store(m, tag, value_join(m->g, parts, 2));
}

// Machine code may split a store into words, or join words.
void buffer_store_bytes(Machine *m, const BufferPlace *place, Value bytes) {
  uint32_t size = value_width(m->g, bytes) / 8, step = has_lanes(m) && size > 4 ? 4 : size;
  for (uint32_t done = 0; done < size; done += step) {
    BufferPlace part = *place;
    step = step < size - done ? step : size - done;
    part.offset = t_add_const(m->g, place->offset, done);
    effect(m, arena_printf(m->arena, "buffer store of %u bytes", step), &part,
           value_cut(m->g, bytes, 8 * done, 8 * step));
  }
}

void buffer_store_channels(Machine *m, const BufferPlace *place, const Value *channels,
                           uint32_t count) {
  effect(m,
         arena_printf(m->arena, "buffer store of %u channels of %u bits", count,
                      value_width(m->g, channels[0])),
         place, value_join(m->g, channels, count));
}

Term buffer_update(Machine *m, const BufferPlace *place, const char *kind, Type type, Value data) {
  const char *tag =
      arena_printf(m->arena, "buffer atomic %s.%c%u", kind, type.brain ? 'b' : 's', type.bits);
  Term position = effect(m, tag, place, data);
  const char *function = arena_printf(m->arena, "atomic.result.s%u", type_size(type));
  return term_apply(m->g, function, false, type_size(type), position);
}

// A second result is the status of the load.
static void give_loaded(Step *s, const BufferPlace *place, Term bits) {
  if (s->instruction->defs.count == 2 && type_size(s->out[1].type) == 32) {
    s->out[1].at[0] = (Element){buffer_status(s->m, place), place->poison};
    bits = unless_failed(s->m, s->out[1].at[0].bits, bits);
  }
  s->out[0] = value_cast(s->g, value_scalar(s->g, (Element){bits, place->poison}), s->out[0].type);
}

static uint32_t byte_count(Step *s, Type type) {
  if (type_size(type) % 8)
    machine_fail(s->m, "%s of %s", s->operation->opcode, type_name(s->m->arena, type));
  return parameter(s) & BYTE ? 1 : parameter(s) & SHORT ? 2 : type_size(type) / 8;
}

static void load(Step *s) {
  Graph *g = s->g;
  BufferPlace place;
  Type type = s->out[0].type;
  uint32_t size = byte_count(s, type);
  if (!read_place(s, &place))
    return;
  if (place.policy & POLICY_VOLATILE)
    effect(s->m, "volatile buffer load", &place, value_of(g, t_const(g, 32, size)));
  bool invariant = s->instruction->memory.count && s->instruction->memory.items[0].invariant;
  bool scalar = parameter(s) & SCALAR || stands_for_scalar_load(s->m, &place, invariant);
  Term bits = (scalar ? buffer_scalar_bytes : buffer_bytes)(s->m, &place, size);
  give_loaded(s, &place, extend(g, is_signed(s), bits, type_size(type)));
}

// How the channels of a formatted access lie in its register. Some chips give each half a word.
typedef struct {
  uint32_t count, width, stride;
} Channels;

static Channels channels_of(Step *s, Type type) {
  uint32_t width = parameter(s) & LOWERED ? (parameter(s) & HALVES ? 16 : 32) : type.bits;
  Channels channels = {type_size(type) / width, width, width};
  if (width == 16 && s->instruction->memory.count == 1) {
    channels.count = type_size(s->instruction->memory.items[0].type) / 16;
    channels.stride = type.bits == 32 && type_elements(type) == channels.count ? 32 : 16;
  }
  if ((width != 16 && width != 32) || !channels.count || channels.count > 4 ||
      channels.count * channels.stride > type_size(type))
    machine_fail(s->m, "%s of %s", s->operation->opcode, type_name(s->m->arena, type));
  return channels;
}

static void load_formatted(Step *s) {
  Graph *g = s->g;
  BufferPlace place;
  Type type = s->out[0].type;
  Channels channels = channels_of(s, type);
  if (!read_place(s, &place))
    return;
  if (place.policy & POLICY_VOLATILE)
    effect(s->m, "volatile formatted buffer load", &place,
           value_of(g, t_const(g, 4, channels.count)));
  Term bits = 0;
  for (uint32_t i = 0; i < channels.count; i++) {
    Term channel = buffer_channel(s->m, &place, channels.width, i);
    bits = t_concat(g, extend_arbitrarily(s->m, channel, channels.stride), bits);
  }
  give_loaded(s, &place, extend_arbitrarily(s->m, bits, type_size(type)));
}

// The one result has the data, in whole words, and then the status.
static void with_status(Step *s, WholeMeaning *meaning) {
  uint32_t words = type_size(s->out[0].type) / 32;
  if (words < 2 || type_size(s->out[0].type) % 32) {
    machine_malformed(s->m, "its types do not fit");
    return;
  }
  Instruction apart = *s->instruction;
  apart.defs.count = 2;
  Value out[] = {value_new(s->g, (Type){.bits = 32, .lanes = words - 1}),
                 value_new(s->g, scalar_type(32))};
  Step inner = *s;
  inner.instruction = &apart;
  inner.out = out;
  meaning(&inner);
  if (!s->m->failure)
    s->out[0] = value_cast(s->g, value_join(s->g, out, 2), s->out[0].type);
}

static void load_with_status(Step *s) { with_status(s, load); }
static void load_formatted_with_status(Step *s) { with_status(s, load_formatted); }

static void store(Step *s) {
  BufferPlace place;
  uint32_t size = byte_count(s, s->in[0].type);
  if (read_place(s, &place))
    buffer_store_bytes(s->m, &place, value_cut(s->g, s->in[0], 0, 8 * size));
}

static void store_formatted(Step *s) {
  BufferPlace place;
  Channels channels = channels_of(s, s->in[0].type);
  if (!read_place(s, &place))
    return;
  Value data[4];
  for (uint32_t i = 0; i < channels.count; i++)
    data[i] = value_cut(s->g, s->in[0], i * channels.stride, channels.width);
  buffer_store_channels(s->m, &place, data, channels.count);
}

// The kind of update is the end of the opcode, in either spelling.
static void atomic(Step *s) {
  BufferPlace place;
  if (!read_place(s, &place))
    return;
  const char *opcode = s->operation->opcode, *marker = parameter(s) & LOWERED ? "ATOMIC" : "atomic";
  char *kind = arena_strdup(s->m->arena, strstr(opcode, marker) + strlen(marker) + 1);
  for (char *letter = kind; *letter; letter++)
    *letter = *letter == '_' ? '.' : (char)(*letter | ('a' - 'A'));
  Type type = s->out[0].type;
  Term old = buffer_update(s->m, &place, kind, type,
                           value_join(s->g, s->in, (uint32_t)parameter(s) / DATA));
  s->out[0] = value_cast(s->g, value_of(s->g, old), type);
}

// A descriptor from its base, stride, size and flags.
static void make_descriptor(Step *s) {
  Graph *g = s->g;
  Value parts[] = {value_cut(g, s->in[0], 0, 48), s->in[1], value_cut(g, s->in[2], 0, 32),
                   s->in[3]};
  if (value_width(g, s->in[0]) != 64 || s->out[0].type.bits != 128)
    machine_fail(s->m, "%s of these pointers", s->operation->opcode);
  else
    s->out[0].at[0] = value_whole(g, value_join(g, parts, COUNT_OF(parts)));
}

static const char no_alias[] = "a buffer store changes nothing that is read through a pointer";

// The descriptor and the last offset must be scalars.
#define ROW(name, types, meaning, form)                                                            \
  {                                                                                                \
    WHOLE(name, types, meaning, form),                                                             \
        .scalar_operands = (1 | ((form)&SCALAR    ? 2                                              \
                                 : (form)&INDEXED ? 8                                              \
                                                  : 4))                                            \
                           << (form) / DATA,                                                       \
        .assumes = (form) / DATA ? no_alias : NULL                                                 \
  }
#define INTRINSICS(name, types, meaning, form)                                                     \
  ROW("llvm.amdgcn.raw." name, types, meaning, form),                                              \
      ROW("llvm.amdgcn.raw.ptr." name, types, meaning, form),                                      \
      ROW("llvm.amdgcn.struct." name, types, meaning, (form) | INDEXED),                           \
      ROW("llvm.amdgcn.struct.ptr." name, types, meaning, (form) | INDEXED)
#define LOAD(name, meaning, form) ROW("G_AMDGPU_" name, "z=*", meaning, form)
#define STORE(name, meaning, form) ROW("G_AMDGPU_" name, "=z*", meaning, (form) | MACHINE | DATA)
#define ATOMIC(upper, lower, data)                                                                 \
  ROW("G_AMDGPU_BUFFER_ATOMIC_" upper, "z=z*", atomic, MACHINE | (data)*DATA),                     \
      INTRINSICS("buffer.atomic." lower, "z=z*", atomic, (data)*DATA)

static const Operation operations[] = {
    INTRINSICS("buffer.load", "z*=*", load, 0),
    INTRINSICS("buffer.load.format", "z*=*", load_formatted, 0),
    INTRINSICS("tbuffer.load", "z=*", load_formatted, TYPED),
    INTRINSICS("buffer.store", "=z*", store, DATA),
    INTRINSICS("buffer.store.format", "=z*", store_formatted, DATA),
    INTRINSICS("tbuffer.store", "=z*", store_formatted, DATA | TYPED),
    {WHOLE("llvm.amdgcn.make.buffer.rsrc", "p=qxxx", make_descriptor, 0)},
    ROW("llvm.amdgcn.s.buffer.load", "z=*", load, SCALAR),
    LOAD("S_BUFFER_LOAD", load, SCALAR),
    LOAD("S_BUFFER_LOAD_UBYTE", load, SCALAR | BYTE),
    LOAD("S_BUFFER_LOAD_SBYTE", load, SCALAR | BYTE | SIGNED),
    LOAD("S_BUFFER_LOAD_USHORT", load, SCALAR | SHORT),
    LOAD("S_BUFFER_LOAD_SSHORT", load, SCALAR | SHORT | SIGNED),
    LOAD("BUFFER_LOAD", load, MACHINE),
    LOAD("BUFFER_LOAD_TFE", load_with_status, MACHINE),
    LOAD("BUFFER_LOAD_UBYTE_TFE", load_with_status, MACHINE | BYTE),
    LOAD("BUFFER_LOAD_SBYTE_TFE", load_with_status, MACHINE | BYTE | SIGNED),
    LOAD("BUFFER_LOAD_USHORT_TFE", load_with_status, MACHINE | SHORT),
    LOAD("BUFFER_LOAD_SSHORT_TFE", load_with_status, MACHINE | SHORT | SIGNED),
    LOAD("BUFFER_LOAD_FORMAT_TFE", load_formatted_with_status, MACHINE),
    LOAD("BUFFER_LOAD_UBYTE", load, MACHINE | BYTE),
    LOAD("BUFFER_LOAD_SBYTE", load, MACHINE | BYTE | SIGNED),
    LOAD("BUFFER_LOAD_USHORT", load, MACHINE | SHORT),
    LOAD("BUFFER_LOAD_SSHORT", load, MACHINE | SHORT | SIGNED),
    LOAD("BUFFER_LOAD_FORMAT", load_formatted, MACHINE),
    LOAD("BUFFER_LOAD_FORMAT_D16", load_formatted, MACHINE | HALVES),
    LOAD("TBUFFER_LOAD_FORMAT", load_formatted, MACHINE | TYPED),
    LOAD("TBUFFER_LOAD_FORMAT_D16", load_formatted, MACHINE | TYPED | HALVES),
    STORE("BUFFER_STORE", store, 0),
    STORE("BUFFER_STORE_BYTE", store, BYTE),
    STORE("BUFFER_STORE_SHORT", store, SHORT),
    STORE("BUFFER_STORE_FORMAT", store_formatted, 0),
    STORE("BUFFER_STORE_FORMAT_D16", store_formatted, HALVES),
    STORE("TBUFFER_STORE_FORMAT", store_formatted, TYPED),
    STORE("TBUFFER_STORE_FORMAT_D16", store_formatted, TYPED | HALVES),
    ATOMIC("SWAP", "swap", 1),
    ATOMIC("ADD", "add", 1),
    ATOMIC("SUB", "sub", 1),
    ATOMIC("SMIN", "smin", 1),
    ATOMIC("UMIN", "umin", 1),
    ATOMIC("SMAX", "smax", 1),
    ATOMIC("UMAX", "umax", 1),
    ATOMIC("AND", "and", 1),
    ATOMIC("OR", "or", 1),
    ATOMIC("XOR", "xor", 1),
    ATOMIC("INC", "inc", 1),
    ATOMIC("DEC", "dec", 1),
    ATOMIC("FADD", "fadd", 1),
    ATOMIC("FMIN", "fmin", 1),
    ATOMIC("FMAX", "fmax", 1),
    ATOMIC("COND_SUB_U32", "cond.sub.u32", 1),
    ATOMIC("CMPSWAP", "cmpswap", 2),
};

const Family amdgpu_buffer_family = {"buffer", "amdgpu", operations, COUNT_OF(operations)};
