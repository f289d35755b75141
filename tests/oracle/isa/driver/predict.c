// Runs a sample's meanings once, as terms, and evaluates those on each state.
#include "model/backend/evaluate.h"
#include "model/isa/symbols.h"
#include "tests/oracle/isa/driver/parts.h"

#include <stdlib.h>

typedef struct {
  Term condition, address;
  uint32_t size;
} Reach;

typedef struct {
  Bus bus; // first, so that the processor leads back here
  Bench *bench;
  Arena *arena;
  Processor *p;
  Term first_window, window;
  LIST(Reach) reaches;
  Term *leaves; // by unit
  bool *varied; // by unit
  Term invalid; // the state is one that the meanings do not cover
  Term taken;   // the address of TARGET
  Evaluator *evaluator;
  uint64_t *row;
  uint64_t address;
} Model;

static Term raw(Graph *g, CoreOp op, Term a, Term b) {
  return term_intern(g, op, term_width(g, a), 0, a, b, 0);
}

static Term in_memory_order(const Processor *p, Term value) {
  Term reversed = 0;
  for (uint32_t i = 0; p->big_endian && i < term_width(p->g, value) / 8; i++)
    reversed = t_concat(p->g, reversed, lane_of(p->g, value, i, 8));
  return reversed ? reversed : value;
}

static Term access_window(Processor *p, Term condition, Term address, uint32_t size, Term value,
                          Manner manner) {
  enum { BITS = 8 * WINDOW_BYTES };
  Model *model = (Model *)p->bus;
  Graph *g = p->g;
  PUSH(model->arena, model->reaches, {condition, address, size});
  if (manner.align > 1)
    processor_demand(p, t_is_zero(g, t_zext(g, address, (uint32_t)__builtin_ctz(manner.align))),
                     "a misaligned access");
  Term offset =
      t_add_const(g, address, -(int64_t)(model->bench->data_address + model->bench->window));
  Term shift = t_zext(g, t_concat(g, t_zext(g, offset, 16), t_zero(g, 3)), BITS);
  Term old = term_intern(g, T_EXTRACT, 8 * size, 0, raw(g, T_LSHR, model->window, shift), 0, 0);
  if (!value)
    return in_memory_order(p, old);
  Term change = t_ite(g, condition, t_xor(g, old, in_memory_order(p, value)), t_zero(g, 8 * size));
  model->window = raw(g, T_XOR, model->window, raw(g, T_SHL, t_zext(g, change, BITS), shift));
  return 0;
}

static bool is_reserved(const Oracle *oracle, const char *name) {
  size_t length = strlen(name);
  for (const char *at = oracle->reserved; at && (at = strstr(at, name)); at++)
    if (!at[length] || at[length] == ' ')
      return true;
  return false;
}

// Besides what the meanings read, a state varies in what they might wrongly ignore.
static void vary_operands(Model *model, const Instruction *instruction) {
  Processor *p = model->p;
  EACH (operand, instruction->uses) {
    Bitfield field;
    if (operand->kind == OPERAND_PHYSICAL && p->isa->locate(p, operand->text + 1, &field) &&
        !field.is_zero)
      model->varied[field.unit] = true;
  }
}

static bool run_meanings(Model *model, const Sample *sample) {
  Bench *bench = model->bench;
  Graph *g = graph_new(model->arena);
  Function *none = NEW(model->arena, Function, 1);
  Machine *reference = machine_new(g, &bench->setting, none, NULL, NULL);
  Machine *m = machine_new(g, &bench->setting, sample->function, NULL, reference);
  Processor *p = model->p = processor_new(m, bench->isa, NULL);
  p->bus = &model->bus;
  model->window = model->first_window = term_leaf(g, ROLE_INPUT, "window", 8 * WINDOW_BYTES);
  model->leaves = NEW(model->arena, Term, p->units.count);
  model->varied = NEW(model->arena, bool, p->units.count);
  for (uint32_t i = 0; i < p->units.count; i++)
    model->leaves[i] = term_leaf(g, ROLE_INPUT, p->units.items[i].name, p->units.items[i].width);
  if (bench->oracle->prepare)
    bench->oracle->prepare(p);
  for (uint32_t i = 0; i < sample->length && !m->failure; i++) {
    vary_operands(model, sample_instruction(sample, i));
    processor_step(p, sample_instruction(sample, i));
  }
  model->taken = label_address(p, 1);
  model->invalid = t_or(g, t_or(g, caveats_any(g, p->faults), caveats_any(g, m->undefined)),
                        t_not(g, m->possible));
  return !m->failure && !g->fault;
}

static Term unit_result(const Model *model, uint32_t unit) {
  Term value = model->p->state.units[unit];
  return value == AS_ON_ENTRY || value == model->leaves[unit] ? 0 : value;
}

