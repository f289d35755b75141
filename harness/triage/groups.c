// Samples that look alike after a first cut share one full reduction. What comes out of those is
// grouped by cause.
#include "harness/triage/groups.h"
#include "harness/campaign/folder.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"
#include "harness/triage/edits.h"
#include "harness/triage/kin.h"

#include <glib.h>
#include <string.h>

typedef struct {
  Sample best;
  const Program *unreduced;
  LIST(Sample *) members;
  Strings opcodes;
  Cause cause;
  uint32_t root; // the bucket that stands for its group
} Bucket;
typedef LIST(Bucket) Buckets;

FailureClass class_of(const Case *item) {
  const char *kind = item->result.kind;
  switch (item->result.verdict) {
  case VERDICT_REFUTED:
    return g_strcmp0(kind, "undefined") ? CLASS_WRONG_VALUE : CLASS_UNDEFINED_RESULT;
  case VERDICT_INVALID: return CLASS_INVALID_OUTPUT;
  case VERDICT_CRASH: return g_strcmp0(kind, "sanitizer") ? CLASS_CRASH : CLASS_SANITIZER;
  case VERDICT_HANG: return CLASS_HANG;
  default: return CLASS_NOT_CHECKED;
  }
}

static FailureClass class_of_sample(const Sample *sample) {
  const Case *item = sample_case(sample);
  // A C model is never more than tested, and here on the very input that failed.
  bool replayed = item->lowering && item->result.verdict == VERDICT_TESTED;
  Verdict recorded = verdict_is_failure(sample->recorded) ? sample->recorded : VERDICT_REFUTED;
  return replayed || case_clears(item, recorded) ? CLASS_NO_LONGER_FAILING : class_of(item);
}

static Cause cause_of_sample(Arena *arena, const Sample *sample) {
  const Case *item = sample_case(sample);
  Cause cause = cause_of(arena, item);
  FailureClass class = class_of_sample(sample);
  const char *why = class == CLASS_NOT_CHECKED ? fault_of(arena, item) : "";
  why = sample->earlier ? sample->earlier->id : why;
  if (class >= CLASS_NOT_CHECKED)
    return (Cause){.pass = "",
                   .architecture = "",
                   .stage = "",
                   .subject = "",
                   .sign = "",
                   .variant = "",
                   .trigger = "",
                   .opcode = "",
                   .type = "",
                   .name = "",
                   .opcodes = cause.opcodes,
                   .key = arena_printf(arena, "%s%s", class_name(class), why)};
  if (!sample->program)
    cause.key = arena_printf(arena, "%s: %s", sample->label, fault_of(arena, item));
  return cause;
}

// A total order, so that the same samples give the same reproducer in any order.
static const char *rank_of(Arena *arena, const Sample *sample) {
  const Case *item = sample_case(sample);
  if (sample->program)
    return arena_printf(arena, "%08u %08zu %s %s", function_size(item->before),
                        strlen(sample->program->text), words_quote(arena, item->flags),
                        sample->program->text);
  unsigned bits = 0;
  for (size_t i = 0; i < sample->size; i++)
    bits += (unsigned)__builtin_popcount((unsigned char)sample->content[i]);
  return arena_printf(arena, "%08zu %08u %s", sample->size, bits, item->function);
}

static bool is_smaller(const Sample *a, const Sample *b) {
  Arena *arena = arena_new();
  bool smaller = strcmp(rank_of(arena, a), rank_of(arena, b)) < 0;
  arena_free(arena);
  return smaller;
}

// A campaign varies the level and the processor far more often than they matter.
static const char *look_of_setup(Arena *arena, const Sample *sample) {
  const Setup *setup = sample->program->setup;
  if (!sample->recorded || !flags_reach_assembly(setup->flags))
    return arena_printf(arena, "%p", (const void *)setup);
  const Case *item = sample_case(sample);
  return arena_printf(
      arena, "%s %d %d %d %s", setup->compiler->path, flags_switch_on(setup->flags, "global-isel"),
      flags_switch_on(setup->flags, "fast-isel"), case_harm(item), item->running ?: "");
}

