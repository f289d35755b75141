// Finds the instructions that touch a register while a load may still be on its way to it, or
// overwrite one that an export may still have to read. From AMD's RDNA3 and RDNA4 instruction sets,
// "Data Dependency Resolution". Every path through the code counts, feasible or not.
#include "model/isa/amdgpu/amdgpu.h"

#include <assert.h>
#include <stdlib.h>

// Before GFX12, SAMPLE counts together with LOAD, and LOCAL does the work of SCALAR.
typedef enum { LOAD, LOCAL, SAMPLE, RAY, SCALAR, EXPORT, STORE, COUNTER_COUNT } Counter;
enum { LOADS = (1 << EXPORT) - 1 };

// For each half of a register, how many later operations finish after the one that it waits for.
// ANY waits for every access but a scalar one.
enum { UNORDERED = -1, SETTLED = INT8_MAX, ANY = 2 * IDLE_V0, HALF_COUNT };
typedef struct {
  int8_t age[COUNTER_COUNT][HALF_COUNT];
  uint8_t exports; // a bit for each type that may be on its way; two types keep no order
} Pending;

typedef struct {
  Processor *p;
  Pending *at_block, now;
  bool flat_may_be_local, indexes, changed;
} Scan;

static void settle(Pending *now, Counter counter, int64_t count) {
  for (int8_t *age = now->age[counter]; age < now->age[counter] + HALF_COUNT; age++)
    if (!count || *age >= count)
      *age = SETTLED;
}

static void settle_all(Pending *now) {
  memset(now->age, SETTLED, sizeof now->age);
  now->exports = 0;
}

static void wait_for(Pending *now, Counter counter, int64_t count) {
  if (counter == EXPORT && !count)
    now->exports = 0;
  if (counter != EXPORT || __builtin_popcount(now->exports) < 2)
    settle(now, counter, count);
}

static void run_wait(Scan *scan, const Instruction *instruction) {
  static const struct {
    const char *older, *opcode;
    Counter counter;
  } counters[] = {{"vmcnt", "s_wait_loadcnt", LOAD},   {"lgkmcnt", "s_wait_dscnt", LOCAL},
                  {"expcnt", "s_wait_expcnt", EXPORT}, {"vmcnt", "s_wait_samplecnt", SAMPLE},
                  {NULL, "s_wait_bvhcnt", RAY},        {NULL, "s_wait_kmcnt", SCALAR},
                  {"vscnt", "s_wait_storecnt", STORE}};
  const char *name = instruction->opcode;
  // The older forms for a single counter add a register to the count.
  bool is_single = starts_with(name, "s_waitcnt_") && strstr(instruction->text, " null,");
  int64_t count = instruction->uses.count > is_single
                      ? (uint16_t)instruction->uses.items[is_single].immediate
                      : 0;
  for (size_t i = 0; i < COUNT_OF(counters); i++) {
    const char *at = counters[i].older ? strstr(instruction->text, counters[i].older) : NULL;
    if (at && !strcmp(name, "s_waitcnt"))
      wait_for(&scan->now, counters[i].counter, strtoll(strchr(at, '(') + 1, NULL, 10));
    else if ((at && is_single) || !strcmp(name, counters[i].opcode))
      wait_for(&scan->now, counters[i].counter, count);
  }
  if (!strcmp(name, "s_wait_storecnt_dscnt"))
    wait_for(&scan->now, STORE, count >> 8 & 63);
  if (!strcmp(name, "s_wait_idle"))
    settle_all(&scan->now);
  if (strstr(name, "cnt_dscnt"))
    wait_for(&scan->now, LOCAL, count & 63);
  if (!strcmp(name, "s_wait_loadcnt_dscnt"))
    wait_for(&scan->now, LOAD, count >> 8 & 63);
}

// What an instruction adds to the counters, as sets of Counter.
typedef struct {
  uint32_t counted;
  bool in_order, loads;
  bool holds_sources; // until EXPORT has counted it down
} Traffic;

