// Generic instructions among machine code. Each virtual register has a second unit, with a bit for
// each element that is poison. Poison becomes arbitrary bits where it reaches a physical register,
// a phi or memory; after legalization, which packs elements, it does so at once but in pointers.
#include "model/isa/act.h"
#include "model/isa/copy.h"
#include "model/isa/mir.h"

static Bitfield bits_field(const Processor *p, uint32_t reg) {
  return unit_field(p, p->first_virtual + reg);
}

static uint32_t poison_unit(const Processor *p, uint32_t reg) {
  return p->first_virtual + p->function->registers.count + reg;
}

static Value value_in(Processor *p, uint32_t reg) {
  Graph *g = p->g;
  Value value = value_cast(g, value_of(g, processor_read(p, bits_field(p, reg))),
                           p->function->registers.items[reg].type);
  Term flags = p->state.units[poison_unit(p, reg)];
  for (uint32_t i = 0; flags != CLOBBERED && i < value.count; i++)
    value.at[i].poison = t_extract(g, flags, i, 1);
  return value;
}

static Term frozen(Machine *m, Value value) {
  Term bits = 0;
  for (const Element *x = value.at; x < value.at + value.count; x++)
    bits = t_concat(
        m->g,
        term_is_zero(m->g, x->poison)
            ? x->bits
            : t_ite(m->g, x->poison, machine_choice(m, term_width(m->g, x->bits)), x->bits),
        bits);
  return bits;
}

Term mir_frozen(Processor *p, uint32_t reg) { return frozen(p->m, value_in(p, reg)); }
Term mir_poison(Processor *p, uint32_t reg) { return value_whole(p->g, value_in(p, reg)).poison; }

static void define(Act *a, uint32_t reg, Value value) {
  Processor *p = a->p;
  Graph *g = a->g;
  Type type = p->function->registers.items[reg].type;
  if (value_width(g, value) != type_size(type)) {
    machine_malformed(a->m, "its types do not fit");
    return;
  }
  if (p->function->legalized && !type.pointer)
    value = value_of(g, frozen(a->m, value));
  value = value_cast(g, value, type);
  Term flags = 0;
  for (uint32_t i = 0; i < value.count; i++)
    flags = t_concat(g, value.at[i].poison, flags);
  put_field(a, bits_field(p, reg), value_whole(g, value).bits);
  p->state.units[poison_unit(p, reg)] = flags;
}

static Term address_in(Act *a, Value pointer) {
  processor_demand(a->p, t_not(a->g, pointer.at[0].poison), "an access through poison");
  return pointer.at[0].bits;
}

static Manner manner_of(Value pointer, const MemoryOperand *access) {
  return (Manner){pointer.type.address_space, (uint32_t)access->align};
}

// Each element of the result has its own bits of memory, extended.
static void load_plainly(Act *a, const Instruction *load, Value pointer, Value *out) {
  Graph *g = a->g;
  const MemoryOperand *access = load->memory.items;
  uint32_t size = type_size(access->type);
  *out = value_new(g, out->type);
  Term bits =
      processor_load(a->p, address_in(a, pointer), (size + 7) / 8, manner_of(pointer, access));
  for (uint32_t i = 0; i < out->count; i++) {
    Term x = lane_of(g, bits, i, size / out->count);
    Term inside = t_bool(g, !access->range.count);
    for (uint32_t k = 0; k + 1 < access->range.count; k += 2) {
      Term low = t_zext(g, term_constant(g, access->range.items[k]), size / out->count);
      Term high = t_zext(g, term_constant(g, access->range.items[k + 1]), size / out->count);
      inside = t_or(g, inside, t_ult(g, t_sub(g, x, low), t_sub(g, high, low)));
    }
    x = !strcmp(load->opcode, "G_LOAD")
            ? extend_arbitrarily(a->m, x, out->type.bits)
            : extend(g, !strcmp(load->opcode, "G_SEXTLOAD"), x, out->type.bits);
    out->at[i] = (Element){x, t_not(g, inside)};
  }
}

static void store_plainly(Act *a, const MemoryOperand *access, Value value, Value pointer) {
  Graph *g = a->g;
  uint32_t size = type_size(access->type);
  Term all = frozen(a->m, value), bits = 0;
  for (uint32_t i = 0; i < value.count; i++)
    bits = t_concat(g, t_zext(g, lane_of(g, all, i, value.type.bits), size / value.count), bits);
  processor_store(a->p, a->condition, address_in(a, pointer), t_zext(g, bits, (size + 7) / 8 * 8),
                  manner_of(pointer, access));
}

