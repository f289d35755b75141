// Operands, addresses and relocations. The linker refuses a program in which an address does not
// fit its instruction, so a symbol stands for its whole address.
#include "model/isa/symbols.h"
#include "model/isa/threads.h"
#include "model/isa/x86/x86.h"

enum { BASE, SCALE, INDEX, DISPLACEMENT, SEGMENT, ADDRESS_OPERANDS };

// Only in an address does a register follow a number.
static bool starts_address(const Act *a, uint32_t index) {
  const Operand *operands = a->instruction->uses.items + index;
  return index + ADDRESS_OPERANDS <= operand_total(a) && operands[BASE].kind == OPERAND_PHYSICAL &&
         operands[SCALE].kind == OPERAND_IMMEDIATE && operands[INDEX].kind == OPERAND_PHYSICAL;
}

static uint32_t after_argument(const Act *a, uint32_t index) {
  return index + (starts_address(a, index) ? ADDRESS_OPERANDS : 1);
}

uint32_t x86_argument_count(Act *a) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < operand_total(a); index = after_argument(a, index))
    count++;
  return count;
}

uint32_t x86_operand(Act *a, int argument) {
  argument += argument < 0 ? (int)x86_argument_count(a) : 0;
  uint32_t index = argument < 0 ? operand_total(a) : 0;
  while (argument-- > 0 && index < operand_total(a))
    index = after_argument(a, index);
  return index;
}

bool x86_is_memory(Act *a, int argument) { return starts_address(a, x86_operand(a, argument)); }

static bool is_named(Act *a, uint32_t index, const char *name) {
  const Operand *operand = operand_at(a, index);
  return operand->kind == OPERAND_PHYSICAL && !strcmp(operand->text, name);
}

static Term thread_pointer(Act *a) { return machine_input(a->m, "$fs_base", 64); }
static Term thread_block(Act *a) { return machine_input(a->m, "&thread_block", 64); }

static Term table_base(Act *a) { return symbol_term(a->p, "_GLOBAL_OFFSET_TABLE_"); }

// A stub is as good as the function for calling it, but has another address.
static bool is_called(Act *a, const Operand *symbol) {
  const char *opcode = a->instruction->opcode;
  return (strstr(opcode, "CALL") || strstr(opcode, "TAIL") || strstr(opcode, "JMP") ||
          strstr(opcode, "JCC")) &&
         !(symbol->kind == OPERAND_GLOBAL && symbol_is_variable(a->p, symbol->text));
}

static bool is_beside(Act *a, int distance, const char *opcode) {
  const Instruction *other = x86_neighbour(a, distance);
  return other && starts_with(other->opcode, opcode);
}

// Linkers rewrite these sequences whole, so "ELF Handling For Thread-Local Storage" fixes their
// bytes.
static bool starts_thread_call(Act *a, bool is_general) {
  if (!is_general)
    return is_beside(a, 1, "CALL64");
  int wide = is_beside(a, 2, "DATA16") ? 3 : 2;
  return is_beside(a, -1, "DATA16") && is_beside(a, 1, "DATA16") && is_beside(a, wide, "REX64") &&
         is_beside(a, wide + 1, wide == 3 ? "CALL64pcrel32" : "CALL64m");
}

// `relative` is for a displacement from rip, which the result then includes.
static Term symbolic(Act *a, uint32_t index, bool relative) {
  Graph *g = a->g;
  const char *name = relocation_at(a, index);
  const Operand *symbol = operand_at(a, index);
  bool is_plain = symbol->kind == OPERAND_GLOBAL && !symbol->immediate && !symbol->minus;
  // An assembler makes this symbol relative to the instruction by itself.
  if (!relative && !symbol->minus && symbol->kind == OPERAND_GLOBAL &&
      !strcmp(symbol->text, "_GLOBAL_OFFSET_TABLE_"))
    act_refuse(a, "_GLOBAL_OFFSET_TABLE_ as an absolute address");
  if (!*name || (!strcmp(name, "plt") && is_called(a, symbol)))
    return address_at(a, index);
  if (relative && is_plain && (!strcmp(name, "gotpcrel") || !strcmp(name, "gotpcrel_norelax")))
    return table_entry_at(a, index);
  if (relative && is_plain && !strcmp(name, "gottpoff"))
    return linker_word(a, arena_printf(g->arena, "tpoff(%s)", symbol->text),
                       t_sub(g, address_at(a, index), thread_pointer(a)));
  if (relative && is_plain && !strcmp(name, "tlsgd") && starts_thread_call(a, true))
    return thread_entry(a, symbol->text, address_at(a, index));
  if (relative && is_plain && !strcmp(name, "tlsld") && starts_thread_call(a, false))
    return thread_entry(a, "", thread_block(a));
  if (!relative && !strcmp(name, "tpoff"))
    return t_sub(g, address_at(a, index), thread_pointer(a));
  if (!relative && !strcmp(name, "dtpoff"))
    return t_sub(g, address_at(a, index), thread_block(a));
  if (!relative && !strcmp(name, "gotoff"))
    return t_sub(g, address_at(a, index), table_base(a));
  if (!relative && is_plain && !strcmp(name, "got"))
    return t_sub(g, table_entry_at(a, index), table_base(a));
  act_refuse(a, arena_printf(g->arena, "the relocation @%s", name));
  return t_zero(g, 64);
}

