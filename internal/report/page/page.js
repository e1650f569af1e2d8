// @ts-check
"use strict";

// The address holds the whole view. Every control only changes the address, and show() draws what it says.

/**
 * @typedef {{cell: HTMLElement, name: string, cluster: string, impact: string, rank: number, text: string}} Application
 * @typedef {{element: HTMLElement, applications: Application[], clusters: string[], text: string}} Entry
 * @typedef {{query: string, cluster: string, hidden: string[], selected: Set<Application>}} View
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const form = /** @type {HTMLFormElement} */ (all("#filters")[0]);
const search = /** @type {HTMLInputElement} */ (all("#search")[0]);
const clusterMenu = /** @type {HTMLSelectElement} */ (all("#cluster")[0]);
const boxes = /** @type {HTMLInputElement[]} */ (all("[type=checkbox]", form));
const changesSection = all("#changes")[0];
const rows = all("#grid tbody tr");
const links = all("[data-select]");

/** @type {Application[]} by ID */
const applications = [];
for (const cell of all("#grid .cell")) {
  const { select = "", name = "", cluster = "", impact = "", rank = "" } = cell.dataset;
  applications[Number(select)] = { cell, name, cluster, impact, rank: Number(rank), text: `${name}\n${cluster}`.toLowerCase() };
  cell.title = `${cell.ariaLabel}\n${cell.title}`.trim();
  cell.tabIndex = -1;
}

/** @type {(ids?: string) => Application[]} */
const byIDs = (ids) => (ids ? ids.split(" ").map((id) => applications[Number(id)]) : []);

/**
 * @param {Element} element
 * @returns {Text[]} its data, without captions such as "all but east"
 */
function dataIn(element) {
  return Array.from(element.childNodes).flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element && !child.matches(".caption") ? dataIn(child) : [];
  });
}

/** @type {Entry[]} */
const entries = all(".entry").map((element) => ({
  element,
  applications: byIDs(element.dataset.applications),
  clusters: JSON.parse(element.dataset.clusters || "[]"),
  text: dataIn(element).map((text) => text.data).join("\n").toLowerCase(),
}));

// The address.

const address = () => new URLSearchParams(location.hash.slice(1));

/** @returns {View} */
function readAddress() {
  const given = address();
  const cluster = given.get("cluster") ?? "";
  const named = applications.filter((a) => a.name === given.get("app") && a.cluster === (given.get("on") ?? a.cluster));
  const ofRow = given.has("row") ? byIDs(links[Number(given.get("row"))]?.dataset.select) : [];
  return {
    query: given.get("q") ?? "",
    cluster: Array.from(clusterMenu.options).some((option) => option.value === cluster) ? cluster : "",
    hidden: given.getAll("hide"),
    selected: new Set([...named, ...ofRow]),
  };
}

/** @type {(link: HTMLElement, index: number) => Record<string, string>} */
function selectionOf(link, index) {
  const [first, second] = byIDs(link.dataset.select);
  return second ? { row: String(index) } : { app: first.name, on: first.cluster };
}

/** @returns {URLSearchParams} the address for the controls as they are, with no selection */
function filters() {
  const given = new URLSearchParams();
  if (search.value) given.set("q", search.value);
  if (clusterMenu.value) given.set("cluster", clusterMenu.value);
  boxes.filter((box) => !box.checked).forEach((box) => given.append("hide", box.value));
  return given;
}

/** @type {(given: URLSearchParams, replaces?: boolean) => void} */
function go(given, replaces = false) {
  const hash = `#${given.toString() || "all"}`; // an empty one would scroll to the top
  if (replaces) location.replace(hash);
  else location.hash = hash;
  show();
}

// The view.

/** @type {string | undefined} the address that is drawn */
let drawn;
/** @type {HTMLElement | undefined} the link that was followed to the selection */
let followed;
/** @type {HTMLElement | undefined} the grid is one stop for the Tab key */
let tabStop;

/** @param {HTMLElement | undefined} cell */
function setTabStop(cell) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = cell;
  if (cell) cell.tabIndex = 0;
}

/** @type {(within: ParentNode) => HTMLElement[]} */
const visibleCells = (within) => all("tbody .cell:not(.filtered)", within);

/** @type {(within: Element, text: string) => void} */
function setCount(within, text) {
  const count = within.querySelector(".count");
  if (count) count.textContent = text;
}