static Buckets buckets_of(Arena *arena, Samples samples) {
  Buckets buckets = {0};
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  EACH (sample, samples) {
    Cause cause = cause_of_sample(arena, sample);
    const char *body =
        sample_is_wrong_loop(sample)
            ? ""
            : arena_printf(arena, "%x %s / %s", cause.flags, words_join(arena, cause.opcodes, " "),
                           words_join(arena, cause.shape, " "));
    char *look =
        arena_printf(arena, "%s %s %s %s", sample->program ? look_of_setup(arena, sample) : "",
                     sample->names.target ?: "", cause.key, body);
    if (!g_hash_table_contains(numbers, look)) {
      PUSH(arena, buckets, {.best = *sample, .opcodes = cause.opcodes});
      g_hash_table_insert(numbers, look, GUINT_TO_POINTER(buckets.count));
    }
    Bucket *bucket = &buckets.items[GPOINTER_TO_UINT(g_hash_table_lookup(numbers, look)) - 1];
    PUSH(arena, bucket->members, sample);
    if (is_smaller(sample, &bucket->best))
      bucket->best = *sample;
  }
  return buckets;
}

static int compare_buckets(const void *a, const void *b) {
  const Sample *x = &((const Bucket *)a)->best, *y = &((const Bucket *)b)->best;
  return is_smaller(y, x) - is_smaller(x, y);
}

static const char *simplify_buckets(Judge *judge, Buckets buckets) {
  Arena *arena = judge_arena(judge);
  Samples best = {0};
  EACH (bucket, buckets) {
    bucket->unreduced = bucket->best.program;
    PUSH(arena, best, bucket->best);
  }
  const char *error = samples_simplify(judge, best);
  Programs programs = {0};
  EACH (sample, best)
    if (sample->program)
      PUSH(arena, programs, sample->program);
  judge_blame_all(judge, programs);
  for (uint32_t i = 0; i < buckets.count; i++) {
    buckets.items[i].best = best.items[i];
    buckets.items[i].cause = cause_of_sample(arena, &best.items[i]);
  }
  if (buckets.count)
    qsort(buckets.items, buckets.count, sizeof(Bucket), compare_buckets);
  return error;
}

static void join_group(Buckets buckets, uint32_t from, uint32_t to) {
  EACH (bucket, buckets)
    if (bucket->root == from)
      bucket->root = to;
}

// One is kin to another if either's program fails in the same way under the other's flags. A late
// crash says so little about its place that both must.
static void join_kin(Judge *judge, Buckets buckets) {
  Bucket *all = buckets.items;
  for (int judged = 0; judged < 2; judged++) {
    for (uint32_t i = 0; i < buckets.count; i++)
      for (uint32_t j = 0; j < buckets.count && all[i].root == i; j++) {
        if (all[j].root != j || !all[i].best.program || !all[j].best.program ||
            !may_be_kin(&all[i].cause, &all[j].cause))
          continue;
        Program *trial = kin_trial(judge, all[i].best.program, all[j].best.program);
        Program *back = is_late_crash(&all[i].cause)
                            ? kin_trial(judge, all[j].best.program, all[i].best.program)
                            : NULL;
        if (judged && kin_confirms(judge_arena(judge), trial, &all[j].cause) &&
            (!back || kin_confirms(judge_arena(judge), back, &all[i].cause)))
          join_group(buckets, MAX(i, j), MIN(i, j));
      }
    judge_run(judge);
  }
}

static bool comes_of(const Bucket *outer, const Bucket *inner) {
  return outer->best.program && inner->best.program &&
         !strcmp(outer->cause.variant, inner->cause.variant) &&
         (cause_covers(&inner->cause, &outer->cause) ||
          goes_through(sample_case(&outer->best), sample_case(&inner->best)));
}

