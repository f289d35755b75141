// What an opened group shows of one reproducer: its values, its two programs, and how to run it.

const LINES_AT_ONCE = 200, BINDINGS_AT_ONCE = 12;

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

function listing(heading, side, mark) {
  const lines = linesOf(side);
  const row = ({ text, value, differs }) =>
    html(differs ? `tr.${mark}` : "tr",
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

function sidesView({ before, after }) {
  return linesOf(before).length > 0 && Object.assign(
    html("div.sides", listing("Before", before, "right"), listing("After", after, "wrong")),
    { onmouseover: markRegister });
}

const fact = (label, ...value) => [html("dt", label), html("dd", value)];

function counterexampleFacts(shown) {
  const bindings = (label, list, mark) => {
    const draw = ({ name, value, note, wrong }) =>
      html("div", `${name} = `, html(wrong ? `b.${mark}` : "b", value), note && html("span.quiet", ` (${note})`));
    const wrongFirst = [...list].sort((a, b) => b.wrong - a.wrong);
    return list.length > 0 && fact(label, paged(html("div.code.bindings"), wrongFirst, BINDINGS_AT_ONCE, draw));
  };
  return [bindings("Input", shown.inputs), bindings("Passed", shown.passed), bindings("Choice", shown.choices),
          bindings("Memory", shown.memory), bindings("Function", shown.functions),
          bindings("Expected", shown.expected, "right"), bindings("Actual", shown.actual, "wrong"),
          shown.remarks.length > 0 && fact("Remarks", html("pre", shown.remarks.join("\n")))];
}

function failureFacts(example) {
  return [example.reason && fact("Reason", html("span.code", example.reason)),
          example.frames.length > 0 && fact("Stack", html("pre", example.frames.join("\n"))),
          example.counterexample && counterexampleFacts(example.counterexample),
          example.promise && fact("Promise", html("span.code", example.promise), " does not hold"),
          example.execution && fact("Executed", example.execution)];
}

// A fuzzer's input is no text, and can only be saved.
function reproducerView(kind, { name, text, base64, commands }, note) {
  const save = Object.assign(html("a", `Save ${name}`), {
    download: name, href: `data:application/octet-stream;base64,${base64}` });
  return html(`div.reproduce.${kind}`, note && `${note} `, save, ", then run:", html("pre.commands", commands),
              text && disclosure("Show the file", () => html("pre", text)));
}

function reproducersView({ reproducer, ir, from_ir }) {
  return [reproducerView("main", reproducer),
          ir ? reproducerView("ir", ir, from_ir) : from_ir && html("p.reproduce", from_ir)];
}

// Where the two sides are more than one pass apart, the code around the guilty one.
function passView({ pass, around }) {
  const side = (heading, text) => html("div", html("b", heading), html("pre", text ?? ""));
  return around && disclosure(`The code around ${pass}`, () =>
    html("div.sides", side("Before", around.before), side("After", around.after)));
}
