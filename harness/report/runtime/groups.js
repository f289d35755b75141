// The groups of failures: a row each, which opens into the counterexample and the two programs.

const GROUPS_AT_ONCE = 50, LINES_AT_ONCE = 200, BINDINGS_AT_ONCE = 12, MEMBERS_AT_ONCE = 20;
const SEVERITY = new Map([
  ["wrong value", "grave"], ["undefined result", "serious"], ["invalid output", "serious"],
  ["crash", "stops"], ["hang", "stops"], ["sanitizer report", "stops"],
]);

const targetsOf = (group) =>
  [...new Set(group.members.map((member) => member.target ?? group.target))].filter(Boolean);

function searchText(group) {
  const places = group.members.map(({ origin, opcode, type }) => [origin, opcode, type]);
  return [group.id, group.title, group.reason, group.corpus, group.opcodes,
          group.frames, targetsOf(group), places].flat(2).join("\n").toLowerCase();
}

function groupMatches(group, filter) {
  group.searchText ??= searchText(group);
  const inCell = ({ target, opcode, type }) => cellName(target, opcode, type) === filter.cell;
  return (!filter.class || group.class === filter.class) &&
    (!filter.target || targetsOf(group).includes(filter.target)) &&
    (!filter.unknown || !(group.known || group.corpus)) &&
    (!filter.cell || group.members.some(inCell)) &&
    wordsOf(filter).every((word) => group.searchText.includes(word));
}

// Splitting at a captured pattern leaves the matches at the odd places.
function highlighted(line) {
  return line.split(/([%$][\w.]+|\b(?:G|S|V|SI)_[A-Z0-9_]+\b)/).map((part, i) =>
    i % 2 ? html(/^[%$]/.test(part) ? "span.register" : "span.opcode", part) : part);
}

// Without a trace, the function's body: its YAML header says nothing about the fault.
function linesOf(side) {
  if (side.trace.length || !side.text) return side.trace;
  const body = side.text.replace(/^[^]*?^body:.*\n/m, "");
  return body.split("\n").filter((line) => !/^\s*(\.\.\.)?\s*$/.test(line))
    .map((line) => ({ text: line.trim() }));
}

function listing(heading, side, wrongOutputs, mark) {
  const lines = linesOf(side);
  const row = ({ text, value }) =>
    html(wrongOutputs.has(text.split(" = ")[0]) ? `tr.${mark}` : "tr",
         Object.assign(html("td", highlighted(text)), { colSpan: value ? 1 : 2 }),
         value && html("td.value", html("div", value)));
  return html(`div.listing.${heading.toLowerCase()}`, html("h4", heading),
              lines.length ? paged(html("table"), lines, LINES_AT_ONCE, row)
                           : html("p.quiet", "The compiler gave nothing that can be read."));
}

// Pointing at a register marks its other mentions in the same listing.
function markRegister({ target }) {
  for (const marked of document.querySelectorAll(".register.same")) marked.classList.remove("same");
  if (!target.matches(".register")) return;
  for (const other of target.closest(".listing").querySelectorAll(".register"))
    other.classList.toggle("same", other.textContent === target.textContent);
}

function wrongOutputsOf(counterexample) {
  const expected = new Map(counterexample?.expected.map(({ name, value }) => [name, value]));
  const wrong = counterexample?.actual.filter(({ name, value }) => expected.get(name) !== value);
  return new Set(wrong?.map(({ name }) => name));
}

const fact = (label, ...value) => [html("dt", label), html("dd", value)];

function counterexampleFacts(shown, wrongOutputs) {
  const isWrong = ({ name }) => wrongOutputs.has(name);
  const bindings = (label, list, mark) => {
    const draw = (binding) =>
      html("div", `${binding.name} = `, html(mark && isWrong(binding) ? `b.${mark}` : "b", binding.value),
           binding.note && html("span.quiet", ` (${binding.note})`));
    const wrongFirst = [...list].sort((a, b) => (mark ? isWrong(b) - isWrong(a) : 0));
    return list.length > 0 && fact(label, paged(html("div.code.bindings"), wrongFirst, BINDINGS_AT_ONCE, draw));
  };
  return [bindings("Input", shown.inputs), bindings("Choice", shown.choices),
          bindings("Memory", shown.memory), bindings("Function", shown.functions),
          bindings("Expected", shown.expected, "right"), bindings("Actual", shown.actual, "wrong"),
          shown.remarks.length > 0 && fact("Remarks", html("pre", shown.remarks.join("\n")))];
}

