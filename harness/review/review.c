// A test is cut down to the functions in question before anything reads it, so the cost is that of
// the diff and not of the file.
#include "harness/review/review.h"

#include "harness/read/text.h"
#include "harness/run/listing.h"
#include "harness/run/process.h"
#include "harness/run/split.h"

#include <glib.h>

const char *change_name(Change change) {
  static const char *const names[CHANGE_COUNT] = {"made wrong", "still wrong", "undecided", "fixed",
                                                  "right"};
  return names[change];
}

// A line of FileCheck's that the diff adds or deletes.
typedef struct {
  const DiffLine *line;
  const char *prefix, *function;
} Edit;

typedef struct {
  const char *path;
  FileVersions versions;
  LIST(Edit) edits;
} Test;

typedef struct {
  Arena *arena;
  LIST(Test) tests;
  Cases *cases; // that the pool's reports go to
} Review;

// GFX9 in `; GFX9-NEXT: ...`; NULL if the line is no directive.
static const char *prefix_of(Arena *arena, const char *text) {
  static const char *const suffixes[] = {"-NEXT", "-LABEL", "-SAME", "-EMPTY", "-NOT", "-DAG"};
  text = skip_blanks(text);
  if (*text != ';' && *text != '#')
    return NULL;
  text = skip_blanks(text + strspn(text, ";#"));
  char *word =
      arena_strndup(arena, text, strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-"));
  if (!*word || (text[strlen(word)] != ':' && text[strlen(word)] != '{'))
    return NULL;
  if (strstr(word, "-COUNT-"))
    *strstr(word, "-COUNT-") = 0;
  for (size_t i = 0; i < COUNT_OF(suffixes); i++)
    if (g_str_has_suffix(word, suffixes[i]))
      return arena_strndup(arena, word, strlen(word) - strlen(suffixes[i]));
  return word;
}

// Lines between two functions are about the second, and those after the last about that one.
static const char *function_at(const Split *split, uint32_t line) {
  uint32_t low = 0, high = split->functions.count;
  if (!high)
    return NULL;
  for (high--; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    // A document of MIR ends where the next line starts.
    if (split->functions.items[middle].last_line < line + split->is_mir)
      low = middle + 1;
    else
      high = middle;
  }
  return split->functions.items[low].name;
}

static void find_edits(Arena *arena, Test *test, const FileDiff *file) {
  Split old = split_module(arena, test->versions.old_text);
  Split new = split_module(arena, test->versions.new_text);
  EACH (line, file->lines) {
    const char *prefix = line->mark == ' ' ? NULL : prefix_of(arena, line->text);
    const char *function =
        line->mark == '+' ? function_at(&new, line->new_line) : function_at(&old, line->old_line);
    if (prefix && function)
      PUSH(arena, test->edits, {line, prefix, function});
  }
}

// `config` is prefixes joined by commas. An empty `function` or `config` stands for any.
static bool concerns(const Edit *edit, const char *function, const char *config) {
  if (*function && strcmp(function, edit->function) != 0)
    return false;
  g_auto(GStrv) prefixes = g_strsplit(config, ",", -1);
  return !*config || g_strv_contains((const char *const *)prefixes, edit->prefix);
}

static const Edit *first_edit(const Test *test, const char *function, const char *config) {
  const Edit *deletion = NULL;
  EACH (edit, test->edits)
    if (concerns(edit, function, config)) {
      if (edit->line->mark == '+')
        return edit;
      deletion = deletion ?: edit;
    }
  return deletion;
}

static const char *edited_functions(Arena *arena, const Test *test, const char *text) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  EACH (edit, test->edits)
    g_hash_table_add(names, (char *)edit->function);
  Split split = split_module(arena, text);
  FunctionNumbers kept = {0};
  for (uint32_t i = 0; i < split.functions.count; i++)
    if (g_hash_table_contains(names, split.functions.items[i].name))
      PUSH(arena, kept, i);
  return kept.count ? split_subset(arena, &split, kept) : NULL;
}

static void plan_side(Arena *arena, const Request *request, const Test *test, const char *text,
                      Batches *all) {
  const char *part = edited_functions(arena, test, text);
  Batches batches =
      part ? plan_source(arena, request, (SourceFile){test->path, .text = part}) : (Batches){0};
  EACH (batch, batches) {
    if (!first_edit(test, "", batch->common.config) ||
        (!batch->prefixes.count && !batch->common.error.message))
      continue;
    if (test->versions.new_path && batch->common.source.count) {
      batch->common.source.items[0] = test->versions.new_path;
      batch->common.piped[0] = (SourceFile){0};
    }
    PUSH(arena, *all, *batch);
  }
}

