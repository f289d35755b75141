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

static void read_access(MirParser *parser, MemoryOperand *memory) {
  for (;;) {
    if (mir_accept_word(parser, "volatile"))
      memory->is_volatile = true;
    else if (mir_accept_word(parser, "invariant"))
      memory->invariant = true;
    else if (mir_accept_word(parser, "dereferenceable"))
      memory->dereferenceable = true;
    else if (*parser->at == '"')
      mir_name(parser); // a target's hint, such as "amdgpu-noclobber"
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

// Skips what the access is based on. Returns the index of a stack object, or -1.
static int64_t read_base(MirParser *parser) {
  int64_t slot = mir_stack_reference(parser);
  if (slot >= 0)
    return slot;
  if (*parser->at == '`') {
    const char *end = strchr(parser->at + 1, '`');
    parser->at = end ? end : parser->at + 1;
    mir_expect(parser, "`");
    return -1;
  }
  if (!mir_accept(parser, "%ir.") && !mir_accept_word(parser, "custom"))
    mir_accept_word(parser, "call-entry");
  if (!mir_accept(parser, "@"))
    mir_accept(parser, "&");
  mir_name(parser);
  return -1;
}

static uint64_t read_alignment(MirParser *parser) {
  uint64_t align = mir_unsigned(parser);
  if (!align || (align & (align - 1)))
    mir_fail(parser, "an alignment must be a power of two");
  return align;
}

static void read_metadata(MirParser *parser, MemoryOperand *memory) {
  mir_expect(parser, "!");
  bool is_range = !strcmp(mir_word(parser, "a kind of metadata"), "range");
  const char *node = mir_balanced(parser);
  if (!is_range)
    return;
  const char *definition = outline_definition(parser->outline, node);
  mir_range(parser, definition ? definition : node, memory);
}

MemoryOperand mir_memory_operand(MirParser *parser) {
  MemoryOperand memory = {0};
  mir_spend(parser, 1);
  mir_expect(parser, "(");
  read_access(parser, &memory);
  uint64_t size = read_size(parser, &memory), base_align = 1, offset = 0;
  while (base_align < size)
    base_align *= 2;
  int64_t slot = -1;
  if (mir_accept_word(parser, "from") || mir_accept_word(parser, "into") ||
      mir_accept_word(parser, "on")) {
    slot = read_base(parser);
    offset = mir_offset(parser);
  }
  while (mir_accept(parser, ",")) {
    // llc takes both as the alignment of the base, and the last one wins.
    if (mir_accept_word(parser, "align") || mir_accept_word(parser, "basealign"))
      base_align = read_alignment(parser);
    else if (mir_accept_word(parser, "addrspace"))
      memory.address_space = mir_unsigned(parser);
    else
      read_metadata(parser, &memory);
  }
  mir_expect(parser, ")");
  memory.align = (base_align | offset) & -(base_align | offset);
  if (parser->infer_stack && slot >= parser->declared_stack) {
    StackObject *object = &parser->function->stack.items[slot];
    object->size = MAX(object->size, offset + size);
    object->align = MAX(object->align, base_align);
  }
  return memory;
}
