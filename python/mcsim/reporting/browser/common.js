// What all live pictures share: their data, their controls and the call to plotly.js.
// Users' names reach the page only through textContent, and plotly only through plain().
// template.py joins the files of this folder into one script.
"use strict";

const read = (id) => JSON.parse(document.getElementById(id).textContent);
const COLOURS = read("colours");
const CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  displayNotifier: false,
  plotGlPixelRatio: devicePixelRatio,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "resetCameraLastSave3d"],
};

// Plotly reads tags, entities and templates in its labels.
const plain = (text) => text.replace(/[&<>%$]/g, (letter) => `&#${letter.charCodeAt(0)};`);
const count = (length, make) => Array.from({ length }, (_, i) => make(i));
const middle = (edges, i) => (edges[i] + edges[i + 1]) / 2;
const binAt = (edges, x) =>
  Math.max(
    0,
    edges.slice(0, -1).findLastIndex((edge) => edge <= x),
  );
const flatIndex = (axes, at) => axes.reduce((sum, a) => sum * a.entries.length + at[a.name], 0);

// The reverse of packed() in packing.py.
async function unpack({ type, data }) {
  const Type = {
    float64: Float64Array,
    float32: Float32Array,
    int32: Int32Array,
    uint16: Uint16Array,
  }[type];
  const text = atob(data);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const shuffled = new Uint8Array(await new Response(stream).arrayBuffer());
  const width = Type.BYTES_PER_ELEMENT;
  const length = shuffled.length / width;
  const bytes = new Uint8Array(shuffled.length);
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < length; i++) bytes[i * width + byte] = shuffled[byte * length + i];
  }
  return new Type(bytes.buffer);
}

// Keeps the latest answer, since a slider mostly stays within one block.
function remembered(work) {
  let key;
  let answer;
  return (given) => (given === key ? answer : ((key = given), (answer = work(given))));
}

// A value to the second digit of its error, as words.measured writes it in the tables.
function measured(value, error) {
  const short = String(Number(value.toPrecision(6)));
  if (Number.isNaN(value)) return "no value";
  if (Number.isNaN(error)) return `${short} ± unknown`;
  if (error <= 1e-9 * Math.abs(value)) return short;
  let power = Math.floor(Math.log10(Math.max(Math.abs(value), error)));
  if (power >= -3 && power < 5) power = 0;
  const decimals = Math.max(0, 1 + power - Math.floor(Math.log10(error)));
  const text = [value, error].map((each) => (each / 10 ** power).toFixed(decimals)).join(" ± ");
  return power ? `(${text})e${power}` : text;
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function menu(parent, name, entries, index, choose) {
  const select = add(add(parent, "label", { textContent: name }), "select", { ariaLabel: name });
  entries.forEach((entry) => add(select, "option", { textContent: entry }));
  select.selectedIndex = index;
  select.onchange = () => choose(select.selectedIndex);
}

function checkbox(parent, name, checked, choose) {
  const label = add(parent, "label");
  const box = add(label, "input", { type: "checkbox", checked });
  label.append(name);
  box.onchange = () => choose(box.checked);
}

// Sets at[axis.name]: by a menu for names, and else by a slider. For a slider, it gives the
// function that moves it to where at[axis.name] has been set by other means.
function chooser(parent, axis, at, changed) {
  const { name, caption, entries } = axis;
  const choose = (index) => {
    at[name] = index;
    changed();
  };
  if (axis.kind === "named") return menu(parent, caption, entries, at[name], choose);
  const label = add(parent, "label", { textContent: caption, className: "slider" });
  const slider = add(label, "input", {
    type: "range",
    max: entries.length - 1,
    value: at[name],
    ariaLabel: caption,
  });
  const output = add(label, "output", { textContent: entries[at[name]] });
  // A width that changed would move the sliders from under the mouse.
  output.style.width = `${Math.max(...entries.map((entry) => entry.length))}ch`;
  const follow = () => {
    slider.value = at[name];
    output.textContent = entries[at[name]];
  };
  slider.oninput = () => {
    choose(slider.valueAsNumber);
    follow();
  };
  return follow;
}

// Draws one state at a time, and skips those that a slider passes meanwhile.
function redrawer(root, draw) {
  let isStale = false;
  return async () => {
    isStale = true;
    if (root.ariaBusy === "true") return;
    root.ariaBusy = "true";
    try {
      while (isStale) {
        isStale = false;
        await draw();
        await new Promise(requestAnimationFrame);
      }
    } finally {
      root.ariaBusy = "false";
    }
  };
}

// `describe` gives the lines of text for a point under the mouse, and `pick` takes a click on one.
async function plot(place, traces, layout, describe, pick) {
  const isNew = !place.on;
  const tip = document.getElementById("tip");
  const shared = {
    font: { family: "system-ui, sans-serif" },
    hovermode: "closest",
    margin: { t: 30, r: 10, b: 45, l: 60 },
  };
  await Plotly.react(place, traces, { ...shared, ...layout }, CONFIG);
  Object.assign(place, { describe, pick });
  if (!isNew || !describe) return;
  place.on("plotly_click", ({ points }) => place.pick?.(points[0]));
  place.on("plotly_unhover", () => {
    tip.hidden = true;
  });
  place.on("plotly_hover", ({ points, event }) => {
    Object.assign(tip, { hidden: false, textContent: place.describe(points[0]).join("\n") });
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
  });
}
