// Attributes and metadata that add poison or undefined behaviour. Those about one value become
// instructions, and the rest are listed for the checker. They are taken from LLVM's own printing of
// the line, since the C API cannot give the value of a range or the name of an attribute.
#include "harness/read/ir/builder.h"

#include <stdlib.h>

// A token runs to the next blank, comma or closing bracket outside quotes and brackets.
static const char *token_end(const char *text) {
  int depth = 0;
  for (bool quoted = false; *text; text++) {
    quoted ^= *text == '"';
    if (quoted)
      continue;
    if (!depth && strchr(" ,)>]}", *text))
      break;
    depth += (strchr("(<[{", *text) != NULL) - (strchr(")>]}", *text) != NULL);
  }
  return text;
}

static const char *next_token(const char *text) {
  const char *end = token_end(text);
  return skip_blanks(end == text && *end ? end + 1 : end);
}

// The token that holds the function's name and its arguments, or the end of the text.
static const char *find_signature(const char *text) {
  while (*text && !((*text == '@' || *text == '%') && token_end(text)[-1] == ')'))
    text = next_token(text);
  return text;
}

static uint32_t class_mask(const char *words) {
  static const struct {
    const char *name;
    uint32_t mask;
  } classes[] = {{"all", 0x3FF}, {"nan", 0x3},     {"snan", 0x1},   {"qnan", 0x2},
                 {"inf", 0x204}, {"ninf", 0x4},    {"pinf", 0x200}, {"norm", 0x108},
                 {"nnorm", 0x8}, {"pnorm", 0x100}, {"sub", 0x90},   {"nsub", 0x10},
                 {"psub", 0x80}, {"zero", 0x60},   {"nzero", 0x20}, {"pzero", 0x40}};
  uint32_t mask = 0;
  for (; *words != ')'; words = next_token(words))
    for (size_t i = 0; i < COUNT_OF(classes); i++)
      if (starts_with(words, classes[i].name) &&
          token_end(words) == words + strlen(classes[i].name))
        mask |= classes[i].mask;
  return mask;
}

static void read_attribute(IrBuilder *builder, const char *token, Attributes *attributes) {
  static const char *const harmless[] = {"signext", "zeroext", "immarg", "noext", NULL};
  size_t length = strcspn(token, " ,()");
  if (!g_ascii_islower(*token) || !LLVMGetEnumAttributeKindForName(token, length))
    return;
  const char *text = arena_strndup(builder->arena, token, token_end(token) - token);
  if (!strcmp(text, "noundef"))
    attributes->noundef = true;
  else if (!strcmp(text, "nonnull"))
    attributes->nonnull = true;
  else if (!strcmp(text, "inreg"))
    attributes->inreg = true;
  else if (!strcmp(text, "align"))
    attributes->align = strtoull(token + length, NULL, 10);
  else if (starts_with(text, "nofpclass("))
    attributes->excluded_classes = class_mask(text + length + 1);
  else if (starts_with(text, "range("))
    attributes->range = text + length + 1;
  else if (!is_one_of(text, harmless))
    PUSH(builder->arena, attributes->unmodelled, text);
}

Attributes *ir_attributes(IrBuilder *builder, const char *text, unsigned count) {
  Attributes *attributes = NEW(builder->arena, Attributes, count + 1);
  const char *signature = find_signature(text);
  for (; text < signature; text = next_token(text))
    read_attribute(builder, text, attributes);
  if (!*signature)
    return attributes;
  const char *name_end = signature[1] == '"' ? strchr(signature + 2, '"') : signature;
  unsigned index = 1;
  for (text = strchr(name_end, '(') + 1; *text && *text != ')' && index <= count;
       text = next_token(text)) {
    read_attribute(builder, text, &attributes[index]);
    index += *text == ',';
  }
  return attributes;
}

const char *ir_function_attributes(IrBuilder *builder, const char *text) {
  for (text = find_signature(text); *text && *text != '#';)
    text = next_token(text);
  const char *group = outline_definition(
      builder->outline, arena_strndup(builder->arena, text, token_end(text) - text));
  if (!group)
    return "";
  // Those with a value are quoted, and are printed last.
  return g_strstrip(arena_strndup(builder->arena, group + 1, strcspn(group + 1, "\"}")));
}

void ir_note_unmodelled(IrBuilder *builder, const char *place, const char *what) {
  g_string_append_printf(builder->unmodelled, "%s%s: %.500s", builder->unmodelled->len ? "; " : "",
                         place, what);
  ir_spend(builder, 8);
}

uint32_t ir_metadata(IrBuilder *builder, Attributes *result) {
  static const char *const harmless[] = {
      "!dbg",        "!prof",           "!llvm.loop", "!nontemporal", "!unpredictable",
      "!annotation", "!amdgpu.uniform", "!srcloc",    "!DIAssignID",  "!llvm.access.group",
      NULL};
  uint32_t flags = 0;
  for (const char *text = builder->text; *text; text = next_token(text)) {
    if (*text != '!')
      continue;
    const char *kind = arena_strndup(builder->arena, text, token_end(text) - text);
    text = next_token(text);
    const char *name = arena_strndup(builder->arena, text, token_end(text) - text);
    const char *node = outline_definition(builder->outline, name);
    if (!strcmp(kind, "!noundef"))
      result->noundef = true;
    else if (!strcmp(kind, "!nonnull"))
      result->nonnull = true;
    else if (!strcmp(kind, "!range") && node && !result->range)
      result->range = strchr(node, '{') + 1;
    else if (!strcmp(kind, "!fpmath"))
      flags |= FLAG_AFN; // it allows an error, as afn does
    else if (!is_one_of(kind, harmless))
      ir_note_unmodelled(builder, "metadata",
                         arena_printf(builder->arena, "%s %.200s", kind, node ? node : name));
  }
  return flags;
}

