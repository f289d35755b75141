// Which RISC-V a function is compiled for: the width of its registers, the extensions that bear on
// where values go, and the ABI.
#include "model/isa/ordered.h"
#include "model/isa/riscv/riscv.h"

#include <assert.h>

enum {
  FLOATS = HAS_F | HAS_D,
  VECTOR_FLOATS = HAS_VECTORS | HAS_F,
  APPLICATION = FLOATS | HAS_HALF | HAS_VECTORS
};

typedef struct {
  const char *name;
  uint32_t has;
} Bundle;

// Each with all that it implies.
static const Bundle extensions[] = {
    {"e", HAS_E},
    {"f", HAS_F},
    {"d", FLOATS},
    {"q", FLOATS},
    {"zfa", HAS_F},
    {"zcf", HAS_F},
    {"zcd", FLOATS},
    {"zfh", HAS_F | HAS_HALF},
    {"zfhmin", HAS_F | HAS_HALF},
    {"zfbfmin", HAS_F | HAS_BFLOAT},
    {"xandesbfhcvt", HAS_F | HAS_BFLOAT},
    {"zfinx", HAS_F_IN_X},
    {"zdinx", HAS_F_IN_X | HAS_D_IN_X},
    {"zhinx", HAS_F_IN_X | HAS_HALF_IN_X},
    {"zhinxmin", HAS_F_IN_X | HAS_HALF_IN_X},
    {"ztso", HAS_STORE_ORDER},
    {"p", HAS_VECTORS},
    {"v", HAS_VECTORS | FLOATS},
    {"zve32x", HAS_VECTORS},
    {"zve64x", HAS_VECTORS},
    {"zve32f", VECTOR_FLOATS},
    {"zve64f", VECTOR_FLOATS},
    {"zve64d", HAS_VECTORS | FLOATS},
    {"zvfh", VECTOR_FLOATS | HAS_HALF},
    {"zvfhmin", VECTOR_FLOATS},
    {"zvfbfmin", VECTOR_FLOATS},
    {"zvfbfwma", VECTOR_FLOATS | HAS_BFLOAT},
    {"rvi20u32", 0},
    {"rva20u64", FLOATS},
    {"rva20s64", FLOATS},
    {"rva22u64", FLOATS | HAS_HALF},
    {"rva22s64", FLOATS | HAS_HALF},
    {"rvb23u64", FLOATS},
    {"rvb23s64", FLOATS},
    {"rva23u64", APPLICATION},
    {"rva23s64", APPLICATION},
};

// By the start of the name. The first that matches counts.
static const Bundle processors[] = {
    {"generic", 0},
    {"rocket", 0},
    {"sifive-7-", 0},
    {"sifive-e24", HAS_F},
    {"sifive-e34", HAS_F},
    {"sifive-e76", HAS_F},
    {"sifive-e", 0},
    {"sifive-s21", 0},
    {"sifive-s51", 0},
    {"sifive-s", FLOATS},
    {"sifive-u", FLOATS},
    {"sifive-p450", FLOATS | HAS_HALF},
    {"sifive-p550", FLOATS},
    {"sifive-p", APPLICATION},
    {"sifive-x", APPLICATION},
    {"syntacore-scr1", 0},
    {"syntacore-scr3", 0},
    {"syntacore-scr7", FLOATS | HAS_VECTORS},
    {"syntacore-scr", FLOATS},
    {"rp2350-hazard3", 0},
    {"veyron-v1", FLOATS},
    {"mips-p8700", FLOATS},
    {"xiangshan-nanhu", FLOATS},
    {"xiangshan-kunminghu", APPLICATION},
    {"spacemit-", APPLICATION},
    {"tt-ascalon", APPLICATION},
    {"andes-ax45mpv", FLOATS | HAS_VECTORS},
    {"andes-", FLOATS},
};

static const char *attribute(const Processor *p, const char *key) {
  return p->source ? function_property(p->source, key) : NULL;
}

static uint32_t of_processor(Processor *p) {
  const char *cpu = attribute(p, "target-cpu") ? attribute(p, "target-cpu") : p->m->setting->cpu;
  if (!cpu || !*cpu)
    return 0;
  for (const Bundle *known = processors; known < processors + COUNT_OF(processors); known++)
    if (starts_with(cpu, known->name))
      return known->has;
  machine_fail(p->m, "the processor %s", cpu);
  return 0;
}

static uint32_t of_extension(const char *name, size_t length) {
  static const char prefix[] = "experimental-";
  size_t skipped = starts_with(name, prefix) ? sizeof prefix - 1 : 0;
  for (const Bundle *known = extensions; known < extensions + COUNT_OF(extensions); known++)
    if (strlen(known->name) == length - skipped &&
        !strncmp(name + skipped, known->name, length - skipped))
      return known->has;
  return starts_with(name + skipped, "zv") ? HAS_VECTORS : 0;
}

