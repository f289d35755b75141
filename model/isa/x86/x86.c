// x86-64: the registers, and the list of the instruction families.
#include "model/isa/x86/x86.h"

#include "model/isa/ordered.h"
#include "model/ops/x86.h"

static bool triple_has(const Processor *p, const char *word) {
  return p->m->setting->triple && strstr(p->m->setting->triple, word);
}

static bool has_apx(const Processor *p) {
  static const char *const parts[] = {"apxf", "egpr", "ndd",       "nf", "ccmp",
                                      "cf",   "zu",   "push2pop2", "ppx"};
  const char *cpu = p->source ? function_property(p->source, "target-cpu") : NULL;
  bool any = has_word("diamondrapids novalake", cpu ?: p->m->setting->cpu ?: "");
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    any |= processor_has_feature(p, parts[i]);
  return any;
}

// The assembler takes these for any processor, and one of them can look like a legacy instruction.
static void perform(Act *a) {
  static const char *const marks[] = {"_ND",  "_NF",   "_EVEX", "ZU",
                                      "CCMP", "CTEST", "PUSH2", "POP2"};
  for (size_t i = 0; !x86(a->p)->apx && i < COUNT_OF(marks); i++)
    if (strstr(a->instruction->opcode, marks[i])) {
      act_refuse(a, "a processor without APX");
      return;
    }
  x86_perform(a);
}

static void describe(Processor *p) {
  static const char *const flags[] = {"cf", "pf", "zf", "sf", "of"};
  X86 *facts = p->facts = NEW(p->m->arena, X86, 1);
  facts->windows = triple_has(p, "windows") || triple_has(p, "win32") || triple_has(p, "mingw") ||
                   triple_has(p, "cygwin") || triple_has(p, "uefi");
  facts->apx = has_apx(p);
  facts->darwin = triple_has(p, "darwin") || triple_has(p, "macos") || triple_has(p, "ios");
  if (triple_has(p, "x32") || triple_has(p, "nacl"))
    machine_fail(p->m, "x86-64 with pointers of 32 bits");
  for (uint32_t i = 0; i < XMM0; i++)
    processor_add_units(p, x86_integer_name(p->m->arena, i), 0, 64);
  processor_add_units(p, "xmm", CF - XMM0, 128);
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    processor_add_units(p, flags[i], 0, 1);
  processor_add_units(p, "st", 8, 80);
  processor_add_units(p, "fpdepth", 0, 4);
  processor_add_units(p, "fpcw", 0, 16);
  p->stack_pointer = unit_field(p, RSP);
  p->stack_align = 16;
  p->follows_mode = true;
  p->mapping = (AtomicMapping){.widest = 16,
                               .wide_assumption = "the processor has AVX",
                               .implicit = FULL_BARRIER & ~WRITE_READ,
                               .fences_stores = true};
  p->red_zone = facts->windows ? 0 : 128;
}

static bool locate(const Processor *p, const char *name, Bitfield *field) {
  X86Register found;
  uint32_t number;
  const char *rest = numbered_register(name, "xmm", CF - XMM0, &number);
  if (x86_integer_register(name, &found)) {
    *field = x86_integer(found.number, found.width);
    field->low = found.low;
  } else if (rest && !*rest) {
    *field = unit_field(p, XMM0 + number);
  } else if ((rest = numbered_register(name, "st", 8, &number)) && !*rest) {
    *field = unit_field(p, ST0 + number);
  } else {
    return false;
  }
  return true;
}

static const char *const architectures[] = {"x86_64", "x86_64h", "amd64", "x86-64", NULL};

static const RowFamily *const families[] = {
    &x86_moves,  &x86_arithmetic,   &x86_control,         &x86_conditions, &x86_shifts,  &x86_bits,
    &x86_floats, &x86_vector_moves, &x86_vector_integers, &x86_x87,        &x86_atomics, NULL};

const Isa x86_isa = {.name = "x86",
                     .architectures = architectures,
                     .families = families,
                     .describe = describe,
                     .locate = locate,
                     .dialect = &x86_dialect,
                     .place = x86_place,
                     .perform = perform,
                     .enter = x86_enter,
                     .hand_over = x86_hand_over,
                     .resume = x86_resume};
