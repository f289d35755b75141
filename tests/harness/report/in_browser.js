// Checks that tests/release/test_report.sh appends to a page. They use it as a reader would.

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);

function expect(what, actual, expected) {
  if (String(actual) !== String(expected)) throw new Error(`${what}: ${actual}, not ${expected}`);
}

function enter(id, value) {
  const control = document.getElementById(id);
  control[control.type === "checkbox" ? "checked" : "value"] = value;
  control.dispatchEvent(new Event("input"));
}

function clickCell(opcode, type) {
  const middle = (selector, name) => {
    const box = all(selector).find((node) => node.textContent === name).getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
  };
  all(".map svg")[0].dispatchEvent(new MouseEvent("click", {
    clientX: middle(".columns div", type)[0], clientY: middle(".rows div", opcode)[1] }));
}

const press = (key) => all(".map svg")[0].dispatchEvent(new KeyboardEvent("keydown", { key }));

function checkEveryPage() {
  expect("scripts from the data", window.ran, undefined);
  expect("elements from the data", all("img").length, 0);
  expect("requests", performance.getEntriesByType("resource").length, 0);
  const page = document.documentElement;
  expect("sideways scrolling", page.scrollWidth > page.clientWidth, false);
}

function checkScriptTag() {
  expect("the name", /<\/script><\w+>window.ran=1<\/script>/.test(texts(".group")[0]), true);
  expect("order", texts(".group .class"), ["wrong float", "no longer failing"]);
  const [expected, actual] = [texts(".before .right .value"), texts(".after .wrong .value")];
  expect("marked outputs", [expected.length, actual.length, expected[0] !== actual[0]], [1, 1, true]);
  expect("lines with a value", all(".listing .value").length, all(".listing tr").length);
  expect("a narrow page stacks the sides", all(".before")[0].offsetLeft, all(".after")[0].offsetLeft);
  expect("a heat map", all("#coverage")[0].hidden, true);
  enter("words", "window.ran g_ffloor");
  expect("by words", texts(".group .class"), "wrong float");
  for (const [words, count] of [["refuted", 1], ["s64", 1], ["s6", 0]]) {
    enter("words", words);
    expect(`groups with ${words}`, all(".group").length, count);
  }
  enter("words", "g_ffloor");
  enter("class", "no longer failing");
  expect("by words and class", texts("#groups"), "No group matches the filter.");
  all("#clear")[0].click();
  enter("unknown", true);
  expect("without what the corpus has", texts(".group .class"), "no longer failing");
}

function checkLargeCampaign() {
  expect("the total", texts("#summary b")[0], "100,607 cases");
  expect("side by side", all(".before")[0].offsetTop, all(".after")[0].offsetTop);
  expect("charts", texts("figcaption b"), ["1", "100,607", "1", "45"]);
  expect("y axes", all(".axis.y").length, 4);
  enter("rare", true);
  expect("a document that does not grow with the cases", all("*").length < 5000, true);
  enter("target", "t1");
  expect("groups of another target", all(".group").length, 0);
  expect("cells", texts("#maps .legend span").filter((text) => !text.endsWith(" 0")),
         ["Cells", "failing 125", "tested 2,375", "proved 22,500", "never checked 10,900",
          "does not apply 11,100", "opcodes left out 51"]);
  enter("words", "G_OP17 <9 x s8>");
  expect("narrowed axes", [texts(".columns div"), all(".rows div").length], ["<9 x s8>", 11]);
  all("#clear")[0].click();
  enter("target", "t0");
  expect("failing opcodes first", texts(".rows div").slice(0, 2), ["G_OP0", "G_OP2"]);
  enter("target", "riscv64");
  clickCell("G_BSWAP", "s16");
  expect("a proved cell", texts(".readout"), "G_BSWAP s16: 1 proved, 2 unchanged");
  const steps = history.length;
  clickCell("G_BSWAP", "s64");
  expect("a failing cell", texts("#shown"), "1 of 1 group, at G_BSWAP s64 on riscv64");
  expect("a step for Back to undo", history.length > steps, true);
  press("ArrowLeft");
  expect("the cell beside it", /^G_BSWAP s\d+:/.test(texts(".readout")) && !texts(".readout")[0].includes("s64"), true);
  expect("a row for what was never checked", texts(".rows div").includes("G_VASTART"), true);
  all(".group summary")[0].click();
  all(".group summary")[0].click();
  expect("a link to the opened group", location.hash.includes(`open=${report.groups[0].id}`), true);
}

// What a click on the link would save, and the commands beside it.
function saveReproducer() {
  const { download, href } = all(".reproduce.main a")[0];
  return ["saved", download, href.split(",")[1], btoa(texts(".reproduce.main .commands")[0])].join(" ");
}

function runChecks(check) {
  let outcome = "passed";
  try {
    checkEveryPage();
    outcome = check() ?? outcome;
    checkEveryPage();
  } catch (error) {
    outcome = error.message;
  }
  fill(document.body, `outcome: ${outcome}`);
}
