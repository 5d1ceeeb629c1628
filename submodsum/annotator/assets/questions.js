// The prompts for a place to go to, and for the budget.
import { count, ends, span, unitAt } from "./about.js";
import { get } from "./api.js";
import { read } from "./cells.js";
import { select } from "./cursor.js";
import { flash } from "./dom.js";
import { change } from "./history.js";
import { ask } from "./prompt.js";

/** The unit with that number or at that time, or NaN. */
function place(text) {
  if (/^\d+$/.test(text)) return text >= 1 && text <= count ? text - 1 : NaN;
  const time = text.split(":").reduce((sum, field) => 60 * sum + Number(field), 0);
  return text.includes(":") && time <= ends.at(-1) ? unitAt(time) : NaN;
}

export const askForPlace = () =>
  ask({
    title: "Go to",
    hint: "A unit (120), a time (4:30), or a range to select (120-180, 4:30-6:00)",
    options(text) {
      const places = text.split(/\s*[-–]\s*/).map(place);
      if (places.length > 2 || places.some(Number.isNaN)) {
        return [
          { text: `Units run from 1 to ${count}, and time to ${Timeline.clock(ends.at(-1))}.` },
        ];
      }
      const from = Math.min(...places),
        to = Math.max(...places);
      const name = from === to ? `Unit ${from + 1}` : `Units ${from + 1} to ${to + 1}`;
      return [{ text: name, note: span(from, to), run: () => select(from, to) }];
    },
  });

async function setBudget(text) {
  try {
    change("budget", [["budget", (await get("/api/budget", { text })).budget]]);
  } catch (error) {
    flash(`The budget is unchanged. ${error.message}`);
  }
}

export const askForBudget = () =>
  ask({
    title: "Budget",
    hint: "5%, 90s, 2:30, 40units, or a range such as 1%-5%",
    text: read("budget").text,
    options: (text) => (text ? [{ text: `Summaries of ${text}`, run: () => setBudget(text) }] : []),
  });