// A plain access goes where one of the target's would, which may be the frame.
static bool access_plainly(Act *a, const Instruction *instruction, const Value *in, Value *out) {
  bool stores = !strcmp(instruction->opcode, "G_STORE");
  if ((!stores && !has_word("G_LOAD G_ZEXTLOAD G_SEXTLOAD", instruction->opcode)) ||
      instruction->memory.count != 1 || instruction->uses.count != 1U + stores ||
      instruction->defs.count != !stores || !in[0].count || in[stores].count != 1)
    return false;
  const MemoryOperand *access = instruction->memory.items;
  Type type = stores ? in[0].type : out->type;
  uint32_t size = type_size(access->type);
  if (access->ordering || !size || (size != type_size(type) && access->type.lanes != type.lanes) ||
      (!stores && size > type_size(type)))
    return false;
  if (stores)
    store_plainly(a, access, in[0], in[1]);
  else
    load_plainly(a, instruction, in[0], out);
  return true;
}

static bool touches_frame(Act *a, const Value *in, uint32_t count) {
  for (const Value *value = in; value < in + count; value++)
    if (value->type.pointer && value->count == 1 && area_is_private(a->p, value->at[0].bits))
      return true;
  return false;
}

static bool copy_bulk(Act *a, const Instruction *instruction, const Value *in) {
  const char *opcode = instruction->opcode;
  if (!has_word("G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE G_MEMSET", opcode) ||
      instruction->uses.count < 3 || !in[0].count || !in[1].count || !in[2].count)
    return false;
  Bulk kind = !strcmp(opcode, "G_MEMSET")    ? BULK_FILL
              : !strcmp(opcode, "G_MEMMOVE") ? BULK_MOVE
                                             : BULK_COPY;
  processor_copy(a->p, &(BulkCopy){kind, in[0], in[1], in[2].at[0]});
  return true;
}

static void run(Act *a, Instruction *instruction, const Value *in, Value *out) {
  Machine *m = a->m;
  const Operation *operation = operation_find(instruction->opcode, m->setting->target);
  bool in_frame = touches_frame(a, in, instruction->uses.count);
  if (access_plainly(a, instruction, in, out) || (in_frame && copy_bulk(a, instruction, in)))
    return;
  bool strays = in_frame && instruction->memory.count;
  if (!operation || operation->reads_implicit || strays) {
    machine_fail(m, "%s%s", instruction->opcode, strays ? " in the frame" : "");
    return;
  }
  // The frame is no object of the IR's memory, and does not wrap.
  if (in_frame && !strcmp(instruction->opcode, "G_PTR_ADD"))
    instruction->flags = 0;
  const Instruction *running = m->instruction;
  m->instruction = instruction;
  m->poison_is_real = true;
  operation_apply(m, operation, instruction, in, out);
  m->poison_is_real = false;
  m->instruction = running;
  if (m->jumps.count)
    machine_fail(m, "%s", instruction->opcode);
}

void mir_generic(Act *a) {
  Processor *p = a->p;
  Instruction *instruction = arena_copy(a->g->arena, a->instruction, sizeof *instruction);
  instruction->opcode += strlen(MIR_PREFIX);
  Value *in = NEW(a->g->arena, Value, instruction->uses.count + instruction->implicit_uses.count);
  Value *out = NEW(a->g->arena, Value, instruction->defs.count);
  for (uint32_t i = 0; i < instruction->uses.count; i++) {
    const Operand *used = &instruction->uses.items[i];
    if (used->kind == OPERAND_PHYSICAL || used->subregister)
      act_refuse(a, "a physical register or a part of a register");
    else if (used->kind == OPERAND_VIRTUAL)
      in[i] = value_in(p, used->index);
  }
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    if (instruction->defs.items[i].kind == OPERAND_VIRTUAL)
      out[i].type = p->function->registers.items[instruction->defs.items[i].index].type;
    else
      act_refuse(a, "a physical register");
  if (!a->m->failure)
    run(a, instruction, in, out);
  for (uint32_t i = 0; i < instruction->defs.count && !a->m->failure; i++)
    define(a, instruction->defs.items[i].index, out[i]);
}