static Traffic traffic_of(const Scan *scan, const Instruction *instruction) {
  uint32_t generation = chip_of(scan->p)->generation;
  const char *name = instruction->opcode, *text = instruction->text;
  if (starts_with_any(name, "s_load s_buffer_load"))
    return (Traffic){1 << (generation >= 12 ? SCALAR : LOCAL), false, true, false};
  if (starts_with_any(name, "ds_"))
    return (Traffic){1 << LOCAL, true,
                     starts_with_any(name, "ds_read ds_load ds_swizzle ds_permute ds_bpermute") ||
                         strstr(name, "_rtn"),
                     false};
  if (starts_with_any(name, "exp"))
    return (Traffic){0, true, false, true};
  if (!starts_with_any(name, "buffer_ tbuffer_ global_ scratch_ flat_ image_") ||
      strstr(name, "_wb") || (strstr(name, "_inv") && generation < 12))
    return (Traffic){0};
  bool is_atomic = strstr(name, "_atomic"),
       returns = strstr(text, " glc") || strstr(text, " sc0") || strstr(text, "RETURN");
  bool stores = strstr(name, "_store") || (is_atomic && !returns);
  bool samples = generation >= 10 &&
                 starts_with_any(name, "image_sample image_gather image_get_lod image_msaa");
  bool is_either = scan->flat_may_be_local && starts_with_any(name, "flat_");
  uint32_t counted = 1 << (stores && generation >= 10 ? STORE : samples ? SAMPLE : LOAD);
  return (Traffic){counted | is_either << LOCAL, !is_either || generation >= 10,
                   !stores && !strstr(name, "_inv"), generation == 6 && (stores || is_atomic)};
}

static uint32_t first_half(Bitfield field) { return 2 * field.unit + field.low / 16; }
static uint32_t half_count(Bitfield field) { return field.is_zero ? 0 : field.width / 16; }

static void check_register(Scan *scan, const Instruction *instruction, Bitfield field,
                           uint32_t counters) {
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    for (uint32_t i = 0; counters >> counter & 1 && i < half_count(field); i++)
      if (scan->now.age[counter][first_half(field) + i] != SETTLED) {
        const char **early = &chip_of(scan->p)->early[instruction->offset / 4];
        *early =
            *early
                ?: arena_printf(scan->p->g->arena, "`%s` before the wait that %s needs",
                                instruction->text, scan->p->units.items[field.unit + i / 2].name);
      }
}

// A load may follow another into the same register if they write it in order. The two parts of a
// flat load do not, nor on GFX12 any but those from LDS.
static bool may_overtake(const Scan *scan, const Syntax *syntax, Traffic traffic) {
  return !traffic.in_order || __builtin_popcount(traffic.counted) > 1 ||
         strstr(syntax->mnemonic, "_atomic") ||
         (chip_of(scan->p)->generation >= 12 && traffic.counted != 1 << LOCAL);
}

static bool writes_exec(const Syntax *syntax) {
  const char *name = syntax->mnemonic;
  const Word *first = syntax->words.items;
  return strstr(name, "exec_b") || starts_with(name, "v_cmpx") ||
         (syntax->words.count && first->kind == A_REGISTER && first->field.unit / 2 == EXEC / 2 &&
          !starts_with_any(name, "s_cmp s_bitcmp"));
}

static void check_words(Scan *scan, const Instruction *instruction, const Syntax *syntax,
                        Traffic traffic) {
  EACH (word, syntax->words) {
    bool is_result = word == syntax->words.items
                         ? traffic.loads || starts_with(syntax->mnemonic, "v_")
                         : starts_with(syntax->mnemonic, "v_swap");
    uint32_t counters = is_result ? LOADS | 1 << EXPORT : LOADS;
    if (is_result && traffic.loads && !may_overtake(scan, syntax, traffic))
      counters &= ~traffic.counted;
    if (word->kind == A_REGISTER)
      check_register(scan, instruction, word->field, counters);
    Syntax list = word->kind == A_LIST ? syntax_of_list(scan->p->g->arena, word) : (Syntax){0};
    EACH (member, list.words)
      check_register(scan, instruction, member->field, LOADS);
  }
  if (syntax->partner)
    check_words(scan, instruction, syntax->partner, traffic);
  if (starts_with_any(syntax->mnemonic, "s_cbranch_vcc v_div_fmas v_dual_cndmask"))
    check_register(scan, instruction, registers_at(VCC, chip_of(scan->p)->wave / 32), LOADS);
  if (writes_exec(syntax))
    check_register(scan, instruction, exec_field(scan->p), 1 << EXPORT);
}

