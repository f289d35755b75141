#include "harness/execute/confirm.h"

#include "harness/execute/relocate.h"
#include "harness/execute/starts.h"
#include "harness/run/assemble.h"
#include "model/code/piece.h"

#include <signal.h>
#include <stdlib.h>

typedef struct {
  Arena *arena;
  const Function *source;
  const Convention *convention;
  const Counterexample *run; // with the addresses of the sandbox
  Sandbox sandbox;
  Image image;
} Trial;

static Bits input_bits(const Trial *t, const char *name, uint32_t width) {
  const char *value = binding_value(t->run->inputs, name);
  Bits bits;
  return value && bits_parse(t->arena, width, value, &bits) ? bits
                                                            : bits_from_u64(t->arena, width, 0);
}

static bool in_image(const Trial *t, uint64_t address) {
  return address - IMAGE_ADDRESS < t->sandbox.image_size;
}

static bool fill_image(Trial *t) {
  const Processor *p = t->convention->processor;
  const Function *source = t->source;
  uint64_t address;
  t->image = arena_alloc(t->arena, t->sandbox.image_size);
  for (uint32_t i = 0; i < p->units.count; i++)
    image_write(t->image, image_field(unit_field(p, i)),
                input_bits(t, p->units.items[i].name, p->units.items[i].width));
  EACH (byte, t->run->memory)
    if (names_memory(byte->name, &address) && in_image(t, address))
      t->image[address - IMAGE_ADDRESS] = (uint8_t)strtoul(byte->value, NULL, 16);
  EACH (global, source->globals) {
    address = input_bits(t, arena_printf(t->arena, "@%s", global->name), 64).limbs[0];
    if (is_resident(global) && in_image(t, address))
      PUSH(t->arena, t->sandbox.residents, {global->name, address});
  }
  Bits *arguments = NEW(t->arena, Bits, source->arguments.count);
  for (uint32_t i = 0; i < source->arguments.count; i++) {
    const Register *reg = &source->registers.items[source->arguments.items[i].reg];
    arguments[i] = input_bits(t, reg->name, type_size(reg->type));
  }
  return image_enter(t->convention, t->image, arguments);
}

// Where the pieces have the output of this name. Of a call, only registers are looked at.
static bool find_among(const Trial *t, const Placement *placement, Pieces pieces, const char *name,
                       uint64_t *at, uint32_t *width) {
  const Processor *p = t->convention->processor;
  EACH (piece, pieces)
    if (!piece->is_contents && !strcmp(name, spot_name(p, piece->spot)) &&
        (placement == &t->convention->placement || piece->spot.medium == IN_REGISTER)) {
      *at = image_spot(t->convention, piece->spot);
      *width = piece_bits(piece);
      return true;
    }
  return false;
}

static bool find_at_return(const Trial *t, const char *name, uint64_t *at, uint32_t *width) {
  const Processor *p = t->convention->processor;
  const Placement *own = &t->convention->placement;
  EACH (field, own->preserved)
    if (starts_with(name, arena_printf(t->arena, "%s,", p->units.items[field->unit].name))) {
      *at = image_field(*field);
      *width = field->width;
      return true;
    }
  if (!strcmp(name, "the stack pointer")) {
    *at = image_field(p->stack_pointer);
    *width = p->stack_pointer.width;
    return true;
  }
  return find_among(t, own, own->results, name, at, width);
}

static bool find_at_call(const Trial *t, const char *callee, const char *name, uint64_t *at,
                         uint32_t *width) {
  Processor *p = t->convention->processor;
  const char *ending = strstr(name, " at the call to ");
  const char *named = ending ? ending + strlen(" at the call to ") : NULL;
  if (!named || (strcmp(named, callee) != 0 && (*callee != '_' || strcmp(named, callee + 1) != 0)))
    return false;
  EACH (block, t->source->blocks)
    EACH (call, block->instructions) {
      if (!call->signature || call->uses.items[0].kind != OPERAND_GLOBAL ||
          strcmp(call->uses.items[0].text, named) != 0)
        continue;
      Placement placement = {.signature = call->signature};
      p->isa->place(p, call->signature, true, &placement);
      return find_among(t, &placement, placement.arguments,
                        arena_strndup(t->arena, name, (size_t)(ending - name)), at, width);
    }
  return false;
}

