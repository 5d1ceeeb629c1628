// Where the user is: the mode, the current unit, and the range from `anchor` to that unit.
import { about, count, everyUnit } from "./about.js";
import { isAnnotated } from "./cells.js";
import { flash, update } from "./dom.js";

const stored = `unit:${about.identity}`,
  resumed = Number(localStorage.getItem(stored));
addEventListener("pagehide", () => localStorage.setItem(stored, cursor.unit));

/**
 * `category` is the one whose number was just pressed, and whose letters now tick concepts.
 * `show` is a summary that plays instead of the current unit: { name, intervals }.
 */
export const cursor = {
  mode: "annotate",
  unit: resumed,
  anchor: resumed,
  category: null,
  show: null,
};

const within = (unit) => Math.min(Math.max(unit, 0), count - 1);

export function select(anchor, unit) {
  update(cursor, { anchor: within(anchor), unit: within(unit), show: null });
}

export const moveTo = (unit, extend = false) => select(extend ? cursor.anchor : unit, unit);
export const first = () => Math.min(cursor.anchor, cursor.unit);
export const last = () => Math.max(cursor.anchor, cursor.unit);
export const selection = () => everyUnit.slice(first(), last() + 1);
export const setMode = (mode) => update(cursor, { mode, show: null });

export function nextUnannotated() {
  for (let step = 1; step <= count; step++) {
    const unit = (cursor.unit + step) % count;
    if (!isAnnotated(unit)) return moveTo(unit);
  }
  flash("Every unit is annotated.");
}
