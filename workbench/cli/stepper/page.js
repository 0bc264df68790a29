// Shows the steps that `wb expand --html` has put in the page. Offsets count bytes of UTF-8.

/**
 * @typedef {{start: number, end: number}} Bytes
 * @typedef {{range: Bytes, step: number | null, binding: number | null}} Name
 * @typedef {{text: string, names: Name[]}} Excerpt
 * @typedef {{depth: number, kind: string, text: string, range: Bytes}} Row
 * @typedef {{element: HTMLElement, range: Bytes}} Piece
 * @typedef {{
 *   name: string, range: Bytes, place: string, rule: string | null, rule_place: string | null,
 *   before: Excerpt, after: Excerpt | null
 * }} Step
 */

/**
 * @type {{
 *   title: string, source: Excerpt, tree: Row[], steps: Step[], omitted: number,
 *   bindings: string[], errors: string[]
 * }}
 */
const { title, source, tree, steps, omitted, bindings, errors } = JSON.parse(byId("data").textContent);

/** Deeper rows of the tree are indented no further. */
const DEEPEST = 24;

const macros = new Map([...new Set(steps.map((step) => step.name))].map((name, index) => [name, index]));
const sourcePieces = fill(byId("source"), source, steps.flatMap(({ range }) => [range.start, range.end]));
const treePieces = tree.map(treeRow);
const listItems = steps.map(listItem);
let current = 0;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} text
 */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/**
 * Gives an element the colour of a step's macro. Turning by the golden angle keeps hues apart.
 * @param {HTMLElement} element
 * @param {number} step
 */
function colour(element, step) {
  element.classList.add("introduced");
  element.style.setProperty("--hue", String(260 + 137.5 * (macros.get(steps[step].name) ?? 0)));
}

/**
 * Shows code in `parent`, in pieces that end at each name and at each of `cuts`.
 * @param {HTMLElement} parent
 * @param {Excerpt} excerpt
 * @param {number[]} cuts
 * @returns {Piece[]}
 */
function fill(parent, { text, names }, cuts = []) {
  const [bytes, decoder] = [new TextEncoder().encode(text), new TextDecoder()];
  const ends = names.flatMap(({ range }) => [range.start, range.end]);
  const edges = [...new Set([0, bytes.length, ...cuts, ...ends])].sort((a, b) => a - b);
  const nameAt = new Map(names.map((name) => [name.range.start, name]));
  parent.replaceChildren();
  return edges.slice(1).map((end, index) => {
    const [start, name] = [edges[index], nameAt.get(edges[index])];
    const element = add(parent, "span", decoder.decode(bytes.subarray(start, end)));
    if (name) {
      explainOnHover(element, name);
    }
    return { element, range: { start, end } };
  });
}

/**
 * @param {HTMLElement} element
 * @param {Name} name
 */
function explainOnHover(element, { step, binding }) {
  /** @type {string[]} */
  const facts = [];
  if (binding !== null) {
    element.dataset.binding = String(binding);
    facts.push(`${element.textContent}: ${bindings[binding]}`);
  }
  if (step !== null) {
    colour(element, step);
    facts.push(`introduced by ${steps[step].name} in step ${step + 1}`);
  }
  /** @param {boolean} isOver */
  const hover = (isOver) => {
    const [tip, box] = [byId("tip"), element.getBoundingClientRect()];
    tip.textContent = facts.join("\n");
    tip.hidden = !isOver || facts.length === 0;
    tip.style.left = `${Math.min(box.left, innerWidth - tip.offsetWidth)}px`;
    const fitsBelow = box.bottom + tip.offsetHeight + 4 < innerHeight;
    tip.style.top = `${fitsBelow ? box.bottom + 4 : box.top - tip.offsetHeight - 4}px`;
    for (const other of document.querySelectorAll(`[data-binding="${binding}"]`)) {
      other.classList.toggle("same", isOver);
    }
  };
  element.onmouseenter = () => hover(true);
  element.onmouseleave = () => hover(false);
}

/**
 * @param {Row} row
 * @returns {Piece}
 */
function treeRow({ depth, kind, text, range }) {
  const element = add(byId("tree"), "div");
  element.style.paddingLeft = `${Math.min(depth, DEEPEST)}ch`;
  add(element, text ? "i" : "span", kind);
  element.append(` ${text}`);
  return { element, range };
}

/**
 * @param {Step} step
 * @param {number} index
 */
function listItem({ name, place }, index) {
  const item = add(byId("steps"), "li");
  colour(add(item, "span", name), index);
  add(item, "i", ` ${place}`);
  item.onclick = () => show(index);
  return item;
}

/**
 * @param {Bytes} outer
 * @param {Bytes} inner
 */
function contains(outer, inner) {
  return outer.start <= inner.start && inner.start < inner.end && inner.end <= outer.end;
}

/**
 * Marks the pieces within `range`, and brings the first into view.
 * @param {Piece[]} pieces
 * @param {Bytes} range
 */
function highlight(pieces, range) {
  const marked = pieces.filter((it) => it.element.classList.toggle("current", contains(range, it.range)));
  marked.at(-1)?.element.scrollIntoView({ block: "nearest" });
  marked.at(0)?.element.scrollIntoView({ block: "nearest" });
}

/** @param {number} index */
function show(index) {
  const step = steps[index];
  if (!step) {
    return;
  }
  listItems[current].classList.remove("current");
  current = index;
  listItems[current].classList.add("current");
  listItems[current].scrollIntoView({ block: "nearest" });
  highlight(sourcePieces, step.range);
  highlight(treePieces, step.range);
  byId("position").textContent = `Step ${index + 1} of ${steps.length}`;
  byId("rule").textContent = step.rule ?? "a procedure with no pattern";
  byId("rule-place").textContent = step.rule_place;
  fill(byId("before"), step.before);
  fill(byId("after"), step.after ?? { text: "an error", names: [] });
  byId("tip").hidden = true;
  location.replace(`#${index + 1}`);
}

/**
 * Shows the first step of the innermost use around some source.
 * @param {Bytes} range
 */
function showAround(range) {
  const around = steps.filter((step) => contains(step.range, range));
  around.sort((a, b) => a.range.end - a.range.start - (b.range.end - b.range.start));
  show(steps.indexOf(around[0]));
}

for (const { element, range } of [...sourcePieces, ...treePieces]) {
  element.onclick = () => showAround(range);
}
byId("previous").onclick = () => show(current - 1);
byId("next").onclick = () => show(current + 1);
document.onkeydown = (event) => {
  const [back, on] = [current - 1, current + 1];
  const targets = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: steps.length - 1 };
  const target = new Map(Object.entries(targets)).get(event.key);
  if (target !== undefined && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    show(target);
  }
};

document.title = `Macro steps of ${title}`;
byId("title").textContent = title;
byId("position").textContent = "No steps: --all includes those of library macros";
byId("notes").textContent = [...(omitted ? [`${omitted} more steps are not shown.`] : []), ...errors].join("\n\n");
const bookmark = Number(location.hash.slice(1)) - 1;
show(bookmark in steps ? bookmark : 0);
