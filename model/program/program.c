#include "model/program/program.h"

#include <string.h>

const char *const flag_names[FLAG_COUNT] = {"nuw",      "nsw",  "exact",    "disjoint", "nneg",
                                            "samesign", "nusw", "inbounds", "nnan",     "ninf",
                                            "nsz",      "arcp", "contract", "afn",      "reassoc"};

const char *const passing_names[PASSING_COUNT] = {"signext",   "zeroext",    "inreg",     "sret",
                                                  "byval",     "byref",      "returned",  "nest",
                                                  "swiftself", "swiftasync", "swifterror"};

bool type_equal(Type a, Type b) {
  return a.bits == b.bits && a.lanes == b.lanes && a.pointer == b.pointer &&
         a.scalable == b.scalable && a.address_space == b.address_space;
}

const char *type_name(Arena *arena, Type type) {
  const char *element = type.pointer ? arena_printf(arena, "p%u", type.address_space)
                                     : arena_printf(arena, "s%u", type.bits);
  if (!type.lanes)
    return element;
  return arena_printf(arena, "<%s%u x %s>", type.scalable ? "vscale x " : "", type.lanes, element);
}

void function_add_fact(Arena *arena, Function *function, Instruction *instruction, Fact fact) {
  if (instruction && !instruction->facts.count++)
    instruction->facts.first = function->facts.count;
  fact.owner = instruction ? OF_INSTRUCTION : fact.owner;
  fact.text = fact.text ? fact.text : "";
  PUSH(arena, function->facts, fact);
}

const char *stack_object_label(Arena *arena, const Function *function, uint32_t index) {
  const StackObject *object = &function->stack.items[index];
  uint32_t place = 0;
  for (const StackObject *earlier = function->stack.items; earlier < object; earlier++)
    place += !earlier->fixed;
  return object->fixed ? arena_printf(arena, "the argument at %lld", (long long)object->offset)
                       : arena_printf(arena, "%%stack.%u", place);
}

const Global *function_global(const Function *function, const char *name) {
  EACH (global, function->globals)
    if (!strcmp(global->name, name))
      return global;
  return NULL;
}

const char *function_property(const Function *function, const char *key) {
  EACH (property, function->properties)
    if (!strcmp(property->key, key))
      return property->value;
  return NULL;
}

uint32_t function_size(const Function *function) {
  uint32_t count = 0;
  for (uint32_t i = 0; function && i < function->blocks.count; i++)
    count += function->blocks.items[i].instructions.count;
  return count;
}

uint32_t function_count(const Function *function, const char *opcode) {
  uint32_t count = 0;
  for (uint32_t i = 0; function && i < function->blocks.count; i++)
    EACH (instruction, function->blocks.items[i].instructions)
      count += !strcmp(instruction->opcode, opcode);
  return count;
}

const Function *module_function(const Module *module, const char *name) {
  EACH (function, module->functions)
    if (!strcmp(function->name, name))
      return function;
  return NULL;
}
