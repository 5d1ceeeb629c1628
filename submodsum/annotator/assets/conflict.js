// The question of whose change stays, when two tabs have changed the same thing.
import { namesOf, read, same } from "./cells.js";
import { $, make } from "./dom.js";

const dialog = $("#conflict");
const TITLES = { concepts: "Concepts", budget: "Budget", unit: "Unit", pick: "Summary, unit" };

const DESCRIBE = {
  budget: ({ text }) => text,
  pick: (isPicked) => (isPicked ? "picked" : "not picked"),
  unit: (cell) =>
    [namesOf(cell), cell.caption && `“${cell.caption}”`, cell.event && `event ${cell.event.name}`]
      .filter(Boolean)
      .join("; "),
  concepts: (rows, others) =>
    rows
      .filter((row) => !others.some((other) => same(row, other)))
      .map(([, name, rating]) => (rating === null ? name : `${name} = ${rating}`))
      .join(", "),
};

function row(key, saved) {
  const [kind, index] = key.split(":"),
    ours = read(key);
  const texts = [DESCRIBE[kind](saved, ours), DESCRIBE[kind](ours, saved)];
  return make(
    "tr",
    {},
    make("th", {}, index ? `${TITLES[kind]} ${Number(index) + 1}` : TITLES[kind]),
    ...texts.map((text) => make("td", {}, text || "nothing")),
  );
}

/** Resolves to whether our values stay. No button has the focus: a stray Enter decides nothing. */
export function askWhichToKeep(keys, saved) {
  dialog.querySelector("tbody").replaceChildren(...keys.map((key) => row(key, saved[key])));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.showModal();
    dialog.onclick = ({ target }) => {
      if (!target.matches("button")) return;
      dialog.onclose = null;
      dialog.close();
      resolve(target.value === "mine");
    };
  });
}
