#include "model/isa/act.h"

#include "model/isa/atomics.h"
#include "model/isa/symbols.h"

#include <ctype.h>

void act_refuse(Act *a, const char *what) {
  machine_fail(a->m, "%s with %s", a->instruction->opcode, what);
}

bool matched(const Act *a, uint32_t part, const char *text) {
  return a->match.text[part] && strlen(text) == a->match.length[part] &&
         !strncmp(a->match.text[part], text, a->match.length[part]);
}

uint32_t matched_number(const Act *a, uint32_t part) {
  const char *text = a->match.text[part];
  uint32_t at = 0, number = 0, length = a->match.length[part];
  while (at < length && !isdigit((unsigned char)text[at]))
    at++;
  for (; at < length && isdigit((unsigned char)text[at]); at++)
    number = 10 * number + (uint32_t)(text[at] - '0');
  return number;
}

uint32_t operand_total(const Act *a) { return a->instruction->uses.count; }

const Operand *operand_at(Act *a, uint32_t index) {
  static const Operand none = {.kind = OPERAND_OTHER, .text = ""};
  if (index < operand_total(a))
    return &a->instruction->uses.items[index];
  act_refuse(a, "too few operands");
  return &none;
}

bool is_register(Act *a, uint32_t index) {
  const Operand *operand = operand_at(a, index);
  return operand->kind == OPERAND_PHYSICAL && strcmp(operand->text, "$noreg") != 0;
}

bool is_symbolic(Act *a, uint32_t index) {
  OperandKind kind = operand_at(a, index)->kind;
  return kind == OPERAND_GLOBAL || kind == OPERAND_BLOCK;
}

static const char *register_name(Act *a, uint32_t index) {
  if (is_register(a, index))
    return operand_at(a, index)->text;
  act_refuse(a, "another operand where a register belongs");
  return "$";
}

Bitfield field_at(Act *a, uint32_t index) {
  return processor_locate(a->p, register_name(a, index));
}

uint32_t member_count(Act *a, uint32_t index) {
  uint32_t count = 1;
  for (const char *at = register_name(a, index); *at; at++)
    count += *at == '_';
  return count;
}

Bitfield member_at(Act *a, uint32_t index, uint32_t member) {
  const char *name = register_name(a, index);
  for (; member && *name; name++)
    member -= *name == '_';
  return processor_locate(a->p, arena_strndup(a->g->arena, name, strcspn(name, "_")));
}

int64_t number_at(Act *a, uint32_t index) {
  const Operand *operand = operand_at(a, index);
  if (operand->kind == OPERAND_IMMEDIATE)
    return operand->immediate;
  act_refuse(a, "another operand where a number belongs");
  return 0;
}

Term get_field(Act *a, Bitfield field) { return processor_read(a->p, field); }
Term get(Act *a, uint32_t index) { return get_field(a, field_at(a, index)); }
void put(Act *a, uint32_t index, Term value) { put_field(a, field_at(a, index), value); }

void put_field(Act *a, Bitfield field, Term value) {
  Processor *p = a->p;
  Graph *g = a->g;
  if (field.is_zero || !field.width)
    return;
  value = t_zext(g, value, field.width);
  PUSH(g->arena, p->written, {.kind = OPERAND_PHYSICAL, .text = p->units.items[field.unit].name});
  PUSH(g->arena, p->results, value_of(g, value));
  if (!term_is_ones(g, a->condition)) {
    uint32_t whole = p->units.items[field.unit].width - field.low;
    if (field.rest != REST_KEPT && whole > field.width) {
      uint32_t above = whole - field.width;
      value = t_concat(g, field.rest == REST_ONES ? t_ones(g, above) : t_zero(g, above), value);
      field.width = whole;
    }
    value = t_ite(g, a->condition, value, get_field(a, field));
  }
  processor_write(p, field, value);
}

const char *relocation_at(Act *a, uint32_t index) {
  const char *name = operand_at(a, index)->target_flags;
  return name ? name : "";
}

static bool is_of_thread(const char *relocation) {
  return strstr(relocation, "tls") || strstr(relocation, "tprel") || strstr(relocation, "tpoff");
}

static Term symbol_of(Act *a, uint32_t index) {
  const Operand *operand = operand_at(a, index);
  if (operand->kind == OPERAND_GLOBAL && !a->p->function->is_mir)
    symbol_expect_kind(a->p, operand->text, is_of_thread(relocation_at(a, index)));
  if (operand->kind == OPERAND_BLOCK)
    return label_address(a->p, operand->index);
  if (operand->kind == OPERAND_GLOBAL)
    return symbol_term(a->p, operand->text);
  act_refuse(a, "another operand where a symbol belongs");
  return t_zero(a->g, a->p->address_width);
}