function contextFacts(group) {
  const releases = [...group.affected, ...group.unaffected].sort(naturalOrder).map((version) =>
    group.affected.includes(version) ? html("span.release.wrong", `✗ ${version}`)
                                     : html("span.release.right", `✓ ${version}`));
  return [releases.length > 0 && fact("Releases", releases),
          group.opcodes.length > 1 && fact("Through", group.opcodes.join(", ")),
          group.assumes.length > 0 && fact("Assumes", group.assumes.join("; ")),
          group.corpus && fact("Same as", group.corpus),
          fact("Seen in", group.members[0].origin, group.members.length > 1 && " and others"),
          fact("Group", group.id, group.compiler && `, replayed with ${group.compiler}`)];
}

function reproducerView({ name, text }) {
  const save = Object.assign(html("a", `Save ${name}`), {
    download: name, href: `data:application/octet-stream,${encodeURIComponent(text)}` });
  return html("div", html("pre", text), save);
}

function membersView(members) {
  const draw = ({ origin, target, opcode, type }) =>
    html("div", origin, target && html("span.quiet", ` ${cellName(target, opcode, type)}`));
  return html("div", paged(html("div.code"), members, MEMBERS_AT_ONCE, draw));
}

function groupBody(group) {
  const wrongOutputs = wrongOutputsOf(group.counterexample);
  const sides = linesOf(group.before).length > 0 &&
    html("div.sides", listing("Before", group.before, wrongOutputs, "right"),
         listing("After", group.after, wrongOutputs, "wrong"));
  if (sides) sides.onmouseover = markRegister;
  const failure = html("dl", group.reason && fact("Reason", html("span.code", group.reason)),
    group.frames.length > 0 && fact("Stack", html("pre", group.frames.join("\n"))),
    group.counterexample && counterexampleFacts(group.counterexample, wrongOutputs));
  // What no longer fails has members only: they share no program that is worth showing.
  const evidence = !["no longer failing", "not checked"].includes(group.class) && [
    html("div.facts", failure, html("dl", contextFacts(group))), sides,
    group.reproducer && disclosure("Reproducer", () => reproducerView(group.reproducer)),
    group.after.text && disclosure("After, in full", () => html("pre", group.after.text))];
  return html("div.body", evidence,
              disclosure(`Members (${number(group.members.length)})`,
                         () => membersView(group.members), !evidence));
}

function groupRow(group, place) {
  const name = group.opcode && group.pass
    ? [html("b.code", `${group.opcode} ${group.type}`), " ",
       html("span.quiet", [group.pass, ...targetsOf(group)].join(" · "))]
    : html("b", group.title.replace(`${group.class} in `, ""));
  const summary = [
    html(`span.class.${SEVERITY.get(group.class) ?? "mild"}`, group.class), html("span.name", name),
    group.known ? html("span.tag", "known") : group.corpus && html("span.tag", "in corpus"),
    html("span.count", plural(group.members.length, "case"))];
  return Object.assign(disclosure(summary, () => groupBody(group), place === 0), { className: "group" });
}

function drawGroups(groups, filter) {
  const matching = groups.filter((group) => groupMatches(group, filter));
  const filtered = filter.words || filter.class || filter.target || filter.unknown || filter.cell;
  byId("shown").textContent = (filtered ? `${number(matching.length)} of ` : "") +
    plural(groups.length, "group") + (filter.cell ? `, at ${filter.cell}` : "");
  byId("clear").hidden = !filtered;
  fill(byId("groups"), matching.length
    ? paged(html("div"), matching, GROUPS_AT_ONCE, groupRow)
    : html("p.quiet", groups.length ? "No group matches the filter." : "Nothing failed."));
}
