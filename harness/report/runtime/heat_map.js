// Draws the heat maps. All cells of one state are a single SVG path, so the size of the document does not
// grow with the number of cases.

const CELL = 16, MAPS_OPEN = 4, PAGE_ROWS = 20;
const KEY_STEPS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  Home: [-Infinity, 0], End: [Infinity, 0], PageUp: [0, -PAGE_ROWS], PageDown: [0, PAGE_ROWS],
};

function square(x, y, state) {
  const [inset, side] = state === INAPPLICABLE ? [7, 2] : state === UNTRIED ? [1.5, CELL - 4] : [0, CELL - 1];
  return `M${x * CELL + inset} ${y * CELL + inset}h${side}v${side}h${-side}z`;
}

function cellPaths(sheet, { rows, columns }, searched) {
  const squares = new Map([...STATES.map(({ name }) => name), UNTRIED, INAPPLICABLE].map((name) => [name, []]));
  rows.forEach((opcode, y) => columns.forEach((type, x) => {
    const state = stateAt(sheet, opcode, type, searched);
    squares.get(state)?.push(square(x, y, state));
  }));
  return squares;
}

// Keeps a cell clear of the map's sticky headings.
function reveal(map, x, y) {
  const corner = map.firstChild, within = (now, least, most) => Math.min(Math.max(now, least), most);
  map.scrollLeft = within(map.scrollLeft, (x + 1) * CELL + corner.offsetWidth - map.clientWidth, x * CELL);
  map.scrollTop = within(map.scrollTop, (y + 1) * CELL + corner.offsetHeight - map.clientHeight, y * CELL);
}

// The pointer and the arrow keys move one cursor. `point` and `choose` take its place.
function followCursor(map, cells, { rows, columns }, point, choose) {
  let x = 0, y = 0;
  const moveTo = (toX, toY) => {
    x = Math.min(Math.max(toX, 0), columns.length - 1);
    y = Math.min(Math.max(toY, 0), rows.length - 1);
    point(x, y);
  };
  cells.onpointermove = cells.onclick = (event) => {
    const box = cells.getBoundingClientRect();
    moveTo(Math.floor((event.clientX - box.left) / CELL), Math.floor((event.clientY - box.top) / CELL));
    if (event.type === "click") choose(x, y);
  };
  cells.onfocus = () => moveTo(x, y);
  cells.onkeydown = (event) => {
    const step = KEY_STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return choose(x, y);
    moveTo(x + step[0], y + step[1]);
    reveal(map, x, y);
  };
}

function heatMap(sheet, filter, chooseCell) {
  const axes = axesOf(sheet, filter), { rows, columns, hidden } = axes, { searched } = filter;
  if (!columns.length) return html("p.quiet", "Only the search has checked such programs.");
  const squares = cellPaths(sheet, axes, searched);
  const reasons = rows.map((opcode, y) => sheet.scope.left_out[opcode] && !sheet.tried[opcode] &&
    svg("text", { x: 2, y: (y + 0.75) * CELL }, sheet.scope.left_out[opcode])).filter(Boolean);
  const cursor = svg("rect", { class: "cursor", width: CELL, height: CELL, visibility: "hidden" });
  const cells = svg("svg", { width: Math.max(columns.length, reasons.length ? 22 : 0) * CELL,
                             height: rows.length * CELL, tabindex: 0, role: "application",
                             "aria-label": `Verdicts by opcode and type for ${sheet.form} on ${sheet.target}` },
    [...squares].map(([name, list]) => svg("path", { class: name, d: list.join("") })), reasons, cursor);
  const readout = html("p.readout.quiet",
    "Point at a cell, or use the arrow keys, for its verdicts. Click a failing one, or press Enter, for its groups.");
  readout.setAttribute("role", "status");
  const labels = (selector, names) => html(selector, names.map((name) => html("div", name)));
  const heads = [labels("div.columns", columns), labels("div.rows", rows)];
  const map = html("div.map", html("div.corner", hidden > 0 && `${plural(hidden, "rare type")} hidden`), heads, cells);
  map.style.setProperty("--cell", `${CELL}px`);

  const isFailing = (x, y) => stateAt(sheet, rows[y], columns[x], searched) === "failing";
  const point = (x, y) => {
    for (const [name, value] of Object.entries({ x: x * CELL - 0.5, y: y * CELL - 0.5, visibility: "visible" }))
      cursor.setAttribute(name, value);
    for (const old of map.querySelectorAll(".at")) old.className = "";
    heads[0].children[x].className = heads[1].children[y].className = "at";
    cells.style.cursor = isFailing(x, y) ? "pointer" : "";
    fill(readout, html("b.code", `${rows[y]} ${columns[x]}`), `: ${describeCell(sheet, rows[y], columns[x], searched)}`);
  };
  followCursor(map, cells, axes, point,
               (x, y) => isFailing(x, y) && chooseCell(cellName(sheet.target, rows[y], columns[x]), cells));
  const key = legend("Cells", new Map([...squares].map(([name, list]) => [name, list.length])));
  if (reasons.length) key.append(html("span", "opcodes left out ", html("b", number(reasons.length))));
  return html("div.body", key, readout, map);
}

function drawHeatMaps(campaign, filter, chooseCell) {
  const shown = sheetsOf(campaign).filter(({ target }) => !filter.target || target === filter.target);
  fill(byId("maps"), shown.length
    ? shown.map((sheet, place) => disclosure([html("b.code", sheet.target), html("span.quiet", ` ${sheet.form}`)],
                                             () => heatMap(sheet, filter, chooseCell), place < MAPS_OPEN))
    : html("p.quiet", "No program has been checked."));
}