// Turning an extension off also turns off those that need it.
static uint32_t without(uint32_t has, const char *name, size_t length) {
  static const Bundle needed_by[] = {{"e", HAS_E},
                                     {"f", FLOATS | HAS_HALF | HAS_BFLOAT},
                                     {"d", HAS_D},
                                     {"zfhmin", HAS_HALF},
                                     {"zfbfmin", HAS_BFLOAT},
                                     {"zfinx", HAS_F_IN_X | HAS_D_IN_X | HAS_HALF_IN_X},
                                     {"zdinx", HAS_D_IN_X},
                                     {"zhinxmin", HAS_HALF_IN_X},
                                     {"ztso", HAS_STORE_ORDER},
                                     {"zve32x", HAS_VECTORS}};
  for (const Bundle *known = needed_by; known < needed_by + COUNT_OF(needed_by); known++)
    if (strlen(known->name) == length && !strncmp(name, known->name, length))
      return has & ~known->has;
  return has;
}

static uint32_t with_features(uint32_t has, const char *list) {
  for (const char *at = list; at && *at; at += *at == ',') {
    const char *name = at + (*at == '+' || *at == '-');
    size_t length = strcspn(name, ",");
    has = *at == '-' ? without(has, name, length) : has | of_extension(name, length);
    at = name + length;
  }
  return has;
}

static bool is_before(const Processor *p, uint32_t release) {
  return p->m->setting->release && p->m->setting->release < release;
}

static const char *stated_abi(const Processor *p) {
  const char *abi = attribute(p, "target-abi");
  Strings flags = p->m->setting->flags;
  for (uint32_t i = 0; !abi && i < flags.count; i++) {
    assert(flags.items[i]);
    const char *flag = flags.items[i] + strspn(flags.items[i], "-");
    if (starts_with(flag, "target-abi="))
      abi = strchr(flag, '=') + 1;
    else if (!strcmp(flag, "target-abi") && i + 1 < flags.count)
      abi = flags.items[i + 1];
  }
  return abi;
}

// The letter after ilp32 or lp64, or 0. llc ignores an ABI that the extensions cannot carry.
static char abi_letter(Processor *p, const Riscv *facts) {
  const char *stem = facts->xlen == 32 ? "ilp32" : "lp64", *abi = stated_abi(p);
  if (facts->has & HAS_E)
    return 'e';
  if (abi && starts_with(abi, stem)) {
    const char *rest = abi + strlen(stem);
    if (!strchr("efd", *rest) || (*rest && rest[1]))
      machine_fail(p->m, "the ABI %s", abi);
    uint32_t needed = *rest == 'f' ? HAS_F : *rest == 'd' ? HAS_D : 0;
    if (!(needed & ~facts->has))
      return *rest;
  }
  if (facts->has & HAS_D && !is_before(p, 15))
    return 'd';
  return facts->has & HAS_F && !is_before(p, 18) ? 'f' : 0;
}

// Which processors and profiles can make a misaligned access is not known here.
static bool needs_alignment(Processor *p) {
  const char *cpu = attribute(p, "target-cpu") ? attribute(p, "target-cpu") : p->m->setting->cpu;
  const char *lists[] = {attribute(p, "target-features"), p->m->setting->features};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (lists[i] && strstr(lists[i], "+rv"))
      return false;
  return (!cpu || !*cpu || starts_with(cpu, "generic")) &&
         !processor_has_feature(p, "unaligned-scalar-mem") &&
         !processor_has_feature(p, "fast-unaligned-access");
}

// Those that calls need cannot be left alone.
static uint32_t reserved_registers(Processor *p) {
  uint32_t set = 0;
  for (uint32_t i = T0; i < 32; i++)
    if (i < A0 || i > A0 + 7)
      set |= (uint32_t)processor_has_feature(p, arena_printf(p->m->arena, "reserve-x%u", i)) << i;
  return set;
}

void riscv_describe(Processor *p) {
  const Setting *setting = p->m->setting;
  Riscv *facts = p->facts = NEW(p->m->arena, Riscv, 1);
  facts->xlen = setting->triple && starts_with(setting->triple, "riscv32") ? 32 : 64;
  facts->has = with_features(with_features(of_processor(p), attribute(p, "target-features")),
                             setting->features);
  // Before LLVM 17, only the assembler knows Zfinx.
  if (is_before(p, 17))
    facts->has &= ~(uint32_t)(HAS_F_IN_X | HAS_D_IN_X | HAS_HALF_IN_X);
  facts->flen = (facts->has & FLOATS) == HAS_F ? 32 : 64;
  char letter = abi_letter(p, facts);
  facts->abi_flen = letter == 'd' ? 64 : letter == 'f' ? 32 : 0;
  facts->embedded_abi = letter == 'e';
  facts->needs_alignment = needs_alignment(p);
  facts->reserved = reserved_registers(p);

  processor_add_units(p, "x", 32, facts->xlen);
  processor_add_units(p, "f", 32, facts->flen);
  p->stack_pointer = unit_field(p, SP);
  p->link = unit_field(p, RA);
  p->address_width = facts->xlen;
  p->stack_align = facts->embedded_abi ? facts->xlen / 8 : 16;
  p->mapping = (AtomicMapping){facts->xlen / 8, facts->xlen / 8, .fences_loads = true};
  if (facts->has & HAS_STORE_ORDER) {
    p->mapping.implicit = FULL_BARRIER & ~WRITE_READ;
    p->mapping.fences_stores = true;
  }
}
