// What `submodsum validate` says of the saved file. Each finding leads to its unit.
import { cursor, moveTo } from "./cursor.js";
import { $, counted, flash, make, watch } from "./dom.js";
import { server } from "./sync.js";

export function nextFinding() {
  const placed = server.findings.shown
    .filter(({ unit }) => unit !== null)
    .sort((a, b) => a.unit - b.unit);
  const finding = placed.find(({ unit }) => unit > cursor.unit) ?? placed[0];
  if (finding) moveTo(finding.unit);
  flash(finding ? sentence(finding.message) : "No finding concerns a unit.");
}

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

const row = ({ severity, unit, message }) =>
  make(
    `button.${severity}`,
    { onclick: () => unit === null || moveTo(unit) },
    make("i", { title: severity }),
    unit !== null && make("b", {}, `Unit ${unit + 1}`),
    make("span", {}, sentence(message)),
  );

watch(
  () => [JSON.stringify(server.findings)],
  () => {
    const { count, shown } = server.findings;
    const more = count > shown.length ? `, of which ${shown.length} show` : "";
    $("#checks h2").textContent = count ? counted(count, "finding") + more : "No findings";
    $("#checks").classList.toggle("clean", !count);
    $("#findings").replaceChildren(...shown.map(row));
  },
);