// NULL if the image does not show the output.
static const char *observed(const Trial *t, const char *name) {
  const char *callee = sandbox_callee(&t->sandbox, t->image);
  uint64_t at;
  uint32_t width = 8;
  if (!callee && names_memory(name, &at) && in_image(t, at))
    at = 8 * (at - IMAGE_ADDRESS);
  else if (callee ? !find_at_call(t, callee, name, &at, &width)
                  : !find_at_return(t, name, &at, &width))
    return NULL;
  return bits_format(t->arena, image_read(t->arena, t->image, at, width));
}

static bool differs(const Counterexample *run, const Binding *expected) {
  const char *actual = binding_value(run->actual, expected->name);
  return actual && strcmp(expected->value, "poison") != 0 && strcmp(expected->value, actual) != 0;
}

// Only these are sure to stop a process. Another signal may come from memory that was not moved.
static bool explains(const Trial *t, int signal) {
  EACH (expected, t->run->expected)
    if (differs(t->run, expected) &&
        (signal == SIGFPE ? starts_with(expected->name, "a division that faults")
                          : signal == SIGSEGV && starts_with(expected->name, "the return address")))
      return true;
  return false;
}

// A preserved register may be lost to anything that the model leaves arbitrary.
static const char *judge(const Trial *t, bool *confirmed) {
  const char *callee = sandbox_callee(&t->sandbox, t->image), *other = NULL;
  EACH (expected, t->run->expected) {
    const char *value = differs(t->run, expected) ? observed(t, expected->name) : NULL;
    if (!value)
      continue;
    const char *text = arena_printf(t->arena, "%s = %s", expected->name, value);
    *confirmed = strstr(expected->name, "must be preserved")
                     ? strcmp(value, expected->value) != 0
                     : !strcmp(value, binding_value(t->run->actual, expected->name));
    if (*confirmed)
      return text;
    other = other ?: text;
  }
  return other ? arena_printf(t->arena, "a run %s gave %s", t->sandbox.where, other)
         : callee
             ? arena_printf(t->arena, "the difference does not show before the call to %s", callee)
             : "the difference is not one that a run shows";
}

static const char *execute(Trial *t, bool *confirmed) {
  if (!fill_image(t))
    return "its arguments take too much room";
  const char *failure = sandbox_build(&t->sandbox);
  int signal = 0;
  if (failure)
    return failure;
  if (sandbox_run(&t->sandbox, t->image, 1, &signal))
    return judge(t, confirmed);
  *confirmed = explains(t, signal);
  return signal ? arena_printf(t->arena, "it stops with SIG%s", sigabbrev_np(signal))
                : "it does not finish";
}

static bool still_refutes(const Counterexample *run) {
  bool any = false;
  EACH (remark, run->remarks)
    if (strstr(*remark, "does not count"))
      return false;
  EACH (expected, run->expected)
    any |= differs(run, expected);
  return any;
}

// Returns what the run gave, or why there is none.
static const char *attempt(Trial t, const Function *code, const CheckOptions *options,
                           Relocated moved, const char **where) {
  Result failure;
  t.run = moved.image_size ? check_run(t.arena, t.source, code, options, moved.settings, &failure)
                           : NULL;
  if (!t.run || !still_refutes(t.run))
    return "it rests on addresses that a process cannot have";
  TargetName target = {options->triple, options->cpu, options->features};
  t.sandbox = (Sandbox){t.arena, function_target(t.arena, t.source, target),
                        t.convention->processor, .image_size = moved.image_size};
  PUSH(t.arena, t.sandbox.functions, code);
  bool confirmed = false;
  const char *outcome = execute(&t, &confirmed);
  *where = confirmed ? t.sandbox.where : NULL;
  sandbox_remove(&t.sandbox);
  return outcome;
}

void confirm_result(Arena *arena, const Function *before, const Function *after,
                    const CheckOptions *options, Result *result) {
  if (result->verdict != VERDICT_REFUTED || !result->counterexample || !after ||
      !after->is_assembly || !start_for(options->triple))
    return;
  Trial t = {arena, before, .convention = convention_of(arena, before, options)};
  if (!t.convention)
    return;
  Relocated plain = relocated(arena, before, t.convention, result->counterexample, false);
  Relocated marked = relocated(arena, before, t.convention, result->counterexample, true);
  result->execution = attempt(t, after, options, plain, &result->executed);
  if (result->executed || marked.settings.count == plain.settings.count)
    return;
  const char *outcome = attempt(t, after, options, marked, &result->executed);
  result->execution = result->executed ? outcome : result->execution;
}
