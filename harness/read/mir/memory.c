// The memory operands that follow `::` in a MIR instruction.
#include "harness/read/input_limits.h"
#include "harness/read/mir/parser.h"

static const char *read_ordering(MirParser *parser) {
  static const char *const orderings[] = {"unordered", "monotonic", "acquire",
                                          "release",   "acq_rel",   "seq_cst"};
  for (size_t i = 0; i < COUNT_OF(orderings); i++)
    if (mir_accept_word(parser, orderings[i]))
      return orderings[i];
  return NULL;
}

typedef LIST(Fact) Claims;

static void claim(MirParser *parser, Claims *claims, const char *kind, const char *text,
                  uint64_t number) {
  PUSH(parser->scratch, *claims, {.kind = kind, .text = text, .number = number});
}

static void read_access(MirParser *parser, MemoryOperand *memory, Claims *claims) {
  for (;;) {
    if (mir_accept_word(parser, "volatile"))
      memory->is_volatile = true;
    else if (mir_accept_word(parser, "invariant"))
      memory->invariant = true;
    else if (mir_accept_word(parser, "dereferenceable"))
      memory->dereferenceable = true;
    else if (*parser->at == '"')
      claim(parser, claims, arena_printf(parser->arena, "access.%s", mir_name(parser)), NULL, 0);
    else if (!mir_accept_word(parser, "non-temporal"))
      break;
  }
  memory->load = mir_accept_word(parser, "load");
  memory->store = mir_accept_word(parser, "store");
  if (!memory->load && !memory->store)
    mir_fail(parser, "expected 'load' or 'store'");
  if (mir_accept(parser, "syncscope(")) {
    memory->scope = mir_name(parser);
    mir_expect(parser, ")");
  }
  memory->ordering = read_ordering(parser);
  memory->failure_ordering = read_ordering(parser);
}

// A size is a type in parentheses or, before release 13, a number of bytes. The size of a memcpy is
// spelled as a scalar that may be far wider than any value, and is then left unknown.
static uint64_t read_size(MirParser *parser, MemoryOperand *memory) {
  if (mir_accept_word(parser, "unknown-size"))
    return 0;
  uint64_t bits;
  if (mir_accept(parser, "(s")) {
    bits = mir_unsigned(parser);
    mir_expect(parser, ")");
  } else if (mir_accept(parser, "(")) {
    memory->type = mir_type(parser);
    mir_expect(parser, ")");
    return (type_size(memory->type) + 7) / 8;
  } else {
    bits = mir_unsigned(parser);
    bits = MIN(bits, UINT32_MAX) * 8;
  }
  if (bits <= LIMIT_ELEMENT_BITS)
    memory->type.bits = bits;
  return MIN(bits / 8 + (bits % 8 != 0), UINT32_MAX);
}

// What the access is based on.
typedef struct {
  int64_t slot;     // the index of a stack object, or -1
  const char *name; // NULL if it names no one object
  bool is_constant;
} Base;

static Base read_base(MirParser *parser) {
  static const char *const constants[] = {"constant-pool", "got", "jump-table", NULL};
  Base base = {mir_stack_reference(parser)};
  const char *start = parser->at;
  if (base.slot >= 0) {
    base.name = stack_object_label(parser->arena, parser->function, base.slot);
  } else if (*start == '`') {
    const char *end = strchr(start + 1, '`');
    parser->at = end ? end : start + 1;
    const char *text = arena_strndup(parser->arena, start, parser->at - start);
    base.name = strchr(text, '@') ? text : NULL;
    mir_expect(parser, "`");
  } else if (mir_accept(parser, "%ir.") || mir_accept(parser, "@")) {
    base.name = arena_printf(parser->arena, "%s%s", *start == '@' ? "@" : "%ir.", mir_name(parser));
  } else {
    base.is_constant = mir_accept_word(parser, "call-entry");
    if (!mir_accept_word(parser, "custom") && !mir_accept(parser, "@"))
      mir_accept(parser, "&");
    base.is_constant |= is_one_of(mir_name(parser), constants);
  }
  return base;
}

static uint64_t read_alignment(MirParser *parser) {
  uint64_t align = mir_unsigned(parser);
  if (!align || (align & (align - 1)))
    mir_fail(parser, "an alignment must be a power of two");
  return align;
}

