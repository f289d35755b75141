#include "harness/campaign/ir/pattern.h"

#include "harness/campaign/generate/literal.h"

#include <glib.h>

typedef struct {
  Composer *c;
  Type types['Z' - 'A' + 1]; // as far as they were chosen
  const char *block;
  uint32_t number; // that makes the row's names its own
  Type last;       // that was written
  bool failed;
} Instance;

Type pattern_type(Composer *c, uint32_t classes) {
  Generator *g = c->g;
  const Architecture *architecture = c->repertoire->architecture;
  if (!(classes & (INTEGERS | BOOLEANS | FLOATS))) {
    const char *spaces = architecture->spaces;
    return (Type){64, .pointer = true, .address_space = spaces[pick(g, strlen(spaces))] - '0'};
  }
  bool floating = classes & FLOATS && (!(classes & INTEGERS) || one_in(g, 4));
  Type type = floating             ? ir_float_random(g, &c->taste)
              : classes & INTEGERS ? ir_integer_random(g, &c->taste)
                                   : (Type){1};
  bool is_vector =
      classes & VECTORS && (!(classes & SCALARS) || pick(g, 16) < architecture->vectors);
  return is_vector ? ir_vector_random(g, &c->taste, type) : type;
}

// Values are reused only if types recur, so a free choice often falls on one that is there.
static Type familiar(Composer *c, Type fresh) {
  if (!c->sketch->lines.count || one_in(c->g, 2))
    return fresh;
  Type used = PICK_ITEM(c->g, c->sketch->lines).type;
  bool is_like = used.bits > 1 && used.pointer == fresh.pointer && used.floating == fresh.floating;
  used.lanes = fresh.lanes;
  return is_like ? used : fresh;
}

static Type in_lanes(Type type, uint32_t lanes) {
  type.lanes = lanes;
  return type;
}

static Type type_of(Instance *in, char letter);

static Type choose_type(Instance *in, char letter) {
  Composer *c = in->c;
  Generator *g = c->g;
  Type main = in->types['T' - 'A'];
  switch (letter) {
  case 'E': return in_lanes(main, 0);
  case 'B': return (Type){1, main.lanes};
  case 'I': return (Type){main.bits, main.lanes};
  case 'Q': return (Type){32, main.lanes};
  case 'W': return ir_wider(g, &c->taste, main);
  case 'N': return ir_narrower(g, &c->taste, main);
  case 'U':
  case 'F': {
    Type type = letter == 'U' ? ir_integer_random(g, &c->taste) : ir_float_random(g, &c->taste);
    return familiar(c, in_lanes(type, main.lanes));
  }
  case 'V': return ir_vector_random(g, &c->taste, main);
  case 'Y': return ir_narrower(g, &c->taste, type_of(in, 'V'));
  case 'M': return (Type){1, type_of(in, 'V').lanes};
  case 'D': return main.lanes > 16 ? (Type){0} : in_lanes(main, 2 * main.lanes);
  case 'S': return ir_same_size(g, main);
  case 'J': return familiar(c, ir_integer_random(g, &c->taste));
  case 'P': return c->repertoire->has_pointers ? familiar(c, pattern_type(c, POINTERS)) : (Type){0};
  case 'X': return (Type){c->repertoire->architecture->word};
  default: return familiar(c, pattern_type(c, INTEGERS | FLOATS | SCALARS | VECTORS));
  }
}

static Type type_of(Instance *in, char letter) {
  Type *type = &in->types[letter - 'A'];
  if (!type->bits)
    *type = choose_type(in, letter);
  in->failed |= !type->bits;
  return type->bits ? *type : (Type){8};
}

static const char *with_choices_made(Generator *g, const char *pattern) {
  g_auto(GStrv) parts = g_strsplit(pattern, "`", 0);
  g_autoptr(GString) text = g_string_new("");
  uint32_t common = pick(g, 12);
  for (uint32_t i = 0; parts[i]; i++) {
    bool is_common = *parts[i] == '=';
    g_auto(GStrv) options = i % 2 ? g_strsplit(parts[i] + is_common, "|", 0) : NULL;
    uint32_t count = options ? g_strv_length(options) : 0;
    g_string_append(text, count ? options[is_common ? common % count : pick(g, count)] : parts[i]);
  }
  return arena_strdup(g->arena, text->str);
}