static bool prepare_evaluator(Model *model) {
  Processor *p = model->p;
  Terms roots = {0};
  const Term always[] = {model->window, model->invalid, model->taken};
  for (size_t i = 0; i < COUNT_OF(always); i++)
    PUSH(model->arena, roots, always[i]);
  for (uint32_t i = 0; i < p->units.count; i++) {
    if (p->state.units[i] == CLOBBERED)
      p->state.units[i] = machine_choice(p->m, p->units.items[i].width);
    if (unit_result(model, i))
      PUSH(model->arena, roots, p->state.units[i]);
  }
  EACH (reach, model->reaches) {
    PUSH(model->arena, roots, reach->condition);
    PUSH(model->arena, roots, reach->address);
  }
  EACH (departure, p->departures) {
    PUSH(model->arena, roots, departure->condition);
    PUSH(model->arena, roots, departure->address ? departure->address : model->taken);
  }
  model->evaluator = evaluator_new(model->arena, p->g, roots.items, roots.count);
  const Layout *layout = evaluator_layout(model->evaluator);
  model->row = NEW(model->arena, uint64_t, layout->limbs);
  uint32_t unknown = layout->has_functions;
  EACH (slot, layout->slots) {
    unknown += p->g->leaves.items[slot->leaf].role == ROLE_INPUT && slot->term != p->code &&
               slot->term != model->first_window;
    for (uint32_t i = 0; i < p->units.count; i++) {
      model->varied[i] |= slot->term == model->leaves[i];
      unknown -= slot->term == model->leaves[i];
    }
  }
  for (uint32_t i = 0; i < p->units.count; i++)
    if ((model->varied[i] || unit_result(model, i)) &&
        is_reserved(model->bench->oracle, p->units.items[i].name))
      return false;
  return !unknown;
}

// Every choice of the meanings is made of the byte `choice`.
static void evaluate_on(Model *model, const uint8_t *image, uint8_t choice) {
  const Processor *p = model->p;
  const Bench *bench = model->bench;
  EACH (slot, evaluator_layout(model->evaluator)->slots) {
    uint64_t *limbs = model->row + slot->limb;
    const uint8_t *source = slot->term == p->code               ? (uint8_t *)&model->address
                            : slot->term == model->first_window ? image + bench->window
                                                                : NULL;
    for (uint32_t i = 0; !source && i < p->units.count; i++)
      source = slot->term == model->leaves[i] ? image + i * bench->oracle->slot : NULL;
    memset(limbs, choice, limb_count(slot->width) * sizeof *limbs);
    if (source)
      memcpy(limbs, source, (slot->width + 7) / 8);
    if (slot->width % 64)
      limbs[slot->width / 64] &= (UINT64_C(1) << slot->width % 64) - 1;
  }
  evaluator_run_row(model->evaluator, model->row);
}

static uint64_t value_now(const Model *model, Term t) {
  return evaluator_value(model->evaluator, t).limbs[0];
}

static uint32_t reaches_inside(const Model *model) {
  uint64_t start = model->bench->data_address + model->bench->window;
  uint32_t count = 0;
  EACH (reach, model->reaches) {
    if (value_now(model, reach->condition) &&
        value_now(model, reach->address) - start > WINDOW_BYTES - reach->size)
      break;
    count++;
  }
  return count;
}

// Adds to one register, or to one lane of it, so that the address becomes `goal`.
static bool steer(Model *model, Image image, Term address, uint64_t goal, uint32_t inside) {
  const Processor *p = model->p;
  uint32_t size = p->address_width / 8;
  uint64_t distance = goal - value_now(model, address);
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    for (uint32_t at = 0; model->varied[unit] && at + size <= p->units.items[unit].width / 8;
         at += size) {
      uint8_t *bytes = image + unit * model->bench->oracle->slot + at;
      uint64_t old = 0, moved;
      memcpy(&old, bytes, size);
      moved = old + distance;
      memcpy(bytes, &moved, size);
      evaluate_on(model, image, 0);
      if (value_now(model, address) == goal && reaches_inside(model) >= inside)
        return true;
      memcpy(bytes, &old, size);
    }
  return false;
}

static const Departure *departure_now(const Model *model) {
  EACH (departure, model->p->departures)
    if (value_now(model, departure->condition))
      return departure;
  return NULL;
}

static bool steer_all(Model *model, Image image, bool aligned) {
  enum { FIRST_PLACE = 192, PLACES = 64 };
  Bench *bench = model->bench;
  evaluate_on(model, image, 0);
  for (uint32_t done; (done = reaches_inside(model)) < model->reaches.count;) {
    uint32_t place =
        FIRST_PLACE + dice_below(&bench->dice, PLACES) / (aligned ? 16 : 1) * (aligned ? 16 : 1);
    if (!steer(model, image, model->reaches.items[done].address,
               bench->data_address + bench->window + place, done + 1))
      return false;
  }
  const Departure *departure = departure_now(model);
  uint64_t taken = value_now(model, model->taken);
  if (departure && departure->way != GO_TRAP && departure->address &&
      value_now(model, departure->address) != taken &&
      !steer(model, image, departure->address, taken, model->reaches.count))
    return false;
  return !value_now(model, model->invalid);
}

