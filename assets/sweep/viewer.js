"use strict";
// Users' text reaches the page only as text nodes. A cell is a table of measures, or a string if it failed.
const byId = (id) => document.getElementById(id);
const { sweep, cells } = JSON.parse(byId("data").textContent);
const axes = sweep.axes;
const MOST_IN_A_LINE = 40, MOST_POINTS = 2000, MOST_LINES = 24;

const shownOutputs = Object.keys(sweep.save).filter((name) => /\.(png|jpe?g)$/.test(name));
const measureNames = [...new Set(cells.flatMap((cell) => (typeof cell === "string" ? [] : Object.keys(cell))))];
const columns = axes.flatMap((axis, a) => axis.names.map((name, n) => ({ name, a, n })));
const state = { cell: 0, held: null, output: shownOutputs[0] };

function make(tag, attributes = {}, ...children) {
  const isShape = ["svg", "path", "circle", "text"].includes(tag);
  const element = isShape ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children);
  return element;
}

const stride = (a) => axes.slice(a + 1).reduce((product, axis) => product * axis.values.length, 1);
const stepOf = (cell, a) => Math.floor(cell / stride(a)) % axes[a].values.length;
const withStep = (cell, a, step) => cell + (step - stepOf(cell, a)) * stride(a);
const valueOf = (cell, column) => axes[column.a].values[stepOf(cell, column.a)][column.n];
const stem = (cell) => String(cell).padStart(sweep.digits, "0");
const pictureOf = (cell) => (sweep.previews ? `${sweep.previews}${stem(cell)}.png` : stem(cell) + sweep.save[state.output]);

// At most `most` of 0 to count - 1, evenly spread.
function spread(count, most) {
  const shown = Math.min(count, most);
  return Array.from({ length: shown }, (_, i) => (shown > 1 ? Math.round((i * (count - 1)) / (shown - 1)) : 0));
}

function short(value) {
  if (Array.isArray(value)) return value.map(short).join(", ");
  return value === null ? "default" : typeof value === "number" ? String(Number(value.toPrecision(5))) : String(value);
}

