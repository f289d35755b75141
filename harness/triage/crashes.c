// Crash files of libFuzzer and AFL++ as samples.
#include "harness/cases/input.h"
#include "harness/fuzz/crash.h"
#include "harness/triage/samples.h"

#include <glib.h>
#include <string.h>

bool is_crash_file(Arena *arena, const char *path) { return crash_label(arena, path, NULL); }

// The bytes of the one vector that the result shows. The model reads its inputs one after another.
static bool fill_vector(Arena *arena, const FuzzSubject *subject, uint8_t *vector) {
  uint32_t at = 0;
  const Bindings inputs = subject->item.result.counterexample->inputs;
  for (uint32_t i = 0; i < inputs.count && subject->variant->inputs[i].name; i++) {
    uint32_t size = subject->variant->inputs[i].bytes * subject->variant->inputs[i].count;
    Bits bits;
    if (at + size > subject->size || !bits_parse(arena, 8 * size, inputs.items[i].value, &bits))
      return false;
    memcpy(vector + at, bits.limbs, size);
    at += size;
  }
  return subject_replay(arena, subject, vector).verdict == VERDICT_REFUTED;
}

// A file may hold many vectors, each standing for many more. The one that failed is enough.
static void shrink(Arena *arena, const FuzzSubject *subject, Sample *sample) {
  const char *line = arena_printf(arena, FUZZ_HEADER "%s\n", subject->label);
  size_t start = strlen(line) + 1;
  uint8_t *file = NEW(arena, uint8_t, start + subject->size);
  memcpy(file, line, start - 1);
  file[start - 1] = MODE_PLAIN;
  if (fill_vector(arena, subject, file + start)) {
    sample->content = (const char *)file;
    sample->size = start + subject->size;
  }
}

static void add_model(Arena *arena, Samples *samples, const char *path,
                      const FuzzSubject *subject) {
  const Case *item = &subject->item;
  Sample sample = {.origin = path, .item = *item, .extension = "input"};
  sample.names = (Failure){.file = item->file, .function = item->function, .config = item->config};
  // One mistake is one cause in every variant. A model that is wrong itself may be so in one.
  sample.label = arena_printf(arena, "%s/%s", item->lowering,
                              subject->mistake ? item->config : item->function);
  g_autofree char *bytes = NULL;
  if (g_file_get_contents(path, &bytes, &sample.size, NULL))
    sample.content = arena_copy(arena, bytes, sample.size);
  if (item->result.verdict == VERDICT_REFUTED)
    shrink(arena, subject, &sample);
  PUSH(arena, *samples, sample);
}

void samples_add_crashes(Judge *judge, Samples *samples, Strings paths, Diagnostic *error) {
  Arena *arena = judge_arena(judge);
  Replayer *replayer = replayer_new(arena);
  for (uint32_t i = 0; i < paths.count && !error->message; i++) {
    FuzzSubject subject = crash_replay(replayer, paths.items[i]);
    const char *text = NULL;
    if (subject.item.result.verdict == VERDICT_ERROR)
      *error = (Diagnostic){paths.items[i], .message = subject.item.result.reason};
    else if (subject.entry)
      add_model(arena, samples, paths.items[i], &subject);
    else if ((text = input_text(arena, (SourceFile){.path = subject.item.file}, error)))
      samples_add_case(judge, samples, &subject.item, text);
  }
  replayer_free(replayer);
}