// A load finds a boundary value, or what some register has, which compare-and-swap needs.
static void fill_memory(Model *model, Image image) {
  Bench *bench = model->bench;
  EACH (reach, model->reaches) {
    if (!value_now(model, reach->condition))
      continue;
    uint8_t *bytes = image + (value_now(model, reach->address) - bench->data_address);
    uint32_t unit = dice_below(&bench->dice, model->p->units.count);
    while (unit && !model->varied[unit])
      unit--;
    if (dice_below(&bench->dice, 2) && reach->size <= bench->oracle->slot)
      memcpy(bytes, image + unit * bench->oracle->slot, reach->size);
    else
      pick_value(&bench->dice, bytes, 8 * reach->size);
  }
}

static void vary_units(Model *model, Image image) {
  Bench *bench = model->bench;
  const uint8_t *previous = NULL;
  uint32_t previous_width = 0;
  for (uint32_t i = 0; i < model->p->units.count; i++) {
    uint8_t *bytes = image + i * bench->oracle->slot;
    uint32_t width = model->p->units.items[i].width;
    if (!model->varied[i])
      continue;
    if (previous && width == previous_width && !dice_below(&bench->dice, 8))
      memcpy(bytes, previous, bench->oracle->slot);
    else
      pick_value(&bench->dice, bytes, width);
    previous = bytes;
    previous_width = width;
  }
}

static Image result_image(Model *model, const uint8_t *input, uint8_t choice) {
  const Bench *bench = model->bench;
  Image image = arena_copy(model->arena, input, bench->image_size);
  evaluate_on(model, input, choice);
  for (uint32_t i = 0; i < model->p->units.count; i++)
    if (unit_result(model, i))
      memcpy(image + i * bench->oracle->slot,
             evaluator_value(model->evaluator, unit_result(model, i)).limbs,
             (model->p->units.items[i].width + 7) / 8);
  memcpy(image + bench->window, evaluator_value(model->evaluator, model->window).limbs,
         WINDOW_BYTES);
  return image;
}

static bool has_choices(const Model *model) {
  EACH (slot, evaluator_layout(model->evaluator)->slots)
    if (model->p->g->leaves.items[slot->leaf].role != ROLE_INPUT)
      return true;
  return false;
}

static Prediction prediction_from(Model *model, uint32_t base, Image input) {
  static const uint8_t choices[] = {0xff, 0x55, 0xaa};
  uint32_t size = model->bench->image_size;
  Prediction prediction = {base, input, .output = result_image(model, input, 0)};
  const Departure *departure = departure_now(model);
  prediction.ending = !departure                  ? ENDS_FALLING
                      : departure->way == GO_TRAP ? ENDS_TRAPPING
                                                  : ENDS_JUMPING;
  prediction.open = has_choices(model) ? arena_alloc(model->arena, size) : NULL;
  for (size_t k = 0; prediction.open && k < COUNT_OF(choices); k++) {
    const uint8_t *other = result_image(model, input, choices[k]);
    for (uint32_t i = 0; i < size; i++)
      prediction.open[i] |= other[i] ^ prediction.output[i];
  }
  return prediction;
}

Predictions predict(Bench *bench, Arena *arena, const Sample *sample, uint32_t index) {
  Model model = {{access_window}, bench, arena, .address = sample_address(bench, index)};
  Predictions all = {0};
  if (!run_meanings(&model, sample) || !prepare_evaluator(&model))
    return all;
  const char *effort = getenv("ORACLE_EFFORT");
  uint32_t states = bench->oracle->states * (effort ? (uint32_t)strtoul(effort, NULL, 10) : 1);
  for (uint32_t i = 0; i < states; i++) {
    Image image = arena_copy(arena, bench->bases[i % BASE_COUNT], bench->image_size);
    vary_units(&model, image);
    for (uint32_t k = 0; bench->oracle->adjust && k < sample->length; k++)
      bench->oracle->adjust(&(Trial){sample_instruction(sample, k), image, &bench->dice});
    if (!steer_all(&model, image, i % 4 < 3))
      continue;
    fill_memory(&model, image);
    if (steer_all(&model, image, true))
      PUSH(arena, all, prediction_from(&model, i % BASE_COUNT, image));
    if (all.count && all.items[all.count - 1].ending == ENDS_TRAPPING)
      break;
  }
  return all;
}
