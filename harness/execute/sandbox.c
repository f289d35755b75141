// The program is written from the functions as they were read, so that nothing else in their file
// reaches the assembler.
#include "harness/execute/sandbox.h"

#include "harness/execute/starts.h"
#include "harness/run/assemble.h"
#include "harness/run/cleanup.h"
#include "harness/run/process.h"

#include <glib.h>
#include <inttypes.h>

enum { STACK_BYTES = 1 << 20, MAX_DATA_BYTES = 1 << 20, TOOL_SECONDS = 60, RUN_SECONDS = 1 };

typedef struct {
  Sandbox *sandbox;
  const Start *start;
  GString *text;
  GHashTable *defined;
  const char *failure;
} Writer;

static const char *moves(Writer *w, bool loads) {
  const Processor *p = w->sandbox->processor;
  Strings lines = {0};
  for (uint32_t i = 0; i < p->units.count; i++) {
    const char *move = w->start->move(w->sandbox->arena, p->units.items[i].name + 1,
                                      p->units.items[i].width, loads, IMAGE_UNITS + i * UNIT_BYTES);
    if (move)
      PUSH(w->sandbox->arena, lines, move);
  }
  return words_join(w->sandbox->arena, lines, "\n");
}

static void write_template(Writer *w, const char *template, uint32_t number) {
  g_autoptr(GString) text = g_string_new(template);
  const char *const words[][2] = {
      {"NUMBER", arena_printf(w->sandbox->arena, "%u", number)},
      {"SIZE", arena_printf(w->sandbox->arena, "%u", w->sandbox->image_size)},
      {"IMAGE", "lowproof.image"},
      {"ENTRY", "lowproof.entry"},
      {"ENDING", "lowproof.ending"}};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    g_string_replace(text, words[i][0], words[i][1], 0);
  g_string_append_printf(w->text, "%s\n", text->str);
}

static void write_start(Writer *w) {
  Sandbox *sandbox = w->sandbox;
  g_string_append_printf(w->text,
                         ".bss\n.zero %d\nlowproof.image: .zero %d\nlowproof.entry: .zero 8\n"
                         "lowproof.ending: .zero %u\n.text\n.globl lowproof.start\n",
                         STACK_BYTES, IMAGE_ENTRY, sandbox->image_size - IMAGE_ENDING);
  g_autoptr(GString) text = g_string_new(w->start->text);
  g_string_replace(text, "LOAD", moves(w, true), 1);
  g_string_replace(text, "STORE", moves(w, false), 1);
  write_template(w, text->str, 0);
  g_string_append(w->text, ".data\n.p2align 2\nlowproof.functions:\n");
  EACH (function, sandbox->functions)
    g_string_append_printf(w->text, ".4byte \"%s\"\n", (*function)->blocks.items[0].name);
}

static bool is_new(Writer *w, const char *name) {
  if (name && strpbrk(name, "\"\\\n"))
    w->failure = "a name with a quote in it";
  return name && g_hash_table_add(w->defined, (char *)name);
}

static void write_symbol(Writer *w, const Function *function, const char *name);

static const Fixup *fixup_at(const Global *data, uint64_t offset) {
  EACH (fixup, data->fixups)
    if (fixup->offset == offset)
      return fixup;
  return NULL;
}

static void write_fixup(Writer *w, const Fixup *fixup) {
  g_string_append_printf(w->text, ".%.0ubyte (\"%s\" + %" PRId64,
                         fixup->size == 1 ? 0 : fixup->size, fixup->symbol, fixup->addend);
  if (fixup->minus)
    g_string_append_printf(w->text, " - \"%s\"", fixup->minus);
  g_string_append_printf(w->text, fixup->shift ? ") >> %u\n" : ")\n", fixup->shift);
}

