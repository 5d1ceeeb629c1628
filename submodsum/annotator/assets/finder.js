// Ticking a concept by typing some of its name, and adding one that is new.
import { unit } from "./cells.js";
import { cursor } from "./cursor.js";
import { ask } from "./prompt.js";
import { hasTag, toggleTag } from "./tagging.js";
import { addAndTick, concepts, fold, MAX_RATING, tagOf } from "./vocabulary.js";

function parse(text) {
  if (concepts().some((row) => fold(row[1]) === fold(text))) return { name: text, rating: null };
  const [, category, name, number] = text.match(
    /^(?:(\p{L}[\p{L}\p{M}\p{N} _-]*):)?\s*(.*?)\s*(?:=\s*(-?\d+(?:[.,]\d+)?))?$/su,
  );
  return { category, name, rating: number ? Number(number.replace(",", ".")) : null };
}

/** 0 for the name itself, then its start, the start of a word, and anywhere; -1 for no match. */
const closeness = (name, typed) =>
  [
    name === typed,
    name.startsWith(typed),
    name.includes(` ${typed}`),
    name.includes(typed),
  ].indexOf(true);

function options(text) {
  const { category, name, rating } = parse(text),
    typed = fold(name);
  if (rating < 0 || rating > MAX_RATING) return [{ text: `Ratings run from 0 to ${MAX_RATING}.` }];
  const matches = concepts()
    .filter((row) => category === undefined || fold(row[0]) === fold(category))
    .map((row) => ({ row, rank: closeness(fold(row[1]), typed) }))
    .filter(({ rank }) => (rating === null ? rank >= 0 : rank === 0))
    .sort((a, b) => a.rank - b.rank);
  const rated = rating !== null && `rated ${rating}`;
  const notes = (...parts) => parts.filter(Boolean).join(" · ");
  const found = matches.map(({ row }) => ({
    text: row[1],
    note: notes(row[0], rated || (hasTag(unit(cursor.unit), row) && "untick")),
    run: () => (rated ? addAndTick(row[0], row[1], rating) : toggleTag(tagOf(row))),
  }));
  if (!name || matches[0]?.rank === 0) return found;
  const run = () => addAndTick(category ?? "", name, rating);
  return [...found, { text: `Add “${name}”`, note: notes(category, rated, "Shift+Enter"), run }];
}

export function findConcept(category) {
  const hint = "To add one with a category and a rating, type  action: goal = 9";
  ask({ title: "Concept", hint, text: category ? `${category}: ` : "", selected: false, options });
}
