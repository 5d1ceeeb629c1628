// The user's own summary, against its budget.
import { about, ends, runs, span, starts } from "./about.js";
import { namesOf, picks, read, unit, versions } from "./cells.js";
import { cursor, select } from "./cursor.js";
import { $, counted, make, watch } from "./dom.js";

const METER_SPAN = 1.25; // in budgets, so that going over shows

const seconds = (length) =>
  length < 60 ? `${Number(length.toFixed(1))} s` : Timeline.clock(length);

watch(
  () => [versions.pick, versions.budget],
  () => {
    const { text, low, high, counts } = read("budget");
    const used = picks().reduce(
      (sum, index) => sum + (counts ? 1 : ends[index] - starts[index]),
      0,
    );
    const shown = counts ? (n) => counted(n, "unit") : seconds,
      isOver = used > high + 1e-6;
    const least = low < high && used < low ? ` At least ${shown(low)} is wanted.` : "";
    $("#length").textContent = `${shown(used)} of ${shown(high)}`;
    $("#room").textContent = isOver
      ? `${shown(used - high)} over the budget.`
      : `${shown(Math.max(high - used, 0))} left.${least}`;
    const meter = Object.assign($("#meter"), { ariaValueNow: used, ariaValueMax: high });
    meter.classList.toggle("over", isOver);
    const marks = { "--used": used, "--low": low, "--high": high };
    for (const name in marks) {
      meter.style.setProperty(name, `${Math.min((100 * marks[name]) / (high * METER_SPAN), 100)}%`);
    }
    for (const label of document.querySelectorAll(".budget")) label.textContent = `Budget ${text}`;
  },
);

const row = ([from, to]) =>
  make(
    "button",
    { onclick: () => select(from, to) },
    make("b", {}, span(from, to)),
    make("span", {}, unit(from).caption || namesOf(unit(from))),
    make("span.quiet", {}, seconds(ends[to] - starts[from])),
  );

const welcome = make(
  "p.welcome",
  {},
  "Press ",
  make("kbd", {}, "X"),
  " to put the current unit into your summary. It is saved in ",
  make("code", {}, about.summaryFile),
  ".",
);

watch(
  () => [cursor.mode, versions.pick, versions.unit],
  (mode) => {
    if (mode !== "summary") return;
    const rows = runs(picks()).map(row);
    $("#picks").replaceChildren(...(rows.length ? rows : [welcome]));
  },
);
