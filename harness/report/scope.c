// What a campaign could check, so that the heat map can tell a gap from what does not apply.
#include "harness/campaign/generate/form.h"
#include "harness/campaign/ir/rows.h"
#include "harness/report/report.h"
#include "harness/run/flags.h"

#include <glib.h>

enum { WIDEST = 257 };

// Those of the release that lowproof is built on.
static const char *const llvm_opcodes[] = {
#define HANDLE_TARGET_OPCODE(name) #name,
#include <llvm/Support/TargetOpcodes.def>
};

// A character for each width from 1: whether the opcode can have such a main type.
static json_t *widths_data(const Operation *operation, Type type) {
  char widths[WIDEST];
  for (type.bits = 1; type.bits <= WIDEST; type.bits++)
    widths[type.bits - 1] = form_admits(operation, type) ? '1' : '0';
  return json_stringn(widths, WIDEST);
}

static json_t *domain_data(const Operation *operation) {
  // clang-format off
  return json_pack("{so so so so}",
                   "integer", widths_data(operation, (Type){0}),
                   "integers", widths_data(operation, (Type){.lanes = 2}),
                   "pointer", json_string(form_admits(operation, (Type){64, .pointer = true}) ? "1" : "0"),
                   "pointers", json_string(form_admits(operation, (Type){64, 2, .pointer = true}) ? "1" : "0"));
  // clang-format on
}

// Most opcodes share their domain with others, and name it by its place.
static void add_opcode(json_t *scope, const char *opcode, json_t *domain) {
  json_t *domains = json_object_get(scope, "domains");
  size_t place = 0;
  while (place < json_array_size(domains) && !json_equal(json_array_get(domains, place), domain))
    place++;
  if (place == json_array_size(domains))
    json_array_append(domains, domain);
  json_decref(domain);
  json_object_set_new(json_object_get(scope, "opcodes"), opcode, json_integer((json_int_t)place));
}

static json_t *empty_scope(void) {
  return json_pack("{s{} s[] s{}}", "opcodes", "domains", "left_out");
}

static json_t *mir_scope(Arena *arena) {
  json_t *scope = empty_scope();
  Operations generated = operations_generated(arena);
  EACH (operation, generated)
    add_opcode(scope, (*operation)->opcode, domain_data(*operation));
  for (size_t i = 0; i < COUNT_OF(llvm_opcodes); i++) {
    const char *opcode = llvm_opcodes[i];
    if (starts_with(opcode, "G_") && !json_object_get(json_object_get(scope, "opcodes"), opcode))
      json_object_set_new(json_object_get(scope, "left_out"), opcode,
                          json_string(operation_find(opcode, NULL)
                                          ? "never checked: campaigns do not generate it"
                                          : "never checked: it has no row in lowproof's table"));
  }
  return scope;
}

static json_t *row_widths(const Row *row, Type type) {
  char widths[WIDEST];
  for (type.bits = 1; type.bits <= WIDEST; type.bits++)
    widths[type.bits - 1] = row_gives(row, type) ? '1' : '0';
  return json_stringn(widths, WIDEST);
}

static json_t *ir_scope(Arena *arena) {
  static const char *const types[] = {
      "i1",     "i8",  "i16",       "i32",       "i64",       "i128",      "half",       "float",
      "double", "ptr", "<16 x i8>", "<8 x i16>", "<4 x i32>", "<2 x i64>", "<4 x float>"};
  json_t *scope = empty_scope(), *names = json_array();
  Rows rows = ir_rows(arena);
  EACH (each, rows) {
    const Row *row = *each;
    const char *pointers = row_gives(row, (Type){64, .pointer = true}) ? "1" : "0";
    // clang-format off
    add_opcode(scope, row->name, json_pack("{so so so so ss ss}",
               "integer", row_widths(row, (Type){0}),
               "integers", row_widths(row, (Type){.lanes = 4}),
               "float", row_widths(row, (Type){.floating = true}),
               "floats", row_widths(row, (Type){.lanes = 4, .floating = true}),
               "pointer", pointers, "pointers", "0"));
    // clang-format on
  }
  for (size_t i = 0; i < COUNT_OF(types); i++)
    json_array_append_new(names, json_string(types[i]));
  json_object_set_new(scope, "types", names);
  return scope;
}

json_t *scopes_data(Arena *arena) {
  return json_pack("{so so}", "mir", mir_scope(arena), "ir", ir_scope(arena));
}

json_t *types_data(Arena *arena, const char *target) {
  const Platform *platform = platform_find(target_name_parse(arena, target).triple ?: "");
  Types types = platform ? types_listed(arena, platform) : (Types){0};
  json_t *names = json_array();
  EACH (type, types)
    json_array_append_new(names, json_string(type_name(arena, *type)));
  return names;
}
