// Thumb, as the M profile has it: its registers, what all its instructions share, and the list of
// their families.
#include "model/isa/thumb/thumb.h"

#include "model/isa/symbols.h"

static bool has_any(const Processor *p, const char *const *features) {
  while (*features && !processor_has_feature(p, *features))
    features++;
  return *features;
}

static const char *attribute(const Processor *p, const char *name) {
  const char *value = p->source ? function_property(p->source, name) : NULL;
  return value ? value : "";
}

static bool lacks(const Processor *p, const char *feature) {
  const char *own = p->m->setting->features, *off = arena_printf(p->m->arena, "-%s,", feature);
  return !processor_has_feature(p, feature) &&
         strstr(
             arena_printf(p->m->arena, "%s,%s,", own ? own : "", attribute(p, "target-features")),
             off);
}

static const char *float_abi(const Processor *p) {
  Strings flags = p->m->setting->flags;
  const char *abi = attribute(p, "float-abi");
  for (uint32_t i = 0; i < flags.count; i++) {
    const char *flag = flags.items[i] + strspn(flags.items[i], "-");
    if (starts_with(flag, "float-abi"))
      abi = strchr(flag, '=')     ? strchr(flag, '=') + 1
            : i + 1 < flags.count ? flags.items[i + 1]
                                  : "";
  }
  return abi;
}

static void read_features(Processor *p, ThumbFacts *facts) {
  static const char *const vectors[] = {"mve", "mve.fp", NULL};
  static const char *const floats[] = {
      "fpregs",    "fpregs16", "fpregs64",    "fullfp16",      "fp64", "vfp2",
      "vfp2sp",    "vfp3",     "vfp3d16",     "vfp3d16sp",     "vfp4", "vfp4d16",
      "vfp4d16sp", "fp-armv8", "fp-armv8d16", "fp-armv8d16sp", NULL};
  const Setting *setting = p->m->setting;
  const char *cpu = *attribute(p, "target-cpu") ? attribute(p, "target-cpu") : setting->cpu;
  const char *word = arena_printf(p->m->arena, " %s ", cpu ? cpu : "generic"), *abi = float_abi(p);
  bool soft = !strcmp(attribute(p, "use-soft-float"), "true") ||
              processor_has_feature(p, "soft-float") || lacks(p, "fpregs");
  facts->has_vectors = !soft && !lacks(p, "mve") &&
                       (has_any(p, vectors) || strstr(" cortex-m52 cortex-m55 cortex-m85 ", word));
  facts->has_floats =
      facts->has_vectors ||
      (!soft &&
       (has_any(p, floats) ||
        strstr(" cortex-m4 cortex-m7 cortex-m33 cortex-m35p cortex-m52 cortex-m55 cortex-m85 ",
               word)));
  facts->hard_floats =
      !strcmp(abi, "hard") || (strcmp(abi, "soft") != 0 && strstr(setting->triple, "eabihf"));
}

static void describe(Processor *p) {
  const char *triple = p->m->setting->triple;
  ThumbFacts *facts = p->facts = NEW(p->m->arena, ThumbFacts, 1);
  read_features(p, facts);
  if (strstr(triple, "apple") || strstr(triple, "macho") || strstr(triple, "windows"))
    machine_fail(p->m, "Thumb on %s", triple);
  processor_add_units(p, "$r", THUMB_SP, 32);
  processor_add_units(p, "$sp", 0, 32);
  processor_add_units(p, "$lr", 0, 32);
  processor_add_units(p, "$q", 8, 128);
  facts->arm.unit = arm_add_flag_units(p, "$");
  arm_add_flag_units(p, "$fpscr_");
  processor_add_units(p, "$p0", 0, 16);
  processor_add_units(p, "$vpt", 0, 4);
  processor_add_units(p, "$ltpsize", 0, 3);
  p->stack_pointer = unit_field(p, THUMB_SP);
  p->link = unit_field(p, THUMB_LR);
  p->address_width = 32;
  p->stack_align = 8;
  p->big_endian = starts_with(triple, "thumbeb") || starts_with(triple, "armeb");
  p->mapping = (AtomicMapping){4, 4, .fences_stores = true};
}

