// All that the reader chooses is kept in the address, so a reload, a shared link and Back show the same.
const varied = range(axes.length).filter((a) => axes[a].values.length > 1);
const lastAxis = varied.at(-1) ?? axes.length - 1;
const NONE = -1;

const defaults = {
  cell: 0, held: NONE, view: shownOutputs[0] ?? "", zoom: 1,
  columns: lastAxis, rows: varied.at(-2) ?? NONE,
  x: axisColumns.findLast((column) => column.axis === lastAxis).name,
  by: axisColumns.find((column) => column.axis === varied.at(-2) && axes[column.axis].names.length === 1)?.name ?? "",
  logx: 0, logy: 0, filter: "", sort: 0, descending: 0, page: 0,
};
const state = { ...defaults };

// The address may be from another sweep, or cut short.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const below = (end, least = 0) => (value) => Number.isInteger(value) && value >= least && value < end;
  const checks = {
    cell: below(cells.length), held: below(cells.length, NONE), view: (name) => shownOutputs.includes(name), zoom: below(65, 1),
    columns: below(axes.length), rows: below(axes.length, NONE), sort: below(tableColumns.length), page: below(cells.length),
    x: (name) => plotColumns.some((column) => column.name === name),
    by: (name) => !name || plotColumns.some((column) => column.name === name),
  };
  for (const [key, initial] of Object.entries(defaults)) {
    const value = typeof initial === "number" ? Number(given.get(key)) : given.get(key);
    state[key] = given.has(key) && (checks[key]?.(value) ?? true) ? value : initial;
  }
  if (state.rows === state.columns) state.rows = NONE;
}

// A drag, a run of arrow keys or some typing is one `gesture`, and makes one step of the history. Browsers ignore a
// flood of changes to the address, so all but its first wait for a pause.
let lastGesture = null, pendingAddress = null, pause;

function settleAddress() {
  clearTimeout(pause);
  if (pendingAddress !== null) history.replaceState(null, "", pendingAddress);
  pendingAddress = null;
}

function go(changes, gesture = null) {
  if (Object.keys(changes).every((key) => state[key] === changes[key])) return;
  Object.assign(state, changes);
  const address = `#${new URLSearchParams(Object.entries(state).filter(([key, value]) => value !== defaults[key]))}`;
  if (gesture !== null && gesture === lastGesture) {
    pendingAddress = address;
    clearTimeout(pause);
    pause = setTimeout(settleAddress, 100);
  } else {
    settleAddress();
    history.pushState(null, "", address);
  }
  lastGesture = gesture;
  show();
}

function followAddress() {
  clearTimeout(pause);
  lastGesture = pendingAddress = null;
  readAddress();
  show();
}