static Term constant_at(Act *a, uint32_t index) {
  return is_symbolic(a, index) ? symbolic(a, index, false)
                               : t_signed(a->g, 64, number_at(a, index));
}

Term x86_offset(Act *a, int argument, uint32_t width) {
  Graph *g = a->g;
  uint32_t at = x86_operand(a, argument), size = width;
  if (is_named(a, at + BASE, "$rip")) {
    Term target = is_symbolic(a, at + DISPLACEMENT)
                      ? symbolic(a, at + DISPLACEMENT, true)
                      : t_add_const(g, act_address(a),
                                    a->instruction->size + number_at(a, at + DISPLACEMENT));
    return t_zext(g, target, width);
  }
  Term base = is_register(a, at + BASE) ? get(a, at + BASE) : t_zero(g, 64);
  Term index = is_register(a, at + INDEX) ? get(a, at + INDEX) : t_zero(g, 64);
  if (size > 32 && (term_width(g, base) == 32 || term_width(g, index) == 32))
    size = 32;
  Term scaled = t_mul(g, t_zext(g, index, size), t_signed(g, size, number_at(a, at + SCALE)));
  Term displacement = t_zext(g, constant_at(a, at + DISPLACEMENT), size);
  return t_zext(g, t_add(g, t_add(g, t_zext(g, base, size), scaled), displacement), width);
}

static bool is_thread_offset(Act *a, Term offset) {
  Term moved = offset, pointer = thread_pointer(a), zero = t_zero(a->g, 64);
  term_substitute(a->g, &moved, 1, &pointer, &zero, 1);
  return moved != offset;
}

Term x86_address(Act *a, int argument) {
  uint32_t segment = x86_operand(a, argument) + SEGMENT;
  Term offset = x86_offset(a, argument, 64);
  if (is_named(a, segment, "$fs") && is_thread_offset(a, offset))
    return t_add(a->g, thread_pointer(a), offset);
  if (is_named(a, segment, "$fs") || is_named(a, segment, "$gs"))
    act_refuse(a, "an address in a segment");
  return offset;
}

// The thread's control block starts with its own address, and holds the stack protector's canary.
// Returns 0 for any other operand.
static Term control_block_word(Act *a, int argument) {
  enum { CANARY = 0x28 };
  uint64_t offset;
  if (!is_named(a, x86_operand(a, argument) + SEGMENT, "$fs") ||
      !term_as_u64(a->g, x86_offset(a, argument, 64), &offset))
    return 0;
  return !offset ? thread_pointer(a) : offset == CANARY ? machine_input(a->m, "&canary", 64) : 0;
}

Term x86_read_aligned(Act *a, int argument, uint32_t width, uint32_t align) {
  uint32_t index = x86_operand(a, argument);
  if (!starts_address(a, index))
    return t_zext(a->g, is_register(a, index) ? get(a, index) : constant_at(a, index), width);
  Term word = x86(a->p)->locked ? x86(a->p)->locked
              : width == 64     ? control_block_word(a, argument)
                                : 0;
  return word ? word : load_as(a, x86_address(a, argument), width / 8, (Manner){.align = align});
}

Term x86_read(Act *a, int argument, uint32_t width) {
  return x86_read_aligned(a, argument, width, 0);
}

void x86_write_aligned(Act *a, int argument, Term value, uint32_t align) {
  if (x86_is_memory(a, argument)) {
    if (x86(a->p)->locked)
      x86(a->p)->unlocked = value;
    else
      store_as(a, x86_address(a, argument), value, (Manner){.align = align});
    return;
  }
  Bitfield field = field_at(a, x86_operand(a, argument));
  if (strstr(a->instruction->opcode, "_ND") || strstr(a->instruction->opcode, "ZU"))
    field.rest = REST_ZEROED;
  put_field(a, field, value);
}

void x86_write(Act *a, int argument, Term value) { x86_write_aligned(a, argument, value, 0); }

static bool holds(const Block *block, const Instruction *instruction) {
  return block && (uintptr_t)instruction - (uintptr_t)block->instructions.items <
                      block->instructions.count * sizeof *instruction;
}

const Instruction *x86_neighbour(Act *a, int distance) {
  X86 *facts = x86(a->p);
  EACH (block, a->p->function->blocks) {
    if (holds(facts->block, a->instruction))
      break;
    facts->block = block;
  }
  if (!holds(facts->block, a->instruction)) {
    act_refuse(a, "no place in its function");
    return NULL;
  }
  int64_t index = a->instruction - facts->block->instructions.items + distance;
  return index >= 0 && index < facts->block->instructions.count ? a->instruction + distance : NULL;
}

bool x86_has_prefix(Act *a, const char *prefix) {
  const Instruction *previous = x86_neighbour(a, -1);
  return previous && !strcmp(previous->opcode, prefix);
}
