// Where the variables of LDS lie. The compiler gives them constant addresses and keeps no record of
// which. Any layout in which they are aligned and apart will do for a kernel that calls nothing, so
// this guesses llc's: by alignment, then by size, then by name.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/isa/symbols.h"
#include "model/memory/object.h"
#include "model/ops/amdgpu_values.h"

#include <stdlib.h>

// llc aligns a variable for the widest access that it can hold.
static uint64_t alignment_of(const Global *global) {
  uint64_t align = global->size > 8   ? 16
                   : global->size > 4 ? 8
                   : global->size > 2 ? 4
                                      : global->size;
  return global->align > align ? global->align : align ? align : 1;
}

// One without a size gets the rest of the memory.
static int compare_globals(const void *first, const void *second) {
  const Global *a = first, *b = second;
  if (!a->size != !b->size)
    return a->size ? -1 : 1;
  if (alignment_of(a) != alignment_of(b))
    return alignment_of(a) > alignment_of(b) ? -1 : 1;
  return a->size != b->size ? (a->size > b->size ? -1 : 1) : strcmp(a->name, b->name);
}

void lay_out_local_memory(Processor *p) {
  Graph *g = p->g;
  Globals locals = {0};
  EACH (global, p->source->globals)
    if (global->address_space == LOCAL_SPACE && !symbol_is_used(p, global->name))
      PUSH(g->arena, locals, *global);
  if (!locals.count)
    return;
  if (is_callable(p) || function_count(p->source, "CALL"))
    machine_fail(p->m, "a variable in LDS that several functions may share");
  qsort(locals.items, locals.count, sizeof *locals.items, compare_globals);
  uint64_t end = 0;
  EACH (global, locals) {
    uint64_t align = alignment_of(global), start = (end + align - 1) / align * align;
    place_global(p->m, (ObjectPlace){.name = global->name, .address = t_const(g, 32, start)});
    end = start + global->size;
  }
  if (locals.count > 1 || !locals.items[0].size)
    machine_doubt(p->m, t_bool(g, true), "where the variables of LDS lie");
}
