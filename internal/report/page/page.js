
// @ts-check
"use strict";

/**
 * @typedef {{cell: HTMLElement, name: string, cluster: string, impact: string, text: string}} Application
 * @typedef {{element: HTMLElement, applications: Application[], clusters: string[], text: string}} Change
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

const form = /** @type {HTMLFormElement} */ (all("#filters")[0]);
const search = /** @type {HTMLInputElement} */ (all("#search")[0]);
const clusterMenu = /** @type {HTMLSelectElement} */ (all("#cluster")[0]);
const boxes = /** @type {HTMLInputElement[]} */ (all("[type=checkbox]", form));
const rows = all("#grid tbody tr");

/** @type {Application[]} by ID */
const applications = [];
for (const cell of all("#grid .cell")) {
  const { select = "", name = "", cluster = "", impact = "" } = cell.dataset;
  applications[Number(select)] = { cell, name, cluster, impact, text: `${name} ${cluster}`.toLowerCase() };
  cell.title = `${cell.ariaLabel}\n${cell.title}`.trim();
  cell.tabIndex = -1;
}

/** @type {(ids?: string) => Application[]} */
const byIDs = (ids) => (ids ? ids.split(" ").map((id) => applications[Number(id)]) : []);

/** @type {Change[]} */
const changes = all(".change").map((element) => ({
  element,
  applications: byIDs(element.dataset.applications),
  clusters: (element.dataset.clusters ?? "").split("\n"),
  text: `${element.textContent} ${element.dataset.clusters}`.toLowerCase(),
}));

/** @type {Set<Application>} those whose changes were asked for; with none, all changes are shown */
let selected = new Set();

/** The grid is one stop for the Tab key. @type {HTMLElement | undefined} */
let tabStop;

/** @param {HTMLElement | undefined} cell */
function setTabStop(cell) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = cell;
  if (cell) cell.tabIndex = 0;
}

/** @type {(within: ParentNode) => HTMLElement[]} */
const visibleCells = (within) => all("tbody .cell:not(.filtered)", within);

/** Applies the search and the filters. They never hide the verdict or the table below it. */
function update() {
  const query = search.value.trim().toLowerCase();
  const cluster = clusterMenu.value;
  const impacts = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
  /** @type {(a: Application) => boolean} */
  const passesFilters = (a) => impacts.has(a.impact) && (cluster === "" || a.cluster === cluster);

  const shown = new Set(applications.filter((a) => passesFilters(a) && a.text.includes(query)));
  const namedByQuery = new Set(shown);
  for (const change of changes) {
    const hasText = change.text.includes(query);
    const matching = change.applications.filter((a) => (hasText ? passesFilters(a) : namedByQuery.has(a)));
    matching.forEach((a) => shown.add(a));
    if (selected.size > 0) {
      change.element.hidden = !change.applications.some((a) => selected.has(a));
    } else if (change.applications.length > 0) {
      change.element.hidden = matching.length === 0;
    } else {
      change.element.hidden = !hasText || (cluster !== "" && !change.clusters.includes(cluster));
    }
  }
  for (const section of all("#changes section")) section.hidden = !section.querySelector(".change:not([hidden])");
  all("#nothing")[0].hidden = changes.some((change) => !change.element.hidden);

  updateGrid(shown);
  updateTree(shown);
  const [first] = selected;
  const selection = selected.size === 1 ? `${first.name} on ${first.cluster}` : `${selected.size} Applications`;
  all("#status")[0].textContent =
    selected.size > 0 ? `Showing the changes of ${selection}` : `${shown.size} of ${applications.length} Applications`;
}

/** @param {Set<Application>} shown */
function updateGrid(shown) {
  for (const a of applications) {
    a.cell.classList.toggle("filtered", !shown.has(a));
    a.cell.classList.toggle("selected", selected.has(a));
  }
  for (const row of rows) row.hidden = visibleCells(row).length === 0;
  if (!tabStop || tabStop.classList.contains("filtered")) setTabStop(visibleCells(document)[0]);
}

/** @param {Set<Application>} shown */
function updateTree(shown) {
  const fewEnoughToUnfold = 20;
  // In reverse, children come before their parents.
  for (const node of all("#tree li").reverse()) {
    const hasChildren = node.querySelector("li:not([hidden])") !== null;
    node.hidden = !hasChildren && !shown.has(byIDs(node.dataset.application)[0]);
    if (hasChildren && shown.size < applications.length && shown.size <= fewEnoughToUnfold) {
      node.firstElementChild?.setAttribute("open", "");
    }
  }
}

/** @param {Application[]} chosen */
function showChangesOf(chosen) {
  selected = new Set(chosen);
  update();
  const visible = changes.filter((change) => !change.element.hidden);
  visible.slice(0, 20).forEach((change) => change.element.setAttribute("open", ""));
  all("#changes")[0].focus();
  all("#changes")[0].scrollIntoView();
}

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

document.addEventListener("click", (event) => {
  const link = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-select]"));
  if (!link) return;
  event.preventDefault();
  if (link.matches(".cell")) setTabStop(link);
  showChangesOf(byIDs(link.dataset.select));
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && selected.size > 0) {
    showChangesOf([]);
    tabStop?.focus();
  } else if (event.key === "Escape") {
    form.reset();
  } else if (target.matches("#grid .cell")) {
    const next = neighbour(target, event.key);
    if (!next) return;
    event.preventDefault();
    setTabStop(next);
    next.focus();
  }
});

function filtersChanged() {
  selected = new Set();
  update();
}

form.addEventListener("input", filtersChanged);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => {
  // The event comes before the browser resets the fields.
  search.value = clusterMenu.value = "";
  boxes.forEach((box) => (box.checked = true));
  filtersChanged();
});
form.hidden = false;
update();
