// AArch64: its registers and platforms, and the list of its families of instructions.
#include "model/isa/aarch64/aarch64.h"

#include <ctype.h>

// The last mention counts, and the function's own come after the compiler's flags.
static bool is_turned_off(const Processor *p, const char *feature) {
  const char *lists[] = {p->m->setting->features,
                         p->source ? function_property(p->source, "target-features") : NULL};
  bool off = false;
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (const char *item = lists[i]; item && *item; item += strspn(item, ",")) {
      size_t length = strcspn(item, ",");
      if (length == strlen(feature) + 1 && starts_with(item + 1, feature))
        off = *item == '-';
      item += length;
    }
  return off;
}

static bool mentions(const char *triple, const char *const *words) {
  while (*words && !strstr(triple, *words))
    words++;
  return *words;
}

// Which features a processor or another feature implies is not known here.
static bool may_have_lse2(const Processor *p) {
  static const char *const implying[] = {"lse2", "v8.4", "v8.5", "v8.6", "v8.7", "v8.8",
                                         "v8.9", "v8r",  "v9",   "+all", NULL};
  const Setting *setting = p->m->setting;
  const char *own = p->source ? function_property(p->source, "target-features") : NULL;
  return !is_turned_off(p, "lse2") &&
         (setting->cpu || a64_facts(p)->apple ||
          (p->source && function_property(p->source, "target-cpu")) ||
          mentions(own ? own : "", implying) ||
          mentions(setting->features ? setting->features : "", implying));
}

// Those that carry arguments cannot be left alone.
static uint32_t reserved_registers(const Processor *p, const char *triple) {
  uint32_t set = (uint32_t)target_find("aarch64")->platform_reserves(triple, "$x18") << 18;
  for (uint32_t i = 9; i < 29; i++)
    set |= (uint32_t)processor_has_feature(p, arena_printf(p->m->arena, "reserve-x%u", i)) << i;
  return set;
}

static void describe(Processor *p) {
  static const char *const apple[] = {"darwin", "-ios", "macos", "tvos", "watchos", "xros", NULL};
  static const char *const windows[] = {"windows", "win32", "mingw", "uefi", NULL};
  const char *triple = p->m->setting->triple ? p->m->setting->triple : "";
  A64Facts *facts = p->facts = NEW(p->m->arena, A64Facts, 1);
  facts->apple = mentions(triple, apple);
  facts->windows = mentions(triple, windows);
  facts->has_floats = !is_turned_off(p, "fp-armv8");
  facts->has_vectors = facts->has_floats && !is_turned_off(p, "neon");
  facts->needs_alignment = processor_has_feature(p, "strict-align");
  facts->reserved = reserved_registers(p, triple);
  if (strstr(triple, "ilp32"))
    machine_fail(p->m, "the ILP32 ABI");

  processor_add_units(p, "$x", 31, 64);
  processor_add_units(p, "$sp", 0, 64);
  processor_add_units(p, "$q", 32, 128);
  facts->arm.unit = arm_add_flag_units(p, "$");
  processor_add_units(p, "$tpidr", 0, 64);
  p->stack_pointer = unit_field(p, A64_SP);
  p->link = unit_field(p, A64_LR);
  p->address_width = 64;
  p->stack_align = 16;
  p->red_zone = facts->apple ? 128 : 0;
  p->mapping = (AtomicMapping){may_have_lse2(p) ? 16 : 8, 8, "the processor has FEAT_LSE2",
                               .fences_loads = true, .fences_stores = true};
  p->big_endian = starts_with(triple, "aarch64_be");
}

static bool locate(const Processor *p, const char *name, Bitfield *field) {
  static const struct {
    const char *name;
    uint32_t unit, width, count;
  } files[] = {{"x", A64_X0, 64, 31},
               {"w", A64_X0, 32, 31},
               {"q", A64_Q0, 128, 32},
               {"d", A64_Q0, 64, 32},
               {"s", A64_Q0, 32, 32},
               {"h", A64_Q0, 16, 32},
               {"b", A64_Q0, 8, 32},
               {"sp", A64_SP, 64, 0},
               {"wsp", A64_SP, 32, 0},
               {"fp", 29, 64, 0},
               {"lr", A64_LR, 64, 0},
               {"nzcv", A64_V, 4, 0},
               {"v", A64_V, 1, 0},
               {"c", A64_C, 1, 0},
               {"z", A64_Z, 1, 0},
               {"n", A64_N, 1, 0},
               {"tpidr", A64_THREAD_POINTER, 64, 0}};
  (void)p;
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    if (!starts_with(name, files[i].name))
      continue;
    uint32_t number = 0;
    const char *rest = files[i].count
                           ? numbered_register(name, files[i].name, files[i].count, &number)
                           : name + strlen(files[i].name);
    if (rest && !*rest) {
      *field = (Bitfield){files[i].unit + number, 0, files[i].width, .rest = REST_ZEROED};
      return true;
    }
  }
  *field = (Bitfield){.width = *name == 'x' ? 64 : 32, .is_zero = true};
  return !strcmp(name, "xzr") || !strcmp(name, "wzr");
}

const char *a64_generic(const Act *a) {
  const char *opcode = a->row->generic, *mark = strchr(opcode, '?');
  if (!mark)
    return opcode;
  char *copy = arena_strdup(a->m->arena, opcode), letter = a->instruction->opcode[0];
  copy[mark - opcode] = *opcode == 'G' ? letter : (char)tolower(letter);
  return copy;
}

static const char *const architectures[] = {"aarch64", "aarch64_be", "arm64", "arm64e", NULL};

static const RowFamily *const families[] = {&a64_integer_rows,
                                            &a64_flag_rows,
                                            &a64_address_rows,
                                            &a64_control_rows,
                                            &a64_load_store_rows,
                                            &a64_structure_rows,
                                            &a64_float_rows,
                                            &a64_conversion_rows,
                                            &a64_vector_integer_rows,
                                            &a64_vector_move_rows,
                                            &a64_atomic_rows,
                                            &a64_bulk_rows,
                                            NULL};

const Isa aarch64_isa = {.name = "aarch64",
                         .architectures = architectures,
                         .families = families,
                         .describe = describe,
                         .locate = locate,
                         .dialect = &a64_dialect,
                         .place = a64_place};
