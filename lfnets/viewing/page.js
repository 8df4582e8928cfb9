"use strict";
// Focus, aperture and viewpoint are in the first field's pixels and view steps.
const element = (id) => document.getElementById(id);
const { fields, focus } = JSON.parse(element("data").textContent);
const [first] = fields;
const view = element("view");
const camera = [first.rows >> 1, first.columns >> 1];
const marked = [0.5, 0.5]; // the epipolar images' row and column, as shares of the frame
const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const slider = (id) => element(id).valueAsNumber;

/** A field's steps in each of the first field's, along both axes. */
function density(field) {
  return ["rows", "columns"].map((n) => (first[n] > 1 ? (field[n] - 1) / (first[n] - 1) : 0));
}

/** The viewpoint on a field's own grid. */
function ownPlace(field) {
  const counts = [field.rows, field.columns];
  return density(field).map((steps, axis) => (steps ? camera[axis] * steps : counts[axis] >> 1));
}

/** The views within the aperture, each with its weight and its offset from the viewpoint. */
function rays(field) {
  const steps = density(field), place = ownPlace(field), aperture = slider("aperture");
  const all = field.positions.map((position, index) => {
    const own = position.map((at, axis) => at - place[axis]);
    const offset = own.map((away, axis) => away / (steps[axis] || Math.max(...steps) || 1));
    const nearest = own.reduce((share, away) => share * Math.max(1 - Math.abs(away), 0), 1);
    const distance = Math.hypot(...offset);
    const disc = clamp(aperture + 0.5 - distance, Math.min(aperture, 1));
    return { image: field.images[index], offset, distance, weight: Math.max(nearest, disc) };
  });
  const lit = all.filter((ray) => ray.weight > 0);
  if (lit.length) return lit;
  return [{ ...all.reduce((a, b) => (a.distance < b.distance ? a : b)), weight: 1 }];
}

/** The weighted mean, taken pair by pair: a running mean in 8 bits would lose the later views. */
const spare = [];
function blend(context, chosen, depth = 0) {
  if (chosen.length === 1) {
    const [{ image, offset, weight }] = chosen;
    const [y, x] = offset.map((away) => (away * slider("focus") * view.width) / first.width);
    context.globalAlpha = 1;
    if (x || y) context.drawImage(image, 0, 0, view.width, view.height);
    context.drawImage(image, x, y, view.width, view.height);
    return weight;
  }
  const other = (spare[depth] ??= new OffscreenCanvas(view.width, view.height).getContext("2d"));
  const here = blend(context, chosen.slice(0, chosen.length >> 1), depth);
  const there = blend(other, chosen.slice(chosen.length >> 1), depth + 1);
  context.globalAlpha = there / (here + there);
  context.drawImage(other.canvas, 0, 0);
  return here + there;
}

function drawEpipolar(field) {
  const [row, column] = ownPlace(field).map(Math.round);
  const across = element("across").getContext("2d"), down = element("down").getContext("2d");
  const tall = across.canvas.height / field.columns, wide = down.canvas.width / field.rows;
  field.positions.forEach(([r, c], index) => {
    const image = field.images[index], { width, height } = image;
    const y = Math.floor(marked[0] * (height - 1)), x = Math.floor(marked[1] * (width - 1));
    if (r === row) across.drawImage(image, 0, y, width, 1, 0, c * tall, view.width, tall + 1);
    if (c === column) down.drawImage(image, x, 0, 1, height, r * wide, 0, wide + 1, view.height);
  });
}

function draw() {
  const context = view.getContext("2d"), across = element("across").getContext("2d");
  const split = fields.length > 1 ? slider("split") : 1;
  across.reset();
  element("down").getContext("2d").reset();
  fields.forEach((field, index) => {
    for (const each of [context, across]) {
      each.save();
      each.beginPath();
      each.rect(index * split * view.width, 0, view.width, each.canvas.height);
      each.clip();
    }
    blend(context, rays(field));
    const down = element("down").getContext("2d");
    down.globalAlpha = index && marked[1] < split ? 0 : 1;
    drawEpipolar(field);
    for (const each of [context, across]) each.restore();
  });
  if (split < 1) {
    context.fillStyle = "#fff";
    context.fillRect(split * view.width - 0.5, 0, 1, view.height);
  }
  for (const output of document.querySelectorAll("output")) {
    output.value = output.previousElementSibling.valueAsNumber.toFixed(2);
  }
  element("place").textContent = `row ${camera[0].toFixed(1)}, column ${camera[1].toFixed(1)}`;
}

let waiting = false;
function redraw() {
  if (!waiting) requestAnimationFrame(() => ((waiting = false), draw()));
  waiting = true;
}

function move(down, across) {
  camera[0] = clamp(camera[0] + down, first.rows - 1);
  camera[1] = clamp(camera[1] + across, first.columns - 1);
  redraw();
}

function listen() {
  let held = null, dragged = false;
  view.onpointerdown = (event) => {
    view.setPointerCapture(event.pointerId);
    [held, dragged] = [event, false];
  };
  view.onpointermove = (event) => {
    if (!held) return;
    const rate = (2 * Math.max(first.rows, first.columns)) / view.clientWidth;
    move((held.clientY - event.clientY) * rate, (held.clientX - event.clientX) * rate);
    [held, dragged] = [event, true];
  };
  view.onpointerup = view.onpointercancel = (event) => {
    held = null;
    if (dragged) return;
    marked[0] = clamp(event.offsetY / view.clientHeight, 1);
    marked[1] = clamp(event.offsetX / view.clientWidth, 1);
    redraw();
  };
  view.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    if (!step[event.key]) return;
    event.preventDefault();
    move(...step[event.key]);
  };
  document.oninput = redraw;
}

async function start() {
  document.title = fields.map((field) => field.name).join(" | ");
  for (const field of fields) {
    const name = element("names").appendChild(document.createElement("span"));
    name.textContent = `${field.name}: ${field.rows}×${field.columns} views of ${field.width}×${field.height}`;
    const files = field.views.map((text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
    field.images = await Promise.all(files.map((bytes) => createImageBitmap(new Blob([bytes]))));
  }
  const largest = fields.map((field) => field.images[0]).reduce((a, b) => (a.width > b.width ? a : b));
  view.width = element("across").width = largest.width;
  view.height = element("down").height = largest.height;
  element("across").height = element("down").width = 72;
  document.querySelector("main").style.maxWidth = `calc(${(65 * view.width) / view.height}vh + 78px)`;
  const [min, max] = [Math.floor(10 * focus[0]) / 10, Math.ceil(10 * focus[1]) / 10];
  Object.assign(element("focus"), { min, max, value: 0 });
  element("aperture").max = Math.ceil(Math.hypot(first.rows, first.columns) / 2);
  element("split").parentElement.hidden = fields.length < 2;
  listen();
  draw();
}

start();
