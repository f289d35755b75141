// Facts live in two generations. When the young one is full it replaces the old one, which bounds
// memory and keeps the facts that are still asked for.
#include "smt/decide/knowledge.h"

#include "model/base/clock.h"

#include <glib.h>
#include <string.h>

enum { FACTS_PER_GENERATION = 1 << 16 };

typedef struct {
  GoalKey key;
  Fact fact;
} Entry;

struct Knowledge {
  GMutex lock;
  GHashTable *young, *old; // sets of entries
  GHashTable *claims;      // from key to thread
  GCond released;
};

static guint hash_key(gconstpointer key) {
  guint hash;
  memcpy(&hash, key, sizeof hash);
  return hash;
}

static gboolean same_key(gconstpointer a, gconstpointer b) {
  return !memcmp(a, b, sizeof(GoalKey));
}

static GHashTable *generation_new(void) {
  return g_hash_table_new_full(hash_key, same_key, g_free, NULL);
}

Knowledge *knowledge_new(void) {
  Knowledge *knowledge = g_new0(Knowledge, 1);
  g_mutex_init(&knowledge->lock);
  knowledge->young = generation_new();
  knowledge->old = generation_new();
  knowledge->claims = generation_new();
  g_cond_init(&knowledge->released);
  return knowledge;
}

void knowledge_free(Knowledge *knowledge) {
  if (!knowledge)
    return;
  g_hash_table_destroy(knowledge->young);
  g_hash_table_destroy(knowledge->old);
  g_hash_table_destroy(knowledge->claims);
  g_cond_clear(&knowledge->released);
  g_mutex_clear(&knowledge->lock);
  g_free(knowledge);
}

static void store(Knowledge *knowledge, Entry entry) {
  if (g_hash_table_size(knowledge->young) >= FACTS_PER_GENERATION) {
    g_hash_table_destroy(knowledge->old);
    knowledge->old = knowledge->young;
    knowledge->young = generation_new();
  }
  g_hash_table_add(knowledge->young, g_memdup2(&entry, sizeof entry));
}

bool knowledge_find(Knowledge *knowledge, const GoalKey *key, Fact *fact) {
  if (!knowledge)
    return false;
  g_mutex_lock(&knowledge->lock);
  const Entry *young = g_hash_table_lookup(knowledge->young, key);
  const Entry *entry = young ? young : g_hash_table_lookup(knowledge->old, key);
  if (entry)
    *fact = entry->fact;
  if (entry && !young)
    store(knowledge, *entry);
  g_mutex_unlock(&knowledge->lock);
  return entry != NULL;
}

void knowledge_add(Knowledge *knowledge, const GoalKey *key, const Fact *fact) {
  if (!knowledge)
    return;
  g_mutex_lock(&knowledge->lock);
  const Entry *known = g_hash_table_lookup(knowledge->young, key);
  if (!known || !known->fact.impossible)
    store(knowledge, (Entry){*key, *fact});
  g_mutex_unlock(&knowledge->lock);
}

bool knowledge_claim(Knowledge *knowledge, const GoalKey *key, double deadline) {
  if (!knowledge)
    return false;
  double seconds = CLAMP(deadline - clock_seconds(), 0, 1e9);
  gint64 until = g_get_monotonic_time() + (gint64)(seconds * G_TIME_SPAN_SECOND);
  g_mutex_lock(&knowledge->lock);
  const GThread *owner;
  while ((owner = g_hash_table_lookup(knowledge->claims, key)) && owner != g_thread_self() &&
         g_cond_wait_until(&knowledge->released, &knowledge->lock, until))
    continue;
  if (!owner)
    g_hash_table_insert(knowledge->claims, g_memdup2(key, sizeof *key), g_thread_self());
  g_mutex_unlock(&knowledge->lock);
  return !owner;
}

void knowledge_release(Knowledge *knowledge, const GoalKey *key) {
  g_mutex_lock(&knowledge->lock);
  g_hash_table_remove(knowledge->claims, key);
  g_cond_broadcast(&knowledge->released);
  g_mutex_unlock(&knowledge->lock);
}

static void digest_node(GChecksum *sum, Node node, const uint32_t *numbers) {
  uint32_t words[] = {node.op << 24 | node.width, node.aux, numbers[node.arg[0]],
                      numbers[node.arg[1]], numbers[node.arg[2]]};
  g_checksum_update(sum, (const guchar *)words, (2 + core_operands(node.op)) * sizeof *words);
  if (node.op == T_CONST)
    g_checksum_update(sum, (const guchar *)node.limbs, limb_count(node.width) * sizeof(uint64_t));
}

typedef struct {
  uint32_t low, high;
} Span;

// By term, the bits that its users read, from the lowest to past the highest.
static Span *used_spans(Arena *arena, const Graph *g, Term goal) {
  Span *spans = NEW(arena, Span, goal + 1);
  spans[goal] = (Span){0, term_width(g, goal)};
  Terms cone = term_cone(g, arena, &goal, 1);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (unsigned i = 0; i < core_operands(node.op); i++) {
      Span *span = &spans[node.arg[i]];
      Span use = node.op == T_EXTRACT ? (Span){node.aux, node.aux + node.width}
                                      : (Span){0, term_width(g, node.arg[i])};
      *span = span->high ? (Span){MIN(span->low, use.low), MAX(span->high, use.high)} : use;
    }
  }
  return spans;
}

// A leaf counts only as the bits that are read, so that the elements of a register look alike.
static Node without_names(const Graph *g, Term t, const Span *spans, const uint32_t *functions) {
  Node node = term_node(g, t);
  if (node.op == T_LEAF)
    return (Node){.op = T_LEAF, .width = spans[t].high - spans[t].low};
  if (node.op == T_EXTRACT && term_op(g, node.arg[0]) == T_LEAF)
    node.aux -= spans[node.arg[0]].low;
  if (node.op == T_APPLY)
    node.aux = functions[node.aux];
  return node;
}

// Terms and functions are numbered in the order in which a depth-first walk finishes them.
GoalKey goal_key(const Graph *g, Term goal) {
  Arena *scratch = arena_new();
  GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA256);
  uint32_t *numbers = NEW(scratch, uint32_t, goal + 1), count = 0;
  uint32_t *functions = NEW(scratch, uint32_t, g->functions.count + 1);
  const Span *spans = used_spans(scratch, g, goal);
  Terms path = {0};
  PUSH(scratch, path, goal);
  while (path.count) {
    Term t = path.items[path.count - 1];
    Node node = term_node(g, t);
    unsigned next = 0;
    while (next < core_operands(node.op) && numbers[node.arg[next]])
      next++;
    if (next < core_operands(node.op)) {
      PUSH(scratch, path, node.arg[next]);
      continue;
    }
    path.count--;
    numbers[t] = ++count;
    if (node.op == T_APPLY && !functions[node.aux])
      functions[node.aux] = count;
    digest_node(sum, without_names(g, t, spans, functions), numbers);
  }
  GoalKey key;
  gsize size = sizeof key.bytes;
  g_checksum_get_digest(sum, key.bytes, &size);
  g_checksum_free(sum);
  arena_free(scratch);
  return key;
}
