// Loops of one block that lanes leave one by one. The branch back is taken while the observed lane
// is active. The trips that other lanes make after that leave alone its registers and its bit of
// the masks that the loop gathers, and may change every other scalar that a trip writes.
//
// Each trip starts by forgetting the other lanes' bits of those masks. So where the lane's own bits
// are as they were, the masks can go back to the header unchanged, and need no invariant.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/term/facts.h"

// What a trip makes of an inactive lane's bit of a mask: one of these, or the bit that the mask in
// that unit had at the header.
enum { UNKNOWN = V0, CLEAR };

struct LaneLoop {
  const Instruction *first, *branch;
  uint16_t bit[V0]; // by the first unit of a mask
  bool is_written[V0];
  uint32_t gathered[MOST_LEAVING], count; // the units of those masks, exec among them
  Term at_header[MOST_LEAVING];
};

static uint16_t bit_of(const struct LaneLoop *loop, const Syntax *syntax, uint32_t index) {
  const Word *word = index < syntax->words.count ? &syntax->words.items[index] : NULL;
  if (word && word->kind == A_INTEGER && !word->integer)
    return CLEAR;
  return word && word->kind == A_REGISTER && !word->field.is_zero && word->field.unit < V0
             ? loop->bit[word->field.unit]
             : UNKNOWN;
}

static uint16_t bit_after(const struct LaneLoop *loop, const Syntax *syntax) {
  const char *name = syntax->mnemonic;
  uint16_t x = bit_of(loop, syntax, 1), y = bit_of(loop, syntax, 2);
  if (starts_with(name, "v_cmp"))
    return CLEAR;
  if (starts_with(name, "s_mov_b"))
    return x;
  if (starts_with(name, "s_and_b"))
    return x == CLEAR || y == CLEAR ? CLEAR : UNKNOWN;
  if (starts_with_any(name, "s_andn2_b s_and_not1_b"))
    return x == CLEAR || y == CLEAR ? x : UNKNOWN;
  if (starts_with_any(name, "s_or_b s_xor_b"))
    return x == CLEAR ? y : y == CLEAR ? x : UNKNOWN;
  return UNKNOWN;
}

static void write_word(struct LaneLoop *loop, const Word *word, uint16_t bit, uint32_t wave) {
  Bitfield field = word->field;
  for (uint32_t i = 0; word->kind == A_REGISTER && field.unit < V0 && i < units_in(field); i++) {
    loop->is_written[field.unit + i] = true;
    loop->bit[(field.unit + i) & ~(wave / 64)] = field.width == wave ? bit : UNKNOWN;
  }
}

// Returns false if the instruction may touch an inactive lane.
static bool follow(Processor *p, struct LaneLoop *loop, const Instruction *instruction) {
  const Syntax *syntax = syntax_at(p, instruction);
  const char *name = syntax->mnemonic;
  uint32_t wave = chip_of(p)->wave;
  if (starts_with_any(
          name,
          "s_cbranch s_branch s_set s_swappc s_endpgm s_trap s_denorm s_movreld v_writelane") ||
      strstr(name, "exec"))
    return false;
  bool has_carry =
      *name == 'v' && syntax->words.count > 3 && !starts_with(name, "v_cndmask") &&
      (strstr(name, "_co") ||
       starts_with_any(name, "v_add_i32 v_add_u32 v_addc v_sub v_mad_u64 v_mad_i64 v_div_scale"));
  if (syntax->words.count && !starts_with_any(name, "s_cmp s_bitcmp") &&
      (!starts_with(name, "v_cmpx") || syntax->words.count > 2))
    write_word(loop, syntax->words.items, bit_after(loop, syntax), wave);
  if (has_carry)
    write_word(loop, &syntax->words.items[1], CLEAR, wave);
  return loop->bit[EXEC] == CLEAR;
}

