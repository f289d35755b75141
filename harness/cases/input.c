#include "harness/cases/input.h"

#include "harness/read/read.h"
#include "harness/run/diagnose.h"

#include <gio/gio.h>
#include <string.h>

static const char packed_prefix[] = "data:";
enum { UNPACKED_LIMIT = 16 << 20 };

// Takes the converter. Returns NULL if the data is not what it needs, or the result passes `room`.
static char *convert(Arena *arena, gpointer owned, const void *data, size_t size, size_t *room) {
  g_autoptr(GConverter) converter = owned;
  g_autofree char *buffer = g_malloc(*room);
  size_t consumed;
  if (g_converter_convert(converter, size ? data : "", size, buffer, *room,
                          G_CONVERTER_INPUT_AT_END, &consumed, room, NULL) != G_CONVERTER_FINISHED)
    return NULL;
  return memcpy(arena_alloc(arena, *room + 1), buffer, *room);
}

const char *input_pack(Arena *arena, const char *text) {
  size_t size = strlen(text), room = 2 * size + 64;
  const char *bytes =
      convert(arena, g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 9), text, size, &room);
  g_autofree char *encoded = g_base64_encode((const guchar *)bytes, room);
  return arena_printf(arena, "%s%s", packed_prefix, encoded);
}

static const char *unpack(Arena *arena, const char *word) {
  size_t size, room = UNPACKED_LIMIT;
  g_autofree guchar *bytes = g_base64_decode(word + strlen(packed_prefix), &size);
  return convert(arena, g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB), bytes, size, &room);
}

// The second form is the wrapper that Apple's tools put around it.
static bool is_bitcode(const char *bytes) {
  return starts_with(bytes, "BC\xC0\xDE") || starts_with(bytes, "\xDE\xC0\x17\x0B");
}

// In a child, since LLVM's reader of bitcode may crash on a damaged file.
static const char *disassemble(Arena *arena, SourceFile input, const char *bytes, size_t size,
                               Diagnostic *error) {
  const char *fault = NULL,
             *program = compiler_companion(arena, "llvm-dis", input.compiler, &fault);
  if (program) {
    ProcessResult result =
        process_run(arena, &(Process){.words = WORDS(arena, program, "-", "-o", "-"),
                                      .input = bytes,
                                      .input_size = size,
                                      .environment = WORDS(arena, "LLVM_DISABLE_SYMBOLIZATION=1"),
                                      .cpu_seconds = DEFAULT_COMPILE_SECONDS,
                                      .memory = (uint64_t)DEFAULT_COMPILE_MEGABYTES << 20});
    if (process_succeeded(result))
      return result.output;
    fault = arena_printf(arena, "%s cannot read the bitcode: %s", program,
                         diagnose_failure(arena, result, input.path).outcome.message);
  }
  *error = (Diagnostic){input.path, .message = fault};
  return NULL;
}

const char *input_text(Arena *arena, SourceFile input, Diagnostic *error) {
  if (input.text)
    return input.text;
  size_t size;
  char *bytes = read_bytes(arena, input.path, &size, error);
  if (bytes && is_bitcode(bytes))
    return disassemble(arena, input, bytes, size, error);
  return bytes ? text_from_bytes(input.path, bytes, size, error) : NULL;
}

bool input_open(Arena *arena, const Request *request, const char *path, SourceFile *input,
                Diagnostic *error) {
  *input = (SourceFile){path, .compiler = request->llc ?: request->opt};
  bool standard_input = !strcmp(path, "-");
  if (!standard_input && !g_str_has_prefix(path, "/dev/") &&
      g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return true;
  if (g_str_has_prefix(path, packed_prefix)) {
    *input = (SourceFile){"<data>", .text = unpack(arena, path)};
    if (!input->text)
      *error = (Diagnostic){.path = input->path, .message = "the text after data: is damaged"};
    return input->text;
  }
  input->text = input_text(arena, *input, error);
  input->path = standard_input ? "<stdin>" : path;
  return input->text;
}
