// The concepts, as rows [category, name, rating] in order of category, and changes to them.
import { everyUnit } from "./about.js";
import { read, tagId, unit } from "./cells.js";
import { change } from "./history.js";
import { altered, hasTag, tagged, without } from "./tagging.js";

export const MAX_RATING = 10;

export const tidy = (text) => text.trim().replace(/\s+/g, " ");
/** As `fold` of the annotation model: the server takes names that agree in this for one. */
export const fold = (text) =>
  tidy(text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase()).replace(/(?<=.)\.$/u, "");
export const concepts = () => read("concepts");
export const tagOf = (row) => row.slice(0, 2);

export const lookUp = (category, name) =>
  concepts().find((row) => fold(row[1]) === fold(name) && fold(row[0]) === fold(category));

/** A map from each category to its rows. */
export function categories(rows = concepts()) {
  const groups = new Map();
  for (const row of rows) (groups.get(row[0]) ?? groups.set(row[0], []).get(row[0])).push(row);
  return groups;
}

const spelt = (category) =>
  concepts().find((row) => fold(row[0]) === fold(category))?.[0] ?? tidy(category);
const grouped = (rows) => ["concepts", [...categories(rows).values()].flat()];
const replaced = (tag, ...rows) =>
  grouped(concepts().flatMap((row) => (tagId(row) === tagId(tag) ? rows : [row])));
const carriers = (tag) => everyUnit.filter((index) => hasTag(unit(index), tag));

/** Tick a concept and give it this rating. It is added if it is new. */
export function addAndTick(category, name, rating) {
  const known = lookUp(category, name),
    tag = known ? tagOf(known) : [spelt(category), tidy(name)];
  const rows = known ? replaced(tag, [...tag, rating]) : grouped([...concepts(), [...tag, rating]]);
  change(`add ${tag[1]}`, [rows, ...tagged(tag)]);
}

export const rate = (tag, rating) =>
  change(`rate ${tag[1]}`, [replaced(tag, [...tag, rating])], `rate ${tagId(tag)}`);

export function remove(tag) {
  const units = altered(carriers(tag), (cell) => ({ concepts: without(cell, tag) }));
  change(`remove ${tag[1]}`, [replaced(tag), ...units]);
}

/** Returns the new tag. Taking the name of another concept merges this one into that. */
export function rename(tag, category, name) {
  const own = lookUp(...tag),
    other = lookUp(category, name),
    merges = other && other !== own;
  const renamed = merges ? tagOf(other) : [spelt(category), tidy(name)];
  const rows = merges ? replaced(tag) : replaced(tag, [...renamed, own?.[2] ?? null]);
  const units = altered(carriers(tag), (cell) => ({ concepts: [...without(cell, tag), renamed] }));
  change(`rename ${tag[1]}`, [rows, ...units]);
  return renamed;
}

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

/** A letter for each row, from its name if one is free. Later rows never move earlier letters. */
export function letters(rows) {
  const free = new Set(ALPHABET + ALPHABET.toUpperCase());
  return rows.map(([, name]) => {
    const plain = fold(name).normalize("NFD"),
      liked = [...(plain.match(/\b[a-z]/g) ?? []), ...plain];
    const choices = [...liked, ...ALPHABET, ...liked.join("").toUpperCase(), ...free];
    const letter = choices.find((choice) => free.has(choice));
    free.delete(letter);
    return letter;
  });
}
