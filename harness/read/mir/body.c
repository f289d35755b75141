// The body of a MIR function: blocks, their successors and instructions.
#include "harness/read/mir/parser.h"
#include "harness/read/mir/yaml_tree.h"

// Lists grow in the scratch arena. This moves one to the results, at its exact size.
#define KEEP(parser, list)                                                                         \
  ((list).capacity = (list).count,                                                                 \
   (list).items = (list).count ? arena_copy((parser)->arena, (list).items,                         \
                                            (list).count * sizeof(*(list).items))                  \
                               : NULL)

static uint32_t read_flags(MirParser *parser, bool *may_trap) {
  static const char *const ignored[] = {"frame-setup", "frame-destroy", "unpredictable", "nomerge"};
  uint32_t flags = 0;
  for (const char *start = NULL; start != parser->at && g_ascii_islower(*parser->at);) {
    start = parser->at;
    for (uint32_t bit = 0; bit < FLAG_COUNT; bit++)
      if (mir_accept_word(parser, flag_names[bit]))
        flags |= 1U << bit;
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
      mir_accept_word(parser, ignored[i]);
    if (mir_accept_word(parser, "nofpexcept"))
      *may_trap = false;
    if (mir_accept_word(parser, "noconvergent"))
      mir_note_once(parser, "mir.noconvergent");
  }
  return flags;
}

// These trail the operands. The first few say nothing of what the instruction does.
static bool read_annotation(MirParser *parser, Instruction *instruction) {
  enum { IDLE = 4 };
  static const char *const annotations[] = {
      "debug-location",   "debug-instr-number", "heap-alloc-marker", "pcsections",         "mmra",
      "pre-instr-symbol", "post-instr-symbol",  "cfi-type",          "deactivation-symbol"};
  for (size_t i = 0; g_ascii_islower(*parser->at) && i < COUNT_OF(annotations); i++)
    if (mir_accept_word(parser, annotations[i])) {
      const char *text = mir_balanced(parser);
      if (i >= IDLE)
        function_add_fact(parser->arena, parser->function, instruction,
                          (Fact){.kind = annotations[i], .text = mir_spell_node(parser, text)});
      return true;
    }
  return false;
}

static void name_intrinsic(MirParser *parser, Instruction *instruction) {
  static const char *const carriers[] = {"G_INTRINSIC", "G_INTRINSIC_W_SIDE_EFFECTS",
                                         "G_INTRINSIC_CONVERGENT",
                                         "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS", NULL};
  if (!starts_with(instruction->opcode, "G_INTRINSIC") || !is_one_of(instruction->opcode, carriers))
    return;
  Operands *uses = &instruction->uses;
  if (!uses->count || uses->items->kind != OPERAND_OTHER ||
      !starts_with(uses->items->text, "llvm.")) {
    mir_fail(parser, "%s needs an intrinsic as its first operand", instruction->opcode);
    return;
  }
  instruction->opcode = uses->items->text;
  // A scalar load of a buffer takes it to be constant.
  if (starts_with(instruction->opcode, "llvm.amdgcn.s.buffer.load"))
    mir_note_once(parser, "invariant-resource");
  uses->items++;
  uses->count--;
}

// A jump through a table gets the table's blocks as further operands. Its address means nothing.
static void spell_out_table(MirParser *parser, Instruction *instruction) {
  static const char prefix[] = "%jump-table.";
  static const char *const jumps[] = {"G_BRJT", "JumpTableDest32", NULL};
  static const char *const addresses[] = {"G_JUMP_TABLE", "MOVaddrJT", NULL};
  const char *id = NULL;
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_OTHER && starts_with(used->text, prefix))
      id = used->text + strlen(prefix);
  if (!id || is_one_of(instruction->opcode, addresses))
    return;
  const YamlNode *table = yaml_first(parser->jump_tables);
  while (table && g_strcmp0(yaml_scalar(table, "id"), id) != 0)
    table = table->next;
  if (!table || !is_one_of(instruction->opcode, jumps)) {
    parser->function->unsupported = "a jump table in this form";
    return;
  }
  for (const YamlNode *entry = yaml_first(yaml_child(table, "blocks")); entry;
       entry = entry->next) {
    const char *name = entry->scalar && starts_with(entry->scalar, "%bb.") ? entry->scalar + 4 : "";
    int64_t block = mir_lookup(
        parser, arena_printf(parser->scratch, "%%bb.%.*s", (int)strspn(name, "0123456789"), name));
    if (block < 0)
      mir_fail(parser, "the jump table names a block that the function does not have");
    PUSH(parser->scratch, instruction->uses, {OPERAND_BLOCK, block < 0 ? 0 : (uint32_t)block});
    mir_spend(parser, 1);
  }
}

