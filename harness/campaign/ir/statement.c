#include "harness/campaign/ir/statement.h"

#include "harness/read/outline.h"

#include <glib.h>
#include <stdlib.h>

static const char pairs[] =
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem icmp fcmp";
static const char constants[] = "true false null undef poison zeroinitializer";

static const struct {
  const char *name, *suffix;
  Type type;
} floats[] = {{"half", "f16", {16, .floating = true}},
              {"bfloat", "bf16", {16, .floating = true, .brain = true}},
              {"float", "f32", {32, .floating = true}},
              {"double", "f64", {64, .floating = true}},
              {"x86_fp80", "f80", {80, .floating = true}},
              {"fp128", "f128", {128, .floating = true}}};

static bool is_word_part(char c) { return g_ascii_isalnum(c) || (c && strchr("_.$-+", c)); }
static const char *skip_spaces(const char *at) { return at + strspn(at, " \t"); }

static bool is_among(const char *word, size_t length, const char *words) {
  for (const char *at = words; *at; at = skip_spaces(at + strcspn(at, " ")))
    if (strcspn(at, " ") == length && !strncmp(at, word, length))
      return true;
  return false;
}

const char *ir_token_end(const char *at) {
  if (!*at)
    return at;
  if (*at == '"')
    return strchr(at + 1, '"') ? strchr(at + 1, '"') + 1 : at + strlen(at);
  if (strchr("([{<", *at)) {
    uint32_t depth = 0;
    do {
      depth += (strchr("([{<", *at) != NULL) - (strchr(")]}>", *at) != NULL);
      at = *at == '"' ? ir_token_end(at) : at + 1;
    } while (*at && depth);
    return at;
  }
  bool has_sigil = strchr("%@?!#", *at);
  if (has_sigil && at[1] == '"')
    return ir_token_end(at + 1);
  if (!has_sigil && !is_word_part(*at))
    return at + 1;
  for (at++; is_word_part(*at);)
    at++;
  return at;
}

Strings ir_split(Arena *arena, const char *start, const char *end) {
  Strings parts = {0};
  while ((start = skip_spaces(start)) < end) {
    const char *at = start;
    while (at < end && *at != ',')
      at = ir_token_end(at);
    PUSH(arena, parts, g_strchomp(arena_strndup(arena, start, MIN(at, end) - start)));
    start = at < end ? at + 1 : end;
  }
  return parts;
}

static const char *read_element(const char *at, Type *type) {
  const char *end = ir_token_end(at);
  size_t length = end - at;
  *type = (Type){0};
  for (size_t i = 0; i < COUNT_OF(floats); i++)
    if (is_among(at, length, floats[i].name))
      *type = floats[i].type;
  if (*at == 'i' && length > 1 && strspn(at + 1, "0123456789") == length - 1)
    type->bits = strtoul(at + 1, NULL, 10);
  if (is_among(at, length, "ptr"))
    *type = (Type){64, .pointer = true};
  bool is_other = *at == '[' || *at == '{' || *at == '<' ||
                  is_among(at, length, "void label metadata token ppc_fp128");
  return type->bits || is_other ? end : NULL;
}

const char *ir_read_type(const char *at, Type *type) {
  enum { MOST_LANES = 64, MOST_BITS = 512 };
  const char *end = read_element(at, type);
  if (*at == '<' && g_ascii_isdigit(at[1])) {
    char *rest;
    uint32_t lanes = strtoul(at + 1, &rest, 10);
    if (starts_with(rest, " x ") && rest[3] != '<' && ir_read_type(rest + 3, type))
      type->lanes = lanes;
  }
  if (end && starts_with(end, " addrspace(")) {
    type->address_space = strtoul(end + strlen(" addrspace("), NULL, 10);
    end = ir_token_end(end + strlen(" addrspace"));
  }
  for (; end && *end == '*'; end++)
    *type = (Type){64, .pointer = true, .address_space = type->address_space};
  if (type->lanes > MOST_LANES || type->bits > MOST_BITS)
    *type = (Type){0};
  return end;
}

