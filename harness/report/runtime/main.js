// Draws the page. The filter lives in the address's fragment, so a link keeps it.

const report = JSON.parse(byId("data").textContent);
const CONTROLS = ["words", "class", "target", "unknown", "rare", "searched"].map(byId);

const currentFilter = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let mapsDrawnFor, chosenMap;

// A step of the reader's is an entry of the history, which Back undoes. Further letters of a word are no step.
function record(filter, isStep) {
  const given = Object.entries(filter).filter(([, value]) => value);
  history[isStep ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(given)}`);
}

function setFilter(filter, isStep = true) {
  record(filter, isStep);
  drawFiltered();
}

function showFailures(filter) {
  setFilter(filter);
  byId("failures").scrollIntoView();
  document.querySelector(".group summary")?.focus({ preventScroll: true });
}

// The filters that narrow the maps stay, so that the map is as it was after Back.
function chooseCell(cell, map) {
  const { rare, searched, target, words } = currentFilter();
  chosenMap = map;
  showFailures({ rare, searched, target, words, cell });
}

function drawFiltered() {
  const filter = currentFilter();
  for (const control of CONTROLS)
    if (control.type === "checkbox") control.checked = Boolean(filter[control.id]);
    else if (control.value !== (filter[control.id] ?? "")) control.value = filter[control.id] ?? "";
  drawGroups(report.groups, filter, (open) => record({ ...currentFilter(), open }, false));
  const forMaps = JSON.stringify([filter.words, filter.target, filter.rare, filter.searched]);
  if (report.campaign && forMaps !== mapsDrawnFor) drawHeatMaps(report.campaign, filter, chooseCell);
  mapsDrawnFor = forMaps;
}

function showOpened() {
  byId(`group-${currentFilter().open?.split(" ")[0]}`)?.scrollIntoView();
}

// After Back from a cell, the reader is at that cell again.
function followAddress() {
  drawFiltered();
  if (!chosenMap || currentFilter().cell) return showOpened();
  chosenMap.focus({ preventScroll: true });
  chosenMap = null;
}

function drawHeader({ title, version, groups, campaign }) {
  document.title = `${title} · lowproof report`;
  byId("title").textContent = title;
  byId("version").textContent = version;
  const failing = groups.filter(fails), known = failing.filter((group) => group.known).length;
  const failures = failing.reduce((sum, group) => sum + group.members.length, 0);
  const found = `${plural(failures, "failure")} in ${plural(failing.length, "group")}`;
  const ofThem = known > 0 && `, ${number(known)} of them known`;
  if (!campaign) return fill(byId("summary"), found, ofThem);
  const totals = caseTotals(campaign.targets), cases = [...totals.values()].reduce((a, b) => a + b);
  const compilers = [...new Set(campaign.runs.map((run) => run.compiler))].join(", ");
  fill(byId("summary"), html("b", plural(cases, "case")), compilers && ` of ${compilers}`,
       ` on ${plural(Object.keys(campaign.targets).length, "target")}. The campaign kept `, html("b", found), ofThem, ".");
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
    control.oninput = () => {
      const filter = currentFilter(), value = control.type === "checkbox" ? control.checked && 1 : control.value;
      setFilter({ ...filter, [control.id]: value }, control.id !== "words" || !filter.words || !value);
    };
  byId("clear").onclick = () => showFailures({ rare: currentFilter().rare, searched: currentFilter().searched });
  for (const jump of byId("jumps").children) jump.onclick = () => byId(jump.dataset.section).scrollIntoView();
  for (const part of document.querySelectorAll(".campaign")) part.hidden = !campaign;
  window.onhashchange = followAddress;
}

drawHeader(report);
connectControls(report);
drawFiltered();
if (report.campaign) drawProgress(report.campaign, report.groups);
showOpened();