/** Draws the view that the address holds. It never hides the verdict, or what to do next. */
function show() {
  if (drawn === location.hash) return;
  drawn = location.hash;
  const view = readAddress();
  const focused = document.activeElement;
  if (search.value !== view.query) search.value = view.query;
  clusterMenu.value = view.cluster;
  boxes.forEach((box) => (box.checked = !view.hidden.includes(box.value)));

  const query = view.query.trim().toLowerCase();
  const found = new Map(entries.map((entry) => [entry, entry.applications.filter((a) => matches(entry, a, query))]));
  const onCluster = (/** @type {Application} */ a) => view.cluster === "" || a.cluster === view.cluster;
  const named = applications.filter((a) => a.text.includes(query));
  const matching = [...new Set([...named, ...[...found.values()].flat()])].filter(onCluster);
  const shown = new Set(matching.filter((a) => !view.hidden.includes(a.impact)));

  for (const box of boxes) setCount(box.parentElement ?? box, counted(matching.filter((a) => a.impact === box.value).length, "Application"));
  for (const entry of entries) showEntry(entry, (found.get(entry) ?? []).filter((a) => shown.has(a)), view, query);
  showSections(view);
  showGrid(shown, view.selected);
  all("#tree > .scroll > ul > li").forEach((node) => showNode(node, shown));
  highlight(query);
  showStatus(shown, view.selected);

  if (view.selected.size > 0) showSelection();
  else if (focused === changesSection || (focused instanceof HTMLElement && !isVisible(focused))) restoreFocus();
}

/** @type {(element: HTMLElement) => boolean} */
const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });

/**
 * An entry for many clusters has <cluster> in place of each one's name.
 * @type {(entry: Entry, a: Application, query: string) => boolean}
 */
function matches(entry, a, query) {
  const cluster = a.cluster.toLowerCase().split("/").at(-1) ?? "";
  const namesCluster = cluster !== "" && query.includes(cluster);
  return a.text.includes(query) || hasText(entry, query) || (namesCluster && entry.text.includes(query.replaceAll(cluster, "<cluster>")));
}

/** @type {WeakMap<Entry, {query: string, isFound: boolean}>} a long diff is searched once, and not for each Application */
const searched = new WeakMap();

/** @type {(entry: Entry, query: string) => boolean} */
function hasText(entry, query) {
  if (searched.get(entry)?.query !== query) searched.set(entry, { query, isFound: entry.text.includes(query) });
  return searched.get(entry)?.isFound ?? false;
}

/** @type {(entry: Entry, passing: Application[], view: View, query: string) => void} */
function showEntry(entry, passing, view, query) {
  const { element, clusters } = entry;
  if (view.selected.size > 0 && changesSection.contains(element)) {
    passing = entry.applications.filter((a) => view.selected.has(a));
    element.hidden = passing.length === 0;
  } else if (entry.applications.length > 0) {
    element.hidden = passing.length === 0;
  } else {
    const isElsewhere = view.cluster !== "" && clusters.length > 0 && !clusters.includes(view.cluster);
    element.hidden = isElsewhere || !(hasText(entry, query) || clusters.some((name) => name.toLowerCase().includes(query)));
  }
  setCount(element, passing.length < entry.applications.length ? `(${passing.length} of ${entry.applications.length} shown)` : "");
}

/** @param {View} view */
function showSections(view) {
  for (const section of all(".filtered-section")) {
    const own = all(".entry", section);
    const visible = own.filter((element) => !element.hidden).length;
    setCount(section, visible < own.length ? `(${visible} of ${own.length} shown)` : "");
    const waitsForSelection = "onlyForSelection" in section.dataset && view.selected.size === 0;
    // A table keeps its heading, which says that the filters hide its rows.
    (all(":scope > .scroll", section)[0] ?? section).hidden = visible === 0 || waitsForSelection;
  }
  all("#nothing")[0].hidden = all("section:not([hidden])", changesSection).length > 0;
}

/** @type {(shown: Set<Application>, selected: Set<Application>) => void} */
function showGrid(shown, selected) {
  for (const a of applications) {
    a.cell.classList.toggle("filtered", !shown.has(a));
    a.cell.classList.toggle("selected", selected.has(a));
  }
  for (const row of rows) row.hidden = visibleCells(row).length === 0;
  const [first] = selected;
  if (selected.size === 1 && shown.has(first)) setTabStop(first.cell);
  if (!tabStop || tabStop.classList.contains("filtered")) setTabStop(visibleCells(document)[0]);
}

/**
 * @param {HTMLElement} node of the tree
 * @param {Set<Application>} shown
 * @returns {Application[]} those that are shown at the node and below it
 */
function showNode(node, shown) {
  const fewEnoughToUnfold = 20;
  const below = all(":scope > details > ul > li", node).flatMap((child) => showNode(child, shown));
  const here = [...byIDs(node.dataset.application).filter((a) => shown.has(a)), ...below];
  const details = node.querySelector(":scope > details");
  node.hidden = here.length === 0;
  if (!details || node.hidden) return here;

  const worst = here.reduce((a, b) => (b.rank < a.rank ? b : a));
  const [sign] = all(".cell", details);
  sign.className = `cell caption ${worst.impact}`;
  sign.textContent = worst.cell.textContent;
  sign.ariaLabel = worst.cell.dataset.word ?? "";
  setCount(details, `${here.filter((a) => a.impact !== "unchanged").length} of ${here.length} affected`);
  if (shown.size < applications.length && shown.size <= fewEnoughToUnfold) details.setAttribute("open", "");
  return here;
}

