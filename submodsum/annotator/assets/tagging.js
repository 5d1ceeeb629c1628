// Changes to the selected units.
import { count } from "./about.js";
import { isAnnotated, isPicked, tagId, unit } from "./cells.js";
import { cursor, first, last, moveTo, selection } from "./cursor.js";
import { flash } from "./dom.js";
import { change } from "./history.js";

/** The cells of these units, each with the fields that `fields(cell)` gives. */
export const altered = (units, fields) =>
  units.map((index) => [`unit:${index}`, { ...unit(index), ...fields(unit(index)) }]);

export const hasTag = (cell, tag) => cell.concepts.some((own) => tagId(own) === tagId(tag));
export const without = (cell, tag) => cell.concepts.filter((own) => tagId(own) !== tagId(tag));
export const tagged = (tag) =>
  altered(selection(), (cell) => ({ concepts: [...cell.concepts, tag] }));

export function toggleTag(tag) {
  if (!selection().every((index) => hasTag(unit(index), tag)))
    change(`tick ${tag[1]}`, tagged(tag));
  else
    change(
      `untick ${tag[1]}`,
      altered(selection(), (cell) => ({ concepts: without(cell, tag) })),
    );
}

export function toggleTransition() {
  const transition = !selection().every((index) => unit(index).transition);
  change(
    "transition",
    altered(selection(), () => ({ transition })),
  );
}

export function clear() {
  const empty = { concepts: [], transition: false, caption: "", rating: null };
  change(
    "clear",
    altered(selection(), () => empty),
  );
}

/** The annotated unit before the selection, looking past transitions. */
export function previous() {
  let index = first() - 1;
  while (index >= 0 && unit(index).transition) index--;
  return index >= 0 && isAnnotated(index) ? unit(index) : null;
}

function copyOnto(units, source, name) {
  if (!source) return flash("There are no concepts to copy.");
  change(
    name,
    altered(units, () => ({ concepts: source.concepts, rating: source.rating })),
  );
}

export const copyPrevious = () => copyOnto(selection(), previous(), "copy");

export const fillRange = () =>
  copyOnto(selection(), isAnnotated(cursor.anchor) && unit(cursor.anchor), "fill");

let clipboard = null;
export const paste = () => copyOnto(selection(), clipboard, "paste");
export function copy() {
  clipboard = unit(cursor.unit);
  flash("Concepts copied.");
}

function goOn() {
  if (last() === count - 1) flash("That was the last unit.");
  moveTo(last() + 1);
}

/** Only empty units are filled, so the same key also moves on from a unit just tagged. */
export function repeatAndGoOn() {
  const empty = selection().filter((index) => !isAnnotated(index));
  if (empty.length) copyOnto(empty, isAnnotated(first()) ? unit(first()) : previous(), "repeat");
  goOn();
}

export function togglePicks() {
  const picked = !selection().every(isPicked);
  change(
    picked ? "pick" : "unpick",
    selection().map((index) => [`pick:${index}`, picked]),
  );
}

export function pickAndGoOn() {
  change(
    "pick",
    selection().map((index) => [`pick:${index}`, true]),
  );
  goOn();
}