const char *ir_rename(Arena *arena, const char *text, const char *sigils,
                      const char *(*change)(void *context, const char *name), void *context) {
  if (!strpbrk(text, sigils))
    return text;
  g_autoptr(GString) changed = g_string_new("");
  for (const char *at = text, *end; *at; at = end) {
    bool is_name = strchr(sigils, *at);
    end = is_name || *at == '"' ? ir_token_end(at) : at + 1;
    const char *other = is_name ? change(context, arena_strndup(arena, at, end - at)) : NULL;
    g_string_append_len(changed, other ?: at, other ? -1 : end - at);
  }
  return arena_strdup(arena, changed->str);
}

const char *ir_find_name(const char *text, const char *name) {
  for (const char *at = text; (at = strstr(at, name)); at++)
    if (!is_word_part(at[strlen(name)]))
      return at;
  return NULL;
}

bool ir_same_type(Type a, Type b) {
  return a.bits == b.bits && a.lanes == b.lanes && a.pointer == b.pointer &&
         a.address_space == b.address_space && a.floating == b.floating && a.brain == b.brain;
}

static const char *element_name(Arena *arena, Type type, bool as_suffix) {
  for (size_t i = 0; type.floating && i < COUNT_OF(floats); i++)
    if (floats[i].type.bits == type.bits && floats[i].type.brain == type.brain)
      return as_suffix ? floats[i].suffix : floats[i].name;
  if (!type.pointer)
    return type.bits ? arena_printf(arena, "i%u", type.bits) : "void";
  if (as_suffix)
    return arena_printf(arena, "p%u", type.address_space);
  return type.address_space ? arena_printf(arena, "ptr addrspace(%u)", type.address_space) : "ptr";
}

const char *ir_type_name(Arena *arena, Type type) {
  const char *element = element_name(arena, type, false);
  return type.lanes ? arena_printf(arena, "<%u x %s>", type.lanes, element) : element;
}

const char *ir_type_suffix(Arena *arena, Type type) {
  const char *element = element_name(arena, type, true);
  return type.lanes ? arena_printf(arena, "v%u%s", type.lanes, element) : element;
}

static void add_operand(Arena *arena, Statement *s, const char *at, Type type, const char *from) {
  uint32_t length = ir_token_end(at) - at;
  if (type.bits)
    PUSH(arena, s->operands,
         {at - s->text, length, arena_strndup(arena, at, length), type, .from = from});
}

static void scan_phi(Arena *arena, Statement *s, const char *at) {
  for (; *at; at = ir_token_end(at)) {
    Strings parts = *at == '[' ? ir_split(arena, at + 1, ir_token_end(at) - 1) : (Strings){0};
    if (parts.count == 2)
      add_operand(arena, s, skip_spaces(at + 1), s->type, parts.items[1]);
  }
}

// An operand follows its type and its attributes, but the second of a pair has no type of its own.
// The statement's type becomes the first one that it names, or the one after `to`.
static void scan_operands(Arena *arena, Statement *s, const char *at) {
  bool is_pair = has_word(pairs, s->opcode), is_due = false, names_result = true;
  Type type = {0};
  for (const char *end; *(at = skip_spaces(at)) && *at != '!'; at = end) {
    Type named;
    if (!is_due && (end = ir_read_type(at, &named))) {
      type = named;
      s->type = names_result ? type : s->type;
      names_result = false;
      is_due = true;
      if (statement_is(s, "phi")) {
        scan_phi(arena, s, end);
        return;
      }
      continue;
    }
    end = ir_token_end(at);
    bool is_keyword = g_ascii_isalpha(*at) && !(is_due && is_among(at, end - at, constants));
    if (*at == ',') {
      is_due = is_pair;
    } else if (is_keyword) {
      names_result |= is_among(at, end - at, "to");
      if (*end == '(' || is_among(at, end - at, "align"))
        end = ir_token_end(skip_spaces(end));
    } else if (*end == '(') { // the callee
      if (starts_with(at, "@llvm."))
        s->opcode = intrinsic_base_name(arena, arena_strndup(arena, at + 1, end - at - 1));
      is_due = false;
      end++;
    } else if (is_due && *at != '(') {
      add_operand(arena, s, at, type, NULL);
      is_due = false;
    }
  }
}