static void read_metadata(MirParser *parser, MemoryOperand *memory, Claims *claims) {
  mir_expect(parser, "!");
  const char *kind = arena_printf(parser->arena, "!%s", mir_word(parser, "a kind of metadata"));
  const char *node = mir_balanced(parser);
  if (!strcmp(kind, "!range"))
    mir_range(parser, mir_node(parser, node), memory);
  else if (!strcmp(kind, "!alias.scope") || !strcmp(kind, "!noalias"))
    claim(parser, claims, kind, mir_spell_scopes(parser, node), 0);
  else
    claim(parser, claims, kind, mir_spell_node(parser, node), 0);
}

// The type of the first pointer that a generic access goes through, or no pointer.
static Type pointer_of(const MirParser *parser, const Instruction *instruction) {
  uint32_t at = strstr(instruction->opcode, "STORE") ? 1 : instruction->memory.count;
  bool is_generic =
      starts_with(instruction->opcode, "G_") && !strstr(instruction->opcode, "BUFFER");
  if (!is_generic || at >= instruction->uses.count ||
      instruction->uses.items[at].kind != OPERAND_VIRTUAL)
    return (Type){0};
  return parser->function->registers.items[instruction->uses.items[at].index].type;
}

// Constant memory is invariant and a slot can be read, whatever an access says. To name a constant
// as the base is to promise that too. The promises of an access to a buffer or an image are not
// tied to its bytes, so they count for the whole function.
static void claim_promises(MirParser *parser, const MemoryOperand *memory, Type pointer, Base base,
                           Claims *claims) {
  enum { CONSTANT = 4, CONSTANT_32BIT = 6 };
  bool is_amdgpu = outline_is_amdgpu(parser->outline);
  uint32_t space = pointer.address_space;
  if (is_amdgpu && (space == CONSTANT || space == CONSTANT_32BIT))
    return;
  if (base.is_constant) {
    if (pointer.pointer)
      claim(parser, claims, "!invariant.load", NULL, 0);
    return;
  }
  if (!pointer.pointer) {
    if (memory->invariant)
      mir_note_once(parser, "invariant-resource");
    return;
  }
  if (memory->invariant)
    claim(parser, claims, "!invariant.load", NULL, 0);
  if (memory->dereferenceable && base.slot < 0)
    claim(parser, claims, "access.dereferenceable", NULL, 0);
  if (is_amdgpu && memory->address_space && memory->address_space != space)
    claim(parser, claims, "access.address-space", NULL, memory->address_space);
}

void mir_memory_operand(MirParser *parser, Instruction *instruction) {
  MemoryOperand memory = {0};
  Claims claims = {0};
  mir_spend(parser, 1);
  mir_expect(parser, "(");
  read_access(parser, &memory, &claims);
  uint64_t size = read_size(parser, &memory), base_align = 1, offset = 0;
  while (base_align < size)
    base_align *= 2;
  Base base = {.slot = -1};
  if (mir_accept_word(parser, "from") || mir_accept_word(parser, "into") ||
      mir_accept_word(parser, "on")) {
    base = read_base(parser);
    offset = mir_offset(parser);
  }
  while (mir_accept(parser, ",")) {
    // llc takes both as the alignment of the base, and the last one wins.
    if (mir_accept_word(parser, "align") || mir_accept_word(parser, "basealign"))
      base_align = read_alignment(parser);
    else if (mir_accept_word(parser, "addrspace"))
      memory.address_space = mir_unsigned(parser);
    else
      read_metadata(parser, &memory, &claims);
  }
  mir_expect(parser, ")");
  memory.align = (base_align | offset) & -(base_align | offset);
  if (parser->infer_stack && base.slot >= parser->declared_stack) {
    StackObject *object = &parser->function->stack.items[base.slot];
    object->size = MAX(object->size, offset + size);
    object->align = MAX(object->align, base_align);
  }
  Type pointer = pointer_of(parser, instruction);
  if (base.name && (pointer.pointer || offset))
    claim(parser, &claims, "base", base.name, offset);
  // A piece of the access that starts at the next multiple of its alignment would get a greater
  // one.
  if (pointer.pointer && base.slot < 0 && base_align > memory.align && size > memory.align)
    claim(parser, &claims, "base-alignment", NULL, base_align | offset % base_align);
  claim_promises(parser, &memory, pointer, base, &claims);
  EACH (fact, claims) {
    fact->slot = SLOT_PARAMETER + instruction->memory.count;
    function_add_fact(parser->arena, parser->function, instruction, *fact);
  }
  PUSH(parser->scratch, instruction->memory, memory);
}
