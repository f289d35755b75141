#include "model/exec/banks.h"

#include "model/ops/control.h"
#include "model/state/wave.h"

#include <stdlib.h>
#include <string.h>

static bool is_named(const char *name, const char *wanted) { return name && !strcmp(name, wanted); }

// CHECK lines and hand-written files do not say that bank selection has run.
bool has_gpu_banks(const Function *function, const Target *target) {
  bool some = false, all = true;
  EACH (reg, function->registers) {
    some |= is_named(reg->bank, "vgpr") || is_named(reg->bank, "sgpr") ||
            is_named(reg->bank, "vcc") || is_named(reg->bank, "agpr") ||
            (reg->bank && starts_with(reg->bank, "sreg_"));
    all &= reg->bank || !reg->type.bits;
  }
  return (some && all) ||
         (function->bank_selected && (some || (target && is_named(target->name, "amdgpu"))));
}

// Whether a value is put in a scalar register and taken out again, which leaves that of one lane.
static bool reads_back_scalar(const Block *block) {
  const Instruction *first = block->instructions.items, *end = first + block->instructions.count;
  for (const Instruction *write = first; write < end; write++) {
    const Operand *to = write->defs.count ? write->defs.items : NULL;
    if (!to || to->kind != OPERAND_PHYSICAL || !starts_with(to->text, "$sgpr") ||
        !is_named(write->opcode, "COPY"))
      continue;
    for (const Instruction *read = write + 1; read < end && !strstr(read->opcode, "CALL"); read++)
      EACH (used, read->uses)
        if (read->defs.count && used->kind == OPERAND_PHYSICAL && is_named(used->text, to->text))
          return true;
  }
  return false;
}

bool needs_wave(const Function *function, const Target *target) {
  if (function->is_ir)
    return false;
  EACH (block, function->blocks)
    if (reads_back_scalar(block))
      return true;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      const Operation *operation = operation_find(instruction->opcode, target);
      if (operation && operation->needs_wave)
        return true;
      EACH (defined, instruction->defs)
        if (defined->kind == OPERAND_PHYSICAL && starts_with(defined->text, WAVE_EXEC))
          return true;
    }
  return has_gpu_banks(function, target);
}

static bool is_branch(const Instruction *instruction) {
  uint32_t count = instruction->uses.count;
  return count && !instruction->defs.count &&
         instruction->uses.items[count - 1].kind == OPERAND_BLOCK;
}

bool is_waterfall(const Function *function, const Target *target, const Flow *flow,
                  const Loop *loop) {
  for (uint32_t block = 0; block < function->blocks.count; block++)
    EACH (instruction, function->blocks.items[block].instructions) {
      if (flow->loop_of[block] != loop || !is_branch(instruction))
        continue;
      const Operation *operation = operation_find(instruction->opcode, target);
      if (operation && operation->needs_wave)
        return true;
    }
  return false;
}

static uint32_t width_in_features(const char *features) {
  return !features                              ? 0
         : strstr(features, "+wavefrontsize64") ? 64
         : strstr(features, "+wavefrontsize32") ? 32
                                                : 0;
}

// From gfx10 on, the default is 32. llc records any chip that it was given in the embedded IR.
uint32_t stated_wave_width(const Function *function, const Setting *setting) {
  uint32_t width = width_in_features(function_property(function, "target-features"));
  width = width ? width : width_in_features(setting->features);
  const char *cpu = function_property(function, "target-cpu");
  cpu = cpu ? cpu : setting->cpu;
  if (width || !cpu || !*cpu)
    return width ? width : function_property(function, "calling-convention") ? 64 : 0;
  return starts_with(cpu, "gfx1") ? 32 : 64;
}

uint32_t apparent_wave_width(const Function *function) {
  bool low_half = false;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      if (strstr(instruction->opcode, "SAVEEXEC_B64"))
        return 64;
      EACH (defined, instruction->defs) {
        if (defined->kind == OPERAND_PHYSICAL && is_named(defined->text, WAVE_EXEC))
          return 64;
        low_half |= defined->kind == OPERAND_PHYSICAL && is_named(defined->text, WAVE_EXEC "_lo");
      }
    }
  return low_half ? 32 : 64;
}