/** @param {string} query */
function highlight(query) {
  for (const mark of all("mark")) {
    const parent = mark.parentNode;
    mark.replaceWith(mark.textContent ?? "");
    parent?.normalize();
  }
  if (query === "") return;
  const mostMarks = 2000;
  const mostUnfolded = 20;
  const pattern = new RegExp(query.replace(/[^\w\s]/g, (sign) => (sign < "\x7f" ? `\\${sign}` : sign)), "gi");
  const places = all(".entry:not([hidden]), #grid thead, #grid tr:not([hidden]) > [scope=row], #tree ul:not(li ul)");
  const found = places.flatMap(dataIn).flatMap((text) => Array.from(text.data.matchAll(pattern), (match) => ({ text, match })));
  const visible = found.filter(({ text }) => !text.parentElement?.closest("[hidden]")).slice(0, mostMarks);
  // From the end, since a mark splits its text.
  for (const { text, match } of visible.reverse()) {
    const matched = text.splitText(match.index);
    matched.splitText(match[0].length);
    const mark = document.createElement("mark");
    matched.replaceWith(mark);
    mark.append(matched);
  }
  const folded = all(".entry:is(details):has(pre mark), .entry details:has(mark)");
  folded.slice(0, mostUnfolded).forEach((details) => details.setAttribute("open", ""));
}

/** @type {(shown: Set<Application>, selected: Set<Application>) => void} */
function showStatus(shown, selected) {
  const [first] = selected;
  const selection = selected.size === 1 ? `${first.name} on ${first.cluster}` : counted(selected.size, "Application");
  all("#selection")[0].textContent = selected.size > 0 ? `of ${selection}` : "";
  all("#status")[0].textContent =
    selected.size > 0 ? `Showing the changes of ${selection}` : `${shown.size} of ${counted(applications.length, "Application")}`;
}

function showSelection() {
  const mostUnfolded = 20;
  all(".change:not([hidden])").slice(0, mostUnfolded).forEach((change) => change.setAttribute("open", ""));
  measure();
  changesSection.focus();
  changesSection.scrollIntoView();
}

function restoreFocus() {
  const target = [followed, tabStop, search].find((element) => element && isVisible(element));
  target?.focus();
}

/** Tells the style sheet what the sticky parts cover, so that the focus never scrolls under them. */
function measure() {
  const corner = all("#grid thead th")[0];
  const sizes = {
    "--bar": getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0,
    "--columns": corner?.offsetHeight ?? 0,
    "--names": corner?.offsetWidth ?? 0,
  };
  for (const [name, size] of Object.entries(sizes)) document.documentElement.style.setProperty(name, `${size}px`);
}

// The controls.

/** @type {(cell: HTMLElement) => number} */
const columnOf = (cell) => Number(cell.parentElement?.dataset.column);

/**
 * @param {HTMLElement} cell
 * @param {string} key
 * @returns {HTMLElement | undefined} the cell that the key leads to
 */
function neighbour(cell, key) {
  const visibleRows = rows.filter((row) => !row.hidden);
  const rowIndex = visibleRows.findIndex((row) => row.contains(cell));
  const inRow = visibleCells(visibleRows[rowIndex]);
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }[key];
  if (step) {
    const row = visibleRows[Math.min(Math.max(rowIndex + step, 0), visibleRows.length - 1)];
    /** @type {(other: HTMLElement) => number} */
    const distance = (other) => Math.abs(columnOf(other) - columnOf(cell));
    return visibleCells(row).sort((a, b) => distance(a) - distance(b))[0];
  }
  const index = inRow.indexOf(cell);
  return { ArrowLeft: inRow[index - 1] ?? cell, ArrowRight: inRow[index + 1] ?? cell, Home: inRow[0], End: inRow.at(-1) }[key];
}

links.forEach((link, index) => link.setAttribute("href", `#${new URLSearchParams(selectionOf(link, index))}`));

document.addEventListener("click", (event) => {
  const link = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-select]"));
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  followed = link;
  go(new URLSearchParams([...filters(), ...Object.entries(selectionOf(link, links.indexOf(link)))]));
  showSelection(); // the address may have had this selection already
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    event.preventDefault(); // the browser would empty the search box, and leave the address
    const endsSelection = readAddress().selected.size > 0 && target !== search;
    go(endsSelection ? filters() : new URLSearchParams());
  } else if (target.matches("#grid .cell")) {
    const next = neighbour(target, event.key);
    if (!next) return;
    event.preventDefault();
    setTabStop(next);
    next.focus();
  }
});

// A browser does not scroll to an element that a sticky part covers, since that is still within the window.
document.addEventListener("focusin", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target !== changesSection && !form.contains(target) && target.matches(":focus-visible")) {
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});

// One search is one step back, however many keys it takes.
form.addEventListener("input", (event) => go(filters(), event.target === search && address().has("q") && readAddress().selected.size === 0));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  go(new URLSearchParams());
});
window.addEventListener("hashchange", show);

form.hidden = false;
const observer = new ResizeObserver(measure);
[form, ...all("#grid thead th:first-child")].forEach((sticky) => observer.observe(sticky));
show();