static Type condition_type(Type type) { return (Type){.bits = 1, .lanes = type.lanes}; }

static uint32_t compare(IrBuilder *builder, const char *predicate, uint32_t a, uint32_t b) {
  return ir_compute(builder, "G_ICMP", 0, condition_type(ir_register_type(builder, a)),
                    IR_USES(IR_PREDICATE(predicate), IR_REGISTER(a), IR_REGISTER(b)));
}

static uint32_t combine(IrBuilder *builder, const char *opcode, uint32_t a, uint32_t b) {
  return ir_compute(builder, opcode, 0, ir_register_type(builder, a),
                    IR_USES(IR_REGISTER(a), IR_REGISTER(b)));
}

static uint32_t small_splat(IrBuilder *builder, Type type, uint64_t value) {
  return ir_splat(builder, type, bits_from_u64(builder->arena, type.bits, value));
}

static uint32_t poison_if(IrBuilder *builder, uint32_t broken, uint32_t value) {
  Type type = ir_register_type(builder, value);
  uint32_t poison = ir_compute(builder, "POISON", 0, type, (Operands){0});
  return ir_compute(builder, "G_SELECT", 0, type,
                    IR_USES(IR_REGISTER(broken), IR_REGISTER(poison), IR_REGISTER(value)));
}

// Reads `i32 5` or `5` and the comma after it.
static uint32_t read_bound(IrBuilder *builder, const char **cursor, Type type) {
  const char *text = **cursor == 'i' ? next_token(*cursor) : *cursor;
  Bits bits = bits_from_u64(builder->arena, type.bits, starts_with(text, "true"));
  bits_parse(builder->arena, type.bits, arena_strndup(builder->arena, text, token_end(text) - text),
             &bits);
  text = token_end(text);
  *cursor = *text == ',' ? next_token(text) : "";
  return ir_splat(builder, type, bits);
}

// Each pair of bounds may wrap, so the test is on the distance from the lower one.
static uint32_t outside_ranges(IrBuilder *builder, uint32_t value, const char *bounds) {
  Type type = ir_register_type(builder, value);
  uint32_t outside = small_splat(builder, condition_type(type), 1);
  while (*bounds && !builder->refusal) {
    uint32_t low = read_bound(builder, &bounds, type), high = read_bound(builder, &bounds, type);
    uint32_t distance = combine(builder, "G_SUB", value, low);
    uint32_t length = combine(builder, "G_SUB", high, low);
    outside = combine(builder, "G_AND", outside, compare(builder, "uge", distance, length));
  }
  return outside;
}

static uint32_t guard_pointer(IrBuilder *builder, uint32_t value, const Attributes *attributes) {
  Type type = ir_register_type(builder, value);
  type = (Type){.bits = type.bits, .lanes = type.lanes};
  uint32_t address = ir_compute(builder, "G_PTRTOINT", 0, type, IR_USES(IR_REGISTER(value)));
  uint32_t zero = small_splat(builder, type, 0);
  if (attributes->nonnull)
    value = poison_if(builder, compare(builder, "eq", address, zero), value);
  if (attributes->align > 1) {
    uint32_t mask = small_splat(builder, type, attributes->align - 1);
    uint32_t low = combine(builder, "G_AND", address, mask);
    value = poison_if(builder, compare(builder, "ne", low, zero), value);
  }
  return value;
}

static uint32_t guard(IrBuilder *builder, uint32_t value, const Attributes *attributes) {
  Type type = ir_register_type(builder, value);
  if (attributes->range)
    value = poison_if(builder, outside_ranges(builder, value, attributes->range), value);
  if (attributes->excluded_classes) {
    uint32_t excluded =
        ir_compute(builder, "G_IS_FPCLASS", 0, condition_type(type),
                   IR_USES(IR_REGISTER(value), IR_IMMEDIATE(attributes->excluded_classes)));
    value = poison_if(builder, excluded, value);
  }
  if (attributes->nonnull || attributes->align > 1)
    value = guard_pointer(builder, value, attributes);
  if (attributes->noundef)
    ir_emit(builder, "NOUNDEF", 0, (Registers){0}, IR_USES(IR_REGISTER(value)));
  return value;
}

bool ir_attributes_restrict(const Attributes *attributes) {
  return attributes->range || attributes->excluded_classes || attributes->nonnull ||
         attributes->align > 1;
}

Registers ir_apply_attributes(IrBuilder *builder, Registers value, const Attributes *attributes,
                              const char *place) {
  EACH (name, attributes->unmodelled)
    ir_note_unmodelled(builder, place, *name);
  Registers guarded = {0};
  EACH (member, value)
    PUSH(builder->arena, guarded, builder->refusal ? *member : guard(builder, *member, attributes));
  return guarded;
}