Term address_at(Act *a, uint32_t index) {
  const Operand *operand = operand_at(a, index);
  Term address = t_add_const(a->g, symbol_of(a, index), operand->immediate);
  if (!operand->minus)
    return address;
  return t_sub(a->g, address,
               t_zext(a->g, symbol_term(a->p, operand->minus), term_width(a->g, address)));
}

Term linker_word(Act *a, const char *name, Term value) {
  Term root = constant_word(a->p, name, value);
  if (!root)
    act_refuse(a, "a linker's word that has two values");
  return root ? root : t_zero(a->g, a->p->address_width);
}

Term table_entry_at(Act *a, uint32_t index) {
  const Operand *operand = operand_at(a, index);
  Term address = t_zext(a->g, symbol_of(a, index), a->p->address_width);
  const char *name = operand->kind == OPERAND_BLOCK
                         ? a->p->function->blocks.items[operand->index].name
                         : operand->text;
  return linker_word(a, arena_printf(a->g->arena, "got(%s)", name ? name : ""), address);
}

Term act_address(Act *a) { return t_add_const(a->g, a->p->code, a->instruction->offset); }

Term act_access(Act *a, Term address, uint32_t bytes, Term value, Manner manner) {
  Term path = a->m->path, loaded = 0;
  // Any store may end a reservation, and may do so at every attempt.
  if (value && a->p->atomics.reservations.count && !a->p->bus)
    drop_reservation(a);
  a->m->path = t_and(a->g, path, a->condition);
  if (a->p->bus)
    loaded = a->p->bus->access(a->p, a->condition, address, bytes, value, manner);
  else if (value)
    processor_store(a->p, a->condition, address, value, manner);
  else
    loaded = processor_load(a->p, address, bytes, manner);
  a->m->path = path;
  return loaded;
}

static Term access_as(Act *a, Term address, uint32_t bytes, Term value, Manner manner) {
  return (a->p->atomics.sites.count ? plain_access : act_access)(a, address, bytes, value, manner);
}

Term load_as(Act *a, Term address, uint32_t bytes, Manner manner) {
  return access_as(a, address, bytes, 0, manner);
}

void store_as(Act *a, Term address, Term value, Manner manner) {
  access_as(a, address, term_width(a->g, value) / 8, value, manner);
}

static void depart(Act *a, Departure departure) {
  departure.condition =
      departure.condition ? t_and(a->g, a->condition, departure.condition) : a->condition;
  PUSH(a->g->arena, a->p->departures, departure);
}

void jump_if(Act *a, Term condition, Term address) {
  depart(a, (Departure){GO_JUMP, condition, .address = address});
}

void call_to(Act *a, Term address) { depart(a, (Departure){GO_CALL, .address = address}); }
void return_to(Act *a, Term address) { depart(a, (Departure){GO_RETURN, .address = address}); }
void end_program(Act *a) { depart(a, (Departure){.way = GO_END}); }

void depart_only_if(Act *a, Term condition, State otherwise) {
  Processor *p = a->p;
  if (!p->departures.count)
    return;
  Departure *last = &p->departures.items[p->departures.count - 1];
  last->condition = t_and(a->g, last->condition, condition);
  if (p->bus)
    p->state = state_merge(p, last->condition, p->state, otherwise);
  else
    last->otherwise = arena_copy(a->g->arena, &otherwise, sizeof otherwise);
}

void trap_as(Act *a, const char *opcodes, Term code) {
  depart(a, (Departure){GO_TRAP, .address = code, .trap = opcodes});
}

Term with_bits(Graph *g, Term whole, uint32_t low, Term part) {
  uint32_t high = low + term_width(g, part), width = term_width(g, whole);
  Term above = high < width ? t_extract(g, whole, high, width - high) : 0;
  return t_concat(g, above, t_concat(g, part, low ? t_extract(g, whole, 0, low) : 0));
}

Term generic_result(Act *a, const char *opcode, uint32_t width, Term x, Term y, Term z) {
  const Term terms[] = {x, y, z};
  Value in[COUNT_OF(terms)];
  uint32_t count = 0;
  for (; count < COUNT_OF(terms) && terms[count]; count++)
    in[count] = value_of(a->g, terms[count]);
  Element result = operation_call(a->m, opcode, 0, scalar_type(width), in, count).at[0];
  if (term_is_zero(a->g, result.poison))
    return result.bits;
  return t_ite(a->g, result.poison, machine_choice(a->m, width), result.bits);
}
