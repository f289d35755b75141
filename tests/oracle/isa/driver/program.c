// Builds the program that runs the samples, and starts it.
#include "harness/run/process.h"
#include "tests/oracle/isa/driver/parts.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

static bool succeeds(Arena *arena, Process process) {
  ProcessResult result = process_run(arena, &process);
  if (!process_succeeded(result))
    printf("%s failed:\n%.4000s\n", words_join(arena, process.words, " "), result.errors);
  return process_succeeded(result);
}

static const char *path_in(Arena *arena, const Program *program, const char *name) {
  return arena_printf(arena, "%s/%s", program->folder, name);
}

static bool compile(const Bench *bench, Arena *arena, const char *source, const char *object) {
  const Oracle *oracle = bench->oracle;
  Strings words = WORDS(arena, "clang-22", "-target", oracle->triple, "-O1", "-ffreestanding",
                        "-fno-pic", "-fno-stack-protector", "-I.", "-c", source, "-o", object);
  if (oracle->build_flags)
    words_append(arena, &words, words_from(arena, oracle->build_flags));
  return succeeds(arena, (Process){.words = words});
}

static bool assemble(const Bench *bench, Arena *arena, const char *text, const char *object) {
  Process process = {.words = assembler_for(bench), .input = text};
  words_append(arena, &process.words, WORDS(arena, "-filetype=obj", "-no-warn", "-o", object));
  return succeeds(arena, process);
}

static bool compile_code(const Bench *bench, Arena *arena, const Program *program,
                         Samples samples) {
  g_autoptr(GString) text = g_string_new(".section .samples,\"ax\"\n");
  for (uint32_t i = 0; i < samples.count; i++) {
    if (strstr(samples.items[i].line, "TARGET_BEHIND"))
      g_string_append_printf(text, ".Ltaken%u_BEHIND: %s oracle_taken\n", i, bench->oracle->jump);
    g_string_append_printf(text, ".org %u\n%s", i * SAMPLE_BYTES,
                           sample_text(bench, arena, samples.items[i].line, i));
  }
  g_string_append_printf(text,
                         ".section .state,\"aw\"\n.globl oracle_state\noracle_state: .zero %u\n",
                         bench->image_size);
  const char *script = arena_printf(
      arena,
      "SECTIONS { .text %#" PRIx64
      " : { *(.vectors) . = ADDR(.text) + %u; *(.samples) *(.text*) *(.rodata*) }\n"
      "  .data %#" PRIx64 " : { *(.state) *(.data* .sdata* .bss* .sbss*) *(.stream) }\n"
      "  /DISCARD/ : { *(.ARM.exidx* .eh_frame) } }\n",
      bench->code_address, VECTOR_BYTES, bench->data_address);
  return g_file_set_contents(path_in(arena, program, "layout"), script, -1, NULL) &&
         assemble(bench, arena, text->str, path_in(arena, program, "samples.o")) &&
         compile(bench, arena, bench->oracle->harness, path_in(arena, program, "harness.o")) &&
         compile(bench, arena, "tests/oracle/isa/driver/runtime.c",
                 path_in(arena, program, "runtime.o"));
}

const char *program_run(const Bench *bench, Arena *arena, Program *program, Samples samples,
                        const uint8_t *stream, size_t size, int *signal) {
  enum { SECONDS = 600 };
  const char *data = path_in(arena, program, "stream");
  const char *inclusion = arena_printf(
      arena,
      ".section .stream,\"aw\"\n.balign 4\n.globl oracle_stream\noracle_stream: .incbin \"%s\"\n",
      data);
  Process link = {.words = WORDS(arena, "ld.lld-22", "--no-relax", "-T", "layout", "harness.o",
                                 "samples.o", "runtime.o", "stream.o", "-o", "program"),
                  .directory = program->folder};
  program->compiled = program->compiled || compile_code(bench, arena, program, samples);
  if (!program->compiled ||
      !g_file_set_contents_full(data, (const char *)stream, (gssize)size, 0, 0600, NULL) ||
      !assemble(bench, arena, inclusion, path_in(arena, program, "stream.o")) ||
      !succeeds(arena, link))
    return NULL;
  Process run = {.directory = program->folder, .cpu_seconds = SECONDS};
  if (bench->oracle->runner)
    run.words = words_from(arena, bench->oracle->runner);
  PUSH(arena, run.words, path_in(arena, program, "program"));
  ProcessResult result = process_run(arena, &run);
  *signal = result.ending == PROCESS_SIGNALLED ? result.status : 0;
  if (result.ending == PROCESS_EXITED && result.status > 128)
    *signal = result.status - 128;
  if (*signal || process_succeeded(result))
    return result.output;
  printf("%s failed:\n%.4000s\n", words_join(arena, run.words, " "), result.errors);
  return NULL;
}
