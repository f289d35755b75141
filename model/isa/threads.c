#include "model/isa/threads.h"

static Term scrambled(Processor *p, Term address) {
  return t_xor(p->g, address, machine_input(p->m, "&thread_key", p->address_width));
}

Term thread_entry(Act *a, const char *name, Term address) {
  return linker_word(a, arena_printf(a->g->arena, "tls(%s)", name), scrambled(a->p, address));
}

Term thread_address(Processor *p, Term entry) {
  return scrambled(p, processor_load(p, entry, p->address_width / 8, (Manner){0}));
}
