// Draws the timeline as SVG, and only the part that is in view.
"use strict";

const data = JSON.parse(document.getElementById("timeline-data").textContent);
const chart = document.getElementById("timeline");
const overview = document.getElementById("overview");
const tooltip = document.getElementById("tooltip");

const TRACE_HEIGHT = 170, LANE_HEIGHT = 26, LANE_GAP = 8, AXIS_HEIGHT = 26, OVERVIEW_HEIGHT = 36;
const CHARACTER_WIDTH = 6.8, SHORTEST_VIEW_S = 1;
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

const whole = { start: data.start, end: Math.max(data.end, data.start + SHORTEST_VIEW_S) };
let view = data.opening;
const trace = data.trace; // t, low and high, in hundredths of a second and of a g
const lanesTop = trace ? TRACE_HEIGHT + 2 * LANE_GAP : LANE_GAP;
const axisTop = lanesTop + data.lanes.length * (LANE_HEIGHT + LANE_GAP);

const left = () => (chart.clientWidth < 560 ? 84 : 132);
const plotWidth = () => Math.max(1, chart.clientWidth - left() - 4);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const xOf = (t, range = view) => left() + ((t - range.start) / (range.end - range.start)) * plotWidth();

function timeAt(event, range = view) {
  const x = event.clientX - chart.getBoundingClientRect().left - left();
  return range.start + (x / plotWidth()) * (range.end - range.start);
}

