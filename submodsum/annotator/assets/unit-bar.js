// The line under the player: where we are, the unit's event, its transition mark and its caption.
import { count, span } from "./about.js";
import { unit, versions } from "./cells.js";
import { cursor, first, last, selection } from "./cursor.js";
import { $, watch } from "./dom.js";
import { eventName } from "./events.js";
import { change } from "./history.js";
import { altered } from "./tagging.js";

const caption = $("#caption");
let typing = null; // one stay in the field is one step to undo

watch(
  () => [first(), last(), cursor.unit, versions.unit],
  (from, to) => {
    const cell = unit(cursor.unit),
      own = cell.rating === null ? "" : ` · rated ${cell.rating}`;
    $("#place span").textContent =
      from === to ? `Unit ${from + 1} of ${count}` : `Units ${from + 1}–${to + 1} of ${count}`;
    $("#times").textContent = span(from, to) + own;
    $("#event span").textContent = cell.event ? eventName(cell.event) : "Event";
    $("#event").ariaPressed = Boolean(cell.event);
    $("#transition").ariaPressed = cell.transition;
    if (caption.value !== cell.caption) caption.value = cell.caption;
  },
);

caption.onfocus = () => (typing = Symbol());
caption.oninput = () =>
  change(
    "caption",
    altered(selection(), () => ({ caption: caption.value })),
    typing,
  );
caption.onkeydown = (event) => {
  if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  caption.blur();
};