static void find_roots(Buckets buckets) {
  Bucket *all = buckets.items;
  for (uint32_t i = 0; i < buckets.count; i++) {
    all[i].root = i;
    for (uint32_t j = 0; j < i && all[i].root == i; j++)
      if (same_cause(&all[i].cause, &all[j].cause))
        all[i].root = all[j].root;
  }
  for (uint32_t i = 0; i < buckets.count; i++)
    for (uint32_t j = 0; j < buckets.count && all[i].root == i; j++)
      if (all[j].root != i && comes_of(&all[i], &all[j]))
        join_group(buckets, i, all[j].root);
}

// Without the parts that are not stated.
static const char *target_of(Arena *arena, const Sample *sample) {
  const char *target = sample->names.target ?: "";
  size_t length = strlen(target);
  while (length && target[length - 1] == ':')
    length--;
  return length ? arena_strndup(arena, target, length) : NULL;
}

static void add_example(Arena *arena, Group *group, const Bucket *bucket) {
  const Sample *best = &bucket->best;
  Example example = {.target = target_of(arena, best),
                     .cause = bucket->cause,
                     .item = *sample_case(best),
                     .program = best->program,
                     .unreduced = bucket->unreduced,
                     .extension = best->extension,
                     .content = best->content,
                     .size = best->size};
  EACH (other, group->examples)
    if (!g_strcmp0(other->target, example.target))
      return;
  if (best->program) {
    example.extension = program_is_mir(best->program) ? "mir" : "ll";
    example.content = program_file(arena, best->program);
    example.size = strlen(example.content);
  }
  PUSH(arena, group->examples, example);
}

static Group group_from(Arena *arena, const Bucket *root) {
  Group group = {.class = class_of_sample(&root->best), .accepted = true};
  add_example(arena, &group, root);
  const char *identity =
      arena_printf(arena, "%s / %s", root->cause.key, words_join(arena, root->cause.shape, " "));
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  group.id = arena_strndup(arena, hash, 12);
  return group;
}

static bool is_accepted(const Known *known, const Group *group, const Bucket *bucket,
                        const Sample *member) {
  Failure failure = member->names;
  failure.verdict = verdict_name(group_example(group)->item.result.verdict);
  failure.opcode = group_example(group)->cause.opcode;
  if (known_accepts_any(known, failure, bucket->opcodes))
    return true;
  failure.id = group->id;
  return known_accepts_any(known, failure, bucket->opcodes);
}

static void add_members(Arena *arena, Group *group, const Bucket *bucket, const Known *known) {
  EACH (opcode, bucket->opcodes)
    strings_add(arena, &group->opcodes, *opcode);
  add_example(arena, group, bucket);
  EACH (each, bucket->members) {
    const Sample *member = *each;
    group->earlier = group->earlier ?: member->earlier;
    if (!member->earlier)
      PUSH(arena, group->members, {member->origin, target_of(arena, member)});
    group->accepted &= member->excused || is_accepted(known, group, bucket, member);
  }
}

Groups groups_form(Judge *judge, Samples samples, const Known *known, const char **error) {
  Arena *arena = judge_arena(judge);
  samples_cut(judge, samples);
  Buckets buckets = buckets_of(arena, samples);
  *error = simplify_buckets(judge, buckets) ?: *error;
  find_roots(buckets);
  join_kin(judge, buckets);
  Groups groups = {0};
  for (uint32_t root = 0; root < buckets.count; root++) {
    if (buckets.items[root].root != root)
      continue;
    Group group = group_from(arena, &buckets.items[root]);
    EACH (bucket, buckets)
      if (bucket->root == root)
        add_members(arena, &group, bucket, known);
    words_sort(group.opcodes);
    // It keeps the name under which people know it.
    group.id = group.earlier ? group.earlier->id : group.id;
    if (group.earlier && !group.members.count)
      PUSH(arena, group.members, {group.earlier->reproducer, group_example(&group)->target});
    PUSH(arena, groups, group);
  }
  return groups;
}
