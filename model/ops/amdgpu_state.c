// What the legalizer reads from the hardware and the linker: hardware registers, among them the
// floating-point environment, the addresses of globals, and traps.
#include "model/memory/object.h"
#include "model/ops/amdgpu_mir.h"
#include "model/ops/pointer.h"
#include "model/state/events.h"
#include "model/state/lanes.h"

// From the instruction set manuals, "Kernel State".
enum { MODE_REGISTER = 1, TRAP_STATUS = 3, MEMORY_BASES = 15, FIRST_DENORMAL_BIT = 4 };
enum { ENVIRONMENT_MODE_BITS = 23, ENVIRONMENT_TRAP_BITS = 5 };

typedef struct {
  uint32_t id, low, width;
} Field;

static Field field_in(Step *s, uint32_t index) {
  uint64_t code = immediate(s, index);
  Field field = {code & 63, code >> 6 & 31, (uint32_t)(code >> 11 & 31) + 1};
  field.width = field.low + field.width > 32 ? 32 - field.low : field.width;
  return field;
}

// Rounding modes and exceptions are not modelled, so nothing may depend on when they change.
static void refuse_floats(Step *s) {
  if (has_lanes(s->m))
    machine_fail(s->m, "%s", s->operation->opcode);
  EACH (block, s->m->function->blocks)
    EACH (instruction, block->instructions) {
      const Operation *operation = operation_find(instruction->opcode, s->m->setting->target);
      if (operation && operation->flags & FLAG_NNAN)
        machine_fail(s->m, "%s beside arithmetic on floats", s->operation->opcode);
    }
}

// Only the top 16 bits of an aperture's address can be set.
static Term memory_bases(Machine *m) {
  Term bases = 0;
  for (int local = 0; local < 2; local++) {
    Term base = machine_input(m, local ? "$src_shared_base" : "$src_private_base", 64);
    m->possible = t_and(m->g, m->possible, t_is_zero(m->g, t_zext(m->g, base, 48)));
    bases = t_concat(m->g, t_extract(m->g, base, 48, 16), bases);
  }
  return bases;
}

// Any effect may change a register. The other registers count time or name the hardware.
static Term read_field(Step *s, Field field) {
  Machine *m = s->m;
  Graph *g = s->g;
  Term all = field.id == MEMORY_BASES
                 ? memory_bases(m)
                 : term_apply(g, arena_printf(m->arena, "hardware-register%u", field.id), false, 32,
                              m->positions[STREAM_EFFECTS]);
  if (field.id == MODE_REGISTER) {
    Term low = t_zext(g, all, FIRST_DENORMAL_BIT);
    for (int bit = 0; bit < MODE_COUNT; bit++)
      low = t_concat(g, t_not(g, m->mode[bit]), low);
    all = t_concat(g, t_extract(g, all, term_width(g, low), 32 - term_width(g, low)), low);
  } else if (field.id == TRAP_STATUS) {
    refuse_floats(s);
  } else if (field.id != MEMORY_BASES) {
    machine_fail(m, "a read of hardware register %u", field.id);
  }
  return t_zext(g, t_extract(g, all, field.low, field.width), 32);
}

static void write_field(Step *s, Field field, Element value) {
  Machine *m = s->m;
  Graph *g = s->g;
  refuse_floats(s);
  machine_require(m, value.poison, "poison in a hardware register");
  event_effect(m,
               arena_printf(m->arena, "a write to %u bits from %u of hardware register %u",
                            field.width, field.low, field.id),
               0, value_of(g, t_zext(g, value.bits, field.width)), false);
  for (uint32_t bit = 0; field.id == MODE_REGISTER && bit < MODE_COUNT; bit++)
    if (FIRST_DENORMAL_BIT + bit - field.low < field.width) {
      Term allows = t_extract(g, value.bits, FIRST_DENORMAL_BIT + bit - field.low, 1);
      m->mode[bit] = t_ite(g, m->path, t_not(g, allows), m->mode[bit]);
    }
}

static void get_register(Step *s) {
  if (has_lanes(s->m))
    machine_fail(s->m, "%s", s->operation->opcode);
  s->out[0] = value_of(s->g, read_field(s, field_in(s, 0)));
}