static void write_bytes(Writer *w, const Global *data) {
  for (uint64_t at = 0; at < data->size;) {
    const Fixup *fixup = fixup_at(data, at);
    if (fixup)
      write_fixup(w, fixup);
    else
      g_string_append_printf(w->text, ".byte %u\n", data->bytes ? data->bytes[at] : 0);
    at += fixup ? fixup->size : 1;
  }
}

// A line with a prefix is several instructions, and data among them counts as one.
static void write_function(Writer *w, const Function *function) {
  g_string_append(w->text, ".text\n.p2align 4\n");
  EACH (block, function->blocks) {
    const Global *island = block->name ? function_global(function, block->name) : NULL;
    island = island && island->size && !island->is_function ? island : NULL;
    if (island)
      g_string_append_printf(w->text, ".balign %" PRIu64 "\n", MAX(island->align, 1));
    if (is_new(w, block->name))
      g_string_append_printf(w->text, "\"%s\":\n", block->name);
    EACH (instruction, block->instructions) {
      bool is_last = instruction + 1 == block->instructions.items + block->instructions.count;
      if (island && instruction == block->instructions.items) {
        write_bytes(w, island);
        continue;
      }
      if (!row_find(w->sandbox->processor->isa, instruction->opcode, &(Match){0}))
        w->failure = arena_printf(w->sandbox->arena, "it has %s", instruction->opcode);
      if (is_last || instruction[1].line != instruction->line)
        g_string_append_printf(w->text, "%s\n", instruction->text);
    }
  }
}

static void write_data(Writer *w, const Function *function, const Global *data) {
  if (data->size > MAX_DATA_BYTES) {
    w->failure = arena_printf(w->sandbox->arena, "%s is too large", data->name);
    return;
  }
  g_string_append_printf(w->text, ".data\n.balign %" PRIu64 "\n\"%s\":\n", MAX(data->align, 1),
                         data->name);
  write_bytes(w, data);
  EACH (fixup, data->fixups) {
    write_symbol(w, function, fixup->symbol);
    write_symbol(w, function, fixup->minus);
  }
}

// The assembler's name may have the prefix of a private symbol, or that of Mach-O.
static const Resident *resident_named(const Sandbox *sandbox, const char *name) {
  const char *bare = name + (starts_with(name, ".L") ? 2 : *name == '_');
  const Resident *found = NULL;
  EACH (resident, sandbox->residents)
    if (!strcmp(resident->name, name) || (!found && !strcmp(resident->name, bare)))
      found = resident;
  return found;
}

static void write_symbol(Writer *w, const Function *function, const char *name) {
  Sandbox *sandbox = w->sandbox;
  if (!is_new(w, name))
    return;
  const Resident *resident = resident_named(sandbox, name);
  const Global *data = function_global(function, name);
  if (resident) {
    g_string_append_printf(w->text, ".set \"%s\", lowproof.image + %" PRIu64 "\n", name,
                           resident->address - IMAGE_ADDRESS);
  } else if (data && data->alias) {
    write_symbol(w, function, data->alias);
    g_string_append_printf(w->text, ".set \"%s\", \"%s\" + %" PRId64 "\n", name, data->alias,
                           data->alias_offset);
  } else if (data && data->size && !data->is_function) {
    write_data(w, function, data);
  } else {
    PUSH(sandbox->arena, sandbox->callees, name);
    g_string_append_printf(w->text, ".text\n.p2align 2\n\"%s\":\n", name);
    write_template(w, w->start->stop, sandbox->callees.count);
  }
}

static void write_symbols(Writer *w, const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      EACH (operand, instruction->uses) {
        write_symbol(w, function, operand->kind == OPERAND_GLOBAL ? operand->text : NULL);
        write_symbol(w, function, operand->minus);
      }
}

static const char *run_tool(Sandbox *sandbox, Strings words, const char *input) {
  Process process = {
      .words = words, .input = input, .directory = sandbox->folder, .seconds = TOOL_SECONDS};
  ProcessResult result = process_run(sandbox->arena, &process);
  const char *error = strstr(result.errors, "error: ") ?: result.errors;
  return process_succeeded(result) ? NULL
                                   : arena_printf(sandbox->arena, "%s: %.*s", words.items[0],
                                                  (int)strcspn(error, "\n"), error);
}

