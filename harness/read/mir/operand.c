// The operands of a MIR instruction.
#include "harness/read/mir/parser.h"

#include <inttypes.h>

typedef struct {
  bool any, implicit, definition, undef;
} RegisterFlags;

static const struct {
  const char *word;
  RegisterFlags flags;
} register_flags[] = {
    {"implicit", {.implicit = true}},
    {"implicit-def", {.implicit = true, .definition = true}},
    {"def", {.definition = true}},
    {"undef", {.undef = true}},
    {"dead", {0}},
    {"killed", {0}},
    {"internal", {0}},
    {"early-clobber", {0}},
    {"debug-use", {0}},
    {"renamable", {0}},
};

static RegisterFlags read_register_flags(MirParser *parser) {
  RegisterFlags flags = {0};
  for (size_t i = 0; g_ascii_islower(*parser->at) && i < COUNT_OF(register_flags);) {
    if (!mir_accept_word(parser, register_flags[i].word)) {
      i++;
      continue;
    }
    flags.any = true;
    flags.implicit |= register_flags[i].flags.implicit;
    flags.definition |= register_flags[i].flags.definition;
    flags.undef |= register_flags[i].flags.undef;
    i = 0;
  }
  return flags;
}

static bool is_register(const char *text) {
  static const char *const others[] = {"%bb.", "%stack.",      "%fixed-stack.", "%const.",
                                       "%ir.", "%jump-table.", "%subreg.",      "%ir-block."};
  if (*text != '%')
    return *text == '$' || (*text == '_' && mir_word_length(text) == 1);
  for (size_t i = 0; !g_ascii_isdigit(text[1]) && i < COUNT_OF(others); i++)
    if (starts_with(text, others[i]))
      return false;
  return true;
}

bool mir_at_register(const MirParser *parser) {
  for (size_t i = 0; g_ascii_islower(*parser->at) && i < COUNT_OF(register_flags); i++)
    if (starts_with(parser->at, register_flags[i].word) &&
        mir_word_length(parser->at) == strlen(register_flags[i].word))
      return true;
  return is_register(parser->at);
}

uint32_t mir_register_index(MirParser *parser, const char *name) {
  int64_t index = mir_lookup(parser, name);
  if (index >= 0)
    return index;
  name = arena_strdup(parser->arena, name);
  mir_declare(parser, name, parser->facts.count);
  PUSH(parser->scratch, parser->function->registers, (Register){.name = name});
  PUSH(parser->scratch, parser->facts, (RegisterFacts){0});
  return parser->facts.count - 1;
}

// A register's name ends at a dot, where a subregister starts.
static const char *register_name(MirParser *parser, Arena *arena) {
  size_t length = 1 + mir_word_length(parser->at + 1);
  const char *dot = memchr(parser->at, '.', length);
  char *name = arena_strndup(arena, parser->at, dot ? (size_t)(dot - parser->at) : length);
  if (!name[1])
    mir_fail(parser, "expected the name of a register");
  mir_accept(parser, name);
  return name;
}

static void read_bank(MirParser *parser, Register *reg) {
  if (mir_accept_word(parser, "_"))
    return;
  const char *bank = mir_word(parser, "a register bank or class");
  if (reg->bank && strcmp(reg->bank, bank) != 0)
    mir_fail(parser, "%s is in %s here and in %s before", reg->name, bank, reg->bank);
  reg->bank = bank;
}

static void read_register_type(MirParser *parser, Register *reg) {
  if (mir_accept_word(parser, "tied-def")) {
    mir_unsigned(parser);
  } else {
    const char *start = parser->at;
    Type type = mir_type(parser);
    if (!mir_failed(parser) && reg->type.bits && !type_equal(reg->type, type)) {
      parser->at = start;
      mir_fail(parser, "%s has type %s here and %s before", reg->name,
               type_name(parser->scratch, type), type_name(parser->scratch, reg->type));
    }
    reg->type = type;
  }
  mir_expect(parser, ")");
}