static void keep_case(void *context, const Case *item) {
  Review *review = context;
  PUSH(review->arena, *review->cases, case_copy(review->arena, item));
}

// The prefixes of a RUN line may have changed with the diff, or its flags.
static Verdict verdict_before(Arena *arena, Cases old, const Case *item) {
  const char *flags = words_join(arena, item->options.flags, " ");
  Verdict verdict = VERDICT_NONE;
  EACH (other, old) {
    if (other->file != item->file || strcmp(other->function, item->function) != 0 ||
        other->result.verdict == VERDICT_SKIPPED)
      continue;
    if (!strcmp(words_join(arena, other->options.flags, " "), flags))
      return other->result.verdict;
    verdict = strcmp(other->config, item->config) != 0 ? verdict : other->result.verdict;
  }
  return verdict;
}

static Change change_between(Verdict old, Verdict new) {
  if (verdict_exit_code(new) == 1)
    return verdict_exit_code(old) == 1 ? CHANGE_STILL_WRONG : CHANGE_MADE_WRONG;
  if (new != VERDICT_PROVED &&new != VERDICT_UNCHANGED)
    return CHANGE_UNDECIDED;
  return verdict_exit_code(old) == 1 ? CHANGE_FIXED : CHANGE_RIGHT;
}

static const Edit *addition_at(const Test *test, uint32_t line) {
  EACH (edit, test->edits)
    if (edit->line->mark == '+' && edit->line->new_line == line)
      return edit;
  return NULL;
}

// Gives the trace the test's line numbers and variables, and returns its first added line or NULL.
static const Edit *annotate_trace(Arena *arena, const Test *test, Trace trace) {
  // The reader of CHECK lines makes %ADD$ of [[ADD]].
  g_autoptr(GRegex) variable = g_regex_new("%(\\w+)\\$\\d*", G_REGEX_RAW, 0, NULL);
  const Edit *first = NULL;
  EACH (line, trace) {
    const Edit *added = addition_at(test, line->line);
    g_autofree char *text = g_regex_replace(variable, line->text, -1, 0, "[[\\1]]", 0, NULL);
    line->text = arena_printf(arena, "%5u %c %s", line->line, added ? '+' : ' ', text);
    first = first ?: added;
  }
  return first;
}

static void add_remark(Arena *arena, const Test *test, Case item, Cases old, Remarks *remarks) {
  const Edit *edit = first_edit(test, item.function, item.config);
  if (!edit)
    return;
  // A test that is newer than our reader is no fault of the diff's, and lines that went are no
  // pass.
  if ((item.result.verdict == VERDICT_ERROR && item.error.path) ||
      item.result.verdict == VERDICT_SKIPPED) {
    item.result.verdict = VERDICT_UNSUPPORTED;
    item.error = (Diagnostic){0};
  }
  if (item.result.counterexample)
    edit = annotate_trace(arena, test, item.result.counterexample->after) ?: edit;
  Verdict before = verdict_before(arena, old, &item);
  item.line = edit->line->new_line;
  item.blame.before = item.blame.after = NULL;
  PUSH(arena, *remarks,
       {item, change_between(before, item.result.verdict), before, skip_blanks(edit->line->text),
        edit->line->mark == '-'});
}

Remarks review_diff(Arena *arena, FileDiffs files, const CheckOptions *options, PoolOptions pool,
                    Diagnostic *error) {
  Review review = {.arena = arena};
  Request request = {.checks = true, .options = *options};
  Batches old_batches = {0}, new_batches = {0};
  EACH (file, files) {
    bool has_directive = false;
    EACH (line, file->lines)
      has_directive |= line->mark != ' ' && prefix_of(arena, line->text);
    Test test = {.path = file->path};
    if (!has_directive || !has_test_suffix(file->path))
      continue;
    if (!diff_versions(arena, file, &test.versions, error))
      return (Remarks){0};
    find_edits(arena, &test, file);
    plan_side(arena, &request, &test, test.versions.old_text, &old_batches);
    plan_side(arena, &request, &test, test.versions.new_text, &new_batches);
    PUSH(arena, review.tests, test);
  }
  Cases old = {0}, new = {0};
  pool.report = keep_case;
  pool.context = &review;
  review.cases = &new;
  pool_check_batches(&request, new_batches, &pool);
  review.cases = &old;
  pool_check_batches(&request, old_batches, &pool);
  Remarks remarks = {0};
  EACH (test, review.tests)
    EACH (item, new)
      if (item->file == test->path)
        add_remark(arena, test, *item, old, &remarks);
  return remarks;
}
