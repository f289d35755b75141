#include "harness/review/comment.h"

#include "harness/output/markdown.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"

#include <stdlib.h>

// GitHub refuses a comment of more than 65,536 characters.
enum { MOST_IN_FULL = 5, MOST_ROWS = 60, LONGEST_BLOCK = 6000 };

const char *remarks_summary(Arena *arena, Remarks remarks) {
  unsigned counts[CHANGE_COUNT] = {0};
  EACH (remark, remarks)
    counts[remark->change]++;
  Strings parts = {0};
  for (Change change = 0; change < CHANGE_COUNT; change++)
    if (counts[change])
      PUSH(arena, parts, arena_printf(arena, "%u %s", counts[change], change_name(change)));
  return parts.count ? words_join(arena, parts, ", ")
                     : "nothing was checked: the diff changes no function's CHECK lines";
}

static const char *place_of(Arena *arena, const Remark *remark) {
  return arena_printf(arena, "%s:%u", remark->item.file, remark->item.line);
}

static bool is_wrong(const Remark *remark) { return remark->change <= CHANGE_STILL_WRONG; }

static void print_evidence(FILE *out, Arena *arena, const Remark *remark) {
  const Case *item = &remark->item;
  fprintf(out, "  %-9s %s\n", remark->deleted ? "deleted" : "line",
          printable(arena, remark->check_text));
  EACH (assumption, item->result.assumes)
    fprintf(out, "  assumes   %s\n", printable(arena, *assumption));
  if (!item->result.counterexample)
    return;
  print_counterexample(out, item->result.counterexample);
  fprintf(out, "  replay    %s\n", printable(arena, case_replay(arena, item)));
}

static const char *detail_of(Arena *arena, const Remark *remark) {
  const Result *result = &remark->item.result;
  const char *why = result->reason ?: result->kind;
  return arena_printf(arena, "%s%s%s", verdict_name(result->verdict), why ? ": " : "", why ?: "");
}

void print_remark(FILE *out, const Remark *remark) {
  Arena *arena = arena_new();
  const Case *item = &remark->item;
  const char *line = arena_printf(arena, "%s: %s: %s (%s), %s", place_of(arena, remark),
                                  change_name(remark->change), item->function, item->config,
                                  detail_of(arena, remark));
  fprintf(out, "%s\n", printable(arena, line));
  if (is_wrong(remark))
    print_evidence(out, arena, remark);
  arena_free(arena);
}

static void print_section(FILE *out, Arena *arena, const Remark *remark) {
  fprintf(out, "\n#### %s (%s): %s\n\nAt %s\n\n", as_markdown(arena, remark->item.function),
          as_markdown(arena, remark->item.config), change_name(remark->change),
          as_markdown(arena, place_of(arena, remark)));
  char *text = NULL;
  size_t size = 0;
  FILE *block = open_memstream(&text, &size);
  print_evidence(block, arena, remark);
  fclose(block);
  const char *end = size > LONGEST_BLOCK ? memrchr(text, '\n', LONGEST_BLOCK) : NULL;
  print_fenced(out, end ? arena_printf(arena, "%.*s\n  ...", (int)(end - text), text) : text);
  free(text);
}

void print_comment(FILE *out, Remarks remarks) {
  Arena *arena = arena_new();
  fprintf(out, "### lowproof: %s\n", remarks_summary(arena, remarks));
  unsigned rows = 0, sections = 0;
  for (Change change = 0; change < CHANGE_RIGHT; change++)
    EACH (remark, remarks) {
      if (remark->change != change || rows++ >= MOST_ROWS)
        continue;
      if (rows == 1)
        fputs("\n| Change | Function | Prefixes | CHECK line | Verdict |\n| --- | --- | --- | --- "
              "| --- |\n",
              out);
      const char *cells[] = {change_name(change), remark->item.function, remark->item.config,
                             place_of(arena, remark), detail_of(arena, remark)};
      for (size_t i = 0; i < COUNT_OF(cells); i++)
        fprintf(out, "| %s ", as_markdown(arena, arena_printf(arena, "%.200s", cells[i])));
      fputs("|\n", out);
    }
  if (rows > MOST_ROWS)
    fprintf(out, "\nAnd %u more.\n", rows - MOST_ROWS);
  EACH (remark, remarks)
    if (is_wrong(remark) && sections++ < MOST_IN_FULL)
      print_section(out, arena, remark);
  if (remarks.count)
    fputs("\nEach function's new CHECK lines were held against its input. No compiler ran.\n", out);
  arena_free(arena);
}