function clock(seconds, digits) {
  if (seconds < 0) return `-${clock(-seconds, digits)}`;
  const rounded = Number(seconds.toFixed(digits));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

function add(parent, name, attributes, text = "") {
  const element = document.createElementNS(chart.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The index of the last bin that starts no later than t.
function binAt(t) {
  let [low, high] = [0, trace.t.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (trace.t[middle] <= t * 100) low = middle;
    else high = middle - 1;
  }
  return low;
}

// The extremes of the bins under each pixel, so that no peak is lost. null stands for a gap.
function columns(range) {
  const found = [];
  const last = Math.min(binAt(range.end) + 1, trace.t.length - 1);
  for (let k = binAt(range.start); k <= last; k++) {
    const t = trace.t[k] / 100, low = trace.low[k] / 100, high = trace.high[k] / 100;
    const x = xOf(clamp(t, range.start, range.end), range);
    if (k && trace.t[k] - trace.t[k - 1] > trace.longestStep) found.push(null);
    const column = found.at(-1);
    if (column && x - column.x < 1) Object.assign(column, { low: Math.min(column.low, low), high: Math.max(column.high, high) });
    else found.push({ t, x, low, high });
  }
  return found;
}

function drawBand(parent, found, yOf) {
  let path = "", run = [];
  for (const column of [...found, null]) {
    if (column) run.push(column);
    else if (run.length) {
      const points = (side) => run.map((c) => `${c.x.toFixed(1)},${yOf(c[side]).toFixed(1)}`);
      path += `M${[...points("high"), ...points("low").reverse()].join("L")}Z`;
      run = [];
    }
  }
  add(parent, "path", { d: path, class: "trace" });
}

const peak = (found) => Math.max(2, ...found.map((column) => column?.high ?? 0));

function drawTrace() {
  const found = columns(view);
  const step = [0.5, 1, 2, 5, 10, 20, 50].find((each) => peak(found) / each <= 5) ?? Math.ceil(peak(found) / 5);
  const top = Math.ceil(peak(found) / step) * step;
  const yOf = (g) => LANE_GAP + TRACE_HEIGHT * (1 - g / top);
  for (let g = 0; g <= top; g += step) {
    add(chart, "line", { x1: left(), x2: xOf(view.end), y1: yOf(g), y2: yOf(g), class: "grid" });
    add(chart, "text", { x: left() - 6, y: yOf(g) + 4, class: "tick right" }, `${g} g`);
  }
  if (left() > 100) add(chart, "text", { x: 0, y: yOf(top / 2) + 4, class: "name" }, "Acceleration");
  drawBand(chart, found, yOf);
}

function drawLane(lane, y) {
  const group = add(chart, "g", { class: "lane", "data-lane": lane.name });
  const middle = y + LANE_HEIGHT / 2 + 4;
  add(group, "text", { x: 0, y: middle, class: lane.coded ? "name coded" : "name" }, lane.name);
  add(group, "rect", { x: left(), y, width: plotWidth(), height: LANE_HEIGHT, class: "ground" });
  const bars = lane.items
    .filter((item) => item.end >= view.start && item.start <= view.end)
    .map((item) => {
      const x = xOf(Math.max(item.start, view.start));
      return { item, x, width: Math.max(lane.brief ? 3 : 0.5, xOf(Math.min(item.end, view.end)) - x) };
    });
  bars.forEach(({ item, x, width }, k) => {
    const [fill, ink] = data.colours[item.colour];
    add(group, "rect", { x, y, width, height: LANE_HEIGHT, fill, class: "bar" });
    const needed = item.label.length * CHARACTER_WIDTH + 8;
    const free = (bars[k + 1]?.x ?? xOf(view.end)) - x;
    if (Math.min(width, free) >= needed) add(group, "text", { x: x + 4, y: middle, fill: ink }, item.label);
    else if (lane.brief && free - width >= needed) add(group, "text", { x: x + width + 4, y: middle }, item.label);
  });
}

function drawAxis() {
  const wanted = ((view.end - view.start) / plotWidth()) * 80;
  const step = TICKS_S.find((each) => each >= wanted) ?? Math.ceil(wanted / 3600) * 3600;
  for (let k = Math.ceil(view.start / step); k * step <= view.end; k++) {
    const x = xOf(k * step);
    add(chart, "line", { x1: x, x2: x, y1: LANE_GAP, y2: axisTop, class: "grid" });
    if (x > chart.clientWidth - 22) continue;
    add(chart, "text", { x, y: axisTop + 14, class: "tick middle" }, clock(k * step, step < 1 ? 1 : 0));
  }
}

function drawOverview() {
  overview.replaceChildren();
  add(overview, "text", { x: 0, y: OVERVIEW_HEIGHT / 2 + 4, class: "tick" }, "In view");
  add(overview, "rect", { x: left(), width: plotWidth(), height: OVERVIEW_HEIGHT, class: "ground" });
  if (trace) {
    const found = columns(whole), top = peak(found);
    drawBand(overview, found, (g) => OVERVIEW_HEIGHT - 2 - ((OVERVIEW_HEIGHT - 4) * g) / top);
  }
  add(overview, "rect", { id: "window", y: 1, height: OVERVIEW_HEIGHT - 2, rx: 3 });
}

function show(start, length) {
  const kept = clamp(length, SHORTEST_VIEW_S, whole.end - whole.start);
  const first = clamp(start, whole.start, whole.end - kept);
  view = { start: first, end: first + kept };
  chart.replaceChildren();
  drawAxis();
  if (trace) drawTrace();
  data.lanes.forEach((lane, k) => drawLane(lane, lanesTop + k * (LANE_HEIGHT + LANE_GAP)));
  add(chart, "line", { id: "cursor", x1: -9, x2: -9, y1: LANE_GAP, y2: axisTop });
  const marker = document.getElementById("window");
  marker.setAttribute("x", xOf(view.start, whole));
  marker.setAttribute("width", Math.max(4, xOf(view.end, whole) - xOf(view.start, whole)));
  document.getElementById("range").textContent = `${clock(view.start, 1)} to ${clock(view.end, 1)}`;
}

const length = () => view.end - view.start;
const pan = (seconds) => show(view.start + seconds, length());

function zoom(factor, around = (view.start + view.end) / 2) {
  const next = clamp(length() * factor, SHORTEST_VIEW_S, whole.end - whole.start);
  show(around - ((around - view.start) * next) / length(), next);
}

function describe(event) {
  const t = timeAt(event), slack = (3 * length()) / plotWidth();
  tooltip.hidden = t < view.start || t > view.end;
  const rows = [["Time", `${clock(t, 2)} (${t.toFixed(2)} s)`]];
  const near = trace ? columns({ start: t - slack / 2, end: t + slack / 2 }).filter((c) => c && Math.abs(c.t - t) < slack + 0.1) : [];
  if (near.length) rows.push(["Acceleration", `${Math.max(...near.map((c) => c.high)).toFixed(2)} g`]);
  for (const lane of data.lanes) {
    const reach = lane.brief ? slack : 0;
    for (const item of lane.items.filter((i) => i.start - reach <= t && t < i.end + reach).slice(0, 3)) {
      rows.push([lane.name, item.note ? `${item.label}: ${item.note}` : item.label]);
    }
  }
  const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  tooltip.replaceChildren(...rows.flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]));
  const x = xOf(t), fits = x + 14 + tooltip.offsetWidth < chart.clientWidth;
  tooltip.style.left = `${Math.max(0, fits ? x + 14 : x - 14 - tooltip.offsetWidth)}px`;
  for (const end of ["x1", "x2"]) document.getElementById("cursor").setAttribute(end, tooltip.hidden ? -9 : x);
}

function onDrag(element, begin, move) {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    begin(event);
  });
  element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && move(event));
}

let held = 0;
const centre = (event) => show(timeAt(event, whole) - length() / 2, length());
onDrag(chart, (event) => (held = timeAt(event)), (event) => pan(held - timeAt(event)));
onDrag(overview, centre, centre);
chart.addEventListener("pointermove", describe);
chart.addEventListener("pointerleave", () => {
  tooltip.hidden = true;
  pan(0);
});
chart.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan((event.deltaX * length()) / plotWidth());
  else zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.08 : 0.003)), clamp(timeAt(event), view.start, view.end));
  describe(event);
}, { passive: false });

const actions = {
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
  0: () => show(whole.start, Infinity),
  ArrowLeft: () => pan(-length() / 4),
  ArrowRight: () => pan(length() / 4),
};
chart.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || actions[event.key]?.());
document.addEventListener("click", (event) => {
  const { key, at } = event.target.closest("button")?.dataset ?? {};
  if (key) actions[key]();
  if (at) {
    show(Number(at) - 3, 8);
    chart.scrollIntoView({ block: "nearest" });
  }
});

chart.setAttribute("height", axisTop + AXIS_HEIGHT);
overview.setAttribute("height", OVERVIEW_HEIGHT);
function layOut() {
  drawOverview();
  pan(0);
}
layOut();
window.addEventListener("resize", layOut);
