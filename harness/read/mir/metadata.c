// Metadata in MIR, spelled so that it is alike however llc has numbered its nodes.
#include "harness/read/input_limits.h"
#include "harness/read/mir/parser.h"

const char *mir_node(const MirParser *parser, const char *name) {
  const char *own = g_hash_table_lookup(parser->nodes, name);
  own = own ? own : outline_definition(parser->outline, name);
  return own ? own : name;
}

// The next reference such as !12, outside strings. Advances past it; NULL at the end.
static const char *next_reference(MirParser *parser, const char **text) {
  for (bool quoted = false; **text; ++*text) {
    quoted ^= **text == '"';
    size_t digits = !quoted && **text == '!' ? strspn(*text + 1, "0123456789") : 0;
    if (digits) {
      *text += 1 + digits;
      return arena_strndup(parser->scratch, *text - 1 - digits, 1 + digits);
    }
  }
  return NULL;
}

static const char *spell(MirParser *parser, const char *text, unsigned depth);

// Distinct nodes that look alike are told apart by the order in which the function mentions them.
static const char *word_for(MirParser *parser, const char *name, unsigned depth) {
  const char *word = g_hash_table_lookup(parser->words, name);
  if (word)
    return word;
  g_hash_table_insert(parser->words, (char *)name, "self");
  mir_spend(parser, 1);
  if (depth > LIMIT_NESTING)
    parser->function->unsupported = "metadata that nests this deep";
  const char *node = mir_node(parser, name);
  const char *spelled =
      node == name || depth > LIMIT_NESTING ? name : spell(parser, node, depth + 1);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, spelled, -1);
  char *own = arena_strndup(parser->scratch, digest, 16);
  if (strstr(spelled, "self") || starts_with(spelled, "distinct")) {
    const char *marks = g_hash_table_lookup(parser->words, own);
    marks =
        arena_printf(parser->scratch, "%u", 1 + (marks ? (unsigned)strtoul(marks, NULL, 10) : 0));
    g_hash_table_insert(parser->words, own, (char *)marks);
    own = arena_printf(parser->scratch, "%s.%s", own, marks);
  }
  g_hash_table_insert(parser->words, (char *)name, own);
  return own;
}

static const char *spell(MirParser *parser, const char *text, unsigned depth) {
  g_autoptr(GString) all = g_string_new(NULL);
  for (const char *start = text, *name; *start; start = text) {
    name = next_reference(parser, &text);
    for (const char *c = start; c < text - (name ? strlen(name) : 0); c++)
      if (!is_blank(*c))
        g_string_append_c(all, *c);
    if (name)
      g_string_append(all, word_for(parser, name, depth));
  }
  return arena_strdup(parser->scratch, all->str);
}

const char *mir_spell_node(MirParser *parser, const char *text) {
  return arena_strdup(parser->arena, spell(parser, text, 0));
}

const char *mir_spell_scopes(MirParser *parser, const char *text) {
  g_autoptr(GString) all = g_string_new(NULL);
  const char *list = mir_node(parser, text);
  if (list == text)
    return mir_spell_node(parser, text);
  for (const char *scope; (scope = next_reference(parser, &list));) {
    const char *parts = mir_node(parser, scope), *domain = scope;
    for (const char *part; (part = next_reference(parser, &parts));)
      domain = part;
    g_string_append_printf(all, "%s%s/", all->len ? " " : "", word_for(parser, domain, 0));
    g_string_append_printf(all, "%s/", word_for(parser, scope, 0));
  }
  return arena_strdup(parser->arena, all->str);
}
