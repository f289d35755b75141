// Draws the page. The filter lives in the address's fragment, so a link keeps it.

const report = JSON.parse(byId("data").textContent);
const CONTROLS = ["words", "class", "target", "unknown", "rare", "searched"].map(byId);

// A vector type is one word, spaces and all.
const wordsOf = (filter) => filter.words?.toLowerCase().match(/<[^>]*>|\S+/g) ?? [];
const currentFilter = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function setFilter(filter) {
  const given = Object.entries(filter).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(given)}`);
  drawFiltered();
}

function chooseCell(cell) {
  const { rare, searched } = currentFilter();
  setFilter({ rare, searched, cell });
  byId("failures").scrollIntoView();
}

function drawFiltered() {
  const filter = currentFilter();
  for (const control of CONTROLS)
    if (control.type === "checkbox") control.checked = Boolean(filter[control.id]);
    else if (control.value !== (filter[control.id] ?? "")) control.value = filter[control.id] ?? "";
  drawGroups(report.groups, filter);
  if (report.campaign) drawHeatMaps(report.campaign.targets, filter, chooseCell);
}

function drawHeader({ title, version, groups, campaign }) {
  document.title = `${title} · lowproof report`;
  byId("title").textContent = title;
  byId("version").textContent = version;
  const failing = groups.filter((group) => !["no longer failing", "not checked"].includes(group.class));
  const failures = failing.reduce((sum, group) => sum + group.members.length, 0);
  const found = `${plural(failures, "failure")} in ${plural(failing.length, "group")}`;
  if (!campaign) return fill(byId("summary"), found);
  const totals = caseTotals(campaign.targets), cases = [...totals.values()].reduce((a, b) => a + b);
  const compilers = [...new Set(campaign.runs.map((run) => run.compiler))].join(", ");
  fill(byId("summary"), html("b", plural(cases, "case")), compilers && ` of ${compilers}`,
       ` on ${plural(Object.keys(campaign.targets).length, "target")}. The campaign kept `, html("b", found), ".");
  const shares = [...totals].filter(([, count]) => count).map(([name, count]) => {
    const share = html(`i.${name}`);
    share.style.flexGrow = count;
    return share;
  });
  fill(byId("totals"), html("div.shares", shares), legend("Cases", totals));
}

function connectControls({ groups, campaign }) {
  const offer = (id, names) => byId(id).append(...[...new Set(names)].map((name) => new Option(name, name)));
  offer("class", groups.map((group) => group.class));
  offer("target", [...Object.keys(campaign?.targets ?? {}), ...groups.flatMap(targetsOf)].sort(naturalOrder));
  for (const control of CONTROLS)
    control.oninput = () => setFilter({
      ...currentFilter(), [control.id]: control.type === "checkbox" ? control.checked && 1 : control.value });
  byId("clear").onclick = () => chooseCell("");
  for (const jump of byId("jumps").children) jump.onclick = () => byId(jump.dataset.section).scrollIntoView();
  for (const part of document.querySelectorAll(".campaign")) part.hidden = !campaign;
  window.onhashchange = drawFiltered;
}

drawHeader(report);
connectControls(report);
drawFiltered();
if (report.campaign) drawProgress(report.campaign);
