// The units around the current one, as pictures. Only those in view exist.
import { count, everyUnit, starts, stillUrl } from "./about.js";
import { isAnnotated, isPicked, namesOf, unit, versions } from "./cells.js";
import { cursor, first, last, moveTo } from "./cursor.js";
import { $, make, redraw, watch } from "./dom.js";
import { eventName } from "./events.js";
import { outbox } from "./outbox.js";
import { server } from "./sync.js";

const WIDTH = 112,
  SETTLE_MS = 60,
  WHEEL_STEP = 60;
const strip = $("#filmstrip");
let frames = new Map(),
  room = 1,
  loading = null,
  timer = 0;

function makeFrame(index) {
  const onclick = (event) => moveTo(index, event.shiftKey);
  return make(
    "div.frame",
    { onclick },
    make("p.event"),
    make(
      "div",
      {},
      make("img", { alt: "", draggable: false }),
      make("span", {}, make("b", {}, String(index + 1)), Timeline.clock(starts[index])),
    ),
    make("p.names"),
  );
}

function drawFrame(frame, index, isLeftmost) {
  const cell = unit(index),
    [band, , names] = frame.children,
    { event } = cell;
  const states = {
    current: index === cursor.unit,
    selected: first() <= index && index <= last(),
    empty: !isAnnotated(index),
    picked: isPicked(index),
    "in-event": Boolean(event),
    "event-goes-on": Boolean(event) && unit(index + 1)?.event?.first === event.first,
  };
  for (const name in states) frame.classList.toggle(name, states[name]);
  band.textContent = event && (event.first === index || isLeftmost) ? eventName(event) : "";
  names.textContent = names.title = namesOf(cell);
}

/** One picture at a time, the nearest first, and none while a save is under way. */
function loadPicture() {
  const picture = (index) => frames.get(index).querySelector("img");
  const [index] = [...frames.keys()]
    .filter((i) => !picture(i).src)
    .sort((a, b) => Math.abs(a - cursor.unit) - Math.abs(b - cursor.unit));
  if (loading || outbox.size || server.trouble || index === undefined) return;
  loading = picture(index);
  loading.onload = loading.onerror = ({ type, target }) => {
    target.className = type;
    loading = null;
    if (!timer) loadPicture();
  };
  loading.src = stillUrl(index, "small");
}

const inputs = () => [
  cursor.unit,
  cursor.anchor,
  versions.unit,
  versions.pick,
  room,
  server.trouble,
];
watch(inputs, () => {
  const from = Math.max(Math.min(cursor.unit - (room >> 1), count - room), 0);
  const kept = (index) => !frames.get(index)?.querySelector(".error") && frames.get(index);
  frames = new Map(everyUnit.slice(from, from + room).map((i) => [i, kept(i) || makeFrame(i)]));
  frames.forEach((frame, index) => drawFrame(frame, index, index === from));
  strip.replaceChildren(...frames.values());
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = 0;
    loadPicture();
  }, SETTLE_MS);
});

watch(
  () => [outbox.size],
  () => timer || loadPicture(),
);

new ResizeObserver(() => {
  room = Math.max(Math.round(strip.clientWidth / WIDTH), 1);
  strip.style.setProperty("--frames", room);
  redraw();
}).observe(strip);

let turned = 0;
strip.addEventListener(
  "wheel",
  (event) => {
    turned += event.deltaX + event.deltaY;
    if (Math.abs(turned) < WHEEL_STEP) return;
    moveTo(cursor.unit + Math.sign(turned));
    turned = 0;
  },
  { passive: true },
);