// A boolean in a scalar register class, unlike one in the scalar bank, has a bit for each lane.
bool is_scalar_register(const Function *function, const Operand *operand) {
  if (operand->kind != OPERAND_VIRTUAL)
    return operand->kind != OPERAND_PHYSICAL || !is_lane_register(operand->text);
  Register reg = function->registers.items[operand->index];
  if (is_named(reg.bank, "sgpr"))
    return true;
  return reg.bank && reg.type.bits != 1 && (strstr(reg.bank, "sgpr") || strstr(reg.bank, "sreg"));
}

Type register_type(const Machine *m, uint32_t index) {
  Register reg = m->function->registers.items[index];
  const char *size = m->wave && !reg.type.bits && reg.bank ? strpbrk(reg.bank, "123456789") : NULL;
  return size ? scalar_type((uint16_t)strtoul(size, NULL, 10)) : reg.type;
}

// Consecutive words, as in sub2_sub3.
Value read_subregister(Machine *m, Value value, const char *name) {
  uint32_t first = 0, count = 0, word;
  const char *rest = name;
  while (rest && *rest) {
    rest = numbered_register(rest, count ? "_sub" : "sub", 32, &word);
    first = count ? first : word;
    rest = rest && word == first + count++ ? rest : NULL;
  }
  if (m->wave && rest && count && 32 * (first + count) <= value_width(m->g, value))
    return value_cast(m->g, value_cut(m->g, value, 32 * first, 32 * count),
                      scalar_type(32 * count));
  machine_fail(m, "subregister %s", name);
  return value;
}

// Whether the instruction runs once for the wave, whichever lanes are active.
static bool is_scalar(const Machine *m, const Operation *operation,
                      const Instruction *instruction) {
  if (operation->whole == call)
    return false;
  if (instruction->defs.count)
    return is_scalar_register(m->function, &instruction->defs.items[0]);
  return is_branch(instruction) || operation->reads_implicit || operation->whole == do_nothing ||
         starts_with(instruction->opcode, "S_");
}

// A register index and the target of a call are taken from scalar registers too.
static uint32_t scalar_operands(const Operation *operation) {
  if (is_named(operation->opcode, "G_EXTRACT_VECTOR_ELT"))
    return 1 << 1;
  if (is_named(operation->opcode, "G_INSERT_VECTOR_ELT"))
    return 1 << 2;
  return operation->whole == call ? 1 : operation->scalar_operands;
}

// Divergent control flow has its own instructions, which are not modelled.
static void require_agreement(Machine *m, Value *condition) {
  Value first = wave_first(m, *condition);
  Term differs = t_ne(m->g, value_whole(m->g, first).bits, value_whole(m->g, *condition).bits);
  if (!term_is_zero(m->g, differs))
    machine_assume(m, "all active lanes agree at a generic branch");
  machine_undefined(m, t_and(m->g, wave_is_active(m), differs), "a branch on which lanes disagree");
  *condition = first;
}

static void reject_lane_mask_copy(Machine *m, const Instruction *instruction) {
  if (!is_named(instruction->opcode, "COPY") || instruction->defs.count != 1 ||
      instruction->uses.count != 1)
    return;
  const Operand *to = instruction->defs.items, *from = instruction->uses.items;
  const Operand *reg = to->kind == OPERAND_VIRTUAL ? to : from, *other = reg == to ? from : to;
  if (reg->kind == OPERAND_VIRTUAL && other->kind == OPERAND_PHYSICAL &&
      !is_lane_register(other->text) && !is_scalar_register(m->function, reg) && m->wave->banked &&
      m->function->registers.items[reg->index].type.bits == 1)
    machine_fail(m, "a lane mask in %s", other->text);
}

static bool is_atomic_update(const Instruction *instruction) {
  EACH (access, instruction->memory)
    if (access->store)
      return true;
  return false;
}

// Each lane has its own private memory, and a flat address may lie in it.
static void note_scalar_load(Machine *m, const Instruction *instruction, const Value *in) {
  enum { FLAT, PRIVATE = 5 };
  if (!instruction->memory.count || !instruction->uses.count || !in[0].type.pointer ||
      is_atomic_update(instruction) ||
      (in[0].type.address_space != FLAT && in[0].type.address_space != PRIVATE))
    return;
  m->wave->crossed = true;
  m->wave->shares_private = t_or(m->g, m->wave->shares_private, m->path);
}