static void set_register(Step *s) { write_field(s, field_in(s, 0), s->in[1].at[0]); }

// LLVM's guide defines the environment as MODE in the low word and the exception flags in the high.
static const Field environment[] = {{MODE_REGISTER, 0, ENVIRONMENT_MODE_BITS},
                                    {TRAP_STATUS, 0, ENVIRONMENT_TRAP_BITS}};

static void get_environment(Step *s) {
  Term mode = read_field(s, environment[0]);
  s->out[0] = value_of(s->g, t_concat(s->g, read_field(s, environment[1]), mode));
}

static void set_environment(Step *s) {
  for (uint32_t i = 0; i < COUNT_OF(environment); i++)
    write_field(s, environment[i], value_slice(s->g, s->in[0], 32 * i, 32));
}

static bool has_flags(const Step *s, uint32_t index, const char *flags) {
  return index < s->instruction->uses.count &&
         !strcmp(operand(s, index)->target_flags ?: "", flags);
}

Term symbol_half(Step *s, uint32_t index) {
  bool is_high = has_flags(s, index, "amdgpu-abs32-hi");
  if (!is_high && !has_flags(s, index, "amdgpu-abs32-lo"))
    machine_fail(s->m, "%s with these target flags", s->operation->opcode);
  return t_extract(s->g, symbol_address(s, index, 64), is_high ? 32 : 0, 32);
}

// Until LLVM 18 the operands also held the distance of each literal from the s_getpc_b64.
static void relative_address(Step *s) {
  Machine *m = s->m;
  bool in_table = has_flags(s, 0, "amdgpu-gotprel32-lo") && has_flags(s, 1, "amdgpu-gotprel32-hi");
  bool is_pair =
      in_table || (has_flags(s, 0, "amdgpu-rel32-lo") && has_flags(s, 1, "amdgpu-rel32-hi"));
  bool is_near = s->instruction->uses.count == 2 && has_flags(s, 0, "") &&
                 operand(s, 1)->kind == OPERAND_IMMEDIATE && !operand(s, 1)->immediate;
  if ((!is_pair && !is_near) || operand(s, 0)->kind != OPERAND_GLOBAL ||
      (is_pair && strcmp(operand(s, 0)->text, operand(s, 1)->text ?: "") != 0)) {
    machine_fail(m, "%s with these operands", s->operation->opcode);
    return;
  }
  int64_t apart = is_pair ? operand(s, 1)->immediate - operand(s, 0)->immediate : 0;
  bool is_old = m->setting->release ? m->setting->release < 18 : apart == 8;
  int64_t addend = operand(s, 0)->immediate - (is_old ? 4 : 0);
  if (is_pair && apart != (is_old ? 8 : 0))
    machine_fail(m, "%s of two addresses", s->operation->opcode);
  Term address = global_address(m, operand(s, 0)->text, 64);
  if (in_table)
    address = constant_address(m, arena_printf(m->arena, "&got(%s)", operand(s, 0)->text), 64,
                               address, 8);
  s->out[0] = value_of(s->g, t_add_const(s->g, address, addend));
}

// The ids are those of the trap handler's ABI.
static void trap(Step *s) {
  enum { TRAP = 2, DEBUG_TRAP };
  uint64_t id = immediate(s, 0);
  if (id != TRAP && id != DEBUG_TRAP)
    machine_fail(s->m, "%s with this id", s->operation->opcode);
  operation_run(s->m, id == TRAP ? "G_TRAP" : "G_DEBUGTRAP", 0, NULL, 0, NULL, 0);
}

static const Operation operations[] = {
    {WHOLE("llvm.amdgcn.s.getreg", "x=#", get_register, 0)},
    {WHOLE("S_GETREG_B32", "*=#", get_register, 0)},
    {WHOLE("llvm.amdgcn.s.setreg", "=#x", set_register, 0)},
    {WHOLE("G_GET_FPENV", "z=", get_environment, 0)},
    {WHOLE("G_SET_FPENV", "=z", set_environment, 0)},
    {WHOLE("SI_PC_ADD_REL_OFFSET", "*=*", relative_address, 0)},
    {WHOLE("S_TRAP", "=#", trap, 0)},
};

const Family amdgpu_state_family = {"state", "amdgpu", operations, COUNT_OF(operations)};
