// The groups of failures: a row each, which opens into the evidence.

const GROUPS_AT_ONCE = 50, MEMBERS_AT_ONCE = 20, NONE_OPEN = "none";
const SEVERITY = new Map([
  ["wrong value", "grave"], ["undefined result", "serious"], ["invalid output", "serious"],
  ["crash", "stops"], ["hang", "stops"], ["sanitizer report", "stops"],
]);

const fails = (group) => !["no longer failing", "not checked"].includes(group.class);
const targetsOf = (group) => [...new Set(group.members.map(({ target }) => target))].filter(Boolean);

// A group has a reproducer for each of its targets. `target` may be undefined.
const exampleOn = (group, target) => group.others.find((other) => other.target === target) ?? group;
const membersOn = (group, target) => group.members.filter((member) => !target || member.target === target);

function searchText(group, target) {
  const { title, reason, verdict, kind, harm, pass, frames, promise } = exampleOn(group, target);
  const places = membersOn(group, target).map((member) => [member.origin, member.target, member.opcode, member.type]);
  return [group.id, group.class, group.status, group.corpus, group.public_report, group.opcodes, title, reason, verdict, kind,
          harm, pass, frames, promise, places].flat(2).join("\n").toLowerCase();
}

const targetChosen = (filter) => filter.target ?? filter.cell?.split(" on ").at(-1);

function groupMatches(group, filter) {
  const inCell = ({ target, opcode, type }) => cellName(target, opcode, type) === filter.cell;
  const words = wordsOf(filter), text = words.length > 0 && searchText(group, filter.target);
  return (!filter.class || group.class === filter.class) &&
    (!filter.target || targetsOf(group).includes(filter.target)) &&
    (!filter.unknown || !group.known) &&
    (filter.cell ? group.members.some(inCell) : words.every((word) => hasWord(text, word)));
}

const link = (text, href) => Object.assign(html("a", text), { href });

function contextFacts(group, example, target) {
  const releases = [...example.affected, ...example.unaffected].sort(naturalOrder).map((version) =>
    example.affected.includes(version) ? html("span.release.wrong", `✗ ${version}`)
                                       : html("span.release.right", `✓ ${version}`));
  const members = membersOn(group, target), report = group.public_report;
  const own = `#${new URLSearchParams({ ...(target && { target }), open: group.id })}`;
  return [example.target && fact("Shown on", example.target, example.compiler && `, with ${example.compiler}`),
          releases.length > 0 && fact("Releases", releases),
          group.opcodes.length > 1 && fact("Through", group.opcodes.join(", ")),
          example.assumes.length > 0 && fact("Assumes", example.assumes.join("; ")),
          group.corpus && fact("Same as", group.corpus, report && [", reported in ", link(report, report)]),
          fact("Seen in", members[0].origin, members.length > 1 && " and others"),
          fact("Group", link(group.id, own))];
}

function membersView(members) {
  const draw = ({ origin, target, opcode, type }) =>
    html("div", origin, opcode && html("span.quiet", ` ${cellName(target, opcode, type)}`));
  return html("div", paged(html("div.code"), members, MEMBERS_AT_ONCE, draw));
}

function groupBody(group, target) {
  const example = exampleOn(group, target), members = membersOn(group, target);
  // What no longer fails has members only: they share no program that is worth showing.
  const evidence = fails(group) && [
    html("div.facts", html("dl", failureFacts(example)), html("dl", contextFacts(group, example, target))),
    sidesView(example), reproducersView(example), passView(example),
    example.after.text && disclosure("After, in full", () => html("pre", example.after.text))];
  return html("div.body", evidence,
              disclosure(`Members (${number(members.length)})`, () => membersView(members), !evidence));
}

function groupRow(group, target, open) {
  const example = exampleOn(group, target);
  const name = example.name
    ? [html("b.code", example.name), " ",
       html("span.quiet", [example.pass, ...(target ? [target] : targetsOf(group))].filter(Boolean).join(" · "))]
    : html("b", example.title.replace(`${example.harm ?? group.class} in `, ""));
  const summary = [
    html(`span.class.${SEVERITY.get(group.class) ?? "mild"}`, example.harm ?? group.class), html("span.name", name),
    group.status && group.status !== "old" && html(`span.tag.${group.status}`, group.status),
    group.known ? html("span.tag", group.public_report ? "known, reported" : "known")
                : group.corpus && html("span.tag.new", "is back"),
    html("span.count", plural(membersOn(group, target).length, "case"))];
  return Object.assign(disclosure(summary, () => groupBody(group, target), open),
                       { className: "group", id: `group-${group.id}` });
}

// `filter.open` lists the opened groups, the latest first. Where none of them is shown, the first row is
// open. `remember` gets the new list when the reader opens or closes one.
function drawGroups(groups, filter, remember) {
  const matching = groups.filter((group) => groupMatches(group, filter));
  const filtered = filter.words || filter.class || filter.target || filter.unknown || filter.cell;
  let open = (filter.open?.split(" ") ?? []).filter((id) => matching.some((group) => group.id === id));
  if (!open.length && filter.open !== NONE_OPEN) open = matching.slice(0, 1).map(({ id }) => id);
  const draw = (group) => {
    const row = groupRow(group, targetChosen(filter), open.includes(group.id));
    row.firstChild.onclick = () => {
      open = row.open ? open.filter((id) => id !== group.id) : [group.id, ...open];
      remember(open.join(" ") || NONE_OPEN);
    };
    return row;
  };
  byId("shown").textContent = (filtered ? `${number(matching.length)} of ` : "") +
    plural(groups.length, "group") + (filter.cell ? `, at ${filter.cell}` : "");
  byId("clear").hidden = !filtered;
  fill(byId("groups"), matching.length
    ? paged(html("div"), matching, GROUPS_AT_ONCE, draw, matching.findLastIndex(({ id }) => open.includes(id)))
    : html("p.quiet", groups.length ? "No group matches the filter." : "Nothing failed."));
}