// The branch must be followed by more of its block, which then nothing else leads to.
static bool find_loop(Processor *p, const Block *block, struct LaneLoop *loop) {
  const Instruction *at = block->instructions.items, *end = at + block->instructions.count;
  *loop = (struct LaneLoop){.first = at, .is_written[SCC] = true};
  for (uint32_t unit = 0; unit < V0; unit++)
    loop->bit[unit] = (uint16_t)(unit == EXEC ? CLEAR : unit);
  while (at < end && follow(p, loop, at))
    at++;
  if (at + 1 >= end || strcmp(at->opcode, "s_cbranch_execnz") != 0 ||
      at->uses.items[0].kind != OPERAND_BLOCK ||
      &p->function->blocks.items[at->uses.items[0].index] != block)
    return false;
  loop->branch = at;
  loop->gathered[loop->count++] = EXEC;
  for (uint32_t unit = 0; unit < M0 && loop->count < MOST_LEAVING; unit += chip_of(p)->wave / 32)
    if (loop->is_written[unit] && loop->bit[unit] == unit)
      loop->gathered[loop->count++] = unit;
  return true;
}

void find_loops(Processor *p) {
  struct LaneLoop loop;
  EACH (block, p->function->blocks)
    if (find_loop(p, block, &loop))
      PUSH(p->g->arena, chip_of(p)->loops, arena_copy(p->g->arena, &loop, sizeof loop));
}

static Bitfield mask_at(const Processor *p, uint32_t unit) {
  return registers_at(unit, chip_of(p)->wave / 32);
}

static void begin_trip(Processor *p, struct LaneLoop *loop) {
  if (!term_is_zero(p->g, lanes_bit(p->m, IDLE, processor_read(p, exec_field(p)))))
    machine_fail(p->m, "a divergent loop with lanes active that are off on entry");
  for (uint32_t i = 0; i < loop->count; i++) {
    loop->at_header[i] = processor_read(p, mask_at(p, loop->gathered[i]));
    processor_write(p, mask_at(p, loop->gathered[i]),
                    lanes_disturbed(p->m, loop->at_header[i], true));
  }
}

static void leave(Processor *p, const struct LaneLoop *loop) {
  for (uint32_t unit = 0; unit < EXEC; unit++)
    if (loop->is_written[unit])
      p->state.units[unit] = lanes_disturbed(p->m, processor_read(p, unit_field(p, unit)), false);
  processor_clobber(p, unit_field(p, SCC));
  for (uint32_t i = 1; i < loop->count; i++)
    processor_write(p, mask_at(p, loop->gathered[i]),
                    lanes_disturbed(p->m, processor_read(p, mask_at(p, LEAVING + 2 * i)), true));
  processor_write(p, exec_field(p), t_zero(p->g, chip_of(p)->wave));
}

void loop_before(Processor *p, const Instruction *instruction) {
  EACH (loop, chip_of(p)->loops)
    if ((*loop)->first->offset == instruction->offset)
      begin_trip(p, *loop);
    else if ((*loop)->branch[1].offset == instruction->offset)
      leave(p, *loop);
}

static Truth truth_of(Graph *g, Term premise, Term bit) {
  return term_is_const(g, bit) ? (Truth)term_is_ones(g, bit) : truth_given(g, premise, true, bit);
}

static bool keeps_own_bits(Machine *m, Term again, Term old, Term now) {
  Term before = lanes_bit(m, LIVE, old), after = lanes_bit(m, LIVE, now);
  Truth truth = truth_of(m->g, again, before);
  return lanes_bit(m, IDLE, old) == lanes_bit(m, IDLE, now) &&
         (before == after || (truth != TRUTH_UNKNOWN && truth == truth_of(m->g, again, after)));
}

Term loop_goes_on(Act *a) {
  Processor *p = a->p;
  EACH (each, chip(a)->loops) {
    const struct LaneLoop *loop = *each;
    if (loop->branch->offset != a->instruction->offset)
      continue;
    for (uint32_t i = 0; i < loop->count; i++) {
      Term now = processor_read(p, mask_at(p, loop->gathered[i]));
      processor_write(p, mask_at(p, LEAVING + 2 * i), now);
      if (keeps_own_bits(a->m, is_active(a), loop->at_header[i], now))
        processor_write(p, mask_at(p, loop->gathered[i]), loop->at_header[i]);
    }
    return is_active(a);
  }
  return 0;
}