static void note_mention(MirParser *parser, const Operand *operand, bool defines, const char *at) {
  RegisterFacts *facts = &parser->facts.items[operand->index];
  const Register *reg = &parser->function->registers.items[operand->index];
  if (mir_failed(parser))
    return;
  if (defines && facts->defined && reg->type.bits && !operand->subregister) {
    parser->at = at;
    mir_fail(parser, "%s is defined twice", reg->name);
  } else if (defines && (facts->defined || operand->subregister)) {
    parser->function->past_ssa = true;
  }
  facts->defined |= defines;
  if (!facts->mentioned || (!defines && !operand->undef && !facts->used)) {
    facts->line = parser->line;
    facts->place = skip_blanks(parser->line.start) + (at - parser->text);
  }
  facts->mentioned = true;
  facts->used |= !defines && !operand->undef;
}

static void read_register(MirParser *parser, Operand *operand, bool defines) {
  const char *start = parser->at;
  Register physical = {0}, *reg = &physical;
  if (*start == '%') {
    operand->kind = OPERAND_VIRTUAL;
    operand->index = mir_register_index(parser, register_name(parser, parser->scratch));
    reg = &parser->function->registers.items[operand->index];
  } else {
    operand->kind = OPERAND_PHYSICAL;
    operand->text = mir_accept(parser, "_") ? "$noreg" : register_name(parser, parser->arena);
    physical.name = operand->text;
  }
  if (mir_accept(parser, "."))
    operand->subregister = mir_word(parser, "a subregister");
  if (!starts_with(parser->at, "::") && mir_accept(parser, ":"))
    read_bank(parser, reg);
  while (mir_accept(parser, "("))
    read_register_type(parser, reg);
  if (operand->kind == OPERAND_VIRTUAL)
    note_mention(parser, operand, defines, start);
}

const char *mir_numbered(MirParser *parser, const char *prefix) {
  uint64_t number = mir_unsigned(parser);
  if (mir_accept(parser, ".") && (*parser->at == '"' || mir_word_length(parser->at)))
    mir_name(parser);
  return arena_printf(parser->scratch, "%s.%" PRIu64, prefix, number);
}

static uint32_t declared_index(MirParser *parser, const char *start, const char *name) {
  int64_t index = mir_lookup(parser, name);
  if (index >= 0)
    return index;
  parser->at = start;
  mir_fail(parser, "the function has no %s", name);
  return 0;
}

uint32_t mir_block_reference(MirParser *parser) {
  const char *start = parser->at;
  mir_expect(parser, "%bb.");
  return declared_index(parser, start, mir_numbered(parser, "%bb"));
}

int64_t mir_stack_reference(MirParser *parser) {
  const char *start = parser->at;
  bool fixed = mir_accept(parser, "%fixed-stack.");
  if (!fixed && !mir_accept(parser, "%stack."))
    return -1;
  const char *name = mir_numbered(parser, fixed ? "%fixed-stack" : "%stack");
  if (parser->infer_stack && !fixed && mir_lookup(parser, name) < 0) {
    mir_declare(parser, name, parser->function->stack.count);
    PUSH(parser->arena, parser->function->stack,
         (StackObject){.name = arena_strdup(parser->arena, name), .align = 1});
  }
  uint32_t index = declared_index(parser, start, name);
  return mir_failed(parser) ? -1 : (int64_t)index;
}

static void read_mask(MirParser *parser, Operand *operand) {
  operand->kind = OPERAND_MASK;
  do {
    int64_t index = mir_accept_word(parser, "undef") ? -1 : mir_integer(parser);
    if (index < -1 || index > INT32_MAX)
      mir_fail(parser, "this shuffle index is out of range");
    PUSH(parser->arena, operand->mask, (int32_t)index);
    mir_spend(parser, 1);
  } while (mir_accept(parser, ","));
  mir_expect(parser, ")");
}

