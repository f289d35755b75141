// Immediates and relocations. An address is split into a signed low part of 12 bits and the rest,
// and the linker refuses a program in which the rest does not fit its instruction.
#include "model/isa/riscv/riscv.h"
#include "model/isa/threads.h"

#include <sys/param.h>

static bool is_relocation(Act *a, uint32_t index, const char *name) {
  return !strcmp(relocation_at(a, index), name);
}

// Left as one node, so that it cancels when it is added to the rest.
static Term low_part(Act *a, Term value) {
  Term low = t_zext(a->g, value, 12);
  return term_is_const(a->g, low) ? t_sext(a->g, low, xlen(a))
                                  : term_intern(a->g, T_SEXT, xlen(a), 0, low, 0, 0);
}

static uint64_t alignment_in(Globals globals, const char *name) {
  EACH (global, globals)
    if (!strcmp(global->name, name) && global->align)
      return global->align;
  return 1;
}

static Term thread_offset(Act *a, uint32_t index) {
  return t_sub(a->g, address_at(a, index), machine_input(a->m, "$x4", xlen(a)));
}

// An addend that stays within the symbol's alignment changes the low part alone, which is why one
// lui serves several. An offset from the thread pointer is as aligned as the symbol.
static Term low_part_of_symbol(Act *a, uint32_t index) {
  const Operand *symbol = operand_at(a, index);
  uint64_t align = 1;
  if (symbol->kind == OPERAND_GLOBAL && !symbol->minus) {
    align = alignment_in(a->p->function->globals, symbol->text);
    if (a->p->source && align == 1)
      align = alignment_in(a->p->source->globals, symbol->text);
  }
  int64_t within = (int64_t)((uint64_t)symbol->immediate % MIN(align, 2048));
  bool of_thread = starts_with(relocation_at(a, index), "tprel");
  Term value = of_thread ? thread_offset(a, index) : address_at(a, index);
  return t_add_const(a->g, low_part(a, t_add_const(a->g, value, -within)), within);
}

// What an auipc and its partner reach together.
static Term relative_target(Act *a, uint32_t index) {
  if (is_relocation(a, index, "pcrel_hi"))
    return address_at(a, index);
  const Operand *symbol = operand_at(a, index);
  if (is_relocation(a, index, "got_pcrel_hi") && !symbol->immediate)
    return table_entry_at(a, index);
  if (is_relocation(a, index, "tls_ie_pcrel_hi") && symbol->kind == OPERAND_GLOBAL)
    return linker_word(a, arena_printf(a->g->arena, "tprel(%s)", symbol->text),
                       thread_offset(a, index));
  if (is_relocation(a, index, "tls_gd_pcrel_hi") && symbol->kind == OPERAND_GLOBAL)
    return thread_entry(a, symbol->text, address_at(a, index));
  act_refuse(a, arena_printf(a->g->arena, "the relocation %%%s", relocation_at(a, index)));
  return t_zero(a->g, xlen(a));
}

static Term relative_low_part(Act *a, Term target) {
  return low_part(a, t_sub(a->g, target, act_address(a)));
}

// %pcrel_lo names the label of the auipc, which has the symbol.
static Term low_part_of_partner(Act *a, uint32_t index) {
  const Operand *label = operand_at(a, index);
  const Function *function = a->p->function;
  uint32_t block = label->kind == OPERAND_BLOCK ? label->index : function->blocks.count;
  while (block < function->blocks.count && !function->blocks.items[block].instructions.count)
    block++;
  Act partner = *a;
  partner.instruction =
      block < function->blocks.count ? function->blocks.items[block].instructions.items : NULL;
  if (!partner.instruction || strcmp(partner.instruction->opcode, "AUIPC") != 0 ||
      label->immediate) {
    act_refuse(a, "a %pcrel_lo that names no auipc");
    return t_zero(a->g, xlen(a));
  }
  return relative_low_part(&partner, relative_target(&partner, 1));
}

Term rv_source(Act *a, uint32_t index) {
  if (is_register(a, index))
    return t_zext(a->g, get(a, index), xlen(a));
  if (!is_symbolic(a, index))
    return t_signed(a->g, xlen(a), number_at(a, index));
  if (is_relocation(a, index, "lo") || is_relocation(a, index, "tprel_lo"))
    return low_part_of_symbol(a, index);
  if (is_relocation(a, index, "pcrel_lo"))
    return low_part_of_partner(a, index);

  act_refuse(a, arena_printf(a->g->arena, "the relocation %%%s", relocation_at(a, index)));
  return t_zero(a->g, xlen(a));
}

Term rv_upper(Act *a, uint32_t index, bool relative) {
  Graph *g = a->g;
  if (!is_symbolic(a, index)) {
    Term value = t_sext(g, t_const(g, 32, (uint64_t)number_at(a, index) << 12), xlen(a));
    return relative ? t_add(g, act_address(a), value) : value;
  }
  if (relative) {
    Term target = relative_target(a, index);
    return t_sub(g, target, relative_low_part(a, target));
  }
  if (is_relocation(a, index, "hi"))
    return t_sub(g, address_at(a, index), low_part_of_symbol(a, index));
  if (!is_relocation(a, index, "tprel_hi"))
    act_refuse(a, arena_printf(g->arena, "the relocation %%%s", relocation_at(a, index)));
  // The thread pointer is subtracted last, since it is added first.
  Term rest = t_sub(g, address_at(a, index), low_part_of_symbol(a, index));
  return t_sub(g, rest, machine_input(a->m, "$x4", xlen(a)));
}

Term rv_destination(Act *a, uint32_t index) {
  if (!is_relocation(a, index, "") && !is_relocation(a, index, "plt"))
    act_refuse(a, arena_printf(a->g->arena, "the relocation %s", relocation_at(a, index)));
  return address_at(a, index);
}

void rv_put(Act *a, uint32_t index, Term value) { put(a, index, t_sext(a->g, value, xlen(a))); }

uint32_t rv_small(Act *a, uint32_t index, uint32_t most) {
  int64_t number = number_at(a, index);
  if (number >= 0 && number <= most)
    return (uint32_t)number;
  act_refuse(a, "an immediate out of range");
  return 0;
}

Term rv_scaled(Act *a, Term base, Term index, uint32_t shift) {
  Graph *g = a->g;
  return t_add(g, base, t_binary(g, T_SHL, t_zext(g, index, xlen(a)), t_const(g, xlen(a), shift)));
}
