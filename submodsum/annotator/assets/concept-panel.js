// The concepts by category. A category's number and then a concept's letter tick it.
import { isAnnotated, tagId, unit, versions } from "./cells.js";
import { cursor, selection } from "./cursor.js";
import { $, flash, make, update, watch } from "./dom.js";
import { previous, toggleTag } from "./tagging.js";
import { categories, letters, tagOf } from "./vocabulary.js";

const HUES = [212, 152, 32, 322, 186, 262, 8, 78, 292];
const chips = new Map();
let groups = [];

export const categoryAt = (number) => groups[number - 1]?.category ?? null;

export function tickByLetter(category, letter) {
  const tag = groups.find((group) => group.category === category)?.tags.get(letter);
  if (tag) toggleTag(tag);
  else flash(`No concept there has the letter ${letter}.`);
}

function tint(element, categoryIndex) {
  element.style.setProperty("--hue", HUES[categoryIndex % HUES.length]);
  return element;
}

function chip(row, letter) {
  const [, name, rating] = row;
  const element = make(
    "button.chip",
    { title: name, onclick: () => toggleTag(tagOf(row)) },
    letter && make("kbd", {}, letter),
    make("span", {}, name),
    rating !== null &&
      make(rating ? "small" : "small.unwanted", { title: "Rating" }, String(rating)),
  );
  chips.set(tagId(row), element);
  return element;
}

function group([category, rows], index) {
  const hasKey = index < 9,
    keys = hasKey ? letters(rows) : [];
  const element = make(
    "div.category",
    {},
    make(
      "h3",
      { onclick: () => update(cursor, { category }) },
      hasKey && make("kbd", {}, String(index + 1)),
      make("span", {}, category || "Concepts"),
    ),
    ...rows.map((row, i) => chip(row, keys[i])),
  );
  tint(element, index);
  return { category, element, tags: new Map(keys.map((key, i) => [key, tagOf(rows[i])])) };
}

const welcome = make(
  "p.welcome",
  {},
  "There are no concepts yet. Press ",
  make("kbd", {}, "/"),
  " and type one, such as ",
  make("code", {}, "goal"),
  ". With a category and a rating from 0 to 10, that is ",
  make("code", {}, "action: goal = 9"),
  ".",
);

watch(
  () => [versions.concepts],
  () => {
    chips.clear();
    groups = [...categories()].map(group);
    $("#concepts").replaceChildren(...(groups.length ? groups.map((g) => g.element) : [welcome]));
  },
);

watch(
  () => [versions.concepts, versions.unit, cursor.unit, cursor.anchor],
  () => {
    const units = selection(),
      counts = new Map();
    for (const id of units.flatMap((index) => unit(index).concepts.map(tagId))) {
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    // What Enter would copy shows in outline.
    const offered = new Set(units.some(isAnnotated) ? [] : previous()?.concepts.map(tagId));
    for (const [id, element] of chips) {
      const pressed = counts.has(id) ? (counts.get(id) < units.length ? "mixed" : "true") : "false";
      if (element.ariaPressed !== pressed) element.ariaPressed = pressed;
      element.classList.toggle("offered", offered.has(id));
    }
  },
);

// The player names them too, since a long list of concepts may have scrolled away.
watch(
  () => [versions.concepts, unit(cursor.unit)],
  (_, cell) => {
    const ticked = new Set(cell.concepts.map(tagId));
    $("#ticked").replaceChildren(
      ...[...categories().values()].flatMap((rows, index) =>
        rows
          .filter((row) => ticked.has(tagId(row)))
          .map((row) => tint(make("span", {}, row[1]), index)),
      ),
    );
  },
);

watch(
  () => [cursor.category, versions.concepts],
  (chosen) => {
    $("#concepts").classList.toggle("choosing", chosen !== null);
    for (const { category, element } of groups) {
      if (element.classList.toggle("chosen", category === chosen))
        element.scrollIntoView({ block: "nearest" });
    }
  },
);
