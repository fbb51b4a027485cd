// Every cell as a row, to sort and to filter.
const ROWS_OF_PAGE = 100;
const failures = range(cells.length).filter(hasFailed);
const tableColumns = [
  { name: "cell", of: (cell) => cell }, ...axisColumns, ...measureColumns,
  ...(failures.length ? [{ name: "error", of: (cell) => cells[cell].error }] : []),
];

const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
  "=": (a, b) => a === b, "==": (a, b) => a === b, "!=": (a, b) => a !== b,
};

// A term compares a column, or is "failed", or is text that some column must hold.
function testFor(term) {
  const [, name, sign, wanted] = term.match(/^(.+?)(<=|>=|!=|==|<|>|=)(.+)$/) ?? [];
  const column = [...tableColumns, ...plotColumns].find((other) => other.name.toLowerCase() === name);
  if (term === "failed") return hasFailed;
  if (!column) return (cell) => tableColumns.some((other) => exact(other.of(cell)).toLowerCase().includes(term));
  return (cell) => {
    const value = column.of(cell);
    if (typeof value === "number") return COMPARISONS[sign](value, Number(wanted));
    return value !== undefined && COMPARISONS[sign](exact(value).toLowerCase().replaceAll(" ", ""), wanted);
  };
}

const collator = new Intl.Collator("en", { numeric: true });
function compareValues(a, b) {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a - b;
  if (Array.isArray(a) && Array.isArray(b)) return a.reduce((order, item, i) => order || compareValues(item, b[i]), 0);
  return typeof a === "number" ? -1 : typeof b === "number" ? 1 : collator.compare(exact(a), exact(b));
}

// Cells without a value come last, whichever way the rest run.
function listedCells() {
  const tests = state.filter.toLowerCase().replace(/\s*([<>!=]=?)\s*/g, "$1").split(/\s+/).filter(Boolean).map(testFor);
  const rows = range(cells.length).filter((cell) => tests.every((test) => test(cell))).map((cell) => [cell, tableColumns[state.sort].of(cell)]);
  const lacks = (value) => value === undefined || Number.isNaN(value), direction = state.descending ? -1 : 1;
  rows.sort(([, a], [, b]) => (lacks(a) || lacks(b) ? lacks(a) - lacks(b) : direction * compareValues(a, b)));
  return rows.map(([cell]) => cell);
}

function tableRow(cell) {
  const entries = tableColumns.map((column) => make("td", { title: exact(column.of(cell)) }, short(column.of(cell))));
  return make("tr", { "data-cell": cell, tabindex: -1, class: hasFailed(cell) ? "failed" : "" }, entries);
}

function showTable() {
  if (byId("filter").value !== state.filter) byId("filter").value = state.filter;
  whenChanged("table-pages", [state.filter, state.sort, state.descending, state.page], () => {
    const listed = listedCells(), page = Math.min(state.page, Math.max(0, Math.ceil(listed.length / ROWS_OF_PAGE) - 1));
    byId("table-note").textContent = `${listed.length} of ${cells.length} cells`;
    byId("table-pages").replaceChildren(...pager("Rows", listed.length, ROWS_OF_PAGE, page, (chosen) => go({ page: chosen })));
    byId("table").querySelector("tbody").replaceChildren(...listed.slice(page * ROWS_OF_PAGE, (page + 1) * ROWS_OF_PAGE).map(tableRow));
    byId("table").querySelectorAll("th").forEach((heading, i) =>
      heading.setAttribute("aria-sort", i !== state.sort ? "none" : state.descending ? "descending" : "ascending"));
  });
  markCell(byId("table"), state.cell);
}

function setUpTable() {
  const headings = tableColumns.map(({ name }, i) => {
    const heading = make("th", {}, make("button", {}, name));
    heading.onclick = () => go({ sort: i, descending: Number(state.sort === i && !state.descending), page: 0 });
    return heading;
  });
  byId("table").append(make("table", {}, make("thead", {}, make("tr", {}, headings)), make("tbody")));
  byId("filter").oninput = ({ target }) => go({ filter: target.value, page: 0 }, "typing");
  makeChoosable(byId("table"));
}