static bool at_end_of_operands(const MirParser *parser) {
  return !*parser->at || *parser->at == '{' || starts_with(parser->at, "::");
}

static void read_instruction(MirParser *parser, Block *block) {
  Instruction instruction = {.line = parser->line.number, .text = parser->text};
  if (mir_at_register(parser)) {
    do
      mir_operand(parser, &instruction, true);
    while (mir_accept(parser, ","));
    mir_expect(parser, "=");
  }
  bool may_trap = true;
  instruction.flags = read_flags(parser, &may_trap);
  if (!g_ascii_isalpha(*parser->at))
    mir_fail(parser, "expected an opcode");
  instruction.opcode = mir_word(parser, "an opcode");
  if (may_trap && starts_with(instruction.opcode, "G_STRICT_"))
    mir_note_once(parser, "mir.may-trap");
  if (starts_with(instruction.opcode, "DBG_") || !strcmp(instruction.opcode, "CFI_INSTRUCTION"))
    return;
  while (!at_end_of_operands(parser)) {
    if (!read_annotation(parser, &instruction))
      mir_operand(parser, &instruction, false);
    if (!at_end_of_operands(parser))
      mir_expect(parser, ",");
  }
  if (mir_accept(parser, "::"))
    do
      mir_memory_operand(parser, &instruction);
    while (mir_accept(parser, ",") && *parser->at);
  if (mir_accept(parser, "{"))
    parser->function->unsupported = "instruction bundles";
  if (*parser->at)
    mir_fail(parser, "expected the end of the instruction");
  spell_out_table(parser, &instruction);
  name_intrinsic(parser, &instruction);
  KEEP(parser, instruction.defs);
  KEEP(parser, instruction.uses);
  KEEP(parser, instruction.implicit_defs);
  KEEP(parser, instruction.implicit_uses);
  KEEP(parser, instruction.memory);
  PUSH(parser->scratch, block->instructions, instruction);
  mir_spend(parser, 1);
}

// `marks` holds, for each block, the last block that took it as a successor.
static void add_successor(MirParser *parser, Block *block, uint32_t successor, Block **marks) {
  if (marks[successor] != block)
    PUSH(parser->arena, block->successors, successor);
  marks[successor] = block;
}

static void read_successors(MirParser *parser, Block *block, Block **marks) {
  while (*parser->at) {
    add_successor(parser, block, mir_block_reference(parser), marks);
    if (mir_accept(parser, "(")) {
      mir_unsigned(parser);
      mir_expect(parser, ")");
    }
    if (*parser->at)
      mir_expect(parser, ",");
  }
}

// Whether control never goes on to the next instruction.
static bool is_barrier(const char *opcode) {
  static const char *const names[] = {"G_BR",     "G_BRINDIRECT", "G_BRJT", "B",  "BR", "RET",
                                      "S_BRANCH", "PseudoBR",     "t2B",    "tB", NULL};
  static const char *const prefixes[] = {"RET_",        "TCRETURN",    "S_ENDPGM",  "SI_RETURN",
                                         "S_SETPC_",    "SI_TCRETURN", "PseudoRET", "PseudoTAIL",
                                         "PseudoBRIND", "tBX_RET",     "BX_RET",    "tPOP_RET"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(opcode, prefixes[i]))
      return true;
  return is_one_of(opcode, names);
}

static void infer_successors(MirParser *parser, Block *block, Block **marks) {
  const char *last = "";
  EACH (instruction, block->instructions) {
    last = instruction->opcode;
    EACH (use, instruction->uses)
      if (use->kind == OPERAND_BLOCK && strcmp(last, "G_PHI") != 0 && strcmp(last, "PHI") != 0)
        add_successor(parser, block, use->index, marks);
  }
  uint32_t next = block - parser->function->blocks.items + 1;
  if (next < parser->function->blocks.count && !is_barrier(last))
    add_successor(parser, block, next, marks);
}

static bool is_block_header(Line line) { return starts_with(skip_blanks(line.start), "bb."); }

// Something other than a branch may enter such a block, and the model would never run it.
static void note_entrances(MirParser *parser) {
  static const char *const kinds[] = {"landing-pad", "address-taken", "ehfunclet-entry",
                                      "ehscope-entry", "inlineasm-br-indirect-target"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strstr(parser->at, kinds[i]))
      function_add_fact(
          parser->arena, parser->function, NULL,
          (Fact){OF_FUNCTION, .kind = arena_printf(parser->arena, "%s at %%bb.%u", kinds[i],
                                                   parser->function->blocks.count)});
}