static bool locate(const Processor *p, const char *name, Bitfield *field) {
  static const struct {
    const char *prefix;
    uint32_t unit, width, count;
  } files[] = {{"r", THUMB_R0, 32, 13},
               {"q", THUMB_Q0, 128, 8},
               {"d", THUMB_Q0, 64, 16},
               {"s", THUMB_Q0, 32, 32}};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    uint32_t number, size = p->units.items[files[i].unit].width;
    const char *rest = numbered_register(name, files[i].prefix, files[i].count, &number);
    if (rest && !*rest) {
      uint32_t low = number * files[i].width;
      *field =
          (Bitfield){files[i].unit + low / size, low % size, files[i].width, .rest = REST_KEPT};
      return true;
    }
  }
  for (uint32_t unit = THUMB_SP; unit < p->units.count; unit++)
    if (!strcmp(name, p->units.items[unit].name + 1)) {
      *field = unit_field(p, unit);
      return true;
    }
  *field = (Bitfield){.width = 32, .is_zero = true};
  return !strcmp(name, "zr");
}

// No VPT block or tail-predicated loop reaches across a call or a return.
static void resume(Processor *p, const Placement *placement) {
  (void)placement;
  processor_write(p, unit_field(p, THUMB_BLOCK), t_zero(p->g, 4));
  processor_write(p, unit_field(p, THUMB_TAIL), t_const(p->g, 3, NO_TAIL));
}

static void hand_over(Processor *p, const Placement *call) {
  (void)call;
  processor_demand(
      p, t_eq(p->g, processor_read(p, unit_field(p, THUMB_TAIL)), t_const(p->g, 3, NO_TAIL)),
      "tail predication that is left on");
}

bool is_named(const Operand *operand, const char *name) {
  return operand->kind == OPERAND_PHYSICAL && !strcmp(operand->text, name);
}

// $cpsr after a number is a condition. Anywhere else, the instruction sets the flags.
static int flags_operand(const Instruction *instruction, bool condition) {
  for (uint32_t i = 1; i < instruction->uses.count; i++)
    if (is_named(&instruction->uses.items[i], "$cpsr") &&
        (instruction->uses.items[i - 1].kind == OPERAND_IMMEDIATE) == condition)
      return (int)i;
  return 0;
}

static bool leads_to(const Function *code, const Operand *operand, uint32_t block) {
  bool is_label = operand->kind == OPERAND_BLOCK;
  const char *name = is_label                          ? code->blocks.items[operand->index].name
                     : operand->kind == OPERAND_GLOBAL ? operand->text
                                                       : NULL;
  const Global *table = name ? function_global(code, name) : NULL;
  for (uint32_t i = 0; table && i < table->fixups.count; i++)
    if (block_labelled(code, table->fixups.items[i].symbol) == block)
      return true;
  return is_label && operand->index == block;
}

// A table of branch offsets follows its instruction, which does not name it.
static bool is_target(const Function *code, uint32_t target) {
  for (uint32_t i = 0; i < code->blocks.count; i++) {
    if (i != target && leads_to(code, &(Operand){OPERAND_BLOCK, .index = i}, target))
      return true;
    EACH (instruction, code->blocks.items[i].instructions)
      EACH (operand, instruction->uses)
        if (leads_to(code, operand, target))
          return true;
  }
  return false;
}

// Each instruction is read with the condition that its IT gives it, which a jump would pass by.
static bool enters_it_block(const Function *code) {
  uint32_t left = 0;
  bool is_first = true;
  for (uint32_t i = 0; i < code->blocks.count; i++) {
    if (left && is_target(code, i))
      return true;
    EACH (instruction, code->blocks.items[i].instructions) {
      if (is_first && flags_operand(instruction, true) && !strstr(instruction->opcode, "Bcc"))
        return true;
      is_first = false;
      left -= left > 0;
      if (!strcmp(instruction->opcode, "t2IT") && instruction->uses.count == 2)
        left = 4 - (uint32_t)__builtin_ctzll((uint64_t)instruction->uses.items[1].immediate | 16);
    }
  }
  return false;
}

// Data among the instructions is aligned from the function's start.
static void enter(Processor *p, const Placement *own) {
  int64_t offset;
  const Global *self = symbol_definition(p, p->function->name, &offset);
  processor_given_aligned(p, p->code, self ? self->align : 1);
  if (enters_it_block(p->function))
    machine_fail(p->m, "a jump into an IT block");
  resume(p, own);
}

bool thumb_sets_flags(const Act *a) { return flags_operand(a->instruction, false); }

uint32_t thumb_first_source(Act *a) {
  return 1 + (is_named(operand_at(a, 1), "$cpsr") || is_named(operand_at(a, 1), "$noreg"));
}

