// A table in which concepts are rated, renamed, merged and removed.
import { everyUnit } from "./about.js";
import { tagId, unit } from "./cells.js";
import { $, make } from "./dom.js";
import { concepts, MAX_RATING, rate, remove, rename, tagOf } from "./vocabulary.js";

const dialog = $("#vocabulary"),
  body = dialog.querySelector("tbody");

function tableRow(concept, uses) {
  let tag = tagOf(concept);
  const field = (label, value, more) => make("input", { ariaLabel: label, value, ...more });
  function onchange() {
    const before = concepts().length;
    if (name.value.trim()) tag = rename(tag, category.value, name.value);
    [category.value, name.value] = tag;
    if (concepts().length < before) setTimeout(fill); // it was merged
  }
  const category = field("Category", tag[0], { onchange }),
    name = field("Name", tag[1], { onchange });
  const rating = field("Rating", concept[2] ?? "", {
    type: "number",
    min: 0,
    max: MAX_RATING,
    step: "any",
    oninput: () => rating.reportValidity() && rate(tag, rating.value ? Number(rating.value) : null),
    onblur: () => (rating.value = concepts().find((row) => tagId(row) === tagId(tag))?.[2] ?? ""),
  });
  const button = make("button", { onclick: () => (remove(tag), fill()) }, "Remove");
  const cells = [category, name, rating, String(uses), button];
  return make("tr", {}, ...cells.map((content) => make("td", {}, content)));
}

/** The focus goes to the first concept that lacks a rating. */
function fill() {
  const uses = new Map();
  for (const id of everyUnit.flatMap((index) => unit(index).concepts.map(tagId))) {
    uses.set(id, (uses.get(id) ?? 0) + 1);
  }
  body.replaceChildren(...concepts().map((row) => tableRow(row, uses.get(tagId(row)) ?? 0)));
  const ratings = [...body.querySelectorAll("[type=number]")];
  enter(ratings.find((input) => !input.value) ?? ratings[0]);
}

function enter(input) {
  input?.focus();
  input?.select();
}

export function editVocabulary() {
  dialog.showModal();
  fill();
}

body.onkeydown = (event) => {
  const { target, key } = event,
    step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  if (!step || event.isComposing || !target.matches("input")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!target.reportValidity()) return;
  const row = body.rows[target.closest("tr").sectionRowIndex + step];
  if (row) enter(row.cells[target.closest("td").cellIndex].firstChild);
  else if (key === "Enter") {
    target.blur();
    dialog.close();
  }
};