static void read_predicate(MirParser *parser, Operand *operand, const char *const *known) {
  const char *start = parser->at;
  operand->kind = OPERAND_PREDICATE;
  operand->text = mir_word(parser, "a predicate");
  if (!is_one_of(operand->text, known)) {
    parser->at = start;
    mir_fail(parser, "unknown predicate '%s'", operand->text);
  }
  mir_expect(parser, ")");
}

static void read_other(MirParser *parser, Operand *operand) {
  operand->kind = OPERAND_OTHER;
  if (mir_accept(parser, "intrinsic(")) {
    mir_expect(parser, "@");
    operand->text = intrinsic_base_name(parser->arena, mir_name(parser));
    mir_expect(parser, ")");
    return;
  }
  if (!g_ascii_isalpha(*parser->at) && !(*parser->at && strchr("%!<", *parser->at)))
    mir_fail(parser, "expected an operand");
  operand->text = mir_balanced(parser);
  // A metadata number says nothing by itself, and llc renumbers them.
  const char *node =
      *operand->text == '!' ? outline_definition(parser->outline, operand->text) : NULL;
  if (node)
    operand->text = node;
}

static void read_value(MirParser *parser, Operand *operand) {
  static const char *const integer_predicates[] = {"eq",  "ne",  "ugt", "uge", "ult", "ule",
                                                   "sgt", "sge", "slt", "sle", NULL};
  static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge",  "olt", "ole",
                                                 "one",   "ord", "uno", "ueq",  "ugt", "uge",
                                                 "ult",   "ule", "une", "true", NULL};
  const char *start = parser->at;
  int64_t slot = mir_stack_reference(parser);
  if (slot >= 0) {
    operand->kind = OPERAND_STACK;
    operand->index = slot;
  } else if (g_ascii_isdigit(*parser->at) || *parser->at == '-') {
    operand->kind = OPERAND_IMMEDIATE;
    operand->immediate = mir_integer(parser);
  } else if (mir_at_constant(parser)) {
    operand->kind = OPERAND_CONSTANT;
    operand->bits = mir_constant(parser);
  } else if (starts_with(parser->at, "%bb.")) {
    operand->kind = OPERAND_BLOCK;
    operand->index = mir_block_reference(parser);
  } else if (mir_accept(parser, "%const.")) {
    operand->kind = OPERAND_POOL;
    operand->index = declared_index(parser, start, mir_numbered(parser, "%const"));
    operand->immediate = mir_offset(parser);
  } else if (mir_accept(parser, "@") || mir_accept(parser, "&")) {
    operand->kind = *start == '@' ? OPERAND_GLOBAL : OPERAND_SYMBOL;
    operand->text = mir_name(parser);
    operand->immediate = mir_offset(parser);
  } else if (mir_accept(parser, "intpred(")) {
    read_predicate(parser, operand, integer_predicates);
  } else if (mir_accept(parser, "floatpred(")) {
    read_predicate(parser, operand, float_predicates);
  } else if (mir_accept(parser, "shufflemask(")) {
    read_mask(parser, operand);
  } else {
    read_other(parser, operand);
  }
}

static const char *read_target_flags(MirParser *parser) {
  if (!mir_accept(parser, "target-flags("))
    return NULL;
  const char *flags = arena_strndup(parser->arena, parser->at, strcspn(parser->at, ")"));
  parser->at += strlen(flags);
  mir_expect(parser, ")");
  return flags;
}

void mir_operand(MirParser *parser, Instruction *instruction, bool is_definition) {
  Operand operand = {.target_flags = read_target_flags(parser)};
  RegisterFlags flags = read_register_flags(parser);
  bool defines = is_definition || flags.definition;
  operand.undef = flags.undef;
  if (is_register(parser->at))
    read_register(parser, &operand, defines);
  else if (flags.any || is_definition)
    mir_fail(parser, "expected a register");
  else
    read_value(parser, &operand);
  Operands *list = flags.implicit
                       ? (defines ? &instruction->implicit_defs : &instruction->implicit_uses)
                       : (defines ? &instruction->defs : &instruction->uses);
  PUSH(parser->scratch, *list, operand);
  mir_spend(parser, 1);
}
