// Pointers: where they come from, and arithmetic on them.
#include "model/ops/pointer.h"

#include "model/memory/access.h"
#include "model/memory/object.h"
#include "model/state/ledger.h"

#include <stdlib.h>

// The legalizer gives a variable in a GPU's local memory its address. One that !absolute_symbol
// leaves a single address has that; its text is the pair of bounds.
static void place_if_absolute(Step *s, const char *name, uint32_t width) {
  Machine *m = s->m;
  const Global *global = function_global(m->function, name);
  if (m->function->is_ir || m->side != ROLE_BEFORE || !global)
    return;
  const Fact *fact = take_outer_fact(m, OF_GLOBAL, name, SLOT_WHOLE, "!absolute_symbol");
  const char *low = fact ? strchr(fact->text, ' ') : NULL, *high = low ? strrchr(low, ' ') : NULL;
  if (low && strtoull(high, NULL, 10) == strtoull(low, NULL, 10) + 1)
    place_global(m, (ObjectPlace){name, t_const(s->g, width, strtoull(low, NULL, 10))});
  else if (fact || (global->address_space && width == 32))
    machine_doubt(m, t_bool(s->g, true), "the address that the compiler gives a global");
}

Term symbol_address(Step *s, uint32_t index, uint32_t width) {
  const Operand *symbol = index < s->instruction->uses.count ? operand(s, index) : NULL;
  switch (symbol ? symbol->kind : OPERAND_OTHER) {
  case OPERAND_GLOBAL:
    place_if_absolute(s, symbol->text, width);
    return t_add_const(s->g, global_address(s->m, symbol->text, width), symbol->immediate);
  case OPERAND_POOL:
    return t_add_const(s->g, pool_address(s->m, symbol->index, width), symbol->immediate);
  case OPERAND_STACK: return stack_address(s->m, symbol->index, width);
  default:
    machine_fail(s->m, "%s of this operand", s->instruction->opcode);
    return t_zero(s->g, width);
  }
}

static Term address(Step *s) { return symbol_address(s, 0, s->width); }

static Term resize(Step *s) { return t_zext(s->g, s->x[0], s->width); }

// A pointer of more than 64 bits is a descriptor, with its offset in the low bits.
static bool is_fat(const Step *s) { return s->width > 64 && term_width(s->g, s->x[1]) < s->width; }

static Term replace_low(Graph *g, Term x, Term low) {
  uint32_t width = term_width(g, low);
  return t_concat(g, t_extract(g, x, width, term_width(g, x) - width), low);
}

static Term add(Step *s) {
  Graph *g = s->g;
  Term base = is_fat(s) ? t_zext(g, s->x[0], term_width(g, s->x[1])) : s->x[0];
  Term offset = t_sext(g, s->x[1], term_width(g, base));
  Type type = s->out[0].type;
  if (has_flag(s, FLAG_NUW))
    violate_if(s, pointer_wraps(s->m, type, base, offset, false));
  if (has_flag(s, FLAG_NUSW | FLAG_INBOUNDS))
    violate_if(s, pointer_wraps(s->m, type, base, offset, true));
  if (has_flag(s, FLAG_INBOUNDS)) {
    violate_if(s, pointer_leaves_object(s->m, type, base, offset));
    doubt_null(s->m, type, base);
    doubt_null(s->m, type, t_add(g, base, offset));
  }
  pointer_derives(s->m, base, t_add(g, base, offset));
  return is_fat(s) ? replace_low(g, s->x[0], t_add(g, base, offset)) : t_add(g, base, offset);
}

static Term mask(Step *s) {
  Graph *g = s->g;
  if (is_fat(s))
    return replace_low(g, s->x[0], t_and(g, t_zext(g, s->x[0], term_width(g, s->x[1])), s->x[1]));
  return t_and(g, s->x[0], t_zext(g, s->x[1], s->width));
}

static Term assert_aligned(Step *s) {
  uint64_t align = immediate(s, 1);
  if (!align || align & (align - 1))
    machine_fail(s->m, "G_ASSERT_ALIGN that is not a power of two");
  Term low = t_and(s->g, s->x[0], t_const(s->g, s->width, align - 1));
  violate_if(s, t_not(s->g, t_is_zero(s->g, low)));
  return s->x[0];
}

static void guard(Step *s) {
  Graph *g = s->g;
  for (uint32_t i = 0; i < s->out[0].count; i++) {
    Element x = s->in[0].at[i];
    Term is_null = t_and(g, t_bool(g, immediate(s, 1)), t_is_zero(g, x.bits));
    s->out[0].at[i] =
        element_taint(g, x, t_or(g, is_null, is_misaligned(g, x.bits, immediate(s, 2))));
  }
}

static bool is_in_ir(Step *s) {
  if (!s->m->function->is_ir)
    machine_fail(s->m, "%s", s->instruction->opcode);
  return !s->m->failure;
}

static void allocate(Step *s) {
  if (!is_in_ir(s))
    return;
  machine_require(s->m, s->in[0].at[0].poison, "an alloca whose size is poison");
  Term size = t_zext(s->g, s->in[0].at[0].bits, s->out[0].type.bits);
  s->out[0].at[0] = element_of(s->g, stack_allocate(s->m, size, immediate(s, 1)));
}

// The result is only good for restoring the stack, so it need not be an address.
static bool is_only_restored(const Function *function, uint32_t reg) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (used, instruction->uses)
        if (used->kind == OPERAND_VIRTUAL && used->index == reg &&
            strcmp(instruction->opcode, "G_STACKRESTORE") != 0)
          return false;
  return true;
}

static void save_stack(Step *s) {
  if (s->m->function->is_ir &&
      !is_only_restored(s->m->function, s->instruction->defs.items[0].index))
    machine_doubt(s->m, t_bool(s->g, true), "the value of a saved stack pointer");
  if (is_in_ir(s))
    s->out[0].at[0] =
        element_of(s->g, t_zext(s->g, memory_depth(s->g, s->m->memory), s->out[0].type.bits));
}

static void restore_stack(Step *s) {
  if (is_in_ir(s))
    memory_set_depth(s->m, t_zext(s->g, s->in[0].at[0].bits, DEPTH_WIDTH));
}

static const Operation operations[] = {
    {ELEMENTWISE("G_GLOBAL_VALUE", "p=*", address, 0)},
    {ELEMENTWISE("G_FRAME_INDEX", "p=*", address, 0)},
    {ELEMENTWISE("G_CONSTANT_POOL", "p=*", address, 0)},
    {WHOLE("POINTER_GUARD", "p=p##*", guard, 0)},
    {WHOLE("G_DYN_STACKALLOC", "p=x#*", allocate, 0)},
    {WHOLE("G_STACKSAVE", "p=*", save_stack, 0)},
    {WHOLE("G_STACKRESTORE", "=p*", restore_stack, 0)},
    {ELEMENTWISE("G_INTTOPTR", "p=j", resize, 0)},
    {ELEMENTWISE("G_PTRTOINT", "j=p", resize, 0)},
    {ELEMENTWISE("G_PTR_ADD", "p=pj", add, 0), .flags = FLAG_NUW | FLAG_NUSW | FLAG_INBOUNDS},
    {ELEMENTWISE("G_PTRMASK", "p=pj", mask, 0)},
    {ELEMENTWISE("G_ASSERT_ALIGN", "p=p#", assert_aligned, 0)},
};

const Family pointer_family = {"pointer", NULL, operations, COUNT_OF(operations)};