// An index may select any register from the named one on, and only a run can tell which.
static void note_awaited(Scan *scan, const Instruction *instruction, const Syntax *syntax) {
  Awaited *awaited = &chip_of(scan->p)->awaited[instruction->offset / 4];
  for (uint32_t word = 0; word < COUNT_OF(awaited->after) && word < syntax->words.count; word++)
    for (Counter counter = 0; counter < (word ? EXPORT : STORE); counter++)
      for (uint32_t i = 0, half = first_half(syntax->words.items[word].field);
           i < 2 * LONGEST_VECTOR && half + i < ANY; i++)
        awaited->after[word] |= (uint32_t)(scan->now.age[counter][half + i] != SETTLED) << i / 2;
}

static void start(Pending *now, Counter counter, const Word *words, uint32_t count, bool in_order) {
  for (int8_t *age = now->age[counter]; in_order && age < now->age[counter] + HALF_COUNT; age++)
    *age = (int8_t)(*age + (*age != UNORDERED && *age < SETTLED - 1));
  for (uint32_t i = 0; i < count; i++)
    if (words[i].kind == A_REGISTER && (counter != EXPORT || is_vector(words[i].field)))
      memset(&now->age[counter][first_half(words[i].field)], in_order ? 0 : UNORDERED,
             half_count(words[i].field));
}

static void flow_into(Scan *scan, uint32_t block) {
  int8_t *known = &scan->at_block[block].age[0][0];
  const int8_t *arriving = &scan->now.age[0][0];
  for (size_t i = 0; i < sizeof scan->now.age; i++)
    if (arriving[i] < known[i]) {
      known[i] = arriving[i];
      scan->changed = true;
    }
  scan->changed |= scan->now.exports & ~scan->at_block[block].exports;
  scan->at_block[block].exports |= scan->now.exports;
}

static void note_in_flight(Scan *scan, const Instruction *instruction) {
  static const uint8_t kinds[COUNTER_COUNT] = {[LOAD] = RESULT_TRAFFIC,
                                               [SAMPLE] = RESULT_TRAFFIC,
                                               [LOCAL] = LOCAL_TRAFFIC,
                                               [STORE] = STORE_TRAFFIC};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (scan->now.age[counter][ANY] != SETTLED)
      chip_of(scan->p)->in_flight[instruction->offset / 4] |= kinds[counter];
}

static uint8_t export_type(const Instruction *instruction) {
  enum { POSITION = 12, PRIMITIVE = 20, SECOND_SOURCE, PARAMETER = 32 };
  int64_t target = instruction->uses.items[0].immediate;
  return (uint8_t)(1 << ((target >= POSITION) + (target >= PRIMITIVE) + (target >= SECOND_SOURCE) +
                         (target >= PARAMETER)));
}

// An export reads exec as late as its values. The wave stalls while the counter is full.
static void hold_sources(Scan *scan, const Instruction *instruction, const Syntax *syntax) {
  enum { MOST_EXPORTS = 7 };
  bool is_export = starts_with(syntax->mnemonic, "exp") && instruction->uses.count;
  start(&scan->now, EXPORT, syntax->words.items, is_export ? syntax->words.count : 1, true);
  if (is_export) {
    memset(&scan->now.age[EXPORT][first_half(registers_at(EXEC, 2))], 0, 4);
    scan->now.exports |= export_type(instruction);
  }
  settle(&scan->now, EXPORT, MOST_EXPORTS);
}

const Operand *far_label(const Processor *p, const Instruction *jump) {
  EACH (block, p->function->blocks) {
    const Operand *label = NULL;
    EACH (instruction, block->instructions) {
      if (instruction->offset == jump->offset)
        return label;
      EACH (operand, instruction->uses)
        if (operand->kind == OPERAND_BLOCK && operand->minus)
          label = operand;
    }
  }
  return NULL;
}

static bool awaits_register(const Pending *now) {
  for (Counter counter = 0; counter < EXPORT; counter++)
    for (uint32_t half = 0; half < ANY; half++)
      if (now->age[counter][half] != SETTLED)
        return true;
  return false;
}