static const char *after_caret(Instance *in, const char *written) {
  static const char *const alignments[] = {"1", "1", "2", "4", "4", "8", "16"};
  if (g_str_has_suffix(written, "vctp"))
    return arena_printf(in->c->g->arena, "%u", type_of(in, 'T').bits);
  if (g_str_has_suffix(written, "align "))
    return PICK_FROM(in->c->g, alignments);
  return compose_predicate(in->c->g, g_str_has_suffix(written, "fcmp "));
}

// Appends what the text begins with, and returns the rest. A constant is a hole for now, whose name
// has its kind, since its type is known only once the line is read.
static const char *spell_next(Instance *in, GString *line, const char *at) {
  Arena *arena = in->c->g->arena;
  bool has_letter = g_ascii_islower(at[1]) && !g_ascii_isalnum(at[2]);
  if (g_ascii_isupper(*at)) {
    in->last = type_of(in, *at);
    bool is_suffix = line->len && line->str[line->len - 1] == '.';
    g_string_append(line, (is_suffix ? ir_type_suffix : ir_type_name)(arena, in->last));
  } else if (starts_with(at, "%0")) {
    g_string_append(line, in->block);
    at++;
  } else if ((strchr("%@?", *at) && has_letter) || *at == '#') {
    g_string_append_printf(line, "%s%c.%u", *at == '#' ? "?$" : (char[]){*at, 0}, at[1],
                           in->number);
    at++;
  } else if (*at == '?') {
    g_string_append(line, compose_hole(in->c));
  } else if (*at == '^') {
    g_string_append(line, after_caret(in, line->str));
  } else if (*at == '*') {
    g_string_append(line, compose_extension(in->c, in->last));
    at++;
  } else if (*at == ':') {
    g_string_append_printf(line, ".%u:", in->number);
  } else {
    g_string_append_c(line, *at);
  }
  return at + 1;
}

static bool is_possible(const Statement *s) {
  if (has_word("zext sext", s->opcode) && s->operands.count)
    return s->operands.items->type.bits < s->type.bits;
  if (statement_is(s, "llvm.bswap"))
    return s->type.bits % 16 == 0;
  return !has_word("llvm.scmp llvm.ucmp", s->opcode) || s->type.bits > 1;
}

static Statement spell_line(Instance *in, const char *pattern, bool is_result) {
  Composer *c = in->c;
  Arena *arena = c->g->arena;
  g_autoptr(GString) text = g_string_new("");
  while (*pattern)
    pattern = spell_next(in, text, pattern);
  const char *line = arena_strdup(arena, text->str);
  Statement s = is_result ? statement_new(arena, sketch_new_name(arena, c->sketch, "%result"), line)
                          : statement_read(arena, line);
  for (uint32_t i = 0; i < s.operands.count && !in->failed; i++) {
    IrOperand o = s.operands.items[i];
    if (starts_with(o.text, "?$"))
      s = statement_edit(arena, &s, o.start, o.length,
                         ir_constant(c->g, &c->taste, o.text[2], &s, o.type, type_of(in, 'T')));
  }
  in->failed |= !is_possible(&s) || (!c->repertoire->has_pointers && strstr(line, "ptr "));
  return compose_flags(c, &s);
}

Statements pattern_lines(Composer *c, const Row *row, Type main, const char *block,
                         const char **result) {
  Arena *arena = c->g->arena;
  Instance in = {c, .types['T' - 'A'] = main, .block = block, .number = c->sketch->names++};
  g_auto(GStrv) parts = g_strsplit(with_choices_made(c->g, row->pattern), ";", 0);
  Statements lines = {0};
  *result = "";
  for (char **part = parts; *part && !in.failed; part++) {
    bool is_result = !part[1] && !(row->classes & EFFECT);
    const char *text = g_strstrip(*part);
    if (is_result && *text == '%') {
      *result = arena_printf(arena, "%s.%u", text, in.number);
      break;
    }
    PUSH(arena, lines, spell_line(&in, text, is_result));
    *result = is_result ? lines.items[lines.count - 1].name : "";
  }
  return in.failed ? (Statements){0} : lines;
}