// Only of a structure that is written out, and with one index.
static Type member_type(Arena *arena, const char *text) {
  const char *group = skip_spaces(ir_token_end(text)), *end = ir_token_end(group);
  Strings rest = ir_split(arena, end, end + strlen(end));
  Type type = {0};
  if (*group != '{' || rest.count != 2)
    return type;
  Strings members = ir_split(arena, group + 1, end - 1);
  unsigned long index = strtoul(rest.items[1], NULL, 10);
  if (index < members.count)
    ir_read_type(members.items[index], &type);
  return type;
}

static Type operand_type(const Statement *s, uint32_t index) {
  return index < s->operands.count ? s->operands.items[index].type : (Type){0};
}

static Type result_type(Arena *arena, const Statement *s) {
  Type type = s->type;
  if (!s->name || has_word("cmpxchg insertvalue va_arg", s->opcode))
    return (Type){0};
  if (has_word("icmp fcmp", s->opcode))
    return (Type){type.bits != 0, type.lanes};
  if (has_word("select atomicrmw", s->opcode))
    return operand_type(s, 1);
  if (statement_is(s, "getelementptr"))
    return operand_type(s, 0);
  if (statement_is(s, "extractvalue"))
    return member_type(arena, s->text);
  if (statement_is(s, "alloca"))
    return strstr(s->text, "addrspace") ? (Type){0} : (Type){64, .pointer = true};
  if (statement_is(s, "extractelement"))
    type.lanes = 0;
  if (statement_is(s, "shufflevector"))
    type.lanes = operand_type(s, 2).lanes;
  return type;
}

static bool is_fixed(const Statement *s, const IrOperand *operand) {
  size_t index = operand - s->operands.items;
  if (strchr("%?", *operand->text))
    return false;
  if (starts_with(s->opcode, "llvm."))
    return !operand->type.lanes &&
           (statement_is_targeted(s) || operand->type.bits == 1 ||
            !ir_same_type(operand->type, s->type) || (strstr(s->opcode, ".fix") && index == 2));
  return statement_is(s, "alloca") || (statement_is(s, "shufflevector") && index == 2) ||
         (statement_is(s, "getelementptr") && index > 1);
}

Statement statement_new(Arena *arena, const char *name, const char *text) {
  const char *at = text, *end = ir_token_end(at);
  if (is_among(at, end - at, "tail musttail notail"))
    end = ir_token_end(at = skip_spaces(end));
  Statement s = {name, text, *text ? arena_strndup(arena, at, end - at) : "label"};
  scan_operands(arena, &s, end);
  s.type = result_type(arena, &s);
  EACH (operand, s.operands)
    operand->is_fixed = is_fixed(&s, operand);
  return s;
}

Statement statement_read(Arena *arena, const char *line) {
  const char *end = ir_token_end(line), *rest = skip_spaces(end);
  if (*end == ':')
    return statement_new(arena, arena_printf(arena, "%%%.*s", (int)(end - line), line), "");
  if (*line == '%' && *rest == '=' && *skip_spaces(rest + 1))
    return statement_new(arena, arena_strndup(arena, line, end - line), skip_spaces(rest + 1));
  return statement_new(arena, NULL, line);
}

Statement statement_edit(Arena *arena, const Statement *s, uint32_t start, uint32_t length,
                         const char *text) {
  return statement_new(
      arena, s->name,
      arena_printf(arena, "%.*s%s%s", (int)start, s->text, text, s->text + start + length));
}

Type statement_main_type(const Statement *s) {
  return s->type.bits && !has_word("icmp fcmp", s->opcode) ? s->type : operand_type(s, 0);
}

bool statement_has_effect(const Statement *s) {
  return !s->name || has_word("label call invoke atomicrmw cmpxchg va_arg", s->opcode) ||
         starts_with(s->text, "load volatile") || starts_with(s->text, "load atomic");
}

bool statement_is_targeted(const Statement *s) {
  const char *target = starts_with(s->opcode, "llvm.") ? s->opcode + strlen("llvm.") : "";
  return *target && is_among(target, strcspn(target, "."),
                             "aarch64 amdgcn arm r600 riscv x86 ptrauth hexagon mips nvvm ppc s390 "
                             "wasm loongarch");
}