static void scan_instruction(Scan *scan, const Instruction *instruction) {
  const Syntax *syntax = syntax_at(scan->p, instruction);
  const char *name = instruction->opcode;
  Traffic traffic = traffic_of(scan, instruction);
  if (starts_with_any(name, "s_wait"))
    run_wait(scan, instruction);
  check_words(scan, instruction, syntax, traffic);
  note_in_flight(scan, instruction);
  scan->indexes |= starts_with(name, "s_set_gpr_idx");
  if (starts_with_any(name, scan->indexes ? "v_mov s_movrel" : "v_movrel s_movrel"))
    note_awaited(scan, instruction, syntax);
  uint32_t shared = 1 << LOAD | 1 << SAMPLE;
  if (traffic.counted & shared && chip_of(scan->p)->generation < 12)
    start(&scan->now, traffic.counted >> LOAD & 1 ? SAMPLE : LOAD, NULL, 0, traffic.in_order);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (traffic.counted >> counter & 1) {
      start(&scan->now, counter, syntax->words.items, traffic.loads && syntax->words.count,
            traffic.in_order);
      if (syntax->words.count && !starts_with(name, "s_"))
        scan->now.age[counter][ANY] = UNORDERED;
    }
  if (traffic.holds_sources)
    hold_sources(scan, instruction, syntax);
  if (starts_with_any(name, "s_branch s_cbranch") && instruction->uses.count &&
      instruction->uses.items[0].kind == OPERAND_BLOCK)
    flow_into(scan, instruction->uses.items[0].index);
  if (!strcmp(name, "s_setpc_b64")) {
    const Operand *label = far_label(scan->p, instruction);
    if (label)
      flow_into(scan, label->index);
    if (awaits_register(&scan->now))
      chip_of(scan->p)->in_flight[instruction->offset / 4] |= REGISTER_TRAFFIC;
  }
  // A callee waits for all but STORE when it starts.
  if (starts_with_any(name, "s_branch s_endpgm s_setpc s_swappc"))
    settle_all(&scan->now);
  if (starts_with(name, "s_swappc") && chip_of(scan->p)->generation >= 10)
    scan->now.age[STORE][ANY] = UNORDERED;
}

// GFX7 and GFX8 reach global memory by flat instructions, which then never touch LDS. A work-group
// that is split over compute units has none.
static bool flat_may_be_local(const Processor *p) {
  const Chip *chip = chip_of(p);
  return source_accesses(p, FLAT_SPACE) && !processor_has_feature(p, "tgsplit") &&
         (chip->generation >= 9 || (chip->kind != KERNEL && !source_accesses(p, GLOBAL_SPACE) &&
                                    !source_accesses(p, CONSTANT_SPACE)));
}

void find_early_uses(Processor *p) {
  Chip *chip = chip_of(p);
  const Function *code = p->function;
  uint32_t count = code->blocks.count, size = 0;
  EACH (block, code->blocks)
    EACH (instruction, block->instructions)
      size = instruction->offset / 4 + 1;
  chip->early = NEW(p->g->arena, const char *, size);
  chip->in_flight = NEW(p->g->arena, uint8_t, size);
  chip->awaited = NEW(p->g->arena, Awaited, size);
  Scan scan = {p, NEW(p->g->arena, Pending, count + 1), .flat_may_be_local = flat_may_be_local(p),
               .changed = true};
  for (uint32_t block = 0; block <= count; block++)
    settle_all(&scan.at_block[block]);
  for (Counter counter = 0; chip->kind <= GRAPHICS_CALLABLE && counter <= EXPORT; counter++)
    if (counter < SAMPLE || counter == EXPORT || chip->generation >= 12)
      memset(scan.at_block[0].age[counter], UNORDERED, HALF_COUNT);
  if (is_callable(p) && chip->generation >= 10)
    scan.at_block[0].age[STORE][ANY] = UNORDERED;
  assert(code->blocks.items);
  while (scan.changed) {
    scan.changed = false;
    for (uint32_t block = 0; block < count; block++) {
      scan.now = scan.at_block[block];
      EACH (instruction, code->blocks.items[block].instructions)
        scan_instruction(&scan, instruction);
      bool changed = scan.changed;
      flow_into(&scan, block + 1);
      scan.changed = changed;
    }
  }
  chip->ends_early = awaits_register(&scan.at_block[count]);
}
