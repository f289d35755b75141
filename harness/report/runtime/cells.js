// The cells of a heat map: which rows and columns there are, and the state of each.

const COMMON_TYPES = 72, UNTRIED = "untried", INAPPLICABLE = "inapplicable";

// A cell has the first state of which it has a case, so one proof never hides a doubt.
const STATES = [
  { name: "failing", verdicts: ["refuted", "invalid", "crash", "hang"] },
  { name: "tested", verdicts: ["tested", "bounded"] },
  { name: "unsupported", verdicts: ["unsupported", "error"] },
  { name: "proved", verdicts: ["proved"] },
  { name: "unchanged", verdicts: ["unchanged"] },
  { name: "skipped", verdicts: ["skipped"] },
];
const LABELS = { [UNTRIED]: "never checked", [INAPPLICABLE]: "does not apply" };

const cellName = (target, opcode, type) => `${opcode} ${type} on ${target}`;
const casesOf = (cell, verdict, searched) => cell?.[verdict]?.[searched ? 0 : 1] ?? 0;
const stateOf = (cell, searched) =>
  STATES.find(({ verdicts }) => verdicts.some((verdict) => casesOf(cell, verdict, searched)))?.name;

// `counts` maps the name of a state to a number.
function legend(unit, counts) {
  return html("p.legend", html("span.quiet", unit), [...counts].map(([name, count]) =>
    html("span", html(`i.${name}`), `${LABELS[name] ?? name} `, html("b", number(count)))));
}

const FLOAT_WIDTHS = { half: 16, bfloat: 16, float: 32, double: 64, fp128: 128 };

// As MIR or IR spells it. Null for anything else.
function parseType(name) {
  const [, lanes, element] = /^<(\d+) x (.*)>$/.exec(name) ?? [, 0, name];
  const [, letter, digits] = /^([sip])(\d+)$/.exec(element) ?? [];
  const kind = Object.hasOwn(FLOAT_WIDTHS, element) ? "float"
    : letter === "p" || element.startsWith("ptr") ? "pointer" : letter && "integer";
  return kind ? { kind, lanes: Number(lanes), bits: FLOAT_WIDTHS[element] ?? Number(digits ?? 0), element } : null;
}

// Scalars and then vectors; integers, floats and pointers; by width and then by length.
function typeOrder(name) {
  const { kind, lanes, bits, element } = parseType(name) ?? { lanes: 0, element: name };
  return `${lanes ? 1 : 0} ${["integer", "float", "pointer"].indexOf(kind) + 1} ${bits} ${element} ${lanes}`;
}

// A domain says for each kind of type whether an opcode can have it: for each width from 1, or for all
// widths from its last character on.
function admits(domain, type) {
  if (!domain || !type) return true;
  const widths = domain[type.lanes ? `${type.kind}s` : type.kind];
  return widths[Math.min(Math.max(type.bits, 1), widths.length) - 1] === "1";
}

// A sheet is one target's cases of one form of program: `tried`, by opcode and type, and that form's `scope`.
function stateAt({ tried, scope }, opcode, type, searched) {
  const state = stateOf(tried[opcode]?.[type], searched);
  if (state || scope.left_out[opcode]) return state;
  return admits(scope.domains[scope.opcodes[opcode]], parseType(type)) ? UNTRIED : INAPPLICABLE;
}

function describeCell(sheet, opcode, type, searched) {
  const cell = sheet.tried[opcode]?.[type];
  const parts = STATES.flatMap(({ verdicts }) => verdicts)
    .filter((verdict) => casesOf(cell, verdict, searched))
    .map((verdict) => `${number(casesOf(cell, verdict, searched))} ${verdict}`);
  return parts.join(", ") || LABELS[stateAt(sheet, opcode, type, searched)] || sheet.scope.left_out[opcode];
}

// Words that match none of the names are meant for something else, such as the groups.
function narrowed(names, words) {
  const matching = names.filter((name) => words.some((word) => hasWord(name.toLowerCase(), word)));
  return matching.length ? matching : names;
}

// The rows and columns to draw. Opcodes that fail come first and those never checked last. A type is
// never rare if it fails or the filter names it.
function axesOf({ tried, scope, types: listed }, filter) {
  const words = wordsOf(filter), typed = words.filter(parseType);
  const all = [...new Set([scope.opcodes, scope.left_out, tried].flatMap(Object.keys))];
  const names = narrowed(all, words.filter((word) => !parseType(word)));
  const uses = new Map(listed.map((type) => [type, Infinity])), failing = new Set();
  const ranks = new Map(names.map((opcode) => [opcode, scope.left_out[opcode] ? 3 : 2]));
  for (const opcode of names)
    for (const [type, cell] of Object.entries(tried[opcode] ?? {})) {
      const state = stateOf(cell, filter.searched);
      if (!state) continue;
      uses.set(type, (uses.get(type) ?? 0) + 1);
      ranks.set(opcode, Math.min(ranks.get(opcode), state === "failing" ? 0 : 1));
      if (state === "failing") failing.add(type);
    }
  const own = typed.filter((type) => uses.has(type) || scope.spelling.test(type));
  const types = own.length ? narrowed([...new Set([...uses.keys(), ...own])], own)
                           : [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a) || 0);
  const columns = types.filter((type, rank) => filter.rare || own.length || rank < COMMON_TYPES || failing.has(type))
    .sort((a, b) => naturalOrder(typeOrder(a), typeOrder(b)));
  return { rows: names.sort((a, b) => ranks.get(a) - ranks.get(b) || naturalOrder(a, b)), columns,
           hidden: types.length - columns.length };
}

// Each target has a sheet for generic MIR and one for IR, where it has such cases.
function sheetsOf({ targets, scopes, types }) {
  const forms = [["generic MIR", true, /\b[sp]\d/, scopes.mir],
                 ["IR to machine code", false, /\b(i\d|ptr|half|b?float|double)/, scopes.ir]];
  return Object.entries(targets).flatMap(([target, opcodes]) => forms.map(([form, generic, spelling, scope]) => ({
    target, form, scope: { ...scope, spelling }, types: (generic ? types[target] : scope.types) ?? [],
    tried: Object.fromEntries(Object.entries(opcodes).filter(([opcode]) => opcode.startsWith("G_") === generic)),
  }))).filter(({ tried }) => Object.keys(tried).length);
}

// The number of cases in each state, over all targets.
function caseTotals(targets) {
  const totals = new Map(STATES.map(({ name }) => [name, 0]));
  const cells = Object.values(targets).flatMap(Object.values).flatMap(Object.values);
  for (const { name, verdicts } of STATES)
    for (const verdict of verdicts)
      totals.set(name, cells.reduce((sum, cell) => sum + casesOf(cell, verdict, true), totals.get(name)));
  return totals;
}