const stepLabel = (a, step, between) => axes[a].names.map((name, n) => `${name} = ${short(axes[a].values[step][n])}`).join(between);
const quoted = (word) => (/^[\w+=.,/:@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function commandFor(cell) {
  const output = state.output ?? Object.keys(sweep.save)[0], view = output.split(".")[0];
  const words = [sweep.command];
  let time = sweep.time;
  for (const column of columns) {
    const value = valueOf(cell, column);
    if (column.name === "time" && !sweep.has_time_parameter) time = value ?? time;
    else if (value !== null) words.push(`--set ${quoted(`${column.name}=${value}`)}`);
  }
  if (time) words.push(`--time ${time}`);
  if (view !== "color") words.push(`--view ${view}`);
  return [...words, `-o ${stem(cell)}${sweep.save[output]}`];
}

function choose(cell) {
  state.cell = cell;
  show();
}

function axisControl(axis, a) {
  const isNumeric = axis.names.length > 1 || axis.values.length > MOST_IN_A_LINE || axis.values.every(([value]) => typeof value === "number");
  const input = isNumeric
    ? make("input", { type: "range", min: 0, max: axis.values.length - 1, value: 0 })
    : make("select", {}, ...axis.values.map(([value], step) => make("option", { value: step }, short(value))));
  input.id = `axis-${a}`;
  input.oninput = () => choose(withStep(state.cell, a, Number(input.value)));
  return make("label", {}, make("span", { id: `label-${a}` }), input);
}

function gridCell(cell, width, caption) {
  const failed = typeof cells[cell] === "string";
  const marks = [failed && "failed", cell === state.held && "held", cell === state.cell && "current"].filter(Boolean);
  const picture = failed ? "failed" : make("img", { src: pictureOf(cell), loading: "lazy", alt: `Cell ${cell}`, style: `--cell: ${width}px` });
  return make("td", { class: marks.join(" "), title: `Cell ${cell}`, onclick: () => choose(cell) }, picture, caption);
}

// The last two axes make the grid, at the others' present values. A single axis wraps.
function showGrid() {
  const last = axes.length - 1, room = byId("grid").clientWidth - 150;
  const widthFor = (count) => Math.max(64, Math.min(220, Math.floor(room / count) - 4));
  const rows = [];
  if (last === 0) {
    const steps = spread(axes[0].values.length, 400), across = Math.min(steps.length, 8);
    for (let i = 0; i < steps.length; i += across)
      rows.push(make("tr", {}, ...steps.slice(i, i + across).map((step) => gridCell(step, widthFor(across), stepLabel(0, step, "\n")))));
  } else {
    const steps = spread(axes[last].values.length, MOST_IN_A_LINE);
    rows.push(make("tr", {}, make("th"), ...steps.map((step) => make("th", {}, stepLabel(last, step, "\n")))));
    for (const row of spread(axes[last - 1].values.length, MOST_IN_A_LINE)) {
      const line = steps.map((step) => gridCell(withStep(withStep(state.cell, last - 1, row), last, step), widthFor(steps.length), ""));
      rows.push(make("tr", {}, make("th", {}, stepLabel(last - 1, row, "\n")), ...line));
    }
  }
  byId("grid").replaceChildren(make("table", {}, ...rows));
}

// The line through the chosen cell, and dimly those through its neighbours along one other axis.
function plotLines(column) {
  const other = axes.findLastIndex((axis, a) => a !== column.a && axis.values.length > 1);
  const starts = other < 0 ? [] : spread(axes[other].values.length, MOST_LINES).map((step) => withStep(state.cell, other, step));
  return [...starts, state.cell].map((start) => spread(axes[column.a].values.length, MOST_POINTS).map((step) => withStep(start, column.a, step)));
}

function plot(name, column) {
  const isNumeric = axes[column.a].values.every((values) => typeof values[column.n] === "number");
  const x = (cell) => (isNumeric ? valueOf(cell, column) : stepOf(cell, column.a)), y = (cell) => cells[cell][name];
  const lines = plotLines(column).map((line) => line.filter((cell) => typeof y(cell) === "number").sort((a, b) => x(a) - x(b)));
  const all = lines.flat(), own = lines.at(-1);
  const ends = (of) => [all.reduce((a, b) => (of(b) < of(a) ? b : a), all[0]), all.reduce((a, b) => (of(b) > of(a) ? b : a), all[0])];
  const svg = make("svg", { viewBox: "0 0 420 240" }, make("text", { x: 70, y: 20, style: "fill: #dfe3ea" }, name));
  if (!all.length) return svg;
  const [left, right] = ends(x), [low, high] = ends(y);
  const px = (cell) => 70 + (330 * (x(cell) - x(left))) / (x(right) - x(left) || 1);
  const py = (cell) => 200 - (165 * (y(cell) - y(low))) / (y(high) - y(low) || 1);
  svg.append(make("path", { d: "M70 35V200H400", fill: "none", stroke: "#2b303c" }), make("text", { x: 235, y: 230, "text-anchor": "middle" }, column.name));
  for (const cell of [low, high]) svg.append(make("text", { x: 62, y: py(cell) + 4, "text-anchor": "end" }, short(y(cell))));
  for (const cell of [left, right]) svg.append(make("text", { x: px(cell), y: 218, "text-anchor": cell === left ? "start" : "end" }, short(valueOf(cell, column))));
  for (const line of axes[column.a].names.length > 1 ? [] : lines) {
    const d = line.map((cell, i) => `${i ? "L" : "M"}${px(cell)} ${py(cell)}`).join("");
    svg.append(make("path", { d, fill: "none", stroke: line === own ? "#7fb4ff" : "#3c4a66", "stroke-width": 1.5 }));
  }
  for (const cell of own)
    svg.append(make("circle", { cx: px(cell), cy: py(cell), r: cell === state.cell ? 5.5 : 3.5, fill: cell === state.cell ? "#fff" : "#7fb4ff", onclick: () => choose(cell) }));
  return svg;
}

function show() {
  const { cell, held } = state, failed = typeof cells[cell] === "string";
  axes.forEach((axis, a) => {
    byId(`axis-${a}`).value = stepOf(cell, a);
    byId(`label-${a}`).textContent = stepLabel(a, stepOf(cell, a), ", ");
  });
  byId("picture").hidden = failed;
  if (!failed) byId("picture").src = pictureOf(cell);
  byId("failure").textContent = failed ? cells[cell] : "";
  byId("cell-name").textContent = `Cell ${cell}`;
  const files = failed ? [] : Object.values(sweep.save).map((suffix) => stem(cell) + suffix);
  byId("files").replaceChildren(...files.flatMap((file) => [make("a", { href: file }, file), " "]));
  byId("measures").textContent = failed ? "" : Object.entries(cells[cell]).map(([name, value]) => `${name} = ${value === null ? "not finite" : short(value)}`).join(", ");
  const parts = commandFor(cell).map((part) => Object.assign(document.createElement("span"), { textContent: part }));
  byId("command").replaceChildren(...parts.flatMap((part) => [" ", part]).slice(1));
  byId("flip").disabled = held === null;
  byId("flip-note").textContent = held === null ? "Hold a cell, choose another, and flip between them." : `Cell ${held} is held. Flip with F, or by clicking the picture.`;
  showGrid();
  byId("plots").replaceChildren(...measureNames.map((name) => plot(name, columns[byId("plot-axis").value])));
}

function flip() {
  if (state.held !== null) [state.cell, state.held] = [state.held, state.cell];
  show();
}

document.title = byId("title").textContent = sweep.scene;
const failures = cells.filter((cell) => typeof cell === "string").length;
byId("summary").textContent = `${sweep.count} cells${failures ? `, of which ${failures} failed` : ""}`;
byId("controls").append(...axes.map(axisControl));
if (shownOutputs.length > 1) {
  const menu = make("select", { id: "output" }, ...shownOutputs.map((name) => make("option", {}, name)));
  menu.oninput = () => show((state.output = menu.value));
  byId("controls").append(make("label", {}, "View", menu));
}
byId("plot-section").hidden = !measureNames.length;
byId("plot-axis").append(...columns.map((column, i) => make("option", { value: i }, column.name)));
byId("plot-axis").value = columns.length - 1;
byId("plot-axis").oninput = show;
byId("hold").onclick = () => show((state.held = state.cell));
byId("flip").onclick = byId("picture").onclick = flip;
document.onkeydown = (event) => void (event.key === "f" && !event.ctrlKey && !event.metaKey && flip());
show();
