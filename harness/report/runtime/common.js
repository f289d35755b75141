// Building blocks. Data reaches the document only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

// Children may be nodes, strings or arrays of them. Those that are false, null or "" are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// html("td.value", ...) is a td of class "value".
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const button = (label, onclick) => Object.assign(html("button", label), { onclick });

// A details element whose body is made when it is first opened.
function disclosure(summary, makeBody, open = false) {
  const node = html("details", html("summary", summary));
  const complete = () => node.open && node.children.length === 1 && node.append(makeBody());
  node.open = open;
  node.ontoggle = complete;
  complete();
  return node;
}

// Draws `step` items into `parent`, or as many steps as reach item `needed`, and after it a button for
// the next ones.
function paged(parent, items, step, draw, needed = 0) {
  let shown = 0;
  const more = button("", () => {
    parent.append(...items.slice(shown, shown + step).map((item, i) => draw(item, shown + i)));
    shown += step;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  });
  more.className = "more";
  do more.onclick(); while (shown <= needed);
  return [parent, more];
}

// A vector type is one word, spaces and all.
const wordsOf = (filter) => filter.words?.toLowerCase().match(/<[^>]*>|\S+/g) ?? [];

// A word may be part of a longer one, unless it is a type: s1 is not s16.
const hasWord = (text, word) =>
  /^[spif]\d+$/.test(word) ? new RegExp(`\\b${word}\\b`).test(text) : text.includes(word);
