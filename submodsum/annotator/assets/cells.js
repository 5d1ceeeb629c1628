// The page's copy of the work, as the cells that cells.py describes. Values are never mutated.
import { everyUnit } from "./about.js";
import { redraw } from "./dom.js";

const cells = new Map(),
  units = []; // by key, and the units also by index

/** These count changes, so that a view can tell when to redraw. */
export const versions = { unit: 0, pick: 0, concepts: 0, budget: 0 };

export const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** A tag is [category, name]. */
export const tagId = ([category, name]) => `${category}\0${name}`;
export const sortedTags = (tags) =>
  [...new Map(tags.map((tag) => [tagId(tag), tag]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, tag]) => tag);

export const read = (key) => cells.get(key);

export function write(key, value) {
  const [kind, index] = key.split(":");
  if (kind === "unit") value = { ...value, concepts: sortedTags(value.concepts) };
  if (same(cells.get(key), value)) return;
  cells.set(key, value);
  if (kind === "unit") units[index] = value;
  versions[kind]++;
  redraw();
}

export const unit = (index) => units[index];
export const isPicked = (index) => cells.get(`pick:${index}`);
export const picks = () => everyUnit.filter(isPicked);

export const isAnnotated = (index) => {
  const { concepts, transition, rating } = unit(index);
  return concepts.length > 0 || transition || rating !== null;
};

export const namesOf = ({ concepts, transition }) =>
  transition ? "transition" : concepts.map(([, name]) => name).join(", ");
