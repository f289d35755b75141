// The campaign's totals against the time that its runs have spent, and a table of the runs.

const RUNS_AT_ONCE = 10;
const SERIES = [["cases", "Cases checked"], ["findings", "Failures kept"], ["features", "Coverage features"]];

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const moment = (time) => `${new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ")} UTC`;

// The top of an axis: a round number whose half is whole.
function roundTop(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return [2, 4, 6, 8, 10].map((factor) => factor * unit).concat(unit > 1 ? [unit, 3 * unit, 5 * unit] : [])
    .sort((a, b) => a - b).find((top) => top >= most);
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

// `points` have `seconds` and the field, and the last is the present. `remark` stands in for its time.
function chart(points, field, label, remark) {
  const WIDTH = 400, HEIGHT = 120, last = points.at(-1), top = roundTop(last[field]);
  const x = (point) => (point.seconds / (last.seconds || 1)) * WIDTH;
  const y = (point) => HEIGHT - (point[field] / top) * HEIGHT;
  const step = (point) => field === "causes" ? `H${x(point).toFixed(1)}V` : `L${x(point).toFixed(1)} `;
  const line = `M0 ${HEIGHT}` + points.map((point) => step(point) + y(point).toFixed(1)).join("");
  const plot = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": label },
                   svg("path", { class: "grid", d: `M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}` }),
                   svg("path", { class: "area", d: `${line}V${HEIGHT}z` }), svg("path", { class: "line", d: line }));
  const caption = html("figcaption");
  const show = (point) => fill(caption, `${label} `, html("b", number(point[field])),
                               html("span.quiet", (point === last && remark) || `after ${duration(point.seconds)}`));
  plot.onpointermove = ({ offsetX }) =>
    show(points.findLast((point) => x(point) / WIDTH <= offsetX / plot.clientWidth) ?? points[0]);
  plot.onpointerleave = () => show(last);
  show(last);
  const axis = (name, most, format) =>
    html(`div.axis.quiet.${name}`, [0, most / 2, most].map((value) => html("span", format(value))));
  return html(`figure.${field}`, caption, html("div.plot", axis("y", top, compact), plot, axis("x", last.seconds, duration)));
}

// A group counts from the batch that stored its first finding.
function causesChart(history, groups) {
  const end = history.at(-1);
  const found = groups.filter(fails).map(({ members }) => Math.min(...members.map(({ found }) => found ?? Infinity)))
    .filter(Number.isFinite).sort((a, b) => a - b);
  const points = found.map((time, i) =>
    ({ seconds: (history.find((point) => point.time >= time) ?? end).seconds, causes: i + 1 }));
  const latest = points.at(-1)?.seconds;
  return chart([...points, { seconds: end.seconds, causes: points.length }], "causes", "Distinct causes",
               points.length > 0 && `the last new one after ${duration(latest)}, at ${moment(found.at(-1))}`);
}

function runRow({ started, compiler, targets, shard, seed }) {
  return html("tr", [moment(started), compiler, targets, shard, seed].map((text) => html("td", text)));
}

function drawProgress({ history, runs }, groups) {
  // Only a search has coverage.
  const series = SERIES.filter(([field]) => field !== "features" || history.at(-1)?.features);
  fill(byId("charts"), history.length
    ? [causesChart(history, groups), series.map(([field, label]) => chart(history, field, label))]
    : html("p.quiet", "No progress has been recorded."));
  const head = html("tr", ["Started", "Compiler", "Targets", "Shard", "Seed"].map((text) => html("th", text)));
  fill(byId("runs"), paged(html("table", head), runs, RUNS_AT_ONCE, runRow));
}