static const char *link_program(Sandbox *sandbox, const Start *start, const char *text) {
  Arena *arena = sandbox->arena;
  TargetName target = sandbox->target;
  target.triple = arena_printf(arena, "%s-linux-gnu", start->architecture);
  Strings words = WORDS(arena, "llvm-mc-22", "-filetype=obj", "-o", "program.o");
  words_append(arena, &words, assembler_flags(arena, target, NULL));
  const char *data = arena_printf(arena, "-Tbss=%#x", IMAGE_ADDRESS - STACK_BYTES);
  return run_tool(sandbox, words, text)
             ?: run_tool(sandbox,
                         WORDS(arena, "ld.lld-22", "--no-relax", "-e", "lowproof.start", data,
                               "program.o", "-o", "program"),
                         NULL);
}

// These extensions of RISC-V reuse encodings that QEMU gives to others.
static bool clashes(const Start *start, const char *features) {
  return starts_with(start->architecture, "riscv") && features &&
         g_regex_match_simple("\\+(experimental-)?(z.inx|zcmp|zcmt|zce|zclsd|x)", features, 0, 0);
}

static const char *choose_command(Sandbox *sandbox, const Start *start) {
  Arena *arena = sandbox->arena;
  const char *failure = NULL, *emulator = arena_printf(arena, "qemu-%s", start->emulator);
  if (!program_find(arena, "ld.lld-22", "lld-22", &failure))
    return failure;
#ifdef __x86_64__
  sandbox->where = "natively";
  if (!strcmp(start->architecture, "x86_64"))
    return NULL;
#endif
  sandbox->where = "under QEMU";
  sandbox->command = WORDS(arena, emulator, "-cpu", start->cpu);
  return program_find(arena, emulator, "qemu-user", &failure) ? NULL : failure;
}

const char *sandbox_build(Sandbox *sandbox) {
  const Start *start = start_for(sandbox->target.triple);
  if (!start || clashes(start, sandbox->target.features))
    return "there is no emulator for this target";
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
  Writer w = {sandbox, start, text, defined, choose_command(sandbox, start)};
  write_start(&w);
  EACH (function, sandbox->functions)
    write_function(&w, *function);
  EACH (function, sandbox->functions)
    write_symbols(&w, *function);
  if (w.failure || !(sandbox->folder = scratch_new(sandbox->arena, &w.failure)))
    return w.failure;
  PUSH(sandbox->arena, sandbox->command,
       arena_printf(sandbox->arena, "%s/program", sandbox->folder));
  return link_program(sandbox, start, text->str);
}

void sandbox_remove(Sandbox *sandbox) { scratch_remove(sandbox->folder); }

uint32_t sandbox_run(const Sandbox *sandbox, Image images, uint32_t count, int *signal) {
  Arena *scratch = arena_new();
  Process process = {.words = sandbox->command,
                     .input = (const char *)images,
                     .input_size = (size_t)count * sandbox->image_size,
                     .directory = sandbox->folder,
                     .seconds = TOOL_SECONDS,
                     .cpu_seconds = RUN_SECONDS};
  ProcessResult result = process_run(scratch, &process);
  uint32_t done = (uint32_t)MIN(result.output_size / sandbox->image_size, count);
  memcpy(images, result.output, (size_t)done * sandbox->image_size);
  *signal = result.ending == PROCESS_SIGNALLED ? result.status : 0;
  arena_free(scratch);
  return done;
}

const char *sandbox_callee(const Sandbox *sandbox, const uint8_t *image) {
  uint32_t ending;
  memcpy(&ending, image + IMAGE_ENDING, sizeof ending);
  return ending && ending <= sandbox->callees.count ? sandbox->callees.items[ending - 1] : NULL;
}