Term thumb_symbol(Act *a, uint32_t index) {
  const char *relocation = relocation_at(a, index);
  Term address = address_at(a, index);
  if (!strcmp(relocation, "lower16") || !strcmp(relocation, "upper16"))
    return t_zext(a->g, lane_of(a->g, address, *relocation == 'u', 16), 32);
  if (*relocation)
    act_refuse(a, arena_printf(a->m->arena, "the relocation `%s`", relocation));
  return address;
}

Term thumb_value(Act *a, uint32_t index) {
  if (is_named(operand_at(a, index), "$pc"))
    return t_add_const(a->g, act_address(a), 4);
  return is_register(a, index) ? get(a, index) : t_signed(a->g, 32, number_at(a, index));
}

// The address of a function, and one to return to, come with the low bit that keeps the processor
// in Thumb. It is left in them, and is there on both sides of any comparison.
Term thumb_interworking(Act *a, Term address) {
  if (!a->p->bus)
    return address;
  processor_given(a->p, t_zext(a->g, address, 1));
  return t_and(a->g, address, t_signed(a->g, 32, -2));
}

void thumb_put(Act *a, uint32_t index, Term value) {
  if (is_named(operand_at(a, index), "$pc"))
    jump_if(a, t_bool(a->g, true), thumb_interworking(a, value));
  else
    put(a, index, value);
}

static bool loads_pc(const Instruction *instruction) {
  const Operands *uses = &instruction->uses;
  if (strstr(instruction->opcode, "LDM") || !strcmp(instruction->opcode, "tPOP"))
    return is_named(&uses->items[uses->count - 1], "$pc");
  return starts_with(instruction->opcode, "t2LDR") && is_named(&uses->items[0], "$pc");
}

static uint32_t transfer(const Function *code, const Instruction *instruction, const Row *row) {
  (void)code;
  uint32_t set = loads_pc(instruction) ? COMPUTED | LEAVES : row->transfer;
  if (!flags_operand(instruction, true))
    return set;
  // A conditional return ends its block too.
  return set & LEAVES ? (set & ~LEAVES) | COMPUTED : set;
}

static bool is_in(const Row *row, const RowFamily *family) {
  for (size_t i = 0; i < family->count; i++)
    if (row == &family->rows[i])
      return true;
  return false;
}

// Where a conditional return is not taken, the stack pointer must stay a known distance.
static void perform_return(Act *a, Term condition) {
  State before = state_copy(a->p, &a->p->state);
  Term path = a->m->path;
  a->m->path = t_and(a->g, path, condition);
  a->row->meaning(a);
  a->m->path = path;
  depart_only_if(a, condition, before);
}

static void perform(Act *a) {
  int place = flags_operand(a->instruction, true);
  Term condition = place ? arm_condition(a, (uint32_t)place - 1) : a->condition;
  bool beats = is_in(a->row, &thumb_vector_rows) || is_in(a->row, &thumb_vector_memory_rows) ||
               is_in(a->row, &thumb_predicate_rows);
  uint32_t block = thumb_known(a, THUMB_BLOCK);
  if (block && !beats) {
    act_refuse(a, "a VPT block around it");
  } else if (place && loads_pc(a->instruction)) {
    perform_return(a, condition);
  } else {
    a->condition = condition;
    a->row->meaning(a);
  }
  if (block && !a->m->failure)
    thumb_advance(a);
}

static const char *const architectures[] = {
    "thumbv8.1m.main", "thumbebv8.1m.main", "armv8.1m.main", "armebv8.1m.main", "thumbv8m.main",
    "thumbv8m.base",   "thumbv7em",         "thumbv7m",      "thumbv6m",        NULL};

static const RowFamily *const families[] = {&thumb_integer_rows,   &thumb_multiply_rows,
                                            &thumb_memory_rows,    &thumb_control_rows,
                                            &thumb_float_rows,     &thumb_lane_rows,
                                            &thumb_predicate_rows, &thumb_vector_memory_rows,
                                            &thumb_vector_rows,    NULL};

const Isa thumb_isa = {.name = "thumb",
                       .architectures = architectures,
                       .families = families,
                       .describe = describe,
                       .locate = locate,
                       .place = thumb_place,
                       .transfer = transfer,
                       .perform = perform,
                       .enter = enter,
                       .hand_over = hand_over,
                       .resume = resume};