// A branch may name a block before its header, so the headers are read first.
static void declare_blocks(MirParser *parser, Line line, const char *end) {
  for (; line.start < end && !mir_failed(parser); line = next_line(line)) {
    if (!is_block_header(line))
      continue;
    mir_begin_line(parser, line);
    mir_expect(parser, "bb.");
    const char *name = mir_numbered(parser, "%bb");
    mir_declare(parser, name, parser->function->blocks.count);
    note_entrances(parser);
    if (*parser->at == '(')
      parser->at =
          strrchr(parser->at, ')') ? skip_blanks(strrchr(parser->at, ')') + 1) : parser->at;
    mir_expect(parser, ":");
    if (*parser->at)
      mir_fail(parser, "expected the end of the line after a block's label");
    PUSH(parser->arena, parser->function->blocks,
         (Block){.name = arena_strdup(parser->arena, name + 1)});
  }
}

// Reads the lines after a header, or before the first one if `block` is NULL. Returns the next one.
static Line read_block(MirParser *parser, Block *block, Line line, const char *end, Block **marks) {
  bool lists_successors = false;
  for (; line.start < end && !is_block_header(line) && !mir_failed(parser);
       line = next_line(line)) {
    char first = *skip_blanks(line.start);
    if (first == ';' || first == '#')
      continue;
    mir_begin_line(parser, line);
    if (!*parser->at || !strcmp(parser->at, "}"))
      continue;
    if (!block) {
      mir_fail(parser, "expected a block's label, such as 'bb.0:'");
    } else if (mir_accept(parser, "successors:")) {
      lists_successors = true;
      read_successors(parser, block, marks);
    } else if (!mir_accept(parser, "liveins:")) {
      read_instruction(parser, block);
    }
  }
  if (block && !lists_successors && !mir_failed(parser))
    infer_successors(parser, block, marks);
  if (block)
    KEEP(parser, block->instructions);
  return line;
}

// llc prints a type once for all the operands that must share it, so the second result of G_SDIVREM
// or G_FMODF may have its type nowhere.
static void infer_second_results(Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      const Operand *defs = instruction->defs.items;
      if (instruction->defs.count != 2 || defs[0].kind != OPERAND_VIRTUAL ||
          defs[1].kind != OPERAND_VIRTUAL)
        continue;
      Register *second = &function->registers.items[defs[1].index];
      if (!second->type.bits && !second->bank)
        second->type = function->registers.items[defs[0].index].type;
    }
}

static void check_registers(MirParser *parser) {
  infer_second_results(parser->function);
  for (uint32_t i = 0; i < parser->facts.count && !mir_failed(parser); i++) {
    const RegisterFacts *facts = &parser->facts.items[i];
    const Register *reg = &parser->function->registers.items[i];
    const char *fault = NULL;
    if (facts->used && !facts->defined)
      fault = "is used and never defined";
    else if (facts->mentioned && !reg->type.bits && !reg->bank && !parser->function->unsupported)
      fault = "has neither a type nor a register class";
    if (fault)
      parser->function->malformed =
          diagnostic_at(parser->arena, parser->path, facts->line, facts->place,
                        arena_printf(parser->arena, "%s %s", reg->name, fault));
  }
}

// What later passes take from the instructions, though the model runs them alike either way.
static void note_instructions(MirParser *parser) {
  Function *function = parser->function;
  bool constrained = false, unconstrained = false;
  uint64_t call_frame = 0;
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      const char *opcode = instruction->opcode;
      Operands uses = instruction->uses;
      constrained |= starts_with(opcode, "G_STRICT_");
      unconstrained |= starts_with(opcode, "G_F") &&
                       has_word("ADD SUB MUL DIV REM MA SQRT LDEXP", opcode + strlen("G_F"));
      if (starts_with(opcode, "ADJCALLSTACKDOWN") && uses.count)
        call_frame = MAX(call_frame, (uint64_t)uses.items->immediate);
      if (function->stack.count && (starts_with(opcode, "G_MEM") || !strcmp(opcode, "G_BZERO")) &&
          uses.count && uses.items[uses.count - 1].immediate)
        mir_note_once(parser, "mir.tail-call");
    }
  if (constrained)
    mir_note_once(parser, "mir.constrained");
  if (constrained && unconstrained)
    mir_note_once(parser, "mir.unconstrained");
  if (call_frame)
    function_add_fact(parser->arena, function, NULL,
                      (Fact){OF_FUNCTION, .kind = "mir.call-frame", .number = call_frame});
}

void mir_body(MirParser *parser, Line first, const char *end) {
  Function *function = parser->function;
  declare_blocks(parser, first, end);
  Block **marks = NEW(parser->scratch, Block *, function->blocks.count);
  Line line = read_block(parser, NULL, first, end, marks);
  EACH (block, function->blocks)
    line = read_block(parser, block, next_line(line), end, marks);
  check_registers(parser);
  note_instructions(parser);
  EACH (kind, parser->noted)
    function_add_fact(parser->arena, function, NULL, (Fact){OF_FUNCTION, .kind = *kind});
  KEEP(parser, function->registers);
}
