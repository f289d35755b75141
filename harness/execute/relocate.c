#include "harness/execute/relocate.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PAGE = 4096, MAX_WORLD = 4 << 20 };

// Pages that are moved together.
typedef struct {
  uint64_t first, last, moved_first;
} Region;

typedef struct {
  Arena *arena;
  LIST(Region) regions;
} Map;

const char *binding_value(Bindings bindings, const char *name) {
  EACH (binding, bindings)
    if (!strcmp(binding->name, name))
      return binding->value;
  return NULL;
}

bool names_memory(const char *name, uint64_t *address) {
  bool is_byte = starts_with(name, "memory0[0x");
  *address = is_byte ? strtoull(strchr(name, '[') + 1, NULL, 16) : 0;
  return is_byte;
}

bool is_resident(const Global *global) {
  return !global->is_function && !(global->constant && global->defined);
}

static uint64_t number_in(const char *value) { return value ? strtoull(value, NULL, 16) : 0; }

// With a page to spare on each side.
static void add_region(Map *map, uint64_t address, uint64_t size) {
  uint64_t first = address / PAGE, last = first + (address % PAGE + size) / PAGE + 1;
  if (address)
    PUSH(map->arena, map->regions, {first - (first > 0), last, 0});
}

static int by_first(const void *a, const void *b) {
  uint64_t x = ((const Region *)a)->first, y = ((const Region *)b)->first;
  return (x > y) - (x < y);
}

// Returns the size of the image, or 0.
static uint32_t lay_out(Map *map) {
  uint64_t next = (IMAGE_ADDRESS + IMAGE_WORLD) / PAGE;
  uint32_t kept = 0;
  if (map->regions.count)
    qsort(map->regions.items, map->regions.count, sizeof(Region), by_first);
  EACH (region, map->regions) {
    Region *previous = kept ? &map->regions.items[kept - 1] : NULL;
    if (previous && region->first <= previous->last + 1)
      previous->last = region->last > previous->last ? region->last : previous->last;
    else
      map->regions.items[kept++] = *region;
  }
  map->regions.count = kept;
  EACH (region, map->regions) {
    region->moved_first = next;
    next += region->last - region->first + 1;
  }
  return next - IMAGE_ADDRESS / PAGE > MAX_WORLD / PAGE ? 0
                                                        : (uint32_t)(next * PAGE - IMAGE_ADDRESS);
}

static uint64_t moved(const Map *map, uint64_t address) {
  EACH (region, map->regions)
    if (address && region->first <= address / PAGE && address / PAGE <= region->last)
      return address + (region->moved_first - region->first) * PAGE;
  return address;
}

static const char *hex(Arena *arena, uint64_t number) {
  return arena_printf(arena, "0x%" PRIx64, number);
}

// Returns how many bytes an input points to, or 0 if it is no address.
static uint64_t reach_of(const Function *source, const char *name) {
  const Global *global = *name == '@' ? function_global(source, name + 1) : NULL;
  if (global)
    return is_resident(global) ? global->size + 1 : 0;
  EACH (argument, source->arguments) {
    const Register *reg = &source->registers.items[argument->reg];
    if (!strcmp(reg->name, name))
      return reg->type.pointer && !reg->type.lanes;
  }
  return 0;
}

static Binding moved_input(const Map *map, const Function *source, const Convention *convention,
                           Binding input) {
  const Processor *p = convention->processor;
  uint32_t index;
  if (!strcmp(input.name, p->units.items[p->stack_pointer.unit].name))
    input.value = hex(map->arena, convention_stack(convention));
  else if (numbered_register(input.name, "&indirect", convention->placement.pointers.count, &index))
    input.value = hex(map->arena, convention_pointer(index));
  else if (reach_of(source, input.name) && strcmp(input.value, "poison") != 0)
    input.value = hex(map->arena, moved(map, number_in(input.value)));
  return input;
}

static Binding moved_point(const Map *map, Binding point) {
  const char *bracket = strrchr(point.name, '[');
  if (bracket && strlen(bracket) <= strlen("[0x0123456789abcdef]"))
    point.name = arena_printf(map->arena, "%.*s[%s]", (int)(bracket - point.name), point.name,
                              hex(map->arena, moved(map, number_in(bracket + 1))));
  return point;
}

Relocated relocated(Arena *arena, const Function *source, const Convention *convention,
                    const Counterexample *counterexample, bool marks) {
  Map map = {.arena = arena};
  const Bindings bytes[] = {counterexample->memory, counterexample->expected};
  uint64_t address;
  EACH (input, counterexample->inputs)
    if (reach_of(source, input->name))
      add_region(&map, number_in(input->value), reach_of(source, input->name));
  for (size_t i = 0; i < COUNT_OF(bytes); i++)
    EACH (byte, bytes[i])
      if (names_memory(byte->name, &address))
        add_region(&map, address, 1);
  Relocated result = {.image_size = lay_out(&map)};
  EACH (input, counterexample->inputs)
    PUSH(arena, result.settings, moved_input(&map, source, convention, *input));
  EACH (choice, counterexample->choices)
    PUSH(arena, result.settings, *choice);
  EACH (output, counterexample->expected)
    if (marks && names_memory(output->name, &address) && !strchr(output->name, '#'))
      PUSH(arena, result.settings, moved_point(&map, (Binding){output->name, "0xa5", NULL}));
  EACH (byte, counterexample->memory)
    PUSH(arena, result.settings, moved_point(&map, *byte));
  EACH (point, counterexample->functions)
    PUSH(arena, result.settings, *point);
  return result;
}