Term banks_prepare(Machine *m, const Operation *operation, const Instruction *instruction,
                   Value *in) {
  reject_lane_mask_copy(m, instruction);
  bool scalar = is_scalar(m, operation, instruction);
  uint32_t wanted = m->wave->banked ? scalar_operands(operation) : 0;
  if (scalar && instruction->defs.count && !operation->reads_lanes)
    wanted = UINT32_MAX;
  for (uint32_t i = 0; i < instruction->uses.count; i++) {
    if (!in[i].count || is_scalar_register(m->function, &instruction->uses.items[i]))
      continue;
    if (is_branch(instruction))
      require_agreement(m, &in[i]);
    else if (wanted >> (i < 32 ? i : 31) & 1)
      in[i] = wave_first(m, in[i]);
  }
  if (scalar) {
    note_scalar_load(m, instruction, in);
    return t_bool(m->g, true);
  }
  wave_run_lanes(m);
  return wave_is_active(m);
}

void banks_finish(Machine *m, const Operation *operation, const Instruction *instruction,
                  Value *out, uint32_t first_leaf) {
  bool scalar = is_scalar(m, operation, instruction);
  if (scalar)
    wave_share_choices(m, first_leaf);
  bool uniform = (scalar && !is_atomic_update(instruction)) || operation->whole == call;
  for (uint32_t i = 0; !uniform && i < instruction->defs.count; i++)
    if (is_scalar_register(m->function, &instruction->defs.items[i]))
      out[i] = wave_first(m, out[i]);
}

Value banks_move(Machine *m, const Operand *to, const Operand *from, Value value) {
  bool narrows = is_scalar_register(m->function, to) && !is_scalar_register(m->function, from);
  return narrows ? wave_first(m, value) : value;
}

Value banks_written(Machine *m, const Operand *defined, Value value, Value old) {
  Graph *g = m->g;
  Term active = wave_is_active(m);
  if (is_scalar_register(m->function, defined) || term_is_ones(g, active))
    return value;
  if (!old.count) {
    const char *name = arena_printf(m->arena, "%s.%s.unwritten", m->reference ? "after" : "before",
                                    m->function->registers.items[defined->index].name);
    old = value_of(g, wave_free_value(m, name, value_width(g, value)));
  }
  return value_ite(g, active, value, old);
}

// The bits of the exec mask that a name stands for. False if it is another register.
static bool exec_part(Machine *m, const char *name, uint32_t *low, uint32_t *width) {
  if (!starts_with(name, WAVE_EXEC))
    return false;
  const char *half = name + strlen(WAVE_EXEC);
  *low = is_named(half, "_hi") ? 32 : 0;
  *width = *half ? 32 : 64;
  m->wave->crossed = true;
  return true;
}

bool banks_read_special(Machine *m, const char *name, uint32_t width, Value *value) {
  uint32_t low, size;
  if (is_named(name, "$scc") && m->wave->scc_changed)
    machine_fail(m, "a read of $scc after an operation on masks");
  if (!exec_part(m, name, &low, &size))
    return false;
  Term part = t_extract(m->g, t_zext(m->g, m->wave->exec, 64), low, size);
  *value = value_of(m->g, t_zext(m->g, part, width ? width : size));
  return true;
}

bool banks_write_special(Machine *m, const char *name, Value value) {
  Graph *g = m->g;
  Wave *w = m->wave;
  uint32_t low, size;
  if (!exec_part(m, name, &low, &size))
    return false;
  if (low + size > w->width || value_width(g, value) != size) {
    machine_fail(m, "a write of %u bits to %s in a wave of %u lanes", value_width(g, value), name,
                 w->width);
    return true;
  }
  Element part = value_whole(g, value);
  machine_require(m, part.poison, "poison that decides which lanes run");
  Term below = low ? t_extract(g, w->exec, 0, low) : 0;
  Term above = low + size < w->width ? t_extract(g, w->exec, size, w->width - size) : 0;
  wave_set_exec(m, t_concat(g, above, t_concat(g, part.bits, below)));
  return true;
}
